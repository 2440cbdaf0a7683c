//! Hands failures to the engine, unless the store has their answer.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use aprd_api::{Event, Outcome, PatchStatus, Repair, TestResult, TestTask};
use aprd_engine::{BuildDescription, Engine, RepairInput};
use aprd_git::Worktree;
use aprd_host::lock;

use super::{FailingTask, RepairJob, author};
use crate::branches::{has_confirmed_patch, remove_dismissed};
use crate::queue::{Described, Job, JobSpec, Work};
use crate::service::Role;
use crate::store::{Symptoms, is_conclusive};
use crate::{builds, desktop};

impl RepairJob<'_> {
    pub fn search(
        &self,
        engine: &mut Engine,
        search: FailingTask,
        checkout: &Path,
        worktree: Option<Worktree>,
    ) -> Result<Repair> {
        let FailingTask { repair, suite, symptoms, described: Described { run, task, baseline } } = search;
        let (root, options) = (self.job.root(), self.job.spec.options.clone());
        if let Some(answer) = self.stored_answer(&repair, &suite, &symptoms)? {
            return Ok(answer);
        }
        self.build.set_targets(&repair.failing_tests);
        let history = self.service.store().suite(root, &suite)?;
        let mut known_classes =
            self.service.store().suite(root, &builds::suite_name(&run.tasks[task], checkout))?.classes;
        known_classes.retain(|class, _| !self.job.spec.settings.ignores_test(class, ""));
        // No ref holds a snapshot, so git may have collected it.
        let usable =
            |commit: &String| *commit != repair.snapshot.commit && aprd_git::resolve(root, commit).is_ok();
        let last_green = options.since.clone().or(history.last_green(&repair.failing_tests).filter(usable));

        let is_whole = |task: &&TestTask| options.tests.is_empty() && builds::is_unfiltered(&run, task);
        let took = run
            .finished_at_ms
            .checked_sub(run.started_at_ms)
            .filter(|took| *took > 0 && is_whole(&&run.tasks[task]));
        let whole_tasks = run.tasks.iter().filter(|task| baseline.is_none() && is_whole(task));
        let partial_baseline = builds::results_of(whole_tasks, &self.job.spec.settings);

        self.record(&repair, Event::RepairStarted { failing_tests: repair.failing_tests.clone() });
        let (project, snapshot, checkout) =
            (repair.project.clone(), repair.snapshot.clone(), checkout.to_owned());
        let description = Arc::new(BuildDescription {
            project,
            snapshot,
            run: Arc::new(run),
            task,
            checkout,
            outputs: None,
        });
        let request = RepairInput {
            repair,
            description,
            worktree,
            baseline: baseline.clone(),
            partial_baseline,
            build_time: took.map(Duration::from_millis),
            known_classes,
            last_green,
            options: options.clone(),
            author: author::author(self.service, self.job)?,
        };
        let mut repair =
            self.with_context(|context, observer| engine.repair(request, &self.build, context, observer))?;
        *lock(&self.service.warm_project) = Some(root.to_owned());
        if let Some(device) = engine.device() {
            *lock(&self.service.last_device) = Some((options.device, device));
        }
        if options.locate_only && repair.outcome == Outcome::NoPatch {
            repair.notes.push("No patch was searched for. `aprd repair` does that.".into());
        }
        self.replace_dismissed(&mut repair, baseline.clone())?;
        if has_confirmed_patch(&repair) && !self.build.only_tasks().is_empty() {
            repair.notes.push(format!(
                "The whole project does not build in a worktree, even unpatched. Only {} confirmed the patch.",
                self.build.only_tasks().join(", ")
            ));
        }
        let is_cut_down = !self.job.was_asked_for() && self.withdraw_unwanted(&mut repair)?;
        let store = self.service.store();
        self.service.finish(&store, self.job, &mut repair)?;
        if !is_cut_down {
            let terms = self.job.spec.terms(&self.service.folders, &repair.snapshot);
            store.remember(&suite, &symptoms, &terms, &repair)?;
        }
        drop(store);
        if repair.outcome.rests_on_a_patch() && !self.job.was_asked_for() {
            desktop::announce(&self.service.folders, &repair, &self.job.spec.invocation.environment);
        }
        self.plan_confirmation(&repair, baseline)?;
        Ok(repair)
    }

    /// The engine does not know what the user has dismissed, and may have confirmed nothing else.
    fn replace_dismissed(&self, repair: &mut Repair, baseline: Option<Vec<TestResult>>) -> Result<()> {
        let was_answered = repair.outcome.rests_on_a_patch();
        remove_dismissed(&self.service.store(), repair)?;
        if was_answered && repair.outcome == Outcome::NoPatch && !repair.patches.is_empty() {
            repair.outcome = Outcome::Running;
            self.confirm_screened(repair, baseline)?;
            repair.outcome = match Outcome::with(&repair.patches, true) {
                Outcome::NoPatch if self.job.cancel.is_cancelled() => Outcome::Superseded,
                outcome => outcome,
            };
        }
        Ok(())
    }

    fn confirm_screened(&self, repair: &mut Repair, baseline: Option<Vec<TestResult>>) -> Result<()> {
        let options = &self.job.spec.options;
        self.with_context(|context, observer| {
            aprd_engine::confirm_remaining(repair, baseline, options, &self.build, context, observer)
        })
    }

    /// An earlier repair that makes this one needless, in which case this one's record is dealt with.
    fn stored_answer(&self, repair: &Repair, suite: &str, symptoms: &Symptoms) -> Result<Option<Repair>> {
        if matches!(self.job.spec.work, Work::Asked { fresh: true }) {
            return Ok(None);
        }
        let key = self
            .job
            .spec
            .terms(&self.service.folders, &repair.snapshot)
            .search_key(&repair.project, suite)?;
        let answers = self.service.store().answer(&key, symptoms)?;
        let Some(answer) = answers.and_then(|mut repairs| repairs.pop()) else { return Ok(None) };
        if self.job.was_asked_for() {
            self.service.store().remove_repair(&repair.id)?;
            self.service.announce(None, repair, Event::RepairFinished { outcome: answer.outcome });
        } else {
            // The build's output has named this record, so it stays, as a pointer.
            let note = format!("{} has dealt with the same failure on the same code.", answer.id);
            self.end(repair.clone(), Outcome::Superseded, note)?;
        }
        Ok(Some(answer))
    }

    fn plan_confirmation(&self, repair: &Repair, baseline: Option<Vec<TestResult>>) -> Result<()> {
        let has_more = repair.patches.iter().any(|patch| patch.status == PatchStatus::Screened);
        let store = self.service.store();
        if has_more && is_conclusive(repair) && self.service.role == Role::Daemon && !store.paused()? {
            let source_roots = store.project(&repair.project)?.source_roots();
            let work = Work::ConfirmRest { baseline, only_tasks: self.build.only_tasks().to_vec() };
            let spec = JobSpec { repair: repair.clone(), source_roots, work, ..self.job.spec.clone() };
            self.service.queue.push(Job::new(spec, None));
        }
        Ok(())
    }

    pub fn confirm_rest(&self, baseline: Option<Vec<TestResult>>) -> Result<Vec<Repair>> {
        let mut repair =
            self.service.store().repair(self.job.id())?.context("the repair's record is gone")?;
        self.confirm_screened(&mut repair, baseline)?;
        repair.stage = None;
        self.service.save(&self.service.store(), self.job, &mut repair)?;
        self.service.announce_change();
        Ok(vec![repair])
    }
}
