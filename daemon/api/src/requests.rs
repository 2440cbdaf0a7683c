//! The requests of the HTTP API, and their answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::check::CheckReport;
use crate::error::ErrorReport;
use crate::event::Event;
use crate::options::Options;
use crate::repair::Repair;
use crate::run::{Invocation, TestResult, TestRun};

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

/// One line of the answer to a request for a repair or a check. The last is `Finished`, `Checked` or `Error`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobProgress {
    Queued {
        repair: String,
        behind: Option<String>,
    },
    Update(Update),
    /// One repair for each test task with failures; never empty.
    Finished(Vec<Repair>),
    /// Why a check will take longer than usual.
    Remark(String),
    Checked(CheckReport),
    Error(ErrorReport),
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
pub struct PatchChoice {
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
pub struct SourceText {
    pub version: u32,
    pub text: String,
}

/// The answer to a request that has nothing to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Done {
    pub version: u32,
}
