//! One job from start to end: the build if it needs one, the engine, and the records.

mod failures;
mod search;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, Outcome, Repair};
use aprd_build::Resolver;
use aprd_engine::{Context, Engine, Observer};
use aprd_git::LocalFiles;
use aprd_host::{Cancelled, lock};

use crate::answers::Symptoms;
use crate::job::{Described, EDITED, Job, Work};
use crate::project_build::ProjectBuild;
use crate::{Service, review};

/// The counters move many times a second, and each save is flushed.
const COUNTER_INTERVAL: Duration = Duration::from_millis(500);

struct Pipeline<'a> {
    service: &'a Service,
    job: &'a Job,
    build: ProjectBuild<'a>,
    /// The uncommitted files that the snapshot leaves out.
    local_files: Mutex<LocalFiles>,
    counters_saved: Mutex<Option<Instant>>,
}

/// The failures of one test task, ready for the engine.
struct Search {
    repair: Repair,
    suite: String,
    symptoms: Symptoms,
    described: Described,
}

pub fn run(service: &Service, engine: &mut Engine, job: &Job) -> Result<Vec<Repair>> {
    job.cancel.check()?;
    service.folders.require_space()?;
    let result = run_with_space(service, engine, job);
    if !result.as_ref().is_ok_and(|repairs| repairs.iter().any(|repair| !repair.patches.is_empty())) {
        service.folders.require_space()?;
    }
    result
}

fn run_with_space(service: &Service, engine: &mut Engine, job: &Job) -> Result<Vec<Repair>> {
    service.remove_stale_worktrees(job.root());
    let snapshot = &job.order.repair.snapshot;
    let local_files = LocalFiles::read(job.root(), &snapshot.left_out, &job.order.options.copy)?;
    if local_files.digest != snapshot.left_out_digest && !job.was_asked_for() {
        job.stop(EDITED);
        return Err(Cancelled.into());
    }
    let build = ProjectBuild::new(&service.folders, job);
    let pipeline = Pipeline {
        service,
        job,
        build,
        local_files: Mutex::new(local_files),
        counters_saved: Mutex::default(),
    };
    match job.order.work.clone() {
        Work::Asked { .. } => pipeline.repair_everything(engine),
        Work::Triggered { suite, symptoms, described: Some(described) } => {
            let search = Search { repair: job.order.repair.clone(), suite, symptoms, described: *described };
            Ok(vec![pipeline.search(engine, search, job.root(), None)?])
        }
        Work::Triggered { suite, symptoms, described: None } => {
            Ok(vec![pipeline.repair_reported(engine, suite, symptoms)?])
        }
        Work::ConfirmRest { baseline, .. } => pipeline.confirm_rest(baseline),
    }
}

impl Pipeline<'_> {
    fn with_context<T>(&self, work: impl FnOnce(Context, Observer) -> T) -> T {
        let artifacts = Resolver::new(&self.service.folders, Some(&self.job.order.invocation))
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
        if !review::offers_dismissed(&store, &repair.project, &event) {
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
