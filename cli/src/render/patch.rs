//! A patch or a guess: a heading, and its diff with the evidence.

use anstyle::Style;
use aprd_api::{
    Confidence, Evidence, Guess, OfferedPatch, PairSource, PastFix, PatchStatus, Repair, Warning,
};

use super::words::{
    TEST_UPDATE, chance, confidence_word, confidence_words, effect, example_words, left_failing, likely,
    revert_words, side_words, status_word, tests_run, update_words,
};
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, STRONG, Text, WARY};

pub fn heading(text: &mut Text, patch: &OfferedPatch) {
    let status = if patch.status == PatchStatus::Confirmed { GOOD } else { WARY };
    let confidence = match patch.confidence {
        Confidence::High => GOOD,
        Confidence::Medium => PLAIN,
        Confidence::Low => FAINT,
    };
    let trust =
        patch.probability.map_or_else(|| format!("{} confidence", confidence_word(patch.confidence)), likely);
    text.add(STRONG, &patch.id).add(confidence, format!(" {trust}, "));
    text.add(status, status_word(patch.status)).add(PLAIN, format!(": {}", patch.summary));
    text.add(ACCENT, if patch.revert.is_some() { " (revert)" } else { "" });
    text.add(ACCENT, if patch.updates_tests() { " (test update)" } else { "" });
    text.line(WARY, if patch.warnings.is_empty() { "" } else { " (!)" });
}

pub fn guesses(text: &mut Text, repair: &Repair) {
    if repair.guesses.is_empty() {
        text.gap().line(FAINT, "There are no guesses.");
    }
    for other in repair.guesses.iter().filter(|guess| !guess.is_one_side) {
        guess(text, "guess ", other);
    }
}

/// The guesses that show where it is unclear which side is wrong.
pub fn sides(text: &mut Text, repair: &Repair) {
    for side in repair.guesses.iter().filter(|guess| guess.is_one_side) {
        guess(text, &format!("{}: ", side_words(side)), side);
    }
}

fn guess(text: &mut Text, label: &str, guess: &Guess) {
    text.gap().add(WARY, label).line(PLAIN, &guess.summary);
    diff(text, &guess.diff);
    if let Some(probability) = guess.probability {
        fact(text, "chance", PLAIN, &chance(probability));
    }
    warnings(text, &guess.warnings);
    changes(text, &guess.evidence);
}

fn fact(text: &mut Text, label: &str, style: Style, detail: &str) {
    text.add(FAINT, format!("  {label:11}")).line(style, detail);
}

fn warnings(text: &mut Text, warnings: &[Warning]) {
    for warning in warnings {
        fact(text, "warning", WARY, &warning.text);
    }
}

fn changes(text: &mut Text, Evidence { examples, updated_values, .. }: &Evidence) {
    let all = examples.iter().map(example_words).chain(updated_values.iter().map(update_words));
    for (index, change) in all.enumerate() {
        fact(text, if index == 0 { "changes" } else { "" }, PLAIN, &change);
    }
}

fn diff(text: &mut Text, diff: &str) {
    text.gap();
    let mut in_hunks = false;
    for line in diff.lines() {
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
}

pub fn body(text: &mut Text, patch: &OfferedPatch) {
    diff(text, &patch.diff);
    if patch.expired {
        fact(text, "branch", FAINT, "deleted, since its tests passed in a later run");
    } else if !patch.branch.is_empty() {
        fact(text, "branch", ACCENT, &patch.branch);
    }
    fact(text, "confidence", PLAIN, &confidence_words(patch));
    if let Some(revert) = patch.revert {
        fact(text, "kind", PLAIN, revert_words(revert));
    }
    if patch.updates_tests() {
        fact(text, "kind", WARY, TEST_UPDATE);
    }
    warnings(text, &patch.warnings);
    changes(text, &patch.evidence);
    if !patch.leaves_failing.is_empty() {
        fact(text, "still red", BAD, &left_failing(patch));
    }
    fact(text, "tests", PLAIN, &tests_run(patch));
    if !patch.updates_tests() {
        fact(text, "effect", PLAIN, &effect(patch));
    }
    if let Some(past) = &patch.evidence.past_fix {
        fact(text, "like", PLAIN, &origin(past));
        for (style, sign, code) in [(BAD, '-', &past.bug), (GOOD, '+', &past.fix)] {
            for line in code.lines() {
                fact(text, "", style, &format!("{sign} {line}"));
            }
        }
    }
    for (index, observed) in patch.evidence.values.iter().enumerate() {
        fact(text, if index == 0 { "seen" } else { "" }, PLAIN, &observed.to_string());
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
