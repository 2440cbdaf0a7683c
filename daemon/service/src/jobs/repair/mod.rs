//! One repair job from start to end: the build if it needs one, the engine, and the records.

mod author;
mod failures;
mod meanwhile;
mod search;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, Outcome, Repair, Stage};
use aprd_build::Resolver;
use aprd_engine::{Context, Engine, Observer};
use aprd_git::LocalFiles;
use aprd_host::{Cancelled, lock};

use super::project_build::ProjectBuild;
use crate::queue::{Described, Job, Work};
use crate::recovery::remove_stale_worktrees;
use crate::service::Service;
use crate::store::Symptoms;

/// The counters move many times a second, and each save is flushed.
const COUNTER_INTERVAL: Duration = Duration::from_millis(500);

struct RepairJob<'a> {
    service: &'a Service,
    job: &'a Job,
    build: ProjectBuild<'a>,
    /// The uncommitted files that the snapshot leaves out.
    local_files: Mutex<LocalFiles>,
    counters_saved: Mutex<Option<Instant>>,
    /// The engine is still reading the classes that the user's build left.
    copies_classes: AtomicBool,
}

/// The failures of one test task, ready for the engine.
struct FailingTask {
    repair: Repair,
    suite: String,
    symptoms: Symptoms,
    described: Described,
}

pub(super) fn run(service: &Service, engine: &mut Engine, job: &Job) -> Result<Vec<Repair>> {
    job.cancel.check()?;
    service.folders.require_space()?;
    let result = run_with_space(service, engine, job);
    if !result.as_ref().is_ok_and(|repairs| repairs.iter().any(|repair| !repair.patches.is_empty())) {
        service.folders.require_space()?;
    }
    result
}

fn run_with_space(service: &Service, engine: &mut Engine, job: &Job) -> Result<Vec<Repair>> {
    remove_stale_worktrees(&service.folders, job.root());
    let snapshot = &job.spec.repair.snapshot;
    let local_files = LocalFiles::read(job.root(), &snapshot.left_out, &job.spec.options.copy)?;
    if local_files.digest != snapshot.left_out_digest && !job.was_asked_for() {
        job.stop("An uncommitted file that is no source code changed before the repair began. Run the tests again.");
        return Err(Cancelled.into());
    }
    let build = ProjectBuild::new(service, job);
    let pipeline = RepairJob {
        service,
        job,
        build,
        local_files: Mutex::new(local_files),
        counters_saved: Mutex::default(),
        copies_classes: AtomicBool::default(),
    };
    match job.spec.work.clone() {
        Work::Asked { .. } => pipeline.repair_everything(engine),
        Work::Triggered { suite, symptoms, described: Some(described) }
            if !pipeline.has_lost_its_classes(&described.run) =>
        {
            let search =
                FailingTask { repair: job.spec.repair.clone(), suite, symptoms, described: *described };
            pipeline.copies_classes.store(true, Ordering::Relaxed);
            Ok(vec![pipeline.search(engine, search, job.root(), None)?])
        }
        Work::Triggered { suite, symptoms, .. } => {
            Ok(vec![pipeline.repair_reported(engine, suite, symptoms)?])
        }
        Work::Check { .. } => unreachable!("a check is no repair"),
        Work::ConfirmRest { baseline, .. } => pipeline.confirm_rest(baseline),
    }
}

impl RepairJob<'_> {
    fn with_context<T>(&self, work: impl FnOnce(Context, Observer) -> T) -> T {
        let artifacts = Resolver::new(&self.service.folders, Some(&self.job.spec.invocation))
            .cancelled_by(&self.job.cancel);
        let local_files = lock(&self.local_files).clone();
        let context = Context {
            artifacts: &artifacts,
            cancel: &self.job.cancel,
            local_files: &local_files,
            redactor: &self.job.redactor,
        };
        work(context, &|repair, event| self.observe(repair, event))
    }

    fn observe(&self, repair: &Repair, event: &Event) {
        if matches!(event, Event::StageStarted { stage: Stage::Reproduce })
            && self.copies_classes.swap(false, Ordering::Relaxed)
            && self.job.spec.work.described_run().is_some_and(|run| self.has_lost_its_classes(run))
        {
            self.job.stop("Your edits were compiled while aprd copied the classes. Run the tests again.");
        }
        match event {
            // The service announces these itself: the end only once the result is stored.
            Event::RepairStarted { .. } | Event::RepairFinished { .. } => {}
            Event::DownloadAdvanced { .. } => self.service.announce(Some(self.job), repair, event.clone()),
            Event::SearchAdvanced { .. } => {
                let mut saved = lock(&self.counters_saved);
                if saved.is_none_or(|saved| saved.elapsed() >= COUNTER_INTERVAL) {
                    *saved = Some(Instant::now());
                    self.record(repair, event.clone());
                }
            }
            _ => self.record(repair, event.clone()),
        }
    }

    fn record(&self, repair: &Repair, event: Event) {
        let store = self.service.store();
        if let Err(error) = self.service.save(&store, self.job, &mut repair.clone()) {
            tracing::error!("cannot save progress: {error:#}");
        }
        let is_dismissed = match &event {
            Event::PatchScreened { patch } | Event::PatchConfirmed { patch } => {
                store.is_dismissed(&repair.project, patch).unwrap_or(false)
            }
            _ => false,
        };
        if !is_dismissed {
            self.service.announce(Some(self.job), repair, event);
        }
    }

    fn end(&self, mut repair: Repair, outcome: Outcome, note: String) -> Result<Repair> {
        repair.outcome = outcome;
        repair.notes.push(note);
        self.service.finish(&self.service.store(), self.job, &mut repair)?;
        Ok(repair)
    }
}
