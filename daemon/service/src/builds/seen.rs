//! The last runs that plugins have described or repairs have made, which spare a check a build of its own. They stay in memory,
//! since they hold the build's environment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Snapshot, TestRun};
use aprd_git::LocalFiles;
use aprd_host::fingerprint;
use tempfile::TempDir;

/// The runs of other builds are forgotten, oldest first.
const BUILDS_KEPT: usize = 8;
const DOCUMENT_ENDINGS: [&str; 3] = [".md", ".adoc", ".rst"];

pub struct SeenRun {
    pub run: Arc<TestRun>,
    pub snapshot: Snapshot,
    /// See [`left_out_digest`].
    pub left_out: String,
    /// It ran every unit test.
    pub is_complete: bool,
    /// For a build of aprd's own: its worktree, which may be gone, and copies of what it wrote there.
    pub kept: Option<(PathBuf, Arc<TempDir>)>,
}

/// For each build's folder, oldest first.
#[derive(Default)]
pub struct SeenRuns(Vec<(PathBuf, Vec<SeenRun>)>);

impl SeenRuns {
    pub fn add(&mut self, directory: PathBuf, seen: SeenRun) {
        let mut runs = self.take(&directory);
        let names =
            |run: &TestRun| -> BTreeSet<String> { run.tasks.iter().map(|task| task.name.clone()).collect() };
        let is_outdated = |earlier: &SeenRun| {
            seen.is_complete || !earlier.is_complete && names(&earlier.run).is_subset(&names(&seen.run))
        };
        runs.retain(|earlier| !is_outdated(earlier));
        runs.push(seen);
        self.0.push((directory, runs));
        self.0.drain(..self.0.len().saturating_sub(BUILDS_KEPT));
    }

    pub fn take(&mut self, directory: &Path) -> Vec<SeenRun> {
        self.0.extract_if(.., |(known, _)| known == directory).flat_map(|(_, runs)| runs).collect()
    }
}

/// Of the uncommitted files that a snapshot leaves out, bar documents. It reads them as they are now.
pub fn left_out_digest(root: &Path, snapshot: &Snapshot) -> Result<String> {
    let inputs: Vec<String> = snapshot.left_out.iter().filter(|path| !is_document(path)).cloned().collect();
    Ok(LocalFiles::read(root, &inputs, &[])?.digest)
}

/// A digest of all that a build reads besides Java sources. Only the build can tell what a change to that does.
pub fn other_inputs(root: &Path, commit: &str, left_out_digest: &str) -> Result<String> {
    let files = aprd_git::file_ids(root, commit)?;
    let inputs = files.iter().filter(|(path, _)| !path.ends_with(".java") && !is_document(path));
    Ok(fingerprint(inputs.flat_map(|(path, id)| [path.as_str(), id]).chain([left_out_digest])))
}

/// Prose outside the sources and resources.
fn is_document(path: &str) -> bool {
    DOCUMENT_ENDINGS.iter().any(|ending| path.ends_with(ending))
        && !path.split('/').any(|part| ["src", "resources", "test"].contains(&part))
}
