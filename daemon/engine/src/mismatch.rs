//! Reads the expected and the actual value from the message of a failed assertion.

use std::sync::LazyLock;

use aprd_syntax::StringValue;
use regex::Regex;

/// The first that matches counts. `e` is the expected value, `a` the actual one, and `i` an index into `e`.
const FORMS: [&str; 13] = [
    // JUnit 5 and 4, and TestNG.
    r"expected: ?(?:[\w.$@]*)<(?<e>.*?)> but was: ?(?:[\w.$@]*)<(?<a>.*)>$",
    r"expected line #\d+ doesn't match.*?expected: `(?<e>.*?)`\s+actual: `(?<a>.*)`",
    r"expected \[(?<e>.*?)\] but found \[(?<a>.*)\]",
    // AssertJ.
    r"Expected size: (?<e>\d+) but was: (?<a>\d+)",
    r#"Expecting message to be:\s+(?<e>".*?")\nbut was:\s+(?<a>".*?")\n\nThrowable"#,
    r"(?:expected|to return): ?(?<e>.*?)\n ?but was: ?(?<a>.*?)(?:\nwhen comparing.*|\nat [^\n]*)?$",
    r"Expecting[\w ]*:\s+Optional\w*\[(?<a>.*?)\]\nto contain:\s+(?<e>.*?)\nbut did not",
    r"Expecting[\w ]*:\s+(?<a>.*?)\nto (?:contain|be close to|be equal to|start with|end with)[\w ()]*:\s+(?<e>.*?)(?:\n(?:but|by|when|elements|and|element\(s\)) .*|\s*)$",
    // Hamcrest.
    r"Expected: [\w ]*containing (?<e>\[.*\])\s+but: item (?<i>\d+): was (?<a>.*)$",
    r"Expected: [\w ]*within <.*?> of (?<e><.*?>)\s+but: (?<a><.*?>) differed",
    r"Expected: [\w ]*equal to (?<e><.*?>)\s+but: (?<a><.*?>) was",
    r#"Expected: [\w ()]*?(?<e>[<"\[].*?)\n\s+but: [\w ()]*?was (?<a>.*)$"#,
    r"Expected: (?:is )?(?<e>.*?)\n\s+but: was (?<a>.*)$",
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| FORMS.map(|form| Regex::new(&format!("(?s){form}")).expect("a valid pattern")).into());
/// Where `assertAll` and soft assertions start on each of their failures.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\n(\t[\w.]+(Error|Failure): |-- failure \d+ --)").expect("a valid pattern")
});
static WRAPPED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r",\r?\n +").expect("a valid pattern"));

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub expected: String,
    pub actual: String,
}

/// One for each assertion that the message tells of.
pub(crate) fn mismatches(message: &str) -> Vec<Mismatch> {
    PART.split(message).filter_map(mismatch).collect()
}

fn mismatch(message: &str) -> Option<Mismatch> {
    let found = PATTERNS.iter().find_map(|pattern| pattern.captures(message.trim_end()))?;
    let (mut expected, actual) = (&found["e"], &found["a"]);
    if let Some(index) = found.name("i") {
        expected = elements(expected)?.get(index.as_str().parse::<usize>().ok()?)?;
    }
    let (expected, actual) = match (message.contains(" but: "), message.contains("expected:<")) {
        (true, _) => (from_hamcrest(expected), from_hamcrest(actual)),
        (_, true) => unmarked(expected, actual),
        _ if message.contains("> but was: ") => (expected.to_owned(), actual.to_owned()),
        _ => (from_assertj(expected), from_assertj(actual)),
    };
    (expected != actual).then_some(Mismatch { expected, actual })
}

/// Hamcrest writes a string as a Java literal, and puts brackets around anything else.
fn from_hamcrest(value: &str) -> String {
    let bare = value.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(value);
    StringValue::of(value).map_or_else(|| bare.to_owned(), |string| string.text)
}

