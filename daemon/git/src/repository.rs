//! Opening a repository and reading from it, with a remedy for each way in which that fails.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use aprd_host::UserError;
use git2::{Commit, ErrorCode, Index, IndexEntry, IndexTime, ObjectType, Oid, Repository, Signature, Time};

use crate::{command, line_endings};

pub(crate) const MODE_FILE: u32 = 0o100644;
pub(crate) const MODE_EXECUTABLE: u32 = 0o100755;
pub(crate) const MODE_LINK: u32 = 0o120000;
pub(crate) const MODE_SUBMODULE: u32 = 0o160000;

/// The root of the work tree that holds `dir`, if aprd can work with its repository.
pub fn discover(dir: &Path) -> Result<PathBuf> {
    let dir = dir.canonicalize().map_err(|error| {
        UserError::usage(format!("Cannot open {}: {error}.", dir.display()), "Name a project's folder.")
    })?;
    let repository = trusted(&dir, || Repository::discover(&dir))?;
    let root = repository.workdir().ok_or_else(|| {
        UserError::setup(
            format!("{} is a bare git repository, so it has no files to build.", dir.display()),
            "Run aprd in a clone of it.",
        )
    })?;
    head_commit(&repository)?;
    read_index(&repository)?;
    Ok(root.canonicalize()?)
}

/// `None` on a detached HEAD.
pub fn current_branch(root: &Path) -> Result<Option<String>> {
    let repository = open(root)?;
    let head = repository.head()?;
    Ok(head.is_branch().then(|| String::from_utf8_lossy(head.shorthand_bytes()).into_owned()))
}

/// The id of the commit that `revision` names.
pub fn resolve(root: &Path, revision: &str) -> Result<String> {
    let repository = open(root)?;
    let commit = repository.revparse_single(revision).and_then(|object| object.peel_to_commit());
    let commit = commit.map_err(|error| {
        UserError::usage(
            format!("{revision:?} does not name a commit: {}.", error.message()),
            "Give a branch, a tag or a commit id of this repository.",
        )
    })?;
    Ok(commit.id().to_string())
}

/// A file of a commit, with the line endings that [`crate::export`] gives it.
pub fn read_file(root: &Path, commit: &str, path: &str) -> Result<Option<Vec<u8>>> {
    let repository = open(root)?;
    let path = Path::new(path);
    let entry = match find_commit(&repository, commit)?.tree()?.get_path(path) {
        Ok(entry) if entry.kind() == Some(ObjectType::Blob) => entry,
        Err(error) if error.code() != ErrorCode::NotFound => return Err(error.into()),
        _ => return Ok(None),
    };
    let stored = read_blob(&repository, entry.id(), path)?;
    Ok(Some(line_endings::as_checked_out(&repository, path, stored)))
}

pub(crate) fn open(root: &Path) -> Result<Repository> {
    if !root.exists() {
        let remedy = "If you have moved the project, run aprd in its new folder.";
        return Err(
            UserError::usage(format!("The project is no longer at {}.", root.display()), remedy).into()
        );
    }
    match Repository::open(root) {
        Err(error) if error.code() == ErrorCode::Owner => trusted(root, || Repository::open(root)),
        opened => Ok(opened.map_err(|error| cannot_open(root, &error))?),
    }
}

/// libgit2 knows only some forms of `safe.directory`, and can only stop checking for the whole process.
/// So from the first repository of another user's on, git decides.
fn trusted(dir: &Path, open: impl Fn() -> Result<Repository, git2::Error>) -> Result<Repository> {
    static GIT_DECIDES: AtomicBool = AtomicBool::new(false);
    let mut opened = open();
    if opened.as_ref().is_err_and(|error| error.code() == ErrorCode::Owner) {
        GIT_DECIDES.store(true, Ordering::SeqCst);
        // SAFETY: it sets one flag, which other threads only read.
        unsafe { git2::opts::set_verify_owner_validation(false)? };
        opened = open();
    }
    if opened.is_ok() && GIT_DECIDES.load(Ordering::SeqCst) && !command::trusts(dir) {
        let cause = format!("The git repository at {} belongs to another user.", dir.display());
        return Err(
            UserError::setup(cause, "If you trust it, add it to git's `safe.directory` setting.").into()
        );
    }
    Ok(opened.map_err(|error| cannot_open(dir, &error))?)
}

