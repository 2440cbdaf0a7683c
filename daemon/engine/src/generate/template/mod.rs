//! Templates: typed, cheap edits that need no model to make, tried by the hundred.

mod clones;
mod defensive_copy;
mod expressions;
mod literals;
mod names;
mod naturalness;
mod statements;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{GeneratorName, Stage};
use aprd_host::lock;
use aprd_syntax::tree::descendants;
use aprd_syntax::{SourceFile, TextEdit};
use tree_sitter::Node;

use super::generator::{Generator, Step, Tools, Turn};
use super::mutation::{LineEdit, Mutation};
use crate::candidate::Candidate;
use crate::deadline::Deadline;
use crate::jvm::Typing;
use crate::localize::{FailureGroup, FailureInfo, SuspiciousStatement};
use crate::rank::location_bonus;
use crate::validate::Verdict;

/// No template is likelier. Each has a prior, on the scale of the other generators' log-probabilities.
const BEST_PRIOR: f64 = -2.5;
const MUTATIONS_PER_STEP: usize = 300;
const LINES_PER_STEP: usize = 10;
const MAX_LINES: usize = 150;
/// Once there is a patch, this many more steps go to mutations that could come near it.
const STEPS_AFTER_PATCH: usize = 2;
const MARGIN: f64 = 4.0;
/// Where each one costs a build, this many edits of this many statements are tried.
const UNSCREENED: usize = 40;
const LINES_UNSCREENED: usize = 20;

pub(super) struct Templates<'a> {
    tools: Tools<'a>,
    group: Arc<FailureGroup>,
    /// The lines that have no mutations yet, best last.
    waiting: Vec<SuspiciousStatement>,
    /// Where clones may be.
    all: Vec<SuspiciousStatement>,
    /// Best last.
    pool: Vec<Mutation>,
    seen: HashSet<(String, usize, LineEdit)>,
    steps_after_patch: usize,
    /// Those that await their verdicts.
    proposed: Vec<Mutation>,
}

/// One line, what is known of it, and the mutations on it so far.
struct TemplateContext<'a> {
    suspect: &'a SuspiciousStatement,
    file: &'a SourceFile,
    typing: &'a Typing,
    failure: &'a FailureInfo,
    /// What the user's change took out of its method.
    removed: Vec<&'a str>,
    mutations: Vec<Mutation>,
}

impl<'a> TemplateContext<'a> {
    fn mutations(
        suspect: &'a SuspiciousStatement,
        typing: &'a Typing,
        failure: &'a FailureInfo,
        removed: Vec<&'a str>,
    ) -> Vec<Mutation> {
        let mut context =
            Self { suspect, file: &suspect.location.file, typing, failure, removed, mutations: Vec::new() };
        let span = suspect.statement().span();
        let is_inside = |node: &Node<'_>| span.start <= node.start_byte() && node.end_byte() <= span.end;
        for node in descendants(context.file.node_at(&span)).filter(is_inside) {
            context.vary_expression(node);
            context.vary_literal(node);
            context.vary_sharing(node);
        }
        context.vary_names();
        context.vary_statements();
        context.mutations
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
            self.alter(LineEdit::Replace(TextEdit { range, text }), prior);
        }
    }

    fn alter(&mut self, line_edit: LineEdit, prior: f64) {
        self.mutations.push(Mutation::new(self.suspect, line_edit, prior.min(BEST_PRIOR)));
    }
}

fn worth(mutation: &Mutation) -> f64 {
    mutation.prior + location_bonus(mutation.suspect().location.score)
}

/// The likeliest edits of `suspects`, with no test run.
pub(super) fn likeliest(
    tools: Tools<'_>,
    suspects: &[SuspiciousStatement],
    failure: &FailureInfo,
) -> Result<Vec<Candidate>> {
    let mut mutations = Vec::new();
    for suspect in suspects.iter().take(LINES_UNSCREENED) {
        let typing = tools.compiler.typing_of(&suspect.location.file, &suspect.statement().span())?;
        mutations.extend(TemplateContext::mutations(suspect, &typing, failure, Vec::new()));
    }
    mutations.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let candidates = mutations.iter().filter_map(|mutation| mutation.candidate(GeneratorName::Template));
    with_naturalness(candidates.take(UNSCREENED).collect(), tools)
}

