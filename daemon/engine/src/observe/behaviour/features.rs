//! What a patch's results on varied inputs say for and against it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::baseline::{Baseline, Comparison, Input};
use crate::behaviour::{Behaviour, Changes};
use crate::candidate::{Feature, Features};
use crate::jvm::{Call, Replayed};

/// A test's inputs, and the patch's answers to them.
pub(super) struct Observed<'a> {
    pub baseline: &'a Baseline,
    pub is_failing: bool,
    pub patched: Replayed,
}

/// One input, with the patch's trace.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub observed: &'a Observed<'a>,
    /// Into the baseline's inputs.
    pub index: usize,
    pub input: &'a Input,
    pub patched: &'a [Call],
    pub first_change: Option<Comparison<'a>>,
}

pub(super) fn trials<'a>(observed: &'a [Observed<'a>]) -> Vec<Trial<'a>> {
    let of_test = |observed: &'a Observed<'a>| {
        let pairs = observed.baseline.inputs.iter().zip(&observed.patched.traces).enumerate();
        pairs.map(move |(index, (input, patched))| Trial {
            observed,
            index,
            input,
            patched,
            first_change: input.first_change(patched),
        })
    };
    observed.iter().flat_map(of_test).collect()
}

/// What the failing tests ask for, which is no damage on other inputs either.
pub(super) struct Wanted {
    /// The exceptions that the unpatched code throws against the tests' will, each with its origin.
    unwanted: BTreeSet<(String, i32)>,
    /// Those that the patch throws in the failing tests themselves.
    thrown: BTreeSet<String>,
}

impl Wanted {
    pub fn by(trials: &[Trial<'_>]) -> Self {
        let own = trials.iter().filter(|trial| trial.observed.is_failing && trial.input.variation.is_none());
        let changes: Vec<_> =
            own.flat_map(|trial| trial.input.compare(trial.patched)).filter(Comparison::is_changed).collect();
        let before = changes.iter().map(|it| it.unpatched).filter(|call| call.threw);
        let after = changes.iter().map(|it| it.patched).filter(|call| call.threw);
        Self {
            unwanted: before.map(|call| (call.result.clone(), call.origin)).collect(),
            thrown: after.map(|call| call.result.clone()).collect(),
        }
    }

    /// Whether the input shows damage that no right patch would do.
    pub fn is_damage(&self, input: &Input, first_change: Option<Comparison<'_>>) -> bool {
        input.is_legal()
            && first_change.is_some_and(|change| {
                change.departs_from_last_green() || change.crashes() && !self.is_asked_for(change)
            })
    }

    fn is_asked_for(&self, change: Comparison<'_>) -> bool {
        self.thrown.contains(&change.patched.result)
    }
}

/// `kept` are the ids of the lines that the patch leaves as they are, in the files that it edits.
pub(super) fn behaviour(trials: &[Trial<'_>], wanted: &Wanted, kept: &[u32]) -> Behaviour {
    let legal: Vec<Trial<'_>> = trials.iter().filter(|trial| trial.input.is_legal()).copied().collect();
    let (failing, passing): (Vec<Trial<'_>>, Vec<_>) = legal.iter().partition(|it| it.observed.is_failing);
    let first =
        |trial: &Trial<'_>, holds: &dyn Fn(Comparison<'_>) -> bool| trial.first_change.is_some_and(holds);
    let is_changed = |trial: &Trial<'_>| trial.first_change.is_some();
    let changed = legal.iter().filter(|trial| is_changed(trial)).count();

    let mut features = Features::default()
        .with(Feature::Unobserved, changed == 0)
        .with(Feature::LogInputsChanged, (changed as f64).ln_1p())
        .with(
            Feature::Crashes,
            legal.iter().any(|trial| first(trial, &|it| it.crashes() && !wanted.is_asked_for(it))),
        )
        .with(
            Feature::NewlyThrows,
            extent(trials, |trial| first(trial, &|it| it.newly_throws() && !wanted.is_asked_for(it))),
        )
        .with(Feature::ChangesNeighbours, extent(&failing, is_changed))
        .with(Feature::LogLinesDisabled, (lines_disabled(trials, kept) as f64).ln_1p());
    if !wanted.unwanted.is_empty() {
        let is_unwanted = |call: &Call| {
            wanted.unwanted.iter().any(|(result, origin)| *result == call.result && *origin == call.origin)
        };
        let threw: Vec<_> =
            failing.iter().filter(|trial| trial.input.unpatched.iter().any(is_unwanted)).copied().collect();
        let comes_back = |trial: &Trial<'_>| {
            let mut calls = trial.input.compare(trial.patched);
            calls.any(|it| is_unwanted(it.unpatched) && !it.is_changed() && !it.is_as_last_green())
        };
        let had_returned = |it: Comparison<'_>| !it.unpatched.threw && !it.is_as_last_green();
        features.set(Feature::ExceptionComesBack, extent(&threw, comes_back));
        features.set(Feature::ChangesWhatNeverThrew, extent(&legal, |trial| first(trial, &had_returned)));
    }
    if failing.iter().any(|trial| !trial.input.last_green.is_empty()) {
        against_last_green(&legal, &mut features);
    } else {
        let is_unvaried = |trial: &&Trial<'_>| trial.input.variation.is_none();
        features.set(Feature::ChangesOtherInputs, extent(&passing, is_changed));
        features.set(Feature::ChangesPassingTests, passing.iter().filter(is_unvaried).any(is_changed));
    }
    Behaviour {
        features,
        is_damaging: trials.iter().any(|trial| wanted.is_damage(trial.input, trial.first_change)),
        inputs: trials.len(),
        changes: changes(trials),
        ..Behaviour::default()
    }
}

fn against_last_green(legal: &[Trial<'_>], features: &mut Features) {
    let any = |trial: &Trial<'_>, holds: fn(&Comparison<'_>) -> bool| {
        trial.input.compare(trial.patched).any(|comparison| holds(&comparison))
    };
    let differs: fn(&Comparison<'_>) -> bool = |it| it.last_green.is_some() && !it.is_as_last_green();
    let broken: Vec<_> = legal
        .iter()
        .filter(|trial| any(trial, |it| it.was_changed_by_the_user() == Some(true)))
        .copied()
        .collect();
    let departs = |trial: &Trial<'_>| trial.first_change.is_some_and(|it| it.departs_from_last_green());
    let is_neither = |trial: &Trial<'_>| {
        trial
            .first_change
            .is_some_and(|it| it.was_changed_by_the_user() == Some(true) && !it.is_as_last_green())
    };
    features.set(Feature::SameAsLastGreen, !legal.iter().any(|trial| any(trial, differs)));
    features.set(Feature::DepartsFromLastGreen, legal.iter().any(departs));
    features.set(Feature::DepartsWidely, extent(legal, departs));
    features.set(Feature::NeitherOldNorNew, extent(&broken, is_neither));
    features.set(Feature::StillDiffersFromLastGreen, extent(&broken, |trial| any(trial, differs)));
}

/// The root of the share of `trials` for which something holds, since the first few say most.
fn extent(trials: &[Trial<'_>], holds: impl Fn(&Trial<'_>) -> bool) -> f64 {
    (trials.iter().filter(|trial| holds(trial)).count() as f64 / trials.len().max(1) as f64).sqrt()
}

/// The `kept` lines that some input reaches without the patch and none does with it. Other files are left
/// out, since a right guard also keeps bad input from the helpers that used to stumble over it.
fn lines_disabled(trials: &[Trial<'_>], kept: &[u32]) -> usize {
    let tests = || trials.iter().filter(|trial| trial.index == 0).map(|trial| trial.observed);
    let reached: BTreeSet<&u32> = tests().flat_map(|test| &test.patched.line_ids).collect();
    let whole = tests().filter(|test| test.patched.traces.len() == test.baseline.inputs.len());
    let before: BTreeSet<&u32> = whole.flat_map(|test| &test.baseline.line_ids).collect();
    kept.iter().filter(|line| before.contains(line) && !reached.contains(line)).count()
}

fn changes(trials: &[Trial<'_>]) -> BTreeMap<String, Changes> {
    let mut by_test: BTreeMap<String, Changes> = BTreeMap::new();
    for trial in trials {
        let changes = by_test.entry(trial.observed.baseline.test.baseline.name.id.clone()).or_default();
        let calls = || trial.input.compare(trial.patched);
        if trial.first_change.is_some() && trial.input.is_legal() {
            let mut hasher = DefaultHasher::new();
            calls().for_each(|it| (it.patched.threw, it.patched.result_digest).hash(&mut hasher));
            changes.results.insert(trial.index, hasher.finish());
        }
        let is_touched =
            |it: &Comparison<'_>| it.is_changed() || it.patched.state_digest != it.unpatched.state_digest;
        if let Some(first) = calls().find(is_touched) {
            changes.touched.insert((trial.index, false));
            if first.patched.state_digest != first.unpatched.state_digest {
                changes.touched.insert((trial.index, true));
            }
        }
    }
    by_test
}
