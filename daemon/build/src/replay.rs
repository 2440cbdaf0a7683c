//! Runs a build's tests again, in a worktree.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{BuildTool, Invocation, TestResult, TestRun};
use aprd_host::guard::{Access, Attempt, Guard, Post};
use aprd_host::process;
use aprd_host::{Cancel, Folders, now_ms};

use crate::guarded::GuardedBuild;
use crate::relocate::relocate;
use crate::request::BuildRequest;
use crate::watchdog::Watchdog;
use crate::{Resolver, fill_results, gradle, maven, output, plugin, tool};

#[derive(Clone, Copy, Debug)]
pub struct BuildJob<'a> {
    pub invocation: &'a Invocation,
    /// What the invocation's paths lie under.
    pub repository: &'a Path,
    /// Where to run instead.
    pub worktree: &'a Path,
    /// Names of test tasks; empty means every unit-test task.
    pub tasks: &'a [String],
    /// Globs as in `Options::tests`; empty means all.
    pub tests: &'a [String],
    pub limit: Duration,
    /// Fails a test that takes longer, even one that spins.
    pub test_limit: Option<Duration>,
    /// Puts the project's code under the guard, which allows only this outside the worktree.
    pub guarded: Option<&'a [Access]>,
}

impl<'a> BuildJob<'a> {
    /// Every unit test, for up to an hour.
    pub fn new(invocation: &'a Invocation, repository: &'a Path, worktree: &'a Path) -> Self {
        let limit = Duration::from_secs(3600);
        Self {
            invocation,
            repository,
            worktree,
            tasks: &[],
            tests: &[],
            limit,
            test_limit: None,
            guarded: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Built {
    /// As the plugin described it, with fresh results and paths under the worktree.
    pub run: TestRun,
    /// False after a compile error, a crash or the time limit. Failing tests alone leave it true.
    pub completed: bool,
    /// Why it is not completed.
    pub errors: String,
    /// What the guard denied.
    pub attempts: Vec<Attempt>,
}

impl Built {
    /// Takes in a further build of the same worktree. Of a test that both ran, the first result counts.
    pub fn absorb(&mut self, more: Self) {
        for mut task in more.run.tasks {
            match self.run.tasks.iter_mut().find(|known| known.name == task.name) {
                Some(known) => {
                    let seen: HashSet<String> = known.results.iter().map(TestResult::id).collect();
                    known
                        .results
                        .extend(task.results.drain(..).filter(|result| !seen.contains(&result.id())));
                }
                None => self.run.tasks.push(task),
            }
        }
        for module in more.run.modules {
            if self.run.modules.iter().all(|known| known.name != module.name) {
                self.run.modules.push(module);
            }
        }
        self.run.tasks_not_run.retain(|name| self.run.tasks.iter().all(|task| task.name != *name));
        self.attempts.extend(more.attempts);
        (self.completed, self.errors) = (more.completed, more.errors);
    }
}

/// Goes on past failing tests, never takes a test task as up to date, and never notifies the daemon.
pub fn run_tests(folders: &Folders, job: &BuildJob, cancel: &Cancel) -> Result<Built> {
    let mut invocation = relocate(job.invocation, job.repository, job.worktree);
    if !invocation.executable.is_file() {
        invocation.executable = tool::on_path(invocation.tool, &invocation.environment)?;
    }
    if !invocation.directory.is_dir() {
        let errors = format!("The commit has no folder {}.", job.invocation.directory.display());
        let run = TestRun { version: aprd_api::VERSION, invocation, ..TestRun::default() };
        return Ok(Built { run, completed: false, errors, attempts: Vec::new() });
    }
    let jar = plugin::jar(folders, &invocation, cancel)?;
    let mut request = BuildRequest::new(folders, &invocation.directory)?;
    request.fields.set_list("task", job.tasks);
    let watchdog = Watchdog::attach(folders, &invocation, job.test_limit, &mut request)?;
    let mut command = match invocation.tool {
        BuildTool::Gradle => gradle::test_command(folders, &invocation, job, &jar, &mut request)?,
        BuildTool::Maven => maven::test_command(&invocation, job, &jar, &mut request),
    };
    let mut post = None;
    if let Some(allowed) = job.guarded {
        let resolver = Resolver::new(folders, Some(job.invocation)).cancelled_by(cancel);
        let guard = Guard::build(folders, &resolver, &tool::jdk(&invocation)?)?;
        let build = GuardedBuild { invocation: &invocation, worktree: job.worktree, log: &watchdog.log };
        post = Some(build.post(&guard, allowed, &mut request, &mut command)?);
    }
    request.attach_to(&mut command)?;

    let started_at_ms = now_ms();
    let finished = process::run(&mut command, job.limit, cancel);
    gradle::remove_logs(folders, &invocation);
    let finished = finished?;
    // An answer that the time limit cut short is no answer.
    let described: Option<TestRun> = if finished.status.is_some() { request.answer()? } else { None };
    if invocation.tool == BuildTool::Gradle && finished.status.is_some() && described.is_none() {
        let users_own = Some(job.invocation).filter(|own| own.executable.is_file());
        tool::require_supported(users_own.unwrap_or(&invocation), cancel)?;
    }
    let name = tool::name(invocation.tool);
    let explanation = || output::explanation(&finished.output, &invocation);
    let lost_a_jvm = invocation.tool == BuildTool::Maven
        && output::without_colours(&finished.output).lines().any(maven::tells_of_a_lost_jvm);
    let mut errors = if finished.status.is_none() {
        format!("{name} was stopped after {} s. Its last lines:\n{}", job.limit.as_secs(), explanation())
    } else if (!finished.succeeded() || lost_a_jvm) && !watchdog.has_halted() {
        format!("{name} failed:\n{}", explanation())
    } else if described.is_none() {
        format!("{name} ran no Java test task. Its last lines:\n{}", explanation())
    } else {
        String::new()
    };
    let mut run = TestRun {
        version: aprd_api::VERSION,
        invocation,
        started_at_ms,
        finished_at_ms: now_ms(),
        ..described.unwrap_or_default()
    };
    if let (Err(unreadable), true) = (fill_results(&mut run), errors.is_empty()) {
        errors = unreadable.to_string();
    }
    watchdog.add_failures(&mut run);
    if post.as_ref().is_some_and(|post| !post.has_started())
        && run.tasks.iter().any(|task| !task.results.is_empty())
    {
        errors = format!("{name} started the test JVM without aprd's guard, so its results do not count.");
    }
    let attempts = post.as_mut().map(Post::take_attempts).transpose()?.unwrap_or_default();
    Ok(Built { run, completed: errors.is_empty(), errors, attempts })
}
