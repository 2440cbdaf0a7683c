//! BM25 over a line's words, the parts of its names, and its shape.

use std::collections::{BTreeMap, HashMap};

use super::split_words;
use crate::edits::{Edit, Pair, is_name, is_string, words};

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;
const SHAPING_KEYWORDS: [&str; 9] =
    ["if", "for", "while", "return", "throw", "new", "null", "this", "instanceof"];

#[derive(Default)]
pub struct Lexicon {
    /// For each term, the pairs that hold it, and how often.
    postings: HashMap<String, Vec<(u32, f32)>>,
    lengths: Vec<f32>,
}

impl Lexicon {
    /// The words that the fix replaces count twice: a line without them has no use for it.
    pub fn add(&mut self, pair: &Pair) {
        let mut counts = terms(&pair.bug);
        if let Some(Edit::Replace { old, .. }) = pair.edit() {
            terms(&pair.bug[old])
                .into_iter()
                .for_each(|(term, count)| *counts.entry(term).or_default() += count);
        }
        let number = self.lengths.len() as u32;
        self.lengths.push(counts.values().sum());
        for (term, count) in counts {
            self.postings.entry(term).or_default().push((number, count));
        }
    }

    /// Scaled so that a pair with all of the line's terms gets about 1, however long the line is.
    pub fn scores(&self, line: &str) -> Vec<f32> {
        let pairs = self.lengths.len() as f32;
        let usual_length = self.lengths.iter().sum::<f32>() / pairs;
        let (mut scores, mut attainable) = (vec![0.0; self.lengths.len()], f32::EPSILON);
        for term in terms(line).into_keys() {
            let holders = self.postings.get(&term).map_or(&[][..], Vec::as_slice);
            let rarity = ((pairs + 1.0) / (holders.len() as f32 + 0.5)).ln();
            attainable += rarity;
            for &(pair, count) in holders {
                let length = 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths[pair as usize] / usual_length;
                scores[pair as usize] += rarity * count * (SATURATION + 1.0) / (count + SATURATION * length);
            }
        }
        scores.iter().map(|score| score / attainable).collect()
    }
}

fn terms(line: &str) -> BTreeMap<String, f32> {
    let words = words(line);
    let shape = Vec::from_iter(words.iter().map(|&word| match word {
        _ if is_string(word) => "\"",
        _ if is_name(word) && !SHAPING_KEYWORDS.contains(&word) => "_",
        _ => word,
    }));
    let parts = split_words(line);
    let names = words.iter().filter(|word| is_name(word)).map(|name| format!("{name} "));
    let all = names
        .chain(parts.split_whitespace().map(str::to_owned))
        .chain(shape.windows(3).map(|run| run.join(" ")));
    let mut counts = BTreeMap::new();
    all.for_each(|term| *counts.entry(term).or_default() += 1.0);
    counts
}
