//! Bodies beyond a plain jump: assignments, clamps, calls, and what other guards or the model would do.

use std::collections::HashSet;

use anyhow::Result;
use aprd_host::lock;
use aprd_models::Task;
use aprd_syntax::tree::{children, descendants, is_jump};
use aprd_syntax::{Site, is_name, tokenize};

use super::bodies::Body;
use super::model_scorer::ModelScorer;
use crate::generate::generator::Tools;
use crate::jvm::{Member, MemberKind, Scope, TypeKind};

const MAX_SIBLINGS: usize = 8;
const MAX_STATEMENTS: usize = 3;
const MAX_VARIABLES: usize = 4;
const MAX_VALUES: usize = 6;

pub(super) fn at(site: &Site, tools: Tools<'_>) -> Result<Vec<Body>> {
    let Some(scope) = tools.compiler.scope_at(&site.file, site.span.start)? else { return Ok(Vec::new()) };
    let removed = tools.change.removed_near(&site.file, site.span.start);
    let mut bodies: Vec<_> =
        removed.into_iter().filter(|old| old.ends_with(';')).take(MAX_SIBLINGS).map(str::to_owned).collect();
    bodies.extend(of_siblings(site));
    bodies.extend(assignments(site, &scope));
    if let Some(mut model) = tools.model.map(lock) {
        model.turn_to(Task::Code);
        bodies.extend(ModelScorer::new(Some(model.as_mut()), site, &scope)?.bodies(tools.cancel)?);
    }
    let mut seen = HashSet::new();
    Ok(bodies.into_iter().filter(|body| seen.insert(body.clone())).map(Body::plain).collect())
}

/// What the file's other guards do, first those that use the names of the site's method.
fn of_siblings(site: &Site) -> Vec<String> {
    let file = &site.file;
    let known: HashSet<&str> = file.identifiers(file.node_at(&site.method.span)).collect();
    let guards = descendants(file.root()).filter(|node| node.kind() == "if_statement");
    let mut bodies: Vec<_> = guards
        .filter_map(|guard| {
            let body = guard.child_by_field_name("consequence")?;
            let statements = if body.kind() == "block" { children(body) } else { vec![body] };
            let texts: Vec<_> = statements.iter().map(|statement| file.text_of(*statement)).collect();
            let is_plain_jump =
                matches!(texts[..], [only] if tokenize(only).len() <= 3 && is_jump(statements[0]));
            let fits = (1..=MAX_STATEMENTS).contains(&texts.len())
                && texts.iter().all(|text| text.ends_with(';') && !text.contains('\n'));
            (fits && !is_plain_jump).then(|| texts.join("\n"))
        })
        .collect();
    let strangers = |body: &String| {
        tokenize(body).into_iter().filter(|token| is_name(token) && !known.contains(token)).count()
    };
    bodies.sort_by_cached_key(|body| (strangers(body), body.clone()));
    bodies.dedup();
    bodies.truncate(MAX_SIBLINGS);
    bodies
}

/// A default or a bound for each variable that the code from here on reads.
fn assignments(site: &Site, scope: &Scope) -> Vec<String> {
    let later = tokenize(&site.file.text[site.span.start..site.method.span.end]);
    let in_method = tokenize(&site.file.text[site.method.span.clone()]);
    let position = |variable: &&Member| later.iter().position(|token| *token == variable.name);
    let is_changeable =
        |root: &&Member| matches!(root.kind, MemberKind::Parameter | MemberKind::Local | MemberKind::Field);
    let mut variables: Vec<_> =
        scope.roots.iter().filter(is_changeable).filter(|root| position(root).is_some()).collect();
    variables.sort_by_key(position);
    let mut assignments = Vec::new();
    for variable in variables.into_iter().take(MAX_VARIABLES) {
        let known = &scope.types[variable.type_id];
        let defaults = match known.kind {
            TypeKind::Boolean => &["true", "false"][..],
            TypeKind::Integer | TypeKind::Real => &["0", "1"],
            _ if known.name == "java.lang.String" => &["\"\""],
            _ => &[],
        };
        let is_alike = |other: &&Member| {
            other.name != variable.name
                && other.kind != MemberKind::Method
                && other.type_id == variable.type_id
        };
        let mut others: Vec<_> = scope.roots.iter().filter(is_alike).collect();
        others.sort_by_key(|other| !in_method.contains(&other.name.as_str()));
        let sizes = scope.roots.iter().filter(|root| {
            known.name == "int" && root.kind != MemberKind::Method && later.contains(&root.name.as_str())
        });
        let sizes = sizes.filter_map(|root| {
            let members = &scope.types[root.type_id].members;
            let size = members.iter().find(|member| matches!(member.name.as_str(), "size" | "length"))?;
            Some(format!(
                "{}.{}{}",
                root.name,
                size.name,
                if size.kind == MemberKind::Method { "()" } else { "" }
            ))
        });
        let values = defaults
            .iter()
            .map(|value| (*value).to_owned())
            .chain(sizes)
            .chain(others.into_iter().map(|other| other.name.clone()));
        assignments.extend(values.take(MAX_VALUES).map(|value| format!("{} = {value};", variable.name)));
    }
    assignments
}

#[cfg(test)]
mod tests {

    use aprd_syntax::{SourceFile, sites_in};

    use super::*;

    #[test]
    fn a_siblings_statements_come_together_and_plain_jumps_not_at_all() {
        let file = SourceFile::of(
            "class A { void f() { here(); } void g() { if (a) { log(); return; } if (b) return; } }",
        );
        assert_eq!(of_siblings(&sites_in(&file)[0].0), ["log();\nreturn;"]);
    }
}
