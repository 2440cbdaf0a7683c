//! Questions that only git itself can answer, since libgit2 reads less of the configuration.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use aprd_api::Values;
use aprd_host::UserError;

use crate::repository::path_of;
use crate::uncommitted::may_be_committed;

/// The untracked files that git does not ignore, for a user with this `environment`.
pub(crate) fn unignored_files(root: &Path, environment: &Values) -> Result<BTreeSet<PathBuf>> {
    list_files(root, environment, &["--others"])
}

/// The files of source code and Cucumber's scenarios that git does not ignore, relative to `root`.
pub fn source_files(root: &Path, environment: &Values) -> Result<Vec<PathBuf>> {
    let is_source =
        |path: &PathBuf| may_be_committed(path, false) || path.extension() == Some("feature".as_ref());
    Ok(list_files(root, environment, &["--cached", "--others"])?.into_iter().filter(is_source).collect())
}

fn list_files(root: &Path, environment: &Values, kinds: &[&str]) -> Result<BTreeSet<PathBuf>> {
    let listed = output(git(root, environment).args(["ls-files", "-z", "--exclude-standard"]).args(kinds))?
        .map_err(|error| {
        UserError::setup(
            format!("git cannot list the files: {error}"),
            "Make `git status` work in the project.",
        )
    })?;
    Ok(listed.split(|byte| *byte == 0).map(|path| path_of(path).to_owned()).collect())
}

/// Whether git works in a repository of another user's.
pub(crate) fn trusts(folder: &Path) -> bool {
    matches!(output(git(folder, &Values::default()).args(["rev-parse", "--git-dir"])), Ok(Ok(_)))
}

/// An empty `environment` stands for this process's.
pub(crate) fn git(folder: &Path, environment: &Values) -> Command {
    let mut git = Command::new("git");
    if !environment.0.is_empty() {
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.envs(environment.0.iter().filter(|(name, _)| *name != "PATH"));
    }
    // A build that a git hook starts has these, and they may name another repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"] {
        git.env_remove(variable);
    }
    git.args(["--no-optional-locks", "-c", "core.fsmonitor="]).current_dir(folder).stdin(Stdio::null());
    git
}

/// What it printed, or else what it complained of.
pub(crate) fn output(git: &mut Command) -> Result<Result<Vec<u8>, String>> {
    let output = git.output().map_err(|error| {
        UserError::setup(format!("Cannot run git: {error}."), "Install git, and put it on the PATH.")
    })?;
    Ok(if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    })
}
