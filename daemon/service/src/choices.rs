//! What a user has chosen for all their projects. It lies in their own folder, where no project and no request can set it.

use std::fs;

use anyhow::Result;
use aprd_api::VERSION;
use aprd_host::{Folders, UserError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    choice: T,
}

pub fn read<T: DeserializeOwned>(folders: &Folders, name: &str, remedy: &str) -> Result<Option<T>> {
    let file = folders.home.join(name);
    let Ok(bytes) = fs::read(&file) else { return Ok(None) };
    match serde_json::from_slice(&bytes) {
        Ok(Versioned { version: ..=VERSION, choice }) => Ok(Some(choice)),
        _ => {
            let cause = format!("{} is damaged, or was written by a newer aprd.", file.display());
            Err(UserError::setup(cause, remedy).into())
        }
    }
}

pub fn write(folders: &Folders, name: &str, choice: impl Serialize) -> Result<()> {
    let json = serde_json::to_vec(&Versioned { version: VERSION, choice })?;
    aprd_host::write_private(&folders.home.join(name), &json)
}
