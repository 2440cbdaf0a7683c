//! Decides which site to try next. The search can stop after any step and go on later.

use aprd_syntax::SiteKind;

use super::leads::Lead;
use crate::generator::{Best, Place};

/// Sites are surveyed in waves, best first. A wave ends at this many, or where scores fall by this much.
const WAVE: usize = 32;
const WAVE_SPREAD: f64 = 0.12;
/// This many waves get the quick survey for each that gets the thorough one.
const QUICK_WAVES_AHEAD: usize = 2;
/// Once there is a patch, the search ends after this many sites in a row give no better one.
const PATIENCE: usize = 4;
/// Sites this much less suspicious than the first patch's are then not worth a try.
const PROMISING_MARGIN: f64 = 0.2;
const GUESS_MARGIN: f64 = 0.08;
/// What a better promise adds to a site's score among guesses.
const PROMISE_WORTH: f64 = 0.1;
const GUESSES_AFTER_PATCH: usize = 2;
/// Richer bodies are many, so their waves are small.
const RICH_WAVE: usize = 5;

/// What a cheap look at a site showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Promise {
    /// Every change that a generator could make there was tried, and none helps.
    Exhausted,
    /// Only handing a test the value that it expects helps, which it would at any site.
    Contrived,
    /// Nothing helped, but the right change may be one that was not tried.
    #[default]
    Open,
    /// Some change there takes a failing test further.
    Advances,
    /// Some change there makes the failing tests pass.
    Mends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

struct Entry {
    lead: Lead,
    surveyed: Option<Effort>,
    promise: Promise,
    tried: bool,
    /// Richer bodies have been forced there, or it takes none.
    enriched: bool,
}

pub(super) struct Search {
    /// Most suspicious first.
    entries: Vec<Entry>,
    success: Option<Success>,
    quick_waves: usize,
    thorough_waves: usize,
    /// Sites tried although no survey had mended the tests there.
    guesses: usize,
    enrichments: usize,
}

struct Success {
    site_score: f64,
    best_candidate: f64,
    sites_since_best: usize,
    guesses_before: usize,
}

#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Survey(Vec<usize>, Effort),
    Enrich(Vec<usize>),
    Try(usize),
}

impl Search {
    pub fn new(leads: Vec<Lead>) -> Self {
        let entries = leads.into_iter().map(|lead| Entry {
            enriched: !matches!(lead.site.kind, SiteKind::Gap(_)),
            lead,
            surveyed: None,
            promise: Promise::Open,
            tried: false,
        });
        Self {
            entries: entries.collect(),
            success: None,
            quick_waves: 0,
            thorough_waves: 0,
            guesses: 0,
            enrichments: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn lead(&self, index: usize) -> &Lead {
        &self.entries[index].lead
    }

    /// Another generator's patch counts as a success too.
    pub fn note_best(&mut self, best: Option<Best>) {
        let first = |best: Best| Success {
            site_score: best.place_score,
            best_candidate: best.score,
            sites_since_best: 0,
            guesses_before: self.guesses,
        };
        self.success = best.map(|best| self.success.take().unwrap_or_else(|| first(best)));
    }

    pub fn reopen(&mut self, place: &Place) {
        let same = |entry: &&mut Entry| {
            entry.lead.site.line() == place.line && entry.lead.site.file.path == place.file.path
        };
        self.entries.iter_mut().filter(same).for_each(|entry| entry.tried = false);
        self.success = None;
    }

    pub fn record_survey(&mut self, indices: &[usize], effort: Effort, promises: &[Promise]) {
        *if effort == Effort::Quick { &mut self.quick_waves } else { &mut self.thorough_waves } += 1;
        for (index, promise) in indices.iter().zip(promises) {
            let entry = &mut self.entries[*index];
            entry.tried &= *promise <= entry.promise;
            (entry.surveyed, entry.promise) = (Some(effort), *promise);
        }
    }

    pub fn record_enrichment(&mut self, index: usize, mends: bool) {
        let entry = &mut self.entries[index];
        (entry.enriched, self.enrichments) = (true, self.enrichments + 1);
        if mends {
            (entry.promise, entry.tried) = (Promise::Mends, false);
        }
    }

    pub fn record_try(&mut self, index: usize, best: Option<f64>) {
        let entry = &mut self.entries[index];
        entry.tried = true;
        self.guesses += usize::from(entry.promise != Promise::Mends);
        match (&mut self.success, best) {
            (Some(success), Some(best)) if best > success.best_candidate => {
                (success.best_candidate, success.sites_since_best) = (best, 0)
            }
            (Some(success), _) => success.sites_since_best += 1,
            (None, Some(best_candidate)) => {
                self.success = Some(Success {
                    site_score: entry.lead.score,
                    best_candidate,
                    sites_since_best: 0,
                    guesses_before: self.guesses,
                });
            }
            (None, None) => {}
        }
    }

    pub fn next_step(&self) -> Option<Step> {
        let Some(success) = &self.success else { return self.next_step_to_a_patch() };
        // The right site may need a closer look, or a guess, where the first one needed neither.
        let near = success.site_score - GUESS_MARGIN;
        let step = self
            .untried(Promise::Mends, success.site_score - PROMISING_MARGIN)
            .or_else(|| self.wave(Effort::Quick, near))
            .or_else(|| self.wave(Effort::Thorough, near))
            .or_else(|| self.enrichment(near).filter(|_| self.enrichments == 0))
            .or_else(|| {
                self.guess(near).filter(|_| self.guesses < success.guesses_before + GUESSES_AFTER_PATCH)
            });
        step.filter(|_| success.sites_since_best < PATIENCE)
    }

    /// Surveys and guesses take turns, so that neither can use up the budget.
    fn next_step_to_a_patch(&self) -> Option<Step> {
        let any = f64::MIN;
        let efforts = match self.quick_waves <= QUICK_WAVES_AHEAD * self.thorough_waves {
            true => [Effort::Quick, Effort::Thorough],
            false => [Effort::Thorough, Effort::Quick],
        };
        let guess_is_due = self.thorough_waves > 0 && self.guesses < self.quick_waves + self.thorough_waves;
        self.untried(Promise::Mends, any)
            .or_else(|| {
                self.enrichment(any).filter(|_| self.enrichments < RICH_WAVE * self.quick_waves.div_ceil(2))
            })
            .or_else(|| self.guess(any).filter(|_| guess_is_due))
            .or_else(|| efforts.into_iter().find_map(|effort| self.wave(effort, any)))
            .or_else(|| self.guess(any))
            .or_else(|| self.enrichment(any))
    }

    fn enrichment(&self, least: f64) -> Option<Step> {
        let is_due = |index: &usize| {
            let Entry { lead, surveyed, promise, tried, enriched } = &self.entries[*index];
            surveyed.is_some() && !enriched && (*tried || *promise != Promise::Mends) && lead.score >= least
        };
        let wave: Vec<_> = ((0..self.entries.len()).filter(is_due).take(RICH_WAVE)).collect();
        (!wave.is_empty()).then_some(Step::Enrich(wave))
    }

    fn guess(&self, least: f64) -> Option<Step> {
        let worth = |entry: &Entry| match entry.promise {
            Promise::Advances => Some(entry.lead.score + PROMISE_WORTH),
            Promise::Open => Some(entry.lead.score),
            Promise::Contrived => Some(entry.lead.score - PROMISE_WORTH),
            Promise::Mends | Promise::Exhausted => None,
        };
        let due =
            self.entries.iter().enumerate().filter(|(_, entry)| entry.surveyed.is_some() && !entry.tried);
        let rated =
            due.filter_map(|(index, entry)| Some((worth(entry).filter(|worth| *worth >= least)?, index)));
        rated.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, index)| Step::Try(index))
    }

