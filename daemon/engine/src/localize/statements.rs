//! The statements that the suspicious lines are part of.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use aprd_api::Position;
use aprd_syntax::{Statement, Statements, is_name};

use super::lines::all_reach;
use crate::patch::SuspiciousLine;
use crate::suite::Test;

/// A field's value has no coverage of its own, so it ranks a little below the best line that reads it.
const FIELD_DISCOUNT: f64 = 0.03;

#[derive(Clone)]
pub(crate) struct SuspiciousStatement {
    pub location: SuspiciousLine,
    pub statements: Arc<Statements>,
    /// An index into the file's statements.
    pub index: usize,
}

impl SuspiciousStatement {
    pub fn statement(&self) -> &Statement {
        &self.statements.lines[self.index]
    }

    /// Another statement of the same method.
    pub fn beside(&self, index: usize) -> Self {
        Self { index, ..self.clone() }
    }
}

/// The statements that every failing test reaches, and the fields that they read; best first.
pub(crate) fn statements_of(
    lines: &[SuspiciousLine],
    failing: &[Arc<Test>],
    at: Option<&Position>,
) -> Vec<SuspiciousStatement> {
    let (mut codes, mut seen, mut suspects) = (HashMap::new(), HashSet::new(), Vec::new());
    for suspect in lines.iter().filter(|line| all_reach(failing, line)) {
        let file = &suspect.file;
        let (code, fields) = codes.entry(&file.path).or_insert_with(|| {
            let code = Arc::new(Statements::of(&file.text));
            (Arc::clone(&code), fields(&code))
        });
        let span = file.line_span(suspect.line);
        let first = code.lines.partition_point(|line| line.span().end <= span.start);
        let own = (first..code.lines.len()).take_while(|index| code.lines[*index].span().start < span.end);
        let read =
            own.clone().flat_map(|index| code.lines[index].tokens()).filter_map(|token| fields.get(token));
        // A `catch` that is never entered has no coverage, and may be what is wrong.
        let catches = code.member_around(first.min(code.lines.len() - 1)).skip_while(|index| *index <= first);
        let catches = catches.filter(|index| code.lines[*index].is_catch()).take(1);
        let uncovered = read.copied().chain(catches).map(|index| (index, FIELD_DISCOUNT));
        for (index, discount) in own.map(|index| (index, 0.0)).chain(uncovered) {
            if code.is_code(index) && seen.insert((&file.path, index)) {
                let line = file.line_of(code.lines[index].span().start);
                let location = SuspiciousLine {
                    line,
                    method: file.member_name(code.lines[index].span().start).to_owned(),
                    score: suspect.score - discount,
                    runs_in_static_init: code.member_of(index) == index || suspect.runs_in_static_init,
                    ..suspect.clone()
                };
                suspects.push(SuspiciousStatement { location, statements: Arc::clone(code), index });
            }
        }
    }
    if let Some(at) = at {
        // The line that the user names may be blank, a comment or a signature: the code after it is meant.
        suspects.retain(|suspect| {
            suspect.location.file.path == at.file
                && suspect.location.file.line_of(suspect.statement().span().end) >= at.line
        });
        let nearest = suspects.iter().map(|suspect| suspect.location.line).min();
        suspects.retain(|suspect| Some(suspect.location.line) == nearest);
    }
    suspects.sort_by(|a, b| b.location.score.total_cmp(&a.location.score));
    suspects
}

/// Where each field gets its value. For one of an enum's, that is the list of its constants.
fn fields(code: &Statements) -> HashMap<String, usize> {
    let mut fields = HashMap::new();
    for index in
        (0..code.lines.len()).filter(|index| code.member_of(*index) == *index && code.is_code(*index))
    {
        if code.is_of_constants(index) {
            let blank = code.lines[index + 1..].iter().take_while(|line| line.text.ends_with(';'));
            fields.extend(blank.filter_map(declared_name).map(|name| (name.to_owned(), index)));
        } else {
            fields.extend(declared_name(&code.lines[index]).map(|name| (name.to_owned(), index)));
        }
    }
    fields
}

fn declared_name(line: &Statement) -> Option<&str> {
    line.tokens().take_while(|token| *token != "=").filter(|token| is_name(token)).last()
}

#[cfg(test)]
mod tests {
    use aprd_syntax::SourceFile;

    use super::*;

    #[test]
    fn a_long_statement_is_suspected_and_so_are_the_constants_behind_an_enums_field() {
        let long = format!("return size.grams{};", " + 1".repeat(80));
        let file = SourceFile::of(&format!(
            "class A {{\nenum Size {{\nS(1), L(9);\nfinal int grams;\n}}\nint f() {{\n{long}\n}}\n}}"
        ));
        let suspects = statements_of(&[SuspiciousLine::unmeasured(file, 7, 1.0)], &[], None);
        assert_eq!(
            suspects.iter().map(|it| it.statement().text.as_str()).collect::<Vec<_>>(),
            [&long, "S(1), L(9);"]
        );
    }
}
