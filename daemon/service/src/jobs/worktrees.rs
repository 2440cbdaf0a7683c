//! The worktrees of one job. The last one of a repair stays on disk, so that the next repair's builds are incremental.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use aprd_build::Built;
use aprd_git::{LocalFiles, Worktree};
use aprd_host::{Folders, fingerprint, lock};

use crate::builds::KeptBuild;
use crate::queue::{Job, Work};
use crate::service::Service;
use crate::store::without_volatile_variables;

const FOR_REPAIRS: &str = "builds";
const FOR_CHECKS: &str = "check-builds";

pub(super) struct Worktrees<'a> {
    service: &'a Service,
    job: &'a Job,
    opened: Mutex<Vec<PathBuf>>,
    builds: Mutex<HashMap<PathBuf, Builds>>,
}

/// All that ran in one worktree.
#[derive(Default)]
struct Builds {
    report_dirs: Vec<PathBuf>,
    /// One did not run to its end, and may have left reports anywhere, or the guard denied it something.
    has_unsound: bool,
}

impl<'a> Worktrees<'a> {
    pub fn new(service: &'a Service, job: &'a Job) -> Self {
        Self { service, job, opened: Mutex::default(), builds: Mutex::default() }
    }

    pub fn open(&self, commit: &str, local_files: &LocalFiles) -> Result<Worktree> {
        let mut opened = lock(&self.opened);
        let worktree = match self.resume(commit, local_files, opened.is_empty())? {
            Some(worktree) => worktree,
            None => Worktree::create(self.job.root(), &self.free_folder(&opened), commit, local_files)?,
        };
        opened.push(worktree.path().to_owned());
        Ok(worktree)
    }

    /// `None` stands for a build that was stopped or could not start.
    pub fn note_build(&self, worktree: &Path, built: Option<&Built>) {
        let mut all = lock(&self.builds);
        let builds = all.entry(worktree.to_owned()).or_default();
        match built.filter(|built| built.completed && built.attempts.is_empty()) {
            Some(built) => {
                builds.report_dirs.extend(built.run.tasks.iter().flat_map(|task| task.report_dirs.clone()))
            }
            None => builds.has_unsound = true,
        }
    }

    pub fn keep(&self, worktree: Worktree) -> Result<()> {
        let Some(builds) = lock(&self.builds).remove(worktree.path()).filter(|builds| !builds.has_unsound)
        else {
            return Ok(());
        };
        // Reports hold what the tests printed, which no redactor has read.
        for folder in builds.report_dirs.iter().filter(|folder| folder.starts_with(worktree.path())) {
            aprd_git::remove(folder)?;
        }
        let kept = KeptBuild { checkout: worktree.unlink()?, invocation_digest: self.invocation_digest()? };
        *lock(&self.service.kept_build) = Some(kept);
        Ok(())
    }

    fn resume(&self, commit: &str, local_files: &LocalFiles, is_first: bool) -> Result<Option<Worktree>> {
        if self.job.is_check() {
            return Ok(None);
        }
        let wants_a_clean_build = is_first && matches!(self.job.spec.work, Work::Asked { fresh: true });
        let kept = lock(&self.service.kept_build).take();
        match kept {
            Some(kept) if !wants_a_clean_build && kept.invocation_digest == self.invocation_digest()? => {
                kept.checkout.resume(commit, local_files)
            }
            _ => Ok(None),
        }
    }

    /// The same few serve again and again, since Gradle compiles a script anew for each place that it finds it in.
    fn free_folder(&self, opened: &[PathBuf]) -> PathBuf {
        let (root, lane) = (self.job.root(), if self.job.is_check() { FOR_CHECKS } else { FOR_REPAIRS });
        // Builds take their project's name from its folder.
        let name = root.file_name().unwrap_or("root".as_ref());
        let folder =
            |number: usize| self.service.folders.project(root).join(lane).join(number.to_string()).join(name);
        let is_free = |folder: &PathBuf| !folder.canonicalize().is_ok_and(|folder| opened.contains(&folder));
        (0..opened.len()).map(folder).find(is_free).unwrap_or_else(|| folder(opened.len()))
    }

    fn invocation_digest(&self) -> Result<String> {
        let invocation = &self.job.spec.invocation;
        let whole = aprd_build::without_filters(invocation);
        Ok(fingerprint([serde_json::to_vec(&without_volatile_variables(
            whole.as_ref().unwrap_or(invocation),
        ))?]))
    }
}

/// Removes the build that a killed process had kept. No job may be running.
pub fn remove_kept_build(folders: &Folders, root: &Path) {
    if let Err(error) = aprd_git::remove(&folders.project(root).join(FOR_REPAIRS)) {
        tracing::warn!(root = %root.display(), "cannot remove an old build: {error:#}");
    }
}
