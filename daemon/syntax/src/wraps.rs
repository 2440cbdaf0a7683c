//! Which runs of statements can go inside a new `if` and still compile.

use std::ops::Range;

use tree_sitter::Node;

use crate::file::SourceFile;
use crate::sites::Placement;
use crate::tree::{ancestors, children, descendants};

/// Besides the longest run, those up to this many statements are tried.
const SHORT_RUN: usize = 3;

pub(super) fn from(file: &SourceFile, first: Node<'_>, placement: Placement) -> Vec<Range<usize>> {
    let following = match (placement, first.parent()) {
        (Placement::Before, Some(block)) => {
            children(block).into_iter().skip_while(|node| *node != first).collect()
        }
        _ => vec![first],
    };
    let movable =
        following.iter().take_while(|node| !gives_the_result(file, **node) && !initialises(file, **node));
    let lengths: Vec<usize> = (1..=movable.count())
        .filter(|length| !declares_for_later(file, &following[..*length], &following[*length..]))
        .collect();
    let wanted = lengths.iter().filter(|length| **length <= SHORT_RUN || Some(*length) == lengths.last());
    wanted.map(|length| first.start_byte()..following[length - 1].end_byte()).collect()
}

/// Whether skipping the statement could run off the end of a method that must give a value.
fn gives_the_result(file: &SourceFile, statement: Node<'_>) -> bool {
    if !descendants(statement)
        .any(|node| matches!(node.kind(), "return_statement" | "throw_statement" | "yield_statement"))
    {
        return false;
    }
    let mut inner = statement;
    for outer in ancestors(statement) {
        match outer.kind() {
            "method_declaration" => return file.field_text(outer, "type") != Some("void"),
            "lambda_expression" | "switch_rule" => return true,
            "block" | "constructor_body" if children(outer).last() != Some(&inner) => return false,
            "constructor_declaration" | "class_body" => return false,
            _ => inner = outer,
        }
    }
    false
}

/// Whether the statement gives a blank local or a final field its first value.
pub fn initialises(file: &SourceFile, statement: Node<'_>) -> bool {
    let Some(class) =
        ancestors(statement).find(|node| matches!(node.kind(), "class_body" | "enum_body_declarations"))
    else {
        return false;
    };
    let assignments = descendants(statement).filter(|node| {
        node.kind() == "assignment_expression" && file.field_text(*node, "operator") == Some("=")
    });
    let assigned: Vec<&str> = assignments
        .filter_map(|node| file.field_text(node, "left"))
        .map(|name| name.trim_start_matches("this."))
        .collect();
    if assigned.is_empty() {
        return false;
    }
    let final_fields = children(class)
        .into_iter()
        .filter(|node| node.kind() == "field_declaration" && file.has_modifier(*node, "final"));
    let blocks = ancestors(statement).take_while(|node| *node != class);
    let locals = blocks.flat_map(children).filter(|node| {
        node.kind() == "local_variable_declaration" && node.end_byte() <= statement.start_byte()
    });
    let blanks = final_fields
        .chain(locals)
        .flat_map(children)
        .filter(|node| node.child_by_field_name("value").is_none());
    blanks.filter_map(|declarator| file.field_text(declarator, "name")).any(|name| assigned.contains(&name))
}

fn declares_for_later(file: &SourceFile, run: &[Node<'_>], later: &[Node<'_>]) -> bool {
    let declarators = run
        .iter()
        .filter(|node| node.kind() == "local_variable_declaration")
        .flat_map(|node| children(*node));
    let declared: Vec<&str> =
        declarators.filter_map(|declarator| file.field_text(declarator, "name")).collect();
    !declared.is_empty()
        && later.iter().flat_map(|node| file.identifiers(*node)).any(|name| declared.contains(&name))
}

#[cfg(test)]
mod tests {
    use crate::file::SourceFile;
    use crate::sites::{SiteKind, sites_in};

    fn wraps(members: &str) -> Vec<String> {
        let file = SourceFile::of(&format!("class A {{ {members} }}"));
        let spans = sites_in(&file).into_iter().flat_map(|(site, _)| match site.kind {
            SiteKind::Gap(gap) => gap.wraps,
            SiteKind::Condition(_) => Vec::new(),
        });
        spans.map(|span| file.text[span].to_owned()).collect()
    }

    #[test]
    fn a_declaration_is_wrapped_only_with_its_uses_and_the_result_never() {
        assert_eq!(wraps("int f() { int a = g(); use(a); return 1; }"), ["int a = g(); use(a);", "use(a);"]);
    }

    #[test]
    fn a_first_assignment_is_not_wrapped() {
        assert_eq!(wraps("final int a; int b; A() { this.a = 1; b = 2; }"), ["b = 2;"]);
    }
}
