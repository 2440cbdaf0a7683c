//! The stages of one repair, in order.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Ablation, GeneratorName, Outcome, Position, SetAsideReason, Stage, TestResult};
use aprd_git::History;
use aprd_host::{Folders, join};

use crate::build_search::BuildSearch;
use crate::candidate::Candidate;
use crate::conclusion::FruitlessSearch;
use crate::context::Context;
use crate::deadline::Deadline;
use crate::denials;
use crate::generate::{Consultation, Generators, PromptWriter, Share, Tools};
use crate::json_lines;
use crate::learn::ProjectCache;
use crate::localize::{Change, FailureGroup, Localizer, announce, top_lines};
use crate::observe::{BehaviourJudge, ValueWatcher};
use crate::outdated::TestUpdater;
use crate::patch::SuspiciousLine;
use crate::progress::Progress;
use crate::publish::{Confirmation, Confirmer, EarlyBuilds, Publisher};
use crate::rank::{CandidateId, nonsense_in_a_revert};
use crate::reproduce::{Reproducer, Reproduction};
use crate::request::RepairInput;
use crate::search::{Scheduler, Surroundings};
use crate::suite::{Suite, Test, class_name};
use crate::validate::{
    Proposal, Selection, Tally, TestFailure, Validator, Verdict, VerdictLog, WorkerValidator,
};
use crate::workspace::{Purpose, Workspace, Workspaces};

/// The real build may turn down this many patches before the repair gives up.
const MAX_REJECTIONS: usize = 4;
const MAX_CLASSES_LEARNT: usize = 6;
/// An update of the tests gets this share of the budget, on top of it.
const UPDATE_SHARE: u32 = 3;
const VALUES_ALLOWANCE: Duration = Duration::from_secs(4);
/// With no patch, the debugger's values are shown for this many lines.
const LINES_WATCHED: usize = 4;

pub(crate) struct Pipeline<'a> {
    pub folders: &'a Folders,
    pub request: &'a RepairInput,
    pub context: Context<'a>,
    pub progress: &'a Progress<'a>,
    pub publisher: Publisher<'a>,
    pub confirmer: Confirmer<'a>,
}

/// All that is known before the search.
struct Diagnosis<'a> {
    workspace: &'a Workspace,
    suite: Suite,
    reproduction: Reproduction,
    change: Change,
    groups: Vec<Arc<FailureGroup>>,
    took: Duration,
}

