//! What starts a repair, and what ends one early.

use std::fs;

use aprd_api::{Outcome, SetAsideReason, Stage};
use serde_json::{Value, json};

use crate::support::faults::*;
use crate::support::gate::{assert_fixed, assert_notes, gate};
use crate::support::{Project, Tool, User, source_of};

const FIRST_PATCH_ONLY: &str = "first = true\n";

#[test]
fn watch_survives_clean_and_sets_aside_what_was_failing_before() {
    const UNFINISHED: &str = "org.example.lending.UnfinishedTest#lateBooksAreFined";
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.write("aprd.toml", FIRST_PATCH_ONLY);
    project.add_test("UnfinishedTest");
    project.build("test").exits(1);
    project.aprd("watch").succeeds();
    project.build("clean").succeeds();
    assert!(!project.root.join("target").exists() && project.repairs().is_empty());

    project.introduce(&LENDING_GUARD);
    project.build("test").exits(1);

    let repair = project.await_outcome(1, Outcome::Repaired);
    assert_eq!(repair.failing_tests, [LENDING_GUARD.failing_test]);
    let set_aside: Vec<_> =
        repair.set_aside.iter().map(|aside| (aside.test.as_str(), aside.reason)).collect();
    assert_eq!(set_aside, [(UNFINISHED, SetAsideReason::AlreadyFailing)]);
    project.aprd(&format!("show {}", repair.id)).succeeds().says("lateBooksAreFined");
}

#[test]
#[ignore = "tests/run --full"]
fn any_other_runner_can_report_a_failure_over_http() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.write("aprd.toml", FIRST_PATCH_ONLY);
    project.start_with(&LENDING_GUARD);
    project.aprd("start").succeeds();

    let (class, name) = LENDING_GUARD.failing_test.split_once('#').unwrap();
    let run =
        json!({"directory": project.root, "results": [{"class": class, "name": name, "outcome": "failed"}]});
    let authorization = format!("Bearer {}", user.address().secret);
    let (code, receipt) =
        user.request("/api/runs", &[("Authorization", &authorization)], Some(&run.to_string()));
    assert_eq!(code, 200, "{receipt}");

    let repair = project.await_outcome(1, Outcome::Repaired);
    assert_eq!(serde_json::from_str::<Value>(&receipt).unwrap()["repairs"], json!([repair.id]));
    project.assert_branch_passes(&repair, &LENDING_GUARD);
}

#[test]
fn a_branch_switch_and_turning_green_each_supersede_a_running_repair() {
    let server = tempfile::tempdir().unwrap();
    let user = User::new().with_variable("CATALOG_SERVER", server.path());
    let project = Project::new(&user, "lending", Tool::Maven);
    project.add_test("CatalogServerTest");
    project.write("aprd.toml", "test_timeout = 3600\nbudget = 3600\n");
    project.aprd("init").succeeds();
    for state in ["down", "busy"] {
        fs::write(server.path().join(state), "").unwrap();
    }

    let events: [(&str, &dyn Fn()); 2] = [
        ("switched", &|| drop(project.git("switch -c elsewhere"))),
        ("pass", &|| {
            fs::remove_file(server.path().join("down")).unwrap();
            project.build("test").succeeds();
        }),
    ];
    for (index, (reason, happen)) in events.iter().enumerate() {
        project.build("test").exits(1).says("aprd: repairing");
        let running = project.await_repair(index + 1, |repair| {
            repair.stage >= Some(Stage::Reproduce) || repair.outcome != Outcome::Running
        });
        assert_eq!(running.outcome, Outcome::Running, "{running:#?}");
        happen();
        let repair = project.await_outcome(index + 1, Outcome::Superseded);
        assert_notes(&repair, reason);
    }
    assert_eq!(project.git("branch --list aprd/*"), "");
    assert_eq!(project.git("worktree list").lines().count(), 1);
}

#[test]
fn a_repair_outlasts_edits_and_its_patch_is_withdrawn_only_if_they_touch_the_fault() {
    let user = User::new();
    let (project, source) = (gate(&user, Tool::Maven), source_of("Gate"));
    project.write("aprd.toml", FIRST_PATCH_ONLY);
    project.start_here();
    project.aprd("init").succeeds();
    let edit_during = |number: usize, old: &str, new: &str| {
        let running = project.await_repair(number, |repair| repair.stage >= Some(Stage::Reproduce));
        project.replace(&source, old, new);
        assert_eq!(running.outcome, Outcome::Running, "{running:#?}");
    };

    project.build("test").exits(1);
    edit_during(1, "age > 18", "age > 19");
    assert_notes(
        &project.await_outcome(1, Outcome::Superseded),
        &format!("you have edited the code at {source}"),
    );
    assert_eq!(project.git("branch --list aprd/*"), "");

    project.replace(&source, "age > 19", "age > 18");
    project.build("test").exits(1).says("aprd: repairing");
    edit_during(2, "public static", "/** Adults only. */\nstatic void open() {}\npublic static");
    assert_fixed(&project.await_outcome(2, Outcome::Repaired));
    project.replace(&source, "/** Adults only. */\nstatic void open() {}\n", "");
    project.build("test").exits(1).says(&format!("aprd: most suspicious: {source}:5  return age > 18;"));
    project.replace(&source, "public static", "// Adults only.\npublic static");
    project.aprd("apply").succeeds();
    project.build("test").succeeds();
}

#[test]
fn a_failure_that_only_the_users_checkout_shows_is_not_reproduced_and_gets_no_patch() {
    let user = User::new();
    let project = Project::new(&user, "lending", Tool::Maven);
    project.add_test("LocalSettingsTest");
    project.write("local.properties", "");
    project.aprd("init").succeeds();
    project.build("test").exits(1).says("aprd: repairing");

    let repair = project.await_outcome(1, Outcome::NotReproduced);
    let set_aside: Vec<_> =
        repair.set_aside.iter().map(|aside| (aside.test.as_str(), aside.reason)).collect();
    assert_eq!(
        set_aside,
        [("org.example.lending.LocalSettingsTest#defaultsApply", SetAsideReason::NotReproduced)]
    );
    assert_eq!(project.git("branch --list aprd/*"), "");
}

#[test]
fn a_save_that_breaks_a_test_is_repaired_with_no_build_and_one_that_does_not_compile_is_not() {
    let user = User::new();
    let (project, source) = (gate(&user, Tool::Maven), source_of("Gate"));
    project.write("aprd.toml", FIRST_PATCH_ONLY);
    project.replace(&source, "> 18", ">= 18");
    project.start_here();
    project.aprd("watch --on-save").succeeds();
    project.aprd("check").succeeds();
    project.replace(&source, ">= 18", ">= ");
    project.aprd("check").exits(1);

    project.replace(&source, ">= ", "> 18");
    project.await_repair(1, |_| true);
    project.replace(&source, "public static", "/** Adults only. */\npublic static");

    assert_fixed(&project.await_outcome(1, Outcome::Repaired));
    project.aprd("apply").succeeds();
    project.await_repair(1, |repair| repair.patches[0].expired);
    project.aprd("status").succeeds().says("no failing test");
    assert!(project.repairs().len() == 1 && !project.root.join("target").exists());
}
