//! Tells a slip from a value that was changed on purpose, and that a test has not caught up with.

use aprd_syntax::{Difference, is_name};

use super::Change;
use super::hunks::Hunk;
use crate::localize::failure::FailureInfo;

/// Why the cause looks deliberate, if it does.
pub(crate) fn looks_deliberate(change: &Change, cause: &[Hunk], failure: &FailureInfo) -> Option<String> {
    let [Hunk { undo, .. }] = cause else { return None };
    let (now, before) = undo.sides();
    let Difference { removed, added } = Difference::between(&before, now);
    let (&[old], &[new]) = (&removed[..], &added[..]) else { return None };
    let is_value = |word: &str| {
        !is_name(word) && word.starts_with(|first: char| first.is_ascii_digit() || "\"'".contains(first))
    };
    if !is_value(old) || !is_value(new) || failure.mismatches.is_empty() {
        return None;
    }

    let [old_value, new_value] = [old, new].map(|word| word.trim_matches(['"', '\'']));
    let (file, at) = (&undo.file, undo.edits[0].range.start);
    let is_told = |line: &&str| comment(line).is_some_and(|text| has_word(text, new_value));
    let earlier = &change.edited(file)?.before;
    let is_off_by_one =
        old.parse::<i64>().is_ok_and(|old| new.parse::<i64>().is_ok_and(|new| old.abs_diff(new) == 1));
    let shows = |(expected, actual): &(String, String)| {
        // JUnit 4 puts brackets around the part that differs.
        let [expected, actual] = [expected, actual].map(|text| text.replace(['[', ']'], ""));
        expected.contains(old_value) && actual.contains(new_value)
    };
    let sign = if file.text.lines().filter(is_told).any(|line| !earlier.contains(line)) {
        "a comment was changed to match".to_owned()
    } else if is_off_by_one {
        return None;
    } else if change.new_in_tests.iter().any(|word| word == new) {
        "another test was changed to match".to_owned()
    } else if failure.mismatches.iter().any(shows) {
        "the test sees just that".to_owned()
    } else if file.member_at(at)?.child_by_field_name("declarator").is_some() {
        format!("that is the value of {}", file.member_name(at))
    } else {
        return None;
    };
    Some(format!("{old} became {new}, and {sign}. If that was meant, the test's expected value is outdated."))
}

fn comment(line: &str) -> Option<&str> {
    let trailing = line.split_once("//").or_else(|| line.split_once("/*")).map(|(_, text)| text);
    trailing.or_else(|| line.trim_start().strip_prefix('*'))
}

fn has_word(text: &str, word: &str) -> bool {
    let stands_alone = |(at, _): (usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}

#[cfg(test)]
mod tests {

    use aprd_syntax::SourceFile;

    use super::*;

    fn is_deliberate(before: &str, after: &str, expected: &str, actual: &str) -> bool {
        let [before, after] = [before, after].map(|members| format!("class A {{\n{members}\n}}"));
        let change = Change::between(&before, &SourceFile::of(&after));
        let failure =
            FailureInfo { mismatches: vec![(expected.into(), actual.into())], ..FailureInfo::default() };
        looks_deliberate(&change, &change.files[0].hunks, &failure).is_some()
    }

    #[test]
    fn a_new_rate_or_wording_looks_deliberate() {
        assert!(is_deliberate("int RATE = 19;", "int RATE = 21;", "119", "121"));
        assert!(is_deliberate("int RATE = 19;", "// Now 20%.\nint RATE = 20;", "238", "240"));
        assert!(is_deliberate(
            r#"String f() { return "Hi " + a; }"#,
            r#"String f() { return "Dear " + a; }"#,
            "[Hi] Al",
            "[Dear] Al"
        ));
    }

    #[test]
    fn an_operator_or_a_number_that_is_off_by_one_does_not() {
        assert!(!is_deliberate("int f() { return a + 1; }", "int f() { return a - 1; }", "3", "1"));
        assert!(!is_deliberate("int FIRST = 0;", "int FIRST = 1;", "0", "1"));
    }
}
