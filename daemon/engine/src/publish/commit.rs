//! A candidate as a commit on top of the snapshot.

use std::path::Path;

use anyhow::Result;
use aprd_api::Snapshot;

use crate::candidate::Candidate;
use crate::patch::Patch;

const MAX_SUBJECT: usize = 72;
const TESTS_IN_MESSAGE: usize = 10;

pub(crate) fn commit(
    patch: &Patch,
    project: &Path,
    snapshot: &Snapshot,
    message: &str,
) -> Result<aprd_git::Fix> {
    let edited =
        patch.edits.iter().map(|edit| (edit.file.path.clone(), Some(edit.file.patched_bytes(&edit.edits))));
    let created = patch.created.iter().map(|file| (file.path.clone(), Some(file.patched_bytes(&[]))));
    let deleted = patch.deleted.iter().map(|file| (file.path.clone(), None));
    aprd_git::commit_fix(
        project,
        snapshot,
        &edited.chain(created).chain(deleted).collect::<Vec<_>>(),
        message,
    )
}

/// `recovery` reads it back.
pub(super) fn message(candidate: &Candidate, fixes: &[String], reached: usize) -> String {
    let summary = &candidate.summary;
    let mut message = if summary.chars().count() <= MAX_SUBJECT {
        format!("{summary}\n\n")
    } else {
        let verb = if candidate.updates_tests() { "Update" } else { "Fix" };
        format!("{verb} {}\n\n{summary}.\n\n", candidate.location().method)
    };
    message.push_str("These tests fail without this change and pass with it:\n\n");
    for test in fixes.iter().take(TESTS_IN_MESSAGE) {
        message.push_str(&format!("- {}\n", test.replace(char::is_control, " ")));
    }
    if fixes.len() > TESTS_IN_MESSAGE {
        message.push_str(&format!("- and {} more\n", fixes.len() - TESTS_IN_MESSAGE));
    }
    message
        + &format!(
            "\nOther tests that reach it and still pass: {reached}.\nWritten by aprd. Passing tests does not make it right, so review it.\n\nGenerator: {:?}\n",
            candidate.generator
        )
}
