//! Gives a compiled patch its verdict, with as few test runs as it takes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::Result;

use super::verdict::{Obstacle, Tally, TestFailure, Verdict};
use crate::deadline::Deadline;
use crate::jvm::{RunResult, TestStatus};
use crate::suite::{Limits, Test};
use crate::workspace::{CompiledPatch, Worker, WorkerPool};

/// Tests run in groups that grow by this factor, because most patches fail in the first.
const GROWTH: usize = 4;
/// How long one `TimeoutBudget` lasts.
const ENDLESS_MILLIS: u64 = 1500;

/// The milliseconds spent so far on patches that turned out to be endless.
#[derive(Default)]
pub(super) struct TimeoutBudget(AtomicU64);

pub(super) struct ScreeningJob {
    pub patch: CompiledPatch,
    /// Its verdict may depend on static state.
    pub new_class_loader: bool,
    pub failing: Vec<Arc<Test>>,
    /// The passing tests that it has to pass too.
    pub passing: Vec<Arc<Test>>,
}

/// The verdicts of jobs that come best first.
///
/// Where one patch loops, hundreds do. So all run with short limits, and those that this stops get the
/// normal ones in order, until too many have run into them. The rest are not run.
pub(super) fn judge_all(
    jobs: &[&ScreeningJob],
    TimeoutBudget(wasted): &TimeoutBudget,
    workers: &WorkerPool,
    deadline: Deadline,
) -> Result<Vec<Verdict>> {
    let started = Instant::now();
    let mut verdicts = workers.each(jobs, deadline, |worker, job| job.judge(worker, Limits::Short))?;
    let stopped: Vec<usize> =
        (0..jobs.len()).filter(|index| matches!(verdicts[*index], Some(Verdict::TimedOut(_)))).collect();
    let short = started.elapsed();
    let again = workers.each(&stopped, deadline, |worker, index| {
        if wasted.load(Ordering::Relaxed) > ENDLESS_MILLIS {
            return Ok(None);
        }
        let started = Instant::now();
        let verdict = jobs[*index].judge(worker, Limits::Normal)?;
        if let Verdict::TimedOut(_) = verdict {
            wasted.fetch_add(started.elapsed().as_millis() as u64, Ordering::Relaxed);
        }
        Ok(Some(verdict))
    })?;
    tracing::debug!(patches = jobs.len(), ?short, stopped = stopped.len(), in_all = ?started.elapsed(), "judged");
    for (index, verdict) in stopped.into_iter().zip(again) {
        verdicts[index] = verdict.flatten();
    }
    Ok(verdicts.into_iter().map(|verdict| verdict.unwrap_or(Verdict::NotRun(Obstacle::OutOfTime))).collect())
}

impl ScreeningJob {
    pub fn judge(&self, worker: &mut Worker, limits: Limits) -> Result<Verdict> {
        let (patch, mut new_class_loader) = (&self.patch, self.new_class_loader);
        let (mut tally, mut fixes_any) = (Tally::default(), false);
        for (tests, were_passing) in [(&self.failing, false), (&self.passing, true)] {
            let mut ordered: Vec<&Test> = tests
                .iter()
                .map(Arc::as_ref)
                .filter(|test| test.passes_in_isolation.get() != Some(&false))
                .collect();
            tally.not_run += tests.len() - ordered.len();
            ordered.sort_by_cached_key(|test| {
                (Reverse(test.kills.load(Ordering::Relaxed)), test.baseline.duration)
            });
            // A patch's own text is expected to pass, and each group would cost it a launch of its framework.
            let (mut rest, mut size) = (&ordered[..], if patch.is_own_text() { ordered.len() } else { 1 });
            while !rest.is_empty() {
                let group;
                (group, rest) = rest.split_at(size.min(rest.len()));
                size *= GROWTH;
                let ran = worker
                    .run(&patch.request(std::mem::take(&mut new_class_loader)).running(group, limits))?;
                if !ran.escapes.is_empty() {
                    return Ok(Verdict::Escapes(ran.escapes));
                }
                tally.ran += group.len();
                fixes_any |= group.iter().any(|test| test.passed_in(&ran));
                for test in group.iter().filter(|test| !test.passed_in(&ran)) {
                    let stopped = test.was_stopped_in(&ran);
                    if stopped && limits == Limits::Short {
                        return Ok(Verdict::TimedOut(test.label.clone()));
                    }
                    // A heavy test that failed at once has limits too tight for the right patch.
                    let may_be_heavy = stopped && !were_passing && test.baseline.status == TestStatus::Failed;
                    if may_be_heavy
                        && (fixes_any || patch.is_own_text() || self.fixes_one_of(rest, worker)?)
                    {
                        fixes_any = true;
                        if test
                            .passed_in(&worker.run(&patch.request(false).running(&[test], Limits::Extended))?)
                        {
                            continue;
                        }
                    }
                    if !were_passing || self.is_to_blame(test, worker)? {
                        test.kills.fetch_add(1, Ordering::Relaxed);
                        return Ok(if stopped {
                            Verdict::TimedOut(test.label.clone())
                        } else {
                            Verdict::Fails(vec![failure(test, &ran)], tally)
                        });
                    }
                }
            }
        }
        tally.fixed = self.failing.iter().map(|test| test.label.clone()).collect();
        tally.reaching = self.passing.len();
        Ok(Verdict::Passes(tally))
    }

    /// Tries a few of the failing tests whose turn has not come, with short limits since the patch may be endless.
    fn fixes_one_of(&self, waiting: &[&Test], worker: &mut Worker) -> Result<bool> {
        // Those that have rejected the fewest patches come last, and heavy ones are seldom among them.
        for test in waiting.iter().rev().take(GROWTH) {
            if test.passed_in(&worker.run(&self.patch.request(false).running(&[test], Limits::Short))?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A test may fail only because it ran alone or after others. Before it first rejects a patch it gets
    /// the unpatched code, and then the patch again, both with a new class loader.
    fn is_to_blame(&self, test: &Test, worker: &mut Worker) -> Result<bool> {
        if test.passes_in_isolation.get().is_none() {
            let passes = test
                .passed_in(&worker.run(&self.patch.unpatched_request().running(&[test], Limits::Normal))?);
            if !*test.passes_in_isolation.get_or_init(|| passes) {
                tracing::debug!(
                    test = test.label,
                    "fails unpatched when run alone, so only confirmation runs it"
                );
            }
        }
        if test.passes_in_isolation.get() == Some(&false) {
            return Ok(false);
        }
        Ok(test.kills.load(Ordering::Relaxed) > 0
            || !test.passed_in(&worker.run(&self.patch.request(true).running(&[test], Limits::Normal))?))
    }
}

/// Its class may have failed before it, and then it has no run of its own.
fn failure(test: &Test, ran: &RunResult) -> TestFailure {
    let failed = || ran.executions.iter().find(|execution| execution.status == TestStatus::Failed);
    match test.execution_in(ran).or_else(failed) {
        Some(execution) => TestFailure::of(test.label.clone(), execution),
        None => TestFailure {
            test: test.label.clone(),
            message: "It did not run.".to_owned(),
            ..TestFailure::default()
        },
    }
}
