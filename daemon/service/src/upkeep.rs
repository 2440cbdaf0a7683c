//! Keeps the records and the branches in step: after a crash, after a corrupt store, and once tests pass.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use aprd_api::{Outcome, Repair, Snapshot, TestOutcome, TestResult};
use aprd_host::now_ms;

use crate::Service;
use crate::history::verdicts;
use crate::service::has_confirmed_patch;
use crate::store::Store;

const CORRUPTED_AT: &str = "corrupted-at";
/// A test that stays red through many edits keeps the branches of this many repairs.
const REPAIRS_WITH_BRANCHES: usize = 5;

impl Service {
    /// Finds the records of the repository at `root` again, after a move or a corrupt store.
    pub(crate) fn catch_up(&self, store: &Store, root: &Path) -> Result<()> {
        self.adopt_moved(store, root)?;
        store.recover_patches(root)
    }

    pub(crate) fn recover_from_last_run(&self) -> Result<()> {
        let store = self.store();
        if store.set_aside.is_some() {
            store.put(CORRUPTED_AT, &now_ms())?;
        }
        for mut repair in store.running_repairs()? {
            self.remove_stale_worktrees(&repair.project);
            if let Err(error) = match_branches(&mut repair) {
                tracing::warn!(repair.id, "cannot look for stray branches: {error:#}");
            }
            repair.outcome =
                if has_confirmed_patch(&repair) { Outcome::Repaired } else { Outcome::Superseded };
            repair.stage = None;
            repair.finished_at_ms = Some(now_ms());
            repair.notes.push("aprd was killed before this repair ended.".into());
            store.put_repair(&repair)?;
        }
        Ok(())
    }
}

/// A kill can fall between a change to a branch and the record of it.
fn match_branches(repair: &mut Repair) -> Result<()> {
    let root = &repair.project;
    repair.patches.retain(|patch| aprd_git::resolve(root, &patch.branch).is_ok());
    let mut found = aprd_engine::repairs_on_branches(root)?;
    found.retain(|other| other.id == repair.id && other.snapshot.commit == repair.snapshot.commit);
    // An older one may belong to another APRD_HOME. Git's clock has whole seconds.
    found.retain(|other| other.started_at_ms + 1000 >= repair.started_at_ms);
    for stray in found.iter().flat_map(|other| &other.patches) {
        if repair.patches.iter().all(|patch| patch.branch != stray.branch) {
            aprd_git::delete_branch(root, &stray.branch, &stray.commit)?;
        }
    }
    Ok(())
}

impl Store {
    /// The first time that a project is seen after the store was corrupt, its branches get records again.
    fn recover_patches(&self, root: &Path) -> Result<()> {
        let (corrupted_at, mut project) = (self.get::<u64>(CORRUPTED_AT)?, self.project(root)?);
        if corrupted_at <= project.recovered_at_ms {
            return Ok(());
        }
        let known: Vec<_> = self
            .repairs(Some(root))?
            .into_iter()
            .flat_map(|repair| repair.patches)
            .map(|patch| patch.branch)
            .collect();
        for mut repair in aprd_engine::repairs_on_branches(root)? {
            repair.patches.retain(|patch| !known.contains(&patch.branch));
            if !repair.patches.is_empty() {
                repair.id = self.next_repair_id()?;
                (1..)
                    .zip(&mut repair.patches)
                    .for_each(|(number, patch)| patch.id = format!("{}.{number}", repair.id));
                self.put_repair(&repair)?;
            }
        }
        project.recovered_at_ms = corrupted_at;
        self.put_project(&project)
    }

    /// Deletes the branches whose tests have patches from enough later repairs. The records keep their diffs.
    pub fn drop_surplus_branches(&self, root: &Path) -> Result<()> {
        let mut later = HashMap::<(Option<String>, String), usize>::new();
        for mut repair in self.repairs(Some(root))? {
            let (before, branch) = (repair.clone(), repair.snapshot.branch.clone());
            let is_covered =
                |test: &String| later.get(&(branch.clone(), test.clone())) >= Some(&REPAIRS_WITH_BRANCHES);
            for patch in repair.patches.iter_mut().filter(|patch| !patch.expired && !patch.branch.is_empty())
            {
                if patch.fixes.iter().all(is_covered)
                    && (aprd_git::delete_branch(root, &patch.branch, &patch.commit)?
                        || aprd_git::resolve(root, &patch.branch).is_err())
                {
                    patch.branch.clear();
                }
            }
            if repair != before {
                self.put_repair(&repair)?;
            }
            for test in repair.patches.iter().flat_map(|patch| &patch.fixes).collect::<HashSet<&String>>() {
                *later.entry((branch.clone(), test.clone())).or_default() += 1;
            }
        }
        Ok(())
    }

