//! What decoding needs from a language model.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::DeviceInUse;

use crate::Vocabulary;

pub type Token = u32;

/// The caller's name for one token at one place in a tree of sequences.
pub type NodeId = usize;

/// A token to run. It sees its ancestors and nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub node: NodeId,
    /// A cached node or an earlier input of the same pass; `None` begins a sequence.
    pub parent: Option<NodeId>,
    pub token: Token,
}

/// Asks how likely `token` is to follow the input with the index `input`.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub input: usize,
    pub token: Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Going on with source code, as the model was published.
    Code,
    /// Writing short edits, through the adapter if the model has one.
    Edits,
}

/// A causal model that caches a tree of tokens, so that sequences share their common beginnings.
pub trait LanguageModel: Send {
    fn device(&self) -> DeviceInUse;

    /// How many tokens have gone through the model since it was loaded.
    fn tokens_run(&self) -> u64;

    fn vocabulary(&self) -> Arc<Vocabulary>;

    /// Runs `inputs` in one pass and caches them. Returns each query's natural log-probability.
    fn run(&mut self, inputs: &[Input], queries: &[Query]) -> Result<Vec<f32>>;

    /// The last layer's state at each input that the latest pass asked about, in the order of their first queries.
    fn states(&self) -> &[f32];

    /// A model begins with [`Task::Code`]. A change of task empties the cache.
    fn turn_to(&mut self, task: Task);

    /// The token that is cached under this name, if any.
    fn cached(&self, node: NodeId) -> Option<Input>;

    /// Forgets every node but these and their ancestors.
    fn keep_only(&mut self, nodes: &[NodeId]);
}
