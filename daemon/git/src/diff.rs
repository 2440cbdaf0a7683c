//! A unified diff as a commit on top of the snapshot. git reads more kinds of diff than libgit2 does.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use aprd_api::{Snapshot, Values};
use aprd_host::UserError;
use encoding_rs::Encoding;
use git2::{Oid, Time};

use crate::command;
use crate::repository::{find_commit, open, signature};
use crate::trees::file_ids;

/// No ref points at the commit. The user's index and files stay as they are.
pub fn commit_diff(root: &Path, snapshot: &Snapshot, diff: &[u8]) -> Result<String> {
    // PowerShell writes UTF-16. Without a byte order mark, the bytes are those of the sources.
    let mut diff = match Encoding::for_bom(diff) {
        Some((encoding, _)) => encoding.decode(diff).0.into_owned().into_bytes(),
        None => diff.to_vec(),
    };
    // Editors and shells drop the last line end, and git then calls the diff corrupt.
    if !diff.ends_with(b"\n") {
        diff.push(b'\n');
    }
    let scratch = tempfile::tempdir()?;
    let (file, index) = (scratch.path().join("diff"), scratch.path().join("index"));
    fs::write(&file, &diff)?;
    let git = |arguments: &[&str]| {
        let mut git = command::git(root, &Values::default());
        git.env("GIT_INDEX_FILE", &index)
            .args(["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"])
            .args(arguments);
        command::output(&mut git)
    };
    let complain = |cause: String| {
        UserError::usage(
            cause,
            "Give a unified diff of the working tree as it is now, with paths from the repository's root.",
        )
    };
    git(&["read-tree", &snapshot.commit])?
        .map_err(|error| anyhow!("git cannot read the snapshot: {error}"))?;

    let has_prefixes = diff
        .split(|byte| *byte == b'\n')
        .any(|line| line.starts_with(b"+++ b/") || line.starts_with(b"diff --git a/"));
    let (strips, file) = (if has_prefixes { &["-p1"][..] } else { &["-p0", "-p1"] }, file.to_string_lossy());
    let mut errors = Vec::new();
    // Diffs that were typed often have wrong counts of lines, or no context.
    for leniency in [&[][..], &["--recount", "--unidiff-zero"]] {
        for strip in strips {
            match git(&[
                &["apply", "--cached", "--ignore-whitespace", "--whitespace=nowarn", strip],
                leniency,
                &[&file],
            ]
            .concat())?
            {
                Ok(_) => {
                    let tree =
                        git(&["write-tree"])?.map_err(|error| anyhow!("git cannot write a tree: {error}"))?;
                    let commit = commit_tree(root, snapshot, String::from_utf8_lossy(&tree).trim())?;
                    let (before, after) = (file_ids(root, &snapshot.commit)?, file_ids(root, &commit)?);
                    if let Some(path) =
                        snapshot.left_out.iter().find(|path| before.get(*path) != after.get(*path))
                    {
                        let cause = format!(
                            "The diff changes {path}, which has uncommitted changes and is no source code."
                        );
                        return Err(UserError::usage(
                            cause,
                            "Commit that file, or apply the diff and check the working tree.",
                        )
                        .into());
                    }
                    return Ok(commit);
                }
                Err(error) => errors.push(error),
            }
        }
    }
    Err(complain(format!(
        "The diff does not apply: {}",
        errors[0].replace("error: ", "").replace(&*file, "it")
    ))
    .into())
}

fn commit_tree(root: &Path, snapshot: &Snapshot, tree: &str) -> Result<String> {
    let repository = open(root)?;
    let (parent, author) = (find_commit(&repository, &snapshot.commit)?, signature(Time::new(0, 0))?);
    let tree = repository.find_tree(Oid::from_str(tree)?)?;
    Ok(repository.commit(None, &author, &author, "Check a diff\n", &tree, &[&parent])?.to_string())
}
