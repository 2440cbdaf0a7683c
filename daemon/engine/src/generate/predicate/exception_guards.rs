//! The conditions under which the code at a site would throw, in that code's own words.
//! Enumeration does not reach an index or a receiver that is a long expression.

use aprd_syntax::tree::{ancestors, descendants};
use aprd_syntax::{Site, SourceFile};
use tree_sitter::Node;

const MAX_HAZARDS: usize = 12;

/// Each condition with its negation. `is_harmless` says whether a method may be called once more.
pub(super) fn at(site: &Site, is_harmless: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let (file, top) = (&site.file, site.node());
    let runs_later = |node: &Node<'_>| {
        let mut outer = ancestors(*node).take_while(|outer| *outer != top);
        *node != top && outer.any(|outer| matches!(outer.kind(), "block" | "lambda_expression"))
    };
    let repeatable = |node: Node<'_>| {
        let is_safe = |part: Node<'_>| match part.kind() {
            "assignment_expression"
            | "update_expression"
            | "lambda_expression"
            | "object_creation_expression" => false,
            "method_invocation" => file.field_text(part, "name").is_some_and(&is_harmless),
            _ => true,
        };
        let is_loose = matches!(node.kind(), "ternary_expression" | "cast_expression");
        !is_loose && !file.text_of(node).contains('\n') && descendants(node).all(is_safe)
    };
    let nodes = descendants(top).filter(|node| !runs_later(node));
    nodes.filter_map(|node| of(node, file, &repeatable)).flatten().take(MAX_HAZARDS).collect()
}

fn of(
    node: Node<'_>,
    file: &SourceFile,
    repeatable: &impl Fn(Node<'_>) -> bool,
) -> Option<Vec<(String, String)>> {
    let text = |part: Option<Node<'_>>| part.filter(|part| repeatable(*part)).map(|part| file.text_of(part));
    let field = |name| text(node.child_by_field_name(name));
    let compared =
        |left: &str, right: &str| vec![(format!("{left} == {right}"), format!("{left} != {right}"))];
    Some(match node.kind() {
        "array_access" => out_of_bounds(field("index")?, &format!("{}.length", field("array")?)),
        "method_invocation" => {
            let (receiver, mut exception_guards) = (field("object")?, Vec::new());
            if receiver.ends_with([')', ']']) {
                exception_guards.extend(compared(receiver, "null"));
            }
            let size = match file.field_text(node, "name")? {
                "charAt" | "codePointAt" | "substring" => Some("length"),
                "get" | "set" | "remove" => Some("size"),
                _ => None,
            };
            if let Some((index, size)) = text(node.child_by_field_name("arguments")?.named_child(0)).zip(size)
            {
                exception_guards.extend(out_of_bounds(index, &format!("{receiver}.{size}()")));
            }
            exception_guards
        }
        "binary_expression" if matches!(file.field_text(node, "operator")?, "/" | "%") => {
            compared(field("right").filter(|right| !right.starts_with(|c: char| c.is_ascii_digit()))?, "0")
        }
        "cast_expression" => {
            let class = file.field_text(node, "type")?.split('<').next()?;
            let test = format!("{} instanceof {class}", field("value")?);
            class.starts_with(char::is_uppercase).then(|| vec![(format!("!({test})"), test)])?
        }
        _ => return None,
    })
}

fn out_of_bounds(index: &str, size: &str) -> Vec<(String, String)> {
    if index.starts_with(|c: char| c.is_ascii_digit()) {
        return vec![(format!("{size} <= {index}"), format!("{size} > {index}"))];
    }
    vec![
        (format!("{index} < 0 || {index} >= {size}"), format!("{index} >= 0 && {index} < {size}")),
        (format!("{index} >= {size}"), format!("{index} < {size}")),
        (format!("{index} < 0"), format!("{index} >= 0")),
    ]
}

#[cfg(test)]
mod tests {

    use aprd_syntax::sites_in;

    use super::*;

    fn hazards_of(statement: &str) -> Vec<String> {
        let file = SourceFile::of(&format!("class A {{ void f() {{ {statement} }} }}"));
        let (site, ()) = sites_in(&file).into_iter().find(|(site, ())| site.text() == statement).unwrap();
        at(&site, |name| name != "next").into_iter().map(|(exception_guard, _)| exception_guard).collect()
    }

    #[test]
    fn each_way_to_throw_gives_its_condition() {
        for (statement, exception_guard) in [
            ("go(rates[zone(a) - 1]);", "zone(a) - 1 >= rates.length"),
            ("go(name.charAt(2));", "name.length() <= 2"),
            ("owner(a).address().print();", "owner(a).address() == null"),
            ("go(a / (b - c));", "(b - c) == 0"),
            ("go((List<String>) a);", "!(a instanceof List)"),
        ] {
            assert!(hazards_of(statement).contains(&exception_guard.to_owned()), "{statement}");
        }
    }

    #[test]
    fn code_with_an_effect_or_in_an_inner_block_gives_none() {
        for statement in ["go(a[i++]);", "go(a[next()]);", "while (b) { go(a[i]); }", "go((int) a / 2);"] {
            assert_eq!(hazards_of(statement), [""; 0], "{statement}");
        }
    }
}
