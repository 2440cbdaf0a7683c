//! The part of a change that made tests fail.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct BreakingChange {
    /// The commit or snapshot that the change is measured from.
    pub since: String,
    /// The failing tests that pass once `parts` are taken back.
    pub tests: Vec<String>,
    pub parts: Vec<ChangedCode>,
    /// Why the change looks deliberate, and the tests' expected values outdated.
    pub deliberate: Option<String>,
    /// The commit that made the first part, unless that is uncommitted.
    pub commit: Option<NamedCommit>,
    pub first_difference: Option<FirstDifference>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedCommit {
    pub id: String,
    pub subject: String,
    pub author: String,
}

/// The first value in a failing test that the new code computes and the old code did not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FirstDifference {
    pub file: String,
    pub line: u32,
    pub value: String,
    /// What the old code gave in its place, where that is plain.
    pub was: Option<String>,
}

/// Whole lines, which differ only in the part that matters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangedCode {
    pub file: String,
    pub line: u32,
    pub before: String,
    pub after: String,
}
