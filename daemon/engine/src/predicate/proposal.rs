//! The work at one site: from what is in scope there to edits that pass the tests.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Ablation, ObservedValue, Stage};
use aprd_models::LanguageModel;
use aprd_syntax::FileEdit;

use super::atoms::{self, Atom};
use super::forcing::{Forced, Forcing, Hits};
use super::grammar::Conditions;
use super::habits::Habits;
use super::language::Reader;
use super::leads::Lead;
use super::probe::{Probe, keep_readable_variables};
use super::ranking::{self, Effect, Observed, Ranked};
use super::scoring::score;
use super::search::Promise;
use super::uses::Use;
use super::{ablation, hazards};
use crate::generator::{Candidate, Case};
use crate::jvm::{Row, Vocabulary};
use crate::lab::{Lab, Selected};
use crate::screen::{self, Entrant};
use crate::suite::{Test, quickest};
use crate::verdicts;

const MAX_SCREENED: usize = 240;
/// Where forcing did not show which hits matter, only screening can tell formulas apart.
const MAX_SCREENED_BLIND: usize = 800;
/// Each of these needs a class loader of its own.
const MAX_SCREENED_STATEFUL: usize = 80;
const MAX_OBSERVED_FAILING: usize = 6;
const MAX_PLANS: usize = 4;
const MAX_NAMING_TESTS: usize = 12;
const MAX_BORROWED: usize = 300;
/// A site's best edits run this much of its covering tests. Only those that get a branch pay for the rest.
const QUICK_TESTS_TIME: Duration = Duration::from_millis(200);

/// A formula put to a use.
pub(super) struct Edit<'a> {
    pub usage: &'a Use,
    pub ranked: Ranked,
    pub predicate: String,
    /// When it fires.
    pub trigger: String,
    pub condition: String,
    pub quoted_words: usize,
    pub seen: Vec<ObservedValue>,
}

pub(super) fn at_site(
    lead: &Lead,
    forced: &[Forced],
    model: &mut dyn LanguageModel,
    case: Case<'_>,
    lab: &mut Lab,
) -> Result<Vec<Candidate>> {
    let (site, started) = (&lead.site, Instant::now());
    let promise = forced.iter().map(|forced| forced.promise).max().filter(|best| *best > Promise::Exhausted);
    lab.progress.stage(Stage::Generate);
    let Some(mut vocabulary) = promise.map_or(Ok(None), |_| lab.scope_at(&site.file, site.span.start))?
    else {
        return Ok(Vec::new());
    };
    keep_readable_variables(&mut vocabulary, site, lab)?;
    let scoped = started.elapsed();
    let model = (!lab.options.without.contains(&Ablation::Model)).then_some(model);
    let mut reader = Reader::new(model.map(|model| model as _), site, &vocabulary)?;
    let covering = case.suite.covering(lead.slot);
    let test_names = case
        .failing
        .iter()
        .chain(&covering)
        .take(MAX_NAMING_TESTS)
        .map(|test| test.baseline.name.method.as_str());
    let mut habits = Habits::at(site, &vocabulary, test_names);
    let removed = case.change.removed_near(&site.file, site.span.start);
    habits.conditions.splice(..0, removed.into_iter().filter_map(condition_in).flat_map(with_clauses));
    let atoms = gather_atoms(lead, &vocabulary, &habits, &mut reader, case, lab)?;
    let gathered = started.elapsed();

    lab.progress.stage(Stage::Rank);
    // Where some uses mend the tests when forced, the others would only crowd them out.
    let least = promise.filter(|best| *best != Promise::Advances).unwrap_or(Promise::Open);
    let forced: Vec<&Forced> = forced.iter().filter(|forced| forced.promise >= least).collect();
    let uses: Vec<&Use> = forced.iter().map(|forced| &forced.usage).collect();
    let (edits, sample) = if lab.options.without.contains(&Ablation::Debugger) {
        (ablation::unranked_edits(site, &uses, &atoms, MAX_SCREENED_BLIND), Vec::new())
    } else if let Some(mut probe) = Probe::compile(lead, &uses, &vocabulary, &atoms, lab)? {
        rank_edits(lead, &forced, &atoms, &mut probe, &covering, case, lab)?
    } else {
        return Ok(Vec::new());
    };
    lab.progress.update(|repair| repair.stats.candidates += (atoms.len() * uses.len()) as u64);
    let ranked = started.elapsed();

    lab.progress.stage(Stage::Screen);
    let survivors = screen_edits(lead, &edits, &sample, case, lab)?;
    let screened = started.elapsed();
    lab.progress.stage(Stage::Rank);
    let scored = score(lead, &survivors, sample.len(), case.best, &mut reader, lab)?;

    lab.progress.stage(Stage::Screen);
    let quick = quickest(covering, QUICK_TESTS_TIME);
    let verdicts = lab.without_deadline(|lab| {
        lab.crew()
            .each(&scored, |seat, (_, selected)| screen::passes(seat, selected, lead.stateful, &[], &quick))
    })?;
    tracing::debug!(file = site.file.path, line = site.line(), ?promise, atoms = atoms.len(), edits = edits.len(), survivors = survivors.len(), ?scoped, ?gathered, ?ranked, ?screened, done = ?started.elapsed(), "tried a site");
    Ok(scored
        .into_iter()
        .zip(verdicts)
        .filter(|(_, verdict)| *verdict == Some(true))
        .map(|((candidate, _), _)| candidate)
        .collect())
}

