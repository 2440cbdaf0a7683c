//! The bodies of the HTTP API, beyond those in `aprd_api`. Fields only grow.

use std::path::PathBuf;

use aprd_api::{Device, Event, Invocation, Options, Repair, TestResult, TestRun};
use aprd_host::{Problem, ProblemKind};
use serde::{Deserialize, Serialize};

/// A run from a plugin, which describes it in full, or from a runner that only knows the results.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct RunNotice {
    #[serde(flatten)]
    pub run: TestRun,
    pub directory: Option<PathBuf>,
    /// JUnit XML files or folders of them, absolute or relative to `directory`.
    pub reports: Vec<PathBuf>,
    pub results: Vec<TestResult>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub version: u32,
    /// Repairs that the run started, or that already answer it.
    pub repairs: Vec<String>,
    /// Whether the store held a finished answer to every failure.
    pub cached: bool,
    /// Lines for the build's output.
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RepairRequest {
    pub invocation: Invocation,
    #[serde(default)]
    pub options: Options,
    /// Search even if the store has an answer.
    #[serde(default)]
    pub fresh: bool,
    /// Apply the options' test timeout in the project's own build too, and not only in aprd's workers.
    #[serde(default)]
    pub limit_tests: bool,
}

/// One line of the answer to a [`RepairRequest`]. The last is `Finished` or `Error`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Queued {
        repair: String,
        behind: Option<String>,
    },
    Update(Update),
    /// One repair for each test task with failures; never empty.
    Finished(Vec<Repair>),
    Error(Fault),
}

/// An event, and whose it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    pub version: u32,
    pub repair: String,
    pub project: PathBuf,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub version: u32,
    pub daemon: DaemonStatus,
    pub model: ModelStatus,
    pub projects: Vec<ProjectStatus>,
    /// Newest first.
    pub repairs: Vec<Repair>,
    /// The ids of the patches that `undo` can take back, oldest first.
    pub applied: Vec<String>,
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DaemonStatus {
    pub running: bool,
    pub pid: Option<u32>,
    pub paused: bool,
    /// `None` when the settings ask for a device that cannot be had.
    pub device: Option<Device>,
    pub device_reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelStatus {
    pub name: String,
    pub fetched: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectStatus {
    pub root: PathBuf,
    pub watched: bool,
    pub last_run_at_ms: Option<u64>,
    /// Tests that failed when they last ran.
    pub failing_tests: Vec<String>,
}

/// Who answers at an address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Greeting {
    pub version: u32,
    pub pid: u32,
    /// False for an `aprd repair` that stands in for the daemon while it has the store open.
    pub resident: bool,
    /// Grows whenever the status may have changed.
    #[serde(default)]
    pub revision: u64,
}

/// Which patch to act on. `id` may name a repair, for its best patch, or be left out, for the newest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub id: Option<String>,
    pub project: Option<PathBuf>,
}

/// What `apply`, `undo` or `dismiss` did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reviewed {
    pub version: u32,
    pub patch: String,
    pub files: Vec<String>,
    pub notes: Vec<String>,
}

/// A file as it was when a repair's tests ran.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub version: u32,
    pub text: String,
}

/// The answer to a request that has nothing to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Done {
    pub version: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FaultBody {
    pub version: u32,
    pub error: Fault,
}

/// An error on its way between processes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub cause: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Usage,
    Setup,
    Unreachable,
    Bug,
}

impl From<&anyhow::Error> for Fault {
    fn from(error: &anyhow::Error) -> Self {
        if let Some(problem) = error.downcast_ref::<Problem>() {
            let kind = match problem.kind {
                ProblemKind::Usage => FaultKind::Usage,
                ProblemKind::Setup => FaultKind::Setup,
                ProblemKind::Unreachable => FaultKind::Unreachable,
            };
            return Self { kind, cause: problem.cause.clone(), remedy: problem.remedy.clone() };
        }
        let cause = format!("{error:#}");
        let (kind, remedy) = match error.root_cause().downcast_ref().map(std::io::Error::kind) {
            Some(std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded) => {
                (FaultKind::Setup, "Free some disk space and try again.")
            }
            _ => (FaultKind::Bug, "This is a bug in aprd. Please report it, with aprd.log from APRD_HOME."),
        };
        Self { kind, cause, remedy: remedy.into() }
    }
}

impl From<Fault> for anyhow::Error {
    fn from(fault: Fault) -> Self {
        match fault.kind {
            FaultKind::Usage => Problem::usage(fault.cause, fault.remedy).into(),
            FaultKind::Setup => Problem::setup(fault.cause, fault.remedy).into(),
            FaultKind::Unreachable => Problem::unreachable(fault.cause, fault.remedy).into(),
            FaultKind::Bug => anyhow::anyhow!(fault.cause),
        }
    }
}
