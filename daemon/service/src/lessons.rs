//! Adds the fixes that the daemon sees to the corpus. Failing to do so fails nothing else.

use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, PairSource, Repair};
use aprd_engine::corpus;

use crate::Service;
use crate::history::Triage;

impl Service {
    /// `commit` is the snapshot of the run that `triage` is about.
    pub(crate) fn learn_from_run(&self, root: &Path, triage: &Triage, commit: &str) {
        for (failed_on, test) in &triage.mended {
            let title = format!("Made {} pass", test.rsplit('.').next().unwrap_or(test));
            log(corpus::learn_change(&self.folders, root, [failed_on, commit], PairSource::Seen, &title));
        }
    }

    pub(crate) fn learn_from_patch(&self, repair: &Repair, patch: &OfferedPatch) {
        let change = [repair.snapshot.commit.as_str(), &patch.commit];
        log(corpus::learn_change(
            &self.folders,
            &repair.project,
            change,
            PairSource::Applied,
            &patch.summary,
        ));
    }

    pub(crate) fn unlearn_patch(&self, root: &Path, commit: &str) {
        log(corpus::forget_change(&self.folders, root, commit));
    }
}

fn log(result: Result<()>) {
    if let Err(error) = result {
        tracing::warn!("cannot update the corpus: {error:#}");
    }
}

#[cfg(test)]
mod tests {
    use aprd_engine::corpus::SourceKind;

    use super::*;
    use crate::testing::{Bench, SOURCE};
    use aprd_api::PatchChoice;

    fn learnt(bench: &Bench) -> usize {
        let listed = corpus::list(&bench.service.folders, Some(&bench.root)).unwrap();
        listed.iter().find(|source| source.kind == SourceKind::Learnt).unwrap().pairs
    }

    fn cart(value: u32) -> String {
        format!("class Cart {{\n  int total() {{\n    return {value};\n  }}\n}}\n")
    }

    #[test]
    fn only_the_edit_that_turns_a_test_green_is_learnt() {
        let bench = Bench::new();
        for (value, run, pairs) in [(1, "+a", 0), (2, "-a", 0), (3, "-a", 0), (4, "+a", 1), (5, "+a", 1)] {
            bench.write(SOURCE, &cart(value));
            bench.run(run);
            assert_eq!(learnt(&bench), pairs, "after {value}");
        }
    }

    #[test]
    fn an_applied_patch_is_learnt_until_it_is_undone() {
        let bench = Bench::new();
        bench.write(SOURCE, &cart(1));
        bench.run("-a");
        let selection = PatchChoice { id: Some(bench.conclude_with(&cart(2)).id), project: None };
        bench.service.apply(&selection).unwrap();
        assert_eq!(learnt(&bench), 1);
        bench.service.undo(&selection).unwrap();
        assert_eq!(learnt(&bench), 0);
    }
}