    /// Deletes the branches of patches whose tests pass now. On another git branch, passing says nothing of them.
    pub fn expire_patches(&self, root: &Path, snapshot: &Snapshot, results: &[TestResult]) -> Result<()> {
        let verdicts = verdicts(results);
        let passes = |test: &String| match verdicts.get(test) {
            Some(result) => result.outcome == TestOutcome::Passed,
            // A class that failed as a whole.
            None => verdicts.values().any(|result| result.class == *test),
        };
        for mut repair in self.repairs(Some(root))? {
            let before = repair.clone();
            for patch in
                repair.patches.iter_mut().filter(|patch| !patch.expired && patch.fixes.iter().all(passes))
            {
                let is_settled =
                    before.outcome != Outcome::Running && before.snapshot.branch == snapshot.branch;
                patch.expired = is_settled && aprd_git::delete_branch(root, &patch.branch, &patch.commit)?;
            }
            if repair != before {
                self.put_repair(&repair)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::Role;
    use crate::testing::{Bench, SOURCE};
    use aprd_api::PatchChoice;

    #[test]
    fn a_branch_expires_when_its_test_passes_unless_that_is_elsewhere_or_the_user_has_moved_it() {
        let bench = Bench::new();
        let exists = |branch: &str| aprd_git::resolve(&bench.root, branch).is_ok();
        let patches = ["-a", "-a -b", "-a -b -c"].map(|results| {
            bench.edit();
            bench.run(results);
            bench.conclude_with_patch()
        });
        bench.git(&format!("branch -f {} main", patches[1].branch));
        bench.git("switch -c elsewhere");
        bench.run("+c");
        bench.git("switch main");
        bench.run("+a +b");
        assert_eq!(patches.each_ref().map(|patch| exists(&patch.branch)), [false, true, true]);
        assert!(bench.repair("r1").patches[0].expired);

        bench.run("+c");
        assert!(!exists(&patches[2].branch));
    }

    #[test]
    fn a_test_that_stays_red_keeps_the_branches_of_its_latest_repairs_only() {
        let bench = Bench::new();
        let conclude = |results| {
            bench.edit();
            bench.run(results);
            bench.conclude_with_patch()
        };
        let other = conclude("-other");
        let patches = ["-a"; 7].map(conclude);
        let exists = |patch: &aprd_api::OfferedPatch| {
            aprd_git::branch_points_at(&bench.root, &patch.branch, &patch.commit)
        };
        assert!(exists(&other));
        assert_eq!(patches.each_ref().map(exists), [false, false, true, true, true, true, true]);
        let dropped = &bench.repair("r2").patches[0];
        assert_eq!((dropped.branch.as_str(), dropped.expired, &dropped.diff), ("", false, &patches[0].diff));
    }

    #[test]
    fn patches_come_back_from_their_branches_once_after_the_store_was_corrupt() {
        let bench = Bench::new();
        bench.run("-a");
        let patch = bench.conclude_with_patch();
        let damaged = bench.service.folders.home.join("store/conf");
        fs::write(damaged, "garbage").unwrap();
        let bench = bench.restart(Role::Command);

        for _ in 0..2 {
            let repairs = bench.service.status(Some(&bench.root), None).unwrap().repairs;
            let recovered: Vec<_> = repairs.iter().flat_map(|repair| &repair.patches).collect();
            assert!(
                matches!(recovered[..], [only] if (&only.branch, &only.diff, only.line) == (&patch.branch, &patch.diff, 2))
            );
        }
        assert_eq!(
            bench.service.apply(&PatchChoice { id: None, project: Some(bench.root.clone()) }).unwrap().files,
            [SOURCE]
        );
    }

    #[test]
    fn a_branch_that_a_kill_left_without_a_record_is_removed() {
        let bench = Bench::new();
        bench.run("-a");
        let fix = aprd_git::commit_fix(
            &bench.root,
            &bench.repair("r1").snapshot,
            &[(SOURCE.into(), Some("x".into()))],
            "Fix",
        )
        .unwrap();
        let [stray, other] = ["r1.1", "r7.1"]
            .map(|id| aprd_git::create_branch(&bench.root, &format!("aprd/T/{id}"), &fix.commit).unwrap());

        let bench = bench.restart(Role::Command);

        assert_eq!(
            [stray, other].map(|branch| aprd_git::resolve(&bench.root, &branch).is_ok()),
            [false, true]
        );
    }
}
