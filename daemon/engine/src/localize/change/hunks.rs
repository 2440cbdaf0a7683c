//! Cuts a file's change into hunks, those into statements, and those into expressions.

use std::ops::Range;
use std::sync::Arc;

use aprd_syntax::{Difference, FileEdit, SourceFile, Statements, TextEdit, is_import, token_spans, tokenize};
use similar::{Algorithm, DiffTag};

/// Two statements with this share of their tokens in common are one statement, edited.
const ALIKE: f64 = 0.5;
const MAX_PAIRS_COMPARED: usize = 2500;

/// A piece of the change that can be taken back by itself, as far as its brackets go.
#[derive(Clone)]
pub(crate) struct Hunk {
    pub undo: FileEdit,
    /// The same, in smaller pieces; none or at least two.
    pub finer: Vec<Hunk>,
    /// The old statements, each with where it stood.
    pub(super) removed: Vec<(usize, String)>,
}

/// One version of the file as logical lines.
struct Side<'a> {
    file: &'a SourceFile,
    texts: Vec<String>,
    /// With their annotations and `final`.
    extents: Vec<Range<usize>>,
}

/// What became of a logical line, by its indices in the old and the new version.
#[derive(Clone, Copy)]
enum DiffStep {
    Same(usize, usize),
    Edited(usize, usize),
    Added(usize),
    /// It stood before this new line.
    Removed(usize, usize),
}

struct Sides<'a> {
    old: Side<'a>,
    new: Side<'a>,
    file: &'a Arc<SourceFile>,
}

pub(super) fn hunks(file: &Arc<SourceFile>, before: &str) -> Vec<Hunk> {
    let old = SourceFile::new(String::new(), before.as_bytes(), None);
    let sides = Sides { old: Side::of(&old), new: Side::of(file), file };
    let mut steps = sides.steps();
    steps.retain(|step| !sides.texts(*step).iter().any(|text| is_import(text)));

    let (mut hunks, mut statements, mut open, mut depth) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for step in steps {
        if depth == 0 && matches!(step, DiffStep::Same(..)) {
            hunks.extend(Hunk::made_of(std::mem::take(&mut statements)));
            continue;
        }
        let [old, new] = sides.texts(step);
        depth += nesting(old, "{", "}") - nesting(new, "{", "}");
        open.push(step);
        if depth == 0 {
            statements.push(sides.part(&std::mem::take(&mut open)));
        }
    }
    statements.extend((!open.is_empty()).then(|| sides.part(&open)));
    hunks.extend(Hunk::made_of(statements));
    hunks
}

impl Hunk {
    fn made_of(mut finer: Vec<Self>) -> Option<Self> {
        if finer.len() < 2 {
            return finer.pop();
        }
        let undo = FileEdit::new(
            &finer[0].undo.file,
            finer.iter().flat_map(|part| part.undo.edits.clone()).collect(),
        );
        Some(Self { undo, removed: finer.iter().flat_map(|part| part.removed.clone()).collect(), finer })
    }
}

impl<'a> Side<'a> {
    fn of(file: &'a SourceFile) -> Self {
        let (lines, tokens, mut end) =
            (Statements::of(&file.text).lines, token_spans(&file.text).collect::<Vec<_>>(), 0);
        let extents = lines.iter().map(|line| {
            let start = tokens[tokens.partition_point(|token| token.start < end)].start;
            end = line.span().end;
            start..end
        });
        Self { extents: extents.collect(), texts: lines.into_iter().map(|line| line.text).collect(), file }
    }

    fn source(&self, line: usize) -> &'a str {
        &self.file.text[self.extents[line].clone()]
    }

    fn indentation(&self, line: usize) -> Option<Range<usize>> {
        let start = self.extents[line].start;
        self.file.starts_line(start).then(|| start - self.file.indentation_at(start).len()..start)
    }
}

