//! The predicates that the probe evaluates. `&&`, `||` and `!` are worked out from their values.

use std::collections::HashSet;

use aprd_syntax::tokenize;

use super::condition_text::ConditionText;
use super::name_costs::NameCosts;
use super::terms;
use super::terms::{Term, TermShape};
use crate::jvm::{Scope, TypeKind};

const MAX_ATOMS: usize = 1500;
/// The debugger checks each of these on its own, which is slow.
const MAX_MAYBE_IMPURE: usize = 40;
const MAX_COMPARED: usize = 120;
const BOTH_WAYS_BELOW: f32 = 3.3;
const COST_PER_WORD: f32 = 0.4;
const EXCEPTION_GUARD_COST: f32 = 1.6;

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub text: ConditionText,
    pub negation: ConditionText,
    pub cost: f32,
    /// What the negation costs on top.
    pub negation_cost: f32,
    /// It calls a method that may have side effects.
    pub maybe_impure: bool,
    /// It came whole from the model or from elsewhere in the file.
    pub given: bool,
    /// How many of its words repeat the code at the site.
    pub quoted_words: usize,
}

impl Atom {
    fn new(text: String, negation: String, cost: f32, maybe_impure: bool) -> Self {
        let negation_cost = if negation.starts_with("!(") { 0.5 } else { 0.1 };
        Self {
            text: ConditionText::simple(text),
            negation: ConditionText::simple(negation),
            cost,
            negation_cost,
            maybe_impure,
            given: false,
            quoted_words: 0,
        }
    }

    /// A whole condition from the model or from elsewhere in the file. Its length adds to `cost`.
    pub fn given(text: &str, cost: f32, scope: &Scope) -> Self {
        let maybe_impure = scope
            .all_members()
            .any(|method| method.maybe_impure && text.contains(&format!("{}(", method.name)));
        let words =
            text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).count();
        let cost = cost
            + COST_PER_WORD * words as f32
            + (text.matches("&&").count() + text.matches("||").count()) as f32 * COST_PER_WORD;
        Self {
            text: ConditionText::parse(text),
            negation: ConditionText::simple(format!("!({text})")),
            cost,
            negation_cost: 3.0,
            maybe_impure,
            given: true,
            quoted_words: 0,
        }
    }

    /// The site has its words already, so they cost little. Its methods are known only by name.
    pub fn exception_guard(text: &str, negation: &str, scope: &Scope) -> Self {
        let given = Self::given(text, 0.0, scope);
        Self {
            negation: ConditionText::parse(negation),
            cost: EXCEPTION_GUARD_COST + given.cost / 4.0,
            negation_cost: 0.1,
            maybe_impure: text.contains('('),
            quoted_words: tokenize(text).len(),
            ..given
        }
    }
}

/// `given` and the cheapest of all that the types allow, with the ones that may be impure last.
pub(super) fn enumerate(scope: &Scope, name_costs: &NameCosts<'_>, given: Vec<Atom>) -> Vec<Atom> {
    let terms = terms::enumerate(scope, name_costs);
    let mut atoms = given;
    terms
        .iter()
        .filter(|term| !term.is_fixed() && term.text != "this")
        .for_each(|term| atoms.extend(about(term, scope, name_costs)));
    for numbers in [true, false] {
        let comparable = |term: &&Term| match scope.kind(term.type_id) {
            TypeKind::Boolean => false,
            TypeKind::Object => {
                !numbers
                    && (term.shape != TermShape::Derived || !scope.types[term.type_id].constants.is_empty())
            }
            _ => numbers,
        };
        let compared: Vec<&Term> = terms.iter().filter(comparable).take(MAX_COMPARED).collect();
        for (position, first) in compared.iter().enumerate() {
            for second in &compared[position + 1..] {
                // The model cares which side is which, so the likeliest pairs are written both ways.
                let swapped =
                    first.is_fixed() || second.shape == TermShape::Arithmetic && second.text.contains(" + ");
                let (left, right) = if swapped { (second, first) } else { (first, second) };
                atoms.extend(comparisons(left, right, scope));
                if numbers && left.cost + right.cost < BOTH_WAYS_BELOW {
                    atoms.extend(comparisons(right, left, scope));
                }
            }
        }
    }
    atoms.sort_by(|a, b| a.cost.total_cmp(&b.cost));

    let (mut seen, mut maybe_impure) = (HashSet::new(), 0);
    let mut kept: Vec<Atom> = Vec::new();
    for atom in atoms {
        // The model's atom may be the negation of an enumerated one, which has the better negation.
        if kept.len() < MAX_ATOMS
            && (!atom.maybe_impure || maybe_impure < MAX_MAYBE_IMPURE)
            && seen.insert(atom.text.text.clone())
        {
            maybe_impure += usize::from(atom.maybe_impure);
            kept.push(atom);
        } else if let Some(given) =
            kept.iter_mut().take(200).find(|given| given.negation_cost > 1.0 && given.text == atom.text)
        {
            (given.negation, given.negation_cost) = (atom.negation, atom.negation_cost);
        }
    }
    kept.sort_by_key(|atom| atom.maybe_impure);
    kept
}

