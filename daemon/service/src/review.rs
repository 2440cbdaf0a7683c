//! Applying, undoing and dismissing patches.

use std::path::Path;
use std::sync::MutexGuard;

use anyhow::Result;
use aprd_api::{Event, OfferedPatch, Outcome, Repair, VERSION};
use aprd_host::{UserError, fingerprint};

use crate::Service;
use crate::records::Applied;
use crate::service::has_confirmed_patch;
use crate::store::Store;
use aprd_api::{PatchChoice, Reviewed, SourceText};

const SEE_STATUS: &str = "`aprd status` lists the repairs and their patches.";

impl Service {
    /// The repair that the selection names; if it names a patch, with that patch alone.
    pub fn show(&self, selection: &PatchChoice) -> Result<Repair> {
        select(&*self.store_for(selection)?, selection)
    }

    /// Only a file with a suspicious line can be had.
    pub fn source(&self, id: String, file: &str) -> Result<SourceText> {
        let Repair { id, project, snapshot, locations, .. } =
            self.show(&PatchChoice { id: Some(id), project: None })?;
        let is_named = locations.iter().any(|location| location.file == file);
        let bytes = if is_named { aprd_git::read_file(&project, &snapshot.commit, file)? } else { None };
        let bytes = bytes
            .ok_or_else(|| UserError::usage(format!("{id} has no suspicious line in {file}."), SEE_STATUS))?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|latin| latin.as_bytes().iter().map(|byte| char::from(*byte)).collect());
        Ok(SourceText { version: VERSION, text })
    }

    pub fn apply(&self, selection: &PatchChoice) -> Result<Reviewed> {
        let store = self.store_for(selection)?;
        let (repair, patch) = select_patch(&store, selection)?;
        let changes = aprd_git::changes_of(&repair.project, &patch.commit)?;
        let files = aprd_git::apply(&repair.project, &changes)?;
        if !files.is_empty() {
            store.put_changes(&patch.commit, &changes)?;
            self.learn_from_patch(&repair, &patch);
            let mut applied = store.applied()?;
            applied.retain(|earlier| earlier.patch != patch.id);
            applied.push(Applied { project: repair.project, patch: patch.id.clone(), commit: patch.commit });
            store.put_applied(&applied)?;
            self.announce_change();
        }
        Ok(Reviewed { version: VERSION, patch: patch.id, files, notes: Vec::new() })
    }

    pub fn undo(&self, selection: &PatchChoice) -> Result<Reviewed> {
        let store = self.store_for(selection)?;
        let mut applied = store.applied()?;
        let is_meant = |applied: &Applied| match (&selection.id, &selection.project) {
            (Some(id), _) => applied.patch == *id || repair_id(&applied.patch) == id,
            (None, project) => project.as_ref().is_none_or(|project| applied.project == *project),
        };
        let Some(index) = applied.iter().rposition(is_meant) else {
            let remedy = "`aprd undo` takes back what `aprd apply` put into the working tree.";
            return Err(UserError::usage("There is no applied patch to undo.", remedy).into());
        };
        let Applied { project, patch, commit } = applied.remove(index);
        let changes = match store.changes(&commit)? {
            Some(changes) => changes,
            None if aprd_git::resolve(&project, &commit).is_err() && aprd_git::discover(&project).is_ok() => {
                store.put_applied(&applied)?;
                let cause = format!("{patch} cannot be undone, since git has removed its commit.");
                return Err(
                    UserError::usage(cause, "Take the edit back by hand; `git diff` shows it.").into()
                );
            }
            None => aprd_git::changes_of(&project, &commit)?,
        };
        let files = aprd_git::undo(&project, &changes)?;
        self.unlearn_patch(&project, &commit);
        store.put_applied(&applied)?;
        self.announce_change();
        Ok(Reviewed { version: VERSION, patch, files, notes: Vec::new() })
    }

    /// Dismisses a patch, or all those of a repair.
    pub fn dismiss(&self, selection: &PatchChoice) -> Result<Reviewed> {
        let store = self.store_for(selection)?;
        let (selected, best) = select_patch(&store, selection)?;
        let patches = if selection.id.is_some() { selected.patches.clone() } else { vec![best] };
        let mut project = store.project(&selected.project)?;
        project.dismissed.extend(patches.iter().map(identity));
        store.put_project(&project)?;

        for mut repair in store.repairs(Some(&selected.project))? {
            let removed = remove_dismissed(&store, &mut repair)?;
            if !removed.is_empty() {
                store.put_repair(&repair)?;
            }
            for OfferedPatch { id, .. } in removed {
                self.announce(
                    None,
                    &repair,
                    Event::PatchWithdrawn { id, reason: "It was dismissed.".into() },
                );
            }
        }
        let survives = |patch: &&OfferedPatch| aprd_git::resolve(&selected.project, &patch.branch).is_ok();
        let explain = |patch: &OfferedPatch| {
            format!("The branch {} stays: it is checked out, or was moved.", patch.branch)
        };
        let notes = patches.iter().filter(survives).map(explain).collect();
        let patch = patches.iter().map(|patch| patch.id.as_str()).collect::<Vec<_>>().join(", ");
        Ok(Reviewed { version: VERSION, patch, files: Vec::new(), notes })
    }

    fn store_for(&self, selection: &PatchChoice) -> Result<MutexGuard<'_, Store>> {
        let store = self.store();
        selection.project.iter().try_for_each(|root| self.catch_up(&store, root))?;
        Ok(store)
    }
}

