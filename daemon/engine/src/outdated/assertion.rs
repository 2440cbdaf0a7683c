//! Finds where a failed assertion's expected value is written.

use std::ops::Range;
use std::sync::Arc;

use aprd_syntax::tree::{ancestors, children, descendants, is_literal, without_parentheses};
use aprd_syntax::{SourceFile, TextEdit, simple_name};
use tree_sitter::Node;

use super::expectation::{Expectation, Item, Leaf};

const JUNIT: [&str; 5] =
    ["assertEquals", "assertArrayEquals", "assertIterableEquals", "assertLinesMatch", "assertSame"];
/// AssertJ's and Hamcrest's checks that pin a value down. A bound or a negation is never moved.
const EXACT: [&str; 18] = [
    "arrayContaining",
    "closeTo",
    "comparesEqualTo",
    "containsExactly",
    "containsExactlyElementsOf",
    "containsExactlyInAnyOrder",
    "containsInAnyOrder",
    "containsOnly",
    "equalTo",
    "hasMessage",
    "hasSize",
    "hasToString",
    "hasValue",
    "is",
    "isCloseTo",
    "isEqualByComparingTo",
    "isEqualTo",
    "isSameAs",
];
/// These name a part of the value, which has to stay as telling as it was.
const PARTIAL: [&str; 5] = ["contains", "containsString", "endsWith", "hasMessageContaining", "startsWith"];
const MAX_HOPS: usize = 4;

/// A line of test code on a failure's stack.
pub(super) type Frame = (Arc<SourceFile>, u32);

/// An assertion, with the expressions that say what it expects.
struct Assertion<'a> {
    expected: Vec<Node<'a>>,
    is_partial: bool,
    /// The actual value, if the assertion's message does not show it.
    untold: Option<Node<'a>>,
}

/// The statement that a frame is in.
pub(super) fn statement_at((file, line): &Frame) -> Option<Node<'_>> {
    let span = file.line_span(*line);
    let touches = |node: &Node<'_>| node.start_byte() < span.end && span.start < node.end_byte();
    let has_assertion = |node: &Node<'_>| descendants(*node).any(|inner| assertion(file, inner).is_some());
    let statements =
        descendants(file.method_at(*line).or_else(|| file.member_at(span.start.midpoint(span.end)))?)
            .filter(|node| node.kind() == "expression_statement" && touches(node));
    statements.filter(has_assertion).last()
}

/// The places that may hold the expected value of the assertion at the first frame.
pub(super) fn expectations(frames: &[Frame]) -> Vec<Expectation> {
    let Some(frame @ (file, line)) = frames.first() else { return Vec::new() };
    let span = file.line_span(*line);
    // Soft assertions fail together at the end of their method.
    let holders = match statement_at(frame) {
        Some(_) => descendants(file.root())
            .filter(|node| node.kind() == "expression_statement")
            .filter(|node| node.start_byte() < span.end && span.start < node.end_byte())
            .collect(),
        None => Vec::from_iter(file.method_at(*line)),
    };
    let mut found = Vec::new();
    for own in holders.into_iter().flat_map(descendants).filter_map(|node| assertion(file, node)) {
        let first = found.len();
        gather(&own.expected, frames, 0, &mut found);
        for expectation in &mut found[first..] {
            expectation.is_partial = own.is_partial;
        }
    }
    found
}

/// Has an assertion on `compareTo`, `equals` or `==` fail with both of its values. No line moves.
pub(super) fn probe(frame: &Frame) -> Option<[TextEdit; 2]> {
    let (file, statement) = (&frame.0, statement_at(frame)?);
    let own = assertion(file, *children(statement).first()?)?;
    let [expected, actual] =
        [own.expected[0], own.untold?].map(|node| aprd_syntax::tokenize(file.text_of(node)).join(" "));
    let report = format!(
        r#" }} catch (AssertionError aprd$) {{ throw new AssertionError("expected: <" + ({expected}) + "> but was: <" + ({actual}) + ">"); }}"#
    );
    Some([TextEdit::insert(statement.start_byte(), "try { "), TextEdit::insert(statement.end_byte(), report)])
}

