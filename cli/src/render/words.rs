//! What each state and figure is called, in the terminal and in a CI summary.

use anstyle::Style;
use aprd_api::{Confidence, OfferedPatch, Outcome, PatchStatus, Repair, Revert, SetAsideReason, Stage};
use aprd_host::{count, name_some};

use crate::terminal::{ACCENT, BAD, FAINT, GOOD, WARY};

pub fn state(repair: &Repair) -> String {
    match (repair.outcome, repair.stage) {
        (Outcome::Running, None) => "waiting".into(),
        (Outcome::Running, Some(stage)) => format!("running ({})", activity(stage).to_lowercase()),
        (Outcome::NoPatch, _) if !repair.patches.is_empty() => "no confirmed patch".into(),
        (outcome, _) => outcome_words(outcome).into(),
    }
}

pub fn activity(stage: Stage) -> &'static str {
    match stage {
        Stage::Build => "Running the build",
        Stage::Prepare => "Preparing",
        Stage::Reproduce => "Reproducing the failure",
        Stage::Locate => "Locating the fault",
        Stage::Generate => "Generating candidates",
        Stage::Rank => "Ranking candidates",
        Stage::Screen => "Screening candidates",
        Stage::Confirm => "Confirming with the real build",
    }
}

pub fn outcome_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Running => "running",
        Outcome::Repaired => "repaired",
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
        Outcome::NoPatch | Outcome::Flaky | Outcome::NotReproduced => WARY,
    }
}

pub fn reason_words(reason: SetAsideReason) -> &'static str {
    match reason {
        SetAsideReason::AlreadyFailing => "already failing",
        SetAsideReason::Flaky => "flaky",
        SetAsideReason::NotReproduced => "not reproduced",
        SetAsideReason::FailsInWorker => "fails in aprd's worker only",
        SetAsideReason::NeedsAccess => "needs access that aprd.toml does not allow",
        SetAsideReason::Unwritten => "not written yet",
    }
}

pub fn status_word(status: PatchStatus) -> &'static str {
    match status {
        PatchStatus::Confirmed => "confirmed",
        PatchStatus::Screened => "screened",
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

pub fn tests_run(patch: &OfferedPatch) -> String {
    match patch.status {
        PatchStatus::Confirmed => {
            format!("the real build passes {}", count(patch.evidence.build_passed, "test"))
        }
        PatchStatus::Screened => "it passed screening; the real build has not run it yet".into(),
    }
}

pub fn effect(patch: &OfferedPatch) -> String {
    let reached = count(patch.evidence.passing_reached, "passing test");
    match patch.evidence.passing_changed {
        _ if patch.evidence.passing_reached == 0 => "no passing test is known to reach it".into(),
        Some(changed) => format!("changes the course of {changed} of {reached} reaching it"),
        None => format!("keeps the {reached} reaching it green"),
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
