//! Two edits that only work together: pairs of those that have failed alone.

use std::sync::Arc;

use aprd_syntax::TextEdit;

use super::{LineEdit, Mutation};
use crate::suite::Test;
use crate::validate::Verdict;

/// A pair's prior is the sum of its parts' priors, this, and what each part has gained.
const TWO_SLIPS: f64 = -2.5;
/// The part mends some of the failing tests, or takes one to a later line.
const GETS_FURTHER: f64 = 4.0;
/// The part mends them all, and breaks another. Many wrong edits do.
const BREAKS_ANOTHER: f64 = 1.5;
/// No pair is as likely as its less likely part.
const BELOW_ITS_PARTS: f64 = -1.0;
const LEAST_PRIOR: f64 = -9.5;
const MAX_PAIRS_A_STEP: usize = 100;

struct Miss {
    mutation: Mutation,
    gain: f64,
}

pub(crate) struct Pairs {
    failing: Vec<Arc<Test>>,
    misses: Vec<Miss>,
    /// So many of the misses have been paired with those before them.
    paired: usize,
}

impl Pairs {
    pub fn new(failing: &[Arc<Test>]) -> Self {
        Self { failing: failing.to_vec(), misses: Vec::new(), paired: 0 }
    }

    pub(super) fn note(&mut self, mutation: &Mutation, verdict: &Verdict) {
        let (Verdict::Fails(failures, tally), [_]) = (verdict, &mutation.edits[..]) else { return };
        let Some(failure) = failures.first() else { return };
        let gain = match self.failing.iter().find(|test| test.label == failure.test) {
            None => BREAKS_ANOTHER,
            Some(test) => {
                let line = |frames: &[(String, u32)]| {
                    frames.iter().rfind(|(class, _)| *class == test.baseline.name.class).map(|it| it.1)
                };
                let lines = line(&failure.frames).zip(line(&test.baseline.frames));
                GETS_FURTHER * f64::from(tally.ran > 1 || lines.is_some_and(|(now, before)| now > before))
            }
        };
        self.misses.push(Miss { mutation: mutation.clone(), gain });
    }

    /// The likeliest pairs that the misses since the last call allow.
    pub(super) fn take_new(&mut self) -> Vec<Mutation> {
        let mut found = Vec::new();
        for (index, one) in self.misses.iter().enumerate().skip(self.paired) {
            for other in &self.misses[..index] {
                let (a, b) = (one.mutation.prior, other.mutation.prior);
                let prior = (a + b + TWO_SLIPS + one.gain + other.gain).min(a.min(b) + BELOW_ITS_PARTS);
                let [here, there] = [one, other].map(|miss| &miss.mutation.suspect().location);
                let are_related = one.gain.max(other.gain) == GETS_FURTHER
                    || here.method == there.method && here.file.path == there.file.path;
                if prior >= LEAST_PRIOR && are_related {
                    found.push((prior, &other.mutation, &one.mutation));
                }
            }
        }
        self.paired = self.misses.len();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let pairs = found.into_iter().filter_map(|(prior, one, other)| both(one, other, prior));
        pairs.take(MAX_PAIRS_A_STEP).collect()
    }
}

/// `None` if they change the same text, or if neither changes any.
fn both(one: &Mutation, other: &Mutation, prior: f64) -> Option<Mutation> {
    let mut parts = [&one.edits[0], &other.edits[0]];
    parts.sort_by_key(|(suspect, _)| (&suspect.location.file.path, suspect.index));
    let [(first, _), (second, _)] = parts;
    let is_one_statement =
        first.location.file.path == second.location.file.path && first.index == second.index;
    match parts.map(|(_, edit)| edit) {
        // A statement has one variant at a time.
        [LineEdit::Replace(a), LineEdit::Replace(b)] if is_one_statement => {
            let (a, b) = if a.range.start <= b.range.start { (a, b) } else { (b, a) };
            let between = first.location.file.text.get(a.range.end..b.range.start)?;
            let edit =
                TextEdit { range: a.range.start..b.range.end, text: [&a.text, between, &b.text].concat() };
            (!between.is_empty()).then(|| Mutation::new(first, LineEdit::Replace(edit), prior))
        }
        [LineEdit::Replace(_), _] | [_, LineEdit::Replace(_)] if !is_one_statement => {
            Some(Mutation::of(parts.map(Clone::clone).into(), prior))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use aprd_api::GeneratorName;
    use aprd_syntax::{SourceFile, Statements};

    use super::*;
    use crate::jvm::{TestExecution, TestName};
    use crate::localize::SuspiciousStatement;
    use crate::patch::SuspiciousLine;
    use crate::validate::{Tally, TestFailure};

    const SOURCE: &str = "class A {\nint f(int a) {\na += 1;\nreturn a * 2;\n}\nint g() {\nreturn 7;\n}\n}\n";

    /// Each edit comes with the line of the test at which it fails. Without an edit, that is line 10.
    fn summaries(edits: &[(&str, &str, u32)]) -> Vec<String> {
        let (file, code) = (SourceFile::of(SOURCE), Arc::new(Statements::of(SOURCE)));
        let frames = |line| vec![("ATest".to_owned(), line)];
        let name = TestName { class: "ATest".into(), ..TestName::default() };
        let test = Test::new("", TestExecution { name, frames: frames(10), ..TestExecution::default() });
        let (label, mut pairs) = (test.label.clone(), Pairs::new(&[Arc::new(test)]));
        for (old, new, line) in edits {
            let at = SOURCE.find(old).unwrap();
            let suspect = SuspiciousStatement {
                location: SuspiciousLine::unmeasured(Arc::clone(&file), file.line_of(at), 0.0),
                statements: Arc::clone(&code),
                index: code.lines.iter().position(|it| it.span().contains(&at)).unwrap(),
            };
            let edit = LineEdit::Replace(TextEdit { range: at..at + old.len(), text: (*new).into() });
            let failure =
                TestFailure { test: label.clone(), frames: frames(*line), ..TestFailure::default() };
            pairs
                .note(&Mutation::new(&suspect, edit, -3.0), &Verdict::Fails(vec![failure], Tally::default()));
        }
        let found = pairs.take_new();
        assert!(pairs.take_new().is_empty() && found.iter().all(|pair| pair.prior < -3.0));
        found.iter().map(|pair| pair.candidate(GeneratorName::Template).unwrap().summary).collect()
    }

    #[test]
    fn edits_of_one_method_are_paired_unless_they_overlap() {
        assert_eq!(
            summaries(&[("*", "/", 10), ("+=", "-=", 10), ("7", "8", 10)]),
            ["Use -= instead of += in f, and use / instead of * in f"]
        );
        assert_eq!(summaries(&[("2", "3", 10), ("*", "/", 10)]), ["Use / 3 instead of * 2 in f"]);
        assert!(summaries(&[("*", "/", 10), ("a * 2", "a", 10)]).is_empty());
    }

    #[test]
    fn an_edit_that_takes_the_test_further_is_paired_first_and_with_edits_elsewhere() {
        let found = summaries(&[("*", "/", 10), ("+=", "-=", 10), ("7", "8", 11)]);
        assert_eq!(found.iter().map(|it| it.ends_with("in g")).collect::<Vec<_>>(), [true, true, false]);
    }
}
