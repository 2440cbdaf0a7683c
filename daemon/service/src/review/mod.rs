//! Applying, undoing and dismissing patches.

mod choice;
mod dismissal;
mod staleness;

use std::sync::MutexGuard;

use anyhow::Result;
use aprd_api::{PatchChoice, Repair, Reviewed, SourceText, VERSION};
use aprd_host::UserError;
use aprd_syntax::SourceFile;

use crate::corpus_updates::{learn_from_patch, unlearn_patch};
use crate::service::Service;
use crate::store::{Applied, Store};
use choice::{SEE_STATUS, repair_id, select, select_patch};

pub use dismissal::{dismiss, restore};
pub(crate) use staleness::why_unwanted;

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

/// With `force`, a patch is taken even if it may no longer be wanted.
pub fn apply(service: &Service, selection: &PatchChoice, force: bool) -> Result<Reviewed> {
    let store = store_for(service, selection)?;
    let (repair, patch) = select_patch(&store, selection)?;
    if patch.updates_tests() && selection.id.as_ref() != Some(&patch.id) {
        let cause =
            format!("The best patch of {} updates a test, and such a patch has to be named.", repair.id);
        let remedy =
            format!("If the new values in `aprd show {0}` are right, run `aprd apply {0}`.", patch.id);
        return Err(UserError::usage(cause, remedy).into());
    }
    let changes = aprd_git::changes_of(&repair.project, &patch.commit)?;
    let whole = store.repair(&repair.id)?.unwrap_or_default();
    if !force
        && !aprd_git::is_applied(&repair.project, &changes)?
        && let Some(reason) = staleness::why_stale(&whole, &patch)?
    {
        let cause = format!("{} was not applied, since {reason}.", patch.id);
        let remedy = format!("Run the tests again, or `aprd apply --force {}` to take it anyway.", patch.id);
        return Err(UserError::usage(cause, remedy).into());
    }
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

/// Whether `aprd apply` has put the patch into the tree, and it is still there.
pub(crate) fn is_undoable(store: &Store, Applied { project, commit, .. }: &Applied) -> bool {
    let changes = store.changes(commit).ok().flatten().or_else(|| aprd_git::changes_of(project, commit).ok());
    changes.is_some_and(|changes| aprd_git::is_applied(project, &changes).unwrap_or(false))
}

fn store_for<'a>(service: &'a Service, selection: &PatchChoice) -> Result<MutexGuard<'a, Store>> {
    let store = service.store();
    selection.project.iter().try_for_each(|root| service.catch_up(&store, root))?;
    Ok(store)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use aprd_api::{OfferedPatch, Outcome};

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
        assert_eq!(apply(&fixture.service, &named("r1"), false).unwrap().files, [SOURCE]);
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
        apply(&fixture.service, &named("r1"), false).unwrap();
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
        let refusal =
            || apply(&fixture.service, &bare, false).unwrap_err().downcast::<UserError>().unwrap().cause;

        fixture.write(SOURCE, &cart(1, "n + 1"));
        assert!(refusal().contains("you have edited the code at"));
        fixture.write(SOURCE, &cart(1, "n").replace("return 0", "return 7"));
        assert_eq!(apply(&fixture.service, &bare, false).unwrap().files, [SOURCE]);
        undo(&fixture.service, &bare).unwrap();
        fixture.run("+a");
        assert!(refusal().contains("its tests have passed"));
    }

    #[test]
    fn an_alternative_to_a_patch_in_the_tree_and_one_for_another_branch_need_force() {
        let fixture = TestService::new();
        let cart = |one, other| format!("class Cart {{\nint a = {one};\nint b = {other};\n}}\n");
        fixture.write(SOURCE, &cart(1, 1));
        fixture.run("-a");
        fixture.conclude_with(&cart(2, 1));
        let mut repair = fixture.repair("r1");
        fixture.git("add -A");
        fixture.git("-c user.name=A -c user.email=a@localhost commit --allow-empty -qm One");
        fixture.write(SOURCE, &cart(1, 2));
        fixture.git("-c user.name=A -c user.email=a@localhost commit -qam Other");
        let commit = aprd_git::resolve(&fixture.root, "HEAD").unwrap();
        repair.patches.push(OfferedPatch { id: "r1.2".into(), commit, ..repair.patches[0].clone() });
        fixture.service.store().put_repair(&repair).unwrap();
        let refusal = || apply(&fixture.service, &named("r1.1"), false).unwrap_err().to_string();

        assert!(refusal().contains("r1.2 mends the same test"), "{}", refusal());
        fixture.write(SOURCE, &cart(1, 1));
        fixture.git("checkout -qb other");
        assert!(refusal().contains("other is checked out"), "{}", refusal());
        assert_eq!(apply(&fixture.service, &named("r1.1"), true).unwrap().files, [SOURCE]);
        assert_eq!(apply(&fixture.service, &named("r1.1"), false).unwrap().files, [""; 0]);

        fixture.write(SOURCE, &cart(2, 7));
        undo(&fixture.service, &named("r1.1")).unwrap();
        assert_eq!(fs::read_to_string(fixture.root.join(SOURCE)).unwrap(), cart(1, 7));
    }

    #[test]
    fn an_applied_patch_is_not_dismissed_and_a_dismissal_is_taken_back_whole() {
        let fixture = TestService::new();
        fixture.run("-a");
        let patch = fixture.conclude_with_patch();
        let (before, text) = (fixture.repair("r1"), fs::read_to_string(fixture.root.join(SOURCE)).unwrap());
        let applied = || crate::status::status(&fixture.service, None, None).unwrap().applied;
        apply(&fixture.service, &named("r1"), false).unwrap();
        assert!(dismiss(&fixture.service, &named("r1")).unwrap_err().to_string().contains("is applied"));
        assert_eq!(applied(), ["r1.1"]);
        fixture.write(SOURCE, &text);
        assert_eq!(applied(), [""; 0]);

        dismiss(&fixture.service, &named("r1")).unwrap();
        restore(&fixture.service, &named("r1.1")).unwrap();

        assert_eq!(fixture.repair("r1"), before);
        assert!(aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit));
        assert!(!fixture.service.store().is_dismissed(&fixture.root, &patch).unwrap());
        assert!(restore(&fixture.service, &named("r1.1")).unwrap_err().is::<UserError>());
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
