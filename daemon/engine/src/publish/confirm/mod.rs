//! Putting a patch through the project's real build, in a worktree.
//!
//! A patch is confirmed when the build, in a worktree, failed its target tests on the unpatched snapshot and passed
//! them on its exact commit, no test that passed fails or is missing, and the guard saw no new effect.

mod compare;
mod reach;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use aprd_api::{OfferedPatch, Options, Repair, SetAsideReason, TestOutcome, TestResult};
use aprd_git::{LocalFiles, Worktree};
use aprd_host::guard::{Attempt, explain};
use aprd_host::{Cancel, name_some};
use aprd_syntax::outermost;

use crate::denials;
use crate::suite::class_name;
use compare::{TargetState, UnmetTest};

const TESTS_NAMED_IN_A_REASON: usize = 3;
const COPY_ADVICE: &str = "If the build needs ignored files, list them under `copy` in aprd.toml.";

/// The project's own build.
pub trait Build: Send + Sync {
    /// A worktree of `commit` that nothing else uses. It may hold the outputs of an earlier job's build.
    fn worktree(&self, commit: &str, local_files: &LocalFiles) -> Result<Worktree>;

    /// Takes a worktree back, so that the next job's build can be incremental.
    fn keep(&self, _worktree: Worktree) {}

    /// Runs the unit tests of `classes` in `worktree`, or with none every test, under the guard and past failures.
    fn test(&self, worktree: &Path, classes: &[String], cancel: &Cancel) -> Result<BuildVerdict>;

    /// Limits later builds to the test tasks that the user ran. False if those are unknown, or it has done so.
    fn narrow(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, Default)]
pub struct BuildVerdict {
    pub results: Vec<TestResult>,
    /// False after a compile error, a crash or the time limit. Failing tests alone leave it true.
    pub completed: bool,
    /// The lines of output that explain why it did not complete.
    pub errors: String,
    /// What the guard denied.
    pub attempts: Vec<Attempt>,
    /// Sentences on the tests that the build left out.
    pub omissions: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Confirmation {
    Confirmed {
        passed: Vec<String>,
        /// Sentences on the tests that had no say.
        omissions: Vec<String>,
    },
    Rejected {
        reason: String,
        /// The tests that should have passed. One that did not run is listed as skipped.
        broken: Vec<TestResult>,
    },
    /// The build in a worktree cannot judge the patch.
    Unusable {
        reason: String,
        /// The targets pass there without it.
        is_needless: bool,
    },
}

pub(crate) struct Confirmer<'a> {
    build: &'a dyn Build,
    snapshot: String,
    allow: Vec<String>,
    local_files: LocalFiles,
    worktree: Option<Worktree>,
    /// The workers may still read from these.
    abandoned: Vec<Worktree>,
    /// The snapshot's results in the run that started the repair.
    baseline: Option<Vec<TestResult>>,
    /// Without one, what that run did show in full, as when Maven stops at the first module that fails.
    partial_baseline: &'a [TestResult],
    /// The snapshot's results in the worktree, built at most once. They overrule `baseline`, since a test
    /// may depend on something that only the user's checkout has.
    unpatched: Option<BuildVerdict>,
    /// The targets that have failed on the snapshot in a worktree. The user's own build may have run other code.
    seen_failing: HashSet<String>,
    known_flaky: Vec<String>,
    /// By commit, the verdicts that nobody has asked for yet.
    early: HashMap<String, Confirmation>,
}

impl<'a> Confirmer<'a> {
    /// A `worktree` is one in which the build has shown the repair's failures.
    pub(crate) fn new(
        repair: &Repair,
        worktree: Option<Worktree>,
        baseline: Option<Vec<TestResult>>,
        options: &Options,
        local_files: &LocalFiles,
        build: &'a dyn Build,
    ) -> Self {
        let flaky = repair.set_aside.iter().filter(|aside| aside.reason == SetAsideReason::Flaky);
        Self {
            build,
            snapshot: repair.snapshot.commit.clone(),
            allow: options.allow.clone(),
            local_files: local_files.clone(),
            seen_failing: repair.failing_tests.iter().filter(|_| worktree.is_some()).cloned().collect(),
            worktree,
            abandoned: Vec::new(),
            baseline,
            partial_baseline: &[],
            unpatched: None,
            known_flaky: flaky.map(|aside| aside.test.clone()).collect(),
            early: HashMap::new(),
        }
    }

    pub(crate) fn with_partial_baseline(mut self, results: &'a [TestResult]) -> Self {
        self.partial_baseline = results;
        self
    }

