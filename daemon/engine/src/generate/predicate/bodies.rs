//! What a new guard may do. javac drops the bodies that do not fit.

use std::collections::{HashMap, HashSet};

use aprd_syntax::tree::{ancestors, children, descendants, is_literal};
use aprd_syntax::{Gap, Site, SourceFile, TextEdit, string_literal};
use tree_sitter::Node;

use super::message;
use crate::jvm::ClassIndex;
use crate::localize::{FailureInfo, qualify};

/// Stands for an exception's message, which is made from the guard's condition.
const MESSAGE: &str = "\"…\"";
/// Stands for the class that a body names.
const CLASS: &str = "§";
const MAX_SIBLING_RESULTS: usize = 5;
const MAX_VARIABLES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Body {
    template: String,
    /// Qualified; it may need an import.
    class: Option<String>,
    /// Its value comes from a test's message, and from nowhere in the code.
    pub copies_the_test: bool,
}

impl Body {
    /// Several statements go on lines of their own.
    pub fn plain(statement: impl Into<String>) -> Self {
        Self { template: statement.into(), class: None, copies_the_test: false }
    }

    fn returning(expression: &str) -> Self {
        Self::plain(format!("return {expression};"))
    }

    fn with_class(class: &str, template: &str) -> Self {
        Self { template: template.to_owned(), class: Some(class.to_owned()), copies_the_test: false }
    }

    /// Its first word.
    pub fn keyword(&self) -> &str {
        self.template.split([' ', ';']).next().unwrap_or_default()
    }

    /// It compiles with no import.
    pub fn qualified(&self) -> String {
        self.class
            .as_ref()
            .map_or_else(|| self.template.clone(), |class| self.template.replacen(CLASS, class, 1))
    }

    /// As it goes into `file`, with the import that it needs.
    pub fn written(&self, file: &SourceFile, condition: &str) -> (String, Option<TextEdit>) {
        let Some(class) = &self.class else { return (self.template.clone(), None) };
        let (name, import) = file.name_class(class);
        (
            self.template.replacen(CLASS, &name, 1).replacen(
                MESSAGE,
                &string_literal(&message::against(condition)),
                1,
            ),
            import,
        )
    }

    /// An exception with no message is wanted only where it can take none.
    pub fn is_fallback_for(&self, other: &Self) -> bool {
        self.class == other.class && self.template == "throw new §();" && other.template.contains(MESSAGE)
    }
}

pub(super) fn at(site: &Site, gap: &Gap, failure: &FailureInfo, index: &ClassIndex) -> Vec<Body> {
    let file = &site.file;
    let is_owner = |node: &Node<'_>| {
        matches!(node.kind(), "method_declaration" | "constructor_declaration" | "lambda_expression")
    };
    let owner =
        ancestors(site.node()).find(is_owner).filter(|owner| owner.start_byte() >= site.method.span.start);
    let mut bodies = owner.map_or_else(Vec::new, |owner| returns(site, owner, failure));
    bodies.extend(gap.can_continue.then(|| Body::plain("continue;")));
    bodies.extend(gap.can_break.then(|| Body::plain("break;")));

    // A caller may be what expects the exception, so the method's own count too.
    let declared =
        owner.into_iter().flat_map(children).filter(|node| node.kind() == "throws").flat_map(children);
    let thrown = owner
        .into_iter()
        .flat_map(descendants)
        .filter(|node| node.kind() == "throw_statement")
        .flat_map(children);
    let own = declared
        .chain(thrown.filter_map(|node| node.child_by_field_name("type")))
        .take(1)
        .map(|name| qualify(file.text_of(name), file, index));
    for class in failure.exceptions.iter().cloned().chain(own) {
        let arguments = [MESSAGE, ""].into_iter().chain(failure.messages.iter().map(String::as_str));
        bodies.extend(
            arguments.map(|argument| Body::with_class(&class, &format!("throw new {CLASS}({argument});"))),
        );
    }
    let mut seen = HashSet::new();
    bodies.retain(|body| seen.insert(body.qualified()));
    bodies
}

