//! Which tokens spell a grammar's texts, the way the tokenizer would.
//!
//! `size` can also be spelled `s`, `ize`. The model has never seen that, so following such
//! spellings would waste beams, and would hide that a token is forced.

use std::collections::HashMap;
use std::rc::Rc;

use super::Grammar;
use super::automaton::{Automaton, StateId};
use crate::vocabulary::Trie;
use crate::{Token, Vocabulary};

/// How many tokens ahead a dead end is seen.
const LOOKAHEAD: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Continuation {
    pub token: Token,
    /// The state after the token.
    pub state: StateId,
}

pub struct Speller<'a, G: Grammar> {
    automaton: Automaton<'a, G>,
    vocabulary: &'a Vocabulary,
    steps: HashMap<StateId, Rc<[Continuation]>>,
    alive: HashMap<(Continuation, u8), bool>,
}

impl<'a, G: Grammar> Speller<'a, G> {
    pub fn new(grammar: &'a G, vocabulary: &'a Vocabulary) -> Self {
        Self { automaton: Automaton::new(grammar), vocabulary, steps: HashMap::new(), alive: HashMap::new() }
    }

    /// Every token that the grammar allows after `last`, or at the start; the longest first.
    pub fn steps(&mut self, last: Option<Continuation>) -> Rc<[Continuation]> {
        let state = last.map_or(Automaton::<G>::START, |step| step.state);
        if let Some(steps) = self.steps.get(&state) {
            return Rc::clone(steps);
        }
        let mut steps = Vec::new();
        self.walk(state, self.vocabulary.trie(), &mut steps);
        steps.sort_by_key(|step| std::cmp::Reverse(self.vocabulary.bytes(step.token).len()));
        Rc::clone(self.steps.entry(state).or_insert(steps.into()))
    }

    fn walk(&mut self, state: StateId, trie: Trie, steps: &mut Vec<Continuation>) {
        for &(byte, state) in self.automaton.edges(state).iter() {
            let Some(trie) = trie.child(byte) else { continue };
            steps.extend(trie.complete().iter().map(|&token| Continuation { token, state }));
            if trie.has_children() {
                self.walk(state, trie, steps);
            }
        }
    }

    pub fn finishes(&self, step: Continuation) -> bool {
        self.automaton.is_final(step.state)
    }

    pub fn may_follow(&self, last: Option<Continuation>, step: Continuation) -> bool {
        last.is_none_or(|last| self.vocabulary.may_follow(last.token, step.token))
    }

    /// Whether none, one or several of the tokens after `last` lead anywhere.
    pub fn choice(&mut self, last: Option<Continuation>) -> Choice {
        let steps = self.steps(last);
        let mut viable = steps.iter().filter(|&&step| self.is_viable(last, step, LOOKAHEAD));
        match (viable.next(), viable.next()) {
            (None, _) => Choice::DeadEnd,
            (Some(&only), None) => Choice::Forced(only),
            _ => Choice::Open,
        }
    }

    fn is_viable(&mut self, last: Option<Continuation>, step: Continuation, lookahead: u8) -> bool {
        self.may_follow(last, step)
            && (lookahead == 0 || self.finishes(step) || self.goes_on(step, lookahead))
    }

    fn goes_on(&mut self, last: Continuation, lookahead: u8) -> bool {
        if let Some(&alive) = self.alive.get(&(last, lookahead)) {
            return alive;
        }
        let alive =
            self.steps(Some(last)).iter().any(|&step| self.is_viable(Some(last), step, lookahead - 1));
        self.alive.insert((last, lookahead), alive);
        alive
    }
}

pub enum Choice {
    DeadEnd,
    Forced(Continuation),
    Open,
}
