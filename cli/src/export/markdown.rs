//! A repair as Markdown, for a job's summary. Text from tests and sources only ever stands in code.

use aprd_api::{OfferedPatch, Repair};
use aprd_host::printable;

use crate::render::words::{
    TEST_UPDATE, commit_words, confidence_words, difference_words, effect, example_words, left_failing,
    left_out, reason_words, revert_words, side_words, state, status_word, tests_run, update_words,
};

const LISTED: usize = 10;

pub fn summary(repair: &Repair) -> String {
    let mut parts = vec![format!("## aprd: {}", state(repair))];
    for failure in repair.failures.iter().take(LISTED) {
        parts.extend([format!("Failing: {}", span(&failure.test)), block("text", &failure.message)]);
        parts.extend(failure.at.iter().map(|at| {
            format!("At {}: {}", span(&format!("{}:{}", at.file, at.line)), span(&failure.source))
        }));
    }
    parts.extend(
        (repair.failures.len() > LISTED)
            .then(|| format!("{} more tests fail.", repair.failures.len() - LISTED)),
    );
    let set_aside = repair.set_aside.iter().take(LISTED);
    parts.extend(
        set_aside.map(|aside| format!("Set aside: {} ({})", span(&aside.test), reason_words(aside.reason))),
    );
    for change in &repair.breaking_changes {
        for part in &change.parts {
            let sides = [('-', &part.before), ('+', &part.after)];
            let lines = sides
                .into_iter()
                .flat_map(|(sign, code)| code.lines().map(move |line| format!("{sign}{line}\n")));
            parts.push(format!("Broken by this edit at {}:", span(&format!("{}:{}", part.file, part.line))));
            parts.push(block("diff", &lines.collect::<String>()));
        }
        parts.extend(change.commit.iter().map(|commit| format!("It is in {}.", span(&commit_words(commit)))));
        let differences = change.first_difference.iter().map(|first| span(&difference_words(first)));
        parts.extend(differences.map(|first| format!("The old and the new code first part at {first}.")));
        parts.extend(change.deliberate.iter().map(|why| format!("It looks deliberate: {}", span(why))));
    }
    parts.extend(repair.patches.iter().map(patch));
    for side in repair.guesses.iter().filter(|guess| guess.is_one_side) {
        parts.extend([format!("### {}", side_words(side)), block("diff", &side.diff)]);
    }
    if repair.patches.is_empty() && !repair.locations.is_empty() {
        let lines = repair
            .locations
            .iter()
            .take(LISTED)
            .map(|line| format!("{:.2} {}:{} {}\n", line.score, line.file, line.line, line.source));
        parts.extend(["### Suspicious lines".to_owned(), block("text", &lines.collect::<String>())]);
    }
    parts.push(block(
        "text",
        &repair.notes.iter().cloned().chain(left_out(repair)).collect::<Vec<_>>().join("\n"),
    ));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n\n"
}

pub fn failure(explanation: &str) -> String {
    format!("## aprd: could not run\n\n{}\n", block("text", explanation))
}

fn patch(patch: &OfferedPatch) -> String {
    let mut facts = vec![
        format!("{}: {}", status_word(patch.status), tests_run(patch)),
        format!("confidence: {}", confidence_words(patch)),
        effect(patch),
    ];
    facts.extend(patch.evidence.examples.iter().map(|example| span(&example_words(example))));
    facts.extend(patch.updates_tests().then(|| format!("**{TEST_UPDATE}**")));
    facts.extend(patch.evidence.updated_values.iter().map(|value| span(&update_words(value))));
    if !patch.leaves_failing.is_empty() {
        facts.push(format!("**still failing:** {}", span(&left_failing(patch))));
    }
    facts.extend(patch.revert.map(|revert| revert_words(revert).to_owned()));
    facts.extend(patch.warnings.iter().map(|warning| format!("**warning:** {}", span(&warning.text))));
    facts.extend(patch.evidence.values.iter().map(|seen| format!("seen: {}", span(&seen.to_string()))));
    format!(
        "### {} {}\n\n{}\n\n- {}",
        patch.id,
        span(&patch.summary),
        block("diff", &patch.diff),
        facts.join("\n- ")
    )
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(least - 1) + 1)
}

fn span(text: &str) -> String {
    format!("{0} {1} {0}", fence(text, 1), text.replace(char::is_control, " "))
}

fn block(language: &str, text: &str) -> String {
    let text = printable(text);
    if text.is_empty() {
        text
    } else {
        format!("{0}{language}\n{1}\n{0}", fence(&text, 3), text.trim_end_matches('\n'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_close_its_own_fence() {
        assert_eq!(span("a `` <b>\nc"), "``` a `` <b> c ```");
        assert_eq!(block("text", "```\n# x"), "````text\n```\n# x\n````");
    }
}
