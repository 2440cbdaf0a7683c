//! One worker's place in the lab: its sandbox, and a JVM that is replaced when it dies.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_git::LocalFiles;
use aprd_host::Cancel;
use aprd_host::guard::Attempt;

use super::effects::Effects;
use super::{Program, launch};
use crate::access;
use crate::jvm::{Execution, Launch, Ran, Status, Worker};

const LOAD_PATIENCE: Duration = Duration::from_secs(30);
/// A trial that takes longer is logged, for profiling.
const SLOW: Duration = Duration::from_millis(200);

/// What a sandbox holds for one repair.
#[derive(Default)]
pub(super) struct Furnishing {
    pub project: PathBuf,
    pub commit: String,
    pub local_files: LocalFiles,
    pub tree: PathBuf,
    /// Where tests expect the build's output folders, and the copies to show there.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub class_folders: Vec<String>,
}

/// One run of some tests.
#[derive(Clone, Default)]
pub(crate) struct Trial<'a> {
    /// `None` is the unpatched code.
    pub program: Option<&'a Program>,
    pub variant: u32,
    /// Load the project's classes anew, so that no static state is left from earlier runs.
    pub fresh: bool,
    /// For each test.
    pub limit: Duration,
    /// The worker's `key=value` fields.
    pub settings: Vec<String>,
}

impl Trial<'_> {
    /// Forgoes the shortcut of calling plain tests directly.
    pub fn through_framework(self) -> Self {
        self.with("through-framework", true)
    }

    pub fn with(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        self.settings.push(format!("{key}={value}"));
        self
    }

    /// Tells apart the candidates of one program.
    fn position(&self) -> (u32, Option<String>) {
        (self.variant, self.settings.iter().find(|setting| setting.starts_with("also=")).cloned())
    }
}

pub(crate) struct Seat {
    pub(super) launch: Launch,
    pub(super) slots: u32,
    furnishing: Furnishing,
    effects: Arc<Effects>,
    cancel: Cancel,
    worker: Option<Worker>,
    ready: bool,
    /// The program whose classes are loaded; 0 is the unpatched code.
    loaded: Option<u64>,
    /// The candidate that got new classes last, and may have left its own static state in them.
    set_up_by: Option<(u32, Option<String>)>,
    /// The project's tests need the large heap. All of its seats share this.
    needs_room: Arc<AtomicBool>,
    has_room: bool,
}

impl Seat {
    pub(super) fn new(launch: Launch, needs_room: Arc<AtomicBool>) -> Self {
        Self {
            launch,
            slots: 0,
            furnishing: Furnishing::default(),
            effects: Arc::default(),
            cancel: Cancel::default(),
            worker: None,
            ready: false,
            loaded: None,
            set_up_by: None,
            needs_room,
            has_room: false,
        }
    }

    /// Sets the seat up for a repair, and starts its JVM without waiting for it.
    pub(super) fn assign(
        &mut self,
        furnishing: Furnishing,
        effects: Arc<Effects>,
        cancel: Cancel,
    ) -> Result<()> {
        (self.furnishing, self.effects, self.cancel, self.loaded) = (furnishing, effects, cancel, None);
        self.restore()
    }

