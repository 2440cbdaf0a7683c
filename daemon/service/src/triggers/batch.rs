//! The results of one test task, wherever they come from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use aprd_api::TestResult;

pub struct Batch {
    pub suite: String,
    pub results: Vec<TestResult>,
    /// Its index in the run's description, if there is one. The results are then taken from there.
    pub task: Option<usize>,
    /// When the build began, as far as is known.
    pub started_at_ms: Option<u64>,
}

/// Results from report files, gathered by their suites.
#[derive(Default)]
pub struct Reports(BTreeMap<String, (Vec<TestResult>, Vec<PathBuf>)>);

impl Reports {
    pub fn add(&mut self, suite: String, results: Vec<TestResult>, files: Vec<PathBuf>) {
        let known = self.0.entry(suite).or_default();
        known.0.extend(results);
        known.1.extend(files);
    }

    pub fn into_batches(self) -> Vec<Batch> {
        self.0
            .into_iter()
            .map(|(suite, (results, files))| Batch::of_reports(suite, results, &files))
            .collect()
    }
}

impl Batch {
    /// Reports tell only when their tests ended, and how long they took.
    fn of_reports(suite: String, results: Vec<TestResult>, files: &[PathBuf]) -> Self {
        let written = files.iter().filter_map(|file| file.metadata().ok()?.modified().ok()).min();
        let written_ms = written.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let spent_ms = results.iter().fold(0, |sum: u64, result| sum.saturating_add(result.duration_ms));
        let started_at_ms = written_ms.map(|time| (time.as_millis() as u64).saturating_sub(spent_ms));
        Self { suite, results, task: None, started_at_ms }
    }
}
