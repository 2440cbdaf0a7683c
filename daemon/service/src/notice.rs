//! Reads what a plugin or another runner posts into the results of each test task.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use aprd_api::{Invocation, Receipt, RunNotice, TestResult, VERSION};
use aprd_build::{Project, report};
use aprd_host::{UserError, lock, own_environment};

use crate::{Service, builds};

/// The history of results that come without a report folder in the project.
const UNNAMED_SUITE: &str = "reported";

/// The results of one test task.
pub struct Batch {
    pub suite: String,
    pub results: Vec<TestResult>,
    /// Its index in the run's description, if there is one. The results are then taken from there.
    pub task: Option<usize>,
    /// When the build began, as far as is known.
    pub started_at_ms: Option<u64>,
}

impl Batch {
    /// Reports tell only when their tests ended, and how long they took.
    pub fn of_reports(suite: String, results: Vec<TestResult>, files: &[PathBuf]) -> Self {
        let written = files.iter().filter_map(|file| file.metadata().ok()?.modified().ok()).min();
        let written_ms = written.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let spent_ms = results.iter().fold(0, |sum: u64, result| sum.saturating_add(result.duration_ms));
        let started_at_ms = written_ms.map(|time| (time.as_millis() as u64).saturating_sub(spent_ms));
        Self { suite, results, task: None, started_at_ms }
    }
}

impl Service {
    pub fn receive(&self, notice: RunNotice) -> Result<Receipt> {
        const SEE_DOCS: &str = "docs/api.md describes the body of POST /api/runs.";
        let RunNotice { mut run, directory, reports, results } = notice;
        if run.version > VERSION {
            let cause = format!("The run has version {}, and this aprd reads up to {VERSION}.", run.version);
            return Err(UserError::usage(cause, "Run `aprd stop`, so that the newer aprd starts.").into());
        }
        if !directory.as_ref().unwrap_or(&run.invocation.directory).is_absolute() {
            return Err(UserError::usage("The run names no absolute directory.", SEE_DOCS).into());
        }
        let Some(directory) = directory else {
            let root = aprd_git::discover(&run.invocation.directory)?;
            aprd_build::fill_results(&mut run)?;
            let folders = run.tasks.iter().flat_map(|task| &task.report_dirs);
            lock(&self.reported).extend(folders.map(|folder| (folder.clone(), SystemTime::now())));
            let batches = run.tasks.iter().enumerate().map(|(index, task)| Batch {
                suite: builds::suite_name(task, &root),
                results: Vec::new(),
                task: Some(index),
                started_at_ms: Some(run.started_at_ms).filter(|time| *time > 0),
            });
            let batches = batches.collect();
            return self.admit(&root, &run.invocation.clone(), Some(run), batches);
        };

        if reports.is_empty() && results.is_empty() {
            return Err(UserError::usage("The run has neither `reports` nor `results`.", SEE_DOCS).into());
        }
        let root = aprd_git::discover(&directory)?;
        let project = Project::detect(&directory.canonicalize()?, &root)?;
        let mut files = BTreeMap::<String, Vec<PathBuf>>::new();
        let mut suites = BTreeMap::from([(UNNAMED_SUITE.to_owned(), results)]);
        for path in reports.iter().map(|path| directory.join(path)) {
            let paths = std::slice::from_ref(&path);
            let (folder, results, read) = match path.parent().filter(|_| !path.is_dir()) {
                Some(folder) => (folder, report::read_files(paths)?, paths.to_vec()),
                None => (path.as_path(), report::read_dirs(paths)?, report::files_in(paths)),
            };
            let suite = builds::suite_of(folder, &root).unwrap_or_else(|| UNNAMED_SUITE.into());
            files.entry(suite.clone()).or_default().extend(read);
            suites.entry(suite).or_default().extend(results);
        }
        let batch = |(suite, results)| {
            let files = files.remove(&suite).unwrap_or_default();
            Batch::of_reports(suite, results, &files)
        };
        let batches = suites.into_iter().map(batch).collect();
        self.admit(&root, &self.invocation_for(&project)?, None, batches)
    }

    /// Environments are never stored, so after a restart a watched build gets the daemon's own.
    pub(crate) fn invocation_for(&self, project: &Project) -> Result<Invocation> {
        let known = lock(&self.invocations).get(&project.directory).cloned();
        known.map_or_else(|| project.invocation(own_environment()), Ok)
    }
}
