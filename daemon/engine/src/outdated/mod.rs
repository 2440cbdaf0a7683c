//! Updates the expected values of tests that a deliberate change has outdated.
//!
//! Only literals and constants on an assertion's expected side change, so no assertion gets weaker.

mod assertion;
mod expectation;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{GeneratorName, UpdatedValue};
use aprd_host::{Redactor, count};
use aprd_syntax::{FileEdit, SourceFile, TextEdit, apply_edits, quoted, simple_name};

use crate::candidate::{Candidate, Features};
use crate::deadline::Deadline;
use crate::localize::FailureGroup;
use crate::mismatch::{Mismatch, mismatches};
use crate::patch::{Patch, SuspiciousLine};
use crate::suite::Test;
use crate::validate::{Proposal, Selection, TestFailure, Validator, Verdict};
use crate::workspace::Sources;
use assertion::Frame;
use expectation::Expectation;

/// A test stops at its first wrong value, so each further one takes a round.
const MAX_ROUNDS: usize = 24;
const TRIED_IN_A_ROUND: usize = 8;

pub(crate) struct TestUpdater<'a> {
    pub sources: &'a Sources,
    pub redactor: &'a Redactor,
    pub validator: &'a mut dyn Validator,
    pub deadline: Deadline,
}

/// The test files with the updates so far.
#[derive(Clone, Default)]
struct Draft {
    /// By path, each as it was and as it is.
    files: BTreeMap<String, [Arc<SourceFile>; 2]>,
    values: Vec<UpdatedValue>,
}

/// How a test fails on a draft.
struct Failed {
    frames: Vec<Frame>,
    mismatches: Vec<Mismatch>,
}

impl TestUpdater<'_> {
    /// One patch for all the groups that may be outdated and can be updated, with the first of those groups.
    pub fn update(&mut self, groups: &[Arc<FailureGroup>]) -> Result<Option<(usize, Candidate)>> {
        let (mut draft, mut first) = (Draft::default(), None);
        'groups: for (index, group) in groups.iter().enumerate() {
            let Some(intent) = group.cause.as_ref().and_then(|cause| cause.update_features.as_ref()) else {
                continue;
            };
            let mut longer = draft.clone();
            for test in &group.failing {
                let Some(passing) = self.until_it_passes(test, longer)? else { continue 'groups };
                longer = passing;
            }
            draft = longer;
            first.get_or_insert((index, intent));
        }
        Ok(first.and_then(|(index, intent)| Some((index, draft.into_candidate(intent.clone())?))))
    }

    fn until_it_passes(&mut self, test: &Arc<Test>, mut draft: Draft) -> Result<Option<Draft>> {
        let Some(mut failed) = self.run(test, &draft)? else { return Ok(Some(draft)) };
        'rounds: for _ in 0..MAX_ROUNDS {
            for (file, edits) in failed.updates().into_iter().take(TRIED_IN_A_ROUND) {
                let next = draft.with(&file, &edits);
                match self.run(test, &next)? {
                    None => return Ok(Some(next)),
                    Some(later) if later.is_past(&failed) => {
                        (draft, failed) = (next, later);
                        continue 'rounds;
                    }
                    Some(_) => {}
                }
            }
            break;
        }
        Ok(None)
    }

    /// `None` if it passes.
    fn run(&mut self, test: &Arc<Test>, draft: &Draft) -> Result<Option<Failed>> {
        let mut failed = Failed { frames: Vec::new(), mismatches: Vec::new() };
        let mut failure = match self.check(test, draft)? {
            Verdict::Passes(_) => return Ok(None),
            Verdict::Fails(mut failures, _) => failures.swap_remove(0),
            _ => return Ok(Some(failed)),
        };
        for (class, line) in &failure.frames {
            if let Some(file) = self.sources.updatable_test_file(class)? {
                let now = draft.files.get(&file.path).map_or(&file, |[_, now]| now);
                failed.frames.push((Arc::clone(now), *line));
            }
        }
        if let Some(probe) = failed.frames.first().and_then(assertion::probe) {
            failure = match self.check(test, &draft.with(&failed.frames[0].0, &probe))? {
                Verdict::Fails(mut failures, _) => failures.swap_remove(0),
                _ => TestFailure::default(),
            };
        }
        tracing::debug!(test.label, failure.message, "an update is due");
        // What is read here ends up in a commit.
        if !self.redactor.occurs_in(&failure.message) {
            failed.mismatches = mismatches(&failure.message);
        }
        Ok(Some(failed))
    }

    fn check(&mut self, test: &Arc<Test>, draft: &Draft) -> Result<Verdict> {
        let proposal = Proposal::of(draft.patch(), Selection::Failing);
        self.validator.check_one(proposal, std::slice::from_ref(test), self.deadline)
    }
}

