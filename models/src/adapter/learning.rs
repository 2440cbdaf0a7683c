//! Learns an adapter: one pass of the model over some code, and then descent on the update alone.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use aprd_host::Cancel;
use serde::Serialize;

use super::{ProjectAdapter, RANK, Shift};
use crate::{Input, LanguageModel, Query, Task, Token};

const MAX_TOKENS: usize = 1024;
const PASS_TOKENS: usize = 96;
/// With fewer conditions to learn from or to check on, a gain would be luck.
const MIN_CONDITIONS: usize = 20;
/// One file in this many is held out.
const HELD_OUT: usize = 5;
const EPOCHS: usize = 2;
const RATE: f32 = 0.1;

pub struct TrainingSnippet {
    /// The same for the snippets of one file, which are held out together.
    pub file: usize,
    pub text: String,
    pub conditions: Vec<Range<usize>>,
}

#[derive(Debug, Default, Serialize)]
pub struct TrainingReport {
    pub learnt_conditions: usize,
    pub held_out_conditions: usize,
    /// The mean log-probability of a held-out condition without the adapter, and with it.
    pub before: Option<f32>,
    pub after: Option<f32>,
    pub kept: bool,
}

/// A snippet's tokens, and the positions of those in its conditions.
type Spelled = (Vec<Token>, Vec<usize>);

/// What the plain model made of one token of a condition.
struct Sample {
    state: Vec<f32>,
    base: Vec<f32>,
    /// Among the adapter's tokens.
    place: Option<usize>,
    log_probability: f32,
}

impl ProjectAdapter {
    /// Gives no adapter unless it predicts the held-out conditions better.
    pub fn learn(
        model: &mut dyn LanguageModel,
        snippets: &[TrainingSnippet],
        cancel: &Cancel,
    ) -> Result<(Option<Self>, TrainingReport)> {
        let (held_out, learnt): (Vec<_>, Vec<_>) =
            snippets.iter().partition(|snippet| snippet.file % HELD_OUT == 0);
        let [learnt_conditions, held_out_conditions] =
            [&learnt, &held_out].map(|part| part.iter().map(|snippet| snippet.conditions.len()).sum());
        let training = TrainingReport { learnt_conditions, held_out_conditions, ..TrainingReport::default() };
        if learnt_conditions.min(held_out_conditions) < MIN_CONDITIONS {
            return Ok((None, training));
        }
        model.turn_to(Task::Code);
        let [learnt, held_out] = [learnt, held_out]
            .map(|part| part.into_iter().map(|snippet| spell(snippet, model)).collect::<Result<Vec<_>>>());
        let (learnt, held_out) = (learnt?, held_out?);
        let tokens = commonest(&learnt);
        let (samples, checks) =
            (observe(&learnt, &tokens, model, cancel)?, observe(&held_out, &tokens, model, cancel)?);

        let adapter = Self::fit(tokens, &samples, cancel)?;
        let gain = |sample: &Sample| {
            let Shift { lifts, growth, .. } = adapter.shift(&sample.state, &sample.base);
            sample.place.map_or(0.0, |place| lifts[place]) - growth
        };
        let before =
            checks.iter().map(|sample| sample.log_probability).sum::<f32>() / held_out_conditions as f32;
        let after = before + checks.iter().map(gain).sum::<f32>() / held_out_conditions as f32;
        let kept = after > before;
        Ok((
            kept.then_some(adapter),
            TrainingReport { before: Some(before), after: Some(after), kept, ..training },
        ))
    }

    fn fit(tokens: Vec<Token>, samples: &[Sample], cancel: &Cancel) -> Result<Self> {
        let (mut random, width) = (fastrand::Rng::with_seed(1), samples[0].state.len());
        let down = (0..RANK * width).map(|_| random.f32() - 0.5).collect();
        let mut adapter = Self { up: vec![0.0; tokens.len() * (RANK + 1)], tokens, down };
        let mut order: Vec<_> = (0..EPOCHS).flat_map(|_| samples).collect();
        random.shuffle(&mut order);
        for (step, sample) in order.iter().enumerate() {
            cancel.check()?;
            adapter.descend(sample, RATE * (1.0 - step as f32 / order.len() as f32));
        }
        Ok(adapter)
    }

    fn descend(&mut self, Sample { state, base, place, .. }: &Sample, rate: f32) {
        let (Shift { narrow, lifts, growth }, mut back) = (self.shift(state, base), [0.0; RANK + 1]);
        for (own, row) in self.up.chunks_mut(RANK + 1).enumerate() {
            let error = (base[own] + lifts[own] - growth).exp() - f32::from(*place == Some(own));
            for ((weight, back), value) in row.iter_mut().zip(&mut back).zip(narrow) {
                *back += error * *weight;
                *weight -= rate * error * value;
            }
        }
        let length = super::dot(state, state).sqrt();
        for (row, back) in self.down.chunks_mut(state.len()).zip(back) {
            for (weight, value) in row.iter_mut().zip(state) {
                *weight -= rate * back * value / length;
            }
        }
    }
}

fn spell(snippet: &TrainingSnippet, model: &dyn LanguageModel) -> Result<Spelled> {
    let (vocabulary, mut end) = (model.vocabulary(), 0);
    let tokens = [vocabulary.opening(), &vocabulary.encode(&snippet.text)?].concat();
    let inside = |(position, token): (usize, &Token)| {
        let start = end;
        end += vocabulary.bytes(*token).len();
        // The token that closes a condition is part of choosing it.
        (position > 0
            && snippet.conditions.iter().any(|condition| start <= condition.end && end > condition.start))
        .then_some(position)
    };
    let positions = tokens.iter().enumerate().filter_map(inside).collect();
    Ok((tokens, positions))
}

fn commonest(snippets: &[Spelled]) -> Vec<Token> {
    let mut counts = BTreeMap::new();
    for (tokens, positions) in snippets {
        for position in positions {
            *counts.entry(tokens[*position]).or_insert(0) += 1;
        }
    }
    let mut tokens: Vec<_> = counts.keys().copied().collect();
    tokens.sort_by_key(|token| std::cmp::Reverse(counts[token]));
    tokens.truncate(MAX_TOKENS);
    tokens
}

fn observe(
    snippets: &[Spelled],
    known: &[Token],
    model: &mut dyn LanguageModel,
    cancel: &Cancel,
) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for (tokens, positions) in snippets {
        model.keep_only(&[]);
        let inputs: Vec<_> = tokens
            .iter()
            .enumerate()
            .map(|(node, &token)| Input { node, parent: node.checked_sub(1), token })
            .collect();
        for pass in inputs.chunks(PASS_TOKENS) {
            cancel.check()?;
            let asked: Vec<_> =
                (0..pass.len()).filter(|input| positions.contains(&(pass[*input].node + 1))).collect();
            let next = |input: usize| tokens[pass[input].node + 1];
            let queries = asked.iter().flat_map(|&input| {
                [next(input)]
                    .into_iter()
                    .chain(known.iter().copied())
                    .map(move |token| Query { input, token })
            });
            let answers = model.run(pass, &queries.collect::<Vec<_>>())?;
            let states = model.states().chunks(model.states().len() / asked.len().max(1));
            for ((&input, answers), state) in asked.iter().zip(answers.chunks(known.len() + 1)).zip(states) {
                let place = known.iter().position(|token| *token == next(input));
                samples.push(Sample {
                    state: state.into(),
                    base: answers[1..].into(),
                    place,
                    log_probability: answers[0],
                });
            }
        }
    }
    model.keep_only(&[]);
    Ok(samples)
}
