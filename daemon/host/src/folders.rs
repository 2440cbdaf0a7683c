//! Where aprd keeps its state and its downloads.

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::sys::statvfs::{Statvfs, statvfs};
use nix::unistd::{User, getuid};

use crate::{UserError, fingerprint};

const LEAST_FREE_BYTES: u128 = 4 << 20;

#[derive(Clone, Debug)]
pub struct Folders {
    /// All state, readable by this user only.
    pub home: PathBuf,
    /// Downloads and what is built from them; safe to delete.
    pub cache: PathBuf,
}

impl Folders {
    /// From `APRD_HOME` and `APRD_CACHE`, or else the platform's folders. Both are created.
    pub fn from_environment() -> Result<Self> {
        Ok(Self {
            home: prepare("APRD_HOME", dirs::data_dir())?,
            cache: prepare("APRD_CACHE", dirs::cache_dir())?,
        })
    }

    /// A full disk shows as a short file or a dead JVM, which would otherwise pass for something else.
    pub fn require_space(&self) -> Result<()> {
        // Some network file systems give no size at all.
        let is_full = |disk: Statvfs| {
            let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
            disk.blocks() > 0 && free < LEAST_FREE_BYTES
        };
        if statvfs(&self.home).is_ok_and(is_full) {
            let cause = format!("The disk that holds {} is full.", self.home.display());
            return Err(UserError::setup(cause, "Free some space, or set APRD_HOME to another disk.").into());
        }
        Ok(())
    }

    /// Scratch space for the repository at `root`.
    pub fn project(&self, root: &Path) -> PathBuf {
        self.home.join("projects").join(fingerprint([root.as_os_str().as_encoded_bytes()]))
    }
}

fn prepare(variable: &str, platform: Option<PathBuf>) -> Result<PathBuf> {
    let remedy = format!("Set {variable} to a folder that you can write to.");
    let folder = std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
        .or_else(|| platform.map(|folder| folder.join("aprd")))
        .ok_or_else(|| UserError::setup("This user has no home folder.", &remedy))?;
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&folder)
        .and_then(|()| folder.canonicalize())
        .map_err(|error| {
            UserError::setup(format!("Cannot use {}: {error}.", folder.display()), remedy).into()
        })
}

/// Makes the folder `target` with `fill` unless it exists. It appears whole or not at all, even
/// when several processes race or one is killed.
pub fn create_once(target: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    if target.is_dir() {
        return Ok(());
    }
    let parent = target.parent().context("a cache folder needs a parent")?;
    fs::create_dir_all(parent)?;
    let draft = tempfile::Builder::new().prefix(".draft").tempdir_in(parent)?;
    fill(draft.path())?;
    match fs::rename(draft.path(), target) {
        Err(error) if !target.is_dir() => {
            Err(error).with_context(|| format!("creating {}", target.display()))
        }
        _ => Ok(()),
    }
}

/// This user's home folder as the user database has it, whatever `HOME` says.
pub fn account_home() -> Option<PathBuf> {
    Some(User::from_uid(getuid()).ok()??.dir)
}

/// Replaces a file so that it appears whole or not at all.
pub fn write_atomically(path: &Path, content: &[u8], permissions: Permissions) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(content)?;
    draft.as_file().set_permissions(permissions)?;
    draft.persist(path)?;
    Ok(())
}

/// The same, for a file that only this user can read.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    write_atomically(path, content, Permissions::from_mode(0o600))
        .with_context(|| format!("writing {}", path.display()))
}
