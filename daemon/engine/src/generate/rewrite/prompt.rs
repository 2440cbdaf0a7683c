//! What the author is told: the fault at first, and then the verdict on each attempt.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Example, PastFix};
use aprd_host::Redactor;
use aprd_models::chat::{Message, Role};
use aprd_syntax::{FileEdit, SourceFile, tokenize};

use super::members::{Member, is_type, members};
use super::merge::Shown;
use crate::corpus::{Corpus, Symptoms};
use crate::deadline::Deadline;
use crate::generate::retrieval;
use crate::localize::FailureGroup;
use crate::observe::ValueWatcher;
use crate::patch::SuspiciousLine;
use crate::validate::{Tally, TestFailure, Verdict};
use crate::workspace::{Diagnostic, Workspace};

const INSTRUCTIONS: &str = "You fix bugs in Java. Make the failing tests pass by fixing the cause in the production \
    code. Do not edit tests, add no special case for a test's values, and change nothing else.\n\
    Reply with each method that you change or add, whole, in a ```java block. Name its file on the line before the block. \
    Explain nothing.";
const FOR_LONG_METHODS: &str = "For a long method, give only the lines that change, in this form:\n\
    <<<<<<< SEARCH\nthe old lines\n=======\nthe new lines\n>>>>>>> REPLACE";
const AGAIN: &str =
    "Nothing of it was kept. Reply with a complete fix of the original code, in the same form.";

const TESTS: usize = 2;
const METHODS: usize = 4;
const LINES_WATCHED: usize = 3;
const ERRORS: usize = 4;
const VALUES_ALLOWANCE: Duration = Duration::from_secs(2);
/// Together, these keep a first prompt within the context that local servers have by default.
const CODE_BYTES: usize = 5000;
const TEST_BYTES: usize = 1200;
const OUTLINE_BYTES: usize = 700;
const MESSAGE_BYTES: usize = 500;
const LONG_METHOD_LINES: usize = 60;

pub(super) struct Prompt {
    pub messages: Vec<Message>,
    pub shown: Vec<Shown>,
    pub past_fix: Option<PastFix>,
}

#[derive(Clone, Copy)]
pub(crate) struct PromptWriter<'a> {
    pub workspace: &'a Workspace,
    pub corpus: Option<&'a Corpus>,
    pub redactor: &'a Redactor,
}