    /// Does the work of `confirm` now, and keeps the verdict for it.
    pub(super) fn confirm_early(&mut self, patch: &OfferedPatch, cancel: &Cancel) -> Result<()> {
        let confirmation = self.confirm(patch, cancel)?;
        self.early.insert(patch.commit.clone(), confirmation);
        Ok(())
    }

    /// A build that was stopped may have left half of a file, so the next one starts afresh.
    pub(super) fn abandon_worktree(&mut self) {
        self.abandoned.extend(self.worktree.take());
    }

    pub(super) fn has_early_verdict(&self, patch: &OfferedPatch) -> bool {
        self.early.contains_key(&patch.commit)
    }

    /// The commits that will be confirmed without another build.
    pub(super) fn passed_early(&self) -> Vec<String> {
        let passed = self.early.iter().filter(|(_, it)| matches!(it, Confirmation::Confirmed { .. }));
        passed.map(|(commit, _)| commit.clone()).collect()
    }

    /// The targets are `patch.fixes`.
    pub(crate) fn confirm(&mut self, patch: &OfferedPatch, cancel: &Cancel) -> Result<Confirmation> {
        anyhow::ensure!(!patch.fixes.is_empty(), "patch {} names no test that it fixes", patch.id);
        if let Some(confirmation) = self.early.remove(&patch.commit) {
            return Ok(confirmation);
        }
        if let Some(unusable) =
            self.unpatched.as_ref().and_then(|known| unusable(known, &patch.fixes, &self.allow))
        {
            return Ok(unusable);
        }
        let mut patched = self.build_patch(patch, cancel)?;
        match self.settle_without_unpatched_build(&patched, &patch.fixes) {
            Some(Confirmation::Confirmed { .. }) if !self.fail_unpatched(&patch.fixes, cancel)? => {}
            Some(settled) => return Ok(settled),
            None => {}
        }

        let unpatched = self.unpatched(cancel)?;
        // Only when the unpatched code fails too, or a patch that breaks another module would get through.
        if !unpatched.completed && self.build.narrow() {
            self.unpatched = None;
            return self.confirm(patch, cancel);
        }
        if let Some(unusable) = unusable(&unpatched, &patch.fixes, &self.allow) {
            return Ok(unusable);
        }
        let mut unmet_tests = all_unmet_tests(&unpatched.results, &patched.results, &patch.fixes);
        let deserves_another_run = patched.completed
            && !unmet_tests.is_empty()
            && unmet_tests.iter().all(|unmet| self.looks_flaky(unmet, &unpatched.results));
        if deserves_another_run {
            patched = self.build_patch(patch, cancel)?;
            unmet_tests = all_unmet_tests(&unpatched.results, &patched.results, &patch.fixes);
        }
        let escapes = patched.effects_beyond(&unpatched);
        Ok(if !escapes.is_empty() {
            let tried = explain(escapes, &[]).0;
            let reason = format!("In the real build it tried to {tried}, which the unpatched code does not.");
            Confirmation::Rejected { reason, broken: Vec::new() }
        } else if !patched.completed {
            let reason = format!("The build does not finish with it: {}", patched.errors.trim());
            let failures = unmet_tests.into_iter().map(|unmet| unmet.result);
            Confirmation::Rejected {
                reason,
                broken: failures.filter(|result| result.outcome == TestOutcome::Failed).collect(),
            }
        } else if unmet_tests.is_empty() {
            self.unless_blocked(patch, &patched, &unpatched)
        } else {
            rejected(unmet_tests)
        })
    }

    /// Whether a build of their classes alone shows that the targets fail on the snapshot.
    pub(super) fn fail_unpatched(&mut self, targets: &[String], cancel: &Cancel) -> Result<bool> {
        if !targets.iter().all(|target| self.seen_failing.contains(target)) {
            let class = |target: &String| {
                outermost(class_name(target.split('#').next().unwrap_or(target))).to_owned()
            };
            let classes: Vec<String> =
                targets.iter().map(class).collect::<BTreeSet<_>>().into_iter().collect();
            let unpatched = self.build_commit(&self.snapshot.clone(), &classes, cancel)?;
            self.seen_failing.extend(targets.iter().filter(|target| unpatched.fails(target)).cloned());
        }
        Ok(targets.iter().all(|target| self.seen_failing.contains(target)))
    }

