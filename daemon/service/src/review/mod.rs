//! Applying, undoing and dismissing patches.

mod choice;
mod staleness;

use std::sync::MutexGuard;

use anyhow::Result;
use aprd_api::{Event, OfferedPatch, PatchChoice, Repair, Reviewed, SourceText, VERSION};
use aprd_host::UserError;
use aprd_syntax::SourceFile;

use crate::branches::remove_dismissed;
use crate::corpus_updates::{learn_from_patch, unlearn_patch};
use crate::service::Service;
use crate::store::{Applied, Store};
use choice::{SEE_STATUS, repair_id, select, select_patch};

/// The repair that the selection names; if it names a patch, with that patch alone.
pub fn show(service: &Service, selection: &PatchChoice) -> Result<Repair> {
    select(&*store_for(service, selection)?, selection)
}

/// Only a file with a suspicious line can be had.
pub fn source(service: &Service, id: String, file: &str) -> Result<SourceText> {
    let Repair { id, project, snapshot, locations, .. } =
        show(service, &PatchChoice { id: Some(id), project: None })?;
    let is_named = locations.iter().any(|location| location.file == file);
    let bytes = if is_named { aprd_git::read_file(&project, &snapshot.commit, file)? } else { None };
    let bytes = bytes
        .ok_or_else(|| UserError::usage(format!("{id} has no suspicious line in {file}."), SEE_STATUS))?;
    let text = SourceFile::new(file.to_owned(), &bytes, None).text;
    Ok(SourceText { version: VERSION, text })
}

pub fn apply(service: &Service, selection: &PatchChoice) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
    let (repair, patch) = select_patch(&store, selection)?;
    if patch.updates_tests() && selection.id.as_ref() != Some(&patch.id) {
        let cause =
            format!("The best patch of {} updates a test, and such a patch has to be named.", repair.id);
        let remedy =
            format!("If the new values in `aprd show {0}` are right, run `aprd apply {0}`.", patch.id);
        return Err(UserError::usage(cause, remedy).into());
    }
    if selection.id.is_none()
        && let Some(reason) = staleness::why_stale(&repair, &patch)?
    {
        let cause = format!("{} may no longer be needed: {reason}. Nothing was changed.", patch.id);
        return Err(UserError::usage(
            cause,
            format!("Run the tests again, or `aprd apply {}` to take it anyway.", patch.id),
        )
        .into());
    }
    let changes = aprd_git::changes_of(&repair.project, &patch.commit)?;
    let files = aprd_git::apply(&repair.project, &changes)?;
    if !files.is_empty() {
        store.put_changes(&patch.commit, &changes)?;
        learn_from_patch(&service.folders, &repair, &patch);
        let mut applied = store.applied()?;
        applied.retain(|earlier| earlier.patch != patch.id);
        applied.push(Applied { project: repair.project, patch: patch.id.clone(), commit: patch.commit });
        store.put_applied(&applied)?;
        service.announce_change();
    }
    Ok(Reviewed { version: VERSION, patch: patch.id, files, notes: Vec::new() })
}

pub fn undo(service: &Service, selection: &PatchChoice) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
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
            return Err(UserError::usage(cause, "Take the edit back by hand; `git diff` shows it.").into());
        }
        None => aprd_git::changes_of(&project, &commit)?,
    };
    let files = aprd_git::undo(&project, &changes)?;
    unlearn_patch(&service.folders, &project, &commit);
    store.put_applied(&applied)?;
    service.announce_change();
    Ok(Reviewed { version: VERSION, patch, files, notes: Vec::new() })
}

/// Dismisses a patch, or all those of a repair.
pub fn dismiss(service: &Service, selection: &PatchChoice) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
    let (selected, best) = select_patch(&store, selection)?;
    let patches = if selection.id.is_some() { selected.patches.clone() } else { vec![best] };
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

