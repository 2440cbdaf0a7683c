//! Putting a fix into the user's working tree, which may have moved on, and taking it out again.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_host::Problem;
use git2::{DiffFile, MergeFileInput, Repository, Tree};
use tempfile::NamedTempFile;

use crate::line_endings::{is_crlf, to_crlf};
use crate::repository::{find_commit, open, read_blob};

/// Merges the commit's own change into the working tree, or changes nothing on a conflict. Returns the
/// files that changed: none if the fix was there already.
pub fn apply(root: &Path, fix_commit: &str) -> Result<Vec<String>> {
    let repository = open(root)?;
    let fix = find_commit(&repository, fix_commit)?;
    merge(&repository, root, &fix.parent(0)?.tree()?, &fix.tree()?)
}

/// The reverse of [`apply`].
pub fn undo(root: &Path, fix_commit: &str) -> Result<Vec<String>> {
    let repository = open(root)?;
    let fix = find_commit(&repository, fix_commit)?;
    merge(&repository, root, &fix.tree()?, &fix.parent(0)?.tree()?)
}

/// A file's next content, ready beside it; `None` removes the file.
struct Change {
    path: PathBuf,
    draft: Option<NamedTempFile>,
}

fn merge(repository: &Repository, root: &Path, from: &Tree, to: &Tree) -> Result<Vec<String>> {
    let mut changes = Vec::new();
    for delta in repository.diff_tree_to_tree(Some(from), Some(to), None)?.deltas() {
        let path = delta.new_file().path().context("a change without a path")?;
        let file = root.join(path);
        let current = fs::read(&file).ok();
        let read = |side: DiffFile| -> Result<Option<Vec<u8>>> {
            let stored = side.exists().then(|| read_blob(repository, side.id(), path)).transpose()?;
            let wants_crlf = current.as_deref().is_some_and(is_crlf);
            Ok(stored
                .map(|stored| if wants_crlf && !stored.contains(&b'\r') { to_crlf(&stored) } else { stored }))
        };
        let (base, wanted) = (read(delta.old_file())?, read(delta.new_file())?);
        let merged = match (&base, &current, &wanted) {
            _ if current == wanted => continue,
            _ if file.is_symlink() => return Err(conflict(path)),
            _ if current == base => wanted,
            (Some(base), Some(current), Some(wanted)) => {
                Some(merge_text(base, current, wanted)?.ok_or_else(|| conflict(path))?)
            }
            _ => return Err(conflict(path)),
        };
        if merged != current {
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
fn merge_text(base: &[u8], current: &[u8], wanted: &[u8]) -> Result<Option<Vec<u8>>> {
    let [base, current, wanted] = [base, current, wanted].map(|content| {
        let mut input = MergeFileInput::new();
        input.content(content);
        input
    });
    let result = git2::merge_file(&base, &current, &wanted, None)?;
    Ok(result.is_automergeable().then(|| result.content().to_vec()))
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

fn conflict(path: &Path) -> anyhow::Error {
    Problem::usage(
        format!("The patch conflicts with later changes to {}. Nothing was changed.", path.display()),
        "Edit the file by hand, or run the tests again for a fresh patch.",
    )
    .into()
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Problem {
    Problem::setup(
        format!("Cannot write {}: {error}.", path.display()),
        "Check its permissions and the free space.",
    )
}
