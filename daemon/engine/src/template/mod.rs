//! Templates: typed, cheap edits that need no model to make, tried by the hundred.

mod copies;
mod expressions;
mod literals;
mod names;
mod naturalness;
mod statements;
#[cfg(test)]
mod tests;
mod twins;

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use aprd_api::{Ablation, GeneratorName, Stage};
use aprd_models::LanguageModel;
use aprd_syntax::tree::descendants;
use aprd_syntax::{SourceFile, TextEdit};
use tree_sitter::Node;

use crate::expectation::Expectation;
use crate::generator::{Candidate, Case, Generator, PER_PLACE_SCORE, Place};
use crate::jvm::Typing;
use crate::lab::Lab;
use crate::rewrite::{self, Alteration, Attempt, LineLead};

/// No template is likelier. Each has a prior, on the scale of the other generators' log-probabilities.
const BEST_PRIOR: f64 = -2.5;
const ATTEMPTS_PER_STEP: usize = 300;
const LINES_PER_STEP: usize = 10;
const MAX_LINES: usize = 150;
/// Once there is a patch, this many more steps go to attempts that could come near it.
const STEPS_AFTER_PATCH: usize = 2;
const MARGIN: f64 = 4.0;
const UNSCREENED: usize = 40;

pub(crate) struct Templates {
    /// The lines that have no attempts yet, best last.
    waiting: Vec<LineLead>,
    /// Where twins may be.
    all: Vec<LineLead>,
    /// Best last.
    pool: Vec<Attempt>,
    seen: HashSet<(String, usize, Alteration)>,
    steps_after_patch: usize,
}

/// One line, what is known of it, and the attempts on it so far.
struct Bench<'a> {
    lead: &'a LineLead,
    file: &'a SourceFile,
    typing: &'a Typing,
    expectation: &'a Expectation,
    /// What the user's change took out of its method.
    removed: Vec<&'a str>,
    attempts: Vec<Attempt>,
}

impl<'a> Bench<'a> {
    fn attempts(
        lead: &'a LineLead,
        typing: &'a Typing,
        expectation: &'a Expectation,
        removed: Vec<&'a str>,
    ) -> Vec<Attempt> {
        let mut bench =
            Self { lead, file: &lead.place.file, typing, expectation, removed, attempts: Vec::new() };
        let span = lead.line().span();
        let is_inside = |node: &Node<'_>| span.start <= node.start_byte() && node.end_byte() <= span.end;
        for node in descendants(bench.file.node_at(&span)).filter(is_inside) {
            bench.vary_expression(node);
            bench.vary_literal(node);
            bench.vary_sharing(node);
        }
        bench.vary_names();
        bench.vary_statements();
        bench.attempts
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        self.file.text_of(node)
    }

    /// Empty where javac gave none.
    fn type_of(&self, node: Node<'_>) -> &'a str {
        self.typing.types.get(&node.byte_range()).map_or("", String::as_str)
    }

    fn replace(&mut self, node: Node<'_>, text: impl Into<String>, prior: f64) {
        self.replace_span(node.byte_range(), text.into(), prior);
    }

    fn replace_span(&mut self, range: Range<usize>, text: String, prior: f64) {
        if self.file.text[range.clone()] != text {
            self.alter(Alteration::Replace(TextEdit { range, text }), prior);
        }
    }

    fn alter(&mut self, alteration: Alteration, prior: f64) {
        self.attempts.push(Attempt::new(self.lead, alteration, prior.min(BEST_PRIOR)));
    }
}

fn worth(attempt: &Attempt) -> f64 {
    attempt.likelihood + PER_PLACE_SCORE * attempt.lead().place.score
}

/// The likeliest edits of `leads`, with no test run.
pub(crate) fn likeliest(
    leads: &[LineLead],
    expectation: &Expectation,
    model: &mut dyn LanguageModel,
    lab: &mut Lab,
) -> Result<Vec<Candidate>> {
    let mut attempts = Vec::new();
    for lead in leads {
        attempts.extend(Bench::attempts(
            lead,
            &lab.typing_of(&lead.place.file, &lead.line().span())?,
            expectation,
            Vec::new(),
        ));
    }
    attempts.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let candidates = attempts.iter().filter_map(|attempt| attempt.candidate(GeneratorName::Template));
    let mut candidates: Vec<_> = candidates.take(UNSCREENED).collect();
    naturalness::weigh(&mut candidates, model, lab.cancel)?;
    Ok(candidates)
}

impl Templates {
    pub fn new(mut leads: Vec<LineLead>, all: Vec<LineLead>) -> Self {
        leads.truncate(MAX_LINES);
        leads.reverse();
        Self { waiting: leads, all, pool: Vec::new(), seen: HashSet::new(), steps_after_patch: 0 }
    }

