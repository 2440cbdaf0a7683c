use super::*;
use crate::testing::results;

fn targets(suite: &mut TestHistory, run: &str) -> Vec<String> {
    suite.record(&results(run), Some("commit")).targets
}

#[test]
fn a_test_that_passed_before_or_is_new_is_a_target() {
    let mut suite = TestHistory::default();
    assert!(targets(&mut suite, "+a").is_empty());
    assert_eq!(targets(&mut suite, "-a -b"), ["T#a", "T#b"]);
}

#[test]
fn skipped_and_flaky_tests_are_not_targets_and_a_skip_is_not_a_pass() {
    let mut suite = TestHistory::default();
    suite.adopt_baseline(&results("-a"));
    assert!(targets(&mut suite, "?a ~b").is_empty());
    assert!(targets(&mut suite, "-a").is_empty());
}

#[test]
fn a_baseline_failure_is_set_aside_until_it_has_passed() {
    let mut suite = TestHistory::default();
    suite.adopt_baseline(&results("-a +b"));
    let triage = suite.record(&results("-a -b"), Some("one"));
    assert_eq!(
        triage,
        Triage { targets: vec!["T#b".into()], already_failing: vec!["T#a".into()], ..Triage::default() }
    );
    targets(&mut suite, "+a +b");
    assert_eq!(targets(&mut suite, "-a +b"), ["T#a"]);
}

#[test]
fn old_reports_do_not_hide_a_test_that_broke_while_the_daemon_was_down() {
    let mut suite = TestHistory::default();
    targets(&mut suite, "+a");
    suite.adopt_baseline(&results("-a"));
    assert_eq!(targets(&mut suite, "-a"), ["T#a"]);
}

#[test]
fn an_older_failure_waits_for_a_newer_one_and_then_gets_its_turn_again() {
    let mut suite = TestHistory::default();
    targets(&mut suite, "+a +b");
    targets(&mut suite, "-a +b");
    suite.note_search("T#a", false);
    assert_eq!(targets(&mut suite, "-a -b"), ["T#b"]);
    assert_eq!(targets(&mut suite, "-a -b"), ["T#b"]);
    assert_eq!(targets(&mut suite, "-a +b"), ["T#a"]);
}

#[test]
fn a_regression_whose_repair_was_cut_short_joins_the_next_one() {
    let mut suite = TestHistory::default();
    targets(&mut suite, "+a +b");
    targets(&mut suite, "-a +b");
    assert_eq!(targets(&mut suite, "-a -b"), ["T#a", "T#b"]);
}

#[test]
fn a_regression_is_never_given_up() {
    let mut suite = TestHistory::default();
    targets(&mut suite, "+a");
    for _ in 0..FRUITLESS_SEARCHES * 2 {
        assert_eq!(targets(&mut suite, "-a"), ["T#a"]);
        suite.note_search("T#a", false);
    }
}

#[test]
fn a_test_that_never_passed_is_left_alone_after_fruitless_searches_until_it_fails_differently() {
    let mut suite = TestHistory::default();
    let mut run = results("-a");
    for attempt in 0..FRUITLESS_SEARCHES {
        run[0].message = Some(format!("no connection to port {attempt}"));
        assert_eq!(suite.record(&run, Some("commit")).targets, ["T#a"]);
        suite.note_search("T#a", false);
    }
    assert_eq!(suite.record(&run, Some("commit")).already_failing, ["T#a"]);
    run[0].message = Some("expected: <1> but was: <2>".into());
    assert_eq!(suite.record(&run, Some("commit")).targets, ["T#a"]);
}

#[test]
fn a_filtered_run_leaves_the_last_green_of_other_tests_alone() {
    let mut suite = TestHistory::default();
    suite.record(&results("+a +b"), Some("one"));
    suite.record(&results("+b"), Some("two"));
    suite.record(&results("-a -b"), Some("three"));
    assert_eq!(suite.last_green(&["T#a".into()]).as_deref(), Some("one"));
    assert_eq!(suite.last_green(&["T#a".into(), "T#b".into()]).as_deref(), Some("two"));
}

