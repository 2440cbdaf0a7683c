//! The working tree as a commit, made in an index of aprd's own that exists in memory only.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{Snapshot, Values};
use aprd_host::UserError;
use git2::{
    Delta, Diff, DiffOptions, Index, IndexEntry, IndexEntryExtendedFlag, IndexEntryFlag, ObjectType, Oid,
    Repository, Tree,
};

use crate::local_files::DiskFile;
use crate::repository::{
    MODE_FILE, MODE_LINK, MODE_SUBMODULE, find_commit, head_commit, index_entry, is_filtered, open, path_of,
    read_index, signature,
};
use crate::uncommitted::{UntrackedRules, may_be_committed};
use crate::{LocalFiles, command, line_endings};

const MESSAGE: &str = "Snapshot uncommitted work\n\n\
    These are the sources and build scripts as they were when the tests ran. The fix is in the next commit.\n";

/// Commits the uncommitted source code and tracked build scripts, and lists the other uncommitted files.
/// The same HEAD and files give the same commit. `environment` is the user's, which can configure git.
pub fn snapshot(root: &Path, extra_roots: &[PathBuf], environment: &Values) -> Result<Snapshot> {
    let repository = open(root)?;
    let head = head_commit(&repository)?;
    let users_index = read_index(&repository)?;
    let rules = UntrackedRules::new(root, &users_index, extra_roots);
    let (changed, mut untracked) = differing_paths(&repository, &head.tree()?, &users_index, &rules)?;
    if !untracked.is_empty() {
        let unignored = command::unignored_files(root, environment)?;
        untracked.retain(|path| unignored.contains(path));
    }
    let (tree, left_out) = write_tree(&repository, root, &head.tree()?, &users_index, &changed, &untracked)?;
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
        left_out_digest: LocalFiles::read(root, &left_out, &[])?.digest,
        left_out,
    })
}

/// A file of the snapshot that was written after `time_ms`, if it is source code, a build script or below `roots`.
pub fn edited_since(
    root: &Path,
    snapshot: &Snapshot,
    roots: &[PathBuf],
    time_ms: u64,
) -> Result<Option<String>> {
    let repository = open(root)?;
    let mut files = Index::new()?;
    files.read_tree(&find_commit(&repository, &snapshot.commit)?.tree()?)?;
    // A deleted file shows in its folder's time.
    let deleted =
        repository.diff_tree_to_index(Some(&head_commit(&repository)?.tree()?), Some(&files), None)?;
    let paths = files.iter().map(|entry| path_of(&entry.path).to_owned());
    let mut paths = paths.chain(paths_in(&deleted)).chain(snapshot.left_out.iter().map(PathBuf::from));
    // The time of the last change of state, since tools set the time of modification at will.
    let is_newer = |file: &Path| {
        let metadata = file.ancestors().find_map(|path| path.metadata().ok());
        metadata.is_some_and(|it| it.ctime() * 1000 + it.ctime_nsec() / 1_000_000 > time_ms as i64)
    };
    let edited = paths.find(|path| {
        let file = root.join(path);
        (may_be_committed(path, true) || roots.iter().any(|root| file.starts_with(root))) && is_newer(&file)
    });
    Ok(edited.map(|path| path.to_string_lossy().into_owned()))
}

