//! Operators, bounds, casts, arguments, and the null-safe forms of calls.

use aprd_syntax::tree::{ancestors, children, descendants, is_literal, without_parentheses};
use tree_sitter::Node;

use super::TemplateContext;
use crate::generate::mutation::IMPORTABLE;

/// Each operator, what it is most often mistaken for, and what else.
const OPERATORS: [(&str, &str, &str); 27] = [
    ("<", "<=", "> >= != =="),
    ("<=", "<", ">= > == !="),
    (">", ">=", "< <= != =="),
    (">=", ">", "<= < == !="),
    ("==", "!=", "<= >= < >"),
    ("!=", "==", "< > <= >="),
    ("&&", "||", ""),
    ("||", "&&", ""),
    ("+", "-", "* /"),
    ("-", "+", "* / %"),
    ("*", "/", "+ -"),
    ("/", "*", "% -"),
    ("%", "/", "* -"),
    ("&", "|", "^"),
    ("|", "&", "^"),
    ("^", "|", "&"),
    ("<<", ">>", ">>>"),
    (">>", ">>>", "<<"),
    (">>>", ">>", "<<"),
    ("+=", "-=", "= *="),
    ("-=", "+=", "="),
    ("*=", "/=", "+= ="),
    ("/=", "*=", "%="),
    ("|=", "&=", "= ^="),
    ("&=", "|=", "="),
    ("++", "--", ""),
    ("--", "++", ""),
];
const MAX_GUARDED: usize = 4;
const WIDER: [(&str, &str); 5] =
    [("int", "long"), ("int", "double"), ("float", "double"), ("short", "int"), ("byte", "int")];

pub(super) fn is_operator(token: &str) -> bool {
    OPERATORS.iter().any(|(known, ..)| *known == token)
}

fn is_whole_number(type_name: &str) -> bool {
    matches!(type_name, "int" | "long")
}

fn is_number(type_name: &str) -> bool {
    matches!(type_name, "int" | "long" | "short" | "byte" | "char" | "float" | "double")
}

pub(super) fn is_object(type_name: &str) -> bool {
    !is_number(type_name) && !matches!(type_name, "" | "boolean" | "void" | "<nulltype>")
}

/// Whether a looser expression in its place would need parentheses.
fn is_operand(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "method_invocation" | "field_access" | "binary_expression" | "unary_expression"
        | "cast_expression" => true,
        "ternary_expression" => parent.child_by_field_name("condition") == Some(node),
        _ => false,
    })
}

pub(super) fn is_read(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "assignment_expression" => parent.child_by_field_name("left") != Some(node),
        kind => !matches!(kind, "expression_statement" | "update_expression"),
    })
}

