//! BM25 over documents that are given as counts of terms.

use std::collections::{BTreeMap, HashMap};

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

/// How often each term occurs.
pub type Terms = BTreeMap<String, f32>;

#[derive(Default)]
pub struct Bm25 {
    /// For each term, the documents that hold it, and how often.
    postings: HashMap<String, Vec<(u32, f32)>>,
    lengths: Vec<f32>,
}

impl Bm25 {
    pub fn add(&mut self, counts: Terms) {
        let number = self.lengths.len() as u32;
        self.lengths.push(counts.values().sum());
        for (term, count) in counts {
            self.postings.entry(term).or_default().push((number, count));
        }
    }

    /// Scaled so that a document with all of the query's terms gets about 1, however long the query is.
    pub fn scores(&self, query: &Terms) -> Vec<f32> {
        let documents = self.lengths.len() as f32;
        let usual_length = self.lengths.iter().sum::<f32>() / documents;
        let (mut scores, mut attainable) = (vec![0.0; self.lengths.len()], f32::EPSILON);
        for term in query.keys() {
            let holders = self.postings.get(term).map_or(&[][..], Vec::as_slice);
            let rarity = ((documents + 1.0) / (holders.len() as f32 + 0.5)).ln();
            attainable += rarity;
            for &(document, count) in holders {
                let length =
                    1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths[document as usize] / usual_length;
                scores[document as usize] +=
                    rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        scores.iter().map(|score| score / attainable).collect()
    }
}
