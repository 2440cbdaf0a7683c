//! One repair, from snapshot to branch, and one check of any change. `docs/architecture.md` has the map.
//!
//! The engine knows nothing of HTTP, the store, the terminal, Gradle or Maven.

mod behaviour;
mod build_search;
mod candidate;
mod check;
mod conclusion;
mod context;
pub mod corpus;
mod deadline;
mod denials;
pub mod edit_model;
#[cfg(test)]
mod fakes;
mod generate;
mod json_lines;
mod jvm;
mod learn;
mod localize;
mod mismatch;
mod observe;
mod outdated;
mod patch;
mod pipeline;
mod progress;
mod publish;
mod rank;
mod reproduce;
mod request;
mod search;
mod suite;
mod validate;
mod workspace;

use std::time::Duration;

use anyhow::Result;
use aprd_api::{DeviceInUse, Event, Options, Outcome, PatchStatus, Repair, TestResult};
use aprd_host::{Cancel, Cancelled, Folders, lock};

use crate::deadline::Deadline;
use crate::learn::ProjectCache;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::publish::{Confirmer, Publisher};
use crate::workspace::{Workspace, Workspaces};

pub use check::{CheckEngine, CheckInput, Checked, CheckedTask};
pub use context::Context;
pub use generate::{Author, Venue};
pub use learn::adapt;
pub use progress::Observer;
pub use publish::{Build, BuildVerdict, repairs_on_branches};
pub use rank::merge;
pub use request::RepairInput;
pub use workspace::{BuildDescription, remove_workspaces};

/// A test that takes longer is not measured even when the daemon is idle.
const IDLE_TEST_TIMEOUT: Duration = Duration::from_secs(10);

/// Does one repair at a time, and keeps the model and the JVMs warm in between.
pub struct Engine {
    folders: Folders,
    workspaces: Workspaces,
    learnt: ProjectCache,
    /// The test classes that the last repair had no time to measure.
    unmeasured: Vec<String>,
}

impl Engine {
    pub fn new(folders: Folders) -> Self {
        Self {
            folders,
            workspaces: Workspaces::default(),
            learnt: ProjectCache::default(),
            unmeasured: Vec::new(),
        }
    }

    /// A cancelled repair is superseded, and keeps only its confirmed patches.
    pub fn repair(
        &mut self,
        mut request: RepairInput,
        build: &dyn Build,
        context: Context<'_>,
        observer: Observer<'_>,
    ) -> Result<Repair> {
        let (worktree, baseline) = (request.worktree.take(), request.baseline.take());
        let RepairInput { repair, options, .. } = &request;
        let progress = Progress::new(Repair { shard: options.shard, ..repair.clone() }, observer);
        progress.emit(Event::RepairStarted { failing_tests: repair.failing_tests.clone() });
        let mut pipeline = Pipeline {
            folders: &self.folders,
            request: &request,
            context,
            progress: &progress,
            publisher: Publisher::new(repair, &progress),
            confirmer: Confirmer::new(repair, worktree, baseline, options, context.local_files, build)
                .with_partial_baseline(&request.partial_baseline),
        };
        self.unmeasured.clear();
        let outcome =
            pipeline.run(&mut self.workspaces, &mut self.learnt, &mut self.unmeasured).or_else(|error| {
                if !error.is::<Cancelled>() {
                    self.workspaces = Workspaces::default();
                    if !context.cancel.is_cancelled() {
                        return Err(error);
                    }
                }
                let reason = "The repair was stopped before the real build had run it.";
                pipeline.publisher.withdraw(reason, |patch| patch.status == PatchStatus::Screened)?;
                Ok(Outcome::Superseded)
            })?;
        drop(pipeline);
        Ok(progress.finish(outcome))
    }

    /// Does what the last repair had no time for, so that the next one need not: measures the other
    /// test classes, mines the history, and adapts the model.
    pub fn prepare_for_next(&mut self, cancel: &Cancel) -> Result<()> {
        unless_cancelled(self.measure_rest(cancel).and_then(|()| self.learnt.deepen(&self.folders, cancel)))
    }

    /// Known once the model is loaded.
    pub fn device(&self) -> Option<DeviceInUse> {
        self.learnt.model().map(|model| lock(model).device())
    }

    /// Frees the model and the JVMs.
    pub fn release(&mut self) {
        *self = Self::new(self.folders.clone());
        aprd_host::process::return_free_memory();
        aprd_host::process::page_out("libonnxruntime");
    }

    fn measure_rest(&mut self, cancel: &Cancel) -> Result<()> {
        let classes = std::mem::take(&mut self.unmeasured);
        if classes.is_empty() {
            return Ok(());
        }
        let Some(Workspace { coverage, workers, .. }) = self.workspaces.latest(cancel) else { return Ok(()) };
        for class in &classes {
            coverage.refresh(
                &coverage.known(class),
                IDLE_TEST_TIMEOUT,
                Deadline::NONE,
                &mut workers.last(),
            )?;
        }
        tracing::info!(classes = classes.len(), "measured the remaining tests");
        Ok(())
    }
}

/// Puts the patches that are only screened through the real build, best first. Cancelling keeps what is done.
pub fn confirm_remaining(
    repair: &mut Repair,
    baseline: Option<Vec<TestResult>>,
    options: &Options,
    build: &dyn Build,
    context: Context<'_>,
    observer: Observer<'_>,
) -> Result<()> {
    let mut confirmer = Confirmer::new(repair, None, baseline, options, context.local_files, build);
    let progress = Progress::new(repair.clone(), observer);
    let result = Publisher::new(repair, &progress).confirm_all(&mut confirmer, context.cancel);
    *repair = progress.into_record();
    unless_cancelled(result)
}

fn unless_cancelled(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
}
