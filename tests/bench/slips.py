"""The slips that can be seeded into the new part of a changed method."""

import difflib
from collections.abc import Iterator

from tree_sitter import Node

import java

# The span to replace, and what takes its place.
Slip = tuple[int, int, bytes]

OPERATORS = {
    "<": ["<=", ">"],
    "<=": ["<", ">="],
    ">": [">=", "<"],
    ">=": [">", "<="],
    "==": ["!="],
    "!=": ["=="],
    "&&": ["||"],
    "||": ["&&"],
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["%"],
    "+=": ["=", "-="],
    "-=": ["+="],
    "++": ["--"],
    "--": ["++"],
}


def by_kind(source: bytes, later: java.Method, earlier: java.Method) -> dict[str, list[Slip]]:
    """Each is on a line that the change wrote. Whether it compiles is for javac to say."""
    steps = difflib.SequenceMatcher(None, earlier.words, later.words, autojunk=False).get_opcodes()
    written = {line for tag, _, _, c, d in steps if tag != "equal" for _, line in later.tokens[c:d]}
    root = java.PARSER.parse(source).root_node
    body = root.descendant_for_byte_range(later.end - 1, later.end)
    assert body and body.parent and body.parent.parent
    declared = ("formal_parameter", "variable_declarator")
    variables = _names(body.parent.parent, declared)
    variables += [
        name
        for field in _below(root)
        if field.type == "field_declaration"
        for name in _names(field, declared)
    ]
    methods = _names(root, ("method_invocation",))
    slips: dict[str, list[Slip]] = {}
    for node in _below(body.parent):
        if node.start_point[0] + 1 in written:
            for kind, target, text in _at(node, variables, methods):
                slips.setdefault(kind, []).append((target.start_byte, target.end_byte, text))
    return slips


def _at(node: Node, variables: list[bytes], methods: list[bytes]) -> Iterator[tuple[str, Node, bytes]]:
    text, parts, parent = _text(node), node.named_children, node.parent
    assert parent
    if node.type in ("binary_expression", "assignment_expression", "update_expression"):
        operator = next(child for child in node.children if not child.is_named)
        yield from (("operator", operator, other.encode()) for other in OPERATORS.get(operator.type, []))
        if operator.type in ("&&", "||"):
            yield from (("clause", node, _text(side)) for side in parts)
    if node.type == "unary_expression" and text.startswith(b"!"):
        yield "negation", node, text[1:]
    if node.type == "method_invocation" and parent.type == "parenthesized_expression":
        yield "negation", node, b"!" + text
    if node.type == "decimal_integer_literal" and text.isdigit():
        yield from (("literal", node, b"%d" % (int(text) + step)) for step in (1, -1))
    if node.type in ("true", "false"):
        yield "literal", node, b"false" if node.type == "true" else b"true"
    if node.type in ("identifier", "method_invocation", "field_access") and parent.type in (
        "argument_list",
        "return_statement",
    ):
        yield from (("off by one", node, text + step) for step in (b" + 1", b" - 1"))
    if node.type == "identifier" and parent.child_by_field_name("name") != node:
        yield from (("variable", node, other) for other in variables if text in variables and other != text)
    elif node.type == "identifier" and parent.type == "method_invocation":
        yield from (("method", node, other) for other in difflib.get_close_matches(text, methods, 4)[1:])
    if node.type == "argument_list" and len(parts) == 2 and _text(parts[0]) != _text(parts[1]):
        yield "arguments", node, b"(%s, %s)" % (_text(parts[1]), _text(parts[0]))
    is_guard = node.type == "if_statement" and not node.child_by_field_name("alternative")
    if parent.type == "block" and (node.type == "expression_statement" or is_guard):
        yield "statement", node, b""


def _below(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _below(child)


def _names(node: Node, kinds: tuple[str, ...]) -> list[bytes]:
    names = (part.child_by_field_name("name") for part in _below(node) if part.type in kinds)
    return sorted({_text(name) for name in names if name})


def _text(node: Node) -> bytes:
    return node.text or b""
