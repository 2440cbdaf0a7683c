//! One repair: what fails, what broke it, and the patches or else the suspicious lines.

use aprd_api::{BreakingChange, Location, Outcome, Repair};

use super::words::{commit_words, difference_words, left_out, outcome_style, reason_words, state};
use super::{more, patch};
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, STRONG, Text, WARY};

const LISTED_TESTS: usize = 5;
/// AssertJ and Hamcrest take several lines to name both values.
const MESSAGE_LINES: usize = 10;
const SOURCE_BYTES: usize = 120;
const CHANGED_LINES: usize = 6;
const LINES_TO_LOOK_AT: usize = 4;
const RANKED_LINES: usize = 20;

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

    // More would push the patch off the screen. `--json` has them all.
    let listed =
        if detail == Detail::Everything && repair.patches.is_empty() { usize::MAX } else { LISTED_TESTS };
    for failure in repair.failures.iter().take(listed) {
        let message: Vec<&str> =
            failure.message.lines().filter(|line| !line.trim().is_empty()).take(MESSAGE_LINES).collect();
        text.add(BAD, "  failing ").line(PLAIN, &failure.test).block(FAINT, 4, &message.join("\n"));
        if let Some(at) = failure.at.as_ref().filter(|_| repair.patches.is_empty()) {
            text.add(ACCENT, format!("    {}:{}", at.file, at.line))
                .line(PLAIN, format!("  {}", failure.source));
        }
    }
    more(text, repair.failures.len(), listed);
    for aside in repair.set_aside.iter().take(listed) {
        text.add(WARY, "  set aside ")
            .add(PLAIN, &aside.test)
            .line(FAINT, format!(" ({})", reason_words(aside.reason)));
    }
    more(text, repair.set_aside.len(), listed);
    for (index, change) in repair.breaking_changes.iter().enumerate() {
        // One edit may break several groups of tests.
        if repair.breaking_changes[..index].iter().all(|earlier| earlier.parts != change.parts) {
            breaking_change(text, change, detail);
        }
    }

    for (rank, patch) in repair.patches.iter().enumerate() {
        let in_full = rank == 0 || detail == Detail::Everything;
        if in_full || rank == 1 {
            text.gap();
        }
        patch::heading(text, patch);
        if in_full {
            patch::body(text, patch);
        }
    }
    patch::sides(text, repair);
    if repair.patches.is_empty() && !repair.locations.is_empty() {
        lines_to_look_at(
            text,
            repair,
            if detail == Detail::Locations { RANKED_LINES } else { LINES_TO_LOOK_AT },
        );
    }
    if !repair.notes.is_empty() || !repair.patches.is_empty() {
        text.gap();
    }
    for note in repair.notes.iter().chain(&left_out(repair)) {
        text.block(PLAIN, 0, note);
    }
    if let Some(best) = repair.patches.first().filter(|best| !best.expired && !best.branch.is_empty()) {
        if repair.snapshot.dirty {
            text.line(
                WARY,
                "The patch branches hold your uncommitted work, which `git push --all` would publish.",
            );
        }
        text.add(PLAIN, "Next: ").line(STRONG, format!("aprd apply {}", best.id));
    }
}

fn lines_to_look_at(text: &mut Text, repair: &Repair, most: usize) {
    text.gap().line(FAINT, "  the most suspicious lines, with their values in the failing test");
    let with_code =
        repair.locations.iter().filter(|location| location.source.contains(char::is_alphanumeric));
    for Location { file, line, source, values, .. } in with_code.take(most) {
        let shown = &source[..source.floor_char_boundary(SOURCE_BYTES)];
        text.add(ACCENT, format!("    {file}:{line}")).add(PLAIN, format!("  {shown}"));
        text.line(FAINT, if shown.len() < source.len() { "…" } else { "" });
        text.block(FAINT, 6, &values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
    }
}

fn breaking_change(text: &mut Text, change: &BreakingChange, detail: Detail) {
    let listed = if detail == Detail::Best { CHANGED_LINES } else { usize::MAX };
    for (index, part) in change.parts.iter().take(listed).enumerate() {
        let commit = change.commit.as_ref().filter(|_| index == 0);
        text.gap().add(WARY, "  broken by ").add(PLAIN, "this edit at ");
        text.add(ACCENT, format!("{}:{}", part.file, part.line));
        text.line(PLAIN, commit.map_or(String::new(), |commit| format!(", in {}", commit_words(commit))));
        for (style, sign, code) in [(BAD, '-', &part.before), (GOOD, '+', &part.after)] {
            for line in code.lines().take(listed) {
                text.line(style, format!("    {sign}{line}"));
            }
            more(text, code.lines().count(), listed);
        }
    }
    more(text, change.parts.len(), listed);
    if let Some(first) = &change.first_difference {
        text.line(PLAIN, format!("  The old and the new code first part at {}", difference_words(first)));
    }
    if let Some(why) = &change.deliberate {
        text.line(WARY, format!("  It looks deliberate: {why}"));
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
    fn files_that_the_branches_lack_are_named() {
        let mut repair = sample("name", false);
        repair.snapshot.left_out = vec!["src/main/resources/local.yml".into()];
        assert!(rendered(&repair, Detail::Best).contains("no branch holds: src/main/resources/local.yml."));
    }

    #[test]
    fn escape_sequences_from_a_test_are_shown_as_text() {
        let shown = rendered(&sample("\x1b]0;title\x07\x1b[2J\r", false), Detail::Everything);
        assert!(shown.contains(r"\u{1b}[2J"));
        assert!(!shown.contains("\x1b]") && !shown.contains("\x1b[2J") && !shown.contains(['\x07', '\r']));
    }
}
