//! A syntax tree that owns its text, and in which equal code has an equal key.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use aprd_syntax::SourceFile;
use aprd_syntax::tree::is_comment;
use tree_sitter::Node;

const PRIMARY: u8 = 15;
const UNARY: u8 = 14;
/// From the loosest up.
const BINARY: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< <= > >= instanceof", "<< >> >>>", "+ -", "* / %"];

#[derive(Clone)]
pub(super) struct Tree {
    pub kind: String,
    /// Its role in its parent, such as `name`.
    pub field: String,
    /// Of a token.
    pub text: String,
    pub span: Range<usize>,
    pub key: u64,
    /// With the punctuation, and without comments and modifiers.
    pub children: Vec<Tree>,
}

impl Tree {
    pub fn of(file: &SourceFile, node: Node<'_>, field: &str) -> Self {
        let (mut children, mut cursor, mut hasher) = (Vec::new(), node.walk(), DefaultHasher::new());
        let mut has_more = !node.kind().ends_with("_literal") && cursor.goto_first_child();
        while has_more {
            if !is_comment(cursor.node()) && cursor.node().kind() != "modifiers" {
                children.push(Self::of(file, cursor.node(), cursor.field_name().unwrap_or_default()));
            }
            has_more = cursor.goto_next_sibling();
        }
        let text = if children.is_empty() { file.text_of(node).to_owned() } else { String::new() };
        (&text, children.iter().map(|child| child.key).collect::<Vec<_>>()).hash(&mut hasher);
        let (kind, field, span) = (node.kind().to_owned(), field.to_owned(), node.byte_range());
        Self { kind, field, text, span, key: hasher.finish(), children }
    }

    pub fn child(&self, field: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.field == field)
    }

    /// Itself and all below it, in source order.
    pub fn all(&self) -> Vec<&Self> {
        let (mut all, mut pending) = (Vec::new(), vec![self]);
        while let Some(next) = pending.pop() {
            all.push(next);
            pending.extend(next.children.iter().rev());
        }
        all
    }

    /// The method that it calls.
    pub fn callee(&self) -> Option<&str> {
        self.child("name").filter(|_| self.kind == "method_invocation").map(|name| name.text.as_str())
    }

    pub fn is_block(&self) -> bool {
        matches!(self.kind.as_str(), "block" | "constructor_body" | "switch_block_statement_group")
    }

    pub fn is_statement(&self) -> bool {
        self.kind.ends_with("_statement") || self.kind == "local_variable_declaration"
    }

    /// A name is one only where it stands for a value.
    pub fn is_expression(&self) -> bool {
        let kinds = [
            "method_invocation",
            "field_access",
            "array_access",
            "method_reference",
            "true",
            "false",
            "this",
        ];
        self.kind.ends_with("_expression")
            && (self.kind != "parenthesized_expression" || self.field != "condition")
            || self.kind.ends_with("_literal")
            || kinds.contains(&self.kind.as_str())
            || self.kind == "identifier" && !matches!(self.field.as_str(), "name" | "field")
    }

    /// How tightly it holds together.
    pub fn precedence(&self) -> u8 {
        match self.kind.as_str() {
            "binary_expression" | "instanceof_expression" => {
                let is_its =
                    |level: &&str| level.split(' ').any(|operator| operator == self.children[1].text);
                BINARY.iter().position(is_its).map_or(PRIMARY, |level| 3 + level as u8)
            }
            "unary_expression" | "cast_expression" => UNARY,
            "ternary_expression" | "switch_expression" => 2,
            "assignment_expression" | "lambda_expression" => 1,
            _ => PRIMARY,
        }
    }

    /// What an expression needs to stand in the place of `child` without parentheses.
    pub fn demand_on(&self, child: &Self) -> u8 {
        match (self.kind.as_str(), child.field.as_str()) {
            (_, "object" | "array") | ("method_reference", _) => PRIMARY,
            ("unary_expression" | "cast_expression", _) => UNARY,
            ("binary_expression" | "instanceof_expression", field) => {
                self.precedence() + u8::from(field == "right")
            }
            ("ternary_expression", "condition") => 3,
            _ => 0,
        }
    }
}
