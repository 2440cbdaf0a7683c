//! What the shortlist hands on.

use anyhow::Result;

use crate::candidate::Candidate;
use crate::validate::Tally;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CandidateId(pub usize);

/// A candidate that the user may see, as a patch or as a guess.
pub(crate) struct Offer<'a> {
    pub id: CandidateId,
    pub candidate: &'a Candidate,
    pub tally: &'a Tally,
    pub log_odds: f64,
    pub probability: f64,
}

/// Where patches go.
pub(crate) trait Outlet {
    /// Shows these in this order, and withdraws all others.
    fn show_only(&mut self, offers: &[Offer<'_>]) -> Result<()>;

    /// Those of them that the real build has passed so far.
    fn passed_the_build(&mut self) -> Result<Vec<CandidateId>> {
        Ok(Vec::new())
    }
}
