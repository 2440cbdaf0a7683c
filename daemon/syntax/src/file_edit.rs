//! What a patch does to one file.

use std::ops::Range;
use std::sync::Arc;

use similar::Algorithm;

use crate::file::{SourceFile, TextEdit, apply_edits};
use crate::tokens::is_import;

#[derive(Clone)]
pub struct FileEdit {
    pub file: Arc<SourceFile>,
    pub edits: Vec<TextEdit>,
}

impl FileEdit {
    pub fn new(file: &Arc<SourceFile>, edits: Vec<TextEdit>) -> Self {
        Self { file: Arc::clone(file), edits }
    }

    /// Turns the file into `text`, with an edit for each run of lines that differ.
    pub fn to(file: &Arc<SourceFile>, text: &str) -> Self {
        let [old, new] = [&file.text[..], text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        // The places of insertions and deletions are not dependable, so only their lengths are used.
        let (mut edits, mut start, mut old_rest, mut new_rest) = (Vec::new(), 0, &old[..], &new[..]);
        for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (gone, text);
            (gone, old_rest) = old_rest.split_at(step.old_range().len());
            (text, new_rest) = new_rest.split_at(step.new_range().len());
            let range = start..start + gone.concat().len();
            start = range.end;
            edits.extend((gone != text).then(|| TextEdit { range, text: text.concat() }));
        }
        Self::new(file, edits)
    }

    /// One edit for each file, or `None` if two change the same text. A shared import comes once.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Option<Vec<Self>> {
        let mut joined: Vec<Self> = Vec::new();
        for part in parts {
            let Some(known) = joined.iter_mut().find(|known| known.file.path == part.file.path) else {
                joined.push(part);
                continue;
            };
            for new in part.edits {
                let overlaps =
                    |old: &TextEdit| old.range.start < new.range.end && new.range.start < old.range.end;
                if !known.edits.contains(&new) {
                    if known.edits.iter().any(overlaps) {
                        return None;
                    }
                    known.edits.push(new);
                }
            }
        }
        Some(joined)
    }

    pub fn text(&self) -> String {
        apply_edits(&self.file.text, &self.edits)
    }

    /// Without the imports.
    pub fn code_edits(&self) -> impl Iterator<Item = &TextEdit> {
        self.edits.iter().filter(|edit| !is_import(&edit.text))
    }

    /// The whole lines that hold the changes to the code.
    pub fn lines(&self) -> Range<usize> {
        let (ranges, file) = (|| self.code_edits().map(|edit| &edit.range), &self.file);
        let start = ranges().map(|range| range.start).min().unwrap_or_default();
        let end = ranges().map(|range| range.end).max().unwrap_or_default();
        file.line_span(file.line_of(start)).start..file.line_span(file.line_of(end)).end.max(end)
    }

    /// Those lines, before and after.
    pub fn sides(&self) -> (&str, String) {
        (&self.file.text[self.lines()], self.text_of(&self.lines()))
    }

    /// What becomes of `span`, which no edit may cross the ends of.
    pub fn text_of(&self, span: &Range<usize>) -> String {
        let inside =
            self.edits.iter().filter(|one| span.start <= one.range.start && one.range.end <= span.end);
        let moved = |one: &TextEdit| TextEdit {
            range: one.range.start - span.start..one.range.end - span.start,
            text: one.text.clone(),
        };
        apply_edits(&self.file.text[span.clone()], &inside.map(moved).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::{SourceFile, TextEdit};

    #[test]
    fn a_file_can_be_turned_into_any_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut text = || {
                (0..random.usize(..12)).map(|_| random.choice(["a", "b", "\n"]).unwrap()).collect::<String>()
            };
            let (old, new) = (text(), text());
            assert_eq!(FileEdit::to(&SourceFile::of(&old), &new).text(), new, "{old:?}");
        }
    }

    #[test]
    fn edits_of_one_file_join_unless_they_overlap() {
        let file = SourceFile::of("class A { int a = 12; }");
        let edit = |range, text: &str| {
            FileEdit::new(
                &file,
                vec![TextEdit::insert(0, "import b.B; "), TextEdit { range, text: text.into() }],
            )
        };
        let joined = FileEdit::joined([edit(14..15, "b"), edit(18..20, "3")]).unwrap();
        assert_eq!(
            joined.iter().map(FileEdit::text).collect::<Vec<_>>(),
            ["import b.B; class A { int b = 3; }"]
        );
        assert!(FileEdit::joined([edit(18..20, "3"), edit(19..20, "4")]).is_none());
    }
}
