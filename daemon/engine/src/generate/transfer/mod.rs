//! Transfers past fixes to a statement, with their names and types mapped to the site.

mod filling;
mod matching;
mod rule;
mod strings;
#[cfg(test)]
mod tests;
mod tree;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use aprd_syntax::{Difference, tokenize};

use super::mutation::{LineEdit, Mutation, Precedent};
use crate::candidate::{Feature, Features};
use crate::corpus::Near;
use crate::jvm::Typing;
use crate::localize::{SuspiciousStatement, stems, topic};
use filling::Names;
use matching::Match;
use rule::Rule;
use tree::Tree;

/// So many pairs are retrieved for a statement. Few of them match it, and one that is far in words may match well.
pub(super) const RETRIEVED: usize = 4000;
/// A prior is this, with the match's evidence and what follows.
const BASE_PRIOR: f64 = -10.0;
const PER_NEARNESS: f64 = 1.5;
const PER_FAILURE_LIKENESS: f64 = 2.5;
const PER_SHARED_WORD: f64 = 0.8;
const FROM_THIS_PROJECT: f64 = 2.0;
pub(super) const BEST_PRIOR: f64 = -1.5;
const LEAST_PRIOR: f64 = -10.5;
const MAX_EDITS: usize = 250;
/// Any history has swapped one operator or name for another, so an edit that small says nothing.
const TOKENS_IN_A_COMMON_FIX: usize = 2;

/// The rules of the pairs that have been retrieved so far, by their numbers.
#[derive(Default)]
pub(super) struct Rules(HashMap<usize, Option<Rule>>);

/// Some code at the statement that a rule may match, with the siblings after it.
struct Place<'a> {
    nodes: &'a [Tree],
    around: Vec<&'a Tree>,
}

impl Transferred<'_> {
    /// Pairs that agree are often near copies of each other, so they count for half.
    fn prior(&self) -> f64 {
        self.weight.ln().midpoint(self.best.1).min(BEST_PRIOR)
    }
}

/// One edit, from all the pairs that lead to it.
struct Transferred<'a> {
    /// The sum of their probabilities.
    weight: f64,
    /// The likeliest of them, with its prior.
    best: (Near<'a>, f64),
}

