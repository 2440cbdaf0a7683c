//! What aprd has learnt of one project: its past fixes, and the way that it writes conditions.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Ablation, GeneratorName, Options};
use aprd_host::{Cancel, Folders};
use aprd_models::retrieval::Encoder;
use aprd_models::{LanguageModel, ProjectAdapter, Setup};

use crate::adaptation;
use crate::corpus::Corpus;
use crate::progress::Progress;

/// Each of the corpus's three steps gets this long while the failure is reproduced. The rest waits for a lull.
const CORPUS_STEP: Duration = Duration::from_millis(700);
const UNLIMITED: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(crate) struct Knowledge {
    /// The last repair's project and model.
    subject: Option<(PathBuf, Option<String>)>,
    pub corpus: Corpus,
    pub adapter: Option<ProjectAdapter>,
}

impl Knowledge {
    /// Trouble here makes the search weaker, and does not stop it.
    pub fn refresh(
        &mut self,
        project: &Path,
        options: &Options,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<()> {
        self.subject = Some((project.to_owned(), options.model.clone()));
        let is_adapted = !options.without.contains(&Ablation::Adaptation);
        self.adapter = is_adapted.then(|| adaptation::load(setup.folders, project, setup.model)).flatten();
        if !options.uses(GeneratorName::Retrieval) {
            return Ok(());
        }
        if self.corpus.encoder.is_none() {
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
    pub fn deepen(
        &mut self,
        folders: &Folders,
        model: &mut dyn LanguageModel,
        cancel: &Cancel,
    ) -> Result<()> {
        let Some((project, name)) = &self.subject else { return Ok(()) };
        self.corpus.catch_up(folders, project, UNLIMITED, cancel)?;
        cancel.check()?;
        if adaptation::is_due(folders, project, name.as_deref()) {
            let learnt = adaptation::adapt(folders, project, name.as_deref(), model, cancel)?;
            tracing::info!(?learnt, "adapted the model to the project");
        }
        Ok(())
    }
}
