//! Code that a fix may be made of: what the user's change deleted, and the same method in sibling classes.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use aprd_syntax::tree::{ancestors, children, condition_of, descendants, is_literal};
use aprd_syntax::{SourceFile, TextEdit, apply_edits, tokenize};
use tree_sitter::Node;

use crate::localize::Change;
use crate::workspace::Sources;

const DELETED: f64 = -2.8;
const FROM_A_SIBLING: f64 = -4.0;
const MAX_TOKENS: usize = 45;
const MAX_INGREDIENTS: usize = 60;
const MAX_SIBLINGS: usize = 4;

#[derive(Clone)]
pub(super) struct Ingredient {
    pub text: String,
    pub kind: IngredientKind,
    /// Those that it reads and does not declare.
    pub variables: BTreeSet<String>,
    pub prior: f64,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum IngredientKind {
    /// A literal or a constant, with its kind of node.
    Value(String),
    /// A lambda, a method reference or a comparator.
    Function,
    /// With the variable of the loop whose elements it tests.
    Condition {
        element: Option<String>,
    },
    /// The end of a chain, such as `.trim()`.
    Call,
    /// A static call around a value, which `§` stands for.
    Wrapper,
    Statement,
}

/// The parts of the old code that are in none of the edited files any more.
pub(super) fn deleted(change: &Change) -> Vec<Ingredient> {
    let now: String = change.versions().map(|(_, now)| flat(&now.text)).collect();
    let mut found = Vec::new();
    for (before, _) in change.versions() {
        let file = SourceFile::of(before);
        let members =
            descendants(file.root()).filter(|node| file.member_at(node.start_byte() + 1) == Some(*node));
        for member in members.filter(|member| !now.contains(&flat(file.text_of(*member)))) {
            found.extend(parts_of(&file, member, DELETED));
        }
    }
    new_ones(found, &now)
}

/// The parts of the other implementations of the method around `offset`, with their parameters named as its own.
pub(super) fn of_siblings(file: &SourceFile, offset: usize, sources: &Sources) -> Result<Vec<Ingredient>> {
    let Some(method) = file.member_at(offset).filter(|it| it.kind() == "method_declaration") else {
        return Ok(Vec::new());
    };
    let (name, own, supertypes) =
        (file.field_text(method, "name"), parameters(file, method), supertypes(file, method));
    let (mut found, mut files) = (Vec::new(), Vec::<Arc<SourceFile>>::new());
    for supertype in supertypes
        .iter()
        .filter(|_| !file.has_modifier(method, "private") && !file.has_modifier(method, "static"))
    {
        files.extend(sources.naming(&[supertype, name.unwrap_or_default()], MAX_SIBLINGS + 2)?);
    }
    for other in &files {
        let is_a_sibling = |node: &Node<'_>| {
            node.kind() == method.kind()
                && other.field_text(*node, "name") == name
                && (&other.path, node.start_byte()) != (&file.path, method.start_byte())
                && parameters(other, *node).len() == own.len()
                && !self::supertypes(other, *node).is_disjoint(&supertypes)
        };
        for sibling in descendants(other.root()).filter(is_a_sibling).take(MAX_SIBLINGS) {
            let theirs = parameters(other, sibling);
            let renamed = |node: Node<'_>| {
                let index = theirs
                    .iter()
                    .position(|it| *it == other.text_of(node))
                    .filter(|_| is_a_variable(node))?;
                let range = node.start_byte() - sibling.start_byte()..node.end_byte() - sibling.start_byte();
                Some(TextEdit { range, text: own[index].to_owned() })
            };
            let edits: Vec<_> = descendants(sibling).filter_map(renamed).collect();
            let copy = SourceFile::of_member(&apply_edits(other.text_of(sibling), &edits));
            found.extend(parts_of(&copy, copy.root(), FROM_A_SIBLING));
        }
    }
    Ok(new_ones(found, &flat(file.text_of(method))))
}

fn parameters<'a>(file: &'a SourceFile, method: Node<'a>) -> Vec<&'a str> {
    let all = method.child_by_field_name("parameters").map(children).unwrap_or_default();
    all.into_iter().filter_map(|parameter| file.field_text(parameter, "name")).collect()
}

fn supertypes<'a>(file: &'a SourceFile, method: Node<'a>) -> BTreeSet<&'a str> {
    let class = ancestors(method).find(|node| node.kind().ends_with("_declaration"));
    let clauses = class
        .into_iter()
        .flat_map(children)
        .filter(|it| matches!(it.kind(), "superclass" | "super_interfaces"));
    let is_outermost = |node: &Node<'_>| ancestors(*node).all(|outer| outer.kind() != "type_arguments");
    clauses
        .flat_map(descendants)
        .filter(|it| it.kind() == "type_identifier")
        .filter(is_outermost)
        .map(|it| file.text_of(it))
        .collect()
}