#[test]
fn a_class_that_failed_as_a_whole_is_green_once_its_tests_run() {
    let mut suite = TestHistory::default();
    assert_eq!(targets(&mut suite, "-"), ["T"]);
    targets(&mut suite, "+a");
    assert!(suite.failing_tests().is_empty());
}

#[test]
fn every_failure_is_either_a_target_or_set_aside_and_a_new_one_is_a_target() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut suite = TestHistory::default();
    for _ in 0..500 {
        let marked = |name| format!("{}{name} ", random.choice(['+', '-', '-', '?', '~']).unwrap());
        let run = results(&["", "a", "b", "c", "a"].map(marked).concat());
        let before: Vec<String> = suite.failing_tests().into_iter().cloned().collect();
        let triage = suite.record(&run, Some("commit"));
        let failed: BTreeSet<_> =
            run.iter().filter(|result| result.outcome == TestOutcome::Failed).map(TestResult::id).collect();
        let mut named = [triage.targets.clone(), triage.already_failing.clone()].concat();
        named.sort();
        assert_eq!(named, failed.into_iter().collect::<Vec<_>>());
        assert!(triage.already_failing.iter().all(|test| before.contains(test)));
        for test in &triage.targets {
            suite.note_search(test, random.bool());
        }
    }
}

#[test]
fn a_green_run_that_repeats_the_last_changes_nothing() {
    let (mut suite, mut run) = (TestHistory::default(), results("+a +b"));
    suite.record(&run, Some("one"));
    let before = serde_json::to_string(&suite).unwrap();
    run[0].duration_ms += NOISE_MS / 2;
    suite.record(&run, Some("one"));
    assert_eq!(serde_json::to_string(&suite).unwrap(), before);

    suite.record(&results("+a"), Some("two"));
    suite.record(&results("+b"), Some("one"));
    assert_eq!(suite.last_green(&["T#a".into(), "T#b".into()]).as_deref(), Some("one"));
}

#[test]
fn a_run_on_code_that_was_edited_since_is_neither_a_last_green_nor_a_lesson() {
    let mut suite = TestHistory::default();
    suite.record(&results("+a"), Some("one"));
    suite.record(&results("-a"), Some("two"));
    assert!(suite.record(&results("+a"), None).fixed.is_empty());
    assert_eq!(suite.last_green(&["T#a".into()]).as_deref(), Some("one"));
}

#[test]
fn tests_that_are_gone_or_renamed_in_every_run_are_forgotten() {
    let mut suite = TestHistory::default();
    suite.record(&results("+old"), Some("one"));
    for address in 0..50 {
        suite.record(&results(&format!("+a +case[Cart@{address:x}]")), Some("one"));
    }
    assert_eq!(suite.tests.keys().collect::<Vec<_>>(), ["T#a", "T#case[Cart@31]", "T#old"]);
    suite.forget_absent(&results("-a"));
    assert_eq!(suite.tests.len(), 3);
    suite.forget_absent(&results("+a"));
    assert_eq!(suite.tests.keys().collect::<Vec<_>>(), ["T#a"]);
}

#[test]
fn an_old_failure_that_has_a_new_cause_is_a_target_again() {
    let mut suite = TestHistory::default();
    suite.record(&results("+a +b"), Some("green"));
    let mut run = |marks, message: &str, commit| {
        let mut run = results(marks);
        run[0].message = Some(message.into());
        let targets = suite.record(&run, Some(commit)).targets;
        for test in &targets {
            suite.note_search(test, false);
        }
        targets
    };
    run("-a +b", "expected: <5> but was: <3>", "one");
    assert_eq!(run("-a -b", "expected: <5> but was: <3>", "two"), ["T#b"]);
    assert_eq!(run("-a -b", "expected: <9> but was: <8>", "three"), ["T#a"]);
}

#[test]
fn an_edit_that_mends_one_test_and_breaks_another_is_no_lesson() {
    let mut suite = TestHistory::default();
    suite.record(&results("-a +b"), Some("one"));
    assert!(suite.record(&results("+a -b"), Some("two")).fixed.is_empty());
    assert_eq!(suite.record(&results("+a +b"), Some("three")).fixed.len(), 1);
}
