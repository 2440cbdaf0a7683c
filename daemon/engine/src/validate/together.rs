//! Runs test classes in one class loader, as a build does, since one may leave state that fails the next.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::deadline::Deadline;
use crate::jvm::{RunRequest, RunResult, TestStatus};
use crate::workspace::Workspace;

/// A test that the patch in `request` makes fail when its classes run together.
///
/// A build's order depends on the file system, so every class gets a turn before and after every other.
pub(super) fn first_failure(request: &RunRequest, workspace: &Workspace) -> Result<Option<String>> {
    let reversed = RunRequest { classes: request.classes.iter().rev().cloned().collect(), ..request.clone() };
    let found = workspace.workers.each(&[request, &reversed], Deadline::NONE, |worker, &request| {
        let mut failed = failures(&worker.run(request)?);
        if !failed.is_empty() {
            // Some suites only ever pass in the build's order, or with a JVM for each class.
            let unpatched = failures(&worker.run(&RunRequest { patched: None, ..request.clone() })?);
            failed.retain(|id, _| !unpatched.contains_key(id));
        }
        Ok(failed.into_values().next())
    })?;
    Ok(found.into_iter().flatten().flatten().next())
}

/// The name of each, by its class and id.
fn failures(ran: &RunResult) -> BTreeMap<(String, String), String> {
    let failed =
        ran.executions.iter().filter(|it| matches!(it.status, TestStatus::Failed | TestStatus::Stopped));
    let named = failed.map(|it| ((it.name.class.clone(), it.name.id.clone()), it.name.label()));
    let has_ended_badly = ran.died || !ran.escapes.is_empty();
    named.chain(has_ended_badly.then(|| (Default::default(), "A test".to_owned()))).collect()
}
