//! Judges a patch by what it does beyond the tests.
//!
//! Tests run again with their assertions ignored and one argument varied, under the unpatched code, the
//! patch and the last green version.

mod baseline;
mod examples;
mod features;
mod inputs;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_host::Redactor;

use crate::behaviour::Behaviour;
use crate::jvm::{CompiledClasses, Literals, Replay, Replayed, ReplayedTest, RunRequest, Variation};
use crate::patch::{Patch, SuspiciousLine};
use crate::suite::{Limits, Test};
use crate::workspace::{CompiledPatch, Purpose, Workspace};
use baseline::{Baseline, Input, is_same};
use examples::CUT;
use features::{Observed, Trial, Wanted};

const FAILING_TESTS: usize = 3;
const PASSING_TESTS: usize = 8;
/// The most inputs for a test, and how long they may take under one version.
const FOR_A_FAILING_TEST: (usize, Duration) = (400, Duration::from_millis(200));
const FOR_A_PASSING_TEST: (usize, Duration) = (120, Duration::from_millis(50));
/// A test that takes longer even when warm would leave no time for its variations.
const SLOWEST_TEST: Duration = Duration::from_millis(300);
const TIMING_RUNS: usize = 4;
/// One version gets this long for all its inputs.
const ALLOWANCE: Duration = Duration::from_secs(3);
const INPUT_TIMEOUT: Duration = Duration::from_secs(1);
/// An input may run this many times the lines that its test did, plus the floor.
const LINES_FACTOR: u64 = 20;
const LINES_FLOOR: u64 = 100_000;
const MAX_COUNTEREXAMPLES: usize = 12;
const COUNTEREXAMPLES_OF_A_PATCH: usize = 2;
const LINES_WITH_LITERALS: usize = 10;

pub(crate) struct BehaviourJudge<'a> {
    workspace: &'a Workspace,
    redactor: &'a Redactor,
    literals: Literals,
    last_green: LastGreen,
    intercepted: Arc<CompiledClasses>,
    /// By the id of each test that has been replayed.
    baselines: HashMap<String, Baseline>,
    /// By the id of a group's first failing test.
    counterexamples: HashMap<String, Counterexamples>,
}

enum LastGreen {
    /// It is compiled when the first candidate needs it.
    Source(Patch, Vec<Arc<Test>>),
    Compiled(CompiledPatch),
    Absent,
}

/// The inputs on which a candidate has done damage, as a test's id and an index into its inputs.
struct Counterexamples {
    inputs: BTreeSet<(String, usize)>,
    wanted: Wanted,
}

type Plan<'t> = (&'t Test, Vec<Option<Variation>>);

impl<'a> BehaviourJudge<'a> {
    /// `undone` takes the user's change back. That is the last green version if all of `failing` then pass.
    pub fn new(
        workspace: &'a Workspace,
        redactor: &'a Redactor,
        lines: &[&SuspiciousLine],
        undone: Patch,
        failing: &[Arc<Test>],
    ) -> Self {
        let nearest = &lines[..lines.len().min(LINES_WITH_LITERALS)];
        let own = nearest.iter().map(|line| line.file.line_text(line.line));
        let files = nearest.iter().map(|line| line.file.text.as_str());
        Self {
            workspace,
            redactor,
            literals: inputs::literals_in(own.chain(files)),
            last_green: if undone.edits.is_empty() {
                LastGreen::Absent
            } else {
                LastGreen::Source(undone, failing.to_vec())
            },
            intercepted: workspace.compiler.empty_classes(),
            baselines: HashMap::new(),
            counterexamples: HashMap::new(),
        }
    }

