//! Offers to take back the part of the user's change that broke the tests.

use anyhow::Result;
use aprd_api::GeneratorName;
use aprd_models::LanguageModel;
use aprd_syntax::{Difference, quoted};

use crate::change::{Cause, Change, Part};
use crate::generator::{Candidate, Case, Generator, Place};
use crate::lab::Lab;
use crate::rewrite::LineLead;

/// A coarser undoing is offered too, since the smallest may break a test that the coarser passes.
const UNDOINGS_OFFERED: usize = 3;
const PRIOR: f64 = -2.5;
const PER_TOKEN_LOST: f64 = -0.5;
const TOKENS_COUNTED: usize = 4;

pub(crate) struct Reverts {
    /// Each set of parts, with a place for each part.
    undoings: Vec<(Vec<Part>, Vec<Place>)>,
}

impl Reverts {
    pub fn new(cause: Option<&Cause>, leads: &[LineLead]) -> Self {
        let smallest = cause.into_iter().flat_map(|cause| cause.undoings.iter().rev().take(UNDOINGS_OFFERED));
        Self::placed(smallest.cloned(), leads)
    }

    /// For when nothing is known of the cause.
    pub fn of_each<'p>(parts: impl Iterator<Item = &'p Part>, leads: &[LineLead]) -> Self {
        Self::placed(parts.map(|part| vec![part.clone()]), leads)
    }

    fn placed(undoings: impl Iterator<Item = Vec<Part>>, leads: &[LineLead]) -> Self {
        let placed = |parts: Vec<Part>| {
            let mut places: Vec<Place> =
                parts.iter().map(|part| place(part, leads)).collect::<Option<_>>()?;
            places.sort_by(|a, b| b.score.total_cmp(&a.score));
            Some((parts, places))
        };
        Self { undoings: undoings.filter_map(placed).collect() }
    }

    pub fn candidates(&mut self, change: &Change) -> Vec<Candidate> {
        let candidate = |(parts, places): (Vec<Part>, Vec<Place>)| {
            let (file_edits, summary) = (change.undoing(&parts), summary(&parts, &places[0].method));
            let merit =
                PRIOR + PER_TOKEN_LOST * change.closeness(&file_edits).lost.min(TOKENS_COUNTED) as f64;
            Candidate::new(GeneratorName::Regression, places, file_edits, merit, summary)
        };
        self.undoings.drain(..).map(candidate).collect()
    }
}

impl Generator for Reverts {
    fn has_no_site(&self) -> bool {
        self.undoings.is_empty()
    }

    fn advance(
        &mut self,
        case: Case<'_>,
        _: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>> {
        lab.progress.update(|repair| repair.stats.candidates += self.undoings.len() as u64);
        let candidates = self.candidates(case.change);
        Ok((!candidates.is_empty()).then_some(candidates))
    }

    /// All that it has is on the shortlist already.
    fn reopen(&mut self, _: &Place) {}
}

/// The nearest line that the tests run stands for it. A constant in a file of its own has none, and takes the best.
fn place(part: &Part, leads: &[LineLead]) -> Option<Place> {
    let (file, at) = (&part.undo.file, part.undo.edits[0].range.start);
    let (line, last) = (file.line_of(at), file.line_of(part.undo.lines().end));
    let own = leads.iter().filter(|lead| lead.place.file.path == file.path);
    let nearest = own
        .min_by_key(|lead| lead.place.line.abs_diff(lead.place.line.clamp(line, last)))
        .or(leads.first())?;
    Some(Place { file: file.clone(), line, method: file.member_name(at).to_owned(), ..nearest.place.clone() })
}

fn summary(parts: &[Part], method: &str) -> String {
    let [Part { undo, .. }] = parts else { return format!("Revert {} edits, one in {method}", parts.len()) };
    let (now, before) = undo.sides();
    let Difference { removed, added } = Difference::between(now, &before);
    let text = |span: &std::ops::Range<usize>| quoted(&undo.file.text[span.clone()]);
    let clause = |code: &str| quoted(&as_clause(&undo.file.text[..undo.edits[0].range.start], code));
    match &undo.edits[..] {
        [only, ..] if removed.is_empty() => format!("Put {} back in {method}", clause(&only.text)),
        [only, ..] if added.is_empty() => {
            format!("Take {} out of {method} again", clause(&undo.file.text[only.range.clone()]))
        }
        [only] => format!("Revert {} to {} in {method}", text(&only.range), quoted(&only.text)),
        _ => format!("Revert an edit in {method}"),
    }
}

/// A diff may find `== null || name` after `name`, where a reader sees `name == null ||`.
fn as_clause(before: &str, code: &str) -> String {
    let operator = code.rfind("||").max(code.rfind("&&")).map(|at| code.split_at(at + 2));
    match operator {
        Some((head, tail)) if before.trim_end().ends_with(tail.trim()) => format!("{}{head}", tail.trim()),
        _ => code.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_is_named_from_its_start() {
        assert_eq!(as_clause("if (name", " == null || name"), "name == null ||");
        assert_eq!(as_clause("if (closed", " || full"), " || full");
    }
}