impl Rules {
    /// `deleted` is the code that the user's change has taken out.
    pub fn mutations(
        &mut self,
        suspect: &SuspiciousStatement,
        typing: &Typing,
        nearest: &[Near<'_>],
        deleted: &[&str],
        test_names: &[String],
    ) -> Vec<Mutation> {
        let (file, span) = (&*suspect.location.file, suspect.statement().span());
        let Some(member) = file.member_at(span.start.midpoint(span.end)) else { return Vec::new() };
        // An enum's constants are many members in one statement.
        let member =
            if member.kind() == "enum_constant" { member.parent().unwrap_or(member) } else { member };
        let in_method = tokenize(file.text_of(member)).into_iter().collect();
        let names = Names {
            file,
            typing,
            in_method,
            in_deleted_code: deleted.iter().flat_map(|it| tokenize(it)).collect(),
        };
        let topic = topic(test_names, &suspect.location);
        let shared_words =
            |near: &Near<'_>| stems(&near.past.title).intersection(&topic).take(2).count() as f64;
        let (member, mut places) = (Tree::of(file, member, ""), Vec::new());
        find_places(&member, &span, &mut Vec::new(), &mut places);
        let mut calls: Vec<&Tree> = member.all().into_iter().filter(|node| node.callee().is_some()).collect();
        calls.sort_by_key(|call| call.span.end.abs_diff(span.end));

        let mut edits = BTreeMap::<(usize, usize, String), Transferred<'_>>::new();
        for near in nearest {
            let Some(rule) = self.0.entry(near.number).or_insert_with(|| Rule::of(near.past)) else {
                continue;
            };
            let own = BASE_PRIOR
                + PER_NEARNESS * f64::from(near.nearness)
                + PER_FAILURE_LIKENESS * f64::from(near.failure_likeness)
                + FROM_THIS_PROJECT * f64::from(near.past.source.is_own());
            for place in &places {
                for (span, code, evidence) in applied(rule, place, &calls, &names) {
                    let prior = own + evidence + PER_SHARED_WORD * shared_words(near);
                    let known = edits
                        .entry((span.start, span.end, code))
                        .or_insert(Transferred { weight: 0.0, best: (*near, prior) });
                    known.weight += prior.exp();
                    if prior > known.best.1 {
                        known.best = (*near, prior);
                    }
                }
            }
        }
        let mut edits: Vec<_> = edits.into_iter().filter(|(_, edit)| edit.prior() > LEAST_PRIOR).collect();
        edits.sort_by(|a, b| b.1.prior().total_cmp(&a.1.prior()));
        let mutation = |((start, end, code), transferred): ((_, _, String), Transferred<'_>)| {
            let edit =
                if code.is_empty() { file.removal(start..end) } else { file.rewriting(start..end, &code)? };
            let near = transferred.best.0;
            let size = Difference::between(&near.past.pair.bug, &near.past.pair.fix).size();
            let features = Features::default()
                .with(Feature::Transferred, true)
                .with(Feature::Nearness, near.nearness)
                .with(Feature::SharedWords, shared_words(&near))
                .with(Feature::FailureLikeness, near.failure_likeness)
                .with(Feature::RepeatsAPastFix, near.past.source.is_own() && size > TOKENS_IN_A_COMMON_FIX);
            let precedent = Some(Arc::new(Precedent { features, past_fix: near.past.described() }));
            Some(Mutation {
                precedent,
                ..Mutation::new(suspect, LineEdit::Replace(edit), transferred.prior())
            })
        };
        edits.into_iter().filter_map(mutation).take(MAX_EDITS).collect()
    }
}

fn find_places<'a>(
    node: &'a Tree,
    statement: &Range<usize>,
    around: &mut Vec<&'a Tree>,
    found: &mut Vec<Place<'a>>,
) {
    around.push(node);
    for (index, child) in node.children.iter().enumerate() {
        let is_a_target = node.kind == "assignment_expression" && index == 0;
        let is_code = child.is_statement()
            || child.is_expression() && !rule::is_member_name(node, index) && !is_a_target;
        if is_code && statement.contains(&child.span.start) {
            found.push(Place { nodes: &node.children[index..], around: around.clone() });
        }
        if child.span.start < statement.end && statement.start < child.span.end {
            find_places(child, statement, around, found);
        }
    }
    around.pop();
}

/// Each result of a rule at a place: what it replaces, the new code, and the evidence for it.
fn applied(
    rule: &Rule,
    place: &Place<'_>,
    calls: &[&Tree],
    names: &Names<'_>,
) -> Vec<(Range<usize>, String, f64)> {
    let Some(nodes) = place.nodes.get(..rule.old.len()) else { return Vec::new() };
    let (first, parent) = (&nodes[0], place.around[place.around.len() - 1]);
    let fits_here = match &rule.strings {
        Some(_) => first.kind == "string_literal",
        None if rule.old[0].is_statement() => parent.is_block(),
        None => first.is_expression(),
    };
    let Some(found) = fits_here.then(|| Match::of(rule, nodes, &place.around, calls, names.typing)).flatten()
    else {
        return Vec::new();
    };
    let fillings = match &rule.strings {
        Some([old, new]) => {
            let (own, site) = (reader(rule.around.iter()), reader(place.around.iter().rev().copied()));
            let texts = match own.zip(site) {
                Some((own, site)) if strings::is_one_dialect(own, site) => {
                    strings::transferred(old, new, &first.text)
                }
                _ => Vec::from_iter((*old == first.text).then(|| new.clone())),
            };
            texts.into_iter().map(|text| (text, matching::SAME_ELEMENT)).collect()
        }
        None => names.fillings(rule, &found, if first.is_statement() { 0 } else { parent.demand_on(first) }),
    };
    let span = first.span.start..nodes[nodes.len() - 1].span.end;
    fillings.into_iter().map(|(code, share)| (span.clone(), code, found.evidence() + share)).collect()
}

/// The name of the innermost method or class that is called around a string.
fn reader<'a>(mut outward: impl Iterator<Item = &'a Tree>) -> Option<&'a str> {
    outward.find_map(|node| {
        node.callee().or_else(|| Some(&node.child("type").filter(|_| node.is_expression())?.text))
    })
}