impl PromptWriter<'_> {
    /// `lines` are the group's that may be edited, the most suspicious first.
    pub(super) fn first(&self, group: &FailureGroup, lines: &[SuspiciousLine]) -> Result<Prompt> {
        let (mut text, shown) = (String::new(), methods_around(lines));
        self.write_failures(&mut text, group)?;
        self.write_code(&mut text, &shown, lines)?;
        let is_shown = |line: &&SuspiciousLine| {
            line.file.line_text(line.line).contains(char::is_alphanumeric)
                && shown.iter().any(|it| holds(it, line))
        };
        let lines: Vec<&SuspiciousLine> = lines.iter().filter(is_shown).take(LINES_WATCHED).collect();
        let Workspace { compiler, workers, .. } = self.workspace;
        let mut watcher = ValueWatcher::new(compiler, workers, Deadline::after(VALUES_ALLOWANCE));
        writeln!(text, "The most suspicious lines, with their last values in a failing test:")?;
        for line in &lines {
            let values = watcher.values(line, group.failing.iter())?;
            let values: Vec<String> = values.iter().map(ToString::to_string).collect();
            writeln!(
                text,
                "- In {}: `{}` {}",
                line.method,
                line.file.line_text(line.line).trim(),
                values.join(", ")
            )?;
        }
        if let Some(cause) = &group.cause {
            let diff: String =
                cause.described.parts.iter().map(|part| diff(&part.before, &part.after)).collect();
            writeln!(
                text,
                "\nThe tests passed before this edit. Keep what it was meant to do, and mend it:"
            )?;
            text += &fenced("diff", &self.clipped(&diff, TEST_BYTES));
        }
        let past_fix = self.past_fix(group, lines.first().copied())?;
        if let Some(PastFix { bug, fix, title, .. }) = &past_fix {
            writeln!(text, "\nA past fix of similar code, which may or may not apply ({title}):")?;
            text += &fenced("diff", &self.clipped(&diff(bug, fix), TEST_BYTES));
        }
        // Without a request at the end, a small model copies the test.
        if let Some(SuspiciousLine { method, file, .. }) = lines.first() {
            let name = file.file_name();
            writeln!(
                text,
                "\nNow fix the production code, most likely `{method}` in {name}. Do not repeat the test."
            )?;
        }
        let is_long =
            shown.iter().any(|(file, span)| file.text[span.clone()].lines().count() > LONG_METHOD_LINES);
        let instructions =
            if is_long { format!("{INSTRUCTIONS}\n{FOR_LONG_METHODS}") } else { INSTRUCTIONS.into() };
        let messages = vec![
            Message { role: Role::System, content: instructions },
            Message { role: Role::User, content: text },
        ];
        Ok(Prompt { messages, shown, past_fix })
    }

    /// What is wrong with an attempt, if anything.
    pub(super) fn complaint(&self, verdict: &Verdict, edits: &[FileEdit]) -> Option<String> {
        let listed = |items: Vec<String>| {
            items.iter().take(ERRORS).map(|item| format!("\n- {item}")).collect::<String>()
        };
        Some(match verdict {
            Verdict::Passes(Tally { behaviour: Some(behaviour), .. }) if behaviour.is_damaging => {
                let describe = |Example { call, before, after }: &Example| {
                    format!("{call} gave {before}, and now gives {after}")
                };
                format!(
                    "The tests pass, but it breaks other inputs.{}",
                    listed(behaviour.damage.iter().map(describe).collect())
                )
            }
            Verdict::Passes(_) => return None,
            Verdict::DoesNotCompile(errors) => {
                let describe = |error: &Diagnostic| {
                    let patched = edits
                        .iter()
                        .find(|edit| edit.file.path == error.file)
                        .map(|edit| SourceFile::of(&edit.text()));
                    let place = patched.map_or(error.file.clone(), |file| {
                        format!("`{}`", file.line_text(error.line).trim())
                    });
                    format!("{place}: {}", self.clipped(&error.message, MESSAGE_BYTES))
                };
                format!("It does not compile.{}", listed(errors.iter().map(describe).collect()))
            }
            Verdict::Fails(failures, _) => {
                let describe = |it: &TestFailure| {
                    format!("{}: {}", it.test, self.failure(it.thrown.as_deref(), &it.message))
                };
                format!("With it, these tests fail.{}", listed(failures.iter().map(describe).collect()))
            }
            other => format!("It {other}."),
        })
    }

    fn write_failures(&self, text: &mut String, group: &FailureGroup) -> Result<()> {
        for test in group.failing.iter().take(TESTS) {
            let failure =
                self.failure(test.baseline.thrown.first().map(String::as_str), &test.baseline.message);
            writeln!(text, "The test {} fails with {failure}", test.label)?;
            if let Some((file, line)) = test.failure_lines(&self.workspace.sources)?.last() {
                let span = file.method_at(*line).map_or(file.line_span(*line), |method| method.byte_range());
                writeln!(text, "It fails at `{}` in:", file.line_text(*line).trim())?;
                *text += &fenced("java", &excerpt(file, span, *line, TEST_BYTES));
            }
            text.push('\n');
        }
        Ok(())
    }

    fn write_code(&self, text: &mut String, shown: &[Shown], lines: &[SuspiciousLine]) -> Result<()> {
        for (index, (file, _)) in shown.iter().enumerate() {
            if shown[..index].iter().any(|(other, _)| other.path == file.path) {
                continue;
            }
            let (mut own, mut others) = (Vec::new(), String::new());
            for member in members(file) {
                let place =
                    shown.iter().find(|(it, span)| it.path == file.path && *span == member.node.byte_range());
                if let Some(place) = place {
                    let line = lines.iter().find(|line| holds(place, line)).map_or(0, |line| line.line);
                    own.push(excerpt(file, member.commented(), line, CODE_BYTES));
                } else {
                    let outline = outline(&member);
                    others += if others.len() + outline.len() <= OUTLINE_BYTES { &outline } else { "" };
                }
            }
            writeln!(
                text,
                "In {}:\n{}Declared there too:\n{others}",
                file.path,
                fenced("java", &own.join("\n\n"))
            )?;
        }
        Ok(())
    }

    fn past_fix(&self, group: &FailureGroup, line: Option<&SuspiciousLine>) -> Result<Option<PastFix>> {
        let (Some(corpus), Some(line)) = (self.corpus, line) else {
            return Ok(None);
        };
        let symptoms = Symptoms::of(&retrieval::failure(group));
        let nearest = corpus.nearest(line.file.line_text(line.line).trim(), &symptoms, 1)?;
        Ok(nearest.first().map(|near| near.past.described()))
    }

    fn failure(&self, thrown: Option<&str>, message: &str) -> String {
        let message = self.clipped(message.trim(), MESSAGE_BYTES);
        thrown.map_or(message.clone(), |thrown| format!("{thrown}: {message}"))
    }

    /// It is redacted first, since the redactor would not know the stump of a secret.
    fn clipped(&self, text: &str, bytes: usize) -> String {
        let mut text = text.to_owned();
        self.redactor.text(&mut text);
        if text.len() > bytes { format!("{}…", &text[..text.floor_char_boundary(bytes)]) } else { text }
    }
}

