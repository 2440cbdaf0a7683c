//! Tells whether some files of a copy would be the same as before, without reading them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::LocalFiles;
use crate::listing::{Item, hash, list};

/// A number for each path that [`export`](crate::export) would write. A file's changes with its content,
/// and a folder's with the names in it.
#[derive(Default)]
pub struct FileVersions(BTreeMap<PathBuf, u64>);

impl FileVersions {
    pub fn of(root: &Path, commit: &str, local: &LocalFiles) -> Result<Self> {
        let listing = list(root, commit, local)?;
        let mut versions: BTreeMap<PathBuf, u64> = BTreeMap::new();
        let paths: BTreeSet<&Path> = listing.keys().flat_map(|path| path.ancestors()).collect();
        for (folder, name) in paths.iter().filter_map(|path| path.parent().zip(path.file_name())) {
            let version = versions.entry(folder.to_owned()).or_default();
            *version = hash((*version, name));
        }
        versions.extend(listing.into_iter().map(|(path, item)| match item {
            Item::File(file) => (path, file.version),
            Item::Link(destination) => (path, hash(destination)),
            Item::EmptyFolder => (path, 0),
        }));
        Ok(Self(versions))
    }

    /// For a path that is not there, the nearest folder stands in, since that changes when it appears.
    pub fn of_paths(&self, paths: &[PathBuf]) -> BTreeMap<PathBuf, u64> {
        let nearest =
            paths.iter().filter_map(|path| path.ancestors().find_map(|path| self.0.get_key_value(path)));
        nearest.map(|(path, version)| (path.clone(), *version)).collect()
    }

    /// Whether an earlier answer of [`Self::of_paths`] still holds.
    pub fn has(&self, earlier: &BTreeMap<PathBuf, u64>) -> bool {
        earlier.iter().all(|(path, version)| self.0.get(path) == Some(version))
    }
}
