//! `aprd watch --on-save`: a check after each save, whose news count as a test run.

use anyhow::Result;
use aprd_api::{CheckReport, CheckVerdict, Invocation, Outcome, TestOutcome, TestResult};

use super::batch::Reports;
use super::intake::admit;
use super::notice::UNNAMED_SUITE;
use super::request::check_spec;
use crate::queue::{Job, JobSpec, Work};
use crate::service::Service;

/// Returns false if it has to wait for the check of an earlier save.
pub(super) fn check_after_save(service: &Service, invocation: Invocation) -> Result<bool> {
    let is_earlier =
        |job: &Job| job.follows_a_save() && job.spec.invocation.directory == invocation.directory;
    if service.queue.active().iter().any(|job| is_earlier(job)) {
        return Ok(false);
    }
    if !service.store().paused()? {
        let work = Work::Check { diff: None, wants_evidence: false, follows_a_save: true };
        let job = Job::new(check_spec(service, invocation, Vec::new(), work)?, None);
        service.enqueue(&service.store(), job)?;
    }
    Ok(true)
}

/// Reports the tests that have begun or ceased to fail. One that goes on failing would restart its repair at each save.
pub fn report_check(service: &Service, job: &Job, report: &CheckReport) -> Result<()> {
    // Its build may have named more source folders.
    service.reload_watches();
    let (root, JobSpec { repair, invocation, .. }) = (job.root(), &job.spec);
    let (now, _) = service.snapshot(root, &[], &invocation.environment)?;
    // A later save gets its own check.
    if report.verdict == CheckVerdict::DoesNotCompile || now.tree != repair.snapshot.tree {
        return Ok(());
    }
    let store = service.store();
    let (failing, repairs, suites) =
        (store.failing_tests(root)?, store.repairs(Some(root))?, store.suites(root)?);
    drop(store);
    let has_its_repair = |test: &String| {
        let last = repairs.iter().find(|repair| repair.failing_tests.contains(test));
        failing.contains(test) && last.is_none_or(|repair| repair.outcome != Outcome::Superseded)
    };
    let new = report.failures.iter().filter(|failure| !has_its_repair(&failure.test));
    let new = new.map(|failure| result(&failure.test, TestOutcome::Failed, Some(failure.message.clone())));
    // A check runs all that were failing, though it may name a case of a test in another way than the build.
    let method = |test: &str| test.split(['(', '[', '{']).next().unwrap_or_default().to_owned();
    let passes = |test: &&String| {
        report.tests_not_run == 0
            && report.failures.iter().all(|it| !method(test).starts_with(&method(&it.test)))
    };
    let mut gathered = Reports::default();
    for result in new.chain(failing.iter().filter(passes).map(|test| result(test, TestOutcome::Passed, None)))
    {
        let own = suites.iter().find(|(_, suite)| suite.classes.contains_key(&result.class));
        gathered.add(own.map_or(UNNAMED_SUITE, |(name, _)| name).to_owned(), vec![result], Vec::new());
    }
    let batches = gathered.into_batches();
    if !batches.is_empty() {
        admit(service, root, invocation, None, batches)?;
    }
    Ok(())
}

fn result(test: &str, outcome: TestOutcome, message: Option<String>) -> TestResult {
    let (class, name) = test.split_once('#').unwrap_or((test, ""));
    TestResult { class: class.into(), name: name.into(), outcome, duration_ms: 0, message }
}
