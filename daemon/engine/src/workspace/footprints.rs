//! What each test class used when it last passed, kept on disk. While all of that is unchanged, it would pass again.
//!
//! A footprint is of a whole class, run with a class loader of its own, so it includes what static
//! initialisers and caches did for any of its tests.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::Result;
use aprd_host::{fingerprint, lock, write_private};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Footprint {
    /// Of the methods that it ran, and of the outlines of the classes that it loaded.
    pub digests: Vec<i64>,
    /// The versions of the files and folders that it looked at.
    pub files: BTreeMap<PathBuf, u64>,
    /// It looks into packages, as Spring and ArchUnit do.
    pub scans: bool,
    /// Some of its tests pass only in the build, so what those use is not known.
    pub is_partial: bool,
    /// It has failed since, so it is due whatever the code is.
    pub has_failed: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredFootprint {
    version: u32,
    class: String,
    /// A digest of all else that its tests depend on: libraries, resources and settings.
    setting: String,
    footprint: Footprint,
}

pub(crate) struct Footprints {
    folder: PathBuf,
    by_class: OnceLock<Mutex<HashMap<String, StoredFootprint>>>,
}

impl Footprints {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, by_class: OnceLock::new() }
    }

    pub fn get(&self, class: &str, setting: &str) -> Option<Footprint> {
        let by_class = self.by_class();
        by_class.get(class).filter(|stored| stored.setting == setting).map(|stored| stored.footprint.clone())
    }

    pub fn put(&self, class: &str, setting: &str, footprint: Footprint) -> Result<()> {
        let stored = StoredFootprint {
            version: FORMAT,
            class: class.to_owned(),
            setting: setting.to_owned(),
            footprint,
        };
        write_private(&self.file(class), &serde_json::to_vec(&stored)?)?;
        self.by_class().insert(class.to_owned(), stored);
        Ok(())
    }

    pub fn retain(&self, is_kept: impl Fn(&str) -> bool) {
        for (class, _) in self.by_class().extract_if(|class, _| !is_kept(class)) {
            let _ = fs::remove_file(self.file(&class));
        }
    }

    /// A file that cannot be read counts as none.
    fn by_class(&self) -> MutexGuard<'_, HashMap<String, StoredFootprint>> {
        lock(self.by_class.get_or_init(|| {
            let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            let stored = files.filter_map(|file| {
                serde_json::from_slice::<StoredFootprint>(&fs::read(file.path()).ok()?).ok()
            });
            Mutex::new(
                stored
                    .filter(|stored| stored.version == FORMAT)
                    .map(|stored| (stored.class.clone(), stored))
                    .collect(),
            )
        }))
    }

    fn file(&self, class: &str) -> PathBuf {
        self.folder.join(fingerprint([class]))
    }
}
