//! Runs a test again and again, to learn whether it always fails and how screening has to run it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::TestResult;
use aprd_host::Redactor;

use crate::jvm::{RunRequest, RunResult, TestExecution, TestStatus};
use crate::suite::{Test, is_named};
use crate::workspace::Worker;

/// A test that takes longer is run again only once.
const SLOW: Duration = Duration::from_secs(5);
/// A coin toss fails this often in a row once in 4,000 times. Slow tests get fewer repeats.
const REPEATS: usize = 12;
const REPEAT_ALLOWANCE: Duration = Duration::from_millis(700);
const CLASS_REPEATS: usize = 3;

pub(super) fn run_class(worker: &mut Worker, class: &str, limit: Duration) -> Result<RunResult> {
    worker.run(&RunRequest {
        classes: vec![class.to_owned()],
        new_class_loader: true,
        coverage: true,
        impatient: true,
        names_bypassed: true,
        ..RunRequest::with_timeout(limit)
    })
}

/// Of the targets that failed in the build and not in the worker, those that did so by chance.
pub(super) fn failing_now_and_then(
    worker: &mut Worker,
    class: &str,
    targets: &[&TestResult],
    limit: Duration,
    redactor: &Redactor,
) -> Result<HashSet<String>> {
    let (started, mut flaky) = (Instant::now(), HashSet::new());
    for _ in (0..REPEATS).take_while(|round| *round < 1 || started.elapsed() < 3 * REPEAT_ALLOWANCE) {
        let ran = run_class(worker, class, limit)?;
        for execution in ran.executions.iter().filter(|execution| has_failed(execution)) {
            flaky.extend(
                targets
                    .iter()
                    .filter(|target| is_named(target, execution, redactor))
                    .map(|target| target.id()),
            );
        }
        if flaky.len() == targets.len() {
            break;
        }
    }
    Ok(flaky)
}

/// It ran out of memory or time, and would take as long again.
pub(super) fn is_exhausted(execution: &TestExecution) -> bool {
    let has_thrown = |word: &str| execution.thrown.iter().any(|class| class.contains(word));
    let is_timeout =
        ["Timeout", "TimedOut"].into_iter().any(has_thrown) || execution.message.contains("exceeded timeout");
    execution.status == TestStatus::Stopped
        || has_thrown("OutOfMemoryError")
        || is_timeout && execution.duration > REPEAT_ALLOWANCE
}

/// The test as screening must run it, or `None` if it sometimes passes.
pub(super) fn repeat(worker: &mut Worker, found: &Test, limit: Duration) -> Result<Option<Test>> {
    let mut test = Test { label: found.label.clone(), ..Test::new(&found.owner, found.baseline.clone()) };
    if is_exhausted(&test.baseline) {
        return Ok(Some(test));
    }
    let mut run = |test: &Test, new_class_loader: bool| -> Result<Option<TestExecution>> {
        let request = RunRequest { new_class_loader, coverage: true, ..RunRequest::with_timeout(limit) };
        let ran = worker.run(&request.selecting(test))?;
        Ok(test.execution_in(&ran).filter(|execution| has_failed(execution)).cloned())
    };

    let is_slow = test.baseline.duration > SLOW;
    let mut first = run(&test, true)?;
    if first.as_ref().is_none_or(|first| {
        first.test_lines_run != test.baseline.test_lines_run && first.message != test.baseline.message
    }) {
        test.needs_framework = true;
        first = run(&test, true)?;
    }
    if first.is_none() {
        // It may need what the tests before it leave behind; then it never fails alone.
        for _ in (0..CLASS_REPEATS).filter(|_| !is_slow) {
            if run(&test, true)?.is_some() {
                return Ok(None);
            }
        }
        test.needs_class = true;
        first = run(&test, true)?;
    }
    let Some(first) = first else { return Ok(None) };
    test.baseline = first;
    if test.baseline.duration > SLOW {
        test.needs_new_class_loader = true;
        return Ok(Some(test));
    }

    match run(&test, false)? {
        Some(again) => {
            let warm: HashSet<&(u32, u32)> = again.coverage.iter().collect();
            test.static_init_lines = test
                .baseline
                .coverage
                .iter()
                .filter(|line| !warm.contains(line))
                .map(|(line_id, _)| *line_id)
                .collect();
            let runs_again =
                |line_id: &u32| again.coverage.binary_search_by_key(line_id, |(line_id, _)| *line_id).is_ok();
            test.one_off_lines =
                test.static_init_lines.iter().copied().filter(|line_id| !runs_again(line_id)).collect();
            test.needs_new_class_loader = again.frames.first() != test.baseline.frames.first();
            // Static initialisers ran the first time only, and must not count as getting further.
            test.baseline.test_lines_run = again.test_lines_run;
        }
        None => test.needs_new_class_loader = true,
    }
    let (started, doubted) = (Instant::now(), test.needs_new_class_loader || test.needs_class);
    let allowance = if doubted { 4 * REPEAT_ALLOWANCE } else { REPEAT_ALLOWANCE };
    for round in (0..REPEATS).take_while(|round| *round < 1 || started.elapsed() < allowance) {
        // The last word goes to a new class loader, in case a constant is drawn at random.
        if run(&test, doubted || round % 4 == 3)?.is_none() {
            return Ok(None);
        }
    }
    Ok(Some(test))
}

pub(super) fn has_failed(execution: &TestExecution) -> bool {
    matches!(execution.status, TestStatus::Failed | TestStatus::Stopped)
}
