//! The surroundings that loading a model needs.

use anyhow::Result;
use aprd_api::Device;
use aprd_build::Resolver;
use aprd_host::{Cancel, Folders};
use aprd_models::Setup;

/// Calls `action` with the user's usual cache and a temporary home.
pub fn with_setup<T>(
    model: Option<&str>,
    device: Device,
    action: impl FnOnce(&Setup) -> Result<T>,
) -> Result<T> {
    let home = tempfile::tempdir()?;
    let folders = Folders { home: home.path().into(), ..Folders::from_environment()? };
    let artifacts = Resolver::new(&folders, None);
    action(&Setup {
        folders: &folders,
        artifacts: &artifacts,
        model,
        device,
        progress: &|_| {},
        cancel: &Cancel::default(),
    })
}
