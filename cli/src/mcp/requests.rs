//! What the tools ask of the daemon.

use anyhow::Result;
use aprd_api::{CheckRequest, JobProgress, Options, PatchChoice, RepairRequest, Snapshot};
use aprd_client::resident_daemon;
use aprd_host::{Folders, UserError, own_environment};
use serde_json::{Value, json};

use crate::arguments::ProjectFolder;
use crate::session::Session;

/// It is looked for at each call, so that the agent can mend a folder that is no project yet.
pub struct Project {
    pub folders: Folders,
    pub place: ProjectFolder,
}

#[derive(Clone, PartialEq)]
pub enum Request {
    Check { tests: Vec<String>, diff: Option<String>, evidence: bool },
    Locate { tests: Vec<String> },
    Repair { tests: Vec<String>, budget_seconds: Option<u64>, guesses: bool },
}

impl Project {
    pub fn snapshot(&self) -> Result<Snapshot> {
        let root = self.place.project()?.0;
        resident_daemon(&self.folders, |_| {})?;
        let status = Session::open(&self.folders)?.status(Some(&root), Some(0))?;
        let roots: Vec<_> = status.projects.into_iter().flat_map(|project| project.source_roots).collect();
        aprd_git::snapshot(&root, &roots, &own_environment())
    }

    /// The job ends if the iterator is dropped.
    pub fn send(&self, request: Request) -> Result<Box<dyn Iterator<Item = Result<JobProgress>>>> {
        let invocation = self.place.project()?.1.invocation(own_environment())?;
        let defaults = self.place.options(&self.folders)?;
        let daemon = resident_daemon(&self.folders, |_| {})?;
        let options = match request {
            Request::Check { tests, diff, evidence } => {
                // Text that is passed as an argument often loses its last line break.
                let patch =
                    diff.map(|diff| if diff.ends_with('\n') { diff } else { diff + "\n" }.into_bytes());
                return Ok(Box::new(daemon.check(&CheckRequest { invocation, tests, patch, evidence })?));
            }
            Request::Locate { tests } => Options { tests, locate_only: true, ..defaults },
            Request::Repair { tests, budget_seconds, .. } => Options {
                tests,
                budget_seconds: budget_seconds.unwrap_or(defaults.budget_seconds),
                ..defaults
            },
        };
        Ok(Box::new(daemon.repair(&RepairRequest {
            invocation,
            options,
            fresh: false,
            limit_tests: false,
        })?))
    }

    pub fn apply(&self, patch: String) -> Result<Value> {
        let (root, session) = (self.place.project()?.0, Session::open(&self.folders)?);
        let choice = PatchChoice { id: Some(patch.clone()), project: Some(root.clone()) };
        if session.show(&choice)?.project != root {
            let remedy = "Give the id of a patch that `repair` has listed here.";
            return Err(UserError::usage(format!("{patch} is for another project."), remedy).into());
        }
        let applied = session.apply(&choice, false)?;
        Ok(json!({"status": "done", "patch": applied.patch, "files_changed": applied.files}))
    }
}
