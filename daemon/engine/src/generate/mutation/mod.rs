//! Edits of single statements, for the generators that work statement by statement.

pub(super) mod clones;
mod line_edit;
pub(super) mod naturalness;
mod pairs;
mod pool;
mod writing;

use std::sync::Arc;

use aprd_api::{GeneratorName, PastFix};
use aprd_syntax::{FileEdit, TextEdit, quoted, quoted_difference, tokenize};

use crate::candidate::{Candidate, Feature, Features};
use crate::localize::SuspiciousStatement;
use crate::patch::Patch;
use crate::validate::{Proposal, Selection};
use writing::write;

pub(super) use line_edit::LineEdit;
pub(super) use pairs::Pairs;
pub(super) use pool::{Pool, Source};
pub(super) use writing::IMPORTABLE;

#[derive(Clone)]
pub(crate) struct Mutation {
    /// All are made together.
    pub edits: Vec<(SuspiciousStatement, LineEdit)>,
    /// A log-probability, or what stands in for one.
    pub prior: f64,
    pub precedent: Option<Arc<Precedent>>,
}

/// The past fix that a mutation goes by.
pub(crate) struct Precedent {
    pub past_fix: PastFix,
    pub features: Features,
}

impl Mutation {
    pub fn new(suspect: &SuspiciousStatement, line_edit: LineEdit, prior: f64) -> Self {
        Self::of(vec![(suspect.clone(), line_edit)], prior)
    }

    pub fn of(edits: Vec<(SuspiciousStatement, LineEdit)>, prior: f64) -> Self {
        Self { edits, prior, precedent: None }
    }

    pub fn suspect(&self) -> &SuspiciousStatement {
        &self.edits[0].0
    }

    /// `None` if the result is plainly not Java.
    pub fn proposal(&self) -> Option<Proposal> {
        let (mut edits, mut variants) = (Vec::new(), Vec::new());
        for (suspect, line_edit) in &self.edits {
            let written = write(suspect, line_edit)?;
            edits.push(FileEdit::new(&suspect.location.file, written.edits));
            variants.push(written.variant);
        }
        Some(Proposal {
            patch: Patch::editing(FileEdit::joined(edits)?),
            tests: Selection::Quick,
            locations: self.edits.iter().map(|(suspect, _)| suspect.location.clone()).collect(),
            variants: variants.into_iter().collect(),
        })
    }

    pub fn candidate(&self, generator: GeneratorName) -> Option<Candidate> {
        let Proposal { patch, mut locations, .. } = self.proposal()?;
        if self.is_move() {
            locations.truncate(1);
        }
        let features = Features::default().with(Feature::LogProbability, self.prior);
        let mut candidate = Candidate::new(generator, patch, locations, features, self.summary());
        if let Some(precedent) = &self.precedent {
            candidate.features.extend(&precedent.features);
            candidate.evidence.past_fix = Some(precedent.past_fix.clone());
        }
        Some(candidate)
    }

    fn is_move(&self) -> bool {
        matches!(self.edits[..], [(_, LineEdit::Delete), (_, LineEdit::Before(_) | LineEdit::After(_))])
    }

    fn summary(&self) -> String {
        let (suspect, line_edit) = &self.edits[0];
        let summary = summary_of(suspect, line_edit);
        let is_the_same = |other: &LineEdit| matches!((line_edit, other), (LineEdit::Replace(one), LineEdit::Replace(other)) if one.text == other.text);
        match &self.edits[1..] {
            [] => summary,
            _ if self.is_move() => {
                format!("Move {} in {}", quoted(&suspect.statement().text), suspect.location.method)
            }
            [(_, other)] if is_the_same(other) => format!("{summary}, and at its twin"),
            [(suspect, other)] => {
                let other = summary_of(suspect, other);
                format!("{summary}, and {}{}", other[..1].to_ascii_lowercase(), &other[1..])
            }
            clones => format!("{summary}, and at its {} copies", clones.len()),
        }
    }
}

fn sorted(code: &str) -> Vec<&str> {
    let mut tokens = tokenize(code);
    tokens.sort_unstable();
    tokens
}

fn summary_of(suspect: &SuspiciousStatement, line_edit: &LineEdit) -> String {
    let (method, line) = (&suspect.location.method, quoted(&suspect.statement().text));
    match line_edit {
        LineEdit::Before(statement) | LineEdit::After(statement) => {
            format!("Add {} to {method}", quoted(statement))
        }
        LineEdit::Delete => format!("Remove {line} from {method}"),
        LineEdit::Replace(TextEdit { range, text })
            if text.contains(';') && sorted(text) == sorted(&suspect.location.file.text[range.clone()]) =>
        {
            format!("Move {line} in {method}")
        }
        LineEdit::Replace(TextEdit { range, text }) => {
            match quoted_difference(&suspect.location.file.text[range.clone()], text) {
                (old, new) if new.is_empty() => format!("Remove {old} from {method}"),
                (old, new) if old.is_empty() && !new.starts_with(',') => format!("Add {new} to {method}"),
                (old, new) if old.is_empty() && suspect.statement().text.contains("switch (") => {
                    format!("Add the label {} to {method}", new.trim_start_matches(", "))
                }
                (old, new) if old.is_empty() => {
                    format!("Also pass {} in {method}", new.trim_start_matches(", "))
                }
                (old, new) if old == ")" => format!(
                    "Also pass {} in {method}",
                    new.trim_start_matches(", ").strip_suffix(')').unwrap_or(&new)
                ),
                (old, new) => format!("Use {new} instead of {old} in {method}"),
            }
        }
    }
}
