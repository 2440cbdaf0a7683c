//! The project's tests as the worker knows them, with the lines that each covers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{SetAsideReason, TestOutcome, TestResult};
use aprd_syntax::outermost;

use crate::coverage::Known;
use crate::jvm::{ClassIndex, Execution, Ran, Status};
use crate::lab::{Lab, Trial};
use crate::test_names::classes_behind;

/// A candidate may run this many times the lines that the unpatched code did, plus the floor.
const FUEL_FACTOR: u64 = 30;
const FUEL_FLOOR: u64 = 10_000_000;
const TIME_FACTOR: u32 = 10;
const TIME_FLOOR: Duration = Duration::from_secs(3);
/// The floors of a first, hasty run, after which only the likeliest candidates get the full ones.
const HASTY_FUEL_FLOOR: u64 = 300_000;
const HASTY_TIME_FLOOR: Duration = Duration::from_millis(200);
/// The floors for a failing test that may have most of its work ahead of it.
const PATIENT_FUEL_FLOOR: u64 = 300_000_000;
const PATIENT_TIME_FLOOR: Duration = Duration::from_secs(12);
/// What a class that reaches the failing code only through another counts for.
const INDIRECT_RELEVANCE: f64 = 0.05;
/// Of the passing tests that reach a site, the quickest are screened, up to this long in all.
const COVERING_TIME: Duration = Duration::from_secs(2);
/// What the slowest test of each class may take on top of that, when a patch's own text is checked.
const START_UP_TIME: Duration = Duration::from_secs(15);
/// JUnit holds each case of a parameterised test against each one that is asked for, which for
/// thousands takes minutes.
const CASES_OF_A_TEST: usize = 100;
const CASES_OF_A_REQUIRED_TEST: usize = 1000;
/// A class that takes the build longer than this is not measured even when the daemon is idle.
const SLOWEST_IDLE_MILLIS: u64 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limits {
    /// A test that these stop may only be slow, so that is no verdict.
    Hasty,
    Full,
    Patient,
}

pub(crate) struct Test {
    /// The name that the user knows it by.
    pub label: String,
    /// The class that was run to find it.
    pub owner: String,
    /// Its run on the unpatched code.
    pub baseline: Execution,
    /// It behaves the same only when its whole class runs.
    pub needs_class: bool,
    /// Lines that run a different number of times once static state is set up.
    pub stateful_slots: HashSet<u32>,
    /// Those of them that do not run again at all.
    pub one_off_slots: HashSet<u32>,
    /// It stops failing when it runs again with the same classes.
    pub needs_fresh_loader: bool,
    /// It behaves differently when the worker calls it directly.
    pub needs_framework: bool,
    /// How many candidates it has rejected.
    pub kills: AtomicU32,
    /// Its class made the real build reject a patch, so screening runs it however slow it is.
    pub required: AtomicBool,
    /// For a passing test, whether it passes unpatched the way that screening runs it.
    pub sound: OnceLock<bool>,
}

impl Test {
    pub fn new(owner: &str, baseline: Execution) -> Self {
        let name = &baseline.name;
        Self {
            label: if name.method.is_empty() {
                name.class.clone()
            } else {
                format!("{}#{}", name.class, name.method)
            },
            owner: owner.to_owned(),
            needs_class: !baseline.started,
            baseline,
            stateful_slots: HashSet::new(),
            one_off_slots: HashSet::new(),
            needs_fresh_loader: false,
            needs_framework: false,
            kills: AtomicU32::new(0),
            required: AtomicBool::new(false),
            sound: OnceLock::new(),
        }
    }

    pub fn count(&self, slot: u32) -> u32 {
        let coverage = &self.baseline.coverage;
        coverage.binary_search_by_key(&slot, |(slot, _)| *slot).map_or(0, |found| coverage[found].1)
    }

