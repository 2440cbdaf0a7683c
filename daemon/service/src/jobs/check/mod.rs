//! A check: in the warm workers where they can tell, and otherwise through the build.

mod baseline;
mod report;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{
    CheckReport, CheckVerdict, FailedTest, JobProgress, Options, Repair, Snapshot, TestOutcome, TestResult,
};
use aprd_build::{Built, Resolver};
use aprd_engine::{
    Build, BuildDescription, BuildVerdict, CheckEngine, CheckInput, Checked, CheckedTask, Context,
};
use aprd_git::LocalFiles;
use aprd_host::{Cancel, Cancelled, Folders, UserError};

use super::project_build::ProjectBuild;
use super::snapshot_build::build_snapshot;
use crate::builds;
use crate::builds::{SeenRun, left_out_digest, other_inputs};
use crate::queue::{Job, JobSpec, Work};
use crate::recovery::remove_stale_worktrees;
use crate::service::Service;
use baseline::Baseline;

pub struct Checker {
    pub engine: CheckEngine,
    baseline: Baseline,
    /// After a check that the build has answered, what would warm the workers up for the next.
    warm_up: Option<(CheckInput, JobSpec)>,
}

struct CheckJob<'a> {
    service: &'a Service,
    job: &'a Job,
    diff: Option<&'a [u8]>,
    snapshot: Snapshot,
    local_files: LocalFiles,
    left_out: String,
}

impl Checker {
    pub fn new(folders: Folders) -> Self {
        Self { engine: CheckEngine::new(folders), baseline: Baseline::default(), warm_up: None }
    }

    pub fn check(&mut self, service: &Service, job: &Job) -> Result<CheckReport> {
        job.cancel.check()?;
        let JobSpec { repair, invocation, options, work: Work::Check { diff, .. }, .. } = &job.spec else {
            unreachable!("it is a check")
        };
        service.folders.require_space()?;
        self.warm_up = None;
        self.baseline.catch_up(service, job.root(), &invocation.directory.canonicalize()?)?;
        let mut check = CheckJob {
            service,
            job,
            diff: diff.as_deref(),
            snapshot: repair.snapshot.clone(),
            local_files: LocalFiles::read(job.root(), &repair.snapshot.left_out, &options.copy)?,
            left_out: left_out_digest(job.root(), &repair.snapshot)?,
        };
        let mut report = match check.in_workers(&self.baseline, &mut self.engine, &options.tests)? {
            Checked::Report(report) => report,
            Checked::NeedsBuild(reason) => self.after_a_build(&mut check, reason)?,
        };
        if report.tests_run + report.tests_not_run == 0
            && report.verdict == CheckVerdict::Passed
            && !options.tests.is_empty()
        {
            let cause = format!("No test matches {}.", options.tests.join(", "));
            return Err(
                UserError::usage(cause, "Give a glob over class names, with an optional #method.").into()
            );
        }
        report::redact(&mut report, &job.redactor);
        Ok(report)
    }

    /// Has the workers run every test class once, so that the next check knows what each one uses.
    pub fn warm_up(&mut self, service: &Service, cancel: &Cancel) -> Result<()> {
        let Some((input, spec)) = self.warm_up.take() else { return Ok(()) };
        let local_files =
            LocalFiles::read(&spec.repair.project, &spec.repair.snapshot.left_out, &spec.options.copy)?;
        let job = Job::new(spec, None);
        match run(service, &mut self.engine, &job, &input, &local_files, cancel) {
            Err(error) if !error.is::<Cancelled>() => Err(error),
            _ => Ok(()),
        }
    }

    /// Builds the working tree, which gives this check and later ones a baseline.
    fn after_a_build(&mut self, check: &mut CheckJob<'_>, reason: String) -> Result<CheckReport> {
        let CheckJob { service, job, diff, .. } = *check;
        let (root, JobSpec { options, settings, .. }) = (job.root(), &job.spec);
        job.tell(JobProgress::Remark(format!("{reason} Running the build, after which checks are quick.")));
        remove_stale_worktrees(&service.folders, root);
        let build = ProjectBuild::new(service, job);
        let (worktree, Built { run, completed, errors, .. }) =
            build_snapshot(service, job, &build, &[], &mut check.snapshot, &mut check.local_files)?;
        let results = builds::all_results(&run, settings);
        let omissions = [builds::tasks_not_run(&run), aprd_build::unreported_scenarios(&run)]
            .into_iter()
            .flatten()
            .collect();
        if completed {
            check.left_out = left_out_digest(root, &check.snapshot)?;
            let outputs = BuildDescription::keep_outputs(&service.folders, root, &run, worktree.path())?;
            let seen = SeenRun {
                run: Arc::new(run),
                snapshot: check.snapshot.clone(),
                left_out: check.left_out.clone(),
                is_complete: true,
                kept: None,
            };
            self.baseline.adopt(&seen, root, worktree.path(), outputs)?;
        }
        drop(worktree);

        if completed
            && (diff.is_some() || !options.tests.is_empty())
            && let Checked::Report(report) =
                check.in_workers(&self.baseline, &mut self.engine, &options.tests)?
        {
            return Ok(report);
        }
        if diff.is_some() {
            return check.patch_through_the_build(&build);
        }
        let mut report = report::of_build(
            BuildVerdict { results, completed, errors, attempts: Vec::new(), omissions },
            job,
        )?;
        if completed {
            check.locate_failures(&mut report, &self.baseline, &mut self.engine);
            let spec = JobSpec {
                repair: Repair { snapshot: check.snapshot.clone(), ..job.spec.repair.clone() },
                ..job.spec.clone()
            };
            self.warm_up = check.input(&self.baseline, &[])?.ok().map(|input| (input, spec));
        }
        Ok(report)
    }
}

