//! Every sequence tried after one prompt, as a trie that is run in packed passes.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use aprd_host::Cancel;

use crate::{Input, LanguageModel, NodeId, Query, Token};

/// Enough to spread the cost of reading the weights; more only adds attention and memory.
const PASS_TOKENS: usize = 96;

struct Node {
    input: Input,
    /// Of this token after its parent.
    log_probability: Option<f32>,
}

/// Nodes up to the root are the prompt, named by their positions.
pub struct Tree<'m> {
    model: &'m mut dyn LanguageModel,
    nodes: Vec<Node>,
    children: HashMap<(NodeId, Token), NodeId>,
    root: NodeId,
}

/// For each node, the tokens whose probability after it is wanted.
pub type Questions = BTreeMap<NodeId, Vec<Token>>;
pub type Answers = HashMap<(NodeId, Token), f32>;

impl<'m> Tree<'m> {
    /// Runs all of `prompt` but its last token, the root, which goes with the first question.
    pub fn new(model: &'m mut dyn LanguageModel, prompt: &[Token]) -> Result<Self> {
        let inputs: Vec<_> = prompt
            .iter()
            .enumerate()
            .map(|(node, &token)| Input { node, parent: node.checked_sub(1), token })
            .collect();
        let root = inputs.len() - 1;
        let is_cached = |input: &&Input| {
            model.cached(input.node).is_some_and(|old| (old.parent, old.token) == (input.parent, input.token))
        };
        let shared = inputs[..root].iter().take_while(is_cached).count();
        model.keep_only(shared.checked_sub(1).as_slice());
        for pass in passes(&inputs[shared..root]) {
            model.run(pass, &[])?;
        }
        let nodes = inputs.into_iter().map(|input| Node { input, log_probability: Some(0.0) }).collect();
        Ok(Self { model, nodes, children: HashMap::new(), root })
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn child(&mut self, parent: NodeId, token: Token) -> NodeId {
        *self.children.entry((parent, token)).or_insert_with(|| {
            let node = self.nodes.len();
            self.nodes
                .push(Node { input: Input { node, parent: Some(parent), token }, log_probability: None });
            node
        })
    }

    /// A child whose probability has come as an answer.
    pub fn answered_child(&mut self, parent: NodeId, token: Token, log_probability: f32) -> NodeId {
        let node = self.child(parent, token);
        self.nodes[node].log_probability.get_or_insert(log_probability);
        node
    }

    /// `node` and its ancestors, as far as the prompt.
    fn path(&self, node: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[node]), |node| Some(&self.nodes[node.input.parent?]))
            .take_while(|node| node.input.node > self.root)
    }

    /// What follows the prompt, up to and including `node`.
    pub fn tokens(&self, node: NodeId) -> Vec<Token> {
        let mut tokens: Vec<_> = self.path(node).map(|node| node.input.token).collect();
        tokens.reverse();
        tokens
    }

    /// Of all that follows the prompt up to `node`, leaving out tokens that are not evaluated yet.
    pub fn log_probability(&self, node: NodeId) -> f32 {
        self.path(node).filter_map(|node| node.log_probability).sum()
    }

    /// Finds the probability of every token on the way to each of `ends`.
    pub fn evaluate(&mut self, ends: &[NodeId], cancel: &Cancel) -> Result<()> {
        self.run(ends, Questions::new(), &[], cancel).map(drop)
    }

    /// As [`evaluate`](Self::evaluate), and what has run stays cached, ready for the tokens after `ends`.
    pub fn evaluate_so_far(&mut self, ends: &[NodeId], cancel: &Cancel) -> Result<()> {
        let parents: Vec<_> = ends.iter().filter_map(|&end| self.nodes[end].input.parent).collect();
        self.run(ends, Questions::new(), &parents, cancel).map(drop)
    }

    /// Evaluates the nodes asked about and answers the questions, all in the same passes. Those
    /// nodes stay cached, ready for questions about their children.
    pub fn ask(&mut self, questions: Questions, cancel: &Cancel) -> Result<Answers> {
        let ends: Vec<_> = questions.keys().copied().collect();
        self.run(&ends, questions, &ends, cancel)
    }

    fn run(
        &mut self,
        ends: &[NodeId],
        mut questions: Questions,
        kept: &[NodeId],
        cancel: &Cancel,
    ) -> Result<Answers> {
        let unknown: BTreeMap<_, _> = (ends.iter().flat_map(|&end| self.path(end)))
            .filter(|node| node.log_probability.is_none())
            .filter_map(|node| Some((node.input.node, (node.input.parent?, node.input.token))))
            .collect();
        for &(parent, token) in unknown.values() {
            questions.entry(parent).or_default().push(token);
        }
        let mut answers = Answers::with_capacity(questions.values().map(Vec::len).sum());
        let inputs = self.schedule(&questions);
        let mut done = 0;
        for pass in passes(&inputs) {
            cancel.check()?;
            let needed = inputs[done..].iter().filter_map(|input| input.parent).chain(kept.iter().copied());
            self.model.keep_only(&needed.chain(self.root.checked_sub(1)).collect::<Vec<_>>());
            let asked = |input: usize| questions.get(&pass[input].node).into_iter().flatten();
            let queries: Vec<_> = (0..pass.len())
                .flat_map(|input| asked(input).map(move |&token| Query { input, token }))
                .collect();
            let results = self.model.run(pass, &queries)?;
            answers.extend(queries.iter().map(|query| (pass[query.input].node, query.token)).zip(results));
            done += pass.len();
        }
        for (node, question) in unknown {
            self.nodes[node].log_probability = Some(answers[&question]);
        }
        Ok(answers)
    }

    /// What must be run to answer `questions`, depth first, so that finished branches can leave
    /// the cache early.
    fn schedule(&mut self, questions: &Questions) -> Vec<Input> {
        if questions.is_empty() {
            return Vec::new();
        }
        // The cache holds no predictions, so a node that is asked about again is run again.
        if questions.keys().any(|&node| self.model.cached(node).is_some()) {
            self.model.keep_only(self.root.checked_sub(1).as_slice());
        }
        let mut missing = BTreeMap::new();
        for &asked in questions.keys() {
            let ancestry = self.path(asked).chain([&self.nodes[self.root]]).map(|node| node.input);
            for input in ancestry.take_while(|input| self.model.cached(input.node).is_none()) {
                if missing.insert(self.tokens(input.node), input).is_some() {
                    break;
                }
            }
        }
        missing.into_values().collect()
    }
}

/// Even shares, since a short last pass would cost nearly as much as a full one.
fn passes(inputs: &[Input]) -> impl Iterator<Item = &[Input]> {
    let count = inputs.len().div_ceil(PASS_TOKENS).max(1);
    inputs.chunks(inputs.len().div_ceil(count).max(1))
}
