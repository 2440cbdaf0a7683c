//! The patches that the user has rejected, known again in any later repair.

use std::path::Path;

use anyhow::Result;
use aprd_api::OfferedPatch;
use aprd_host::fingerprint;

use super::Store;

impl Store {
    pub fn dismiss(&self, root: &Path, patches: &[OfferedPatch]) -> Result<()> {
        let mut project = self.project(root)?;
        project.dismissed.extend(patches.iter().map(identity));
        self.put_project(&project)
    }

    pub fn undismiss(&self, root: &Path, patches: &[OfferedPatch]) -> Result<()> {
        let mut project = self.project(root)?;
        project.dismissed.retain(|known| patches.iter().all(|patch| identity(patch) != *known));
        self.put_project(&project)
    }

    pub fn is_dismissed(&self, root: &Path, patch: &OfferedPatch) -> Result<bool> {
        Ok(self.project(root)?.dismissed.contains(&identity(patch)))
    }
}

/// The same edit beside the same line for the same test, wherever later edits have moved it.
/// Stores hold these digests, so what goes into one cannot change.
fn identity(patch: &OfferedPatch) -> String {
    let hunks: Vec<&str> = patch.diff.lines().skip_while(|line| !line.starts_with("@@")).collect();
    let is_change = |line: &&str| line.starts_with(['+', '-']);
    let line_before =
        hunks.iter().position(is_change).map(|first| hunks[first - 1]).filter(|line| line.starts_with(' '));
    let edit = line_before.into_iter().chain(hunks.iter().copied().filter(is_change));
    fingerprint(edit.chain([patch.file.as_str()]).chain(patch.fixes.first().map(String::as_str)))
}