fn parts_of(file: &SourceFile, member: Node<'_>, prior: f64) -> Vec<Ingredient> {
    let mut found = Vec::new();
    for node in descendants(member) {
        let (text, object) = (file.text_of(node), node.child_by_field_name("object"));
        let is_static = object
            .is_some_and(|it| it.kind() == "identifier" && file.text_of(it).starts_with(char::is_uppercase));
        let mut add = |text: &str, kind, read: &[Node<'_>]| {
            let mut variables: BTreeSet<String> =
                read.iter().flat_map(|part| free_variables(file, *part)).collect();
            if let IngredientKind::Condition { element: Some(element) } = &kind {
                variables.remove(element);
            }
            if tokenize(text).len() <= MAX_TOKENS {
                found.push(Ingredient { text: on_one_line(text), kind, variables, prior });
            }
        };
        let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
        match (node.kind(), object) {
            (kind, _) if is_literal(node) || kind == "field_access" && is_static => {
                add(text, IngredientKind::Value(kind.to_owned()), &[])
            }
            ("lambda_expression" | "method_reference", _) => add(text, IngredientKind::Function, &[node]),
            ("method_invocation", _) if text.starts_with("Comparator.") => {
                add(text, IngredientKind::Function, &[node])
            }
            ("method_invocation", Some(_)) if is_static && arguments.len() <= 2 => {
                for argument in arguments.iter().filter(|it| !is_literal(**it)) {
                    let around = [
                        &file.text[node.start_byte()..argument.start_byte()],
                        &file.text[argument.end_byte()..node.end_byte()],
                    ];
                    let others: Vec<_> = arguments.iter().filter(|it| *it != argument).copied().collect();
                    add(&around.join("§"), IngredientKind::Wrapper, &others);
                }
            }
            ("method_invocation", Some(object)) if !is_static => add(
                file.text[object.end_byte()..node.end_byte()].trim_start(),
                IngredientKind::Call,
                &arguments,
            ),
            ("if_statement" | "expression_statement" | "return_statement", _) => {
                add(text, IngredientKind::Statement, &[node])
            }
            _ => {}
        }
        if let Some(condition) = condition_of(node) {
            let elements = ancestors(node).find(|it| it.kind() == "enhanced_for_statement");
            for element in
                BTreeSet::from([None, elements.and_then(|it| file.field_text(it, "name")).map(str::to_owned)])
            {
                add(file.text_of(condition), IngredientKind::Condition { element }, &[condition]);
            }
        }
    }
    found
}

fn free_variables(file: &SourceFile, part: Node<'_>) -> Vec<String> {
    let names = || {
        descendants(part)
            .filter(|node| is_a_variable(*node) && file.text_of(*node).starts_with(char::is_lowercase))
    };
    let declares = |name: &Node<'_>| {
        name.parent().is_some_and(|parent| {
            parent.kind() == "inferred_parameters"
                || ["name", "parameters"].iter().any(|it| parent.child_by_field_name(it) == Some(*name))
        })
    };
    let declared: Vec<&str> = names().filter(declares).map(|node| file.text_of(node)).collect();
    names()
        .map(|node| file.text_of(node))
        .filter(|name| !declared.contains(name))
        .map(str::to_owned)
        .collect()
}

/// Where it is used, or declared.
fn is_a_variable(node: Node<'_>) -> bool {
    let names_a_member = |parent: Node<'_>| match parent.kind() {
        "method_invocation" | "method_declaration" => parent.child_by_field_name("name") == Some(node),
        "field_access" | "method_reference" => node.prev_sibling().is_some(),
        _ => false,
    };
    node.kind() == "identifier" && !node.parent().is_some_and(names_a_member)
}

fn new_ones(mut found: Vec<Ingredient>, present: &str) -> Vec<Ingredient> {
    let mut seen = Vec::new();
    found.retain(|it| {
        let key = (it.text.clone(), it.kind.clone());
        let is_new =
            !present.contains(&flat(it.text.split('§').next().unwrap_or_default())) && !seen.contains(&key);
        seen.push(key);
        is_new
    });
    found.truncate(MAX_INGREDIENTS);
    found
}

/// Its tokens, so that one text can be looked for in another.
fn flat(code: &str) -> String {
    format!(" {} ", tokenize(code).join(" "))
}

fn on_one_line(code: &str) -> String {
    let lines = aprd_syntax::Statements::of(code).lines;
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}
