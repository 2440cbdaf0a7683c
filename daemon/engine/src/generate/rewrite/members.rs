//! The members of classes, in a source file or in a piece of a reply.

use std::ops::Range;

use aprd_syntax::tree::{ancestors, children, descendants, is_comment};
use aprd_syntax::{SourceFile, tokenize};
use tree_sitter::Node;

const TYPES: [&str; 4] =
    ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];
const METHODS: [&str; 3] =
    ["method_declaration", "constructor_declaration", "compact_constructor_declaration"];
const FIELDS: [&str; 2] = ["field_declaration", "constant_declaration"];

/// What tells a member from the others of its class.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Signature {
    pub name: String,
    /// The types of a method's parameters. `None` for a field or a class.
    pub parameters: Option<Vec<String>>,
}

#[derive(Clone)]
pub(super) struct Member<'a> {
    pub file: &'a SourceFile,
    pub node: Node<'a>,
    pub signature: Signature,
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    TYPES.contains(&node.kind())
}

/// The file's named classes and all their members, in the order of the source.
pub(super) fn members(file: &SourceFile) -> Vec<Member<'_>> {
    let is_local = |node: &Node<'_>| {
        ancestors(*node).any(|outer| {
            METHODS.contains(&outer.kind())
                || FIELDS.contains(&outer.kind())
                || ["block", "enum_constant"].contains(&outer.kind())
        })
    };
    let all = descendants(file.root())
        .filter_map(|node| Some(Member { file, node, signature: signature(file, node)? }));
    all.filter(|member| !is_local(&member.node)).collect()
}

fn signature(file: &SourceFile, node: Node<'_>) -> Option<Signature> {
    let is_method = METHODS.contains(&node.kind());
    let named = match node.child_by_field_name("declarator") {
        Some(declarator) if FIELDS.contains(&node.kind()) => declarator,
        _ if is_method || is_type(node) => node,
        _ => return None,
    };
    let type_of = |parameter: Node<'_>| {
        let written = children(parameter).into_iter().find(|part| part.kind() != "modifiers");
        written.map_or(String::new(), |part| tokenize(file.text_of(part)).concat())
    };
    let parameters = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    let parameters = is_method.then(|| parameters.into_iter().map(type_of).collect());
    Some(Signature { name: file.field_text(named, "name")?.to_owned(), parameters })
}

impl<'a> Member<'a> {
    pub fn text(&self) -> &'a str {
        self.file.text_of(self.node)
    }

    pub fn is_field(&self) -> bool {
        FIELDS.contains(&self.node.kind())
    }

    pub fn body(&self) -> Option<Node<'a>> {
        self.node.child_by_field_name("body")
    }

    /// All of it but its body.
    pub fn header(&self) -> Range<usize> {
        let end = self
            .body()
            .map_or(self.node.end_byte(), |body| self.file.text[..body.start_byte()].trim_end().len());
        self.node.start_byte()..end
    }

    pub fn owner(&self) -> Option<Node<'a>> {
        ancestors(self.node).find(|node| is_type(*node))
    }

    pub fn owner_name(&self) -> &'a str {
        self.owner().and_then(|owner| self.file.field_text(owner, "name")).unwrap_or_default()
    }

    /// With the comments on the lines above it.
    pub fn commented(&self) -> Range<usize> {
        let above = std::iter::successors(self.node.prev_named_sibling(), Node::prev_named_sibling);
        let comments = above.take_while(|node| is_comment(*node) && self.file.starts_line(node.start_byte()));
        comments.last().unwrap_or(self.node).start_byte()..self.node.end_byte()
    }

    /// From the start of its first line, if only indentation comes before it.
    pub fn indented(&self, span: Range<usize>) -> &'a str {
        &self.file.text[self.file.text[..span.start].trim_end_matches([' ', '\t']).len()..span.end]
    }
}
