//! Putting a patch through the project's real build, in a worktree.
//!
//! A patch is confirmed when the build ran its exact commit, its target tests were seen to pass, and no test
//! that passed on the unpatched snapshot fails or is missing.

mod compare;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{Patch, Repair, SetAsideReason, TestOutcome, TestResult};
use aprd_git::Worktree;
use aprd_host::{Cancel, Folders};
use tempfile::TempDir;

use compare::{Shortfall, TargetState};

const TESTS_NAMED_IN_A_REASON: usize = 3;

/// The project's own build.
pub trait Build: Send + Sync {
    /// Runs the unit tests of `classes` in `worktree`, or with none every test, going on past failures.
    fn test(&self, worktree: &Path, classes: &[String], cancel: &Cancel) -> Result<BuildVerdict>;

    /// Limits later builds to the test tasks that the user ran. False if those are unknown, or it has done so.
    fn narrow(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug)]
pub struct BuildVerdict {
    pub results: Vec<TestResult>,
    /// False after a compile error, a crash or the time limit. Failing tests alone leave it true.
    pub completed: bool,
    /// The lines of output that explain why it did not complete.
    pub errors: String,
}

#[derive(Debug)]
pub(crate) enum Confirmation {
    Confirmed {
        passed: Vec<String>,
    },
    Rejected {
        reason: String,
        /// The tests that should have passed. One that did not run is listed as skipped.
        broken: Vec<TestResult>,
    },
    /// The unpatched snapshot does not build in a worktree, or its targets do not fail there.
    Unusable {
        reason: String,
    },
}

pub(crate) struct Confirmer<'a> {
    build: &'a dyn Build,
    root: PathBuf,
    snapshot: String,
    copy: Vec<String>,
    worktrees: PathBuf,
    worktree: Option<Worktree>,
    worktree_parent: Option<TempDir>,
    /// The snapshot's results in the run that started the repair.
    baseline: Option<Vec<TestResult>>,
    /// The snapshot's results in the worktree, built at most once. They overrule `baseline`, since a test
    /// may depend on something that only the user's checkout has.
    unpatched: Option<BuildVerdict>,
    known_flaky: Vec<String>,
}

impl<'a> Confirmer<'a> {
    pub(crate) fn new(
        folders: &Folders,
        repair: &Repair,
        worktree: Option<Worktree>,
        baseline: Option<Vec<TestResult>>,
        copy: &[String],
        build: &'a dyn Build,
    ) -> Self {
        let flaky = repair.set_aside.iter().filter(|aside| aside.reason == SetAsideReason::Flaky);
        Self {
            build,
            root: repair.project.clone(),
            snapshot: repair.snapshot.commit.clone(),
            copy: copy.to_vec(),
            worktrees: folders.project(&repair.project).join("worktrees"),
            worktree,
            worktree_parent: None,
            baseline,
            unpatched: None,
            known_flaky: flaky.map(|aside| aside.test.clone()).collect(),
        }
    }

    /// The targets are `patch.fixes`.
    pub(crate) fn confirm(&mut self, patch: &Patch, cancel: &Cancel) -> Result<Confirmation> {
        anyhow::ensure!(!patch.fixes.is_empty(), "patch {} names no test that it fixes", patch.id);
        if let Some(reason) = self.unpatched.as_ref().and_then(|known| why_unusable(known, &patch.fixes)) {
            return Ok(Confirmation::Unusable { reason });
        }
        let mut patched = self.build_commit(&patch.commit, &[], cancel)?;
        if let Some(settled) = self.settle_without_unpatched_build(&patched, &patch.fixes) {
            return Ok(settled);
        }

        let unpatched = self.unpatched(cancel)?;
        // Only when the unpatched code fails too, or a patch that breaks another module would get through.
        if !unpatched.completed && self.build.narrow() {
            self.unpatched = None;
            return self.confirm(patch, cancel);
        }
        if let Some(reason) = why_unusable(&unpatched, &patch.fixes) {
            return Ok(Confirmation::Unusable { reason });
        }
        let mut shortfalls = all_shortfalls(&unpatched.results, &patched.results, &patch.fixes);
        let deserves_another_run = patched.completed
            && !shortfalls.is_empty()
            && shortfalls.iter().all(|shortfall| self.looks_flaky(shortfall, &unpatched.results));
        if deserves_another_run {
            patched = self.build_commit(&patch.commit, &[], cancel)?;
            shortfalls = all_shortfalls(&unpatched.results, &patched.results, &patch.fixes);
        }
        Ok(if !patched.completed {
            let reason = format!("The build does not finish with it: {}", patched.errors.trim());
            let failures = shortfalls.into_iter().map(|shortfall| shortfall.result);
            Confirmation::Rejected {
                reason,
                broken: failures.filter(|result| result.outcome == TestOutcome::Failed).collect(),
            }
        } else if shortfalls.is_empty() {
            confirmed(&patched)
        } else {
            rejected(shortfalls)
        })
    }

