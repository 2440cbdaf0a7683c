//! One repair, from snapshot to branch.
//!
//! The engine knows nothing of HTTP, the store, the terminal, Gradle or Maven.

mod access;
mod adaptation;
mod change;
mod confirm;
pub mod corpus;
mod coverage;
mod diagnose;
pub mod edit_model;
mod expectation;
mod fallback;
mod generator;
mod hunt;
mod jvm;
mod knowledge;
mod lab;
mod locate;
mod merge;
mod predicate;
mod progress;
mod publish;
mod rank;
mod recovery;
mod regression;
mod repair;
mod reproduce;
mod retrieval;
mod rewrite;
mod screen;
mod shortlist;
mod suite;
mod template;
mod test_names;
mod unwritten;
mod verdicts;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use aprd_api::{Device, DeviceInUse, Event, Options, Outcome, Repair, TestResult, TestRun};
use aprd_git::{LocalFiles, Worktree};
use aprd_host::{Artifacts, Cancel, Cancelled, Folders, Redactor};
use aprd_models::LanguageModel;

pub use adaptation::adapt;
pub use confirm::{Build, BuildVerdict};
use knowledge::Knowledge;
pub use lab::remove_labs;
pub use merge::merge;
use progress::Progress;
pub use recovery::repairs_on_branches;

/// A failing run of one test task.
pub struct Request {
    /// The record so far. Its `failing_tests` are the tests to mend.
    pub repair: Repair,
    pub run: TestRun,
    /// An index into the run's tasks.
    pub task: usize,
    /// The work tree that the run's paths lie under: the user's, or `worktree`'s.
    pub checkout: PathBuf,
    /// Where the run was made, if aprd made it. Confirmation reuses it.
    pub worktree: Option<Worktree>,
    /// Every test's result on the snapshot, if the run was complete and unfiltered.
    pub baseline: Option<Vec<TestResult>>,
    /// The test classes that this task has ever been seen to run, with their milliseconds.
    pub known_classes: BTreeMap<String, u64>,
    /// The last commit on which the failing tests passed.
    pub last_green: Option<String>,
    pub options: Options,
}

pub struct Context<'a> {
    pub build: &'a dyn Build,
    pub artifacts: &'a dyn Artifacts,
    pub cancel: &'a Cancel,
    /// What copies of the snapshot get besides its commit.
    pub local_files: &'a LocalFiles,
    pub redactor: &'a Redactor,
    /// Gets each event, with the record after it.
    pub observer: &'a (dyn Fn(&Repair, &Event) + Sync),
}

/// Runs one repair at a time, and keeps the model and the JVMs warm in between.
pub struct Engine {
    folders: Folders,
    model: Option<LoadedModel>,
    jvms: lab::Jvms,
    knowledge: Knowledge,
}

struct LoadedModel {
    asked_for: (Option<String>, Device),
    model: Box<dyn LanguageModel>,
}

impl Engine {
    pub fn new(folders: Folders) -> Self {
        Self { folders, model: None, jvms: lab::Jvms::default(), knowledge: Knowledge::default() }
    }

    /// A cancelled repair is superseded, and keeps only its confirmed patches.
    pub fn repair(&mut self, mut request: Request, context: &Context) -> Result<Repair> {
        let progress = Progress::new(std::mem::take(&mut request.repair), context.observer);
        progress.emit(Event::RepairStarted {
            failing_tests: progress.read(|repair| repair.failing_tests.clone()),
        });
        let outcome = repair::run(self, request, context, &progress).or_else(|error| {
            if !error.is::<Cancelled>() {
                self.jvms = lab::Jvms::default();
                if !context.cancel.is_cancelled() {
                    return Err(error);
                }
            }
            publish::withdraw_unconfirmed(
                &progress,
                "The repair was stopped before the real build had run it.",
            )?;
            Ok(Outcome::Superseded)
        })?;
        Ok(progress.finish(outcome))
    }

    /// Does what the last repair had no time for, so that the next one need not: measures the other
    /// test classes, mines the history, and adapts the model.
    pub fn prepare_for_next(&mut self, cancel: &Cancel) -> Result<()> {
        let prepared = self.jvms.measure_rest(cancel).and_then(|()| match &mut self.model {
            Some(loaded) => self.knowledge.deepen(&self.folders, loaded.model.as_mut(), cancel),
            None => Ok(()),
        });
        prepared.or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
    }

    /// Known once the model is loaded.
    pub fn device(&self) -> Option<DeviceInUse> {
        self.model.as_ref().map(|loaded| loaded.model.device())
    }

    /// Frees the model and the JVMs.
    pub fn release(&mut self) {
        *self = Self::new(self.folders.clone());
        aprd_host::process::return_free_memory();
        aprd_host::process::page_out("libonnxruntime");
    }
}

/// Puts the patches that are only screened through the real build, best first. Cancelling keeps what is done.
pub fn confirm_remaining(
    folders: &Folders,
    repair: &mut Repair,
    baseline: Option<Vec<TestResult>>,
    options: &Options,
    context: &Context,
) -> Result<()> {
    let mut confirmer =
        confirm::Confirmer::new(folders, repair, None, baseline, options, context.local_files, context.build);
    let progress = Progress::new(repair.clone(), context.observer);
    let result = (|| {
        while let Some(patch) = publish::next_unconfirmed(&progress) {
            if let confirm::Confirmation::Unusable { .. } =
                publish::confirm(&mut confirmer, &patch, &progress, context.cancel)?
            {
                break;
            }
        }
        Ok(())
    })();
    *repair = progress.read(Repair::clone);
    result.or_else(|error: anyhow::Error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
}
