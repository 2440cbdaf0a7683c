//! A workspace's folder holds a copy of the project for each worker, so it goes when the workers do.

use std::fs;
use std::path::{Path, PathBuf};

use aprd_host::Folders;

use super::purpose::Purpose;

/// The first release chose this name, and what it has left behind has to go too.
const FOR_REPAIRS: &str = "lab";
const FOR_CHECKS: &str = "checks";

pub(super) struct WorkspaceFolder(pub PathBuf);

/// It holds the workspaces of all of the project's test tasks.
pub(super) fn of_project(folders: &Folders, project: &Path, purpose: Purpose) -> PathBuf {
    folders.project(project).join(if purpose == Purpose::Check { FOR_CHECKS } else { FOR_REPAIRS })
}

impl Drop for WorkspaceFolder {
    fn drop(&mut self) {
        remove(&self.0);
        // This fails, as it should, while the project has anything else there.
        self.0.parent().map(fs::remove_dir);
    }
}

/// Removes those that a killed process has left. No engine may be at work.
pub fn remove_workspaces(folders: &Folders) {
    for project in fs::read_dir(folders.home.join("projects")).into_iter().flatten().flatten() {
        for name in [FOR_REPAIRS, FOR_CHECKS] {
            remove(&project.path().join(name));
        }
    }
}

pub(super) fn remove(folder: &Path) {
    if let Err(error) = aprd_git::remove(folder) {
        tracing::warn!(folder = %folder.display(), %error, "a workspace could not be removed");
    }
}