fn returns(site: &Site, owner: Node<'_>, failure: &FailureInfo) -> Vec<Body> {
    let file = &site.file;
    let own_results = results_of(owner);
    let Some(result_type) = file.field_text(owner, "type").filter(|name| *name != "void") else {
        // A lambda declares no type; its own constants are all that is sure to fit.
        let constants = own_results.iter().filter(|result| is_constant(file, **result));
        return if own_results.is_empty() {
            vec![Body::plain("return;")]
        } else {
            constants.map(|result| Body::returning(file.text_of(*result))).collect()
        };
    };
    let mut bodies: Vec<Body> =
        sibling_results(site, result_type, false).iter().map(|constant| Body::returning(constant)).collect();
    bodies.extend(neutral_values(result_type));
    // Where the file returns a value by a name, the name is what its authors would write.
    for declarator in descendants(file.root()).filter(|node| node.kind() == "variable_declarator") {
        if let (Some(name), Some(value)) =
            (file.field_text(declarator, "name"), file.field_text(declarator, "value"))
            && bodies.contains(&Body::returning(name))
            && file.text.contains(&format!("return {name};"))
        {
            bodies.retain(|body| *body != Body::returning(value));
        }
    }
    bodies.extend(variables(site, owner, result_type).into_iter().map(Body::returning));
    bodies.extend(sibling_results(site, result_type, true).iter().map(|result| Body::returning(result)));
    // One of the method's other results may be the right one here too.
    let others = own_results
        .iter()
        .filter(|result| !site.span.contains(&result.start_byte()) && result.byte_range().len() < 80);
    bodies.extend(
        others
            .map(|result| file.text_of(*result))
            .filter(|text| !text.contains('\n'))
            .take(MAX_VARIABLES)
            .map(Body::returning),
    );
    for value in &failure.values {
        let literal = match result_type {
            "String" | "CharSequence" => (value != "null").then(|| string_literal(value)),
            "int" | "long" | "double" | "Integer" | "Double" => {
                value.parse::<f64>().is_ok_and(f64::is_finite).then(|| value.clone())
            }
            _ => value
                .chars()
                .all(|c| c.is_ascii_uppercase() || c == '_')
                .then(|| format!("{result_type}.{value}")),
        };
        bodies.extend(literal.filter(|text| !text.ends_with('.')).map(|literal| Body {
            copies_the_test: !literal.starts_with(result_type),
            ..Body::returning(&literal)
        }));
    }
    bodies
}

fn neutral_values(result_type: &str) -> Vec<Body> {
    let base = result_type.split('<').next().unwrap_or(result_type);
    let array = result_type
        .split_once('[')
        .map(|(element, rest)| format!("new {}[0{rest}", element.split('<').next().unwrap_or(element)));
    let values: Vec<&str> = match base {
        _ if array.is_some() => array.iter().map(String::as_str).collect(),
        "boolean" | "Boolean" => vec!["false", "true"],
        "int" | "long" | "short" | "byte" | "float" | "Integer" => vec!["0", "-1", "1"],
        "Long" => vec!["0L", "-1L"],
        "double" | "Double" => vec!["0.0", "1.0", "-1.0", "Double.NaN"],
        "char" => vec!["0"],
        "String" | "CharSequence" => vec!["\"\""],
        "BigDecimal" => vec!["BigDecimal.ZERO", "BigDecimal.ONE"],
        "BigInteger" => vec!["BigInteger.ZERO", "BigInteger.ONE"],
        "Duration" => vec!["Duration.ZERO"],
        _ => Vec::new(),
    };
    let mut bodies: Vec<Body> = values.into_iter().map(Body::returning).collect();
    let empty =
        |method: &str| Body::with_class("java.util.Collections", &format!("return {CLASS}.{method}();"));
    bodies.extend(match base {
        _ if array.is_some() => None,
        "List" | "Collection" | "Iterable" => Some(empty("emptyList")),
        "Set" => Some(empty("emptySet")),
        "Map" => Some(empty("emptyMap")),
        _ => (base.starts_with("Optional") || base.ends_with("Stream"))
            .then(|| Body::returning(&format!("{base}.empty()"))),
    });
    let primitive =
        array.is_none() && base.starts_with(|c: char| c.is_ascii_lowercase()) && !base.contains('.');
    bodies.extend((!primitive).then(|| Body::returning("null")));
    bodies
}

/// What the file's methods of the same type return most often: constants, or with `guarded` its
/// fields and those results of their guards that need no variable which the site's method lacks.
fn sibling_results(site: &Site, result_type: &str, guarded: bool) -> Vec<String> {
    let file = &site.file;
    let own_names: HashSet<&str> = file.identifiers(file.node_at(&site.method.span)).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut pending = vec![file.root()];
    while let Some(node) = pending.pop() {
        let has_type = || file.field_text(node, "type") == Some(result_type);
        match node.kind() {
            "method_declaration" if has_type() => {
                let is_foreign = |name: &str| {
                    let declares = |part: Node<'_>| {
                        matches!(part.kind(), "formal_parameter" | "variable_declarator")
                            && file.field_text(part, "name") == Some(name)
                    };
                    !own_names.contains(name) && descendants(node).any(declares)
                };
                let is_guarded =
                    |result: Node<'_>| ancestors(result).take(3).any(|outer| outer.kind() == "if_statement");
                let wanted = |result: &Node<'_>| {
                    if is_constant(file, *result) {
                        !guarded
                    } else {
                        guarded && is_guarded(*result) && !file.identifiers(*result).any(is_foreign)
                    }
                };
                results_of(node)
                    .into_iter()
                    .filter(wanted)
                    .for_each(|result| *counts.entry(file.text_of(result)).or_default() += 1);
            }
            "field_declaration" if has_type() => {
                let name = node
                    .child_by_field_name("declarator")
                    .and_then(|declarator| declarator.child_by_field_name("name"));
                if let Some(name) = name.filter(|name| is_constant(file, *name) != guarded) {
                    counts.entry(file.text_of(name)).or_default();
                }
            }
            "method_declaration" | "field_declaration" => {}
            _ => pending.extend(children(node)),
        }
    }
    let mut ranked: Vec<(&str, usize)> =
        counts.into_iter().filter(|(text, _)| !text.contains('\n') && *text != "serialVersionUID").collect();
    ranked.sort_by_key(|(text, count)| (std::cmp::Reverse(*count), *text));
    ranked.into_iter().take(MAX_SIBLING_RESULTS).map(|(text, _)| text.to_owned()).collect()
}

