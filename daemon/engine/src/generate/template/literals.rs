//! Numbers, truth values and text that are nearly right.

use std::collections::BTreeSet;

use aprd_syntax::tree::descendants;
use aprd_syntax::{StringValue, string_literal};
use tree_sitter::Node;

use super::TemplateContext;

const MAX_NEIGHBOURS: usize = 6;
/// A number with a name was chosen with care, so its use is the likelier slip.
const OF_A_FIELD: f64 = -1.5;

impl TemplateContext<'_> {
    pub(super) fn vary_literal(&mut self, node: Node<'_>) {
        let text = self.text(node);
        match node.kind() {
            "true" => return self.replace(node, "false", -3.5),
            "false" => return self.replace(node, "true", -3.5),
            "decimal_integer_literal" => self.vary_whole_number(node),
            "decimal_floating_point_literal" | "hex_integer_literal" => {}
            "string_literal" | "character_literal" if !text.starts_with("\"\"\"") => self.vary_text(node),
            _ => return,
        }
        for (expected, _) in self.failure.mismatches.iter().filter(|(_, actual)| actual == text) {
            if expected.parse::<f64>().is_ok_and(f64::is_finite) {
                self.replace(node, expected, -4.5);
            }
        }
        let member = self.file.member_at(node.start_byte()).into_iter().flat_map(descendants);
        let neighbours: BTreeSet<_> =
            member.filter(|other| other.kind() == node.kind()).map(|other| self.text(other)).collect();
        for other in neighbours.into_iter().take(MAX_NEIGHBOURS) {
            self.replace(node, other, -6.0);
        }
    }

    fn vary_whole_number(&mut self, node: Node<'_>) {
        let digits = self.text(node).trim_end_matches(['l', 'L']);
        let (suffix, Ok(value)) = (&self.text(node)[digits.len()..], digits.replace('_', "").parse::<i64>())
        else {
            return;
        };
        // `x + -1` and `--1` are for the operators' templates to write.
        let is_signed = self.file.text[..node.start_byte()].trim_end().ends_with(['+', '-']);
        let near = [
            (value.saturating_add(1), -3.0),
            (value - 1, -3.0),
            (0, -4.5),
            (1, -4.5),
            (-value, -5.5),
            (value.saturating_mul(10), -6.0),
            (value / 10, -6.0),
        ];
        let is_named = node
            .parent()
            .and_then(|name| name.parent())
            .is_some_and(|field| field.kind() == "field_declaration");
        let twin = self.step_of_its_bound(node).map(|step| value.saturating_add(step));
        for (other, prior) in near.into_iter().filter(|(other, _)| *other > 0 || !is_signed) {
            if other == 0 || Some(other) != twin {
                self.replace(node, format!("{other}{suffix}"), prior + OF_A_FIELD * f64::from(is_named));
            }
        }
        if suffix.is_empty() {
            match node.parent().and_then(|parent| self.file.field_text(parent, "operator")) {
                Some("/") => self.replace(node, format!("{digits}.0"), -3.3),
                Some("*" | "<<") => self.replace(node, format!("{digits}L"), -4.2),
                _ => {}
            }
        }
    }

    /// `n < 10` is `n <= 9`, which the operators' templates write. As its rival it would only sow doubt.
    fn step_of_its_bound(&self, literal: Node<'_>) -> Option<i64> {
        let comparison = literal.parent()?;
        let left = comparison.child_by_field_name("left").filter(|left| *left != literal)?;
        match (self.type_of(left), self.file.field_text(comparison, "operator")?) {
            ("int" | "long", "<" | ">=") => Some(1),
            ("int" | "long", "<=" | ">") => Some(-1),
            _ => None,
        }
    }

    /// Where the literal shows in what a test got, it may be what the test expected there.
    fn vary_text(&mut self, node: Node<'_>) {
        let text = self.text(node);
        let content = StringValue::of(text).map(|value| value.text).unwrap_or_default();
        if self.file.text.contains("Integer.parseInt") || self.file.text.contains("Integer.valueOf") {
            for wider in up_to_nine_digits(text) {
                self.replace(node, wider, -4.0);
            }
        }
        for (expected, actual) in &self.failure.mismatches {
            for wanted in in_place_of(&content, expected, actual) {
                let written = string_literal(&wanted);
                let is_character =
                    node.kind() == "character_literal" && wanted.chars().count() == 1 && wanted != "'";
                let change = strsim::levenshtein(&content, &wanted).min(12) as f64;
                self.replace(
                    node,
                    if is_character { format!("'{}'", &written[1..written.len() - 1]) } else { written },
                    -3.0 - 0.3 * change,
                );
            }
        }
    }
}

/// A pattern's literal with each fixed count of digits widened, as far as an `int` can hold.
fn up_to_nine_digits(literal: &str) -> Vec<String> {
    let counts = (1..9).flat_map(|count| {
        let fixed = format!(r"\\d{{{count}}}");
        literal.match_indices(&fixed).map(|(at, _)| at + fixed.len() - 1).collect::<Vec<_>>()
    });
    counts.map(|end| format!("{},9{}", &literal[..end], &literal[end..])).collect()
}

/// What `part` would have to be for `actual` to become `expected`: at one of its places, or at all of them.
fn in_place_of(part: &str, expected: &str, actual: &str) -> BTreeSet<String> {
    let locations = || actual.match_indices(part).map(|(at, _)| at).filter(|_| !part.is_empty());
    let once = locations()
        .filter_map(|at| expected.strip_prefix(&actual[..at])?.strip_suffix(&actual[at + part.len()..]));
    let everywhere = locations().next().and_then(|first| {
        let length = (expected.len() + locations().count() * part.len()).checked_sub(actual.len())?
            / locations().count();
        expected.get(first..first + length).filter(|wanted| actual.replace(part, wanted) == expected)
    });
    once.chain(everywhere).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_count_of_digits_is_widened_by_itself() {
        assert_eq!(
            up_to_nine_digits(r"\\d{2}-\\d{4}\\w{3}"),
            [r"\\d{2,9}-\\d{4}\\w{3}", r"\\d{2}-\\d{4,9}\\w{3}"]
        );
    }

    #[test]
    fn a_separator_is_read_from_all_its_places() {
        assert_eq!(in_place_of(",", "a, b, c", "a,b,c").into_iter().collect::<Vec<_>>(), [", "]);
    }
}
