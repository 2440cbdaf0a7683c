//! Running the project's own build in a worktree, and making sense of its description.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{TestResult, TestRun, TestTask};
use aprd_build::{Built, Project};
use aprd_engine::{Build, BuildVerdict};
use aprd_host::{Cancel, Folders};

use crate::job::{Order, Work};
use crate::settings::Settings;

pub struct ProjectBuild<'a> {
    folders: &'a Folders,
    order: &'a Order,
    only_tasks: OnceLock<Vec<String>>,
}

impl<'a> ProjectBuild<'a> {
    pub fn new(folders: &'a Folders, order: &'a Order) -> Self {
        let only_tasks = match &order.work {
            Work::ConfirmRest { only_tasks, .. } => OnceLock::from(only_tasks.clone()),
            _ => OnceLock::new(),
        };
        Self { folders, order, only_tasks }
    }

    /// Empty while the whole project is built.
    pub fn only_tasks(&self) -> &[String] {
        self.only_tasks.get().map_or(&[], Vec::as_slice)
    }

    pub fn run(&self, worktree: &Path, tests: &[String], cancel: &Cancel) -> Result<Built> {
        let Order { invocation, repair, settings, .. } = self.order;
        let job = aprd_build::Job {
            invocation,
            repository: &repair.project,
            worktree,
            tasks: self.only_tasks(),
            tests,
            limit: settings.build_limit(),
            test_limit: settings.test_timeout.map(Duration::from_secs),
        };
        let mut built = aprd_build::run_tests(self.folders, &job, cancel)?;
        let blames_git = built
            .errors
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| ["git", "jgit", "grgit"].contains(&word));
        if !built.completed && blames_git && worktree.join(".git").is_file() {
            aprd_git::stand_alone(&repair.project, worktree)?;
            built = aprd_build::run_tests(self.folders, &job, cancel)?;
        }
        let has_run = |name: &String| built.run.tasks.iter().any(|task| task.name == *name);
        let opted_in: Vec<String> = settings.tasks.iter().filter(|name| !has_run(name)).cloned().collect();
        if built.completed && !opted_in.is_empty() {
            let mut more =
                aprd_build::run_tests(self.folders, &aprd_build::Job { tasks: &opted_in, ..job }, cancel)?;
            built.run.modules.retain(|module| more.run.modules.iter().all(|other| other.name != module.name));
            more.run.modules.append(&mut built.run.modules);
            more.run.tasks.append(&mut built.run.tasks);
            built = more;
        }
        Ok(built)
    }
}

impl Build for ProjectBuild<'_> {
    fn test(&self, worktree: &Path, classes: &[String], cancel: &Cancel) -> Result<BuildVerdict> {
        let Built { run, completed, errors } = self.run(worktree, classes, cancel)?;
        Ok(BuildVerdict { results: all_results(&run, &self.order.settings), completed, errors })
    }

    fn narrow(&self) -> bool {
        let tasks = self.order.work.described_tasks();
        !tasks.is_empty() && self.only_tasks.set(tasks.iter().map(|task| task.name.clone()).collect()).is_ok()
    }
}

pub fn all_results(run: &TestRun, settings: &Settings) -> Vec<TestResult> {
    run.tasks
        .iter()
        .flat_map(|task| &task.results)
        .filter(|result| !settings.ignores(result))
        .cloned()
        .collect()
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
    run.tasks.iter().all(is_unfiltered)
        && Project::detect(&run.invocation.directory, root).is_ok_and(every_module_ran)
}

pub fn is_unfiltered(task: &TestTask) -> bool {
    task.filters.command_line.is_empty() && !task.results.is_empty()
}

fn relative(path: &Path, base: &Path) -> Option<PathBuf> {
    let strip = |path: &Path| path.strip_prefix(base).ok().map(Path::to_owned);
    strip(path).or_else(|| strip(&path.canonicalize().ok()?))
}
