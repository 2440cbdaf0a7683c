//! What each test did before, and so which failures deserve a repair.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aprd_api::{TestOutcome, TestResult};
use aprd_host::fingerprint;
use serde::{Deserialize, Serialize};

/// How often a test that has never passed is searched in vain before it is left alone.
const FRUITLESS_SEARCHES: u32 = 3;

/// A class's time is kept unless it doubles or halves by more than this, so that equal runs write nothing.
const NOISE_MS: u64 = 200;

/// The history of one test task.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestHistory {
    runs: u64,
    tests: BTreeMap<String, PastRuns>,
    /// The classes that it has been seen to run, with their milliseconds.
    pub classes: BTreeMap<String, u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct PastRuns {
    has_passed: bool,
    /// The snapshot on which it last passed, and the number of that run.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_green: Option<(String, u64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failing: Option<Failing>,
    /// Of a test whose name was redacted: how a run without a description finds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pseudonym: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Failing {
    /// The run that drew attention to it; `None` if it was failing before aprd looked.
    since_run: Option<u64>,
    symptom: String,
    /// A fingerprint of the values that its assertion expected and got, if it told them.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<String>,
    /// The snapshot on which it last failed.
    commit: Option<String>,
    /// Whether a search for it has run to its end.
    searched: bool,
    fruitless_searches: u32,
}

/// What one run showed.
#[derive(Debug, Default, PartialEq)]
pub struct Triage {
    pub targets: Vec<String>,
    pub already_failing: Vec<String>,
    /// Each snapshot on which a test failed that now passes, with one such test.
    pub fixed: BTreeMap<String, String>,
}

impl TestHistory {
    /// Takes in reports of unknown age. They say nothing about tests that aprd has seen run.
    pub fn adopt_baseline(&mut self, results: &[TestResult]) {
        self.note_classes(results);
        for (test, result) in verdicts(results) {
            let failed = result.outcome == TestOutcome::Failed;
            let failing = failed.then(|| Failing { symptom: symptom(result), ..Failing::default() });
            self.tests.entry(test).or_insert(PastRuns {
                has_passed: !failed,
                failing,
                ..PastRuns::default()
            });
        }
    }

    /// Takes in a run on the snapshot `commit`, or with `None` on code that has been edited since.
    ///
    /// The targets are the failures that began most recently, since those are what the developer is
    /// working on. Older ones get their turn again once the newer ones pass.
    pub fn record(&mut self, results: &[TestResult], commit: Option<&str>) -> Triage {
        let verdicts = verdicts(results);
        let green_now = commit.map(|commit| (commit.to_owned(), self.runs));
        let repeats_the_last = verdicts.values().all(|result| result.outcome != TestOutcome::Failed)
            && (commit.is_none() || self.tests.values().any(|past| past.last_green == green_now));
        self.runs += u64::from(!repeats_the_last);
        self.note_classes(results);
        self.forget_renamed_cases(&verdicts);
        let (mut failed, mut triage) = (Vec::new(), Triage::default());
        let mut breaks_any = false;
        for (test, result) in &verdicts {
            let past = self.tests.entry(test.clone()).or_default();
            if result.outcome == TestOutcome::Failed {
                breaks_any |= past.failing.is_none() && past.has_passed;
                past.fail(result, self.runs, commit);
                failed.push(test);
            } else {
                past.has_passed = true;
                let failed_on = past.failing.take().and_then(|failing| failing.commit);
                if let Some(commit) = commit {
                    triage.fixed.extend(failed_on.map(|failed_on| (failed_on, test.clone())));
                    past.last_green = Some((commit.to_owned(), self.runs));
                }
            }
            // A class that failed as a whole is never reported as passing, only its tests are.
            if !verdicts.contains_key(&result.class) {
                self.tests.remove(&result.class);
            }
        }

        // An edit that mends one test and breaks another is no fix to learn from.
        triage.fixed.retain(|_, _| !breaks_any);

        let newest = failed.iter().filter_map(|test| self.tests[*test].claim()).max();
        for test in failed {
            let Some(past) = self.tests.get_mut(test) else { continue };
            // A regression whose repair was cut short comes along with whatever broke after it.
            if let Some(failing) = past.failing.as_mut().filter(|failing| !failing.searched)
                && past.has_passed
            {
                failing.since_run = newest;
            }
            let is_target = newest.is_some() && past.claim() == newest;
            if is_target { &mut triage.targets } else { &mut triage.already_failing }.push(test.clone());
        }
        triage
    }

    /// Forgets what an unfiltered run no longer has. After a failure, it may have stopped early.
    pub fn forget_absent(&mut self, results: &[TestResult]) {
        let is_green = results.iter().all(|result| result.outcome != TestOutcome::Failed);
        let present: BTreeSet<_> = results.iter().map(TestResult::id).collect();
        self.tests.retain(|test, past| present.contains(test) || (past.failing.is_none() && !is_green));
        let classes: BTreeSet<_> = results.iter().map(|result| &result.class).collect();
        self.classes.retain(|class, _| !is_green || classes.contains(class));
    }

