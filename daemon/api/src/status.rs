//! The answer to `aprd status`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::author::Endpoint;
use crate::options::Device;
use crate::repair::Repair;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub version: u32,
    pub daemon: DaemonStatus,
    pub model: ModelStatus,
    /// Where the `rewrite` generator sends code.
    #[serde(default)]
    pub endpoint: Option<Endpoint>,
    /// The model that it runs on this machine instead.
    #[serde(default)]
    pub author: Option<String>,
    pub projects: Vec<ProjectStatus>,
    /// Newest first.
    pub repairs: Vec<Repair>,
    /// The ids of the patches that `undo` can take back, oldest first.
    pub applied: Vec<String>,
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DaemonStatus {
    pub running: bool,
    pub pid: Option<u32>,
    pub paused: bool,
    /// `None` when the settings ask for a device that cannot be had.
    pub device: Option<Device>,
    pub device_reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelStatus {
    pub name: String,
    pub fetched: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectStatus {
    pub root: PathBuf,
    /// The source folders that its builds have named. Their untracked files are part of a snapshot.
    #[serde(default)]
    pub source_roots: Vec<PathBuf>,
    pub watched: bool,
    /// Its folder has been moved or deleted.
    #[serde(default)]
    pub is_gone: bool,
    pub last_run_at_ms: Option<u64>,
    /// The git branch of that run, if another is checked out now. Its failing tests are then not listed.
    #[serde(default)]
    pub last_run_on: Option<String>,
    /// Tests that failed when they last ran.
    pub failing_tests: Vec<String>,
}
