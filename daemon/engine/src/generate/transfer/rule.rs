//! Makes a rewrite rule of a pair: what both sides share becomes a hole, and so does each variable.

use std::collections::{BTreeMap, HashMap, HashSet};

use aprd_syntax::{SourceFile, tokenize};

use super::strings;
use super::tree::Tree;
use crate::corpus::PastPair;

/// So many of the expressions and statements around the change are compared with the site's.
const LEVELS_AROUND: usize = 4;

pub(super) struct Rule {
    /// One expression, or a run of statements.
    pub old: Vec<Tree>,
    pub new: Vec<Piece>,
    /// That of the new expression.
    pub precedence: u8,
    /// By its key, each part of the old code that stands for any code.
    pub holes: HashMap<u64, Hole>,
    /// The nodes around the change, from the inside out.
    pub around: Vec<Tree>,
    /// The other calls in its method, which show what its variables are.
    pub calls: Vec<Tree>,
    /// If the change is inside one string, both literals.
    pub strings: Option<[String; 2]>,
    /// If a larger change also alters one string a little, that string before and after.
    pub altered: Option<[Tree; 2]>,
    pub types: BTreeMap<String, String>,
    /// The classes and methods that the pair declares, which no project has.
    pub own_names: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Hole {
    pub type_name: Option<String>,
    /// The fix relies on its type.
    pub is_strict: bool,
}

/// A part of the new code.
pub(super) enum Piece {
    Text(String),
    /// The code that a hole has matched, and the precedence that it needs here.
    Hole(u64, u8),
    /// The site's string, altered as the pair's was.
    Altered,
    /// One that the changed code does not have.
    Variable {
        name: String,
        key: u64,
        demand: u8,
        is_strict: bool,
    },
    /// A variable that the fix declares.
    Local(String),
    /// A method of one of the pair's own types, and the type in `Type::method`.
    Accessor(String),
    AccessorOwner,
}

impl Rule {
    /// `None` if the change is not within one method or field, or needs more of the pair than can be mapped.
    pub fn of(past: &PastPair) -> Option<Self> {
        let [before, after] = past.context.clone().unwrap_or_else(|| enclosing(&past.pair.bug));
        let [bug, fix] =
            [&past.pair.bug, &past.pair.fix].map(|code| SourceFile::of(&format!("{before} {code} {after}")));
        if bug.root().has_error() || fix.root().has_error() {
            return None;
        }
        let [bug_tree, fix_tree] = [&bug, &fix].map(|file| Tree::of(file, file.root(), ""));
        let (old, new, around) = changed(&bug_tree, &fix_tree)?;
        let components =
            bug_tree.all().into_iter().filter(|it| it.kind == "record_declaration").flat_map(Tree::all);
        let components = components.filter(|it| it.field == "name").map(|it| it.text.as_str());
        let own_names = fix
            .declarations()
            .filter(|(_, node)| node.kind() != "variable_declarator")
            .map(|(name, _)| name)
            .chain(components)
            .filter(|_| past.context.is_some());
        let method = around
            .iter()
            .find(|node| node.kind.ends_with("r_declaration") || node.kind == "method_declaration");
        let is_outside = |node: &&Tree| old.iter().all(|part| !part.span.contains(&node.span.start));
        let calls =
            method.into_iter().flat_map(|it| it.all()).filter(|it| it.callee().is_some()).filter(is_outside);
        let mut rule = Self {
            precedence: new.first().map_or(0, Tree::precedence),
            strings: match (old, new) {
                ([old], [new]) if old.kind == "string_literal" && new.kind == old.kind => {
                    Some([old.text.clone(), new.text.clone()])
                }
                _ => None,
            },
            altered: altered_string(old, new),
            calls: calls.cloned().collect(),
            around: around
                .iter()
                .rev()
                .take(LEVELS_AROUND)
                .take_while(|it| !it.is_block())
                .map(|it| (*it).clone())
                .collect(),
            types: past.types.clone(),
            own_names: own_names.map(str::to_owned).collect(),
            old: old.to_vec(),
            new: Vec::new(),
            holes: HashMap::new(),
        };
        let kept: HashSet<u64> = new.iter().flat_map(Tree::all).map(|node| node.key).collect();
        for part in old {
            rule.find_holes(part, &kept);
        }
        if let Some(whole) = rule.holes.get_mut(&old[0].key) {
            whole.is_strict = true;
        }
        let declared =
            new.iter().flat_map(Tree::all).flat_map(declared_by).map(|name| name.text.as_str()).collect();
        let mut end = new.first().map_or(0, |first| first.span.start);
        for part in new {
            rule.write(part, None, &declared, &mut end)?;
        }
        Some(rule)
    }

    pub fn is_variable(&self, node: &Tree) -> bool {
        node.kind == "identifier"
            && (self.types.contains_key(&node.text) || node.text.starts_with(char::is_lowercase))
    }

