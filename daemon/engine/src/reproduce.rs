//! Runs the failing tests unpatched, to tell real failures from flaky and unreproducible ones.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{SetAsideReason, TestResult};

use crate::jvm::{Execution, Ran, Status, TestName};
use crate::lab::{Lab, Seat, Trial};
use crate::suite::{Suite, Test, class_name, outermost};

/// When hundreds of tests fail at once, a sample of them leads to the same fault.
const MAX_CLASSES: usize = 12;
const MAX_TESTS: usize = 24;
/// A coin toss fails this often in a row once in 4,000 times. Slow tests get fewer repeats.
const REPEATS: usize = 12;
const REPEAT_ALLOWANCE: Duration = Duration::from_millis(700);
const CLASS_REPEATS: usize = 3;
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

/// The targets that fail every time. The others are set aside with their reason.
pub(crate) fn reproduce(targets: &[TestResult], suite: &mut Suite, lab: &mut Lab) -> Result<Vec<Arc<Test>>> {
    let limit = Duration::from_secs(lab.options.test_timeout_seconds);
    let classes: BTreeSet<&str> = targets.iter().map(|target| class_name(&target.class)).collect();
    let classes: Vec<&str> = classes.into_iter().take(MAX_CLASSES).collect();
    let runs = lab.crew().each(&classes, |seat, class| run_class(seat, class, limit))?;

    let (mut failed, mut missed) = (Vec::new(), Vec::new());
    for (class, ran) in classes.iter().zip(runs.into_iter().flatten()) {
        let own: Vec<&TestResult> =
            targets.iter().filter(|target| class_name(&target.class) == *class).collect();
        let known =
            |target: &&TestResult| ran.executions.iter().any(|execution| is_named(target, &execution.name));
        // Some runners rename tests beyond recognition; such a target takes any other failure of its class.
        let mut unrecognised: Vec<&TestResult> =
            own.iter().copied().filter(|target| !known(target)).collect();
        let mut claimed = HashSet::new();
        lab.coverage.keep(class, &[], &ran);
        for mut test in suite.add_measured(class, ran, lab) {
            let named = own.iter().copied().find(|target| is_named(target, &test.baseline.name));
            match named.or_else(|| unrecognised.pop()) {
                Some(target) if fails_otherwise(target, &test.baseline) => {
                    let thrown = test.baseline.thrown.last().map_or("", String::as_str);
                    lab.progress.note(format!(
                        "In aprd's sandbox {} fails with {thrown}, unlike in the build. If it needs a service of this \
                         machine, set `host_network` in aprd.toml.",
                        target.id()
                    ));
                    lab.progress.set_aside(&target.id(), SetAsideReason::NotReproduced);
                    claimed.insert(target.id());
                }
                Some(target) => {
                    test.label = target.id();
                    claimed.insert(target.id());
                    failed.push(test);
                }
                None => suite.set_aside_if_it_passed(&test, lab),
            }
        }
        let found_elsewhere = |target: &TestResult| failed.iter().any(|test| test.label == target.id());
        missed.extend(
            own.into_iter().filter(|target| !claimed.contains(&target.id()) && !found_elsewhere(target)),
        );
    }

    let reasons = lab
        .crew()
        .each(&missed[..missed.len().min(MAX_TESTS)], |seat, target| why_it_passed(seat, target, limit))?;
    for (index, target) in missed.iter().enumerate() {
        let reason = reasons.get(index).copied().flatten().unwrap_or(SetAsideReason::NotReproduced);
        lab.progress.set_aside(&target.id(), reason);
    }

    failed.sort_by_key(|test| test.baseline.steps);
    failed.truncate(MAX_TESTS);
    let mut steady = Vec::new();
    for (test, repeated) in
        failed.iter().zip(lab.crew().each(&failed, |seat, test| repeat(seat, test, limit))?)
    {
        match repeated.flatten() {
            Some(test) => steady.push(Arc::new(test)),
            None => lab.progress.set_aside(&test.label, SetAsideReason::Flaky),
        }
    }
    Ok(steady)
}

