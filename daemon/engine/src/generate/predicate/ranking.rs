//! Ranks formulas by what they would change in each test, from their atoms' values alone.
//!
//! One that changes nothing in some failing test is out. The rest are ordered by the passing tests
//! that they change and by their cost.

use std::collections::{HashMap, HashSet};

use fixedbitset::{Block, FixedBitSet};

use super::atoms::Atom;
use super::formula::{Connective, Formula, Literal};
use crate::jvm::Row;

const MAX_LITERALS: usize = 4;
/// Longer formulas are built from this many of the cheapest distinct vectors.
const PARTS: usize = 160;
const FRONTIER: usize = 40;
/// How many texts with one vector are offered: the model chooses among them.
const SINGLES_PER_VECTOR: usize = 14;
const PARTS_PER_VECTOR: usize = 2;
const CONNECTIVE_COST: f32 = 0.4;
const PER_EARLIER_TEXT: f32 = 0.25;
const GIVEN: f32 = -1.5;

/// Where a true formula makes a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effect {
    Everywhere,
    /// Unless the old condition already has this value. A clause that goes first is always evaluated.
    Unless {
        original: u8,
        first: bool,
    },
    /// It stands for the old condition, so a false one can make a difference too.
    WhereItDiffers,
}

pub(super) struct Observed<'a> {
    /// Each test's rows; at most 64 tests fail.
    pub failing: Vec<&'a [Row]>,
    pub passing: Vec<&'a [Row]>,
    /// For each failing test, whether exactly its forced rows were found to need a change.
    pub exact: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(super) struct Ranked {
    pub formula: Formula,
    pub cost: f32,
    /// Lower is better.
    pub rank: f32,
    /// Indices of the passing tests.
    pub changed: Vec<usize>,
    /// It fires at every hit that was seen.
    pub constant: bool,
}

fn set_of(rows: usize, is_member: impl Fn(usize) -> bool) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(rows);
    set.extend((0..rows).filter(|row| is_member(*row)));
    set
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TruthVector {
    holds: FixedBitSet,
    throws: FixedBitSet,
}

impl TruthVector {
    /// Where it holds and where it throws, for one word of rows.
    fn word(&self, at: usize) -> (Block, Block) {
        (self.holds.as_slice()[at], self.throws.as_slice()[at])
    }

    fn joined_word(&self, connective: Connective, right: &Self, at: usize) -> (Block, Block) {
        let ((holds, throws), (right_holds, right_throws)) = (self.word(at), right.word(at));
        match connective {
            Connective::And => (holds & right_holds, throws | holds & right_throws),
            Connective::Or => (holds | right_holds & !throws, throws | right_throws & !holds),
        }
    }

    fn join(&self, connective: Connective, right: &Self) -> Self {
        let set = |words: Vec<Block>| FixedBitSet::with_capacity_and_blocks(self.holds.len(), words);
        let (holds, throws) =
            (0..self.holds.as_slice().len()).map(|at| self.joined_word(connective, right, at)).unzip();
        Self { holds: set(holds), throws: set(throws) }
    }
}

/// The rows, as the sets that a formula is held against.
struct Target {
    effective: FixedBitSet,
    evaluated: FixedBitSet,
    was_true: FixedBitSet,
    must_change: FixedBitSet,
    should_stay: FixedBitSet,
    failing: Vec<FixedBitSet>,
    passing: Vec<FixedBitSet>,
    unforced_failing: FixedBitSet,
}

impl Target {
    fn new(observed: &Observed<'_>, rows: &[(usize, &Row)], effect: Effect) -> Self {
        let set = |member: &dyn Fn(usize, &Row) -> bool| {
            set_of(rows.len(), |index| member(rows[index].0, rows[index].1))
        };
        let failing = observed.failing.len();
        let exact = |test: usize| test < failing && observed.exact[test];
        let effective = set(&|_, row| match effect {
            Effect::Unless { original, first } => {
                row.original != original && (first || row.forced || row.original != b'x')
            }
            _ => true,
        });
        Self {
            evaluated: if matches!(effect, Effect::Unless { first: false, .. }) {
                effective.clone()
            } else {
                set(&|_, _| true)
            },
            effective,
            was_true: set(&|_, row| effect == Effect::WhereItDiffers && row.original == b'1'),
            must_change: set(&|test, row| exact(test) && row.forced),
            should_stay: set(&|test, row| test >= failing || exact(test) && !row.forced),
            unforced_failing: set(&|test, row| exact(test) && !row.forced),
            failing: (0..failing)
                .map(|wanted| set(&|test, _| test == wanted))
                .filter(|rows| !rows.is_clear())
                .collect(),
            passing: (failing..failing + observed.passing.len())
                .map(|wanted| set(&|test, _| test == wanted))
                .collect(),
        }
    }

