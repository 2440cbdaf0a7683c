//! Beam search against enumeration, on random grammars and real tokenizers.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Device, DeviceInUse};
use aprd_host::Cancel;
use aprd_models::{
    BeamLimits, Grammar, Input, LanguageModel, NodeId, Prompt, Query, Scored, Token, Vocabulary,
};

use crate::fixtures::{REFERENCE, default_model};

const UNLIMITED: BeamLimits = BeamLimits { width: 10_000, max_tokens: 1000, results: 10_000 };
const PIECES: [&str; 36] = [
    "(",
    ")",
    "()",
    " (",
    "!",
    ".",
    "size",
    "size()",
    "s",
    "ize",
    "items",
    "item",
    "isEmpty()",
    " == ",
    " = ",
    " ",
    "  ",
    "\n",
    "null",
    "0",
    "10",
    "-",
    ") {",
    " && ",
    "\"",
    "'",
    "'s'",
    "é",
    "終",
    "[i]",
    "_",
    "get",
    "Name",
    "instanceof",
    " <= ",
    "<|im_end|>",
];

/// A grammar given as each state's moves.
#[derive(Debug)]
pub struct Table(Vec<Vec<(String, Option<usize>)>>);

impl Grammar for Table {
    type State = usize;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self, &state: &usize) -> Vec<(String, Option<usize>)> {
        self.0[state].clone()
    }
}

impl Table {
    /// One piece from each stage.
    pub fn of_stages(stages: &[&[&str]]) -> Self {
        let after = |stage: usize| Some(stage + 1).filter(|&next| next < stages.len());
        let moves = |stage: usize| stages[stage].iter().map(|&piece| (piece.into(), after(stage))).collect();
        Self((0..stages.len()).map(moves).collect())
    }

    /// Finite, often ambiguous, and with dead ends.
    fn random(random: &mut fastrand::Rng) -> Self {
        let states = random.usize(1..7);
        let moves = |state: usize| {
            let count = random.usize(usize::from(state == 0)..5);
            let one = |_| {
                let next = Some(state + random.usize(1..3)).filter(|&next| next < states);
                (PIECES[random.usize(..PIECES.len())].into(), next)
            };
            (0..count).map(one).collect()
        };
        Self((0..states).map(moves).collect())
    }

    pub fn texts(&self) -> Vec<String> {
        let (mut texts, mut open) = (BTreeSet::new(), vec![(String::new(), 0)]);
        while let Some((text, state)) = open.pop() {
            for (piece, next) in &self.0[state] {
                match next {
                    Some(next) => open.push((format!("{text}{piece}"), *next)),
                    None => drop(texts.insert(format!("{text}{piece}"))),
                }
            }
        }
        texts.into_iter().collect()
    }
}

/// Gives each token a small cost that depends on all that came before it. No text is then far
/// below the best, and a wrong history always shows.
struct Hashing {
    vocabulary: Arc<Vocabulary>,
    cache: HashMap<NodeId, (Input, u64)>,
    tokens_run: u64,
    passes: usize,
}

fn mix(history: u64, token: Token) -> u64 {
    let mut hasher = DefaultHasher::new();
    (history, token).hash(&mut hasher);
    hasher.finish()
}

/// A binary fraction, so that sums are exact in any order.
fn cost(history: u64) -> f32 {
    -((history % 4096 + 1) as f32) / 16384.0
}

impl Hashing {
    fn new(vocabulary: &Arc<Vocabulary>) -> Self {
        Self { vocabulary: Arc::clone(vocabulary), cache: HashMap::new(), tokens_run: 0, passes: 0 }
    }

    fn prompt(&mut self) -> Prompt<'_> {
        Prompt::new(self, "if", 10).unwrap()
    }

    fn search(&mut self, table: &Table, limits: BeamLimits) -> Vec<Scored> {
        self.prompt().beam_search(table, limits, &Cancel::default()).unwrap()
    }

    /// Best first, worked out with none of the code under test.
    fn enumerate(&self, table: &Table, max_tokens: usize) -> Vec<Scored> {
        let prompt = [self.vocabulary.opening(), &self.vocabulary.encode("if").unwrap()].concat();
        let mut all = Vec::new();
        for text in table.texts() {
            let tokens = self.vocabulary.encode(&text).unwrap();
            let mut history = prompt.iter().fold(0, |history, &token| mix(history, token));
            let costs = tokens.iter().map(|&token| {
                history = mix(history, token);
                cost(history)
            });
            if tokens.len() <= max_tokens {
                all.push(Scored { text, log_probability: costs.sum() });
            }
        }
        all.sort_by(|a, b| b.log_probability.total_cmp(&a.log_probability));
        all
    }
}

impl LanguageModel for Hashing {
    fn device(&self) -> DeviceInUse {
        DeviceInUse { device: Device::Cpu, reason: String::new() }
    }

    fn tokens_run(&self) -> u64 {
        self.tokens_run
    }

    fn vocabulary(&self) -> Arc<Vocabulary> {
        Arc::clone(&self.vocabulary)
    }

    fn run(&mut self, inputs: &[Input], queries: &[Query]) -> Result<Vec<f32>> {
        for &input in inputs {
            let history = mix(input.parent.map_or(0, |parent| self.cache[&parent].1), input.token);
            assert!(self.cache.insert(input.node, (input, history)).is_none());
        }
        self.tokens_run += inputs.len() as u64;
        self.passes += 1;
        Ok(queries
            .iter()
            .map(|query| cost(mix(self.cache[&inputs[query.input].node].1, query.token)))
            .collect())
    }

    fn states(&self) -> &[f32] {
        &[]
    }

