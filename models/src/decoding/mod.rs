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
        let ends = self.plant(continuations)?;
        self.tree.evaluate(&ends, cancel)?;
        Ok(ends.iter().map(|&end| self.tree.log_probability(end)).collect())
    }

    fn plant(&mut self, texts: &[String]) -> Result<Vec<NodeId>> {
        let root = self.tree.root();
        let plant = |text: &String| {
            Ok(self
                .vocabulary
                .encode(text)?
                .into_iter()
                .fold(root, |node, token| self.tree.child(node, token)))
        };
        texts.iter().map(plant).collect()
    }
}