impl Pipeline<'_> {
    /// `unmeasured` gets the test classes whose coverage an idle daemon should measure.
    pub fn run(
        &mut self,
        workspaces: &mut Workspaces,
        learnt: &mut ProjectCache,
        unmeasured: &mut Vec<String>,
    ) -> Result<Outcome> {
        let (options, progress) = (&self.request.options, self.progress);
        progress.stage(Stage::Prepare);
        // The model and the corpus load while the tests are measured.
        let (diagnosis, loaded) = thread::scope(|scope| {
            let (folders, project, context) = (self.folders, &self.request.description.project, self.context);
            let learnt = &mut *learnt;
            let loading = scope.spawn(move || {
                if options.locate_only && options.prompts.is_none() {
                    Ok(())
                } else {
                    learnt.load(folders, project, options, context, progress)
                }
            });
            (self.diagnose(workspaces), join(loading))
        });
        let diagnosis = diagnosis?;
        let Reproduction { failing, set_aside } = &diagnosis.reproduction;
        let is_unexplained = set_aside.values().any(|reason| *reason == SetAsideReason::NotReproduced);
        if failing.is_empty() && (options.locate_only || !is_unexplained) {
            return Ok(unreproduced(set_aside, progress));
        }
        loaded?;
        if !failing.is_empty() {
            *unmeasured = diagnosis.suite.quick_classes();
        }
        if options.locate_only {
            self.show_values(&diagnosis)?;
            if let Some(path) = &options.prompts {
                let (corpus, redactor) = (learnt.corpus_for(options), self.context.redactor);
                let writer = PromptWriter { workspace: diagnosis.workspace, corpus, redactor };
                diagnosis.groups.iter().try_for_each(|group| writer.log(group, path))?;
            }
            return Ok(Outcome::NoPatch);
        }

        let tokens_before = learnt.tokens_run();
        let outcome = if failing.is_empty() {
            self.search_through_the_build(&diagnosis, learnt)
        } else {
            self.search_and_confirm(&diagnosis, learnt)
        };
        progress.count(|stats| stats.model_tokens += learnt.tokens_run() - tokens_before);
        for note in diagnosis.workspace.refusals() {
            progress.note(note);
        }
        outcome
    }

    /// Reproduces the failures, and localizes those that are real.
    fn diagnose<'w>(&self, workspaces: &'w mut Workspaces) -> Result<Diagnosis<'w>> {
        let (RepairInput { description, options, known_classes, .. }, progress) =
            (self.request, self.progress);
        let workspace = workspaces.open(self.folders, description, options, Purpose::Repair, self.context)?;
        let started = Instant::now();
        progress.stage(Stage::Reproduce);
        let suite = Suite::new(known_classes, &description.task().results, &workspace.index);
        let reproduction = self.reproducer(workspace, &suite).reproduce(&self.targets())?;
        let (change, groups) = Default::default();
        let mut diagnosis =
            Diagnosis { workspace, suite, reproduction, change, groups, took: Duration::ZERO };

        if !diagnosis.reproduction.failing.is_empty() {
            progress.stage(Stage::Locate);
            for test in &diagnosis.reproduction.failing {
                if let Some((file, line)) = &test.failure_line(&workspace.sources)? {
                    let position = Position { file: file.path.clone(), line: *line };
                    progress.failure_at(&test.label, position, file.line_text(*line).trim());
                }
            }
            let mut validator = WorkerValidator::new(workspace, &diagnosis.suite, &[]);
            diagnosis.change =
                match self.uncommitted_change(workspace, &diagnosis.reproduction.failing, &mut validator)? {
                    Some(uncommitted) => uncommitted,
                    None => self.change(workspace)?,
                };
            let groups = self
                .localizer(&diagnosis, &diagnosis.change)
                .localize(&diagnosis.reproduction.failing, &mut validator)?;
            announce(&top_lines(&groups), progress);
            diagnosis.groups = groups.into_iter().map(Arc::new).collect();
        }
        for note in workspace.refusals() {
            progress.note(note);
        }
        Ok(Diagnosis { took: started.elapsed(), ..diagnosis })
    }

    /// Generates, validates and ranks, and has the best patches confirmed.
    fn search_and_confirm(&mut self, diagnosis: &Diagnosis<'_>, learnt: &ProjectCache) -> Result<Outcome> {
        let (Diagnosis { workspace, suite, reproduction, change, groups, took }, progress) =
            (diagnosis, self.progress);
        let options = &self.request.options;
        self.publisher.set_aside(reproduction.set_aside.keys().cloned());
        let log =
            options.verdicts.as_deref().map(|path| VerdictLog { path, redactor: self.context.redactor });
        let lines = top_lines(groups.iter().map(Arc::as_ref));
        let judge = BehaviourJudge::new(
            workspace,
            self.context.redactor,
            &lines,
            change.undone(),
            &reproduction.failing,
        );
        let mut validator = WorkerValidator::new(workspace, suite, &reproduction.failing)
            .reporting_to(progress, log)
            .observing(judge)
            .allowing(suite.allowance_for_a_patch(options));
        let update = self.update_tests(diagnosis, &mut validator)?;
        let consultation = self.request.author.as_ref().map(|author| Consultation {
            author,
            redactor: self.context.redactor,
            log: options.prompts.as_deref(),
            tokens_spent: Cell::new(0),
        });
        let stages = Stages {
            generators: Generators {
                consultation: consultation.as_ref(),
                ..self.generators(diagnosis, change, learnt)
            },
            localizer: self.localizer(diagnosis, change),
        };
        // Slow tests must not leave the search with nothing.
        let budget = Duration::from_secs(options.budget_seconds);
        let mut scheduler = Scheduler::new(
            &stages,
            &mut validator,
            change,
            options,
            budget.saturating_sub(*took).max(budget / 2),
            progress,
        )
        .with_build_time(self.request.build_time);
        for group in groups {
            scheduler.add_group(Arc::clone(group));
        }
        if let Some((group, update)) = update {
            scheduler.offer(group, vec![update], &mut self.publisher)?;
        }
        if let Some(at) = options.at.as_ref().filter(|_| !scheduler.has_site()) {
            progress.note(format!(
                "The failing tests reach no statement at {}:{}. `aprd locate` lists the lines that they do.",
                at.file, at.line
            ));
        }

        self.search(&mut scheduler, diagnosis)?;
        let (guesses, sides) = (scheduler.shortlist().guesses(), scheduler.shortlist().both_sides());
        for guess in &guesses {
            self.publisher.add_guess(guess, sides.contains(&guess.id))?;
        }
        if !sides.is_empty() {
            progress.note("It is unclear whether the code or the test is wrong. If you meant the edit, update the test.");
        }
        if let Some(path) = &options.candidates {
            json_lines::append(path, "--candidates", scheduler.shortlist().records())?;
        }
        if self.publisher.patches().is_empty() {
            let causes = || groups.iter().flat_map(|group| &group.cause);
            let (ran_out_of_time, guesses) = (scheduler.ran_out_of_time(), guesses.len());
            drop(scheduler);
            let search = FruitlessSearch {
                options,
                ran_out_of_time,
                tried: progress.executed(),
                guesses,
                has_breaking_change: causes().next().is_some(),
                looks_deliberate: causes().any(|cause| cause.described.deliberate.is_some()),
            };
            progress.note(search.why_it_ended());
            progress.note(search.next_step());
            if let Some(note) = denials::rejections(&workspace.workers.escapes(), &options.allow) {
                progress.note(note);
            }
        } else if options.first {
            progress.note("The search stopped at its first patch and may have missed a better one.");
        }
        Ok(self.conclude())
    }

    /// The search goes on after a rejection. Answers that are late are awaited once what there is has been confirmed.
    fn search(&mut self, scheduler: &mut Scheduler<'_>, diagnosis: &Diagnosis<'_>) -> Result<()> {
        let mut rejections = 0;
        self.search_beside_the_build(scheduler, diagnosis)?;
        loop {
            self.show_values(diagnosis)?;
            if rejections == MAX_REJECTIONS {
                return Ok(());
            }
            if let Some((id, broken)) = self.confirm_until_one_is_rejected(scheduler)? {
                rejections += 1;
                let has_new_tests = self.learn_tests(&broken, diagnosis)?;
                scheduler.reject(id, failures_in_build(&broken), has_new_tests, &mut self.publisher)?;
                self.search_beside_the_build(scheduler, diagnosis)?;
            } else if !scheduler.await_unfinished(&mut self.publisher)? {
                return Ok(());
            }
        }
    }

    fn search_beside_the_build(
        &mut self,
        scheduler: &mut Scheduler<'_>,
        diagnosis: &Diagnosis<'_>,
    ) -> Result<()> {
        let (options, cancel) = (&self.request.options, self.context.cancel);
        // The build's tests and the workers' would disturb each other in a service or a folder that they share.
        if options.confirm == 0 || !diagnosis.workspace.is_sealed() {
            return scheduler.search(&mut self.publisher);
        }
        let (publisher, confirmer) = (&mut self.publisher, &mut self.confirmer);
        thread::scope(|scope| {
            let mut builds = EarlyBuilds::start(scope, publisher, confirmer, options, cancel);
            scheduler.search(&mut builds)?;
            builds.finish()
        })
    }

    /// With the first group that it is for.
    fn update_tests(
        &self,
        diagnosis: &Diagnosis<'_>,
        validator: &mut WorkerValidator<'_>,
    ) -> Result<Option<(usize, Candidate)>> {
        let options = &self.request.options;
        if !options.uses(GeneratorName::Outdated) || options.at.is_some() {
            return Ok(None);
        }
        let deadline = Deadline::after(Duration::from_secs(options.budget_seconds) / UPDATE_SHARE);
        let (sources, redactor) = (&diagnosis.workspace.sources, self.context.redactor);
        TestUpdater { sources, redactor, validator, deadline }.update(&diagnosis.groups)
    }

    /// Returns the candidate that was rejected, and the tests that it broke.
    fn confirm_until_one_is_rejected(
        &mut self,
        scheduler: &mut Scheduler<'_>,
    ) -> Result<Option<(CandidateId, Vec<TestResult>)>> {
        while let Some(patch) = self.publisher.due_for_confirmation(&self.request.options) {
            self.progress.stage(Stage::Confirm);
            let id = self.publisher.origin(&patch).0;
            match self.publisher.confirm(&patch, &mut self.confirmer, self.context.cancel)? {
                Confirmation::Confirmed { .. } => scheduler.confirm(id),
                Confirmation::Rejected { broken, .. } => return Ok(Some((id, broken))),
                Confirmation::Unusable { .. } => break,
            }
        }
        Ok(None)
    }

    /// Screening had not run the tests that a patch broke. From now on it does. Returns whether any is new to it.
    fn learn_tests(&self, broken: &[TestResult], diagnosis: &Diagnosis<'_>) -> Result<bool> {
        self.progress.stage(Stage::Screen);
        let classes: BTreeSet<String> =
            broken.iter().map(|test| class_name(&test.class).to_owned()).collect();
        let classes: Vec<String> = classes.into_iter().take(MAX_CLASSES_LEARNT).collect();
        let timeout = Duration::from_secs(self.request.options.test_timeout_seconds);
        Ok(!diagnosis.suite.require(&classes, timeout, diagnosis.workspace, self.progress)?.is_empty())
    }

    /// Adds what the debugger sees in a failing test to each patch, or with none to the most suspicious lines.
    fn show_values(&mut self, diagnosis: &Diagnosis<'_>) -> Result<()> {
        if self.request.options.without.contains(&Ablation::Debugger) {
            return Ok(());
        }
        self.progress.stage(Stage::Rank);
        let Workspace { compiler, workers, .. } = diagnosis.workspace;
        let mut watcher = ValueWatcher::new(compiler, workers, Deadline::after(VALUES_ALLOWANCE));
        let failing = &diagnosis.reproduction.failing;
        for patch in self
            .publisher
            .patches()
            .to_vec()
            .into_iter()
            .filter(|patch| patch.evidence.values.is_empty() && !patch.updates_tests())
        {
            let fixed = failing.iter().filter(|test| patch.fixes.contains(&test.label));
            let values = watcher.values(&self.publisher.origin(&patch).1, fixed)?;
            self.publisher.set_values(&patch.id, values);
        }
        if self.publisher.patches().is_empty() {
            let lines = top_lines(diagnosis.groups.iter().map(Arc::as_ref));
            let has_code = |(_, line): &(usize, &SuspiciousLine)| {
                line.file.line_text(line.line).contains(char::is_alphanumeric)
            };
            for (index, line) in lines.into_iter().enumerate().filter(has_code).take(LINES_WATCHED) {
                self.progress.set_values(index, watcher.values(line, failing.iter())?);
            }
        }
        Ok(())
    }

    /// For failures that the build shows and the workers do not.
    fn search_through_the_build(
        &mut self,
        diagnosis: &Diagnosis<'_>,
        learnt: &ProjectCache,
    ) -> Result<Outcome> {
        let (mut set_aside, change) =
            (diagnosis.reproduction.set_aside.clone(), self.change(diagnosis.workspace)?);
        let (targets, reproducer) = (self.targets(), self.reproducer(diagnosis.workspace, &diagnosis.suite));
        let search = BuildSearch {
            localizer: self.localizer(diagnosis, &change),
            generators: self.generators(diagnosis, &change, learnt),
            reproducer,
            publisher: &mut self.publisher,
            confirmer: &mut self.confirmer,
        };
        if !search.run(targets, &mut set_aside)? {
            return Ok(unreproduced(&set_aside, self.progress));
        }
        Ok(self.conclude())
    }

    fn conclude(&self) -> Outcome {
        let outcome = Outcome::with(self.publisher.patches(), self.request.options.confirm > 0);
        if outcome == Outcome::NoPatch {
            return outcome;
        }
        if let left @ 1.. = self.publisher.unfixed() {
            let all = self.request.repair.failing_tests.len();
            self.progress.note(format!("No patch is known to fix {left} of the {all} failing tests."));
        }
        outcome
    }
}

