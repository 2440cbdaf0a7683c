//! Compares code by its tokens, so that layout and comments do not count.

use similar::{Algorithm, DiffTag};

use crate::tokens::tokenize;

/// The tokens that one text has and the other lacks.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Difference<'a> {
    pub removed: Vec<&'a str>,
    pub added: Vec<&'a str>,
}

impl<'a> Difference<'a> {
    pub fn between(before: &'a str, after: &'a str) -> Self {
        let [mut before, mut after] = [before, after].map(tokenize);
        for all in [&mut before, &mut after] {
            all.retain(|token| *token != "final");
        }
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
