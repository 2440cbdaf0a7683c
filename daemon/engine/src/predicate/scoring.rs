//! Orders the edits that pass the tests: the tests cannot tell them apart, so the model and a few habits do.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName};
use regex::Regex;

use super::formula::{canonical, names_in};
use super::language::Reader;
use super::leads::Lead;
use super::proposal::Edit;
use super::uses::Use;
use crate::generator::{Candidate, PER_PLACE_SCORE};
use crate::lab::{Lab, Selected};
use crate::source::{Placement, Site};

const MAX_SCORED: usize = 90;
/// The best of a site go on to the other tests that reach it.
const MAX_PROPOSED: usize = 12;
const MAX_PER_FAMILY: usize = 3;
const VALUES_SHOWN: usize = 8;

// A candidate's score is its log-probability under the model, with these terms added.
const PER_FIT: f64 = 1.0;
const PER_COST: f64 = -1.0;
const PER_LOG_CHANGED: f64 = -0.7;
const CONSTANT_CONDITION: f64 = -2.0;
const EQUALS_A_LIMIT: f64 = -1.5;
const MAGIC_NUMBER: f64 = -2.0;
const COPIES_THE_TEST: f64 = -5.0;
const AT_END_OF_BLOCK: f64 = -3.5;
/// A guard pays for its body under the model; these stand in for that.
const WRAP: f64 = -2.5;
const CLAUSE: f64 = 1.5;
const REPLACEMENT: f64 = -4.0;

/// `items.size() == capacity` passes the same tests as `>=`, and fails on the first overshoot.
static COUNT_EQUALS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(size|length|[cC]ount)\(\) [=!]= (this\.)?[a-zA-Z]\w*$").expect("a valid pattern")
});

/// The best few that differ, by the model's likelihood and what else is known.
pub(super) fn score(
    lead: &Lead,
    survivors: &[(&Edit<'_>, Selected)],
    reader: &mut Reader<'_>,
    lab: &Lab,
) -> Result<Vec<(Candidate, Selected)>> {
    let (site, survivors) = (&lead.site, &survivors[..survivors.len().min(MAX_SCORED)]);
    if survivors.is_empty() {
        return Ok(Vec::new());
    }

    let texts: Vec<(&Use, &str)> =
        survivors.iter().map(|(edit, _)| (edit.usage, edit.condition.as_str())).collect();
    let mut scored = Vec::new();
    for ((edit, selected), likelihood) in survivors.iter().zip(reader.likelihoods(&texts, lab.cancel)?) {
        let (prior, keyed) = match edit.usage {
            Use::Guard(placement, body) => (
                COPIES_THE_TEST * f64::from(body.copies_the_test)
                    + AT_END_OF_BLOCK * f64::from(*placement == Placement::After),
                &edit.trigger,
            ),
            Use::Wrap(..) => (WRAP, &edit.trigger),
            Use::Widen | Use::Narrow => (CLAUSE, &edit.condition),
            Use::Replace => (REPLACEMENT, &edit.condition),
        };
        let method = format!("{} {}", site.file.path, site.method.span.start);
        let changed = edit.ranked.changed.len();
        let score = f64::from(likelihood)
            + prior
            + PER_COST * f64::from(edit.ranked.cost)
            + PER_LOG_CHANGED * (changed as f64).ln_1p()
            + PER_PLACE_SCORE * lead.score
            + CONSTANT_CONDITION * f64::from(edit.ranked.constant)
            + EQUALS_A_LIMIT * f64::from(COUNT_EQUALS_NAME.is_match(&edit.predicate))
            + MAGIC_NUMBER * f64::from(has_magic_number(&edit.predicate, site));
        // The values that the predicate reads come first.
        let mut values = edit.seen.clone();
        values.sort_by_key(|value| {
            !edit.condition.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == value.name)
        });
        values.truncate(VALUES_SHOWN);
        let candidate = Candidate {
            generator: GeneratorName::Predicate,
            place: lead.place(),
            splices: edit.usage.splices(site, &edit.condition),
            score,
            key: format!("{method} {}", canonical(keyed)),
            family: format!("{method} {}", names_in(&edit.predicate)),
            summary: edit.usage.summary(site, &edit.predicate),
            evidence: Evidence { values, passing_changed: Some(changed), ..Evidence::default() },
        };
        tracing::trace!(
            base = score,
            likelihood,
            cost = edit.ranked.cost,
            changed,
            summary = candidate.summary
        );
        scored.push((candidate, selected.clone(), (edit.usage, edit.condition.as_str())));
    }
    scored.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
    let mut keys = HashSet::new();
    scored.retain(|(candidate, ..)| keys.insert(candidate.key.clone()));
    let mut families: HashMap<String, usize> = HashMap::new();
    scored.retain(|(candidate, ..)| {
        *families.entry(candidate.family.clone()).and_modify(|count| *count += 1).or_default()
            < MAX_PER_FAMILY
    });
    scored.truncate(MAX_PROPOSED);

    let fits = reader.fits(&scored.iter().map(|(.., text)| *text).collect::<Vec<_>>(), lab.cancel)?;
    let adjusted = |((mut candidate, selected, _), fit): ((Candidate, Selected, _), f32)| {
        candidate.score += PER_FIT * f64::from(fit);
        tracing::trace!(score = candidate.score, fit, summary = candidate.summary);
        (candidate, selected)
    };
    Ok(scored.into_iter().zip(fits).map(adjusted).collect())
}

/// The model likes small numbers, and a few tests are easily fitted with them.
fn has_magic_number(predicate: &str, site: &Site) -> bool {
    let numbers = |text: &'_ str| -> Vec<u64> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter_map(|word| word.parse().ok()).collect()
    };
    let own = numbers(&site.file.text[site.method.span.clone()]);
    numbers(predicate).iter().any(|number| *number != 0 && !own.contains(number))
}
