use std::fs;

use aprd_api::{Failure, Outcome, RunNotice, SetAside};

use super::*;
use crate::queue::Work;
use crate::server::Server;
use crate::service::Role;
use crate::testing::{REPORTS, TestService, results};
use crate::triggers::notice::receive;

fn assert_superseded(fixture: &TestService, id: &str, reason: &str) {
    let repair = fixture.repair(id);
    assert_eq!(repair.outcome, Outcome::Superseded);
    assert!(repair.notes[0].contains(reason), "{:?}", repair.notes);
}

#[test]
fn a_green_run_says_nothing_and_a_new_failure_names_its_repair() {
    let fixture = TestService::new();
    assert!(fixture.run("+a").messages.is_empty());
    fixture.edit();
    let receipt = fixture.run("-a");
    assert_eq!(receipt.repairs, ["r1"]);
    assert_eq!(receipt.messages[0], "aprd: repairing T#a as r1");
    assert!(fixture.repair("r1").snapshot.dirty);
}

#[test]
fn an_unchanged_failure_joins_its_running_repair_and_then_gets_the_stored_answer() {
    let fixture = TestService::new();
    fixture.run("-a -b");
    let joined = fixture.run("-a -b");
    assert_eq!((joined.repairs, joined.cached), (vec!["r1".to_owned()], false));
    fixture.conclude_with_patch();

    let fixture = fixture.restart(Role::Daemon);
    for run in ["-a -b", "-b"] {
        let answered = fixture.run(run);
        assert_eq!((answered.repairs, answered.cached), (vec!["r1".to_owned()], true));
    }
    assert!(fixture.service.queue.active().is_empty());
}

