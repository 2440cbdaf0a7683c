//! Putting a fix into the user's working tree, which may have moved on, and taking it out again.

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_host::UserError;
use git2::DiffFile;
use tempfile::NamedTempFile;

use crate::line_endings::{is_crlf, to_crlf};
use crate::lines;
use crate::repository::{find_commit, open, read_blob};

/// One file of a fix. It needs no git object, which `git gc` may remove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// The commit's own change.
pub fn changes_of(root: &Path, fix_commit: &str) -> Result<Vec<FileChange>> {
    let repository = open(root)?;
    let fix = find_commit(&repository, fix_commit)?;
    let diff = repository.diff_tree_to_tree(Some(&fix.parent(0)?.tree()?), Some(&fix.tree()?), None)?;
    let change = |delta: git2::DiffDelta| {
        let path = delta.new_file().path().context("a change without a path")?;
        let read =
            |side: DiffFile| side.exists().then(|| read_blob(&repository, side.id(), path)).transpose();
        Ok(FileChange {
            path: path.to_owned(),
            before: read(delta.old_file())?,
            after: read(delta.new_file())?,
        })
    };
    diff.deltas().map(change).collect()
}

/// Merges a fix into the working tree, or changes nothing on a conflict. Returns the files that changed: none
/// if the fix was there already.
pub fn apply(root: &Path, fix: &[FileChange]) -> Result<Vec<String>> {
    merge(
        root,
        fix.iter().map(|file| (&*file.path, &file.before, &file.after)),
        "Run the tests again for a fresh patch.",
    )
}

/// The reverse of [`apply`].
pub fn undo(root: &Path, fix: &[FileChange]) -> Result<Vec<String>> {
    merge(
        root,
        fix.iter().map(|file| (&*file.path, &file.after, &file.before)),
        "Take its edit back by hand; `aprd show` prints it.",
    )
}

/// Whether the working tree has all of a fix, whoever put it there.
pub fn is_applied(root: &Path, fix: &[FileChange]) -> Result<bool> {
    for FileChange { path, before, after } in fix {
        let current = fs::read(root.join(path)).ok();
        if merged(before, &current, after)? != Some(current) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The first file in which [`apply`] would meet a conflict.
pub fn conflict_of<'a>(root: &Path, fix: &'a [FileChange]) -> Result<Option<&'a Path>> {
    for FileChange { path, before, after } in fix {
        if merged(before, &fs::read(root.join(path)).ok(), after)?.is_none() {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

type Content = Option<Vec<u8>>;

/// A file's next content, ready beside it; `None` removes the file.
struct Change {
    path: PathBuf,
    draft: Option<NamedTempFile>,
}

fn merge<'a>(
    root: &Path,
    files: impl Iterator<Item = (&'a Path, &'a Content, &'a Content)>,
    on_conflict: &str,
) -> Result<Vec<String>> {
    open(root)?;
    let mut changes = Vec::new();
    for (path, from, to) in files {
        let file = root.join(path);
        let current = fs::read(&file).ok();
        let merged = merged(from, &current, to)?.ok_or_else(|| conflict(path, on_conflict))?;
        if merged != current {
            require_replaceable(root, path)?;
            let draft = merged.map(|content| write_draft(&file, &content)).transpose();
            changes.push(Change {
                path: path.to_owned(),
                draft: draft.map_err(|error| cannot_write(path, &error))?,
            });
        }
    }

    let mut changed = Vec::new();
    for Change { path, draft } in changes {
        match draft {
            Some(draft) => draft.persist(root.join(&path)).map(drop).map_err(|error| error.error),
            None => fs::remove_file(root.join(&path)),
        }
        .map_err(|error| cannot_write(&path, &error))?;
        changed.push(path.to_string_lossy().into_owned());
    }
    Ok(changed)
}

/// `None` on a conflict.
fn merged(from: &Content, current: &Content, to: &Content) -> Result<Option<Content>> {
    let wants_crlf = current.as_deref().is_some_and(is_crlf);
    let [base, wanted] = [from, to].map(|stored| {
        stored
            .clone()
            .map(|stored| if wants_crlf && !stored.contains(&b'\r') { to_crlf(&stored) } else { stored })
    });
    Ok(match (&base, current, &wanted) {
        _ if *current == wanted || *current == base => Some(wanted),
        (Some(base), Some(current), Some(wanted)) => lines::merge(base, current, wanted)?.map(Some),
        _ => None,
    })
}

/// A file is replaced by renaming, which would pass over its protection and cut its links.
fn require_replaceable(root: &Path, path: &Path) -> Result<(), UserError> {
    let refuse =
        |what: String, remedy| Err(UserError::usage(format!("{what}. Nothing was changed."), remedy));
    let by_hand = "Make the edit that `aprd show` prints in the file itself.";
    for part in path.ancestors().filter(|part| !part.as_os_str().is_empty()) {
        if let Ok(target) = fs::read_link(root.join(part)) {
            return refuse(format!("{} is a symbolic link to {}", part.display(), target.display()), by_hand);
        }
    }
    match fs::metadata(root.join(path)) {
        Ok(file) if file.permissions().readonly() => {
            refuse(format!("{} is read-only", path.display()), "Make it writable, and try again.")
        }
        Ok(file) if file.nlink() > 1 => refuse(format!("{} has other hard links", path.display()), by_hand),
        _ => Ok(()),
    }
}

fn write_draft(file: &Path, content: &[u8]) -> std::io::Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // The `~` keeps a draft out of any snapshot taken meanwhile.
    let mut draft = tempfile::Builder::new().prefix(".aprd").suffix("~").tempfile_in(folder)?;
    draft.write_all(content)?;
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o644);
    draft.as_file().set_permissions(fs::metadata(file).map_or(usual, |file| file.permissions()))?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn conflict(path: &Path, remedy: &str) -> anyhow::Error {
    UserError::usage(
        format!("The patch conflicts with later changes to {}. Nothing was changed.", path.display()),
        remedy,
    )
    .into()
}

fn cannot_write(path: &Path, error: &std::io::Error) -> UserError {
    UserError::setup(
        format!("Cannot write {}: {error}.", path.display()),
        "Check its permissions and the free space.",
    )
}