fn assertion<'a>(file: &SourceFile, call: Node<'a>) -> Option<Assertion<'a>> {
    let name = file.field_text(call, "name").filter(|_| call.kind() == "method_invocation")?;
    let mut arguments = children(call.child_by_field_name("arguments")?);
    let is_old_style = file.text.contains("org.junit.Assert") || file.text.contains("junit.framework");
    let has_message_first = |values: usize| {
        is_old_style
            && (arguments.len() > values + 1
                || arguments.len() > values && file.text_of(arguments[0]).contains('"'))
    };
    if name == "assertTrue" {
        return comparison(file, *arguments.get(usize::from(has_message_first(1)))?);
    }
    if JUNIT.contains(&name) {
        let values = &arguments[usize::from(has_message_first(2))..];
        let (first, second) = (*values.first()?, *values.get(1)?);
        let is_reversed = file.text.contains("org.testng") || is_literal(second) && !is_literal(first);
        let (expected, actual) = if is_reversed { (second, first) } else { (first, second) };
        if file.field_text(actual, "name") == Some("compareTo") {
            return comparison(file, actual).filter(|_| file.text_of(expected) == "0");
        }
        return Some(Assertion { expected: vec![expected], is_partial: false, untold: None });
    }
    let is_partial = PARTIAL.contains(&name);
    if !is_partial && !EXACT.contains(&name) || !is_matcher(file, call) {
        return None;
    }
    if name.ends_with("loseTo") {
        arguments.truncate(1);
    }
    // In `is(closeTo(…))` the inner matcher says what is expected.
    let wraps_a_matcher = name == "is"
        && arguments
            .iter()
            .any(|it| it.kind() == "method_invocation" && it.child_by_field_name("object").is_none());
    (!wraps_a_matcher).then_some(Assertion { expected: arguments, is_partial, untold: None })
}

/// A link in an AssertJ chain, or a Hamcrest matcher that nothing but `is` is wrapped around.
fn is_matcher(file: &SourceFile, call: Node<'_>) -> bool {
    let name = |node| file.field_text(node, "name").unwrap_or_default();
    let mut receivers =
        std::iter::successors(call.child_by_field_name("object"), |it| it.child_by_field_name("object"));
    if receivers.any(|node| name(node).starts_with("assertThat") || name(node) == "then") {
        return true;
    }
    let mut inner = call;
    while let Some(outer) =
        inner.parent().filter(|list| children(*list).last() == Some(&inner)).and_then(|it| it.parent())
    {
        match name(outer) {
            "assertThat" => return inner.prev_named_sibling().is_some(),
            "is" => inner = outer,
            _ => break,
        }
    }
    false
}

/// Of two values that are compared, the plainer is the expected one.
fn comparison<'a>(file: &SourceFile, node: Node<'a>) -> Option<Assertion<'a>> {
    let node = without_parentheses(node);
    let part = |name| node.child_by_field_name(name);
    let (one, other) = match file.field_text(node, "operator").or(file.field_text(node, "name"))? {
        "==" if file.field_text(part("left")?, "name") == Some("compareTo") => {
            return comparison(file, part("left")?).filter(|_| file.field_text(node, "right") == Some("0"));
        }
        "==" => (part("right")?, part("left")?),
        "compareTo" | "equals" => (part("object")?, *children(part("arguments")?).first()?),
        _ => return None,
    };
    let weight = |side| {
        let calls = descendants(side).filter(|inner| inner.kind() == "method_invocation").count();
        (calls + usize::from(side.kind() == "identifier"), !descendants(side).any(is_literal))
    };
    let (expected, actual) = if weight(other) < weight(one) { (other, one) } else { (one, other) };
    Some(Assertion { expected: vec![expected], is_partial: false, untold: Some(actual) })
}

