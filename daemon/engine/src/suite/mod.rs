//! The project's tests as the workers know them, with the lines that each covers.

mod names;
mod relevance;
mod test;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Options, SetAsideReason, TestOutcome, TestResult};
use aprd_host::lock;
use aprd_syntax::outermost;

use crate::deadline::Deadline;
use crate::jvm::{ClassIndex, ClassInfo, RunResult, TestExecution, TestStatus};
use crate::progress::Progress;
use crate::workspace::{CoverageCache, KnownCoverage, Workspace};
use relevance::{relevance, users_of};

pub(crate) use names::{class_name, classes_behind, is_named, without_volatile_parts};
pub(crate) use test::{Limits, Test};

/// Of the passing tests that reach a site, the quickest are screened, up to this long in all.
const COVERING_TIME: Duration = Duration::from_secs(2);
/// What the slowest test of each class may take on top of that, when a patch's own text is checked.
const START_UP_TIME: Duration = Duration::from_secs(15);
/// A test that has rejected a patch may take so many times the allowance. It often only paid for loading classes.
const KILLER_FACTOR: u32 = 5;
/// JUnit holds each case of a parameterised test against each one that is asked for, which for
/// thousands takes minutes.
const CASES_OF_A_TEST: usize = 100;
const CASES_OF_A_REQUIRED_TEST: usize = 1000;
/// Classes that do not refer to a patch are measured too if the build takes no longer for them all.
const UNRELATED_MILLIS: u64 = 2000;
/// However quick the build's tests are, those that reach a patch get this long.
const LEAST_ALLOWANCE: Duration = Duration::from_secs(5);
/// A class that takes the build longer than this is not measured even when the daemon is idle.
const SLOWEST_IDLE_MILLIS: u64 = 20_000;

/// The tests that pass, as far as they have been measured.
#[derive(Default)]
pub(crate) struct Suite {
    /// The classes that the build runs, with their milliseconds.
    classes: BTreeMap<String, u64>,
    passed_in_build: HashSet<String>,
    measured: Mutex<Measured>,
}

#[derive(Default)]
struct Measured {
    passing: Vec<Arc<Test>>,
    classes: HashSet<String>,
    /// Those of them that have no test left to measure.
    whole_classes: HashSet<String>,
    /// Those that ran out of time, as they would again.
    too_slow: HashSet<String>,
    seen: HashSet<String>,
}

/// How the measuring of one class ended.
#[derive(Debug, PartialEq)]
enum Ending {
    Whole,
    /// Other classes had used up most of the time.
    StartedLate,
    TooSlow,
}

impl Ending {
    fn of(ran: &RunResult, took: Duration, allowance: Duration) -> Self {
        let was_stopped = ran.executions.iter().any(|execution| execution.status == TestStatus::Stopped);
        match (ran.died, was_stopped) {
            (false, false) => Self::Whole,
            (false, true) if took < allowance / 2 => Self::StartedLate,
            _ => Self::TooSlow,
        }
    }
}

impl Suite {
    pub fn new(known_classes: &BTreeMap<String, u64>, results: &[TestResult], index: &ClassIndex) -> Self {
        let mut this_run: BTreeMap<String, u64> = BTreeMap::new();
        for result in results {
            *this_run.entry(result.class.clone()).or_default() += result.duration_ms;
        }
        let compiled: HashSet<&str> = index.classes.iter().map(|class| class.name.as_str()).collect();
        let classes = known_classes.clone().into_iter().chain(this_run).flat_map(|(class, millis)| {
            let is_compiled = compiled.contains(class.as_str());
            let behind = if is_compiled { vec![class] } else { classes_behind(&class, index) };
            behind.into_iter().map(move |class| (class, millis))
        });
        let passed = results.iter().filter(|result| result.outcome == TestOutcome::Passed);
        Self {
            classes: classes.filter(|(class, _)| compiled.contains(class.as_str())).collect(),
            passed_in_build: passed.map(TestResult::id).collect(),
            measured: Mutex::default(),
        }
    }

    #[cfg(test)]
    pub fn of(passing: Vec<Arc<Test>>) -> Self {
        Self { measured: Mutex::new(Measured { passing, ..Measured::default() }), ..Self::default() }
    }

    pub fn passing(&self) -> Vec<Arc<Test>> {
        lock(&self.measured).passing.clone()
    }