    pub fn execution_in<'a>(&self, ran: &'a Ran) -> Option<&'a Execution> {
        ran.executions.iter().find(|execution| execution.name.id == self.baseline.name.id)
    }

    /// Absent is not passed. A class or template that failed as a whole passes when its tests do.
    pub fn passed_in(&self, ran: &Ran) -> bool {
        let passed = |execution: &Execution| execution.status == Status::Passed;
        match self.execution_in(ran) {
            Some(execution) => passed(execution),
            None if self.baseline.started || ran.died => false,
            None => {
                let inside = |execution: &&Execution| {
                    ["", &execution.name.method].contains(&self.baseline.name.method.as_str())
                };
                let mut own = ran
                    .executions
                    .iter()
                    .filter(inside)
                    .filter(|execution| execution.status != Status::Skipped)
                    .peekable();
                own.peek().is_some() && own.all(passed)
            }
        }
    }

    pub fn was_stopped_in(&self, ran: &Ran) -> bool {
        self.execution_in(ran)
            .map_or(&ran.executions[..], std::slice::from_ref)
            .iter()
            .any(|execution| execution.status == Status::Stopped)
    }

    fn fuel(&self, floor: u64) -> u64 {
        match self.baseline.status {
            Status::Passed => floor + FUEL_FACTOR * self.baseline.steps,
            // A failing test ends early or not at all, which says little about how long it needs.
            Status::Stopped => 3 * floor,
            _ => 3 * floor + FUEL_FACTOR * self.baseline.steps,
        }
    }

    fn time_above_floor(&self) -> Duration {
        match self.baseline.status {
            Status::Stopped => Duration::ZERO,
            _ => self.baseline.duration * TIME_FACTOR,
        }
    }
}

impl<'a> Trial<'a> {
    /// Selects `tests`, with limits that follow from their baselines.
    pub fn running(mut self, tests: &[&Test], limits: Limits) -> Trial<'a> {
        let times = || tests.iter().map(|test| test.time_above_floor());
        let fuel = |floor| tests.iter().map(|test| test.fuel(floor)).max().unwrap_or_default();
        let floor = if limits == Limits::Patient { PATIENT_TIME_FLOOR } else { TIME_FLOOR };
        self.limit = self.limit.max(floor + times().max().unwrap_or_default());
        self.fresh |= tests.iter().any(|test| test.needs_fresh_loader);
        let trial = tests.iter().fold(self, |trial, test| trial.selecting(test));
        match limits {
            Limits::Full => trial.with("fuel", fuel(FUEL_FLOOR)),
            Limits::Patient => trial.with("fuel", fuel(PATIENT_FUEL_FLOOR)),
            Limits::Hasty => trial
                .with("fuel", fuel(HASTY_FUEL_FLOOR))
                .with("allowance", (HASTY_TIME_FLOOR + times().sum::<Duration>()).as_millis()),
        }
    }

    pub fn selecting(self, test: &Test) -> Trial<'a> {
        match test.needs_class {
            true if self.settings.contains(&format!("class={}", test.owner)) => self,
            true => self.with("class", &test.owner),
            false if test.needs_framework => self.with("test", &test.baseline.name.id).through_framework(),
            false => self.with("test", &test.baseline.name.id),
        }
    }
}

/// The tests that pass, as far as they have been measured.
pub(crate) struct Suite {
    pub passing: Vec<Arc<Test>>,
    /// The classes that the build runs, with their milliseconds.
    classes: BTreeMap<String, u64>,
    measured: HashSet<String>,
    passed_in_build: HashSet<String>,
    seen: HashSet<String>,
}

impl Suite {
    pub fn new(known_classes: &BTreeMap<String, u64>, results: &[TestResult], index: &ClassIndex) -> Self {
        let mut this_run: BTreeMap<String, u64> = BTreeMap::new();
        results
            .iter()
            .for_each(|result| *this_run.entry(result.class.clone()).or_default() += result.duration_ms);
        let compiled: HashSet<&str> = index.classes.iter().map(|class| class.name.as_str()).collect();
        let classes = known_classes.clone().into_iter().chain(this_run).flat_map(|(class, millis)| {
            let is_compiled = compiled.contains(class.as_str());
            let behind = if is_compiled { vec![class] } else { classes_behind(&class, index) };
            behind.into_iter().map(move |class| (class, millis))
        });
        Self {
            passing: Vec::new(),
            measured: HashSet::new(),
            classes: classes.filter(|(class, _)| compiled.contains(class.as_str())).collect(),
            passed_in_build: results
                .iter()
                .filter(|result| result.outcome == TestOutcome::Passed)
                .map(TestResult::id)
                .collect(),
            seen: HashSet::new(),
        }
    }

