//! Running the project's own build in a worktree, with every test that has a say.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;
use aprd_api::{BuildTool, Module, TestRun};
use aprd_build::{BuildJob, Built};
use aprd_engine::{Build, BuildVerdict};
use aprd_git::{LocalFiles, Worktree};
use aprd_host::guard::Access;
use aprd_host::{Cancel, Folders, lock};

use super::worktrees::Worktrees;
use crate::builds;
use crate::queue::{Job, JobSpec, Work};
use crate::service::Service;

pub struct ProjectBuild<'a> {
    folders: &'a Folders,
    job: &'a Job,
    worktrees: Worktrees<'a>,
    only_tasks: OnceLock<Vec<String>>,
    /// The tests under repair.
    targets: Mutex<Vec<String>>,
}

impl<'a> ProjectBuild<'a> {
    pub fn new(service: &'a Service, job: &'a Job) -> Self {
        let only_tasks = match &job.spec.work {
            Work::ConfirmRest { only_tasks, .. } => OnceLock::from(only_tasks.clone()),
            _ => OnceLock::new(),
        };
        let (worktrees, targets) =
            (Worktrees::new(service, job), Mutex::new(job.spec.repair.failing_tests.clone()));
        Self { folders: &service.folders, job, worktrees, only_tasks, targets }
    }

    /// Empty while the whole project is built.
    pub fn only_tasks(&self) -> &[String] {
        self.only_tasks.get().map_or(&[], Vec::as_slice)
    }

    pub fn set_targets(&self, tests: &[String]) {
        *lock(&self.targets) = tests.to_vec();
    }

    /// For the user's own code, which runs as it would in their terminal.
    pub fn run_unpatched(&self, worktree: &Path, tests: &[String]) -> Result<Built> {
        self.run(self.build_job(worktree, tests), &self.job.cancel)
    }

    fn build_job<'b>(&'b self, worktree: &'b Path, tests: &'b [String]) -> BuildJob<'b> {
        let JobSpec { invocation, repair, settings, .. } = &self.job.spec;
        BuildJob {
            invocation,
            repository: &repair.project,
            worktree,
            tasks: self.only_tasks(),
            tests,
            limit: settings.build_limit(),
            test_limit: settings.test_timeout.map(Duration::from_secs),
            guarded: None,
        }
    }

    fn run(&self, job: BuildJob, cancel: &Cancel) -> Result<Built> {
        let mut built = self.run_once(&job, cancel)?;
        let blames_git = built
            .errors
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| ["git", "jgit", "grgit"].contains(&word));
        if !built.completed && blames_git && job.worktree.join(".git").is_file() {
            aprd_git::stand_alone(job.repository, job.worktree)?;
            built = self.run_once(&job, cancel)?;
        }
        let missed = self.missed_tasks(&built.run, job.worktree);
        if built.completed && !missed.is_empty() {
            built.absorb(self.run_once(&BuildJob { tasks: &missed, ..job }, cancel)?);
        }
        Ok(built)
    }

    fn run_once(&self, job: &BuildJob, cancel: &Cancel) -> Result<Built> {
        let built = aprd_build::run_tests(self.folders, job, cancel);
        self.worktrees.note_build(job.worktree, built.as_ref().ok());
        let mut built = built?;
        let redactor = &self.job.redactor;
        redactor.learn_tasks(&built.run);
        for task in &mut built.run.tasks {
            redactor.results(&mut task.results);
        }
        redactor.text(&mut built.errors);
        Ok(built)
    }

    /// Those that the user opted in, and the unit tests of included builds, which Gradle's `test` does not select.
    fn missed_tasks(&self, run: &TestRun, worktree: &Path) -> Vec<String> {
        let mut wanted: BTreeSet<_> = self.job.spec.settings.tasks.iter().cloned().collect();
        if run.invocation.tool == BuildTool::Gradle && self.only_tasks().is_empty() {
            let patchable = run.modules.iter().filter(|module| module.directory.starts_with(worktree));
            wanted.extend(patchable.map(unit_test_task).filter(|task| run.tasks_not_run.contains(task)));
            let described = self.job.spec.work.described_run().into_iter().flat_map(|run| &run.tasks);
            let is_included = |name: &String| name.ends_with(":test") && *name != ":test";
            let is_excluded =
                |name: &String| run.invocation.arguments.iter().any(|it| it.ends_with(&format!("={name}")));
            wanted.extend(
                described
                    .map(|task| task.name.clone())
                    .filter(|name| is_included(name) && !is_excluded(name)),
            );
        }
        wanted.into_iter().filter(|name| run.tasks.iter().all(|task| task.name != *name)).collect()
    }

    fn lacks_a_target(&self, run: &TestRun) -> bool {
        let results = || run.tasks.iter().flat_map(|task| &task.results);
        let has_run =
            |target: &String| results().any(|result| result.class == *target || result.id() == *target);
        !lock(&self.targets).iter().all(has_run)
    }
}

impl Build for ProjectBuild<'_> {
    fn worktree(&self, commit: &str, local_files: &LocalFiles) -> Result<Worktree> {
        self.worktrees.open(commit, local_files)
    }

    fn keep(&self, worktree: Worktree) {
        if let Err(error) = self.worktrees.keep(worktree) {
            tracing::warn!("cannot keep the build for the next repair: {error:#}");
        }
    }

    fn test(&self, worktree: &Path, classes: &[String], cancel: &Cancel) -> Result<BuildVerdict> {
        let JobSpec { invocation, options, settings, .. } = &self.job.spec;
        let allowed = Access::all(&options.allow, options.host_network)?;
        let as_asked = BuildJob { guarded: Some(&allowed), ..self.build_job(worktree, classes) };
        let whole = aprd_build::without_filters(invocation);
        let mut built =
            self.run(BuildJob { invocation: whole.as_ref().unwrap_or(invocation), ..as_asked }, cancel)?;
        // A filter can also bring in tests that the build leaves out by default.
        if whole.is_some() && built.completed && self.lacks_a_target(&built.run) {
            built.absorb(self.run(as_asked, cancel)?);
        }

        let Built { run, completed, errors, attempts } = built;
        let exclusions = aprd_build::exclusions(invocation);
        let excluded = (!exclusions.is_empty())
            .then(|| format!("The tests under {} were not run.", exclusions.join(" and ")));
        let omissions = [builds::tasks_not_run(&run), excluded, aprd_build::unreported_scenarios(&run)];
        let omissions = omissions.into_iter().flatten().collect();
        Ok(BuildVerdict {
            results: builds::all_results(&run, settings),
            completed,
            errors,
            attempts,
            omissions,
        })
    }

    fn narrow(&self) -> bool {
        let Some(run) = self.job.spec.work.described_run() else { return false };
        let patchable = run.modules.iter().filter(|module| module.directory.starts_with(self.job.root()));
        let tasks = run
            .tasks
            .iter()
            .map(|task| task.name.clone())
            .chain(patchable.filter(|module| !module.is_multi_release).map(unit_test_task));
        self.only_tasks.set(tasks.collect::<BTreeSet<_>>().into_iter().collect()).is_ok()
    }
}

fn unit_test_task(module: &Module) -> String {
    format!("{}:test", module.name.trim_end_matches(':'))
}
