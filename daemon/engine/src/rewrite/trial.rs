//! Compiles edits of lines, and keeps those that pass the tests.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName, Stage};
use aprd_models::edits::{Edit, words};

use super::LineLead;
use super::writing::{Rewrite, write};
use crate::generator::{Candidate, Case, PER_PLACE_SCORE};
use crate::lab::{Compiled, Draft, Lab, Selected};
use crate::screen::{self, Entrant};
use crate::source::splice;
use crate::suite::quickest;
use crate::verdicts;

/// Each of these costs as much as hundreds behind the switch.
const MAX_COMPILED_ALONE: usize = 4;
/// Only those that get a branch pay for the rest of the covering tests.
const QUICK_TESTS_TIME: Duration = Duration::from_millis(200);
const MAX_QUOTED: usize = 60;

pub(crate) struct Attempt<'a> {
    pub lead: &'a LineLead,
    pub edit: Edit,
    /// A log-probability, or what stands in for one.
    pub likelihood: f64,
}

/// The attempts, best first, that pass the failing tests and the quickest others that reach them.
pub(crate) fn screen<'a>(
    attempts: &'a [Attempt<'a>],
    generator: GeneratorName,
    case: Case<'_>,
    lab: &mut Lab,
) -> Result<Vec<(&'a Attempt<'a>, Candidate)>> {
    lab.progress.stage(Stage::Screen);
    lab.progress.update(|repair| repair.stats.candidates += attempts.len() as u64);
    let mut by_file: BTreeMap<&str, Vec<(&Attempt, Rewrite)>> = BTreeMap::new();
    for attempt in attempts {
        let rewrite = write(attempt.lead, &attempt.edit);
        by_file
            .entry(&attempt.lead.place.file.path)
            .or_default()
            .extend(rewrite.map(|rewrite| (attempt, rewrite)));
    }
    let mut candidates = Vec::new();
    for written in by_file.into_values().filter(|written| !written.is_empty()) {
        let compiled = compile(&written, lab)?;
        let runnable =
            Vec::from_iter(written.iter().zip(compiled).filter_map(|(one, selected)| Some((one, selected?))));
        let (mut covering, statics) = (BTreeMap::new(), written[0].0.lead.place.file.static_variables());
        let entrants = Vec::from_iter(runnable.iter().map(|((Attempt { lead, edit, .. }, _), selected)| {
            let slot = lead.place.slot;
            let texts = [lead.line().text.clone(), edit.applied_to(&lead.line().text)];
            Entrant {
                selected,
                fresh: lead.place.stateful
                    || texts.iter().flat_map(|text| words(text)).any(|word| statics.contains(&word)),
                passing: covering
                    .entry(slot)
                    .or_insert_with(|| quickest(case.suite.covering(slot), QUICK_TESTS_TIME))
                    .clone(),
            }
        }));
        let verdicts = screen::batch(&entrants, case.failing, lab)?;
        lab.progress.update(|repair| repair.stats.executed += verdicts.iter().flatten().count() as u64);
        let judged = runnable.iter().zip(&entrants).zip(verdicts);
        let judged = Vec::from_iter(
            judged.filter_map(|(((one, _), entrant), verdict)| Some((*one, entrant, verdict?))),
        );
        if let Some(log) = &lab.options.verdicts {
            let records = judged.iter().map(|((attempt, rewrite), entrant, passed)| {
                (&attempt.lead.place, rewrite.splices.clone(), *entrant, *passed)
            });
            verdicts::append(log, case.failing, records)?;
        }
        let survivors = judged.into_iter().filter(|(.., passed)| *passed);
        candidates.extend(
            survivors.map(|((attempt, rewrite), ..)| (*attempt, candidate(attempt, rewrite, generator))),
        );
    }
    Ok(candidates)
}

fn compile(written: &[(&Attempt<'_>, Rewrite)], lab: &mut Lab) -> Result<Vec<Option<Selected>>> {
    let file = Arc::clone(&written[0].0.lead.place.file);
    let variants = Vec::from_iter(written.iter().filter_map(|(_, rewrite)| rewrite.variant.clone()));
    let (mut switched, mut alone) = (lab.compile_variants(&file, &variants)?.into_iter(), 0);
    let selected = |(_, rewrite): &(_, Rewrite)| {
        if rewrite.variant.is_some() {
            return Ok(switched.next().flatten());
        }
        alone += 1;
        if alone > MAX_COMPILED_ALONE || !lab.has_time() {
            return Ok(None);
        }
        let mut draft = Draft::default();
        draft.push(&splice(&file.text, &rewrite.splices));
        Ok(match lab.compile(&file, &draft)? {
            Compiled::Program(program) => Some(Selected::new(program, None)),
            Compiled::Rejected { .. } => None,
        })
    };
    written.iter().map(selected).collect()
}

fn candidate(
    Attempt { lead, edit, likelihood }: &Attempt<'_>,
    rewrite: &Rewrite,
    generator: GeneratorName,
) -> Candidate {
    let (place, line) = (&lead.place, &lead.line().text);
    let at = format!("{} {}", place.file.path, lead.index);
    Candidate {
        generator,
        place: place.clone(),
        splices: rewrite.splices.clone(),
        score: likelihood + PER_PLACE_SCORE * place.score,
        key: format!(
            "{at} {}",
            words(&edit.applied_to(line)).concat().replace("this.", "").replace(['(', ')'], "")
        ),
        family: at,
        summary: summary(edit, line, &place.method),
        evidence: Evidence::default(),
    }
}

fn summary(edit: &Edit, line: &str, method: &str) -> String {
    let quoted = |code: &str| {
        let code = code.trim_end_matches(['{', ' ', ';']).replace(char::is_control, " ");
        let cut = code.floor_char_boundary(MAX_QUOTED);
        format!("{}{}", &code[..cut], if cut < code.len() { "…" } else { "" })
    };
    match edit {
        Edit::Before(statement) | Edit::After(statement) => format!("Add {} to {method}", quoted(statement)),
        Edit::Delete => format!("Remove {} from {method}", quoted(line)),
        Edit::Replace { old, new } if new.is_empty() => {
            format!("Remove {} from {method}", quoted(&line[old.clone()]))
        }
        Edit::Replace { old, new } => {
            format!("Use {} instead of {} in {method}", quoted(new), quoted(&line[old.clone()]))
        }
    }
}
