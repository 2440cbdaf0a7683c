//! Orders the edits that pass the tests: the tests cannot tell them apart, so the model and a few habits do.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use aprd_api::{Evidence, GeneratorName, Warning, WarningKind};
use aprd_syntax::{FileEdit, Placement, Site};
use regex::Regex;

use super::formula::{canonical, names_in};
use super::language::Reader;
use super::leads::Lead;
use super::proposal::Edit;
use super::uses::Use;
use super::watch::telling_first;
use crate::generator::{Best, Candidate, PER_PLACE_SCORE};
use crate::lab::{Lab, Selected};
use crate::rank::PER_LOG_CHANGED;

const MAX_SCORED: usize = 90;
/// The best of a site go on to the other tests that reach it.
const MAX_PROPOSED: usize = 12;
const MAX_PER_FAMILY: usize = 3;

// A candidate's score is its log-probability under the model, with these terms added.
const PER_FIT: f64 = 1.0;
const PER_COST: f64 = -1.0;
const CONSTANT_CONDITION: f64 = -2.0;
const EQUALS_A_LIMIT: f64 = -1.5;
const MAGIC_NUMBER: f64 = -2.0;
const COPIES_THE_TEST: f64 = -5.0;
const AT_END_OF_BLOCK: f64 = -3.5;
/// The model has not seen the code that a hazard quotes, so it charges for each word of a long one.
const PER_QUOTED_WORD: f64 = 2.0;
const QUOTED_WORDS: Range<usize> = 7..17;
/// A guard pays for its body under the model; these stand in for that.
const WRAP: f64 = -2.5;
const CLAUSE: f64 = 1.5;
const REPLACEMENT: f64 = -4.0;
/// With fewer passing tests, a right condition is often constant too.
const TESTS_THAT_SHOW_A_CONSTANT: usize = 3;

/// `items.size() == capacity` passes the same tests as `>=`, and fails on the first overshoot.
static COUNT_EQUALS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(size|length|[cC]ount)\(\) [=!]= (this\.)?[a-zA-Z]\w*$").expect("a valid pattern")
});

/// The best few that differ, by the model's likelihood and what else is known.
pub(super) fn score(
    lead: &Lead,
    survivors: &[(&Edit<'_>, Selected)],
    passing_seen: usize,
    best: Option<Best>,
    reader: &mut Reader<'_>,
    lab: &Lab,
) -> Result<Vec<(Candidate, Selected)>> {
    let (site, survivors) = (&lead.site, &survivors[..survivors.len().min(MAX_SCORED)]);
    if survivors.is_empty() {
        return Ok(Vec::new());
    }

    let texts: Vec<_> = survivors
        .iter()
        .map(|(edit, _)| (edit.usage, edit.condition.as_str(), prior(edit, site) as f32))
        .collect();
    let rival = best.map_or(f32::MIN, |best| (best.score - PER_PLACE_SCORE * lead.score) as f32);
    let mut scored = Vec::new();
    for ((edit, selected), likelihood) in survivors.iter().zip(reader.likelihoods(&texts, rival, lab.cancel)?)
    {
        let Some(likelihood) = likelihood else { continue };
        let method = format!("{} {}", site.file.path, site.method.span.start);
        let (changed, merit) = (edit.ranked.changed.len(), f64::from(likelihood) + prior(edit, site));
        let keyed = if matches!(edit.usage, Use::Guard(..) | Use::Wrap(..)) {
            &edit.trigger
        } else {
            &edit.condition
        };
        let file_edits = vec![FileEdit::new(&site.file, edit.usage.edits(site, &edit.condition))];
        let is_constant = edit.ranked.constant && passing_seen >= TESTS_THAT_SHOW_A_CONSTANT;
        let text = "Its condition had the same value in every test, so it may just switch code off.";
        let values = telling_first(edit.seen.clone(), &edit.condition);
        let summary = edit.usage.summary(site, &edit.predicate);
        let candidate = Candidate {
            key: format!("{method} {}", canonical(keyed)),
            trigger: Some(format!("{method} {}", canonical(&edit.trigger))),
            family: format!("{method} {}", names_in(&edit.predicate)),
            evidence: Evidence { values, passing_changed: Some(changed), ..Evidence::default() },
            warnings: is_constant
                .then(|| Warning { kind: WarningKind::ConstantCondition, text: text.into() })
                .into_iter()
                .collect::<Vec<_>>(),
            ..Candidate::new(GeneratorName::Predicate, vec![lead.place()], file_edits, merit, summary)
        };
        tracing::trace!(merit, likelihood, cost = edit.ranked.cost, changed, summary = candidate.summary);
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

/// An edit's merit before the model has read it.
fn prior(edit: &Edit<'_>, site: &Site) -> f64 {
    let of_use = match edit.usage {
        Use::Guard(placement, body) => {
            COPIES_THE_TEST * f64::from(body.copies_the_test)
                + AT_END_OF_BLOCK * f64::from(*placement == Placement::After)
        }
        Use::Wrap(..) => WRAP,
        Use::Widen | Use::Narrow => CLAUSE,
        Use::Replace => REPLACEMENT,
    };
    of_use
        + PER_QUOTED_WORD * QUOTED_WORDS.take_while(|count| *count < edit.quoted_words).count() as f64
        + PER_COST * f64::from(edit.ranked.cost)
        + PER_LOG_CHANGED * (edit.ranked.changed.len() as f64).ln_1p()
        + CONSTANT_CONDITION * f64::from(edit.ranked.constant)
        + EQUALS_A_LIMIT * f64::from(COUNT_EQUALS_NAME.is_match(&edit.predicate))
        + MAGIC_NUMBER * f64::from(has_magic_number(&edit.predicate, site))
}

/// The model likes small numbers, and a few tests are easily fitted with them.
fn has_magic_number(predicate: &str, site: &Site) -> bool {
    let numbers = |text: &'_ str| -> Vec<u64> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter_map(|word| word.parse().ok()).collect()
    };
    let own = numbers(&site.file.text[site.method.span.clone()]);
    numbers(predicate).iter().any(|number| *number != 0 && !own.contains(number))
}
