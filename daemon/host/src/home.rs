//! The files by which processes find the daemon and keep out of each other's way.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::Result;
use aprd_api::VERSION;
use serde::{Deserialize, Serialize};

use crate::folders::{Folders, write_private};
use crate::user_error::UserError;

/// The right to open the store. The system takes it back when its holder dies.
#[derive(Debug)]
pub struct HomeLock {
    _file: File,
}

impl HomeLock {
    /// `None` while another process holds it.
    pub fn try_take(folders: &Folders) -> Result<Option<Self>> {
        let path = Self::path(folders);
        let refuse = |error| {
            let remedy = "Set APRD_HOME to a folder on a local disk that you can write to.";
            UserError::setup(format!("Cannot lock {}: {error}.", path.display()), remedy)
        };
        let file = File::options().create(true).append(true).open(&path).map_err(refuse)?;
        match file.try_lock() {
            Ok(()) => {
                // Whoever wrote it is gone, and anyone may have its port by now.
                Address::withdraw(folders);
                Ok(Some(Self { _file: file }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(refuse(error).into()),
        }
    }

    pub fn path(folders: &Folders) -> PathBuf {
        folders.home.join("daemon.lock")
    }
}

/// The content of `daemon.json`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub version: u32,
    pub pid: u32,
    pub port: u16,
    pub secret: String,
}

pub fn new_secret() -> Result<String> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| anyhow::anyhow!("no randomness for a secret: {error}"))?;
    Ok(hex::encode(secret))
}

impl Address {
    pub fn with_new_secret(port: u16) -> Result<Self> {
        Ok(Self { version: VERSION, pid: std::process::id(), port, secret: new_secret()? })
    }

    pub fn read(folders: &Folders) -> Option<Self> {
        serde_json::from_slice(&fs::read(Self::path(folders)).ok()?).ok()
    }

    pub fn announce(&self, folders: &Folders) -> Result<()> {
        let Self { pid, port, secret, .. } = self;
        let properties = format!("pid={pid}\nport={port}\nsecret={secret}\n");
        write_private(&Self::path_for_plugins(folders), properties.as_bytes())?;
        write_private(&Self::path(folders), &serde_json::to_vec(self)?)
    }

    pub fn withdraw(folders: &Folders) {
        let _ = fs::remove_file(Self::path(folders));
        let _ = fs::remove_file(Self::path_for_plugins(folders));
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The page's address, with the secret in it.
    pub fn page(&self) -> String {
        format!("{}/?secret={}", self.origin(), self.secret)
    }

    fn path(folders: &Folders) -> PathBuf {
        folders.home.join("daemon.json")
    }

    /// The plugins have no JSON library, which would land on the user's build class path.
    fn path_for_plugins(folders: &Folders) -> PathBuf {
        folders.home.join("daemon.properties")
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::folders::Folders;

    #[test]
    fn the_lock_has_one_holder_whose_address_only_this_user_can_read() {
        let home = tempfile::tempdir().unwrap();
        let folders = Folders { home: home.path().into(), cache: home.path().into() };
        Address::with_new_secret(1).unwrap().announce(&folders).unwrap();
        let _lock = HomeLock::try_take(&folders).unwrap().unwrap();
        assert!(Address::read(&folders).is_none(), "a dead daemon's address must go");
        assert!(!Address::path_for_plugins(&folders).exists());

        Address::with_new_secret(2).unwrap().announce(&folders).unwrap();
        assert!(HomeLock::try_take(&folders).unwrap().is_none());
        assert_eq!(Address::read(&folders).unwrap().port, 2);
        for path in [Address::path(&folders), Address::path_for_plugins(&folders)] {
            assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}
