//! Beam search within a grammar, with all beams in one pass of the model.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use aprd_host::Cancel;

use super::spelling::{Choice, Speller, Step};
use super::tree::{Questions, Tree};
use super::{BeamLimits, Grammar};
use crate::{NodeId, Vocabulary};

/// A search gives up on texts this many nats below its best result: a millionth as likely.
pub const BEAM_MARGIN: f32 = 14.0;

#[derive(Clone, Copy)]
struct Beam {
    node: NodeId,
    last: Option<Step>,
    length: usize,
}

/// A beam with one more token.
struct Candidate {
    beam: Beam,
    step: Step,
    step_log_probability: f32,
    log_probability: f32,
}

struct Search<'a, 'm, G: Grammar> {
    tree: &'a mut Tree<'m>,
    vocabulary: &'a Vocabulary,
    speller: Speller<'a, G>,
    limits: BeamLimits,
    finished: HashMap<String, f32>,
}

/// The finished texts that may be among the results, in no order.
pub fn search<G: Grammar>(
    tree: &mut Tree,
    vocabulary: &Vocabulary,
    grammar: &G,
    limits: BeamLimits,
    cancel: &Cancel,
) -> Result<Vec<String>> {
    if limits.results == 0 {
        return Ok(Vec::new());
    }
    let root = Beam { node: tree.root(), last: None, length: 0 };
    let speller = Speller::new(grammar, vocabulary);
    let mut search = Search { tree, vocabulary, speller, limits, finished: HashMap::new() };
    let mut beams = Vec::from_iter(search.advance(root));
    while !beams.is_empty() {
        let candidates = search.expand(&beams, cancel)?;
        search.collect_finished(&candidates);
        beams = search.select(&candidates);
    }
    let floor = search.floor();
    let mut texts: Vec<_> = search.finished.into_iter().filter(|it| it.1 >= floor).map(|it| it.0).collect();
    texts.sort_unstable();
    Ok(texts)
}

impl<G: Grammar> Search<'_, '_, G> {
    /// Appends forced tokens, which then ride along in the beam's next pass. A last token is left
    /// for `expand`, as nothing needs it run. `None` if the beam cannot finish.
    fn advance(&mut self, mut beam: Beam) -> Option<Beam> {
        while beam.length < self.limits.max_tokens {
            match self.speller.choice(beam.last) {
                Choice::DeadEnd => break,
                Choice::Forced(step) if !self.speller.finishes(step) => beam = self.extend(beam, step),
                Choice::Forced(_) | Choice::Open => return Some(beam),
            }
        }
        None
    }

    fn extend(&mut self, beam: Beam, step: Step) -> Beam {
        Beam { node: self.tree.child(beam.node, step.token), last: Some(step), length: beam.length + 1 }
    }

    /// Every allowed next token of every beam, best first.
    fn expand(&mut self, beams: &[Beam], cancel: &Cancel) -> Result<Vec<Candidate>> {
        let questions: Questions = (beams.iter())
            .map(|beam| (beam.node, self.speller.steps(beam.last).iter().map(|step| step.token).collect()))
            .collect();
        let answers = self.tree.ask(questions, cancel)?;
        let floor = self.floor();
        let mut candidates = Vec::new();
        for &beam in beams {
            let so_far = self.tree.log_probability(beam.node);
            for &step in self.speller.steps(beam.last).iter() {
                let step_log_probability = answers[&(beam.node, step.token)];
                let log_probability = so_far + step_log_probability;
                if log_probability >= floor {
                    candidates.push(Candidate { beam, step, step_log_probability, log_probability });
                }
            }
        }
        candidates.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(candidates)
    }

    fn accept(&mut self, candidate: &Candidate) -> Beam {
        self.tree.answered_child(candidate.beam.node, candidate.step.token, candidate.step_log_probability);
        self.extend(candidate.beam, candidate.step)
    }

    fn collect_finished(&mut self, candidates: &[Candidate]) {
        for candidate in candidates {
            if self.speller.finishes(candidate.step)
                && self.speller.may_follow(candidate.beam.last, candidate.step)
            {
                let node = self.accept(candidate).node;
                let text = self.vocabulary.decode(&self.tree.tokens(node));
                let best = self.finished.entry(text).or_insert(f32::NEG_INFINITY);
                *best = best.max(candidate.log_probability);
            }
        }
    }

    /// The best candidates that can still become results.
    fn select(&mut self, candidates: &[Candidate]) -> Vec<Beam> {
        let floor = self.floor();
        let mut spelled = HashSet::new();
        let mut beams = Vec::new();
        for candidate in candidates {
            if beams.len() >= self.limits.width || candidate.log_probability < floor {
                break;
            }
            if !self.speller.may_follow(candidate.beam.last, candidate.step) {
                continue;
            }
            let beam = self.accept(candidate);
            let Some(beam) = self.advance(beam) else { continue };
            // With the same text and last token, two spellings have the same future.
            let text = self.tree.tokens(beam.node).into_iter().flat_map(|token| self.vocabulary.bytes(token));
            if spelled.insert((text.copied().collect::<Vec<u8>>(), beam.last)) {
                beams.push(beam);
            }
        }
        beams
    }

    /// No text below this can be a result, and a further token only ever lowers a text.
    fn floor(&self) -> f32 {
        let mut scores: Vec<f32> = self.finished.values().copied().collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        let within_margin = scores.first().map_or(f32::NEG_INFINITY, |best| best - BEAM_MARGIN);
        scores.get(self.limits.results - 1).map_or(within_margin, |last| last.max(within_margin))
    }
}