/// HEAD's tree with those of the `changed` and `untracked` files that may be committed, and the names of the others.
fn write_tree(
    repository: &Repository,
    root: &Path,
    head: &Tree,
    users_index: &Index,
    changed: &BTreeSet<PathBuf>,
    untracked: &BTreeSet<PathBuf>,
) -> Result<(Oid, Vec<String>)> {
    let mut draft = Index::new()?;
    draft.read_tree(head)?;
    let trusts_modes = repository.config()?.get_bool("core.filemode").unwrap_or(true);
    let (mut left_out, mut entries) = (Vec::new(), Vec::new());
    for path in changed.union(untracked) {
        let (committed, staged) = (draft.get_path(path, 0), users_index.get_path(path, 0));
        let is_in_index = (0..4).any(|stage| users_index.get_path(path, stage).is_some());
        let is_tracked = committed.is_some() || is_in_index;
        // After `git rm --cached`, git may ignore it.
        let file = if is_in_index || untracked.contains(path) { DiskFile::read(root, path)? } else { None };
        let is_submodule =
            |entry: &Option<IndexEntry>| entry.as_ref().is_some_and(|it| it.mode == MODE_SUBMODULE);
        // Read from disk, git-crypt's plain text would reach a commit.
        let is_private = is_filtered(repository, path) || staged.as_ref().is_some_and(is_skipped);
        if is_submodule(&staged) || is_submodule(&committed) {
            draft.remove_path(path)?;
        } else if may_be_committed(path, is_tracked) && !is_private {
            draft.remove_path(path)?;
            if let Some(DiskFile { content, mut mode, .. }) = file {
                if mode != MODE_LINK && !trusts_modes {
                    mode = staged.map_or(MODE_FILE, |entry| entry.mode);
                }
                entries.push(index_entry(path, line_endings::store(repository, path, &content)?, mode));
            }
        } else if !is_as_committed(file.as_ref(), committed.as_ref(), staged.as_ref())?
            && (is_in_index || untracked.contains(path) || !root.join(path).is_file())
        {
            left_out.push(path.to_string_lossy().into_owned());
        }
    }
    for entry in users_index.iter().filter(|entry| entry.mode == MODE_SUBMODULE) {
        let path = path_of(&entry.path);
        let checked_out = Repository::open(root.join(path)).and_then(|inner| inner.refname_to_id("HEAD"));
        entries.push(index_entry(path, checked_out.unwrap_or(entry.id), entry.mode));
    }
    for entry in &entries {
        // A file may have taken a folder's place, or a folder a file's.
        let path = path_of(&entry.path);
        draft.remove_dir(path, 0)?;
        path.ancestors()
            .filter(|above| !above.as_os_str().is_empty())
            .try_for_each(|above| draft.remove_path(above))?;
        draft.add(entry)?;
    }
    Ok((draft.write_tree_to(repository)?, left_out))
}

/// It only computes the file's id, and writes no object.
fn is_as_committed(
    file: Option<&DiskFile>,
    committed: Option<&IndexEntry>,
    staged: Option<&IndexEntry>,
) -> Result<bool> {
    Ok(match (file, committed) {
        (Some(file), Some(committed)) => {
            file.mode == committed.mode && Oid::hash_object(ObjectType::Blob, &file.content)? == committed.id
        }
        (None, Some(_)) => staged.is_some_and(is_skipped),
        (file, None) => file.is_none(),
    })
}

/// The tracked paths that may differ from HEAD, and the untracked ones that a build may read.
fn differing_paths(
    repository: &Repository,
    head: &Tree,
    index: &Index,
    rules: &UntrackedRules,
) -> Result<(BTreeSet<PathBuf>, BTreeSet<PathBuf>)> {
    let mut options = DiffOptions::new();
    options
        .include_untracked(true)
        .recurse_untracked_dirs(true)
        .include_typechange(true)
        .ignore_submodules(true);
    let unstaged = repository.diff_index_to_workdir(Some(index), Some(&mut options)).map_err(|error| {
        UserError::setup(
            format!("Cannot read the working tree: {}.", error.message()),
            "See what `git status` says about it.",
        )
    })?;
    let mut tracked: BTreeSet<PathBuf> =
        paths_in(&repository.diff_tree_to_index(Some(head), Some(index), None)?).collect();
    tracked.extend(index.iter().filter(is_skipped).map(|entry| path_of(&entry.path).to_owned()));
    let mut untracked = BTreeSet::new();
    for (delta, path) in unstaged.deltas().zip(paths_in(&unstaged)) {
        if delta.status() != Delta::Untracked {
            tracked.insert(path);
        } else if rules.include(&path) {
            untracked.insert(path);
        }
    }
    Ok((tracked, untracked))
}

fn paths_in<'a>(diff: &'a Diff) -> impl Iterator<Item = PathBuf> + 'a {
    diff.deltas().map(|delta| delta.new_file().path().map(Path::to_owned).unwrap_or_default())
}

/// Outside a sparse checkout, or a local edit that the user has told git to overlook.
fn is_skipped(entry: &IndexEntry) -> bool {
    IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
        || IndexEntryFlag::from_bits_truncate(entry.flags).is_valid()
}
