//! A check's answer, where the real build gives it.

use std::path::Path;

use anyhow::Result;
use aprd_api::{CheckEvidence, CheckReport, FailedTest, TestOutcome, TestResult};
use aprd_engine::BuildVerdict;
use aprd_host::guard::explain;
use aprd_host::{Redactor, UserError};

use crate::queue::Job;
use crate::store::verdicts;

pub fn of_build(verdict: BuildVerdict, job: &Job) -> Result<CheckReport> {
    let BuildVerdict { results, completed, errors, attempts, omissions: mut notes } = verdict;
    if !completed {
        let folder = job.spec.invocation.directory.strip_prefix(job.root()).unwrap_or(Path::new(""));
        let diagnostics = aprd_build::compiler_messages(&errors, folder);
        if diagnostics.is_empty() {
            return Err(UserError::setup(
                format!("The build failed:\n{}", errors.trim()),
                "Fix the build, and check again.",
            )
            .into());
        }
        return Ok(CheckReport { ran_build: true, ..CheckReport::of_diagnostics(diagnostics) });
    }
    let ran = verdicts(&results);
    if ran.is_empty() && job.spec.options.tests.is_empty() {
        let remedy = "Check that it has JUnit tests, and that they are not skipped or ignored.";
        return Err(UserError::setup("The build ran no tests.", remedy).into());
    }
    let failed = ran.values().filter(|result| result.outcome == TestOutcome::Failed);
    let describe = |result: &&TestResult| FailedTest {
        test: result.id(),
        message: result.message.clone().unwrap_or_default(),
        file: None,
        line: None,
    };
    let mut failures: Vec<FailedTest> = failed.map(describe).collect();
    if !attempts.is_empty() {
        let (tried, setting) = explain(&attempts, &job.spec.options.allow);
        let remedy =
            setting.map(|setting| format!(" To allow it, put `{setting}` in aprd.toml.")).unwrap_or_default();
        let message = format!("It tried to {tried}, which aprd does not let patched code do.{remedy}");
        if failures.is_empty() {
            failures.push(FailedTest { test: attempts[0].origin.clone(), message, file: None, line: None });
        } else {
            notes.push(message);
        }
    }
    Ok(CheckReport { tests_run: ran.len(), failures, notes, ran_build: true, ..CheckReport::default() }
        .concluded())
}

pub fn redact(report: &mut CheckReport, redactor: &Redactor) {
    for failure in &mut report.failures {
        redactor.test_name(&mut failure.test);
        redactor.text(&mut failure.message);
    }
    for text in
        report.diagnostics.iter_mut().map(|diagnostic| &mut diagnostic.message).chain(&mut report.notes)
    {
        redactor.text(text);
    }
    if let Some(CheckEvidence { examples, damage, warnings, .. }) = &mut report.evidence {
        let shown =
            examples.iter_mut().chain(damage).flat_map(|it| [&mut it.call, &mut it.before, &mut it.after]);
        for text in shown.chain(warnings.iter_mut().map(|warning| &mut warning.text)) {
            redactor.text(text);
        }
    }
}
