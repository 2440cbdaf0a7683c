//! Reads past commits, to learn from them.

use std::path::Path;

use anyhow::Result;
use aprd_api::NamedCommit;
use git2::{Commit, Delta, Repository, TreeWalkMode, TreeWalkResult};

use crate::repository::{find_commit, head_commit, open};

/// Anything larger was generated.
const MAX_FILE_BYTES: usize = 1 << 20;

const MAX_COMMITS_SEARCHED: usize = 2000;

pub struct History(Repository);

/// What a commit changed in the files that it neither added nor removed.
pub struct Revised {
    pub subject: String,
    /// Each file's text before and after.
    pub files: Vec<[String; 2]>,
}

impl History {
    pub fn open(root: &Path) -> Result<Self> {
        open(root).map(Self)
    }

    /// HEAD and its ancestors, newest first, as far as they can be read.
    pub fn commits(&self) -> Result<impl Iterator<Item = String>> {
        let mut walk = self.0.revwalk()?;
        walk.push_head()?;
        Ok(walk.map_while(Result::ok).map(|id| id.to_string()))
    }

    /// `None` for a merge, a first commit, or one that changed more than `most` wanted files.
    pub fn revised_by(
        &self,
        commit: &str,
        is_wanted: fn(&str) -> bool,
        most: usize,
    ) -> Result<Option<Revised>> {
        let commit = find_commit(&self.0, commit)?;
        if commit.parent_count() != 1 {
            return Ok(None);
        }
        self.revised(&commit.parent(0)?, &commit, is_wanted, most)
    }

    pub fn revised_between(
        &self,
        from: &str,
        to: &str,
        is_wanted: fn(&str) -> bool,
        most: usize,
    ) -> Result<Option<Revised>> {
        self.revised(&find_commit(&self.0, from)?, &find_commit(&self.0, to)?, is_wanted, most)
    }

    /// Whether `commit` is `other` or comes after it.
    pub fn includes(&self, commit: &str, other: &str) -> Result<bool> {
        let [commit, other] = [find_commit(&self.0, commit)?.id(), find_commit(&self.0, other)?.id()];
        Ok(commit == other || self.0.graph_descendant_of(commit, other)?)
    }

    /// The newest commit after `since`, up to `head`, with which a file came to be as `holds` wants it.
    pub fn commit_that_made(
        &self,
        path: &str,
        [since, head]: [&str; 2],
        holds: impl Fn(&str) -> bool,
    ) -> Result<Option<NamedCommit>> {
        let holds_in = |commit: &Commit| {
            let blob = commit
                .tree()
                .ok()?
                .get_path(Path::new(path))
                .and_then(|it| self.0.find_blob(it.id()))
                .ok()?;
            holds(&aprd_host::decode(blob.content())).then_some(())
        };
        let (head, mut walk) = (find_commit(&self.0, head)?, self.0.revwalk()?);
        if holds_in(&head).is_none() {
            return Ok(None);
        }
        walk.push(head.id())?;
        walk.hide(find_commit(&self.0, since)?.id())?;
        let mut commits = walk.map_while(|id| self.0.find_commit(id.ok()?).ok()).take(MAX_COMMITS_SEARCHED);
        let found = commits
            .find(|it| holds_in(it).is_some() && it.parents().all(|parent| holds_in(&parent).is_none()));
        Ok(found.map(|commit| NamedCommit {
            id: commit.id().to_string(),
            subject: String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into_owned(),
            author: String::from_utf8_lossy(commit.author().name_bytes()).into_owned(),
        }))
    }

    pub fn paths_in_head(&self, is_wanted: fn(&str) -> bool) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        head_commit(&self.0)?.tree()?.walk(TreeWalkMode::PreOrder, |folder, entry| {
            paths.extend(
                Some(format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes())))
                    .filter(|path| is_wanted(path)),
            );
            TreeWalkResult::Ok
        })?;
        Ok(paths)
    }

    fn revised(
        &self,
        from: &Commit,
        to: &Commit,
        is_wanted: fn(&str) -> bool,
        most: usize,
    ) -> Result<Option<Revised>> {
        let diff = self.0.diff_tree_to_tree(Some(&from.tree()?), Some(&to.tree()?), None)?;
        let deltas: Vec<_> = diff
            .deltas()
            .filter(|delta| {
                delta.status() == Delta::Modified
                    && delta.new_file().path().and_then(Path::to_str).is_some_and(is_wanted)
            })
            .collect();
        if deltas.len() > most {
            return Ok(None);
        }
        let mut files = Vec::new();
        for delta in deltas {
            let blobs = [self.0.find_blob(delta.old_file().id())?, self.0.find_blob(delta.new_file().id())?];
            if blobs.iter().all(|blob| blob.size() <= MAX_FILE_BYTES) {
                files.push(blobs.map(|blob| aprd_host::decode(blob.content()).into_owned()));
            }
        }
        Ok(Some(Revised {
            subject: String::from_utf8_lossy(to.summary_bytes().unwrap_or_default()).into_owned(),
            files,
        }))
    }
}
