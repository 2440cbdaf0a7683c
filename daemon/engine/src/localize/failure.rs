//! What the failing tests expect, read from their messages and their source.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use aprd_host::Redactor;
use aprd_syntax::tree::{descendants, is_literal};
use aprd_syntax::{SourceFile, tokenize};
use regex::Regex;

use crate::jvm::ClassIndex;
use crate::mismatch::mismatches;
use crate::suite::Test;
use crate::workspace::Sources;

const MAX_EXCEPTIONS: usize = 3;
const MAX_MESSAGES: usize = 3;
const MAX_VALUE_LENGTH: usize = 60;

static EXPECTED_EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is:\bexpect.*?)((?:[a-z_]\w*\.)+[A-Z][\w$.]*(?:Exception|Error|Throwable)|(?:[a-z_]\w*\.)+[A-Z][\w$.]* to be thrown)").expect("a valid pattern")
});
/// What follows these is the actual exception.
static ACTUAL_PART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(but|not to (raise|throw|be thrown))\b").expect("a valid pattern"));
static EXPECTED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)[eE]xpected: ?(?:<(.*?)>|is <?(.*?)>?\s|(.*?)\s) *but|expected \[(.*?)\] but"#)
        .expect("a valid pattern")
});
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\w+)@[0-9a-f]+\b").expect("a valid pattern"));

#[derive(Debug, Default, PartialEq)]
pub(crate) struct FailureInfo {
    /// Qualified names.
    pub exceptions: Vec<String>,
    /// String literals with which a test may compare an exception's message.
    pub messages: Vec<String>,
    /// As the assertion printed them.
    pub values: Vec<String>,
    /// Each expected value with the actual one, however long.
    pub mismatches: Vec<(String, String)>,
    /// The exceptions that the code threw, other than failed assertions.
    pub thrown: Vec<String>,
    /// The literals in the failing tests' methods.
    pub literals: Vec<String>,
    /// All the tokens there.
    pub words: BTreeSet<String>,
    /// The classes whose instances a message shows by their addresses.
    pub told_by_identity: Vec<String>,
}

impl FailureInfo {
    pub fn of(
        failing: &[Arc<Test>],
        sources: &Sources,
        index: &ClassIndex,
        redactor: &Redactor,
    ) -> Result<Self> {
        let mut failure = Self::default();
        for test in failing {
            // What is read here may end up in a commit.
            if !redactor.occurs_in(&test.baseline.message) {
                failure.read_message(&test.baseline.message);
            }
            let is_assertion =
                |class: &&String| ["Assert", "ComparisonFailure"].iter().any(|word| class.contains(word));
            failure.thrown.extend(test.baseline.thrown.iter().filter(|class| !is_assertion(class)).cloned());
            for (file, line) in test.failure_lines(sources)? {
                failure.read_source(&file, line, index);
            }
        }
        for (list, limit) in [
            (&mut failure.exceptions, MAX_EXCEPTIONS),
            (&mut failure.messages, MAX_MESSAGES),
            (&mut failure.values, MAX_MESSAGES),
            (&mut failure.thrown, MAX_EXCEPTIONS),
        ] {
            let mut seen = HashSet::new();
            list.retain(|item| seen.insert(item.clone()));
            list.truncate(limit);
        }
        Ok(failure)
    }

    pub fn read_message(&mut self, message: &str) {
        // Both quote the exception that must not be thrown, with whatever its own message says.
        if ["Unexpected exception thrown", "Expecting code not to raise"]
            .iter()
            .any(|words| message.contains(words))
        {
            return;
        }
        self.told_by_identity.extend(ADDRESS.captures_iter(message).map(|found| found[1].to_owned()));
        let wanted = ACTUAL_PART.split(message).next().unwrap_or_default();
        if let Some(found) = EXPECTED_EXCEPTION.captures(wanted) {
            self.exceptions.push(found[1].trim_end_matches(" to be thrown").replace('$', "."));
            return;
        }
        self.mismatches.extend(mismatches(message).into_iter().map(|found| (found.expected, found.actual)));
        let expected =
            EXPECTED_VALUE.captures(message).and_then(|found| found.iter().skip(1).flatten().next());
        self.values
            .extend(expected.map(|it| it.as_str().to_owned()).filter(|it| it.len() <= MAX_VALUE_LENGTH));
    }