/// Takes the dismissed patches out of `repair`, deletes their branches, and returns them.
pub fn remove_dismissed(store: &Store, repair: &mut Repair) -> Result<Vec<OfferedPatch>> {
    if repair.patches.is_empty() {
        return Ok(Vec::new());
    }
    let dismissed = store.project(&repair.project)?.dismissed;
    let was_confirmed = has_confirmed_patch(repair);
    let removed: Vec<OfferedPatch> =
        repair.patches.extract_if(.., |patch| dismissed.contains(&identity(patch))).collect();
    for patch in &removed {
        aprd_git::delete_branch(&repair.project, &patch.branch, &patch.commit)?;
        repair.notes.push(format!("Left out, since you dismissed it: {}", patch.summary));
    }
    let lost_its_claim = repair.patches.is_empty() || (was_confirmed && !has_confirmed_patch(repair));
    if repair.outcome == Outcome::Repaired && lost_its_claim {
        repair.outcome = Outcome::NoPatch;
    }
    Ok(removed)
}

pub fn offers_dismissed(store: &Store, root: &Path, event: &Event) -> bool {
    let (Event::PatchScreened { patch } | Event::PatchConfirmed { patch }) = event else { return false };
    store.project(root).is_ok_and(|project| project.dismissed.contains(&identity(patch)))
}

/// The same edit beside the same line for the same test, wherever later edits have moved it.
fn identity(patch: &OfferedPatch) -> String {
    let hunks: Vec<&str> = patch.diff.lines().skip_while(|line| !line.starts_with("@@")).collect();
    let is_change = |line: &&str| line.starts_with(['+', '-']);
    let line_before =
        hunks.iter().position(is_change).map(|first| hunks[first - 1]).filter(|line| line.starts_with(' '));
    let edit = line_before.into_iter().chain(hunks.iter().copied().filter(is_change));
    fingerprint(edit.chain([patch.file.as_str()]).chain(patch.fixes.first().map(String::as_str)))
}

fn repair_id(id: &str) -> &str {
    id.split('.').next().unwrap_or(id)
}

fn select(store: &Store, selection: &PatchChoice) -> Result<Repair> {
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

fn select_patch(store: &Store, selection: &PatchChoice) -> Result<(Repair, OfferedPatch)> {
    if selection.id.is_none() && selection.project.is_none() {
        return Err(UserError::usage("Outside a project, the patch must be named.", SEE_STATUS).into());
    }
    let repair = select(store, selection)?;
    match repair.patches.first().cloned() {
        Some(patch) => Ok((repair, patch)),
        None => Err(UserError::usage(format!("{} has no patch.", repair.id), SEE_STATUS).into()),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::{Bench, SOURCE};

    fn named(id: &str) -> PatchChoice {
        PatchChoice { id: Some(id.into()), project: None }
    }

    #[test]
    fn undo_takes_back_the_applied_patch_once() {
        let bench = Bench::new();
        bench.run("-a");
        bench.conclude_with_patch();
        let before = fs::read(bench.root.join(SOURCE)).unwrap();
        assert_eq!(bench.service.apply(&named("r1")).unwrap().files, [SOURCE]);
        assert_ne!(fs::read(bench.root.join(SOURCE)).unwrap(), before);
        assert_eq!(bench.service.undo(&PatchChoice::default()).unwrap().patch, "r1.1");
        assert_eq!(fs::read(bench.root.join(SOURCE)).unwrap(), before);
        assert!(bench.service.undo(&PatchChoice::default()).unwrap_err().is::<UserError>());
    }

    #[test]
    fn undo_works_after_git_has_collected_the_commit() {
        let bench = Bench::new();
        bench.run("-a");
        let patch = bench.conclude_with_patch();
        let before = fs::read(bench.root.join(SOURCE)).unwrap();
        bench.service.apply(&named("r1")).unwrap();
        bench.run("+a");
        bench.git("reflog expire --expire=now --all");
        bench.git("gc -q --prune=now");
        assert!(aprd_git::resolve(&bench.root, &patch.commit).is_err());

        bench.service.undo(&PatchChoice::default()).unwrap();
        assert_eq!(fs::read(bench.root.join(SOURCE)).unwrap(), before);
        assert!(bench.service.store().keys("undo/").unwrap().is_empty());
    }

    #[test]
    fn a_dismissed_patch_loses_its_branch_and_is_not_offered_again() {
        let bench = Bench::new();
        bench.run("-a");
        let patch = bench.conclude_with_patch();
        bench.service.dismiss(&named("r1.1")).unwrap();
        assert!(!aprd_git::branch_points_at(&bench.root, &patch.branch, &patch.commit));
        assert_eq!(bench.repair("r1").outcome, Outcome::NoPatch);

        bench.edit();
        bench.run("-a");
        let again = bench.conclude_with_patch();
        assert!(bench.repair("r2").patches.is_empty());
        assert!(!aprd_git::branch_points_at(&bench.root, &again.branch, &again.commit));
    }

    #[test]
    fn an_unknown_id_is_a_usage_problem() {
        let bench = Bench::new();
        bench.run("-a");
        for id in ["r2", "r1.1", "1", "r01", ""] {
            assert!(bench.service.show(&named(id)).unwrap_err().is::<UserError>(), "{id}");
        }
    }
}
