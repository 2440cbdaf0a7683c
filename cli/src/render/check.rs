//! The answer of `aprd check`.

use aprd_api::{CheckEvidence, CheckReport, CheckVerdict, CompilerMessage, FailedTest};
use aprd_host::count;

use super::words::example_words;
use crate::terminal::{BAD, GOOD, PLAIN, STRONG, Text, WARY};

const SHOWN: usize = 20;
const MESSAGE_LINES: usize = 6;

pub fn check(report: &CheckReport) -> Text {
    let mut text = Text::new();
    for CompilerMessage { file, line, message } in report.diagnostics.iter().take(SHOWN) {
        let place = if file.is_empty() { String::new() } else { format!("{file}:{line}: ") };
        text.add(STRONG, place).line(PLAIN, message);
    }
    for FailedTest { test, message, file, line } in report.failures.iter().take(SHOWN) {
        let place = file.as_ref().zip(*line).map(|(file, line)| format!("  {file}:{line}"));
        text.add(STRONG, test).line(PLAIN, place.unwrap_or_default());
        for line in message.trim().lines().take(MESSAGE_LINES) {
            text.line(PLAIN, format!("  {line}"));
        }
    }
    for note in report.notes.iter().take(SHOWN) {
        text.line(PLAIN, note);
    }
    if let Some(evidence) = &report.evidence {
        beyond_the_tests(&mut text, evidence);
    }
    let (ran, failed) = (count(report.tests_run, "test"), report.failures.len());
    match report.verdict {
        CheckVerdict::DoesNotCompile => text
            .add(BAD, "Does not compile")
            .add(PLAIN, format!(": {}.", count(report.diagnostics.len(), "error"))),
        CheckVerdict::Passed if report.tests_run == 0 => {
            text.add(GOOD, "Passed").add(PLAIN, ": no test runs anything that has changed since it passed.")
        }
        CheckVerdict::Passed => text.add(GOOD, "Passed").add(PLAIN, format!(": {ran}.")),
        CheckVerdict::Failed if failed == 0 => {
            text.add(BAD, "Not passed").add(PLAIN, format!(": {ran} passed."))
        }
        CheckVerdict::Failed => text.add(BAD, "Failed").add(PLAIN, format!(": {failed} of {ran}.")),
    };
    if report.tests_not_run > 0 {
        text.add(PLAIN, format!(" Only your build can run {} more.", report.tests_not_run));
    }
    if failed.max(report.diagnostics.len()).max(report.notes.len()) > SHOWN {
        text.add(PLAIN, " `--json` lists them all.");
    }
    text.line(PLAIN, "");
    text
}

fn beyond_the_tests(text: &mut Text, evidence: &CheckEvidence) {
    let CheckEvidence { inputs_tried, examples, is_damaging, damage, warnings } = evidence;
    text.line(PLAIN, format!("Compared with the last build on {}.", count(*inputs_tried, "input")));
    for example in examples.iter().filter(|example| !damage.contains(example)) {
        text.line(PLAIN, format!("  {}", example_words(example)));
    }
    if *is_damaging {
        text.line(BAD, "The edit is probably wrong, since it does damage on inputs that no test has.");
    }
    for example in damage {
        text.line(BAD, format!("  {}", example_words(example)));
    }
    for warning in warnings {
        text.line(WARY, &warning.text);
    }
}
