//! Every candidate so far, in order. The best few that differ have their own text checked, and are offered.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Confidence, GeneratorName};

use super::confidence::{Strength, confidence, strength};
use super::join::{is_same_edit, joined};
use super::overfitting::may_only_disable;
use super::score::score;
use crate::candidate::{Candidate, Feature};
use crate::deadline::Deadline;
use crate::suite::Test;
use crate::validate::{Proposal, Selection, Tally, Validator, Verdict};

/// What a candidate's rank loses, times the square of the better candidates of its family.
const PER_RELATIVE: f64 = 1.5;
/// A candidate this far below the best would only waste its reader's time.
const SCORE_MARGIN: f64 = 10.0;
/// This many of a group's best are checked and weighed against each other, however few the user wants to see.
const CONTENDERS: usize = 5;
/// Candidates beyond this rank are not worth a run of all their tests.
const MAX_CHECKS_PER_ROUND: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CandidateId(pub usize);

/// A candidate that the user should see.
pub(crate) struct Offer<'a> {
    pub id: CandidateId,
    pub candidate: &'a Candidate,
    pub tally: &'a Tally,
    pub rank: f64,
    pub confidence: Confidence,
}

/// Where offers go.
pub(crate) trait Outlet {
    /// Shows it, unless it is shown already.
    fn add(&mut self, offer: &Offer<'_>) -> Result<()>;

    /// Puts these in this order, and withdraws all others.
    fn keep_only(&mut self, offers: &[Offer<'_>]) -> Result<()>;
}

/// What the search knows of a group's best patch so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best {
    pub score: f64,
    pub location_score: f64,
    pub strength: Strength,
}

/// A candidate that has failed a later, fuller check.
pub(crate) struct Refutation {
    pub group: usize,
    pub candidate: Candidate,
    pub verdict: Verdict,
}

pub(crate) struct Shortlist {
    groups: Vec<ListedGroup>,
    entries: Vec<Entry>,
    /// How many the user wants to see.
    patches: usize,
    /// The search stops at its first patch, so it cannot know that the patch would not trail another.
    stops_at_first: bool,
}

struct ListedGroup {
    failing: Vec<Arc<Test>>,
    /// It was split off another, so its patches are only parts of one.
    is_subgroup: bool,
}

struct Entry {
    id: CandidateId,
    candidate: Candidate,
    meaning: String,
    /// Those that have come up with it.
    generators: Vec<GeneratorName>,
    /// Its score, less what it owes to better candidates of its family.
    rank: f64,
    group: usize,
    state: CheckState,
    is_confirmed: bool,
}

enum CheckState {
    Unchecked,
    Rejected,
    /// Its own text has passed. It is stale if more tests have become known since.
    Passed {
        tally: Tally,
        is_stale: bool,
    },
}

impl Entry {
    fn score(&self) -> f64 {
        score(&self.candidate.features)
    }

    fn tally(&self) -> Option<&Tally> {
        match &self.state {
            CheckState::Passed { tally, .. } => Some(tally),
            CheckState::Unchecked | CheckState::Rejected => None,
        }
    }

    /// Another generator has arrived at the same patch.
    fn merge(&mut self, mut other: Candidate) {
        if self.generators.contains(&other.generator) {
            return;
        }
        self.generators.push(other.generator);
        let known = &mut self.candidate;
        // The revert of a slip is a template too, which says nothing new.
        let is_news = ![known.generator, other.generator].contains(&GeneratorName::Regression);
        for feature in [Feature::MayOnlyDisable, Feature::Agreement] {
            other.features.set(feature, known.features.get(feature));
        }
        if score(&other.features) > score(&known.features) {
            known.features = other.features;
        }
        if is_news {
            known.features.set(Feature::Agreement, known.features.get(Feature::Agreement) + 1.0);
            known.evidence.past_fix = known.evidence.past_fix.take().or(other.evidence.past_fix);
        }
        if known.evidence.values.is_empty() {
            known.evidence.values = other.evidence.values;
        }
    }

    /// Whether the two are no rivals.
    fn agrees_with(&self, other: &Self) -> bool {
        let trigger = &self.candidate.trigger;
        other.meaning == self.meaning || trigger.is_some() && other.candidate.trigger == *trigger
    }
}

impl Shortlist {
    pub fn new(patches: usize, stops_at_first: bool) -> Self {
        Self { groups: Vec::new(), entries: Vec::new(), patches, stops_at_first }
    }

    /// Groups are known by the order in which they were added.
    pub fn add_group(&mut self, failing: &[Arc<Test>], is_subgroup: bool) {
        self.groups.push(ListedGroup { failing: failing.to_vec(), is_subgroup });
    }

    pub fn add(&mut self, group: usize, candidates: Vec<Candidate>) {
        for candidate in candidates {
            let (id, meaning) = (CandidateId(self.entries.len()), candidate.patch.meaning());
            match self.entries.iter_mut().find(|entry| entry.meaning == meaning && entry.group == group) {
                Some(known) => known.merge(candidate),
                None => {
                    let (generators, state) = (vec![candidate.generator], CheckState::Unchecked);
                    self.entries.push(Entry {
                        id,
                        candidate,
                        meaning,
                        generators,
                        rank: 0.0,
                        group,
                        state,
                        is_confirmed: false,
                    });
                }
            }
        }
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let makes_needless =
                |other: &Entry| other.group == group && may_only_disable(&entry.candidate, &other.candidate);
            if entry.group == group && self.entries.iter().any(makes_needless) {
                self.entries[index].candidate.features.set(Feature::MayOnlyDisable, true);
            }
        }
    }

    /// The best checked candidate that fixes all of the group, and the tests that it fixes.
    pub fn best_candidate(&self, group: usize) -> Option<(&Candidate, &[String])> {
        let ListedGroup { failing, is_subgroup } = &self.groups[group];
        let alike = self.entries.iter().filter(|entry| self.is_part(entry) == *is_subgroup);
        let mut passed = alike.filter_map(|entry| Some((&entry.candidate, &entry.tally()?.fixed[..])));
        passed.find(|(_, fixed)| failing.iter().all(|test| fixed.contains(&test.label)))
    }

    pub fn best(&self, group: usize) -> Option<Best> {
        let (best, _) = self.best_candidate(group)?;
        Some(Best {
            score: score(&best.features),
            location_score: best.location().score,
            strength: strength(best),
        })
    }

    /// One patch for groups whose best patches are the same edit at different places, and the first of those groups.
    pub fn clones_joined(&self) -> Option<(usize, Candidate)> {
        let whole = (0..self.groups.len()).filter(|group| !self.groups[*group].is_subgroup);
        let bests: Vec<(usize, &Candidate)> =
            whole.filter_map(|group| Some((group, self.best_candidate(group)?.0))).collect();
        bests.iter().enumerate().find_map(|(index, (group, best))| {
            let mut clones = vec![(*best).clone()];
            for (_, other) in &bests[index + 1..] {
                if is_same_edit(best, other) && clones.iter().all(|clone| clone.key != other.key) {
                    clones.push((*other).clone());
                }
            }
            if clones.len() > 1 { Some((*group, joined(&clones)?)) } else { None }
        })
    }

    /// The real build has passed it, so it stays on offer whatever is found later.
    pub fn confirm(&mut self, id: CandidateId) {
        self.entry(id).is_confirmed = true;
    }

    /// The real build has turned it down.
    pub fn reject(&mut self, id: CandidateId, verdict: Verdict) -> Refutation {
        let entry = self.entry(id);
        entry.state = CheckState::Rejected;
        Refutation { group: entry.group, candidate: entry.candidate.clone(), verdict }
    }

    /// More tests are known now, so what has passed is checked again.
    pub fn mark_stale(&mut self) {
        for entry in &mut self.entries {
            if let CheckState::Passed { is_stale, .. } = &mut entry.state {
                *is_stale = !entry.is_confirmed;
            }
        }
    }

    /// Checks candidates, best first, until each group has its share of offers. Returns those that failed.
    pub fn settle(
        &mut self,
        validator: &mut dyn Validator,
        outlet: &mut dyn Outlet,
    ) -> Result<Vec<Refutation>> {
        let mut refuted = Vec::new();
        for checks in 0.. {
            self.order();
            let chosen = self.choose(checks < MAX_CHECKS_PER_ROUND);
            let is_due = |index: &usize| {
                !matches!(self.entries[*index].state, CheckState::Passed { is_stale: false, .. })
            };
            let Some(due) = chosen.iter().position(is_due) else {
                let offers = self.offers(&chosen);
                offers.iter().try_for_each(|offer| outlet.add(offer))?;
                outlet.keep_only(&offers)?;
                break;
            };
            // The best is shown before the others are checked.
            if let Some(best) = self.offers(&chosen[..due]).first() {
                outlet.add(best)?;
            }
            refuted.extend(self.check(chosen[due], validator)?);
        }
        Ok(refuted)
    }

    fn check(&mut self, index: usize, validator: &mut dyn Validator) -> Result<Option<Refutation>> {
        let Entry { id, candidate, group, state, .. } = &mut self.entries[index];
        let tests = Selection::Covering { counts_diverging: candidate.evidence.passing_changed.is_none() };
        let proposal = Proposal {
            locations: candidate.locations.clone(),
            ..Proposal::of(candidate.patch.clone(), tests)
        };
        let verdict = validator.check_one(proposal, &self.groups[*group].failing, Deadline::NONE)?;
        let Verdict::Passes(tally) = verdict else {
            let id = *id;
            return Ok(Some(self.reject(id, verdict)));
        };
        if let Some(diverging) = tally.diverging {
            candidate.evidence.passing_changed = Some(diverging);
            // Old code is known to have been right for them.
            if candidate.revert.is_none() {
                candidate.features.set(Feature::LogDivergingTests, (diverging as f64).ln_1p());
            }
        }
        *state = CheckState::Passed { tally, is_stale: false };
        Ok(None)
    }

    fn order(&mut self) {
        self.entries.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut ahead: HashMap<(usize, String), HashSet<String>> = HashMap::new();
        for entry in self.entries.iter_mut().filter(|entry| !matches!(entry.state, CheckState::Rejected)) {
            let relatives = ahead.entry((entry.group, entry.candidate.family.clone())).or_default();
            relatives.insert(entry.candidate.key.clone());
            entry.rank = entry.score() - PER_RELATIVE * (relatives.len() - 1).pow(2) as f64;
        }
        self.entries.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    }

    /// The groups take turns, so that each has a patch before any has two. A subgroup gets one turn, at the end.
    fn choose(&self, unchecked_too: bool) -> Vec<usize> {
        let mut chosen: Vec<usize> =
            (0..self.entries.len()).filter(|index| self.entries[*index].is_confirmed).collect();
        let mut best = vec![f64::MIN; self.groups.len()];
        let (subgroups, whole): (Vec<usize>, Vec<_>) =
            (0..self.groups.len()).partition(|group| self.groups[*group].is_subgroup);
        let turns = (0..CONTENDERS).flat_map(|round| whole.iter().map(move |group| (round, *group)));
        for (round, group) in turns.chain(subgroups.into_iter().map(|group| (0, group))) {
            if chosen.iter().filter(|index| self.entries[**index].group == group).count() > round {
                continue;
            }
            let is_due = |entry: &Entry| {
                let is_like = |other: &usize| {
                    let other = &self.entries[*other];
                    self.is_part(other) == self.is_part(entry)
                        && (other.candidate.key == entry.candidate.key || other.meaning == entry.meaning)
                };
                let is_open = match entry.state {
                    CheckState::Unchecked => unchecked_too,
                    CheckState::Rejected => false,
                    CheckState::Passed { .. } => true,
                };
                entry.group == group
                    && is_open
                    && entry.score() >= best[group] - SCORE_MARGIN
                    && !chosen.iter().any(is_like)
            };
            if let Some(index) = self.entries.iter().position(is_due) {
                best[group] = best[group].max(self.entries[index].score());
                chosen.push(index);
            }
        }
        chosen
    }

    /// As many of `chosen` as the user wants, and in any case each group's best.
    fn offers(&self, chosen: &[usize]) -> Vec<Offer<'_>> {
        let chosen: Vec<&Entry> = chosen.iter().map(|index| &self.entries[*index]).collect();
        let (mut offers, mut served) = (Vec::new(), HashSet::new());
        for entry in chosen.iter().filter(|entry| !self.is_part(entry)) {
            let is_wanted = served.insert(entry.group) || offers.len() < self.patches || entry.is_confirmed;
            if let Some(tally) = entry.tally().filter(|_| is_wanted) {
                let rivals =
                    chosen.iter().filter(|other| other.group == entry.group && !entry.agrees_with(other));
                let rival = rivals.map(|other| other.score()).reduce(f64::max);
                let confidence =
                    if self.stops_at_first { Confidence::Low } else { confidence(&entry.candidate, rival) };
                offers.push(Offer {
                    id: entry.id,
                    candidate: &entry.candidate,
                    tally,
                    rank: entry.rank,
                    confidence,
                });
            }
        }
        offers
    }

    fn is_part(&self, entry: &Entry) -> bool {
        self.groups[entry.group].is_subgroup
    }

    fn entry(&mut self, id: CandidateId) -> &mut Entry {
        self.entries.iter_mut().find(|entry| entry.id == id).expect("ids come from this list")
    }
}
