//! The same slip in code that was copied: one edit, made at each copy.

use aprd_syntax::tree::ancestors;
use aprd_syntax::{TextEdit, tokenize};

use crate::rewrite::{Alteration, Attempt, LineLead};

const LEAST_PRIOR: f64 = -5.5;
const AT_TWINS: f64 = -1.0;
const MAX_TWINS: usize = 3;
/// Fewer tokens are alike by chance.
const CONTEXT_TOKENS: usize = 3;

/// The attempt with the same edit at each later line that has the same code. `None` if there is none.
pub(super) fn with_twins(attempt: &Attempt, leads: &[LineLead]) -> Option<Attempt> {
    let [(lead, Alteration::Replace(edit))] = &attempt.edits[..] else { return None };
    (attempt.likelihood >= LEAST_PRIOR).then_some(())?;
    let (file, line) = (&lead.place.file, lead.line().span());
    let inner = file.node_at(&edit.range);
    let around = [inner]
        .into_iter()
        .chain(ancestors(inner))
        .map(|node| node.start_byte().max(line.start)..node.end_byte().min(line.end));
    let context = around.take(3).find(|span| tokenize(&file.text[span.clone()]).len() >= CONTEXT_TOKENS)?;

    let mut edits = attempt.edits.clone();
    for other in
        leads.iter().filter(|other| (&other.place.file.path, other.index) != (&file.path, lead.index))
    {
        let span = other.line().span();
        let Some(at) = other.place.file.text[span.clone()].find(&file.text[context.clone()]) else {
            continue;
        };
        // The first of the twins makes the attempt.
        ((&other.place.file.path, other.index) > (&file.path, lead.index)).then_some(())?;
        let start = span.start + at + edit.range.start - context.start;
        edits.push((
            other.clone(),
            Alteration::Replace(TextEdit { range: start..start + edit.range.len(), text: edit.text.clone() }),
        ));
    }
    (2..=MAX_TWINS + 1)
        .contains(&edits.len())
        .then_some(Attempt { edits, likelihood: attempt.likelihood + AT_TWINS })
}
