//! The bug-fix pairs that are built in. `starter/README.md` has their format.

use std::collections::HashMap;
use std::sync::LazyLock;

use aprd_api::PairSource;
use aprd_models::retrieval::Vector;
use aprd_syntax::{Pair, Statement, Statements, simple_name};
use include_dir::{Dir, include_dir};

use super::mining::Origin;
use super::store::PastPair;

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

static JDK_CLASSES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let words = texts().flat_map(|pair| marked(pair, ":")).flat_map(str::split_whitespace);
    words.filter(|word| !word.contains('=')).map(|class| (simple_name(class), class)).collect()
});

pub struct StarterPair {
    pub past: PastPair,
    /// Its class, with the bug.
    pub code: Statements,
    /// The index of the pair's first line there.
    pub line: usize,
}

/// Common slips and their fixes, so that a new project has something to retrieve.
pub fn starter_set() -> Vec<StarterPair> {
    texts().filter_map(read).collect()
}

/// The full name of a class that a starter pair's fix brings in.
pub(crate) fn jdk_class(name: &str) -> Option<&'static str> {
    JDK_CLASSES.get(name).copied()
}

/// Those of the pairs, in their order. Encoding them would take a new user ten seconds.
pub(super) fn vectors() -> impl Iterator<Item = Vector> {
    let bytes = FOLDER.get_file("vectors.bin").map_or(&[][..], |file| file.contents());
    let stored = bytes.as_chunks().0.iter().map(|one: &[u8; Vector::SIZE]| Vector(one.map(u8::cast_signed)));
    stored.chain(std::iter::repeat(Vector::default()))
}

fn texts() -> impl Iterator<Item = &'static str> {
    let files = FOLDER.files().filter(|file| file.path().extension() == Some("txt".as_ref()));
    files.filter_map(|file| file.contents_utf8()).flat_map(|text| text.split("\n\n"))
}

fn marked<'a>(pair: &'a str, marks: &'a str) -> impl Iterator<Item = &'a str> {
    pair.lines().filter_map(move |line| line.strip_prefix(|mark| marks.contains(mark))).map(str::trim)
}

fn read(text: &str) -> Option<StarterPair> {
    let side = |marks| {
        Statements::of(&format!("class A {{ {} }}", marked(text, marks).collect::<Vec<_>>().join("\n")))
    };
    let (code, fixed) = (side(" -"), side(" +"));
    let (lines, pair) = Pair::spanning(&code.lines, &fixed.lines)?;
    let joined =
        |lines: &[Statement]| lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    let calls = marked(text, ":").flat_map(str::split_whitespace).filter_map(|word| word.split_once('='));
    let mut types = fixed.declared_types(0..fixed.lines.len());
    types.extend(code.declared_types(0..code.lines.len()));
    types.extend(calls.map(|(call, gives)| (call.to_owned(), gives.to_owned())));
    let (title, failure) = (marked(text, "#").next()?, marked(text, "!").next());
    let past = PastPair {
        types,
        context: Some([joined(&code.lines[..lines.start]), joined(&code.lines[lines.end..])]),
        ..Origin { source: PairSource::Starter, commit: None, title, failure }.entry(pair)
    };
    Some(StarterPair { past, code, line: lines.start })
}

#[cfg(test)]
mod tests {
    use aprd_models::retrieval::{Blend, Index, best};

    use super::*;
    use crate::corpus::terms::{pair_terms, query_terms};

    #[test]
    fn nearly_every_text_is_a_pair_and_each_has_its_failure() {
        let pairs = starter_set();
        // A fix that only adds or drops `final` or an annotation is none.
        assert!(pairs.len() > 2000 && pairs.len() + 5 > texts().count());
        assert!(pairs.iter().all(|pair| pair.past.failure.is_some() && !pair.past.title.is_empty()));
        assert_eq!(jdk_class("Collectors"), Some("java.util.stream.Collectors"));
    }

    #[test]
    fn bm25_finds_a_line_of_the_same_shape_under_other_names() {
        let (pairs, mut index) = (starter_set(), Index::default());
        for pair in &pairs {
            index.add(pair_terms(&pair.past.pair), Vector::default());
        }
        let scores = index.scores(
            &query_terms("for (int k = 0; k <= seats.length; k++) {"),
            &Vector::default(),
            Blend::LEXICAL,
        );
        let nearest = best(scores.into_iter().enumerate(), 5).into_iter().map(|(at, _)| &pairs[at].past.pair);
        let edits: Vec<_> = nearest.filter_map(|pair| Some(pair.edit()?.spelled(&pair.bug))).collect();
        assert!(edits.contains(&" <= => <\n".to_owned()), "{edits:?}");
    }
}
