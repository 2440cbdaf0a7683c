//! Repairs and the status, for people to read.

use anstyle::Style;
use aprd_api::{Outcome, PairSource, PastFix, Patch, PatchStatus, Repair, SetAsideReason, Stage};
use aprd_service::count;
use aprd_service::wire::{ProjectStatus, Status};

use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, STRONG, Text, WARY};

const LISTED_TESTS: usize = 5;
const LISTED_REPAIRS: usize = 3;
const MESSAGE_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// The best patch in full, and a line for each of the others.
    Best,
    Everything,
    Locations,
}

pub fn repair(text: &mut Text, repair: &Repair, detail: Detail) {
    let is_located =
        detail == Detail::Locations && repair.outcome == Outcome::NoPatch && !repair.locations.is_empty();
    text.add(STRONG, format!("{} ", repair.id));
    if is_located {
        text.add(GOOD, "located")
    } else {
        text.add(outcome_style(repair.outcome), state(repair))
    };
    text.line(FAINT, if repair.stats.cached { " (from the store: nothing has changed since)" } else { "" });

    let listed = if detail == Detail::Everything { usize::MAX } else { LISTED_TESTS };
    for failure in repair.failures.iter().take(listed) {
        let message: Vec<&str> = failure.message.lines().take(MESSAGE_LINES).collect();
        text.add(BAD, "  failing ").line(PLAIN, &failure.test).block(FAINT, 4, &message.join("\n"));
    }
    more(text, repair.failures.len(), listed);
    for aside in repair.set_aside.iter().take(listed) {
        text.add(WARY, "  set aside ")
            .add(PLAIN, &aside.test)
            .line(FAINT, format!(" ({})", reason_words(aside.reason)));
    }
    more(text, repair.set_aside.len(), listed);

    for (rank, patch) in repair.patches.iter().enumerate() {
        let in_full = rank == 0 || detail == Detail::Everything;
        if in_full || rank == 1 {
            text.gap();
        }
        patch_heading(text, patch);
        if in_full {
            patch_body(text, patch);
        }
    }
    if repair.patches.is_empty() && !repair.locations.is_empty() {
        locations(text, repair, if detail == Detail::Best { LISTED_TESTS } else { 20 });
    }
    if !repair.notes.is_empty() || !repair.patches.is_empty() {
        text.gap();
    }
    for note in &repair.notes {
        text.block(PLAIN, 0, note);
    }
    if let Some(best) = repair.patches.first() {
        if repair.snapshot.dirty {
            text.line(
                WARY,
                "The patch branches hold your uncommitted work, which `git push --all` would publish.",
            );
        }
        text.add(PLAIN, "Next: ").line(STRONG, format!("aprd apply {}", best.id));
    }
}

pub fn status(text: &mut Text, status: &Status, now_ms: u64) {
    let Status { daemon, model, .. } = status;
    text.add(STRONG, "Daemon  ");
    match daemon.pid {
        Some(pid) => text.add(GOOD, "running").add(FAINT, format!(" (pid {pid})")),
        None => text.add(PLAIN, "not running"),
    };
    text.line(WARY, if daemon.paused { ", paused until `aprd resume`" } else { "" });
    text.add(STRONG, "Model   ").add(PLAIN, &model.name);
    text.line(FAINT, if model.fetched { "" } else { " (not fetched yet: `aprd model fetch`)" });
    let device = daemon.device.map_or("none".into(), |device| format!("{device:?}").to_uppercase());
    text.add(STRONG, "Device  ").add(PLAIN, device).line(FAINT, format!(": {}", daemon.device_reason));
    for notice in &status.notices {
        text.block(WARY, 0, notice);
    }
    if status.projects.is_empty() {
        text.gap().line(
            PLAIN,
            "No test run yet. In a project, run `aprd init` or `aprd watch`, and then the tests.",
        );
    }
    for project in &status.projects {
        project_status(text, status, project, now_ms);
    }
}