impl CheckJob<'_> {
    fn in_workers(&self, baseline: &Baseline, engine: &mut CheckEngine, tests: &[String]) -> Result<Checked> {
        match self.input(baseline, tests)? {
            Ok(input) => run(self.service, engine, self.job, &input, &self.local_files, &self.job.cancel),
            Err(reason) => Ok(Checked::NeedsBuild(reason.to_owned())),
        }
    }

    /// What the engine needs, or else why the baseline is of no use.
    fn input(&self, baseline: &Baseline, tests: &[String]) -> Result<Result<CheckInput, &'static str>> {
        let (root, JobSpec { options, settings, .. }) = (self.job.root(), &self.job.spec);
        let commit = self.commit()?;
        let other_inputs = other_inputs(root, &commit, &self.left_out)?;
        let descriptions = match baseline.descriptions(&other_inputs, &options.copy) {
            Ok(descriptions) => descriptions,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut tasks = Vec::new();
        for description in descriptions {
            let history = self
                .service
                .store()
                .suite(root, &builds::suite_name(description.task(), &description.checkout))?;
            let failed =
                description.task().results.iter().filter(|result| result.outcome == TestOutcome::Failed);
            let failed: Vec<String> = failed.map(TestResult::id).collect();
            let last_green = history.last_green(&failed);
            let failing = history.failing_tests().into_iter().cloned().chain(failed).collect();
            let failed_on_this_code = history.failed_on(&commit);
            tasks.push(CheckedTask {
                description,
                known_classes: history.classes,
                failing,
                failed_on_this_code,
                last_green,
            });
        }
        let options = Options { tests: tests.to_vec(), ..options.clone() };
        Ok(Ok(CheckInput {
            project: root.to_owned(),
            tasks,
            commit,
            other_inputs,
            ignored: settings.ignore_tests.clone(),
            options,
            wants_evidence: matches!(self.job.spec.work, Work::Check { wants_evidence: true, .. }),
        }))
    }

    /// The code to check.
    fn commit(&self) -> Result<String> {
        match self.diff {
            Some(diff) => aprd_git::commit_diff(self.job.root(), &self.snapshot, diff),
            None => Ok(self.snapshot.commit.clone()),
        }
    }

    /// Nobody may have read the patch, so the build runs under the guard.
    fn patch_through_the_build(&self, build: &ProjectBuild) -> Result<CheckReport> {
        let worktree = build.worktree(&self.commit()?, &self.local_files)?;
        report::of_build(
            build.test(worktree.path(), &self.job.spec.options.tests, &self.job.cancel)?,
            self.job,
        )
    }

    /// Reports do not say where a test failed, and the workers do. The build's answer stands without them.
    fn locate_failures(&self, report: &mut CheckReport, baseline: &Baseline, engine: &mut CheckEngine) {
        let classes: BTreeSet<&str> =
            report.failures.iter().filter_map(|failure| failure.test.split(['#', '$']).next()).collect();
        let classes: Vec<String> = classes.into_iter().map(str::to_owned).collect();
        if classes.is_empty() {
            return;
        }
        let Ok(Checked::Report(located)) = self.in_workers(baseline, engine, &classes) else { return };
        for failure in &mut report.failures {
            let method = failure.test.split(['(', '[', '{']).next();
            let is_same = |other: &&FailedTest| {
                Some(other.test.as_str()) == method || failure.message.contains(&other.message)
            };
            let alike = located
                .failures
                .iter()
                .filter(is_same)
                .max_by_key(|other| Some(other.test.as_str()) == method);
            (failure.file, failure.line) =
                alike.map_or((None, None), |other| (other.file.clone(), other.line));
        }
    }
}

fn run(
    service: &Service,
    engine: &mut CheckEngine,
    job: &Job,
    input: &CheckInput,
    local_files: &LocalFiles,
    cancel: &Cancel,
) -> Result<Checked> {
    for task in &input.tasks {
        job.redactor.learn_tasks(&task.description.run);
    }
    let artifacts = Resolver::new(&service.folders, Some(&job.spec.invocation)).cancelled_by(cancel);
    engine.check(input, Context { artifacts: &artifacts, cancel, local_files, redactor: &job.redactor })
}
