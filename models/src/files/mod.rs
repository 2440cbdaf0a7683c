//! Gets everything that the model needs into the cache, once.

mod checksum;
mod hub;
pub mod runtime;
mod source;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use aprd_api::{Device, DeviceInUse};
use aprd_host::{Cancel, UserError};

pub use source::{ModelFiles, Source};

use crate::retrieval::ENCODER_MODEL;
use crate::{Setup, device, graph};
use hub::{ENCODER_GRAPH, Hub};

pub struct Prepared {
    pub graph_folder: PathBuf,
    pub library: PathBuf,
    pub device: DeviceInUse,
}

pub fn prepare(setup: &Setup) -> Result<Prepared> {
    device::choose(setup.device, device::cuda_obstacle())?;
    let source = Source::named(setup.model)?;
    let graph_folder = source.graph_folder(setup.folders);
    create_once(&graph_folder, setup.cancel, |draft| {
        graph::build(&source.files(setup)?, draft, setup.cancel)
    })?;
    let (library, device) = runtime_for(setup)?;
    Ok(Prepared { graph_folder, library, device })
}

fn runtime_for(setup: &Setup) -> Result<(PathBuf, DeviceInUse)> {
    let mut device = device::choose(setup.device, device::cuda_obstacle())?;
    let library = match runtime::fetch(setup, device.device) {
        Err(error) if device.device == Device::Cuda => {
            setup.cancel.check()?;
            let obstacle = format!("ONNX Runtime's CUDA build could not be fetched ({})", cause(&error));
            device = device::choose(setup.device, Some(obstacle))?;
            runtime::fetch(setup, device.device)?
        }
        library => library?,
    };
    Ok((library, device))
}

/// Copies of those of a model's small files that it has, in a folder beside its graph.
pub fn prepare_chat_files(setup: &Setup, names: &[&str]) -> Result<PathBuf> {
    let source = Source::named(setup.model)?;
    let folder = source.graph_folder(setup.folders).with_extension("chat");
    create_once(&folder, setup.cancel, |draft| {
        let mut find = source.finder(setup);
        // Only this one's absence tells that there is no such model.
        find("config.json")?;
        for name in names {
            if let Some(file) = find(name)? {
                fs::copy(file, draft.join(name))?;
            }
        }
        Ok(())
    })?;
    Ok(folder)
}

pub struct EncoderFiles {
    pub graph: PathBuf,
    pub tokenizer: PathBuf,
    pub library: PathBuf,
}

pub fn prepare_encoder(setup: &Setup) -> Result<EncoderFiles> {
    let folder = setup.folders.cache.join("encoders").join(Hub::revision_of(ENCODER_MODEL));
    let names = [(ENCODER_GRAPH, graph::GRAPH_FILE), (graph::TOKENIZER_FILE, graph::TOKENIZER_FILE)];
    create_once(&folder, setup.cancel, |draft| {
        let mut hub = Hub::new(ENCODER_MODEL, setup);
        for (published, kept) in names {
            let file =
                hub.fetch(published)?.with_context(|| format!("{ENCODER_MODEL} has no {published}"))?;
            fs::copy(file, draft.join(kept))?;
        }
        Ok(())
    })?;
    let [graph, tokenizer] = names.map(|(_, kept)| folder.join(kept));
    // A process loads one runtime, so it has to be the one that the language model will want.
    let (library, _) = runtime_for(setup)?;
    Ok(EncoderFiles { graph, tokenizer, library })
}

/// An error as part of a sentence: without a remedy or a full stop.
pub fn cause(error: &anyhow::Error) -> String {
    let text = error.downcast_ref::<UserError>().map_or_else(|| format!("{error:#}"), |it| it.cause.clone());
    text.trim().trim_end_matches('.').to_owned()
}

/// Fills a cache folder under a lock, so that two processes do not fetch the same large file.
fn create_once(target: &Path, cancel: &Cancel, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    if target.is_dir() {
        return Ok(());
    }
    let parent = target.parent().expect("cache folders lie under the cache");
    fs::create_dir_all(parent)?;
    let lock = File::create(parent.join(".lock"))?;
    loop {
        cancel.check()?;
        match lock.try_lock() {
            Ok(()) => break,
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    // With the lock held, any draft was left by a process that was killed.
    for entry in fs::read_dir(parent)?.flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(b".draft") {
            fs::remove_dir_all(entry.path())?;
        }
    }
    aprd_host::create_once(target, fill)
}
