//! Compiles attempts, and keeps those that pass the tests.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::Stage;
use aprd_syntax::{FileEdit, tokenize};

use super::Attempt;
use super::writing::Rewrite;
use crate::generator::Case;
use crate::lab::{Lab, MAX_VARIANTS, Selected, Variant};
use crate::screen::{self, Entrant, Patience};
use crate::suite::quickest;
use crate::verdicts;

/// Each of these costs as much as hundreds behind the switch, so only the best get this long.
const TIME_COMPILING_ALONE: Duration = Duration::from_millis(1200);
/// Only those that get a branch pay for the rest of the covering tests.
const QUICK_TESTS_TIME: Duration = Duration::from_millis(200);

/// An index into the attempts, and that attempt's text.
type Unswitched = (usize, Vec<FileEdit>);

struct Runnable {
    /// An index into the attempts.
    index: usize,
    file_edits: Vec<FileEdit>,
    selected: Selected,
}

/// The indices of the attempts, given best first, that pass the failing tests and the quickest others that reach them.
pub(crate) fn screen(attempts: &[Attempt], case: Case<'_>, lab: &mut Lab) -> Result<Vec<usize>> {
    lab.progress.stage(Stage::Screen);
    let (switched, unswitched) = compile_switched(attempts, lab)?;
    let (mut entrants, patience) = (enter(&switched, attempts, case), Patience::default());
    let (verdicts, alone) = lab.side_by_side(
        |crew| screen::batch(&entrants, case.failing, &patience, crew),
        |lab| compile_alone(unswitched, lab),
    );
    let (mut verdicts, alone) = (verdicts?, alone?);
    entrants.extend(enter(&alone, attempts, case));
    verdicts.extend(screen::batch(&entrants[switched.len()..], case.failing, &patience, &mut lab.crew())?);
    lab.progress.update(|repair| repair.stats.executed += verdicts.iter().flatten().count() as u64);
    let judged = switched.iter().chain(&alone).zip(&entrants).zip(verdicts);
    let judged: Vec<_> =
        judged.filter_map(|((one, entrant), verdict)| Some((one, entrant, verdict?))).collect();
    if let Some(log) = &lab.options.verdicts {
        let records = judged.iter().map(|(one, entrant, passed)| {
            (&attempts[one.index].lead().place, one.file_edits.clone(), *entrant, *passed)
        });
        verdicts::append(log, lab.redactor, case.failing, records)?;
    }
    let mut survivors: Vec<_> =
        judged.into_iter().filter(|(.., passed)| *passed).map(|(one, ..)| one.index).collect();
    survivors.sort_unstable();
    Ok(survivors)
}

fn enter<'a>(runnable: &'a [Runnable], attempts: &[Attempt], case: Case<'_>) -> Vec<Entrant<'a>> {
    let (mut covering, mut statics) = (BTreeMap::new(), HashMap::new());
    runnable
        .iter()
        .map(|Runnable { index, file_edits, selected }| {
            let places = || attempts[*index].edits.iter().map(|(lead, _)| &lead.place);
            let mut reads_static_state = |file_edit: &FileEdit| {
                let (file, lines) = (&file_edit.file, file_edit.lines());
                let names: &Vec<String> = statics
                    .entry(file.path.clone())
                    .or_insert_with(|| file.static_variables().into_iter().map(str::to_owned).collect());
                let texts = [file.text[lines.clone()].to_owned(), file_edit.text_of(&lines)];
                texts
                    .iter()
                    .flat_map(|text| tokenize(text))
                    .any(|token| names.iter().any(|name| name == token))
            };
            let slots: Vec<_> = places().map(|place| place.slot).collect();
            let passing = covering
                .entry(slots)
                .or_insert_with_key(|slots| quickest(case.suite.covering_any(slots), QUICK_TESTS_TIME));
            Entrant {
                selected,
                fresh: places().any(|place| place.stateful) || file_edits.iter().any(&mut reads_static_state),
                passing: passing.clone(),
            }
        })
        .collect()
}

/// The attempts that compile behind the switch, with those of one program together, and those that cannot go there.
fn compile_switched(attempts: &[Attempt], lab: &mut Lab) -> Result<(Vec<Runnable>, Vec<Unswitched>)> {
    lab.progress.update(|repair| repair.stats.candidates += attempts.len() as u64);
    let (mut by_file, mut alone) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (index, attempt) in attempts.iter().enumerate() {
        let Some((rewrites, file_edits)) = attempt.written() else { continue };
        let variants: Option<Vec<Variant>> =
            rewrites.into_iter().map(|Rewrite { variant, .. }| variant).collect();
        match variants.filter(|_| file_edits.len() == 1) {
            Some(variants) => by_file
                .entry(&attempt.lead().place.file.path)
                .or_default()
                .push((index, file_edits, variants)),
            None => alone.push((index, file_edits)),
        }
    }
    let (mut runnable, started) = (Vec::new(), Instant::now());
    for mut written in by_file.into_values() {
        // The variants of one attempt have to be in one program.
        while !written.is_empty() {
            let mut room = MAX_VARIANTS;
            let fits = |(.., variants): &&(_, _, Vec<_>)| {
                room.checked_sub(variants.len()).inspect(|left| room = *left).is_some()
            };
            let batch: Vec<_> = (written.drain(..written.iter().take_while(fits).count().max(1))).collect();
            let all: Vec<_> = batch.iter().flat_map(|(.., variants)| variants).cloned().collect();
            let mut compiled = lab.compile_variants(&batch[0].1[0].file, &all)?.into_iter();
            for (index, file_edits, variants) in batch {
                let own: Vec<_> = compiled.by_ref().take(variants.len()).collect();
                let own: Option<Vec<&Selected>> = own.iter().map(Option::as_ref).collect();
                let selected = own.and_then(|own| Selected::together(&own));
                runnable.extend(selected.map(|selected| Runnable { index, file_edits, selected }));
            }
        }
    }
    runnable.sort_by_key(|one| one.selected.program_id());
    tracing::debug!(switched = runnable.len(), elapsed = ?started.elapsed(), "compiled");
    Ok((runnable, alone))
}

fn compile_alone(unswitched: Vec<Unswitched>, lab: &mut Lab) -> Result<Vec<Runnable>> {
    let (mut runnable, started) = (Vec::new(), Instant::now());
    for (index, file_edits) in unswitched {
        if started.elapsed() < TIME_COMPILING_ALONE && lab.has_time() {
            let selected = lab.compile_revised(&file_edits)?;
            runnable.extend(selected.map(|selected| Runnable { index, file_edits, selected }));
        }
    }
    tracing::debug!(alone = runnable.len(), elapsed = ?started.elapsed(), "compiled");
    Ok(runnable)
}