fn condition_in(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once("if (").or_else(|| header.split_once("while ("))?;
    rest.strip_suffix(") {")
}

fn with_clauses(condition: &str) -> impl Iterator<Item = &str> {
    [condition].into_iter().chain(condition.split(" && ").flat_map(|clause| clause.split(" || ")))
}

fn gather_atoms(
    lead: &Lead,
    vocabulary: &Vocabulary,
    habits: &Habits<'_>,
    reader: &mut Reader<'_>,
    case: Case<'_>,
    lab: &Lab,
) -> Result<Vec<Atom>> {
    let atom =
        |(text, likelihood): &(String, f32)| Atom::given(text, (0.6 - likelihood / 4.0).min(2.5), vocabulary);
    if lab.options.without.contains(&Ablation::Grammar) {
        let suggested = reader.suggest(|seeds, tail| ablation::FreeText { seeds, tail }, lab.cancel)?;
        let parsed = suggested.iter().filter(|(text, _)| ablation::parses(text));
        // Nothing has kept calls with side effects out.
        return Ok(parsed.map(|found| Atom { doubtful: true, ..atom(found) }).collect());
    }
    let typed = |seeds, tail| Conditions { vocabulary, literals: &habits.literals, seeds, tail };
    let suggested = reader.suggest(typed, lab.cancel)?;
    tracing::trace!(?suggested);
    let mut given: Vec<Atom> = suggested.iter().map(atom).collect();

    // A sibling's condition is often the very one that is missing.
    let grammar = typed(Vec::new(), ")".to_owned());
    let mut seen = HashSet::from([lead.site.text()]);
    let borrowed = habits
        .conditions
        .iter()
        .filter(|text| seen.insert(text))
        .take(MAX_BORROWED)
        .filter(|text| grammar.accepts(text));
    given.extend(borrowed.map(|text| Atom::given(text, 1.0, vocabulary)));
    if !case.expectation.thrown.is_empty() {
        let is_harmless = |name: &str| vocabulary.all_members().any(|member| member.name == name);
        let hazards = hazards::at(&lead.site, is_harmless);
        given.extend(hazards.iter().map(|(hazard, safety)| Atom::hazard(hazard, safety, vocabulary)));
    }
    Ok(atoms::enumerate(vocabulary, habits, given))
}