    fn changed_word(&self, (holds, throws): (Block, Block), at: usize) -> Block {
        (holds ^ self.was_true.as_slice()[at]) & self.effective.as_slice()[at] & !throws
    }

    fn changes(&self, vector: &TruthVector) -> FixedBitSet {
        let words = (0..self.effective.as_slice().len()).map(|at| self.changed_word(vector.word(at), at));
        FixedBitSet::with_capacity_and_blocks(self.effective.len(), words)
    }

    /// Guides the search for longer formulas: a part must bring the whole closer. It is the hot loop,
    /// so it takes a vector word by word.
    fn loss(&self, word: impl Fn(usize) -> (Block, Block)) -> u32 {
        let (mut loss, mut touched) = (0, 0_u64);
        for at in 0..self.effective.as_slice().len() {
            let (holds, throws) = word(at);
            let changed = self.changed_word((holds, throws), at);
            loss += 100 * (self.must_change.as_slice()[at] & !changed).count_ones()
                + (self.should_stay.as_slice()[at] & changed).count_ones()
                + 2 * (self.evaluated.as_slice()[at] & throws).count_ones();
            for (test, rows) in self.failing.iter().enumerate() {
                touched |= u64::from(rows.as_slice()[at] & changed != 0) << test;
            }
        }
        loss + 1000 * (self.failing.len() as u32 - touched.count_ones())
    }

    fn missed(&self, changes: &FixedBitSet) -> usize {
        self.must_change.difference_count(changes)
    }

    /// The penalty and the passing tests changed, or `None` if some failing test is left as it was.
    fn judge(&self, vector: &TruthVector) -> Option<(f32, Vec<usize>)> {
        let changes = self.changes(vector);
        if self.failing.iter().any(|rows| rows.is_disjoint(&changes)) {
            return None;
        }
        let throws = &vector.throws & &self.evaluated;
        let disturbed = &changes | &throws;
        let changed: Vec<usize> =
            (0..self.passing.len()).filter(|test| !self.passing[*test].is_disjoint(&disturbed)).collect();
        let strays = changed.len() as f32 + changes.intersection_count(&self.unforced_failing) as f32;
        Some((
            1.5 * strays.ln_1p()
                + 3.0 * self.missed(&changes).min(2) as f32
                + 4.0 * f32::from(!throws.is_clear()),
            changed,
        ))
    }
}

/// Literals with one vector, cheapest first.
struct Class {
    vector: TruthVector,
    members: Vec<(Literal, f32)>,
    loss: u32,
}

/// A formula over classes.
#[derive(Clone)]
struct FormulaShape {
    first: usize,
    rest: Vec<(Connective, usize)>,
    vector: TruthVector,
    cost: f32,
    loss: u32,
}

