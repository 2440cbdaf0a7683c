use std::thread;

use super::*;
use crate::service::{Role, WatchSignal};
use crate::testing::{REPORTS, TestService};

const PASSING: &str = r#"<testsuite><testcase classname="T" name="a"/></testsuite>"#;
const FAILING: &str = r#"<testsuite><testcase classname="T" name="a"><failure/></testcase></testsuite>"#;

fn report(fixture: &TestService, text: &str) {
    fixture.write(&format!("{REPORTS}/TEST-T.xml"), text);
}

fn begin(fixture: &TestService) -> Watcher {
    add_watch(
        &fixture.service,
        Invocation { directory: fixture.root.clone(), ..Invocation::default() },
        false,
    )
    .unwrap();
    Watcher::new(&fixture.service).unwrap()
}

/// Two looks: one to see a change, one to see that it has settled.
fn settle(watcher: &mut Watcher, fixture: &TestService) -> usize {
    for _ in 0..2 {
        watcher.builds[0].look(&fixture.service).unwrap();
    }
    fixture.service.store().repairs(None).unwrap().len()
}

fn eventually(what: &str, holds: impl Fn() -> bool) -> Result<(), String> {
    // Shorter than the patrol's interval, so only an event can have done it.
    let deadline = Instant::now() + PATROL_INTERVAL - Duration::from_secs(5);
    while !holds() {
        if Instant::now() > deadline {
            return Err(format!("never saw {what}"));
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

#[test]
fn old_reports_are_a_baseline_even_when_the_failure_comes_again() {
    let fixture = TestService::new();
    report(&fixture, FAILING);
    let mut watcher = begin(&fixture);
    assert_eq!(settle(&mut watcher, &fixture), 0);
    report(&fixture, &format!("{FAILING}\n"));
    assert_eq!(settle(&mut watcher, &fixture), 0);
    assert_eq!(fixture.service.store().failing_tests(&fixture.root).unwrap(), ["T#a"]);
}

#[test]
fn a_half_written_report_counts_once_it_is_whole() {
    let fixture = TestService::new();
    let mut watcher = begin(&fixture);
    report(&fixture, &FAILING[..FAILING.len() - 5]);
    assert_eq!(settle(&mut watcher, &fixture), 0);
    report(&fixture, FAILING);
    assert_eq!(settle(&mut watcher, &fixture), 1);
}

#[test]
fn a_run_that_a_plugin_reported_is_not_repaired_again_after_an_edit() {
    let fixture = TestService::new();
    let mut watcher = begin(&fixture);
    report(&fixture, FAILING);
    fixture.run("-a");
    fixture.edit();
    assert_eq!(settle(&mut watcher, &fixture), 1);
}

#[test]
fn events_bring_runs_and_branch_switches_after_a_restart_and_a_clean() {
    let fixture = TestService::new();
    drop(begin(&fixture));
    let fixture = fixture.restart(Role::Daemon);
    let watcher = Watcher::new(&fixture.service).unwrap();
    let steps = || {
        report(&fixture, PASSING);
        eventually("the green run", || {
            fixture.service.store().project(&fixture.root).unwrap().last_run_at_ms.is_some()
        })?;
        fs::remove_dir_all(fixture.root.join("target")).unwrap();
        thread::sleep(BURST * 2);
        report(&fixture, FAILING);
        eventually("a repair", || !fixture.service.queue.active().is_empty())?;
        fixture.git("switch -c other");
        eventually("it superseded", || fixture.service.queue.active().is_empty())
    };
    thread::scope(|scope| {
        scope.spawn(|| watcher.run(&fixture.service));
        let seen = steps();
        fixture.service.signal_watcher(WatchSignal::Stop);
        seen.unwrap();
    });
}
