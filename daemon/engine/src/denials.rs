//! Whose the guard's denials are, and what the user is told of them.

use aprd_host::guard::{Attempt, explain};
use aprd_host::name_some;
use aprd_syntax::outermost;

const TESTS_NAMED: usize = 3;

/// Those of a run's `attempts` that `test` may have made. `tests` are all that ran; each is a class and a method.
pub(crate) fn made_by<'a>(
    test: (&str, &str),
    attempts: &'a [Attempt],
    tests: &[(&str, &str)],
) -> Vec<&'a Attempt> {
    let origin = |attempt: &'a Attempt| attempt.origin.split_once('#').unwrap_or_default();
    let is_in = |attempt: &'a Attempt, class: &str| outermost(origin(attempt).0) == outermost(class);
    // A class's set-up serves all its tests.
    let own: Vec<&Attempt> = attempts
        .iter()
        .filter(|attempt| {
            is_in(attempt, test.0) && (origin(attempt).1 == test.1 || !tests.contains(&origin(attempt)))
        })
        .collect();
    if !own.is_empty() {
        return own;
    }
    // A framework or another thread may have acted for it.
    attempts.iter().filter(|attempt| tests.iter().all(|(class, _)| !is_in(attempt, class))).collect()
}

/// Says what unpatched tests need.
pub(crate) fn needs<'a>(
    tests: &[String],
    attempts: impl IntoIterator<Item = &'a Attempt>,
    allow: &[String],
) -> String {
    let named = name_some(tests, TESTS_NAMED);
    let (tried, setting) = explain(attempts, allow);
    let remedy = setting.map(|setting| format!(" To allow it, put `{setting}` in aprd.toml."));
    format!(
        "{named} tried to {tried}, which aprd does not let patched code do.{}",
        remedy.unwrap_or_default()
    )
}

/// Says why edits that passed the tests were turned down. It leaves the judgement to the user, since allowing
/// it all would let the very edit through that does the harm.
pub(crate) fn rejections(escapes: &[Attempt], allow: &[String]) -> Option<String> {
    let (tried, setting) = explain(escapes, allow);
    let remedy = setting
        .map(|setting| format!(" Only if the tests are meant to do that, put `{setting}` in aprd.toml."));
    (!escapes.is_empty()).then(|| {
        format!(
            "Some edits were rejected because they tried to {tried}, which the unpatched code does not.{}",
            remedy.unwrap_or_default()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_belongs_to_its_test_or_its_class_and_else_to_any() {
        let attempt = |origin: &str| Attempt {
            verb: "run".into(),
            target: "git".into(),
            detail: String::new(),
            origin: origin.into(),
        };
        let attempts = ["p.ATest#one", "p.BTest#setUp", "pool.Thread#run"].map(attempt);
        let tests = [("p.ATest", "one"), ("p.ATest", "two"), ("p.BTest$Inner", "three")];
        let origins = tests
            .map(|test| made_by(test, &attempts, &tests).iter().map(|it| &*it.origin).collect::<Vec<_>>());
        assert_eq!(origins, [["p.ATest#one"], ["pool.Thread#run"], ["p.BTest#setUp"]]);
    }
}
