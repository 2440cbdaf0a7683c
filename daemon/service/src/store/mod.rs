//! Versioned JSON records in sled. Only typed methods reach them from outside this folder.

mod compaction;
mod dismissals;
mod history;
pub mod pseudonyms;
mod records;
mod result_cache;

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, panic, thread};

use anyhow::Result;
use aprd_host::{UserError, now_ms};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use history::{TestHistory, Triage, symptom, verdicts};
pub use records::{Applied, ProjectRecord};
pub use result_cache::{CacheTerms, Symptoms, covers, is_conclusive, without_volatile_variables};

/// The version that every record carries.
const FORMAT: u32 = 1;
const CORRUPTED_AT: &str = "corrupted-at";
const CACHE_BYTES: u64 = 8 << 20;
/// sled's file lock can outlive the handle that took it.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
/// The number of writes so far: in a record, and in a file beside the database as a witness.
const WRITES: &str = "writes";

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    value: T,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub struct Store {
    /// Closed while it is compacted.
    database: RefCell<Option<sled::Db>>,
    folder: PathBuf,
    writes: Cell<u64>,
    /// Where the store's files were kept, if they were corrupt.
    pub set_aside: Option<PathBuf>,
}

impl Store {
    /// sled takes damage for a torn write and silently cuts it off. So the files are copied first, and the
    /// copy is kept if the witness then shows that something is missing.
    pub fn open(home: &Path) -> Result<Self> {
        let (folder, copy) = (home.join("store"), home.join("store.opening"));
        let refuse = |error| unusable(&folder, error);
        compaction::recover(&folder).map_err(refuse)?;
        let _ = fs::remove_dir_all(&copy);
        copy_files(&folder, &copy).map_err(refuse)?;
        let witnessed = fs::read_to_string(folder.join(WRITES)).ok().and_then(|text| text.parse().ok());
        let backup_dir = home.join(format!("store.corrupt-{}", now_ms()));

        let store = match Self::recover(&folder)? {
            Some(store) if store.writes.get() >= witnessed.unwrap_or(0) => store,
            Some(mut salvaged) => {
                fs::rename(&copy, &backup_dir).map_err(refuse)?;
                salvaged.set_aside = Some(backup_dir);
                salvaged
            }
            None => {
                fs::rename(&copy, &backup_dir).and_then(|()| fs::remove_dir_all(&folder)).map_err(refuse)?;
                let store =
                    Self::recover(&folder)?.ok_or_else(|| unusable(&folder, "a new one is corrupt too"))?;
                Self { set_aside: Some(backup_dir), ..store }
            }
        };
        let _ = fs::remove_dir_all(&copy);
        if let Some(backup_dir) = &store.set_aside {
            tracing::warn!(backup_dir = %backup_dir.display(), "the store was corrupt");
            store.put(CORRUPTED_AT, &now_ms())?;
        }
        store.compact_beyond(compaction::SLACK_AT_OPENING);
        Ok(store)
    }

    /// `None` if sled cannot read it. A store that a newer aprd has written to is refused here.
    fn recover(folder: &Path) -> Result<Option<Self>> {
        let Some(database) = open_database(folder)? else { return Ok(None) };
        let database = RefCell::new(Some(database));
        let store = Self { database, folder: folder.to_owned(), writes: Cell::new(0), set_aside: None };
        store.writes.set(store.get(WRITES)?.unwrap_or(0));
        Ok(Some(store))
    }

    fn database(&self) -> Result<sled::Db> {
        let mut database = self.database.borrow_mut();
        if database.is_none() {
            *database = open_database(&self.folder)?;
        }
        Ok(database.clone().ok_or_else(|| unusable(&self.folder, "it is corrupt"))?)
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        match self.database()?.get(key).map_err(|error| unusable(&self.folder, error))? {
            Some(bytes) => self.decode(key.as_bytes(), &bytes),
            None => Ok(None),
        }
    }

    /// The records whose keys start with `prefix`, in the order of their keys.
    fn scan<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>> {
        let mut values = Vec::new();
        for entry in self.database()?.scan_prefix(prefix) {
            let (key, bytes) = entry.map_err(|error| unusable(&self.folder, error))?;
            values.extend(self.decode(&key, &bytes)?);
        }
        Ok(values)
    }

