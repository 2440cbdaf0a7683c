//! Comparing two runs' results. Names can repeat, and a parameterised case's can differ from run to run.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fmt;

use aprd_api::TestOutcome::{Failed, Flaky, Passed, Skipped};
use aprd_api::{OfferedPatch, TestResult};

use crate::suite::without_volatile_parts;

/// A test that had to pass and was not seen to.
pub(super) struct UnmetTest {
    /// From the patched run, or made up as skipped when it is not there.
    pub(super) result: TestResult,
    pub(super) is_target: bool,
    is_absent: bool,
}

impl UnmetTest {
    fn seen(result: &TestResult, is_target: bool) -> Self {
        Self { result: result.clone(), is_target, is_absent: false }
    }

    fn absent(class: &str, name: &str, is_target: bool) -> Self {
        let (class, name) = (class.to_owned(), name.to_owned());
        Self {
            result: TestResult { class, name, outcome: Skipped, duration_ms: 0, message: None },
            is_target,
            is_absent: true,
        }
    }
}

impl fmt::Display for UnmetTest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.result.outcome {
            _ if self.is_absent => "does not run",
            Skipped => "is skipped",
            Flaky => "passes only on a retry",
            _ if self.is_target => "still fails",
            _ => "fails",
        };
        write!(formatter, "{} {what}", self.result.id())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetState {
    Passed,
    Failed,
    NotRun,
}

pub(super) fn target_state(results: &[TestResult], target: &str) -> TargetState {
    let found = results_of(results, target);
    if found.iter().any(|result| result.outcome == Failed) {
        TargetState::Failed
    } else if found.iter().all(|result| result.outcome == Skipped) {
        TargetState::NotRun
    } else {
        TargetState::Passed
    }
}

/// What keeps `targets` from having been seen to pass in `after`.
pub(super) fn unmet_targets(
    before: &[TestResult],
    after: &[TestResult],
    targets: &[String],
) -> Vec<UnmetTest> {
    let mut unmet = Vec::new();
    for target in targets {
        let (class, name) = target.split_once('#').unwrap_or((target, ""));
        let (earlier, mut found) = (results_of(before, target), results_of(after, target));
        let is_enough = if name.is_empty() {
            // A class may hold disabled tests, and ones that failed for reasons of their own.
            let failed_before = |result: &TestResult| {
                !result.name.is_empty()
                    && earlier.iter().any(|old| old.outcome == Failed && old.id() == result.id())
            };
            found.retain(|result| {
                result.outcome == Passed || (result.outcome != Skipped && !failed_before(result))
            });
            !found.is_empty()
        } else {
            found.len() >= earlier.len().max(1)
        };
        unmet.extend(
            found
                .iter()
                .filter(|result| result.outcome != Passed)
                .map(|result| UnmetTest::seen(result, true)),
        );
        if !is_enough {
            unmet.push(UnmetTest::absent(class, name, true));
        }
    }
    unmet
}

/// A build may name a parameterised case after its values. One that an update has renamed gets its old name back.
pub(super) fn restore_names(results: &mut [TestResult], patch: &OfferedPatch) {
    for (class, name) in patch.fixes.iter().filter_map(|target| target.split_once('#')) {
        let is_renamed = |result: &TestResult| {
            patch.evidence.updated_values.iter().any(|value| {
                let [old, new] = [&value.old, &value.new].map(|source| source.trim_matches('"'));
                name.match_indices(old)
                    .any(|(at, _)| result.name == [&name[..at], new, &name[at + old.len()..]].concat())
            })
        };
        let is_there = results.iter().any(|result| result.class == class && result.name == name);
        if let Some(result) = results.iter_mut().find(|it| !is_there && it.class == class && is_renamed(it)) {
            name.clone_into(&mut result.name);
        }
    }
}

