//! What the editor shows of the repairs: diagnostics, and a quick fix for each patch.

use std::collections::HashSet;

use aprd_api::{OfferedPatch, Outcome, Repair, Status};
use aprd_git::Hunk;
use aprd_host::name_some;
use serde_json::{Value, json};

use super::buffers::{Buffer, Buffers, Place, decoded, plain, position};
use crate::render::words::{
    TEST_UPDATE, chance, commit_words, difference_words, example_words, has_expired, left_failing, tests_run,
    update_words,
};

const TESTS_NAMED: usize = 2;

#[derive(Clone, Copy)]
enum Severity {
    Error = 1,
    Warning = 2,
    Information = 3,
}

#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<(Place, Value)>,
    pub fixes: Vec<Fix>,
}

pub struct Fix {
    pub id: String,
    pub title: String,
    /// It is the best patch of a repair that has ended, and edits no test.
    pub is_preferred: bool,
    /// The lines on which it is offered.
    pub places: Vec<Place>,
    pub edits: Vec<(Buffer, Vec<Value>)>,
}

impl Findings {
    /// Each test that still fails is shown by the newest repair that has run it, or is about to.
    pub fn add(&mut self, status: &Status, buffers: &Buffers) {
        let mut failing: HashSet<&String> = status.projects.iter().flat_map(|it| &it.failing_tests).collect();
        let has_run_them =
            |it: &&Repair| it.outcome == Outcome::Running || it.failures.iter().any(|it| it.at.is_some());
        for repair in status.repairs.iter().filter(has_run_them) {
            let own: Vec<&String> = repair.failing_tests.iter().filter(|test| failing.remove(test)).collect();
            // What broke a test that has passed in between says nothing of today's failure.
            if !own.is_empty() && !has_expired(repair) {
                self.add_repair(repair, own, buffers);
            }
        }
    }

    fn add_repair(&mut self, repair: &Repair, mut tests: Vec<&String>, buffers: &Buffers) {
        let patches: Vec<_> = (repair.patches.iter().filter(|patch| !patch.expired))
            .filter_map(|patch| Some((patch, edits(repair, patch, buffers)?)))
            .collect();
        // A patch that is in the text has mended its tests, and its alternatives with them.
        tests.retain(|test| {
            !patches.iter().any(|(patch, edits)| edits.is_empty() && patch.fixes.contains(test))
        });
        let concerns = |others: &[String]| others.iter().any(|test| tests.contains(&test));

        let mut places: Vec<(&[String], Place)> = Vec::new();
        for failure in repair.failures.iter().filter(|failure| tests.contains(&&failure.test)) {
            let Some(place) = failure.at.as_ref().and_then(|at| buffers.place(repair, &at.file, at.line))
            else {
                continue;
            };
            let message = format!("{} fails: {}", short(&failure.test), failure.message.trim());
            self.show(&place, Severity::Error, &repair.id, message);
            places.push((std::slice::from_ref(&failure.test), place));
        }
        for change in repair.breaking_changes.iter().filter(|change| concerns(&change.tests)) {
            for part in &change.parts {
                let Some(place) = buffers.place(repair, &part.file, part.line) else { continue };
                let mut lines = vec![format!("This edit broke {}.", named(&change.tests))];
                lines.extend(
                    change.commit.as_ref().map(|commit| format!("It is from {}.", commit_words(commit))),
                );
                lines.extend(
                    (!part.before.trim().is_empty()).then(|| format!("Before: {}", part.before.trim())),
                );
                let first = change.first_difference.as_ref();
                lines.extend(first.map(|first| format!("First difference: {}", difference_words(first))));
                self.show(&place, Severity::Warning, &repair.id, lines.join("\n"));
                places.push((&change.tests, place));
            }
        }
        if let Some(line) = repair.locations.first().filter(|_| !tests.is_empty() && has_only_lines(repair))
            && let Some(place) = buffers.place(repair, &line.file, line.line)
        {
            let mut lines = vec![format!("This is the likeliest cause of the failure of {}.", named(&tests))];
            lines.extend(line.values.iter().map(ToString::to_string));
            self.show(&place, Severity::Information, &repair.id, lines.join("\n"));
        }

        let is_final = repair.outcome != Outcome::Running;
        for (patch, edits) in patches.into_iter().filter(|(patch, _)| concerns(&patch.fixes)) {
            let own = buffers.place(repair, &patch.file, patch.line);
            if let Some(place) = &own {
                let caution = if is_final { "" } else { "\naprd is still looking for a better one." };
                self.show(place, Severity::Information, &patch.id, evidence(patch) + caution);
            }
            let related = places.iter().filter(|(tests, _)| tests.iter().any(|it| patch.fixes.contains(it)));
            let chance = patch.probability.map_or(String::new(), |it| format!(" ({})", chance(it)));
            self.fixes.push(Fix {
                id: patch.id.clone(),
                title: format!("{}{chance}", patch.summary),
                is_preferred: is_final && repair.patches[0].id == patch.id && !patch.updates_tests(),
                places: own.into_iter().chain(related.map(|(_, place)| place.clone())).collect(),
                edits,
            });
        }
    }

