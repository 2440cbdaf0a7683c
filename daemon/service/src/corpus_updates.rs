//! Adds the fixes that the daemon sees to the corpus. Failing to do so fails nothing else.

use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, PairSource, Repair};
use aprd_engine::corpus;
use aprd_host::Folders;

use crate::store::{Store, Triage};

/// `commit` is the snapshot of the run that `triage` is about.
pub(crate) fn learn_from_run(folders: &Folders, store: &Store, root: &Path, triage: &Triage, commit: &str) {
    for (failed_on, test) in &triage.fixed {
        let title = format!("Made {} pass", test.rsplit('.').next().unwrap_or(test));
        let repairs = store.repairs(Some(root)).unwrap_or_default();
        let failure =
            repairs.iter().find(|it| it.snapshot.commit == *failed_on).and_then(|it| failure_of(it, test));
        log(corpus::learn_change(folders, root, [failed_on, commit], PairSource::Seen, &title, failure));
    }
}

pub(crate) fn learn_from_patch(folders: &Folders, repair: &Repair, patch: &OfferedPatch) {
    if patch.updates_tests() {
        return;
    }
    let change = [repair.snapshot.commit.as_str(), &patch.commit];
    let failure = patch.fixes.first().and_then(|test| failure_of(repair, test));
    log(corpus::learn_change(folders, &repair.project, change, PairSource::Applied, &patch.summary, failure));
}

fn failure_of<'a>(repair: &'a Repair, test: &str) -> Option<&'a str> {
    repair.failures.iter().find(|failure| failure.test == test).map(|failure| failure.message.as_str())
}

pub(crate) fn unlearn_patch(folders: &Folders, root: &Path, commit: &str) {
    log(corpus::forget_change(folders, root, commit));
}

fn log(result: Result<()>) {
    if let Err(error) = result {
        tracing::warn!("cannot update the corpus: {error:#}");
    }
}

#[cfg(test)]
mod tests {
    use aprd_api::PatchChoice;
    use aprd_engine::corpus::SourceKind;

    use super::*;
    use crate::review::{apply, undo};
    use crate::testing::{SOURCE, TestService};

    fn learnt(fixture: &TestService) -> usize {
        let listed = corpus::list(&fixture.service.folders, Some(&fixture.root)).unwrap();
        listed.iter().find(|source| source.kind == SourceKind::Learnt).unwrap().pairs
    }

    fn cart(value: u32) -> String {
        format!("class Cart {{\n  int total() {{\n    return {value};\n  }}\n}}\n")
    }

    #[test]
    fn only_the_edit_that_turns_a_test_green_is_learnt() {
        let fixture = TestService::new();
        for (value, run, pairs) in [(1, "+a", 0), (2, "-a", 0), (3, "-a", 0), (4, "+a", 1), (5, "+a", 1)] {
            fixture.write(SOURCE, &cart(value));
            fixture.run(run);
            assert_eq!(learnt(&fixture), pairs, "after {value}");
        }
    }

    #[test]
    fn an_applied_patch_is_learnt_until_it_is_undone() {
        let fixture = TestService::new();
        fixture.write(SOURCE, &cart(1));
        fixture.run("-a");
        let selection = PatchChoice { id: Some(fixture.conclude_with(&cart(2)).id), project: None };
        apply(&fixture.service, &selection, false).unwrap();
        assert_eq!(learnt(&fixture), 1);
        undo(&fixture.service, &selection).unwrap();
        assert_eq!(learnt(&fixture), 0);
    }
}
