//! The threads that run repairs and checks, each one at a time, and the one that watches for them to go out of date.

mod check;
mod project_build;
mod repair;
mod snapshot_build;
mod worktrees;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use anyhow::{Result, anyhow};
use aprd_api::{JobProgress, Outcome};
use aprd_engine::Engine;
use aprd_host::{Cancel, Cancelled, UserError, lock, report_of};

use crate::queue::{Job, Lane, Next};
use crate::service::{Role, Service};
use crate::triggers::report_check;
use check::Checker;

pub use worktrees::remove_kept_build;

/// After this long without work, the model, the JVMs and the kept build are freed.
const QUIET_SPELL: Duration = Duration::from_secs(600);
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

/// Does the jobs of one lane, and keeps what makes the next one quick.
trait Runner {
    fn run(&mut self, service: &Service, job: &Job) -> Result<JobProgress>;

    /// Uses idle time.
    fn prepare_for_next(&mut self, service: &Service, cancel: &Cancel) -> Result<()>;

    /// Frees its JVMs, and the model if it has one.
    fn release(&mut self);
}

impl Runner for Engine {
    fn run(&mut self, service: &Service, job: &Job) -> Result<JobProgress> {
        repair::run(service, self, job).map(JobProgress::Finished)
    }

    fn prepare_for_next(&mut self, _: &Service, cancel: &Cancel) -> Result<()> {
        Engine::prepare_for_next(self, cancel)
    }

    fn release(&mut self) {
        Engine::release(self);
    }
}

impl Runner for Checker {
    fn run(&mut self, service: &Service, job: &Job) -> Result<JobProgress> {
        let report = self.check(service, job)?;
        if job.follows_a_save() {
            report_check(service, job, &report)?;
        }
        Ok(JobProgress::Checked(report))
    }

    fn prepare_for_next(&mut self, service: &Service, cancel: &Cancel) -> Result<()> {
        self.warm_up(service, cancel)
    }

    fn release(&mut self) {
        self.engine.release();
    }
}

pub fn run_jobs(service: &Service, lane: Lane) {
    let mut runner: Box<dyn Runner> = match lane {
        Lane::Repairs => Box::new(Engine::new(service.folders.clone())),
        Lane::Checks => Box::new(Checker::new(service.folders.clone())),
    };
    let (mut is_warm, mut has_idle_work) = (false, false);
    let quiet_spell = std::env::var("APRD_QUIET_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
    let quiet_spell = quiet_spell.map_or(QUIET_SPELL, Duration::from_secs);
    let is_daemon = service.role == Role::Daemon;
    if is_daemon {
        aprd_host::process::lower_priority();
        aprd_host::process::limit_malloc_cache();
    }
    let eligible = |job: &Job| is_daemon || job.was_asked_for();
    loop {
        match service.queue.next(lane, eligible, has_idle_work, is_warm.then_some(quiet_spell)) {
            Next::Closed => {
                if lane == Lane::Repairs {
                    *lock(&service.kept_build) = None;
                }
                return;
            }
            Next::Quiet => {
                tracing::info!(?lane, "releasing the model and the JVMs");
                runner.release();
                if lane == Lane::Repairs {
                    *lock(&service.kept_build) = None;
                    *lock(&service.local_author) = None;
                    *lock(&service.warm_project) = None;
                }
                (is_warm, has_idle_work) = (false, false);
            }
            Next::Job(job) => {
                (is_warm, has_idle_work) = (true, is_daemon);
                if !contain(service, &job, || runner.run(service, &job)) {
                    runner.release();
                }
            }
            Next::Idle(cancel) => {
                fill_idle_time(service, &mut *runner, &cancel);
                has_idle_work = cancel.is_cancelled();
            }
        }
    }
}

fn fill_idle_time(service: &Service, runner: &mut dyn Runner, cancel: &Cancel) {
    if service.store().paused().is_ok_and(|paused| !paused) {
        let prepared = panic::catch_unwind(AssertUnwindSafe(|| runner.prepare_for_next(service, cancel)));
        if let Err(error) = prepared.unwrap_or_else(|_| Err(anyhow!("aprd panicked"))) {
            tracing::warn!("cannot prepare for the next job: {error:#}");
            runner.release();
        }
    }
}

/// No plugin reports a switch of the git branch, so HEAD is looked at while a job runs.
pub fn watch_for_switches(service: &Service) {
    while service.queue.await_activity(LOOK_INTERVAL) {
        if let Err(error) = service.supersede_outdated() {
            tracing::warn!("cannot look for a switch of the branch: {error:#}");
        }
    }
}

/// Runs a job so that its records are closed and its listener answered, whatever happens. Returns false
/// after a panic.
fn contain(service: &Service, job: &Job, run: impl FnOnce() -> Result<JobProgress>) -> bool {
    let _span = tracing::info_span!("job", id = job.id()).entered();
    let caught = panic::catch_unwind(AssertUnwindSafe(run));
    let is_sound = caught.is_ok();
    let result = caught.unwrap_or_else(|payload| {
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(anyhow!("aprd panicked: {}", text.unwrap_or("no message")))
    });
    let answer = result.or_else(|error| close_after(service, job, &error));
    job.tell(answer.unwrap_or_else(|error| {
        tracing::error!("cannot close the repair: {error:#}");
        JobProgress::Error(report_of(&error))
    }));
    is_sound
}

fn close_after(service: &Service, job: &Job, error: &anyhow::Error) -> Result<JobProgress> {
    let was_stopped = job.cancel.is_cancelled() || error.is::<Cancelled>();
    let mut report = report_of(error);
    job.redactor.text(&mut report.cause);
    if !was_stopped {
        tracing::error!("{}", report.cause);
    }

    if job.is_check() {
        let stopped =
            job.stop_reason().map(|reason| UserError::unreachable(reason, "Run the check again.").into());
        return Ok(JobProgress::Error(stopped.as_ref().map_or(report, report_of)));
    }
    let store = service.store();
    // One request can open several records: one for each test task.
    let queued = service.queue.active();
    let is_own = |id: &str| id == job.id() || queued.iter().all(|other| other.id() != id);
    let mut repairs = store.repairs(Some(job.root()))?;
    repairs
        .retain(|repair| repair.id == job.id() || (repair.outcome == Outcome::Running && is_own(&repair.id)));
    for repair in &mut repairs {
        if !was_stopped {
            repair.notes.push(format!("{}\n{}", report.cause, report.remedy));
        }
        if repair.outcome == Outcome::Running {
            repair.outcome =
                if was_stopped { Outcome::Superseded } else { Outcome::with(&repair.patches, true) };
            service.finish(&store, job, repair)?;
        } else {
            repair.stage = None;
            service.save(&store, job, repair)?;
            service.announce_change();
        }
    }
    Ok(if was_stopped && !repairs.is_empty() {
        JobProgress::Finished(repairs)
    } else {
        JobProgress::Error(report)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestService;

    #[test]
    fn a_panic_closes_its_own_repair_and_leaves_the_service_usable() {
        let fixture = TestService::new();
        fixture.run("-a");
        let job = fixture.take_job();
        fixture.run("-a -b");
        let is_sound = contain(&fixture.service, &job, || {
            let _store = fixture.service.store();
            panic!("out of range")
        });
        assert!(!is_sound);
        assert_eq!(fixture.repair("r1").outcome, Outcome::NoPatch);
        assert!(fixture.repair("r1").notes[0].contains("out of range"));
        assert_eq!(fixture.repair("r2").outcome, Outcome::Running);
    }
}
