//! Searching and scoring the continuations of a prompt.

mod automaton;
mod beam;
mod spelling;
mod tree;

use std::hash::Hash;
use std::sync::Arc;

use anyhow::Result;
use aprd_host::Cancel;

pub use beam::BEAM_MARGIN;

use crate::{LanguageModel, NodeId, Vocabulary};
use tree::Tree;

/// Source code has far fewer, so text further back than this allows would be cut anyway.
const MAX_BYTES_PER_TOKEN: usize = 16;
/// How many contenders set the mark for the others, and how many tokens those get between looks.
const FAVOURITES: usize = 8;
const STRIDE: usize = 3;

/// The texts that a search may produce.
pub trait Grammar {
    /// Work is remembered by state, so the fewer distinct states, the quicker the search.
    type State: Clone + Eq + Hash;

    fn start(&self) -> Self::State;

    /// Every piece of text that may come next (never empty), with the state after it; `None` ends
    /// the sequence. Several pieces may be equal, or prefixes of one another.
    fn moves(&self, state: &Self::State) -> Vec<(String, Option<Self::State>)>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    pub text: String,
    pub log_probability: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct BeamLimits {
    /// How many unfinished texts go on after each step.
    pub width: usize,
    /// The longest result, forced tokens included.
    pub max_tokens: usize,
    pub results: usize,
}

/// A prompt that has been run once. Any number of searches and scorings share its cache, and
/// scoring a text that has been found or scored before costs nothing.
pub struct Prompt<'m> {
    tree: Tree<'m>,
    vocabulary: Arc<Vocabulary>,
}

impl<'m> Prompt<'m> {
    /// Runs the last `max_prompt_tokens` of `text`, which should end where a token does. Leading
    /// tokens that it shares with the model's previous prompt are not run again.
    pub fn new(model: &'m mut dyn LanguageModel, text: &str, max_prompt_tokens: usize) -> Result<Self> {
        let vocabulary = model.vocabulary();
        let mut tokens = vocabulary.opening().to_vec();
        let room = max_prompt_tokens.saturating_sub(tokens.len()).max(1);
        let start =
            text.floor_char_boundary(text.len().saturating_sub(room.saturating_mul(MAX_BYTES_PER_TOKEN)));
        let all = vocabulary.encode(&text[start..])?;
        tokens.extend(&all[all.len().saturating_sub(room)..]);
        if tokens.is_empty() {
            // A first token has to follow something.
            tokens = vocabulary.encode("\n")?;
        }
        Ok(Self { tree: Tree::new(model, &tokens)?, vocabulary })
    }

    /// The likeliest texts of `grammar`: distinct, best first, and with the log-probabilities that
    /// [`score`](Self::score) gives them. None lies more than [`BEAM_MARGIN`] below the best.
    pub fn beam_search<G: Grammar>(
        &mut self,
        grammar: &G,
        limits: BeamLimits,
        cancel: &Cancel,
    ) -> Result<Vec<Scored>> {
        beam::search(&mut self.tree, &self.vocabulary, grammar, limits, cancel)
    }

    /// The natural log-probability that the prompt goes on with each text.
    pub fn score(&mut self, continuations: &[String], cancel: &Cancel) -> Result<Vec<f32>> {
        let mut ends = Vec::new();
        for text in continuations {
            ends.extend(self.plant(text)?.pop());
        }
        self.tree.evaluate(&ends, cancel)?;
        Ok(ends.iter().map(|&end| self.tree.log_probability(end)).collect())
    }

    /// As [`score`](Self::score), but it gives a text up, with `None`, once its log-probability and
    /// its head start come to less than `margin` below the best, or below `rival`. The first few are
    /// always read to their ends, so the likeliest should come first.
    pub fn score_contenders(
        &mut self,
        contenders: &[(String, f32)],
        rival: f32,
        margin: f32,
        cancel: &Cancel,
    ) -> Result<Vec<Option<f32>>> {
        let paths: Vec<_> = contenders.iter().map(|(text, _)| self.plant(text)).collect::<Result<_>>()?;
        let (mut scores, mut best) = (vec![None; paths.len()], rival);
        let (favourites, others): (Vec<_>, _) = (0..paths.len()).partition(|&index| index < FAVOURITES);
        for (mut alive, stride) in [(favourites, usize::MAX), (others, STRIDE)] {
            let mut depth = 0_usize;
            while !alive.is_empty() {
                depth = depth.saturating_add(stride);
                let reached = |index: usize| paths[index][depth.min(paths[index].len() - 1)];
                self.tree.evaluate_so_far(&alive.iter().copied().map(reached).collect::<Vec<_>>(), cancel)?;
                alive.retain(|&index| {
                    let so_far = self.tree.log_probability(reached(index));
                    let (total, is_read) = (so_far + contenders[index].1, depth >= paths[index].len() - 1);
                    if is_read {
                        (scores[index], best) = (Some(so_far), best.max(total));
                    }
                    !is_read && total >= best - margin
                });
            }
        }
        Ok(scores)
    }

    /// The root, and a node for each token of `text`.
    fn plant(&mut self, text: &str) -> Result<Vec<NodeId>> {
        let mut path = vec![self.tree.root()];
        for token in self.vocabulary.encode(text)? {
            path.push(self.tree.child(path[path.len() - 1], token));
        }
        Ok(path)
    }
}
