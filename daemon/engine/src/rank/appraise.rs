//! Adds the features that the user's change and the failure give a candidate, whichever generator found it.

use aprd_api::{Revert, Warning, WarningKind};

use super::overfitting::{guards_a_check_with_itself, trips_over_null};
use super::warnings;
use crate::candidate::{Candidate, Feature};
use crate::localize::{Change, Closeness, FailureGroup};

/// Any edit of new code loses a token or two of it.
const TOKENS_FREELY_LOST: usize = 2;
const TOKENS_COUNTED: usize = 10;
/// A change that added no more than this is nothing but a slip, so undoing it costs no work.
const TOKENS_IN_A_SLIP: usize = 4;

/// `None` if it only throws the user's work away, or is a deletion in disguise.
pub(crate) fn appraise(mut candidate: Candidate, group: &FailureGroup, change: &Change) -> Option<Candidate> {
    let Closeness { revert, lost, restored } = change.closeness(&candidate.patch);
    // Counting tokens misses a revert of code that shares a few with what it replaced.
    let revert = revert.or(candidate.features.has(Feature::MinimalRevert).then_some(Revert::Partial));
    let is_deliberate = group.cause.as_ref().is_some_and(|cause| cause.described.deliberate.is_some());
    if revert == Some(Revert::Whole) && (lost > TOKENS_IN_A_SLIP || is_deliberate) {
        return None;
    }
    candidate.revert = revert;
    // What the tests passed with before does not game them.
    if revert.is_none() {
        if candidate.patch.edits.iter().any(guards_a_check_with_itself) {
            return None;
        }
        candidate
            .features
            .set(Feature::AccidentalException, trips_over_null(&candidate.patch, &group.failure));
        let known = candidate.warnings.len();
        for warning in candidate.patch.edits.iter().flat_map(|edit| warnings::about(edit, &group.failure)) {
            if candidate.warnings.iter().all(|known| known.kind != warning.kind) {
                candidate.warnings.push(warning);
            }
        }
        candidate.features.set(Feature::OverfittingSigns, (candidate.warnings.len() - known) as f64);
    }
    if revert.is_some() && lost <= 1 {
        candidate.features.set(Feature::HarmlessRevert, true);
    } else {
        candidate.features.set(Feature::TokensRestored, restored.min(TOKENS_COUNTED) as f64);
    }
    candidate
        .features
        .set(Feature::TokensLost, lost.saturating_sub(TOKENS_FREELY_LOST).min(TOKENS_COUNTED) as f64);
    if is_deliberate {
        let text = "It works against a change that looks deliberate, so the test may be what needs the edit.";
        candidate.warnings.push(Warning { kind: WarningKind::OutdatedTest, text: text.into() });
    }
    tracing::debug!(?candidate.generator, ?candidate.features, candidate.summary, "appraised");
    Some(candidate)
}
