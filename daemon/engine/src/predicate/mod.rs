//! Predicate synthesis: repairs a missing or wrong condition.
//!
//! At a site it forces each use to learn which hits need it, gathers predicates by enumeration and
//! from the model, evaluates them all in one probe, screens the best, and lets the model order those
//! that pass.

mod ablation;
mod atoms;
mod bits;
mod bodies;
mod forcing;
mod formula;
mod grammar;
mod habits;
mod hazards;
mod language;
mod leads;
mod message;
mod probe;
mod proposal;
mod ranking;
mod richer;
mod scoring;
mod search;
mod terms;
#[cfg(test)]
mod tests;
mod uses;
mod watch;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Ablation, Options, Stage};
use aprd_models::{Adapted, LanguageModel, ProjectAdapter, Task};
use aprd_syntax::SiteKind;

use crate::generator::{Candidate, Case, Generator, Place};
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::suite::Test;
use forcing::Forced;
use search::{Effort, Promise, Search, Step};
use uses::Use;

pub(crate) use watch::values_at;

/// In a wave of richer bodies, the model writes some for this many sites.
const SITES_WITH_MODEL_BODIES: usize = 1;

pub(crate) struct Predicates<'a> {
    search: Search,
    adapter: Option<&'a ProjectAdapter>,
    /// What forcing showed for each use of each lead.
    surveys: HashMap<usize, Vec<Forced>>,
}

impl<'a> Predicates<'a> {
    pub fn new(
        suspects: &[Suspect],
        failing: &[Arc<Test>],
        adapter: Option<&'a ProjectAdapter>,
        options: &Options,
    ) -> Self {
        let search = Search::new(leads::leads(suspects, failing, options.at.as_ref()));
        Self { search, adapter, surveys: HashMap::new() }
    }

    fn survey(&mut self, indices: &[usize], effort: Effort, case: Case<'_>, lab: &mut Lab) -> Result<()> {
        lab.progress.stage(Stage::Generate);
        let leads: Vec<_> = indices.iter().map(|index| self.search.lead(*index)).collect();
        let uses = leads.iter().map(|lead| Use::all_at(&lead.site, case.expectation, lab)).collect();
        let mut promises = Vec::new();
        for ((index, lead), forced) in
            indices.iter().zip(&leads).zip(forcing::survey(&leads, uses, effort, case, lab)?)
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

    fn enrich(
        &mut self,
        indices: &[usize],
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<()> {
        lab.progress.stage(Stage::Generate);
        model.turn_to(Task::Code);
        let (leads, mut uses) =
            (indices.iter().map(|index| self.search.lead(*index)).collect::<Vec<_>>(), Vec::new());
        for (rank, lead) in leads.iter().enumerate() {
            let asks_model =
                rank < SITES_WITH_MODEL_BODIES && !lab.options.without.contains(&Ablation::Model);
            let bodies = richer::at(&lead.site, case.change, asks_model.then_some(&mut *model as _), lab)?;
            let SiteKind::Gap(gap) = &lead.site.kind else { unreachable!("only gaps take bodies") };
            uses.push(bodies.into_iter().map(|body| Use::Guard(gap.placement, body)).collect());
        }
        for (index, mut forced) in
            indices.iter().zip(forcing::survey(&leads, uses, Effort::Quick, case, lab)?)
        {
            forced.retain(|forced| forced.promise == Promise::Mends);
            self.search.record_enrichment(*index, !forced.is_empty());
            if !forced.is_empty() {
                self.surveys.insert(*index, forced);
            }
        }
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
            Some(Step::Enrich(indices)) => self.enrich(&indices, case, model, lab).map(|()| Some(Vec::new())),
            Some(Step::Try(index)) => {
                model.turn_to(Task::Code);
                let (lead, forced) = (self.search.lead(index), &self.surveys[&index]);
                let candidates = match self.adapter {
                    Some(adapter) => {
                        proposal::at_site(lead, forced, &mut Adapted::new(model, adapter), case, lab)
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