    /// Takes in a class's tests, and returns those that did not pass.
    fn add(&mut self, owner: &str, executions: Vec<Execution>) -> Vec<Test> {
        self.measured.insert(owner.to_owned());
        let mut others = Vec::new();
        for execution in executions {
            self.measured.insert(execution.name.class.clone());
            if self.seen.insert(format!("{} {}", execution.name.class, execution.name.id)) {
                match execution.status {
                    Status::Passed => self.passing.push(Arc::new(Test::new(owner, execution))),
                    Status::Skipped => {}
                    Status::Failed | Status::Stopped => others.push(Test::new(owner, execution)),
                }
            }
        }
        others
    }

    /// Measures the classes most likely to run the same code as `failing`, for about `allowance`.
    pub fn measure_related(
        &mut self,
        failing: &[Arc<Test>],
        allowance: Duration,
        lab: &mut Lab,
    ) -> Result<()> {
        let relevance = relevance(&lab.index, failing);
        let worth = |(class, millis): (&String, &u64)| {
            Some((relevance.get(outermost(class))? / (*millis as f64 + 50.0).sqrt(), class.clone(), *millis))
        };
        let unmeasured = self.classes.iter().filter(|(class, _)| !self.measured.contains(*class));
        let mut ranked: Vec<(f64, String, u64)> = unmeasured.filter_map(worth).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let deadline = std::mem::replace(&mut lab.deadline, Instant::now() + allowance);
        let mut due = Vec::new();
        for (_, class, millis) in ranked.into_iter().take_while(|_| lab.has_time()) {
            let known = self.reuse(&class, lab);
            if known.share_to_run() * (millis as f64) < allowance.as_millis() as f64 / 2.0 {
                due.extend(Some(known).filter(|known| !known.is_complete()));
            }
        }
        let measured = self.measure(&due, allowance, lab);
        lab.deadline = deadline;
        let quick = self.classes.iter().filter(|(_, millis)| **millis < SLOWEST_IDLE_MILLIS);
        lab.leave_for_later(quick.map(|(class, _)| class.clone()).collect());
        measured
    }

    /// Has screening run all the tests of `classes` from now on.
    pub fn require(&mut self, classes: &[String], limit: Duration, lab: &mut Lab) -> Result<()> {
        let due: Vec<Known> = classes.iter().map(|class| self.reuse(class, lab)).collect();
        self.measure(&due, limit, lab)?;
        for test in &self.passing {
            let is_named = classes.contains(&test.owner) || classes.contains(&test.baseline.name.class);
            test.required.fetch_or(is_named, Ordering::Relaxed);
        }
        Ok(())
    }

    fn reuse(&mut self, class: &str, lab: &Lab) -> Known {
        let (known, before) = (lab.coverage.known(class), self.passing.len());
        if !known.valid.is_empty() {
            self.add(class, known.valid.clone());
        }
        lab.progress.update(|repair| repair.stats.tests_reused += (self.passing.len() - before) as u64);
        known
    }

    /// A test that takes longer than `limit` is left out.
    fn measure(&mut self, due: &[Known], limit: Duration, lab: &mut Lab) -> Result<()> {
        let (coverage, deadline) = (Arc::clone(&lab.coverage), lab.deadline);
        let runs = lab
            .crew()
            .each(due, |seat, known| coverage.refresh(known, limit, deadline - Instant::now(), seat))?;
        for (known, ran) in due.iter().zip(runs) {
            for test in ran.map(|ran| self.add_measured(&known.class, ran, lab)).unwrap_or_default() {
                self.set_aside_if_it_passed(&test, lab);
            }
        }
        Ok(())
    }

    /// Returns the tests that did not pass.
    pub fn add_measured(&mut self, owner: &str, ran: Ran, lab: &Lab) -> Vec<Test> {
        let before = self.passing.len();
        let others = self.add(owner, ran.executions);
        lab.progress.update(|repair| repair.stats.tests_measured += (self.passing.len() - before) as u64);
        others
    }

    pub fn set_aside_if_it_passed(&self, test: &Test, lab: &Lab) {
        if test.baseline.status == Status::Failed && self.passed_in_build.contains(&test.label) {
            let is_blocked = !test.baseline.attempts.is_empty();
            let reason = if is_blocked { SetAsideReason::NeedsAccess } else { SetAsideReason::FailsInWorker };
            lab.progress.set_aside(&test.label, reason);
        }
    }