/// Puts the stages together from what a repair has.
impl<'a> Pipeline<'a> {
    fn targets(&self) -> Vec<TestResult> {
        let results = self.request.description.task().results.iter();
        let failing: BTreeSet<&String> = self.request.repair.failing_tests.iter().collect();
        results.filter(|result| failing.contains(&result.id())).cloned().collect()
    }

    fn change(&self, workspace: &Workspace) -> Result<Change> {
        let RepairInput { description, options, last_green, .. } = self.request;
        Change::of(description, options.since.as_deref(), last_green.as_deref(), &workspace.sources)
    }

    /// If there have been commits since the last green run, and the tests pass on them, they are no part of the change.
    fn uncommitted_change(
        &self,
        workspace: &Workspace,
        failing: &[Arc<Test>],
        validator: &mut dyn Validator,
    ) -> Result<Option<Change>> {
        let RepairInput { description, options, last_green, .. } = self.request;
        let (Some(green), None, true) = (last_green, &options.since, description.snapshot.dirty) else {
            return Ok(None);
        };
        if History::open(&description.project)?.includes(green, &description.snapshot.head).unwrap_or(true) {
            return Ok(None);
        }
        let change = Change::of(description, None, None, &workspace.sources)?;
        let head = Proposal::of(change.undone(), Selection::Failing);
        Ok((change.size() > 0 && validator.check_one(head, failing, Deadline::NONE)?.passes())
            .then_some(change))
    }

