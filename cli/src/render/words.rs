//! What each state and figure is called, in the terminal and in a CI summary.

use anstyle::Style;
use aprd_api::{
    Confidence, Endpoint, Evidence, Example, FirstDifference, Guess, NamedCommit, OfferedPatch, Outcome,
    PatchKind, PatchStatus, Repair, Revert, SetAsideReason, Stage, UpdatedValue,
};
use aprd_host::{count, name_some};
use aprd_models::chat::is_local;

use crate::terminal::{ACCENT, BAD, FAINT, GOOD, WARY};

pub fn state(repair: &Repair) -> String {
    match (repair.outcome, repair.stage) {
        (Outcome::Running, None) => "waiting".into(),
        (Outcome::Running, Some(stage)) => format!("running ({})", activity(stage).to_lowercase()),
        _ if has_expired(repair) => "tests passed since".into(),
        (Outcome::NoPatch, _) if !repair.patches.is_empty() => "no patch that the build has passed".into(),
        (outcome, _) => outcome_words(outcome).into(),
    }
}

pub fn has_expired(repair: &Repair) -> bool {
    !repair.patches.is_empty() && repair.patches.iter().all(|patch| patch.expired)
}

pub fn activity(stage: Stage) -> &'static str {
    match stage {
        Stage::Build => "Running the build",
        Stage::Prepare => "Preparing",
        Stage::Reproduce => "Reproducing the failure",
        Stage::Locate => "Locating the fault",
        Stage::Generate => "Generating candidates",
        Stage::Rank => "Ranking candidates",
        Stage::Screen => "Testing candidates",
        Stage::Confirm => "Confirming with the real build",
    }
}

pub fn outcome_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Running => "running",
        Outcome::Repaired => "patch ready",
        Outcome::OutdatedTest => "outdated test",
        Outcome::NoPatch => "no patch",
        Outcome::Green => "green",
        Outcome::Flaky => "flaky",
        Outcome::NotReproduced => "not reproduced",
        Outcome::BuildFailed => "build failed",
        Outcome::Superseded => "superseded",
    }
}

pub fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Repaired | Outcome::Green => GOOD,
        Outcome::Running => ACCENT,
        Outcome::BuildFailed => BAD,
        Outcome::Superseded => FAINT,
        Outcome::OutdatedTest | Outcome::NoPatch | Outcome::Flaky | Outcome::NotReproduced => WARY,
    }
}

pub fn reason_words(reason: SetAsideReason) -> &'static str {
    match reason {
        SetAsideReason::AlreadyFailing => "already failing",
        SetAsideReason::Flaky => "flaky",
        SetAsideReason::NotReproduced => "not reproduced",
        SetAsideReason::FailsInWorker => {
            "passes in your build and fails in aprd's own JVM, so only the build runs it"
        }
        SetAsideReason::NeedsAccess => "needs access that aprd.toml does not allow",
        SetAsideReason::Unwritten => "not written yet",
    }
}

pub fn status_word(status: PatchStatus) -> &'static str {
    match status {
        PatchStatus::Confirmed => "build passes",
        PatchStatus::Screened => "not built yet",
    }
}

pub fn confidence_word(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::High => "high",
        Confidence::Medium => "medium",
        Confidence::Low => "low",
    }
}

pub fn revert_words(revert: Revert) -> &'static str {
    match revert {
        Revert::Partial => "a revert of part of your change; the rest stays",
        Revert::Whole => "a revert: your change was this slip and nothing else",
    }
}

pub const TEST_UPDATE: &str = "an update of the test; take it only if the new values are right";

pub fn commit_words(NamedCommit { id, subject, author }: &NamedCommit) -> String {
    format!("commit {}, \"{subject}\", by {author}", &id[..id.floor_char_boundary(10)])
}

