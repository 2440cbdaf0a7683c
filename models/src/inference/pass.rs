//! What one run of the graph is given, apart from the cache.

use anyhow::{Result, ensure};
use ort::session::{SessionInputValue, SessionOutputs};

use super::session::view;
use crate::graph::{Shape, names};
use crate::{Query, Token};

/// Added to a score, this leaves no share of the attention.
pub const HIDDEN: f32 = -1e30;

pub struct Pass {
    tokens: Vec<i64>,
    positions: Vec<i64>,
    mask: Vec<f32>,
    lengths: [i64; 2],
    rows: Vec<i64>,
    places: Vec<i64>,
    choices: Vec<i64>,
    adapted: [bool; 1],
    queries: usize,
}

impl Pass {
    /// `tokens` come with their positions, and follow `cached` slots.
    pub fn new(
        shape: &Shape,
        tokens: impl Iterator<Item = (Token, usize)>,
        cached: usize,
        mask: Vec<f32>,
        queries: &[Query],
    ) -> Result<Self> {
        let (tokens, positions): (Vec<i64>, Vec<i64>) =
            tokens.map(|(token, position)| (i64::from(token), position as i64)).unzip();
        ensure!(!tokens.is_empty(), "a pass needs a token");
        let most = shape.positions;
        ensure!(positions.iter().all(|&at| at < most as i64), "the model reads at most {most} tokens");
        let (rows, places) = locate(shape, queries, tokens.len())?;
        Ok(Self {
            lengths: [cached as i64, tokens.len() as i64],
            tokens,
            positions,
            mask,
            rows,
            places,
            choices: vec![0],
            adapted: [false],
            queries: queries.len(),
        })
    }

    pub fn adapted(self, is_adapted: bool) -> Self {
        Self { adapted: [is_adapted], ..self }
    }

    /// Also asks for the likeliest successor of each input that has a query.
    pub fn choosing(self) -> Self {
        Self { choices: (0..self.rows.len() as i64).collect(), ..self }
    }

    pub fn feed(&self) -> Result<Vec<(String, SessionInputValue<'_>)>> {
        let (fresh, columns) = (self.tokens.len(), self.lengths.iter().sum::<i64>() as usize);
        Ok(vec![
            view(names::ADAPTED, &[1], &self.adapted)?,
            view(names::TOKENS, &[1, fresh], &self.tokens)?,
            view(names::POSITIONS, &[1, fresh], &self.positions)?,
            view(names::MASK, &[self.mask.len() / columns, columns], &self.mask)?,
            view(names::LENGTHS, &[2], &self.lengths)?,
            view(names::ROWS, &[self.rows.len()], &self.rows)?,
            view(names::QUERIES, &[self.places.len()], &self.places)?,
            view(names::CHOICES, &[self.choices.len()], &self.choices)?,
        ])
    }

    /// The log-probability of each query.
    pub fn answers(&self, outputs: &SessionOutputs) -> Result<Vec<f32>> {
        let answers = &outputs[names::LOG_PROBABILITIES].try_extract_tensor::<f32>()?.1[..self.queries];
        ensure!(!answers.iter().any(|answer| answer.is_nan()), "the model's output is not a number");
        Ok(answers.to_vec())
    }
}

/// The inputs that are asked about, and each query's place in their table of log-probabilities.
/// Neither is empty, which not every kernel would take.
fn locate(shape: &Shape, queries: &[Query], inputs: usize) -> Result<(Vec<i64>, Vec<i64>)> {
    if queries.is_empty() {
        return Ok((vec![0], vec![0]));
    }
    let mut row_of_input = vec![None; inputs];
    let (mut rows, mut places) = (Vec::new(), Vec::with_capacity(queries.len()));
    for &Query { input, token } in queries {
        ensure!(input < inputs && (token as usize) < shape.vocabulary, "a query is out of range");
        let row = *row_of_input[input].get_or_insert_with(|| {
            rows.push(input as i64);
            rows.len() - 1
        });
        places.push((row * shape.vocabulary + token as usize) as i64);
    }
    Ok((rows, places))
}
