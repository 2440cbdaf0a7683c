//! What the search asks of a source of patches: suspicious sites in, scored edits out.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName, Revert, Warning};
use aprd_models::LanguageModel;
use aprd_syntax::{FileEdit, SourceFile, tokenize};

use crate::change::Change;
use crate::expectation::Expectation;
use crate::lab::Lab;
use crate::suite::{Suite, Test};

/// What a place's score adds to that of a candidate there, which is otherwise a log-probability.
pub(crate) const PER_PLACE_SCORE: f64 = 12.0;

/// The failing tests that one patch should mend, and the passing ones that it must not break.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub failing: &'a [Arc<Test>],
    pub expectation: &'a Expectation,
    pub suite: &'a Suite,
    pub change: &'a Change,
    /// Of the best patch so far, whichever generator found it.
    pub best: Option<Best>,
}

#[derive(Clone, Copy)]
pub(crate) struct Best {
    pub score: f64,
    pub place_score: f64,
    /// It is not worth ending the search for.
    pub is_doubtful: bool,
    /// It is so unlikely that the search goes on as if there were none.
    pub is_feeble: bool,
    /// A model's guess is unlikely to beat it.
    pub is_strong: bool,
}

/// Where a candidate changes the code.
#[derive(Clone)]
pub(crate) struct Place {
    pub file: Arc<SourceFile>,
    pub line: u32,
    pub method: String,
    /// How suspicious it is.
    pub score: f64,
    /// The coverage counter that shows whether a test reaches it.
    pub slot: u32,
    /// It helps to set up static state, so each candidate needs classes of its own.
    pub stateful: bool,
}

/// An edit that passed the generator's own screening.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub generator: GeneratorName,
    /// Never empty; the most suspicious comes first.
    pub places: Vec<Place>,
    /// One for each file.
    pub file_edits: Vec<FileEdit>,
    /// Higher is better, across places and generators.
    pub score: f64,
    /// Candidates with one key say the same thing, so only the best is offered.
    pub key: String,
    /// Candidates of one family are variations on one idea, so the others' ideas get room first.
    pub family: String,
    /// When a new condition makes a difference. Candidates that agree on it are no rivals.
    pub trigger: Option<String>,
    pub summary: String,
    pub evidence: Evidence,
    pub warnings: Vec<Warning>,
    pub revert: Option<Revert>,
}

impl Candidate {
    /// `merit` is the edit's own log-probability, or what stands in for one.
    pub fn new(
        generator: GeneratorName,
        places: Vec<Place>,
        file_edits: Vec<FileEdit>,
        merit: f64,
        summary: String,
    ) -> Self {
        let at = format!("{} {}", places[0].file.path, places[0].line);
        Self {
            generator,
            score: merit + PER_PLACE_SCORE * places[0].score,
            key: meaning(&file_edits),
            family: at,
            trigger: None,
            places,
            file_edits,
            summary,
            evidence: Evidence::default(),
            warnings: Vec::new(),
            revert: None,
        }
    }

    /// Its score without what its place adds.
    pub fn merit(&self) -> f64 {
        self.score - PER_PLACE_SCORE * self.place().score
    }

    pub fn place(&self) -> &Place {
        &self.places[0]
    }

    /// The passing tests that reach any of its places, as far as screening has time for them.
    pub fn covering(&self, suite: &Suite) -> Vec<Arc<Test>> {
        suite.covering_a_patch(&self.places.iter().map(|place| place.slot).collect::<Vec<_>>())
    }
}

/// The same for edits that differ only in layout, comments, `this.` and `final`.
pub(crate) fn meaning(file_edits: &[FileEdit]) -> String {
    let mut parts: Vec<_> = file_edits
        .iter()
        .map(|file_edit| {
            let (lines, file) = (file_edit.lines(), &file_edit.file);
            let member = |at| file.member_at(at).map_or(lines.clone(), |member| member.byte_range());
            let span = member(lines.start).start.min(lines.start)..member(lines.end).end.max(lines.end);
            let start = file.line_span(file.line_of(span.start)).start;
            let text = file_edit.text_of(&(start..span.end));
            format!("{} {start} {}", file.path, without_needless_tokens(&text))
        })
        .collect();
    parts.sort();
    aprd_host::fingerprint(parts)
}

/// `this.` is needed before a name that the text declares too.
fn without_needless_tokens(text: &str) -> String {
    let mut tokens = tokenize(text);
    tokens.retain(|token| *token != "final");
    let is_type = |token: &str| {
        token.starts_with(char::is_uppercase)
            || ["]", ">", "var", "boolean", "byte", "char", "short", "int", "long", "float", "double"]
                .contains(&token)
    };
    let is_declared = |name: &str| tokens.windows(2).any(|pair| pair[1] == name && is_type(pair[0]));
    let mut kept = Vec::new();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        rest = match rest {
            ["this", ".", name, ..] if !is_declared(name) => &rest[2..],
            _ => {
                kept.push(*first);
                others
            }
        };
    }
    kept.join(" ")
}

/// One generator's search for one group of failing tests. It can stop after any step and go on later.
pub(crate) trait Generator {
    fn has_no_site(&self) -> bool;

    /// Does the next piece of work. `None` means that nothing is left that is worth doing.
    fn advance(
        &mut self,
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>>;

    /// New tests have been measured, so a place that gave patches may now give better ones.
    fn reopen(&mut self, place: &Place);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_not_the_parameter_that_hides_it() {
        let same = |one: &str, other: &str| without_needless_tokens(one) == without_needless_tokens(other);
        assert!(same("int f(int n) { return this.limit; }", "int f(final int n) { return limit; }"));
        assert!(!same("int f(int limit) { return this.limit; }", "int f(int limit) { return limit; }"));
    }
}
