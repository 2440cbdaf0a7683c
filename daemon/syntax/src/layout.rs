//! Writes new statements in the file's own indentation, brace style and line endings.

use std::ops::Range;

use tree_sitter::Node;

use crate::file::{SourceFile, TextEdit};
use crate::sites::{Placement, Site, SiteKind};
use crate::tree::{ancestors, is_comment};

impl SourceFile {
    pub fn newline(&self) -> &'static str {
        if self.text.matches("\r\n").count() * 2 > self.text.matches('\n').count() { "\r\n" } else { "\n" }
    }

    pub fn indentation_at(&self, offset: usize) -> &str {
        let line = self.line_text(self.line_of(offset));
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of indentation: that of the nearest block around `offset` whose code starts on a line of its own.
    /// A continued line is indented by more, so it says nothing.
    pub fn indentation_step_at(&self, offset: usize) -> &str {
        let node = self.node_at(&(offset..offset));
        let blocks = [node].into_iter().chain(ancestors(node));
        let step = |block: Node<'_>| {
            let inner = block.named_child(0).filter(|first| self.starts_line(first.start_byte()))?;
            let end = Some(block.end_byte() - 1).filter(|end| self.starts_line(*end))?;
            self.indentation_at(inner.start_byte())
                .strip_prefix(self.indentation_at(end))
                .filter(|step| !step.is_empty())
        };
        blocks
            .filter(|node| node.kind() == "block" || node.kind().ends_with("_body"))
            .find_map(step)
            .unwrap_or("    ")
    }

    /// Takes a statement out, with its lines if it has them to itself.
    pub fn removal(&self, span: Range<usize>) -> TextEdit {
        let rest = &self.text[span.end..];
        let range = match rest
            .find('\n')
            .filter(|end| self.starts_line(span.start) && rest[..*end].trim().is_empty())
        {
            Some(end) => self.line_span(self.line_of(span.start)).start..span.end + end + 1,
            None => span.start..self.text.len() - rest.trim_start_matches(' ').len(),
        };
        TextEdit { range, text: String::new() }
    }

    pub fn starts_line(&self, offset: usize) -> bool {
        self.line_span(self.line_of(offset)).start + self.indentation_at(offset).len() == offset
    }

    /// The end of the line if only a comment follows `offset`, so that the comment stays with its code.
    fn past_trailing_comment(&self, offset: usize) -> usize {
        let end = self.line_span(self.line_of(offset)).end.max(offset);
        if self.text[offset..end].trim_start().starts_with("//") { end } else { offset }
    }

    /// ` {`, or the brace on a line of its own where the file mostly has it so.
    pub(crate) fn opening_brace(&self, indentation: &str) -> String {
        let alone = self.text.lines().filter(|line| line.trim() == "{").count();
        let trailing = self.text.lines().filter(|line| line.trim_end().ends_with(") {")).count();
        if alone > trailing { format!("{}{indentation}{{", self.newline()) } else { " {".to_owned() }
    }
}

impl Site {
    pub fn indentation_step(&self) -> &str {
        self.file.indentation_step_at(self.span.start)
    }

    /// The indentation of a new statement here.
    pub fn indentation(&self) -> String {
        let inside = matches!(&self.kind, SiteKind::Gap(gap) if gap.placement == Placement::Inside);
        format!(
            "{}{}",
            self.file.indentation_at(self.span.start),
            if inside { self.indentation_step() } else { "" }
        )
    }

    /// Adds `if (condition) { body }` in a gap.
    pub fn guard(&self, placement: Placement, condition: &str, body: &str) -> Vec<TextEdit> {
        let in_line = format!("if ({condition}) {{ {body} }}");
        self.insertion(placement, &in_line, |indentation| self.conditional(condition, body, indentation))
    }

    pub fn statement(&self, placement: Placement, statement: &str) -> Vec<TextEdit> {
        self.insertion(placement, statement, |_| statement.to_owned())
    }

