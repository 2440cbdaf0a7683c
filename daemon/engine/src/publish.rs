//! Gives candidates their branches, and keeps the record and the branches in step.

use anyhow::Result;
use aprd_api::{Confidence, Event, Evidence, OfferedPatch, Outcome, PatchStatus, Position, Repair};
use aprd_host::{Cancel, now_ms};
use aprd_syntax::FileEdit;

use crate::confirm::{Confirmation, Confirmer};
use crate::generator::{Candidate, Place};
use crate::progress::Progress;

const MAX_SUBJECT: usize = 72;
const TESTS_IN_MESSAGE: usize = 10;

/// Commits a candidate that mends `fixes` and that `reached` passing tests reach. Returns the patch's id.
pub(crate) fn publish(
    candidate: &Candidate,
    number: usize,
    fixes: &[String],
    reached: usize,
    progress: &Progress,
) -> Result<String> {
    let repair = progress.read(Repair::clone);
    let id = format!("{}.{number}", repair.id);
    let fix = commit(candidate, &repair, &commit_message(candidate, fixes, reached))?;
    let position = |place: &Place| Position { file: place.file.path.clone(), line: place.line };
    let Position { file, line } = position(candidate.place());
    let patch = OfferedPatch {
        branch: aprd_git::create_branch(
            &repair.project,
            &aprd_git::branch_name(&fixes[0], &id),
            &fix.commit,
        )?,
        id: id.clone(),
        generator: candidate.generator,
        status: PatchStatus::Screened,
        commit: fix.commit,
        summary: candidate.summary.clone(),
        file,
        line,
        diff: fix.diff,
        found_after_ms: now_ms().saturating_sub(repair.started_at_ms),
        confirmed_after_ms: None,
        fixes: fixes.to_vec(),
        evidence: Evidence { passing_reached: reached, ..candidate.evidence.clone() },
        also_at: candidate.places[1..].iter().map(position).collect(),
        score: candidate.score,
        confidence: Confidence::Low,
        revert: candidate.revert,
        warnings: candidate.warnings.clone(),
        expired: false,
    };
    progress.update(|repair| {
        repair.stats.first_screened_ms.get_or_insert(patch.found_after_ms);
        repair.patches.push(patch.clone());
    });
    progress.emit(Event::PatchScreened { patch: Box::new(patch) });
    Ok(id)
}

pub(crate) fn commit(candidate: &Candidate, repair: &Repair, message: &str) -> Result<aprd_git::Fix> {
    let content = |FileEdit { file, edits }: &FileEdit| (file.path.clone(), file.patched_bytes(edits));
    let contents: Vec<_> = candidate.file_edits.iter().map(content).collect();
    aprd_git::commit_fix(&repair.project, &repair.snapshot, &contents, message)
}

pub(crate) fn next_unconfirmed(progress: &Progress) -> Option<OfferedPatch> {
    progress.read(|repair| repair.patches.iter().find(|patch| patch.status == PatchStatus::Screened).cloned())
}

/// Puts a patch through the real build, and records the verdict.
pub(crate) fn confirm(
    confirmer: &mut Confirmer,
    patch: &OfferedPatch,
    progress: &Progress,
    cancel: &Cancel,
) -> Result<Confirmation> {
    let confirmation = confirmer.confirm(patch, cancel)?;
    match &confirmation {
        Confirmation::Confirmed { passed, omissions } => {
            omissions.iter().for_each(|note| progress.note(note));
            let mut patch = OfferedPatch { status: PatchStatus::Confirmed, ..patch.clone() };
            patch.evidence.build_passed = passed.len();
            progress.update(|repair| {
                // Screening ran only a sample of a mass failure.
                let is_mended = |test: &&String| {
                    let is_aside = repair.set_aside.iter().any(|aside| aside.test == **test);
                    passed.contains(test) && !patch.fixes.contains(test) && !is_aside
                };
                patch
                    .fixes
                    .extend(repair.failing_tests.iter().filter(is_mended).cloned().collect::<Vec<_>>());
                patch.confirmed_after_ms = Some(now_ms().saturating_sub(repair.started_at_ms));
                repair
                    .patches
                    .iter_mut()
                    .filter(|own| own.id == patch.id)
                    .for_each(|own| *own = patch.clone());
                if repair.outcome == Outcome::NoPatch {
                    repair.outcome = Outcome::Repaired;
                }
            });
            progress.emit(Event::PatchConfirmed { patch: Box::new(patch) });
        }
        Confirmation::Rejected { reason, .. } => withdraw(patch, reason, progress)?,
        Confirmation::Unusable { reason, is_needless } => {
            progress.note(reason);
            let is_for_the_same =
                |other: &OfferedPatch| other.status == PatchStatus::Screened && other.fixes == patch.fixes;
            for other in progress.read(|repair| repair.patches.clone()) {
                if *is_needless && is_for_the_same(&other) {
                    withdraw(&other, reason, progress)?;
                }
            }
        }
    }
    Ok(confirmation)
}

pub(crate) fn withdraw_unconfirmed(progress: &Progress, reason: &str) -> Result<()> {
    while let Some(patch) = next_unconfirmed(progress) {
        withdraw(&patch, reason, progress)?;
    }
    Ok(())
}

pub(crate) fn withdraw(patch: &OfferedPatch, reason: &str, progress: &Progress) -> Result<()> {
    aprd_git::delete_branch(&progress.read(|repair| repair.project.clone()), &patch.branch, &patch.commit)?;
    progress.update(|repair| {
        repair.patches.retain(|own| own.id != patch.id);
        if repair.outcome == Outcome::Repaired && repair.patches.is_empty() {
            repair.outcome = Outcome::NoPatch;
        }
    });
    progress.emit(Event::PatchWithdrawn { id: patch.id.clone(), reason: reason.to_owned() });
    Ok(())
}

/// `recovery` reads it back.
fn commit_message(candidate: &Candidate, fixes: &[String], reached: usize) -> String {
    let summary = &candidate.summary;
    let mut message = match summary.chars().count() <= MAX_SUBJECT {
        true => format!("{summary}\n\n"),
        false => format!("Mend {}\n\n{summary}.\n\n", candidate.place().method),
    };
    message.push_str("These tests fail without this change and pass with it:\n\n");
    for test in fixes.iter().take(TESTS_IN_MESSAGE) {
        message.push_str(&format!("- {}\n", test.replace(char::is_control, " ")));
    }
    if fixes.len() > TESTS_IN_MESSAGE {
        message.push_str(&format!("- and {} more\n", fixes.len() - TESTS_IN_MESSAGE));
    }
    message
        + &format!(
            "\nOther tests that reach it and still pass: {reached}.\nWritten by aprd. Passing tests does not make it right, so review it.\n\nGenerator: {:?}\n",
            candidate.generator
        )
}
