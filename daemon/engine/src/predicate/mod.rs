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
mod probe;
mod proposal;
mod ranking;
mod scoring;
mod terms;
#[cfg(test)]
mod tests;
mod uses;

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use aprd_api::Stage;
use aprd_models::LanguageModel;

use crate::generator::{Candidate, Case, Effort, Generator, Lead, Promise};
use crate::lab::Lab;
use crate::source::SiteKind;
use forcing::Forced;

pub(crate) struct Predicates<'a> {
    model: &'a mut dyn LanguageModel,
    /// What forcing showed for each use of each site.
    surveys: HashMap<SurveyKey, Vec<Forced>>,
}

#[derive(PartialEq, Eq, Hash)]
struct SurveyKey {
    first_test: String,
    path: String,
    span: Range<usize>,
    placement: Option<crate::source::Placement>,
}

impl SurveyKey {
    fn new(lead: &Lead, case: Case<'_>) -> Self {
        let placement = match &lead.site.kind {
            SiteKind::Gap(gap) => Some(gap.placement),
            SiteKind::Condition(_) => None,
        };
        let first_test = case.failing[0].baseline.name.id.clone();
        Self { first_test, path: lead.site.file.path.clone(), span: lead.site.span.clone(), placement }
    }
}

impl<'a> Predicates<'a> {
    pub fn new(model: &'a mut dyn LanguageModel) -> Self {
        Self { model, surveys: HashMap::new() }
    }
}

impl Generator for Predicates<'_> {
    fn survey(
        &mut self,
        leads: &[&Lead],
        effort: Effort,
        case: Case<'_>,
        lab: &mut Lab,
    ) -> Result<Vec<Promise>> {
        lab.progress.stage(Stage::Generate);
        let surveys = forcing::survey(leads, effort, case, lab)?;
        let record = |(lead, forced): (&&Lead, Vec<Forced>)| {
            let promise = forced.iter().map(|forced| forced.promise).max().unwrap_or_default();
            tracing::trace!(
                line = lead.site.line(),
                method = lead.site.method.name,
                score = lead.score,
                ?promise,
                uses = forced.len(),
                "surveyed"
            );
            self.surveys.insert(SurveyKey::new(lead, case), forced);
            promise
        };
        Ok(leads.iter().zip(surveys).map(record).collect())
    }

    fn propose(&mut self, lead: &Lead, case: Case<'_>, lab: &mut Lab) -> Result<Vec<Candidate>> {
        let forced = self.surveys.get(&SurveyKey::new(lead, case)).map_or(&[][..], Vec::as_slice);
        let tokens_before = self.model.tokens_run();
        let candidates = proposal::at_site(lead, forced, self.model, case, lab);
        lab.progress.update(|repair| repair.stats.model_tokens += self.model.tokens_run() - tokens_before);
        candidates
    }
}
