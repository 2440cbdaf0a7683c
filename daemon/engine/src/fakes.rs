//! Stand-ins that let the search's policy be tested without a JVM.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Confidence, GeneratorName};
use aprd_syntax::{FileEdit, SourceFile, TextEdit};

use crate::behaviour::{Behaviour, Changes};
use crate::candidate::{Candidate, Feature, Features};
use crate::deadline::Deadline;
use crate::jvm::{TestExecution, TestName};
use crate::patch::{Patch, SuspiciousLine};
use crate::rank::{CandidateId, Offer, Outlet, confidence};
use crate::suite::Test;
use crate::validate::{Proposal, Selection, Tally, TestFailure, Validator, Verdict};

/// How many methods the source has. Each is on a line of its own, and returns `old`.
const METHODS: usize = 9;

/// A failing test, whose label is `T#name`.
pub(crate) fn test(name: &str) -> Arc<Test> {
    let name = TestName { id: name.into(), class: "T".into(), method: name.into(), display: name.into() };
    Arc::new(Test::new("T", TestExecution { name, started: true, ..TestExecution::default() }))
}

/// A candidate that makes the method with this number return `value`, which is its summary too.
pub(crate) fn candidate(method: usize, value: &str, log_probability: f64) -> Candidate {
    let methods: String =
        (1..=METHODS).map(|number| format!("  int m{number}() {{ return old; }}\n")).collect();
    let file = SourceFile::of(&format!("class A {{\n{methods}}}\n"));
    let start = file.text.match_indices("old").nth(method - 1).unwrap().0;
    let edit = FileEdit::new(&file, vec![TextEdit { range: start..start + 3, text: value.into() }]);
    Candidate::new(
        GeneratorName::Retrieval,
        Patch::editing(vec![edit]),
        vec![SuspiciousLine::unmeasured(file, method as u32 + 1, 0.0)],
        Features::default().with(Feature::LogProbability, log_probability),
        value.into(),
    )
}

/// Says whether the test with this label passes with a patch that writes these values.
pub(crate) type Oracle = fn(values: &[&str], test: &str) -> bool;

pub(crate) struct FakeValidator {
    pub oracle: Oracle,
    /// The values of each patch that it was asked about, joined by `+`.
    pub checked: Vec<String>,
    /// Those that it was asked to run all the reaching tests on.
    pub checked_fully: Vec<String>,
}

impl FakeValidator {
    /// Fails the patches that write a value that starts with `bad`.
    pub fn new() -> Self {
        Self::with(|values, _| !values.iter().any(|value| value.starts_with("bad")))
    }

    pub fn with(oracle: Oracle) -> Self {
        Self { oracle, checked: Vec::new(), checked_fully: Vec::new() }
    }
}

impl Validator for FakeValidator {
    fn check(&mut self, proposals: &[Proposal], failing: &[Arc<Test>], _: Deadline) -> Result<Vec<Verdict>> {
        let judge = |proposal: &Proposal| {
            let edits = proposal.patch.edits.iter().flat_map(|file| &file.edits);
            let values: Vec<&str> = edits.map(|edit| edit.text.as_str()).collect();
            let is_full = matches!(proposal.tests, Selection::Reaching);
            if is_full { &mut self.checked_fully } else { &mut self.checked }.push(values.join("+"));
            if is_full && values[0].starts_with("slowly_bad") {
                return failure_of("T#slow");
            }
            let behaviour =
                matches!(proposal.tests, Selection::Covering { .. }).then(|| Box::new(behaviour_of(&values)));
            let labels: Vec<String> = failing.iter().map(|test| test.label.clone()).collect();
            match labels.iter().find(|label| !(self.oracle)(&values, label)) {
                Some(label) => failure_of(label),
                None => {
                    Verdict::Passes(Tally { ran: labels.len(), fixed: labels, behaviour, ..Tally::default() })
                }
            }
        };
        Ok(proposals.iter().map(judge).collect())
    }
}

/// Patches behave alike if their values start with the same word. One that ends in `_more` also changes
/// some state, and one that starts with `crash` does damage.
fn behaviour_of(values: &[&str]) -> Behaviour {
    let word = values[0].split('_').next().unwrap_or_default();
    let digest = word.bytes().fold(0, |digest: u64, byte| digest.wrapping_mul(31).wrapping_add(byte.into()));
    let touched = [(0, false), (0, values[0].ends_with("_more"))].into();
    Behaviour {
        features: Features::default().with(Feature::Crashes, word == "crash"),
        is_damaging: word == "crash",
        inputs: 1,
        changes: [("t".to_owned(), Changes { results: [(0, digest)].into(), touched })].into(),
        ..Behaviour::default()
    }
}

pub(crate) fn failure_of(test: &str) -> Verdict {
    Verdict::Fails(vec![TestFailure { test: test.into(), ..TestFailure::default() }], Tally::default())
}

/// What the user would see.
#[derive(Default)]
pub(crate) struct FakeOutlet {
    pub shown: Vec<(CandidateId, String, Confidence)>,
    /// The summary of everything that was ever shown, in order.
    pub history: Vec<String>,
    /// The real build passes whatever is shown, at once.
    pub has_a_build: bool,
}

impl FakeOutlet {
    pub fn summaries(&self) -> Vec<&str> {
        self.shown.iter().map(|(_, summary, _)| summary.as_str()).collect()
    }

    pub fn confidences(&self) -> Vec<Confidence> {
        self.shown.iter().map(|(_, _, confidence)| *confidence).collect()
    }
}

impl Outlet for FakeOutlet {
    fn show_only(&mut self, offers: &[Offer<'_>]) -> Result<()> {
        self.shown = offers
            .iter()
            .map(|it| (it.id, it.candidate.summary.clone(), confidence(it.probability)))
            .collect();
        for (_, summary, _) in &self.shown {
            if !self.history.contains(summary) {
                self.history.push(summary.clone());
            }
        }
        Ok(())
    }

    fn passed_the_build(&mut self) -> Result<Vec<CandidateId>> {
        Ok(self.shown.iter().filter(|_| self.has_a_build).map(|(id, _, _)| *id).collect())
    }
}