    fn insertion(
        &self,
        placement: Placement,
        in_line: &str,
        indented: impl Fn(&str) -> String,
    ) -> Vec<TextEdit> {
        let (file, newline) = (&self.file, self.file.newline());
        let own_line = file.starts_line(self.span.start);
        let indentation = file.indentation_at(self.span.start);
        match placement {
            Placement::Before if own_line => {
                vec![TextEdit::insert(
                    self.start_with_comments(),
                    format!("{}{newline}{indentation}", indented(indentation)),
                )]
            }
            Placement::After if own_line => {
                let end = file.past_trailing_comment(self.span.end);
                vec![TextEdit::insert(end, format!("{newline}{indentation}{}", indented(indentation)))]
            }
            Placement::Before => {
                vec![TextEdit::insert(self.span.start, format!("{in_line} "))]
            }
            Placement::After => {
                vec![TextEdit::insert(self.span.end, format!(" {in_line}"))]
            }
            Placement::Inside => {
                let (inner, contents) = (self.indentation(), &self.text()[1..self.span.len() - 1]);
                let range = self.offset() + contents.trim_end().len()..self.span.end - 1;
                vec![TextEdit {
                    range,
                    text: format!("{newline}{inner}{}{newline}{indentation}", indented(&inner)),
                }]
            }
            Placement::Unbraced(header_end) => self.braced(header_end, |inner, statement| {
                format!("{}{newline}{inner}{statement}", indented(inner))
            }),
        }
    }

    /// Puts the statements in `run` inside `if (condition) { … }`.
    pub fn wrap(&self, placement: Placement, run: &Range<usize>, condition: &str) -> Vec<TextEdit> {
        let file = &self.file;
        if let Placement::Unbraced(header_end) = placement {
            return self.braced(header_end, |inner, statement| self.conditional(condition, statement, inner));
        }
        if !file.starts_line(run.start) {
            return vec![
                TextEdit::insert(run.start, format!("if ({condition}) {{ ")),
                TextEdit::insert(run.end, " }"),
            ];
        }
        let range = run.start..file.past_trailing_comment(run.end);
        let text = self.conditional(condition, &file.text[range.clone()], file.indentation_at(run.start));
        vec![TextEdit { range, text }]
    }

    fn conditional(&self, condition: &str, statements: &str, indentation: &str) -> String {
        let (newline, step) = (self.file.newline(), self.indentation_step());
        let (brace, statements) =
            (self.file.opening_brace(indentation), indent_later_lines(statements, step));
        format!("if ({condition}){brace}{newline}{indentation}{step}{statements}{newline}{indentation}}}")
    }

    /// Gives a lone statement braces, and fills them with `contents(indentation, statement)`.
    fn braced(&self, header_end: usize, contents: impl Fn(&str, &str) -> String) -> Vec<TextEdit> {
        let (file, newline, step) = (&self.file, self.file.newline(), self.indentation_step());
        let header_start = self.node().parent().map_or(header_end, |header| header.start_byte());
        let outer = file.indentation_at(header_start);
        let inner = format!("{outer}{step}");
        let range = header_end..file.past_trailing_comment(self.span.end);
        let statement = file.text[range.clone()].trim_start();
        let statement = if file.starts_line(self.span.start) {
            statement.to_owned()
        } else {
            indent_later_lines(statement, step)
        };
        let text = format!(
            "{}{newline}{inner}{}{newline}{outer}}}",
            file.opening_brace(outer),
            contents(&inner, &statement)
        );
        vec![TextEdit { range, text }]
    }

    /// A guard goes above the comments that introduce the statement.
    fn start_with_comments(&self) -> usize {
        let file = &self.file;
        let indentation = file.indentation_at(self.span.start);
        let mut start = self.span.start;
        for earlier in std::iter::successors(self.node().prev_sibling(), |node| node.prev_sibling()) {
            let attached = file.line_of(earlier.end_byte() - 1) + 1 == file.line_of(start);
            let aligned = file.starts_line(earlier.start_byte())
                && file.indentation_at(earlier.start_byte()) == indentation;
            if !(is_comment(earlier) && attached && aligned) {
                break;
            }
            start = earlier.start_byte();
        }
        start
    }
}

fn indent_later_lines(text: &str, step: &str) -> String {
    let indent = |(index, line): (usize, &str)| {
        if index == 0 || line.trim().is_empty() { line.to_owned() } else { format!("{step}{line}") }
    };
    text.split_inclusive('\n').enumerate().map(indent).collect()
}

#[cfg(test)]
mod tests {
    use super::super::sites_in;
    use crate::file::{SourceFile, apply_edits};
    use crate::sites::{Placement, Site, SiteKind};

    fn site_at(text: &str, statement: &str) -> (Site, Placement) {
        let mut sites = sites_in(&SourceFile::of(text)).into_iter().map(|(site, _)| site);
        let site = sites.find(|site| site.text() == statement).unwrap();
        let SiteKind::Gap(gap) = &site.kind else { panic!("not a statement") };
        let placement = gap.placement;
        (site, placement)
    }

