//! The working tree as a commit, made in an index of aprd's own that exists in memory only.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::Snapshot;
use aprd_host::Problem;
use git2::{Delta, DiffOptions, Index, IndexEntry, IndexEntryExtendedFlag, Oid, Repository};

use crate::line_endings;
use crate::repository::{
    MODE_EXECUTABLE, MODE_FILE, MODE_LINK, MODE_SUBMODULE, has_filter_program, head_commit, index_entry,
    open, path_of, read_index, signature,
};
use crate::untracked::UntrackedRules;

const MESSAGE: &str = "Snapshot uncommitted work\n\n\
    This is the working tree as it was when the tests ran. The fix is in the next commit.\n";

/// Records tracked files as they are on disk, plus untracked, unignored sources, resources and build files.
/// The same HEAD and files give the same commit.
pub fn snapshot(root: &Path, extra_roots: &[PathBuf]) -> Result<Snapshot> {
    let repository = open(root)?;
    let head = head_commit(&repository)?;
    let tree = write_tree(&repository, root, extra_roots)?;
    let dirty = tree != head.tree_id();
    let commit = if dirty {
        let author = signature(head.time())?;
        repository.commit(None, &author, &author, MESSAGE, &repository.find_tree(tree)?, &[&head])?
    } else {
        head.id()
    };
    let reference = repository.head()?;
    Ok(Snapshot {
        head: head.id().to_string(),
        branch: reference
            .is_branch()
            .then(|| String::from_utf8_lossy(reference.shorthand_bytes()).into_owned()),
        tree: tree.to_string(),
        commit: commit.to_string(),
        dirty,
    })
}

fn write_tree(repository: &Repository, root: &Path, extra_roots: &[PathBuf]) -> Result<Oid> {
    let users_index = read_index(repository)?;
    let mut to_read =
        differing_paths(repository, &users_index, &UntrackedRules::new(root, &users_index, extra_roots))?;
    let mut draft = Index::new()?;
    for entry in users_index.iter() {
        let path = path_of(&entry.path);
        if entry.mode == MODE_SUBMODULE {
            let checked_out = Repository::open(root.join(path)).and_then(|inner| inner.refname_to_id("HEAD"));
            draft.add(&index_entry(path, checked_out.unwrap_or(entry.id), entry.mode))?;
            to_read.remove(path);
            continue;
        }
        // A filtered file stays as staged: read from disk, git-crypt's plain text would reach a commit.
        if is_skipped(&entry) || (to_read.contains(path) && has_filter_program(repository, path)) {
            to_read.remove(path);
        }
        if !to_read.contains(path) {
            draft.add(&index_entry(path, entry.id, entry.mode))?;
        }
    }
    let trusts_modes = repository.config()?.get_bool("core.filemode").unwrap_or(true);
    for path in to_read.iter().filter(|path| !has_filter_program(repository, path)) {
        let Some((content, mut mode)) = read_from_disk(root, path)? else { continue };
        if mode != MODE_LINK && !trusts_modes {
            mode = users_index.get_path(path, 0).map_or(MODE_FILE, |entry| entry.mode);
        }
        draft.add(&index_entry(path, line_endings::store(repository, path, &content)?, mode))?;
    }
    Ok(draft.write_tree_to(repository)?)
}

/// Paths that are edited, deleted, in conflict, or new and wanted.
fn differing_paths(
    repository: &Repository,
    index: &Index,
    rules: &UntrackedRules,
) -> Result<BTreeSet<PathBuf>> {
    let mut options = DiffOptions::new();
    options
        .include_untracked(true)
        .recurse_untracked_dirs(true)
        .include_typechange(true)
        .ignore_submodules(true);
    let diff = repository.diff_index_to_workdir(Some(index), Some(&mut options)).map_err(|error| {
        Problem::setup(
            format!("Cannot read the working tree: {}.", error.message()),
            "See what `git status` says about it.",
        )
    })?;
    Ok(diff
        .deltas()
        .filter_map(|delta| {
            let path = delta.new_file().path()?;
            (delta.status() != Delta::Untracked || rules.include(path)).then(|| path.to_owned())
        })
        .collect())
}

/// Outside a sparse checkout, or a local edit that the user has told git never to commit.
fn is_skipped(entry: &IndexEntry) -> bool {
    IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
}

/// `None` when no file or link is there.
fn read_from_disk(root: &Path, path: &Path) -> Result<Option<(Vec<u8>, u32)>> {
    // To git, what lies behind a linked folder is not there.
    if path.ancestors().skip(1).any(|folder| !folder.as_os_str().is_empty() && root.join(folder).is_symlink())
    {
        return Ok(None);
    }
    let file = root.join(path);
    let read = fs::symlink_metadata(&file).and_then(|metadata| {
        Ok(if metadata.is_symlink() {
            Some((fs::read_link(&file)?.as_os_str().as_bytes().to_vec(), MODE_LINK))
        } else if metadata.is_file() {
            let executable = metadata.permissions().mode() & 0o100 != 0;
            Some((fs::read(&file)?, if executable { MODE_EXECUTABLE } else { MODE_FILE }))
        } else {
            None
        })
    });
    match read {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map_err(|error| {
            Problem::setup(
                format!("Cannot read {}: {error}.", file.display()),
                "Make it readable, or have git ignore it.",
            )
            .into()
        }),
    }
}
