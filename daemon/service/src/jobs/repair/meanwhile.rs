//! What edits in the user's tree mean for a repair that a test run started. It works on its snapshot regardless.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use aprd_api::{Event, OfferedPatch, Outcome, Repair, TestRun};
use aprd_engine::BuildDescription;
use walkdir::WalkDir;

use super::RepairJob;
use crate::review::why_unwanted;

impl RepairJob<'_> {
    /// Whether the classes that the user's build left may be of other code by now, as after an IDE's compile.
    pub(super) fn has_lost_its_classes(&self, run: &TestRun) -> bool {
        let (root, spec) = (self.job.root(), &self.job.spec);
        let ended = UNIX_EPOCH + Duration::from_millis(spec.repair.started_at_ms + 1);
        let files = BuildDescription::own_entries(run, root).into_iter().flat_map(WalkDir::new).flatten();
        let mut times = files.filter_map(|file| file.metadata().ok()?.modified().ok()).peekable();
        let are_rewritten = times.peek().is_none() || times.any(|time| time > ended);
        are_rewritten
            && !aprd_git::snapshot(root, &spec.source_roots, &spec.invocation.environment)
                .is_ok_and(|now| now.has_the_files_of(&spec.repair.snapshot))
    }

    /// Withdraws the patches that the tree no longer wants. Returns whether there were any.
    pub(super) fn withdraw_unwanted(&self, repair: &mut Repair) -> Result<bool> {
        let reasons: Vec<_> =
            repair.patches.iter().map(|it| why_unwanted(repair, it)).collect::<Result<_>>()?;
        let (was_confirmed, mut kept) = (crate::branches::has_confirmed_patch(repair), Vec::new());
        let all = std::mem::take(&mut repair.patches);
        for (patch, reason) in all.into_iter().zip(&reasons) {
            let Some(reason) = reason else {
                kept.push(patch);
                continue;
            };
            let OfferedPatch { id, summary, branch, commit, .. } = patch;
            aprd_git::delete_branch(&repair.project, &branch, &commit)?;
            repair.notes.push(format!("Withdrawn, since {reason}: {summary}"));
            let reason = format!("It is no longer wanted, since {reason}.");
            self.service.announce(Some(self.job), repair, Event::PatchWithdrawn { id, reason });
        }
        let has_lost_any = kept.len() < reasons.len();
        repair.patches = kept;
        if has_lost_any && repair.outcome.rests_on_a_patch() {
            repair.outcome = Outcome::with(&repair.patches, was_confirmed);
            if repair.outcome == Outcome::NoPatch {
                repair.outcome = Outcome::Superseded;
                repair.notes.push("If the tests still fail, their next run starts a new repair.".into());
            }
        }
        Ok(has_lost_any)
    }
}
