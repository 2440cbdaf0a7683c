//! What a repair is asked.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use aprd_api::{Options, Repair, TestResult};
use aprd_git::Worktree;

use crate::generate::Author;
use crate::workspace::BuildDescription;

/// A failing run of one test task.
pub struct RepairInput {
    /// The record so far. Its `failing_tests` are the tests to fix.
    pub repair: Repair,
    pub description: Arc<BuildDescription>,
    /// Where the run was made, if aprd made it. Confirmation reuses it.
    pub worktree: Option<Worktree>,
    /// Every test's result on the snapshot, if the run was complete and unfiltered.
    pub baseline: Option<Vec<TestResult>>,
    /// Short of that, the results of those of its tasks that were unfiltered.
    pub partial_baseline: Vec<TestResult>,
    /// How long the run took, if it ran all the tests of its tasks.
    pub build_time: Option<Duration>,
    /// The test classes that this task has ever been seen to run, with their milliseconds.
    pub known_classes: BTreeMap<String, u64>,
    /// The last commit on which the failing tests passed.
    pub last_green: Option<String>,
    pub options: Options,
    /// The larger model that the user has set up, if any.
    pub author: Option<Author>,
}