    fn reproducer<'b>(&self, workspace: &'b Workspace, suite: &'b Suite) -> Reproducer<'b>
    where
        'a: 'b,
    {
        Reproducer {
            workspace,
            suite,
            options: &self.request.options,
            redactor: self.context.redactor,
            progress: self.progress,
        }
    }

    fn localizer<'b>(
        &self,
        Diagnosis { workspace, suite, .. }: &'b Diagnosis<'b>,
        change: &'b Change,
    ) -> Localizer<'b>
    where
        'a: 'b,
    {
        Localizer {
            workspace,
            suite,
            change,
            options: &self.request.options,
            redactor: self.context.redactor,
            progress: self.progress,
            nonsense_in: nonsense_in_a_revert,
        }
    }

    fn generators<'b>(
        &self,
        Diagnosis { workspace, suite, .. }: &'b Diagnosis<'b>,
        change: &'b Change,
        learnt: &'b ProjectCache,
    ) -> Generators<'b>
    where
        'a: 'b,
    {
        let options = &self.request.options;
        let model = learnt.model().filter(|_| !options.without.contains(&Ablation::Model));
        let tools = Tools {
            compiler: &workspace.compiler,
            sources: &workspace.sources,
            change,
            model,
            progress: self.progress,
            cancel: self.context.cancel,
        };
        Generators { tools, workspace, suite, learnt, options, consultation: None }
    }
}

