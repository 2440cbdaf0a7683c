//! Screens through the build tool, for a failure that the build shows and the workers do not.
//!
//! Each candidate costs a build, so only the likeliest edits are tried.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{SetAsideReason, Stage, TestResult};
use aprd_syntax::outermost;

use crate::candidate::{Candidate, Feature};
use crate::deadline::Deadline;
use crate::denials;
use crate::generate::Generators;
use crate::localize::{Localizer, announce, top_lines};
use crate::patch::SuspiciousLine;
use crate::publish::{BuildVerdict, Confirmation, Confirmer, Publisher, commit};
use crate::rank::{CandidateId, Offer, Outlet, WITHOUT_RIVALS, appraise, log_odds, probability, score};
use crate::reproduce::{Reproducer, is_same_failure};
use crate::suite::classes_behind;
use crate::validate::{Proposal, Selection, Tally, Validator, WorkerValidator};
use crate::workspace::BuildDescription;

/// The score of a line of the user's change, which is the best clue where coverage says little.
const CHANGED_LINE: f64 = 0.9;

pub(crate) struct BuildSearch<'a, 'p> {
    pub reproducer: Reproducer<'a>,
    pub localizer: Localizer<'a>,
    pub generators: Generators<'a>,
    pub publisher: &'a mut Publisher<'p>,
    pub confirmer: &'a mut Confirmer<'p>,
}

impl BuildSearch<'_, '_> {
    /// Returns false if the build does not show the failure in a worktree either.
    pub fn run(
        mut self,
        mut targets: Vec<TestResult>,
        set_aside: &mut BTreeMap<String, SetAsideReason>,
    ) -> Result<bool> {
        let (Localizer { workspace, suite, options, progress, .. }, cancel) =
            (self.localizer, self.generators.tools.cancel);
        let BuildDescription { project, snapshot, .. } = &*workspace.description;
        targets.retain(|target| set_aside.get(&target.id()) != Some(&SetAsideReason::NeedsAccess));
        let classes = targets.iter().flat_map(|target| classes_behind(&target.class, &workspace.index));
        let classes: BTreeSet<String> = classes.map(|class| outermost(&class).to_owned()).collect();
        let classes: Vec<String> = classes.into_iter().collect();
        let unpatched = self.reproduce(&mut targets, &classes, set_aside)?;
        let fixed: Vec<String> = targets.iter().map(TestResult::id).collect();
        if fixed.is_empty() {
            return Ok(false);
        }
        for test in &fixed {
            set_aside.remove(test);
            progress.set_aside(test, None);
        }
        self.publisher.set_aside(set_aside.keys().cloned());
        progress.note(
            "The failure shows in the build but not in aprd's own test JVM, so each candidate goes through the build \
             tool. That is much slower: only a few small edits fit in the budget.",
        );

        let deadline = Deadline::after(Duration::from_secs(options.budget_seconds));
        let (mut validator, tally) =
            (WorkerValidator::new(workspace, suite, &[]), Tally { fixed, ..Tally::default() });
        let (candidates, mut guesses) = (self.candidates(&targets)?, 0);
        for (number, candidate) in candidates.iter().enumerate() {
            progress.stage(Stage::Screen);
            // With no test to run, this only compiles it.
            if !validator
                .check_one(Proposal::of(candidate.patch.clone(), Selection::Failing), &[], deadline)?
                .passes()
            {
                continue;
            }
            let commit = commit(&candidate.patch, project, snapshot, "Try a candidate")?.commit;
            let fixes =
                self.confirmer.build_commit(&commit, &classes, cancel)?.fixes(&unpatched, &tally.fixed);
            progress.count(|stats| stats.executed += 1);
            progress.search_advanced();
            if !fixes {
                continue;
            }
            let log_odds = log_odds(&candidate.features.clone().with(Feature::Unobserved, true));
            let probability = probability(log_odds, [log_odds]).min(WITHOUT_RIVALS);
            let offer = Offer { id: CandidateId(number), candidate, tally: &tally, log_odds, probability };
            if probability < options.min_probability || candidate.is_nonsense {
                self.publisher.add_guess(&offer, false)?;
                guesses += 1;
                if guesses < options.patches {
                    continue;
                }
                break;
            }
            self.publisher.show_only(&[offer])?;
            let Some(patch) = self.publisher.due_for_confirmation(options) else { break };
            progress.stage(Stage::Confirm);
            if !matches!(
                self.publisher.confirm(&patch, self.confirmer, cancel)?,
                Confirmation::Rejected { .. }
            ) {
                break;
            }
        }
        Ok(true)
    }

    /// Keeps the targets that fail twice in a build of the snapshot, and returns the first of those builds.
    fn reproduce(
        &mut self,
        targets: &mut Vec<TestResult>,
        classes: &[String],
        set_aside: &mut BTreeMap<String, SetAsideReason>,
    ) -> Result<BuildVerdict> {
        let (Localizer { workspace, options, progress, .. }, cancel) =
            (self.localizer, self.generators.tools.cancel);
        let snapshot = &workspace.description.snapshot.commit;
        let unpatched = self.confirmer.build_commit(snapshot, classes, cancel)?;
        if !unpatched.completed {
            progress.note(unpatched.why_unbuilt(&options.allow));
        }
        targets.retain(|target| {
            let again = unpatched.results.iter().find(|result| result.id() == target.id());
            let is_same = unpatched.fails(&target.id())
                && again.is_none_or(|again| {
                    is_same_failure(target, again.message.as_deref().unwrap_or_default())
                });
            let attempts = unpatched.attempts_of(target);
            if is_same || attempts.is_empty() {
                return unpatched.fails(&target.id());
            }
            progress.note(denials::needs(&[target.id()], attempts, &options.allow));
            progress.set_aside(&target.id(), Some(SetAsideReason::NeedsAccess));
            set_aside.insert(target.id(), SetAsideReason::NeedsAccess);
            false
        });
        // A flaky test would let any candidate through.
        if !targets.is_empty() {
            let again = self.confirmer.build_commit(snapshot, classes, cancel)?;
            targets.retain(|target| again.fails(&target.id()));
        }
        Ok(unpatched)
    }

    /// Best first. The worker's run of the tests ends otherwise, and still shows what code they reach.
    fn candidates(&self, targets: &[TestResult]) -> Result<Vec<Candidate>> {
        let Localizer { workspace, change, progress, .. } = self.localizer;
        progress.stage(Stage::Locate);
        let mut group = self.localizer.group(self.reproducer.trace(targets)?)?;
        // A redacted value must not end up in a patch.
        for message in targets.iter().flat_map(|target| &target.message).filter(|text| !text.contains("${")) {
            group.failure.read_message(message);
        }
        for (path, lines) in &change.lines {
            let Some(file) = workspace.sources.editable_path(path)? else { continue };
            group.lines.retain(|known| known.file.path != *path || !lines.contains(&known.line));
            group.lines.splice(
                ..0,
                lines.iter().map(|line| SuspiciousLine::unmeasured(Arc::clone(&file), *line, CHANGED_LINE)),
            );
        }
        announce(&top_lines([&group]), progress);

        progress.stage(Stage::Generate);
        let found = self.generators.unscreened(&group)?.into_iter();
        let mut found: Vec<Candidate> = found
            .filter_map(|candidate| appraise(candidate, &group, change))
            .filter(|it| !it.loses_work)
            .collect();
        found.sort_by(|a, b| score(&b.features).total_cmp(&score(&a.features)));
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(candidate.key.clone()));
        progress.count(|stats| stats.candidates += found.len() as u64);
        Ok(found)
    }
}
