//! The work at one site: from what is in scope there to edits that are worth screening.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use aprd_api::{Ranker, Stage};
use aprd_host::lock;
use aprd_models::{Adapted, ProjectAdapter, Task};
use aprd_syntax::Site;

use super::atoms::Atom;
use super::condition_edit::ConditionEdit;
use super::forcing::ForcedShape;
use super::grammar::Conditions;
use super::model_scorer::ModelScorer;
use super::name_costs::NameCosts;
use super::probing::{MAX_SCREENED_BLIND, rank_edits};
use super::shapes::EditShape;
use super::{ablation, atoms, exception_guards};
use crate::generate::generator::Tools;
use crate::jvm::{ClassIndex, Scope};
use crate::localize::{FailureGroup, SuspiciousSite};
use crate::observe::{Expression, ForcingResult, Probe, ProbedSite, keep_readable_variables};
use crate::suite::{Suite, Test};
use crate::workspace::WorkerPool;

const MAX_NAMING_TESTS: usize = 12;
const MAX_BORROWED: usize = 300;

pub(crate) struct Synthesizer<'a> {
    pub tools: Tools<'a>,
    pub group: Arc<FailureGroup>,
    /// For observing only.
    pub workers: &'a WorkerPool,
    pub index: &'a ClassIndex,
    pub suite: &'a Suite,
    pub adapter: Option<&'a ProjectAdapter>,
    /// Without one, the model writes what it likes, and nothing is enumerated.
    pub has_grammar: bool,
    /// Without one, nothing is known of the atoms' values.
    pub ranker: Option<Ranker>,
}

/// A site's edits, best first.
pub(super) struct SiteEdits {
    pub scope: Scope,
    pub edits: Vec<ConditionEdit>,
    /// The passing tests that the edits' `changed` lists refer to.
    pub sample: Vec<Arc<Test>>,
}

impl Synthesizer<'_> {
    pub(super) fn edits_at(
        &self,
        suspect: &SuspiciousSite,
        forced: &[ForcedShape],
    ) -> Result<Option<SiteEdits>> {
        let (Tools { compiler, progress, .. }, site, started) = (self.tools, &suspect.site, Instant::now());
        let Some(result) =
            forced.iter().map(|forced| forced.result).max().filter(|best| *best > ForcingResult::Exhausted)
        else {
            return Ok(None);
        };
        progress.stage(Stage::Generate);
        let Some(mut scope) = compiler.scope_at(&site.file, site.span.start)? else { return Ok(None) };
        keep_readable_variables(&mut scope, site, compiler)?;
        let covering = self.suite.covering(&[suspect.location.line_id]);
        let tests = self.group.failing.iter().chain(&covering).take(MAX_NAMING_TESTS);
        let mut name_costs =
            NameCosts::at(site, &scope, tests.map(|test| test.baseline.name.method.as_str()));
        let removed = self.tools.change.removed_near(&site.file, site.span.start);
        name_costs
            .conditions
            .splice(..0, removed.into_iter().filter_map(condition_in).flat_map(with_clauses));
        let atoms =
            self.with_scorer(site, &scope, |scorer| self.gather_atoms(site, &scope, &name_costs, scorer))?;
        let gathered = started.elapsed();

        progress.stage(Stage::Rank);
        // Where some shapes fix the tests when forced, the others would only crowd them out.
        let least = if result == ForcingResult::Advances { ForcingResult::Open } else { result };
        let forced: Vec<&ForcedShape> = forced.iter().filter(|forced| forced.result >= least).collect();
        let shapes: Vec<&EditShape> = forced.iter().map(|forced| &forced.shape).collect();
        let (edits, sample) = match self.ranker {
            None => (ablation::unranked_edits(site, &shapes, &atoms, MAX_SCREENED_BLIND), Vec::new()),
            Some(ranker) => {
                let probed = ProbedSite { site, location: &suspect.location, scope: &scope };
                let variants = |record: &str| shapes.iter().map(|shape| shape.probed(site, record)).collect();
                let expressions = atoms
                    .iter()
                    .map(|atom| Expression { text: &atom.text.text, maybe_impure: atom.maybe_impure });
                let Some(mut probe) =
                    Probe::compile(probed, variants, expressions.collect(), compiler, self.workers)?
                else {
                    return Ok(None);
                };
                rank_edits(suspect, &forced, &atoms, &mut probe, &covering, &self.group.failing, ranker)?
            }
        };
        progress.count(|stats| stats.candidates += (atoms.len() * shapes.len()) as u64);
        tracing::debug!(file = site.file.path, line = site.line(), ?result, atoms = atoms.len(), ?gathered, ranked = ?started.elapsed(), "tried a site");
        Ok(Some(SiteEdits { scope, edits, sample }))
    }

    /// Lends `work` the model, as it has learnt the project and has read the code before the site.
    pub(super) fn with_scorer<T>(
        &self,
        site: &Site,
        scope: &Scope,
        work: impl FnOnce(&mut ModelScorer<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some(mut model) = self.tools.model.map(lock) else {
            return work(&mut ModelScorer::new(None, site, scope)?);
        };
        model.turn_to(Task::Code);
        match self.adapter {
            Some(adapter) => {
                work(&mut ModelScorer::new(Some(&mut Adapted::new(model.as_mut(), adapter)), site, scope)?)
            }
            None => work(&mut ModelScorer::new(Some(model.as_mut()), site, scope)?),
        }
    }

    fn gather_atoms(
        &self,
        site: &Site,
        scope: &Scope,
        name_costs: &NameCosts<'_>,
        scorer: &mut ModelScorer<'_>,
    ) -> Result<Vec<Atom>> {
        let atom =
            |(text, likelihood): &(String, f32)| Atom::given(text, (0.6 - likelihood / 4.0).min(2.5), scope);
        if !self.has_grammar {
            let suggested =
                scorer.suggest(|seeds, tail| ablation::FreeText { seeds, tail }, self.tools.cancel)?;
            let parsed = suggested.iter().filter(|(text, _)| ablation::parses(text));
            // Nothing has kept calls with side effects out.
            return Ok(parsed.map(|found| Atom { maybe_impure: true, ..atom(found) }).collect());
        }
        let typed = |seeds, tail| Conditions { scope, literals: &name_costs.literals, seeds, tail };
        let suggested = scorer.suggest(typed, self.tools.cancel)?;
        tracing::trace!(?suggested);
        let mut given: Vec<Atom> = suggested.iter().map(atom).collect();

        // A sibling's condition is often the very one that is missing.
        let grammar = typed(Vec::new(), ")".to_owned());
        let mut seen = HashSet::from([site.text()]);
        let borrowed = name_costs
            .conditions
            .iter()
            .filter(|text| seen.insert(text))
            .take(MAX_BORROWED)
            .filter(|text| grammar.accepts(text));
        given.extend(borrowed.map(|text| Atom::given(text, 1.0, scope)));
        if !self.group.failure.thrown.is_empty() {
            let is_harmless = |name: &str| scope.all_members().any(|member| member.name == name);
            let guards = exception_guards::at(site, is_harmless);
            given.extend(guards.iter().map(|(guard, safety)| Atom::exception_guard(guard, safety, scope)));
        }
        Ok(atoms::enumerate(scope, name_costs, given))
    }
}

fn condition_in(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once("if (").or_else(|| header.split_once("while ("))?;
    rest.strip_suffix(") {")
}

fn with_clauses(condition: &str) -> impl Iterator<Item = &str> {
    [condition].into_iter().chain(condition.split(" && ").flat_map(|clause| clause.split(" || ")))
}