pub(super) fn retry(complaint: &str) -> Message {
    Message { role: Role::User, content: format!("{complaint}\n{AGAIN}") }
}

/// The members that hold the first of the lines, for as long as they fit.
fn methods_around(lines: &[SuspiciousLine]) -> Vec<Shown> {
    let (mut shown, mut bytes) = (Vec::<Shown>::new(), 0);
    for line in lines {
        if shown.iter().any(|it| holds(it, line)) {
            continue;
        }
        let place = |member: &Member<'_>| (Arc::clone(&line.file), member.node.byte_range());
        let Some(member) =
            members(&line.file).into_iter().find(|it| !is_type(it.node) && holds(&place(it), line))
        else {
            continue;
        };
        bytes += member.commented().len();
        if shown.len() == METHODS || bytes > CODE_BYTES && !shown.is_empty() {
            break;
        }
        shown.push(place(&member));
    }
    shown
}

fn holds((file, span): &Shown, line: &SuspiciousLine) -> bool {
    file.path == line.file.path && (file.line_of(span.start)..=file.line_of(span.end)).contains(&line.line)
}

/// The whole lines of `span`, or if they are too many, those nearest to `line`.
fn excerpt(file: &SourceFile, span: Range<usize>, line: u32, bytes: usize) -> String {
    let (first, last) = (file.line_of(span.start), file.line_of(span.end));
    let (mut from, mut to) = (first, last);
    while from < to && file.line_span(to).end - file.line_span(from).start > bytes {
        if line.saturating_sub(from) > to.saturating_sub(line) { from += 1 } else { to -= 1 }
    }
    let lines = (from..=to).map(|line| file.line_text(line));
    let gap = |is_cut: bool| is_cut.then_some("// ...");
    gap(from > first).into_iter().chain(lines).chain(gap(to < last)).collect::<Vec<_>>().join("\n")
}

fn outline(member: &Member<'_>) -> String {
    format!("- {}\n", member.file.text[member.header()].split_whitespace().collect::<Vec<_>>().join(" "))
}

fn diff(before: &str, after: &str) -> String {
    let marked =
        |sign: char, code: &str| code.lines().map(|line| format!("{sign}{line}\n")).collect::<String>();
    marked('-', before) + &marked('+', after)
}

fn fenced(language: &str, code: &str) -> String {
    let fence = if code.contains("```") { "~~~~~" } else { "```" };
    format!("{fence}{language}\n{}\n{fence}\n", code.trim_end())
}

/// Puts back what the redactor took out of the code that was shown, so that no placeholder gets into a patch.
pub(super) fn restored(reply: &str, shown: &[Shown], redactor: &Redactor) -> String {
    let mut reply = reply.to_owned();
    let lines = shown.iter().flat_map(|(file, _)| file.text.lines()).filter(|line| redactor.occurs_in(line));
    for original in lines.flat_map(|line| [line.trim()].into_iter().chain(tokenize(line))) {
        let mut redacted = original.to_owned();
        redactor.text(&mut redacted);
        reply = reply.replace(&redacted, original);
    }
    reply
}
