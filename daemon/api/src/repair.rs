//! The record of a repair. Paths are relative to the repository's root.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{GeneratorName, Stage};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Repair {
    pub version: u32,
    pub id: String,
    /// The repository's root: the one absolute path.
    pub project: PathBuf,
    pub task: String,
    pub outcome: Outcome,
    /// Set while the repair runs.
    pub stage: Option<Stage>,
    /// The end of the failing run, in milliseconds since the Unix epoch.
    pub started_at_ms: u64,
    pub finished_at_ms: Option<u64>,
    pub snapshot: Snapshot,
    pub failing_tests: Vec<String>,
    pub failures: Vec<Failure>,
    pub set_aside: Vec<SetAside>,
    pub locations: Vec<Location>,
    /// Best first.
    pub patches: Vec<Patch>,
    /// Whatever else the user should know, in whole sentences.
    pub notes: Vec<String>,
    pub stats: Stats,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Running,
    Repaired,
    NoPatch,
    Green,
    Flaky,
    NotReproduced,
    BuildFailed,
    Superseded,
}

/// The working tree at one moment, as git objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub head: String,
    /// `None` on a detached HEAD.
    pub branch: Option<String>,
    pub tree: String,
    /// `head` itself when the tree was clean.
    pub commit: String,
    /// Whether `commit`, and so every patch branch, holds uncommitted work.
    pub dirty: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub test: String,
    pub message: String,
}

/// A test that this repair does not try to mend, or cannot learn from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetAside {
    pub test: String,
    pub reason: SetAsideReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SetAsideReason {
    AlreadyFailing,
    Flaky,
    /// It failed in the build and not in aprd's worker.
    NotReproduced,
    /// It passed in the build and not in aprd's worker, so only confirmation runs it.
    FailsInWorker,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub ochiai: f64,
    /// Ochiai with ties broken.
    pub score: f64,
    /// The line's text, trimmed.
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub id: String,
    pub generator: GeneratorName,
    pub status: PatchStatus,
    pub branch: String,
    pub commit: String,
    /// One line, such as "Return 0 from total when items.isEmpty()".
    pub summary: String,
    pub file: String,
    pub line: u32,
    /// The fix alone.
    pub diff: String,
    /// From the end of the failing run to "screened".
    pub found_after_ms: u64,
    #[serde(default)]
    pub confirmed_after_ms: Option<u64>,
    /// The failing tests that pass with it.
    #[serde(default)]
    pub fixes: Vec<String>,
    #[serde(default)]
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PatchStatus {
    /// It passed the covering tests in aprd's worker.
    Screened,
    /// The project's real build passed it in a worktree.
    Confirmed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// What the debugger saw at the patch in a failing test.
    pub values: Vec<ObservedValue>,
    /// Passing tests that reach the patch.
    pub passing_reached: usize,
    /// Those of them in which it takes effect; known for a condition only.
    pub passing_changed: Option<usize>,
    /// Tests that passed in the real build; zero until confirmed.
    pub build_passed: usize,
    /// What the retrieval generator went by.
    pub past_fix: Option<PastFix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastFix {
    pub bug: String,
    /// Empty if the line was deleted.
    pub fix: String,
    pub source: PairSource,
    pub commit: Option<String>,
    pub title: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairSource {
    /// The project's git history.
    History,
    /// A change after which its failing tests passed.
    Seen,
    /// A patch that the user applied.
    Applied,
    /// From `aprd corpus add`.
    Added,
    Starter,
}

impl PairSource {
    pub fn is_own(self) -> bool {
        matches!(self, Self::History | Self::Seen | Self::Applied)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservedValue {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub candidates: u64,
    /// Candidates compiled and run against a test, in the `screen` milliseconds.
    pub executed: u64,
    pub model_tokens: u64,
    /// From the end of the failing run to the first patch, even if a better one pushed it out.
    pub first_screened_ms: Option<u64>,
    /// Passing tests whose coverage was measured in this repair.
    pub tests_measured: u64,
    /// Passing tests whose coverage was kept from earlier.
    pub tests_reused: u64,
    pub cached: bool,
    pub stage_ms: BTreeMap<Stage, u64>,
}