/// The most promising edits, and the passing tests that their `changed` lists refer to.
fn rank_edits<'a>(
    lead: &Lead,
    forced: &[&'a Forced],
    atoms: &[Atom],
    probe: &mut Probe<'_>,
    covering: &[Arc<Test>],
    case: Case<'_>,
    lab: &mut Lab,
) -> Result<(Vec<Edit<'a>>, Vec<Arc<Test>>)> {
    let failing = &case.failing[..case.failing.len().min(MAX_OBSERVED_FAILING)];
    let unforced = |reached: u32| Forcing { hits: Hits::These(Vec::new()), reached };
    let mut plans: Vec<(Vec<Forcing>, Vec<Vec<Row>>)> = Vec::new();
    let mut plan_of_use = Vec::new();
    for (index, forced) in forced.iter().enumerate() {
        let helps = forced.promise != Promise::Open;
        let forcing = |(test, _)| {
            forced.forcings.get(test).map_or(unforced(0), |forcing: &Forcing| {
                if helps { forcing.clone() } else { unforced(forcing.reached) }
            })
        };
        let forcings: Vec<Forcing> = failing.iter().enumerate().map(forcing).collect();
        // Forcing a condition hides its own value, in a way that depends on the use.
        let shared = plans
            .iter()
            .position(|(known, _)| *known == forcings)
            .filter(|_| !helps || matches!(forced.usage, Use::Guard(..) | Use::Wrap(..)));
        if shared.is_none() && plans.len() < MAX_PLANS {
            let rows = failing
                .iter()
                .zip(&forcings)
                .map(|(test, forcing)| probe.observe_failing(index, test, forcing, lab))
                .collect::<Result<_>>()?;
            plans.push((forcings, rows));
        }
        plan_of_use.push(shared.unwrap_or(plans.len() - 1));
    }
    let (sample, mut passing): (Vec<_>, Vec<_>) = probe.observe_passing(covering, lab)?.into_iter().unzip();
    plans
        .iter_mut()
        .flat_map(|(_, rows)| rows)
        .chain(&mut passing)
        .for_each(|rows| probe.blank_invalid(rows));

    let (mut edits, mut rankings) = (Vec::new(), HashMap::new());
    let limit = if forced.iter().any(|forced| forced.promise == Promise::Mends) {
        MAX_SCREENED
    } else {
        MAX_SCREENED_BLIND
    };
    for (forced, plan) in forced.iter().zip(plan_of_use) {
        let (usage, (forcings, rows)) = (&forced.usage, &plans[plan]);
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
        for effect in effects(usage) {
            let negated = usage.fires_when_false();
            let rank = || ranking::rank(atoms, &observed, effect, negated, limit / 2);
            for ranked in rankings.entry((plan, effect, negated)).or_insert_with(rank).clone() {
                let predicate = ranked.formula.text(atoms, negated);
                let trigger = ranked.formula.text(atoms, false).text;
                let condition = usage.condition(
                    &lead.site,
                    &predicate,
                    matches!(effect, Effect::Unless { first: true, .. }),
                );
                edits.push(Edit {
                    usage,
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
    edits.retain(|edit| seen.insert(edit.usage.variant(&lead.site, &edit.condition)));
    edits.truncate(if lead.stateful { MAX_SCREENED_STATEFUL } else { limit });
    Ok((edits, sample))
}

fn effects(usage: &Use) -> Vec<Effect> {
    let either_side = |original: u8| [false, true].map(|first| Effect::Unless { original, first }).to_vec();
    match usage {
        Use::Guard(..) | Use::Wrap(..) => vec![Effect::Everywhere],
        Use::Widen => either_side(b'1'),
        Use::Narrow => either_side(b'0'),
        Use::Replace => vec![Effect::WhereItDiffers],
    }
}

/// The edits that pass the failing tests and the passing ones that they change.
fn screen_edits<'a>(
    lead: &Lead,
    edits: &'a [Edit<'a>],
    sample: &[Arc<Test>],
    case: Case<'_>,
    lab: &mut Lab,
) -> Result<Vec<(&'a Edit<'a>, Selected)>> {
    let variants: Vec<_> =
        edits.iter().map(|edit| edit.usage.variant(&lead.site, &format!("{}\n", edit.condition))).collect();
    let compiled = edits.iter().zip(lab.compile_variants(&lead.site.file, &variants)?);
    let runnable: Vec<(&Edit, Selected)> =
        compiled.filter_map(|(edit, selected)| Some((edit, selected?))).collect();
    let static_variables = lead.site.file.static_variables();
    let reads_static_state = |edit: &Edit| {
        let mut words = edit.predicate.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| static_variables.contains(&word))
    };
    let entrants: Vec<_> = runnable
        .iter()
        .map(|(edit, selected)| Entrant {
            selected,
            fresh: lead.stateful || reads_static_state(edit),
            passing: edit.ranked.changed.iter().map(|test| Arc::clone(&sample[*test])).collect(),
        })
        .collect();
    let verdicts = screen::batch(&entrants, case.failing, &screen::Patience::default(), &mut lab.crew())?;
    lab.progress.update(|repair| repair.stats.executed += verdicts.iter().flatten().count() as u64);
    if let Some(file) = &lab.options.verdicts {
        let place = lead.place();
        let judged =
            runnable.iter().zip(&entrants).zip(&verdicts).filter_map(|(((edit, _), entrant), verdict)| {
                Some((
                    &place,
                    vec![FileEdit::new(&place.file, edit.usage.edits(&lead.site, &edit.condition))],
                    entrant,
                    (*verdict)?,
                ))
            });
        verdicts::append(file, lab.redactor, case.failing, judged)?;
    }
    Ok(runnable
        .into_iter()
        .zip(verdicts)
        .filter(|(_, verdict)| *verdict == Some(true))
        .map(|(survivor, _)| survivor)
        .collect())
}