fn project_status(text: &mut Text, status: &Status, project: &ProjectStatus, now_ms: u64) {
    text.gap()
        .add(STRONG, project.root.to_string_lossy())
        .line(FAINT, if project.watched { " (watched)" } else { "" });
    if let Some(last_run) = project.last_run_at_ms.filter(|_| project.failing_tests.is_empty()) {
        text.add(GOOD, "  no failing test").line(FAINT, format!(", last run {}", ago(last_run, now_ms)));
    }
    for test in project.failing_tests.iter().take(LISTED_TESTS) {
        text.add(BAD, "  failing ").line(PLAIN, test);
    }
    more(text, project.failing_tests.len(), LISTED_TESTS);

    let repairs: Vec<&Repair> =
        status.repairs.iter().filter(|repair| repair.project == project.root).collect();
    let expanded = repairs.iter().take(LISTED_REPAIRS).position(|repair| !repair.patches.is_empty());
    for (index, repair) in repairs.iter().take(LISTED_REPAIRS).enumerate() {
        text.add(STRONG, format!("  {} ", repair.id)).add(outcome_style(repair.outcome), state(repair));
        let subject = match &repair.failing_tests[..] {
            [] => String::new(),
            [test] => format!(": {test}"),
            [test, others @ ..] => format!(": {test} and {} more", others.len()),
        };
        text.add(PLAIN, subject).line(FAINT, format!(", {}", ago(repair.started_at_ms, now_ms)));
        for patch in repair.patches.iter().filter(|_| expanded == Some(index)) {
            text.add(PLAIN, "    ");
            patch_heading(text, patch);
            let applied = if status.applied.contains(&patch.id) { " (applied)" } else { "" };
            text.add(ACCENT, format!("      {}", patch.branch)).line(GOOD, applied);
        }
        if let Some(note) = repair.notes.last().filter(|_| index == 0 && repair.patches.is_empty()) {
            text.block(FAINT, 4, &note.lines().take(MESSAGE_LINES).collect::<Vec<_>>().join("\n"));
        }
    }
    more(text, repairs.len(), LISTED_REPAIRS);

    let Some(repair) = expanded.map(|index| repairs[index]) else { return };
    if repair.snapshot.dirty {
        text.line(WARY, "  These branches hold uncommitted work, which `git push --all` would publish.");
    }
    let is_wanted = repair.failing_tests.iter().any(|test| project.failing_tests.contains(test));
    if is_wanted && !repair.patches.iter().any(|patch| status.applied.contains(&patch.id)) {
        text.add(PLAIN, "  Next: ")
            .line(STRONG, format!("aprd show {0}, aprd apply {0}", repair.patches[0].id));
    }
}

fn patch_heading(text: &mut Text, patch: &Patch) {
    let (style, status) = match patch.status {
        PatchStatus::Confirmed => (GOOD, "confirmed"),
        PatchStatus::Screened => (WARY, "screened "),
    };
    text.add(STRONG, &patch.id).add(style, format!(" {status} ")).line(PLAIN, &patch.summary);
}

fn patch_body(text: &mut Text, patch: &Patch) {
    text.gap();
    let mut in_hunks = false;
    for line in patch.diff.lines() {
        in_hunks |= line.starts_with("@@");
        match line.as_bytes().first() {
            _ if !in_hunks && !line.starts_with(['-', '+']) => continue,
            _ if !in_hunks => text.line(STRONG, line),
            Some(b'@') => text.line(ACCENT, line),
            Some(b'+') => text.line(GOOD, line),
            Some(b'-') => text.line(BAD, line),
            _ => text.line(PLAIN, line),
        };
    }
    text.gap().add(FAINT, "  branch   ").line(ACCENT, &patch.branch);
    let evidence = &patch.evidence;
    text.add(FAINT, "  tests    ").line(
        PLAIN,
        match patch.status {
            PatchStatus::Confirmed => {
                format!("the real build passes {}", count(evidence.build_passed, "test"))
            }
            PatchStatus::Screened => "the covering tests pass; the real build has not run it yet".into(),
        },
    );
    let reached = count(evidence.passing_reached, "passing test");
    text.add(FAINT, "  effect   ").line(
        PLAIN,
        match evidence.passing_changed {
            Some(changed) => format!("changes the course of {changed} of {reached} reaching it"),
            None => format!("keeps the {reached} reaching it green"),
        },
    );
    evidence.past_fix.as_ref().inspect(|past| past_fix(text, past));
    for (index, observed) in evidence.values.iter().enumerate() {
        text.add(FAINT, if index == 0 { "  seen     " } else { "           " });
        text.line(PLAIN, format!("{} = {}", observed.name, observed.value));
    }
}

