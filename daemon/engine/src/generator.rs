//! What the search asks of a source of patches: suspicious sites in, scored edits out.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName};
use aprd_models::LanguageModel;

use crate::lab::Lab;
use crate::source::{SourceFile, Splice};
use crate::suite::{Suite, Test};

/// What a place's score adds to that of a candidate there, which is otherwise a log-probability.
pub(crate) const PER_PLACE_SCORE: f64 = 12.0;

/// The failing tests that one patch should mend, and the passing ones that it must not break.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub failing: &'a [Arc<Test>],
    pub suite: &'a Suite,
    /// Of the best patch so far, whichever generator found it.
    pub best: Option<Best>,
}

#[derive(Clone, Copy)]
pub(crate) struct Best {
    pub score: f64,
    pub place_score: f64,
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
    pub place: Place,
    pub splices: Vec<Splice>,
    /// Higher is better, across places and generators.
    pub score: f64,
    /// Candidates with one key say the same thing, so only the best is offered.
    pub key: String,
    /// Candidates of one family are variations on one idea, so the others' ideas get room first.
    pub family: String,
    pub summary: String,
    pub evidence: Evidence,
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
