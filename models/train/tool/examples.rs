//! The mined changes and injected faults, as the steps hand them on.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use aprd_engine::edit_model::{EditPrompt, Names};
use aprd_syntax::Pair;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const EXAMPLES: &str = "examples.jsonl";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Train,
    Tuning,
    HeldOut,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A real change that could have been a fix by itself.
    Fix,
    /// Any other real change. It is only retrieved, as it would be from a project's history.
    Other,
    Injected,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Example {
    pub library: String,
    pub role: Role,
    /// Counts the library's releases.
    pub release: usize,
    pub kind: Kind,
    pub pair: Pair,
    pub edit_prompt: Option<EditPrompt>,
    /// What its file uses; only for held-out fixes.
    pub names: Option<Names>,
}

impl Example {
    pub fn answer(&self) -> String {
        self.pair.edit().expect("only short edits are mined").spelled(&self.pair.bug)
    }
}

pub fn read<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    let text = fs::read_to_string(file).with_context(|| format!("reading {}", file.display()))?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// The file appears only when it is whole, so that a run can go on from those that are there.
pub fn write<T: Serialize>(file: &Path, records: impl IntoIterator<Item = T>) -> Result<()> {
    let draft = file.with_extension("draft");
    let mut output = BufWriter::new(File::create(&draft)?);
    for record in records {
        writeln!(output, "{}", serde_json::to_string(&record)?)?;
    }
    output.flush()?;
    Ok(fs::rename(draft, file)?)
}
