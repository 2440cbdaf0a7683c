//! Beam search within a grammar, with all beams in one pass of the model.

use anyhow::Result;
use aprd_host::Cancel;

use super::spelling::{Choice, Continuation, Speller};
use super::tree::{Questions, Tree};
use super::{BeamLimits, Grammar, Scored};
use crate::{NodeId, Vocabulary};

/// A search gives up on texts this many nats below its best result: a millionth as likely.
pub const BEAM_MARGIN: f32 = 14.0;

#[derive(Clone, Copy)]
struct Beam {
    node: NodeId,
    last: Option<Continuation>,
    length: usize,
}

/// A beam with one more token.
struct Hypothesis {
    beam: Beam,
    step: Continuation,
    step_log_probability: f32,
    log_probability: f32,
}

struct Search<'a, 'm, G: Grammar> {
    tree: &'a mut Tree<'m>,
    vocabulary: &'a Vocabulary,
    speller: Speller<'a, G>,
    limits: BeamLimits,
    /// Best first.
    finished: Vec<Scored>,
}

pub fn search<G: Grammar>(
    tree: &mut Tree,
    vocabulary: &Vocabulary,
    grammar: &G,
    limits: BeamLimits,
    cancel: &Cancel,
) -> Result<Vec<Scored>> {
    if limits.results == 0 {
        return Ok(Vec::new());
    }
    let root = Beam { node: tree.root(), last: None, length: 0 };
    let speller = Speller::new(grammar, vocabulary);
    let mut search = Search { tree, vocabulary, speller, limits, finished: Vec::new() };
    let mut beams: Vec<_> = search.advance(root).into_iter().collect();
    while !beams.is_empty() {
        let candidates = search.expand(&beams, cancel)?;
        search.collect_finished(&candidates)?;
        beams = search.select(&candidates)?;
    }
    Ok(search.finished)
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

    fn extend(&mut self, beam: Beam, step: Continuation) -> Beam {
        Beam { node: self.tree.child(beam.node, step.token), last: Some(step), length: beam.length + 1 }
    }

    /// Every allowed next token of every beam, best first.
    fn expand(&mut self, beams: &[Beam], cancel: &Cancel) -> Result<Vec<Hypothesis>> {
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
                    candidates.push(Hypothesis { beam, step, step_log_probability, log_probability });
                }
            }
        }
        candidates.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        Ok(candidates)
    }

    /// The longer beam, unless the tokenizer would spell its text otherwise. So each text is
    /// reached once, and gets the probability that scoring gives it.
    fn accept(&mut self, candidate: &Hypothesis, is_whole: bool) -> Result<Option<Beam>> {
        let &Hypothesis { beam, step, step_log_probability, .. } = candidate;
        if !self.speller.may_follow(beam.last, step) {
            return Ok(None);
        }
        let node = self.tree.answered_child(beam.node, step.token, step_log_probability);
        let is_usual = self.vocabulary.is_usual_spelling(&self.tree.tokens(node), is_whole)?;
        Ok(is_usual.then(|| self.extend(beam, step)))
    }

    fn collect_finished(&mut self, candidates: &[Hypothesis]) -> Result<()> {
        for candidate in candidates {
            if self.speller.finishes(candidate.step)
                && let Some(Beam { node, .. }) = self.accept(candidate, true)?
            {
                let text = self.vocabulary.decode(&self.tree.tokens(node));
                self.finished.push(Scored { text, log_probability: self.tree.log_probability(node) });
            }
        }
        self.finished.sort_by(|a, b| {
            b.log_probability.total_cmp(&a.log_probability).then_with(|| a.text.cmp(&b.text))
        });
        self.finished.truncate(self.limits.results);
        let floor = self.floor();
        self.finished.retain(|result| result.log_probability >= floor);
        Ok(())
    }

    /// The best candidates that can still become results.
    fn select(&mut self, candidates: &[Hypothesis]) -> Result<Vec<Beam>> {
        let floor = self.floor();
        let (mut beams, max_tokens) = (Vec::new(), self.limits.max_tokens);
        // Otherwise the last round, which fills no beam, would check the spelling of every candidate.
        for candidate in candidates.iter().filter(|candidate| candidate.beam.length + 1 < max_tokens) {
            if beams.len() >= self.limits.width || candidate.log_probability < floor {
                break;
            }
            beams.extend(self.accept(candidate, false)?.and_then(|beam| self.advance(beam)));
        }
        Ok(beams)
    }

    /// No text below this can be a result, and a further token only ever lowers a text.
    fn floor(&self) -> f32 {
        let score = |rank: usize| self.finished.get(rank).map_or(f32::NEG_INFINITY, |it| it.log_probability);
        score(self.limits.results - 1).max(score(0) - BEAM_MARGIN)
    }
}