    pub(crate) fn keys(&self, prefix: &str) -> Result<Vec<String>> {
        let text = |key: sled::IVec| String::from_utf8_lossy(&key).into_owned();
        let keys = self.database()?.scan_prefix(prefix).keys().map(|key| key.map(text));
        Ok(keys.collect::<Result<_, _>>().map_err(|error| unusable(&self.folder, error))?)
    }

    /// The record is on the disk when this returns.
    fn put<T: Serialize>(&self, key: &str, value: &T) -> Result<()> {
        let bytes = serde_json::to_vec(&Envelope { version: FORMAT, value })?;
        let database = self.database()?;
        if database.get(key).is_ok_and(|stored| stored.is_some_and(|stored| stored == bytes)) {
            return Ok(());
        }
        self.flushed(database.insert(key, bytes))?;
        drop(database);
        self.compact_beyond(compaction::SLACK);
        Ok(())
    }

    fn remove(&self, key: &str) -> Result<()> {
        self.flushed(self.database()?.remove(key))
    }

    fn flushed<T>(&self, write: sled::Result<T>) -> Result<()> {
        self.writes.update(|writes| writes + 1);
        let count = serde_json::to_vec(&Envelope { version: FORMAT, value: self.writes.get() })?;
        let database = self.database()?;
        let counted = write.and_then(|_| database.insert(WRITES, count));
        counted.and_then(|_| database.flush()).map_err(|error| unusable(&self.folder, error))?;
        // sled's flush does not reach the drive, and the witness must never be ahead of it.
        let witness = sync_files(&self.folder)
            .and_then(|()| fs::write(self.folder.join(WRITES), self.writes.get().to_string()));
        Ok(witness.map_err(|error| unusable(&self.folder, error))?)
    }

    /// An unreadable record is moved out of the way, so that it costs that record only.
    fn decode<T: DeserializeOwned>(&self, key: &[u8], bytes: &[u8]) -> Result<Option<T>> {
        let version = match serde_json::from_slice::<Envelope<T>>(bytes) {
            Ok(record) if record.version <= FORMAT => return Ok(Some(record.value)),
            Ok(record) => record.version,
            Err(_) => serde_json::from_slice::<Versioned>(bytes).map_or(0, |record| record.version),
        };
        if version > FORMAT {
            let folder = self.folder.display();
            let cause = format!(
                "The store at {folder} holds records of version {version}, and this aprd reads up to {FORMAT}."
            );
            return Err(UserError::setup(cause, "Upgrade aprd, or set APRD_HOME to another folder.").into());
        }
        tracing::warn!(key = %String::from_utf8_lossy(key), "setting an unreadable record aside");
        self.flushed(self.database()?.insert([b"damaged/", key].concat(), bytes))?;
        self.flushed(self.database()?.remove(key))?;
        Ok(None)
    }
}

/// `None` if it is corrupt.
fn open_database(folder: &Path) -> Result<Option<sled::Db>> {
    // Every write is flushed by hand; sled's timer would wake an idle daemon twice a second.
    let config = || sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).flush_every_ms(None);
    let started = Instant::now();
    loop {
        // sled panics on some kinds of damage.
        let Ok(opened) = panic::catch_unwind(|| config().open()) else { return Ok(None) };
        match opened {
            Ok(database) => return Ok(Some(database)),
            Err(sled::Error::Io(error)) => match error.kind() {
                ErrorKind::InvalidData | ErrorKind::UnexpectedEof => return Ok(None),
                ErrorKind::Other if started.elapsed() < LOCK_PATIENCE => {
                    thread::sleep(Duration::from_millis(10));
                }
                _ => return Err(unusable(folder, error).into()),
            },
            Err(_) => return Ok(None),
        }
    }
}

fn sync_files(folder: &Path) -> io::Result<()> {
    let blobs = fs::read_dir(folder.join("blobs"))?.flatten().map(|blob| blob.path());
    // sled removes blobs from another thread.
    let mut files =
        blobs.chain([folder.join("blobs"), folder.join("db")]).filter_map(|path| fs::File::open(path).ok());
    files.try_for_each(|file| file.sync_data())
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).into_iter().flatten() {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_files(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn unusable(folder: &Path, error: impl std::fmt::Display) -> UserError {
    UserError::setup(
        format!("Cannot use the store at {}: {error}.", folder.display()),
        "Check that the disk has room and that the folder is yours, then run `aprd stop` and try again.",
    )
}

#[cfg(test)]
mod tests;
