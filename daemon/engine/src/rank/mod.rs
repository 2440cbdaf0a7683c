//! What speaks for and against a patch, whichever generator found it.

mod courses;
mod disguises;
mod values;
mod warnings;

use std::collections::HashSet;

use aprd_api::{Confidence, GeneratorName, Options, Revert, Warning, WarningKind};
use aprd_host::name_some;
use aprd_syntax::{Difference, FileEdit};

use crate::change::{Change, Closeness};
use crate::diagnose::Cluster;
use crate::generator::{Candidate, meaning};

pub(crate) use courses::{Courses, PER_LOG_CHANGED};
pub(crate) use disguises::may_only_disable;
pub(crate) use values::show_values;

/// For one that costs the user no work.
const REVERT: f64 = 2.0;
const PER_TOKEN_RESTORED: f64 = 0.2;
const PER_TOKEN_LOST: f64 = -0.3;
/// Any edit of new code loses a token or two of it.
const TOKENS_FREELY_LOST: usize = 2;
const TOKENS_COUNTED: usize = 10;
/// A change that added no more than this is nothing but a slip, so undoing it costs no work.
const TOKENS_IN_A_SLIP: usize = 4;
const PER_WARNING: f64 = -2.5;
const BY_ACCIDENT: f64 = -7.0;
pub(crate) const MAY_ONLY_DISABLE: f64 = -4.0;
/// A template passes tests by chance more often than the others' edits do, so it has to be a likely one.
const TRUSTED_TEMPLATE: f64 = -6.0;
const STRONG_MERIT: f64 = -3.5;
const FEEBLE_MERIT: f64 = -25.0;
/// One patch for several tests is better than one for each.
const JOINED: f64 = 1.0;
const TWINS_NAMED: usize = 3;

// Confidence, fitted to the benchmark's tuning half.
const HIGH_MERIT: f64 = -4.5;
const HIGH_LEAD: f64 = 2.0;
/// A long fix is unlikely under the model, so a lead of up to this much counts towards `HIGH_MERIT`.
const LEAD_COUNTED: f64 = 7.0;
const MEDIUM_LEAD: f64 = -1.5;

/// Adds what the change and the tests say of a candidate. `None` if it only throws the user's
/// work away, or is a deletion in disguise.
pub(crate) fn appraise(mut candidate: Candidate, cluster: &Cluster, change: &Change) -> Option<Candidate> {
    let Closeness { revert, lost, restored } = change.closeness(&candidate.file_edits);
    // Counting tokens misses a revert of code that shares a few with what it replaced.
    let revert = revert.or((candidate.generator == GeneratorName::Regression).then_some(Revert::Partial));
    let deliberate = cluster.cause.as_ref().and_then(|cause| cause.described.deliberate.clone());
    if revert == Some(Revert::Whole) && (lost > TOKENS_IN_A_SLIP || deliberate.is_some()) {
        return None;
    }
    if revert.is_none() && candidate.file_edits.iter().any(disguises::guards_a_check_with_itself) {
        return None;
    }
    candidate.revert = revert;
    candidate.score += BY_ACCIDENT
        * f64::from(revert.is_none() && disguises::trips_over_null(&candidate, &cluster.expectation));
    candidate.score += revert
        .filter(|_| lost <= 1)
        .map_or(PER_TOKEN_RESTORED * restored.min(TOKENS_COUNTED) as f64, |_| REVERT)
        + PER_TOKEN_LOST * lost.saturating_sub(TOKENS_FREELY_LOST).min(TOKENS_COUNTED) as f64;
    // What the tests passed with before does not game them.
    for file_edit in candidate.file_edits.iter().filter(|_| revert.is_none()) {
        for warning in warnings::about(file_edit, &cluster.expectation) {
            if candidate.warnings.iter().all(|known| known.kind != warning.kind) {
                candidate.score += PER_WARNING;
                candidate.warnings.push(warning);
            }
        }
    }
    let text = "It works against a change that looks deliberate, so the test may be what needs the edit.";
    candidate
        .warnings
        .extend(deliberate.map(|_| Warning { kind: WarningKind::OutdatedTest, text: text.into() }));
    tracing::debug!(?candidate.generator, candidate.score, merit = candidate.merit(), lost, restored, candidate.summary, "appraised");
    Some(candidate)
}

