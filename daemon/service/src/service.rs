//! The state that the routes, the watcher and the job runner share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use anyhow::Result;
use aprd_api::{
    Device, DeviceInUse, Event, Invocation, JobProgress, Outcome, Repair, Snapshot, Update, VERSION, Values,
};
use aprd_host::{Folders, HomeLock, UserError, lock, now_ms, report_of};
use aprd_models::chat::LocalChat;
use tokio::sync::broadcast;

use crate::branches::{drop_surplus_branches, make_room_for_a_repair, remove_dismissed};
use crate::builds::{KeptBuild, SeenRuns};
use crate::queue::{Job, Queue};
use crate::recovery;
use crate::store::Store;

const EVENT_BACKLOG: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Daemon,
    /// A command that has the store open because no daemon runs.
    Command,
}

/// What the watcher of test reports is told.
pub enum WatchSignal {
    /// These paths changed; none means that events were lost.
    Changed(Vec<PathBuf>),
    /// The store's list of watched builds changed. The sender is dropped once that has been acted on.
    Reload(Sender<()>),
    Stop,
}

/// Whoever holds the store's lock may take the queue's, and never the other way round.
pub struct Service {
    pub(crate) folders: Folders,
    pub(crate) role: Role,
    store: Mutex<Store>,
    pub(crate) queue: Queue,
    pub(crate) updates: broadcast::Sender<Update>,
    /// Grows whenever the status may have changed.
    pub(crate) revision: AtomicU64,
    /// The device that the last search asked for, and what it got.
    pub(crate) last_device: Mutex<Option<(Device, DeviceInUse)>>,
    /// The one whose JVMs are running.
    pub(crate) warm_project: Mutex<Option<PathBuf>>,
    pub(crate) kept_build: Mutex<Option<KeptBuild>>,
    /// It stays loaded from one repair to the next.
    pub(crate) local_author: Mutex<Option<Arc<LocalChat>>>,
    /// For each watched build, how the terminal that ran `aprd watch` would have started it.
    pub(crate) invocations: Mutex<BTreeMap<PathBuf, Invocation>>,
    /// When a plugin last reported the run behind each report folder.
    pub(crate) reported: Mutex<BTreeMap<PathBuf, SystemTime>>,
    pub(crate) seen_runs: Mutex<SeenRuns>,
    /// Only a daemon has a watcher.
    pub(crate) watcher: Mutex<Option<Sender<WatchSignal>>>,
    /// Last, so that it outlives the store.
    _lock: HomeLock,
}

impl Service {
    /// Opens the store. Nothing runs until a [`crate::Server`] takes the service on.
    pub fn open(folders: &Folders, lock: HomeLock, role: Role) -> Result<Arc<Self>> {
        let service = Self {
            folders: folders.clone(),
            role,
            store: Mutex::new(Store::open(&folders.home)?),
            queue: Queue::default(),
            updates: broadcast::channel(EVENT_BACKLOG).0,
            revision: AtomicU64::new(0),
            last_device: Mutex::default(),
            warm_project: Mutex::default(),
            kept_build: Mutex::default(),
            local_author: Mutex::default(),
            invocations: Mutex::default(),
            reported: Mutex::default(),
            seen_runs: Mutex::default(),
            watcher: Mutex::default(),
            _lock: lock,
        };
        recovery::after_a_kill(folders, &service.store())?;
        Ok(Arc::new(service))
    }

    /// Where a corrupt store was just moved to.
    pub fn corruption_notice(&self) -> Option<String> {
        let backup_dir = self.store().set_aside.clone()?;
        Some(format!(
            "The store was corrupt, so results may be missing. Its files were set aside in {}. Patch branches are unharmed, and `aprd status` in a project lists them again.",
            backup_dir.display()
        ))
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        let store = self.store();
        store.put_paused(paused)?;
        if paused {
            self.queue.end_idle();
            self.stop_jobs(&store, |job| (!job.was_asked_for()).then_some("aprd was paused."))?;
        }
        self.announce_change();
        Ok(())
    }

    /// Drops the records of a project whose folder is gone.
    pub fn forget(&self, root: &Path) -> Result<()> {
        if root.exists() {
            let cause = format!("{} is still there, so its records stay.", root.display());
            return Err(UserError::usage(cause, "Only a moved or deleted project can be forgotten.").into());
        }
        self.store().forget_project(root)?;
        self.reload_watches();
        self.announce_change();
        Ok(())
    }

    pub fn cancel(&self, id: &str) -> Result<()> {
        self.stop_jobs(&self.store(), |job| (job.id() == id).then_some("It was cancelled."))
    }

