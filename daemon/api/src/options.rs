//! What a user can choose about a repair.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The most that `patches` can be.
pub const MOST_PATCHES: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Search time, after the build.
    pub budget_seconds: u64,
    /// Globs over simple or qualified class names, each with an optional `#method`.
    pub tests: Vec<String>,
    pub test_timeout_seconds: u64,
    /// The last good revision.
    pub since: Option<String>,
    pub at: Option<Position>,
    /// Empty means every generator.
    pub only: Vec<GeneratorName>,
    pub patches: usize,
    /// A candidate that is less likely to be right is only a guess.
    pub min_probability: f64,
    pub confirm: usize,
    pub first: bool,
    pub ranker: Ranker,
    pub device: Device,
    /// A hub name or a folder; `None` is the default model.
    pub model: Option<String>,
    /// Worker JVMs; `None` is one for each core, up to four.
    pub workers: Option<usize>,
    /// Stop after ranking the suspicious lines.
    pub locate_only: bool,
    /// Let patched code reach every service of this machine.
    pub host_network: bool,
    /// What else it may do outside its scratch folders, such as `connect localhost:5432`.
    pub allow: Vec<String>,
    /// Ignored files that the build needs, relative to the repository's root.
    pub copy: Vec<String>,
    /// Globs over paths that no patch may edit.
    pub never_patch: Vec<String>,
    /// Parts of the search to switch off, to measure what they earn.
    pub without: Vec<Ablation>,
    /// An absolute path, to which each screened candidate is added with its verdict.
    pub verdicts: Option<PathBuf>,
    /// An absolute path, to which each surviving candidate is added with its features.
    pub candidates: Option<PathBuf>,
    /// An absolute path, to which each request of `rewrite` is added. With `locate_only`, none is sent.
    pub prompts: Option<PathBuf>,
    pub shard: Option<Shard>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            budget_seconds: 60,
            tests: Vec::new(),
            test_timeout_seconds: 60,
            since: None,
            at: None,
            only: Vec::new(),
            patches: MOST_PATCHES,
            min_probability: 0.5,
            confirm: 1,
            first: false,
            ranker: Ranker::Auto,
            device: Device::Auto,
            model: None,
            workers: None,
            locate_only: false,
            host_network: false,
            allow: Vec::new(),
            copy: Vec::new(),
            never_patch: Vec::new(),
            without: Vec::new(),
            verdicts: None,
            candidates: None,
            prompts: None,
            shard: None,
        }
    }
}

impl Options {
    pub fn uses(&self, generator: GeneratorName) -> bool {
        self.only.is_empty() || self.only.contains(&generator)
    }
}

/// One of several searches that share the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// Relative to the repository's root.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GeneratorName {
    Predicate,
    Retrieval,
    Template,
    Regression,
    /// It updates the expected values of tests.
    Outdated,
    /// It has a larger model rewrite methods.
    Rewrite,
}

impl GeneratorName {
    pub const ALL: [Self; 6] =
        [Self::Predicate, Self::Retrieval, Self::Template, Self::Regression, Self::Outdated, Self::Rewrite];
}

/// A part that a search can go without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ablation {
    Model,
    /// The mask on the model's text, and the enumeration of what the types allow.
    Grammar,
    /// The evaluation of predicates at a site's hits, whichever [`Ranker`] does it.
    Debugger,
    /// What the model has learnt of the project's conditions.
    Adaptation,
    /// The past fixes, so that the `retrieval` generator has the model alone.
    Corpus,
}

/// What evaluates predicates at a site: the debugger, an inserted call, or whichever suits it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranker {
    #[default]
    Auto,
    Debugger,
    Inline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    #[default]
    Auto,
    Cpu,
    Cuda,
}

/// Where the model runs, and why there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceInUse {
    /// Never `Auto`.
    pub device: Device,
    pub reason: String,
}
