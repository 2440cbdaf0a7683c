//! The validator that runs tests in a workspace's warm workers.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_host::join;
use aprd_syntax::FileEdit;

use super::judge::{ScreeningJob, TimeoutBudget, judge_all};
use super::log::VerdictLog;
use super::validator::{Proposal, Selection, Validator};
use super::verdict::{Obstacle, Verdict};
use super::{batch, reach};
use crate::deadline::Deadline;
use crate::observe::{BehaviourJudge, CoverageDelta};
use crate::progress::Progress;
use crate::suite::{Suite, Test, quickest};
use crate::workspace::{Compiled, Variant, Workspace};

/// Only the patches that get a branch pay for the rest of the covering tests.
const QUICK_TESTS_TIME: Duration = Duration::from_millis(200);

pub(crate) struct WorkerValidator<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) suite: &'a Suite,
    /// Of all groups.
    pub(super) all_failing: &'a [Arc<Test>],
    pub(super) progress: Option<&'a Progress<'a>>,
    log: Option<VerdictLog<'a>>,
    pub(super) coverage_delta: CoverageDelta,
    pub(super) behaviour: Option<BehaviourJudge<'a>>,
    /// For measuring and running all the tests that reach a patch.
    pub(super) allowance: Duration,
    static_variables: HashMap<String, Vec<String>>,
    /// The last batch's survivors, so that proposing them again with more tests costs only those tests.
    survivors: HashMap<(String, Vec<Variant>), ScreeningJob>,
}

impl<'a> WorkerValidator<'a> {
    pub fn new(workspace: &'a Workspace, suite: &'a Suite, all_failing: &'a [Arc<Test>]) -> Self {
        let (progress, log, coverage_delta, static_variables, survivors) = Default::default();
        Self {
            workspace,
            suite,
            all_failing,
            progress,
            log,
            coverage_delta,
            behaviour: None,
            allowance: Duration::ZERO,
            static_variables,
            survivors,
        }
    }

    /// Has patches judged on varied inputs too.
    pub fn observing(self, judge: BehaviourJudge<'a>) -> Self {
        Self { behaviour: Some(judge), ..self }
    }

    /// Gives [`Selection::Reaching`] its time.
    pub fn allowing(self, allowance: Duration) -> Self {
        Self { allowance, ..self }
    }

    /// Has each screened patch counted, and logged if there is a log.
    pub fn reporting_to(self, progress: &'a Progress<'a>, log: Option<VerdictLog<'a>>) -> Self {
        Self { progress: Some(progress), log, ..self }
    }

    /// Screens the proposals at these indices as one batch.
    fn screen(
        &mut self,
        proposals: &[Proposal],
        indices: Vec<usize>,
        failing: &[Arc<Test>],
        deadline: Deadline,
        verdicts: &mut [Verdict],
    ) -> Result<()> {
        let workspace = self.workspace;
        let (mut earlier, mut again) = (std::mem::take(&mut self.survivors), Vec::new());
        let (mut switched, mut alone) = (Vec::new(), Vec::new());
        for index in indices {
            let Some(key) = switched_form(&proposals[index]) else {
                alone.push(index);
                continue;
            };
            match earlier.remove(&key).filter(|job| is_same(&job.failing, failing)) {
                Some(job) => again.push((index, Compiled::Patch(job.patch))),
                None => switched.push(index),
            }
        }
        let budget = TimeoutBudget::default();
        let judge = |jobs: &[(usize, ScreeningJob)]| {
            judge_all(
                &jobs.iter().map(|(_, job)| job).collect::<Vec<_>>(),
                &budget,
                &workspace.workers,
                deadline,
            )
        };
        let again = self.jobs(proposals, again, &[], verdicts);
        for ((index, _), verdict) in again.iter().zip(judge(&again)?) {
            verdicts[*index] = verdict;
        }

        let switched = batch::behind_the_switch(proposals, &switched, &workspace.compiler, deadline)?;
        let mut jobs = self.jobs(proposals, switched, failing, verdicts);
        // The workers run the schemata while javac goes on with the others.
        let (judged, alone) = thread::scope(|scope| {
            let judging = scope.spawn(|| judge(&jobs));
            let alone = batch::one_by_one(proposals, &alone, failing, workspace, deadline);
            (join(judging), alone)
        });
        let (mut judged, alone) = (judged?, self.jobs(proposals, alone?, failing, verdicts));
        judged.extend(judge(&alone)?);
        jobs.extend(alone);

        let run = jobs.iter().zip(&judged).filter(|(_, verdict)| verdict.was_run());
        self.report(
            &run.map(|((index, job), verdict)| (&proposals[*index], job, verdict)).collect::<Vec<_>>(),
        )?;
        for ((index, job), mut verdict) in jobs.into_iter().zip(judged) {
            if let Some(judge) =
                self.behaviour.as_ref().filter(|_| verdict.passes() && !deadline.has_passed())
            {
                let started = Instant::now();
                verdict = judge.repeated_damage(&job.patch, failing)?.map_or(verdict, Verdict::Damages);
                self.count_judging(started);
            }
            if verdict.passes() {
                self.survivors.extend(switched_form(&proposals[index]).map(|key| (key, job)));
            }
            verdicts[index] = verdict;
        }
        Ok(())
    }

