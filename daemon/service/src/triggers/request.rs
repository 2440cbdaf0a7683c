//! A repair or a check that someone asks for and waits on.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{CheckRequest, GeneratorName, Invocation, JobProgress, Options, Repair, RepairRequest};
use aprd_host::UserError;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::author;
use crate::queue::{Job, JobSpec, Work};
use crate::service::Service;
use crate::settings;
use crate::settings::Settings;
use crate::store::{CacheTerms, Symptoms};

/// Dropping it stops the job, since nobody is waiting any more.
pub struct Ticket {
    pub(crate) progress: UnboundedReceiver<JobProgress>,
    job: Option<Arc<Job>>,
}

impl Ticket {
    pub fn wait(&mut self) -> Option<JobProgress> {
        self.progress.blocking_recv()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some(job) = &self.job {
            job.stop("The command that asked for it ended.");
        }
    }
}

pub fn request_repair(service: &Service, request: RepairRequest) -> Result<Ticket> {
    let RepairRequest { invocation, mut options, fresh, limit_tests } = request;
    settings::check(&options)?;
    if options.only == [GeneratorName::Rewrite]
        && !options.locate_only
        && author::chosen(&service.folders)?.is_none()
    {
        let remedy =
            "Name one with `aprd model endpoint URL --model NAME`, or with `aprd model author NAME`.";
        return Err(UserError::setup("The `rewrite` generator has no model to ask.", remedy).into());
    }
    let root = aprd_git::discover(&invocation.directory)?;
    let mut settings = Settings::load(&invocation.directory, &root)?;
    if limit_tests {
        settings.test_timeout = Some(options.test_timeout_seconds);
    }
    options.since = options.since.map(|revision| aprd_git::resolve(&root, &revision)).transpose()?;
    let (snapshot, source_roots) = service.snapshot(&root, &[], &invocation.environment)?;
    let (listener, progress) = mpsc::unbounded_channel();

    let store = service.store();
    let key =
        CacheTerms { folders: &service.folders, snapshot: &snapshot, options: &options, settings: &settings }
            .request_key(&invocation)?;
    if let Some(repairs) = store.answer(&key, &Symptoms::new())?.filter(|_| !fresh) {
        listener.send(JobProgress::Finished(repairs))?;
        return Ok(Ticket { progress, job: None });
    }
    let repair = service.new_repair(&store, &root, snapshot)?;
    listener
        .send(JobProgress::Queued { repair: repair.id.clone(), behind: service.queue.running_repair() })?;
    let spec = JobSpec { repair, source_roots, invocation, options, settings, work: Work::Asked { fresh } };
    let job = Job::new(spec, Some(listener));
    service.enqueue(&store, job.clone())?;
    Ok(Ticket { progress, job: Some(job) })
}

pub fn request_check(
    service: &Service,
    CheckRequest { invocation, tests, patch, evidence }: CheckRequest,
) -> Result<Ticket> {
    let (listener, progress) = mpsc::unbounded_channel();
    let work = Work::Check { diff: patch, wants_evidence: evidence, follows_a_save: false };
    let job = Job::new(check_spec(service, invocation, tests, work)?, Some(listener));
    service.enqueue(&service.store(), job.clone())?;
    Ok(Ticket { progress, job: Some(job) })
}

pub(super) fn check_spec(
    service: &Service,
    invocation: Invocation,
    tests: Vec<String>,
    work: Work,
) -> Result<JobSpec> {
    let root = aprd_git::discover(&invocation.directory)?;
    let settings = Settings::load(&invocation.directory, &root)?;
    let options = Options { tests, ..settings.options(&service.folders)? };
    let (snapshot, source_roots) = service.snapshot(&root, &[], &invocation.environment)?;
    let repair = Repair { project: root, snapshot, ..Repair::default() };
    Ok(JobSpec { repair, source_roots, invocation, options, settings, work })
}
