//! Patch branches. aprd adds them and removes its own; it never moves one.

use std::fs;
use std::path::Path;

use anyhow::Result;
use aprd_host::UserError;
use git2::{Commit, ErrorCode, Reference, Repository, Time};

use crate::repository::{find_commit, open, signature};

const LONGEST_PART: usize = 80;

/// `aprd/CartTest-emptyCartIsFree/r12.1` for `org.example.CartTest#emptyCartIsFree`. Whatever the test is
/// called, git accepts the name and a shell needs no quotes around it.
pub fn branch_name(test: &str, patch_id: &str) -> String {
    let (class, method) = test.split_once('#').unwrap_or((test, ""));
    let simple_class = class.rsplit('.').next().unwrap_or(class);
    let topic = words(&format!("{simple_class} {method}"), "-", "test");
    let id = words(patch_id, ".", "patch");
    format!("aprd/{topic}/{}", id.replace(".lock", "-lock"))
}

fn words(text: &str, separator: &str, fallback: &str) -> String {
    let is_break = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let mut joined = text.split(is_break).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator);
    joined.truncate(LONGEST_PART);
    if joined.is_empty() { fallback.to_owned() } else { joined.trim_end_matches(separator).to_owned() }
}

/// Points a new branch at `commit`, and returns its name: `name`, or a variant if that is taken.
pub fn create_branch(root: &Path, name: &str, commit: &str) -> Result<String> {
    let repository = open(root)?;
    let commit = find_commit(&repository, commit)?.id();
    let exists = |name: &str| repository.find_reference(&full_name(name)).is_ok();
    // A branch called `aprd` rules out every name below `aprd/`.
    let is_blocked = name.match_indices('/').any(|(slash, _)| exists(&name[..slash]));
    let stem = if is_blocked { name.replace('/', "-") } else { name.to_owned() };

    let mut name = stem.clone();
    for attempt in 2.. {
        let has_children = repository.references_glob(&format!("{}/*", full_name(&name)))?.next().is_some();
        if !has_children {
            match repository.reference(&full_name(&name), commit, false, "aprd: patch") {
                Ok(_) => break,
                Err(error) if matches!(error.code(), ErrorCode::Exists | ErrorCode::Locked) => {}
                Err(error) => {
                    let cause = format!("Cannot create the branch {name}: {}.", error.message());
                    return Err(
                        UserError::setup(cause, "Check that you can write to the git repository.").into()
                    );
                }
            }
        }
        name = format!("{stem}-{attempt}");
    }
    Ok(name)
}

/// Removes the branch unless the user has moved it or has it checked out. Returns whether it did.
pub fn delete_branch(root: &Path, name: &str, commit: &str) -> Result<bool> {
    let repository = open(root)?;
    let Ok(mut branch) = repository.find_reference(&full_name(name)) else { return Ok(false) };
    if branch.target().is_none_or(|target| target.to_string() != commit) || is_in_use(&repository, name) {
        return Ok(false);
    }
    match branch.delete() {
        Ok(()) => Ok(true),
        Err(error)
            if matches!(error.code(), ErrorCode::Modified | ErrorCode::Locked | ErrorCode::NotFound) =>
        {
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

/// A branch whose tip aprd has committed.
pub struct OwnBranch {
    pub name: String,
    pub commit: String,
    pub parent: String,
    /// Whether the parent is a snapshot of uncommitted work.
    pub is_on_snapshot: bool,
    pub message: String,
    pub committed_at_ms: u64,
}

pub fn own_branches(root: &Path) -> Result<Vec<OwnBranch>> {
    let (repository, author) = (open(root)?, signature(Time::new(0, 0))?);
    let is_own = |commit: &Commit| commit.committer().email_bytes() == author.email_bytes();
    let own = |reference: Reference| {
        let commit = reference.peel_to_commit().ok().filter(is_own)?;
        let parent = commit.parent(0).ok()?;
        Some(OwnBranch {
            name: String::from_utf8_lossy(reference.shorthand_bytes()).into_owned(),
            commit: commit.id().to_string(),
            parent: parent.id().to_string(),
            is_on_snapshot: is_own(&parent) && parent.parent_count() > 0,
            message: String::from_utf8_lossy(commit.message_bytes()).into_owned(),
            committed_at_ms: commit.time().seconds().unsigned_abs() * 1000,
        })
    };
    Ok(repository.references_glob("refs/heads/aprd*")?.flatten().filter_map(own).collect())
}

pub fn branch_points_at(root: &Path, name: &str, commit: &str) -> bool {
    let target = open(root).and_then(|repository| Ok(repository.refname_to_id(&full_name(name))?));
    target.is_ok_and(|target| target.to_string() == commit)
}

/// Whether any worktree has the branch checked out, or is rebasing or bisecting it.
fn is_in_use(repository: &Repository, name: &str) -> bool {
    let common = repository.commondir();
    let linked =
        fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten().map(|entry| entry.path());
    linked.chain([common.to_owned()]).any(|folder| {
        ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"].iter().any(|file| {
            let text = fs::read_to_string(folder.join(file)).unwrap_or_default();
            text.trim().trim_start_matches("ref: ").trim_start_matches("refs/heads/") == name
        })
    })
}

fn full_name(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

impl OwnBranch {
    /// The value of a trailer of its commit's message.
    pub fn trailer(&self, name: &str) -> Option<String> {
        let trailers = git2::message_trailers_strs(&self.message).ok()?;
        trailers.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
    }
}
