//! Keeps a test's name out of the records until it is known to hold no secret.
//!
//! A parameterised test is named after its arguments, and only a description of the build tells which values
//! are secret. So in a run without one, a name that is new and does not come from the source code gets a pseudonym.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use aprd_api::{TestOutcome, TestResult, Values};
use aprd_host::{Redactor, SHORTEST_SECRET};

use super::history::TestHistory;

/// What runners put between a method, an index and the arguments.
const SEPARATORS: &str = "()[]{},=\"";

/// The tests of a described run, by their pseudonyms.
pub type Pseudonyms = HashMap<String, String>;

/// `redactor` is the one that redacted `results`.
pub fn names<'a>(results: impl IntoIterator<Item = &'a TestResult>, redactor: &Redactor) -> Pseudonyms {
    results.into_iter().map(|result| (pseudonym(result, redactor), result.id())).collect()
}

/// Renames the tests in `results`, which `redactor` has redacted without knowing their task.
pub fn conceal(
    results: &mut [TestResult],
    history: &TestHistory,
    redactor: &Redactor,
    root: &Path,
    environment: &Values,
) -> Result<()> {
    let redacted_names = history.redacted_names();
    let mut new = Vec::new();
    // Nothing of a skipped test is stored.
    for result in results.iter_mut().filter(|result| result.outcome != TestOutcome::Skipped) {
        if history.knows(&result.id()) {
            continue;
        }
        let pseudonym = pseudonym(result, redactor);
        if let Some(test) = redacted_names.get(pseudonym.as_str()) {
            rename(result, test);
        } else if history.knows(&pseudonym) {
            rename(result, &pseudonym);
        } else {
            new.push((result, pseudonym));
        }
    }

    let words = new.iter().flat_map(|(result, _)| doubtful_words(result)).collect();
    let unwritten = absent_from_sources(words, root, environment)?;
    for (result, pseudonym) in new {
        // A masked token would have a placeholder in a described run, and so another name.
        if result.id().contains('…') || doubtful_words(result).iter().any(|word| unwritten.contains(word)) {
            rename(result, &pseudonym);
        }
    }
    Ok(())
}

fn pseudonym(result: &TestResult, redactor: &Redactor) -> String {
    let class = Some(java_name(&result.class)).filter(|name| !name.is_empty()).unwrap_or("tests");
    format!("{class}#case {}", redactor.digest_of_test(&result.id()))
}

fn rename(result: &mut TestResult, test: &str) {
    let (class, name) = test.split_once('#').unwrap_or((test, ""));
    (result.class, result.name) = (class.to_owned(), name.to_owned());
}

/// The start of a reported class that names a Java class. Some runners add arguments, or give a phrase instead.
fn java_name(class: &str) -> &str {
    let end = class.find(|c: char| !c.is_alphanumeric() && !"._$".contains(c)).unwrap_or(class.len());
    let name = class[..end].strip_suffix('$').unwrap_or(&class[..end]);
    if end == class.len() || name.contains('.') { name } else { "" }
}

/// The words of a test's name that could be part of a secret.
fn doubtful_words(result: &TestResult) -> Vec<String> {
    let texts = [&result.class[java_name(&result.class).len()..], &result.name];
    let long_texts = texts.into_iter().filter(|text| text.len() >= SHORTEST_SECRET);
    let without_placeholders = long_texts.flat_map(|text| {
        let mut pieces = text.split("${");
        let first = pieces.next();
        first.into_iter().chain(pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)))
    });
    let is_index =
        |word: &str| word.len() < SHORTEST_SECRET && word.bytes().all(|byte| byte.is_ascii_digit());
    without_placeholders
        .flat_map(|text| text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(c)))
        .filter(|word| !is_index(word))
        .map(str::to_owned)
        .collect()
}

fn absent_from_sources(
    words: BTreeSet<String>,
    root: &Path,
    environment: &Values,
) -> Result<BTreeSet<String>> {
    if words.is_empty() {
        return Ok(words);
    }
    let search = AhoCorasick::new(&words)?;
    let mut is_found = vec![false; words.len()];
    for file in aprd_git::source_files(root, environment)? {
        // Git lists deleted files too.
        let source = fs::read(root.join(file)).unwrap_or_default();
        for found in search.find_overlapping_iter(&source) {
            is_found[found.pattern()] = true;
        }
    }
    Ok(words.into_iter().zip(is_found).filter(|(_, is_found)| !is_found).map(|(word, _)| word).collect())
}

#[cfg(test)]
mod tests;