impl Sides<'_> {
    fn steps(&self) -> Vec<DiffStep> {
        let mut steps = Vec::new();
        for stretch in similar::capture_diff_slices(Algorithm::Patience, &self.old.texts, &self.new.texts) {
            let (tag, old, mut new) = stretch.as_tag_tuple();
            if tag == DiffTag::Equal {
                steps.extend(old.zip(new).map(|(old, new)| DiffStep::Same(old, new)));
                continue;
            }
            // A deletion's own place in the new text is not dependable.
            let next = steps.iter().filter(|step| !matches!(step, DiffStep::Removed(..))).count();
            new = next..next + new.len();
            let is_small = old.len() * new.len() <= MAX_PAIRS_COMPARED;
            let least = if (old.len(), new.len()) == (1, 1) { 0.0 } else { ALIKE };
            for line in old {
                let rated = new.clone().filter(|_| is_small).map(|other| (self.likeness(line, other), other));
                match rated.filter(|(likeness, _)| *likeness > least).min_by(|a, b| b.0.total_cmp(&a.0)) {
                    Some((_, other)) => {
                        steps.extend(
                            (new.start..other).map(DiffStep::Added).chain([DiffStep::Edited(line, other)]),
                        );
                        new.start = other + 1;
                    }
                    None => steps.push(DiffStep::Removed(line, new.start)),
                }
            }
            steps.extend(new.map(DiffStep::Added));
        }
        steps
    }

    fn likeness(&self, old: usize, new: usize) -> f64 {
        let (old, new) = (&self.old.texts[old], &self.new.texts[new]);
        let differing =
            Difference::between(old, new).size() as f64 / (tokenize(old).len() + tokenize(new).len()) as f64;
        if old.chars().last() == new.chars().last() { 1.0 - differing } else { 0.0 }
    }

    fn texts(&self, step: DiffStep) -> [&str; 2] {
        match step {
            DiffStep::Same(old, new) | DiffStep::Edited(old, new) => {
                [&self.old.texts[old], &self.new.texts[new]]
            }
            DiffStep::Added(new) => ["", &self.new.texts[new]],
            DiffStep::Removed(old, _) => [&self.old.texts[old], ""],
        }
    }

    fn part(&self, steps: &[DiffStep]) -> Hunk {
        let (mut edits, mut removed) = (Vec::new(), Vec::new());
        for step in steps {
            match *step {
                DiffStep::Same(old, new) => edits.extend(self.reindented(old, new)),
                DiffStep::Added(new) => edits.push(self.file.removal(self.new.extents[new].clone())),
                DiffStep::Edited(old, new) => {
                    edits.extend(self.reindented(old, new).filter(|_| steps.len() > 1));
                    edits.push(TextEdit {
                        range: self.new.extents[new].clone(),
                        text: self.old.source(old).to_owned(),
                    });
                    removed.push((self.new.extents[new].start, self.old.texts[old].clone()));
                }
                DiffStep::Removed(old, next) => {
                    let restored = self.restored(old, next);
                    removed.push((restored.range.start, self.old.texts[old].clone()));
                    edits.push(restored);
                }
            }
        }
        let undo = FileEdit::new(self.file, edits);
        let [DiffStep::Edited(old, new)] = steps else {
            return Hunk { undo, finer: self.inside(steps), removed };
        };
        match Hunk::made_of(self.expressions(*old, *new)) {
            Some(part) => Hunk { removed, ..part },
            None => Hunk { undo, finer: Vec::new(), removed },
        }
    }

    /// Statements that were edited within a block that came or went, and then that block.
    fn inside(&self, steps: &[DiffStep]) -> Vec<Hunk> {
        let (edited, block): (Vec<DiffStep>, Vec<_>) = steps.iter().partition(|step| {
            let [old, new] = self.texts(**step);
            matches!(step, DiffStep::Edited(..)) && nesting(old, "{", "}") == nesting(new, "{", "}")
        });
        if edited.is_empty() {
            return Vec::new();
        }
        edited.chunks(1).chain([&block[..]]).map(|steps| self.part(steps)).collect()
    }

    fn reindented(&self, old: usize, new: usize) -> Option<TextEdit> {
        let text = self.old.file.text[self.old.indentation(old)?].to_owned();
        Some(TextEdit { range: self.new.indentation(new)?, text })
    }

    fn restored(&self, old: usize, next: usize) -> TextEdit {
        let (file, statement) = (self.file, self.old.source(old));
        let after = next.checked_sub(1).map_or(0, |previous| self.new.extents[previous].end);
        let before = self.new.extents.get(next).map_or(file.text.len(), |extent| extent.start);
        let Some(line_end) = file.text[after..before].find('\n') else {
            return TextEdit::insert(before, format!("{statement} "));
        };
        let indentation = self.old.file.indentation_at(self.old.extents[old].start);
        TextEdit::insert(after + line_end + 1, format!("{indentation}{statement}{}", file.newline()))
    }

    /// Each run of differing tokens takes the space on both sides with it, so that the old layout comes back.
    fn expressions(&self, old: usize, new: usize) -> Vec<Hunk> {
        let (before, after, start) =
            (self.old.source(old), self.new.source(new), self.new.extents[new].start);
        let between_neighbours = |text: &str, tokens: Range<usize>| {
            let spans = token_spans(text).collect::<Vec<_>>();
            tokens.start.checked_sub(1).map_or(0, |last| spans[last].end)
                ..spans.get(tokens.end).map_or(text.len(), |next| next.start)
        };
        let (mut parts, mut edits, mut depth, mut at) = (Vec::new(), Vec::new(), 0, (0, 0));
        let stretches = similar::capture_diff_slices(Algorithm::Myers, &tokenize(before), &tokenize(after));
        for run in stretches.chunk_by(|a, b| (a.tag() == DiffTag::Equal) == (b.tag() == DiffTag::Equal)) {
            let from = at;
            for stretch in run {
                at = (at.0 + stretch.old_range().len(), at.1 + stretch.new_range().len())
            }
            if run[0].tag() == DiffTag::Equal {
                continue;
            }
            let (text, range) =
                (&before[between_neighbours(before, from.0..at.0)], between_neighbours(after, from.1..at.1));
            let opened = nesting(text, "(", ")") - nesting(&after[range.clone()], "(", ")");
            let edit = TextEdit { range: start + range.start..start + range.end, text: text.to_owned() };
            if opened == 0 {
                parts.push(vec![edit]);
                continue;
            }
            depth += opened;
            edits.push(edit);
            if depth == 0 {
                parts.push(std::mem::take(&mut edits));
            }
        }
        parts.extend((!edits.is_empty()).then_some(edits));
        let part =
            |edits| Hunk { undo: FileEdit::new(self.file, edits), finer: Vec::new(), removed: Vec::new() };
        parts.into_iter().map(part).collect()
    }
}

