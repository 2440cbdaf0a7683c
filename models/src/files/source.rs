//! Where a model's files come from, and which of them are needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_host::{Folders, UserError, fingerprint};
use serde::Deserialize;

use super::checksum;
use super::hub::{DEFAULT_WEIGHTS, Hub};
use crate::graph::{self, Config};
use crate::{DEFAULT_MODEL, Setup};

pub enum Source {
    Hub(String),
    Folder(PathBuf),
}

type Finder<'a> = Box<dyn FnMut(&str) -> Result<Option<PathBuf>> + 'a>;

pub struct ModelFiles {
    pub name: String,
    pub config: Config,
    pub tokenizer: PathBuf,
    pub weights: Vec<PathBuf>,
    /// A folder may hold an adapter for edits, made by `models/train`.
    pub adapter: Option<PathBuf>,
}

impl ModelFiles {
    pub fn has_default_weights(&self) -> Result<bool> {
        Ok(matches!(&self.weights[..], [only] if checksum::sha256(only)? == DEFAULT_WEIGHTS))
    }
}

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: BTreeMap<String, String>,
}

impl Source {
    pub fn named(model: Option<&str>) -> Result<Self> {
        match model {
            None => Ok(Self::Hub(DEFAULT_MODEL.into())),
            Some(name) if Path::new(name).is_dir() => Ok(Self::Folder(fs::canonicalize(name)?)),
            Some(name) if is_hub_name(name) => Ok(Self::Hub(name.into())),
            Some(name) => Err(UserError::usage(
                format!("The model {name:?} is neither a folder nor a name on the Hugging Face hub."),
                format!("Give the path of a model's folder, or a name such as {DEFAULT_MODEL}."),
            )
            .into()),
        }
    }

    /// Where this model's graph is cached. A folder's graph is rebuilt when its files change.
    pub fn graph_folder(&self, folders: &Folders) -> PathBuf {
        let identity = match self {
            Self::Hub(name) => fingerprint([name, Hub::revision_of(name)]),
            Self::Folder(folder) => fingerprint(stamps(folder)),
        };
        // Its end tells one adapter from another, and hashing all of it would slow `aprd status`.
        let adapter = &graph::OWN_ADAPTER[graph::OWN_ADAPTER.len().saturating_sub(1024)..];
        let identity = fingerprint([identity.as_bytes(), adapter]);
        folders.cache.join("models").join(format!("v{}-{identity}", graph::VERSION))
    }

    /// What the user calls this model.
    pub fn name(&self) -> String {
        match self {
            Self::Hub(name) => name.clone(),
            Self::Folder(folder) => folder.display().to_string(),
        }
    }

    /// Gives the path of each file that the model has.
    pub fn finder<'a>(&'a self, setup: &'a Setup) -> Finder<'a> {
        match self {
            Self::Hub(name) => {
                let mut hub = Hub::new(name, setup);
                Box::new(move |file| hub.fetch(file))
            }
            Self::Folder(folder) => {
                Box::new(|file| Ok(Some(folder.join(file)).filter(|path| path.is_file())))
            }
        }
    }

    pub fn files(&self, setup: &Setup) -> Result<ModelFiles> {
        let mut find = self.finder(setup);
        let files = gather(&self.name(), &mut find)?;
        match self {
            Self::Hub(_) => Ok(files),
            Self::Folder(_) => Ok(ModelFiles { adapter: find(graph::ADAPTER_FILE)?, ..files }),
        }
    }
}

fn is_hub_name(name: &str) -> bool {
    name.split_once('/').is_some_and(|(owner, model)| is_plain_name(owner) && is_plain_name(model))
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || "-_.".contains(char))
}

/// The path, size and age of each file that may go into the graph.
fn stamps(folder: &Path) -> BTreeSet<String> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|ending| ["json", "jinja", "safetensors"].iter().any(|it| ending == *it))
        })
        .filter_map(|path| {
            let metadata = fs::metadata(&path).ok()?;
            let modified =
                metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
            Some(format!("{} {} {}", path.display(), metadata.len(), modified.as_nanos()))
        })
        .collect()
}

/// The configuration comes first, so that a model that cannot run costs no large download.
fn gather(name: &str, mut find: impl FnMut(&str) -> Result<Option<PathBuf>>) -> Result<ModelFiles> {
    let unusable = |reason: String| graph::unusable(name, &reason);
    let lacks = |file: &str| unusable(format!("it has no {file}"));

    let config = find("config.json")?.ok_or_else(|| lacks("config.json"))?;
    let config = Config::read(&config).map_err(|error| unusable(format!("{error:#}")))?;
    let tokenizer = find("tokenizer.json")?.ok_or_else(|| lacks("tokenizer.json"))?;
    let mut weights: Vec<_> = find("model.safetensors")?.into_iter().collect();
    if weights.is_empty() {
        let index = find("model.safetensors.index.json")?.ok_or_else(|| lacks("model.safetensors"))?;
        let index: ShardIndex = serde_json::from_str(&aprd_host::decode(&fs::read(index)?))
            .map_err(|error| unusable(format!("its index of shards is damaged: {error}")))?;
        for shard in index.weight_map.into_values().collect::<BTreeSet<_>>() {
            if !is_plain_name(&shard) {
                return Err(unusable(format!("its shard {shard:?} is not a plain file name")).into());
            }
            weights.push(find(&shard)?.ok_or_else(|| lacks(&shard))?);
        }
    }
    Ok(ModelFiles { name: name.into(), config, tokenizer, weights, adapter: None })
}
