//! Every candidate so far. The best few that differ have their own text checked, and the probable ones are offered.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Options, VERSION};
use serde_json::{Value, json};

use super::confidence::{Strength, WITHOUT_RIVALS, strength};
use super::entry::{CheckState, Entry};
use super::join::{is_same_edit, joined};
use super::outlet::{CandidateId, Offer, Outlet};
use super::overfitting::may_only_disable;
use super::rivals::{Rival, weigh};
use crate::candidate::{Candidate, Feature};
use crate::deadline::Deadline;
use crate::json_lines;
use crate::suite::Test;
use crate::validate::{Proposal, Selection, Validator, Verdict};

/// What a candidate's turn loses, times the square of the better candidates of its family.
const PER_RELATIVE: f64 = 1.5;
/// A candidate this far below the best sound one is not worth a check.
const SCORE_MARGIN: f64 = 10.0;
/// This many of a group's behaviours are weighed against each other, however few the user wants to see.
const CONTENDERS: usize = 5;
/// The same condition may guard two bodies, or stand before and after a change of state.
const CHECKS_OF_A_KEY: usize = 2;
const MAX_CHECKS_PER_ROUND: usize = 12;
/// An update of the tests that is less likely is not shown at all. Within this range, either side may be wrong.
const UNCLEAR: Range<f64> = 0.15..0.85;

/// What the search knows of a group's best candidate so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best {
    pub score: f64,
    pub location_score: f64,
    pub probability: f64,
    /// It is likely enough to be a patch.
    pub is_offered: bool,
}

impl Best {
    pub fn strength(&self) -> Strength {
        strength(self.probability)
    }
}

/// A candidate that has failed a later, fuller check.
pub(crate) struct Refutation {
    pub group: usize,
    pub candidate: Candidate,
    pub verdict: Verdict,
}

pub(crate) struct Shortlist {
    groups: Vec<ListedGroup>,
    /// In the order of their ids.
    entries: Vec<Entry>,
    /// How many patches and guesses the user wants to see.
    wanted: usize,
    min_probability: f64,
    max_probability: f64,
}

struct ListedGroup {
    failing: Vec<Arc<Test>>,
    /// It was split off another, so its patches are only parts of one.
    is_subgroup: bool,
    rivals: Vec<Rival>,
}

/// An index into the entries, with that entry's probability.
type Weighed = (usize, f64);

impl Shortlist {
    pub fn new(options: &Options) -> Self {
        Self {
            groups: Vec::new(),
            entries: Vec::new(),
            wanted: options.patches,
            min_probability: options.min_probability,
            max_probability: if options.first { WITHOUT_RIVALS.max(options.min_probability) } else { 1.0 },
        }
    }

    /// Groups are known by the order in which they were added.
    pub fn add_group(&mut self, failing: &[Arc<Test>], is_subgroup: bool) {
        self.groups.push(ListedGroup { failing: failing.to_vec(), is_subgroup, rivals: Vec::new() });
    }