    /// `kept` are the ids of the other lines of the files that it edits, and `covering` the passing tests that reach it.
    pub fn observe(
        &mut self,
        patch: &CompiledPatch,
        kept: &[u32],
        failing: &[Arc<Test>],
        covering: &[Arc<Test>],
    ) -> Result<Behaviour> {
        let started = Instant::now();
        let (own, others) = (sample(failing, &[], FAILING_TESTS), sample(covering, failing, PASSING_TESTS));
        let tests: Vec<_> =
            own.iter().map(|test| (*test, true)).chain(others.iter().map(|test| (*test, false))).collect();
        self.add_baselines(&tests)?;
        let measured = started.elapsed();

        let baselines = tests.iter().map(|(test, is_failing)| (&self.baselines[id(test)], *is_failing));
        let baselines: Vec<_> = baselines.filter(|(baseline, _)| !baseline.inputs.is_empty()).collect();
        let plans: Vec<Plan<'_>> = baselines
            .iter()
            .map(|(baseline, _)| (&*baseline.test, baseline.inputs.iter().map(|it| it.variation).collect()))
            .collect();
        let replayed = self.replay(patch.request(true), &plans, false)?;
        let observed: Vec<Observed<'_>> = baselines
            .into_iter()
            .zip(replayed)
            .map(|((baseline, is_failing), patched)| Observed { baseline, is_failing, patched })
            .collect();
        let trials = features::trials(&observed);
        let wanted = Wanted::by(&trials);
        let mut behaviour = features::behaviour(&trials, &wanted, kept);
        let is_damage = |trial: &Trial<'_>| wanted.is_damage(trial.input, trial.first_change);
        behaviour.examples = examples::examples(&trials, |_| true, self.redactor);
        if behaviour.is_damaging {
            behaviour.damage = examples::examples(&trials, is_damage, self.redactor);
        }

        let damaged = trials.iter().filter(|trial| is_damage(trial));
        let damaged: Vec<_> = damaged
            .take(COUNTEREXAMPLES_OF_A_PATCH)
            .map(|trial| (id(&trial.observed.baseline.test).to_owned(), trial.index))
            .collect();
        if let Some(first) = failing.first().filter(|_| !damaged.is_empty()) {
            let known = self.counterexamples.entry(id(first).to_owned());
            let known = &mut known.or_insert(Counterexamples { inputs: BTreeSet::new(), wanted }).inputs;
            known.extend(damaged.into_iter().take(MAX_COUNTEREXAMPLES.saturating_sub(known.len())));
        }
        tracing::debug!(inputs = behaviour.inputs, ?measured, elapsed = ?started.elapsed(), "observed");
        Ok(behaviour)
    }

    /// The test on whose varied input the patch does the damage that an earlier candidate did, if any.
    pub fn repeated_damage(&self, patch: &CompiledPatch, failing: &[Arc<Test>]) -> Result<Option<String>> {
        let Some(known) = failing.first().and_then(|first| self.counterexamples.get(id(first))) else {
            return Ok(None);
        };
        let inputs: Vec<(&Test, &Input)> = known
            .inputs
            .iter()
            .map(|(test, index)| (&*self.baselines[test].test, &self.baselines[test].inputs[*index]))
            .collect();
        let plans: Vec<Plan<'_>> =
            inputs.iter().map(|(test, input)| (*test, vec![input.variation])).collect();
        let replayed = self.replay(patch.request(false), &plans, false)?;
        let is_damaged = |((_, input), replayed): &(&(&Test, &Input), &Replayed)| {
            replayed
                .traces
                .first()
                .is_some_and(|trace| known.wanted.is_damage(input, input.first_change(trace)))
        };
        Ok(inputs.iter().zip(&replayed).find(is_damaged).map(|((test, _), _)| test.label.clone()))
    }

