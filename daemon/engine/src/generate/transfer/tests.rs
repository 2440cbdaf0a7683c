//! From one pair and a statement to the edits, with types given by hand.

use aprd_api::PairSource;
use aprd_syntax::tree::descendants;
use aprd_syntax::{Pair, SourceFile, Statements};

use super::*;
use crate::corpus::{PastPair, starter_set};
use crate::patch::SuspiciousLine;

fn listed(text: &str) -> BTreeMap<String, String> {
    text.split(';')
        .filter_map(|it| it.trim().rsplit_once(' '))
        .map(|(name, own)| (name.into(), own.into()))
        .collect()
}

fn pair(bug: &str, fix: &str, types: &str) -> PastPair {
    let context = Some(["class P { record Row(int rank) {} void g() {".into(), "} }".into()]);
    let pair = Pair { bug: bug.into(), fix: fix.into() };
    PastPair {
        pair,
        types: listed(types),
        context,
        source: PairSource::Starter,
        ..starter_set().swap_remove(0).past
    }
}

/// The method's body after each edit of its statement that starts with `line`. `types` has those of any code.
fn results(past: &PastPair, body: &str, line: &str, types: &str) -> Vec<String> {
    let file = SourceFile::of(&format!("class A {{\n  void f() {{\n    {body}\n  }}\n}}"));
    let (statements, types) = (Arc::new(Statements::of(&file.text)), listed(types));
    let index = statements.lines.iter().position(|it| it.text.starts_with(line)).unwrap();
    let typed = descendants(file.root())
        .filter_map(|node| Some((node.byte_range(), types.get(file.text_of(node))?.clone())));
    let only =
        |is_wanted: fn(&str) -> bool| types.clone().into_iter().filter(|(text, _)| is_wanted(text)).collect();
    let typing = Typing {
        types: typed.collect(),
        values: only(|text| text.chars().all(char::is_alphabetic)),
        accessors: only(|text| text.contains("::")),
        ..Typing::default()
    };
    let suspect =
        SuspiciousStatement { location: SuspiciousLine::unmeasured(file, 3, 0.0), statements, index };
    let near = Near { past, number: 0, nearness: 1.0, failure_likeness: 1.0 };
    let mutations = Rules::default().mutations(&suspect, &typing, &[near], &[], &[]);
    let texts = mutations.iter().filter_map(|mutation| Some(mutation.proposal()?.patch.edits[0].text()));
    texts
        .map(|text| {
            text.split_once("f() {\n    ").unwrap().1.trim_end_matches(['}', '\n']).trim_end().to_owned()
        })
        .map(|text| text.strip_suffix("\n  }").unwrap_or(&text).to_owned())
        .collect()
}

#[test]
fn the_sites_expressions_take_the_place_of_the_pairs_and_get_parentheses_where_they_need_them() {
    let past =
        pair("int pages = rows / size;", "int pages = (rows + size - 1) / size;", "rows int; size int");
    assert_eq!(
        results(&past, "go(all.size() / 2);", "go", "all.size() int; 2 int"),
        ["go((all.size() + 2 - 1) / 2);"]
    );
    let past = pair("go(name);", "go(name.trim());", "name String");
    assert_eq!(
        results(&past, "use(n, a + n);", "use", "a + n java.lang.String; n int"),
        ["use(n, (a + n).trim());"]
    );
}

#[test]
fn a_variable_that_only_the_fix_names_is_found_by_its_part_in_the_code_and_else_by_its_type() {
    let types = "it Iterator; names List; name String";
    let past = pair(
        "String name = it.next();\nnames.remove(name);",
        "String name = it.next();\nit.remove();",
        types,
    );
    let body = "Hold hold = second.next();\n    holds.remove(hold);";
    let types = "first java.util.Iterator<A>; second java.util.Iterator<A>; holds java.util.List<A>; n int";
    assert_eq!(
        results(&past, body, "holds", types),
        ["second", "first"]
            .map(|iterator| body.replace("holds.remove(hold)", &format!("{iterator}.remove()")))
    );
}

