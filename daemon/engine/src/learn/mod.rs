//! The language model, and what aprd has learnt of one project: its past fixes, and how it writes conditions.

mod adaptation;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Ablation, Device, Event, GeneratorName, Options};
use aprd_host::{Cancel, Folders, UserError, lock};
use aprd_models::{Download, LanguageModel, ProjectAdapter, Setup};

use crate::context::Context;
use crate::corpus::Corpus;
use crate::progress::Progress;
use aprd_models::retrieval::Encoder;

pub use adaptation::adapt;

/// Each of the corpus's three steps gets this long while the failure is reproduced. The rest waits for idle time.
const CORPUS_STEP: Duration = Duration::from_millis(700);
const UNLIMITED: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(crate) struct ProjectCache {
    model: Option<LoadedModel>,
    /// The last repair's.
    project: Option<PathBuf>,
    pub corpus: Corpus,
    pub adapter: Option<ProjectAdapter>,
}

struct LoadedModel {
    name: Option<String>,
    asked_for: Device,
    model: Mutex<Box<dyn LanguageModel>>,
}

impl ProjectCache {
    /// Loads whatever is not loaded yet, and fetches it first if need be.
    pub fn load(
        &mut self,
        folders: &Folders,
        project: &Path,
        options: &Options,
        context: Context<'_>,
        progress: &Progress,
    ) -> Result<()> {
        let report = |Download { what, done_bytes, total_bytes }: Download<'_>| {
            progress.emit(Event::DownloadAdvanced { what: what.to_owned(), done_bytes, total_bytes });
        };
        let Context { artifacts, cancel, .. } = context;
        let setup = Setup {
            folders,
            artifacts,
            model: options.model.as_deref(),
            device: options.device,
            progress: &report,
            cancel,
        };
        self.model.take_if(|loaded| loaded.name != options.model || loaded.asked_for != options.device);
        if let Some(UserError { cause, remedy, .. }) = aprd_models::runtime_obstacle() {
            progress.note(format!("The search went without the model, and may find less. {cause} {remedy}"));
        } else if self.model.is_none() {
            let model = Mutex::new(aprd_models::load(&setup)?);
            self.model = Some(LoadedModel { name: options.model.clone(), asked_for: options.device, model });
        }
        self.refresh(project, options, &setup, progress)
    }

    pub fn model(&self) -> Option<&Mutex<Box<dyn LanguageModel>>> {
        self.model.as_ref().map(|loaded| &loaded.model)
    }

    pub fn corpus_for(&self, options: &Options) -> Option<&Corpus> {
        Some(&self.corpus).filter(|_| !options.without.contains(&Ablation::Corpus))
    }

    pub fn tokens_run(&self) -> u64 {
        self.model().map_or(0, |model| lock(model).tokens_run())
    }

    /// Trouble here makes the search weaker, and does not stop it.
    fn refresh(
        &mut self,
        project: &Path,
        options: &Options,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<()> {
        self.project = Some(project.to_owned());
        let is_adapted = !options.without.contains(&Ablation::Adaptation);
        self.adapter = is_adapted.then(|| adaptation::load(setup.folders, project, setup.model)).flatten();
        if !options.uses(GeneratorName::Retrieval) && !options.uses(GeneratorName::Rewrite) {
            return Ok(());
        }
        if self.corpus.encoder.is_none() && self.model.is_some() {
            match Encoder::load(setup) {
                Ok(encoder) => self.corpus.encoder = Some(RefCell::new(encoder)),
                Err(error) if !setup.cancel.is_cancelled() => {
                    progress.note(format!("Past fixes were matched by their words alone. {error}"));
                }
                Err(error) => return Err(error),
            }
        }
        if let Err(error) = self.corpus.catch_up(setup.folders, project, CORPUS_STEP, setup.cancel) {
            progress.note(format!("Not all past fixes could be read: {error:#}."));
        }
        Ok(())
    }

    /// Does what the last repair had no time for.
    pub fn deepen(&mut self, folders: &Folders, cancel: &Cancel) -> Result<()> {
        let Some(project) = &self.project else { return Ok(()) };
        self.corpus.catch_up(folders, project, UNLIMITED, cancel)?;
        cancel.check()?;
        if let Some(LoadedModel { name, model, .. }) = &self.model
            && adaptation::is_due(folders, project, name.as_deref())
        {
            let learnt = adaptation::adapt(folders, project, name.as_deref(), lock(model).as_mut(), cancel)?;
            tracing::info!(?learnt, "adapted the model to the project");
        }
        Ok(())
    }
}
