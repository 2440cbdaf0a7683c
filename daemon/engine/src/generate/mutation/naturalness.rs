//! Whether the code reads better to the model with an edit than without it.

use anyhow::Result;
use aprd_host::lock;
use aprd_models::{Prompt, Task};
use aprd_syntax::{Difference, tokenize};

use crate::candidate::{Candidate, Feature};
use crate::generate::generator::Tools;

const RANGE: (f64, f64) = (-8.0, 7.0);
const UNREAD: f64 = -14.0;
const WORST: f64 = -30.0;
/// What one more token costs in ordinary code. Without it, the shorter text would always win.
const PER_TOKEN: f64 = 0.8;
const PROMPT_TOKENS: usize = 256;
const PROMPT_BYTES: usize = 1200;
const MAX_TEXT_BYTES: usize = 400;
const MAX_LINES: usize = 4;
const MAX_PER_LINE: usize = 8;

/// `candidates` come best first. Those that there is no time to read get a low mark.
pub(crate) fn measure(candidates: &mut [Candidate], tools: Tools<'_>) -> Result<()> {
    let Some(mut model) = tools.model.map(lock) else { return Ok(()) };
    let (model, cancel) = (model.as_mut(), tools.cancel);
    let start = |candidate: &Candidate| {
        (candidate.patch.edits[0].file.path.clone(), candidate.patch.edits[0].lines().start)
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        match groups.iter_mut().find(|group| start(&candidates[group[0]]) == start(candidate)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let mut gains = vec![UNREAD; candidates.len()];
    for group in groups.iter().take(MAX_LINES) {
        let group = &group[..group.len().min(MAX_PER_LINE)];
        let (file, start) =
            (&candidates[group[0]].patch.edits[0].file, candidates[group[0]].patch.edits[0].lines().start);
        let before =
            file.text[file.text.floor_char_boundary(start.saturating_sub(PROMPT_BYTES))..start].trim_end();
        let mut texts = Vec::new();
        for file_edit in group.iter().map(|index| &candidates[*index].patch.edits[0]) {
            // The line after it shows whether the edit fits what follows.
            let span = start..file.line_span(file.line_of(file_edit.lines().end) + 1).end;
            let is_short = span.len() <= MAX_TEXT_BYTES;
            let sides = [file.text[span.clone()].to_owned(), file_edit.text_of(&span)];
            texts.extend(
                sides.map(|text| {
                    format!("\n{}", if is_short { text.replace('\r', "") } else { String::new() })
                }),
            );
        }
        model.turn_to(Task::Code);
        let scores = Prompt::new(model, &before.replace('\r', ""), PROMPT_TOKENS)?.score(&texts, cancel)?;
        let fair: Vec<_> = texts
            .iter()
            .zip(scores)
            .map(|(text, score)| f64::from(score) + PER_TOKEN * tokenize(text).len() as f64)
            .collect();
        for (index, sides) in group.iter().zip(fair.chunks(2)) {
            gains[*index] = sides[1] - sides[0];
        }
    }
    for (candidate, gain) in candidates.iter_mut().zip(gains) {
        // Whatever statement goes, its cost goes with it.
        let (before, after) = candidate.patch.edits[0].sides();
        let Difference { removed, added } = Difference::between(before, &after);
        let is_deletion = added.is_empty() && removed.contains(&";");
        let gain = if is_deletion { gain.min(0.0) } else { gain };
        candidate.features.set(Feature::Naturalness, gain.clamp(RANGE.0, RANGE.1));
        candidate.features.set(Feature::Unnaturalness, (RANGE.0 - gain.max(WORST)).max(0.0));
        tracing::trace!(gain, candidate.summary);
    }
    Ok(())
}