    fn turn_to(&mut self, _: aprd_models::Task) {}

    fn cached(&self, node: NodeId) -> Option<Input> {
        self.cache.get(&node).map(|entry| entry.0)
    }

    fn keep_only(&mut self, nodes: &[NodeId]) {
        let ancestry = |node| std::iter::successors(self.cached(node), |input| self.cached(input.parent?));
        let kept: BTreeSet<_> =
            nodes.iter().flat_map(|&node| ancestry(node)).map(|input| input.node).collect();
        self.cache.retain(|node, _| kept.contains(node));
    }
}

fn for_random_grammars(check: impl Fn(&mut Hashing, &Table, &mut fastrand::Rng)) {
    let tiny = |name: &str| Arc::new(Vocabulary::read(&REFERENCE.join(name).join("tokenizer.json")).unwrap());
    for vocabulary in [default_model().vocabulary(), tiny("llama2"), tiny("qwen2")] {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            check(&mut Hashing::new(&vocabulary), &Table::random(&mut random), &mut random);
        }
    }
}

#[test]
fn an_unlimited_beam_finds_every_text_once_with_its_true_score() {
    for_random_grammars(|model, table, _| {
        let (found, expected) = (model.search(table, UNLIMITED), model.enumerate(table, usize::MAX));
        let missed: Vec<_> = expected.iter().filter(|it| !found.contains(it)).collect();
        assert!(found == expected, "missed {missed:?} of {table:?}");
    });
}

#[test]
fn pruning_loses_none_of_the_best_results() {
    for_random_grammars(|model, table, random| {
        let limits = BeamLimits { results: random.usize(..6), max_tokens: random.usize(..12), ..UNLIMITED };
        let mut expected = model.enumerate(table, limits.max_tokens);
        expected.truncate(limits.results);
        assert_eq!(model.search(table, limits), expected, "{limits:?} {table:?}");
    });
}

#[test]
fn narrow_searches_and_scorings_can_share_a_prompt_in_any_order() {
    for_random_grammars(|model, table, random| {
        let all = model.enumerate(table, usize::MAX);
        let mut prompt = model.prompt();
        for _ in 0..3 {
            let some = all.iter().filter(|_| random.bool());
            let (texts, scores): (Vec<_>, Vec<_>) =
                some.map(|it| (it.text.clone(), it.log_probability)).unzip();
            assert_eq!(prompt.score(&texts, &Cancel::default()).unwrap(), scores);
            let limits = BeamLimits { width: random.usize(..4), ..UNLIMITED };
            let found = prompt.beam_search(table, limits, &Cancel::default()).unwrap();
            assert!(found.iter().all(|result| all.contains(result)), "{found:?} of {table:?}");
        }
    });
}

#[test]
fn contenders_near_the_best_get_their_true_scores_and_others_are_given_up() {
    let given_up = std::cell::Cell::new(0);
    for_random_grammars(|model, table, random| {
        let mut all = model.enumerate(table, usize::MAX);
        random.shuffle(&mut all);
        let contenders: Vec<_> =
            all.iter().map(|it| (it.text.clone(), f32::from(random.i8(-3..3)))).collect();
        let totals: Vec<_> =
            all.iter().zip(&contenders).map(|(it, own)| it.log_probability + own.1).collect();
        let best = totals.iter().copied().fold(f32::MIN, f32::max);
        let scores = model.prompt().score_contenders(&contenders, f32::MIN, 1.0, &Cancel::default()).unwrap();
        for ((it, total), score) in all.iter().zip(totals).zip(scores) {
            assert!(
                score.map_or(total < best - 1.0, |score| score == it.log_probability),
                "{it:?} {table:?}"
            );
            given_up.set(given_up.get() + usize::from(score.is_none()));
        }
    });
    assert!(given_up.get() > 0);
}

#[test]
fn forced_text_takes_no_pass_of_its_own_and_no_token_is_wasted() {
    let mut model = Hashing::new(&default_model().vocabulary());
    let table = Table::of_stages(&[&[" ("], &["customers", "orders"], &["."], &["isEmpty()"], &[") {"]]);
    assert_eq!(model.search(&table, UNLIMITED).len(), 2);
    assert_eq!(model.passes, 2, "one up to the choice, and one after it");

    let mut scorer = Hashing::new(&model.vocabulary);
    scorer.prompt().score(&table.texts(), &Cancel::default()).unwrap();
    assert_eq!(model.tokens_run, scorer.tokens_run);
}

#[test]
fn a_grammar_that_never_ends_gives_nothing() {
    let mut model = Hashing::new(&default_model().vocabulary());
    let limits = BeamLimits { width: 4, max_tokens: 30, results: 5 };
    for pieces in [&["a."][..], &["a.", "b."]] {
        let table = Table(vec![pieces.iter().map(|&piece| (piece.into(), Some(0))).collect()]);
        assert_eq!(model.search(&table, limits), []);
    }
}

#[test]
fn a_search_that_runs_out_of_tokens_tries_none_that_cannot_finish() {
    let endless = Table(vec![PIECES.map(|piece| (piece.into(), Some(0))).into()]);
    // Nodes are numbered as they are made, so a later text's numbers count those that were tried.
    let last_node = |results: usize| {
        let mut model = Hashing::new(&default_model().vocabulary());
        let (mut prompt, cancel) = (model.prompt(), Cancel::default());
        prompt.beam_search(&endless, BeamLimits { width: 4, max_tokens: 1, results }, &cancel).unwrap();
        prompt.score(&["quite another text".into()], &cancel).unwrap();
        model.cache.into_keys().max().unwrap()
    };
    assert_eq!(last_node(5), last_node(0));
}
