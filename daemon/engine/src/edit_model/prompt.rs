//! What the model is shown of a line, and the edits that it answers with.

use std::collections::HashSet;

use anyhow::Result;
use aprd_host::Cancel;
use aprd_models::{BeamLimits, LanguageModel, Prompt, Task};
use aprd_syntax::{Pair, Statement, StatementEdit, Statements, tokenize};
use serde::{Deserialize, Serialize};

use super::grammar::{Edits, Names};

const BEFORE_BYTES: usize = 260;
const AFTER_BYTES: usize = 110;
const HEADER_BYTES: usize = 140;
const FAILURE_BYTES: usize = 100;
const PROMPT_TOKENS: usize = 512;
const EDIT_TOKENS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EditPrompt {
    before: String,
    pub line: String,
    after: String,
    /// What a test said, such as `expected: <1> but was: <2>`.
    pub failure: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ScoredEdit {
    pub edit: StatementEdit,
    pub log_probability: f32,
}

impl EditPrompt {
    pub fn about(code: &Statements, line: usize) -> Self {
        let (member, lines) = (code.member_around(line), &code.lines);
        let fitting = |nearest_first: &mut dyn Iterator<Item = &Statement>, mut room: usize| {
            nearest_first
                .take_while(|line| {
                    room.checked_sub(line.text.len() + 1).inspect(|left| room = *left).is_some()
                })
                .count()
        };
        let written =
            |lines: &[Statement]| lines.iter().map(|line| format!("{}\n", line.text)).collect::<String>();
        // A field has no method around it, so its neighbours stand in.
        let (first, end) =
            if member.start == line { (0, lines.len()) } else { (member.start + 1, member.end) };
        let start = line - fitting(&mut lines[first..line].iter().rev(), BEFORE_BYTES);
        let later = &lines[line + 1..end.max(line + 1)];
        let header = if member.start == line {
            String::new()
        } else {
            let header =
                lines[member.start].text.trim_start_matches("public ").trim_start_matches("private ");
            format!("{}\n{}", clipped(header, HEADER_BYTES), if start > first { "...\n" } else { "" })
        };
        Self {
            before: header + &written(&lines[start..line]),
            line: lines[line].text.clone(),
            after: written(&later[..fitting(&mut later.iter(), AFTER_BYTES)]),
            failure: None,
        }
    }

    pub fn failing_with(self, failure: Option<String>) -> Self {
        Self { failure, ..self }
    }

    /// The past fix comes late, so that prompts which differ only in it share most of their work.
    pub fn prompt(&self, past: Option<&Pair>) -> String {
        let Self { before, line, after, failure } = self;
        let mut text = format!("{before}>>> {line}\n{after}");
        if let Some(failure) = failure {
            let flat = failure.split_whitespace().collect::<Vec<_>>().join(" ");
            text += &format!("FAILS: {}\n", clipped(&flat, FAILURE_BYTES));
        }
        if let Some((past, edit)) = past.and_then(|past| Some((past, past.edit()?))) {
            text += &format!("BUG: {}\nFIX:{}", past.bug, edit.spelled(&past.bug));
        }
        text + &format!("BUG: {line}\nFIX:")
    }

    /// The log-probability of each edit.
    pub fn score(
        &self,
        model: &mut dyn LanguageModel,
        past: Option<&Pair>,
        edits: &[StatementEdit],
        cancel: &Cancel,
    ) -> Result<Vec<f32>> {
        let texts: Vec<_> = edits.iter().map(|edit| edit.spelled(&self.line)).collect();
        self.ask(model, past)?.score(&texts, cancel)
    }

    /// The likeliest edits that use only `names`, best first. No two give the same line.
    pub fn propose(
        &self,
        model: &mut dyn LanguageModel,
        past: Option<&Pair>,
        names: &Names,
        width: usize,
        cancel: &Cancel,
    ) -> Result<Vec<ScoredEdit>> {
        let grammar = Edits::new(&self.line, names, &self.prompt(past));
        let limits = BeamLimits { width, max_tokens: EDIT_TOKENS, results: 2 * width };
        let found = self.ask(model, past)?.beam_search(&grammar, limits, cancel)?;
        let mut seen = HashSet::from([tokenize(&self.line).join(" ")]);
        let proposals = found.into_iter().filter_map(|found| {
            let edit = StatementEdit::read(&found.text, &self.line)?;
            let fixed = edit.applied_to(&self.line);
            let is_useful =
                open_brackets(&fixed) == open_brackets(&self.line) && seen.insert(tokenize(&fixed).join(" "));
            is_useful.then_some(ScoredEdit { edit, log_probability: found.log_probability })
        });
        Ok(proposals.collect())
    }

    fn ask<'m>(&self, model: &'m mut dyn LanguageModel, past: Option<&Pair>) -> Result<Prompt<'m>> {
        model.turn_to(Task::Edits);
        Prompt::new(model, &self.prompt(past), PROMPT_TOKENS)
    }
}

fn clipped(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn open_brackets(line: &str) -> [isize; 3] {
    let tokens = tokenize(line);
    let count = |bracket| tokens.iter().filter(|token| **token == bracket).count() as isize;
    [("(", ")"), ("[", "]"), ("{", "}")].map(|(opening, closing)| count(opening) - count(closing))
}

#[cfg(test)]
mod tests {
    use aprd_syntax::{Pair, Statements};

    use super::*;

    /// The adapter was trained on this layout.
    #[test]
    fn the_prompt_holds_the_method_the_failure_and_the_past_fix() {
        let code = Statements::of("class A { public int f(int n) { n++; return n * 2; } void g() {} }");
        let edit_prompt = EditPrompt {
            failure: Some("expected: <3>\n but was: <2>".into()),
            ..EditPrompt::about(&code, 3)
        };
        assert_eq!(
            edit_prompt.prompt(Some(&Pair { bug: "go(1);".into(), fix: "go(2);".into() })),
            "int f(int n) {\nn++;\n>>> return n * 2;\nFAILS: expected: <3> but was: <2>\n\
             BUG: go(1);\nFIX: 1 => 2\nBUG: return n * 2;\nFIX:"
        );
    }
}
