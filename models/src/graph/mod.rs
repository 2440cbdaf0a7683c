//! Turns a model's safetensors into an ONNX graph.

mod builder;
mod config;
mod decoder;
mod onnx;
mod quantize;
mod weights;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use aprd_host::{Cancel, Cancelled, UserError};
use prost::Message;
use serde::{Deserialize, Serialize};

pub use config::Config;
pub use decoder::names;

use crate::files::{ModelFiles, cause};
use crate::{DEFAULT_MODEL, Vocabulary};

/// Raise this with any change to what `build` writes: it names the cache folder.
pub const VERSION: u32 = 3;

pub const GRAPH_FILE: &str = "model.onnx";
pub const SHAPE_FILE: &str = "shape.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const ADAPTER_FILE: &str = "adapter.safetensors";
const WEIGHTS_FILE: &str = "weights.bin";
/// Trained on the default model's weights, and of no use with any others.
pub const OWN_ADAPTER: &[u8] = include_bytes!("../../trained/adapter.safetensors");

/// What it takes to feed the graph.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub version: u32,
    pub layers: usize,
    /// Heads of keys and values.
    pub groups: usize,
    /// Query heads that share one of them.
    pub heads_per_group: usize,
    pub head_size: usize,
    pub vocabulary: usize,
    /// The length of the longest sequence.
    pub positions: usize,
}

/// Writes the graph, and all else that loading needs, into `folder`.
pub fn build(files: &ModelFiles, folder: &Path, cancel: &Cancel) -> Result<()> {
    write(files, folder, cancel).map_err(|error| {
        if error.is::<Cancelled>() {
            error
        } else if error.is::<std::io::Error>() {
            let cause = format!("Cannot convert the model {}: {}.", files.name, cause(&error));
            UserError::setup(cause, "Check that its files are readable and that APRD_CACHE has room.").into()
        } else {
            unusable(&files.name, &cause(&error)).into()
        }
    })
}

pub fn unusable(model: &str, reason: &str) -> UserError {
    UserError::setup(
        format!("Cannot use the model {model}: {reason}."),
        format!("Choose a Llama or Qwen2 model with unquantised safetensors, such as {DEFAULT_MODEL}."),
    )
}

fn write(files: &ModelFiles, folder: &Path, cancel: &Cancel) -> Result<()> {
    let shape = files.config.shape();
    let tokens = Vocabulary::read(&files.tokenizer)?.size();
    ensure!(
        tokens <= shape.vocabulary,
        "its tokenizer has {tokens} tokens and its weights {}",
        shape.vocabulary
    );

    let weights = weights::Weights::open(&files.weights)?;
    let adapter = folder.join(ADAPTER_FILE);
    if let Some(given) = &files.adapter {
        fs::copy(given, &adapter)?;
    } else if files.has_default_weights()? {
        fs::write(&adapter, OWN_ADAPTER)?;
    }
    let adapter = weights::Weights::open(adapter.exists().then_some(adapter).as_slice())?;
    let mut builder = builder::Builder::new(&folder.join(WEIGHTS_FILE))?;
    decoder::describe(&mut builder, &files.config, &weights, &adapter, cancel)?;
    for (name, content) in [
        (GRAPH_FILE, builder.finish()?.encode_to_vec()),
        (SHAPE_FILE, serde_json::to_vec(&shape)?),
        (TOKENIZER_FILE, fs::read(&files.tokenizer)?),
    ] {
        let mut file = File::create(folder.join(name))?;
        file.write_all(&content)?;
        file.sync_all()?;
    }
    Ok(())
}
