//! Searches for each group's patches and has the best confirmed, learning from those turned down.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, GeneratorName, Options, Part, Stage, TestResult};
use aprd_models::LanguageModel;

use crate::confirm::{Confirmation, Confirmer};
use crate::diagnose::Diagnosis;
use crate::generator::{Case, Generator};
use crate::knowledge::Knowledge;
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::predicate::Predicates;
use crate::publish::{self, Shortlist};
use crate::retrieval::Retrieval;
use crate::rewrite;
use crate::suite::{Suite, Test, class_name};

/// The real build may turn down this many patches before the repair gives up.
const MAX_REJECTIONS: usize = 4;
const MAX_CLASSES_LEARNT: usize = 6;

/// A generator, and its claim on the time.
struct Runner<'a> {
    generator: Box<dyn Generator + 'a>,
    share: f32,
    spent: Duration,
    is_done: bool,
}

/// The search for every cluster's patches, within one budget.
pub(crate) struct Hunt<'a> {
    suite: Suite,
    clusters: Vec<Vec<Arc<Test>>>,
    /// For each cluster.
    runners: Vec<Vec<Runner<'a>>>,
    model: &'a mut dyn LanguageModel,
    shortlist: Shortlist,
    time_left: Duration,
}

fn runners<'a>(
    cluster: &[Arc<Test>],
    suspects: &[Suspect],
    knowledge: &'a Knowledge,
    options: &Options,
) -> Vec<Runner<'a>> {
    let mut runners = Vec::new();
    let mut enter =
        |generator, share| runners.push(Runner { generator, share, spent: Duration::ZERO, is_done: false });
    if options.uses(GeneratorName::Predicate) {
        enter(Box::new(Predicates::new(suspects, cluster, knowledge.dialect.as_ref(), options)), 3.0);
    }
    if options.uses(GeneratorName::Retrieval) && !options.without.contains(&Part::Model) {
        enter(
            Box::new(Retrieval::new(
                rewrite::leads(suspects, cluster, options.at.as_ref()),
                &knowledge.corpus,
            )),
            2.0,
        );
    }
    runners
}

impl<'a> Hunt<'a> {
    pub fn new(
        diagnosis: Diagnosis,
        model: &'a mut dyn LanguageModel,
        knowledge: &'a Knowledge,
        options: &Options,
    ) -> Self {
        let Diagnosis { suite, clusters, suspects, took } = diagnosis;
        let both = clusters.iter().zip(&suspects);
        let runners =
            both.map(|(cluster, suspects)| runners(cluster, suspects, knowledge, options)).collect();
        // Slow tests must not leave the search with nothing.
        let budget = Duration::from_secs(options.budget_seconds);
        let time_left = budget.saturating_sub(took).max(budget / 2);
        Self { suite, clusters, runners, model, shortlist: Shortlist::default(), time_left }
    }

    pub fn has_no_site(&self) -> bool {
        self.runners.iter().flatten().all(|runner| runner.generator.has_no_site())
    }

    pub fn search_and_confirm(&mut self, confirmer: &mut Confirmer, lab: &mut Lab) -> Result<()> {
        let (options, progress) = (lab.options, lab.progress);
        let wanted = if options.first { options.confirm.min(1) } else { options.confirm };
        let (mut confirmed, mut rejected) = (0, 0);
        self.search(lab)?;
        while let Some(patch) =
            publish::next_unconfirmed(progress).filter(|_| confirmed < wanted && rejected < MAX_REJECTIONS)
        {
            progress.stage(Stage::Confirm);
            match publish::confirm(confirmer, &patch, progress, lab.cancel)? {
                Confirmation::Confirmed { .. } => confirmed += 1,
                Confirmation::Unusable { .. } => break,
                Confirmation::Rejected { broken, .. } => {
                    rejected += 1;
                    self.learn_from_rejection(&patch.id, &broken, lab)?;
                }
            }
        }
        Ok(())
    }

    /// Screening had not run the tests that the patch broke. From now on it does.
    fn learn_from_rejection(&mut self, id: &str, broken: &[TestResult], lab: &mut Lab) -> Result<()> {
        let Some((candidate, cluster)) = self.shortlist.reject(id) else { return Ok(()) };
        lab.progress.stage(Stage::Screen);
        let classes: BTreeSet<String> =
            broken.iter().map(|test| class_name(&test.class).to_owned()).collect();
        let classes: Vec<String> = classes.into_iter().take(MAX_CLASSES_LEARNT).collect();
        let known = self.suite.covering(candidate.place.slot).len();
        let limit = Duration::from_secs(lab.options.test_timeout_seconds);
        lab.without_deadline(|lab| self.suite.require(&classes, limit, lab))?;
        if self.suite.covering(candidate.place.slot).len() > known {
            self.runners[cluster].iter_mut().for_each(|runner| runner.generator.reopen(&candidate.place));
        }
        lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        self.search(lab)
    }

    /// Each cluster gets an equal share of the time that is left.
    fn search(&mut self, lab: &mut Lab) -> Result<()> {
        for cluster in 0..self.clusters.len() {
            let started = Instant::now();
            lab.deadline = started + self.time_left / (self.clusters.len() - cluster) as u32;
            let mended_by_another = cluster > 0 && self.shortlist.best_for(&self.clusters[cluster]).is_some();
            self.runners[cluster].iter_mut().for_each(|runner| runner.is_done = false);
            while lab.has_time() && !mended_by_another && self.step(cluster, lab)? {}
            self.time_left = self.time_left.saturating_sub(started.elapsed());
        }
        Ok(())
    }

    /// Says whether there is more to do.
    fn step(&mut self, cluster: usize, lab: &mut Lab) -> Result<bool> {
        let failing = &self.clusters[cluster];
        let case = Case { failing, suite: &self.suite, best: self.shortlist.best_for(failing) };
        let owed = |runner: &&mut Runner| runner.spent.div_f32(runner.share);
        let due = self.runners[cluster].iter_mut().filter(|runner| !runner.is_done).min_by_key(owed);
        let Some(runner) = due.filter(|_| case.best.is_none() || !lab.options.first) else {
            return Ok(false);
        };

        let (started, tokens_before) = (Instant::now(), self.model.tokens_run());
        let found = runner.generator.advance(case, self.model, lab)?;
        (runner.spent, runner.is_done) = (runner.spent + started.elapsed(), found.is_none());
        lab.progress.update(|repair| repair.stats.model_tokens += self.model.tokens_run() - tokens_before);
        let (candidates, executed) =
            lab.progress.read(|repair| (repair.stats.candidates, repair.stats.executed));
        lab.progress.emit(Event::SearchAdvanced { candidates, executed });
        if let Some(found) = found.filter(|found| !found.is_empty()) {
            lab.progress.stage(Stage::Screen);
            self.shortlist.add(cluster, found);
            lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        }
        Ok(true)
    }
}