struct Stages<'a> {
    generators: Generators<'a>,
    localizer: Localizer<'a>,
}

impl<'a> Surroundings<'a> for Stages<'a> {
    fn generators(&self, group: &Arc<FailureGroup>, is_subgroup: bool) -> Vec<Share<'a>> {
        self.generators.for_group(group, is_subgroup)
    }

    fn subgroup(&self, test: &Arc<Test>) -> Result<FailureGroup> {
        self.localizer.group(vec![Arc::clone(test)])
    }

    fn rest(&self, time: Duration) -> Result<()> {
        thread::sleep(time);
        Ok(self.generators.tools.cancel.check()?)
    }
}

fn failures_in_build(broken: &[TestResult]) -> Verdict {
    let failure = |test: &TestResult| TestFailure {
        test: test.id(),
        message: test.message.clone().unwrap_or_default(),
        ..TestFailure::default()
    };
    Verdict::Fails(broken.iter().map(failure).collect(), Tally::default())
}

fn unreproduced(set_aside: &BTreeMap<String, SetAsideReason>, progress: &Progress) -> Outcome {
    let any_is = |reason| set_aside.values().any(|other| *other == reason);
    if any_is(SetAsideReason::Unwritten) {
        progress.note("The code is only a placeholder so far, so there is nothing to repair yet.");
        return Outcome::NoPatch;
    }
    if any_is(SetAsideReason::Flaky) {
        progress
            .note("The failure comes and goes with no change to the code, so any patch could pass by luck.");
        return Outcome::Flaky;
    }
    if any_is(SetAsideReason::NotReproduced) || !any_is(SetAsideReason::NeedsAccess) {
        progress.note(
            "The failure did not happen again on a snapshot. The test may be rarely flaky, or depend on \
             other test classes or on files that git ignores.",
        );
    }
    Outcome::NotReproduced
}
