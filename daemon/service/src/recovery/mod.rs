//! Sets the records right after a kill, a corrupt store, or a move of the project.

mod moved;

use std::path::Path;

use anyhow::Result;
use aprd_api::{Outcome, Repair};
use aprd_host::{Folders, now_ms};

use crate::branches::has_confirmed_patch;
use crate::store::Store;
use moved::adopt_moved;

/// Finds the records of the repository at `root` again, after a move or a corrupt store. Returns whether it has moved.
pub fn catch_up(folders: &Folders, store: &Store, root: &Path) -> Result<bool> {
    let has_moved = adopt_moved(folders, store, root)?;
    recover_patches(store, root)?;
    Ok(has_moved)
}

/// Closes the repairs that a killed process left running.
pub fn after_a_kill(folders: &Folders, store: &Store) -> Result<()> {
    for mut repair in store.running_repairs()? {
        remove_stale_worktrees(folders, &repair.project);
        if let Err(error) = match_branches(&mut repair) {
            tracing::warn!(repair.id, "cannot look for stray branches: {error:#}");
        }
        repair.outcome = if has_confirmed_patch(&repair) {
            Outcome::with(&repair.patches, true)
        } else {
            Outcome::Superseded
        };
        repair.stage = None;
        repair.finished_at_ms = Some(now_ms());
        repair.notes.push("aprd was killed before this repair ended.".into());
        store.put_repair(&repair)?;
    }
    Ok(())
}

pub fn remove_stale_worktrees(folders: &Folders, root: &Path) {
    if let Err(error) = aprd_git::remove_stale_worktrees(root, &folders.project(root)) {
        tracing::warn!(root = %root.display(), "cannot remove old worktrees: {error:#}");
    }
}

/// The first time that a project is seen after the store was corrupt, its branches get records again.
fn recover_patches(store: &Store, root: &Path) -> Result<()> {
    let (corrupted_at, mut project) = (store.corrupted_at()?, store.project(root)?);
    if corrupted_at <= project.recovered_at_ms {
        return Ok(());
    }
    let known: Vec<_> = store
        .repairs(Some(root))?
        .into_iter()
        .flat_map(|repair| repair.patches)
        .map(|patch| patch.branch)
        .collect();
    for mut repair in aprd_engine::repairs_on_branches(root)? {
        repair.patches.retain(|patch| !known.contains(&patch.branch));
        if !repair.patches.is_empty() {
            repair.id = store.next_repair_id()?;
            for (number, patch) in (1..).zip(&mut repair.patches) {
                patch.id = format!("{}.{number}", repair.id);
            }
            store.put_repair(&repair)?;
        }
    }
    project.recovered_at_ms = corrupted_at;
    store.put_project(&project)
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

#[cfg(test)]
mod tests {
    use std::fs;

    use aprd_api::PatchChoice;

    use crate::review::apply;
    use crate::service::Role;
    use crate::status::status;
    use crate::testing::{SOURCE, TestService};

    #[test]
    fn a_branch_expires_when_its_test_passes_unless_that_is_elsewhere_or_the_user_has_moved_it() {
        let fixture = TestService::new();
        let exists = |branch: &str| aprd_git::resolve(&fixture.root, branch).is_ok();
        let patches = ["-a", "-a -b", "-a -b -c"].map(|results| {
            fixture.edit();
            fixture.run(results);
            fixture.conclude_with_patch()
        });
        fixture.git(&format!("branch -f {} main", patches[1].branch));
        fixture.git("switch -c elsewhere");
        fixture.run("+c");
        fixture.git("switch main");
        fixture.run("+a +b");
        assert_eq!(patches.each_ref().map(|patch| exists(&patch.branch)), [false, true, true]);
        assert!(fixture.repair("r1").patches[0].expired);

        fixture.run("+c");
        assert!(!exists(&patches[2].branch));
    }

    #[test]
    fn a_test_that_stays_red_keeps_the_branches_of_its_latest_repairs_only() {
        let fixture = TestService::new();
        let conclude = |results| {
            fixture.edit();
            fixture.run(results);
            fixture.conclude_with_patch()
        };
        let other = conclude("-other");
        let patches = ["-a"; 7].map(conclude);
        let exists = |patch: &aprd_api::OfferedPatch| {
            aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit)
        };
        assert!(exists(&other));
        assert_eq!(patches.each_ref().map(exists), [false, false, true, true, true, true, true]);
        let dropped = &fixture.repair("r2").patches[0];
        assert_eq!((dropped.branch.as_str(), dropped.expired, &dropped.diff), ("", false, &patches[0].diff));
    }

    #[test]
    fn patches_come_back_from_their_branches_once_after_the_store_was_corrupt() {
        let fixture = TestService::new();
        fixture.run("-a");
        let patch = fixture.conclude_with_patch();
        let damaged = fixture.service.folders.home.join("store/conf");
        fs::write(damaged, "garbage").unwrap();
        let fixture = fixture.restart(Role::Command);

        for _ in 0..2 {
            let repairs = status(&fixture.service, Some(&fixture.root), None).unwrap().repairs;
            let recovered: Vec<_> = repairs.iter().flat_map(|repair| &repair.patches).collect();
            assert!(
                matches!(recovered[..], [only] if (&only.branch, &only.diff, only.line) == (&patch.branch, &patch.diff, 2))
            );
        }
        assert_eq!(
            apply(&fixture.service, &PatchChoice { id: None, project: Some(fixture.root.clone()) }, false)
                .unwrap()
                .files,
            [SOURCE]
        );
    }

    #[test]
    fn a_branch_that_a_kill_left_without_a_record_is_removed() {
        let fixture = TestService::new();
        fixture.run("-a");
        let fix = aprd_git::commit_fix(
            &fixture.root,
            &fixture.repair("r1").snapshot,
            &[(SOURCE.into(), Some("x".into()))],
            "Fix\n\nGenerator: Template\n",
        )
        .unwrap();
        let [stray, other] = ["r1.1", "r7.1"]
            .map(|id| aprd_git::create_branch(&fixture.root, &format!("aprd/T/{id}"), &fix.commit).unwrap());

        let fixture = fixture.restart(Role::Command);

        assert_eq!(
            [stray, other].map(|branch| aprd_git::resolve(&fixture.root, &branch).is_ok()),
            [false, true]
        );
    }
}
