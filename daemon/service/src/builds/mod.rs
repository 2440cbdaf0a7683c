//! Making sense of a build's description.

mod secrets;
mod seen;

pub use secrets::redactor;
pub use seen::{SeenRun, SeenRuns, left_out_digest, other_inputs};

use std::path::{Path, PathBuf};

use aprd_api::{TestResult, TestRun, TestTask};
use aprd_build::Project;

use crate::settings::Settings;

/// What the last repair left of its worktree.
pub struct KeptBuild {
    pub checkout: aprd_git::Checkout,
    /// Maven does not notice that its classes came from another JDK or profile.
    pub invocation_digest: String,
}

pub fn all_results(run: &TestRun, settings: &Settings) -> Vec<TestResult> {
    results_of(run.tasks.iter(), settings)
}

pub fn results_of<'a>(tasks: impl Iterator<Item = &'a TestTask>, settings: &Settings) -> Vec<TestResult> {
    tasks.flat_map(|task| &task.results).filter(|result| !settings.ignores(result)).cloned().collect()
}

/// Names a task's history after its report folder: the one thing that a plugin, the watcher and a
/// build in a worktree all know.
pub fn suite_name(task: &TestTask, checkout: &Path) -> String {
    task.report_dirs
        .first()
        .and_then(|folder| suite_of(folder, checkout))
        .unwrap_or_else(|| task.name.clone())
}

pub fn suite_of(report_dir: &Path, checkout: &Path) -> Option<String> {
    Some(relative(report_dir, checkout)?.to_string_lossy().into_owned())
}

/// The source and resource roots that `run` names under `checkout`, as paths under `root`.
pub fn source_roots(run: &TestRun, checkout: &Path, root: &Path) -> Vec<PathBuf> {
    let roots = run.modules.iter().flat_map(|module| module.source_roots.iter().chain(&module.other_roots));
    roots.filter_map(|folder| Some(root.join(relative(folder, checkout)?))).collect()
}

/// Whether a run that aprd did not start is known to have run every unit test.
pub fn is_complete(run: &TestRun, root: &Path) -> bool {
    let ran = |folder: &PathBuf| {
        let suite = suite_of(folder, root);
        run.tasks.iter().any(|task| Some(suite_name(task, root)) == suite)
    };
    let every_module_ran =
        |project: Project| Project { tool: run.invocation.tool, ..project }.report_dirs().iter().all(ran);
    run.tasks.iter().all(|task| is_unfiltered(run, task))
        && Project::detect(&run.invocation.directory, root).is_ok_and(every_module_ran)
}

pub fn describes_an_unfiltered_task(run: &TestRun) -> bool {
    run.tasks.iter().any(|task| is_unfiltered(run, task) && !task.class_path.is_empty())
}

pub fn is_unfiltered(run: &TestRun, task: &TestTask) -> bool {
    task.filters.command_line.is_empty()
        && !task.results.is_empty()
        && !aprd_build::is_filtered(&run.invocation)
}

/// A sentence on the test tasks that aprd's build left out, if there are any.
pub fn tasks_not_run(run: &TestRun) -> Option<String> {
    let first = run.tasks_not_run.first()?;
    Some(format!(
        "Not run: {}. To include a task, list it in aprd.toml, as in `tasks = [\"{}\"]`.",
        run.tasks_not_run.join(", "),
        if first.starts_with(':') { first } else { ":integration-test" }
    ))
}

fn relative(path: &Path, base: &Path) -> Option<PathBuf> {
    let strip = |path: &Path| path.strip_prefix(base).ok().map(Path::to_owned);
    strip(path).or_else(|| strip(&path.canonicalize().ok()?))
}
