//! Gives offers their branches, has the real build confirm them, and keeps the record in step.

mod commit;
mod confirm;
mod early;
mod recovery;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use aprd_api::{
    Event, Evidence, Guess, ObservedValue, OfferedPatch, Options, PatchKind, PatchStatus, Position, Repair,
    Snapshot,
};
use aprd_host::{Cancel, now_ms};

use crate::patch::SuspiciousLine;
use crate::progress::Progress;
use crate::rank::{CandidateId, Offer, Outlet, confidence};

pub(crate) use commit::commit;
pub use confirm::{Build, BuildVerdict};
pub(crate) use confirm::{Confirmation, Confirmer};
pub(crate) use early::EarlyBuilds;
pub use recovery::repairs_on_branches;

pub(crate) struct Publisher<'a> {
    repair_id: String,
    project: PathBuf,
    snapshot: Snapshot,
    started_at_ms: u64,
    failing_tests: Vec<String>,
    /// No patch gets the credit if one of these passes in the real build.
    set_aside: HashSet<String>,
    /// Best first.
    patches: Vec<OfferedPatch>,
    /// By the id of each patch that this search has made, where it came from.
    origins: HashMap<String, (CandidateId, SuspiciousLine)>,
    progress: &'a Progress<'a>,
}

impl<'a> Publisher<'a> {
    /// It starts from the record's patches.
    pub fn new(repair: &Repair, progress: &'a Progress<'a>) -> Self {
        Self {
            repair_id: repair.id.clone(),
            project: repair.project.clone(),
            snapshot: repair.snapshot.clone(),
            started_at_ms: repair.started_at_ms,
            failing_tests: repair.failing_tests.clone(),
            set_aside: repair.set_aside.iter().map(|aside| aside.test.clone()).collect(),
            patches: repair.patches.clone(),
            origins: HashMap::new(),
            progress,
        }
    }

    pub fn set_aside(&mut self, tests: impl IntoIterator<Item = String>) {
        self.set_aside.extend(tests);
    }

    pub fn patches(&self) -> &[OfferedPatch] {
        &self.patches
    }

    pub fn origin(&self, patch: &OfferedPatch) -> &(CandidateId, SuspiciousLine) {
        &self.origins[&patch.id]
    }

    /// The failing tests that a patch may fix.
    fn targets(&self) -> Vec<String> {
        self.failing_tests.iter().filter(|test| !self.set_aside.contains(*test)).cloned().collect()
    }

    /// How many of the failing tests are neither fixed by a patch nor set aside.
    pub fn unfixed(&self) -> usize {
        let is_dealt_with = |test: &&String| {
            self.set_aside.contains(*test) || self.patches.iter().any(|patch| patch.fixes.contains(test))
        };
        self.failing_tests.iter().filter(|test| !is_dealt_with(test)).count()
    }

    pub fn set_values(&mut self, id: &str, values: Vec<ObservedValue>) {
        if let Some(patch) = self.patches.iter_mut().find(|patch| patch.id == id) {
            patch.evidence.values = values;
        }
        self.progress.set_patches(&self.patches);
    }

    /// Confirms every patch that is only screened, until the real build cannot judge one.
    pub fn confirm_all(&mut self, confirmer: &mut Confirmer, cancel: &Cancel) -> Result<()> {
        while let Some(patch) =
            self.patches.iter().find(|patch| patch.status == PatchStatus::Screened).cloned()
        {
            if let Confirmation::Unusable { .. } = self.confirm(&patch, confirmer, cancel)? {
                break;
            }
        }
        Ok(())
    }

    /// The best few, and then the best for each test that no confirmed patch fixes.
    pub fn due_for_confirmation(&self, options: &Options) -> Option<OfferedPatch> {
        let (confirmed, screened): (Vec<&OfferedPatch>, Vec<_>) =
            self.patches.iter().partition(|patch| patch.status == PatchStatus::Confirmed);
        if options.confirm == 0 || options.first && !confirmed.is_empty() {
            return None;
        }
        let is_unfixed = |test: &String| confirmed.iter().all(|patch| !patch.fixes.contains(test));
        screened
            .into_iter()
            .find(|patch| confirmed.len() < options.confirm || patch.fixes.iter().all(is_unfixed))
            .cloned()
    }

    /// Puts a patch through the real build, and records what that says.
    pub fn confirm(
        &mut self,
        patch: &OfferedPatch,
        confirmer: &mut Confirmer,
        cancel: &Cancel,
    ) -> Result<Confirmation> {
        let confirmation = confirmer.confirm(patch, cancel)?;
        match &confirmation {
            Confirmation::Confirmed { passed, omissions } => {
                for note in omissions {
                    self.progress.note(note);
                }
                self.mark_confirmed(patch.clone(), passed);
            }
            Confirmation::Rejected { reason, .. } => self.withdraw(reason, |other| other.id == patch.id)?,
            Confirmation::Unusable { reason, is_needless } => {
                self.progress.note(reason);
                if *is_needless {
                    self.withdraw(reason, |other| {
                        other.status == PatchStatus::Screened && other.fixes == patch.fixes
                    })?;
                }
            }
        }
        Ok(confirmation)
    }