#[test]
fn an_accessor_of_the_pairs_type_becomes_each_of_the_projects() {
    let types = "rows List; stream() Stream; rank int";
    let past = pair("go(rows.stream());", "go(rows.stream().sorted(by(Row::rank)));", types);
    let types = "all.stream() java.util.stream.Stream<A>; A::day int; A::title java.lang.String";
    assert_eq!(
        results(&past, "use(all.stream());", "use", types),
        ["day", "title"].map(|key| format!("use(all.stream().sorted(by(A::{key})));"))
    );
}

#[test]
fn a_fix_of_several_statements_is_written_in_the_files_layout() {
    let bug = "view.clear();\nrows.addAll(view);";
    let past =
        pair(bug, "if (!view.isEmpty()) {\nrows.addAll(view);\n}\nview.clear();", "view List; rows List");
    assert_eq!(
        results(
            &past,
            "part.clear();\n    all.addAll(part);",
            "part",
            "part java.util.List<A>; all java.util.List<A>"
        )[0],
        "if (!part.isEmpty()) {\n      all.addAll(part);\n    }\n    part.clear();"
    );
}

#[test]
fn a_string_is_altered_along_with_the_code_around_it_and_a_format_may_have_more_arguments() {
    let past =
        pair(r#"go(format("Row %d: " + why, row));"#, r#"go(format("Row %d: %s", row, why));"#, "why String");
    let mended = |site| results(&past, site, "use", "note java.lang.String");
    assert_eq!(mended(r#"use(format("%d. " + note, n));"#), [r#"use(format("%d. %s", n, note));"#]);
    assert_eq!(mended(r#"use(format("%d/%d " + note, n, m));"#), [r#"use(format("%d/%d %s", n, m, note));"#]);
    assert_eq!(mended("use(format(head + note, n));"), [""; 0]);
}

#[test]
fn a_mined_header_is_transferred_to_a_twin_with_other_names() {
    let past = PastPair {
        context: None,
        ..pair("} else if (used > quota) {", "} else if (used + asked > quota) {", "asked int")
    };
    assert_eq!(
        results(&past, "if (load > most) { stop(); }", "if", "load int; most int; extra int")[0],
        "if (load + extra > most) { stop(); }"
    );
}

#[test]
fn most_starter_pairs_give_a_rule_that_mends_their_own_bug() {
    let (all, mut mended) = (starter_set(), 0);
    for starter in all.iter().step_by(5) {
        let (past, Some([before, after])) = (&starter.past, &starter.past.context) else { continue };
        let [bug, fix] = [&past.pair.bug, &past.pair.fix].map(|code| format!("{before}\n{code}\n{after}"));
        let (file, Some(rule)) = (SourceFile::of(&bug), Rule::of(past)) else { continue };
        let root = Tree::of(&file, file.root(), "");
        let types = root
            .all()
            .into_iter()
            .filter_map(|node| Some((node.span.clone(), rule.type_of(node)?)))
            .collect();
        let values = past
            .types
            .clone()
            .into_iter()
            .filter(|(name, _)| tokenize(&bug).contains(&name.as_str()))
            .collect();
        let (typing, statements) =
            (Typing { types, values, ..Typing::default() }, Arc::new(Statements::of(&bug)));
        let near = [Near { past, number: 0, nearness: 2.0, failure_likeness: 1.0 }];
        let patches = (0..statements.lines.len()).flat_map(|index| {
            let location = SuspiciousLine::unmeasured(Arc::clone(&file), 1, 0.0);
            let suspect = SuspiciousStatement { location, statements: Arc::clone(&statements), index };
            Rules::default().mutations(&suspect, &typing, &near, &[], &[])
        });
        let texts: Vec<_> = patches.filter_map(|it| Some(it.proposal()?.patch.edits[0].text())).collect();
        assert!(texts.iter().all(|text| !SourceFile::of(text).root().has_error()), "{texts:?}");
        let code = |text: &str| tokenize(&text[text.find("class A").unwrap()..]).join(" ");
        let is_mended = texts.iter().any(|text| code(text) == code(&fix));
        mended += usize::from(is_mended);
    }
    assert!(5 * mended > all.len() * 8 / 10, "{mended}");
}