    fn find_holes(&mut self, node: &Tree, kept: &HashSet<u64>) {
        let is_kept = kept.contains(&node.key);
        let is_open = match node.kind.as_str() {
            "identifier" => self.is_variable(node),
            // Which function is passed hardly matters to a fix that drops it.
            "lambda_expression" | "method_reference" => {
                is_kept
                    || node.all().iter().all(|inner| inner.children.len() < 2 || !kept.contains(&inner.key))
            }
            "null_literal" => false,
            "string_literal" => is_kept || self.altered.as_ref().is_some_and(|[old, _]| old.key == node.key),
            "argument_list" | "type_arguments" | "block" | "formal_parameter" | "inferred_parameters" => {
                is_kept
            }
            _ => {
                is_kept
                    && (node.is_expression()
                        || node.is_statement()
                        || node.field == "type" && node.kind != "type_identifier")
            }
        };
        if is_open {
            self.holes.insert(node.key, Hole { type_name: self.type_of(node), is_strict: false });
            return;
        }
        for (index, child) in node.children.iter().enumerate() {
            if !is_member_name(node, index) {
                self.find_holes(child, kept);
            }
        }
    }

    /// `end` is where the last piece ended in the fix's text.
    fn write(
        &mut self,
        node: &Tree,
        at: Option<(&Tree, usize)>,
        declared: &HashSet<&str>,
        end: &mut usize,
    ) -> Option<()> {
        let is_a_member = at.is_some_and(|(parent, index)| is_member_name(parent, index));
        let is_a_hole = self.holes.contains_key(&node.key) && !is_a_member;
        let makes_an_exception =
            at.and_then(|(parent, _)| parent.child("type")).is_some_and(|it| it.text.ends_with("Exception"));
        // A starter pair's message is about the pair.
        if makes_an_exception
            && !is_a_hole
            && !self.own_names.is_empty()
            && node.all().iter().any(|it| it.kind == "string_literal")
        {
            self.new.push(Piece::Text("()".to_owned()));
            *end = node.span.end;
            return Some(());
        }
        if !is_a_hole && !node.children.is_empty() {
            return (0..node.children.len())
                .try_for_each(|index| self.write(&node.children[index], Some((node, index)), declared, end));
        }
        let (parent, name) = (at.map(|(parent, _)| parent), node.text.clone());
        let demand = parent.map_or(0, |parent| parent.demand_on(node));
        let compares_with_null =
            parent.is_some_and(|it| it.children.iter().any(|child| child.kind == "null_literal"));
        let is_strict = demand > 0 && !compares_with_null;
        let is_own = self.own_names.contains(&name);
        let piece = match parent {
            _ if is_a_hole => {
                self.holes.get_mut(&node.key)?.is_strict |= is_strict;
                Piece::Hole(node.key, demand)
            }
            _ if self.altered.as_ref().is_some_and(|[_, new]| new.key == node.key) => Piece::Altered,
            Some(parent) if is_a_member && is_own => {
                let takes_nothing = parent.child("arguments").is_none_or(|list| list.children.len() == 2);
                (takes_nothing && parent.kind != "field_access" && parent.children[0].key != node.key)
                    .then_some(Piece::Accessor(name))?
            }
            _ if is_a_member => Piece::Text(name),
            _ if declared.contains(name.as_str()) => Piece::Local(name),
            _ if self.is_variable(node) => Piece::Variable { name, key: node.key, demand, is_strict },
            Some(parent) if is_own && parent.kind == "method_reference" => Piece::AccessorOwner,
            _ if is_own => return None,
            _ => Piece::Text(name),
        };
        self.new.extend((node.span.start > *end).then(|| Piece::Text(" ".to_owned())));
        self.new.push(piece);
        *end = node.span.end;
        Some(())
    }

