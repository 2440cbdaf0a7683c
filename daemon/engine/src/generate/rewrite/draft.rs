//! A file while a reply is being put into it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use aprd_syntax::{FileEdit, SourceFile, TextEdit, apply_edits, tokenize};

use crate::generate::mutation::IMPORTABLE;

const OFTEN_FORGOTTEN: [&str; 7] = [
    "java.util.ArrayDeque",
    "java.util.Comparator",
    "java.util.Iterator",
    "java.util.Map",
    "java.util.Set",
    "java.util.TreeMap",
    "java.util.stream.Collectors",
];

pub(super) struct Draft {
    pub original: Arc<SourceFile>,
    pub now: Arc<SourceFile>,
}

impl Draft {
    pub fn is_named_in(&self, context: &str) -> bool {
        let stem = self.original.stem();
        context.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == stem)
    }

    pub fn rewrite(&mut self, span: Range<usize>, code: &str) {
        self.apply(if tokenize(code).is_empty() {
            self.now.removal(span)
        } else {
            TextEdit { text: self.now.in_the_place_of(span.clone(), code), range: span }
        });
    }

    pub fn apply(&mut self, edit: TextEdit) {
        self.now = SourceFile::of(&apply_edits(&self.now.text, &[edit]));
    }

    /// Those on the lines that have changed.
    pub fn new_tokens(&self) -> BTreeSet<String> {
        let edit = FileEdit::to(&self.original, &self.now.text);
        edit.edits.iter().flat_map(|edit| tokenize(&edit.text)).map(str::to_owned).collect()
    }

    /// With the imports that the new code needs: those of the reply, and the usual ones that it forgot.
    pub fn finish(&self, written: &BTreeSet<&str>) -> Option<FileEdit> {
        if tokenize(&self.now.text) == tokenize(&self.original.text) {
            return None;
        }
        let mut used = self.new_tokens();
        let needed = written
            .iter()
            .chain(&IMPORTABLE)
            .chain(&OFTEN_FORGOTTEN)
            .filter(|class| used.remove(class.rsplit('.').next().unwrap_or(class)));
        let is_missing = |class: &&&str| !self.now.text.contains(&format!("{class};"));
        let mut imports: Vec<TextEdit> =
            needed.filter(is_missing).filter_map(|class| self.original.name_class(class).1).collect();
        // Their places are those of the original.
        imports.retain(|import| self.now.text.starts_with(&self.original.text[..import.range.start]));
        imports.sort_by(|one, other| one.text.cmp(&other.text));
        Some(FileEdit::to(&self.original, &apply_edits(&self.now.text, &imports)))
    }
}
