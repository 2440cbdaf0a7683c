//! What the search asks of a source of patches: a site in, scored edits out.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName};

use crate::lab::Lab;
use crate::source::{Site, Splice};
use crate::suite::{Suite, Test};

/// A suspicious site.
#[derive(Clone)]
pub(crate) struct Lead {
    pub site: Site,
    pub score: f64,
    /// The coverage counter that shows whether a test reaches it.
    pub slot: u32,
    /// It helps to set up static state, so each candidate needs classes of its own.
    pub stateful: bool,
}

/// The failing tests that one patch should mend, and the passing ones that it must not break.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub failing: &'a [Arc<Test>],
    pub suite: &'a Suite,
}

/// What a cheap look at a site showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    /// Every change that a generator could make there was tried, and none helps.
    Exhausted,
    /// Only handing a test the value that it expects helps, which it would at any site.
    Contrived,
    /// Nothing helped, but the right change may be one that was not tried.
    #[default]
    Open,
    /// Some change there takes a failing test further.
    Advances,
    /// Some change there makes the failing tests pass.
    Mends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    Thorough,
}

/// An edit that passed the generator's own screening.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub generator: GeneratorName,
    pub lead: Lead,
    pub splices: Vec<Splice>,
    /// Higher is better, across sites.
    pub score: f64,
    /// Candidates with one key say the same thing, so only the best is offered.
    pub key: String,
    /// Candidates of one family are variations on one idea, so the others' ideas get room first.
    pub family: String,
    pub summary: String,
    pub evidence: Evidence,
}

pub(crate) trait Generator {
    fn survey(
        &mut self,
        leads: &[&Lead],
        effort: Effort,
        case: Case<'_>,
        lab: &mut Lab,
    ) -> Result<Vec<Promise>>;

    /// The lead has been surveyed before.
    fn propose(&mut self, lead: &Lead, case: Case<'_>, lab: &mut Lab) -> Result<Vec<Candidate>>;
}