    /// The passing tests that run a line, as far as screening has time for them.
    pub fn covering(&self, slot: u32) -> Vec<Arc<Test>> {
        self.covering_any(&[slot])
    }

    pub fn covering_any(&self, slots: &[u32]) -> Vec<Arc<Test>> {
        quickest(self.reaching(slots), COVERING_TIME)
    }

    /// Also the slowest test of each class, which may only have paid for starting the JVM or a framework.
    pub fn covering_a_patch(&self, slots: &[u32]) -> Vec<Arc<Test>> {
        let (mut others, mut slowest, mut classes) = (self.reaching(slots), Vec::new(), HashSet::new());
        others.sort_by_key(|test| Reverse(test.baseline.duration));
        slowest.extend(others.extract_if(.., |test| classes.insert(test.owner.clone())));
        [quickest(others, COVERING_TIME), quickest(slowest, START_UP_TIME)].concat()
    }

    fn reaching(&self, slots: &[u32]) -> Vec<Arc<Test>> {
        let reaches = |test: &&Arc<Test>| {
            slots.iter().any(|slot| test.count(*slot) > 0) && test.sound.get() != Some(&false)
        };
        self.passing.iter().filter(reaches).cloned().collect()
    }
}

/// Those that fit in `time`, and the required ones.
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
        spent <= time || required
    });
    tests
}

/// Reports may add a suffix to a class's name, as in `CartTest(H2)`.
pub(crate) fn class_name(reported: &str) -> &str {
    reported.split('(').next().unwrap_or(reported)
}

/// For each outermost test class that can reach the failing code, how specifically it refers to it.
fn relevance(index: &ClassIndex, failing: &[Arc<Test>]) -> HashMap<String, f64> {
    let covered: HashSet<u32> =
        failing.iter().flat_map(|test| &test.baseline.coverage).map(|(slot, _)| *slot).collect();
    let is_covered = |source: &str| {
        index
            .slots_by_source
            .get(source)
            .is_some_and(|slots| slots.values().any(|slot| covered.contains(slot)))
    };
    let mut users: HashMap<&str, HashSet<&str>> = HashMap::new();
    for class in &index.classes {
        for used in &class.references {
            users.entry(outermost(used)).or_default().insert(outermost(&class.name));
        }
    }
    let reached = index.classes.iter().filter(|class| !class.test && is_covered(&class.source));
    let mut level: HashMap<&str, f64> = reached.map(|class| (outermost(&class.name), 1.0)).collect();
    let mut relevance: HashMap<String, f64> = level.keys().map(|class| ((*class).to_owned(), 1.0)).collect();
    while !level.is_empty() {
        let mut next: HashMap<&str, f64> = HashMap::new();
        for (class, weight) in level {
            let users = users
                .get(class)
                .into_iter()
                .flatten()
                .filter(|user| !relevance.contains_key(**user))
                .collect::<Vec<_>>();
            users.iter().for_each(|user| *next.entry(user).or_default() += weight / users.len() as f64);
        }
        relevance.extend(next.iter().map(|(class, weight)| ((*class).to_owned(), *weight)));
        level = next.into_iter().map(|(class, weight)| (class, weight * INDIRECT_RELEVANCE)).collect();
    }
    relevance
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
                Execution { name, duration, coverage: vec![(1, 1)], ..Execution::default() },
            ))
        };
        let mut suite = Suite::new(&BTreeMap::new(), &[], &ClassIndex::default());
        suite.passing = (0..5000).map(|_| case("many", 500)).chain([case("other", 900)]).collect();

        let covering = suite.covering(1);

        assert_eq!(covering.len(), CASES_OF_A_TEST + 1);
        assert_eq!(covering[CASES_OF_A_TEST].baseline.name.method, "other");
    }

    #[test]
    fn the_test_that_paid_for_the_start_up_still_checks_a_patch() {
        let test = |millis| {
            let duration = Duration::from_millis(millis);
            Arc::new(Test::new(
                "AgeTest",
                Execution { duration, coverage: vec![(1, 1)], ..Execution::default() },
            ))
        };
        let mut suite = Suite::new(&BTreeMap::new(), &[], &ClassIndex::default());
        suite.passing = vec![test(2500), test(1), test(2)];

        assert_eq!((suite.covering(1).len(), suite.covering_a_patch(&[1]).len()), (2, 3));
    }
}
