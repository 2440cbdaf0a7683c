//! Edits that no programmer would make. They may pass every test, and are never offered as a patch.

use aprd_api::{Warning, WarningKind};
use aprd_syntax::tree::{
    ancestors, children, condition_of, descendants, is_jump, is_literal, is_loop, without_parentheses,
};
use aprd_syntax::{FileEdit, SourceFile};
use tree_sitter::Node;

use crate::localize::FailureInfo;

/// Two equal objects of these types need not be the same one.
const VALUE_TYPES: [&str; 22] = [
    "String",
    "CharSequence",
    "Integer",
    "Long",
    "Short",
    "Character",
    "Double",
    "Float",
    "BigDecimal",
    "BigInteger",
    "LocalDate",
    "LocalTime",
    "LocalDateTime",
    "Instant",
    "Duration",
    "YearMonth",
    "UUID",
    "Path",
    "Optional",
    "List",
    "Set",
    "Map",
];
const BOXES: [&str; 6] = ["Integer", "Long", "Short", "Character", "Double", "Float"];
/// In the JDK, none of these methods changes anything.
const QUERIES: &str = "substring subSequence charAt indexOf lastIndexOf length size isEmpty contains containsKey equals
    compareTo startsWith endsWith toString trim strip toLowerCase toUpperCase concat repeat stream keySet values entrySet";
/// A right patch returns these all the time.
const EVERYDAY_VALUES: [&str; 5] = ["", "0", "1", "0.0", "0L"];

type Rule = fn(Node<'_>, &SourceFile, &FailureInfo) -> bool;

const RULES: [(Rule, WarningKind, &str); 11] = [
    (has_twin_operands, WarningKind::Nonsense, "It combines a value with itself, to no purpose."),
    (
        compares_by_identity,
        WarningKind::Nonsense,
        "It compares values by identity, so equal ones may differ.",
    ),
    (
        is_a_loop_that_cannot_repeat,
        WarningKind::Nonsense,
        "It leaves a loop that cannot run, or cannot repeat.",
    ),
    (
        breaks_at_the_first_hit,
        WarningKind::Nonsense,
        "It stops a loop that gathers results at the first one.",
    ),
    (prints_a_wrapper, WarningKind::Nonsense, "It wraps a value only to join the wrapper to a string."),
    (drops_a_result, WarningKind::Nonsense, "It calls a method that only gives a result, and drops that."),
    (only_throws, WarningKind::Nonsense, "It leaves a method that does nothing but throw."),
    (
        jumps_out_of_finally,
        WarningKind::Nonsense,
        "It jumps out of a `finally`, which swallows every exception.",
    ),
    (uses_a_hash_code, WarningKind::Nonsense, "It uses a hash code as if it were a value."),
    (
        returns_the_expected_value,
        WarningKind::TestLiteral,
        "It returns a copy of the value that the test expects.",
    ),
    (
        is_a_constant_condition,
        WarningKind::ConstantCondition,
        "It makes a condition constant, which switches code on or off.",
    ),
];

/// A warning for each rule that the edited members break more often than they did.
pub(super) fn about(edit: &FileEdit, failure: &FailureInfo) -> Vec<Warning> {
    let (before, after) = (&*edit.file, SourceFile::of(&edit.text()));
    let lines = edit.lines();
    let member = |offset: usize| before.member_at(offset).map_or(lines.clone(), |member| member.byte_range());
    let start = member(lines.start).start.min(lines.start);
    let tail = before.text.len() - member(lines.end).end.max(lines.end);
    let count = |rule: Rule, file: &SourceFile| {
        // An added import has moved the members down, and adds nothing that a rule sees.
        let span = start..file.text.len() - tail;
        let is_inside = |node: &Node<'_>| span.start <= node.start_byte() && node.end_byte() <= span.end;
        descendants(file.node_at(&span)).filter(is_inside).filter(|node| rule(*node, file, failure)).count()
    };
    let broken = RULES.into_iter().filter(|(rule, ..)| count(*rule, &after) > count(*rule, before));
    broken.map(|(_, kind, text)| Warning { kind, text: text.to_owned() }).collect()
}

fn binary<'a>(node: Node<'a>, file: &'a SourceFile) -> Option<(Node<'a>, &'a str, Node<'a>)> {
    let side = |name| node.child_by_field_name(name).map(without_parentheses);
    matches!(node.kind(), "binary_expression" | "assignment_expression")
        .then(|| Some((side("left")?, file.field_text(node, "operator")?, side("right")?)))?
}