    /// The classes that the build runs, with their milliseconds.
    pub fn classes(&self) -> &BTreeMap<String, u64> {
        &self.classes
    }

    /// How long the build takes to run them all.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.classes.values().sum())
    }

    /// For measuring and running all the tests that reach a patch. If the real build runs every test
    /// afterwards, the workers take no longer over them than it does.
    pub fn allowance_for_a_patch(&self, options: &Options) -> Duration {
        let longest = Duration::from_secs(options.test_timeout_seconds) / 2;
        if options.confirm > 0 { longest.min(self.duration().max(LEAST_ALLOWANCE)) } else { longest }
    }

    /// Those worth measuring while the daemon is idle.
    pub fn quick_classes(&self) -> Vec<String> {
        let quick = self.classes.iter().filter(|(_, millis)| **millis < SLOWEST_IDLE_MILLIS);
        quick.map(|(class, _)| class.clone()).collect()
    }

    /// Measures the classes most likely to run the same code as `failing`, for about `allowance`.
    pub fn measure_related(
        &self,
        failing: &[Arc<Test>],
        allowance: Duration,
        workspace: &Workspace,
        progress: &Progress,
    ) -> Result<()> {
        let relevance = relevance(&workspace.index, failing);
        let worth = |(class, millis): (&String, &u64)| {
            Some((relevance.get(outermost(class))? / (*millis as f64 + 50.0).sqrt(), class.clone(), *millis))
        };
        let measured = lock(&self.measured).classes.clone();
        let unmeasured = self.classes.iter().filter(|(class, _)| !measured.contains(*class));
        let mut ranked: Vec<(f64, String, u64)> = unmeasured.filter_map(worth).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (deadline, mut due) = (Deadline::after(allowance), Vec::new());
        for (_, class, millis) in ranked.into_iter().take_while(|_| !deadline.has_passed()) {
            let known = self.reuse(&class, &workspace.coverage, progress);
            if known.is_worth_refreshing(millis, allowance) {
                due.push(known);
            }
        }
        self.measure(&due, allowance, deadline, workspace, progress).map(drop)
    }

    /// Measures every test class that refers to `classes` at any distance, and the others if they are quick,
    /// since reflection leaves no trace. Returns how many of the former there was no time for.
    pub fn measure_users_of(
        &self,
        classes: &[ClassInfo],
        allowance: Duration,
        workspace: &Workspace,
        progress: &Progress,
    ) -> Result<usize> {
        let users = users_of(&workspace.index, classes.iter());
        let is_user = |class: &str| users.contains_key(outermost(class));
        let measured = lock(&self.measured).whole_classes.clone();
        let mut unmeasured: Vec<(&String, u64)> = self
            .classes
            .iter()
            .filter(|(class, _)| !measured.contains(*class))
            .map(|(class, millis)| (class, *millis))
            .collect();
        let others: u64 =
            unmeasured.iter().filter(|(class, _)| !is_user(class)).map(|(_, millis)| millis).sum();
        unmeasured.retain(|(class, _)| is_user(class) || others <= UNRELATED_MILLIS);
        unmeasured.sort_by_key(|(class, millis)| (!is_user(class), *millis));
        let mut due = Vec::new();
        for (class, millis) in &unmeasured {
            let known = self.reuse(class, &workspace.coverage, progress);
            if known.is_worth_refreshing(*millis, allowance)
                && !lock(&self.measured).too_slow.contains(*class)
            {
                due.push(known);
            }
        }
        let too_slow = self.measure(&due, allowance, Deadline::after(allowance), workspace, progress)?;
        lock(&self.measured).too_slow.extend(too_slow);
        let measured = &lock(&self.measured).whole_classes;
        Ok(unmeasured.iter().filter(|(class, _)| is_user(class) && !measured.contains(*class)).count())
    }

    /// Has screening run all the tests of `classes` from now on. Returns those for which that is new.
    pub fn require(
        &self,
        classes: &[String],
        timeout: Duration,
        workspace: &Workspace,
        progress: &Progress,
    ) -> Result<Vec<Arc<Test>>> {
        let due: Vec<KnownCoverage> =
            classes.iter().map(|class| self.reuse(class, &workspace.coverage, progress)).collect();
        self.measure(&due, timeout, Deadline::NONE, workspace, progress)?;
        let mut named = self.passing();
        named.retain(|test| classes.contains(&test.owner) || classes.contains(&test.baseline.name.class));
        named.retain(|test| !test.required.swap(true, Ordering::Relaxed));
        Ok(named)
    }

    /// Takes in a class's run, and returns the tests that did not pass.
    pub fn add_measured(&self, owner: &str, ran: RunResult, progress: &Progress) -> Vec<Test> {
        let (passed, others) = self.add(owner, ran.executions);
        progress.count(|stats| stats.tests_measured += passed);
        others
    }

    pub fn set_aside_if_it_passed(&self, test: &Test, progress: &Progress) {
        if test.baseline.status == TestStatus::Failed && self.passed_in_build.contains(&test.label) {
            let is_blocked = !test.baseline.attempts.is_empty();
            let reason = if is_blocked { SetAsideReason::NeedsAccess } else { SetAsideReason::FailsInWorker };
            progress.set_aside(&test.label, Some(reason));
        }
    }

    /// The passing tests that run any of the lines, as far as screening has time for them.
    pub fn covering(&self, line_ids: &[u32]) -> Vec<Arc<Test>> {
        quickest(self.reaching(line_ids), COVERING_TIME)
    }

    /// All the passing tests that run any of the lines, bar those that fail when they run alone.
    pub fn reaching(&self, line_ids: &[u32]) -> Vec<Arc<Test>> {
        let reaches = |test: &&Arc<Test>| {
            line_ids.iter().any(|id| test.count(*id) > 0) && test.passes_in_isolation.get() != Some(&false)
        };
        lock(&self.measured).passing.iter().filter(reaches).cloned().collect()
    }

    fn reuse(&self, class: &str, coverage: &CoverageCache, progress: &Progress) -> KnownCoverage {
        let known = coverage.known(class);
        if known.is_complete() {
            lock(&self.measured).whole_classes.insert(class.to_owned());
        }
        if !known.valid.is_empty() {
            let (passed, _) = self.add(class, known.valid.clone());
            progress.count(|stats| stats.tests_reused += passed);
        }
        known
    }

    /// A test that takes longer than `timeout` is left out. Returns the classes that are no use trying again.
    fn measure(
        &self,
        due: &[KnownCoverage],
        timeout: Duration,
        deadline: Deadline,
        workspace: &Workspace,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let (Workspace { workers, coverage, .. }, mut too_slow) = (workspace, Vec::new());
        let runs = workers.each(due, deadline, |worker, known| {
            let started = Instant::now();
            Ok((coverage.refresh(known, timeout, deadline, worker)?, started.elapsed()))
        })?;
        for (known, (ran, took)) in due.iter().zip(runs).filter_map(|(known, run)| Some((known, run?))) {
            match Ending::of(&ran, took, timeout) {
                Ending::Whole => drop(lock(&self.measured).whole_classes.insert(known.class.clone())),
                Ending::StartedLate => {}
                Ending::TooSlow => too_slow.push(known.class.clone()),
            }
            for test in self.add_measured(&known.class, ran, progress) {
                self.set_aside_if_it_passed(&test, progress);
            }
        }
        Ok(too_slow)
    }

    /// Returns how many of the new tests passed, and those that did not.
    fn add(&self, owner: &str, executions: Vec<TestExecution>) -> (u64, Vec<Test>) {
        let mut measured = lock(&self.measured);
        measured.classes.insert(owner.to_owned());
        let (before, mut others) = (measured.passing.len(), Vec::new());
        for execution in executions {
            measured.classes.insert(execution.name.class.clone());
            if measured.seen.insert(format!("{} {}", execution.name.class, execution.name.id)) {
                match execution.status {
                    TestStatus::Passed => measured.passing.push(Arc::new(Test::new(owner, execution))),
                    TestStatus::Skipped => {}
                    TestStatus::Failed | TestStatus::Stopped => others.push(Test::new(owner, execution)),
                }
            }
        }
        ((measured.passing.len() - before) as u64, others)
    }
}

