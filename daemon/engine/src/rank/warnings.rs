//! Signs that a patch pleases the tests without being right. They fit some right patches too, so they drop none.

use aprd_api::{Warning, WarningKind};
use aprd_syntax::{Difference, FileEdit, is_name, quoted, tokenize};

use crate::localize::FailureInfo;

const EVERYDAY_LITERALS: [&str; 5] = ["0", "1", "0.0", "0L", "\"\""];

pub(crate) fn about(file_edit: &FileEdit, failure: &FailureInfo) -> Vec<Warning> {
    let (before, after) = file_edit.sides();
    let Difference { removed, added } = Difference::between(before, &after);
    let adds = |wanted: &[&str]| added.iter().any(|token| wanted.contains(token));
    let mut warnings = Vec::new();
    let mut warn = |kind, text: String| warnings.push(Warning { kind, text });

    let own = tokenize(&file_edit.file.text);
    let is_the_tests = |token: &&&str| {
        let is_shown = failure.values.iter().any(|value| value == token.trim_matches('"'));
        !is_name(token)
            && !EVERYDAY_LITERALS.contains(token)
            && !own.contains(token)
            && (is_shown || failure.literals.iter().any(|literal| literal == **token))
    };
    let is_message = adds(&["throw", "requireNonNull"]);
    let literal = added.iter().filter(is_the_tests).find(|token| !(is_message && token.starts_with('"')));
    if let Some(literal) = literal.filter(|_| adds(&["if", "&&", "||", "?"])) {
        warn(
            WarningKind::TestLiteral,
            format!("It relies on {}, which comes from the test and not from the code.", quoted(literal)),
        );
    }

    let is_widened_catch = before.contains("catch")
        && added.iter().any(|token| token.ends_with("Exception") || *token == "Throwable");
    let handler_throws = || {
        let (text, start) = (&file_edit.file.text, file_edit.lines().end);
        text[start..].split('}').next().is_some_and(|handler| handler.contains("throw "))
    };
    if removed.contains(&"throw") && !adds(&["throw"]) {
        warn(
            WarningKind::SwallowedException,
            "It takes a throw away, so an error may now go unnoticed.".into(),
        );
    } else if adds(&["catch"]) && !adds(&["throw"]) || is_widened_catch && !handler_throws() {
        warn(
            WarningKind::SwallowedException,
            "It catches an exception and goes on, which may hide its cause.".into(),
        );
    } else if added.is_empty() && removed.contains(&";") {
        warn(
            WarningKind::DeletedFeature,
            "It only deletes code, which no test may cover but something may need.".into(),
        );
    }
    warnings
}

#[cfg(test)]
mod tests {

    use aprd_syntax::{SourceFile, TextEdit};

    use super::*;

    const SOURCE: &str =
        "class A {\n int f(int a) {\n log(a);\n if (a < 7) {\n throw new Error();\n }\n return a;\n }\n}";

    fn kinds(old: &str, new: &str) -> Vec<WarningKind> {
        let at = SOURCE.find(old).unwrap();
        let file_edit = FileEdit::new(
            &SourceFile::of(SOURCE),
            vec![TextEdit { range: at..at + old.len(), text: new.into() }],
        );
        let failure = FailureInfo { literals: vec!["42".into(), "7".into()], ..FailureInfo::default() };
        about(&file_edit, &failure).into_iter().map(|warning| warning.kind).collect()
    }

    #[test]
    fn each_way_to_game_a_test_is_named() {
        assert_eq!(kinds("return a;", "if (a == 42) { return 0; } return a;"), [WarningKind::TestLiteral]);
        assert_eq!(kinds("log(a);", ""), [WarningKind::DeletedFeature]);
        assert_eq!(kinds("throw new Error();", ""), [WarningKind::SwallowedException]);
        assert_eq!(kinds("log(a);", "try { log(a); } catch (Error e) {}"), [WarningKind::SwallowedException]);
    }

    #[test]
    fn honest_edits_get_no_warning() {
        for (old, new) in [
            ("a < 7", "a <= 7"),
            ("return a;", "if (a == 7) { return 0; } return a;"),
            ("a < 7", "a < 7 && a > 0"),
        ] {
            assert_eq!(kinds(old, new), [], "{new}");
        }
    }
}