    /// Takes in further lines for as long as their best edits would make it into the next step.
    fn fill(&mut self, least: f64, case: Case<'_>, lab: &mut Lab) -> Result<()> {
        for _ in 0..LINES_PER_STEP {
            let last_in_step = self.pool.iter().rev().nth(ATTEMPTS_PER_STEP).map_or(least, worth).max(least);
            let could_enter =
                |lead: &mut LineLead| BEST_PRIOR + PER_PLACE_SCORE * lead.place.score > last_in_step;
            let Some(lead) = self.waiting.pop_if(could_enter).filter(|_| lab.has_time()) else { break };
            let (file, span) = (&lead.place.file, lead.line().span());
            let (typing, removed) = (lab.typing_of(file, &span)?, case.change.removed_near(file, span.start));
            let mut attempts = Bench::attempts(&lead, &typing, case.expectation, removed);
            attempts.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
            attempts.retain(|attempt| match &attempt.edits[..] {
                [(_, Alteration::After(text))] => {
                    self.seen.insert((file.path.clone(), lead.index + 1, Alteration::Before(text.clone())))
                }
                [(_, alteration)] => self.seen.insert((file.path.clone(), lead.index, alteration.clone())),
                _ => true,
            });
            self.pool.extend(attempts.iter().filter_map(|attempt| twins::with_twins(attempt, &self.all)));
            self.pool.extend(attempts);
            self.pool.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
        }
        Ok(())
    }
}

impl Generator for Templates {
    fn has_no_site(&self) -> bool {
        self.waiting.is_empty() && self.seen.is_empty()
    }

    fn advance(
        &mut self,
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>> {
        self.steps_after_patch = case.best.map_or(0, |_| self.steps_after_patch + 1);
        if self.steps_after_patch > STEPS_AFTER_PATCH {
            return Ok(None);
        }
        lab.progress.stage(Stage::Generate);
        let least = case.best.map_or(f64::MIN, |best| best.score - MARGIN);
        self.fill(least, case, lab)?;
        let due = std::iter::from_fn(|| self.pool.pop_if(|attempt| worth(attempt) >= least));
        let attempts: Vec<_> = due.take(ATTEMPTS_PER_STEP).collect();
        if attempts.is_empty() {
            return Ok(None);
        }
        let survivors = rewrite::screen(&attempts, case, lab)?;
        tracing::debug!(
            attempts = attempts.len(),
            survivors = survivors.len(),
            waiting = self.waiting.len(),
            "tried templates"
        );
        let mut candidates: Vec<_> = survivors
            .into_iter()
            .filter_map(|index| attempts[index].candidate(GeneratorName::Template))
            .collect();
        if !lab.options.without.contains(&Ablation::Model) {
            lab.progress.stage(Stage::Rank);
            naturalness::weigh(&mut candidates, model, lab.cancel)?;
        }
        Ok(Some(candidates))
    }

    /// Every edit that passed is on the shortlist already.
    fn reopen(&mut self, _: &Place) {}
}
