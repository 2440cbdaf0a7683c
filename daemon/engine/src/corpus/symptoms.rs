//! What two failures can have in common: the exception, its words, and how the actual value is off.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::mismatch::{Mismatch, elements, mismatches};

const WORDS_OF_A_MESSAGE: usize = 4;

static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:[a-z]\w*\.)+([A-Z])").expect("a valid pattern"));
static EXCEPTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[A-Z]\w*(Exception|Error)\b").expect("a valid pattern"));

#[derive(Debug, Default)]
pub struct Symptoms(BTreeSet<String>);

impl Symptoms {
    /// `failure` is as `failure_text` gives it.
    pub fn of(failure: &str) -> Self {
        let mut found = Vec::new();
        match (EXCEPTION.find(failure), mismatches(failure).first()) {
            (Some(thrown), _) if thrown.start() == 0 => {
                let words = failure[thrown.end()..].split_whitespace();
                let plain = words.filter(|word| word.chars().all(char::is_alphabetic));
                found.extend(plain.take(WORDS_OF_A_MESSAGE).map(str::to_lowercase));
                // The JDK has three names for a bad index.
                let name = thrown.as_str().trim_start_matches("Array").trim_start_matches("String");
                found.extend(["throws".to_owned(), name.to_owned(), format!("just {}", thrown.as_str())]);
            }
            (_, Some(mismatch)) => found.extend(differences(mismatch).into_iter().map(str::to_owned)),
            (wanted, None)
                if failure.contains("to be thrown") || failure.contains("to raise a throwable") =>
            {
                found.push("does not throw".to_owned());
                found.extend(wanted.map(|wanted| format!("wants {}", wanted.as_str())));
            }
            _ => {}
        }
        Self(found.into_iter().collect())
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.0.intersection(&other.0).count() as f32 / ((self.0.len() * other.0.len()).max(1) as f32).sqrt()
    }
}

/// As the adapter reads it: without packages, or the test framework's own exception.
pub fn failure_text(thrown: Option<&str>, message: &str) -> String {
    let parts: Vec<&str> = thrown.into_iter().chain([message]).filter(|part| !part.is_empty()).collect();
    let whole = parts.join(": ");
    let short = PACKAGE.replace_all(&whole, "$1");
    match short.split_once(": ") {
        Some((thrown, rest)) if thrown.starts_with("Assertion") || thrown == "ComparisonFailure" => rest,
        _ => &short,
    }
    .to_owned()
}

fn differences(Mismatch { expected, actual }: &Mismatch) -> Vec<&'static str> {
    let holding = |facts: &[(&'static str, bool)]| facts.iter().filter(|it| it.1).map(|it| it.0).collect();
    if let (Ok(wanted), Ok(got)) = (expected.parse::<f64>(), actual.parse::<f64>()) {
        let (gap, digits) = ((wanted - got).abs(), (wanted / got).abs().log10());
        return holding(&[
            ("a number", true),
            ("too large", got > wanted),
            ("too small", got < wanted),
            ("another scale", gap == 0.0),
            ("off by one", gap == 1.0),
            ("rounded", gap > 0.0 && gap < 1.0),
            ("another sign", wanted * got < 0.0 || wanted == 0.0 && got < 0.0),
            ("zero", got == 0.0),
            ("overflows", wanted.abs() > f64::from(i32::MAX)),
            ("not finite", !got.is_finite()),
            ("a power of ten", digits != 0.0 && (digits - digits.round()).abs() < 1e-9),
        ]);
    }
    let is_list = |text: &&String| text.starts_with('[');
    if let [Some(wanted), Some(got)] =
        [expected, actual].map(|it| Some(it).filter(is_list).and_then(|it| elements(it)))
    {
        let [wanted_set, got_set] = [&wanted, &got].map(BTreeSet::from_iter);
        return holding(&[
            ("a list", true),
            ("reordered", wanted_set == got_set && wanted.len() == got.len()),
            ("reversed", wanted.iter().rev().eq(&got)),
            ("repeats", got_set.len() < got.len() && wanted_set.len() == wanted.len()),
            ("too many", got.len() > wanted.len()),
            ("too few", got.len() < wanted.len()),
            ("empty", got.is_empty()),
        ]);
    }
    if ["true", "false"].contains(&actual.as_str()) {
        return vec!["a truth value", if actual == "true" { "true" } else { "false" }];
    }
    let differ_only_in =
        |is_ignored: fn(char) -> bool| expected.replace(is_ignored, "") == actual.replace(is_ignored, "");
    holding(&[
        ("a text", true),
        ("null", actual.contains("null") && !expected.contains("null")),
        ("another case", expected.eq_ignore_ascii_case(actual)),
        ("other spaces", differ_only_in(char::is_whitespace)),
        ("other zeros", differ_only_in(|it| "0.".contains(it))),
        ("other digits", differ_only_in(|it| it.is_ascii_digit())),
        ("other punctuation", differ_only_in(|it| it.is_ascii_punctuation())),
        ("cut short", expected.contains(actual.as_str())),
        ("too long", actual.contains(expected.as_str())),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_cut_down_to_what_tells() {
        let told = |thrown, message| failure_text(Some(thrown), message);
        assert_eq!(told("org.opentest4j.AssertionFailedError", "expected: <1.5>"), "expected: <1.5>");
        assert_eq!(told("java.lang.ArithmeticException", "/ by zero"), "ArithmeticException: / by zero");
        assert_eq!(told("java.lang.NullPointerException", ""), "NullPointerException");
    }

    #[test]
    fn failures_are_alike_by_how_they_go_wrong_and_not_by_their_values_or_library() {
        for [one, alike, other] in [
            [
                "expected: <[a, b]> but was: <[b, a]>",
                "\nexpected: [1, 2]\n but was: [2, 1]",
                "expected: <[a, b]> but was: <[a]>",
            ],
            [
                "expected: <3> but was: <2>",
                "Expected: is <70>\n but: was <69>",
                "expected: <3> but was: <-3>",
            ],
            [
                "IllegalStateException: Duplicate key 1",
                "IllegalStateException: Duplicate key 7",
                "IllegalStateException",
            ],
        ] {
            let likeness = |failure| Symptoms::of(one).likeness(&Symptoms::of(failure));
            assert!(likeness(alike) == 1.0 && likeness(other) < 0.8, "{one}");
        }
    }
}