#[test]
fn an_answer_lapses_with_its_branch_its_tree_or_its_settings() {
    let changes: [fn(&TestService); 6] = [
        |fixture| fixture.write("aprd.toml", r#"ignore_tests = ["Flaky*"]"#),
        |fixture| fixture.write("src/main/resources/rates.properties", "vat=19"),
        |fixture| {
            fixture.write("pairs.jsonl", r#"{"bug": "a = 1;", "fix": "a = 2;"}"#);
            let file = fixture.root.join("pairs.jsonl");
            crate::corpus::add(&fixture.service.folders, &file, &aprd_host::Cancel::default()).unwrap();
        },
        |fixture| fixture.git("branch -D aprd/T/r1.1"),
        TestService::edit,
        |fixture| fixture.write("aprd.toml", "budget = 5"),
    ];
    for change in changes {
        let fixture = TestService::new();
        fixture.run("-a");
        fixture.conclude_with_patch();
        change(&fixture);
        assert_eq!(fixture.run("-a").repairs, ["r2"]);
    }
}

#[test]
fn a_test_that_was_already_failing_is_named_and_set_aside() {
    let fixture = TestService::new();
    fixture.run("-a +b");
    fixture.conclude_with_patch();
    fixture.edit();
    assert!(fixture.run("-a -b").messages[0].ends_with("set aside: T#a"));
    let repair = fixture.repair("r2");
    assert_eq!(repair.failing_tests, ["T#b"]);
    assert_eq!(repair.set_aside, [SetAside { test: "T#a".into(), reason: SetAsideReason::AlreadyFailing }]);
}

#[test]
fn turning_green_a_run_after_an_edit_and_a_branch_switch_each_supersede_and_the_test_is_tried_again() {
    let fixture = TestService::new();
    fixture.run("-a");
    fixture.run("+a");
    assert_superseded(&fixture, "r1", "pass now");

    fixture.run("-a");
    fixture.edit();
    fixture.service.supersede_outdated().unwrap();
    assert_eq!(fixture.repair("r2").outcome, Outcome::Running);
    fixture.run("-a");
    assert_superseded(&fixture, "r2", "later run");

    let running = fixture.take_job();
    fixture.git("switch -c other");
    assert_eq!(fixture.run("-a").repairs, ["r4"]);
    assert!(running.cancel.is_cancelled());
    assert!(running.stop_reason().unwrap().contains("branch"));
}

#[test]
fn a_failure_during_a_pause_is_repaired_at_the_first_run_after_it() {
    let fixture = TestService::new();
    fixture.service.set_paused(true).unwrap();
    let receipt = fixture.run("-a");
    assert!(receipt.repairs.is_empty() && receipt.messages[0].contains("paused"));
    fixture.service.set_paused(false).unwrap();
    assert_eq!(fixture.run("-a").repairs, ["r1"]);
}

#[test]
fn an_ignored_test_starts_nothing() {
    let fixture = TestService::new();
    fixture.write("aprd.toml", r#"ignore_tests = ["T#a"]"#);
    assert!(fixture.run("-a +b").repairs.is_empty());
}

#[test]
fn a_repair_left_running_by_a_killed_daemon_is_closed_at_the_next_start() {
    let fixture = TestService::new();
    fixture.run("-a");
    let fixture = fixture.restart(Role::Daemon);
    assert_superseded(&fixture, "r1", "killed");
    assert_eq!(fixture.run("-a").repairs, ["r2"]);
}

#[test]
fn no_environment_or_property_value_reaches_the_store() {
    let fixture = TestService::new();
    let mut run = fixture.described("-a");
    run.invocation.environment.0.insert("API_TOKEN".into(), "canary-1".into());
    run.invocation.system_properties.0.insert("plain".into(), "canary-2".into());
    run.tasks[0].system_properties.0.insert("db.url".into(), "canary-3-of-some-length".into());
    run.tasks[0].results[0].message = Some("refused canary-1 at canary-3-of-some-length".into());
    fixture.receive(run);
    fixture.conclude_with_patch();
    let stored = fs::read(fixture.service.folders.home.join("store/db")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("refused ${API_TOKEN} at ${db.url}") && !stored.contains("canary"));
}

#[test]
fn results_or_report_files_alone_start_a_repair_that_needs_the_build() {
    let fixture = TestService::new();
    let report = format!("{REPORTS}/TEST-T.xml");
    fixture
        .write(&report, r#"<testsuite><testcase classname="T" name="b"><failure/></testcase></testsuite>"#);
    let directory = Some(fixture.root.clone());
    let notice =
        RunNotice { directory, reports: vec![report.into()], results: results("-a"), ..RunNotice::default() };
    assert_eq!(receive(&fixture.service, notice).unwrap().repairs, ["r1", "r2"]);
    assert!(matches!(fixture.take_job().spec.work, Work::Triggered { described: None, .. }));
    assert_eq!(fixture.run("-b").repairs, ["r2"], "a plugin's word on the same run must join it");
}

#[test]
fn runs_that_reach_a_stand_in_are_handed_to_the_next_process() {
    let fixture = TestService::with_role(Role::Command);
    let host = Server::start(fixture.service.clone()).unwrap();
    fixture.run("-a");
    assert!(host.stop().unwrap(), "a daemon is needed");

    let fixture = fixture.restart(Role::Command);
    let host = Server::start(fixture.service.clone()).unwrap();
    assert_eq!(fixture.repair("r1").outcome, Outcome::Running);
    assert!(!fixture.service.folders.home.join("handover.json").exists());
    fixture.run("+a");
    assert_superseded(&fixture, "r1", "pass now");
    host.stop().unwrap();
}

#[test]
fn a_run_during_which_a_source_was_saved_is_built_again_and_proves_nothing_green() {
    let fixture = TestService::new();
    let run_with_an_edit = |marked| {
        let run = TestRun { started_at_ms: now_ms() - 1000, ..fixture.described(marked) };
        fixture.edit();
        fixture.receive(run)
    };
    run_with_an_edit("-a");
    assert!(fixture.service.queue.active()[0].spec.work.described_run().is_none());
    assert!(fixture.repair("r1").notes[0].contains("changed while the tests ran"));

    let patch = fixture.conclude_with_patch();
    run_with_an_edit("+a");
    assert!(aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit));
    assert_eq!(
        fixture.service.store().suite(&fixture.root, REPORTS).unwrap().last_green(&["T#a".into()]),
        None
    );

    fixture.receive(TestRun { started_at_ms: now_ms() + 1, ..fixture.described("-a") });
    assert!(fixture.take_job().spec.work.described_run().is_some());
}

#[test]
fn a_message_is_not_stored_before_the_build_has_told_its_secrets() {
    let fixture = TestService::new();
    let mut results = results("-a");
    results[0].message = Some("refused hunter2hunter2".into());
    receive(
        &fixture.service,
        RunNotice { directory: Some(fixture.root.clone()), results, ..RunNotice::default() },
    )
    .unwrap();
    assert_eq!(fixture.repair("r1").failures, [Failure { test: "T#a".into(), ..Failure::default() }]);
}
