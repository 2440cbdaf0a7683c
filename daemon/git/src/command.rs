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
    let listed = ask(root, environment, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    Ok(listed.split(|byte| *byte == 0).map(|path| path_of(path).to_owned()).collect())
}

/// The files of source code and Cucumber's scenarios that git does not ignore, relative to `root`.
pub fn source_files(root: &Path, environment: &Values) -> Result<Vec<PathBuf>> {
    let listed = ask(root, environment, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    let is_source =
        |path: &&Path| may_be_committed(path, false) || path.extension() == Some("feature".as_ref());
    Ok(listed.split(|byte| *byte == 0).map(path_of).filter(is_source).map(Path::to_owned).collect())
}

/// Whether git works in a repository of another user's.
pub(crate) fn trusts(folder: &Path) -> bool {
    ask(folder, &Values::default(), &["rev-parse", "--git-dir"]).is_ok()
}

/// An empty `environment` stands for this process's.
fn ask(folder: &Path, environment: &Values, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut git = Command::new("git");
    if !environment.0.is_empty() {
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.envs(environment.0.iter().filter(|(name, _)| *name != "PATH"));
    }
    // A build that a git hook starts has these, and they may name another repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"] {
        git.env_remove(variable);
    }
    git.args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(arguments);
    let output = git.current_dir(folder).stdin(Stdio::null()).output().map_err(|error| {
        UserError::setup(format!("Cannot run git: {error}."), "Install git, and put it on the PATH.")
    })?;
    if !output.status.success() {
        let cause = format!("git cannot list the files: {}", String::from_utf8_lossy(&output.stderr).trim());
        return Err(UserError::setup(cause, "Make `git status` work in the project.").into());
    }
    Ok(output.stdout)
}
