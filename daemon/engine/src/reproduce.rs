//! Runs the failing tests unpatched, to tell real failures from flaky and unreproducible ones.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{SetAsideReason, TestResult};
use aprd_host::{Redactor, name_some};

use crate::access;
use crate::confirm::without_volatile_parts;
use crate::jvm::{Execution, Ran, Status};
use crate::lab::{Lab, Seat, Trial};
use crate::suite::{Suite, Test};
use crate::test_names::{classes_behind, is_named};

/// When hundreds of tests fail at once, a sample of them leads to the same faults.
const MAX_CLASSES: usize = 64;
const MAX_TESTS: usize = 64;
const MAX_TESTS_OF_THE_SAME_LINES: usize = 24;
/// Running the classes and repeating their tests each get half the budget, and at least this.
const LEAST_ALLOWANCE: Duration = Duration::from_secs(15);
/// A test that takes longer is run again only once.
const SLOW: Duration = Duration::from_secs(5);
/// A coin toss fails this often in a row once in 4,000 times. Slow tests get fewer repeats.
const REPEATS: usize = 12;
const REPEAT_ALLOWANCE: Duration = Duration::from_millis(700);
const CLASS_REPEATS: usize = 3;
const CLASSES_NAMED: usize = 3;
const OF_THE_SURROUNDINGS: [&str; 10] = [
    "AccessDeniedException",
    "ClassNotFoundException",
    "ConnectException",
    "FileNotFoundException",
    "IllegalAccessError",
    "InaccessibleObjectException",
    "NoSuchFileException",
    "ServiceConfigurationError",
    "SocketException",
    "UnknownHostException",
];

/// The targets that fail every time. The others are set aside with their reason, or lie outside the sample.
pub(crate) fn reproduce(targets: &[TestResult], suite: &mut Suite, lab: &mut Lab) -> Result<Vec<Arc<Test>>> {
    let (limit, redactor) = (Duration::from_secs(lab.options.test_timeout_seconds), lab.redactor);
    let allowance = LEAST_ALLOWANCE.max(Duration::from_secs(lab.options.budget_seconds / 2));
    let mut by_class: BTreeMap<String, Vec<&TestResult>> = BTreeMap::new();
    for target in targets {
        for class in classes_behind(&target.class, &lab.index) {
            by_class.entry(class).or_default().push(target);
        }
    }
    let classes: Vec<_> = by_class.into_iter().take(MAX_CLASSES).collect();
    let runs = lab.within(allowance, |lab| {
        lab.crew().each(&classes, |seat, (class, _)| run_class(seat, class, limit))
    })?;

    let (mut failed, mut claimed, mut doubted) = (Vec::new(), HashSet::new(), Vec::new());
    for ((class, own), ran) in classes.iter().zip(runs).filter_map(|(class, ran)| Some((class, ran?))) {
        claimed.extend(set_aside_blocked(own, &ran, lab));
        // Some of its tests never had their turn, and running it again would take as long.
        let is_cut_short = ran.died && ran.executions.iter().any(is_exhausted);
        failed.extend(claim_failures(class, own, ran, &mut claimed, suite, lab));
        doubted.extend((!is_cut_short || failed.is_empty()).then_some((class, own)));
    }
    let missed: Vec<(&String, Vec<&TestResult>)> = doubted
        .into_iter()
        .map(|(class, own)| {
            (class, own.iter().copied().filter(|target| !claimed.contains(&target.id())).collect())
        })
        .filter(|(_, missed): &(_, Vec<_>)| !missed.is_empty())
        .collect();
    let flaky = lab.within(allowance, |lab| {
        lab.crew()
            .each(&missed, |seat, (class, missed)| failing_now_and_then(seat, class, missed, limit, redactor))
    })?;
    for target in missed.iter().flat_map(|(_, missed)| missed).map(|target| target.id()) {
        let is_flaky = flaky.iter().flatten().any(|flaky| flaky.contains(&target));
        lab.progress
            .set_aside(&target, if is_flaky { SetAsideReason::Flaky } else { SetAsideReason::NotReproduced });
    }

    let (failed, mut steady) = (sample(failed), Vec::new());
    let repeats =
        lab.within(allowance, |lab| lab.crew().each(&failed, |seat, test| repeat(seat, test, limit)))?;
    for (test, repeated) in failed.iter().zip(repeats) {
        match repeated {
            Some(Some(test)) => steady.push(Arc::new(test)),
            Some(None) => lab.progress.set_aside(&test.label, SetAsideReason::Flaky),
            None => {}
        }
    }
    Ok(steady)
}

