//! A patch, and what speaks for and against it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{GeneratorName, Position};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferedPatch {
    pub id: String,
    pub generator: GeneratorName,
    /// `None` if its record was lost, or is from a release that did not say.
    #[serde(default)]
    pub kind: Option<PatchKind>,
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
    /// The repair's other failing tests.
    #[serde(default)]
    pub leaves_failing: Vec<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// The other places that it changes.
    #[serde(default)]
    pub also_at: Vec<Position>,
    /// Higher is better, among the patches for one failure.
    #[serde(default)]
    pub score: f64,
    /// That it is right, from 0 to 1. `None` where `kind` is.
    #[serde(default)]
    pub probability: Option<f64>,
    #[serde(default)]
    pub confidence: Confidence,
    #[serde(default)]
    pub revert: Option<Revert>,
    #[serde(default)]
    pub warnings: Vec<Warning>,
    /// Its tests have passed since, so its branch was deleted.
    #[serde(default)]
    pub expired: bool,
}

/// An edit that passes the tests and is not likely enough to be right. Its fields are those of a patch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub generator: GeneratorName,
    pub kind: Option<PatchKind>,
    pub summary: String,
    pub file: String,
    pub line: u32,
    pub diff: String,
    pub fixes: Vec<String>,
    pub evidence: Evidence,
    pub score: f64,
    pub probability: Option<f64>,
    pub warnings: Vec<Warning>,
    /// It is unclear whether the code or the test is wrong, and this is the best edit of one of them.
    #[serde(default)]
    pub is_one_side: bool,
}

impl From<OfferedPatch> for Guess {
    fn from(patch: OfferedPatch) -> Self {
        let OfferedPatch {
            generator,
            kind,
            summary,
            file,
            line,
            diff,
            fixes,
            evidence,
            score,
            probability,
            warnings,
            ..
        } = patch;
        let is_one_side = false;
        Self {
            generator,
            kind,
            summary,
            file,
            line,
            diff,
            fixes,
            evidence,
            score,
            probability,
            warnings,
            is_one_side,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PatchKind {
    Fix,
    /// It only takes back some of the change since the tests last passed.
    Revert,
    /// It edits only the values that tests expect.
    TestUpdate,
}

impl OfferedPatch {
    pub fn updates_tests(&self) -> bool {
        self.kind == Some(PatchKind::TestUpdate)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    #[default]
    Low,
    Medium,
    High,
}

/// How much of the change since the tests last passed a patch takes back, if that is all it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Revert {
    Partial,
    /// The change was nothing but the slip.
    Whole,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub text: String,
}

/// Signs that a patch pleases the tests without being right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    TestLiteral,
    DeletedFeature,
    SwallowedException,
    ConstantCondition,
    /// No programmer would write it.
    Nonsense,
    /// The change that it works against looks deliberate.
    OutdatedTest,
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
    /// Others that reach it, and that only the real build runs.
    pub passing_not_run: usize,
    /// Test classes that may reach it, and that only the real build runs.
    pub classes_not_run: usize,
    /// How many of a sample of those reached run other lines with it, or take its new condition.
    pub passing_changed: Option<usize>,
    /// Tests that passed in the real build; zero until confirmed.
    pub build_passed: usize,
    /// What the retrieval generator went by.
    pub past_fix: Option<PastFix>,
    /// How many inputs it was compared with the unpatched code on.
    pub inputs_tried: usize,
    /// Some of those on which it changes the result.
    pub examples: Vec<Example>,
    /// What a test update changes.
    pub updated_values: Vec<UpdatedValue>,
}

/// An expected value, as source code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UpdatedValue {
    pub file: String,
    pub line: u32,
    pub old: String,
    pub new: String,
}

/// A call, such as `fee(0)`, with what it gives or throws without the patch and with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub call: String,
    pub before: String,
    pub after: String,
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

impl fmt::Display for ObservedValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.name, self.value)
    }
}
