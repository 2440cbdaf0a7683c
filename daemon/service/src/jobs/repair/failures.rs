//! Runs the build in a worktree, to learn what fails and how the tests are run.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use aprd_api::{Event, Outcome, Repair, SetAsideReason, Stage, TestOutcome, TestResult, TestRun};
use aprd_build::Built;
use aprd_engine::{Build, BuildDescription, Engine};
use aprd_git::Worktree;
use aprd_host::{UserError, count, lock, now_ms};

use super::{FailingTask, RepairJob};
use crate::builds::{self, SeenRun};
use crate::jobs::snapshot_build::build_snapshot;
use crate::queue::{Described, JobSpec};
use crate::runs::{TaskResults, describe_failures, record_run, set_aside, symptoms};
use crate::service::Role;
use crate::store::{Symptoms, pseudonyms, verdicts};

impl RepairJob<'_> {
    pub fn repair_everything(&self, engine: &mut Engine) -> Result<Vec<Repair>> {
        let spec = &self.job.spec;
        let mut repair = self.job.spec.repair.clone();
        let (worktree, built) = self.build_snapshot(&mut repair)?;
        if !built.completed {
            return Ok(vec![self.end(repair, Outcome::BuildFailed, built.errors)?]);
        }
        let checkout = worktree.path().to_owned();
        self.keep_for_checks(&repair, &built.run, &checkout)?;
        let key = spec.terms(&self.service.folders, &repair.snapshot).request_key(&spec.invocation)?;
        let mut searches = self.record_and_split(&repair, &built.run, &checkout)?;

        let mut repairs = Vec::new();
        if searches.is_empty() {
            repairs.push(self.end_green(repair, &built.run)?);
        }
        let mut worktree = Some(worktree);
        let last = searches.len().saturating_sub(1);
        for (index, mut search) in searches.drain(..).enumerate() {
            if index > 0 {
                self.job.cancel.check()?;
                search.repair.id = self.service.store().next_repair_id()?;
            }
            // Confirmation rebuilds the worktree, whose classes the searches still to come need.
            let lent = worktree.take_if(|_| index == last);
            repairs.push(self.search(engine, search, &checkout, lent)?);
        }
        if let Some(unused) = worktree {
            self.build.keep(unused);
        }
        self.service.store().put_answer(&key, &Symptoms::new(), &repairs)?;
        Ok(repairs)
    }

    /// A check of the edit that follows can then compare it with the code that failed.
    fn keep_for_checks(&self, repair: &Repair, run: &TestRun, checkout: &Path) -> Result<()> {
        if self.service.role != Role::Daemon || self.baseline(run).is_none() {
            return Ok(());
        }
        let (root, snapshot) = (&repair.project, repair.snapshot.clone());
        let outputs = BuildDescription::keep_outputs(&self.service.folders, root, run, checkout)?;
        let (run, left_out) = (Arc::new(run.clone()), builds::left_out_digest(root, &snapshot)?);
        let kept = Some((checkout.to_owned(), outputs));
        let seen = SeenRun { run, snapshot, left_out, is_complete: true, kept };
        lock(&self.service.seen_runs).add(self.job.spec.invocation.directory.canonicalize()?, seen);
        Ok(())
    }

    /// Adds the run to the history, and makes a search of each task that has failures.
    fn record_and_split(&self, repair: &Repair, run: &TestRun, checkout: &Path) -> Result<Vec<FailingTask>> {
        let settings = &self.job.spec.settings;
        let store = self.service.store();
        let mut project = store.project(&repair.project)?;
        project.last_run_at_ms = Some(now_ms());
        project.last_run_on.clone_from(&repair.snapshot.branch);
        store.put_project(&project)?;
        let baseline = self.baseline(run);
        let mut searches = Vec::new();
        for (index, task) in run.tasks.iter().enumerate() {
            let results: Vec<_> =
                task.results.iter().filter(|result| !settings.ignores(result)).cloned().collect();
            let suite = builds::suite_name(task, checkout);
            let mut history = store.suite(&repair.project, &suite)?;
            history.reveal(&pseudonyms::names(&results, &self.job.redactor));
            let task_results = TaskResults {
                root: &repair.project,
                suite: &suite,
                results: &results,
                snapshot: Some(&repair.snapshot),
                is_unfiltered: baseline.is_some(),
            };
            record_run(&self.service.folders, &store, history, task_results)?;

            let failed = with_outcome(&results, TestOutcome::Failed);
            if !failed.is_empty() {
                let mut repair = Repair { task: task.name.clone(), ..repair.clone() };
                describe_failures(&mut repair, &failed);
                let described = Described { run: run.clone(), task: index, baseline: baseline.clone() };
                searches.push(FailingTask { repair, suite, symptoms: symptoms(&failed), described });
            }
        }
        Ok(searches)
    }

    /// Every test's result, if aprd's own `run` was not filtered.
    fn baseline(&self, run: &TestRun) -> Option<Vec<TestResult>> {
        let JobSpec { options, settings, invocation, .. } = &self.job.spec;
        (options.tests.is_empty() && !aprd_build::is_filtered(invocation))
            .then(|| builds::all_results(run, settings))
    }

    fn end_green(&self, mut repair: Repair, run: &TestRun) -> Result<Repair> {
        let JobSpec { options, settings, .. } = &self.job.spec;
        let results = builds::all_results(run, settings);
        let passed = verdicts(&results).len();
        let unreported = aprd_build::unreported_scenarios(run);
        if passed == 0 {
            if let Some(cause) = unreported {
                return Err(UserError::setup(cause, "Use another version of maven-surefire-plugin.").into());
            }
            if let Some(remedy) = builds::tasks_not_run(run).filter(|_| options.tests.is_empty()) {
                return Err(UserError::setup("The build ran no unit tests.", remedy).into());
            }
            return Err(match options.tests.join(", ").as_str() {
                "" => UserError::setup(
                    "The build ran no tests.",
                    "Check that it has JUnit tests, and that they are not skipped or ignored.",
                ),
                patterns => UserError::usage(
                    format!("No test matches {patterns}."),
                    "Give a glob over class names, with an optional #method.",
                ),
            }
            .into());
        }
        let flaky = with_outcome(&results, TestOutcome::Flaky).into_iter().map(TestResult::id);
        set_aside(&mut repair, flaky, SetAsideReason::Flaky);
        let sentences =
            [Some(format!("{} passed.", count(passed, "test"))), builds::tasks_not_run(run), unreported];
        self.end(repair, Outcome::Green, sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    /// For a run that came without a description.
    pub fn repair_reported(&self, engine: &mut Engine, suite: String, symptoms: Symptoms) -> Result<Repair> {
        let mut repair = self.job.spec.repair.clone();
        let (worktree, Built { run, completed, errors, .. }) = self.build_snapshot(&mut repair)?;
        if !completed {
            return self.end(repair, Outcome::BuildFailed, errors);
        }
        let symptoms = self.reveal(&mut repair, &suite, symptoms, &run)?;
        let checkout = worktree.path().to_owned();
        let failures = run.tasks.iter().enumerate().map(|(index, task)| {
            (builds::suite_name(task, &checkout) == suite, index, reproduced(&task.results, &symptoms))
        });
        let best = failures
            .filter(|(_, _, failed)| !failed.is_empty())
            .max_by_key(|(same, _, failed)| (*same, failed.len()));
        let Some((_, task, failed)) = best else {
            set_aside(&mut repair, symptoms.keys().cloned(), SetAsideReason::NotReproduced);
            let mut note =
                "These tests did not fail when aprd ran the build on the code as it is now.".to_owned();
            // An earlier note has the likelier cause.
            if repair.notes.is_empty() {
                note += " If they need files that git ignores, list those under `copy` in aprd.toml.";
            }
            let repair = self.end(repair, Outcome::NotReproduced, note)?;
            let terms = self.job.spec.terms(&self.service.folders, &repair.snapshot);
            self.service.store().remember(&suite, &symptoms, &terms, &repair)?;
            return Ok(repair);
        };
        repair.task = run.tasks[task].name.clone();
        describe_failures(&mut repair, &failed);
        let baseline = self.baseline(&run);
        let search = FailingTask { repair, suite, symptoms, described: Described { run, task, baseline } };
        self.search(engine, search, &checkout, Some(worktree))
    }

    /// Puts the names from aprd's own `run` in place of the pseudonyms in the history, the record and `symptoms`.
    fn reveal(
        &self,
        repair: &mut Repair,
        suite: &str,
        symptoms: Symptoms,
        run: &TestRun,
    ) -> Result<Symptoms> {
        let names = pseudonyms::names(run.tasks.iter().flat_map(|task| &task.results), &self.job.redactor);
        let store = self.service.store();
        let mut history = store.suite(&repair.project, suite)?;
        history.reveal(&names);
        store.put_suite(&repair.project, suite, &history)?;

        let name_of = |test: &String| names.get(test).unwrap_or(test).clone();
        let recorded = repair.failures.iter_mut().map(|failure| &mut failure.test);
        let set_aside = repair.set_aside.iter_mut().map(|aside| &mut aside.test);
        for test in recorded.chain(set_aside).chain(&mut repair.failing_tests) {
            *test = name_of(test);
        }
        Ok(symptoms.into_iter().map(|(test, symptom)| (name_of(&test), symptom)).collect())
    }

    fn build_snapshot(&self, repair: &mut Repair) -> Result<(Worktree, Built)> {
        let started = Instant::now();
        repair.stage = Some(Stage::Build);
        self.observe(repair, &Event::StageStarted { stage: Stage::Build });
        let tests = &self.job.spec.options.tests;
        let built = build_snapshot(
            self.service,
            self.job,
            &self.build,
            tests,
            &mut repair.snapshot,
            &mut lock(&self.local_files),
        )?;
        repair.stats.stage_ms.insert(Stage::Build, started.elapsed().as_millis() as u64);
        if self.job.was_asked_for() {
            repair.started_at_ms = now_ms();
        }
        Ok(built)
    }
}

fn with_outcome(results: &[TestResult], outcome: TestOutcome) -> Vec<&TestResult> {
    verdicts(results).into_values().filter(|result| result.outcome == outcome).collect()
}

/// The failures among `results` that were reported. Runners name a test's cases differently, so for a name
/// that the build does not know, its class counts.
fn reproduced<'a>(results: &'a [TestResult], reported: &Symptoms) -> Vec<&'a TestResult> {
    let known = verdicts(results);
    let stands_for = |test: &String, result: &TestResult| {
        *test == result.id() || (!known.contains_key(test) && test.split('#').next() == Some(&result.class))
    };
    let mut failed = with_outcome(results, TestOutcome::Failed);
    failed.retain(|result| reported.keys().any(|test| stands_for(test, result)));
    failed
}
