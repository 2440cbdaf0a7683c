//! A project's names and idioms, as a low-rank update of the model's output head over frozen states.
//!
//! It changes only the tokens that the project's conditions use, so it is cheap enough to apply outside the graph.

mod learning;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::DeviceInUse;

pub use learning::{TrainingReport, TrainingSnippet};

use crate::{Input, LanguageModel, NodeId, Query, Task, Token, Vocabulary};

const FORMAT: u32 = 1;
const RANK: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectAdapter {
    tokens: Vec<Token>,
    /// `RANK` rows as wide as a state.
    down: Vec<f32>,
    /// For each token, `RANK` weights and a bias.
    up: Vec<f32>,
}

/// What an adapter makes of one state.
struct Shift {
    /// The state at low rank, with a 1 for the bias.
    narrow: [f32; RANK + 1],
    /// What is added to each token's logit.
    lifts: Vec<f32>,
    /// The log of the factor by which that makes the probabilities' sum grow.
    growth: f32,
}

impl ProjectAdapter {
    /// `base` has the plain model's log-probability for each of the adapter's tokens.
    fn shift(&self, state: &[f32], base: &[f32]) -> Shift {
        let (length, mut narrow) = (dot(state, state).sqrt(), [1.0; RANK + 1]);
        narrow
            .iter_mut()
            .zip(self.down.chunks(state.len()))
            .for_each(|(value, row)| *value = dot(row, state) / length);
        let lifts: Vec<_> = self.up.chunks(RANK + 1).map(|row| dot(row, &narrow)).collect();
        let others = (1.0 - base.iter().map(|one| one.exp()).sum::<f32>()).max(0.0);
        let growth =
            (others + base.iter().zip(&lifts).map(|(one, lift)| (one + lift).exp()).sum::<f32>()).ln();
        Shift { narrow, lifts, growth }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let counts = [FORMAT, self.tokens.len() as u32, self.down.len() as u32];
        let numbers = self.down.iter().chain(&self.up).map(|number| number.to_bits());
        counts
            .into_iter()
            .chain(self.tokens.iter().copied())
            .chain(numbers)
            .flat_map(u32::to_le_bytes)
            .collect()
    }

    /// `None` for another format or a damaged file, which can be learnt again.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let [FORMAT, tokens, down, ref rest @ ..] = words[..] else { return None };
        let (tokens, numbers) = rest.split_at_checked(tokens as usize)?;
        let numbers: Vec<_> = numbers.iter().map(|&bits| f32::from_bits(bits)).collect();
        let (down, up) = numbers.split_at_checked(down as usize)?;
        let is_whole =
            up.len() == tokens.len() * (RANK + 1) && numbers.iter().all(|number| number.is_finite());
        is_whole.then(|| Self { tokens: tokens.into(), down: down.into(), up: up.into() })
    }
}

/// In lanes, which the compiler can vectorise.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let lanes = left
        .iter()
        .zip(right)
        .fold([0.0; 8], |sums: [f32; 8], (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    lanes.iter().sum::<f32>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// A model that speaks an adapter.
pub struct Adapted<'a> {
    model: &'a mut dyn LanguageModel,
    adapter: &'a ProjectAdapter,
    places: HashMap<Token, usize>,
}

impl<'a> Adapted<'a> {
    pub fn new(model: &'a mut dyn LanguageModel, adapter: &'a ProjectAdapter) -> Self {
        Self { model, adapter, places: adapter.tokens.iter().copied().zip(0..).collect() }
    }
}

impl LanguageModel for Adapted<'_> {
    fn run(&mut self, inputs: &[Input], queries: &[Query]) -> Result<Vec<f32>> {
        let (mut row_of, mut all) = (HashMap::new(), queries.to_vec());
        for &Query { input, .. } in queries {
            let next = row_of.len();
            if *row_of.entry(input).or_insert(next) == next {
                all.extend(self.adapter.tokens.iter().map(|&token| Query { input, token }));
            }
        }
        let answers = self.model.run(inputs, &all)?;
        let (own, bases) = answers.split_at(queries.len());
        let rows = self
            .model
            .states()
            .chunks(self.adapter.down.len() / RANK)
            .zip(bases.chunks(self.adapter.tokens.len()));
        let shifts: Vec<_> = rows.map(|(state, base)| self.adapter.shift(state, base)).collect();
        let shifted = |(query, answer): (&Query, &f32)| {
            let shift = &shifts[row_of[&query.input]];
            answer + self.places.get(&query.token).map_or(0.0, |&place| shift.lifts[place]) - shift.growth
        };
        Ok(queries.iter().zip(own).map(shifted).collect())
    }

    fn device(&self) -> DeviceInUse {
        self.model.device()
    }

    fn tokens_run(&self) -> u64 {
        self.model.tokens_run()
    }

    fn vocabulary(&self) -> Arc<Vocabulary> {
        self.model.vocabulary()
    }

    fn states(&self) -> &[f32] {
        self.model.states()
    }

    fn turn_to(&mut self, task: Task) {
        self.model.turn_to(task);
    }

    fn cached(&self, node: NodeId) -> Option<Input> {
        self.model.cached(node)
    }

    fn keep_only(&mut self, nodes: &[NodeId]) {
        self.model.keep_only(nodes);
    }
}
