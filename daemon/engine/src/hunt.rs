//! Searches for each group's patches and has the best confirmed, learning from those turned down.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{
    Ablation, Event, GeneratorName, OfferedPatch, Options, PatchStatus, Shard, Stage, TestResult,
};
use aprd_models::LanguageModel;

use crate::change::Change;
use crate::confirm::{Confirmation, Confirmer};
use crate::diagnose::{Cluster, Diagnosis};
use crate::generator::{Best, Candidate, Case, Generator};
use crate::knowledge::Knowledge;
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::predicate::Predicates;
use crate::regression::Reverts;
use crate::retrieval::Retrieval;
use crate::shortlist::Shortlist;
use crate::suite::{Suite, class_name};
use crate::template::Templates;
use crate::{publish, rank, rewrite};

/// The real build may turn down this many patches before the repair gives up.
const MAX_REJECTIONS: usize = 4;
const MAX_CLASSES_LEARNT: usize = 6;
/// For this share of a cluster's time, a doubtful patch does not slow the search down.
const DOUBT_SHARE: f32 = 0.4;
/// After this share with no patch, its tests are taken one at a time.
const TOGETHER_SHARE: f32 = 0.65;
const MAX_PIECES: usize = 3;
/// Beside a strong patch, a generator that has had this long gets no further turn.
const TIME_FOR_RIVALS: Duration = Duration::from_secs(3);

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
    change: Change,
    /// Pieces come last.
    clusters: Vec<Cluster>,
    /// For each cluster.
    runners: Vec<Vec<Runner<'a>>>,
    knowledge: &'a Knowledge,
    model: &'a mut dyn LanguageModel,
    shortlist: Shortlist,
    time_left: Duration,
}

