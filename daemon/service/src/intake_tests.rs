use std::fs;

use aprd_api::Outcome;

use super::*;
use crate::testing::{Bench, REPORTS, results};
use crate::{Role, Server};
use aprd_api::RunNotice;

fn assert_superseded(bench: &Bench, id: &str, reason: &str) {
    let repair = bench.repair(id);
    assert_eq!(repair.outcome, Outcome::Superseded);
    assert!(repair.notes[0].contains(reason), "{:?}", repair.notes);
}

#[test]
fn a_green_run_says_nothing_and_a_new_failure_names_its_repair() {
    let bench = Bench::new();
    assert!(bench.run("+a").messages.is_empty());
    bench.edit();
    let receipt = bench.run("-a");
    assert_eq!(receipt.repairs, ["r1"]);
    assert_eq!(receipt.messages[0], "aprd: repairing T#a as r1");
    assert!(bench.repair("r1").snapshot.dirty);
}

#[test]
fn an_unchanged_failure_joins_its_running_repair_and_then_gets_the_stored_answer() {
    let bench = Bench::new();
    bench.run("-a -b");
    let joined = bench.run("-a -b");
    assert_eq!((joined.repairs, joined.cached), (vec!["r1".to_owned()], false));
    bench.conclude_with_patch();

    let bench = bench.restart(Role::Daemon);
    for run in ["-a -b", "-b"] {
        let answered = bench.run(run);
        assert_eq!((answered.repairs, answered.cached), (vec!["r1".to_owned()], true));
    }
    assert!(bench.service.queue.active().is_empty());
}