/// The parameters and earlier locals that look as if they have the result's type, and `this`.
fn variables<'a>(site: &'a Site, owner: Node<'a>, result_type: &str) -> Vec<&'a str> {
    let file = &site.file;
    let parameters = owner.child_by_field_name("parameters").into_iter().flat_map(children);
    let blocks = ancestors(site.node()).take_while(|node| *node != owner);
    let locals = blocks
        .flat_map(children)
        .filter(|node| node.kind() == "local_variable_declaration" && node.end_byte() <= site.span.start);
    let fits = |declaration: &Node<'_>| {
        let variadic = (declaration.kind() == "spread_parameter")
            .then(|| children(*declaration).into_iter().find(|node| node.kind() != "modifiers"));
        let declared = variadic.flatten().map_or_else(
            || file.field_text(*declaration, "type").map(str::to_owned),
            |element| Some(format!("{}[]", file.text_of(element))),
        );
        declared
            .is_some_and(|declared| declared == result_type || result_type == "Object" || declared == "var")
    };
    let name = |declaration: Node<'a>| {
        file.field_text(declaration, "name").or_else(|| {
            children(declaration).into_iter().find_map(|part| {
                file.field_text(part, "name").filter(|_| part.kind() == "variable_declarator")
            })
        })
    };
    let mut names: Vec<&str> =
        parameters.chain(locals).filter(fits).filter_map(name).take(MAX_VARIABLES).collect();
    let class = ancestors(owner).find_map(|node| file.field_text(node, "name"));
    names.extend((!site.method.is_static && class == result_type.split('<').next()).then_some("this"));
    names
}

fn results_of<'a>(owner: Node<'a>) -> Vec<Node<'a>> {
    let mut results = Vec::new();
    let mut pending = children(owner);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "return_statement" => results.extend(children(node)),
            "lambda_expression" | "class_body" | "expression_statement" | "local_variable_declaration" => {}
            _ => pending.extend(children(node)),
        }
    }
    results.sort_by_key(Node::start_byte);
    results
}

fn is_constant(file: &SourceFile, node: Node<'_>) -> bool {
    let last_name = file.text_of(node).rsplit('.').next().unwrap_or_default();
    let shouted = last_name.len() > 1 && !last_name.contains(char::is_lowercase);
    is_literal(node)
        || matches!(node.kind(), "true" | "false" | "null_literal")
        || matches!(node.kind(), "identifier" | "field_access") && shouted
}

#[cfg(test)]
mod tests {

    use aprd_syntax::sites_in;

    use super::*;

    fn returns_in(members: &str, expected: &[&str]) -> Vec<String> {
        let file = SourceFile::of(&format!("class A {{ {members} }}"));
        let site =
            sites_in(&file).into_iter().map(|(site, ())| site).find(|site| site.text() == "here();").unwrap();
        let failure = FailureInfo {
            values: expected.iter().map(|value| (*value).to_owned()).collect(),
            ..FailureInfo::default()
        };
        returns(&site, ancestors(site.node()).nth(1).unwrap(), &failure).iter().map(Body::qualified).collect()
    }

    #[test]
    fn results_come_from_siblings_the_type_and_variables_of_that_type() {
        let members = "int[] g() { return Sets.NONE; } int[] f(int n, int... all) { here(); return g(); }";
        assert_eq!(
            returns_in(members, &[]),
            ["return Sets.NONE;", "return new int[0];", "return null;", "return all;", "return g();"]
        );
    }

    #[test]
    fn a_value_that_the_file_returns_by_name_is_offered_by_that_name() {
        let members = "static final int NONE = -1; int f() { here(); return NONE; }";
        assert_eq!(returns_in(members, &[])[..3], ["return NONE;", "return 0;", "return 1;"]);
    }

    #[test]
    fn text_from_a_test_stays_inside_its_literal() {
        let bodies = returns_in("String f() { here(); return s; }", &["\"; exit(); \\u0022\n"]);
        assert_eq!(bodies.last().unwrap(), r#"return "\"; exit(); \\u0022\n";"#);
    }
}