fn with_naturalness(mut candidates: Vec<Candidate>, tools: Tools<'_>) -> Result<Vec<Candidate>> {
    if let Some(model) = tools.model {
        naturalness::measure(&mut candidates, lock(model).as_mut(), tools.cancel)?;
    }
    Ok(candidates)
}

impl<'a> Templates<'a> {
    pub fn new(
        tools: Tools<'a>,
        group: &Arc<FailureGroup>,
        mut waiting: Vec<SuspiciousStatement>,
        all: Vec<SuspiciousStatement>,
    ) -> Self {
        waiting.truncate(MAX_LINES);
        waiting.reverse();
        let (pool, seen, steps_after_patch, proposed) = Default::default();
        Self { tools, group: Arc::clone(group), waiting, all, pool, seen, steps_after_patch, proposed }
    }

    /// Takes in further statements for as long as their best edits would make it into the next step.
    fn fill(&mut self, least: f64, deadline: Deadline) -> Result<()> {
        for _ in (0..LINES_PER_STEP).take_while(|_| !deadline.has_passed()) {
            let last_in_step = self.pool.iter().rev().nth(MUTATIONS_PER_STEP).map_or(least, worth).max(least);
            let could_enter = |suspect: &mut SuspiciousStatement| {
                BEST_PRIOR + location_bonus(suspect.location.score) > last_in_step
            };
            let Some(suspect) = self.waiting.pop_if(could_enter) else { break };
            let (file, span) = (&suspect.location.file, suspect.statement().span());
            let (typing, removed) = (
                self.tools.compiler.typing_of(file, &span)?,
                self.tools.change.removed_near(file, span.start),
            );
            let mut mutations = TemplateContext::mutations(&suspect, &typing, &self.group.failure, removed);
            mutations.sort_by(|a, b| b.prior.total_cmp(&a.prior));
            mutations.retain(|mutation| match &mutation.edits[..] {
                [(_, LineEdit::After(text))] => {
                    self.seen.insert((file.path.clone(), suspect.index + 1, LineEdit::Before(text.clone())))
                }
                [(_, line_edit)] => self.seen.insert((file.path.clone(), suspect.index, line_edit.clone())),
                _ => true,
            });
            self.pool
                .extend(mutations.iter().filter_map(|mutation| clones::with_clones(mutation, &self.all)));
            self.pool.extend(mutations);
            self.pool.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
        }
        Ok(())
    }
}

impl Generator for Templates<'_> {
    fn has_site(&self) -> bool {
        !self.waiting.is_empty() || !self.seen.is_empty()
    }

    fn propose(&mut self, turn: Turn) -> Result<Step> {
        self.steps_after_patch = turn.best.map_or(0, |_| self.steps_after_patch + 1);
        if self.steps_after_patch > STEPS_AFTER_PATCH {
            return Ok(Step::Done);
        }
        self.tools.progress.stage(Stage::Generate);
        let least = turn.best.map_or(f64::MIN, |best| best.score - MARGIN);
        self.fill(least, turn.deadline)?;
        let due = std::iter::from_fn(|| self.pool.pop_if(|mutation| worth(mutation) >= least));
        let due: Vec<Mutation> = due.take(MUTATIONS_PER_STEP).collect();
        if due.is_empty() {
            return Ok(Step::Done);
        }
        self.tools.progress.count(|stats| stats.candidates += due.len() as u64);
        let proposals;
        (proposals, self.proposed) =
            due.into_iter().filter_map(|mutation| Some((mutation.proposal()?, mutation))).unzip();
        Ok(Step::Propose(proposals))
    }

    fn feedback(&mut self, verdicts: &[Verdict], _: Turn) -> Result<Step> {
        let survivors = self.proposed.drain(..).zip(verdicts).filter(|(_, verdict)| verdict.passes());
        let candidates: Vec<Candidate> =
            survivors.filter_map(|(mutation, _)| mutation.candidate(GeneratorName::Template)).collect();
        tracing::debug!(
            proposed = verdicts.len(),
            survivors = candidates.len(),
            waiting = self.waiting.len(),
            "tried templates"
        );
        self.tools.progress.stage(Stage::Rank);
        with_naturalness(candidates, self.tools).map(Step::Offer)
    }
}
