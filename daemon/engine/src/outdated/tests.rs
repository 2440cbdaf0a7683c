//! From a test's source and its failure's message to the update that is tried first.

use super::*;

/// `frames` are the texts of the lines on the stack.
fn updated(members: &str, frames: &[&str], message: &str) -> Vec<String> {
    let file = SourceFile::of(&format!("class T {{\n{members}\n}}"));
    let frame = |text: &&str| (Arc::clone(&file), file.line_of(file.text.find(text).unwrap()));
    let failed = Failed { frames: frames.iter().map(frame).collect(), mismatches: mismatches(message) };
    let members_of = |(_, edits): (_, Vec<TextEdit>)| {
        let text = apply_edits(&file.text, &edits);
        text["class T {\n".len()..text.len() - 2].to_owned()
    };
    failed.updates().into_iter().map(members_of).collect()
}

fn in_a_test(statement: &str, message: &str) -> Vec<String> {
    let updates = updated(&format!("void t() {{\n{statement};\n}}"), &[statement], message);
    updates.iter().map(|it| it["void t() {\n".len()..it.len() - 3].to_owned()).collect()
}

fn junit(expected: &str, actual: &str) -> String {
    format!("expected: <{expected}> but was: <{actual}>")
}

#[test]
fn each_way_to_write_a_value_keeps_its_form() {
    for (old, expected, actual, new) in [
        ("20", "20", "50", "50"),
        ("-1_000L", "-1000", "1250000", "1_250_000L"),
        ("2.50", "2.5", "2.7500001", "2.75"),
        (r#""a\tb""#, "a\tb", "a\t\"c\"", r#""a\t\"c\"""#),
        (r#""Due " + "in 3""#, "Due in 3", "Due in 14", r#""Due " + "in 14""#),
        ("Day.FRIDAY", "FRIDAY", "MONDAY", "Day.MONDAY"),
        ("LocalDate.of(2024, 3, 3)", "2024-03-03", "2024-03-09", "LocalDate.of(2024, 3, 9)"),
        ("Duration.ofMinutes(90)", "PT1H30M", "PT2H", "Duration.ofMinutes(120)"),
        (r#"Cash.of("12.00")"#, "Cash[cents=1200]", "Cash[cents=1350]", r#"Cash.of("13.50")"#),
        (r#"Map.of("a", 1, "b", 2)"#, "{b=2, a=1}", "{b=3, a=1}", r#"Map.of("a", 1, "b", 3)"#),
        ("List.of(ann, bob)", "[Ann, Bob]", "[Bob, Ann]", "List.of(bob, ann)"),
        ("List.of(1, 2)", "[1, 2]", "[1, 2, 4]", "List.of(1, 2, 4)"),
    ] {
        let updates = in_a_test(&format!("assertEquals({old}, f(20))"), &junit(expected, actual));
        assert_eq!(updates.first(), Some(&format!("assertEquals({new}, f(20))")));
    }
}

#[test]
fn a_comma_may_be_in_a_string_or_between_two() {
    let updates = in_a_test(r#"assertEquals(List.of("a", "b"), f())"#, &junit("[a, b]", "[a, c, b]"));
    for list in [r#""a", "c, b""#, r#""a", "c", "b""#] {
        assert!(updates.contains(&format!("assertEquals(List.of({list}), f())")), "{updates:?}");
    }
}

#[test]
fn assertj_and_hamcrest_have_their_expected_side_updated_and_never_the_input() {
    for (old, message, new) in [
        ("assertThat(f(2)).isEqualTo(2)", "\nexpected: 2\n but was: 3", "assertThat(f(2)).isEqualTo(3)"),
        (
            "assertThat(f(2), is(equalTo(2)))",
            "\nExpected: is <2>\n but: was <3>",
            "assertThat(f(2), is(equalTo(3)))",
        ),
        ("assertEquals(f(2), 2)", "expected: <3> but was: <2>", "assertEquals(f(2), 3)"),
        (
            r#"assertThat(f()).contains("Sum: 2")"#,
            "\nExpecting actual:\n  \"Tax: 1 Sum: 3.5 EUR\"\nto contain:\n  \"Sum: 2\" ",
            r#"assertThat(f()).contains("Sum: 3.5")"#,
        ),
    ] {
        assert_eq!(in_a_test(old, message), [new]);
    }
}

#[test]
fn a_bound_a_negation_a_sign_of_a_comparison_and_a_truth_value_are_left_alone() {
    for statement in [
        "assertThat(f()).isLessThan(0)",
        "assertThat(f(), is(lessThan(0)))",
        "assertThat(f(), not(equalTo(0)))",
        "assertNotEquals(0, f())",
        "assertEquals(0, limit.compareTo(f()))",
        "assertEquals(true, f(0))",
    ] {
        assert_eq!(in_a_test(statement, &junit("0", "1")), [""; 0]);
    }
}

#[test]
fn a_value_is_followed_to_its_variable_its_caller_and_its_row_unless_it_is_an_input_too() {
    let message = junit("5", "7");
    for (members, frames) in [
        ("int FEE = §;\nvoid t() {\nassertEquals(FEE, f(5));\n}", &["assertEquals"][..]),
        (
            "void is(int in, int out) {\nassertEquals(out, f(in));\n}\nvoid t() {\nis(5, §);\n}",
            &["assertEquals", "is(5"],
        ),
        (
            "@CsvSource({\"1, 2\", \"5, §\"})\nvoid t(int in, int out) {\nassertEquals(out, f(in));\n}",
            &["assertEquals"],
        ),
    ] {
        assert_eq!(updated(&members.replace('§', "5"), frames, &message)[0], members.replace('§', "7"));
    }
    assert_eq!(
        updated("void t() {\nint n = 5;\nassertEquals(n, f(n));\n}", &["assertEquals"], &message),
        [""; 0]
    );
}

#[test]
fn whatever_the_values_an_update_parses_and_keeps_the_assertion_and_its_input() {
    let (mut random, mut checked) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let pieces = ["a", "1", "-2.5", ", ", "[", "]", "\"", "é", "\\", "B"];
        let actual: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
        let forms = [
            (r#""a1""#, "a1"),
            ("1", "1"),
            (r#"List.of("a", "B")"#, "[a, B]"),
            ("Kind.B", "B"),
            ("'a'", "a"),
        ];
        let (source, expected) = random.choice(forms).unwrap();
        for update in in_a_test(&format!("assertEquals({source}, f(1))"), &junit(expected, &actual)) {
            assert!(update.starts_with("assertEquals(") && update.ends_with(", f(1))"), "{update}");
            assert!(aprd_syntax::tree::parses(&format!("void t() {{ {update}; }}")), "{update}");
            checked += 1;
        }
    }
    assert!(checked > 200);
}
