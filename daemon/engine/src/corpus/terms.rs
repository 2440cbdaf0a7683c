//! What the retriever is given of a statement and of a pair: terms for BM25, and text for the encoder.

use aprd_models::retrieval::Terms;
use aprd_syntax::{Difference, Pair, StatementEdit, is_name, is_string, split_name, tokenize};

const SHAPING_KEYWORDS: [&str; 9] =
    ["if", "for", "while", "return", "throw", "new", "null", "this", "instanceof"];

/// A statement's names, the parts of those, and its shape.
pub fn query_terms(line: &str) -> Terms {
    let tokens = tokenize(line);
    let shape: Vec<_> = tokens
        .iter()
        .map(|&token| match token {
            _ if is_string(token) => "\"",
            _ if is_name(token) && !SHAPING_KEYWORDS.contains(&token) => "_",
            _ => token,
        })
        .collect();
    let parts = query_text(line);
    let names = tokens.iter().filter(|token| is_name(token)).map(|name| format!("{name} "));
    let all = names
        .chain(parts.split_whitespace().map(str::to_owned))
        .chain(shape.windows(3).map(|run| run.join(" ")));
    let mut counts = Terms::new();
    for term in all {
        *counts.entry(term).or_default() += 1.0;
    }
    counts
}

/// The tokens that the fix replaces count twice, because a statement without them has no use for it.
pub fn pair_terms(pair: &Pair) -> Terms {
    let mut counts = query_terms(&pair.bug);
    if let Some(StatementEdit::Replace { old, .. }) = pair.edit() {
        for (term, count) in query_terms(&pair.bug[old]) {
            *counts.entry(term).or_default() += count;
        }
    }
    counts
}

/// A statement's tokens, with names in lower case and cut into their parts.
pub fn query_text(line: &str) -> String {
    tokenize(line).into_iter().map(|token| format!(" {}", split_name(token))).collect()
}

pub fn pair_text(pair: &Pair) -> String {
    let added = || Difference::between(&pair.bug, &pair.fix).added.join(" ");
    let edit = pair.edit().map_or_else(added, |edit| edit.spelled(&pair.bug));
    query_text(&pair.bug) + &query_text(&edit)
}
