//! Records are kept by the project's path, so they must follow a project that is moved.

use std::fs;
use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, Repair};
use aprd_engine::corpus;
use aprd_host::Folders;

use crate::store::{ProjectRecord, Store};

/// A project has moved to `root` if its folder is gone and this repository has one of its patches.
pub(super) fn adopt_moved(folders: &Folders, store: &Store, root: &Path) -> Result<bool> {
    let mut gone = store.projects()?;
    gone.retain(|project| project.root != root && !project.root.join(".git").exists());
    if gone.is_empty() {
        return Ok(false);
    }
    let repairs = store.repairs(None)?;
    let is_here = |patch: &OfferedPatch| aprd_git::resolve(root, &patch.commit).is_ok();
    let mut has_moved = false;
    for old in gone {
        let own: Vec<&Repair> = repairs.iter().filter(|repair| repair.project == old.root).collect();
        if own.iter().filter_map(|repair| repair.patches.first()).any(is_here) {
            tracing::info!(from = %old.root.display(), to = %root.display(), "a project has moved");
            move_project(folders, store, &old, root)?;
            // Last, so that a move that is cut short is taken up again.
            for repair in own {
                store.put_repair(&Repair { project: root.to_owned(), ..repair.clone() })?;
            }
            store.remove_project(&old.root)?;
            has_moved = true;
        }
    }
    Ok(has_moved)
}

fn move_project(folders: &Folders, store: &Store, old: &ProjectRecord, root: &Path) -> Result<()> {
    let moved = |path: &std::path::PathBuf| {
        Some(root.join(path.strip_prefix(&old.root).ok()?).components().collect())
    };
    let mut project = store.project(root)?;
    project.watched.extend(old.watched.iter().filter_map(moved));
    project.checked_on_save.extend(old.checked_on_save.iter().filter_map(moved));
    project.source_roots.extend(old.source_roots.iter().filter_map(moved));
    project.dismissed.extend(old.dismissed.iter().cloned());
    project.last_run_at_ms = project.last_run_at_ms.max(old.last_run_at_ms);
    store.put_project(&project)?;
    store.move_suites(&old.root, root)?;

    let mut applied = store.applied()?;
    for patch in applied.iter_mut().filter(|patch| patch.project == old.root) {
        patch.project = root.to_owned();
    }
    store.put_applied(&applied)?;
    corpus::move_learnt(folders, &old.root, root)?;
    // It holds only caches, so the new place's own may stay instead.
    let folder = folders.project(&old.root);
    fs::rename(&folder, folders.project(root)).or_else(|_| aprd_git::remove(&folder))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use aprd_api::PatchChoice;

    use super::*;
    use crate::review::apply;
    use crate::status::status;
    use crate::testing::{SOURCE, TestService};

    #[test]
    fn a_moved_project_keeps_its_patches_and_history_and_a_copy_takes_none() {
        let mut fixture = TestService::new();
        fixture.run("-a");
        let patch = fixture.conclude_with_patch();
        fixture.git("clone -q . ../copy");
        let [copy, moved] = ["copy", "moved"].map(|name| fixture.root.with_file_name(name));
        assert!(status(&fixture.service, Some(&copy), None).unwrap().repairs.is_empty());

        fs::rename(&fixture.root, &moved).unwrap();
        fixture.root = moved;
        let here = PatchChoice { id: None, project: Some(fixture.root.clone()) };
        assert_eq!(apply(&fixture.service, &here, false).unwrap().files, [SOURCE]);
        let projects = status(&fixture.service, None, None).unwrap().projects;
        assert!(
            matches!(&projects[..], [only] if only.root == fixture.root && only.failing_tests == ["T#a"])
        );
        fixture.run("+a");
        assert!(!aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit));
    }
}
