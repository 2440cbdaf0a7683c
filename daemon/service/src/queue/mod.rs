//! The jobs that wait, and the one that runs.

mod job;

pub use job::{Described, EDITED, Job, JobSpec, Work};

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
    running: Option<Arc<Job>>,
    /// Stops the work that fills the time between jobs.
    filler: Cancel,
    closed: bool,
}

pub enum Next {
    Job(Arc<Job>),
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
        let idle_work = state.running.as_ref().filter(|running| running.only_confirms());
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

    /// Ends the running job and waits for the next that is `eligible`: first checks, then the repairs
    /// that a user waits for, then other repairs, and then idle work.
    pub fn next(&self, eligible: impl Fn(&Job) -> bool, patience: Option<Duration>) -> Next {
        let mut state = self.state();
        state.running = None;
        let nothing_to_do =
            |state: &mut QueueState| !state.closed && !state.waiting.iter().any(|job| eligible(job));
        state = match patience {
            Some(patience) => {
                let woken = self.changed.wait_timeout_while(state, patience, nothing_to_do);
                woken.unwrap_or_else(PoisonError::into_inner).0
            }
            None => self.changed.wait_while(state, nothing_to_do).unwrap_or_else(PoisonError::into_inner),
        };
        if state.closed {
            return Next::Closed;
        }
        let candidates = state.waiting.iter().enumerate().filter(|(_, job)| eligible(job));
        let first =
            candidates.min_by_key(|(_, job)| (!job.is_check(), !job.was_asked_for(), job.only_confirms()));
        let Some((index, _)) = first else { return Next::Quiet };
        let job = state.waiting.remove(index);
        state.running = Some(job.clone());
        self.changed.notify_all();
        Next::Job(job)
    }

    /// Ends the running job. If none waits, returns a flag that is raised when one does.
    pub fn idle(&self) -> Option<Cancel> {
        let mut state = self.state();
        (state.running, state.filler) = (None, Cancel::default());
        (state.waiting.is_empty() && !state.closed).then(|| state.filler.clone())
    }

    pub fn end_idle(&self) {
        self.state().filler.cancel();
    }

    /// The running job and the waiting ones, unless stopped.
    pub fn active(&self) -> Vec<Arc<Job>> {
        let state = self.state();
        state.running.iter().chain(&state.waiting).filter(|job| !job.cancel.is_cancelled()).cloned().collect()
    }

    /// The repair that a new job would wait for.
    pub fn running_repair(&self) -> Option<String> {
        self.state().running.as_ref().filter(|job| job.owns_record()).map(|job| job.id().to_owned())
    }

    /// Takes the job out if it is still waiting, and says whether it was.
    pub fn withdraw(&self, job: &Arc<Job>) -> bool {
        let mut state = self.state();
        let index = state.waiting.iter().position(|waiting| Arc::ptr_eq(waiting, job));
        index.map(|index| state.waiting.remove(index)).is_some()
    }

    /// Sleeps for `pause`, and then until a job runs. Returns false once the queue is closed.
    pub fn await_activity(&self, pause: Duration) -> bool {
        let rested = self.changed.wait_timeout_while(self.state(), pause, |state| !state.closed);
        let state = rested.unwrap_or_else(PoisonError::into_inner).0;
        let woken = self.changed.wait_while(state, |state| !state.closed && state.running.is_none());
        !woken.unwrap_or_else(PoisonError::into_inner).closed
    }

    /// Stops the running job and returns the waiting ones.
    pub fn close(&self, reason: &str) -> Vec<Arc<Job>> {
        let mut state = self.state();
        state.closed = true;
        state.filler.cancel();
        if let Some(job) = &state.running {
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

    fn take(queue: &Queue) -> Arc<Job> {
        let Next::Job(job) = queue.next(|_| true, Some(Duration::ZERO)) else { panic!("no job is waiting") };
        job
    }

    #[test]
    fn idle_time_ends_when_a_job_comes() {
        let queue = Queue::default();
        let idle = queue.idle().unwrap();
        assert!(!idle.is_cancelled());
        queue.push(job("asked", Work::Asked { fresh: false }));
        assert!(idle.is_cancelled() && queue.idle().is_none());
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
        assert!(matches!(queue.next(|_| true, Some(Duration::ZERO)), Next::Quiet));
    }
}