fn results_of<'r>(results: &'r [TestResult], target: &str) -> Vec<&'r TestResult> {
    let Some((class, name)) = target.split_once('#') else {
        let is_inside = |class: &str| {
            class.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        return results.iter().filter(|result| is_inside(&result.class)).collect();
    };
    let in_class = || results.iter().filter(|result| result.class == class);
    let exact: Vec<_> = in_class().filter(|result| result.name == name).collect();
    if !exact.is_empty() {
        return exact;
    }
    let steady = without_volatile_parts(name);
    in_class().filter(|result| without_volatile_parts(&result.name) == steady).collect()
}

/// Tests that passed `before` and do not `after`, and failures that are new.
pub(super) fn regressions(before: &[TestResult], after: &[TestResult]) -> Vec<UnmetTest> {
    // The tests of a class that could not start were failing already, though no report names them.
    let failed_classes: BTreeSet<_> = before
        .iter()
        .filter(|result| result.name.is_empty() && result.outcome == Failed)
        .map(|result| &result.class)
        .collect();
    let passed = |result: &TestResult| matches!(result.outcome, Passed | Flaky);
    pair_up(before, after)
        .into_iter()
        .filter_map(|pair| match pair {
            (Some(old), None) if passed(old) => Some(UnmetTest::absent(&old.class, &old.name, false)),
            (Some(old), Some(new)) if passed(old) && !passed(new) => Some(UnmetTest::seen(new, false)),
            (Some(old), Some(new)) if old.outcome == Skipped && new.outcome == Failed => {
                Some(UnmetTest::seen(new, false))
            }
            (None, Some(new)) if new.outcome == Failed && !failed_classes.contains(&new.class) => {
                Some(UnmetTest::seen(new, false))
            }
            _ => None,
        })
        .collect()
}

/// Whether `after` has no regression, and skips no test of which `before` cannot say that it did not pass.
pub(super) fn loses_nothing(before: &[TestResult], after: &[TestResult]) -> bool {
    let is_unknown_skip = |pair: &Pair<'_>| matches!(pair, (None, Some(new)) if new.outcome == Skipped);
    regressions(before, after).is_empty() && !pair_up(before, after).iter().any(is_unknown_skip)
}

/// Whether a complete run needs nothing to compare with: all passed, and all are plain methods. A patch
/// cannot remove one of those, but it can shorten a list of cases that production code supplies.
pub(super) fn can_hide_nothing(results: &[TestResult]) -> bool {
    let is_method =
        |name: &str| name.chars().all(|character| character.is_alphanumeric() || "_$".contains(character));
    results.iter().all(|result| result.outcome == Passed && is_method(&result.name))
}

type Pair<'r> = (Option<&'r TestResult>, Option<&'r TestResult>);

/// Pairs results by name, then by the steady part of the name, then by their place in the class: a patch
/// adds no test, so a new name beside a lost one is the same case with other arguments. Equal keys pair in order.
fn pair_up<'r>(before: &'r [TestResult], after: &'r [TestResult]) -> Vec<Pair<'r>> {
    let keys: [fn(&str) -> String; 3] =
        [str::to_owned, without_volatile_parts, |name| name.is_empty().to_string()];
    let (mut old, mut new): (Vec<_>, Vec<_>) = (before.iter().collect(), after.iter().map(Some).collect());
    let mut pairs = Vec::new();
    for key in keys {
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (place, result) in new.iter().enumerate() {
            if let Some(result) = result {
                waiting.entry((result.class.as_str(), key(&result.name))).or_default().push_back(place);
            }
        }
        old.retain(|result| {
            let place =
                waiting.get_mut(&(result.class.as_str(), key(&result.name))).and_then(VecDeque::pop_front);
            pairs.extend(place.map(|place| (Some(*result), new[place].take())));
            place.is_none()
        });
    }
    pairs.extend(old.into_iter().map(|result| (Some(result), None)));
    pairs.extend(new.into_iter().flatten().map(|result| (None, Some(result))));
    pairs
}
