//! Reads many files of a commit at once.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use git2::{Oid, Repository};

use crate::listing::flatten;
use crate::repository::{MODE_SUBMODULE, find_commit, open, read_blob};

/// Each path of a commit, with an id that changes when its content does.
pub fn file_ids(root: &Path, commit: &str) -> Result<BTreeMap<String, String>> {
    let entries = entries(&open(root)?, commit)?;
    Ok(entries.into_iter().map(|(path, id, _)| (path, id.to_string())).collect())
}

/// The `wanted` files of a commit, as git stores them.
pub fn read_files(
    root: &Path,
    commit: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<(String, Vec<u8>)>> {
    let repository = open(root)?;
    let mut files = Vec::new();
    for (path, id, mode) in entries(&repository, commit)? {
        if mode != MODE_SUBMODULE && wanted(&path) {
            let content = read_blob(&repository, id, Path::new(&path))?;
            files.push((path, content));
        }
    }
    Ok(files)
}

fn entries(repository: &Repository, commit: &str) -> Result<Vec<(String, Oid, u32)>> {
    let mut entries = Vec::new();
    flatten(repository, &find_commit(repository, commit)?.tree()?, Path::new(""), &mut entries)?;
    Ok(entries.into_iter().map(|(path, id, mode)| (path.to_string_lossy().into_owned(), id, mode)).collect())
}
