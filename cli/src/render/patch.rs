//! One patch: a heading, and its diff with the evidence.

use aprd_api::{Confidence, OfferedPatch, PairSource, PastFix, PatchStatus};

use super::words::{confidence_word, effect, revert_words, status_word, tests_run};
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, STRONG, Text, WARY};

pub fn heading(text: &mut Text, patch: &OfferedPatch) {
    let status = if patch.status == PatchStatus::Confirmed { GOOD } else { WARY };
    let confidence = match patch.confidence {
        Confidence::High => GOOD,
        Confidence::Medium => PLAIN,
        Confidence::Low => FAINT,
    };
    text.add(STRONG, &patch.id).add(status, format!(" {:9} ", status_word(patch.status)));
    text.add(confidence, format!("{:7}", confidence_word(patch.confidence))).add(PLAIN, &patch.summary);
    text.add(ACCENT, if patch.revert.is_some() { " (revert)" } else { "" });
    text.line(WARY, if patch.warnings.is_empty() { "" } else { " (!)" });
}

pub fn body(text: &mut Text, patch: &OfferedPatch) {
    text.gap();
    let mut in_hunks = false;
    for line in patch.diff.lines() {
        in_hunks = line.starts_with("@@") || in_hunks && !line.starts_with("diff ");
        match line.as_bytes().first() {
            _ if !in_hunks && !line.starts_with(['-', '+', '#']) => continue,
            _ if !in_hunks => text.line(STRONG, line),
            Some(b'@') => text.line(ACCENT, line),
            Some(b'+') => text.line(GOOD, line),
            Some(b'-') => text.line(BAD, line),
            _ => text.line(PLAIN, line),
        };
    }
    text.gap();
    let mut fact =
        |label: &str, style, detail: &str| _ = text.add(FAINT, format!("  {label:11}")).line(style, detail);
    if patch.expired {
        fact("branch", FAINT, "deleted, since its tests pass now");
    } else if !patch.branch.is_empty() {
        fact("branch", ACCENT, &patch.branch);
    }
    fact("confidence", PLAIN, confidence_word(patch.confidence));
    if let Some(revert) = patch.revert {
        fact("kind", PLAIN, revert_words(revert));
    }
    for warning in &patch.warnings {
        fact("warning", WARY, &warning.text);
    }
    fact("tests", PLAIN, &tests_run(patch));
    fact("effect", PLAIN, &effect(patch));
    if let Some(past) = &patch.evidence.past_fix {
        fact("like", PLAIN, &origin(past));
        fact("", BAD, &format!("- {}", past.bug));
        if !past.fix.is_empty() {
            fact("", GOOD, &format!("+ {}", past.fix));
        }
    }
    for (index, observed) in patch.evidence.values.iter().enumerate() {
        fact(if index == 0 { "seen" } else { "" }, PLAIN, &format!("{} = {}", observed.name, observed.value));
    }
}

fn origin(PastFix { source, commit, title, .. }: &PastFix) -> String {
    let origin = match source {
        PairSource::History => "this project's history",
        PairSource::Seen => "an edit of yours",
        PairSource::Applied => "a patch that you applied",
        PairSource::Added => "a source that you added",
        PairSource::Starter => "a common slip",
    };
    let commit = commit.as_deref().map_or("", |commit| &commit[..commit.floor_char_boundary(10)]);
    [origin, commit, title].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