/// `x - x`, `x = x`, `x.equals(x)` and `max(x, x)`. A sum or a square of `x` has a meaning.
fn has_twin_operands(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let are_twins = |one: Node<'_>, other: Node<'_>| {
        // Two calls of `next()` differ.
        let may_move_on = file
            .identifiers(one)
            .any(|name| ["next", "read", "pop", "poll"].iter().any(|it| name.starts_with(it)));
        file.text_of(one) == file.text_of(other) && !may_move_on
    };
    if let Some((left, operator, right)) = binary(node, file) {
        return !["+", "*", "+=", "*=", "<<"].contains(&operator) && are_twins(left, right);
    }
    let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
    match (file.field_text(node, "name"), node.child_by_field_name("object"), &arguments[..]) {
        (Some("min" | "max" | "compare" | "equals" | "between"), _, [one, other]) => are_twins(*one, *other),
        (
            Some(
                "equals" | "equalsIgnoreCase" | "compareTo" | "subtract" | "minus" | "divide" | "min" | "max"
                | "isBefore" | "isAfter",
            ),
            Some(receiver),
            [only, ..],
        ) => are_twins(receiver, *only),
        _ => false,
    }
}

fn compares_by_identity(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let Some((left, "==" | "!=", right)) = binary(node, file) else { return false };
    if [left, right].iter().any(|side| side.kind() == "null_literal") {
        return false;
    }
    let types = [left, right].map(|side| match side.kind() {
        "string_literal" => Some("String"),
        _ => declared_type(side, file).filter(|name| VALUE_TYPES.contains(name)),
    });
    // A box is unboxed beside a number.
    types.iter().all(Option::is_some) || types.iter().flatten().any(|name| !BOXES.contains(name))
}

/// Of a variable, a field or a method of this file, without its type arguments. The nearest declaration counts.
fn declared_type<'a>(expression: Node<'a>, file: &'a SourceFile) -> Option<&'a str> {
    let name = match expression.kind() {
        "identifier" => file.text_of(expression),
        "field_access" => file.field_text(expression, "field")?,
        "method_invocation" if expression.child_by_field_name("object").is_none() => {
            file.field_text(expression, "name")?
        }
        _ => return None,
    };
    let type_if_it_declares = |node: Node<'a>| {
        let declaration = if node.kind() == "variable_declarator" { node.parent()? } else { node };
        let written =
            file.field_text(declaration, "type").filter(|_| file.field_text(node, "name") == Some(name))?;
        written.split('<').next().filter(|_| !written.ends_with(']'))
    };
    let member = file.member_at(expression.start_byte()).filter(|_| expression.kind() == "identifier");
    member.into_iter().chain([file.root()]).flat_map(descendants).find_map(type_if_it_declares)
}

