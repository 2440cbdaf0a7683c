//! A lab's folder holds a copy of the project for each worker, so it goes when the workers do.

use std::fs;
use std::path::{Path, PathBuf};

use aprd_host::Folders;

const NAME: &str = "lab";

pub(super) struct LabFolder(pub PathBuf);

impl LabFolder {
    pub fn path_for(folders: &Folders, project: &Path) -> PathBuf {
        folders.project(project).join(NAME)
    }
}

impl Drop for LabFolder {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Removes those that a killed process has left. No engine may be at work.
pub fn remove_labs(folders: &Folders) {
    let projects = fs::read_dir(folders.home.join("projects")).into_iter().flatten().flatten();
    projects.for_each(|project| remove(&project.path().join(NAME)));
}

fn remove(folder: &Path) {
    if let Err(error) = aprd_git::remove(folder) {
        tracing::warn!(folder = %folder.display(), %error, "a lab could not be removed");
    }
}