    pub fn has_thrown(&self, simple_name: &str) -> bool {
        self.thrown.iter().any(|class| class.ends_with(simple_name))
    }

    /// `try { …; fail(); } catch (Oops expected)` names its exception nowhere else.
    fn read_source(&mut self, file: &SourceFile, line: u32, index: &ClassIndex) {
        let Some(method) = file.method_at(line) else { return };
        let literals = descendants(method).filter(|node| is_literal(*node));
        self.literals.extend(literals.map(|node| file.text_of(node).to_owned()));
        self.words.extend(tokenize(file.text_of(method)).into_iter().map(str::to_owned));
        let later = || descendants(method).filter(|node| file.line_of(node.start_byte()) >= line);
        for node in later() {
            let name = match node.kind() {
                "catch_type" => file.text_of(node),
                "class_literal" => file.text_of(node).trim_end_matches(".class"),
                _ => continue,
            };
            if node.kind() == "catch_type" || name.ends_with("Exception") {
                self.exceptions.push(qualify(name.split('|').next().unwrap_or(name).trim(), file, index));
            }
        }
        if !self.exceptions.is_empty() && file.identifiers(method).any(|name| name.contains("Message")) {
            let literals =
                later().filter(|node| node.kind() == "string_literal").map(|node| file.text_of(node));
            self.messages.extend(
                literals.filter(|text| text.contains(' ') && !text.contains('\n')).map(str::to_owned),
            );
        }
    }
}

/// The class that `name` means in `file`.
pub(crate) fn qualify(name: &str, file: &SourceFile, index: &ClassIndex) -> String {
    let ending = format!(".{name}");
    let imports = file.imports();
    let imported =
        imports.iter().map(|(import, _)| *import).find(|import| import.ends_with(&ending)).map(str::to_owned);
    let own = || {
        index.classes.iter().map(|class| class.name.replace('$', ".")).find(|class| class.ends_with(&ending))
    };
    let fallback = || if name.contains('.') { name.to_owned() } else { format!("java.lang{ending}") };
    imported.or_else(own).unwrap_or_else(fallback)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(message: &str) -> FailureInfo {
        let mut failure = FailureInfo::default();
        failure.read_message(message);
        failure
    }

    #[test]
    fn the_expected_exception_is_read_and_not_the_actual_one() {
        for message in [
            "Expected java.io.IOException to be thrown, but nothing was thrown.",
            "Unexpected exception type thrown, expected: <java.io.IOException> but was: <java.lang.NullPointerException>",
            "Unexpected exception, expected<java.io.IOException> but was<java.lang.NullPointerException>",
            "Expected exception: java.io.IOException",
        ] {
            assert_eq!(read(message).exceptions, ["java.io.IOException"], "{message}");
        }
        assert_eq!(
            read("expected shop.Cart$Full to be thrown, but nothing was thrown").exceptions,
            ["shop.Cart.Full"]
        );
    }

    #[test]
    fn an_exception_that_must_not_be_thrown_is_not_expected() {
        for message in [
            "Unexpected exception thrown: java.lang.NullPointerException",
            "lenient ==> Unexpected exception thrown: shop.Oops: expected: <1> but was: java.io.IOError",
            "\nExpecting code not to raise a throwable but caught\n  \"java.lang.NullPointerException",
            "Unexpected java.io.IOException",
            "expected: <null> but was: <java.io.IOException>",
        ] {
            assert_eq!(read(message).exceptions, [""; 0], "{message}");
        }
    }

    #[test]
    fn the_expected_value_is_read_from_each_library() {
        for message in [
            "expected: <42> but was: <7>",
            "total expected:<42> but was:<7>",
            "expected [42] but found [7]",
            "\nexpected: 42\n but was: 7",
            "Expected: is <42>\n     but: was <7>",
        ] {
            assert_eq!(read(message).values, ["42"], "{message}");
            assert_eq!(read(message).mismatches, [("42".to_owned(), "7".to_owned())], "{message}");
        }
        assert_eq!(read("/ by zero"), FailureInfo::default());
    }
}
