//! A candidate on the shortlist, with how far it has been checked.

use aprd_api::GeneratorName;

use super::outlet::CandidateId;
use super::score::{log_odds, score};
use crate::behaviour::Behaviour;
use crate::candidate::{Candidate, Feature};
use crate::validate::Tally;

pub(super) struct Entry {
    pub id: CandidateId,
    pub candidate: Candidate,
    pub meaning: String,
    pub group: usize,
    pub state: CheckState,
    pub behaviour: Behaviour,
    pub is_confirmed: bool,
    /// Those that have come up with it.
    generators: Vec<GeneratorName>,
}

pub(super) enum CheckState {
    Unchecked,
    Rejected,
    /// Its own text has passed the tests that were known to reach it.
    Passed {
        tally: Tally,
        /// No test is left that may reach it and could be run.
        is_complete: bool,
    },
}

impl Entry {
    pub fn new(id: CandidateId, candidate: Candidate, group: usize) -> Self {
        Self {
            id,
            meaning: candidate.patch.meaning(),
            generators: vec![candidate.generator],
            state: if candidate.loses_work { CheckState::Rejected } else { CheckState::Unchecked },
            candidate,
            group,
            behaviour: Behaviour::default(),
            is_confirmed: false,
        }
    }

    pub fn score(&self) -> f64 {
        score(&self.candidate.features)
    }

    pub fn log_odds(&self) -> f64 {
        log_odds(&self.candidate.features)
    }

    pub fn tally(&self) -> Option<&Tally> {
        match &self.state {
            CheckState::Passed { tally, .. } => Some(tally),
            CheckState::Unchecked | CheckState::Rejected => None,
        }
    }

    pub fn is_rejected(&self) -> bool {
        matches!(self.state, CheckState::Rejected)
    }

    /// It has passed, and nothing shows that it is wrong.
    pub fn is_sound(&self) -> bool {
        self.tally().is_some() && !self.behaviour.is_damaging && !self.candidate.is_nonsense
    }

    /// Takes in what the check of its own text has found.
    pub fn note_observations(&mut self, tally: &mut Tally) {
        if self.candidate.updates_tests() {
            return;
        }
        let Candidate { evidence, features, revert, .. } = &mut self.candidate;
        if let Some(diverging) = tally.diverging {
            evidence.passing_changed = Some(diverging);
            // Old code is known to have been right for them.
            if revert.is_none() {
                features.set(Feature::LogDivergingTests, (diverging as f64).ln_1p());
            }
        }
        features.set(Feature::LogPassingReached, (tally.reaching as f64).ln_1p());
        if let Some(behaviour) = tally.behaviour.take() {
            features.extend(&behaviour.features);
            evidence.examples.clone_from(&behaviour.examples);
            evidence.inputs_tried = behaviour.inputs;
            self.behaviour = *behaviour;
        }
    }

    /// Another generator has arrived at the same patch.
    pub fn merge(&mut self, other: Candidate) {
        if self.generators.contains(&other.generator) {
            return;
        }
        self.generators.push(other.generator);
        let known = &mut self.candidate;
        // The revert of a slip is a template too, which says nothing new.
        let is_news = ![known.generator, other.generator].contains(&GeneratorName::Regression);
        let mut features = known.features.clone();
        features.retain(Feature::is_from_the_shortlist);
        let mut theirs = other.features;
        theirs.extend(&features);
        // A past fix speaks for the edit, whichever generator has the better claim to it.
        for feature in [Feature::FailureLikeness, Feature::SharedWords] {
            let most = theirs.get(feature).max(known.features.get(feature));
            theirs.set(feature, most);
            known.features.set(feature, most);
        }
        if score(&theirs) > score(&known.features) {
            known.features = theirs;
        }
        if is_news {
            known.features.set(Feature::Agreement, known.features.get(Feature::Agreement) + 1.0);
            known.evidence.past_fix = known.evidence.past_fix.take().or(other.evidence.past_fix);
        }
        if known.evidence.values.is_empty() {
            known.evidence.values = other.evidence.values;
        }
    }

    /// Whether the two are one patch, written in two ways.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.behaviour.inputs > 0
            && other.behaviour.inputs > 0
            && !self.candidate.features.has(Feature::Unobserved)
        {
            return self.behaviour.is_like(&other.behaviour);
        }
        let trigger = &self.candidate.trigger;
        self.candidate.key == other.candidate.key || trigger.is_some() && other.candidate.trigger == *trigger
    }
}