    fn show(&mut self, place: &Place, severity: Severity, id: &str, message: String) {
        let diagnostic = json!({"range": place.range, "severity": severity as u8, "source": "aprd", "code": id, "message": message});
        self.diagnostics.push((place.clone(), diagnostic));
    }
}

fn has_only_lines(repair: &Repair) -> bool {
    repair.outcome == Outcome::NoPatch && repair.patches.is_empty() && repair.breaking_changes.is_empty()
}

/// What the patch does to the files as they are now: nothing if it is in them, and `None` if it conflicts.
fn edits(repair: &Repair, patch: &OfferedPatch, buffers: &Buffers) -> Option<Vec<(Buffer, Vec<Value>)>> {
    let mut all = Vec::new();
    for change in aprd_git::changes_of(&repair.project, &patch.commit).ok()? {
        let buffer = buffers.get(&repair.project.join(&change.path))?;
        let [base, wanted] = [change.before?, change.after?].map(|bytes| plain(&decoded(&bytes)));
        let hunks = aprd_git::rebase(base.as_bytes(), buffer.text.as_bytes(), wanted.as_bytes()).ok()??;
        let edit = |Hunk { old, new }| {
            let lines = wanted.lines().take(new.end).skip(new.start);
            let text: String = lines.flat_map(|line| [line, buffer.line_end]).collect();
            json!({"range": {"start": position(old.start, 0), "end": position(old.end, 0)}, "newText": text})
        };
        let edits: Vec<Value> = hunks.into_iter().map(edit).collect();
        all.extend((!edits.is_empty()).then_some((buffer, edits)));
    }
    Some(all)
}

fn evidence(patch: &OfferedPatch) -> String {
    let mut lines = vec![format!("Fix for {}: {}", named(&patch.fixes), patch.summary)];
    lines.extend(patch.updates_tests().then(|| format!("It is {TEST_UPDATE}.")));
    lines.extend(patch.probability.map(|it| format!("It is {}, and {}.", chance(it), tests_run(patch))));
    lines.extend(patch.warnings.iter().map(|warning| warning.text.clone()));
    lines.extend(patch.evidence.examples.iter().map(example_words));
    lines.extend(patch.evidence.updated_values.iter().map(update_words));
    lines.extend(
        (!patch.leaves_failing.is_empty()).then(|| format!("Still failing: {}", left_failing(patch))),
    );
    lines.join("\n")
}

pub fn named(tests: &[impl AsRef<str>]) -> String {
    name_some(tests.iter().map(|test| short(test.as_ref())), TESTS_NAMED)
}

/// Without its package. A test's own name may hold dots.
fn short(test: &str) -> &str {
    &test[test.split('#').next().and_then(|class| class.rfind('.')).map_or(0, |dot| dot + 1)..]
}