/// Those that a patch's own text has to pass: the quickest, and the slowest of each class, which may
/// only have paid for starting the JVM or a framework.
pub(crate) fn affordable(mut tests: Vec<Arc<Test>>) -> Vec<Arc<Test>> {
    tests.sort_by_key(|test| Reverse(test.baseline.duration));
    let mut classes = HashSet::new();
    let slowest = tests.extract_if(.., |test| classes.insert(test.owner.clone())).collect();
    [quickest(tests, COVERING_TIME), quickest(slowest, START_UP_TIME)].concat()
}

/// Those that fit in `time`, the required ones, and those that have rejected a patch and take little longer.
pub(crate) fn quickest(mut tests: Vec<Arc<Test>>, time: Duration) -> Vec<Arc<Test>> {
    tests.sort_by_key(|test| test.baseline.duration);
    let (mut spent, mut cases) = (Duration::ZERO, HashMap::<String, usize>::new());
    tests.retain(|test| {
        let required = test.required.load(Ordering::Relaxed);
        let count = cases.entry(test.label.clone()).or_default();
        *count += 1;
        if *count > if required { CASES_OF_A_REQUIRED_TEST } else { CASES_OF_A_TEST } {
            return false;
        }
        spent += test.baseline.duration;
        let has_paid_off =
            test.kills.load(Ordering::Relaxed) > 0 && test.baseline.duration <= time * KILLER_FACTOR;
        spent <= time || required || has_paid_off
    });
    tests
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::TestName;

    #[test]
    fn thousands_of_cases_of_one_test_do_not_crowd_out_another() {
        let case = |method: &str, micros| {
            let name = TestName { method: method.into(), ..TestName::default() };
            let duration = Duration::from_micros(micros);
            Arc::new(Test::new(
                "",
                TestExecution { name, duration, coverage: vec![(1, 1)], ..TestExecution::default() },
            ))
        };
        let suite = Suite::of((0..5000).map(|_| case("many", 500)).chain([case("other", 900)]).collect());

        let covering = suite.covering(&[1]);

        assert_eq!(covering.len(), CASES_OF_A_TEST + 1);
        assert_eq!(covering[CASES_OF_A_TEST].baseline.name.method, "other");
    }

    #[test]
    fn a_test_that_has_rejected_a_patch_joins_the_quick_ones_unless_it_is_far_too_slow() {
        let tests = [1, 300, 5000].map(|millis| {
            let duration = Duration::from_millis(millis);
            Arc::new(Test::new("", TestExecution { duration, ..TestExecution::default() }))
        });
        let quick = || quickest(tests.to_vec(), Duration::from_millis(200)).len();
        assert_eq!(quick(), 1);
        for test in &tests {
            test.kills.store(1, Ordering::Relaxed);
        }
        assert_eq!(quick(), 2);
    }

    #[test]
    fn a_class_that_others_left_no_time_is_measured_again() {
        let ending = |status, died, seconds| {
            let executions = vec![TestExecution { status, ..TestExecution::default() }];
            let ran = RunResult { executions, died, ..RunResult::default() };
            Ending::of(&ran, Duration::from_secs(seconds), Duration::from_secs(10))
        };

        assert_eq!(ending(TestStatus::Failed, false, 9), Ending::Whole);
        assert_eq!(ending(TestStatus::Stopped, false, 1), Ending::StartedLate);
        assert_eq!(ending(TestStatus::Stopped, false, 9), Ending::TooSlow);
        assert_eq!(ending(TestStatus::Passed, true, 1), Ending::TooSlow);
    }

    #[test]
    fn the_workers_take_no_longer_over_a_patch_than_the_build_that_follows() {
        let seconds = |suite_millis, confirm| {
            let suite = Suite { classes: [("AgeTest".into(), suite_millis)].into(), ..Suite::default() };
            suite
                .allowance_for_a_patch(&Options { confirm, test_timeout_seconds: 60, ..Options::default() })
                .as_secs()
        };

        assert_eq!([100, 12_000, 90_000].map(|millis| seconds(millis, 1)), [5, 12, 30]);
        assert_eq!(seconds(100, 0), 30);
    }

    #[test]
    fn the_test_that_paid_for_the_start_up_still_checks_a_patch() {
        let test = |millis| {
            let duration = Duration::from_millis(millis);
            Arc::new(Test::new(
                "AgeTest",
                TestExecution { duration, coverage: vec![(1, 1)], ..TestExecution::default() },
            ))
        };
        let suite = Suite::of(vec![test(2500), test(1), test(2)]);

        assert_eq!((suite.covering(&[1]).len(), affordable(suite.reaching(&[1])).len()), (2, 3));
    }
}
