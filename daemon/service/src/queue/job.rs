//! A piece of work for one of the threads that run jobs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use aprd_api::{Invocation, JobProgress, Options, Repair, Snapshot, TestResult, TestRun};
use aprd_host::{Cancel, Folders, Redactor};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;

use crate::builds;
use crate::settings::Settings;
use crate::store::{CacheTerms, Symptoms};

/// Holds the build's environment, so it never goes into the store.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobSpec {
    /// The record as it stood when the work was queued.
    pub repair: Repair,
    /// The extra roots that its snapshot was taken with.
    pub source_roots: Vec<PathBuf>,
    pub invocation: Invocation,
    pub options: Options,
    pub settings: Settings,
    pub work: Work,
}

impl JobSpec {
    pub fn terms<'a>(&'a self, folders: &'a Folders, snapshot: &'a Snapshot) -> CacheTerms<'a> {
        CacheTerms { folders, snapshot, options: &self.options, settings: &self.settings }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    /// `aprd repair` or `aprd locate`: run the build, then take on every failure.
    Asked { fresh: bool },
    /// Tests newly failed. Without a description, the build is run again to get one.
    Triggered { suite: String, symptoms: Symptoms, described: Option<Box<Described>> },
    /// `aprd check`, of the snapshot and perhaps a unified diff on top of it. It leaves no record.
    Check { diff: Option<Vec<u8>>, wants_evidence: bool, follows_a_save: bool },
    /// Put the patches that are only screened through the real build.
    ConfirmRest { baseline: Option<Vec<TestResult>>, only_tasks: Vec<String> },
}

impl Work {
    /// The user's own build, if a plugin described it.
    pub fn described_run(&self) -> Option<&TestRun> {
        match self {
            Self::Triggered { described: Some(described), .. } => Some(&described.run),
            _ => None,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Described {
    pub run: TestRun,
    pub task: usize,
    /// Every test's result, if the run was complete.
    pub baseline: Option<Vec<TestResult>>,
}

/// Checks have a thread and JVMs of their own, so that none waits for a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Repairs,
    Checks,
}

pub struct Job {
    pub spec: JobSpec,
    pub cancel: Cancel,
    pub redactor: Redactor,
    /// The terminal that waits for it.
    listener: Option<UnboundedSender<JobProgress>>,
    stop_reason: OnceLock<String>,
}

impl Job {
    pub fn new(spec: JobSpec, listener: Option<UnboundedSender<JobProgress>>) -> Arc<Self> {
        let JobSpec { repair, invocation, options, work, .. } = &spec;
        let redactor = builds::redactor(&repair.project, invocation, &repair.snapshot, options);
        work.described_run().inspect(|run| redactor.learn_tasks(run));
        Arc::new(Self { spec, cancel: Cancel::default(), redactor, listener, stop_reason: OnceLock::new() })
    }

    pub fn id(&self) -> &str {
        &self.spec.repair.id
    }

    pub fn root(&self) -> &Path {
        &self.spec.repair.project
    }

    pub fn was_asked_for(&self) -> bool {
        matches!(self.spec.work, Work::Asked { .. } | Work::Check { .. })
    }

    pub fn is_check(&self) -> bool {
        matches!(self.spec.work, Work::Check { .. })
    }

    pub fn follows_a_save(&self) -> bool {
        matches!(self.spec.work, Work::Check { follows_a_save: true, .. })
    }

    pub fn lane(&self) -> Lane {
        if self.is_check() { Lane::Checks } else { Lane::Repairs }
    }

    /// Whether the repair in its spec is its own to open and close.
    pub fn owns_record(&self) -> bool {
        matches!(self.spec.work, Work::Asked { .. } | Work::Triggered { .. })
    }

    pub fn only_confirms(&self) -> bool {
        matches!(self.spec.work, Work::ConfirmRest { .. })
    }

    /// Why the job is not wanted while `branch` is checked out. What a user asked for stays wanted.
    pub fn outdated_on(&self, branch: Option<&String>) -> Option<&'static str> {
        (!self.was_asked_for() && self.spec.repair.snapshot.branch.as_ref() != branch)
            .then_some("The branch was switched.")
    }

    pub fn stop(&self, reason: &str) {
        self.stop_reason.get_or_init(|| reason.to_owned());
        self.cancel.cancel();
    }

    pub fn stop_reason(&self) -> Option<&String> {
        self.stop_reason.get()
    }

    pub fn tell(&self, progress: JobProgress) {
        if let Some(listener) = &self.listener {
            // A listener that has gone cancels the job by other means.
            let _ = listener.send(progress);
        }
    }
}
