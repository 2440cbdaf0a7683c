//! Templates: typed, cheap edits that need no model to make, tried by the hundred.

mod borrowing;
mod defensive_copy;
mod equality;
mod expressions;
mod literals;
mod names;
mod statements;
mod switches;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::GeneratorName;
use aprd_syntax::tree::descendants;
use aprd_syntax::{SourceFile, TextEdit};
use tree_sitter::Node;

use super::generator::Tools;
use super::ingredients::{self, Ingredient};
use super::mutation::{LineEdit, Mutation, Pairs, Pool, Source, naturalness};
use crate::candidate::Candidate;
use crate::jvm::Typing;
use crate::localize::{FailureGroup, FailureInfo, SuspiciousStatement};

/// No template is likelier. Each has a prior, on the scale of the other generators' log-probabilities.
const BEST_PRIOR: f64 = -2.5;
const LINES_PER_STEP: usize = 10;
/// The operators of this many statements are changed before anything else is tried.
const LINES_WITH_OPERATORS: usize = 40;
/// Where each one costs a build, this many edits of this many statements are tried.
const UNSCREENED: usize = 40;
const LINES_UNSCREENED: usize = 20;

/// One line, what is known of it, and the mutations on it so far.
struct TemplateContext<'a> {
    suspect: &'a SuspiciousStatement,
    file: &'a SourceFile,
    typing: &'a Typing,
    failure: &'a FailureInfo,
    /// What the user's change took out of its method.
    removed: Vec<&'a str>,
    ingredients: &'a [Ingredient],
    mutations: Vec<Mutation>,
}

impl<'a> TemplateContext<'a> {
    fn mutations(
        suspect: &'a SuspiciousStatement,
        typing: &'a Typing,
        failure: &'a FailureInfo,
        removed: Vec<&'a str>,
        ingredients: &'a [Ingredient],
    ) -> Vec<Mutation> {
        let mut context = Self {
            suspect,
            file: &suspect.location.file,
            typing,
            failure,
            removed,
            ingredients,
            mutations: Vec::new(),
        };
        let span = suspect.statement().span();
        let is_inside = |node: &Node<'_>| span.start <= node.start_byte() && node.end_byte() <= span.end;
        for node in descendants(context.file.node_at(&span)).filter(is_inside) {
            context.vary_expression(node);
            context.vary_literal(node);
            context.vary_sharing(node);
            context.borrow_for(node);
        }
        let inner = context.file.node_at(&span);
        for node in descendants(inner)
            .filter(|it| it.kind() == "switch_expression" && span.contains(&it.start_byte()))
        {
            context.vary_switch(node);
        }
        if let Some(member) =
            context.file.member_at(span.start).filter(|it| it.kind() == "constructor_declaration")
        {
            context.vary_equality(member);
        }
        context.borrow_statements();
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

/// The likeliest edits of `suspects`, with no test run.
pub(super) fn likeliest(
    tools: Tools<'_>,
    suspects: &[SuspiciousStatement],
    failure: &FailureInfo,
) -> Result<Vec<Candidate>> {
    let (mut mutations, deleted) = (Vec::new(), ingredients::deleted(tools.change));
    for suspect in suspects.iter().take(LINES_UNSCREENED) {
        mutations.extend(mutations_of(suspect, failure, &deleted, tools)?);
    }
    mutations.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    let candidates = mutations.iter().filter_map(|mutation| mutation.candidate(GeneratorName::Template));
    let mut candidates: Vec<Candidate> = candidates.take(UNSCREENED).collect();
    naturalness::measure(&mut candidates, tools)?;
    Ok(candidates)
}

/// One pool for the changes of an operator on the most suspicious lines, and one for all other edits and for pairs.
pub(super) fn pools<'a>(
    tools: Tools<'a>,
    group: &Arc<FailureGroup>,
    own: &[SuspiciousStatement],
    all: &[SuspiciousStatement],
) -> [Pool<'a>; 2] {
    let has_operator =
        |suspect: &&SuspiciousStatement| suspect.statement().tokens().any(expressions::is_operator);
    let first: Vec<SuspiciousStatement> =
        own.iter().filter(has_operator).take(LINES_WITH_OPERATORS).cloned().collect();
    let pairs = Rc::new(RefCell::new(Pairs::new(&group.failing)));
    let pool = |is_for_operators: bool, suspects: &[SuspiciousStatement], lines_per_step| {
        let (group, first) = (Arc::clone(group), first.clone());
        let deleted = if is_for_operators { Vec::new() } else { ingredients::deleted(tools.change) };
        let mutate = Box::new(move |suspect: &SuspiciousStatement| {
            let is_first = first
                .iter()
                .any(|it| it.index == suspect.index && Arc::ptr_eq(&it.statements, &suspect.statements));
            let mut mutations = mutations_of(suspect, &group.failure, &deleted, tools)?;
            mutations.retain(|mutation| (is_first && changes_an_operator(mutation)) == is_for_operators);
            Ok(mutations)
        });
        Pool::new(
            tools,
            Source { name: GeneratorName::Template, best_prior: BEST_PRIOR, lines_per_step, mutate },
            suspects,
            all,
        )
        .with_pairs(&pairs, !is_for_operators)
    };
    [pool(true, &first, LINES_WITH_OPERATORS), pool(false, own, LINES_PER_STEP)]
}

fn mutations_of(
    suspect: &SuspiciousStatement,
    failure: &FailureInfo,
    deleted: &[Ingredient],
    tools: Tools<'_>,
) -> Result<Vec<Mutation>> {
    let (file, span) = (&suspect.location.file, suspect.statement().span());
    let typing = tools.compiler.typing_of(file, &span)?;
    let ingredients = [deleted, &ingredients::of_siblings(file, span.start, tools.sources)?].concat();
    Ok(TemplateContext::mutations(
        suspect,
        &typing,
        failure,
        tools.change.removed_near(file, span.start),
        &ingredients,
    ))
}

fn changes_an_operator(mutation: &Mutation) -> bool {
    matches!(&mutation.edits[..], [(_, LineEdit::Replace(edit))] if expressions::is_operator(&edit.text))
}