impl TemplateContext<'_> {
    pub(super) fn vary_expression(&mut self, node: Node<'_>) {
        let field = |name| node.child_by_field_name(name);
        match (node.kind(), &children(node)[..]) {
            ("binary_expression", &[left, right]) => self.vary_binary(node, left, right),
            ("unary_expression", &[operand]) => self.replace(
                node,
                self.text(operand),
                if self.type_of(node) == "boolean" { -3.0 } else { -4.0 },
            ),
            ("update_expression", &[operand]) if is_read(node) => {
                let (name, operator) = (self.text(operand), self.text(node).replace(self.text(operand), ""));
                for text in [format!("{name}{operator}"), format!("{operator}{name}")] {
                    self.replace(node, text, -4.0);
                }
            }
            ("assignment_expression", &[left, _]) if self.file.field_text(node, "operator") == Some("=") => {
                let others = match self.type_of(left) {
                    "boolean" => &["|=", "&="][..],
                    "java.lang.String" => &["+="],
                    name if is_number(name) => &["+=", "-="],
                    _ => &[],
                };
                if let Some(old) = field("operator") {
                    for new in others {
                        self.replace(old, *new, -4.5);
                    }
                }
            }
            ("ternary_expression", &[_, yes, no]) => self.swap(yes, no, -4.0),
            ("cast_expression", &[_, value]) => self.vary_cast(node, value),
            ("method_invocation", _) => self.vary_call(node),
            ("argument_list", arguments) => self.vary_arguments(node, arguments),
            ("integral_type" | "floating_point_type", _) => {
                let old = self.text(node);
                WIDER
                    .iter()
                    .filter(|(narrow, _)| *narrow == old)
                    .for_each(|(_, wide)| self.replace(node, *wide, -5.0));
            }
            ("break_statement", []) => self.replace(node, "continue;", -4.5),
            ("continue_statement", []) => self.replace(node, "break;", -4.5),
            ("catch_type", _) => {
                for class in
                    self.failure.thrown.iter().map(|class| self.class_name(class)).collect::<Vec<_>>()
                {
                    self.replace(node, format!("{} | {class}", self.text(node)), -4.5);
                    self.replace(node, class, -5.5);
                }
            }
            ("throw_statement", &[thrown]) => {
                self.return_instead(node);
                for class in &self.failure.exceptions {
                    thrown
                        .child_by_field_name("type")
                        .into_iter()
                        .for_each(|old| self.replace(old, self.class_name(class), -3.0));
                }
            }
            _ => {}
        }
        if matches!(node.kind(), "binary_expression" | "assignment_expression" | "update_expression") {
            self.vary_operator(node);
        }
        if is_read(node) && !is_literal(node) {
            self.vary_value(node);
            self.guard_several(node);
        }
    }

    fn vary_operator(&mut self, node: Node<'_>) {
        let Some(operator) = node.children(&mut node.walk()).find(|child| !child.is_named()) else { return };
        let Some((_, likeliest, others)) = OPERATORS.iter().find(|(known, ..)| *known == self.text(operator))
        else {
            return;
        };
        let operands: Vec<_> = children(node).into_iter().map(|operand| self.type_of(operand)).collect();
        if self.type_of(node) == "java.lang.String" {
            return self.replace(operator, self.text(operator).replace("+=", "="), -4.5);
        }
        let is_bound = likeliest.starts_with(['<', '>']) && self.type_of(node) == "boolean";
        self.replace(operator, *likeliest, if is_bound { -2.5 } else { -3.0 });
        if operands.iter().all(|name| is_number(name)) || self.type_of(node) != "boolean" {
            others
                .split_whitespace()
                .zip(0..)
                .for_each(|(other, rank)| self.replace(operator, other, -4.2 - 0.4 * f64::from(rank)));
        }
    }

    fn vary_binary(&mut self, node: Node<'_>, left: Node<'_>, right: Node<'_>) {
        let (operator, own) =
            (self.file.field_text(node, "operator").unwrap_or_default(), self.type_of(node));
        let (a, b) = (self.text(left), self.text(right));
        for (kept, dropped) in [(left, right), (right, left)] {
            if self.type_of(kept) == own && !is_literal(kept) {
                self.replace(node, self.text(kept), if self.text(dropped) == "1" { -2.5 } else { -5.5 });
            }
        }
        if matches!(operator, "-" | "/" | "%") || own == "java.lang.String" {
            self.swap(left, right, -4.5);
        }
        let is_undefined = self.failure.has_thrown("ArithmeticException")
            || self
                .failure
                .mismatches
                .iter()
                .any(|(_, actual)| actual.contains("NaN") || actual.contains("Infinity"));
        if matches!(operator, "/" | "%") && is_undefined && !is_literal(right) {
            self.guard_divisor(node, right);
        }
        let whole = is_whole_number(self.type_of(left)) && is_whole_number(self.type_of(right));
        match operator {
            "==" | "!=" if is_object(self.type_of(left)) && is_object(self.type_of(right)) => {
                let not = if operator == "!=" { "!" } else { "" };
                self.replace(node, format!("{not}{}.equals({b})", self.enclosed(left)), -2.5);
                self.replace(node, format!("{not}Objects.equals({a}, {b})"), -3.2);
            }
            "/" if whole => {
                self.replace(left, format!("(double) {}", self.enclosed(left)), -3.5);
                self.replace(left, format!("({a} + {b} - 1)"), -5.5);
                self.replace(node, format!("Math.floorDiv({a}, {b})"), -6.0);
            }
            "%" if whole => self.replace(node, format!("Math.floorMod({a}, {b})"), -4.5),
            "*" | "+" | "-" | "<<" if own == "int" && left.kind() != "binary_expression" => {
                self.replace(left, format!("(long) {a}"), -4.5);
            }
            _ => {}
        }
        // Parentheses that were forgotten.
        if let ("binary_expression", [first, second]) = (right.kind(), &children(right)[..]) {
            let rest = &self.file.text[first.end_byte()..second.end_byte()];
            self.replace(node, format!("({a} {operator} {}){rest}", self.text(*first)), -5.0);
        }
        if let ("binary_expression", [first, second]) = (left.kind(), &children(left)[..])
            && self.file.field_text(left, "operator") != Some(operator)
        {
            let start = &self.file.text[first.start_byte()..second.start_byte()];
            self.replace(node, format!("{start}({} {operator} {b})", self.text(*second)), -5.0);
        }
    }

    /// At the division, and around the whole result that it is part of.
    fn guard_divisor(&mut self, division: Node<'_>, divisor: Node<'_>) {
        let divisor = without_parentheses(if divisor.kind() == "cast_expression" {
            children(divisor)[1]
        } else {
            divisor
        });
        let whole = ancestors(division)
            .take_while(|it| !it.kind().ends_with("statement") && !it.kind().starts_with("variable_"))
            .last();
        let expected = self.failure.mismatches.iter().map(|(expected, _)| expected.as_str());
        let results: Vec<&str> = ["0"]
            .into_iter()
            .chain(expected.filter(|it| it.parse::<f64>().is_ok_and(|it| it != 0.0)))
            .collect();
        for node in [division].into_iter().chain(whole.filter(|it| is_number(self.type_of(*it)))) {
            for (result, prior) in results.iter().zip([-2.8, -4.5]) {
                self.replace_loosely(
                    node,
                    &format!("{} == 0 ? {result} : {}", self.text(divisor), self.text(node)),
                    true,
                    prior,
                );
            }
        }
    }

    /// Where several variables may be null, a check of one mends only some of the tests.
    fn guard_several(&mut self, node: Node<'_>) {
        if self.type_of(node) != "boolean" || !self.failure.has_thrown("NullPointerException") {
            return;
        }
        let mut names: Vec<&str> = Vec::new();
        for used in descendants(node).filter(|it| it.kind() == "identifier" && is_object(self.type_of(*it))) {
            names.extend(
                Some(self.text(used))
                    .filter(|name| !names.contains(name) && name.starts_with(char::is_lowercase)),
            );
        }
        if (2..=MAX_GUARDED).contains(&names.len()) {
            let all = |check: &str| names.iter().map(|name| format!("{name} {check} ")).collect::<String>();
            self.replace_loosely(node, &(all("!= null &&") + &self.enclosed(node)), true, -3.5);
            self.replace_loosely(node, &(all("== null ||") + self.text(node)), true, -4.5);
        }
    }

    fn vary_cast(&mut self, node: Node<'_>, value: Node<'_>) {
        self.replace(node, self.text(value), -5.0);
        let inner = without_parentheses(value);
        if is_whole_number(self.type_of(node)) && matches!(self.type_of(value), "double" | "float") {
            for rounding in ["round", "ceil", "floor"] {
                self.replace(value, format!("Math.{rounding}({})", self.text(inner)), -5.0);
            }
        }
        if inner.kind() == "binary_expression" {
            self.replace(value, self.text(inner), -4.0);
        }
    }

    fn vary_call(&mut self, node: Node<'_>) {
        let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        let (receiver, own) = (node.child_by_field_name("object"), self.type_of(node));
        for part in receiver.iter().chain(&arguments).filter(|_| is_read(node)) {
            if self.type_of(*part) == own && !is_literal(*part) {
                self.replace_loosely(node, self.text(*part), part.kind() == "binary_expression", -5.5);
            }
        }
        let Some(receiver) = receiver.filter(|receiver| is_object(self.type_of(*receiver))) else { return };
        let (object, call) = (self.text(receiver), self.text(node));
        let met_null = self.failure.has_thrown("NullPointerException");
        if let (Some("equals"), [other]) = (self.file.field_text(node, "name"), &arguments[..]) {
            self.replace(
                node,
                format!("Objects.equals({object}, {})", self.text(*other)),
                if met_null { -3.0 } else { -7.0 },
            );
            self.replace(
                node,
                format!("{}.equals({object})", self.enclosed(*other)),
                if met_null { -3.2 } else { -7.0 },
            );
            self.replace_loosely(node, &format!("{object} == {}", self.text(*other)), true, -6.5);
        }
        if met_null && is_read(node) && matches!(receiver.kind(), "identifier" | "field_access") {
            let forms = match own {
                "boolean" => {
                    vec![format!("{object} != null && {call}"), format!("{object} == null || {call}")]
                }
                "java.lang.String" => vec![
                    format!("{object} == null ? null : {call}"),
                    format!("{object} == null ? \"\" : {call}"),
                ],
                _ => {
                    vec![format!("{object} == null ? {} : {call}", if is_number(own) { "0" } else { "null" })]
                }
            };
            for form in &forms {
                self.replace_loosely(node, form, true, -5.5);
            }
        }
    }

    fn vary_arguments(&mut self, list: Node<'_>, arguments: &[Node<'_>]) {
        for (index, argument) in arguments.iter().enumerate() {
            for later in arguments[index + 1..]
                .iter()
                .filter(|later| self.type_of(**later) == self.type_of(*argument))
                .collect::<Vec<_>>()
            {
                self.swap(*argument, *later, -3.5);
            }
            let rest = arguments.iter().filter(|other| *other != argument).map(|other| self.text(*other));
            self.replace(list, format!("({})", rest.collect::<Vec<_>>().join(", ")), -5.5);
        }
    }

    /// What may be wrong with any value: its sense, or its size by one.
    fn vary_value(&mut self, node: Node<'_>) {
        let (text, parent) =
            (self.text(node), node.parent().filter(|parent| parent.kind() != "parenthesized_expression"));
        let is_plain =
            matches!(node.kind(), "identifier" | "field_access" | "method_invocation" | "array_access");
        let operator_above =
            parent.and_then(|parent| self.file.field_text(parent, "operator")).unwrap_or_default();
        match self.type_of(node) {
            "boolean" if operator_above == "!" => {}
            "boolean" if is_plain => self.replace(node, format!("!{text}"), -3.2),
            "boolean" if node.kind() == "instanceof_expression" => {
                self.replace(node, format!("!({text})"), -3.5)
            }
            "boolean" if matches!(self.file.field_text(node, "operator"), Some("&&" | "||")) => {
                self.replace(node, format!("!({text})"), -4.5)
            }
            // In a sum, one more at its end is as good as one more anywhere.
            name if is_whole_number(name)
                && (is_plain || node.kind() == "binary_expression")
                && !matches!(operator_above, "+" | "-") =>
            {
                let is_loose =
                    is_operand(node) && !matches!(operator_above, "<" | "<=" | ">" | ">=" | "==" | "!=");
                for step in [" + 1", " - 1"].into_iter().filter(|_| !text.ends_with(" 1")) {
                    self.replace_loosely(node, &format!("{text}{step}"), is_loose, -4.0);
                }
                for clamp in [format!("Math.max(0, {text})"), format!("Math.abs({text})")] {
                    self.replace(node, clamp, -6.5);
                }
                if is_plain {
                    self.replace(node, format!("-{text}"), -6.5);
                }
            }
            "double" | "float" if is_plain => self.replace(node, format!("Math.abs({text})"), -6.5),
            _ => {}
        }
    }

    pub(super) fn swap(&mut self, first: Node<'_>, second: Node<'_>, prior: f64) {
        let between = &self.file.text[first.end_byte()..second.start_byte()];
        self.replace_span(
            first.start_byte()..second.end_byte(),
            format!("{}{between}{}", self.text(second), self.text(first)),
            prior,
        );
    }

    pub(super) fn replace_loosely(&mut self, node: Node<'_>, text: &str, is_loose: bool, prior: f64) {
        self.replace(
            node,
            if is_loose && is_operand(node) { format!("({text})") } else { text.to_owned() },
            prior,
        );
    }

    pub(super) fn enclosed(&self, node: Node<'_>) -> String {
        let is_loose = matches!(node.kind(), "binary_expression" | "ternary_expression" | "cast_expression");
        if is_loose { format!("({})", self.text(node)) } else { self.text(node).to_owned() }
    }

    /// In full, unless it needs no import or is one that an edit brings along.
    fn class_name(&self, class: &str) -> String {
        match self.file.name_class(class) {
            (_, Some(_)) if !IMPORTABLE.contains(&class) => class.to_owned(),
            (name, _) => name,
        }
    }
}
