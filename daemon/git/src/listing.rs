//! The files that a copy of a commit should hold, and where each comes from.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use aprd_host::UserError;
use git2::{ObjectType, Oid, Repository, Tree};
use walkdir::WalkDir;

use crate::local_files::DiskFile;
use crate::repository::{
    MODE_EXECUTABLE, MODE_LINK, MODE_SUBMODULE, find_commit, is_filtered, open, path_of, read_blob,
};
use crate::{LocalFiles, line_endings};

/// By path, relative to the copy's root.
pub(crate) type Listing = BTreeMap<PathBuf, Item>;

pub(crate) enum Item {
    File(File),
    Link(PathBuf),
    /// A submodule whose files are not on this machine.
    EmptyFolder,
}

pub(crate) struct File {
    pub(crate) permissions: u32,
    /// Changes whenever the content would, and costs no reading.
    pub(crate) version: u64,
    origin: Origin,
}

enum Origin {
    Blob { repository: Rc<Repository>, path: PathBuf, id: Oid },
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

impl Item {
    pub(crate) fn version(&self) -> u64 {
        match self {
            Self::File(file) => hash((file.version, file.permissions)),
            Self::Link(destination) => hash(destination),
            Self::EmptyFolder => 0,
        }
    }
}

impl File {
    pub(crate) fn content(&self) -> Result<Vec<u8>> {
        match &self.origin {
            Origin::Blob { repository, path, id } => {
                Ok(line_endings::as_checked_out(repository, path, read_blob(repository, *id, path)?))
            }
            Origin::Disk(path) => fs::read(path).with_context(|| format!("reading {}", path.display())),
            Origin::Memory(content) => Ok(content.to_vec()),
        }
    }

    fn on_disk(path: &Path, metadata: &fs::Metadata) -> Self {
        Self {
            permissions: metadata.mode() & 0o777,
            version: hash((metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())),
            origin: Origin::Disk(path.to_owned()),
        }
    }
}

pub(crate) fn list(root: &Path, commit: &str, local: &LocalFiles) -> Result<Listing> {
    let mut listing = Listing::new();
    add_commit(&mut listing, open(root)?, commit, Path::new(""))?;
    for (path, file) in local.left_out.iter() {
        add_left_out(&mut listing, path, file.as_ref(), &local.digest);
    }
    for path in &local.copy {
        add_copied(&mut listing, root, Path::new(path))?;
    }
    Ok(listing)
}

/// A file that was deleted, or that has become a folder, is left out under its own name too.
fn add_left_out(listing: &mut Listing, path: &Path, file: Option<&DiskFile>, digest: &str) {
    let item = file.map(|DiskFile { content, mode, permissions }| match *mode {
        MODE_LINK => Item::Link(path_of(content).to_owned()),
        _ => Item::File(File {
            permissions: *permissions,
            version: hash((path, digest)),
            origin: Origin::Memory(Arc::clone(content)),
        }),
    });
    match item {
        Some(item) => listing.insert(path.to_owned(), item),
        None => listing.remove(path),
    };
}

fn add_commit(listing: &mut Listing, repository: Repository, commit: &str, prefix: &Path) -> Result<()> {
    let repository = Rc::new(repository);
    let root = repository.workdir().context("a repository without a work tree")?;
    let mut entries = Vec::new();
    flatten(&repository, &find_commit(&repository, commit)?.tree()?, Path::new(""), &mut entries)?;

    // Looking up each file's attributes is slow, and most repositories give no cause for it.
    let mut attributes = fs::read(repository.commondir().join("info/attributes")).unwrap_or_default();
    for (path, id, _) in entries.iter().filter(|(path, ..)| path.ends_with(".gitattributes")) {
        attributes.extend(read_blob(&repository, *id, path)?);
    }
    let may_filter = ["filter=", "working-tree-encoding="]
        .iter()
        .any(|name| String::from_utf8_lossy(&attributes).contains(name));
    let may_convert = !attributes.is_empty() || line_endings::autocrlf_is_on(&repository);

    for (path, id, mode) in entries {
        let (users_path, listed_path) = (root.join(&path), prefix.join(&path));
        let item = match mode {
            MODE_SUBMODULE => match Repository::open(&users_path) {
                Ok(inner) if inner.find_commit(id).is_ok() => {
                    add_commit(listing, inner, &id.to_string(), &listed_path)?;
                    continue;
                }
                _ => Item::EmptyFolder,
            },
            MODE_LINK => Item::Link(path_of(&read_blob(&repository, id, &path)?).to_owned()),
            // The blob is a pointer, cipher text or in another encoding; the build needs what the user has.
            _ if may_filter && is_filtered(&repository, &path) && users_path.is_file() => {
                Item::File(File::on_disk(&users_path, &fs::metadata(&users_path)?))
            }
            _ => {
                // Line endings follow the user's file, whose length changes with them.
                let users_length =
                    may_convert.then(|| fs::metadata(&users_path).map_or(0, |file| file.len()));
                Item::File(File {
                    permissions: if mode == MODE_EXECUTABLE { 0o755 } else { 0o644 },
                    version: hash((id, users_length)),
                    origin: Origin::Blob { repository: Rc::clone(&repository), path, id },
                })
            }
        };
        listing.insert(listed_path, item);
    }
    Ok(())
}

pub(crate) fn flatten(
    repository: &Repository,
    tree: &Tree,
    folder: &Path,
    entries: &mut Vec<(PathBuf, Oid, u32)>,
) -> Result<()> {
    for entry in tree {
        let name = path_of(entry.name_bytes());
        // git refuses to check out such names too.
        if name.components().count() != 1 || !stays_inside(name) {
            continue;
        }
        if entry.kind() == Some(ObjectType::Tree) {
            flatten(repository, &repository.find_tree(entry.id())?, &folder.join(name), entries)?;
        } else {
            entries.push((folder.join(name), entry.id(), entry.filemode() as u32));
        }
    }
    Ok(())
}

/// Adds an ignored file or folder. It never stands in for a file of the commit, which is the thing under test.
fn add_copied(listing: &mut Listing, root: &Path, path: &Path) -> Result<()> {
    let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if path.as_os_str().is_empty() || !stays_inside(&path) {
        return Err(UserError::usage(
            format!("Cannot copy {path:?}: it is not a file or folder of the working tree."),
            "Give each path in `copy` relative to the repository's root, without `..`.",
        )
        .into());
    }
    let source = root.join(&path);
    if !source.exists() {
        tracing::warn!(path = %path.display(), "a file listed in `copy` does not exist");
        return Ok(());
    }
    for found in
        WalkDir::new(source).follow_links(true).into_iter().filter_entry(|found| found.file_name() != ".git")
    {
        let Ok(found) = found.inspect_err(|error| tracing::warn!(%error, "left out of the copy")) else {
            continue;
        };
        let listed_path = found.path().strip_prefix(root)?;
        if found.file_type().is_file() && !listed_path.ancestors().any(|path| listing.contains_key(path)) {
            listing
                .insert(listed_path.to_owned(), Item::File(File::on_disk(found.path(), &found.metadata()?)));
        }
    }
    Ok(())
}

/// Whether `path` is relative, and leads neither out of a work tree nor into its `.git`.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(name) if !name.as_bytes().eq_ignore_ascii_case(b".git")))
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
