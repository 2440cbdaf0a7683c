//! A grammar as a deterministic automaton over bytes, built only as far as it is walked.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Grammar;

pub type StateId = usize;

/// One way of reading the text so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Reading {
    Finished,
    /// Between pieces, in the grammar's state with this index.
    Between(usize),
    Within {
        piece: usize,
        offset: usize,
    },
}

struct Piece {
    text: String,
    then: Reading,
}

struct State {
    /// Sorted.
    readings: Rc<[Reading]>,
    edges: Option<Rc<[(u8, StateId)]>>,
}

pub struct Automaton<'g, G: Grammar> {
    grammar: &'g G,
    /// The grammar's states, each with its range of `pieces` once its moves have been asked for.
    places: Vec<(G::State, Option<std::ops::Range<usize>>)>,
    place_ids: HashMap<G::State, usize>,
    pieces: Vec<Piece>,
    states: Vec<State>,
    state_ids: HashMap<Rc<[Reading]>, StateId>,
}

impl<'g, G: Grammar> Automaton<'g, G> {
    pub const START: StateId = 0;

    pub fn new(grammar: &'g G) -> Self {
        let mut automaton = Self {
            grammar,
            places: Vec::new(),
            place_ids: HashMap::new(),
            pieces: Vec::new(),
            states: Vec::new(),
            state_ids: HashMap::new(),
        };
        let start = automaton.place(grammar.start());
        automaton.state(vec![start]);
        automaton
    }

    /// Whether the text may end here. It may also be able to go on.
    pub fn is_final(&self, state: StateId) -> bool {
        self.states[state].readings.first() == Some(&Reading::Finished)
    }

    /// Each byte that may come next, with the state after it.
    pub fn edges(&mut self, state: StateId) -> Rc<[(u8, StateId)]> {
        if let Some(edges) = &self.states[state].edges {
            return Rc::clone(edges);
        }
        let mut successors: BTreeMap<u8, Vec<Reading>> = BTreeMap::new();
        for &reading in Rc::clone(&self.states[state].readings).iter() {
            let (pieces, offset) = match reading {
                Reading::Finished => continue,
                Reading::Between(place) => (self.pieces_at(place), 0),
                Reading::Within { piece, offset } => (piece..piece + 1, offset),
            };
            for piece in pieces {
                let Piece { text, then } = &self.pieces[piece];
                let is_last = offset + 1 == text.len();
                let next = if is_last { *then } else { Reading::Within { piece, offset: offset + 1 } };
                successors.entry(text.as_bytes()[offset]).or_default().push(next);
            }
        }
        let edges = successors.into_iter().map(|(byte, readings)| (byte, self.state(readings))).collect();
        Rc::clone(self.states[state].edges.insert(edges))
    }

    fn pieces_at(&mut self, place: usize) -> std::ops::Range<usize> {
        if let Some(pieces) = &self.places[place].1 {
            return pieces.clone();
        }
        let first = self.pieces.len();
        for (text, next) in self.grammar.moves(&self.places[place].0) {
            assert!(!text.is_empty(), "a grammar's pieces are never empty");
            let then = next.map_or(Reading::Finished, |next| self.place(next));
            self.pieces.push(Piece { text, then });
        }
        self.places[place].1.insert(first..self.pieces.len()).clone()
    }

    fn place(&mut self, state: G::State) -> Reading {
        Reading::Between(*self.place_ids.entry(state).or_insert_with_key(|state| {
            self.places.push((state.clone(), None));
            self.places.len() - 1
        }))
    }

    fn state(&mut self, mut readings: Vec<Reading>) -> StateId {
        readings.sort_unstable();
        readings.dedup();
        *self.state_ids.entry(readings.into()).or_insert_with_key(|readings| {
            self.states.push(State { readings: Rc::clone(readings), edges: None });
            self.states.len() - 1
        })
    }
}