    pub(crate) fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.store)
    }

    /// Snapshots the working tree. Returns the extra roots that it covered too.
    pub(crate) fn snapshot(
        &self,
        root: &Path,
        new_roots: &[PathBuf],
        environment: &Values,
    ) -> Result<(Snapshot, Vec<PathBuf>)> {
        let store = self.store();
        self.catch_up(&store, root)?;
        let mut project = store.project(root)?;
        project.source_roots.extend(new_roots.iter().cloned());
        store.put_project(&project)?;
        drop(store);
        let roots = project.source_roots();
        Ok((aprd_git::snapshot(root, &roots, environment)?, roots))
    }

    pub(crate) fn new_repair(&self, store: &Store, root: &Path, snapshot: Snapshot) -> Result<Repair> {
        make_room_for_a_repair(store)?;
        let (id, project) = (store.next_repair_id()?, root.to_owned());
        Ok(Repair { version: VERSION, id, project, started_at_ms: now_ms(), snapshot, ..Repair::default() })
    }

    pub(crate) fn enqueue(&self, store: &Store, job: Arc<Job>) -> Result<()> {
        if !self.queue.push(job.clone()) {
            return Err(UserError::unreachable("The daemon is stopping.", "Try again in a moment.").into());
        }
        if job.owns_record() {
            self.save(store, &job, &mut job.spec.repair.clone())?;
        }
        self.announce_change();
        Ok(())
    }

    /// Stores the record, less the build's secrets and the patches that the user has dismissed.
    pub(crate) fn save(&self, store: &Store, job: &Job, repair: &mut Repair) -> Result<()> {
        job.redactor.repair(repair);
        remove_dismissed(store, repair)?;
        // Its copy of the record is older than an expiry in the meantime.
        for patch in repair.patches.iter_mut().filter(|_| job.only_confirms()) {
            patch.expired |= aprd_git::resolve(&repair.project, &patch.branch).is_err();
        }
        store.put_repair(repair)
    }

    pub(crate) fn announce(&self, job: Option<&Job>, repair: &Repair, mut event: Event) {
        job.inspect(|job| job.redactor.event(&mut event));
        let update =
            Update { version: VERSION, repair: repair.id.clone(), project: repair.project.clone(), event };
        job.inspect(|job| job.tell(JobProgress::Update(update.clone())));
        // Fails only when nobody listens.
        let _ = self.updates.send(update);
        self.announce_change();
    }

    /// The channel closes once the watcher has caught up with the store, or at once if there is none.
    pub(crate) fn reload_watches(&self) -> Receiver<()> {
        let (acknowledgement, acknowledged) = mpsc::channel();
        self.signal_watcher(WatchSignal::Reload(acknowledgement));
        acknowledged
    }

    pub(crate) fn signal_watcher(&self, signal: WatchSignal) {
        if let Some(watcher) = &*lock(&self.watcher) {
            // It may have ended by itself.
            let _ = watcher.send(signal);
        }
    }

    pub(crate) fn announce_change(&self) {
        self.revision.fetch_add(1, Ordering::Relaxed);
    }

    /// Stores and announces a repair that has its outcome.
    pub(crate) fn finish(&self, store: &Store, job: &Job, repair: &mut Repair) -> Result<()> {
        if repair.outcome == Outcome::Superseded {
            repair.notes.extend(job.stop_reason().cloned());
        }
        repair.stage = None;
        repair.finished_at_ms = Some(now_ms());
        self.save(store, job, repair)?;
        if !repair.patches.is_empty() {
            drop_surplus_branches(store, &repair.project)?;
        }
        tracing::info!(id = repair.id, outcome = ?repair.outcome, patches = repair.patches.len(), "finished");
        self.announce(Some(job), repair, Event::RepairFinished { outcome: repair.outcome });
        Ok(())
    }

    /// Stops each job for which `reason` gives one.
    pub(crate) fn stop_jobs(
        &self,
        store: &Store,
        reason: impl Fn(&Job) -> Option<&'static str>,
    ) -> Result<()> {
        for job in self.queue.active() {
            let Some(reason) = reason(&job) else { continue };
            job.stop(reason);
            if self.queue.withdraw(&job) {
                self.abandon(store, &job)?;
            }
        }
        Ok(())
    }

    /// Closes the record of a job that never ran.
    pub(crate) fn abandon(&self, store: &Store, job: &Job) -> Result<()> {
        if job.is_check() {
            let cause = job.stop_reason().cloned().unwrap_or_default();
            job.tell(JobProgress::Error(report_of(
                &UserError::unreachable(cause, "Run the check again.").into(),
            )));
        } else if job.owns_record() {
            let mut repair = Repair { outcome: Outcome::Superseded, ..job.spec.repair.clone() };
            self.finish(store, job, &mut repair)?;
            job.tell(JobProgress::Finished(vec![repair]));
        }
        Ok(())
    }

    /// Stops the jobs whose git branch is no longer checked out.
    pub(crate) fn supersede_outdated(&self) -> Result<()> {
        // HEAD may be unreadable while git is at work; the next look will do.
        self.stop_jobs(&self.store(), |job| {
            job.outdated_on(aprd_git::current_branch(job.root()).ok()?.as_ref())
        })
    }

    /// Finds the records of the repository at `root` again, after a move or a corrupt store.
    pub(crate) fn catch_up(&self, store: &Store, root: &Path) -> Result<()> {
        if recovery::catch_up(&self.folders, store, root)? {
            self.reload_watches();
            self.announce_change();
        }
        Ok(())
    }
}