pub(crate) fn is_doubtful(candidate: &Candidate) -> bool {
    let is_guess = matches!(candidate.generator, GeneratorName::Template | GeneratorName::Regression);
    candidate.warnings.iter().any(|warning| warning.kind != WarningKind::OutdatedTest)
        || is_guess && candidate.merit() < TRUSTED_TEMPLATE
}

pub(crate) fn is_feeble(candidate: &Candidate) -> bool {
    candidate.merit() < FEEBLE_MERIT
}

pub(crate) fn is_strong(candidate: &Candidate) -> bool {
    candidate.warnings.is_empty() && candidate.merit() >= STRONG_MERIT
}

/// `rival` is the best score of the other patches for the same tests.
pub(crate) fn confidence(candidate: &Candidate, rival: Option<f64>, options: &Options) -> Confidence {
    // A search that stops at its first patch cannot know that it would not trail another.
    if options.first {
        return Confidence::Low;
    }
    let lead = rival.map_or(f64::MAX, |rival| candidate.score - rival);
    tracing::debug!(merit = candidate.merit(), lead = lead.min(99.0), candidate.summary, "weighed");
    let own = match candidate.merit() {
        _ if !candidate.warnings.is_empty() => Confidence::Low,
        merit if merit + lead.clamp(0.0, LEAD_COUNTED) >= HIGH_MERIT => Confidence::High,
        FEEBLE_MERIT.. => Confidence::Medium,
        _ => Confidence::Low,
    };
    own.min(confidence_of_lead(lead))
}

pub(crate) fn confidence_of_lead(lead: f64) -> Confidence {
    match lead {
        HIGH_LEAD.. => Confidence::High,
        MEDIUM_LEAD.. => Confidence::Medium,
        _ => Confidence::Low,
    }
}

pub(crate) fn is_same_edit(one: &Candidate, other: &Candidate) -> bool {
    let ([one], [other]) = (&one.file_edits[..], &other.file_edits[..]) else { return false };
    let (one, other) = (one.sides(), other.sides());
    Difference::between(one.0, &one.1) == Difference::between(other.0, &other.1)
}

/// All their edits as one patch, unless two change the same text.
pub(crate) fn joined(candidates: &[Candidate]) -> Option<Candidate> {
    let (first, others) = candidates.split_first()?;
    let mut joined = first.clone();
    joined.file_edits = FileEdit::joined(candidates.iter().flat_map(|one| one.file_edits.clone()))?;
    let (twins, different): (Vec<_>, Vec<_>) = others.iter().partition(|other| is_same_edit(first, other));
    joined.summary += &said_of_twins(twins.iter().map(|twin| twin.place().method.as_str()).collect());
    for other in different {
        let (initial, rest) = other.summary.split_at(other.summary.ceil_char_boundary(1));
        joined.summary += &format!(", and {}{rest}", initial.to_ascii_lowercase());
    }
    for other in others {
        joined.score =
            if is_same_edit(first, other) { joined.score + JOINED } else { joined.score.min(other.score) };
        joined.places.extend(other.places.iter().cloned());
        joined
            .warnings
            .extend(other.warnings.iter().filter(|warning| !first.warnings.contains(warning)).cloned());
        joined.revert = joined.revert.and(other.revert);
    }
    joined.key = meaning(&joined.file_edits);
    joined.family.clone_from(&joined.key);
    joined.trigger = None;
    Some(joined)
}

/// The end of the summary of a patch that makes its edit again in these methods.
fn said_of_twins(methods: Vec<&str>) -> String {
    if methods.is_empty() {
        String::new()
    } else if methods.iter().collect::<HashSet<_>>().len() < methods.len() {
        format!(", and the same in {} more places", methods.len())
    } else {
        format!(", and the same in {}", name_some(methods, TWINS_NAMED))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_names_no_method_twice() {
        assert_eq!(said_of_twins(vec![]), "");
        assert_eq!(said_of_twins(vec!["add", "put"]), ", and the same in add, put");
        assert_eq!(said_of_twins(vec!["applies"; 6]), ", and the same in 6 more places");
    }
}