/// Its body ends in a jump out, or its counter starts past its bound or moves away from it.
fn is_a_loop_that_cannot_repeat(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let Some(body) = node.child_by_field_name("body").filter(|_| is_loop(node)) else { return false };
    let statements = if body.kind() == "block" { children(body) } else { vec![body] };
    let may_continue = descendants(body).any(|inner| inner.kind() == "continue_statement");
    if !may_continue && statements.last().is_some_and(|last| is_jump(*last)) {
        return true;
    }
    let Some((counter, operator, bound)) = condition_of(node).and_then(|test| binary(test, file)) else {
        return false;
    };
    let counter = file.text_of(counter);
    let mut declared = node.child_by_field_name("init").into_iter().flat_map(children);
    let start = declared.find(|part| file.field_text(*part, "name") == Some(counter));
    let number = |text: &str| text.parse::<i64>().ok();
    let start = start.and_then(|start| number(file.field_text(start, "value")?));
    let update: String = file.field_text(node, "update").unwrap_or_default().split_whitespace().collect();
    let moves = |step: &str| [format!("{counter}{step}"), format!("{step}{counter}")].contains(&update);
    match (start, operator, number(file.text_of(bound))) {
        (Some(start), "<", Some(bound)) if start >= bound => true,
        (Some(start), "<=", Some(bound)) if start > bound => true,
        (Some(_), "==", _) => true,
        (_, "<" | "<=", _) => moves("--"),
        (_, ">" | ">=", _) => moves("++"),
        _ => false,
    }
}

/// A search may stop at its first hit, and a sum or a list of all hits may not.
fn breaks_at_the_first_hit(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let is_left = |outer: &Node<'_>| is_loop(*outer) || outer.kind() == "switch_block";
    if node.kind() != "break_statement" || !ancestors(node).find(is_left).is_some_and(is_loop) {
        return false;
    }
    let gathers = |step: Node<'_>| match step.kind() {
        "update_expression" => true,
        "assignment_expression" => file.field_text(step, "operator") == Some("+="),
        "method_invocation" => {
            matches!(
                file.field_text(step, "name"),
                Some("add" | "addAll" | "append" | "put" | "merge" | "plus")
            )
        }
        _ => false,
    };
    let before = node.prev_named_sibling().filter(|before| before.kind() == "expression_statement");
    before.is_some_and(|before| descendants(before).any(gathers))
}

/// `"a" + Optional.of(b)` compiles, and gives a string that nobody wants.
fn prints_a_wrapper(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let is_wrapper = |side: Node<'_>| {
        matches!(file.field_text(side, "object"), Some("Optional" | "Stream" | "List" | "Set"))
            && matches!(file.field_text(side, "name"), Some("of" | "ofNullable"))
    };
    matches!(binary(node, file), Some((left, "+" | "+=", right)) if is_wrapper(left) || is_wrapper(right))
}

/// It fits wherever an `int` or a key does. Only code that hashes has a use for it.
fn uses_a_hash_code(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let is_about_hashing = |member: Node<'_>| {
        file.identifiers(member).any(|name| name != "hashCode" && name.to_lowercase().contains("hash"))
            || file.field_text(member, "name") == Some("hashCode")
    };
    node.kind() == "identifier"
        && file.text_of(node) == "hashCode"
        && !file.member_at(node.start_byte()).is_some_and(is_about_hashing)
}

/// In the place of a call that does something, it is a deletion in disguise.
fn drops_a_result(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let is_dropped = node.kind() == "method_invocation"
        && node.child_by_field_name("object").is_some()
        && node.parent().is_some_and(|statement| {
            statement.kind() == "expression_statement"
                && statement.parent().is_some_and(|it| it.kind() != "switch_rule")
        });
    is_dropped
        && file.field_text(node, "name").is_some_and(|name| QUERIES.split_whitespace().any(|it| it == name))
}

/// A placeholder that throws what a test waits for is still a placeholder.
fn only_throws(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let body = node.child_by_field_name("body").filter(|_| node.kind() == "method_declaration");
    matches!(&body.map(children).unwrap_or_default()[..], [only]
        if only.kind() == "throw_statement" && !file.text_of(*only).contains("Unsupported"))
}

fn jumps_out_of_finally(node: Node<'_>, _: &SourceFile, _: &FailureInfo) -> bool {
    let is_end = |outer: &Node<'_>| {
        matches!(outer.kind(), "finally_clause" | "lambda_expression" | "method_declaration")
            || node.kind() != "return_statement" && (is_loop(*outer) || outer.kind() == "switch_expression")
    };
    matches!(node.kind(), "return_statement" | "break_statement" | "continue_statement")
        && ancestors(node).find(is_end).is_some_and(|outer| outer.kind() == "finally_clause")
}

