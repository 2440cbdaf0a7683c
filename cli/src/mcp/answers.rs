//! The tools' answers. They are small whatever the project, since an agent pays for each word and clients cap them.

use aprd_api::{
    BreakingChange, CheckReport, CheckVerdict, Evidence, Failure, Guess, Location, OfferedPatch, Outcome,
    Repair, Warning,
};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::requests::Request;
use crate::exit::Exit;

/// A list's other items are only counted.
const ITEMS: usize = 8;
const TEXT_BYTES: usize = 600;
const DIFF_BYTES: usize = 4000;
/// Lists are halved until an answer fits.
const ANSWER_BYTES: usize = 16_000;
const UNCHANGED: &str = "The code was not compared on varied inputs: it is that of the last build, or no test \
    gives inputs for it.";

pub fn check(report: &CheckReport, request: &Request) -> Value {
    let mut notes = report.notes.clone();
    let evidence = report.evidence.as_ref().filter(|it| it.inputs_tried > 0 || !it.warnings.is_empty());
    if report.verdict == CheckVerdict::Passed {
        if matches!(request, Request::Check { evidence: true, .. }) && evidence.is_none() {
            notes.push(UNCHANGED.into());
        }
        if evidence.is_some_and(|evidence| evidence.is_damaging) {
            notes.push(
                "The tests pass, but the edit is probably wrong: it does damage on other inputs.".into(),
            );
        }
        notes.extend(only_some_tests(request));
    }
    let evidence = evidence.map(|it| {
        json!({"inputs_tried": it.inputs_tried, "is_damaging": it.is_damaging, "damage": it.damage,
            "examples": it.examples, "warnings": texts(&it.warnings)})
    });
    small(json!({"status": "done", "verdict": report.verdict, "tests_run": report.tests_run,
        "tests_not_run": report.tests_not_run, "failures": report.failures, "diagnostics": report.diagnostics,
        "evidence": evidence, "notes": notes}))
}

/// There is a repair for each test task that fails, and the least successful gives the verdict.
pub fn repairs(repairs: &[Repair], request: &Request) -> Value {
    let is_locate = matches!(request, Request::Locate { .. });
    let verdict =
        repairs.iter().max_by_key(|repair| Exit::after(repair, is_locate)).map(|worst| match worst.outcome {
            Outcome::NoPatch if is_locate && !worst.locations.is_empty() => json!("located"),
            Outcome::Green => json!(CheckVerdict::Passed),
            Outcome::Repaired if !all_are_fixed(repairs) => json!("partly_repaired"),
            outcome => json!(outcome),
        });
    let mut notes: Vec<String> = repairs.iter().flat_map(|repair| repair.notes.clone()).collect();
    notes.extend(only_some_tests(request));
    let unfixed: Vec<Repair> = repairs.iter().filter(|repair| repair.patches.is_empty()).cloned().collect();
    let wants_guesses = matches!(request, Request::Repair { guesses: true, .. });
    small(json!({"status": "done", "verdict": verdict,
        "failures": each(repairs, |repair| &repair.failures, failure),
        "set_aside": each(repairs, |repair| &repair.set_aside, |aside| json!(aside)),
        "breaking_edits": each(repairs, |repair| &repair.breaking_changes, breaking_edit),
        "suspicious_lines": suspicious_lines(&unfixed),
        "patches": each(repairs, |repair| &repair.patches, patch),
        "guesses": wants_guesses.then(|| each(repairs, |repair| &repair.guesses, guess)),
        "notes": notes}))
}

pub fn running(id: &str, doing: &str, found: &Repair) -> Value {
    let found = std::slice::from_ref(found);
    small(json!({"status": "running", "id": id, "doing": doing, "suspicious_lines": suspicious_lines(found),
        "breaking_edits": each(found, |repair| &repair.breaking_changes, breaking_edit),
        "notes": ["Call the same tool with this id for the rest."]}))
}

/// For a working tree that has been edited since the request. What passed then may fail now.
pub fn outdated(mut answer: Value) -> Value {
    if answer["verdict"] == json!(CheckVerdict::Passed) {
        answer["verdict"] = json!("unknown");
    }
    answer["outdated"] =
        json!("The files have been edited since the request. Call the tool again without an id.");
    answer
}

fn only_some_tests(request: &Request) -> Option<String> {
    let (Request::Check { tests, .. } | Request::Locate { tests } | Request::Repair { tests, .. }) = request;
    (!tests.is_empty()).then(|| "This is only about the tests that you named. Others may fail.".into())
}

fn all_are_fixed(repairs: &[Repair]) -> bool {
    repairs.iter().all(|repair| {
        repair.failing_tests.iter().all(|test| repair.patches.iter().any(|patch| patch.fixes.contains(test)))
    })
}

fn each<T>(
    repairs: &[Repair],
    list: impl Fn(&Repair) -> &Vec<T>,
    describe: impl Fn(&T) -> Value,
) -> Vec<Value> {
    repairs.iter().flat_map(list).map(describe).collect()
}

fn failure(Failure { test, message, at, source }: &Failure) -> Value {
    let (file, line) = at.as_ref().map(|at| (&at.file, at.line)).unzip();
    json!({"test": test, "message": message, "file": file, "line": line, "source": source})
}

