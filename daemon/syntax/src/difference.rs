//! Compares code by its tokens, so that layout and comments do not count.

use similar::{Algorithm, DiffTag};

use crate::tokens::{quoted, token_spans, tokenize};

/// The tokens that one text has and the other lacks.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Difference<'a> {
    pub removed: Vec<&'a str>,
    pub added: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    pub fn between(before: &'a str, after: &'a str) -> Self {
        let [mut before, mut after] = [before, after].map(tokenize);
        for all in [&mut before, &mut after] {
            all.retain(|token| *token != "final");
        }
        let mut difference = Self::default();
        for step in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
            if step.tag() != DiffTag::Equal {
                difference.removed.extend(&before[step.old_range()]);
                difference.added.extend(&after[step.new_range()]);
            }
        }
        difference
    }

    pub fn size(&self) -> usize {
        self.removed.len() + self.added.len()
    }
}

/// Two expressions for a summary. If they are too long, only the steps and arguments in which they differ.
pub fn quoted_difference(old: &str, new: &str) -> (String, String) {
    let whole = (quoted(old), quoted(new));
    if !whole.0.ends_with('…') && !whole.1.ends_with('…') {
        return whole;
    }
    let [olds, news] = [old, new].map(steps);
    let is_same = |(one, other): &(&&str, &&str)| tokenize(one) == tokenize(other);
    let front = olds.iter().zip(&news).take_while(is_same).count();
    let back = olds[front..].iter().rev().zip(news[front..].iter().rev()).take_while(is_same).count();
    let [olds, news] = [&olds, &news].map(|all| &all[front..all.len() - back]);
    let parts = (quoted(&olds.concat()), quoted(&news.concat()));
    if let ([old], [new]) = (olds, news)
        && let (Some((callee, old)), Some((same, new))) = (as_call(old), as_call(new))
        && callee == same
        && (parts.0.ends_with('…') || parts.1.ends_with('…'))
    {
        return quoted_difference(old, new);
    }
    parts
}

/// The text, cut before each dot and comma that is in no bracket.
fn steps(code: &str) -> Vec<&str> {
    let (mut cuts, mut depth) = (vec![0], 0);
    for span in token_spans(code) {
        match &code[span.clone()] {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "." | "," if depth == 0 => cuts.push(span.start),
            _ => {}
        }
    }
    cuts.push(code.len());
    cuts.windows(2).map(|bounds| &code[bounds[0]..bounds[1]]).collect()
}

/// The callee and the arguments.
fn as_call(step: &str) -> Option<(&str, &str)> {
    step.trim_end().strip_suffix(')')?.split_once('(')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_expressions_are_quoted_by_the_part_in_which_they_differ() {
        let chain =
            |rest: &str| format!("invoices.stream()\n  .filter(invoice -> invoice.isDue(today))\n  {rest}");
        let grouping = |rest: &str| {
            chain(&format!(".collect(toMap(Invoice::customerNumber, Invoice::amountWithTaxAndFees{rest}))"))
        };
        for (old, new, expected) in [
            (chain(".toList()"), chain(".sorted()\n  .toList()"), ("", ".sorted()")),
            (chain(".limit(3).toList()"), chain(".toList()"), (".limit(3)", "")),
            (chain(".findAny()"), chain(".findFirst()"), (".findAny()", ".findFirst()")),
            (grouping(""), grouping(", BigDecimal::add"), ("", ", BigDecimal::add")),
            ("a.min(b)".into(), "a.max(b)".into(), ("a.min(b)", "a.max(b)")),
        ] {
            assert_eq!(quoted_difference(&old, &new), (expected.0.into(), expected.1.into()));
        }
    }
}