    /// A test that the guard keeps from passing cannot vouch for the patch, which matters if it may run it.
    fn unless_blocked(
        &self,
        patch: &OfferedPatch,
        patched: &BuildVerdict,
        unpatched: &BuildVerdict,
    ) -> Confirmation {
        let lost: Vec<TestResult> = match &self.baseline {
            Some(baseline) => {
                compare::regressions(baseline, &unpatched.results).into_iter().map(|it| it.result).collect()
            }
            None => {
                unpatched.results.iter().filter(|it| it.outcome != TestOutcome::Passed).cloned().collect()
            }
        };
        let has_passed =
            |test: &TestResult| compare::target_state(&patched.results, &test.id()) == TargetState::Passed;
        let (blocked, others): (Vec<&TestResult>, Vec<_>) = lost
            .iter()
            .filter(|test| !has_passed(test))
            .partition(|test| !unpatched.attempts_of(test).is_empty());
        let needs = |tests: &[&TestResult]| {
            let names: Vec<String> = tests.iter().map(|test| test.id()).collect();
            denials::needs(&names, tests.iter().flat_map(|test| unpatched.attempts_of(test)), &self.allow)
        };
        let files: Vec<&str> =
            patch.also_at.iter().map(|at| at.file.as_str()).chain([patch.file.as_str()]).collect();
        let mut concerned = blocked.clone();
        if let Some(worktree) = self.worktree.as_ref().filter(|_| !blocked.is_empty()) {
            let sources = reach::SourcesByName::below(worktree.path());
            concerned.retain(|test| sources.may_reach(outermost(class_name(&test.class)), &files));
        }
        if !concerned.is_empty() {
            let rest =
                "Until then no patch that they may run is confirmed, unless `ignore_tests` lists them.";
            return Confirmation::Unusable {
                reason: format!("{} {rest}", needs(&concerned)),
                is_needless: false,
            };
        }
        let mut omissions = patched.omissions.clone();
        if !blocked.is_empty() {
            omissions.push(format!("{} They do not refer to the patched code.", needs(&blocked)));
        }
        if !others.is_empty() && self.baseline.is_some() {
            let named = name_some(others.iter().map(|test| test.id()), 1);
            omissions.push(format!("{named} passed in your build, and in a worktree not even unpatched."));
        }
        confirmed(patched, omissions)
    }

    /// The verdict, where a build of the unpatched snapshot could not change it.
    fn settle_without_unpatched_build(
        &self,
        patched: &BuildVerdict,
        targets: &[String],
    ) -> Option<Confirmation> {
        if !patched.completed || !patched.attempts.is_empty() || self.unpatched.is_some() {
            return None;
        }
        let baseline = self.baseline.as_deref();
        let unmet = compare::unmet_targets(baseline.unwrap_or_default(), &patched.results, targets);
        if !unmet.is_empty() {
            // Under a class that is a target, a failure may be an old one that only a baseline can excuse.
            let is_plain = |unmet: &UnmetTest| {
                unmet.result.outcome == TestOutcome::Failed && targets.contains(&unmet.result.id())
            };
            return unmet.iter().any(is_plain).then(|| rejected(unmet));
        }
        let is_proven = match baseline {
            Some(baseline) => compare::loses_nothing(baseline, &patched.results),
            None => {
                let classes: HashSet<&String> = self.partial_baseline.iter().map(|it| &it.class).collect();
                let (known, others): (Vec<_>, Vec<_>) =
                    patched.results.iter().cloned().partition(|it| classes.contains(&it.class));
                compare::loses_nothing(self.partial_baseline, &known) && compare::can_hide_nothing(&others)
            }
        };
        is_proven.then(|| confirmed(patched, patched.omissions.clone()))
    }

    fn looks_flaky(&self, unmet: &UnmetTest, unpatched: &[TestResult]) -> bool {
        let id = unmet.result.id();
        let had = |results: &[TestResult], outcome| {
            results.iter().any(|seen| seen.outcome == outcome && seen.id() == id)
        };
        let baseline = self.baseline.as_deref().unwrap_or_default();
        !unmet.is_target
            && unmet.result.outcome == TestOutcome::Failed
            && (self.known_flaky.contains(&id)
                || had(unpatched, TestOutcome::Flaky)
                || had(baseline, TestOutcome::Flaky)
                // It failed there and passed in the worktree, on the same code.
                || (had(baseline, TestOutcome::Failed) && !had(unpatched, TestOutcome::Failed)))
    }

    fn unpatched(&mut self, cancel: &Cancel) -> Result<BuildVerdict> {
        if let Some(known) = &self.unpatched {
            return Ok(known.clone());
        }
        let verdict = self.build_commit(&self.snapshot.clone(), &[], cancel)?;
        Ok(self.unpatched.insert(verdict).clone())
    }

    fn build_patch(&mut self, patch: &OfferedPatch, cancel: &Cancel) -> Result<BuildVerdict> {
        let mut verdict = self.build_commit(&patch.commit, &[], cancel)?;
        compare::restore_names(&mut verdict.results, patch);
        Ok(verdict)
    }

