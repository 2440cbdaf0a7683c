//! The jobs that wait, and those that run.

mod job;

pub use job::{Described, Job, JobSpec, Lane, Work};

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aprd_host::Cancel;

#[derive(Default)]
pub struct Queue {
    state: Mutex<QueueState>,
    changed: Condvar,
}

#[derive(Default)]
struct QueueState {
    waiting: Vec<Arc<Job>>,
    /// At most one in each lane.
    running: Vec<Arc<Job>>,
    /// Stops the work that fills the time between jobs.
    filler: Cancel,
    closed: bool,
}

pub enum Next {
    Job(Arc<Job>),
    /// No job waits or runs in any lane. The flag is raised when one does.
    Idle(Cancel),
    /// Nothing came within the patience given.
    Quiet,
    Closed,
}

impl Queue {
    /// Returns false, and drops the job, once the queue is closed.
    pub fn push(&self, job: Arc<Job>) -> bool {
        let mut state = self.state();
        if state.closed {
            return false;
        }
        let idle_work = state.running.iter().find(|running| running.only_confirms());
        if let Some(idle_work) = idle_work.filter(|idle| !job.only_confirms() && !idle.cancel.is_cancelled())
        {
            idle_work.stop("Other work came first.");
            let resumed = Job::new(idle_work.spec.clone(), None);
            state.waiting.push(resumed);
        }
        state.filler.cancel();
        state.waiting.push(job);
        self.changed.notify_all();
        true
    }

