//! Records a test run from any source, and decides what to do about it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{
    BuildTool, Invocation, Options, Receipt, Repair, SetAsideReason, Snapshot, TestOutcome, TestResult,
    TestRun, TestTask, VERSION,
};
use aprd_host::{Redactor, count, lock, name_some, now_ms, printable};

use super::batch::Batch;
use crate::builds;
use crate::builds::{SeenRun, left_out_digest};
use crate::queue::{Described, Job, JobSpec, Work};
use crate::runs::{TaskResults, describe_failures, record_run, set_aside, symptoms};
use crate::service::Service;
use crate::settings::Settings;
use crate::store::{CacheTerms, Store, Symptoms, covers, pseudonyms, verdicts};

const NAMED_TESTS: usize = 3;

/// What the batches of one run share.
struct Arrival<'a> {
    root: &'a Path,
    snapshot: Snapshot,
    source_roots: Vec<PathBuf>,
    invocation: &'a Invocation,
    run: Option<&'a TestRun>,
    settings: Settings,
    options: Options,
    redactor: Redactor,
    /// A file that was saved while the build ran, so that the results may be of other code than the snapshot's.
    edited: Option<String>,
}

pub(crate) fn admit(
    service: &Service,
    root: &Path,
    invocation: &Invocation,
    mut run: Option<TestRun>,
    mut batches: Vec<Batch>,
) -> Result<Receipt> {
    let settings = Settings::load(&invocation.directory.canonicalize()?, root)?;
    let options = settings.options(&service.folders)?;
    let described_roots = run.as_ref().map(|run| builds::source_roots(run, root, root)).unwrap_or_default();
    let (snapshot, source_roots) = service.snapshot(root, &described_roots, &invocation.environment)?;
    let started_at_ms = batches.iter().filter_map(|batch| batch.started_at_ms).min();
    let edited = started_at_ms.map(|time| aprd_git::edited_since(root, &snapshot, &source_roots, time));
    let edited = edited.transpose()?.flatten();

    let redactor = builds::redactor(root, invocation, &snapshot, &options);
    if let Some(run) = &mut run {
        redactor.learn_tasks(run);
        for task in &mut run.tasks {
            redactor.results(&mut task.results);
        }
    }
    for batch in &mut batches {
        match run.as_ref().zip(batch.task) {
            Some((run, task)) => batch.results.clone_from(&run.tasks[task].results),
            None => redactor.results(&mut batch.results),
        }
    }
    let run = run.map(Arc::new);
    if let Some(run) =
        run.as_ref().filter(|run| edited.is_none() && builds::describes_an_unfiltered_task(run))
    {
        let (left_out, is_complete) =
            (left_out_digest(root, &snapshot)?, settings.tasks.is_empty() && builds::is_complete(run, root));
        let seen =
            SeenRun { run: Arc::clone(run), snapshot: snapshot.clone(), left_out, is_complete, kept: None };
        lock(&service.seen_runs).add(invocation.directory.canonicalize()?, seen);
    }
    let run = run.as_deref();
    let arrival =
        Arrival { root, snapshot, source_roots, invocation, run, settings, options, redactor, edited };

    let store = service.store();
    let mut project = store.project(root)?;
    project.last_run_at_ms = Some(now_ms());
    project.last_run_on.clone_from(&arrival.snapshot.branch);
    store.put_project(&project)?;
    let mut receipt = Receipt { version: VERSION, cached: true, ..Receipt::default() };
    for mut batch in batches {
        batch.results.retain(|result| !arrival.settings.ignores(result));
        if !batch.results.is_empty() {
            admit_batch(service, &store, &arrival, batch, &mut receipt)?;
        }
    }
    service.stop_jobs(&store, |job| {
        job.outdated_on(arrival.snapshot.branch.as_ref()).filter(|_| job.root() == root)
    })?;
    service.announce_change();
    receipt.cached &= !receipt.repairs.is_empty();
    receipt.messages = receipt.messages.iter().map(|text| format!("aprd: {}", printable(text))).collect();
    Ok(receipt)
}