fn past_fix(text: &mut Text, PastFix { bug, fix, source, commit, title }: &PastFix) {
    let origin = match source {
        PairSource::History => "this project's history",
        PairSource::Seen => "an edit of yours",
        PairSource::Applied => "a patch that you applied",
        PairSource::Added => "a source that you added",
        PairSource::Starter => "a common slip",
    };
    let commit = commit.as_deref().map_or("", |commit| &commit[..commit.floor_char_boundary(10)]);
    let parts = Vec::from_iter([origin, commit, title].into_iter().filter(|part| !part.is_empty()));
    text.add(FAINT, "  like     ").line(PLAIN, parts.join(", ")).line(BAD, format!("           - {bug}"));
    if !fix.is_empty() {
        text.line(GOOD, format!("           + {fix}"));
    }
}

fn locations(text: &mut Text, repair: &Repair, limit: usize) {
    text.gap().line(FAINT, "  score  Ochiai  line");
    for location in repair.locations.iter().take(limit) {
        text.add(PLAIN, format!("  {:5.2}  {:6.2}  ", location.score, location.ochiai));
        text.add(ACCENT, format!("{}:{}", location.file, location.line))
            .line(PLAIN, format!("  {}", location.source));
    }
}

fn more(text: &mut Text, total: usize, listed: usize) {
    if total > listed {
        text.line(FAINT, format!("  and {} more", total - listed));
    }
}

fn ago(then_ms: u64, now_ms: u64) -> String {
    match now_ms.saturating_sub(then_ms) / 1000 {
        seconds @ ..60 => format!("{seconds} s ago"),
        seconds @ ..3600 => format!("{} min ago", seconds / 60),
        seconds @ ..86_400 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} ago", count((seconds / 86_400) as usize, "day")),
    }
}

fn state(repair: &Repair) -> String {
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

fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Repaired | Outcome::Green => GOOD,
        Outcome::Running => ACCENT,
        Outcome::BuildFailed => BAD,
        Outcome::Superseded => FAINT,
        Outcome::NoPatch | Outcome::Flaky | Outcome::NotReproduced => WARY,
    }
}

fn reason_words(reason: SetAsideReason) -> &'static str {
    match reason {
        SetAsideReason::AlreadyFailing => "already failing",
        SetAsideReason::Flaky => "flaky",
        SetAsideReason::NotReproduced => "not reproduced",
        SetAsideReason::FailsInWorker => "fails in aprd's worker only",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sample(name: &str, dirty: bool) -> Repair {
        let patch = |id: &str, added: &str| {
            json!({"id": id, "generator": "predicate", "status": "confirmed", "branch": format!("aprd/T/{id}"),
                "commit": "", "summary": name, "file": name, "line": 1, "found_after_ms": 1,
                "diff": format!("--- a/A\n+++ b/A\n@@ -1 +1,2 @@\n {name}\r\n+{added}\r\n"),
                "evidence": {"values": [{"name": name, "value": name}]}})
        };
        let repair = json!({"id": "r1", "outcome": "repaired", "snapshot": {"dirty": dirty}, "notes": [name],
            "failures": [{"test": name, "message": name}], "patches": [patch("r1.1", "best"), patch("r1.2", "second")]});
        serde_json::from_value(repair).unwrap()
    }

    fn rendered(sample: &Repair, detail: Detail) -> String {
        let mut text = Text::new();
        repair(&mut text, sample, detail);
        text.styled().to_owned()
    }

    #[test]
    fn the_result_shows_the_best_diff_its_branch_and_the_next_command() {
        let shown = rendered(&sample("name", false), Detail::Best);
        for part in ["+best", "aprd/T/r1.1", "r1.2", "aprd apply r1.1"] {
            assert!(shown.contains(part), "{part} is missing from {shown}");
        }
        assert!(!shown.contains("+second") && !shown.contains("uncommitted"));
        assert!(rendered(&sample("name", false), Detail::Everything).contains("+second"));
    }

    #[test]
    fn a_branch_with_uncommitted_work_is_pointed_out() {
        assert!(rendered(&sample("name", true), Detail::Best).contains("uncommitted work"));
    }

    #[test]
    fn escape_sequences_from_a_test_are_shown_as_text() {
        let shown = rendered(&sample("\x1b]0;title\x07\x1b[2J\r", false), Detail::Everything);
        assert!(shown.contains(r"\u{1b}[2J"));
        assert!(!shown.contains("\x1b]") && !shown.contains("\x1b[2J") && !shown.contains(['\x07', '\r']));
    }
}
