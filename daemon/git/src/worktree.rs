//! Linked, detached worktrees. libgit2 can only make one with a branch, so the entry is written directly,
//! in the layout of gitrepository-layout(5).

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_host::{UserError, fingerprint};
use git2::{Index, Oid, Repository};

use crate::LocalFiles;
use crate::export::{ensure_scratch, remove, write_listing};
use crate::listing::{Item, Listing, list};
use crate::repository::{find_commit, open, path_of};

const ENTRY_PREFIX: &str = "aprd-";
/// Locked for as long as the worktree's owner lives, which tells it from one that a crash left behind.
const OWNER_FILE: &str = "aprd-owner";

/// Dropping it removes the folder and then its entry, so that a crash in between leaves a way to find the folder.
#[derive(Debug)]
pub struct Worktree {
    checkout: Checkout,
    entry: Entry,
    local: LocalFiles,
}

/// A worktree's folder, with all that builds have left in it. Git does not know it. Dropping it removes the folder.
#[derive(Debug)]
pub struct Checkout {
    root: PathBuf,
    folder: PathBuf,
    /// Each file that was checked out, with its version.
    files: BTreeMap<PathBuf, u64>,
}

/// A folder under `.git/worktrees`.
#[derive(Debug)]
struct Entry {
    folder: PathBuf,
    _owner: File,
}

impl Worktree {
    /// Checks out `commit` in `folder`, which is emptied first, and adds the `local` files.
    pub fn create(root: &Path, folder: &Path, commit: &str, local: &LocalFiles) -> Result<Self> {
        ensure_scratch(root, folder)?;
        fs::create_dir_all(folder).with_context(|| format!("creating {}", folder.display()))?;
        let folder = folder.canonicalize()?;
        let entry = Entry::claim(root, &folder, commit)?;
        remove(&folder)?;
        fs::create_dir(&folder)?;
        let checkout = Checkout { root: root.to_owned(), folder, files: BTreeMap::new() };
        let mut worktree = Self::link(checkout, entry, local)?;
        worktree.switch_to(commit)?;
        Ok(worktree)
    }

    pub fn path(&self) -> &Path {
        &self.checkout.folder
    }

    /// Takes effect at the next switch.
    pub fn set_local_files(&mut self, local: &LocalFiles) {
        self.local = local.clone();
    }

    /// Makes every tracked file equal to `commit`'s. Untracked files, such as build outputs, stay.
    pub fn switch_to(&mut self, commit: &str) -> Result<()> {
        self.write(commit, list(&self.checkout.root, commit, &self.local)?)
    }

    fn write(&mut self, commit: &str, listing: Listing) -> Result<()> {
        let Checkout { root, folder, files } = &mut self.checkout;
        for gone in files.keys().filter(|path| !listing.contains_key(*path)) {
            let behind_link = gone.ancestors().skip(1).any(|parent| folder.join(parent).is_symlink());
            if !behind_link {
                remove(&folder.join(gone))?;
            }
        }
        write_listing(&listing, folder)?;
        *files = listing.into_iter().map(|(path, item)| (path, item.version())).collect();

        let repository = open(root)?;
        let commit = find_commit(&repository, commit)?;
        // A new index each time, since git may have given the last one a format that libgit2 cannot read.
        let index_file = self.entry.folder.join("index");
        remove(&index_file)?;
        remove(&self.entry.folder.join("index.lock"))?;
        let mut index = Index::open(&index_file)?;
        index.read_tree(&commit.tree()?)?;
        index.write()?;
        self.entry.set_head(commit.id())?;
        if folder.join(".git").is_dir() { stand_alone(root, folder) } else { Ok(()) }
    }

    /// Takes it out of the repository's list, and keeps its files.
    pub fn unlink(self) -> Result<Checkout> {
        remove(&self.path().join(".git"))?;
        Ok(self.checkout)
    }

    fn link(checkout: Checkout, entry: Entry, local: &LocalFiles) -> Result<Self> {
        let link = checkout.folder.join(".git");
        fs::write(entry.folder.join("gitdir"), [link.as_os_str().as_bytes(), b"\n"].concat())?;
        fs::write(entry.folder.join("commondir"), "../..\n")?;
        fs::write(link, [b"gitdir: ", entry.folder.as_os_str().as_bytes(), b"\n"].concat())?;
        Ok(Self { checkout, entry, local: local.clone() })
    }
}

