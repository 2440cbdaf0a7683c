//! The language model: its files, ONNX graph, inference, decoding and retrieval.

mod adapter;
pub mod chat;
mod decoding;
mod device;
mod files;
mod graph;
mod inference;
mod model;
pub mod retrieval;
mod vocabulary;

use anyhow::Result;
use aprd_api::{Device, DeviceInUse};
use aprd_host::{Artifacts, Cancel, Folders};

pub use adapter::{Adapted, ProjectAdapter, TrainingReport, TrainingSnippet};
pub use decoding::{BEAM_MARGIN, BeamLimits, Grammar, Prompt, Scored};
pub use files::runtime::obstacle as runtime_obstacle;
pub use model::{Input, LanguageModel, NodeId, Query, Task, Token};
pub use vocabulary::Vocabulary;

use files::Source;

pub const DEFAULT_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// How far one download has come.
#[derive(Clone, Copy, Debug)]
pub struct Download<'a> {
    pub what: &'a str,
    pub done_bytes: u64,
    pub total_bytes: Option<u64>,
}

pub struct Setup<'a> {
    pub folders: &'a Folders,
    pub artifacts: &'a dyn Artifacts,
    /// A name on the Hugging Face hub, or a folder; `None` is [`DEFAULT_MODEL`].
    pub model: Option<&'a str>,
    pub device: Device,
    pub progress: &'a (dyn Fn(Download<'_>) + Sync),
    pub cancel: &'a Cancel,
}

/// Fetches the model and ONNX Runtime and builds the graph. What is cached needs no network.
pub fn fetch(setup: &Setup) -> Result<()> {
    files::prepare(setup).map(drop)
}

/// The same for the retriever's encoder.
pub fn fetch_encoder(setup: &Setup) -> Result<()> {
    files::prepare_encoder(setup).map(drop)
}

/// Fetches an instruction-tuned model. The chat template comes first, so that a model without one costs no large download.
pub fn fetch_author(setup: &Setup) -> Result<()> {
    chat::Template::of(setup)?;
    fetch(setup)
}

/// Whether the model and a runtime for it are cached.
pub fn is_fetched(folders: &Folders, model: Option<&str>) -> bool {
    files::runtime::is_fetched(folders)
        && Source::named(model).is_ok_and(|source| source.graph_folder(folders).is_dir())
}

/// A name that changes when the model's files do.
pub fn identity(folders: &Folders, model: Option<&str>) -> String {
    let folder = Source::named(model).map(|source| source.graph_folder(folders)).unwrap_or_default();
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Where [`load`] will try to run the model. It downloads and loads nothing.
pub fn expected_device(device: Device) -> Result<DeviceInUse> {
    device::choose(device, device::cuda_obstacle())
}

/// Loads the model, fetching it first if need be.
pub fn load(setup: &Setup) -> Result<Box<dyn LanguageModel>> {
    let prepared = files::prepare(setup)?;
    setup.cancel.check()?;
    Ok(Box::new(inference::OnnxModel::load(&prepared, setup.device)?))
}