    /// Ends the lane's running job and waits for its next that is `eligible`: first those that a user waits
    /// for, then other repairs, and then idle work.
    pub fn next(
        &self,
        lane: Lane,
        eligible: impl Fn(&Job) -> bool,
        wants_idle_time: bool,
        patience: Option<Duration>,
    ) -> Next {
        let mut state = self.state();
        state.running.retain(|job| job.lane() != lane);
        self.changed.notify_all();
        let first = |state: &QueueState| {
            let has_check = state.running.iter().chain(&state.waiting).any(|job| job.is_check());
            let is_due =
                |job: &Job| job.lane() == lane && eligible(job) && !(has_check && job.only_confirms());
            let due = state.waiting.iter().enumerate().filter(|(_, job)| is_due(job));
            due.min_by_key(|(_, job)| (!job.was_asked_for(), job.only_confirms())).map(|(index, _)| index)
        };
        let is_idle =
            |state: &QueueState| wants_idle_time && state.running.is_empty() && state.waiting.is_empty();
        let nothing_to_do =
            |state: &mut QueueState| !state.closed && first(state).is_none() && !is_idle(state);
        state = match patience {
            Some(patience) => {
                let woken = self.changed.wait_timeout_while(state, patience, nothing_to_do);
                woken.unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.changed.wait_while(state, nothing_to_do).unwrap_or_else(PoisonError::into_inner),
        };
        if state.closed {
            Next::Closed
        } else if let Some(index) = first(&state) {
            let job = state.waiting.remove(index);
            state.running.push(job.clone());
            self.changed.notify_all();
            Next::Job(job)
        } else if is_idle(&state) {
            if state.filler.is_cancelled() {
                state.filler = Cancel::default();
            }
            Next::Idle(state.filler.clone())
        } else {
            Next::Quiet
        }
    }

    pub fn end_idle(&self) {
        self.state().filler.cancel();
    }

    /// The running jobs and the waiting ones, unless stopped.
    pub fn active(&self) -> Vec<Arc<Job>> {
        let state = self.state();
        state.running.iter().chain(&state.waiting).filter(|job| !job.cancel.is_cancelled()).cloned().collect()
    }

    /// The repair that a new job would wait for.
    pub fn running_repair(&self) -> Option<String> {
        self.state().running.iter().find(|job| job.owns_record()).map(|job| job.id().to_owned())
    }

    /// Takes the job out if it is still waiting, and says whether it was.
    pub fn withdraw(&self, job: &Arc<Job>) -> bool {
        let mut state = self.state();
        let index = state.waiting.iter().position(|waiting| Arc::ptr_eq(waiting, job));
        self.changed.notify_all();
        index.map(|index| state.waiting.remove(index)).is_some()
    }

    /// Sleeps for `pause`, and then until a job runs. Returns false once the queue is closed.
    pub fn await_activity(&self, pause: Duration) -> bool {
        let rested = self.changed.wait_timeout_while(self.state(), pause, |state| !state.closed);
        let state = rested.unwrap_or_else(PoisonError::into_inner).0;
        let woken = self.changed.wait_while(state, |state| !state.closed && state.running.is_empty());
        !woken.unwrap_or_else(PoisonError::into_inner).closed
    }

    /// Stops the running jobs and returns the waiting ones.
    pub fn close(&self, reason: &str) -> Vec<Arc<Job>> {
        let mut state = self.state();
        state.closed = true;
        state.filler.cancel();
        for job in &state.running {
            job.stop(reason);
        }
        self.changed.notify_all();
        std::mem::take(&mut state.waiting)
    }

    fn state(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use aprd_api::Repair;

    use super::*;

    fn job(id: &str, work: Work) -> Arc<Job> {
        let repair = Repair { id: id.into(), ..Repair::default() };
        let (source_roots, invocation, options, settings) = Default::default();
        Job::new(JobSpec { repair, source_roots, invocation, options, settings, work }, None)
    }

    fn next(queue: &Queue, lane: Lane) -> Next {
        queue.next(lane, |_| true, true, Some(Duration::ZERO))
    }

    fn take(queue: &Queue) -> Arc<Job> {
        let Next::Job(job) = next(queue, Lane::Repairs) else { panic!("no job is waiting") };
        job
    }

    fn check() -> Arc<Job> {
        job("", Work::Check { diff: None, wants_evidence: false, follows_a_save: false })
    }

    #[test]
    fn idle_time_ends_when_a_job_comes_and_starts_again_when_both_lanes_are_empty() {
        let queue = Queue::default();
        let Next::Idle(idle) = next(&queue, Lane::Repairs) else { panic!("not idle") };
        assert!(!idle.is_cancelled());
        queue.push(check());
        assert!(idle.is_cancelled() && matches!(next(&queue, Lane::Checks), Next::Job(_)));
        assert!(matches!(next(&queue, Lane::Repairs), Next::Quiet));
        assert!(matches!(next(&queue, Lane::Checks), Next::Idle(_)));
        assert!(matches!(next(&queue, Lane::Repairs), Next::Idle(idle) if !idle.is_cancelled()));
    }

    #[test]
    fn a_check_runs_beside_a_repair_and_ahead_of_idle_work() {
        let queue = Queue::default();
        queue.push(job("asked", Work::Asked { fresh: false }));
        let repair = take(&queue);
        queue.push(check());
        assert!(matches!(next(&queue, Lane::Checks), Next::Job(_)) && !repair.cancel.is_cancelled());

        queue.push(job("idle", Work::ConfirmRest { baseline: None, only_tasks: Vec::new() }));
        assert!(matches!(next(&queue, Lane::Repairs), Next::Quiet));
        assert!(matches!(next(&queue, Lane::Checks), Next::Quiet));
        assert_eq!(take(&queue).id(), "idle");
    }

    #[test]
    fn idle_work_yields_and_resumes_after_what_was_asked_for_and_what_was_triggered() {
        let queue = Queue::default();
        queue.push(job("idle", Work::ConfirmRest { baseline: None, only_tasks: Vec::new() }));
        let interrupted = take(&queue);
        let (suite, symptoms, described) = Default::default();
        queue.push(job("triggered", Work::Triggered { suite, symptoms, described }));
        queue.push(job("asked", Work::Asked { fresh: false }));
        assert!(interrupted.cancel.is_cancelled());

        let spec = [take(&queue), take(&queue), take(&queue)];
        assert_eq!(spec.each_ref().map(|job| job.id()), ["asked", "triggered", "idle"]);
        assert!(!spec[2].cancel.is_cancelled());
        assert!(matches!(next(&queue, Lane::Repairs), Next::Idle(_)));
    }
}