    /// Cases that are named after an address or a time have new names in every run.
    fn forget_renamed_cases(&mut self, verdicts: &BTreeMap<String, &TestResult>) {
        let is_case = |name: &str| !name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let new_cases =
            verdicts.iter().filter(|(test, result)| is_case(&result.name) && !self.tests.contains_key(*test));
        let classes: BTreeSet<&str> = new_cases.map(|(_, result)| result.class.as_str()).collect();
        self.tests.retain(|test, past| {
            let (class, name) = test.split_once('#').unwrap_or((test, ""));
            past.failing.is_some()
                || !classes.contains(class)
                || !is_case(name)
                || verdicts.contains_key(test)
        });
    }

    pub fn knows(&self, test: &str) -> bool {
        self.tests.contains_key(test)
    }

    /// Gives the tests that are known by a pseudonym their names, which `names` has by pseudonym.
    pub fn reveal(&mut self, names: &HashMap<String, String>) {
        for (pseudonym, test) in names {
            if let Some(past) = self.tests.remove(pseudonym) {
                self.tests.insert(test.clone(), past);
            }
            if test.contains("${") {
                self.tests.entry(test.clone()).or_default().pseudonym = Some(pseudonym.clone());
            }
        }
    }

    /// The tests whose names hold a placeholder, by their pseudonyms.
    pub fn redacted_names(&self) -> HashMap<&str, &str> {
        self.tests
            .iter()
            .filter_map(|(test, past)| Some((past.pseudonym.as_deref()?, test.as_str())))
            .collect()
    }

    pub fn note_search(&mut self, test: &str, found_patch: bool) {
        if let Some(failing) = self.tests.get_mut(test).and_then(|past| past.failing.as_mut()) {
            failing.searched = true;
            failing.fruitless_searches = if found_patch { 0 } else { failing.fruitless_searches + 1 };
        }
    }

    /// The latest snapshot on which one of `tests` passed.
    pub fn last_green(&self, tests: &[String]) -> Option<String> {
        let greens = tests.iter().filter_map(|test| self.tests.get(test)?.last_green.as_ref());
        greens.max_by_key(|(_, run)| run).map(|(commit, _)| commit.clone())
    }

    pub fn failing_tests(&self) -> Vec<&String> {
        self.tests.iter().filter(|(_, past)| past.failing.is_some()).map(|(test, _)| test).collect()
    }

    /// Those of them that failed on the snapshot `commit`.
    pub fn failed_on(&self, commit: &str) -> Vec<String> {
        let failed = |past: &PastRuns| {
            past.failing.as_ref().is_some_and(|failing| failing.commit.as_deref() == Some(commit))
        };
        self.tests.iter().filter(|(_, past)| failed(past)).map(|(test, _)| test.clone()).collect()
    }

    fn note_classes(&mut self, results: &[TestResult]) {
        let mut durations = BTreeMap::new();
        for result in results.iter().filter(|result| result.outcome != TestOutcome::Skipped) {
            let total = durations.entry(result.class.clone()).or_insert(0_u64);
            *total = total.saturating_add(result.duration_ms);
        }
        for (class, new) in durations {
            let known = self.classes.entry(class).or_insert(new);
            if known.abs_diff(new) > NOISE_MS.max(new.min(*known)) {
                *known = new;
            }
        }
    }
}

impl PastRuns {
    /// A test that fails in another way than before has a new cause, and so a new claim.
    fn fail(&mut self, result: &TestResult, run: u64, commit: Option<&str>) {
        let message = result.message.as_deref().unwrap_or_default();
        let values = message.to_lowercase().contains("expect").then(|| fingerprint([message]));
        let (symptom, failing) = (symptom(result), self.failing.get_or_insert_default());
        let is_other_code = failing.commit.is_some() && failing.commit.as_deref() != commit;
        if failing.symptom != symptom || is_other_code && failing.values.is_some() && failing.values != values
        {
            failing.since_run = Some(run);
        }
        if failing.symptom != symptom {
            failing.fruitless_searches = 0;
        }
        (failing.symptom, failing.values, failing.commit) = (symptom, values, commit.map(str::to_owned));
    }

    /// The run that gave it a claim to a repair, if it still has one.
    fn claim(&self) -> Option<u64> {
        let failing = self.failing.as_ref()?;
        failing.since_run.filter(|_| self.has_passed || failing.fruitless_searches < FRUITLESS_SEARCHES)
    }
}

/// One result for each test that ran. Where several share a name, a failure wins.
pub fn verdicts(results: &[TestResult]) -> BTreeMap<String, &TestResult> {
    let mut verdicts = BTreeMap::new();
    for result in results.iter().filter(|result| result.outcome != TestOutcome::Skipped) {
        let verdict = verdicts.entry(result.id()).or_insert(result);
        if verdict.outcome != TestOutcome::Failed {
            *verdict = result;
        }
    }
    verdicts
}

/// How a test failed, without the numbers, addresses and paths that vary between runs.
pub fn symptom(result: &TestResult) -> String {
    let first_line = result.message.as_deref().and_then(|message| message.lines().next()).unwrap_or("");
    let varies = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || c == '/');
    fingerprint(first_line.split_whitespace().filter(|word| !varies(word)))
}

#[cfg(test)]
mod tests;
