//! Reads what a plugin or another runner posts into the results of each test task.

use std::time::{Instant, SystemTime};

use anyhow::Result;
use aprd_api::{Invocation, Receipt, RunNotice, VERSION};
use aprd_build::{Project, report};
use aprd_host::{UserError, lock, own_environment};

use super::batch::{Batch, Reports};
use super::finding::await_finding;
use super::intake::admit;
use crate::builds;
use crate::service::Service;

/// The history of results that come without a report folder in the project.
pub(super) const UNNAMED_SUITE: &str = "reported";

pub fn receive(service: &Service, notice: RunNotice) -> Result<Receipt> {
    const SEE_DOCS: &str = "docs/api.md describes the body of POST /api/runs.";
    let arrived = Instant::now();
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
        lock(&service.reported).extend(folders.map(|folder| (folder.clone(), SystemTime::now())));
        let batches = run.tasks.iter().enumerate().map(|(index, task)| Batch {
            suite: builds::suite_name(task, &root),
            results: Vec::new(),
            task: Some(index),
            started_at_ms: Some(run.started_at_ms).filter(|time| *time > 0),
        });
        let batches = batches.collect();
        let mut receipt = admit(service, &root, &run.invocation.clone(), Some(run), batches)?;
        if let Some(id) = receipt.repairs.first() {
            receipt.messages.extend(await_finding(service, id, arrived)?);
        }
        return Ok(receipt);
    };

    if reports.is_empty() && results.is_empty() {
        return Err(UserError::usage("The run has neither `reports` nor `results`.", SEE_DOCS).into());
    }
    let root = aprd_git::discover(&directory)?;
    let project = Project::detect(&directory.canonicalize()?, &root)?;
    let mut gathered = Reports::default();
    gathered.add(UNNAMED_SUITE.to_owned(), results, Vec::new());
    for path in reports.iter().map(|path| directory.join(path)) {
        let paths = std::slice::from_ref(&path);
        let (folder, results, read) = match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => (folder, report::read_files(paths)?, paths.to_vec()),
            None => (path.as_path(), report::read_dirs(paths)?, report::files_in(paths)),
        };
        let suite = builds::suite_of(folder, &root).unwrap_or_else(|| UNNAMED_SUITE.into());
        gathered.add(suite, results, read);
    }
    let batches = gathered.into_batches();
    admit(service, &root, &invocation_for(service, &project)?, None, batches)
}

/// Environments are never stored, so after a restart a watched build gets the daemon's own.
pub(crate) fn invocation_for(service: &Service, project: &Project) -> Result<Invocation> {
    let known = lock(&service.invocations).get(&project.directory).cloned();
    known.map_or_else(|| project.invocation(own_environment()), Ok)
}
