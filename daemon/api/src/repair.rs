//! The record of a repair. Paths are relative to the repository's root.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{BreakingChange, Guess, ObservedValue, OfferedPatch, PatchStatus, Position, Shard, Stage};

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
    /// At most one for each group of failing tests.
    pub breaking_changes: Vec<BreakingChange>,
    /// Set if this is one part of a search.
    pub shard: Option<Shard>,
    /// Those that are probably right, best first.
    pub patches: Vec<OfferedPatch>,
    /// Those that the user has dismissed. Their branches are gone.
    pub dismissed: Vec<OfferedPatch>,
    /// Other edits that pass the tests, best first.
    pub guesses: Vec<Guess>,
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
    /// The best patch updates the tests.
    OutdatedTest,
    NoPatch,
    Green,
    Flaky,
    NotReproduced,
    BuildFailed,
    Superseded,
}

impl Outcome {
    /// That of a finished search, by the best patch that is confirmed, or with `needs_confirming` off by the best.
    pub fn with(patches: &[OfferedPatch], needs_confirming: bool) -> Self {
        match patches.iter().find(|patch| !needs_confirming || patch.status == PatchStatus::Confirmed) {
            Some(best) if best.updates_tests() => Self::OutdatedTest,
            Some(_) => Self::Repaired,
            None => Self::NoPatch,
        }
    }

    pub fn rests_on_a_patch(self) -> bool {
        matches!(self, Self::Repaired | Self::OutdatedTest)
    }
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
    /// The uncommitted files that the build got and the branches do not hold.
    pub left_out: Vec<String>,
    /// Changes with their contents. Empty if there are none.
    pub left_out_digest: String,
}

impl Snapshot {
    pub fn has_the_files_of(&self, other: &Self) -> bool {
        self.tree == other.tree && self.left_out_digest == other.left_out_digest
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub test: String,
    pub message: String,
    /// The line of the test at which it fails, once aprd has run it.
    pub at: Option<Position>,
    /// That line's text, trimmed.
    pub source: String,
}

/// A test that this repair does not try to fix, or cannot learn from.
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
    /// The test, or the code that it calls, is only a placeholder so far.
    Unwritten,
    /// It needs something that patched code is denied, such as a service.
    NeedsAccess,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub ochiai: f64,
    /// How suspicious it is, by Ochiai and the other clues.
    pub score: f64,
    /// The line's text, trimmed.
    pub source: String,
    /// What the debugger saw there in a failing test; for the first few lines of a repair with no patch.
    pub values: Vec<ObservedValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub candidates: u64,
    /// Candidates compiled and run against a test, in the `screen` milliseconds.
    pub executed: u64,
    pub model_tokens: u64,
    /// Those of the `rewrite` generator's prompts and replies.
    pub rewrite_tokens: u64,
    /// Its model could not be asked, so the same search may do better later.
    pub rewrite_failed: bool,
    /// From the end of the failing run to the first patch, even if a better one pushed it out.
    pub first_screened_ms: Option<u64>,
    /// Passing tests whose coverage was measured in this repair.
    pub tests_measured: u64,
    /// Passing tests whose coverage was kept from earlier.
    pub tests_reused: u64,
    /// Spent on varied inputs, and on the rest of the tests that reach a patch. It is part of `screen`.
    pub judging_ms: u64,
    pub cached: bool,
    pub stage_ms: BTreeMap<Stage, u64>,
}
