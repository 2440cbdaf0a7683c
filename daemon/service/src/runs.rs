//! Adds a test task's results to its history, whoever ran it, and describes its failures.

use std::path::Path;

use anyhow::Result;
use aprd_api::{Failure, Repair, SetAside, SetAsideReason, Snapshot, TestResult};
use aprd_host::Folders;

use crate::branches::expire_patches;
use crate::corpus_updates::learn_from_run;
use crate::store::{Store, Symptoms, TestHistory, Triage, symptom};

const LONGEST_MESSAGE: usize = 2000;

pub struct TaskResults<'a> {
    pub root: &'a Path,
    pub suite: &'a str,
    pub results: &'a [TestResult],
    /// What they are of. `None` if the code was edited while the tests ran.
    pub snapshot: Option<&'a Snapshot>,
    pub is_unfiltered: bool,
}

/// `history` is the task's so far, with the names that the results use.
pub fn record_run(
    folders: &Folders,
    store: &Store,
    mut history: TestHistory,
    run: TaskResults<'_>,
) -> Result<Triage> {
    let TaskResults { root, suite, results, snapshot, is_unfiltered } = run;
    let triage = history.record(results, snapshot.map(|snapshot| snapshot.commit.as_str()));
    if is_unfiltered {
        history.forget_absent(results);
    }
    store.put_suite(root, suite, &history)?;
    if let Some(snapshot) = snapshot {
        learn_from_run(folders, store, root, &triage, &snapshot.commit);
        expire_patches(store, root, snapshot, results)?;
    }
    Ok(triage)
}

pub fn symptoms(failed: &[&TestResult]) -> Symptoms {
    failed.iter().map(|result| (result.id(), symptom(result))).collect()
}

pub fn describe_failures(repair: &mut Repair, failed: &[&TestResult]) {
    let describe = |result: &&TestResult| {
        let message = result.message.as_deref().unwrap_or("").chars().take(LONGEST_MESSAGE).collect();
        Failure { test: result.id(), message, ..Failure::default() }
    };
    repair.failing_tests = failed.iter().map(|result| result.id()).collect();
    repair.failures = failed.iter().map(describe).collect();
}

pub fn set_aside(repair: &mut Repair, tests: impl IntoIterator<Item = String>, reason: SetAsideReason) {
    repair.set_aside.extend(tests.into_iter().map(|test| SetAside { test, reason }));
}
