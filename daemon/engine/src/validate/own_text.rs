//! Checks the text that would be committed, against the tests that reach it and on varied inputs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::judge::ScreeningJob;
use super::validator::{Proposal, Selection};
use super::verdict::{Obstacle, Tally, Verdict};
use super::workers::WorkerValidator;
use super::{batch, reach};
use crate::behaviour::Behaviour;
use crate::deadline::Deadline;
use crate::patch::Patch;
use crate::suite::{Limits, Test, affordable, quickest};
use crate::workspace::{Compiled, Workspace};

/// Fewer covering tests than this for each worker are not worth sharing out.
const LEAST_SHARE: usize = 20;

impl WorkerValidator<'_> {
    /// What a patch does on varied inputs, whether or not the tests pass with it. The test classes that have not been
    /// measured yet get `allowance`. `None` if the tests do not compile with it.
    pub fn observe(&mut self, patch: Patch, allowance: Duration) -> Result<Option<Behaviour>> {
        let Workspace { sources, index, .. } = self.workspace;
        let compiled = batch::own_text(&patch, self.workspace, &|_| true)?;
        let (Compiled::Patch(compiled), Some(judge), Some(progress)) =
            (compiled, &mut self.behaviour, self.progress)
        else {
            return Ok(None);
        };
        self.suite.measure_users_of(&compiled.classes.classes, allowance, self.workspace, progress)?;
        let kept = reach::kept(&patch, sources);
        let line_ids =
            reach::all(&Proposal::of(patch, Selection::Failing), &compiled.classes, sources, index);
        let mut failing = self.all_failing.to_vec();
        failing.retain(|test| line_ids.iter().any(|id| test.count(*id) > 0));
        judge.observe(&compiled, &kept, &failing, &self.suite.reaching(&line_ids)).map(Some)
    }

    /// Each run gets a class loader of its own.
    pub(super) fn check_own_text(&mut self, proposal: &Proposal, failing: &[Arc<Test>]) -> Result<Verdict> {
        let Workspace { workers, sources, index, .. } = self.workspace;
        let patch = match batch::own_text(&proposal.patch, self.workspace, &|_| true)? {
            Compiled::Patch(patch) => patch,
            Compiled::Rejected(diagnostics) => return Ok(Verdict::DoesNotCompile(diagnostics)),
            Compiled::Skipped => return Ok(Verdict::NotRun(Obstacle::OutOfTime)),
        };
        let job = |failing: &[Arc<Test>], passing: &[Arc<Test>]| ScreeningJob {
            patch: patch.clone(),
            new_class_loader: true,
            failing: failing.to_vec(),
            passing: passing.to_vec(),
        };
        let judge = |jobs: &[ScreeningJob]| {
            workers.each(jobs, Deadline::NONE, |worker, job| job.judge(worker, Limits::Normal))
        };
        let classes_not_run = match (&proposal.tests, self.progress) {
            (Selection::Failing, _) => return job(failing, &[]).judge(&mut workers.plain(), Limits::Normal),
            (Selection::Reaching, Some(progress)) => self.suite.measure_users_of(
                &patch.classes.classes,
                self.allowance,
                self.workspace,
                progress,
            )?,
            _ => 0,
        };

        let line_ids = reach::all(proposal, &patch.classes, sources, index);
        let mut reaching = self.suite.reaching(&line_ids);
        let is_recompiled = |test: &Arc<Test>| {
            patch.classes.classes.iter().any(|class| class.name == test.baseline.name.class)
        };
        let recompiled: Vec<_> = self.suite.passing().into_iter().filter(is_recompiled).collect();
        reaching.retain(|test| !is_recompiled(test));
        reaching.extend(recompiled);
        let known = reaching.len();
        let covering = match proposal.tests {
            Selection::Reaching => quickest(reaching, self.allowance),
            _ => affordable(reaching),
        };
        let shares: Vec<ScreeningJob> = match covering.len().div_ceil(workers.size()) {
            0..LEAST_SHARE => vec![job(failing, &covering)],
            size => covering.chunks(size).map(|share| job(failing, share)).collect(),
        };
        if let Some(verdict) = judge(&shares)?.into_iter().flatten().find(|verdict| !verdict.passes()) {
            return Ok(verdict);
        }

        let is_other = |test: &&Arc<Test>| {
            (is_recompiled(test) || line_ids.iter().any(|id| test.count(*id) > 0))
                && !failing.iter().any(|own| Arc::ptr_eq(own, test))
        };
        let others: Vec<ScreeningJob> = self
            .all_failing
            .iter()
            .filter(is_other)
            .map(|test| job(std::slice::from_ref(test), &[]))
            .collect();
        let mut fixed: BTreeSet<String> = failing.iter().map(|test| test.label.clone()).collect();
        for verdict in judge(&others)? {
            if let Some(Verdict::Passes(tally)) = verdict {
                fixed.extend(tally.fixed);
            }
        }
        // An update of the tests leaves the code's behaviour as it is.
        let edits_code = !patch.classes.classes.iter().all(|class| class.test);
        let diverging =
            if edits_code && matches!(proposal.tests, Selection::Covering { counts_diverging: true }) {
                self.coverage_delta.count(
                    &patch,
                    &reach::nearest(proposal, sources),
                    &covering,
                    &mut workers.plain(),
                )?
            } else {
                None
            };
        let mut behaviour = None;
        if let (Selection::Covering { .. }, Some(judge), true) =
            (&proposal.tests, &mut self.behaviour, edits_code)
        {
            let (started, kept) = (Instant::now(), reach::kept(&proposal.patch, sources));
            behaviour = Some(Box::new(judge.observe(&patch, &kept, failing, &covering)?));
            self.count_judging(started);
        }
        let reaching = covering.iter().filter(|test| test.passes_in_isolation.get() != Some(&false)).count();
        let (ran, fixed) = (failing.len() + others.len() + reaching, fixed.into_iter().collect());
        Ok(Verdict::Passes(Tally {
            ran,
            not_run: known - reaching,
            notes: Vec::new(),
            fixed,
            reaching,
            diverging,
            classes_not_run,
            behaviour,
        }))
    }
}
