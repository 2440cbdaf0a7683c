//! The same slip in code that was copied: one edit, made at each copy.

use aprd_syntax::tree::ancestors;
use aprd_syntax::{TextEdit, tokenize};

use super::{LineEdit, Mutation};
use crate::localize::SuspiciousStatement;

const LEAST_PRIOR: f64 = -5.5;
const AT_TWINS: f64 = -1.0;
const MAX_TWINS: usize = 3;
/// Fewer tokens are alike by chance.
const CONTEXT_TOKENS: usize = 3;

/// The mutation with the same edit at each later line that has the same code. `None` if there is none.
pub(crate) fn with_clones(mutation: &Mutation, suspects: &[SuspiciousStatement]) -> Option<Mutation> {
    let [(suspect, LineEdit::Replace(edit))] = &mutation.edits[..] else { return None };
    if mutation.prior < LEAST_PRIOR {
        return None;
    }
    let (file, line) = (&suspect.location.file, suspect.statement().span());
    let inner = file.node_at(&edit.range);
    let around = [inner]
        .into_iter()
        .chain(ancestors(inner))
        .map(|node| node.start_byte().max(line.start)..node.end_byte().min(line.end));
    let context = around
        .take(3)
        .find(|span| tokenize(file.text.get(span.clone()).unwrap_or_default()).len() >= CONTEXT_TOKENS)?;
    if edit.range.start < context.start || context.end < edit.range.end {
        return None;
    }

    let mut edits = mutation.edits.clone();
    for other in suspects
        .iter()
        .filter(|other| (&other.location.file.path, other.index) != (&file.path, suspect.index))
    {
        let span = other.statement().span();
        let Some(at) = other.location.file.text[span.clone()].find(&file.text[context.clone()]) else {
            continue;
        };
        // The first of the clones makes the mutation.
        if (&other.location.file.path, other.index) <= (&file.path, suspect.index) {
            return None;
        }
        let start = span.start + at + edit.range.start - context.start;
        edits.push((
            other.clone(),
            LineEdit::Replace(TextEdit { range: start..start + edit.range.len(), text: edit.text.clone() }),
        ));
    }
    (2..=MAX_TWINS + 1).contains(&edits.len()).then_some(Mutation {
        edits,
        prior: mutation.prior + AT_TWINS,
        precedent: mutation.precedent.clone(),
    })
}
