//! Dismissing a patch, and taking that back.

use anyhow::Result;
use aprd_api::{Event, OfferedPatch, Outcome, PatchChoice, Reviewed, VERSION};
use aprd_host::UserError;

use super::choice::{SEE_STATUS, repair_id, select_patch};
use super::{is_undoable, store_for};
use crate::branches::{dismissal_note, has_confirmed_patch, remove_dismissed};
use crate::service::Service;
use crate::store::Applied;

/// Dismisses a patch, or all those of a repair.
pub fn dismiss(service: &Service, selection: &PatchChoice) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
    let (selected, best) = select_patch(&store, selection)?;
    let patches = if selection.id.is_some() { selected.patches.clone() } else { vec![best] };
    let is_in_the_way =
        |it: &&Applied| patches.iter().any(|patch| patch.id == it.patch) && is_undoable(&store, it);
    if let Some(Applied { patch, .. }) = store.applied()?.iter().find(is_in_the_way) {
        let cause = format!("{patch} is applied, and its edit would stay in the working tree.");
        return Err(UserError::usage(cause, format!("Take it out first, with `aprd undo {patch}`.")).into());
    }
    store.dismiss(&selected.project, &patches)?;
    for mut repair in store.repairs(Some(&selected.project))? {
        let removed = remove_dismissed(&store, &mut repair)?;
        if !removed.is_empty() {
            store.put_repair(&repair)?;
        }
        for OfferedPatch { id, .. } in removed {
            service.announce(None, &repair, Event::PatchWithdrawn { id, reason: "It was dismissed.".into() });
        }
    }
    let survives = |patch: &&OfferedPatch| aprd_git::resolve(&selected.project, &patch.branch).is_ok();
    let explain =
        |patch: &OfferedPatch| format!("The branch {} stays: it is checked out, or was moved.", patch.branch);
    let notes = patches.iter().filter(survives).map(explain).collect();
    let patch = patches.iter().map(|patch| patch.id.as_str()).collect::<Vec<_>>().join(", ");
    Ok(Reviewed { version: VERSION, patch, files: Vec::new(), notes })
}

/// Takes back the dismissal of a patch, of a repair's patches, or of the newest repair's.
pub fn restore(service: &Service, selection: &PatchChoice) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
    let is_meant = |patch: &OfferedPatch| {
        selection.id.as_ref().is_none_or(|id| patch.id == *id || repair_id(&patch.id) == id)
    };
    let repairs = store.repairs(selection.project.as_deref().filter(|_| selection.id.is_none()))?;
    let Some(mut repair) = repairs.into_iter().find(|repair| repair.dismissed.iter().any(is_meant)) else {
        return Err(UserError::usage("There is no such dismissed patch.", SEE_STATUS).into());
    };
    let mut patches: Vec<OfferedPatch> = repair.dismissed.extract_if(.., |patch| is_meant(patch)).collect();
    store.undismiss(&repair.project, &patches)?;
    let ids = patches.iter().map(|patch| patch.id.as_str()).collect::<Vec<_>>().join(", ");
    // git may have collected a commit. A later repair finds that patch again.
    patches.retain(|patch| aprd_git::resolve(&repair.project, &patch.commit).is_ok());
    for mut patch in patches {
        let (root, has_branch) = (&repair.project, !patch.expired && !patch.branch.is_empty());
        if has_branch && !aprd_git::branch_points_at(root, &patch.branch, &patch.commit) {
            patch.branch = aprd_git::create_branch(root, &patch.branch, &patch.commit)?;
        }
        repair.notes.retain(|note| *note != dismissal_note(&patch));
        let rank = repair.patches.iter().take_while(|other| other.probability > patch.probability).count();
        repair.patches.insert(rank, patch);
    }
    if repair.outcome == Outcome::NoPatch || repair.outcome.rests_on_a_patch() {
        repair.outcome = Outcome::with(&repair.patches, has_confirmed_patch(&repair));
    }
    store.put_repair(&repair)?;
    service.announce_change();
    Ok(Reviewed { version: VERSION, patch: ids, files: Vec::new(), notes: Vec::new() })
}
