//! Finds the reports that belong to a run.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::Result;
use aprd_api::{BuildTool, TestRun};

use crate::report;

/// File times come from a clock that lags by up to a scheduler tick.
const CLOCK_LAG_MS: u64 = 20;

/// Gives every task without results those in its `report_dirs`, leaving out files older than the run.
pub fn fill_results(run: &mut TestRun) -> Result<()> {
    let starts: Vec<u64> = run.tasks.iter().map(|task| task.started_at_ms.max(run.started_at_ms)).collect();
    for (index, &start) in starts.iter().enumerate() {
        let task = &run.tasks[index];
        if !task.results.is_empty() {
            continue;
        }
        let sharers = run.tasks.iter().zip(starts.iter().copied());
        let sharers =
            sharers.filter(|(other, _)| other.report_dirs.iter().any(|dir| task.report_dirs.contains(dir)));
        let (earlier, later): (Vec<u64>, Vec<_>) =
            sharers.map(|(_, other)| other).filter(|other| *other != start).partition(|other| *other < start);
        let end = later.into_iter().min().unwrap_or(u64::MAX);
        // The task before may have written its last report a moment ago.
        let lag = if earlier.is_empty() { CLOCK_LAG_MS } else { 0 };
        let mut files = report::files_in(&task.report_dirs);
        files.retain(|file| task.up_to_date || written_between(file, start, end, lag));
        run.tasks[index].results = report::read_found(&files)?;
    }
    Ok(())
}

/// A sentence for the user if Surefire has run a suite of Cucumber's and reported none of its scenarios.
pub fn unreported_scenarios(run: &TestRun) -> Option<String> {
    let is_cucumber =
        |jar: &PathBuf| jar.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"cucumber-"));
    let tasks = run.tasks.iter().filter(|task| task.class_path.iter().any(is_cucumber));
    let mut files = tasks.flat_map(|task| report::files_in(&task.report_dirs));
    let is_empty =
        |file: &PathBuf| report::read_files(std::slice::from_ref(file)).is_ok_and(|found| found.is_empty());
    let empty = files.find(is_empty).filter(|_| run.invocation.tool == BuildTool::Maven)?;
    Some(format!(
        "{} lists no tests. Surefire 3.5.3 does not report Cucumber's scenarios, even failing ones; 3.5.4 does.",
        empty.file_name()?.display()
    ))
}

fn written_between(file: &Path, start_ms: u64, end_ms: u64, lag_ms: u64) -> bool {
    let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
    modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).is_some_and(|time| {
        // Some file systems keep whole seconds only.
        let lag = if time.subsec_nanos() == 0 { 1000 } else { lag_ms };
        let written = time.as_millis() as u64;
        written + lag >= start_ms && written <= end_ms
    })
}
