//! What speaks for and against a patch, and which patches are offered.

mod appraise;
mod confidence;
mod entry;
mod join;
mod merge;
mod nonsense;
mod outlet;
mod overfitting;
mod rivals;
mod score;
mod shortlist;
#[cfg(test)]
mod tests;
mod usage;
mod warnings;

pub(crate) use appraise::{appraise, nonsense_in_a_revert};
pub(crate) use confidence::{Strength, WITHOUT_RIVALS, confidence};
pub(crate) use join::joined;
pub use merge::merge;
pub(crate) use outlet::{CandidateId, Offer, Outlet};
pub(crate) use score::{location_bonus, log_odds, probability, score};
pub(crate) use shortlist::{Best, Refutation, Shortlist};
pub(crate) use warnings::about as warnings_about;