/// Names what the guard denied the targets, and sets those aside that end otherwise for it. Returns their ids.
fn set_aside_blocked(targets: &[&TestResult], ran: &Ran, lab: &Lab) -> Vec<String> {
    let (mut named, mut attempts, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
    for target in
        targets.iter().filter(|_| ran.executions.iter().any(|execution| !execution.attempts.is_empty()))
    {
        let own = ran.executions.iter().find(|execution| is_named(target, execution, lab.redactor));
        // Its class may have failed before it.
        let Some(execution) = own.or(ran.executions.iter().find(|execution| !execution.started)) else {
            continue;
        };
        if execution.attempts.is_empty() {
            continue;
        }
        named.push(target.id());
        attempts.extend(&execution.attempts);
        let mut message = execution.message.clone();
        lab.redactor.text(&mut message);
        if !has_failed(execution) || !is_same_failure(target, &message) {
            lab.progress.set_aside(&target.id(), SetAsideReason::NeedsAccess);
            blocked.push(target.id());
        }
    }
    if !named.is_empty() {
        lab.progress.note(access::needs(&named, attempts, &lab.options.allow));
    }
    blocked
}

pub(crate) fn is_same_failure(reported: &TestResult, message: &str) -> bool {
    let first_line = message.trim().lines().next().unwrap_or_default().trim();
    let reported = reported.message.as_deref().unwrap_or_default();
    // With no message, a report has the exception's name, and the guard's denials all have one.
    reported.is_empty() || without_volatile_parts(reported).contains(&without_volatile_parts(first_line))
}

/// Takes in a class's run, and returns the tests in it that fail as a target did. Their targets join `claimed`.
fn claim_failures(
    class: &str,
    targets: &[&TestResult],
    ran: Ran,
    claimed: &mut HashSet<String>,
    suite: &mut Suite,
    lab: &Lab,
) -> Vec<Test> {
    let settled = claimed.clone();
    let known = |target: &TestResult| {
        ran.executions.iter().any(|execution| is_named(target, execution, lab.redactor))
    };
    // Some runners rename tests beyond recognition; such a target takes any other failure of its class.
    let mut unrecognised: Vec<&TestResult> =
        targets.iter().copied().filter(|target| !known(target) && !settled.contains(&target.id())).collect();
    let bypassed = bypassed_slots(&ran, lab);
    lab.coverage.keep(class, &[], &ran);
    let mut failed = Vec::new();
    for mut test in suite.add_measured(class, ran, lab) {
        let named = targets.iter().copied().find(|target| is_named(target, &test.baseline, lab.redactor));
        let Some(target) = named.or_else(|| unrecognised.pop()) else {
            suite.set_aside_if_it_passed(&test, lab);
            continue;
        };
        claimed.insert(target.id());
        if settled.contains(&target.id()) {
            continue;
        }
        if fails_otherwise(target, &test.baseline) {
            let thrown = test.baseline.thrown.last().map_or("", String::as_str);
            lab.progress.note(format!(
                "In aprd's own test JVM {} fails with {thrown}, unlike in the build.",
                target.id()
            ));
            lab.progress.set_aside(&target.id(), SetAsideReason::NotReproduced);
        } else if !bypassed.is_empty()
            && test.baseline.coverage.iter().all(|(slot, _)| bypassed.contains(slot))
        {
            lab.progress.set_aside(&target.id(), SetAsideReason::NotReproduced);
        } else {
            test.label = target.id();
            failed.push(test);
        }
    }
    failed
}

/// The lines of the production classes that were loaded past the candidates. A note names those classes.
fn bypassed_slots(ran: &Ran, lab: &Lab) -> HashSet<u32> {
    let production = lab.index.classes.iter().filter(|class| !class.test);
    let bypassed: Vec<_> = production.filter(|class| ran.bypassed.contains(&class.name)).collect();
    if !bypassed.is_empty() {
        lab.progress.note(format!(
            "A test or a library loads {} through the system class loader. In aprd's own test JVM, no candidate reaches that code.",
            name_some(bypassed.iter().map(|class| &class.name), CLASSES_NAMED)
        ));
    }
    bypassed.iter().flat_map(|class| &class.methods).flat_map(|method| method.slots.clone()).collect()
}

/// The quickest, and before them each that runs a line that none of those does, since it may show another fault.
fn sample(mut failed: Vec<Test>) -> Vec<Test> {
    failed.sort_by_key(|test| test.baseline.steps);
    let mut covered = HashSet::new();
    let (mut sample, others): (Vec<Test>, Vec<Test>) = failed.into_iter().partition(|test| {
        let before = covered.len();
        covered.extend(test.baseline.coverage.iter().map(|(slot, _)| *slot));
        covered.len() > before
    });
    sample.truncate(MAX_TESTS);
    let room = MAX_TESTS_OF_THE_SAME_LINES.saturating_sub(sample.len());
    sample.extend(others.into_iter().take(room));
    sample.sort_by_key(|test| test.baseline.steps);
    sample
}

/// The worker's runs of a few targets, however they end.
pub(crate) fn unpatched_runs(targets: &[TestResult], lab: &mut Lab) -> Result<Vec<Test>> {
    let (limit, redactor) = (Duration::from_secs(lab.options.test_timeout_seconds), lab.redactor);
    let few = targets.iter().take(CLASS_REPEATS);
    let few: Vec<_> =
        few.map(|target| (target, classes_behind(&target.class, &lab.index).swap_remove(0))).collect();
    let runs = lab.crew().each(&few, |seat, (target, class)| {
        let ran = run_class(seat, class, limit)?;
        let own = ran.executions.into_iter().find(|execution| is_named(target, execution, redactor));
        Ok(own.map(|execution| Test::new(class, execution)))
    })?;
    Ok(runs.into_iter().flatten().flatten().collect())
}

/// Whether the sandbox or the class path fails the test, and not what failed it in the build.
fn fails_otherwise(reported: &TestResult, execution: &Execution) -> bool {
    let Some(message) = reported.message.as_deref().filter(|message| !message.is_empty()) else {
        return false;
    };
    let names = || execution.thrown.iter().filter_map(|class| class.rsplit('.').next());
    let first_line = execution.message.lines().next().unwrap_or_default();
    let is_alike =
        names().any(|name| message.contains(name)) || !first_line.is_empty() && message.contains(first_line);
    !is_alike && names().any(|name| OF_THE_SURROUNDINGS.contains(&name))
}

fn run_class(seat: &mut Seat, class: &str, limit: Duration) -> Result<Ran> {
    let trial = Trial { fresh: true, limit, ..Trial::default() };
    seat.run(
        &trial.with("coverage", true).with("impatient", true).with("bypassed", true).with("class", class),
    )
}

/// Of the targets that failed in the build and not in the worker, those that did so by chance.
fn failing_now_and_then(
    seat: &mut Seat,
    class: &str,
    targets: &[&TestResult],
    limit: Duration,
    redactor: &Redactor,
) -> Result<HashSet<String>> {
    let (started, mut flaky) = (Instant::now(), HashSet::new());
    for _ in (0..REPEATS).take_while(|round| *round < 1 || started.elapsed() < 3 * REPEAT_ALLOWANCE) {
        let ran = run_class(seat, class, limit)?;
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
fn is_exhausted(execution: &Execution) -> bool {
    let has_thrown = |word: &str| execution.thrown.iter().any(|class| class.contains(word));
    let is_timeout =
        ["Timeout", "TimedOut"].into_iter().any(has_thrown) || execution.message.contains("exceeded timeout");
    execution.status == Status::Stopped
        || has_thrown("OutOfMemoryError")
        || is_timeout && execution.duration > REPEAT_ALLOWANCE
}

/// The test as screening must run it, or `None` if it sometimes passes.
fn repeat(seat: &mut Seat, found: &Test, limit: Duration) -> Result<Option<Test>> {
    let mut test = Test { label: found.label.clone(), ..Test::new(&found.owner, found.baseline.clone()) };
    if is_exhausted(&test.baseline) {
        return Ok(Some(test));
    }
    let mut run = |test: &Test, fresh: bool| -> Result<Option<Execution>> {
        let ran =
            seat.run(&Trial { fresh, limit, ..Trial::default() }.with("coverage", true).selecting(test))?;
        Ok(test.execution_in(&ran).filter(|execution| has_failed(execution)).cloned())
    };

    let is_slow = test.baseline.duration > SLOW;
    let mut first = run(&test, true)?;
    if first.as_ref().is_none_or(|first| {
        first.progress != test.baseline.progress && first.message != test.baseline.message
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
        test.needs_fresh_loader = true;
        return Ok(Some(test));
    }

    match run(&test, false)? {
        Some(again) => {
            let warm: HashSet<&(u32, u32)> = again.coverage.iter().collect();
            test.stateful_slots = test
                .baseline
                .coverage
                .iter()
                .filter(|line| !warm.contains(line))
                .map(|(slot, _)| *slot)
                .collect();
            let runs_again =
                |slot: &u32| again.coverage.binary_search_by_key(slot, |(slot, _)| *slot).is_ok();
            test.one_off_slots =
                test.stateful_slots.iter().copied().filter(|slot| !runs_again(slot)).collect();
            test.needs_fresh_loader = again.frames.first() != test.baseline.frames.first();
            // Static initialisers ran the first time only, and must not count as getting further.
            test.baseline.progress = again.progress;
        }
        None => test.needs_fresh_loader = true,
    }
    let (started, doubted) = (Instant::now(), test.needs_fresh_loader || test.needs_class);
    let allowance = if doubted { 4 * REPEAT_ALLOWANCE } else { REPEAT_ALLOWANCE };
    for round in (0..REPEATS).take_while(|round| *round < 1 || started.elapsed() < allowance) {
        // The last word goes to a fresh loader, in case a constant is drawn at random.
        if run(&test, doubted || round % 4 == 3)?.is_none() {
            return Ok(None);
        }
    }
    Ok(Some(test))
}

fn has_failed(execution: &Execution) -> bool {
    matches!(execution.status, Status::Failed | Status::Stopped)
}
