//! Decides which site to try next. The search can stop after any step and go on later.

use aprd_syntax::SiteKind;

use crate::localize::SuspiciousSite;
use crate::observe::{Effort, ForcingResult};
use crate::patch::SuspiciousLine;
use crate::rank::Best;

/// Sites are forced in waves, best first. A wave ends at this many, or where scores fall by this much.
const WAVE: usize = 32;
const WAVE_SPREAD: f64 = 0.12;
/// This many waves get quick forcing for each that gets the thorough one.
const QUICK_WAVES_AHEAD: usize = 2;
/// Once there is a patch, the search ends after this many sites in a row give no better one.
const PATIENCE: usize = 4;
/// Sites this much less suspicious than the first patch's are then not worth a try.
const PROMISING_MARGIN: f64 = 0.2;
const GUESS_MARGIN: f64 = 0.08;
/// What a better result of forcing adds to a site's score among guesses.
const RESULT_WORTH: f64 = 0.1;
const GUESSES_AFTER_PATCH: usize = 2;
/// Compound bodies are many, so their waves are small.
const COMPOUND_WAVE: usize = 5;

struct QueuedSite {
    suspect: SuspiciousSite,
    forced_with: Option<Effort>,
    result: ForcingResult,
    tried: bool,
    /// Compound bodies have been forced there, or it takes none.
    has_compound_bodies: bool,
}

pub(super) struct SiteQueue {
    /// Most suspicious first.
    entries: Vec<QueuedSite>,
    success: Option<Success>,
    quick_waves: usize,
    thorough_waves: usize,
    /// Sites tried although no forcing had fixed the tests there.
    guesses: usize,
    compound_sites: usize,
}

struct Success {
    site_score: f64,
    best_candidate: f64,
    sites_since_best: usize,
    guesses_before: usize,
}

#[derive(Debug, PartialEq)]
pub(super) enum SiteStep {
    Force(Vec<usize>, Effort),
    ForceCompound(Vec<usize>),
    Try(usize),
}

impl SiteQueue {
    pub fn new(suspects: Vec<SuspiciousSite>) -> Self {
        let entries = suspects.into_iter().map(|suspect| QueuedSite {
            has_compound_bodies: !matches!(suspect.site.kind, SiteKind::Gap(_)),
            suspect,
            forced_with: None,
            result: ForcingResult::Open,
            tried: false,
        });
        Self {
            entries: entries.collect(),
            success: None,
            quick_waves: 0,
            thorough_waves: 0,
            guesses: 0,
            compound_sites: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn suspect(&self, index: usize) -> &SuspiciousSite {
        &self.entries[index].suspect
    }

    /// Another generator's patch counts as a success too.
    pub fn note_best(&mut self, best: Option<Best>) {
        let first = |best: Best| Success {
            site_score: best.location_score,
            best_candidate: best.score,
            sites_since_best: 0,
            guesses_before: self.guesses,
        };
        self.success = best.map(|best| self.success.take().unwrap_or_else(|| first(best)));
    }

    pub fn reopen(&mut self, location: &SuspiciousLine) {
        let same = |entry: &&mut QueuedSite| {
            entry.suspect.site.line() == location.line && entry.suspect.site.file.path == location.file.path
        };
        for entry in self.entries.iter_mut().filter(same) {
            entry.tried = false;
        }
        self.success = None;
    }

    pub fn record_forcing(&mut self, indices: &[usize], effort: Effort, results: &[ForcingResult]) {
        *if effort == Effort::Quick { &mut self.quick_waves } else { &mut self.thorough_waves } += 1;
        for (index, result) in indices.iter().zip(results) {
            let entry = &mut self.entries[*index];
            entry.tried &= *result <= entry.result;
            (entry.forced_with, entry.result) = (Some(effort), *result);
        }
    }

    pub fn record_compound(&mut self, index: usize, fixes: bool) {
        let entry = &mut self.entries[index];
        (entry.has_compound_bodies, self.compound_sites) = (true, self.compound_sites + 1);
        if fixes {
            (entry.result, entry.tried) = (ForcingResult::Fixes, false);
        }
    }

    pub fn record_try(&mut self, index: usize, best: Option<f64>) {
        let entry = &mut self.entries[index];
        entry.tried = true;
        self.guesses += usize::from(entry.result != ForcingResult::Fixes);
        match (&mut self.success, best) {
            (Some(success), Some(best)) if best > success.best_candidate => {
                (success.best_candidate, success.sites_since_best) = (best, 0)
            }
            (Some(success), _) => success.sites_since_best += 1,
            (None, Some(best_candidate)) => {
                self.success = Some(Success {
                    site_score: entry.suspect.location.score,
                    best_candidate,
                    sites_since_best: 0,
                    guesses_before: self.guesses,
                });
            }
            (None, None) => {}
        }
    }

    pub fn next_step(&self) -> Option<SiteStep> {
        let Some(success) = &self.success else { return self.next_step_to_a_patch() };
        // The right site may need a closer look, or a guess, where the first one needed neither.
        let near = success.site_score - GUESS_MARGIN;
        let step = self
            .untried(ForcingResult::Fixes, success.site_score - PROMISING_MARGIN)
            .or_else(|| self.wave(Effort::Quick, near))
            .or_else(|| self.wave(Effort::Thorough, near))
            .or_else(|| self.compound_wave(near).filter(|_| self.compound_sites == 0))
            .or_else(|| {
                self.guess(near).filter(|_| self.guesses < success.guesses_before + GUESSES_AFTER_PATCH)
            });
        step.filter(|_| success.sites_since_best < PATIENCE)
    }

    /// Forcing and guesses take turns, so that neither can use up the budget.
    fn next_step_to_a_patch(&self) -> Option<SiteStep> {
        let any = f64::MIN;
        let efforts = if self.quick_waves <= QUICK_WAVES_AHEAD * self.thorough_waves {
            [Effort::Quick, Effort::Thorough]
        } else {
            [Effort::Thorough, Effort::Quick]
        };
        let guess_is_due = self.thorough_waves > 0 && self.guesses < self.quick_waves + self.thorough_waves;
        self.untried(ForcingResult::Fixes, any)
            .or_else(|| {
                self.compound_wave(any)
                    .filter(|_| self.compound_sites < COMPOUND_WAVE * self.quick_waves.div_ceil(2))
            })
            .or_else(|| self.guess(any).filter(|_| guess_is_due))
            .or_else(|| efforts.into_iter().find_map(|effort| self.wave(effort, any)))
            .or_else(|| self.guess(any))
            .or_else(|| self.compound_wave(any))
    }

    fn compound_wave(&self, least: f64) -> Option<SiteStep> {
        let is_due = |index: &usize| {
            let QueuedSite { suspect, forced_with, result, tried, has_compound_bodies } =
                &self.entries[*index];
            forced_with.is_some()
                && !has_compound_bodies
                && (*tried || *result != ForcingResult::Fixes)
                && suspect.location.score >= least
        };
        let wave: Vec<_> = ((0..self.entries.len()).filter(is_due).take(COMPOUND_WAVE)).collect();
        (!wave.is_empty()).then_some(SiteStep::ForceCompound(wave))
    }

    fn guess(&self, least: f64) -> Option<SiteStep> {
        let worth = |entry: &QueuedSite| match entry.result {
            ForcingResult::Advances => Some(entry.suspect.location.score + RESULT_WORTH),
            ForcingResult::Open => Some(entry.suspect.location.score),
            ForcingResult::Contrived => Some(entry.suspect.location.score - RESULT_WORTH),
            ForcingResult::Fixes | ForcingResult::Exhausted => None,
        };
        let due =
            self.entries.iter().enumerate().filter(|(_, entry)| entry.forced_with.is_some() && !entry.tried);
        let rated =
            due.filter_map(|(index, entry)| Some((worth(entry).filter(|worth| *worth >= least)?, index)));
        rated.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, index)| SiteStep::Try(index))
    }

