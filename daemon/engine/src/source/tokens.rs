//! Code as Java's tokens, where layout and comments do not count.

use std::ops::Range;

use aprd_models::edits::words;
use similar::{Algorithm, DiffTag};

const MAX_QUOTED: usize = 60;

pub(crate) fn token_spans(text: &str) -> Vec<Range<usize>> {
    let span = |word: &str| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        start..start + word.len()
    };
    words(text).into_iter().map(span).collect()
}

/// The tokens that one text has and the other lacks.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Difference<'a> {
    pub removed: Vec<&'a str>,
    pub added: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    pub fn between(before: &'a str, after: &'a str) -> Self {
        let [mut before, mut after] = [before, after].map(words);
        [&mut before, &mut after].into_iter().for_each(|all| all.retain(|word| *word != "final"));
        let mut difference = Self::default();
        for step in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
            if step.tag() != DiffTag::Equal {
                difference.removed.extend(&before[step.old_range()]);
                difference.added.extend(&after[step.new_range()]);
            }
        }
        difference
    }

    pub fn size(&self) -> usize {
        self.removed.len() + self.added.len()
    }
}

/// Code for a summary: short, and on one line.
pub(crate) fn quoted(code: &str) -> String {
    let code = Vec::from_iter(code.split_whitespace()).join(" ").replace(char::is_control, " ");
    let code = code.trim_end_matches(['{', ' ', ';']);
    let cut = code.floor_char_boundary(MAX_QUOTED);
    format!("{}{}", &code[..cut], if cut < code.len() { "…" } else { "" })
}

pub(crate) fn string_literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => r"\n".to_owned(),
        '\r' => r"\r".to_owned(),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
