//! Gives code from elsewhere the indentation and the line ends of a file.

use std::ops::Range;

use crate::file::SourceFile;
use crate::tokens::token_spans;

const TAB_COLUMNS: usize = 4;

impl SourceFile {
    /// `code`, as it would stand at `offset`. Its first line comes with its own indentation, and leaves without any.
    pub fn indented_for(&self, offset: usize, code: &str) -> String {
        let (indentation, step) = (self.indentation_at(offset), self.indentation_step_at(offset));
        let code = code.trim_start_matches(['\r', '\n']).trim_end();
        let text_blocks: Vec<Range<usize>> =
            token_spans(code).filter(|span| code[span.clone()].contains('\n')).collect();
        let is_free = |line: &str| {
            let start = line.as_ptr().addr() - code.as_ptr().addr();
            !text_blocks.iter().any(|block| block.start < start && start < block.end)
        };
        let base = columns(code);
        let depths = code
            .lines()
            .filter(|line| is_free(line) && !line.trim().is_empty() && !line.trim().starts_with('*'));
        let own_step = depths.map(|line| columns(line).abs_diff(base)).filter(|depth| *depth > 0).min();
        // A piece that is indented like its place was copied from there, and may be too short to show its step.
        let own_step = own_step.filter(|_| base != columns(indentation)).unwrap_or(columns(step)).max(1);
        let indent = |(index, line): (usize, &str)| {
            let (depth, text) = (columns(line).abs_diff(base), line.trim_start());
            match index {
                0 => text.to_owned(),
                _ if !is_free(line) => line.to_owned(),
                _ if text.is_empty() => String::new(),
                _ if columns(line) < base => {
                    format!(
                        "{}{text}",
                        indentation.strip_suffix(&step.repeat(depth / own_step)).unwrap_or_default()
                    )
                }
                _ => format!(
                    "{indentation}{}{}{text}",
                    step.repeat(depth / own_step),
                    " ".repeat(depth % own_step)
                ),
            }
        };
        code.lines().enumerate().map(indent).collect::<Vec<_>>().join(self.newline())
    }

    /// `offset`, or the end of the line if only a comment follows it there.
    pub fn end_of_line_comment(&self, offset: usize) -> usize {
        let end = self.line_span(self.line_of(offset)).end.max(offset);
        if self.text[offset..end].trim_start().starts_with("//") { end } else { offset }
    }
}

fn columns(line: &str) -> usize {
    line.chars()
        .map_while(|letter| match letter {
            ' ' => Some(1),
            '\t' => Some(TAB_COLUMNS),
            _ => None,
        })
        .sum()
}