    /// Deletes the branches of the patches that are `unwanted`.
    pub fn withdraw(&mut self, reason: &str, unwanted: impl Fn(&OfferedPatch) -> bool) -> Result<()> {
        while let Some(index) = self.patches.iter().position(&unwanted) {
            aprd_git::delete_branch(&self.project, &self.patches[index].branch, &self.patches[index].commit)?;
            let id = self.patches.remove(index).id;
            self.progress.set_patches(&self.patches);
            self.progress.emit(Event::PatchWithdrawn { id, reason: reason.to_owned() });
        }
        Ok(())
    }

    fn mark_confirmed(&mut self, mut patch: OfferedPatch, passed: &[String]) {
        patch.status = PatchStatus::Confirmed;
        patch.confirmed_after_ms = Some(now_ms().saturating_sub(self.started_at_ms));
        patch.evidence.build_passed = passed.len();
        // Screening ran only a sample of a mass failure.
        for test in &self.failing_tests {
            if passed.contains(test) && !patch.fixes.contains(test) && !self.set_aside.contains(test) {
                patch.fixes.push(test.clone());
            }
        }
        patch.leaves_failing.retain(|test| !passed.contains(test));
        for own in self.patches.iter_mut().filter(|own| own.id == patch.id) {
            *own = patch.clone();
        }
        self.progress.set_patches(&self.patches);
        self.progress.emit(Event::PatchConfirmed { patch: Box::new(patch) });
    }

    /// Records it with its diff, and gives it no branch.
    pub fn add_guess(&self, offer: &Offer<'_>, is_one_side: bool) -> Result<()> {
        self.progress.add_guess(Guess { is_one_side, ..self.described(offer)?.into() });
        Ok(())
    }

    fn add(&mut self, offer: &Offer<'_>) -> Result<()> {
        let mut patch = self.described(offer)?;
        patch.id = format!("{}.{}", self.repair_id, self.origins.len() + 1);
        let name = aprd_git::branch_name(&patch.fixes[0], &patch.id);
        patch.branch = aprd_git::create_branch(&self.project, &name, &patch.commit)?;
        self.origins.insert(patch.id.clone(), (offer.id, offer.candidate.location().clone()));
        self.patches.push(patch.clone());
        self.progress
            .count(|stats| stats.first_screened_ms = stats.first_screened_ms.or(Some(patch.found_after_ms)));
        self.progress.set_patches(&self.patches);
        self.progress.emit(Event::PatchScreened { patch: Box::new(patch) });
        Ok(())
    }

    /// With a commit, and so far no id and no branch.
    fn described(
        &self,
        Offer { candidate, tally, log_odds, probability, .. }: &Offer<'_>,
    ) -> Result<OfferedPatch> {
        let fix = commit(
            &candidate.patch,
            &self.project,
            &self.snapshot,
            &commit::message(candidate, &tally.fixed, tally.reaching),
        )?;
        let position =
            |location: &SuspiciousLine| Position { file: location.file.path.clone(), line: location.line };
        let Position { file, line } = position(candidate.location());
        Ok(OfferedPatch {
            id: String::new(),
            branch: String::new(),
            kind: Some(match candidate.revert {
                _ if candidate.updates_tests() => PatchKind::TestUpdate,
                Some(_) => PatchKind::Revert,
                None => PatchKind::Fix,
            }),
            generator: candidate.generator,
            status: PatchStatus::Screened,
            commit: fix.commit,
            summary: candidate.summary.clone(),
            file,
            line,
            diff: fix.diff,
            found_after_ms: now_ms().saturating_sub(self.started_at_ms),
            confirmed_after_ms: None,
            fixes: tally.fixed.clone(),
            leaves_failing: self
                .failing_tests
                .iter()
                .filter(|test| !tally.fixed.contains(test))
                .cloned()
                .collect(),
            evidence: Evidence {
                passing_reached: tally.reaching,
                passing_not_run: tally.not_run,
                classes_not_run: tally.classes_not_run,
                ..candidate.evidence.clone()
            },
            also_at: candidate.locations[1..].iter().map(position).collect(),
            score: *log_odds,
            probability: Some(*probability),
            confidence: confidence(*probability),
            revert: candidate.revert,
            warnings: candidate.warnings.clone(),
            expired: false,
        })
    }
}

impl Outlet for Publisher<'_> {
    fn show_only(&mut self, offers: &[Offer<'_>]) -> Result<()> {
        for offer in offers {
            if self.patches.iter().all(|patch| self.origin(patch).0 != offer.id) {
                self.add(offer)?;
            }
        }
        let turn = |patch: &OfferedPatch| {
            Some((patch.id.clone(), offers.iter().position(|offer| offer.id == self.origin(patch).0)?))
        };
        let turns: HashMap<String, usize> = self.patches.iter().filter_map(turn).collect();
        self.withdraw("Other edits pass the tests too, or more tests were run.", |patch| {
            !turns.contains_key(&patch.id)
        })?;
        // A patch that fixes every failing test goes before those that fix some.
        self.patches.sort_by_key(|patch| (patch.fixes.len() < self.failing_tests.len(), turns[&patch.id]));
        for patch in &mut self.patches {
            let Offer { candidate, log_odds, probability, .. } = &offers[turns[&patch.id]];
            (patch.score, patch.probability) = (*log_odds, Some(*probability));
            patch.confidence = confidence(*probability);
            patch.evidence.past_fix.clone_from(&candidate.evidence.past_fix);
        }
        self.progress.set_patches(&self.patches);
        Ok(())
    }
}
