//! Finds the repair or the patch that the user means.

use anyhow::Result;
use aprd_api::{OfferedPatch, PatchChoice, Repair};
use aprd_host::UserError;

use crate::store::Store;

pub(super) const SEE_STATUS: &str = "`aprd status` lists the repairs and their patches.";

pub(super) fn repair_id(id: &str) -> &str {
    id.split('.').next().unwrap_or(id)
}

pub(super) fn select(store: &Store, selection: &PatchChoice) -> Result<Repair> {
    let Some(id) = &selection.id else {
        let mut repairs = store.repairs(selection.project.as_deref())?;
        if repairs.is_empty() {
            return Err(UserError::usage("There is no repair yet.", "Run `aprd repair`.").into());
        }
        return Ok(
            repairs.swap_remove(repairs.iter().position(|repair| !repair.patches.is_empty()).unwrap_or(0))
        );
    };
    let missing = |noun| UserError::usage(format!("There is no {noun} {id}."), SEE_STATUS);
    let mut repair = store.repair(repair_id(id))?.ok_or_else(|| missing("repair or patch"))?;
    if repair.id != *id {
        repair.patches.retain(|patch| patch.id == *id);
        if repair.patches.is_empty() {
            return Err(missing("patch").into());
        }
    }
    Ok(repair)
}

pub(super) fn select_patch(store: &Store, selection: &PatchChoice) -> Result<(Repair, OfferedPatch)> {
    if selection.id.is_none() && selection.project.is_none() {
        return Err(UserError::usage("Outside a project, the patch must be named.", SEE_STATUS).into());
    }
    let repair = select(store, selection)?;
    match repair.patches.first().cloned() {
        Some(patch) => Ok((repair, patch)),
        None => Err(UserError::usage(format!("{} has no patch.", repair.id), SEE_STATUS).into()),
    }
}