impl Checkout {
    /// A worktree of `commit`, if that only edits and adds Java sources. After any other change an
    /// incremental build may keep something stale, such as a deleted resource.
    pub fn resume(self, commit: &str, local: &LocalFiles) -> Result<Option<Worktree>> {
        let listing = list(&self.root, commit, local)?;
        let is_safe = |(path, item): (&PathBuf, &Item)| {
            path.extension().is_some_and(|ending| ending == "java")
                || self.files.get(path) == Some(&item.version())
        };
        let has_lost_none = self.files.keys().all(|path| listing.contains_key(path));
        if !(self.folder.is_dir() && has_lost_none && listing.iter().all(is_safe)) {
            return Ok(None);
        }
        let entry = Entry::claim(&self.root, &self.folder, commit)?;
        let mut worktree = Worktree::link(self, entry, local)?;
        worktree.write(commit, listing)?;
        Ok(Some(worktree))
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        if let Err(error) = remove(&self.folder) {
            tracing::warn!(folder = %self.folder.display(), %error, "a worktree could not be removed");
        }
    }
}

impl Entry {
    fn claim(root: &Path, worktree: &Path, commit: &str) -> Result<Self> {
        let repository = open(root)?;
        let head = find_commit(&repository, commit)?.id();
        let folder = entry_of(&repository, worktree)?;
        let owner = fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join(OWNER_FILE)))
            .map_err(|error| {
                UserError::setup(
                    format!("Cannot write to {}: {error}.", repository.commondir().display()),
                    "aprd needs to add worktrees and branches to the repository.",
                )
            })?;
        owner.try_lock().with_context(|| format!("the worktree {} is in use", worktree.display()))?;
        let entry = Self { folder, _owner: owner };
        entry.set_head(head)?;
        Ok(entry)
    }

    /// Early and by renaming, because a missing or empty HEAD makes the user's `git fsck` fail.
    fn set_head(&self, commit: Oid) -> Result<()> {
        let draft = self.folder.join("HEAD.new");
        fs::write(&draft, format!("{commit}\n"))?;
        Ok(fs::rename(draft, self.folder.join("HEAD"))?)
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if let Err(error) = remove_entry(&self.folder) {
            tracing::warn!(entry = %self.folder.display(), %error, "a worktree's entry could not be removed");
        }
    }
}

fn entry_of(repository: &Repository, folder: &Path) -> Result<PathBuf> {
    let name = format!("{ENTRY_PREFIX}{}", fingerprint([folder.as_os_str().as_bytes()]));
    Ok(repository.commondir().canonicalize()?.join("worktrees").join(name))
}

/// Gives one of aprd's worktrees a `.git` folder that borrows the repository's objects, for build
/// plugins whose git library cannot follow the link.
pub fn stand_alone(root: &Path, worktree: &Path) -> Result<()> {
    ensure_scratch(root, worktree)?;
    let (repository, own) = (open(root)?, worktree.join(".git"));
    let (entry, common) = (entry_of(&repository, worktree)?, repository.commondir().canonicalize()?);
    remove(&own)?;
    ["objects/info", "refs"].iter().try_for_each(|folder| fs::create_dir_all(own.join(folder)))?;
    fs::write(
        own.join("objects/info/alternates"),
        [common.join("objects").as_os_str().as_bytes(), b"\n"].concat(),
    )?;
    fs::write(own.join("config"), "[core]\n\trepositoryformatversion = 0\n\tbare = false\n")?;
    for file in
        [entry.join("HEAD"), entry.join("index"), common.join("shallow")].iter().filter(|file| file.exists())
    {
        fs::copy(file, own.join(file.file_name().unwrap_or_default()))?;
    }
    let line = |reference: git2::Reference| {
        Some(format!("{} {}\n", reference.target()?, String::from_utf8_lossy(reference.name_bytes())))
    };
    Ok(fs::write(
        own.join("packed-refs"),
        repository.references()?.flatten().filter_map(line).collect::<String>(),
    )?)
}

/// Removes aprd's worktrees below `under` whose owner has died.
pub fn remove_stale_worktrees(root: &Path, under: &Path) -> Result<()> {
    let Ok(entries) = fs::read_dir(open(root)?.commondir().join("worktrees")) else { return Ok(()) };
    let under = under.canonicalize().unwrap_or_else(|_| under.to_owned());
    for entry in entries {
        let entry = entry?.path();
        let Ok(owner) = File::open(entry.join(OWNER_FILE)) else { continue };
        if owner.try_lock().is_err() {
            continue;
        }
        let link = fs::read(entry.join("gitdir")).unwrap_or_default();
        match path_of(link.trim_ascii_end()).parent() {
            Some(folder) if folder.starts_with(&under) => {
                ensure_scratch(root, folder)?;
                remove(folder)?;
                remove_entry(&entry)?;
            }
            Some(_) => {}
            // Its owner died before it named a folder.
            None => remove(&entry)?,
        }
    }
    Ok(())
}

fn remove_entry(entry: &Path) -> Result<()> {
    remove(entry)?;
    if let Some(entries) = entry.parent() {
        // This fails, as it should, while other worktrees exist.
        let _ = fs::remove_dir(entries);
    }
    Ok(())
}