fn nesting(text: &str, opening: &str, closing: &str) -> isize {
    tokenize(text)
        .into_iter()
        .map(|token| isize::from(token == opening) - isize::from(token == closing))
        .sum()
}

#[cfg(test)]
mod tests {

    use super::*;

    fn class(body: &str) -> String {
        format!("class A {{\n  void f() {{\n{body}  }}\n}}\n")
    }

    fn undone(parts: &[Hunk]) -> Vec<String> {
        parts.iter().map(|part| part.undo.text()).collect()
    }

    #[test]
    fn a_hunk_falls_into_statements_and_a_statement_into_expressions() {
        let hunks =
            hunks(&SourceFile::of(&class("    log();\n    go(a - 1, !b);\n")), &class("    go(a, b);\n"));
        assert_eq!(undone(&hunks), [class("    go(a, b);\n")]);
        let statements = &hunks[0].finer;
        assert_eq!(undone(statements), ["    go(a - 1, !b);\n", "    log();\n    go(a, b);\n"].map(class));
        assert_eq!(
            undone(&statements[1].finer),
            ["    log();\n    go(a, !b);\n", "    log();\n    go(a - 1, b);\n"].map(class)
        );
    }

    #[test]
    fn the_two_ends_of_a_block_are_one_part_and_its_body_gets_its_indentation_back() {
        let before = class("    if (a) {\n      go();\n    }\n    stop();\n");
        assert_eq!(undone(&hunks(&SourceFile::of(&class("    go();\n    stop();\n")), &before)), [before]);
    }

    #[test]
    fn an_edit_inside_new_brackets_is_a_part_of_its_own() {
        let finer = |after: &str| {
            let hunks = hunks(&SourceFile::of(&class(after)), &class("go(a + 1, b);\n"));
            undone(&hunks[0].finer).remove(0)
        };
        assert_eq!(finer("log(go(a - 1, b), c);\n"), class("log(go(a + 1, b), c);\n"));
        assert_eq!(finer("if (c) {\ngo(a - 1, b);\n}\n"), class("if (c) {\ngo(a + 1, b);\n}\n"));
    }

    #[test]
    fn comments_and_layout_are_no_part() {
        assert!(
            hunks(
                &SourceFile::of(&class("    // Why.\n    go(a,\n        b);\n")),
                &class("    go(a, b);\n")
            )
            .is_empty()
        );
    }

    #[test]
    fn at_every_grain_all_parts_together_give_the_old_tokens() {
        let statements = [
            "go(a);",
            "go(b, 1);",
            "int c = (a + b) * 2;",
            "if (a) {\nb++;\n}",
            "while (b) { go(a); }",
            "a--; // Why.",
            "if (b) {\ngo(b, 2);\n}",
            "log(go(b - 1), 1);",
        ];
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..400 {
            let mut version = || {
                let chosen =
                    (0..random.usize(..6)).map(|_| format!("    {}\n", random.choice(statements).unwrap()));
                class(&chosen.collect::<String>())
            };
            let (before, file) = (version(), SourceFile::of(&version()));
            let mut parts = hunks(&file, &before);
            for _ in 0..3 {
                let edits = parts.iter().flat_map(|part| part.undo.edits.clone()).collect();
                assert_eq!(
                    tokenize(&FileEdit::new(&file, edits).text()),
                    tokenize(&before),
                    "{before}{}",
                    file.text
                );
                parts = parts
                    .into_iter()
                    .flat_map(|part| if part.finer.is_empty() { vec![part] } else { part.finer })
                    .collect();
            }
        }
    }
}