    pub(crate) fn build_commit(
        &mut self,
        commit: &str,
        classes: &[String],
        cancel: &Cancel,
    ) -> Result<BuildVerdict> {
        cancel.check()?;
        let worktree = match &mut self.worktree {
            Some(worktree) => {
                worktree.switch_to(commit)?;
                worktree
            }
            absent => absent.insert(self.build.worktree(commit, &self.local_files)?),
        };
        let started = Instant::now();
        let verdict = self.build.test(worktree.path(), classes, cancel)?;
        tracing::debug!(commit, ?classes, took = ?started.elapsed(), "built");
        // A build that was cut short says nothing about the code.
        cancel.check()?;
        Ok(verdict)
    }
}

impl Drop for Confirmer<'_> {
    fn drop(&mut self) {
        if let Some(worktree) = self.worktree.take() {
            self.build.keep(worktree);
        }
    }
}

impl BuildVerdict {
    pub(crate) fn fails(&self, target: &str) -> bool {
        self.completed && compare::target_state(&self.results, target) == TargetState::Failed
    }

    /// Whether it passes `targets` and all that `unpatched` passed, with no new effect.
    pub(crate) fn fixes(&self, unpatched: &Self, targets: &[String]) -> bool {
        self.completed
            && all_unmet_tests(&unpatched.results, &self.results, targets).is_empty()
            && self.effects_beyond(unpatched).is_empty()
    }

    /// For a build of the unpatched code that did not complete.
    pub(crate) fn why_unbuilt(&self, allow: &[String]) -> String {
        let advice = if self.attempts.is_empty() {
            COPY_ADVICE.to_owned()
        } else {
            denials::needs(&["It".to_owned()], &self.attempts, allow)
        };
        format!("The unpatched code does not build in a worktree. {advice}\n{}", self.errors.trim())
    }

    pub(crate) fn attempts_of(&self, test: &TestResult) -> Vec<&Attempt> {
        fn parts(result: &TestResult) -> (&str, &str) {
            (&result.class, result.name.split(['(', '[', '{']).next().unwrap_or_default())
        }
        if self.attempts.is_empty() {
            return Vec::new();
        }
        denials::made_by(parts(test), &self.attempts, &self.results.iter().map(parts).collect::<Vec<_>>())
    }

    fn effects_beyond(&self, unpatched: &Self) -> Vec<&Attempt> {
        let known: HashSet<String> = unpatched.attempts.iter().map(Attempt::effect).collect();
        self.attempts.iter().filter(|attempt| !known.contains(&attempt.effect())).collect()
    }
}

fn unusable(unpatched: &BuildVerdict, targets: &[String], allow: &[String]) -> Option<Confirmation> {
    let in_state =
        |state| targets.iter().find(|target| compare::target_state(&unpatched.results, target) == state);
    let (reason, is_needless) = if !unpatched.completed {
        (unpatched.why_unbuilt(allow), false)
    } else if let Some(target) = in_state(TargetState::NotRun) {
        (format!("The build does not run {target} in a worktree, even unpatched. {COPY_ADVICE}"), false)
    } else if in_state(TargetState::Failed).is_none() {
        (format!("{} passes in a worktree with no patch, so it needs none.", targets[0]), true)
    } else {
        return None;
    };
    Some(Confirmation::Unusable { reason, is_needless })
}

fn all_unmet_tests(unpatched: &[TestResult], patched: &[TestResult], targets: &[String]) -> Vec<UnmetTest> {
    let mut unmet_tests = compare::unmet_targets(unpatched, patched, targets);
    let named: Vec<_> = unmet_tests.iter().map(|unmet| unmet.result.id()).collect();
    let regressions = compare::regressions(unpatched, patched);
    unmet_tests.extend(regressions.into_iter().filter(|unmet| !named.contains(&unmet.result.id())));
    unmet_tests
}

fn confirmed(patched: &BuildVerdict, omissions: Vec<String>) -> Confirmation {
    let passed = patched
        .results
        .iter()
        .filter(|result| result.outcome == TestOutcome::Passed)
        .map(TestResult::id)
        .collect();
    Confirmation::Confirmed { passed, omissions }
}

fn rejected(unmet_tests: Vec<UnmetTest>) -> Confirmation {
    Confirmation::Rejected {
        reason: format!("In the real build, {}.", name_some(&unmet_tests, TESTS_NAMED_IN_A_REASON)),
        broken: unmet_tests.into_iter().map(|unmet| unmet.result).collect(),
    }
}