    /// Each test comes with whether it fails.
    fn add_baselines(&mut self, tests: &[(&Arc<Test>, bool)]) -> Result<()> {
        let new: Vec<_> = tests.iter().filter(|(test, _)| !self.baselines.contains_key(id(test))).collect();
        if new.is_empty() {
            return Ok(());
        }
        let classes = new.iter().flat_map(|(test, _)| [test.owner.clone(), test.baseline.name.class.clone()]);
        self.workspace.compiler.intercept(&classes.collect::<Vec<_>>(), &self.intercepted)?;
        let unpatched = |new_class_loader| RunRequest { new_class_loader, ..RunRequest::default() };

        let mut plans: Vec<Plan<'_>> = new.iter().map(|(test, _)| (test.as_ref(), vec![None])).collect();
        let mut is_fresh = true;
        // The numbers of known inputs depend on these values, so later tests add none.
        if self.baselines.is_empty() {
            let surveys = self.replay(unpatched(std::mem::take(&mut is_fresh)), &plans, true)?;
            let calls = surveys.iter().flat_map(|survey| &survey.traces).flatten();
            self.literals.passed =
                inputs::values_passed(calls, |text| text.contains(CUT) || self.redactor.occurs_in(text));
        }
        for (_, variations) in &mut plans {
            variations.resize(TIMING_RUNS, None);
        }
        let surveys = self.replay(unpatched(is_fresh), &plans, true)?;
        for (index, (_, variations)) in plans.iter_mut().enumerate() {
            *variations = surveys.get(index).map_or(Vec::new(), |survey| self.plan(new[index], survey));
        }
        let first = self.replay(unpatched(false), &plans, true)?;
        // Another order and another class loader show up what depends on static state or on identity.
        let backwards: Vec<Plan<'_>> = plans
            .iter()
            .map(|(test, variations)| (*test, variations.iter().rev().copied().collect()))
            .collect();
        let second = self.replay(unpatched(true), &backwards, false)?;
        let green = match self.compiled_last_green()? {
            Some(green) => self.replay(green.request(true), &plans, false)?,
            None => Vec::new(),
        };

        for (index, ((test, _), (_, variations))) in new.iter().zip(&plans).enumerate() {
            let [first, second, green] =
                [&first, &second, &green].map(|all| all.get(index).cloned().unwrap_or_default());
            let baseline = stable_inputs(test, variations, first, &second, &green);
            self.baselines.insert(id(test).to_owned(), baseline);
        }
        Ok(())
    }

    fn plan(&self, (test, is_failing): &(&Arc<Test>, bool), survey: &Replayed) -> Vec<Option<Variation>> {
        let each = Duration::from_micros(survey.micros).max(Duration::from_micros(1));
        let Some(calls) = survey.traces.last().filter(|calls| !calls.is_empty() && each <= SLOWEST_TEST)
        else {
            return Vec::new();
        };
        let (most, time) = if *is_failing { FOR_A_FAILING_TEST } else { FOR_A_PASSING_TEST };
        // Where patched code may reach a real service or file, no input is made up for it.
        let count =
            if self.workspace.is_sealed() { most.min(time.div_duration_f64(each) as usize) } else { 0 };
        let frames = test.baseline.frames.iter().filter(|(class, _)| *class == test.baseline.name.class);
        inputs::choose(calls, &frames.map(|(_, line)| *line).collect::<Vec<_>>(), count)
    }

    fn compiled_last_green(&mut self) -> Result<Option<CompiledPatch>> {
        if let LastGreen::Source(patch, failing) = &self.last_green {
            // New tests may call new methods, and so may new production code that nothing old uses.
            let is_production = |path: &str| !self.workspace.sources.is_test_path(path);
            let mut compiled = self.workspace.compile_with(patch, Purpose::Repair, &is_production)?;
            if compiled.is_err() {
                compiled = self.workspace.compile_with(patch, Purpose::Repair, &|_| false)?;
            }
            let mut found = LastGreen::Absent;
            if let Ok(compiled) = compiled {
                let (green, tests) = (
                    CompiledPatch::plain(compiled.classes),
                    failing.iter().map(Arc::as_ref).collect::<Vec<_>>(),
                );
                let ran = self
                    .workspace
                    .workers
                    .plain()
                    .run(&green.request(true).running(&tests, Limits::Normal))?;
                // A test that came with the change cannot say whether the old code was right.
                let is_new = |test: &Test| {
                    let thrown = test.execution_in(&ran).and_then(|execution| execution.thrown.first());
                    thrown.is_some_and(|class| {
                        class.starts_with("java.lang.NoSuch") && class.ends_with("Error")
                    })
                };
                let (passed, others): (Vec<&Test>, Vec<_>) =
                    tests.iter().partition(|test| test.passed_in(&ran));
                if !passed.is_empty() && others.into_iter().all(is_new) {
                    found = LastGreen::Compiled(green);
                }
            }
            self.last_green = found;
        }
        Ok(match &self.last_green {
            LastGreen::Compiled(green) => Some(green.clone()),
            LastGreen::Source(..) | LastGreen::Absent => None,
        })
    }