/// The best `limit` formulas. With `negated`, their opposites are what will be written.
pub(super) fn rank(
    atoms: &[Atom],
    observed: &Observed<'_>,
    effect: Effect,
    negated: bool,
    limit: usize,
) -> Vec<Ranked> {
    let tests = observed.failing.iter().chain(&observed.passing).enumerate();
    let rows: Vec<(usize, &Row)> = tests
        .flat_map(|(test, rows)| rows.iter().map(move |row| (test, row)))
        .filter(|(_, row)| row.values.len() == atoms.len())
        .collect();
    let target = Target::new(observed, &rows, effect);
    if target.failing.is_empty() {
        return Vec::new();
    }
    let classes = classes(atoms, &rows, &target, negated);
    let mut ranked = Vec::new();
    for shape in shapes(&classes, &target) {
        if let Some((penalty, changed)) = target.judge(&shape.vector) {
            let constant = shape.vector.holds.is_full() || shape.vector.holds.is_clear();
            // Every vector gets a turn before any has many, and so does what the model proposed.
            for (position, (formula, cost)) in expand(&shape, &classes).into_iter().enumerate() {
                let proposed = formula.rest.is_empty() && atoms[formula.first.atom].given;
                let rank = cost + penalty + PER_EARLIER_TEXT * position as f32 + GIVEN * f32::from(proposed);
                ranked.push(Ranked { formula, cost, rank, changed: changed.clone(), constant });
            }
        }
    }
    ranked.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    ranked.truncate(limit);
    ranked
}

fn classes(atoms: &[Atom], rows: &[(usize, &Row)], target: &Target, written_negated: bool) -> Vec<Class> {
    let mut by_vector: HashMap<TruthVector, Vec<(Literal, f32)>> = HashMap::new();
    for (index, atom) in atoms.iter().enumerate() {
        let having = |value: u8| set_of(rows.len(), |row| rows[row].1.values[index] == value);
        for (negated, value) in [(false, b'1'), (true, b'0')] {
            let cost = atom.cost + if negated == written_negated { 0.0 } else { atom.negation_cost };
            by_vector
                .entry(TruthVector { holds: having(value), throws: having(b'x') })
                .or_default()
                .push((Literal { atom: index, negated }, cost));
        }
    }
    let class = |(vector, mut members): (TruthVector, Vec<(Literal, f32)>)| {
        members.sort_by(|a, b| a.1.total_cmp(&b.1));
        Class { loss: target.loss(|at| vector.word(at)), vector, members }
    };
    let mut classes: Vec<Class> = by_vector.into_iter().map(class).collect();
    let order = |class: &Class| (class.members[0].0.atom, class.members[0].0.negated);
    classes.sort_by(|a, b| a.members[0].1.total_cmp(&b.members[0].1).then(order(a).cmp(&order(b))));
    classes
}

/// Every class alone, and the longer formulas that do better than each of their parts.
fn shapes(classes: &[Class], target: &Target) -> Vec<FormulaShape> {
    let single = |(first, class): (usize, &Class)| FormulaShape {
        first,
        rest: Vec::new(),
        vector: class.vector.clone(),
        cost: class.members[0].1,
        loss: class.loss,
    };
    let mut all: Vec<FormulaShape> = classes.iter().enumerate().map(single).collect();
    let mut frontier: Vec<FormulaShape> = all.iter().take(PARTS).cloned().collect();
    let mut seen = HashSet::new();
    for _ in 1..MAX_LITERALS {
        let mut longer = Vec::new();
        for left in frontier.iter().filter(|shape| shape.loss > 0) {
            for (index, right) in classes.iter().enumerate().take(PARTS) {
                for connective in [Connective::Or, Connective::And] {
                    let loss = target.loss(|at| left.vector.joined_word(connective, &right.vector, at));
                    if loss < left.loss.min(right.loss) {
                        let vector = left.vector.join(connective, &right.vector);
                        let rest = [&left.rest[..], &[(connective, index)]].concat();
                        longer.push(FormulaShape {
                            first: left.first,
                            rest,
                            vector,
                            loss,
                            cost: left.cost + right.members[0].1 + CONNECTIVE_COST,
                        });
                    }
                }
            }
        }
        let worth = |shape: &FormulaShape| shape.cost + 0.8 * (shape.loss as f32).ln_1p();
        // The bits of a positive float sort as it does.
        longer.sort_by_cached_key(|shape| worth(shape).to_bits());
        longer.truncate(32 * FRONTIER);
        // The same parts in another order, with the same values, say nothing new.
        longer.retain(|shape| {
            let mut parts: Vec<usize> =
                shape.rest.iter().map(|(_, class)| *class).chain([shape.first]).collect();
            parts.sort_unstable();
            seen.insert((parts, shape.vector.clone()))
        });
        longer.truncate(8 * FRONTIER);
        frontier = longer.iter().filter(|shape| shape.loss > 0).take(FRONTIER).cloned().collect();
        all.extend(longer);
    }
    all
}