    pub(super) fn set_cancel(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    pub fn run(&mut self, trial: &Trial<'_>) -> Result<Ran> {
        self.cancel.check()?;
        let started = Instant::now();
        // An error leaves the worker in the middle of a request.
        let mut ran = self.run_in_worker(trial).inspect_err(|_| self.worker = None)?;
        // The small heap is there to bound runaway variants, not to fail real code.
        if trial.program.is_none() && !self.has_room && ran.ran_out_of_memory() {
            self.needs_room.store(true, Ordering::Relaxed);
            return self.run(trial);
        }
        if started.elapsed() > SLOW {
            let slowest = ran.executions.iter().max_by_key(|execution| execution.duration);
            let slowest = slowest.map(|one| (&one.name.method, one.status, one.duration, one.steps));
            tracing::trace!(trial.variant, trial.fresh, tests = ran.executions.len(), ?slowest, elapsed = ?started.elapsed(), "a slow trial");
        }
        if !ran.attempts.is_empty() && trial.program.is_none() {
            self.effects.note_unpatched(&ran.attempts);
            self.attribute_attempts(&mut ran);
        } else if !ran.attempts.is_empty() {
            self.reject_new_effects(trial, &mut ran)?;
        }
        Ok(ran)
    }

    /// Leaves out writes to the lab's copies of the build's classes, which only a worker cannot make.
    fn attribute_attempts(&self, ran: &mut Ran) {
        let is_in_lab = |attempt: &Attempt| {
            self.launch.sandbox.parent().is_some_and(|lab| Path::new(&attempt.target).starts_with(lab))
        };
        let outside: Vec<Attempt> =
            ran.attempts.iter().filter(|attempt| !is_in_lab(attempt)).cloned().collect();
        let names: Vec<_> = ran.executions.iter().map(|execution| execution.name.clone()).collect();
        let tests: Vec<_> = names.iter().map(|name| (&*name.class, &*name.method)).collect();
        for (execution, test) in ran.executions.iter_mut().zip(&tests) {
            execution.attempts = access::made_by(*test, &outside, &tests).into_iter().cloned().collect();
        }
    }

    /// A candidate that tries what the unpatched code does not has failed, whatever its tests say.
    fn reject_new_effects(&mut self, trial: &Trial<'_>, ran: &mut Ran) -> Result<()> {
        let has_passed = |execution: &Execution| execution.status == Status::Passed;
        if !ran.executions.iter().any(has_passed) || self.effects.new_among(&ran.attempts).is_empty() {
            return Ok(());
        }
        let settings = |keys: &[&str]| -> Vec<String> {
            trial
                .settings
                .iter()
                .filter(|setting| keys.iter().any(|key| setting.starts_with(key)))
                .cloned()
                .collect()
        };
        let selections = settings(&["test=", "class="]);
        // Coverage is kept between repairs, and a library may try something only once in a JVM's life.
        if !self.effects.has_watched(&selections) {
            self.worker = None;
            let settings = settings(&["test=", "class=", "fuel=", "through-framework="]);
            self.run(&Trial { limit: trial.limit, settings, ..Trial::default() })?;
            self.effects.note_watched(&selections);
        }
        let escapes = self.effects.new_among(&ran.attempts);
        if !escapes.is_empty() {
            // The probe's forced runs are no candidates.
            if ran.executions.iter().all(has_passed) && settings(&["force="]).is_empty() {
                self.effects.note_escapes(escapes);
            }
            ran.executions
                .iter_mut()
                .filter(|it| has_passed(it))
                .for_each(|execution| execution.status = Status::Failed);
            ran.has_escaped = true;
        }
        Ok(())
    }

    fn run_in_worker(&mut self, trial: &Trial<'_>) -> Result<Ran> {
        let program = trial.program.map_or(0, |program| program.id);
        self.worker.take_if(|_| !self.has_room && self.needs_room.load(Ordering::Relaxed));
        if self.worker.is_none() || self.loaded.is_some_and(|loaded| loaded != program) {
            self.restore()?;
        }
        let worker = self.worker.as_mut().expect("restoring starts a worker");
        if !std::mem::replace(&mut self.ready, true) {
            worker.await_ready(&self.launch, &self.cancel)?;
        }
        let is_anothers = self.set_up_by.as_ref().is_some_and(|other| *other != trial.position());
        if self.loaded.replace(program) != Some(program) || trial.fresh || is_anothers {
            self.set_up_by = (trial.fresh && trial.variant != 0).then(|| trial.position());
            let mut load = vec!["load".to_owned(), self.slots.to_string()];
            load.extend(trial.program.map(|program| program.folder.display().to_string()));
            load.extend(self.furnishing.class_folders.iter().cloned());
            worker.request(&load, LOAD_PATIENCE, &self.cancel)?;
        }
        let mut run = vec![
            "run".to_owned(),
            format!("variant={}", trial.variant),
            format!("timeout={}", trial.limit.as_millis()),
        ];
        run.extend(trial.settings.iter().cloned());
        let ran = worker.request(&run, trial.limit, &self.cancel)?;
        if ran.died {
            tracing::debug!(program, variant = trial.variant, "a worker died");
            self.worker = None;
        }
        Ok(ran)
    }

    /// Undoes what tests have done to the sandbox.
    fn restore(&mut self) -> Result<()> {
        let Furnishing { project, commit, local_files, tree, links, .. } = &self.furnishing;
        let identity =
            |folder: &PathBuf| folder.metadata().ok().map(|about| (about.ino(), about.created().ok()));
        let before = identity(&self.launch.working_directory);
        fs::create_dir_all(tree)?;
        aprd_git::export(project, commit, tree, local_files)?;
        for (link, target) in links.iter().filter(|(link, _)| !link.exists()) {
            fs::create_dir_all(link.parent().unwrap_or(tree))?;
            symlink(target, link)?;
        }
        fs::create_dir_all(&self.launch.working_directory)?;
        // A JVM cannot change its working directory, so it must go with the old one.
        if self.worker.is_none() || before != identity(&self.launch.working_directory) {
            self.worker = None;
            let temporary = self.launch.sandbox.join("tmp");
            let _ = fs::remove_dir_all(&temporary);
            fs::create_dir_all(&temporary)?;
            let roomy = launch::with_room(&self.launch);
            self.has_room = roomy == self.launch || self.needs_room.load(Ordering::Relaxed);
            let worker = Worker::spawn(if self.has_room { &roomy } else { &self.launch })?;
            (self.worker, self.ready, self.loaded) = (Some(worker), false, None);
        }
        Ok(())
    }
}
