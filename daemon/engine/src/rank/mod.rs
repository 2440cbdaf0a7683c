//! What speaks for and against a patch, and which patches are offered.

mod appraise;
mod confidence;
mod join;
mod merge;
mod overfitting;
mod score;
mod shortlist;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use appraise::appraise;
pub(crate) use confidence::{Strength, confidence};
pub(crate) use join::joined;
pub use merge::merge;
pub(crate) use score::{location_bonus, score};
pub(crate) use shortlist::{Best, CandidateId, Offer, Outlet, Refutation, Shortlist};