fn returns_the_expected_value(node: Node<'_>, file: &SourceFile, failure: &FailureInfo) -> bool {
    // One wrong constant in the place of another leaves the count as it was.
    let is_returned = |literal: &Node<'_>| {
        let mut outer = ancestors(*literal)
            .skip_while(|it| matches!(it.kind(), "ternary_expression" | "parenthesized_expression"));
        outer.next().is_some_and(|outer| outer.kind() == "return_statement")
    };
    let is_expected = |text: &str| {
        let value = text.trim_matches(['"', '\'']);
        !EVERYDAY_VALUES.contains(&value)
            && failure.mismatches.iter().any(|(expected, actual)| {
                let is_one_of_the_two = |side: &String| side.trim_matches('"') == value;
                is_one_of_the_two(expected) || is_one_of_the_two(actual)
            })
    };
    is_literal(node) && is_returned(&node) && is_expected(file.text_of(node))
}

fn is_a_constant_condition(node: Node<'_>, file: &SourceFile, _: &FailureInfo) -> bool {
    let is_truth = |node: Node<'_>| matches!(node.kind(), "true" | "false");
    let asks_for_a_negative_size = |clause| {
        matches!(binary(clause, file), Some((size, "<" | ">=", bound))
            if file.text_of(bound) == "0" && [".length", ".length()", ".size()"].iter().any(|it| file.text_of(size).ends_with(it)))
    };
    match binary(node, file) {
        Some((left, "&&" | "||", right)) => {
            [left, right].into_iter().any(|clause| is_truth(clause) || asks_for_a_negative_size(clause))
                || negates(left, right, file)
                || negates(right, left, file)
        }
        Some((left, "==" | "!=" | "<" | "<=" | ">" | ">=", right)) => is_literal(left) && is_literal(right),
        // `while (true)` is an idiom.
        _ => {
            condition_of(node).is_some_and(|test| test.kind() == "false" || is_truth(test) && !is_loop(node))
        }
    }
}

/// `!a` against `a`, and `a != b` against `a == b`.
fn negates(one: Node<'_>, other: Node<'_>, file: &SourceFile) -> bool {
    let is_same = |one: Node<'_>, other: Node<'_>| file.text_of(one) == file.text_of(other);
    match (binary(one, file), binary(other, file)) {
        (Some((a, first, b)), Some((c, second, d))) => {
            matches!((first, second), ("!=", "==") | ("<", ">=") | (">", "<="))
                && is_same(a, c)
                && is_same(b, d)
        }
        _ => {
            let operand = one.child_by_field_name("operand").map(without_parentheses);
            file.field_text(one, "operator") == Some("!") && operand.is_some_and(|it| is_same(it, other))
        }
    }
}

#[cfg(test)]
mod tests {
    use aprd_syntax::TextEdit;

    use super::*;

