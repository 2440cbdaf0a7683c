//! A fix as a commit on top of the snapshot, and as a diff that `git apply` takes.

use std::path::Path;

use anyhow::{Result, ensure};
use aprd_api::Snapshot;
use aprd_host::UserError;
use git2::build::TreeUpdateBuilder;
use git2::{DiffOptions, FileMode, Patch, Repository, Time, Tree};

use crate::line_endings;
use crate::listing::stays_inside;
use crate::repository::{MODE_EXECUTABLE, find_commit, is_filtered, open, signature};

const CONTEXT_LINES: u32 = 3;

#[derive(Clone, Debug)]
pub struct Fix {
    pub commit: String,
    /// The fix alone.
    pub diff: String,
}

/// Commits the new contents of `files` on top of the snapshot. `None` deletes a file. No ref points at the commit yet.
pub fn commit_fix(
    root: &Path,
    snapshot: &Snapshot,
    files: &[(String, Option<Vec<u8>>)],
    message: &str,
) -> Result<Fix> {
    let repository = open(root)?;
    let parent = find_commit(&repository, &snapshot.commit)?;
    let before = parent.tree()?;
    let mut update = TreeUpdateBuilder::new();
    for (path, content) in files {
        let path = Path::new(path);
        ensure!(stays_inside(path), "{} is outside the working tree", path.display());
        if let Some(why) = obstacle(&repository, &before, path) {
            let remedy = "Add it to `never_patch` in aprd.toml.";
            return Err(UserError::setup(
                format!("Cannot commit a fix to {}: {why}.", path.display()),
                remedy,
            )
            .into());
        }
        let Some(content) = content else {
            update.remove(path);
            continue;
        };
        let old = before.get_path(path).ok();
        let old_blob = old.as_ref().and_then(|entry| repository.find_blob(entry.id()).ok());
        // Normalising a file that was committed with CRLF would turn every line into a change.
        let id = if old_blob.is_some_and(|blob| blob.content().contains(&b'\r')) {
            repository.blob(content)?
        } else {
            line_endings::store(&repository, path, content)?
        };
        let executable = old.is_some_and(|entry| entry.filemode() as u32 == MODE_EXECUTABLE);
        update.upsert(path, id, if executable { FileMode::BlobExecutable } else { FileMode::Blob });
    }
    let after = repository.find_tree(update.create_updated(&repository, &before)?)?;

    let author = signature(Time::new((aprd_host::now_ms() / 1000) as i64, 0))?;
    let message = git2::message_prettify(message.replace('\0', ""), None)?;
    let commit = repository.commit(None, &author, &author, &message, &after, &[&parent])?;
    let mut diff = String::new();
    for (path, _) in files {
        diff += &file_diff(&repository, &before, &after, path)?;
    }
    Ok(Fix { commit: commit.to_string(), diff })
}

/// What [`commit_fix`] gave as the diff of `commit`, and the file and line of its first change.
pub fn diff_of(root: &Path, commit: &str) -> Result<(String, Option<(String, u32)>)> {
    let repository = open(root)?;
    let commit = find_commit(&repository, commit)?;
    let (before, after) = (commit.parent(0)?.tree()?, commit.tree()?);
    let changes = repository.diff_tree_to_tree(
        Some(&before),
        Some(&after),
        Some(DiffOptions::new().context_lines(0).force_text(true)),
    )?;
    let paths =
        changes.deltas().filter_map(|delta| Some(delta.new_file().path()?.to_string_lossy().into_owned()));
    let files: Vec<String> = paths.collect();
    let diff =
        files.iter().map(|path| file_diff(&repository, &before, &after, path)).collect::<Result<_>>()?;
    let Some(file) = files.into_iter().next() else { return Ok((diff, None)) };
    // A pure insertion starts at the line before it.
    let line = |patch: Patch<'_>| {
        patch.hunk(0).ok().map(|(hunk, _)| hunk.old_start() + u32::from(hunk.old_lines() == 0))
    };
    Ok((diff, Some((file, Patch::from_diff(&changes, 0)?.and_then(line).unwrap_or(1)))))
}

/// Why no commit on top of `commit` can change the file at `path`.
pub fn why_unpatchable(root: &Path, commit: &str, path: &str) -> Result<Option<String>> {
    let repository = open(root)?;
    let tree = find_commit(&repository, commit)?.tree()?;
    Ok(obstacle(&repository, &tree, Path::new(path)))
}

/// A commit of this repository can only hold plain files of its own.
fn obstacle(repository: &Repository, tree: &Tree, path: &Path) -> Option<String> {
    let foreign = path.ancestors().find_map(|part| {
        let entry = tree.get_path(part).ok()?;
        if entry.filemode() == i32::from(FileMode::Commit) {
            return Some(format!("it is in the submodule {}, where aprd can be run instead", part.display()));
        }
        let link = repository
            .find_blob(entry.id())
            .ok()
            .filter(|_| entry.filemode() == i32::from(FileMode::Link))?;
        Some(format!("{} is a symbolic link to {}", part.display(), String::from_utf8_lossy(link.content())))
    });
    foreign.or_else(|| {
        is_filtered(repository, path).then(|| "git stores it through a filter or in another encoding".into())
    })
}

/// Diffs travel as UTF-8, and a source need not be. Less context often avoids the bytes in question; failing
/// that, git's binary form carries them, after a readable copy that `git apply` skips.
fn file_diff(repository: &Repository, before: &Tree, after: &Tree, path: &str) -> Result<String> {
    let render = |choose: &dyn Fn(&mut DiffOptions) -> &mut DiffOptions| -> Result<Vec<u8>> {
        let mut options = DiffOptions::new();
        options.pathspec(path).disable_pathspec_match(true).old_prefix("a/").new_prefix("b/");
        let diff = repository.diff_tree_to_tree(Some(before), Some(after), Some(choose(&mut options)))?;
        if diff.deltas().len() == 0 {
            return Ok(Vec::new());
        }
        Ok(Patch::from_diff(&diff, 0)?
            .map(|mut patch| patch.to_buf())
            .transpose()?
            .map_or_else(Vec::new, |text| text.to_vec()))
    };
    let as_text = |context| render(&|options| options.force_text(true).context_lines(context));
    for context in (1..=CONTEXT_LINES).rev() {
        if let Ok(diff) = String::from_utf8(as_text(context)?) {
            return Ok(diff);
        }
    }
    let readable: String = String::from_utf8_lossy(&as_text(CONTEXT_LINES)?)
        .lines()
        .skip_while(|line| !line.starts_with("@@"))
        .map(|line| format!("# {line}\n"))
        .collect();
    let binary = render(&|options| options.force_binary(true).show_binary(true).id_abbrev(40))?;
    Ok(format!(
        "# The file is not UTF-8, so a binary patch follows. It does this:\n{readable}{}",
        String::from_utf8_lossy(&binary)
    ))
}