impl Failed {
    fn updates(&self) -> Vec<(Arc<SourceFile>, Vec<TextEdit>)> {
        let Some(mismatch) = self.mismatches.first() else { return Vec::new() };
        // Some tests give the actual value first.
        let reversed = Mismatch { expected: mismatch.actual.clone(), actual: mismatch.expected.clone() };
        let (expectations, mut updates) = (assertion::expectations(&self.frames), Vec::new());
        for mismatch in [mismatch, &reversed] {
            if !updates.is_empty() {
                break;
            }
            for ways in [Expectation::updates, Expectation::rescalings] {
                for expectation in &expectations {
                    let own = ways(expectation, mismatch).into_iter();
                    updates.extend(own.map(|edits| (Arc::clone(&expectation.file), edits)));
                }
            }
        }
        updates
    }

    /// Whether the assertion that failed `earlier` holds now.
    fn is_past(&self, earlier: &Self) -> bool {
        let (Some(now), Some(then)) = (self.mismatches.first(), earlier.mismatches.first()) else {
            return false;
        };
        let values = |mismatch: &Mismatch| [mismatch.expected.clone(), mismatch.actual.clone()];
        self.place() != earlier.place()
            || self.mismatches.len() < earlier.mismatches.len()
            || self.mismatches.len() == earlier.mismatches.len()
                && values(now).iter().all(|value| !values(then).contains(value))
    }

    /// An update can move lines, so this counts the semicolons before each frame's line ends.
    fn place(&self) -> Vec<usize> {
        let statements_before = |frame @ (file, line): &Frame| {
            let start =
                assertion::statement_at(frame).map_or(file.line_span(*line).start, |it| it.start_byte());
            aprd_syntax::tokenize(&file.text[..start]).iter().filter(|token| **token == ";").count()
        };
        self.frames.iter().map(statements_before).collect()
    }
}

impl Draft {
    /// `file` is as this draft has it.
    fn with(&self, file: &Arc<SourceFile>, edits: &[TextEdit]) -> Self {
        let mut next = self.clone();
        next.values.extend(edits.iter().map(|edit| shown(file, edit)));
        let now = SourceFile::new(file.path.clone(), apply_edits(&file.text, edits).as_bytes(), None);
        next.files.entry(file.path.clone()).or_insert_with(|| [file, file].map(Arc::clone))[1] =
            Arc::new(now);
        next
    }

    fn patch(&self) -> Patch {
        Patch::editing(self.files.values().map(|[was, now]| FileEdit::to(was, &now.text)).collect())
    }

    fn into_candidate(self, intent: Features) -> Option<Candidate> {
        let location = |value: &UpdatedValue| {
            SuspiciousLine::unmeasured(Arc::clone(&self.files[&value.file][0]), value.line, 0.0)
        };
        let locations: Vec<SuspiciousLine> = self.values.iter().map(location).collect();
        let first = locations.first()?;
        let place = match self.files.len() {
            1 if locations.iter().all(|other| other.method == first.method) => first.method.clone(),
            1 => simple_name(&first.file.path.trim_end_matches(".java").replace('/', ".")).to_owned(),
            files => count(files, "test file"),
        };
        let summary = match &self.values[..] {
            [only] => format!("Expect {} instead of {} in {place}", quoted(&only.new), quoted(&only.old)),
            all => format!("Update {} expected values in {place}", all.len()),
        };
        let mut candidate = Candidate::new(GeneratorName::Outdated, self.patch(), locations, intent, summary);
        candidate.evidence.updated_values = self.values;
        Some(candidate)
    }
}

/// Of a value that has several lines, only those that change.
fn shown(file: &SourceFile, TextEdit { range, text }: &TextEdit) -> UpdatedValue {
    let [old, new] =
        [&file.text[range.clone()], text].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let only = |one: &[&str], other: &[&str]| {
        one.iter().filter(|line| !other.contains(line)).copied().collect::<Vec<_>>().join(" ")
    };
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let line = file.line_of(range.start) + same as u32;
    let is_reordered = only(&old, &new).is_empty() && only(&new, &old).is_empty();
    let (old, new) =
        if is_reordered { (old.join(" "), new.join(" ")) } else { (only(&old, &new), only(&new, &old)) };
    UpdatedValue { file: file.path.clone(), line, old, new }
}