pub fn difference_words(FirstDifference { file, line, value, was }: &FirstDifference) -> String {
    let was = was.as_ref().map_or(String::new(), |was| format!("was {was}, "));
    one_line(&format!("{file}:{line}: {was}now {value}"))
}

pub fn side_words(guess: &Guess) -> &'static str {
    if guess.kind == Some(PatchKind::TestUpdate) { "If the test is outdated" } else { "If the code is wrong" }
}

pub fn update_words(UpdatedValue { file, line, old, new }: &UpdatedValue) -> String {
    format!("{}:{line}  {old} → {new}", file.rsplit('/').next().unwrap_or(file))
}

pub fn tests_run(patch: &OfferedPatch) -> String {
    match patch.status {
        PatchStatus::Confirmed => {
            format!("the real build passes {}", count(patch.evidence.build_passed, "test"))
        }
        PatchStatus::Screened => {
            "it passed the tests that reach it; the real build has not run it yet".into()
        }
    }
}

/// Rounded down, so that nothing is called certain.
pub fn likely(probability: f64) -> String {
    format!("{:.0}% likely", (100.0 * probability).floor().min(99.0))
}

pub fn chance(probability: f64) -> String {
    format!("{} to be right", likely(probability))
}

pub fn confidence_words(patch: &OfferedPatch) -> String {
    let word = confidence_word(patch.confidence);
    patch.probability.map_or(word.to_owned(), |probability| format!("{word}, {}", chance(probability)))
}

pub fn example_words(Example { call, before, after }: &Example) -> String {
    one_line(&format!("{call}: was {before}, now {after}"))
}

fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}

pub fn destination(Endpoint { url, model, .. }: &Endpoint) -> String {
    format!(
        "{model} at {url}, {}",
        if is_local(url) { "on this machine" } else { "which is another machine" }
    )
}

pub fn left_failing(patch: &OfferedPatch) -> String {
    const NAMED: usize = 3;
    name_some(&patch.leaves_failing, NAMED)
}

pub fn effect(patch: &OfferedPatch) -> String {
    let Evidence { passing_reached, passing_not_run, classes_not_run, .. } = patch.evidence;
    let known = match passing_reached {
        0 if passing_not_run > 0 => "no passing test that reaches it was run".to_owned(),
        0 => "no passing test is known to reach it".to_owned(),
        reached => format!("keeps the {} reaching it green", count(reached, "passing test")),
    };
    match (passing_not_run, classes_not_run) {
        (0, 0) => known,
        (tests, 0) => format!("{known}; {tests} more are left to the real build"),
        _ => format!("{known}; some slow tests may reach it too, and are left to the real build"),
    }
}

/// The uncommitted files that the tests ran with and the branches lack.
pub fn left_out(repair: &Repair) -> Option<String> {
    const NAMED: usize = 5;
    let files = &repair.snapshot.left_out;
    (!files.is_empty() && !repair.patches.is_empty()).then(|| {
        format!("The tests ran with uncommitted changes that no branch holds: {}.", name_some(files, NAMED))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unconfirmed_patch_is_not_mentioned_once_its_tests_have_passed() {
        let words = |expired| {
            let patch = serde_json::json!({
                "id": "p1", "generator": "template", "status": "screened", "branch": "", "commit": "", "summary": "",
                "file": "", "line": 1, "diff": "", "found_after_ms": 0, "expired": expired,
            });
            let patches = vec![serde_json::from_value(patch).unwrap()];
            state(&Repair { outcome: Outcome::NoPatch, patches, ..Repair::default() })
        };

        assert_eq!([false, true].map(words), ["no patch that the build has passed", "tests passed since"]);
    }

    #[test]
    fn an_example_is_one_line_whatever_its_values_hold() {
        let example = Example { call: "f(\"é\r\n\t\")".into(), before: "\u{8}".into(), after: "1".into() };
        assert_eq!(example_words(&example), r#"f("é\r\n\t"): was \u{8}, now 1"#);
    }
}