    /// One answer for each plan, until the time runs out or the worker dies.
    fn replay(
        &self,
        version: RunRequest,
        plans: &[Plan<'_>],
        describes_calls: bool,
    ) -> Result<Vec<Replayed>> {
        if plans.is_empty() {
            return Ok(Vec::new());
        }
        let tests = plans
            .iter()
            .map(|(test, variations)| ReplayedTest {
                test: id(test).to_owned(),
                variations: variations.clone(),
            })
            .collect();
        let steps = plans.iter().map(|(test, _)| test.baseline.steps).max().unwrap_or_default();
        let request = RunRequest {
            replay: Some(Replay {
                intercepted: Arc::clone(&self.intercepted),
                tests,
                literals: self.literals.clone(),
                describes_calls,
            }),
            timeout_millis: INPUT_TIMEOUT.as_millis() as u64,
            allowance_millis: Some(ALLOWANCE.as_millis() as u64),
            line_budget: Some(LINES_FLOOR + LINES_FACTOR * steps),
            through_framework: plans.iter().any(|(test, _)| test.needs_framework),
            ..version
        };
        // Always the same JVM, since the order of `Set.of` differs between two.
        self.workspace.workers.plain().replay(&request)
    }
}

fn id(test: &Test) -> &str {
    &test.baseline.name.id
}

/// Tests that can run alone, one case of each, with those first that run most like the failing ones.
fn sample<'t>(tests: &'t [Arc<Test>], failing: &[Arc<Test>], count: usize) -> Vec<&'t Arc<Test>> {
    let likeness = |test: &Test| {
        let lines = &test.baseline.coverage;
        let shared =
            lines.iter().filter(|(line, _)| failing.iter().any(|other| other.count(*line) > 0)).count();
        let all = failing.iter().map(|other| other.baseline.coverage.len()).max().unwrap_or_default();
        1000 * shared / (lines.len() + all).max(1)
    };
    let can_repeat = |test: &&Arc<Test>| {
        !test.needs_class
            && test.baseline.steps < LINES_FLOOR * LINES_FACTOR
            && test.passes_in_isolation.get() != Some(&false)
    };
    let mut tests: Vec<&Arc<Test>> = tests.iter().filter(can_repeat).collect();
    tests.sort_by_cached_key(|test| (std::cmp::Reverse(likeness(test)), id(test).to_owned()));
    let mut labels = BTreeSet::new();
    tests.retain(|test| labels.insert(test.label.as_str()));
    tests.truncate(count);
    tests
}

/// `second` ran the variations backwards.
fn stable_inputs(
    test: &Arc<Test>,
    variations: &[Option<Variation>],
    first: Replayed,
    second: &Replayed,
    green: &Replayed,
) -> Baseline {
    let mut inputs = Vec::new();
    for (index, (variation, unpatched)) in variations.iter().zip(first.traces).enumerate() {
        let is_stable = second.traces.get(variations.len() - 1 - index).is_some_and(|again| {
            again.len() == unpatched.len()
                && again.iter().zip(&unpatched).all(|(one, other)| is_same(one, other))
        });
        if is_stable {
            let last_green = green.traces.get(index).cloned().unwrap_or_default();
            inputs.push(Input { variation: *variation, unpatched, last_green });
        } else if variation.is_none() {
            break;
        }
    }
    // Inputs that were dropped may have reached lines that no other does.
    let line_ids = if inputs.len() == variations.len() { first.line_ids } else { Vec::new() };
    Baseline { test: Arc::clone(test), inputs, line_ids }
}
