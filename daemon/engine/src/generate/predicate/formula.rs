//! Atoms joined by `&&` and `||`, and their text.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::atoms::Atom;
use super::condition_text::ConditionText;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Literal {
    pub atom: usize,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Connective {
    And,
    Or,
}

/// Read from the left: `(a && b) || c`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Formula {
    pub first: Literal,
    pub rest: Vec<(Connective, Literal)>,
}

impl Formula {
    /// Its text, or with `negated` that of its opposite, which evaluates the same atoms in the same order.
    pub fn text(&self, atoms: &[Atom], negated: bool) -> ConditionText {
        let side = |literal: &Literal| {
            if literal.negated == negated { &atoms[literal.atom].text } else { &atoms[literal.atom].negation }
        };
        self.rest.iter().fold(side(&self.first).clone(), |left, (connective, literal)| {
            let operator = if (*connective == Connective::And) == negated { "||" } else { "&&" };
            ConditionText {
                text: format!("{} {operator} {}", left.inside(operator), side(literal).inside(operator)),
                operator: Some(operator),
            }
        })
    }
}

/// The variables and members that a condition reads.
pub(super) fn names_in(condition: &str) -> String {
    let plain = without_getters(condition);
    let is_name = |token: &&str| {
        token.starts_with(char::is_alphabetic)
            && !["null", "isEmpty", "size", "length", "equals"].contains(token)
    };
    let names: BTreeSet<&str> =
        plain.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_name).collect();
    names.into_iter().collect::<Vec<_>>().join(" ")
}

fn without_getters(condition: &str) -> String {
    static GETTER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bget([A-Z])(\w*)\(\)").expect("a valid pattern"));
    GETTER
        .replace_all(&condition.replace("this.", ""), |found: &Captures<'_>| {
            found[1].to_lowercase() + &found[2]
        })
        .into_owned()
}

/// The same text for conditions that differ only in how they are put.
pub(super) fn canonical(condition: &str) -> String {
    let condition = &without_getters(&with_negation_inside(condition));
    // The order of a mixture's clauses decides what it means.
    if condition.contains(" && ") && condition.contains(" || ") {
        return condition.clone();
    }
    let operator = if condition.contains(" && ") { " && " } else { " || " };
    let clause = |clause: &str| {
        let clause = clause.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(clause);
        let clause = ["size()", "length()"].iter().fold(clause.to_owned(), |clause, count| {
            let emptiness =
                [(" == 0", ""), (" <= 0", ""), (" < 1", ""), (" > 0", "!"), (" != 0", "!"), (" >= 1", "!")];
            let found = emptiness.iter().find_map(|(test, not)| {
                Some(format!("{not}{}isEmpty()", clause.strip_suffix(&format!("{count}{test}"))?))
            });
            found.unwrap_or(clause)
        });
        let clause = clause
            .replace(".length < 1", ".length == 0")
            .replace(".length <= 0", ".length == 0")
            .replace(".length != 0", ".length > 0");
        let mirrors = [(" > ", " < "), (" >= ", " <= "), (" == ", " == "), (" != ", " != ")];
        let class_folders = mirrors.iter().find_map(|(operator, copy_folder)| {
            clause
                .split_once(operator)
                .map(|(left, right)| (format!("{right}{copy_folder}{left}"), operator == copy_folder))
        });
        match class_folders {
            Some((class_folders, symmetric)) if !symmetric || class_folders < clause => class_folders,
            _ => clause,
        }
    };
    let mut clauses: Vec<String> = condition.split(operator).map(clause).collect();
    clauses.sort();
    clauses.dedup();
    clauses.join(operator)
}

/// `!(a < b)` as `a >= b`, and `!(!a)` as `a`.
fn with_negation_inside(condition: &str) -> String {
    let inner = condition.strip_prefix("!(").and_then(|rest| rest.strip_suffix(')'));
    let Some(inner) = inner.filter(|inner| !inner.contains("&&") && !inner.contains("||")) else {
        return condition.to_owned();
    };
    let opposites =
        [(" == ", " != "), (" < ", " >= "), (" > ", " <= ")].into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut flipped = opposites
        .filter(|(operator, _)| inner.contains(operator))
        .map(|(operator, opposite)| inner.replacen(operator, opposite, 1));
    flipped
        .next()
        .or_else(|| inner.strip_prefix('!').map(str::to_owned))
        .unwrap_or_else(|| format!("!{inner}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_operator_at_the_top_counts() {
        let operator = |text| ConditionText::parse(text).operator;
        assert_eq!(
            [
                operator("a && b || c"),
                operator("a && (b || c)"),
                operator("s.equals(\"||\")"),
                operator("(a || b)")
            ],
            [Some("||"), Some("&&"), None, None]
        );
    }

    #[test]
    fn rewordings_share_a_key_and_other_conditions_do_not() {
        assert_eq!(canonical("a > b || xs.size() == 0"), canonical("xs.isEmpty() || b < a"));
        assert_eq!(canonical("this.a == b"), canonical("b == a"));
        assert_eq!(canonical("!(a.getCount() >= b)"), canonical("a.count < b"));
        assert_ne!(canonical("a && b || c"), canonical("(b || c) && a"));
        assert_ne!(canonical("a > b"), canonical("a >= b"));
        assert_ne!(canonical("a > b"), canonical("b > a"));
    }
}
