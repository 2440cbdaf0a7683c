//! Requests that outlast a tool call, and the ids by which an agent comes back for them.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{ErrorReport, Event, JobProgress, Repair, Snapshot};
use aprd_client::lost;
use aprd_host::{UserError, error_of, lock, report_of};
use serde_json::Value;

use super::answers;
use super::requests::{Project, Request};
use crate::progress::describe;

/// The ids of finished jobs stay valid until this many later ones have started.
const KEPT: usize = 50;

/// Oldest first.
#[derive(Default)]
pub struct Jobs(Mutex<Vec<Arc<Job>>>);

pub struct Job {
    number: usize,
    request: Request,
    /// The working tree when it started.
    snapshot: Snapshot,
    state: Mutex<State>,
    ended: Condvar,
}

#[derive(Default)]
struct State {
    doing: String,
    /// What a repair has found so far.
    found: Repair,
    result: Option<Result<Value, ErrorReport>>,
}

impl Jobs {
    /// A client that has given up on a call never got its id, so the same request joins the job that still runs.
    pub fn start(&self, project: &Arc<Project>, request: Request) -> Result<Arc<Job>> {
        let snapshot = project.snapshot()?;
        let mut jobs = lock(&self.0);
        let is_same = |job: &&Arc<Job>| {
            job.is_running() && job.request == request && job.snapshot.has_the_files_of(&snapshot)
        };
        if let Some(job) = jobs.iter().find(is_same) {
            return Ok(Arc::clone(job));
        }
        let number = jobs.last().map_or(1, |last| last.number + 1);
        jobs.retain(|job| job.is_running() || job.number + KEPT > number);
        let job = Arc::new(Job { number, request, snapshot, state: Mutex::default(), ended: Condvar::new() });
        jobs.push(Arc::clone(&job));
        let (project, followed) = (Arc::clone(project), Arc::clone(&job));
        thread::spawn(move || {
            let result = followed.follow(&project).map_err(|error| report_of(&error));
            lock(&followed.state).result = Some(result);
            followed.ended.notify_all();
        });
        Ok(job)
    }

    pub fn find(&self, id: &str) -> Result<Arc<Job>> {
        let found = lock(&self.0).iter().find(|job| job.id() == id).cloned();
        let remedy = "Call the tool again without an id.";
        Ok(found.ok_or_else(|| UserError::usage(format!("There is no request {id}."), remedy))?)
    }
}

impl Job {
    /// The result, or after `patience` what there is of it.
    pub fn answer(&self, project: &Project, patience: Duration) -> Result<Value> {
        let waited =
            self.ended.wait_timeout_while(lock(&self.state), patience, |state| state.result.is_none());
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let Some(result) = state.result.clone() else {
            return Ok(answers::running(&self.id(), &state.doing, &state.found));
        };
        drop(state);
        let answer = result.map_err(error_of)?;
        Ok(if project.snapshot()?.has_the_files_of(&self.snapshot) {
            answer
        } else {
            answers::outdated(answer)
        })
    }

    fn id(&self) -> String {
        format!("job-{}", self.number)
    }

    fn is_running(&self) -> bool {
        lock(&self.state).result.is_none()
    }

    fn follow(&self, project: &Project) -> Result<Value> {
        for step in project.send(self.request.clone())? {
            let mut state = lock(&self.state);
            match step? {
                JobProgress::Queued { behind: Some(other), .. } => {
                    state.doing = format!("Waiting for {other} to end.")
                }
                JobProgress::Queued { .. } => {}
                JobProgress::Remark(text) => state.doing = text,
                JobProgress::Update(update) => match update.event {
                    Event::LinesRanked { locations } => state.found.locations = locations,
                    Event::BreakingChangeFound { change } => state.found.breaking_changes.push(*change),
                    event @ Event::StageStarted { .. } => state.doing = describe(&event),
                    _ => {}
                },
                JobProgress::Finished(repairs) => return Ok(answers::repairs(&repairs, &self.request)),
                JobProgress::Checked(report) => return Ok(answers::check(&report, &self.request)),
                JobProgress::Error(report) => return Err(error_of(report)),
            }
        }
        Err(lost("it ended in the middle of the request").into())
    }
}
