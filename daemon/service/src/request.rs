//! A repair that someone asks for and waits on.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::Service;
use crate::answers::{Symptoms, Terms};
use crate::job::{Job, JobSpec, Work};
use crate::settings::{self, Settings};
use aprd_api::{RepairProgress, RepairRequest};

/// Dropping it stops the repair, since nobody is waiting any more.
pub struct Ticket {
    pub(crate) progress: UnboundedReceiver<RepairProgress>,
    job: Option<Arc<Job>>,
}

impl Ticket {
    pub fn wait(&mut self) -> Option<RepairProgress> {
        self.progress.blocking_recv()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.job.iter().for_each(|job| job.stop("The command that asked for it ended."));
    }
}

impl Service {
    pub fn request(&self, request: RepairRequest) -> Result<Ticket> {
        let RepairRequest { invocation, mut options, fresh, limit_tests } = request;
        settings::check(&options)?;
        let root = aprd_git::discover(&invocation.directory)?;
        let mut settings = Settings::load(&invocation.directory, &root)?;
        if limit_tests {
            settings.test_timeout = Some(options.test_timeout_seconds);
        }
        options.since = options.since.map(|revision| aprd_git::resolve(&root, &revision)).transpose()?;
        let (snapshot, source_roots) = self.snapshot(&root, &[], &invocation.environment)?;
        let (listener, progress) = mpsc::unbounded_channel();

        let store = self.store();
        let key =
            Terms { folders: &self.folders, snapshot: &snapshot, options: &options, settings: &settings }
                .request_key(&invocation)?;
        if let Some(repairs) = store.answer(&key, &Symptoms::new())?.filter(|_| !fresh) {
            listener.send(RepairProgress::Finished(repairs))?;
            return Ok(Ticket { progress, job: None });
        }
        let repair = self.new_repair(&store, &root, snapshot)?;
        listener.send(RepairProgress::Queued {
            repair: repair.id.clone(),
            behind: self.queue.running_repair(),
        })?;
        let order =
            JobSpec { repair, source_roots, invocation, options, settings, work: Work::Asked { fresh } };
        let job = Job::new(order, Some(listener));
        self.enqueue(&store, job.clone())?;
        Ok(Ticket { progress, job: Some(job) })
    }
}
