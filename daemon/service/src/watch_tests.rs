use std::thread;

use super::*;
use crate::Role;
use crate::testing::{Bench, REPORTS};

const PASSING: &str = r#"<testsuite><testcase classname="T" name="a"/></testsuite>"#;
const FAILING: &str = r#"<testsuite><testcase classname="T" name="a"><failure/></testcase></testsuite>"#;

fn report(bench: &Bench, text: &str) {
    bench.write(&format!("{REPORTS}/TEST-T.xml"), text);
}

fn begin(bench: &Bench) -> Watcher {
    bench.service.add_watch(Invocation { directory: bench.root.clone(), ..Invocation::default() }).unwrap();
    Watcher::new(&bench.service).unwrap()
}

/// Two looks: one to see a change, one to see that it has settled.
fn settle(watcher: &mut Watcher, bench: &Bench) -> usize {
    (0..2).for_each(|_| watcher.builds[0].look(&bench.service).unwrap());
    bench.service.store().repairs(None).unwrap().len()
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
    let bench = Bench::new();
    report(&bench, FAILING);
    let mut watcher = begin(&bench);
    assert_eq!(settle(&mut watcher, &bench), 0);
    report(&bench, &format!("{FAILING}\n"));
    assert_eq!(settle(&mut watcher, &bench), 0);
    assert_eq!(bench.service.store().failing_tests(&bench.root).unwrap(), ["T#a"]);
}

#[test]
fn a_half_written_report_counts_once_it_is_whole() {
    let bench = Bench::new();
    let mut watcher = begin(&bench);
    report(&bench, &FAILING[..FAILING.len() - 5]);
    assert_eq!(settle(&mut watcher, &bench), 0);
    report(&bench, FAILING);
    assert_eq!(settle(&mut watcher, &bench), 1);
}

#[test]
fn a_run_that_a_plugin_reported_is_not_repaired_again_after_an_edit() {
    let bench = Bench::new();
    let mut watcher = begin(&bench);
    report(&bench, FAILING);
    bench.run("-a");
    bench.edit();
    assert_eq!(settle(&mut watcher, &bench), 1);
}

#[test]
fn events_bring_runs_and_branch_switches_after_a_restart_and_a_clean() {
    let bench = Bench::new();
    drop(begin(&bench));
    let bench = bench.restart(Role::Daemon);
    let watcher = Watcher::new(&bench.service).unwrap();
    let steps = || {
        report(&bench, PASSING);
        eventually("the green run", || {
            bench.service.store().project(&bench.root).unwrap().last_run_at_ms.is_some()
        })?;
        fs::remove_dir_all(bench.root.join("target")).unwrap();
        thread::sleep(BURST * 2);
        report(&bench, FAILING);
        eventually("a repair", || !bench.service.queue.active().is_empty())?;
        bench.git("switch -c other");
        eventually("it superseded", || bench.service.queue.active().is_empty())
    };
    thread::scope(|scope| {
        scope.spawn(|| watcher.run(&bench.service));
        let seen = steps();
        bench.service.signal_watcher(Signal::Stop);
        seen.unwrap();
    });
}
