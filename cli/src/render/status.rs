//! The status, on one screen: the project that ran last in full, and a line for each of the others.

use aprd_api::{Outcome, Repair};
use aprd_api::{ProjectStatus, Status};
use aprd_host::count;

use super::words::{destination, outcome_style, state};
use super::{more, patch};
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, STRONG, Text, WARY};

const LISTED_REPAIRS: usize = 3;
const LISTED_TESTS: usize = 3;
const LISTED_PROJECTS: usize = 3;
const NOTE_LINES: usize = 2;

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
    match daemon.device {
        Some(device) => text.add(STRONG, "Device  ").line(PLAIN, format!("{device:?}").to_uppercase()),
        None => text.add(STRONG, "Device  ").line(BAD, &daemon.device_reason),
    };
    if let Some(endpoint) = &status.endpoint {
        text.add(STRONG, "Code    ").line(WARY, format!("goes to {}", destination(endpoint)));
    }
    if let Some(author) = &status.author {
        text.add(STRONG, "Author  ").add(PLAIN, author).line(FAINT, ", on this machine");
    }
    for notice in &status.notices {
        text.block(WARY, 0, notice);
    }
    if status.projects.is_empty() {
        text.gap().line(
            PLAIN,
            "No test run yet. In a project, run `aprd init` or `aprd watch`, and then the tests.",
        );
    }
    let mut projects: Vec<_> = status.projects.iter().collect();
    projects.sort_by_key(|project| std::cmp::Reverse(project.last_run_at_ms));
    let Some((latest, others)) = projects.split_first() else { return };
    in_full(text, status, latest, if others.is_empty() { usize::MAX } else { 1 }, now_ms);
    for project in others.iter().take(LISTED_PROJECTS) {
        text.add(STRONG, project.root.to_string_lossy());
        text.add(PLAIN, format!(": {}", count(project.failing_tests.len(), "failing test")));
        let newest = status.repairs.iter().find(|repair| repair.project == project.root);
        newest.inspect(|repair| {
            _ = text.add(outcome_style(repair.outcome), format!(", {} {}", repair.id, state(repair)))
        });
        text.gap();
    }
    more(text, others.len(), LISTED_PROJECTS);
}

fn in_full(text: &mut Text, status: &Status, project: &ProjectStatus, patches: usize, now_ms: u64) {
    text.gap()
        .add(STRONG, project.root.to_string_lossy())
        .line(FAINT, if project.watched { " (watched)" } else { "" });
    if let Some(branch) = &project.last_run_on {
        text.line(FAINT, format!("  no test run on this branch since the one on {branch}"));
    } else if let Some(last_run) = project.last_run_at_ms.filter(|_| project.failing_tests.is_empty()) {
        text.add(GOOD, "  no failing test").line(FAINT, format!(", last run {}", ago(last_run, now_ms)));
    }
    for test in project.failing_tests.iter().take(LISTED_TESTS) {
        text.add(BAD, "  failing ").line(PLAIN, test);
    }
    more(text, project.failing_tests.len(), LISTED_TESTS);

    let own = status.repairs.iter().filter(|repair| repair.project == project.root);
    let repairs: Vec<&Repair> = own.take(LISTED_REPAIRS).collect();
    let expanded = repairs.iter().position(|repair| repair.patches.iter().any(|patch| !patch.expired));
    for (index, repair) in repairs.iter().enumerate() {
        text.add(STRONG, format!("  {} ", repair.id)).add(outcome_style(repair.outcome), state(repair));
        let subject = match &repair.failing_tests[..] {
            [] => String::new(),
            [test] => format!(": {test}"),
            [test, others @ ..] => format!(": {test} and {} more", others.len()),
        };
        text.add(PLAIN, subject).line(FAINT, format!(", {}", ago(repair.started_at_ms, now_ms)));
        for (rank, patch) in
            repair.patches.iter().filter(|_| expanded == Some(index)).take(patches).enumerate()
        {
            patch::heading(text.add(PLAIN, "    "), patch);
            let is_applied = status.applied.contains(&patch.id);
            if rank == 0 || is_applied {
                text.add(ACCENT, format!("      {}", patch.branch))
                    .line(GOOD, if is_applied { " (applied)" } else { "" });
            }
        }
        if index == 0 && repair.patches.is_empty() {
            let cause = repair.breaking_changes.iter().flat_map(|change| &change.parts).next();
            let cause = cause.map(|part| format!("broken by the edit at {}:{}", part.file, part.line));
            let lines = cause.iter().chain(repair.notes.last()).flat_map(|note| note.lines());
            text.block(FAINT, 4, &lines.take(NOTE_LINES).collect::<Vec<_>>().join("\n"));
        }
    }

    let offered = expanded.map(|index| repairs[index]);
    if offered
        .is_some_and(|repair| repair.snapshot.dirty && repair.patches.iter().any(|it| !it.branch.is_empty()))
    {
        text.line(WARY, "  These branches hold uncommitted work, which `git push --all` would publish.");
    }
    let is_wanted =
        |repair: &&Repair| repair.failing_tests.iter().any(|test| project.failing_tests.contains(test));
    let next = match (offered.filter(is_wanted), repairs.first().copied().filter(is_wanted)) {
        (Some(repair), _) if repair.patches.iter().any(|patch| status.applied.contains(&patch.id)) => {
            "run the tests, or aprd undo".to_owned()
        }
        (Some(repair), _) => format!("aprd show {0}, aprd apply {0}", repair.patches[0].id),
        (None, Some(repair)) if repair.outcome == Outcome::Running => {
            format!("aprd show --wait 120 {}", repair.id)
        }
        (None, Some(repair)) if repair.outcome != Outcome::Superseded => format!("aprd show {}", repair.id),
        _ if project.failing_tests.is_empty() => return,
        _ => "aprd repair".to_owned(),
    };
    text.add(PLAIN, "  Next: ").line(STRONG, next);
}

fn ago(then_ms: u64, now_ms: u64) -> String {
    match now_ms.saturating_sub(then_ms) / 1000 {
        seconds @ ..60 => format!("{seconds} s ago"),
        seconds @ ..3600 => format!("{} min ago", seconds / 60),
        seconds @ ..86_400 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} ago", count((seconds / 86_400) as usize, "day")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_busy_status_fits_one_screen_and_ends_its_project_with_the_next_command() {
        let tests: Vec<_> = (0..500).map(|number| format!("T#t{number}")).collect();
        let patch = json!({"id": "r1.1", "generator": "template", "status": "screened", "branch": "aprd/T/r1.1",
            "commit": "", "summary": "", "file": "", "line": 1, "found_after_ms": 1, "diff": ""});
        let repair = |patches| {
            json!({"id": "r1", "project": "/p", "failing_tests": tests, "notes": ["a\nb\nc\nd"],
                "snapshot": {"dirty": true}, "patches": vec![&patch; patches]})
        };
        for projects in [1, 10] {
            let project = json!({"root": "/p", "watched": true, "last_run_at_ms": 1, "failing_tests": tests});
            let busy = json!({"version": 1, "daemon": {"running": true, "pid": 1, "paused": false, "device_reason": ""},
                "model": {"name": "m", "fetched": true}, "projects": vec![project; projects],
                "repairs": [repair(0), repair(5), repair(5), repair(5)], "applied": [], "notices": []});
            let mut text = Text::new();
            status(&mut text, &serde_json::from_value(busy).unwrap(), 2);
            let shown = text.styled();
            assert!(shown.lines().count() <= 23 && shown.contains("aprd apply r1.1"), "{shown}");
        }
    }
}
