//! Weighs one group's checked candidates against each other.

use std::collections::HashSet;

use super::entry::Entry;
use super::score::probability;
use crate::candidate::Feature;

/// A wide search finds some far-fetched edit nearly anywhere, which says nothing against a likely one.
const COMPARABLE: f64 = 5.0;

/// Among edits of up to three tokens, the size says nothing.
const LOG_SMALL_EDIT: f64 = 1.39;

/// Candidates that behave alike.
pub(super) struct Rival {
    /// Indices into the entries, a harmless revert or else the likeliest first. That one stands for them all.
    pub members: Vec<usize>,
    pub probability: f64,
}

/// Gives the group's candidates the features that depend on the others. The likeliest rival comes first.
pub(super) fn weigh(entries: &mut [Entry], group: usize) -> Vec<Rival> {
    let own = |entry: &Entry| entry.group == group;
    let passed: Vec<usize> = (0..entries.len())
        .filter(|index| own(&entries[*index]) && entries[*index].tally().is_some())
        .collect();
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for index in &passed {
        let entry = &entries[*index];
        let is_its = |class: &&mut Vec<usize>| {
            let first = &entries[class[0]];
            first.candidate.is_nonsense == entry.candidate.is_nonsense && first.is_like(entry)
        };
        match classes.iter_mut().find(is_its) {
            Some(class) => class.push(*index),
            None => classes.push(vec![*index]),
        }
    }

    let place = |entry: &Entry| {
        (entry.candidate.location().file.path.clone(), entry.candidate.location().method.clone())
    };
    let places: HashSet<_> =
        passed.iter().map(|index| &entries[*index]).filter(|it| it.is_sound()).map(place).collect();
    for (class, index) in classes.iter().flat_map(|class| class.iter().map(move |index| (class, index))) {
        let entry = &entries[*index];
        if entry.candidate.updates_tests() {
            continue;
        }
        let is_gentler = |other: &Entry| {
            other.is_sound()
                && other.score() > entry.score() - COMPARABLE
                && place(other) == place(entry)
                && entry.behaviour.changes_more_than(&other.behaviour)
        };
        let is_as_before = entry.candidate.features.has(Feature::SameAsLastGreen);
        let has_gentler_twin = !is_as_before && passed.iter().any(|other| is_gentler(&entries[*other]));
        let standing = || {
            entries.iter().filter(|other| {
                own(other) && !other.is_rejected() && other.score() > entry.score() - COMPARABLE
            })
        };
        let is_another_idea = |other: &&Entry| {
            place(other) == place(entry)
                && other.candidate.location().line == entry.candidate.location().line
                && other.candidate.features.has(Feature::OnlyInserts)
                    == entry.candidate.features.has(Feature::OnlyInserts)
                && !class.contains(&other.id.0)
        };
        let ideas: HashSet<&String> = standing()
            .filter(is_another_idea)
            .map(|other| other.candidate.trigger.as_ref().unwrap_or(&other.candidate.key))
            .collect();
        let (all, beside) = (standing().count(), ideas.len());
        let size = |member: &usize| {
            entries[*member].candidate.features.get(Feature::LogEditSize).max(LOG_SMALL_EDIT)
        };
        let excess = class.iter().map(|other| size(index) - size(other)).fold(0.0, f64::max);
        let features = &mut entries[*index].candidate.features;
        features.set(Feature::LogCandidates, (all as f64).ln());
        features.set(Feature::LogCandidatesAtItsLine, (beside as f64).ln_1p());
        features.set(Feature::ChangesMoreThanATwin, has_gentler_twin);
        features.set(Feature::LargerThanATwin, excess);
        features.set(Feature::LogPlaces, (places.len().max(1) as f64).ln());
    }

    for class in &mut classes {
        class.sort_by(|one, other| entries[*other].log_odds().total_cmp(&entries[*one].log_odds()));
    }
    let log_odds = |class: &Vec<usize>| {
        let first = &entries[class[0]];
        if first.candidate.is_nonsense { f64::NEG_INFINITY } else { first.log_odds() }
    };
    let all: Vec<f64> = classes.iter().map(log_odds).collect();
    let rival = |(mut members, own): (Vec<usize>, &f64)| {
        // The user's own text reads better than a detour to the same behaviour.
        members.sort_by_key(|index| !entries[*index].candidate.features.has(Feature::HarmlessRevert));
        Rival { members, probability: probability(*own, all.iter().copied()) }
    };
    let mut rivals: Vec<Rival> = classes.into_iter().zip(&all).map(rival).collect();
    rivals.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    rivals
}