fn store_for<'a>(service: &'a Service, selection: &PatchChoice) -> Result<MutexGuard<'a, Store>> {
    let store = service.store();
    selection.project.iter().try_for_each(|root| service.catch_up(&store, root))?;
    Ok(store)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use aprd_api::Outcome;

    use super::*;
    use crate::testing::{SOURCE, TestService};

    fn named(id: &str) -> PatchChoice {
        PatchChoice { id: Some(id.into()), project: None }
    }

    #[test]
    fn undo_takes_back_the_applied_patch_once() {
        let fixture = TestService::new();
        fixture.run("-a");
        fixture.conclude_with_patch();
        let before = fs::read(fixture.root.join(SOURCE)).unwrap();
        assert_eq!(apply(&fixture.service, &named("r1")).unwrap().files, [SOURCE]);
        assert_ne!(fs::read(fixture.root.join(SOURCE)).unwrap(), before);
        assert_eq!(undo(&fixture.service, &PatchChoice::default()).unwrap().patch, "r1.1");
        assert_eq!(fs::read(fixture.root.join(SOURCE)).unwrap(), before);
        assert!(undo(&fixture.service, &PatchChoice::default()).unwrap_err().is::<UserError>());
    }

    #[test]
    fn undo_works_after_git_has_collected_the_commit() {
        let fixture = TestService::new();
        fixture.run("-a");
        let patch = fixture.conclude_with_patch();
        let before = fs::read(fixture.root.join(SOURCE)).unwrap();
        apply(&fixture.service, &named("r1")).unwrap();
        fixture.run("+a");
        fixture.git("reflog expire --expire=now --all");
        fixture.git("gc -q --prune=now");
        assert!(aprd_git::resolve(&fixture.root, &patch.commit).is_err());

        undo(&fixture.service, &PatchChoice::default()).unwrap();
        assert_eq!(fs::read(fixture.root.join(SOURCE)).unwrap(), before);
        assert!(fixture.service.store().keys("undo/").unwrap().is_empty());
    }

    #[test]
    fn a_dismissed_patch_loses_its_branch_and_is_not_offered_again() {
        let fixture = TestService::new();
        fixture.run("-a");
        let patch = fixture.conclude_with_patch();
        dismiss(&fixture.service, &named("r1.1")).unwrap();
        assert!(!aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit));
        assert_eq!(fixture.repair("r1").outcome, Outcome::NoPatch);

        fixture.edit();
        fixture.run("-a");
        let again = fixture.conclude_with_patch();
        assert!(fixture.repair("r2").patches.is_empty());
        assert!(!aprd_git::branch_points_at(&fixture.root, &again.branch, &again.commit));
    }

    #[test]
    fn a_bare_apply_puts_no_patch_on_top_of_a_fix_by_hand_or_of_tests_that_pass() {
        let fixture = TestService::new();
        let cart = |value, other| {
            format!(
                "class Cart {{ int total() {{ int n = {value};\n\n\n\n return {other}; }}\n\n\n int f() {{ return 0; }} }}\n"
            )
        };
        fixture.write(SOURCE, &cart(1, "n"));
        fixture.run("-a");
        fixture.conclude_with(&cart(2, "n"));
        let bare = PatchChoice { id: None, project: Some(fixture.root.clone()) };
        let refusal = || apply(&fixture.service, &bare).unwrap_err().downcast::<UserError>().unwrap().cause;

        fixture.write(SOURCE, &cart(1, "n + 1"));
        assert!(refusal().contains("you have edited the code at"));
        fixture.write(SOURCE, &cart(1, "n").replace("return 0", "return 7"));
        assert_eq!(apply(&fixture.service, &bare).unwrap().files, [SOURCE]);
        undo(&fixture.service, &bare).unwrap();
        fixture.run("+a");
        assert!(refusal().contains("its tests have passed since"));
    }

    #[test]
    fn an_unknown_id_is_a_usage_problem() {
        let fixture = TestService::new();
        fixture.run("-a");
        for id in ["r2", "r1.1", "1", "r01", ""] {
            assert!(show(&fixture.service, &named(id)).unwrap_err().is::<UserError>(), "{id}");
        }
    }
}
