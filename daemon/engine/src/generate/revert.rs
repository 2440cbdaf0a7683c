//! Offers to take back the part of the user's change that broke the tests.

use anyhow::Result;
use aprd_api::GeneratorName;
use aprd_syntax::{Difference, quoted};

use super::generator::{Generator, Step, Tools, Turn};
use crate::candidate::{Candidate, Feature, Features};
use crate::localize::{Cause, Hunk, SuspiciousStatement};
use crate::patch::SuspiciousLine;

/// A coarser revert is offered too, since the smallest may break a test that the coarser passes.
const REVERTS_OFFERED: usize = 3;
const TOKENS_COUNTED: usize = 4;

pub(super) struct Reverts<'a> {
    tools: Tools<'a>,
    /// Each set of hunks, with a location for each hunk.
    reverts: Vec<(Vec<Hunk>, Vec<SuspiciousLine>)>,
}

impl<'a> Reverts<'a> {
    pub fn new(tools: Tools<'a>, cause: Option<&Cause>, suspects: &[SuspiciousStatement]) -> Self {
        let smallest =
            cause.into_iter().flat_map(|cause| cause.minimal_reverts.iter().rev().take(REVERTS_OFFERED));
        Self::located(tools, smallest.cloned(), suspects)
    }

    /// For when nothing is known of the cause.
    pub fn of_each_statement(tools: Tools<'a>, suspects: &[SuspiciousStatement]) -> Self {
        Self::located(tools, tools.change.statements().map(|hunk| vec![hunk.clone()]), suspects)
    }

    fn located(
        tools: Tools<'a>,
        reverts: impl Iterator<Item = Vec<Hunk>>,
        suspects: &[SuspiciousStatement],
    ) -> Self {
        let located = |hunks: Vec<Hunk>| {
            let mut locations: Vec<SuspiciousLine> =
                hunks.iter().map(|hunk| location(hunk, suspects)).collect::<Option<_>>()?;
            locations.sort_by(|a, b| b.score.total_cmp(&a.score));
            Some((hunks, locations))
        };
        Self { tools, reverts: reverts.filter_map(located).collect() }
    }

    pub fn candidates(&mut self) -> Vec<Candidate> {
        let change = self.tools.change;
        let candidate = |(hunks, locations): (Vec<Hunk>, Vec<SuspiciousLine>)| {
            let (patch, summary) = (change.reverting(&hunks), summary(&hunks, &locations[0].method));
            let lost = change.closeness(&patch).lost.min(TOKENS_COUNTED);
            let features = Features::default()
                .with(Feature::MinimalRevert, true)
                .with(Feature::TokensReverted, lost as f64);
            Candidate::new(GeneratorName::Regression, patch, locations, features, summary)
        };
        self.reverts.drain(..).map(candidate).collect()
    }
}

impl Generator for Reverts<'_> {
    fn has_site(&self) -> bool {
        !self.reverts.is_empty()
    }

    /// The search for the breaking change has had them pass the failing tests already.
    fn propose(&mut self, _: Turn) -> Result<Step> {
        let candidates = self.candidates();
        self.tools.progress.count(|stats| stats.candidates += candidates.len() as u64);
        Ok(if candidates.is_empty() { Step::Done } else { Step::Offer(candidates) })
    }
}

/// The nearest line that the tests run stands for it. A constant in a file of its own has none, and takes the best.
fn location(part: &Hunk, suspects: &[SuspiciousStatement]) -> Option<SuspiciousLine> {
    let (file, at) = (&part.undo.file, part.undo.edits[0].range.start);
    let (line, last) = (file.line_of(at), file.line_of(part.undo.lines().end));
    let own = suspects.iter().filter(|suspect| suspect.location.file.path == file.path);
    let nearest = own
        .min_by_key(|suspect| suspect.location.line.abs_diff(suspect.location.line.clamp(line, last)))
        .or(suspects.first())?;
    Some(SuspiciousLine {
        file: file.clone(),
        line,
        method: file.member_name(at).to_owned(),
        ..nearest.location.clone()
    })
}

fn summary(parts: &[Hunk], method: &str) -> String {
    let [Hunk { undo, .. }] = parts else { return format!("Revert {} edits, one in {method}", parts.len()) };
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