/// What can be asked of one term alone.
fn about(term: &Term, scope: &Scope, name_costs: &NameCosts<'_>) -> Vec<Atom> {
    let (text, known) = (&term.text, &scope.types[term.type_id]);
    let atom = |positive: String, negative: String, extra: f32| {
        Atom::new(positive, negative, term.cost + extra, term.maybe_impure)
    };
    let mut atoms = Vec::new();
    if known.kind == TypeKind::Boolean {
        atoms.push(atom(text.clone(), format!("!{text}"), 0.0));
    }
    if known.nullable {
        atoms.push(atom(
            format!("{text} == null"),
            format!("{text} != null"),
            if term.shape == TermShape::Variable { 0.1 } else { 0.8 },
        ));
    }
    for class in known.narrowings.iter().filter(|_| term.cost < 2.5) {
        let test = format!("{text} instanceof {class}");
        atoms.push(atom(test.clone(), format!("!({test})"), 0.3 + name_costs.member_cost(class, false)));
    }
    atoms
}

fn comparisons(left: &Term, right: &Term, scope: &Scope) -> Vec<Atom> {
    let words = |term: &Term| term.text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let shares_an_operand =
        words(left).iter().any(|word| word.len() > 1 && words(right).contains(word) || *word == right.text)
            || words(right).contains(&left.text);
    if left.is_fixed() || shares_an_operand || !scope.are_comparable(left.type_id, right.type_id) {
        return Vec::new();
    }
    let is_count = ["length", "length()", "size()"].iter().any(|ending| left.text.ends_with(ending))
        && left.shape == TermShape::Derived;
    let kinds = [left, right].map(|term| scope.kind(term.type_id));
    let operators: &[(&str, Option<&str>, f32)] = match kinds {
        _ if is_count && right.text == "-1" => &[],
        _ if is_count && right.text == "0" => &[("==", Some("!="), 0.0), (">", Some("<="), 0.2)],
        [TypeKind::Object, _] => &[("==", Some("!="), 0.4)],
        // With NaN, `>=` is not the negation of `<`.
        [TypeKind::Real, _] | [_, TypeKind::Real] => &[
            ("==", Some("!="), 0.3),
            ("<", None, 0.3),
            (">", None, 0.3),
            ("<=", None, 0.3),
            (">=", None, 0.3),
        ],
        // A limit is seldom tested for equality.
        [TypeKind::Integer, _] if !right.is_fixed() => {
            &[("==", Some("!="), 0.7), ("<", Some(">="), 0.3), (">", Some("<="), 0.3)]
        }
        _ => &[("==", Some("!="), 0.3), ("<", Some(">="), 0.3), (">", Some("<="), 0.3)],
    };
    let mismatch = if kinds[0] != kinds[1] && !right.is_fixed() { 0.5 } else { 0.0 };
    let atom = |(operator, opposite, extra): &(&str, Option<&str>, f32)| {
        let written = |operator: &str| format!("{} {operator} {}", left.text, right.text);
        let negation = opposite.map_or_else(|| format!("!({})", written(operator)), written);
        Atom::new(
            written(operator),
            negation,
            left.cost + right.cost + extra + mismatch,
            left.maybe_impure || right.maybe_impure,
        )
    };
    operators.iter().map(atom).collect()
}