    const SOURCE: &str = "class A {
  String title;
  int f(int a, Integer box, Integer limit, String name, List<Integer> all) {
    int sum = a - 7;
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) > a) {
        sum += i;
      }
      if (name.equals(title)) {
        sum = i;
      }
    }
    if (all.size() == 3) {
      return 41;
    }
    return sum;
  }
  int g() {
    throw new UnsupportedOperationException();
  }
}";

    fn warning(old: &str, new: &str) -> Option<String> {
        let at = SOURCE.find(old).unwrap();
        let edit = TextEdit { range: at..at + old.len(), text: new.into() };
        let failure = FailureInfo { mismatches: vec![("42".into(), "41".into())], ..FailureInfo::default() };
        about(&FileEdit::new(&SourceFile::of(SOURCE), vec![edit]), &failure).pop().map(|warning| warning.text)
    }

    #[test]
    fn each_kind_of_nonsense_is_named() {
        for (old, new, named) in [
            ("a - 7", "a - a", "with itself"),
            ("a - 7", "Math.max(a, a)", "with itself"),
            ("name.equals(title)", "name.equals(name)", "with itself"),
            ("name.equals(title)", "name == title", "identity"),
            ("name.equals(title)", "this.title != \"x\"", "identity"),
            ("all.size() == 3", "box == limit", "identity"),
            ("i < all.size()", "i > all.size()", "cannot run"),
            ("i < all.size()", "i < 0", "cannot run"),
            ("i++", "i--", "cannot run"),
            ("sum = i;\n      }", "sum = i;\n      }\n      break;", "cannot repeat"),
            ("sum += i;", "sum += i; break;", "first one"),
            ("equals(title)", "equals(title + Optional.of(a))", "wrapper"),
            ("a - 7", "a - name.hashCode()", "hash code"),
            ("sum = i;", "name.substring(i);", "drops that"),
            ("return sum;", "try { sum++; } finally { return sum; }", "finally"),
            ("sum = i;", "try { sum = i; } finally { continue; }", "finally"),
            ("UnsupportedOperation", "IllegalState", "nothing but throw"),
            ("return sum;", "if (a % 2 == 0) { return 42; } return sum;", "copy"),
            ("return sum;", "return a > 1 ? 42 : sum;", "copy"),
            ("all.size() == 3", "false", "constant"),
            ("all.size() == 3", "a > 1 || name.length() < 0", "constant"),
            ("all.size() == 3", "all.size() == 3 || true", "constant"),
            ("all.size() == 3", "name == null || name != null", "constant"),
            ("all.size() == 3", "a >= 1 && a < 1", "constant"),
            ("all.size() == 3", "!(a > 1) || a > 1", "constant"),
        ] {
            let text = warning(old, new).unwrap_or_default();
            assert!(text.contains(named), "{new}: {text:?}");
        }
    }

    #[test]
    fn their_honest_neighbours_are_not() {
        for (old, new) in [
            ("a - 7", "a * a"),
            ("name.equals(title)", "name == null"),
            ("all.size() == 3", "box == a"),
            ("all.size() == 3", "a < 0 || name.length() > 0"),
            ("all.size() == 3", "a < 1 || a > 1"),
            ("all.size() == 3", "name == null || title != null"),
            ("all.size() == 3", "all.size() == 3 || name.length() == 0"),
            ("all.size() == 3", "name.trim().length() > 2"),
            ("i < all.size()", "i <= all.size()"),
            ("sum = i;", "sum = i; break;"),
            ("equals(title)", "equals(title + Optional.of(a).orElse(0))"),
            ("String title;", "String title; public int hashCode() { return title.hashCode(); }"),
            ("return 41;", "return 42;"),
            ("return sum;", "try { return sum; } finally { all.removeIf(x -> { return x > a; }); }"),
            ("sum = i;", "all.remove(name.length());"),
            ("a - 7", "switch (a) { default -> all.size(); }"),
            ("return 41;", "throw new IllegalStateException();"),
            ("return sum;", "if (a < 0) { return 0; } return sum;"),
        ] {
            assert_eq!(warning(old, new), None, "{new}");
        }
    }

    #[test]
    fn any_edit_can_be_looked_at_and_one_that_only_adds_space_breaks_no_rule() {
        let (mut random, file) = (fastrand::Rng::with_seed(3), SourceFile::of(SOURCE));
        for _ in 0..300 {
            let start = random.usize(..SOURCE.len());
            let range = start..random.usize(start..=SOURCE.len().min(start + 40));
            let text = random.choice(["", "a", "} {", "break;", "\"", "é"]).unwrap().to_owned();
            about(&FileEdit::new(&file, vec![TextEdit { range, text }]), &FailureInfo::default());
            let space = TextEdit::insert(SOURCE[start..].find(' ').map_or(0, |at| start + at), "  ");
            assert!(about(&FileEdit::new(&file, vec![space]), &FailureInfo::default()).is_empty());
        }
    }
}