    fn untried(&self, promise: Promise, least: f64) -> Option<Step> {
        let due = |entry: &Entry| entry.surveyed.is_some() && !entry.tried && entry.promise == promise;
        self.entries.iter().position(|entry| due(entry) && entry.lead.score >= least).map(Step::Try)
    }

    fn wave(&self, effort: Effort, least: f64) -> Option<Step> {
        let earlier = (effort == Effort::Thorough).then_some(Effort::Quick);
        let undecided = |entry: &Entry| {
            entry.surveyed == earlier && matches!(entry.promise, Promise::Open | Promise::Advances)
        };
        let due = || {
            self.entries.iter().enumerate().filter(|(_, entry)| undecided(entry) && entry.lead.score >= least)
        };
        let top = due().next()?.1.lead.score;
        let wave = due().take_while(|(_, entry)| entry.lead.score >= top - WAVE_SPREAD).take(WAVE);
        Some(Step::Survey(wave.map(|(index, _)| index).collect(), effort))
    }
}

#[cfg(test)]
mod tests {
    use aprd_syntax::{SourceFile, sites_in};

    use super::*;

    fn search(scores: &[f64]) -> Search {
        let (site, ()) = sites_in(&SourceFile::of("class A { void f() { go(); } }")).remove(0);
        Search::new(
            scores
                .iter()
                .map(|score| Lead { site: site.clone(), score: *score, slot: 1, stateful: false })
                .collect(),
        )
    }

    #[test]
    fn a_site_that_forcing_mends_goes_before_a_more_suspicious_one() {
        let mut search = search(&[0.9, 0.85, 0.2]);
        assert_eq!(search.next_step(), Some(Step::Survey(vec![0, 1], Effort::Quick)));
        search.record_survey(&[0, 1], Effort::Quick, &[Promise::Open, Promise::Mends]);
        assert_eq!(search.next_step(), Some(Step::Try(1)));
    }

    #[test]
    fn without_a_patch_every_open_site_is_tried_once_and_the_search_ends() {
        let mut search = search(&(0..100).map(|rank| 1.0 - f64::from(rank) / 100.0).collect::<Vec<_>>());
        let mut tried = Vec::new();
        while let Some(step) = search.next_step() {
            match step {
                Step::Survey(wave, effort) => {
                    let promise = |index: &usize| {
                        if index.is_multiple_of(2) { Promise::Open } else { Promise::Exhausted }
                    };
                    search.record_survey(&wave, effort, &wave.iter().map(promise).collect::<Vec<_>>());
                }
                Step::Enrich(wave) => {
                    wave.into_iter().for_each(|index| search.record_enrichment(index, false))
                }
                Step::Try(index) => {
                    search.record_try(index, None);
                    tried.push(index);
                }
            }
        }
        assert_eq!(tried, ((0..100).step_by(2)).collect::<Vec<_>>());
    }
}
