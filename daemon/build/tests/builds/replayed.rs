//! Builds that aprd starts, and that go wrong.

use std::fs;
use std::thread;
use std::time::Duration;

use aprd_api::TestOutcome::{Failed, Passed};
use aprd_build::{BuildJob, Built, run_tests};
use aprd_host::{Cancel, Cancelled};

use crate::fixture::{Fixture, outcomes, write};

const TEST_FILE: &str = "core/src/test/java/shop/PriceTest.java";

fn test_class(body: &str) -> String {
    format!(
        "package shop; class PriceTest {{ @org.junit.jupiter.api.Test void fine() {{}}\n\
         @org.junit.jupiter.api.Test void wild() throws Exception {{ {body} }} }}"
    )
}

fn test_core(fixture: &Fixture, test_limit: Option<Duration>, cancel: &Cancel) -> anyhow::Result<Built> {
    let (invocation, tasks, root) =
        (fixture.invocation(), [fixture.task("core")], &fixture.project.directory);
    run_tests(
        &fixture.folders,
        &BuildJob { tasks: &tasks, test_limit, ..BuildJob::new(&invocation, root, root) },
        cancel,
    )
}

pub fn a_broken_build_is_not_completed_and_says_why(fixture: &Fixture) {
    let root = &fixture.project.directory;
    write(&root.join(TEST_FILE), test_class("Runtime.getRuntime().halt(3);"));
    let crashed = test_core(fixture, None, &Cancel::default()).unwrap();
    assert!(!crashed.completed && crashed.errors.contains('3'), "{}", crashed.errors);

    write(&root.join(TEST_FILE), test_class("missing(\"from the shell\");"));
    let Built { run, completed, errors, .. } = test_core(fixture, None, &Cancel::default()).unwrap();
    assert!(!completed && outcomes(&run).is_empty());
    assert!(errors.contains(TEST_FILE) && errors.contains("cannot find symbol"), "{errors}");
    assert!(
        !errors.contains("from the shell") && !errors.contains("café") && errors.lines().count() < 20,
        "{errors}"
    );
}

pub fn a_spinning_test_is_timed_out_or_cancelled(fixture: &Fixture) {
    let root = &fixture.project.directory;
    let spin = "String pid = java.lang.management.ManagementFactory.getRuntimeMXBean().getName();\n\
                java.nio.file.Files.write(java.nio.file.Paths.get(\"spinning\"), pid.getBytes());\n\
                while (true) { Thread.yield(); }";
    write(&root.join(TEST_FILE), test_class(spin));
    let built = test_core(fixture, Some(Duration::from_secs(2)), &Cancel::default()).unwrap();
    assert!(built.completed, "{}", built.errors);
    assert_eq!(outcomes(&built.run), [("fine".to_owned(), Passed), ("wild".to_owned(), Failed)]);
    assert!(!built.run.tasks[0].system_properties.0.keys().any(|name| name.contains("timeout")));

    let spinning = root.join("core/spinning");
    let _ = fs::remove_file(&spinning);
    let cancel = Cancel::default();
    thread::scope(|scope| {
        scope.spawn(|| {
            eventually(|| fs::read(&spinning).is_ok_and(|pid| !pid.is_empty()));
            cancel.cancel();
        });
        assert!(test_core(fixture, None, &cancel).unwrap_err().is::<Cancelled>());
    });
    let pid = fs::read_to_string(&spinning).unwrap();
    let command_line = format!("/proc/{}/cmdline", pid.split('@').next().unwrap());
    assert!(eventually(|| fs::read(&command_line).unwrap_or_default().is_empty()), "the test's JVM runs on");
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(100));
        condition()
    })
}
