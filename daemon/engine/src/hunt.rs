//! Searches for each group's patches and has the best confirmed, learning from those turned down.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, Options, Stage, TestResult};
use aprd_models::LanguageModel;

use crate::confirm::{Confirmation, Confirmer};
use crate::diagnose::Diagnosis;
use crate::generator::Case;
use crate::lab::Lab;
use crate::locate;
use crate::predicate::Predicates;
use crate::publish::{self, Shortlist};
use crate::search::Search;
use crate::suite::{Suite, Test, class_name};

/// The real build may turn down this many patches before the repair gives up.
const MAX_REJECTIONS: usize = 4;
const MAX_CLASSES_LEARNT: usize = 6;

/// The search for every cluster's patches, within one budget.
pub(crate) struct Hunt<'a> {
    suite: Suite,
    clusters: Vec<Vec<Arc<Test>>>,
    searches: Vec<Search>,
    generator: Predicates<'a>,
    shortlist: Shortlist,
    time_left: Duration,
}

impl<'a> Hunt<'a> {
    pub fn new(
        diagnosis: Diagnosis,
        budget: Duration,
        model: &'a mut dyn LanguageModel,
        options: &Options,
    ) -> Self {
        let Diagnosis { suite, clusters, suspects, took } = diagnosis;
        let searches = clusters
            .iter()
            .zip(&suspects)
            .map(|(cluster, suspects)| Search::new(locate::leads(suspects, cluster, options.at.as_ref())))
            .collect();
        // Slow tests must not leave the search with nothing.
        let time_left = budget.saturating_sub(took).max(budget / 2);
        Self {
            suite,
            clusters,
            searches,
            generator: Predicates::new(model),
            shortlist: Shortlist::default(),
            time_left,
        }
    }

    pub fn has_no_site(&self) -> bool {
        self.searches.iter().all(Search::is_empty)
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
        let known = self.suite.covering(candidate.lead.slot).len();
        let limit = Duration::from_secs(lab.options.test_timeout_seconds);
        lab.without_deadline(|lab| self.suite.require(&classes, limit, lab))?;
        if self.suite.covering(candidate.lead.slot).len() > known {
            self.searches[cluster].reopen(&candidate.lead);
        }
        lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        self.search(lab)
    }

    /// Each cluster gets an equal share of the time that is left.
    fn search(&mut self, lab: &mut Lab) -> Result<()> {
        for cluster in 0..self.clusters.len() {
            let started = Instant::now();
            lab.deadline = started + self.time_left / (self.clusters.len() - cluster) as u32;
            let mended_by_another = cluster > 0 && self.shortlist.mends(&self.clusters[cluster]);
            while lab.has_time() && !mended_by_another && self.step(cluster, lab)? {}
            self.time_left = self.time_left.saturating_sub(started.elapsed());
        }
        Ok(())
    }

    /// Says whether there is more to do.
    fn step(&mut self, cluster: usize, lab: &mut Lab) -> Result<bool> {
        let case = Case { failing: &self.clusters[cluster], suite: &self.suite };
        let has_patch = self.shortlist.mends(case.failing);
        if has_patch && lab.options.first {
            return Ok(false);
        }
        let Some(candidates) = self.searches[cluster].advance(&mut self.generator, has_patch, case, lab)?
        else {
            return Ok(false);
        };
        let (candidates_so_far, executed) =
            lab.progress.read(|repair| (repair.stats.candidates, repair.stats.executed));
        lab.progress.emit(Event::SearchAdvanced { candidates: candidates_so_far, executed });
        if !candidates.is_empty() {
            lab.progress.stage(Stage::Screen);
            self.shortlist.add(cluster, candidates);
            lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        }
        Ok(true)
    }
}