    pub fn type_of(&self, node: &Tree) -> Option<String> {
        let named = |name: &str| Some(name.to_owned());
        match node.kind.as_str() {
            "identifier" => self.types.get(&node.text).cloned(),
            "method_invocation" => {
                let name = node.callee()?;
                self.types.get(&format!("{name}()")).cloned()
            }
            "field_access" if node.child("field")?.text == "length" => named("int"),
            "field_access" => self.types.get(&node.child("field")?.text).cloned(),
            "array_access" => self.type_of(node.child("array")?)?.strip_suffix("[]").map(str::to_owned),
            "object_creation_expression" | "cast_expression" => {
                named(&node.child("type")?.all().into_iter().find(|it| it.children.is_empty())?.text)
            }
            "parenthesized_expression" | "unary_expression" => self.type_of(&node.children[1]),
            "ternary_expression" => self.type_of(node.child("consequence")?),
            "binary_expression"
                if ["&&", "||", "==", "!=", "<", "<=", ">", ">="].contains(&&*node.children[1].text) =>
            {
                named("boolean")
            }
            "binary_expression" => {
                let sides = [&node.children[0], &node.children[2]].map(|side| self.type_of(side));
                ["String", "double"]
                    .into_iter()
                    .map(named)
                    .find(|wider| sides.contains(wider))
                    .unwrap_or_else(|| named("int"))
            }
            "instanceof_expression" | "true" | "false" => named("boolean"),
            "string_literal" => named("String"),
            "character_literal" => named("char"),
            "decimal_floating_point_literal" => named("double"),
            kind if kind.ends_with("integer_literal") => named("int"),
            _ => None,
        }
    }
}

/// Whether the child names a method or a field, and so is no variable.
pub(super) fn is_member_name(parent: &Tree, index: usize) -> bool {
    match parent.kind.as_str() {
        "method_invocation" => parent.children[index].field == "name",
        "field_access" => parent.children[index].field == "field" && parent.children[0].kind != "this",
        "method_reference" => index + 1 == parent.children.len(),
        _ => false,
    }
}

fn altered_string(old: &[Tree], new: &[Tree]) -> Option<[Tree; 2]> {
    let only_in = |one: &[Tree], other: &[Tree]| {
        let is_shared = |node: &Tree| other.iter().flat_map(Tree::all).any(|it| it.key == node.key);
        let own = one.iter().flat_map(|part| part.all().into_iter().skip(1));
        let own: Vec<&Tree> = own.filter(|node| node.kind == "string_literal" && !is_shared(node)).collect();
        (own.len() == 1).then(|| own[0].clone())
    };
    let (old, new) = (only_in(old, new)?, only_in(new, old)?);
    (strings::transferred(&old.text, &new.text, &old.text).first() == Some(&new.text)).then_some([old, new])
}

fn declared_by(node: &Tree) -> Vec<&Tree> {
    match node.kind.as_str() {
        "variable_declarator"
        | "formal_parameter"
        | "catch_formal_parameter"
        | "enhanced_for_statement"
        | "resource"
        | "instanceof_expression" => node.child("name").into_iter().collect(),
        "lambda_expression" => {
            node.children[0].all().into_iter().filter(|it| it.kind == "identifier").collect()
        }
        _ => Vec::new(),
    }
}

/// What makes a class of some lines, which may leave blocks and open others.
fn enclosing(lines: &str) -> [String; 2] {
    let (mut depth, mut least) = (0_isize, 0);
    for token in tokenize(lines) {
        depth += isize::from(token == "{") - isize::from(token == "}");
        least = least.min(depth);
    }
    let opening = if lines.starts_with("} catch") || lines.starts_with("} finally") {
        "try { "
    } else {
        "if (true) { "
    };
    [
        format!("class A {{ void f() {{ {}", opening.repeat(least.unsigned_abs())),
        "}".repeat((depth - least).unsigned_abs() + 2),
    ]
}

/// The smallest expression or run of statements that holds the change, before and after, and the nodes around it.
fn changed<'a>(bug: &'a Tree, fix: &'a Tree) -> Option<(&'a [Tree], &'a [Tree], Vec<&'a Tree>)> {
    let mut path = vec![(bug, fix)];
    while let Some(&(old, new)) =
        path.last().filter(|(old, new)| old.kind == new.kind && old.children.len() == new.children.len())
    {
        let differing: Vec<_> =
            old.children.iter().zip(&new.children).filter(|(old, new)| old.key != new.key).collect();
        let [only] = differing[..] else { break };
        path.push(only);
    }
    while let Some((old, new)) = path.pop() {
        let is_a_member = path.last().is_some_and(|(parent, _)| parent.kind == "method_reference");
        let (old, new) = if old.is_block() && new.is_block() {
            path.push((old, new));
            runs(&old.children, &new.children)?
        } else if old.is_expression() && new.is_expression() && !is_a_member
            || old.is_statement() && new.is_statement()
        {
            (std::slice::from_ref(old), std::slice::from_ref(new))
        } else {
            continue;
        };
        return Some((old, new, path.into_iter().map(|(old, _)| old).collect()));
    }
    None
}

/// New statements go with the one after them, or else with the one before.
fn runs<'a>(old: &'a [Tree], new: &'a [Tree]) -> Option<(&'a [Tree], &'a [Tree])> {
    let is_same = |(old, new): &(&Tree, &Tree)| old.key == new.key;
    let mut start = old.iter().zip(new).take_while(is_same).count();
    let mut end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    if start + end == old.len() {
        if old.get(start).is_some_and(Tree::is_statement) {
            end -= 1
        } else {
            start = start.checked_sub(1)?
        }
    }
    let runs = (&old[start..old.len() - end], &new[start..new.len() - end]);
    runs.0.iter().chain(runs.1).all(Tree::is_statement).then_some(runs)
}
