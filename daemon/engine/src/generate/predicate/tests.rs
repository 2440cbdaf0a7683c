//! The grammar and the enumeration, held against each other on one small scope.

use aprd_syntax::{Site, SourceFile, sites_in};
use serde_json::{Value, json};

use super::atoms;
use super::grammar::Conditions;
use super::name_costs::NameCosts;
use crate::jvm::Scope;
use aprd_models::Grammar;

const BOOLEAN: usize = 0;
const INT: usize = 1;
const CHAR: usize = 2;
const STRING: usize = 5;
const OBJECT: usize = 6;
const INTS: usize = 7;

fn scope() -> (Site, Scope) {
    let variable = |name: &str, type_id: usize| json!({"name": name, "type": type_id, "kind": "parameter", "maybe_impure": false});
    let method = |name: &str, type_id: usize, parameters: &[usize]| json!({"name": name, "type": type_id, "kind": "method", "parameters": parameters, "maybe_impure": false});
    let known = |name: &str, kind: &str, members: &[Value]| {
        json!({
            "name": name, "kind": kind, "nullable": kind == "object", "members": members, "assignable_to": [OBJECT],
            "element": (name == "int[]").then_some(INT), "constants": [],
            "narrowings": (name == "java.lang.Object").then_some("String").into_iter().collect::<Vec<_>>(),
        })
    };
    let of_string = [
        method("length", INT, &[]),
        method("charAt", CHAR, &[INT]),
        method("trim", STRING, &[]),
        method("isEmpty", BOOLEAN, &[]),
    ];
    let scope = json!({
        "type_parameters": "",
        "roots": [variable("text", STRING), variable("at", INT), variable("counts", INTS), variable("other", OBJECT)],
        "statics": [{"name": "Character", "members": [method("isDigit", BOOLEAN, &[CHAR])]}],
        "types": [
            known("boolean", "boolean", &[]), known("int", "integer", &[]), known("char", "character", &[]),
            known("long", "integer", &[]), known("double", "real", &[]), known("java.lang.String", "object", &of_string),
            known("java.lang.Object", "object", &[]), known("int[]", "object", &[variable("length", INT)]),
        ],
    });
    let file = SourceFile::of(
        "class A { void f(String text, int at, int[] counts, Object other) { use(text, at, counts, other); } }",
    );
    (sites_in(&file).remove(0).0, serde_json::from_value(scope).unwrap())
}

fn grammar<'a>(scope: &'a Scope, name_costs: &'a NameCosts<'_>) -> Conditions<'a> {
    Conditions {
        scope,
        literals: &name_costs.literals,
        seeds: vec!["if (".to_owned()],
        tail: ");".to_owned(),
    }
}

#[test]
fn the_grammar_takes_what_is_well_typed_and_nothing_else() {
    let (site, scope) = scope();
    let name_costs = NameCosts::at(&site, &scope, [].into_iter());
    let grammar = grammar(&scope, &name_costs);
    for condition in [
        "text == null || text.trim().isEmpty()",
        "!(other instanceof String) && counts[at - 1] % 2 >= at",
        "!Character.isDigit(text.charAt(at + 1))",
    ] {
        assert!(grammar.accepts(condition), "{condition}");
    }
    for condition in [
        "at",
        "at == null",
        "text > 0",
        "counts[text] > 0",
        "text.charAt(text) == 0",
        "!at",
        "missing > 0",
        "(at > 0",
    ] {
        assert!(!grammar.accepts(condition), "{condition}");
    }
}

#[test]
fn enumeration_reaches_each_kind_of_atom_and_stays_within_the_grammar() {
    let (site, scope) = scope();
    let name_costs = NameCosts::at(&site, &scope, [].into_iter());
    let atoms = atoms::enumerate(&scope, &name_costs, Vec::new());
    let texts: Vec<&str> =
        atoms.iter().flat_map(|atom| [&atom.text.text, &atom.negation.text]).map(String::as_str).collect();
    for wanted in [
        "at >= text.length()",
        "other instanceof String",
        "counts[at] < 0",
        "at % 2 == 0",
        "text.trim().isEmpty()",
        "Character.isDigit(text.charAt(at))",
    ] {
        assert!(texts.contains(&wanted), "{wanted}");
    }
    let grammar = grammar(&scope, &name_costs);
    assert_eq!(texts.iter().find(|text| !grammar.accepts(text)), None);
}

#[test]
fn every_walk_through_the_grammar_that_ends_is_java() {
    let (site, scope) = scope();
    let name_costs = NameCosts::at(&site, &scope, [].into_iter());
    let grammar = grammar(&scope, &name_costs);
    let (mut random, mut ended) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..2000 {
        let (mut text, mut state) = (String::new(), Some(grammar.start()));
        while let Some((piece, next)) =
            state.as_ref().filter(|_| text.len() < 300).and_then(|state| random.choice(grammar.moves(state)))
        {
            text += &piece;
            state = next;
        }
        if state.is_none() {
            ended += 1;
            assert!(!SourceFile::of(&text).root().has_error(), "{text}");
        }
    }
    assert!(ended > 100, "{ended}");
}
