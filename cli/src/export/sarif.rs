//! Repairs as SARIF 2.1.0: a result for each patch, with the patch as its fix.

use aprd_api::{OfferedPatch, Outcome, PatchStatus, Repair};
use aprd_host::fingerprint;
use serde_json::{Value, json};

use crate::render::words::{confidence_word, tests_run};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const RULE: &str = "failing-test";

pub fn log(repairs: &[&Repair]) -> Value {
    let unbuilt = repairs.iter().find(|repair| repair.outcome == Outcome::BuildFailed);
    match unbuilt {
        Some(repair) => failure(&repair.notes.join("\n")),
        None => {
            run(json!({"executionSuccessful": true}), repairs.iter().copied().flat_map(results).collect())
        }
    }
}

/// Marked as unsuccessful, so that no one takes its lack of results for a clean bill.
pub fn failure(explanation: &str) -> Value {
    let notification = json!({"level": "error", "message": message(explanation)});
    run(json!({"executionSuccessful": false, "toolExecutionNotifications": [notification]}), Vec::new())
}

fn run(invocation: Value, results: Vec<Value>) -> Value {
    let rule = json!({
        "id": RULE,
        "shortDescription": {"text": "A test fails because of this code"},
        "fullDescription": {"text": "A test fails, and aprd has a patch for this line or suspects it most."},
        "help": {"text": "Read the patch in the message. If it is right, apply it from the job's patches with git am."},
    });
    let driver = json!({"name": "aprd", "version": env!("CARGO_PKG_VERSION"), "rules": [rule]});
    let run = json!({"tool": {"driver": driver}, "invocations": [invocation], "results": results});
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})
}

fn results(repair: &Repair) -> Vec<Value> {
    let mut results: Vec<_> = repair.patches.iter().map(patch).collect();
    if let (true, Some(line)) = (results.is_empty(), repair.locations.first()) {
        let text =
            format!("The most suspicious line for {}. No patch was found.", repair.failing_tests.join(", "));
        results.push(result("note", &text, &line.file, line.line, &[line.source.trim()]));
    }
    results
}

/// `code` tells it from other results on the same line, and stays the same when the line moves.
fn result(level: &str, text: &str, file: &str, line: u32, code: &[&str]) -> Value {
    let location = json!({"physicalLocation": {"artifactLocation": artifact(file), "region": {"startLine": line.max(1)}}});
    let fingerprints = json!({"primaryLocationLineHash": fingerprint(code.iter().chain([&file]))});
    json!({"ruleId": RULE, "level": level, "message": message(text), "locations": [location], "partialFingerprints": fingerprints})
}

fn patch(patch: &OfferedPatch) -> Value {
    let in_hunks = patch.diff.lines().skip_while(|line| !line.starts_with("@@"));
    let changed: Vec<_> = in_hunks.filter(|line| line.starts_with(['+', '-'])).collect();
    // Code scanning shows no fixes, so the message has the edit too.
    let text = format!(
        "{}, for {}. Confidence is {}; {}.\n\n{}",
        patch.summary,
        patch.fixes.join(", "),
        confidence_word(patch.confidence),
        tests_run(patch),
        changed.join("\n")
    );
    let mut result = result(
        if patch.status == PatchStatus::Confirmed { "warning" } else { "note" },
        &text,
        &patch.file,
        patch.line,
        &changed,
    );
    let changes = changes(&patch.diff);
    // A binary patch, for a file that is not UTF-8, has no text to put here.
    if !changes.is_empty() && !patch.diff.contains("\nGIT binary patch") {
        result["fixes"] = json!([{"description": message(&patch.summary), "artifactChanges": changes}]);
    }
    result
}

/// Braces would be placeholders, and brackets links.
fn message(text: &str) -> Value {
    let escaped = text
        .replace('\\', "\\\\")
        .replace('{', "{{")
        .replace('}', "}}")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({"text": escaped})
}

fn artifact(path: impl AsRef<[u8]>) -> Value {
    let encode = |byte: &u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(byte) {
            char::from(*byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    json!({"uri": path.as_ref().iter().map(encode).collect::<String>(), "uriBaseId": "%SRCROOT%"})
}

/// Each run of changed lines becomes one replacement of whole lines.
fn changes(diff: &str) -> Vec<Value> {
    let parsed = git2::Diff::from_buffer(diff.as_bytes()).ok();
    let change = |diff: &git2::Diff, index| {
        let patch = git2::Patch::from_diff(diff, index).ok()??;
        let mut replacements = Vec::new();
        for hunk in 0..patch.num_hunks() {
            let (header, length) = patch.hunk(hunk).ok()?;
            let lines: Vec<_> = (0..length).filter_map(|line| patch.line_in_hunk(hunk, line).ok()).collect();
            let mut end = header.old_start().max(1);
            for run in lines.chunk_by(|a, b| (a.origin() == ' ') == (b.origin() == ' ')) {
                let start = end;
                end += run.iter().filter(|line| matches!(line.origin(), ' ' | '-')).count() as u32;
                let added = run
                    .iter()
                    .filter(|line| line.origin() == '+')
                    .map(|line| String::from_utf8_lossy(line.content()));
                let region = json!({"startLine": start, "startColumn": 1, "endLine": end, "endColumn": 1});
                let replacement =
                    json!({"deletedRegion": region, "insertedContent": {"text": added.collect::<String>()}});
                replacements.extend((run[0].origin() != ' ').then_some(replacement));
            }
        }
        Some(
            json!({"artifactLocation": artifact(patch.delta().new_file().path_bytes()?), "replacements": replacements}),
        )
    };
    parsed.iter().flat_map(|diff| (0..diff.deltas().len()).filter_map(|index| change(diff, index))).collect()
}