    #[test]
    fn a_guard_follows_tabs_and_crlf_and_goes_above_the_statements_comment() {
        let text = "class A {\r\n\tvoid f() {\r\n\t\t// Go.\r\n\t\tgo();\r\n\t}\r\n}\r\n";
        let (site, placement) = site_at(text, "go();");
        assert_eq!(
            apply_edits(text, &site.guard(placement, "done", "return;")),
            "class A {\r\n\tvoid f() {\r\n\t\tif (done) {\r\n\t\t\treturn;\r\n\t\t}\r\n\t\t// Go.\r\n\t\tgo();\r\n\t}\r\n}\r\n"
        );
    }

    #[test]
    fn a_wrap_follows_braces_on_their_own_lines_and_keeps_a_trailing_comment() {
        let text = "class A\n{\n  void f()\n  {\n    go(1,\n        2); // Go.\n  }\n}\n";
        let (site, placement) = site_at(text, "go(1,\n        2);");
        assert_eq!(
            apply_edits(text, &site.wrap(placement, &site.span, "ready")),
            "class A\n{\n  void f()\n  {\n    if (ready)\n    {\n      go(1,\n          2); // Go.\n    }\n  }\n}\n"
        );
    }

    #[test]
    fn a_continued_line_does_not_set_the_indentation() {
        let text = "class A {\n  void f() {\n    if (a\n        && b) {\n      go();\n    }\n    x.each(\n        y -> {\n          use(y);\n        });\n  }\n}\n";
        for (statement, wrapped) in [
            ("go();", "      if (c) {\n        go();\n      }\n"),
            ("use(y);", "          if (c) {\n            use(y);\n          }\n"),
        ] {
            let (site, placement) = site_at(text, statement);
            let patched = apply_edits(text, &site.wrap(placement, &site.span, "c"));
            assert!(patched.contains(wrapped), "{patched}");
        }
    }

    #[test]
    fn a_lone_loop_body_gets_braces() {
        let text = "class A {\n  void f() {\n    for (int x : xs) go(x);\n  }\n}\n";
        let (site, placement) = site_at(text, "go(x);");
        assert!(apply_edits(text, &site.guard(placement, "x < 0", "continue;")).contains(
            "    for (int x : xs) {\n      if (x < 0) {\n        continue;\n      }\n      go(x);\n    }\n"
        ));
    }

    #[test]
    fn an_empty_block_takes_a_guard() {
        let text = "class A {\n  void f() {\n    for (int x : xs) {}\n  }\n}\n";
        let (site, placement) = site_at(text, "{}");
        let patched = apply_edits(text, &site.guard(placement, "x < 0", "return;"));
        assert!(
            patched.contains("xs) {\n      if (x < 0) {\n        return;\n      }\n    }\n"),
            "{patched}"
        );
    }

    fn random_statement(random: &mut fastrand::Rng, depth: usize) -> String {
        let space = random.choice([" ", "\n    ", " // note\n    ", " /* note */ "]).unwrap();
        let kind = random.usize(..if depth == 0 { 3 } else { 7 });
        let mut inner = || random_statement(random, depth - 1);
        match kind {
            0 => "a++;".to_owned(),
            1 => "go(a,\n      b);".to_owned(),
            2 => format!("{{{space}}}"),
            4 => format!("while (a < b){space}{}", inner()),
            3 => format!("if (a < b){space}{{ {} }}{space}else{space}{}", inner(), inner()),
            _ => format!("{{{space}{}{space}{}{space}}}", inner(), inner()),
        }
    }

    #[test]
    fn every_guard_and_wrap_parses_and_keeps_every_word() {
        let names = |text: &str| -> Vec<String> {
            text.split(|c: char| !c.is_alphanumeric())
                .filter(|token| !["", "if", "NEW"].contains(token))
                .map(str::to_owned)
                .collect()
        };
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..150 {
            let text =
                format!("class A {{\n  void f() {{\n    {}\n  }}\n}}\n", random_statement(&mut random, 3));
            for (site, _) in sites_in(&SourceFile::of(&text)) {
                let SiteKind::Gap(gap) = &site.kind else { continue };
                let wraps = gap.wraps.iter().map(|run| site.wrap(gap.placement, run, "NEW"));
                for edits in wraps.chain([site.guard(gap.placement, "NEW", "NEW();")]) {
                    let patched = apply_edits(&text, &edits);
                    assert!(!SourceFile::of(&patched).root().has_error(), "{patched}");
                    assert_eq!(names(&patched), names(&text), "{patched}");
                }
            }
        }
    }
}
