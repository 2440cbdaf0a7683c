//! The bug-fix pairs that are built in.

use aprd_syntax::Pair;

const STARTER_SET: &str = include_str!("starter.txt");

/// Common slips, each with what it is called, so that a new project has something to retrieve.
pub fn starter_set() -> Vec<(&'static str, Pair)> {
    let (mut pairs, mut title, mut bug) = (Vec::new(), "", "");
    for line in STARTER_SET.lines() {
        match line.split_at_checked(1) {
            Some(("#", rest)) => title = rest.trim(),
            Some(("-", rest)) => bug = rest.trim(),
            Some(("+", fix)) => pairs.push((title, Pair { bug: bug.into(), fix: fix.trim().into() })),
            _ => {}
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use aprd_models::retrieval::{Blend, Index, Vector, best};

    use super::*;
    use crate::corpus::terms::{pair_terms, query_terms};

    #[test]
    fn every_starter_pair_is_a_short_edit_with_a_title() {
        let pairs = starter_set();
        assert_eq!(pairs.len(), STARTER_SET.matches("\n-").count());
        for (title, pair) in pairs {
            assert!(!title.is_empty() && pair.edit().is_some(), "{pair:?}");
        }
    }

    #[test]
    fn bm25_finds_a_line_of_the_same_shape_under_other_names() {
        let (pairs, mut index) = (starter_set(), Index::default());
        for (_, pair) in &pairs {
            index.add(pair_terms(pair), Vector::default());
        }
        let scores = index.scores(
            &query_terms("for (int k = 0; k <= seats.length; k++) {"),
            &Vector::default(),
            Blend::LEXICAL,
        );
        let (_, nearest) = &pairs[best(scores.into_iter().enumerate(), 1)[0].0];
        assert_eq!(nearest.edit().unwrap().spelled(&nearest.bug), " <= => <\n");
    }
}