/// AssertJ indents a value of several lines, and wraps a long list.
fn from_assertj(value: &str) -> String {
    let value =
        value.strip_prefix("\n  ").map_or_else(|| value.to_owned(), |rest| rest.replace("\n  ", "\n"));
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(string) => string.to_owned(),
        None => WRAPPED.replace_all(&value, ", ").into_owned(),
    }
}

/// JUnit 4 puts brackets around the part of two strings that differs, and cuts off what is far from it.
fn unmarked(expected: &str, actual: &str) -> (String, String) {
    let start = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let end = expected.bytes().rev().zip(actual.bytes().rev()).take_while(|(a, b)| a == b).count();
    let strip = |text: &str| {
        let marked = start.checked_sub(1)?..(text.len() + 1).checked_sub(end)?;
        let inner = text.get(marked.clone())?.strip_prefix('[')?.strip_suffix(']')?;
        let (head, tail) = (&text[..marked.start], &text[marked.end..]);
        Some(
            [head.strip_prefix("...").unwrap_or(head), inner, tail.strip_suffix("...").unwrap_or(tail)]
                .concat(),
        )
    };
    strip(expected).zip(strip(actual)).unwrap_or_else(|| (expected.to_owned(), actual.to_owned()))
}

/// The parts of the outermost list in a value's text.
pub(crate) fn elements(value: &str) -> Option<Vec<&str>> {
    let inside = value.get(value.find('[')? + 1..value.rfind(']')?)?;
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, character) in inside.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' => depth -= 1,
            ',' if depth == 0 && inside[at..].starts_with(", ") => {
                parts.push(&inside[start..at]);
                start = at + 2;
            }
            _ => {}
        }
    }
    parts.extend(Some(&inside[start..]).filter(|_| !inside.is_empty()));
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_values_are_read_from_each_librarys_messages() {
        for (message, expected, actual) in [
            ("total ==> expected: <a > b> but was: <a\n>", "a > b", "a\n"),
            ("expected:<...ree [2]0 days> but was:<...ree [5]0 days>", "ree 20 days", "ree 50 days"),
            ("expected:<[1, 2]> but was:<[1, 3]>", "[1, 2]", "[1, 3]"),
            ("expected [20] but found [50]", "20", "50"),
            ("\nexpected: \"9.5\"\n but was: \"9.53\"", "9.5", "9.53"),
            ("\nexpected: \n  \"a\n  b\n  \"\n but was: \n  \"a\n  c\n  \"", "a\nb\n", "a\nc\n"),
            ("\nExpected size: 2 but was: 1 in:\n[7]", "2", "1"),
            ("\nExpecting actual:\n  Optional[3]\nto contain:\n  4\nbut did not.", "4", "3"),
            (
                "\nExpecting actual:\n  [1,\n    3]\nto contain exactly (and in same order):\n  [1, 2]\nbut some elements were not found:\n  [2]",
                "[1, 2]",
                "[1, 3]",
            ),
            ("\nExpected: is \"a\\n\"\n     but: was \"b\\n\"", "a\n", "b\n"),
            ("\nExpected: a collection with size <2>\n     but: collection size was <1>", "2", "1"),
            ("\nExpected: iterable containing [<1>, <2>]\n     but: item 1: was <3>", "2", "3"),
        ] {
            assert_eq!(mismatches(message), [Mismatch { expected: expected.into(), actual: actual.into() }]);
        }
    }

    #[test]
    fn each_failure_of_a_group_of_assertions_is_read() {
        let one = "\n\torg.opentest4j.AssertionFailedError: expected: <1> but was: <2>";
        assert_eq!(mismatches(&format!("Multiple Failures (2 failures){one}{one}")).len(), 2);
    }

    #[test]
    fn no_message_makes_the_reader_stumble() {
        let pieces =
            ["expected:", " ", "<", ">", "[", "]", "\"", "é", "\n", " but was:", "Expected: ", " but: was "];
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let mut noise =
                || (0..random.usize(..5)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
            read += mismatches(&format!("{}expected:<{}> but was:<{}>", noise(), noise(), noise())).len();
        }
        assert!(read > 1000);
    }
}