#[test]
fn an_answer_lapses_with_its_branch_its_tree_or_its_settings() {
    let changes: [fn(&Bench); 6] = [
        |bench| bench.write("aprd.toml", r#"ignore_tests = ["Flaky*"]"#),
        |bench| bench.write("src/main/resources/rates.properties", "vat=19"),
        |bench| {
            bench.write("pairs.jsonl", r#"{"bug": "a = 1;", "fix": "a = 2;"}"#);
            let file = bench.root.join("pairs.jsonl");
            crate::corpus::add(&bench.service.folders, &file, &aprd_host::Cancel::default()).unwrap();
        },
        |bench| bench.git("branch -D aprd/T/r1.1"),
        Bench::edit,
        |bench| bench.write("aprd.toml", "budget = 5"),
    ];
    for change in changes {
        let bench = Bench::new();
        bench.run("-a");
        bench.conclude_with_patch();
        change(&bench);
        assert_eq!(bench.run("-a").repairs, ["r2"]);
    }
}

#[test]
fn a_test_that_was_already_failing_is_named_and_set_aside() {
    let bench = Bench::new();
    bench.run("-a +b");
    bench.conclude_with_patch();
    bench.edit();
    assert!(bench.run("-a -b").messages[0].ends_with("set aside: T#a"));
    let repair = bench.repair("r2");
    assert_eq!(repair.failing_tests, ["T#b"]);
    assert_eq!(repair.set_aside, [SetAside { test: "T#a".into(), reason: SetAsideReason::AlreadyFailing }]);
}

#[test]
fn turning_green_an_edit_and_a_branch_switch_each_supersede_and_the_test_is_tried_again() {
    let bench = Bench::new();
    bench.run("-a");
    bench.run("+a");
    assert_superseded(&bench, "r1", "pass now");

    bench.run("-a");
    bench.service.supersede_outdated().unwrap();
    assert_eq!(bench.repair("r2").outcome, Outcome::Running);
    bench.edit();
    bench.service.supersede_outdated().unwrap();
    assert_superseded(&bench, "r2", "edited");

    bench.run("-a");
    let running = bench.take_job();
    bench.git("switch -c other");
    assert_eq!(bench.run("-a").repairs, ["r4"]);
    assert!(running.cancel.is_cancelled());
    assert!(running.stop_reason().unwrap().contains("branch"));
}

#[test]
fn a_failure_during_a_pause_is_repaired_at_the_first_run_after_it() {
    let bench = Bench::new();
    bench.service.set_paused(true).unwrap();
    let receipt = bench.run("-a");
    assert!(receipt.repairs.is_empty() && receipt.messages[0].contains("paused"));
    bench.service.set_paused(false).unwrap();
    assert_eq!(bench.run("-a").repairs, ["r1"]);
}

#[test]
fn an_ignored_test_starts_nothing() {
    let bench = Bench::new();
    bench.write("aprd.toml", r#"ignore_tests = ["T#a"]"#);
    assert!(bench.run("-a +b").repairs.is_empty());
}

#[test]
fn a_repair_left_running_by_a_killed_daemon_is_closed_at_the_next_start() {
    let bench = Bench::new();
    bench.run("-a");
    let bench = bench.restart(Role::Daemon);
    assert_superseded(&bench, "r1", "killed");
    assert_eq!(bench.run("-a").repairs, ["r2"]);
}

#[test]
fn no_environment_or_property_value_reaches_the_store() {
    let bench = Bench::new();
    let mut run = bench.described("-a");
    run.invocation.environment.0.insert("API_TOKEN".into(), "canary-1".into());
    run.invocation.system_properties.0.insert("plain".into(), "canary-2".into());
    run.tasks[0].system_properties.0.insert("db.url".into(), "canary-3-of-some-length".into());
    run.tasks[0].results[0].message = Some("refused canary-1 at canary-3-of-some-length".into());
    bench.receive(run);
    bench.conclude_with_patch();
    let stored = fs::read(bench.service.folders.home.join("store/db")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("refused ${API_TOKEN} at ${db.url}") && !stored.contains("canary"));
}

#[test]
fn results_or_report_files_alone_start_a_repair_that_needs_the_build() {
    let bench = Bench::new();
    let report = format!("{REPORTS}/TEST-T.xml");
    bench.write(&report, r#"<testsuite><testcase classname="T" name="b"><failure/></testcase></testsuite>"#);
    let directory = Some(bench.root.clone());
    let notice =
        RunNotice { directory, reports: vec![report.into()], results: results("-a"), ..RunNotice::default() };
    assert_eq!(bench.service.receive(notice).unwrap().repairs, ["r1", "r2"]);
    assert!(matches!(bench.take_job().order.work, Work::Triggered { described: None, .. }));
    assert_eq!(bench.run("-b").repairs, ["r2"], "a plugin's word on the same run must join it");
}

#[test]
fn runs_that_reach_a_stand_in_are_handed_to_the_next_process() {
    let bench = Bench::with_role(Role::Command);
    let host = Server::start(bench.service.clone()).unwrap();
    bench.run("-a");
    assert!(host.stop().unwrap(), "a daemon is needed");

    let bench = bench.restart(Role::Command);
    let host = Server::start(bench.service.clone()).unwrap();
    assert_eq!(bench.repair("r1").outcome, Outcome::Running);
    assert!(!bench.service.folders.home.join("handover.json").exists());
    bench.run("+a");
    assert_superseded(&bench, "r1", "pass now");
    host.stop().unwrap();
}

#[test]
fn a_run_during_which_a_source_was_saved_is_built_again_and_proves_nothing_green() {
    let bench = Bench::new();
    let run_with_an_edit = |marked| {
        let run = TestRun { started_at_ms: now_ms() - 1000, ..bench.described(marked) };
        bench.edit();
        bench.receive(run)
    };
    run_with_an_edit("-a");
    assert!(bench.service.queue.active()[0].order.work.described_run().is_none());
    assert!(bench.repair("r1").notes[0].contains("changed while the tests ran"));

    let patch = bench.conclude_with_patch();
    run_with_an_edit("+a");
    assert!(aprd_git::branch_points_at(&bench.root, &patch.branch, &patch.commit));
    assert_eq!(bench.service.store().suite(&bench.root, REPORTS).unwrap().last_green(&["T#a".into()]), None);

    bench.receive(TestRun { started_at_ms: now_ms() + 1, ..bench.described("-a") });
    assert!(bench.take_job().order.work.described_run().is_some());
}

#[test]
fn a_message_is_not_stored_before_the_build_has_told_its_secrets() {
    let bench = Bench::new();
    let mut results = results("-a");
    results[0].message = Some("refused hunter2hunter2".into());
    bench
        .service
        .receive(RunNotice { directory: Some(bench.root.clone()), results, ..RunNotice::default() })
        .unwrap();
    assert_eq!(bench.repair("r1").failures, [Failure { test: "T#a".into(), message: String::new() }]);
}
