//! Finds the past fix that is nearest to a line: dense similarity + λ·BM25.

mod encoder;
mod lexical;

pub use encoder::{ENCODER_MODEL, Encoder, Vector};

use crate::edits::{Pair, words};
use lexical::Lexicon;

const STARTER_SET: &str = include_str!("starter.txt");

/// How much each kind of similarity counts.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    pub dense: f32,
    pub lexical: f32,
}

impl Blend {
    /// `models/train` tunes λ.
    pub const HYBRID: Self = Self { dense: 1.0, lexical: 1.0 };
    pub const DENSE: Self = Self { dense: 1.0, lexical: 0.0 };
    pub const LEXICAL: Self = Self { dense: 0.0, lexical: 1.0 };
}

/// Pairs are known by the order in which they were added.
#[derive(Default)]
pub struct Index {
    lexicon: Lexicon,
    vectors: Vec<Vector>,
}

impl Index {
    pub fn add(&mut self, pair: &Pair, vector: Vector) {
        self.lexicon.add(pair);
        self.vectors.push(vector);
    }

    pub fn set_vector(&mut self, pair: usize, vector: Vector) {
        self.vectors[pair] = vector;
    }

    /// Each pair's nearness to a line with this vector.
    pub fn scores(&self, line: &str, vector: &Vector, blend: Blend) -> Vec<f32> {
        let both = self.lexicon.scores(line).into_iter().zip(&self.vectors);
        both.map(|(lexical, own)| blend.lexical * lexical + blend.dense * own.similarity(vector)).collect()
    }
}

/// The highest of some pairs' scores, best first. Of equals the later pair wins, as the more recent.
pub fn best(scores: impl Iterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
    let mut scores = Vec::from_iter(scores);
    if scores.len() > count {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_by(order);
    scores
}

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

/// A line's words, with names in lower case and cut where a new part of them begins.
fn split_words(line: &str) -> String {
    let mut text = String::new();
    for word in words(line) {
        for (before, letter) in [' '].into_iter().chain(word.chars()).zip(word.chars()) {
            text.extend((before == ' ' || letter.is_uppercase() && before.is_lowercase()).then_some(' '));
            text.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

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
        pairs.iter().for_each(|(_, pair)| index.add(pair, Vector::default()));
        let scores =
            index.scores("for (int k = 0; k <= seats.length; k++) {", &Vector::default(), Blend::LEXICAL);
        let (_, nearest) = &pairs[best(scores.into_iter().enumerate(), 1)[0].0];
        assert_eq!(nearest.edit().unwrap().spelled(&nearest.bug), " <= => <\n");
    }
}