    /// The verdict, where a build of the unpatched snapshot could not change it.
    fn settle_without_unpatched_build(
        &self,
        patched: &BuildVerdict,
        targets: &[String],
    ) -> Option<Confirmation> {
        if !patched.completed || self.unpatched.is_some() {
            return None;
        }
        let baseline = self.baseline.as_deref();
        let unmet = compare::unmet_targets(baseline.unwrap_or_default(), &patched.results, targets);
        if !unmet.is_empty() {
            // Under a class that is a target, a failure may be an old one that only a baseline can excuse.
            let is_plain = |unmet: &Shortfall| {
                unmet.result.outcome == TestOutcome::Failed && targets.contains(&unmet.result.id())
            };
            return unmet.iter().any(is_plain).then(|| rejected(unmet));
        }
        let is_proven = match baseline {
            Some(baseline) => {
                compare::regressions(baseline, &patched.results).is_empty()
                    && !compare::has_unknown_skip(baseline, &patched.results)
            }
            None => compare::can_hide_nothing(&patched.results),
        };
        is_proven.then(|| confirmed(patched))
    }

    fn looks_flaky(&self, shortfall: &Shortfall, unpatched: &[TestResult]) -> bool {
        let id = shortfall.result.id();
        let had = |results: &[TestResult], outcome| {
            results.iter().any(|seen| seen.outcome == outcome && seen.id() == id)
        };
        let baseline = self.baseline.as_deref().unwrap_or_default();
        !shortfall.is_target
            && shortfall.result.outcome == TestOutcome::Failed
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
            absent => {
                fs::create_dir_all(&self.worktrees)?;
                let parent = self.worktree_parent.insert(TempDir::new_in(&self.worktrees)?);
                // A build may take its project's name from its folder.
                let folder = parent.path().join(self.root.file_name().unwrap_or("project".as_ref()));
                absent.insert(Worktree::create(&self.root, &folder, commit, &self.copy)?)
            }
        };
        let verdict = self.build.test(worktree.path(), classes, cancel)?;
        // A build that was cut short says nothing about the code.
        cancel.check()?;
        Ok(verdict)
    }
}

impl BuildVerdict {
    pub(crate) fn fails(&self, target: &str) -> bool {
        self.completed && compare::target_state(&self.results, target) == TargetState::Failed
    }

    /// Whether it passes `targets` and all that `unpatched` passed.
    pub(crate) fn mends(&self, unpatched: &Self, targets: &[String]) -> bool {
        self.completed && all_shortfalls(&unpatched.results, &self.results, targets).is_empty()
    }
}

fn why_unusable(unpatched: &BuildVerdict, targets: &[String]) -> Option<String> {
    const ADVICE: &str = "If the build needs ignored files, list them under `copy` in aprd.toml.";
    if !unpatched.completed {
        return Some(format!(
            "The unpatched code does not build in a worktree. {ADVICE}\n{}",
            unpatched.errors.trim()
        ));
    }
    let states: Vec<_> =
        targets.iter().map(|target| compare::target_state(&unpatched.results, target)).collect();
    if let Some((target, _)) = targets.iter().zip(&states).find(|(_, state)| **state == TargetState::NotRun) {
        return Some(format!("The build does not run {target} in a worktree, even unpatched. {ADVICE}"));
    }
    (!states.contains(&TargetState::Failed)).then(|| {
        format!("{} passes in a worktree with no patch, so the build cannot confirm one.", targets[0])
    })
}

fn all_shortfalls(unpatched: &[TestResult], patched: &[TestResult], targets: &[String]) -> Vec<Shortfall> {
    let mut shortfalls = compare::unmet_targets(unpatched, patched, targets);
    let named: Vec<_> = shortfalls.iter().map(|shortfall| shortfall.result.id()).collect();
    let regressions = compare::regressions(unpatched, patched);
    shortfalls.extend(regressions.into_iter().filter(|shortfall| !named.contains(&shortfall.result.id())));
    shortfalls
}

fn confirmed(patched: &BuildVerdict) -> Confirmation {
    let passed = patched
        .results
        .iter()
        .filter(|result| result.outcome == TestOutcome::Passed)
        .map(TestResult::id)
        .collect();
    Confirmation::Confirmed { passed }
}

fn rejected(shortfalls: Vec<Shortfall>) -> Confirmation {
    let mut named: Vec<_> =
        shortfalls.iter().take(TESTS_NAMED_IN_A_REASON).map(Shortfall::to_string).collect();
    if shortfalls.len() > named.len() {
        named.push(format!("and {} more", shortfalls.len() - named.len()));
    }
    Confirmation::Rejected {
        reason: format!("In the real build, {}.", named.join(", ")),
        broken: shortfalls.into_iter().map(|shortfall| shortfall.result).collect(),
    }
}
