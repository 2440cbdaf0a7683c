//! Where jars come from.

use std::path::PathBuf;

/// Fetches jars through the user's own build tool, which honours their mirrors and proxies.
pub trait Artifacts: Send + Sync {
    /// One cached jar for each `group:artifact:version`, in order, without their dependencies.
    fn fetch(&self, coordinates: &[&str]) -> anyhow::Result<Vec<PathBuf>>;
}
