//! What stands in for a part that `--without` switches off.

use aprd_models::Grammar;
use aprd_syntax::{Site, SourceFile};

use super::atoms::Atom;
use super::condition_edit::ConditionEdit;
use super::formula::{Formula, Literal};
use super::ranking::Ranked;
use super::shapes::EditShape;

const MAX_DEPTH: u8 = 3;

/// Any text on one line whose parentheses balance.
pub(super) struct FreeText {
    pub seeds: Vec<String>,
    pub tail: String,
}

impl Grammar for FreeText {
    /// The parentheses that are open; `None` before the seed.
    type State = Option<u8>;

    fn start(&self) -> Option<u8> {
        None
    }

    fn moves(&self, state: &Option<u8>) -> Vec<(String, Option<Option<u8>>)> {
        let Some(depth) = *state else {
            return self.seeds.iter().map(|seed| (seed.clone(), Some(Some(0)))).collect();
        };
        let after = |letter: char| match letter {
            '(' => (depth < MAX_DEPTH).then_some(depth + 1),
            ')' => depth.checked_sub(1),
            ';' | '{' | '}' => None,
            _ => Some(depth),
        };
        let letters = (' '..='~').filter_map(|letter| Some((letter.to_string(), Some(Some(after(letter)?)))));
        letters.chain((depth == 0).then(|| (self.tail.clone(), None))).collect()
    }
}

/// A syntax error in one atom would hide all the others from javac.
pub(super) fn parses(condition: &str) -> bool {
    let class = format!("class A {{ boolean b = ({condition}); }}");
    !SourceFile::of(&class).root().has_error()
}

/// The cheapest atoms and their negations in every shape, with nothing known of their values.
pub(super) fn unranked_edits(
    site: &Site,
    shapes: &[&EditShape],
    atoms: &[Atom],
    limit: usize,
) -> Vec<ConditionEdit> {
    let pure = atoms.iter().enumerate().filter(|(_, atom)| !atom.maybe_impure);
    let mut literals: Vec<(Literal, f32)> = pure
        .flat_map(|(atom, Atom { cost, negation_cost, .. })| {
            [
                (Literal { atom, negated: false }, *cost),
                (Literal { atom, negated: true }, cost + negation_cost),
            ]
        })
        .collect();
    literals.sort_by(|a, b| a.1.total_cmp(&b.1));
    let edit = |(first, cost): (Literal, f32), shape: &EditShape| {
        let formula = Formula { first, rest: Vec::new() };
        let written = formula.text(atoms, false);
        ConditionEdit {
            shape: shape.clone(),
            trigger: formula.text(atoms, shape.fires_when_false()).text,
            condition: shape.condition(site, &written, false),
            predicate: written.text,
            quoted_words: 0,
            ranked: Ranked { formula, cost, rank: cost, changed: Vec::new(), constant: false },
            seen: Vec::new(),
        }
    };
    literals
        .into_iter()
        .flat_map(|literal| shapes.iter().map(move |shape| edit(literal, shape)))
        .take(limit)
        .collect()
}