/// With a shard, only its own sites get a turn.
fn runners<'a>(
    cluster: &Cluster,
    shard: Option<Shard>,
    knowledge: &'a Knowledge,
    options: &Options,
) -> Vec<Runner<'a>> {
    let Cluster { failing, suspects, cause, .. } = cluster;
    let is_own = |suspect: &&Suspect| {
        shard.is_none_or(|Shard { number, count }| {
            (suspect.file.path.len() + suspect.line as usize) % count == number - 1
        })
    };
    let own: Vec<_> = suspects.iter().filter(is_own).cloned().collect();
    let [leads, all] =
        [&own, suspects].map(|suspects| rewrite::leads(suspects, failing, options.at.as_ref()));
    let mut runners = Vec::new();
    let mut enter = |name, generator, share| {
        runners.extend(options.uses(name).then_some(Runner {
            generator,
            share,
            spent: Duration::ZERO,
            is_done: false,
        }));
    };
    let cause = cause.as_ref().filter(|cause| {
        options.at.as_ref().is_none_or(|at| cause.described.parts.iter().any(|part| part.file == at.file))
    });
    enter(GeneratorName::Regression, Box::new(Reverts::new(cause, &all)), 1.0);
    enter(GeneratorName::Template, Box::new(Templates::new(leads.clone(), all)), 2.0);
    enter(
        GeneratorName::Predicate,
        Box::new(Predicates::new(&own, failing, knowledge.adapter.as_ref(), options)),
        3.0,
    );
    if !options.without.contains(&Ablation::Model) {
        enter(GeneratorName::Retrieval, Box::new(Retrieval::new(leads, &knowledge.corpus)), 1.5);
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
        let Diagnosis { suite, change, clusters, took } = diagnosis;
        // Shards split the sites, never the clusters, which depend on what each had time to measure.
        let runners =
            clusters.iter().map(|cluster| runners(cluster, options.shard, knowledge, options)).collect();
        // Slow tests must not leave the search with nothing.
        let budget = Duration::from_secs(options.budget_seconds);
        let time_left = budget.saturating_sub(took).max(budget / 2);
        Self {
            suite,
            change,
            clusters,
            runners,
            knowledge,
            model,
            shortlist: Shortlist::default(),
            time_left,
        }
    }

    pub fn has_no_site(&self) -> bool {
        self.runners.iter().flatten().all(|runner| runner.generator.has_no_site())
    }

    pub fn search_and_confirm(&mut self, confirmer: &mut Confirmer, lab: &mut Lab) -> Result<()> {
        let mut rejected = 0;
        self.search(lab)?;
        while let Some(patch) = due_for_confirmation(lab).filter(|_| rejected < MAX_REJECTIONS) {
            lab.progress.stage(Stage::Confirm);
            match publish::confirm(confirmer, &patch, lab.progress, lab.cancel)? {
                Confirmation::Confirmed { .. } => {}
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
        let known = candidate.covering(&self.suite).len();
        let limit = Duration::from_secs(lab.options.test_timeout_seconds);
        lab.without_deadline(|lab| self.suite.require(&classes, limit, lab))?;
        if candidate.covering(&self.suite).len() > known {
            self.runners[cluster].iter_mut().for_each(|runner| runner.generator.reopen(candidate.place()));
        }
        self.offer(cluster, Vec::new(), lab)?;
        self.search(lab)
    }

    /// Each cluster gets an equal share of the time that is left.
    fn search(&mut self, lab: &mut Lab) -> Result<()> {
        let count = self.clusters.iter().filter(|cluster| !cluster.is_piece).count();
        for cluster in 0..count {
            let (started, share) = (Instant::now(), self.time_left / (count - cluster) as u32);
            if cluster == 0 || self.shortlist.best_for(&self.clusters[cluster]).is_none() {
                self.runners[cluster].iter_mut().for_each(|runner| runner.is_done = false);
                let doubt_ends = started + share.mul_f32(DOUBT_SHARE);
                self.pursue(cluster, doubt_ends, started + share.mul_f32(TOGETHER_SHARE), lab)?;
                if self.shortlist.best_for(&self.clusters[cluster]).is_none() && self.clusters.len() == count
                {
                    self.pursue_in_pieces(cluster, started + share, lab)?;
                }
                self.pursue(cluster, doubt_ends, started + share, lab)?;
            }
            self.time_left = self.time_left.saturating_sub(started.elapsed());
        }
        if let Some((cluster, twins)) = self.shortlist.twins_joined(&self.clusters[..count]) {
            self.offer(cluster, vec![twins], lab)?;
        }
        rank::show_values(&self.shortlist, &self.clusters, lab)
    }

    fn pursue(
        &mut self,
        cluster: usize,
        doubt_ends: Instant,
        deadline: Instant,
        lab: &mut Lab,
    ) -> Result<()> {
        lab.deadline = deadline;
        while lab.has_time() && self.step(cluster, Instant::now() < doubt_ends, lab)? {}
        Ok(())
    }

    /// Two faults may lie behind tests that run the same code. An edit for one test alone is
    /// easily wrong, so only edits that mend them all together are offered.
    fn pursue_in_pieces(&mut self, whole: usize, deadline: Instant, lab: &mut Lab) -> Result<()> {
        let (mut left, mut pieces) = (self.clusters[whole].failing.clone(), Vec::new());
        if left.iter().all(|test| test.label == left[0].label) {
            return Ok(());
        }
        while let Some(test) = left.first().filter(|_| pieces.len() < MAX_PIECES) {
            let piece = Cluster::new(vec![Arc::clone(test)], &self.suite, &self.change, lab)?;
            self.runners.push(runners(&piece, None, self.knowledge, lab.options));
            self.clusters.push(Cluster { is_piece: true, ..piece });
            let (now, index) = (Instant::now(), self.clusters.len() - 1);
            self.pursue(
                index,
                now,
                now + deadline.saturating_duration_since(now) / left.len().min(2) as u32,
                lab,
            )?;
            let Some((candidate, fixes)) = self.shortlist.screened_for(&self.clusters[index]) else {
                return Ok(());
            };
            left.retain(|test| !fixes.contains(&test.label));
            pieces.push(candidate.clone());
        }
        self.offer(
            whole,
            rank::joined(&pieces).filter(|_| left.is_empty()).into_iter().collect::<Vec<_>>(),
            lab,
        )
    }

    /// Says whether there is more to do.
    fn step(&mut self, index: usize, doubting: bool, lab: &mut Lab) -> Result<bool> {
        let cluster = &self.clusters[index];
        let wants_any = lab.options.first || cluster.is_piece;
        let counts = |best: &Best| !(doubting && best.is_doubtful) && (wants_any || !best.is_feeble);
        let case = Case {
            failing: &cluster.failing,
            expectation: &cluster.expectation,
            suite: &self.suite,
            change: &self.change,
            best: self.shortlist.best_for(cluster).filter(counts),
        };
        let owed = |runner: &&mut Runner| runner.spent.div_f32(runner.share);
        let has_had_enough =
            |runner: &Runner| case.best.is_some_and(|best| best.is_strong) && runner.spent > TIME_FOR_RIVALS;
        let due = self.runners[index]
            .iter_mut()
            .filter(|runner| !runner.is_done && !has_had_enough(runner))
            .min_by_key(owed);
        let Some(runner) = due.filter(|_| case.best.is_none() || !wants_any) else {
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
            let appraised =
                found.into_iter().filter_map(|candidate| rank::appraise(candidate, cluster, &self.change));
            self.offer(index, appraised.collect(), lab)?;
        }
        Ok(true)
    }

    fn offer(&mut self, cluster: usize, candidates: Vec<Candidate>, lab: &mut Lab) -> Result<()> {
        lab.progress.stage(Stage::Screen);
        self.shortlist.add(cluster, self.clusters[cluster].is_piece, candidates);
        lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))
    }
}

/// The best few, and then the best for each test that no confirmed patch mends.
fn due_for_confirmation(lab: &Lab) -> Option<OfferedPatch> {
    let Options { confirm, first, .. } = *lab.options;
    let patches = lab.progress.read(|repair| repair.patches.clone());
    let (confirmed, screened): (Vec<OfferedPatch>, Vec<_>) =
        patches.into_iter().partition(|patch| patch.status == PatchStatus::Confirmed);
    let is_unmended = |test: &String| confirmed.iter().all(|patch| !patch.fixes.contains(test));
    let is_due = |patch: &OfferedPatch| match first {
        true => confirmed.is_empty(),
        false => confirmed.len() < confirm || patch.fixes.iter().all(is_unmended),
    };
    screened.into_iter().find(is_due).filter(|_| confirm > 0)
}
