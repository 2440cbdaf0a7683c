//! Deletes the branches that are of no more use, and keeps their records in step.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, Outcome, PatchStatus, Repair, Snapshot, TestOutcome, TestResult};

use crate::store::{Store, verdicts};

/// A test that stays red through many edits keeps the branches of this many repairs.
const REPAIRS_WITH_BRANCHES: usize = 5;

pub fn has_confirmed_patch(repair: &Repair) -> bool {
    repair.patches.iter().any(|patch| patch.status == PatchStatus::Confirmed)
}

/// Drops the oldest repairs if the store is full, with the branches that are still as aprd left them.
pub fn make_room_for_a_repair(store: &Store) -> Result<()> {
    for repair in store.surplus_repairs()? {
        for patch in &repair.patches {
            // The repository may be gone.
            let _ = aprd_git::delete_branch(&repair.project, &patch.branch, &patch.commit);
        }
        store.remove_repair(&repair.id)?;
        store.drop_orphaned_answers()?;
    }
    Ok(())
}

/// Takes the dismissed patches out of `repair`, deletes their branches, and returns them.
pub fn remove_dismissed(store: &Store, repair: &mut Repair) -> Result<Vec<OfferedPatch>> {
    let was_confirmed = has_confirmed_patch(repair);
    let mut removed = Vec::new();
    for patch in &repair.patches {
        if store.is_dismissed(&repair.project, patch)? {
            removed.push(patch.clone());
        }
    }
    repair.patches.retain(|patch| !removed.contains(patch));
    for patch in &removed {
        aprd_git::delete_branch(&repair.project, &patch.branch, &patch.commit)?;
        repair.notes.push(dismissal_note(patch));
    }
    repair.dismissed.extend(removed.iter().cloned());
    if repair.outcome.rests_on_a_patch() && !removed.is_empty() {
        repair.outcome = Outcome::with(&repair.patches, was_confirmed);
    }
    Ok(removed)
}

pub fn dismissal_note(patch: &OfferedPatch) -> String {
    format!("Left out, since you dismissed it: {}", patch.summary)
}

/// Deletes the branches whose tests have patches from enough later repairs. The records keep their diffs.
pub fn drop_surplus_branches(store: &Store, root: &Path) -> Result<()> {
    let mut later = HashMap::<(Option<String>, String), usize>::new();
    for mut repair in store.repairs(Some(root))? {
        let (before, branch) = (repair.clone(), repair.snapshot.branch.clone());
        let is_covered =
            |test: &String| later.get(&(branch.clone(), test.clone())) >= Some(&REPAIRS_WITH_BRANCHES);
        for patch in repair.patches.iter_mut().filter(|patch| !patch.expired && !patch.branch.is_empty()) {
            if patch.fixes.iter().all(is_covered)
                && (aprd_git::delete_branch(root, &patch.branch, &patch.commit)?
                    || aprd_git::resolve(root, &patch.branch).is_err())
            {
                patch.branch.clear();
            }
        }
        if repair != before {
            store.put_repair(&repair)?;
        }
        for test in repair.patches.iter().flat_map(|patch| &patch.fixes).collect::<HashSet<&String>>() {
            *later.entry((branch.clone(), test.clone())).or_default() += 1;
        }
    }
    Ok(())
}

/// Deletes the branches of patches whose tests pass now. On another git branch, passing says nothing of them.
pub fn expire_patches(store: &Store, root: &Path, snapshot: &Snapshot, results: &[TestResult]) -> Result<()> {
    let verdicts = verdicts(results);
    let passes = |test: &String| match verdicts.get(test) {
        Some(result) => result.outcome == TestOutcome::Passed,
        // A class that failed as a whole.
        None => verdicts.values().any(|result| result.class == *test),
    };
    for mut repair in store.repairs(Some(root))? {
        let before = repair.clone();
        for patch in
            repair.patches.iter_mut().filter(|patch| !patch.expired && patch.fixes.iter().all(passes))
        {
            let is_settled = before.outcome != Outcome::Running && before.snapshot.branch == snapshot.branch;
            patch.expired = is_settled && aprd_git::delete_branch(root, &patch.branch, &patch.commit)?;
        }
        if repair != before {
            store.put_repair(&repair)?;
        }
    }
    Ok(())
}
