//! How natural each name and literal is at a site, as a cost. Enumeration takes the cheapest first.

use std::collections::{HashMap, HashSet};

use aprd_syntax::tree::{children, condition_of, descendants, is_literal};
use aprd_syntax::{Site, SourceFile, split_name};
use tree_sitter::Node;

use crate::jvm::{Member, MemberKind, Scope, TypeId};

/// Conditions in any Java code are full of these.
const EVERYDAY: [&str; 22] = [
    "isEmpty",
    "length",
    "size",
    "equals",
    "contains",
    "containsKey",
    "isBlank",
    "isPresent",
    "isNaN",
    "startsWith",
    "endsWith",
    "charAt",
    "get",
    "compareTo",
    "signum",
    "hasNext",
    "isDigit",
    "isLetter",
    "isWhitespace",
    "abs",
    "isInfinite",
    "trim",
];
/// Every object has these, and they say nothing about a case.
const MEANINGLESS: [&str; 6] = ["hashCode", "toString", "clone", "describeConstable", "chars", "codePoints"];
const MAX_FILE_LITERALS: usize = 8;
const MAX_LITERAL_LENGTH: usize = 30;

#[derive(Clone, Debug)]
pub(super) struct LiteralValue {
    pub text: String,
    pub type_id: TypeId,
    pub cost: f32,
}

pub(super) struct NameCosts<'a> {
    in_statement: HashSet<&'a str>,
    in_method: HashSet<&'a str>,
    in_conditions: HashSet<&'a str>,
    in_file: HashSet<&'a str>,
    /// Variables that nothing reads, as if the code that did were missing.
    unread: HashSet<&'a str>,
    /// The words in the names of the tests that reach the site.
    in_test_names: HashSet<String>,
    pub literals: Vec<LiteralValue>,
    /// The file's other conditions.
    pub conditions: Vec<&'a str>,
}

impl<'a> NameCosts<'a> {
    pub fn at<'t>(site: &'a Site, scope: &Scope, test_names: impl Iterator<Item = &'t str>) -> Self {
        let file = &site.file;
        let method = file.node_at(&site.method.span);
        let conditions: Vec<_> = descendants(file.root()).filter_map(condition_of).collect();

