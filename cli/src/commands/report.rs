//! `aprd report`.

use std::path::PathBuf;

use anyhow::Result;
use aprd_api::{TestOutcome, TestResult, VERSION};
use aprd_build::report;
use serde::Serialize;

use crate::arguments::Format;
use crate::terminal::{self, BAD, FAINT, PLAIN, STRONG, Text, WARY};

#[derive(Serialize)]
struct Counts<'a> {
    version: u32,
    passed: usize,
    failed: usize,
    skipped: usize,
    flaky: usize,
    tests: &'a [TestResult],
}

pub fn report(paths: &[PathBuf], format: Format) -> Result<()> {
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    let tests = [report::read_files(&files)?, report::read_dirs(&folders)?].concat();
    let [passed, failed, skipped, flaky] =
        [TestOutcome::Passed, TestOutcome::Failed, TestOutcome::Skipped, TestOutcome::Flaky]
            .map(|outcome| tests.iter().filter(|test| test.outcome == outcome).count());
    if format.json {
        terminal::print_json(&Counts { version: VERSION, passed, failed, skipped, flaky, tests: &tests });
        return Ok(());
    }
    let mut text = Text::new();
    for test in &tests {
        match test.outcome {
            TestOutcome::Passed => continue,
            TestOutcome::Failed => text.add(BAD, "failed  "),
            TestOutcome::Flaky => text.add(WARY, "flaky   "),
            TestOutcome::Skipped => text.add(FAINT, "skipped "),
        };
        let first_line = test.message.as_deref().and_then(|message| message.lines().next());
        text.line(PLAIN, test.id()).block(FAINT, 10, first_line.unwrap_or(""));
    }
    text.line(STRONG, format!("{passed} passed, {failed} failed, {skipped} skipped, {flaky} flaky")).print();
    Ok(())
}
