//! Small questions about syntax trees.

use std::ops::Range;

use tree_sitter::Node;

use crate::file::{SourceFile, TextEdit};

const LITERALS: [&str; 7] = [
    "decimal_integer_literal",
    "hex_integer_literal",
    "octal_integer_literal",
    "binary_integer_literal",
    "decimal_floating_point_literal",
    "character_literal",
    "string_literal",
];

/// `node` and every named node below it, in source order.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        let first = pending.len();
        pending.extend(next.named_children(&mut next.walk()));
        pending[first..].reverse();
        Some(next)
    })
}

/// The named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment(*child)).collect()
}

pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn is_comment(node: Node<'_>) -> bool {
    matches!(node.kind(), "line_comment" | "block_comment")
}

pub fn is_literal(node: Node<'_>) -> bool {
    LITERALS.contains(&node.kind())
}

pub fn is_loop(node: Node<'_>) -> bool {
    matches!(node.kind(), "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement")
}

pub fn is_jump(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "return_statement" | "throw_statement" | "break_statement" | "continue_statement" | "yield_statement"
    )
}

pub fn without_parentheses(mut node: Node<'_>) -> Node<'_> {
    while let ("parenthesized_expression", [inner]) = (node.kind(), &children(node)[..]) {
        node = *inner;
    }
    node
}

/// The test of an `if`, a loop or a `?:`.
pub fn condition_of(node: Node<'_>) -> Option<Node<'_>> {
    let tests = matches!(
        node.kind(),
        "if_statement" | "while_statement" | "do_statement" | "for_statement" | "ternary_expression"
    );
    tests.then(|| node.child_by_field_name("condition").map(without_parentheses)).flatten()
}

/// Whether the text is a well-formed member of a class.
pub fn parses(member: &str) -> bool {
    !SourceFile::of_member(member).root().has_error()
}

impl SourceFile {
    pub fn of_member(member: &str) -> Self {
        Self::new(String::new(), format!("class A {{ {member}\n}}").as_bytes(), None)
    }

    pub fn node_at(&self, span: &Range<usize>) -> Node<'_> {
        self.root().named_descendant_for_byte_range(span.start, span.end).unwrap_or(self.root())
    }

    pub fn field_text(&self, node: Node<'_>, field: &str) -> Option<&str> {
        node.child_by_field_name(field).map(|child| self.text_of(child))
    }

    pub fn identifiers<'a>(&'a self, node: Node<'a>) -> impl Iterator<Item = &'a str> {
        let names = descendants(node).filter(|node| matches!(node.kind(), "identifier" | "type_identifier"));
        names.map(|node| self.text_of(node))
    }

    pub fn has_modifier(&self, declaration: Node<'_>, modifier: &str) -> bool {
        let modifiers = children(declaration).into_iter().find(|child| child.kind() == "modifiers");
        modifiers.is_some_and(|list| list.children(&mut list.walk()).any(|token| token.kind() == modifier))
    }

    /// Its classes, methods, fields and local variables, each with its name.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let declares =
            |node: &Node<'_>| node.kind() == "variable_declarator" || node.kind().ends_with("_declaration");
        descendants(self.root())
            .filter(declares)
            .filter_map(|node| Some((self.field_text(node, "name")?, node)))
    }

    /// The static fields that are not final.
    pub fn static_variables(&self) -> Vec<&str> {
        let is_variable = |node: &Node<'_>| {
            node.kind() == "field_declaration"
                && self.has_modifier(*node, "static")
                && !self.has_modifier(*node, "final")
        };
        let declarators = descendants(self.root()).filter(is_variable).flat_map(children);
        let declarators = declarators.filter(|node| node.kind() == "variable_declarator");
        declarators.filter_map(|declarator| self.field_text(declarator, "name")).collect()
    }

    /// The innermost method or constructor around a line.
    pub fn method_at(&self, line: u32) -> Option<Node<'_>> {
        let span = self.line_span(line);
        let start = span.end - self.text[span.clone()].trim_start().len();
        let node = self.node_at(&(start..start));
        let is_method =
            |node: &Node<'_>| matches!(node.kind(), "method_declaration" | "constructor_declaration");
        [node].into_iter().chain(ancestors(node)).find(is_method)
    }

    /// The method, field or initialiser around an offset.
    pub fn member_at(&self, offset: usize) -> Option<Node<'_>> {
        let node = self.node_at(&(offset..offset));
        let is_member = |node: &Node<'_>| {
            node.parent().is_some_and(|parent| {
                matches!(
                    parent.kind(),
                    "class_body" | "interface_body" | "enum_body_declarations" | "enum_body"
                )
            }) && node.child_by_field_name("body").is_none_or(|body| body.kind() != "class_body")
        };
        [node].into_iter().chain(ancestors(node)).find(is_member)
    }

    pub fn member_name(&self, offset: usize) -> &str {
        let named =
            self.member_at(offset).map(|member| member.child_by_field_name("declarator").unwrap_or(member));
        named.and_then(|node| self.field_text(node, "name")).unwrap_or("an initialiser")
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The file's name without `.java`, which is that of its main class.
    pub fn stem(&self) -> &str {
        self.file_name().trim_end_matches(".java")
    }

    pub fn package(&self) -> &str {
        let declaration = children(self.root()).into_iter().find(|node| node.kind() == "package_declaration");
        declaration.and_then(|node| children(node).pop()).map_or("", |name| self.text_of(name))
    }

    /// The ordinary imports, such as `java.util.List` or `java.util.*`, each with its statement.
    pub fn imports(&self) -> Vec<(&str, Node<'_>)> {
        let statements = children(self.root()).into_iter().filter(|node| node.kind() == "import_declaration");
        let name = |node| self.text_of(node).trim_start_matches("import").trim_end_matches(';').trim();
        statements.map(|node| (name(node), node)).filter(|(name, _)| !name.starts_with("static ")).collect()
    }

    /// How to write a class here, and the import that this takes, if any.
    pub fn name_class(&self, qualified: &str) -> (String, Option<TextEdit>) {
        let Some((container, simple)) = qualified.rsplit_once('.') else {
            return (qualified.to_owned(), None);
        };
        let imports = self.imports();
        let stem = self.stem();
        let own_member =
            container.strip_prefix(self.package()).is_some_and(|rest| rest.trim_start_matches('.') == stem);
        let imported =
            |(name, _): &(&str, Node<'_>)| *name == qualified || name.strip_suffix(".*") == Some(container);
        if container == "java.lang"
            || container == self.package()
            || own_member
            || imports.iter().any(imported)
        {
            return (simple.to_owned(), None);
        }
        if self.identifiers(self.root()).any(|name| name == simple) {
            return (qualified.to_owned(), None);
        }
        let newline = self.newline();
        let statement = format!("import {qualified};");
        let package = children(self.root()).into_iter().find(|node| node.kind() == "package_declaration");
        let import = match (imports.iter().rfind(|(name, _)| *name < qualified), imports.first(), package) {
            (Some((_, before)), ..) => TextEdit::insert(before.end_byte(), format!("{newline}{statement}")),
            (_, Some((_, first)), _) => TextEdit::insert(first.start_byte(), format!("{statement}{newline}")),
            (.., Some(package)) => {
                TextEdit::insert(package.end_byte(), format!("{newline}{newline}{statement}"))
            }
            _ => TextEdit::insert(self.root().start_byte(), format!("{statement}{newline}{newline}")),
        };
        (simple.to_owned(), Some(import))
    }
}

#[cfg(test)]
mod tests {
    use crate::file::{SourceFile, apply_edits};

    #[test]
    fn only_static_fields_that_can_change_are_static_variables() {
        let file = SourceFile::of(
            "class A { static int a, b = 1; static final int C = 2; int d; class E { static A f; } }",
        );
        assert_eq!(file.static_variables(), ["a", "b", "f"]);
    }

    #[test]
    fn a_class_is_imported_only_when_it_must_be() {
        let file = SourceFile::of(
            "package p;\n\nimport java.io.File;\nimport java.util.Set;\n\nclass A { Date d; }\n",
        );
        for (qualified, written) in [
            ("java.lang.Error", "Error"),
            ("p.Oops", "Oops"),
            ("p.A.Inner", "Inner"),
            ("java.util.Set", "Set"),
            ("java.sql.Date", "java.sql.Date"),
        ] {
            assert_eq!(file.name_class(qualified), (written.to_owned(), None));
        }
        let (name, import) = file.name_class("java.util.NoSuchElementException");
        assert_eq!(name, "NoSuchElementException");
        assert!(
            apply_edits(&file.text, &[import.unwrap()])
                .contains("File;\nimport java.util.NoSuchElementException;\nimport java.util.Set")
        );
    }
}