    /// A job for each that has compiled. Those that javac has rejected get their verdict.
    fn jobs(
        &mut self,
        proposals: &[Proposal],
        compiled: Vec<(usize, Compiled)>,
        failing: &[Arc<Test>],
        verdicts: &mut [Verdict],
    ) -> Vec<(usize, ScreeningJob)> {
        let (mut jobs, mut quick) = (Vec::new(), HashMap::new());
        for (index, compiled) in compiled {
            let proposal = &proposals[index];
            let patch = match compiled {
                Compiled::Patch(patch) => patch,
                Compiled::Rejected(diagnostics) => {
                    verdicts[index] = Verdict::DoesNotCompile(diagnostics);
                    continue;
                }
                Compiled::Skipped => continue,
            };
            let passing = match &proposal.tests {
                Selection::These(tests) => tests.clone(),
                _ => quick
                    .entry(reach::nearest(proposal, &self.workspace.sources))
                    .or_insert_with_key(|line_ids| quickest(self.suite.covering(line_ids), QUICK_TESTS_TIME))
                    .clone(),
            };
            let new_class_loader = self.depends_on_static_state(proposal);
            jobs.push((index, ScreeningJob { patch, new_class_loader, failing: failing.to_vec(), passing }));
        }
        jobs
    }

    fn depends_on_static_state(&mut self, proposal: &Proposal) -> bool {
        let mut touches = |edit: &FileEdit| {
            let names = self.static_variables.entry(edit.file.path.clone());
            let names = names
                .or_insert_with(|| edit.file.static_variables().into_iter().map(str::to_owned).collect());
            reach::touches_static_state(edit, names)
        };
        proposal.locations.is_empty()
            || proposal.locations.iter().any(|location| location.runs_in_static_init)
            || proposal.patch.edits.iter().any(&mut touches)
    }

    pub(super) fn count_judging(&self, since: Instant) {
        if let Some(progress) = self.progress {
            progress.count(|stats| stats.judging_ms += since.elapsed().as_millis() as u64);
        }
    }

    fn report(&self, screened: &[(&Proposal, &ScreeningJob, &Verdict)]) -> Result<()> {
        if let Some(progress) = self.progress {
            progress.count(|stats| stats.executed += screened.len() as u64);
        }
        self.log.as_ref().map_or(Ok(()), |log| log.append(screened))
    }
}

impl Validator for WorkerValidator<'_> {
    fn check(
        &mut self,
        proposals: &[Proposal],
        failing: &[Arc<Test>],
        deadline: Deadline,
    ) -> Result<Vec<Verdict>> {
        let (mut verdicts, mut batch) =
            (vec![Verdict::NotRun(Obstacle::OutOfTime); proposals.len()], Vec::new());
        for (index, proposal) in proposals.iter().enumerate().take_while(|_| !deadline.has_passed()) {
            match &proposal.tests {
                Selection::These(_) | Selection::Quick => batch.push(index),
                Selection::Reaching => {
                    let started = Instant::now();
                    verdicts[index] = self.check_own_text(proposal, failing)?;
                    self.count_judging(started);
                }
                Selection::Failing | Selection::Covering { .. } => {
                    verdicts[index] = self.check_own_text(proposal, failing)?
                }
                Selection::Affected(tests) => {
                    verdicts[index] = tests.check(&proposal.patch, self.workspace, self.suite)?
                }
            }
        }
        if !batch.is_empty() {
            self.screen(proposals, batch, failing, deadline, &mut verdicts)?;
        }
        Ok(verdicts)
    }
}

/// Its file and its variants, if it can go behind the switch.
fn switched_form(proposal: &Proposal) -> Option<(String, Vec<Variant>)> {
    let [only] = &proposal.patch.edits[..] else { return None };
    Some((only.file.path.clone(), proposal.variants.clone()?))
}

fn is_same(one: &[Arc<Test>], other: &[Arc<Test>]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| Arc::ptr_eq(one, other))
}
