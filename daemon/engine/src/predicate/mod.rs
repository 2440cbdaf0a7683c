//! Predicate synthesis: repairs a missing or wrong condition.
//!
//! At a site it forces each use to learn which hits need it, gathers predicates by enumeration and
//! from the model, evaluates them all in one probe, screens the best, and lets the model order those
//! that pass.

mod ablation;
mod atoms;
mod bits;
mod bodies;
mod expectation;
mod forcing;
mod formula;
mod grammar;
mod habits;
mod language;
mod leads;
mod probe;
mod proposal;
mod ranking;
mod scoring;
mod search;
mod terms;
#[cfg(test)]
mod tests;
mod uses;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Options, Stage};
use aprd_models::{Adapted, Dialect, LanguageModel, Task};

use crate::generator::{Candidate, Case, Generator, Place};
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::suite::Test;
use forcing::Forced;
use search::{Effort, Search, Step};

pub(crate) struct Predicates<'a> {
    search: Search,
    dialect: Option<&'a Dialect>,
    /// What forcing showed for each use of each lead.
    surveys: HashMap<usize, Vec<Forced>>,
}

impl<'a> Predicates<'a> {
    pub fn new(
        suspects: &[Suspect],
        failing: &[Arc<Test>],
        dialect: Option<&'a Dialect>,
        options: &Options,
    ) -> Self {
        let search = Search::new(leads::leads(suspects, failing, options.at.as_ref()));
        Self { search, dialect, surveys: HashMap::new() }
    }

    fn survey(&mut self, indices: &[usize], effort: Effort, case: Case<'_>, lab: &mut Lab) -> Result<()> {
        lab.progress.stage(Stage::Generate);
        let leads = Vec::from_iter(indices.iter().map(|index| self.search.lead(*index)));
        let mut promises = Vec::new();
        for ((index, lead), forced) in
            indices.iter().zip(&leads).zip(forcing::survey(&leads, effort, case, lab)?)
        {
            let promise = forced.iter().map(|forced| forced.promise).max().unwrap_or_default();
            tracing::trace!(
                line = lead.site.line(),
                method = lead.site.method.name,
                score = lead.score,
                ?promise,
                "surveyed"
            );
            self.surveys.insert(*index, forced);
            promises.push(promise);
        }
        self.search.record_survey(indices, effort, &promises);
        Ok(())
    }
}

impl Generator for Predicates<'_> {
    fn has_no_site(&self) -> bool {
        self.search.is_empty()
    }

    fn advance(
        &mut self,
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>> {
        self.search.note_best(case.best);
        match self.search.next_step() {
            None => Ok(None),
            Some(Step::Survey(indices, effort)) => {
                self.survey(&indices, effort, case, lab).map(|()| Some(Vec::new()))
            }
            Some(Step::Try(index)) => {
                model.turn_to(Task::Code);
                let (lead, forced) = (self.search.lead(index), &self.surveys[&index]);
                let candidates = match self.dialect {
                    Some(dialect) => {
                        proposal::at_site(lead, forced, &mut Adapted::new(model, dialect), case, lab)
                    }
                    None => proposal::at_site(lead, forced, model, case, lab),
                }?;
                self.search
                    .record_try(index, candidates.iter().map(|candidate| candidate.score).reduce(f64::max));
                Ok(Some(candidates))
            }
        }
    }

    fn reopen(&mut self, place: &Place) {
        self.search.reopen(place);
    }
}
