//! What a patch does to one file.

use std::ops::Range;
use std::sync::Arc;

use super::{SourceFile, Splice, splice};

#[derive(Clone)]
pub(crate) struct Revision {
    pub file: Arc<SourceFile>,
    pub splices: Vec<Splice>,
}

impl Revision {
    pub fn new(file: &Arc<SourceFile>, splices: Vec<Splice>) -> Self {
        Self { file: Arc::clone(file), splices }
    }

    /// One revision for each file, or `None` if two change the same text. A shared import comes once.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Option<Vec<Self>> {
        let mut joined: Vec<Self> = Vec::new();
        for part in parts {
            let Some(known) = joined.iter_mut().find(|known| known.file.path == part.file.path) else {
                joined.push(part);
                continue;
            };
            for new in part.splices {
                let overlaps =
                    |old: &Splice| old.range.start < new.range.end && new.range.start < old.range.end;
                if !known.splices.contains(&new) {
                    (!known.splices.iter().any(overlaps)).then_some(())?;
                    known.splices.push(new);
                }
            }
        }
        Some(joined)
    }

    pub fn text(&self) -> String {
        splice(&self.file.text, &self.splices)
    }

    /// Without the imports.
    pub fn code_splices(&self) -> impl Iterator<Item = &Splice> {
        self.splices.iter().filter(|splice| !splice.text.trim_start().starts_with("import "))
    }

    /// The whole lines that hold the changes to the code.
    pub fn lines(&self) -> Range<usize> {
        let (ranges, file) = (|| self.code_splices().map(|splice| &splice.range), &self.file);
        let start = ranges().map(|range| range.start).min().unwrap_or_default();
        let end = ranges().map(|range| range.end).max().unwrap_or_default();
        file.line_span(file.line_of(start)).start..file.line_span(file.line_of(end)).end.max(end)
    }

    /// Those lines, before and after.
    pub fn sides(&self) -> (&str, String) {
        (&self.file.text[self.lines()], self.text_of(&self.lines()))
    }

    /// What becomes of `span`, which no splice may cross the ends of.
    pub fn text_of(&self, span: &Range<usize>) -> String {
        let inside =
            self.splices.iter().filter(|one| span.start <= one.range.start && one.range.end <= span.end);
        let moved = |one: &Splice| Splice {
            range: one.range.start - span.start..one.range.end - span.start,
            text: one.text.clone(),
        };
        splice(&self.file.text[span.clone()], &Vec::from_iter(inside.map(moved)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_of_one_file_join_unless_they_overlap() {
        let file = SourceFile::of("class A { int a = 12; }");
        let edit = |range, text: &str| {
            Revision::new(&file, vec![Splice::insert(0, "import b.B; "), Splice { range, text: text.into() }])
        };
        let joined = Revision::joined([edit(14..15, "b"), edit(18..20, "3")]).unwrap();
        assert_eq!(Vec::from_iter(joined.iter().map(Revision::text)), ["import b.B; class A { int b = 3; }"]);
        assert!(Revision::joined([edit(18..20, "3"), edit(19..20, "4")]).is_none());
    }
}
