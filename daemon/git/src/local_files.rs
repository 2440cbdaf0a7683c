//! The files that a build needs and no commit holds.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_host::{UserError, fingerprint};

use crate::repository::{MODE_EXECUTABLE, MODE_FILE, MODE_LINK};

/// They may hold secrets, so they stay in memory, and `Debug` does not show them.
#[derive(Clone, Default)]
pub struct LocalFiles {
    /// As they were when they were read; `None` for a file that the user has deleted.
    pub(crate) left_out: Arc<BTreeMap<PathBuf, Option<DiskFile>>>,
    /// Of `left_out`, as a snapshot has it.
    pub digest: String,
    /// Ignored files and folders, which are read whenever a copy is made.
    pub(crate) copy: Vec<String>,
}

pub(crate) struct DiskFile {
    /// A link's is its target.
    pub content: Arc<[u8]>,
    /// Git's.
    pub mode: u32,
    pub permissions: u32,
}

impl LocalFiles {
    pub fn read(root: &Path, left_out: &[String], copy: &[String]) -> Result<Self> {
        let read = |path: &String| Ok((PathBuf::from(path), DiskFile::read(root, Path::new(path))?));
        let files: BTreeMap<PathBuf, Option<DiskFile>> = left_out.iter().map(read).collect::<Result<_>>()?;
        let digests = files.iter().map(|(path, file)| {
            let (mode, content) = file.as_ref().map_or((0, &[][..]), |file| (file.mode, &file.content));
            fingerprint([path.as_os_str().as_bytes(), &mode.to_le_bytes(), content])
        });
        let digest = if files.is_empty() { String::new() } else { fingerprint(digests) };
        Ok(Self { left_out: Arc::new(files), digest, copy: copy.to_vec() })
    }
}

impl std::fmt::Debug for LocalFiles {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.left_out.keys()).entries(&self.copy).finish()
    }
}

impl DiskFile {
    /// `None` when no file or link is there.
    pub fn read(root: &Path, path: &Path) -> Result<Option<Self>> {
        // To git, what lies behind a linked folder is not there.
        let is_link = |folder: &Path| !folder.as_os_str().is_empty() && root.join(folder).is_symlink();
        if path.ancestors().skip(1).any(is_link) {
            return Ok(None);
        }
        let file = root.join(path);
        let read = fs::symlink_metadata(&file).and_then(|metadata| {
            let permissions = metadata.permissions().mode() & 0o777;
            let (content, mode) = if metadata.is_symlink() {
                (fs::read_link(&file)?.as_os_str().as_bytes().to_vec(), MODE_LINK)
            } else if metadata.is_file() {
                (fs::read(&file)?, if permissions & 0o100 == 0 { MODE_FILE } else { MODE_EXECUTABLE })
            } else {
                return Ok(None);
            };
            Ok(Some(Self { content: content.into(), mode, permissions }))
        });
        match read {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            other => other.map_err(|error| {
                UserError::setup(
                    format!("Cannot read {}: {error}.", file.display()),
                    "Make it readable, or have git ignore it.",
                )
                .into()
            }),
        }
    }
}