fn expand(shape: &FormulaShape, classes: &[Class]) -> Vec<(Formula, f32)> {
    let choices = if shape.rest.is_empty() { SINGLES_PER_VECTOR } else { PARTS_PER_VECTOR };
    let members = |class: usize| classes[class].members.iter().take(choices);
    let mut formulas: Vec<(Formula, f32)> = members(shape.first)
        .map(|(first, cost)| (Formula { first: *first, rest: Vec::new() }, *cost))
        .collect();
    for (connective, class) in &shape.rest {
        let longer = |(formula, cost): &(Formula, f32), (literal, more): &(Literal, f32)| {
            (
                Formula {
                    first: formula.first,
                    rest: [&formula.rest[..], &[(*connective, *literal)]].concat(),
                },
                cost + more + CONNECTIVE_COST,
            )
        };
        formulas = formulas
            .iter()
            .flat_map(|formula| members(*class).map(move |member| longer(formula, member)))
            .collect();
    }
    formulas
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::predicate::condition_text::ConditionText;

    fn atoms(names: &[&str]) -> Vec<Atom> {
        let atom = |name: &&str| Atom {
            text: ConditionText::simple((*name).into()),
            negation: ConditionText::simple(format!("!{name}")),
            cost: 1.0,
            negation_cost: 0.1,
            maybe_impure: false,
            quoted_words: 0,
            given: false,
        };
        names.iter().map(atom).collect()
    }

    /// A leading `*` marks a forced row.
    fn rows(texts: &[&str]) -> Vec<Row> {
        texts
            .iter()
            .map(|text| Row {
                forced: text.starts_with('*'),
                original: b'x',
                values: text.trim_start_matches('*').into(),
                seen: Vec::new(),
            })
            .collect()
    }

    #[test]
    fn a_null_check_goes_before_the_call_that_it_protects() {
        let atoms = atoms(&["isEmpty", "isNull"]);
        let (failing, passing) = (rows(&["00", "*x1", "*10"]), rows(&["00"]));
        let observed = Observed { failing: vec![&failing], passing: vec![&passing], exact: vec![true] };
        let best = |negated| {
            rank(&atoms, &observed, Effect::Everywhere, negated, 9)[0].formula.text(&atoms, negated).text
        };
        assert_eq!([best(false), best(true)], ["isNull || isEmpty", "!isNull && !isEmpty"]);
    }

    #[test]
    fn a_predicate_that_leaves_a_failing_test_alone_is_out_and_changed_tests_count_against_the_rest() {
        let atoms = atoms(&["wide", "right", "partial"]);
        let (first, second, passing) = (rows(&["111"]), rows(&["110"]), rows(&["100"]));
        let observed =
            Observed { failing: vec![&first, &second], passing: vec![&passing], exact: vec![false; 2] };
        let singles = rank(&atoms, &observed, Effect::Everywhere, false, 99)
            .into_iter()
            .filter(|ranked| ranked.formula.rest.is_empty());
        let singles: Vec<_> =
            singles.map(|ranked| (ranked.formula.text(&atoms, false).text, ranked.changed)).collect();
        assert_eq!(singles, [("right".to_owned(), vec![]), ("wide".to_owned(), vec![0])]);
    }

    #[test]
    fn joined_vectors_short_circuit_as_java_does() {
        let cases: Vec<[u8; 2]> = b"01x".iter().flat_map(|left| b"01x".map(|right| [*left, right])).collect();
        let vector = |value: &dyn Fn([u8; 2]) -> u8| TruthVector {
            holds: set_of(9, |row| value(cases[row]) == b'1'),
            throws: set_of(9, |row| value(cases[row]) == b'x'),
        };
        for (connective, goes_on) in [(Connective::And, b'1'), (Connective::Or, b'0')] {
            let joined = vector(&|[left, _]| left).join(connective, &vector(&|[_, right]| right));
            assert!(
                joined == vector(&|[left, right]| if left == goes_on { right } else { left }),
                "{connective:?}"
            );
        }
    }
}
