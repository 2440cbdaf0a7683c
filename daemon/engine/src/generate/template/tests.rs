use std::sync::Arc;

use aprd_syntax::Statements;

use super::*;
use crate::generate::mutation::clones;
use crate::patch::SuspiciousLine;

/// In the order of the source.
fn suspects(members: &str) -> Vec<SuspiciousStatement> {
    let text = format!("class A {{\n{members}\n}}\n");
    let (file, code) = (SourceFile::of(&text), Arc::new(Statements::of(&text)));
    let location = SuspiciousLine::unmeasured(file, 1, 0.0);
    let editable = (0..code.lines.len()).filter(|index| code.is_editable(*index));
    editable
        .map(|index| SuspiciousStatement { location: location.clone(), statements: Arc::clone(&code), index })
        .collect()
}

/// Stands in for javac: the types are given by the expressions' text.
fn typing(file: &SourceFile, types: &[(&str, &str)]) -> Typing {
    let typed = |node: Node<'_>| {
        let (_, name) =
            types.iter().find(|(texts, _)| texts.split('|').any(|text| text == file.text_of(node)))?;
        Some((node.byte_range(), (*name).to_owned()))
    };
    Typing { types: descendants(file.root()).filter_map(typed).collect(), ..Typing::default() }
}

/// Every patched text, without its layout.
fn patched(members: &str, types: &[(&str, &str)], failure: &FailureInfo) -> Vec<String> {
    let suspects = suspects(members);
    let typing = typing(&suspects[0].location.file, types);
    let mut mutations: Vec<_> = suspects
        .iter()
        .flat_map(|suspect| TemplateContext::mutations(suspect, &typing, failure, Vec::new(), &[]))
        .collect();
    mutations.extend(
        mutations.iter().filter_map(|mutation| clones::with_clones(mutation, &suspects)).collect::<Vec<_>>(),
    );
    let texts = mutations
        .iter()
        .filter_map(|mutation| Some(mutation.candidate(GeneratorName::Template)?.patch.edits[0].text()));
    texts.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn each_kind_of_slip_has_its_fix_among_the_attempts() {
    let types = [
        ("a|b|c|a - 1|a / b|a + b * c", "int"),
        ("s|t", "java.lang.String"),
        ("names", "java.util.List<java.lang.String>"),
        ("bytes", "byte[]"),
        ("p|q|p && q|s.isEmpty()|a < b", "boolean"),
    ];
    let failure = FailureInfo {
        thrown: vec!["java.lang.NullPointerException".into()],
        exceptions: vec!["java.lang.IllegalStateException".into()],
        mismatches: vec![("x: 1".into(), "x=1".into())],
        ..FailureInfo::default()
    };
    for (slip, fix) in [
        ("go(a < b);", "go(a <= b);"),
        ("go(a - 1);", "go(a);"),
        ("go(a);", "go(a + 1);"),
        ("go(a * c);", "go((a - 1) * c);"),
        ("go(p);", "go(!p);"),
        ("go(p && q);", "go(q);"),
        ("go(a, b);", "go(b, a);"),
        ("go(a / b);", "go((double) a / b);"),
        ("go(a + b * c);", "go((a + b) * c);"),
        ("int d = 9;", "long d = 9;"),
        ("kept = bytes;", "kept = bytes.clone();"),
        ("for (String n : names) go();", "for (String n : new ArrayList<>(names)) go();"),
        ("go(15);", "go(16);"),
        ("go(\"x=\");", "go(\"x: \");"),
        ("go(s == t);", "go(s.equals(t));"),
        ("go(s.isEmpty());", "go(s == null || s.isEmpty());"),
        ("throw new Error(s);", "throw new IllegalStateException(s);"),
        ("open(); go(); close();", "open(); close(); go();"),
        ("int n = s.length(); if (p) { s = t; } go(n);", "if (p) { s = t; } int n = s.length(); go(n);"),
        ("go(); stop();", "go();"),
        ("go(); } void g() { go(); log();", "go(); log(); } void g() { go(); log();"),
        ("go(a < b); stop(a < b);", "go(a <= b); stop(a <= b);"),
    ] {
        let all = patched(&format!("void f() {{ {slip} }}"), &types, &failure);
        let fixed = format!("class A {{ void f() {{ {fix} }} }}");
        assert!(all.iter().any(|text| text.ends_with(&fixed)), "{fix} is not in {all:#?}");
    }
}

#[test]
fn a_bound_is_moved_in_one_spelling() {
    let all = patched("void f() { go(a < 9); }", &[("a", "int")], &FailureInfo::default());
    let has = |code: &str| all.iter().any(|text| text.contains(code));
    assert!(has("a <= 9") && has("a < 8") && !has("a < 10"), "{all:#?}");
}

#[test]
fn a_fields_value_and_a_constructor_are_sites() {
    let all = patched("int limit = 3; int size; A(int size) { go(); }", &[], &FailureInfo::default());
    assert!(
        all.iter().any(|text| text.contains("limit = 4;"))
            && all.iter().any(|text| text.contains("this.size = size;"))
    );
}

#[test]
fn whatever_the_code_every_patched_text_parses() {
    let expressions =
        ["a", "1", "\"é\"", "'c'", "(int) (a / 2)", "-a", "s.f(a, b)", "p ? a : b", "a++", "a < b", "s == t"];
    let types = [("a|b|a / 2|-a", "int"), ("s|t", "java.lang.String"), ("p|a < b", "boolean")];
    let (mut random, mut count) = (fastrand::Rng::with_seed(9), 0);
    for _ in 0..60 {
        let [one, other] = [(); 2].map(|()| random.choice(expressions).unwrap());
        let operator = random.choice(["+", "-", "*", "==", "&&"]).unwrap();
        let members = format!(
            "int n; void f() {{\n  go({one} {operator} {other});\n  if (p) {{\n    n = {other};\n  }}\n}}"
        );
        for text in patched(&members, &types, &FailureInfo::default()) {
            assert!(!SourceFile::of(&text).root().has_error(), "{text}");
            count += 1;
        }
    }
    assert!(count > 1000);
}