/// The worker's runs of a few targets, however they end.
pub(crate) fn unpatched_runs(targets: &[TestResult], lab: &mut Lab) -> Result<Vec<Test>> {
    let limit = Duration::from_secs(lab.options.test_timeout_seconds);
    let runs = lab.crew().each(&targets[..targets.len().min(CLASS_REPEATS)], |seat, target| {
        let ran = run_class(seat, class_name(&target.class), limit)?;
        let own = ran.executions.into_iter().find(|execution| is_named(target, &execution.name));
        Ok(own.map(|execution| Test::new(&target.class, execution)))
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
    seat.run(&Trial { fresh: true, limit, ..Trial::default() }.with("coverage", true).with("class", class))
}

/// A target that failed in the build and not in the worker: by chance, or because the two differ?
fn why_it_passed(seat: &mut Seat, target: &TestResult, limit: Duration) -> Result<SetAsideReason> {
    let started = Instant::now();
    for _ in (0..REPEATS).take_while(|round| *round < 1 || started.elapsed() < 3 * REPEAT_ALLOWANCE) {
        let ran = run_class(seat, class_name(&target.class), limit)?;
        if ran.executions.iter().any(|execution| is_named(target, &execution.name) && has_failed(execution)) {
            return Ok(SetAsideReason::Flaky);
        }
    }
    Ok(SetAsideReason::NotReproduced)
}

/// The test as screening must run it, or `None` if it sometimes passes.
fn repeat(seat: &mut Seat, found: &Test, limit: Duration) -> Result<Option<Test>> {
    let mut test = Test { label: found.label.clone(), ..Test::new(&found.owner, found.baseline.clone()) };
    if test.baseline.status == Status::Stopped {
        // Waiting for an endless loop once is enough.
        return Ok(Some(test));
    }
    let mut run = |test: &Test, fresh: bool| -> Result<Option<Execution>> {
        let ran =
            seat.run(&Trial { fresh, limit, ..Trial::default() }.with("coverage", true).selecting(test))?;
        Ok(test.execution_in(&ran).filter(|execution| has_failed(execution)).cloned())
    };

    let mut first = run(&test, true)?;
    if first.as_ref().is_none_or(|first| {
        first.progress != test.baseline.progress && first.message != test.baseline.message
    }) {
        test.needs_framework = true;
        first = run(&test, true)?;
    }
    if first.is_none() {
        // It may need what the tests before it leave behind; then it never fails alone.
        for _ in 0..CLASS_REPEATS {
            if run(&test, true)?.is_some() {
                return Ok(None);
            }
        }
        test.needs_class = true;
        first = run(&test, true)?;
    }
    let Some(first) = first else { return Ok(None) };
    test.baseline = first;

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

/// Gradle reports display names; Surefire reports methods, with parameters and an index.
fn is_named(reported: &TestResult, name: &TestName) -> bool {
    if outermost(class_name(&reported.class)) != outermost(&name.class) {
        return false;
    }
    if name.method.is_empty() {
        return ["", "initializationError", "executionError", "classMethod", &name.class]
            .contains(&reported.name.as_str());
    }
    if reported.name == name.display.trim_end_matches("()") || reported.name == name.method {
        return true;
    }
    let Some(rest) =
        reported.name.strip_prefix(&name.method).filter(|rest| rest.starts_with(['(', '[', '{']))
    else {
        return false;
    };
    let index = rest.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map(|(_, index)| index);
    let own_index = name.id.strip_suffix(']').and_then(|id| id.rsplit_once(":#")).map(|(_, index)| index);
    !name.display.starts_with(&format!("{}[", name.method))
        && (index.is_none() || own_index.is_none() || index == own_index)
}

#[cfg(test)]
mod tests {
    use aprd_api::TestOutcome;

    use super::*;

    fn matches(reported: &str, [id, method, display]: [&str; 3]) -> bool {
        let reported = TestResult {
            class: "p.CartTest".into(),
            name: reported.into(),
            outcome: TestOutcome::Failed,
            duration_ms: 0,
            message: None,
        };
        is_named(
            &reported,
            &TestName {
                id: id.into(),
                class: "p.CartTest$Inner".into(),
                method: method.into(),
                display: display.into(),
            },
        )
    }

    #[test]
    fn each_tools_name_for_a_test_is_recognised() {
        let second_case = ["[test-template:adds(int)]/[test-template-invocation:#2]", "adds", "[2] 5"];
        assert!(
            matches("[2] 5", second_case)
                && matches("adds(int)[2]", second_case)
                && matches("adds{int}[2]", second_case)
        );
        assert!(!matches("adds(int)[1]", second_case) && !matches("addsMore", second_case));
        assert!(matches("adds[0]", ["", "adds", "adds[0]"]) && !matches("adds[1]", ["", "adds", "adds[0]"]));
        assert!(matches("", ["", "", "CartTest"]) && !matches("", ["", "adds", "adds()"]));
    }
}