    pub fn add(&mut self, group: usize, candidates: Vec<Candidate>) {
        for candidate in candidates {
            let new = Entry::new(CandidateId(self.entries.len()), candidate, group);
            match self.entries.iter_mut().find(|entry| entry.meaning == new.meaning && entry.group == group) {
                Some(known) => known.merge(new.candidate),
                None => self.entries.push(new),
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

    /// The likeliest sound candidate that fixes all of the group, and the tests that it fixes.
    pub fn best_candidate(&self, group: usize) -> Option<(&Candidate, &[String])> {
        let entry = &self.entries[self.leader(group)?.0];
        Some((&entry.candidate, &entry.tally()?.fixed))
    }

    pub fn best(&self, group: usize) -> Option<Best> {
        let (index, probability) = self.leader(group)?;
        let entry = &self.entries[index];
        Some(Best {
            score: entry.score(),
            location_score: entry.candidate.location().score,
            probability,
            is_offered: probability >= self.min_probability,
        })
    }

    pub fn is_leader(&self, id: CandidateId, group: usize) -> bool {
        self.leader(group).is_some_and(|(index, _)| index == id.0)
    }

    /// One patch for groups whose best patches are the same edit at different places, and the first of those groups.
    pub fn clones_joined(&self) -> Option<(usize, Candidate)> {
        let bests: Vec<(usize, &Candidate)> =
            self.whole_groups().filter_map(|group| Some((group, self.best_candidate(group)?.0))).collect();
        bests.iter().enumerate().find_map(|(index, (group, best))| {
            let mut clones = vec![(*best).clone()];
            for (_, other) in &bests[index + 1..] {
                if !best.updates_tests()
                    && is_same_edit(best, other)
                    && clones.iter().all(|clone| clone.key != other.key)
                {
                    clones.push((*other).clone());
                }
            }
            if clones.len() > 1 { Some((*group, joined(&clones)?)) } else { None }
        })
    }

    /// The real build has passed it, so it stays on offer whatever is found later.
    pub fn confirm(&mut self, id: CandidateId) {
        self.entries[id.0].is_confirmed = true;
    }

    /// A fuller check or the real build has turned it down.
    pub fn reject(&mut self, id: CandidateId, verdict: Verdict) -> Refutation {
        let entry = &mut self.entries[id.0];
        entry.state = CheckState::Rejected;
        Refutation { group: entry.group, candidate: entry.candidate.clone(), verdict }
    }

    /// More tests are known now, so what is to be offered is checked again.
    pub fn mark_stale(&mut self) {
        for entry in &mut self.entries {
            if let CheckState::Passed { is_complete, .. } = &mut entry.state {
                *is_complete = entry.is_confirmed;
            }
        }
    }

    /// Checks candidates, best first, and offers the probable ones. Returns those that failed.
    pub fn settle(
        &mut self,
        validator: &mut dyn Validator,
        outlet: &mut dyn Outlet,
    ) -> Result<Vec<Refutation>> {
        let (mut refuted, mut checks) = (Vec::new(), 0);
        loop {
            for group in 0..self.groups.len() {
                self.groups[group].rivals = weigh(&mut self.entries, group);
            }
            let due = (0..self.groups.len()).find_map(|group| self.next_to_check(group));
            let (patches, _) = self.chosen();
            let is_partly_checked = |index: &usize| {
                matches!(self.entries[*index].state, CheckState::Passed { is_complete: false, .. })
            };
            if let Some(index) = due.filter(|_| checks < MAX_CHECKS_PER_ROUND) {
                checks += 1;
                let counts_diverging = self.entries[index].candidate.evidence.passing_changed.is_none();
                refuted.extend(self.check(index, Selection::Covering { counts_diverging }, validator)?);
            } else if let Some(index) = patches.iter().map(|(index, _)| *index).find(is_partly_checked) {
                refuted.extend(self.check(index, Selection::Reaching, validator)?);
            } else {
                outlet.show_only(&self.offers(&patches))?;
                return Ok(refuted);
            }
        }
    }

    /// The best of the candidates that pass the tests and are no patches.
    pub fn guesses(&self) -> Vec<Offer<'_>> {
        self.offers(&self.chosen().1)
    }

    /// If it is unclear whether the code or the tests are wrong, the best candidate for each.
    pub fn both_sides(&self) -> Vec<CandidateId> {
        for ListedGroup { rivals, .. } in &self.groups {
            let best = |updates_tests: bool| {
                let is_on_that_side =
                    |entry: &Entry| entry.candidate.updates_tests() == updates_tests && entry.is_sound();
                rivals.iter().find(|rival| is_on_that_side(&self.entries[rival.members[0]]))
            };
            if let Some(update) = best(true).filter(|update| UNCLEAR.contains(&update.probability)) {
                return [update]
                    .into_iter()
                    .chain(best(false))
                    .map(|rival| CandidateId(rival.members[0]))
                    .collect();
            }
        }
        Vec::new()
    }

    /// Each candidate that has not been refuted, with all that a new fit of the weights needs.
    pub fn records(&self) -> impl Iterator<Item = Value> {
        let standing =
            self.entries.iter().filter(|entry| !entry.is_rejected() && !self.groups[entry.group].is_subgroup);
        standing.map(|Entry { id, candidate, group, .. }| {
            json!({
                "version": VERSION,
                "group": group,
                "behaviour": self.groups[*group].rivals.iter().position(|rival| rival.members.contains(&id.0)),
                "generator": candidate.generator,
                "summary": candidate.summary,
                "nonsense": candidate.is_nonsense,
                "features": candidate.features,
                "edits": json_lines::files(&candidate.patch.edits),
            })
        })
    }

    fn check(
        &mut self,
        index: usize,
        tests: Selection,
        validator: &mut dyn Validator,
    ) -> Result<Option<Refutation>> {
        let (entry, is_complete) = (&mut self.entries[index], matches!(tests, Selection::Reaching));
        let proposal = Proposal {
            locations: entry.candidate.locations.clone(),
            ..Proposal::of(entry.candidate.patch.clone(), tests)
        };
        let verdict = validator.check_one(proposal, &self.groups[entry.group].failing, Deadline::NONE)?;
        let Verdict::Passes(mut tally) = verdict else {
            return Ok(Some(self.reject(CandidateId(index), verdict)));
        };
        if !is_complete {
            entry.note_observations(&mut tally);
        }
        entry.state = CheckState::Passed { tally, is_complete };
        Ok(None)
    }

    /// The best unchecked candidate, unless enough sound behaviours come before it.
    fn next_to_check(&self, group: usize) -> Option<usize> {
        let ListedGroup { rivals, is_subgroup, .. } = &self.groups[group];
        let (mut best, mut behaviours, mut keys) = (f64::MIN, HashSet::new(), HashMap::<&str, usize>::new());
        for entry in self.in_turn(group) {
            if behaviours.len() >= if *is_subgroup { 1 } else { CONTENDERS } {
                break;
            }
            let checks = keys.entry(&entry.candidate.key).or_default();
            if entry.tally().is_some() {
                *checks += 1;
            } else if *checks < CHECKS_OF_A_KEY && entry.score() >= best - SCORE_MARGIN {
                return Some(entry.id.0);
            }
            if entry.is_sound() && !entry.candidate.updates_tests() {
                best = best.max(entry.score());
                behaviours.insert(rivals.iter().position(|rival| rival.members.contains(&entry.id.0)));
            }
        }
        None
    }

    /// By score, with other ideas before further variations of one. Nonsense comes last.
    fn in_turn(&self, group: usize) -> Vec<&Entry> {
        let is_open = |entry: &&Entry| entry.group == group && !entry.is_rejected();
        let mut entries: Vec<(f64, &Entry)> =
            self.entries.iter().filter(is_open).map(|it| (it.score(), it)).collect();
        entries.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut ahead: HashMap<&str, HashSet<&str>> = HashMap::new();
        for (turn, entry) in &mut entries {
            let relatives = ahead.entry(&entry.candidate.family).or_default();
            relatives.insert(&entry.candidate.key);
            *turn -= PER_RELATIVE * (relatives.len() - 1).pow(2) as f64;
        }
        entries.sort_by(|one, other| {
            one.1.candidate.is_nonsense.cmp(&other.1.candidate.is_nonsense).then(other.0.total_cmp(&one.0))
        });
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Another group's candidate may fix this one too.
    fn leader(&self, group: usize) -> Option<Weighed> {
        let ListedGroup { failing, is_subgroup, .. } = &self.groups[group];
        let alike = self.groups.iter().filter(|other| other.is_subgroup == *is_subgroup);
        let fixes_all = |(index, _): &Weighed| {
            let entry = &self.entries[*index];
            entry.is_sound()
                && entry
                    .tally()
                    .is_some_and(|tally| failing.iter().all(|test| tally.fixed.contains(&test.label)))
        };
        let all = alike.flat_map(|other| &other.rivals).map(|rival| (rival.members[0], rival.probability));
        all.filter(fixes_all).max_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// The patches and the guesses. The groups take turns, so that each has one before any has two.
    fn chosen(&self) -> (Vec<Weighed>, Vec<Weighed>) {
        let mut all: Vec<(usize, Weighed)> = Vec::new();
        for group in self.whole_groups() {
            for (turn, Rival { members, probability }) in self.groups[group].rivals.iter().enumerate() {
                let confirmed = members.iter().find(|index| self.entries[**index].is_confirmed);
                all.push((turn, (*confirmed.unwrap_or(&members[0]), probability.min(self.max_probability))));
            }
        }
        all.sort_by_key(|(turn, (index, _))| (!self.entries[*index].is_confirmed, *turn));
        let (mut patches, mut guesses, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (turn, (index, probability)) in all {
            let entry = &self.entries[index];
            let is_probable = probability >= self.min_probability && !entry.candidate.is_nonsense;
            if entry.candidate.updates_tests() && probability < UNCLEAR.start && !entry.is_confirmed {
                continue;
            }
            let has_room =
                turn == 0 || patches.len() + guesses.len() < self.wanted || entry.candidate.updates_tests();
            if (has_room || entry.is_confirmed) && seen.insert(&entry.meaning) {
                if is_probable || entry.is_confirmed { &mut patches } else { &mut guesses }
                    .push((index, probability));
            }
        }
        (patches, guesses)
    }

    fn offers(&self, chosen: &[Weighed]) -> Vec<Offer<'_>> {
        let offer = |(index, probability): &Weighed| {
            let entry = &self.entries[*index];
            let (candidate, log_odds) = (&entry.candidate, entry.log_odds());
            Some(Offer {
                id: entry.id,
                candidate,
                tally: entry.tally()?,
                log_odds,
                probability: *probability,
            })
        };
        chosen.iter().filter_map(offer).collect()
    }

    fn whole_groups(&self) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(|group| !self.groups[*group].is_subgroup)
    }
}
