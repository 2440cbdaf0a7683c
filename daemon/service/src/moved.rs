//! Records are kept by the project's path, so they must follow a project that is moved.

use std::fs;
use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, Repair};
use aprd_engine::corpus;

use crate::Service;
use crate::records::ProjectRecord;
use crate::store::Store;

impl Service {
    /// A project has moved to `root` if its folder is gone and this repository has one of its patches.
    pub(crate) fn adopt_moved(&self, store: &Store, root: &Path) -> Result<()> {
        let mut gone = store.projects()?;
        gone.retain(|project| project.root != root && !project.root.join(".git").exists());
        if gone.is_empty() {
            return Ok(());
        }
        let repairs = store.repairs(None)?;
        let is_here = |patch: &OfferedPatch| aprd_git::resolve(root, &patch.commit).is_ok();
        for old in gone {
            let own: Vec<&Repair> = repairs.iter().filter(|repair| repair.project == old.root).collect();
            if own.iter().filter_map(|repair| repair.patches.first()).any(is_here) {
                tracing::info!(from = %old.root.display(), to = %root.display(), "a project has moved");
                self.move_project(store, &old, root)?;
                // Last, so that a move that is cut short is taken up again.
                for repair in own {
                    store.put_repair(&Repair { project: root.to_owned(), ..repair.clone() })?;
                }
                store.remove_project(&old.root)?;
                self.announce_change();
            }
        }
        Ok(())
    }

    fn move_project(&self, store: &Store, old: &ProjectRecord, root: &Path) -> Result<()> {
        let moved = |path: &std::path::PathBuf| {
            Some(root.join(path.strip_prefix(&old.root).ok()?).components().collect())
        };
        let mut project = store.project(root)?;
        project.watched.extend(old.watched.iter().filter_map(moved));
        project.source_roots.extend(old.source_roots.iter().filter_map(moved));
        project.dismissed.extend(old.dismissed.iter().cloned());
        project.last_run_at_ms = project.last_run_at_ms.max(old.last_run_at_ms);
        store.put_project(&project)?;
        store.move_suites(&old.root, root)?;

        let mut applied = store.applied()?;
        applied.iter_mut().filter(|it| it.project == old.root).for_each(|it| it.project = root.to_owned());
        store.put_applied(&applied)?;
        corpus::move_learnt(&self.folders, &old.root, root)?;
        // It holds only caches, so the new place's own may stay instead.
        let folder = self.folders.project(&old.root);
        fs::rename(&folder, self.folders.project(root)).or_else(|_| aprd_git::remove(&folder))?;
        self.reload_watches();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Bench, SOURCE};
    use aprd_api::PatchChoice;

    #[test]
    fn a_moved_project_keeps_its_patches_and_history_and_a_copy_takes_none() {
        let mut bench = Bench::new();
        bench.run("-a");
        let patch = bench.conclude_with_patch();
        bench.git("clone -q . ../copy");
        let [copy, moved] = ["copy", "moved"].map(|name| bench.root.with_file_name(name));
        assert!(bench.service.status(Some(&copy), None).unwrap().repairs.is_empty());

        fs::rename(&bench.root, &moved).unwrap();
        bench.root = moved;
        let here = PatchChoice { id: None, project: Some(bench.root.clone()) };
        assert_eq!(bench.service.apply(&here).unwrap().files, [SOURCE]);
        let projects = bench.service.status(None, None).unwrap().projects;
        assert!(matches!(&projects[..], [only] if only.root == bench.root && only.failing_tests == ["T#a"]));
        bench.run("+a");
        assert!(!aprd_git::branch_points_at(&bench.root, &patch.branch, &patch.commit));
    }
}