fn admit_batch(
    service: &Service,
    store: &Store,
    arrival: &Arrival,
    mut batch: Batch,
    receipt: &mut Receipt,
) -> Result<()> {
    let Arrival { root, snapshot, redactor, invocation, .. } = arrival;
    let task = arrival.run.zip(batch.task).map(|(run, index)| &run.tasks[index]);
    let is_current = arrival.edited.is_none();
    let mut suite = store.suite(root, &batch.suite)?;
    if arrival.description(&batch).is_some() {
        suite.reveal(&pseudonyms::names(&batch.results, redactor));
    } else {
        pseudonyms::conceal(&mut batch.results, &suite, redactor, root, &invocation.environment)?;
    }
    let is_unfiltered = arrival.run.zip(task).is_some_and(|(run, task)| builds::is_unfiltered(run, task));
    let results = TaskResults {
        root,
        suite: &batch.suite,
        results: &batch.results,
        snapshot: is_current.then_some(snapshot),
        is_unfiltered,
    };
    let triage = record_run(&service.folders, store, suite, results)?;
    let (tests, targets) = (batch.results.len(), triage.targets.len());
    tracing::info!(root = %root.display(), suite = batch.suite, tests, targets, "a run arrived");

    let verdicts = verdicts(&batch.results);
    let passes =
        |test: &String| verdicts.get(test).is_some_and(|result| result.outcome != TestOutcome::Failed);
    service.stop_jobs(store, |job| {
        let is_green = targets_of(job, root, &batch.suite)?.keys().all(passes);
        (is_green && is_current).then_some("Its tests pass now.")
    })?;

    if !triage.already_failing.is_empty() {
        receipt
            .messages
            .push(format!("already failing, so set aside: {}", short_names(&triage.already_failing)));
    }
    if triage.targets.is_empty() {
        if !triage.already_failing.is_empty() {
            receipt.messages.push("`aprd repair` tries every failing test.".into());
        }
        return Ok(());
    }

    let failed: Vec<&TestResult> = triage.targets.iter().map(|test| verdicts[test]).collect();
    let symptoms = symptoms(&failed);
    let settings = arrival.settings_for(task);
    let terms =
        CacheTerms { folders: &service.folders, snapshot, options: &arrival.options, settings: &settings };
    let key = terms.search_key(root, &batch.suite)?;
    if let Some(answer) = store.answer(&key, &symptoms)?.and_then(|repairs| repairs.into_iter().next()) {
        let id = &answer.id;
        receipt.messages.push(match answer.patches.len() {
            0 => format!("nothing has changed since {id}, which found no patch. See `aprd show {id}`."),
            found => format!(
                "nothing has changed since {id}, which has {}. See `aprd show {id}`.",
                count(found, "patch")
            ),
        });
        receipt.repairs.push(answer.id);
        return Ok(());
    }
    receipt.cached = false;
    if store.paused()? {
        receipt.messages.push("paused, so no repair was started. `aprd resume` ends the pause.".into());
        return Ok(());
    }

    let under_way = service.queue.active().into_iter().find(|job| {
        job.outdated_on(snapshot.branch.as_ref()).is_none()
            && job.spec.repair.snapshot.has_the_files_of(snapshot)
            && targets_of(job, root, &batch.suite).is_some_and(|targets| covers(targets, &symptoms))
    });
    let id = match under_way {
        Some(job) => job.id().to_owned(),
        None => {
            service.stop_jobs(store, |job| {
                let is_included =
                    targets_of(job, root, &batch.suite)?.keys().all(|test| symptoms.contains_key(test));
                let included = is_included.then_some("A later run took its tests over.");
                job.outdated_on(snapshot.branch.as_ref()).or(included)
            })?;
            let mut repair = service.new_repair(store, root, snapshot.clone())?;
            repair.task = task.map(|task| task.name.clone()).unwrap_or_default();
            describe_failures(&mut repair, &failed);
            set_aside(&mut repair, triage.already_failing, SetAsideReason::AlreadyFailing);
            let id = repair.id.clone();
            service.enqueue(store, Job::new(arrival.spec(repair, &batch, symptoms, settings), None))?;
            id
        }
    };
    receipt.messages.push(format!("repairing {} as {id}", short_names(&triage.targets)));
    receipt.messages.push("see `aprd status`, or `aprd open` for the page".into());
    receipt.repairs.push(id);
    Ok(())
}

impl Arrival<'_> {
    fn settings_for(&self, task: Option<&TestTask>) -> Settings {
        let mut settings = self.settings.clone();
        // A plugin reports another task than the unit tests only if the user opted it in.
        let is_extra = |name: &String| match self.invocation.tool {
            BuildTool::Gradle => !name.ends_with(":test"),
            BuildTool::Maven => name.ends_with(":integration-test"),
        };
        settings.tasks.extend(task.map(|task| task.name.clone()).filter(is_extra));
        settings
    }

    /// The run and the index of the batch's task. A task that came from the build cache has no class path.
    fn description(&self, batch: &Batch) -> Option<(&TestRun, usize)> {
        self.run.zip(batch.task).filter(|(run, task)| !run.tasks[*task].class_path.is_empty())
    }

    fn spec(&self, mut repair: Repair, batch: &Batch, symptoms: Symptoms, settings: Settings) -> JobSpec {
        let description = self.description(batch);
        if description.is_none() {
            // They may quote values that only a description of the task would give away as secrets.
            for failure in &mut repair.failures {
                failure.message.clear();
            }
        }
        if let Some(file) = &self.edited {
            repair.notes.push(format!("{file} changed while the tests ran, so aprd ran the build again."));
        }
        let described = description.filter(|_| self.edited.is_none()).map(|(run, task)| {
            if (1..repair.started_at_ms).contains(&run.finished_at_ms) {
                repair.started_at_ms = run.finished_at_ms;
            }
            let is_complete = settings.tasks.is_empty() && builds::is_complete(run, self.root);
            let baseline = is_complete.then(|| builds::all_results(run, &self.settings));
            Box::new(Described { run: run.clone(), task, baseline })
        });
        JobSpec {
            repair,
            source_roots: self.source_roots.clone(),
            invocation: self.invocation.clone(),
            options: self.options.clone(),
            settings,
            work: Work::Triggered { suite: batch.suite.clone(), symptoms, described },
        }
    }
}

/// What `job` is repairing, if it belongs to this suite.
fn targets_of<'a>(job: &'a Job, root: &Path, suite_name: &str) -> Option<&'a Symptoms> {
    match &job.spec.work {
        Work::Triggered { suite, symptoms, .. } if job.root() == root && suite == suite_name => {
            Some(symptoms)
        }
        _ => None,
    }
}

fn short_names(tests: &[String]) -> String {
    let without_package = |test: &String| {
        let class = test.split('#').next().unwrap_or_default();
        test[class.rfind('.').map_or(0, |dot| dot + 1)..].replace('\n', " ")
    };
    name_some(tests.iter().map(without_package), NAMED_TESTS)
}

#[cfg(test)]
mod tests;
