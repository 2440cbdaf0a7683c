//! Ranks the results of a search's shards together.

use aprd_api::{MOST_PATCHES, OfferedPatch, Outcome, PatchStatus, Repair};

use super::confidence::confidence_of_lead;

const ID: &str = "merged";

/// `shards` are of one snapshot and one test task. Their branches are in other checkouts, so none is named.
pub fn merge(shards: &[Repair]) -> Option<Repair> {
    let is_repaired = |shard: &&Repair| shard.outcome == Outcome::Repaired;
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

    let mut all: Vec<_> = shards.iter().flat_map(|shard| shard.patches.clone()).collect();
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut patches: Vec<OfferedPatch> = Vec::new();
    for patch in all {
        match patches.iter_mut().find(|known| known.diff == patch.diff) {
            Some(known) if patch.status == PatchStatus::Confirmed => {
                *known = OfferedPatch { score: known.score, ..patch }
            }
            Some(_) => {}
            None => patches.push(patch),
        }
    }
    // As in one search: a patch for all tests first, and each group of tests has one before any has two.
    let ranked = patches.iter().enumerate().map(|(index, patch)| {
        let is_rival = |other: &&OfferedPatch| {
            other.diff != patch.diff && other.fixes.iter().any(|test| patch.fixes.contains(test))
        };
        let lead = patches.iter().find(is_rival).map_or(f64::MAX, |rival| patch.score - rival.score);
        let order = (
            patch.fixes.len() < merged.failing_tests.len(),
            patches[..index].iter().filter(is_rival).count(),
            index,
        );
        (
            order,
            OfferedPatch {
                branch: String::new(),
                confidence: patch.confidence.min(confidence_of_lead(lead)),
                ..patch.clone()
            },
        )
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(order, _)| *order);
    let kept = ranked
        .into_iter()
        .enumerate()
        .filter(|(position, ((_, better, _), _))| *position < MOST_PATCHES || *better == 0);
    merged.patches = (1..)
        .zip(kept)
        .map(|(number, (_, (_, patch)))| OfferedPatch { id: format!("{ID}.{number}"), ..patch })
        .collect();
    Some(merged)
}
