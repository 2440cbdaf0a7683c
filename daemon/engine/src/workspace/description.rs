//! A test task as a build has described it, with the code that the build compiled.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Snapshot, TestRun, TestTask};
use aprd_host::Folders;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::folder;
use super::purpose::Purpose;

#[derive(Clone)]
pub struct BuildDescription {
    /// The repository's root.
    pub project: PathBuf,
    pub snapshot: Snapshot,
    pub run: Arc<TestRun>,
    /// An index into the run's tasks.
    pub task: usize,
    /// The work tree that the run's paths lie under: the user's, or one of aprd's.
    pub checkout: PathBuf,
    /// Copies of what the build wrote, for use once it may have been rewritten or deleted.
    pub outputs: Option<Arc<TempDir>>,
}

impl BuildDescription {
    pub fn task(&self) -> &TestTask {
        &self.run.tasks[self.task]
    }

    /// Whether the file at this path of the repository is in a source root that the task's workspace compiles.
    pub fn compiles(&self, path: &str) -> bool {
        let tests = self.run.modules.iter().filter_map(|module| module.tests.as_ref());
        let tests = tests.filter(|tests| self.task().test_class_dirs.contains(&tests.output_dir));
        let roots = self
            .run
            .modules
            .iter()
            .flat_map(|module| &module.source_roots)
            .chain(tests.flat_map(|tests| &tests.source_roots));
        roots.filter_map(|root| self.relative(root)).any(|root| Path::new(path).starts_with(root))
    }

    /// The classes and jars that the run names inside its checkout.
    pub fn own_entries(run: &TestRun, checkout: &Path) -> BTreeSet<PathBuf> {
        let mut entries = BTreeSet::new();
        for task in &run.tasks {
            entries.extend(task.class_path.iter().chain(&task.test_class_dirs).cloned());
            let agents =
                task.jvm_arguments.iter().filter_map(|argument| argument.strip_prefix("-javaagent:"));
            entries.extend(agents.map(|agent| PathBuf::from(agent.split('=').next().unwrap_or(agent))));
        }
        for module in &run.modules {
            entries.extend(module.output_dirs.iter().cloned());
            for compiler in
                [&module.compiler].into_iter().chain(module.tests.as_ref().map(|tests| &tests.compiler))
            {
                entries.extend(
                    compiler.class_path.iter().chain(compiler.processor_path.iter().flatten()).cloned(),
                );
            }
        }
        entries.retain(|entry| relative_to(checkout, entry).is_some());
        entries
    }

    /// Copies the run's own entries, so that its descriptions can outlive them.
    pub fn keep_outputs(
        folders: &Folders,
        project: &Path,
        run: &TestRun,
        checkout: &Path,
    ) -> Result<Arc<TempDir>> {
        let parent = folder::of_project(folders, project, Purpose::Check);
        fs::create_dir_all(&parent)?;
        let outputs = TempDir::with_prefix_in("built-", parent)?;
        for entry in Self::own_entries(run, checkout).iter().filter(|entry| entry.exists()) {
            let Some(relative) = relative_to(checkout, entry) else { continue };
            for file in WalkDir::new(entry).follow_links(true) {
                let file = file?;
                let inner = file.path().strip_prefix(entry)?;
                let copy: PathBuf =
                    [outputs.path(), &relative, inner].iter().flat_map(|path| path.components()).collect();
                if file.file_type().is_dir() {
                    fs::create_dir_all(copy)?;
                } else if !copy.exists() {
                    fs::create_dir_all(copy.parent().unwrap_or(outputs.path()))?;
                    fs::copy(file.path(), copy)?;
                }
            }
        }
        Ok(Arc::new(outputs))
    }

    /// `None` for a path outside the checkout.
    pub(super) fn relative(&self, path: &Path) -> Option<PathBuf> {
        relative_to(&self.checkout, path)
    }

    /// Where an entry of a class path can be read now.
    pub(super) fn on_disk(&self, entry: &Path) -> PathBuf {
        match (&self.outputs, self.relative(entry)) {
            (Some(outputs), Some(relative)) => outputs.path().join(relative),
            _ => entry.to_owned(),
        }
    }
}

fn relative_to(checkout: &Path, path: &Path) -> Option<PathBuf> {
    let resolved = || Some(path.canonicalize().ok()?.strip_prefix(checkout).ok()?.to_owned());
    path.strip_prefix(checkout).map(Path::to_owned).ok().or_else(resolved)
}