fn suspicious_lines(repairs: &[Repair]) -> Vec<Value> {
    let mut lines: Vec<&Location> = repairs.iter().flat_map(|repair| &repair.locations).collect();
    lines.retain(|line| line.source.contains(char::is_alphanumeric));
    lines.sort_by(|one, other| other.score.total_cmp(&one.score));
    let describe = |Location { file, line, score, source, values, .. }: &Location| {
        let values: Vec<String> = values.iter().map(ToString::to_string).collect();
        json!({"file": file, "line": line, "score": rounded(*score), "source": source, "values": values})
    };
    lines.into_iter().take(ITEMS).map(describe).collect()
}

fn breaking_edit(change: &BreakingChange) -> Value {
    json!({"parts": change.parts, "commit": change.commit, "first_difference": change.first_difference,
        "looks_deliberate": change.deliberate})
}

fn patch(patch: &OfferedPatch) -> Value {
    let mut described = guess(&patch.clone().into());
    described["id"] = json!(patch.id);
    described["status"] = json!(patch.status);
    described["leaves_failing"] = json!(patch.leaves_failing);
    described
}

fn guess(Guess { kind, summary, diff, probability, warnings, evidence, .. }: &Guess) -> Value {
    let Evidence { examples, updated_values, .. } = evidence;
    json!({"kind": kind, "summary": summary, "probability": probability.map(rounded), "diff": diff,
        "examples": examples, "updated_values": updated_values, "warnings": texts(warnings)})
}

fn texts(warnings: &[Warning]) -> impl Serialize {
    warnings.iter().map(|warning| warning.text.clone()).collect::<Vec<_>>()
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn small(answer: Value) -> Value {
    let mut items = ITEMS;
    loop {
        let cut = cut(&answer, "", items);
        if items == 1 || cut.to_string().len() <= ANSWER_BYTES {
            return cut;
        }
        items /= 2;
    }
}

/// Drops what is empty, and shortens texts and lists. A list `x` that was shortened gets an `x_left_out`.
fn cut(value: &Value, name: &str, items: usize) -> Value {
    match value {
        Value::String(text) => {
            match if ["diff", "notes"].contains(&name) { DIFF_BYTES } else { TEXT_BYTES } {
                limit if text.len() > limit => {
                    format!("{}… (cut off)", &text[..text.floor_char_boundary(limit)]).into()
                }
                _ => value.clone(),
            }
        }
        Value::Array(list) => list.iter().take(items).map(|item| cut(item, name, items)).collect(),
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (name, field) in fields {
                let length = field.as_array().map(Vec::len);
                if !field.is_null() && length != Some(0) {
                    kept.insert(name.clone(), cut(field, name, items));
                }
                if let Some(length) = length.filter(|length| *length > items) {
                    kept.insert(format!("{name}_left_out"), (length - items).into());
                }
            }
            kept.into()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use aprd_api::FailedTest;

    use super::*;

    const CHECK: Request = Request::Check { tests: Vec::new(), diff: None, evidence: true };
    const REPAIR: Request = Request::Repair { tests: Vec::new(), budget_seconds: None, guesses: false };

    #[test]
    fn a_mass_failure_with_huge_messages_gives_a_small_answer_that_counts_the_rest() {
        let failure =
            FailedTest { test: "é".repeat(5000), message: "€".repeat(5000), file: None, line: None };
        let report = CheckReport {
            failures: vec![failure; 500],
            notes: vec!["x".repeat(9000); 30],
            ..Default::default()
        };
        let answer = check(&report.concluded(), &CHECK);
        assert!(answer.to_string().len() <= ANSWER_BYTES);
        assert_eq!(answer["verdict"], "failed");
        let listed = answer["failures"].as_array().unwrap().len();
        assert!(listed > 0 && answer["failures_left_out"] == 500 - listed, "{answer}");
    }

    #[test]
    fn a_pass_says_nothing_once_the_files_have_changed_and_a_failure_stays() {
        let passed = check(&CheckReport::default().concluded(), &CHECK);
        assert_eq!(
            (&passed["verdict"], &outdated(passed.clone())["verdict"]),
            (&json!("passed"), &json!("unknown"))
        );
        assert_eq!(outdated(check(&CheckReport::default(), &CHECK))["verdict"], "failed");
    }

    #[test]
    fn a_repair_is_whole_only_if_every_failing_test_of_every_task_has_a_patch() {
        let patch = json!({"id": "r1.1", "generator": "template", "status": "confirmed", "branch": "", "commit": "",
            "summary": "", "file": "", "line": 1, "diff": "", "found_after_ms": 1, "fixes": ["a"]});
        let repaired = |failing| {
            serde_json::from_value(
                json!({"outcome": "repaired", "failing_tests": failing, "patches": [patch]}),
            )
            .unwrap()
        };
        let verdict = |all: &[Repair]| repairs(all, &REPAIR)["verdict"].clone();
        assert_eq!(verdict(&[repaired(vec!["a"])]), "repaired");
        assert_eq!(verdict(&[repaired(vec!["a", "b"])]), "partly_repaired");
        let other = Repair { outcome: Outcome::NoPatch, ..Repair::default() };
        assert_eq!(verdict(&[other, repaired(vec!["a"])]), "no_patch");
    }
}
