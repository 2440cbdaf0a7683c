//! sled appends, and never frees what large records leave behind. So the live records are copied to a new
//! database whenever the old one has grown by half.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{LOCK_PATIENCE, Store, WRITES, open_database, sync_files};

/// Growth in bytes that is never worth a compaction.
pub const SLACK: u64 = 256 << 10;
pub const SLACK_AT_OPENING: u64 = 32 << 10;
/// The file that holds the size after the last compaction.
const COMPACT_SIZE: &str = "compact-size";

impl Store {
    /// A failure leaves the store as it was, only larger than it need be.
    pub(super) fn compact_beyond(&self, slack: u64) {
        let noted = fs::read_to_string(self.folder.join(COMPACT_SIZE)).ok();
        let compact: u64 = noted.and_then(|text| text.parse().ok()).unwrap_or(0);
        if size(&self.folder) > compact + slack.max(compact / 2)
            && let Err(error) = self.compact()
        {
            tracing::warn!("cannot compact the store: {error:#}");
            // Not again before it has grown further.
            let _ = recover(&self.folder).and_then(|()| self.note_size());
        }
    }

    fn compact(&self) -> Result<()> {
        let [new, old] = ["new", "old"].map(|ending| self.folder.with_extension(ending));
        let mut records = self.database()?.iter().collect::<sled::Result<Vec<_>>>()?;
        // Each write beside a large record can copy it.
        records.sort_by_key(|(_, value)| value.len());
        let copy = open_database(&new)?.context("the copy is corrupt")?;
        records.into_iter().try_for_each(|(key, value)| copy.insert(key, value).map(drop))?;
        copy.flush()?;
        drop(copy);
        await_release(&new)?;
        fs::write(new.join(WRITES), self.writes.get().to_string())?;
        sync_files(&new)?;
        [new.join("conf"), new.clone()].iter().try_for_each(|path| File::open(path)?.sync_all())?;

        // sled knows its files by their paths, so it must have let go of them.
        drop(self.database.take());
        await_release(&self.folder)?;
        fs::rename(&self.folder, &old)?;
        fs::rename(&new, &self.folder)?;
        File::open(self.folder.parent().context("no home")?)?.sync_all()?;
        fs::remove_dir_all(&old)?;
        self.database()?;
        Ok(self.note_size()?)
    }

    fn note_size(&self) -> io::Result<()> {
        fs::write(self.folder.join(COMPACT_SIZE), size(&self.folder).to_string())
    }
}

/// Clears up after a compaction that was cut short.
pub fn recover(folder: &Path) -> io::Result<()> {
    let [new, old] = ["new", "old"].map(|ending| folder.with_extension(ending));
    if !folder.exists() && old.exists() {
        fs::rename(&old, folder)?;
    }
    [new, old].iter().filter(|path| path.exists()).try_for_each(fs::remove_dir_all)
}

pub fn await_release(folder: &Path) -> io::Result<()> {
    let (file, started) = (File::open(folder.join("db"))?, Instant::now());
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                thread::sleep(Duration::from_millis(2))
            }
            Ok(()) => return file.unlock(),
            Err(error) => return Err(error.into()),
        }
    }
}

/// Bytes on the disk.
pub fn size(folder: &Path) -> u64 {
    let files =
        [folder.to_owned(), folder.join("blobs")].into_iter().filter_map(|folder| fs::read_dir(folder).ok());
    files.flatten().filter_map(|file| Some(file.ok()?.metadata().ok()?.blocks() * 512)).sum()
}