        let mut costs: HashMap<String, f32> =
            [("0", 0.2), ("1", 0.7), ("-1", 1.0), ("2", 1.8), ("\"\"", 1.5)]
                .map(|(text, cost)| (text.to_owned(), cost))
                .into();
        let mut add = |text: &str, cost: f32| {
            _ = costs.entry(text.to_owned()).and_modify(|known| *known = known.min(cost)).or_insert(cost)
        };
        let literals_in =
            |node| descendants(node).filter(|node| is_literal(*node)).map(|node| file.text_of(node));
        for text in literals_in(method) {
            add(text, 1.1);
        }
        // A limit that the code has lost is often still in the method's comment.
        let comment = method
            .prev_sibling()
            .filter(|node| node.kind().ends_with("comment"))
            .map_or("", |node| file.text_of(node));
        let prose =
            comment.split("<pre>").next().unwrap_or_default().split("@since").next().unwrap_or_default();
        let numbers = prose
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.parse::<i32>().is_ok_and(|number| number.to_string() == *word));
        for number in numbers.take(4) {
            add(number, 1.4);
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        conditions
            .iter()
            .flat_map(|node| literals_in(*node))
            .for_each(|text| *counts.entry(text).or_default() += 1);
        let mut common: Vec<(&str, usize)> = counts.into_iter().collect();
        common.sort_by_key(|(text, count)| (std::cmp::Reverse(*count), *text));
        for (text, _) in common.iter().take(MAX_FILE_LITERALS) {
            add(text, 2.0);
        }

        let usable =
            costs.into_iter().filter(|(text, _)| text.len() <= MAX_LITERAL_LENGTH && !text.contains('\n'));
        let mut literals: Vec<LiteralValue> = usable
            .map(|(text, cost)| LiteralValue { type_id: scope.type_named(literal_type(&text)), text, cost })
            .collect();
        literals.sort_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| a.text.cmp(&b.text)));
        Self {
            in_statement: file.identifiers(site.node()).collect(),
            in_method: file.identifiers(method).collect(),
            in_conditions: conditions.iter().flat_map(|node| file.identifiers(*node)).collect(),
            in_file: file.identifiers(file.root()).collect(),
            unread: unread_variables(file, method),
            in_test_names: test_names.flat_map(name_parts).collect(),
            literals,
            conditions: conditions.iter().map(|node| file.text_of(*node)).collect(),
        }
    }

    pub fn variable_cost(&self, variable: &Member) -> f32 {
        let name = variable.name.trim_start_matches("this.");
        let base = match (variable.kind, self.in_method.contains(name)) {
            (MemberKind::This, _) => return 1.8,
            _ if self.unread.contains(name) => return 0.5,
            (MemberKind::Parameter | MemberKind::Local | MemberKind::Captured, _) => 1.0,
            (MemberKind::Constant, false) => self.member_cost(name, true) + 0.6,
            (_, false) => 1.7,
            (_, true) => 1.2,
        };
        let named = variable.kind == MemberKind::Field && self.is_in_a_test_name(name);
        base - 0.2 * f32::from(self.in_statement.contains(name)) - 0.3 * f32::from(named)
    }

    /// The cost of a name after a dot, or of a method of the site's own class.
    pub fn member_cost(&self, name: &str, in_project: bool) -> f32 {
        if MEANINGLESS.contains(&name) {
            5.0
        } else if EVERYDAY[..3].contains(&name) {
            0.4
        } else if EVERYDAY.contains(&name) || self.in_statement.contains(name) {
            0.9
        } else if self.in_conditions.contains(name) || self.in_method.contains(name) {
            1.0
        } else if in_project && self.is_in_a_test_name(name) {
            0.6
        } else if in_project {
            1.2
        } else if self.in_file.contains(name) {
            1.5
        } else {
            2.4
        }
    }

    /// `residentsPayHalf` speaks for `isResident`.
    fn is_in_a_test_name(&self, name: &str) -> bool {
        let telling = name_parts(name).into_iter().filter(|word| word.len() > 3);
        !self.in_method.contains(name) && telling.into_iter().any(|word| self.in_test_names.contains(&word))
    }

    pub fn class_cost(&self, name: &str) -> f32 {
        if self.in_conditions.contains(name) || name == "Character" {
            0.2
        } else if self.in_file.contains(name) {
            0.6
        } else {
            1.0
        }
    }
}

fn unread_variables<'a>(file: &'a SourceFile, method: Node<'a>) -> HashSet<&'a str> {
    let mentions = |scopes: Vec<Node<'a>>| {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        scopes
            .into_iter()
            .flat_map(|scope| file.identifiers(scope))
            .for_each(|name| *counts.entry(name).or_default() += 1);
        counts
    };
    let declared = |scope: Node<'a>| {
        let declarations = descendants(scope)
            .filter(|node| matches!(node.kind(), "variable_declarator" | "formal_parameter"));
        declarations.filter_map(|node| file.field_text(node, "name"))
    };
    let members = method.parent().map(children).unwrap_or_default();
    let in_class = mentions(
        members.iter().copied().filter(|member| member.kind() != "constructor_declaration").collect(),
    );
    let in_method = mentions(vec![method]);
    let fields = members
        .iter()
        .filter(|member| member.kind() == "field_declaration" && file.has_modifier(**member, "private"));
    let fields = fields
        .flat_map(|field| declared(*field))
        .filter(|name| in_class.get(name) == Some(&1) && *name != "serialVersionUID");
    fields.chain(declared(method).filter(|name| in_method.get(name) == Some(&1))).collect()
}

/// The lower-case words of a name in any style, without a plural's ending.
fn name_parts(name: &str) -> Vec<String> {
    split_name(name)
        .split(|c: char| !c.is_alphabetic())
        .map(|word| word.trim_end_matches('s').to_owned())
        .collect()
}

fn literal_type(text: &str) -> &'static str {
    let hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    match (text.chars().next(), text.chars().last()) {
        (Some('"'), _) => "java.lang.String",
        (Some('\''), _) => "char",
        (_, Some('l' | 'L')) => "long",
        (_, Some('f' | 'F')) if !hexadecimal => "float",
        _ if !hexadecimal && text.contains(['.', 'e', 'E', 'd', 'D']) => "double",
        _ => "int",
    }
}
