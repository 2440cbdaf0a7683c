//! One source's pairs on disk. They only grow, so a reader can go on from where it stopped.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_api::PairSource;
use aprd_host::{Folders, create_once, fingerprint};
use aprd_models::retrieval::{Encoder, Vector};
use aprd_syntax::Pair;
use serde::{Deserialize, Serialize};

/// The version of the files of a corpus.
pub(super) const FORMAT: u32 = 1;

const LABEL_FILE: &str = "source.json";
const PAIRS_FILE: &str = "pairs.jsonl";
const VECTORS: &str = "vectors-";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastPair {
    pub version: u32,
    #[serde(flatten)]
    pub pair: Pair,
    pub source: PairSource,
    pub commit: Option<String>,
    pub title: String,
    /// How a test failed on the bug, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The simple names of its variables' types, and by `name()` of what its calls give.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, String>,
    /// The members of its class before it and after it. Only a starter pair has them.
    #[serde(skip)]
    pub context: Option<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    /// What the daemon saw fixed in a project.
    Learnt,
    /// It is built in, and has no store.
    Starter,
    History,
    Repository,
    File,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    pub version: u32,
    pub kind: SourceKind,
    pub path: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CorpusStore {
    pub manifest: Manifest,
    pub folder: PathBuf,
}

#[derive(Default)]
pub(super) struct Cursor {
    offset: u64,
    /// Of the file that was read; a rewritten one is another.
    inode: Option<u64>,
}

impl CorpusStore {
    pub fn at(folders: &Folders, kind: SourceKind, path: &Path) -> Self {
        let name = fingerprint([format!("{kind:?}").as_bytes(), path.as_os_str().as_encoded_bytes()]);
        Self {
            manifest: Manifest { version: FORMAT, kind, path: path.to_owned() },
            folder: folders.home.join("corpus").join(name),
        }
    }

    /// Those that a newer aprd wrote are left alone.
    pub fn all(folders: &Folders) -> Vec<Self> {
        let open = |entry: fs::DirEntry| {
            let manifest: Manifest =
                serde_json::from_slice(&fs::read(entry.path().join(LABEL_FILE)).ok()?).ok()?;
            Some(Self::at(folders, manifest.kind, &manifest.path))
                .filter(|store| manifest.version <= FORMAT && store.folder == entry.path())
        };
        let mut stores: Vec<_> = fs::read_dir(folders.home.join("corpus"))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(open)
            .collect();
        stores.sort_by_key(|store| (store.manifest.kind, store.manifest.path.clone()));
        stores
    }

    /// Keeps other writers out, such as the daemon while `aprd corpus add` runs.
    pub fn lock(&self) -> Result<File> {
        let lock = self.lock_file()?;
        lock.lock()?;
        Ok(lock)
    }

    pub fn lock_file(&self) -> Result<File> {
        create_once(&self.folder, |draft| {
            Ok(fs::write(draft.join(LABEL_FILE), serde_json::to_vec(&self.manifest)?)?)
        })?;
        Ok(File::open(self.folder.join(LABEL_FILE))?)
    }

    pub fn append(&self, entries: &[PastPair]) -> Result<()> {
        let path = self.folder.join(PAIRS_FILE);
        let mut file = File::options().create(true).read(true).append(true).open(&path)?;
        // A writer that was killed may have left half a line.
        let mut last = *b"\n";
        if let Some(end) = file.metadata()?.len().checked_sub(1) {
            file.read_exact_at(&mut last, end)?;
        }
        let text = if last == *b"\n" { lines(entries)? } else { format!("\n{}", lines(entries)?) };
        file.write_all(text.as_bytes()).with_context(|| format!("writing {}", path.display()))
    }

    pub fn replace(&self, entries: &[PastPair]) -> Result<()> {
        let draft = self.folder.join("draft");
        fs::write(&draft, lines(entries)?)?;
        self.drop_vectors(None)?;
        Ok(fs::rename(draft, self.folder.join(PAIRS_FILE))?)
    }

    pub fn bytes(&self) -> u64 {
        self.folder.join(PAIRS_FILE).metadata().map_or(0, |file| file.len())
    }

    pub fn still_has(&self, cursor: &Cursor) -> bool {
        let file = self.folder.join(PAIRS_FILE).metadata();
        cursor.inode.is_none()
            || file.is_ok_and(|file| Some(file.ino()) == cursor.inode && file.len() >= cursor.offset)
    }

    pub fn entries(&self) -> Result<Vec<PastPair>> {
        self.read(&mut Cursor::default(), usize::MAX)
    }

    pub fn read(&self, cursor: &mut Cursor, most: usize) -> Result<Vec<PastPair>> {
        let (mut entries, mut line) = (Vec::new(), Vec::new());
        let Ok(mut file) = File::open(self.folder.join(PAIRS_FILE)) else { return Ok(entries) };
        cursor.inode.get_or_insert(file.metadata()?.ino());
        file.seek(SeekFrom::Start(cursor.offset))?;
        let mut reader = BufReader::new(file);
        while entries.len() < most && reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            cursor.offset += line.len() as u64;
            entries.extend(
                serde_json::from_slice(&line).ok().filter(|entry: &PastPair| entry.version <= FORMAT),
            );
            line.clear();
        }
        Ok(entries)
    }

    /// As many of these entries' vectors as are stored.
    pub fn vectors(&self, entries: Range<usize>) -> Result<Vec<Vector>> {
        let Ok(file) = File::open(self.vectors_file()) else { return Ok(Vec::new()) };
        let end = entries.end.min(file.metadata()?.len() as usize / Vector::SIZE);
        let mut bytes = vec![0; end.saturating_sub(entries.start) * Vector::SIZE];
        file.read_exact_at(&mut bytes, (entries.start * Vector::SIZE) as u64)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .map(|one: &[u8; Vector::SIZE]| Vector(one.map(u8::cast_signed)))
            .collect())
    }

    pub fn put_vectors(&self, first: usize, vectors: &[Vector]) -> Result<()> {
        let path = self.vectors_file();
        self.drop_vectors(Some(&path))?;
        let file = File::options().create(true).truncate(false).write(true).open(path)?;
        let bytes: Vec<_> = vectors.iter().flat_map(|vector| vector.0.map(i8::cast_unsigned)).collect();
        // Otherwise the pairs have been replaced since they were read.
        if file.metadata()?.len() >= (first * Vector::SIZE) as u64 {
            file.write_all_at(&bytes, (first * Vector::SIZE) as u64)?;
        }
        Ok(())
    }

    fn vectors_file(&self) -> PathBuf {
        self.folder.join(format!("{VECTORS}{}", Encoder::identity()))
    }

    fn drop_vectors(&self, except: Option<&Path>) -> Result<()> {
        for file in fs::read_dir(&self.folder)?.flatten() {
            if file.file_name().to_string_lossy().starts_with(VECTORS) && Some(&*file.path()) != except {
                fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }
}

fn lines(entries: &[PastPair]) -> Result<String> {
    entries.iter().map(|entry| Ok(serde_json::to_string(entry)? + "\n")).collect()
}
