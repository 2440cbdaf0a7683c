//! Finds the document that is nearest to a query: dense similarity + λ·BM25.

mod bm25;
mod encoder;

pub use encoder::{ENCODER_MODEL, Encoder, Vector};

use bm25::Bm25;
pub use bm25::Terms;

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

/// Documents are known by the order in which they were added.
#[derive(Default)]
pub struct Index {
    bm25: Bm25,
    vectors: Vec<Vector>,
}

impl Index {
    pub fn add(&mut self, terms: Terms, vector: Vector) {
        self.bm25.add(terms);
        self.vectors.push(vector);
    }

    pub fn set_vector(&mut self, document: usize, vector: Vector) {
        self.vectors[document] = vector;
    }

    /// Each document's nearness to a query with these terms and this vector.
    pub fn scores(&self, terms: &Terms, vector: &Vector, blend: Blend) -> Vec<f32> {
        let both = self.bm25.scores(terms).into_iter().zip(&self.vectors);
        both.map(|(lexical, own)| blend.lexical * lexical + blend.dense * own.similarity(vector)).collect()
    }
}

/// The highest of some documents' scores, best first. Of equals the later document wins, as the more recent.
pub fn best(scores: impl Iterator<Item = (usize, f32)>, count: usize) -> Vec<(usize, f32)> {
    let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
    let mut scores: Vec<_> = scores.collect();
    if scores.len() > count {
        scores.select_nth_unstable_by(count, order);
        scores.truncate(count);
    }
    scores.sort_by(order);
    scores
}
