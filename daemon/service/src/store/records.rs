//! What the store holds, and under which keys. Nothing here has an environment or property value.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{Outcome, Repair};
use aprd_git::FileChange;
use aprd_host::fingerprint;
use serde::{Deserialize, Serialize};

use super::history::TestHistory;
use super::{CORRUPTED_AT, Store};

/// Older records are dropped.
const KEPT_REPAIRS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProjectRecord {
    pub root: PathBuf,
    /// The builds in this repository that `aprd watch` was run for.
    pub watched: BTreeSet<PathBuf>,
    /// Those of them whose tests are run at each save.
    pub checked_on_save: BTreeSet<PathBuf>,
    /// Source and resource roots that a build has described, for snapshots to cover.
    pub source_roots: BTreeSet<PathBuf>,
    pub last_run_at_ms: Option<u64>,
    /// The git branch of that run, if it is known.
    pub last_run_on: Option<String>,
    /// Fingerprints of the patches that the user rejected.
    pub dismissed: BTreeSet<String>,
    /// The corruption of the store after which its patches were last recovered.
    pub recovered_at_ms: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Applied {
    pub project: PathBuf,
    pub patch: String,
    pub commit: String,
}

/// A [`FileChange`], with its contents in hexadecimal.
#[derive(Serialize, Deserialize)]
struct StoredChange {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

/// The part of a repair's record that is quick to read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RepairOutline {
    project: PathBuf,
    outcome: Outcome,
}

impl ProjectRecord {
    pub fn source_roots(&self) -> Vec<PathBuf> {
        self.source_roots.iter().cloned().collect()
    }
}

impl Store {
    pub fn next_repair_id(&self) -> Result<String> {
        let number = self.get::<u64>("last-repair")?.unwrap_or(0) + 1;
        self.put("last-repair", &number)?;
        Ok(format!("r{number}"))
    }

    pub fn repair(&self, id: &str) -> Result<Option<Repair>> {
        Ok(self.get::<Repair>(&repair_key(id))?.filter(|repair| repair.id == id))
    }

    /// Newest first.
    pub fn repairs(&self, root: Option<&Path>) -> Result<Vec<Repair>> {
        self.newest_repairs(root, usize::MAX)
    }

    /// The same, reading no more of them than it takes.
    pub fn newest_repairs(&self, root: Option<&Path>, most: usize) -> Result<Vec<Repair>> {
        self.repairs_where(most, |outline| root.is_none_or(|root| outline.project == root))
    }

    pub fn running_repairs(&self) -> Result<Vec<Repair>> {
        self.repairs_where(usize::MAX, |outline| outline.outcome == Outcome::Running)
    }

    fn repairs_where(&self, most: usize, wanted: impl Fn(&RepairOutline) -> bool) -> Result<Vec<Repair>> {
        let mut found = Vec::new();
        for key in self.keys("repair/")?.iter().rev() {
            if found.len() < most && self.get(key)?.as_ref().is_some_and(&wanted) {
                found.extend(self.get::<Repair>(key)?);
            }
        }
        Ok(found)
    }

    pub fn put_repair(&self, repair: &Repair) -> Result<()> {
        self.put(&repair_key(&repair.id), repair)
    }

    pub fn remove_repair(&self, id: &str) -> Result<()> {
        self.remove(&repair_key(id))
    }

    /// The oldest, which have to go before another is added.
    pub fn surplus_repairs(&self) -> Result<Vec<Repair>> {
        let keys = self.keys("repair/")?;
        let surplus = &keys[..keys.len().saturating_sub(KEPT_REPAIRS - 1)];
        surplus.iter().filter_map(|key| self.get(key).transpose()).collect()
    }

    /// When the store was last found corrupt.
    pub fn corrupted_at(&self) -> Result<Option<u64>> {
        self.get(CORRUPTED_AT)
    }

    pub fn project(&self, root: &Path) -> Result<ProjectRecord> {
        let stored = self.get(&format!("project/{}", project_key(root)))?;
        Ok(stored.unwrap_or_else(|| ProjectRecord { root: root.to_owned(), ..ProjectRecord::default() }))
    }

    pub fn projects(&self) -> Result<Vec<ProjectRecord>> {
        let mut projects = self.scan::<ProjectRecord>("project/")?;
        projects.sort_by(|a, b| a.root.cmp(&b.root));
        Ok(projects)
    }

    pub fn put_project(&self, project: &ProjectRecord) -> Result<()> {
        self.put(&format!("project/{}", project_key(&project.root)), project)
    }

    pub fn remove_project(&self, root: &Path) -> Result<()> {
        self.remove(&format!("project/{}", project_key(root)))
    }

    /// With its repairs and the history of its tests.
    pub fn forget_project(&self, root: &Path) -> Result<()> {
        self.repairs(Some(root))?.iter().try_for_each(|repair| self.remove_repair(&repair.id))?;
        self.drop_orphaned_answers()?;
        for kind in ["suite", "failing"] {
            self.keys(&format!("{kind}/{}/", project_key(root)))?
                .iter()
                .try_for_each(|key| self.remove(key))?;
        }
        let mut applied = self.applied()?;
        applied.retain(|applied| applied.project != root);
        self.put_applied(&applied)?;
        self.remove_project(root)
    }

    /// A suite that has run at `to` already keeps that history.
    pub fn move_suites(&self, from: &Path, to: &Path) -> Result<()> {
        let prefix = format!("suite/{}/", project_key(from));
        for key in self.keys(&prefix)? {
            let name = &key[prefix.len()..];
            if self.get::<TestHistory>(&format!("suite/{}/{name}", project_key(to)))?.is_none() {
                self.put_suite(to, name, &self.suite(from, name)?)?;
            }
            self.remove(&format!("failing/{}/{name}", project_key(from)))?;
            self.remove(&key)?;
        }
        Ok(())
    }

    pub fn suite(&self, root: &Path, name: &str) -> Result<TestHistory> {
        Ok(self.get(&format!("suite/{}/{name}", project_key(root)))?.unwrap_or_default())
    }

    /// With their names.
    pub fn suites(&self, root: &Path) -> Result<Vec<(String, TestHistory)>> {
        let prefix = format!("suite/{}/", project_key(root));
        let named = |key: &String| Ok((key[prefix.len()..].to_owned(), self.get(key)?.unwrap_or_default()));
        self.keys(&prefix)?.iter().map(named).collect()
    }

    pub fn put_suite(&self, root: &Path, name: &str, suite: &TestHistory) -> Result<()> {
        self.put(&format!("suite/{}/{name}", project_key(root)), suite)?;
        // Kept apart so that `status` need not read tens of thousands of passing tests.
        self.put(&format!("failing/{}/{name}", project_key(root)), &suite.failing_tests())
    }

    pub fn failing_tests(&self, root: &Path) -> Result<Vec<String>> {
        let lists = self.scan::<Vec<String>>(&format!("failing/{}/", project_key(root)))?;
        Ok(lists.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// Oldest first.
    pub fn applied(&self) -> Result<Vec<Applied>> {
        Ok(self.get("applied")?.unwrap_or_default())
    }

    pub fn put_applied(&self, applied: &[Applied]) -> Result<()> {
        let kept = &applied[applied.len().saturating_sub(KEPT_REPAIRS)..];
        self.put("applied", &kept)?;
        let is_needed = |key: &String| kept.iter().any(|applied| key.ends_with(&applied.commit));
        self.keys("undo/")?.iter().filter(|key| !is_needed(key)).try_for_each(|key| self.remove(key))
    }

    /// An applied commit's change, which `undo` needs even after `git gc`.
    pub fn put_changes(&self, commit: &str, changes: &[FileChange]) -> Result<()> {
        let store = |FileChange { path, before, after }: &FileChange| StoredChange {
            path: path.clone(),
            before: before.as_ref().map(hex::encode),
            after: after.as_ref().map(hex::encode),
        };
        self.put(&format!("undo/{commit}"), &changes.iter().map(store).collect::<Vec<_>>())
    }

    pub fn changes(&self, commit: &str) -> Result<Option<Vec<FileChange>>> {
        let restore = |StoredChange { path, before, after }| {
            Ok(FileChange {
                path,
                before: before.map(hex::decode).transpose()?,
                after: after.map(hex::decode).transpose()?,
            })
        };
        let stored = self.get::<Vec<StoredChange>>(&format!("undo/{commit}"))?;
        stored.map(|changes| changes.into_iter().map(restore).collect()).transpose()
    }

    pub fn paused(&self) -> Result<bool> {
        Ok(self.get("paused")?.unwrap_or(false))
    }

    pub fn put_paused(&self, paused: bool) -> Result<()> {
        self.put("paused", &paused)
    }
}

/// Padded, since keys sort as bytes.
fn repair_key(id: &str) -> String {
    format!("repair/{:0>12}", id.trim_start_matches('r'))
}

fn project_key(root: &Path) -> String {
    fingerprint([root.as_os_str().as_encoded_bytes()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::branches::make_room_for_a_repair;
    use crate::store::Store;

    #[test]
    fn the_newest_repairs_are_kept_and_listed_first() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        for _ in 0..KEPT_REPAIRS + 2 {
            make_room_for_a_repair(&store).unwrap();
            store.put_repair(&Repair { id: store.next_repair_id().unwrap(), ..Repair::default() }).unwrap();
        }
        let ids: Vec<_> = store.repairs(None).unwrap().into_iter().map(|repair| repair.id).collect();
        assert_eq!(ids, (3..=KEPT_REPAIRS + 2).rev().map(|number| format!("r{number}")).collect::<Vec<_>>());
    }
}
