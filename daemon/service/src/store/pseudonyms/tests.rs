use std::fs;

use aprd_api::{Receipt, RunNotice, TestOutcome, TestResult};

use crate::testing::{REPORTS, TestService};
use crate::triggers::receive;

const TEST_SOURCE: &str = r#"class T {
  @DisplayName("an empty cart is free") void costsNothing() {}
  @CsvSource({"apple, 1250000"}) void addsItems(String item, int cents) {}
}"#;

fn fixture() -> TestService {
    let fixture = TestService::new();
    fixture.write("src/test/java/T.java", TEST_SOURCE);
    fixture
}

fn results(tests: &[(&str, &str)], outcome: TestOutcome) -> Vec<TestResult> {
    let result = |(class, name): &(&str, &str)| TestResult {
        class: class.to_string(),
        name: name.to_string(),
        outcome,
        duration_ms: 1,
        message: None,
    };
    tests.iter().map(result).collect()
}

/// As the watcher or another runner reports it.
fn report(fixture: &TestService, tests: &[(&str, &str)], outcome: TestOutcome) -> Receipt {
    let body = if outcome == TestOutcome::Failed { "<failure/>" } else { "" };
    let cases: String = tests
        .iter()
        .map(|(class, name)| format!("<testcase classname='{class}' name='{name}'>{body}</testcase>"))
        .collect();
    let file = format!("{REPORTS}/TEST-T.xml");
    fixture.write(&file, &format!("<testsuite>{cases}</testsuite>"));
    let directory = Some(fixture.root.clone());
    receive(&fixture.service, RunNotice { directory, reports: vec![file.into()], ..RunNotice::default() })
        .unwrap()
}

fn failing(fixture: &TestService) -> Vec<String> {
    fixture.service.store().failing_tests(&fixture.root).unwrap()
}

#[test]
fn a_name_that_comes_from_the_source_code_is_shown_at_once() {
    let fixture = fixture();
    let names =
        ["[1] item=\"apple\", 1250000", "addsItems(String, int)[2]", "an empty cart is free", "costsNothing"];
    report(&fixture, &names.map(|name| ("p.T$Inner", name)), TestOutcome::Failed);
    assert_eq!(failing(&fixture), names.map(|name| format!("p.T$Inner#{name}")));
}

#[test]
fn no_other_name_is_stored_or_printed_before_a_build_has_told_its_secrets() {
    let tests = [
        ("p.T", "[2] hunter2"),
        ("p.T", "hunter2"),
        ("p.T", "addsItems[apple, hunter2]"),
        ("p.T", "[3] 9081726354"),
        ("p.T[hunter2]", "costsNothing"),
        ("hunter2 logs in", "costsNothing"),
    ];
    for outcome in [TestOutcome::Passed, TestOutcome::Failed] {
        let fixture = fixture();
        let receipt = report(&fixture, &tests, outcome);
        let stored = fs::read(fixture.service.folders.home.join("store/db")).unwrap();
        let written = format!("{receipt:?}{}", String::from_utf8_lossy(&stored));
        assert!(
            written.contains("p.T#case ") && !written.contains("hunter2") && !written.contains("9081726354")
        );
        assert_eq!(failing(&fixture).len(), if outcome == TestOutcome::Failed { tests.len() } else { 0 });
    }
}

#[test]
fn a_test_keeps_one_history_once_a_described_run_has_named_it() {
    let fixture = fixture();
    let tests = [("T", "[1] Point(x=3)"), ("T", "[2] hunter2"), ("T", "[3] Aa1Bb2Cc3Dd4Ee5Ff6Gg7")];
    let names = ["T#[1] Point(x=3)", "T#[2] ${DB_PASSWORD}", "T#[3] ${TOKEN}"];
    report(&fixture, &tests, TestOutcome::Passed);
    let green = aprd_git::snapshot(&fixture.root, &[], &Default::default()).unwrap().commit;

    fixture.edit();
    let mut run = fixture.described("");
    run.tasks[0].results = results(&tests, TestOutcome::Failed);
    run.tasks[0].environment.0.insert("DB_PASSWORD".into(), "hunter2".into());
    run.tasks[0].environment.0.insert("TOKEN".into(), "Aa1Bb2Cc3Dd4Ee5Ff6Gg7".into());
    fixture.receive(run);
    assert_eq!(failing(&fixture), names);
    let history = fixture.service.store().suite(&fixture.root, REPORTS).unwrap();
    for name in names {
        assert_eq!(history.last_green(&[name.into()]), Some(green.clone()), "{name}");
    }
    let patch = fixture.conclude_with_patch();

    report(&fixture, &tests, TestOutcome::Failed);
    assert_eq!(failing(&fixture), names);
    report(&fixture, &tests, TestOutcome::Passed);
    assert!(failing(&fixture).is_empty());
    assert!(!aprd_git::branch_points_at(&fixture.root, &patch.branch, &patch.commit));
}
