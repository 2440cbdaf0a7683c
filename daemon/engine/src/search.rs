//! Decides which site to try next. The search can stop after any step and go on later.

use anyhow::Result;

use crate::generator::{Candidate, Case, Effort, Generator, Lead, Promise};
use crate::lab::Lab;

/// Sites are surveyed in waves of this many, best first.
const WAVE: usize = 32;
/// This many waves get the quick survey before the first gets the thorough one.
const QUICK_WAVES_AHEAD: usize = 3;
/// A site with no promise gets its turn once this many waves have shown nothing better.
const WAVES_BEFORE_GUESSING: usize = 2;
/// After the first patch, this many more promising sites are tried for a better one.
const SITES_AFTER_FIRST: usize = 6;
/// Sites this much less suspicious than a patch's are not worth that.
const SCORE_MARGIN: f64 = 0.25;

struct Entry {
    lead: Lead,
    surveyed: Option<Effort>,
    promise: Promise,
    tried: bool,
}

pub(crate) struct Search {
    entries: Vec<Entry>,
    /// The score of the first site that gave a patch, and the sites tried since.
    success: Option<(f64, usize)>,
    guesses: usize,
}

enum Step {
    Survey(Vec<usize>, Effort),
    Try(usize),
}

impl Search {
    pub fn new(leads: Vec<Lead>) -> Self {
        let entries = leads.into_iter().map(|lead| Entry {
            lead,
            surveyed: None,
            promise: Promise::None,
            tried: false,
        });
        Self { entries: entries.collect(), success: None, guesses: 0 }
    }

    /// Does the next piece of work. `None` means that nothing is left that is worth doing.
    pub fn advance(
        &mut self,
        generator: &mut dyn Generator,
        has_patch: bool,
        case: Case<'_>,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>> {
        if !has_patch {
            self.success = None;
        }
        match self.next_step() {
            None => Ok(None),
            Some(Step::Survey(indices, effort)) => {
                let leads: Vec<&Lead> = indices.iter().map(|index| &self.entries[*index].lead).collect();
                for (index, promise) in indices.iter().zip(generator.survey(&leads, effort, case, lab)?) {
                    let entry = &mut self.entries[*index];
                    entry.tried &= promise <= entry.promise;
                    (entry.surveyed, entry.promise) = (Some(effort), promise.max(entry.promise));
                }
                Ok(Some(Vec::new()))
            }
            Some(Step::Try(index)) => {
                let entry = &mut self.entries[index];
                entry.tried = true;
                self.guesses += usize::from(entry.promise != Promise::Mends);
                let candidates = generator.propose(&entry.lead, case, lab)?;
                match &mut self.success {
                    Some((_, since)) => *since += 1,
                    None => self.success = (!candidates.is_empty()).then_some((entry.lead.score, 0)),
                }
                Ok(Some(candidates))
            }
        }
    }

    /// New tests have been measured, so a site that gave patches may now give better ones.
    pub fn reopen(&mut self, lead: &Lead) {
        let same = |entry: &&mut Entry| {
            entry.lead.site.span == lead.site.span && entry.lead.site.file.path == lead.site.file.path
        };
        self.entries.iter_mut().filter(same).for_each(|entry| entry.tried = false);
    }

    fn next_step(&self) -> Option<Step> {
        let untried = |promise: Promise| {
            self.entries
                .iter()
                .position(|entry| entry.surveyed.is_some() && !entry.tried && entry.promise == promise)
        };
        let count =
            |surveyed: Option<Effort>| self.entries.iter().filter(|entry| entry.surveyed == surveyed).count();
        let survey = |from: Option<Effort>, effort: Effort| {
            let due =
                |(_, entry): &(usize, &Entry)| entry.surveyed == from && entry.promise != Promise::Mends;
            let wave: Vec<usize> =
                self.entries.iter().enumerate().filter(due).map(|(index, _)| index).take(WAVE).collect();
            (!wave.is_empty()).then_some(Step::Survey(wave, effort))
        };
        if let Some((score, since)) = self.success {
            let worthwhile = |index: &usize| {
                since < SITES_AFTER_FIRST && self.entries[*index].lead.score > score - SCORE_MARGIN
            };
            // The right site may need a closer look than the one that happened to come first.
            let unexamined = count(Some(Effort::Thorough)) == 0 && since < SITES_AFTER_FIRST;
            return untried(Promise::Mends)
                .filter(worthwhile)
                .map(Step::Try)
                .or_else(|| survey(Some(Effort::Quick), Effort::Thorough).filter(|_| unexamined));
        }
        let (quick_waves, thorough_waves) =
            ((self.entries.len() - count(None)) / WAVE, count(Some(Effort::Thorough)).div_ceil(WAVE));
        let quick = || survey(None, Effort::Quick);
        let thorough = || survey(Some(Effort::Quick), Effort::Thorough);
        let guess = || untried(Promise::Advances).or(untried(Promise::None)).map(Step::Try);
        // Surveys and guesses take turns, so that neither can use up the budget.
        let guess_is_due = thorough_waves > 0
            && self.guesses < (quick_waves + thorough_waves).saturating_sub(WAVES_BEFORE_GUESSING);
        untried(Promise::Mends)
            .map(Step::Try)
            .or_else(|| guess_is_due.then(guess).flatten())
            .or_else(|| {
                if quick_waves < 1 + QUICK_WAVES_AHEAD * thorough_waves {
                    quick().or_else(thorough)
                } else {
                    thorough().or_else(quick)
                }
            })
            .or_else(guess)
    }
}
