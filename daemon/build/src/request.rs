//! What aprd asks of the plugin in a build of its own, and the plugin's answer.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use aprd_host::Folders;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// The text of a Java properties file.
#[derive(Default)]
pub struct Properties(pub String);

impl Properties {
    pub fn set(&mut self, name: &str, value: &str) {
        for (text, end) in [(name, '='), (value, '\n')] {
            for unit in text.encode_utf16() {
                match u8::try_from(unit)
                    .ok()
                    .filter(|byte| byte.is_ascii_alphanumeric() || b"./-_".contains(byte))
                {
                    Some(plain) => self.0.push(char::from(plain)),
                    None => self.0.push_str(&format!("\\u{unit:04x}")),
                }
            }
            self.0.push(end);
        }
    }

    pub fn set_list<T: AsRef<str>>(&mut self, name: &str, items: impl IntoIterator<Item = T>) {
        for (index, item) in items.into_iter().enumerate() {
            self.set(&format!("{name}.{index}"), item.as_ref());
        }
    }
}

pub struct BuildRequest {
    /// Under aprd's home, which only this user can read: the fields may hold secrets.
    folder: TempDir,
    pub fields: Properties,
}

impl BuildRequest {
    pub fn new(folders: &Folders, build_directory: &Path) -> Result<Self> {
        let parent = folders.home.join("requests");
        fs::create_dir_all(&parent)?;
        remove_abandoned(&parent);
        let owner_only = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("build-").permissions(owner_only).tempdir_in(parent)?;
        let mut fields = Properties::default();
        fields.set("directory", &build_directory.canonicalize()?.to_string_lossy());
        fields.set("answer", &folder.path().join("answer.json").to_string_lossy());
        Ok(Self { folder, fields })
    }

    /// Scratch space that lasts as long as the request.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn attach_to(&self, command: &mut Command) -> Result<()> {
        let file = self.folder().join("request.properties");
        fs::write(&file, &self.fields.0)?;
        command.env("APRD_REQUEST", file);
        Ok(())
    }

    /// `None` if the build never got as far as answering.
    pub fn answer<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let Ok(json) = fs::read(self.folder().join("answer.json")) else { return Ok(None) };
        serde_json::from_slice(&json).context("reading the plugin's answer")
    }
}

/// A process that was killed leaves its request behind.
fn remove_abandoned(requests: &Path) {
    for request in fs::read_dir(requests).into_iter().flatten().flatten() {
        let age =
            request.metadata().and_then(|folder| folder.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_dir_all(request.path());
        }
    }
}