/// Adds what `parts` spell out, and then what the variables in them stand for.
fn gather(parts: &[Node<'_>], frames: &[Frame], hops: usize, found: &mut Vec<Expectation>) {
    let Some((file, _)) = frames.first().filter(|_| hops < MAX_HOPS) else { return };
    let item = |node: Node<'_>| Item {
        span: node.byte_range(),
        leaves: descendants(node).filter_map(|inner| Leaf::of(file, inner)).collect(),
    };
    let below = || parts.iter().copied().flat_map(descendants);
    let inner_lists = below().filter(|node| matches!(node.kind(), "argument_list" | "array_initializer"));
    let lists = [parts.to_vec()].into_iter().chain(inner_lists.map(children));
    found.push(Expectation::new(file, lists.map(|list| list.into_iter().map(item).collect()).collect()));

    for name in below().filter(|node| node.kind() == "identifier" && is_a_variable(*node)) {
        let Some(declaration) = sole_purpose(file, name) else { continue };
        match declaration.child_by_field_name("value") {
            Some(value) => gather(&[value], frames, hops + 1, found),
            None => gather_arguments(declaration, frames, hops + 1, found),
        }
    }
}

/// What a helper's caller passes for a parameter, or what each row of a parameterised test does.
fn gather_arguments(parameter: Node<'_>, frames: &[Frame], hops: usize, found: &mut Vec<Expectation>) {
    let file = &frames[0].0;
    let Some(method) = ancestors(parameter).nth(1).filter(|node| node.kind() == "method_declaration") else {
        return;
    };
    let index = std::iter::successors(parameter.prev_named_sibling(), Node::prev_named_sibling).count();
    let passed =
        |call: Node<'_>| children(call.child_by_field_name("arguments")?).get(index).map(Node::byte_range);
    let annotation = |name| {
        descendants(method).find(|node| {
            node.kind().ends_with("annotation")
                && file.field_text(*node, "name").map(simple_name) == Some(name)
        })
    };
    if let Some(rows) = annotation("CsvSource") {
        let cells = descendants(rows)
            .filter(|node| node.kind() == "string_literal")
            .flat_map(|row| Leaf::cells(file, row, index));
        found.extend(cells.map(|cell| {
            Expectation::new(file, vec![vec![Item { span: cell.span.clone(), leaves: vec![cell] }]])
        }));
        return;
    }
    let (frames, spans): (&[Frame], Vec<Range<usize>>) = match frames.get(1) {
        _ if annotation("MethodSource").is_some() => {
            let is_row = |node: &Node<'_>| {
                ["Arguments.of(", "Arguments.arguments(", "arguments("]
                    .iter()
                    .any(|it| file.text_of(*node).starts_with(it))
            };
            (frames, descendants(file.root()).filter(is_row).filter_map(passed).collect())
        }
        Some((caller, line)) => {
            let is_the_call = |node: &Node<'_>| {
                caller.field_text(*node, "name") == file.field_text(method, "name")
                    && (caller.line_of(node.start_byte())..=caller.line_of(node.end_byte())).contains(line)
            };
            (&frames[1..], descendants(caller.root()).filter(is_the_call).filter_map(passed).collect())
        }
        None => return,
    };
    for span in spans {
        gather(&[frames[0].0.node_at(&span)], frames, hops, found);
    }
}

fn is_a_variable(name: Node<'_>) -> bool {
    name.parent()
        .is_some_and(|parent| ["name", "field"].iter().all(|it| parent.child_by_field_name(it) != Some(name)))
}

/// The declaration of a variable that is used for nothing but expected values. Any other may be an input too.
fn sole_purpose<'a>(file: &SourceFile, name: Node<'a>) -> Option<Node<'a>> {
    let text = file.text_of(name);
    let declares = |node: &Node<'_>| {
        matches!(node.kind(), "variable_declarator" | "formal_parameter")
            && file.field_text(*node, "name") == Some(text)
    };
    let is_field = |node: &Node<'_>| node.parent().is_some_and(|it| it.kind() == "field_declaration");
    let (method, root) =
        (ancestors(name).find(|node| node.kind() == "method_declaration"), ancestors(name).last()?);
    let (scope, declaration) = match method.and_then(|method| descendants(method).find(declares)) {
        Some(local) => (method?, local),
        None => (root, descendants(root).filter(declares).find(is_field)?),
    };
    let is_expected = |used: Node<'_>| {
        let mut around =
            ancestors(used).filter_map(|outer| assertion(file, outer)).flat_map(|it| it.expected);
        around.any(|part| part.byte_range().contains(&used.start_byte()))
    };
    let mut uses = descendants(scope)
        .filter(|node| node.kind() == "identifier" && file.text_of(*node) == text && is_a_variable(*node));
    uses.all(is_expected).then_some(declaration)
}