    fn untried(&self, result: ForcingResult, least: f64) -> Option<SiteStep> {
        let due = |entry: &QueuedSite| entry.forced_with.is_some() && !entry.tried && entry.result == result;
        self.entries
            .iter()
            .position(|entry| due(entry) && entry.suspect.location.score >= least)
            .map(SiteStep::Try)
    }

    fn wave(&self, effort: Effort, least: f64) -> Option<SiteStep> {
        let earlier = (effort == Effort::Thorough).then_some(Effort::Quick);
        let undecided = |entry: &QueuedSite| {
            entry.forced_with == earlier
                && matches!(entry.result, ForcingResult::Open | ForcingResult::Advances)
        };
        let due = || {
            self.entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| undecided(entry) && entry.suspect.location.score >= least)
        };
        let top = due().next()?.1.suspect.location.score;
        let wave =
            due().take_while(|(_, entry)| entry.suspect.location.score >= top - WAVE_SPREAD).take(WAVE);
        Some(SiteStep::Force(wave.map(|(index, _)| index).collect(), effort))
    }
}

#[cfg(test)]
mod tests {

    use aprd_syntax::{SourceFile, sites_in};

    use super::*;

    fn search(scores: &[f64]) -> SiteQueue {
        let (site, ()) = sites_in(&SourceFile::of("class A { void f() { go(); } }")).remove(0);
        SiteQueue::new(
            scores
                .iter()
                .map(|score| SuspiciousSite {
                    site: site.clone(),
                    location: SuspiciousLine::unmeasured(site.file.clone(), 1, *score),
                })
                .collect(),
        )
    }

    #[test]
    fn a_site_that_forcing_fixes_goes_before_a_more_suspicious_one() {
        let mut search = search(&[0.9, 0.85, 0.2]);
        assert_eq!(search.next_step(), Some(SiteStep::Force(vec![0, 1], Effort::Quick)));
        search.record_forcing(&[0, 1], Effort::Quick, &[ForcingResult::Open, ForcingResult::Fixes]);
        assert_eq!(search.next_step(), Some(SiteStep::Try(1)));
    }

    #[test]
    fn without_a_patch_every_open_site_is_tried_once_and_the_search_ends() {
        let mut search = search(&(0..100).map(|rank| 1.0 - f64::from(rank) / 100.0).collect::<Vec<_>>());
        let mut tried = Vec::new();
        while let Some(step) = search.next_step() {
            match step {
                SiteStep::Force(wave, effort) => {
                    let result = |index: &usize| {
                        if index.is_multiple_of(2) { ForcingResult::Open } else { ForcingResult::Exhausted }
                    };
                    search.record_forcing(&wave, effort, &wave.iter().map(result).collect::<Vec<_>>());
                }
                SiteStep::ForceCompound(wave) => {
                    for index in wave {
                        search.record_compound(index, false);
                    }
                }
                SiteStep::Try(index) => {
                    search.record_try(index, None);
                    tried.push(index);
                }
            }
        }
        assert_eq!(tried, ((0..100).step_by(2)).collect::<Vec<_>>());
    }
}
