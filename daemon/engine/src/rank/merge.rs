//! Ranks the results of a search's shards together.

use aprd_api::{Guess, MOST_PATCHES, OfferedPatch, Outcome, PatchStatus, Repair};

use super::confidence::confidence;

const ID: &str = "merged";

/// `shards` are of one snapshot and one test task. Their branches are in other checkouts, so none is named.
pub fn merge(shards: &[Repair], min_probability: f64) -> Option<Repair> {
    let is_repaired = |shard: &&Repair| shard.outcome.rests_on_a_patch();
    let first = shards.iter().find(is_repaired).or(shards.first())?;
    let mut merged =
        Repair { id: ID.into(), shard: None, notes: Vec::new(), stats: Default::default(), ..first.clone() };
    for shard in shards {
        merged.stats.candidates += shard.stats.candidates;
        merged.stats.executed += shard.stats.executed;
        merged.stats.model_tokens += shard.stats.model_tokens;
        merged.notes.extend(
            shard.notes.iter().filter(|note| shards.iter().all(|other| other.notes.contains(note))).cloned(),
        );
    }
    merged.notes.truncate(merged.notes.len() / shards.len());

    let mut all: Vec<OfferedPatch> = Vec::new();
    for (number, shard) in shards.iter().enumerate() {
        all.extend(shard.patches.iter().map(|patch| weighed(patch, number, shards)));
    }
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut patches: Vec<OfferedPatch> = Vec::new();
    for patch in all {
        match patches.iter_mut().find(|known| are_alike(known, &patch)) {
            Some(known) if patch.status == PatchStatus::Confirmed => {
                let OfferedPatch { score, probability, confidence, .. } = *known;
                *known = OfferedPatch { score, probability, confidence, ..patch }
            }
            Some(_) => {}
            None => patches.push(patch),
        }
    }
    let (patches, demoted): (Vec<_>, Vec<_>) =
        patches.into_iter().partition(|patch| patch.probability.is_none_or(|own| own >= min_probability));
    merged.guesses =
        demoted.into_iter().map(Guess::from).chain(shards.iter().flat_map(|it| it.guesses.clone())).collect();
    merged.guesses.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen: Vec<String> = patches.iter().map(|patch| patch.diff.clone()).collect();
    merged.guesses.retain(|guess| {
        let is_new = !seen.contains(&guess.diff);
        seen.push(guess.diff.clone());
        is_new
    });
    merged.guesses.truncate(MOST_PATCHES);
    merged.patches = in_order(&patches, merged.failing_tests.len());
    let was_answered = merged.outcome.rests_on_a_patch();
    if was_answered {
        merged.outcome = Outcome::with(&merged.patches, false);
    }
    if was_answered && merged.patches.is_empty() {
        merged
            .notes
            .push("The shards found different patches, and the tests do not tell which is right.".into());
    }
    Some(merged)
}

/// The other shards' patches for the same tests are rivals that its own shard never saw.
fn weighed(patch: &OfferedPatch, shard: usize, shards: &[Repair]) -> OfferedPatch {
    let others =
        shards.iter().enumerate().filter(|(number, _)| *number != shard).flat_map(|(_, it)| &it.patches);
    let rivals = others.filter(|other| shares_a_test(patch, other) && !are_alike(patch, other));
    let odds_against: f64 = rivals.map(|rival| (rival.score - patch.score).exp()).sum();
    let probability = patch.probability.map(|own| own / (1.0 + own * odds_against));
    OfferedPatch {
        branch: String::new(),
        probability,
        confidence: probability.map_or(patch.confidence, confidence),
        ..patch.clone()
    }
}

/// Their examples are all that is left of what the shards saw of their behaviour.
fn are_alike(one: &OfferedPatch, other: &OfferedPatch) -> bool {
    let examples = &one.evidence.examples;
    one.diff == other.diff || !examples.is_empty() && *examples == other.evidence.examples
}

fn shares_a_test(one: &OfferedPatch, other: &OfferedPatch) -> bool {
    other.fixes.iter().any(|test| one.fixes.contains(test))
}

/// As in one search: a patch for all tests first, and each group of tests has one before any has two.
fn in_order(patches: &[OfferedPatch], failing: usize) -> Vec<OfferedPatch> {
    let better =
        |index: usize| patches[..index].iter().filter(|other| shares_a_test(&patches[index], other)).count();
    let mut order: Vec<usize> = (0..patches.len()).collect();
    order.sort_by_key(|index| (patches[*index].fixes.len() < failing, better(*index)));
    let kept = order
        .into_iter()
        .enumerate()
        .filter(|(position, index)| *position < MOST_PATCHES || better(*index) == 0);
    (1..)
        .zip(kept)
        .map(|(number, (_, index))| OfferedPatch { id: format!("{ID}.{number}"), ..patches[index].clone() })
        .collect()
}