fn cannot_open(dir: &Path, error: &git2::Error) -> UserError {
    let (dir, detail) = (dir.display(), error.message());
    if detail.contains("refstorage") {
        UserError::setup(
            format!("The git repository at {dir} keeps its refs in a reftable, which aprd cannot read."),
            "Convert it with `git refs migrate --ref-format=files`.",
        )
    } else if detail.contains("sha256") {
        UserError::setup(
            format!("The git repository at {dir} uses SHA-256 object names, which aprd cannot read."),
            "Run aprd in a SHA-1 repository.",
        )
    } else if error.code() == ErrorCode::NotFound {
        UserError::setup(
            format!("{dir} is not in a git repository."),
            "aprd offers its patches as branches. Run `git init` and commit the project.",
        )
    } else {
        UserError::setup(
            format!("Cannot open the git repository at {dir}: {detail}."),
            "Run aprd in a plain `git clone` of it.",
        )
    }
}

pub(crate) fn head_commit(repository: &Repository) -> Result<Commit<'_>> {
    repository.head().and_then(|head| head.peel_to_commit()).map_err(|error| {
        match error.code() {
            ErrorCode::UnbornBranch => UserError::setup(
                "The git repository has no commits on this branch yet.",
                "Patch branches start from HEAD. Commit the project first.",
            ),
            _ => UserError::setup(
                format!("Cannot read the git repository's HEAD: {}.", error.message()),
                "Check the repository with `git fsck`.",
            ),
        }
        .into()
    })
}

/// The user's index, for reading only.
pub(crate) fn read_index(repository: &Repository) -> Result<Index> {
    repository.index().map_err(|error| {
        let (cause, remedy) = match error.message() {
            detail if detail.contains("'link'") => (
                "The git repository has a split index, which aprd cannot read.".to_owned(),
                "Run `git config core.splitIndex false` and `git update-index --no-split-index`.",
            ),
            detail if detail.contains("'sdir'") => (
                "The git repository has a sparse index, which aprd cannot read.".to_owned(),
                "Run `git sparse-checkout reapply --no-sparse-index`.",
            ),
            detail => (format!("Cannot read git's index: {detail}."), "See what `git status` says about it."),
        };
        UserError::setup(cause, remedy).into()
    })
}

pub(crate) fn find_commit<'r>(repository: &'r Repository, id: &str) -> Result<Commit<'r>> {
    repository.revparse_single(id).and_then(|object| object.peel_to_commit()).map_err(|_| {
        UserError::usage(
            format!("The git repository does not have the commit {id}; `git gc` may have removed it."),
            "Run the tests again.",
        )
        .into()
    })
}

pub(crate) fn read_blob(repository: &Repository, id: Oid, path: &Path) -> Result<Vec<u8>> {
    let blob = repository.find_blob(id).map_err(|error| {
        UserError::setup(
            format!("The git repository lacks the content of {}: {}.", path.display(), error.message()),
            "aprd cannot fetch into a partial clone. Use a full one, or check it with `git fsck`.",
        )
    })?;
    Ok(blob.content().to_vec())
}

/// aprd's own, so that it needs no `user.name` and never writes in the user's name.
pub(crate) fn signature(time: Time) -> Result<Signature<'static>> {
    Ok(Signature::new("aprd", "aprd@localhost", &time)?)
}

pub(crate) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub(crate) fn index_entry(path: &Path, id: Oid, mode: u32) -> IndexEntry {
    let never = IndexTime::new(0, 0);
    IndexEntry {
        ctime: never,
        mtime: never,
        dev: 0,
        ino: 0,
        mode,
        uid: 0,
        gid: 0,
        file_size: 0,
        id,
        flags: 0,
        flags_extended: 0,
        path: path.as_os_str().as_bytes().to_vec(),
    }
}

/// Whether the user's file is not its blob: Git LFS, git-crypt or another encoding stands between them.
/// libgit2 applies none of these.
pub(crate) fn is_filtered(repository: &Repository, path: &Path) -> bool {
    let encoding = repository.get_attr(path, "working-tree-encoding", git2::AttrCheckFlags::FILE_THEN_INDEX);
    let is_reencoded = |name: &str| {
        let content = repository.workdir().and_then(|root| std::fs::read(root.join(path)).ok());
        !name.eq_ignore_ascii_case("UTF-8")
            && content.is_some_and(|bytes| !bytes.is_ascii() || bytes.contains(&0))
    };
    if matches!(git2::AttrValue::from_string(encoding.ok().flatten()), git2::AttrValue::String(name) if is_reencoded(name))
    {
        return true;
    }
    let filter = repository.get_attr(path, "filter", git2::AttrCheckFlags::FILE_THEN_INDEX);
    let git2::AttrValue::String(name) = git2::AttrValue::from_string(filter.ok().flatten()) else {
        return false;
    };
    repository.config().is_ok_and(|config| {
        ["clean", "process"].iter().any(|key| config.get_entry(&format!("filter.{name}.{key}")).is_ok())
    })
}
