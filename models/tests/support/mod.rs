//! What the tests and the example share.

pub mod conditions;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use aprd_api::Device;
use aprd_host::{Artifacts, Cancel, Folders, process};
use aprd_models::Setup;

pub struct Maven(pub PathBuf);

impl Artifacts for Maven {
    fn fetch(&self, coordinates: &[&str]) -> Result<Vec<PathBuf>> {
        let parts: Vec<_> = coordinates[0].split(':').collect();
        let mut command = Command::new("mvn");
        command.args(["-B", "dependency:copy"]).arg(format!("-Dartifact={}", coordinates[0]));
        command.arg(format!("-DoutputDirectory={}", self.0.display())).current_dir(&self.0);
        let finished = process::run(&mut command, Duration::from_secs(600), &Cancel::default())?;
        ensure!(finished.succeeded(), finished.output);
        Ok(vec![self.0.join(format!("{}-{}.jar", parts[1], parts[2]))])
    }
}

/// Calls `action` with the user's usual cache and a temporary home.
pub fn with_setup<T>(
    model: Option<&str>,
    device: Device,
    action: impl FnOnce(&Setup) -> Result<T>,
) -> Result<T> {
    let home = tempfile::tempdir()?;
    let folders = Folders { home: home.path().into(), ..Folders::from_environment()? };
    let artifacts = Maven(home.path().into());
    action(&Setup {
        folders: &folders,
        artifacts: &artifacts,
        model,
        device,
        progress: &|_| {},
        cancel: &Cancel::default(),
    })
}
