//! Builds the user's own code in a worktree, to learn what fails and how the tests are run.

use std::time::Instant;

use anyhow::Result;
use aprd_api::Snapshot;
use aprd_build::Built;
use aprd_engine::Build;
use aprd_git::{LocalFiles, Worktree};

use super::project_build::ProjectBuild;
use crate::builds;
use crate::queue::{Job, JobSpec};
use crate::service::Service;

/// Builds again, with a wider snapshot and its local files, if the build names sources that the first left out.
pub fn build_snapshot(
    service: &Service,
    job: &Job,
    build: &ProjectBuild,
    tests: &[String],
    snapshot: &mut Snapshot,
    local_files: &mut LocalFiles,
) -> Result<(Worktree, Built)> {
    let (root, started) = (job.root(), Instant::now());
    let JobSpec { source_roots, invocation, options, settings, .. } = &job.spec;
    // A request may have waited in the queue while those files were edited.
    snapshot.left_out_digest.clone_from(&local_files.digest);
    let mut worktree = build.worktree(&snapshot.commit, local_files)?;
    let mut built = build.run_unpatched(worktree.path(), tests)?;

    let roots = builds::source_roots(&built.run, worktree.path(), root);
    if roots.iter().any(|root| !source_roots.contains(root)) {
        let (wider, _) = service.snapshot(root, &roots, &invocation.environment)?;
        // Compared with a narrow snapshot of the same moment, so that an edit is not taken for a missed file.
        if !wider.has_the_files_of(&aprd_git::snapshot(root, source_roots, &invocation.environment)?) {
            for file in &wider.left_out {
                job.redactor.learn_file(&root.join(file));
            }
            *local_files = LocalFiles::read(root, &wider.left_out, &options.copy)?;
            worktree.set_local_files(local_files);
            worktree.switch_to(&wider.commit)?;
            *snapshot = wider;
            built = build.run_unpatched(worktree.path(), tests)?;
        }
    }
    built.errors = built.errors.replace(&*worktree.path().to_string_lossy(), &root.to_string_lossy());
    if started.elapsed() >= settings.build_limit() {
        built.errors += "\nIf a test hangs, give --test-timeout. \
            If the build is slow, raise `build_timeout` in aprd.toml.";
    }
    Ok((worktree, built))
}
