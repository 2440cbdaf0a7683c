//! How far a candidate can be trusted: by the search while it runs, and by the user at its end.

use aprd_api::{Confidence, GeneratorName, WarningKind};

use super::score::{edit_score, score};
use crate::candidate::Candidate;

/// A template passes tests by chance more often than the others' edits do, so it has to be a likely one.
const TRUSTED_TEMPLATE: f64 = -6.0;
const STRONG: f64 = -3.5;
const FEEBLE: f64 = -25.0;

// These four are fitted to the benchmark's tuning half.
const HIGH: f64 = -4.5;
const HIGH_LEAD: f64 = 2.0;
/// A long fix is unlikely under the model, so a lead of up to this much counts towards `HIGH`.
const LEAD_COUNTED: f64 = 7.0;
const MEDIUM_LEAD: f64 = -1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// It is so unlikely that the search goes on as if there were none.
    Feeble,
    /// It is not worth ending the search for yet.
    Doubtful,
    Fair,
    /// A model's guess is unlikely to beat it.
    Strong,
}

pub(crate) fn strength(candidate: &Candidate) -> Strength {
    let own = edit_score(&candidate.features);
    let is_guess = matches!(candidate.generator, GeneratorName::Template | GeneratorName::Regression);
    let overfits = candidate.warnings.iter().any(|warning| warning.kind != WarningKind::OutdatedTest);
    if own < FEEBLE {
        Strength::Feeble
    } else if overfits || is_guess && own < TRUSTED_TEMPLATE {
        Strength::Doubtful
    } else if candidate.warnings.is_empty() && own >= STRONG {
        Strength::Strong
    } else {
        Strength::Fair
    }
}

/// `rival` is the best score of the other patches for the same tests.
pub(crate) fn confidence(candidate: &Candidate, rival: Option<f64>) -> Confidence {
    let (own, lead) =
        (edit_score(&candidate.features), rival.map_or(f64::MAX, |rival| score(&candidate.features) - rival));
    tracing::debug!(own, lead = lead.min(99.0), candidate.summary, "weighed");
    let alone = if !candidate.warnings.is_empty() || own < FEEBLE {
        Confidence::Low
    } else if own + lead.clamp(0.0, LEAD_COUNTED) >= HIGH {
        Confidence::High
    } else {
        Confidence::Medium
    };
    alone.min(confidence_of_lead(lead))
}

pub(super) fn confidence_of_lead(lead: f64) -> Confidence {
    match lead {
        HIGH_LEAD.. => Confidence::High,
        MEDIUM_LEAD.. => Confidence::Medium,
        _ => Confidence::Low,
    }
}
