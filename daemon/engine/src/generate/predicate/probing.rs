//! From the values of all atoms at a site's hits to the edits that are worth screening.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::Ranker;

use super::atoms::Atom;
use super::condition_edit::ConditionEdit;
use super::forcing::ForcedShape;
use super::ranking;
use super::ranking::{Effect, Observed};
use super::shapes::EditShape;
use crate::jvm::Row;
use crate::localize::SuspiciousSite;
use crate::observe::{Forcing, ForcingResult, Hits, Probe};
use crate::suite::Test;

const MAX_SCREENED: usize = 240;
/// Where forcing did not show which hits matter, only screening can tell formulas apart.
pub(super) const MAX_SCREENED_BLIND: usize = 800;
/// Each of these needs a class loader of its own.
const MAX_SCREENED_IN_STATIC_INIT: usize = 80;
const MAX_OBSERVED_FAILING: usize = 6;
const MAX_PLANS: usize = 4;

/// The most promising edits, and the passing tests that their `changed` lists refer to.
pub(super) fn rank_edits(
    suspect: &SuspiciousSite,
    forced: &[&ForcedShape],
    atoms: &[Atom],
    probe: &mut Probe<'_>,
    covering: &[Arc<Test>],
    failing: &[Arc<Test>],
    ranker: Ranker,
) -> Result<(Vec<ConditionEdit>, Vec<Arc<Test>>)> {
    let failing = &failing[..failing.len().min(MAX_OBSERVED_FAILING)];
    let unforced = |reached: u32| Forcing { hits: Hits::These(Vec::new()), reached };
    let mut plans: Vec<(Vec<Forcing>, Vec<Vec<Row>>)> = Vec::new();
    let mut plan_of_shape = Vec::new();
    for (index, forced) in forced.iter().enumerate() {
        let helps = forced.result != ForcingResult::Open;
        let forcing = |(test, _)| {
            forced.forcings.get(test).map_or(unforced(0), |forcing: &Forcing| {
                if helps { forcing.clone() } else { unforced(forcing.reached) }
            })
        };
        let forcings: Vec<Forcing> = failing.iter().enumerate().map(forcing).collect();
        // Forcing a condition hides its own value, in a way that depends on the shape.
        let shared = plans
            .iter()
            .position(|(known, _)| *known == forcings)
            .filter(|_| !helps || matches!(forced.shape, EditShape::Guard(..) | EditShape::Wrap(..)));
        if shared.is_none() && plans.len() < MAX_PLANS {
            let rows = failing
                .iter()
                .zip(&forcings)
                .map(|(test, forcing)| probe.observe_failing(index, test, forcing, ranker))
                .collect::<Result<_>>()?;
            plans.push((forcings, rows));
        }
        plan_of_shape.push(shared.unwrap_or(plans.len() - 1));
    }
    let (sample, mut passing): (Vec<_>, Vec<_>) =
        probe.observe_passing(covering, ranker)?.into_iter().unzip();
    for rows in plans.iter_mut().flat_map(|(_, rows)| rows).chain(&mut passing) {
        probe.blank_invalid(rows);
    }

    let (mut edits, mut rankings) = (Vec::new(), HashMap::new());
    let limit = if forced.iter().any(|forced| forced.result == ForcingResult::Fixes) {
        MAX_SCREENED
    } else {
        MAX_SCREENED_BLIND
    };
    for (forced, plan) in forced.iter().zip(plan_of_shape) {
        let (shape, (forcings, rows)) = (&forced.shape, &plans[plan]);
        let exact = forcings
            .iter()
            .map(|forcing| matches!(&forcing.hits, Hits::These(hits) if !hits.is_empty()))
            .collect();
        let observed = Observed {
            failing: rows.iter().map(Vec::as_slice).collect(),
            passing: passing.iter().map(Vec::as_slice).collect(),
            exact,
        };
        let shown = rows[0].iter().find(|row| row.forced).or(rows[0].last()).map_or(&[][..], |row| &row.seen);
        for effect in effects(shape) {
            let negated = shape.fires_when_false();
            let rank = || ranking::rank(atoms, &observed, effect, negated, limit / 2);
            for ranked in rankings.entry((plan, effect, negated)).or_insert_with(rank).clone() {
                let predicate = ranked.formula.text(atoms, negated);
                let trigger = ranked.formula.text(atoms, false).text;
                let condition = shape.condition(
                    &suspect.site,
                    &predicate,
                    matches!(effect, Effect::Unless { first: true, .. }),
                );
                edits.push(ConditionEdit {
                    shape: shape.clone(),
                    quoted_words: atoms[ranked.formula.first.atom].quoted_words,
                    ranked,
                    predicate: predicate.text,
                    trigger,
                    condition,
                    seen: shown.to_vec(),
                });
            }
        }
    }
    edits.sort_by(|a, b| a.ranked.rank.total_cmp(&b.ranked.rank));
    let mut seen = HashSet::new();
    edits.retain(|edit| seen.insert(edit.shape.variant(&suspect.site, &edit.condition)));
    edits.truncate(if suspect.location.runs_in_static_init { MAX_SCREENED_IN_STATIC_INIT } else { limit });
    Ok((edits, sample))
}

fn effects(shape: &EditShape) -> Vec<Effect> {
    let either_side = |original: u8| [false, true].map(|first| Effect::Unless { original, first }).to_vec();
    match shape {
        EditShape::Guard(..) | EditShape::Wrap(..) => vec![Effect::Everywhere],
        EditShape::Widen => either_side(b'1'),
        EditShape::Narrow => either_side(b'0'),
        EditShape::Replace => vec![Effect::WhereItDiffers],
    }
}
