//! Linked, detached worktrees. libgit2 can only make one with a branch, so the entry is written directly,
//! in the layout of gitrepository-layout(5).

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aprd_host::{UserError, fingerprint};
use git2::{Index, Oid, Repository};

use crate::LocalFiles;
use crate::export::{ensure_scratch, remove, write_listing};
use crate::listing::list;
use crate::repository::{find_commit, open, path_of};

const ENTRY_PREFIX: &str = "aprd-";
/// Locked for as long as the worktree's owner lives, which tells it from one that a crash left behind.
const OWNER_FILE: &str = "aprd-owner";

/// Dropping it removes the folder and its entry in the repository.
#[derive(Debug)]
pub struct Worktree {
    root: PathBuf,
    folder: PathBuf,
    /// Its folder under `.git/worktrees`.
    entry: PathBuf,
    local: LocalFiles,
    files: Vec<PathBuf>,
    _owner: File,
}

impl Worktree {
    /// Checks out `commit` in `folder`, which is emptied first, and adds the `local` files.
    pub fn create(root: &Path, folder: &Path, commit: &str, local: &LocalFiles) -> Result<Self> {
        ensure_scratch(root, folder)?;
        let repository = open(root)?;
        let head = find_commit(&repository, commit)?.id();
        fs::create_dir_all(folder).with_context(|| format!("creating {}", folder.display()))?;
        let folder = folder.canonicalize()?;
        let entry = entry_of(&repository, &folder)?;
        let owner = fs::create_dir_all(&entry).and_then(|()| File::create(entry.join(OWNER_FILE))).map_err(
            |error| {
                UserError::setup(
                    format!("Cannot write to {}: {error}.", repository.commondir().display()),
                    "aprd needs to add worktrees and branches to the repository.",
                )
            },
        )?;
        owner.try_lock().with_context(|| format!("the worktree {} is in use", folder.display()))?;

        let mut worktree = Self {
            root: root.to_owned(),
            folder,
            entry,
            local: local.clone(),
            files: Vec::new(),
            _owner: owner,
        };
        worktree.register(head)?;
        worktree.switch_to(commit)?;
        Ok(worktree)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Takes effect at the next switch.
    pub fn set_local_files(&mut self, local: &LocalFiles) {
        self.local = local.clone();
    }

    /// Makes every tracked file equal to `commit`'s. Untracked files, such as build outputs, stay.
    pub fn switch_to(&mut self, commit: &str) -> Result<()> {
        let listing = list(&self.root, commit, &self.local)?;
        for gone in self.files.iter().filter(|path| !listing.contains_key(*path)) {
            let behind_link = gone.ancestors().skip(1).any(|folder| self.folder.join(folder).is_symlink());
            if !behind_link {
                remove(&self.folder.join(gone))?;
            }
        }
        write_listing(&listing, &self.folder)?;
        self.files = listing.into_keys().collect();

        let repository = open(&self.root)?;
        let commit = find_commit(&repository, commit)?;
        // A new index each time, since git may have given the last one a format that libgit2 cannot read.
        let index_file = self.entry.join("index");
        remove(&index_file)?;
        remove(&self.entry.join("index.lock"))?;
        let mut index = Index::open(&index_file)?;
        index.read_tree(&commit.tree()?)?;
        index.write()?;
        self.set_head(commit.id())?;
        if self.folder.join(".git").is_dir() { stand_alone(&self.root, &self.folder) } else { Ok(()) }
    }

    /// Early and by renaming, because a missing or empty HEAD makes the user's `git fsck` fail.
    fn set_head(&self, commit: Oid) -> Result<()> {
        let draft = self.entry.join("HEAD.new");
        fs::write(&draft, format!("{commit}\n"))?;
        Ok(fs::rename(draft, self.entry.join("HEAD"))?)
    }

    fn register(&self, head: Oid) -> Result<()> {
        self.set_head(head)?;
        remove(&self.folder)?;
        fs::create_dir(&self.folder)?;
        let link = self.folder.join(".git");
        fs::write(self.entry.join("gitdir"), [link.as_os_str().as_bytes(), b"\n"].concat())?;
        fs::write(self.entry.join("commondir"), "../..\n")?;
        Ok(fs::write(link, [b"gitdir: ", self.entry.as_os_str().as_bytes(), b"\n"].concat())?)
    }
}

impl Drop for Worktree {
    fn drop(&mut self) {
        if let Err(error) = remove_both(&self.folder, &self.entry) {
            tracing::warn!(folder = %self.folder.display(), %error, "a worktree could not be removed");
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
                remove_both(folder, &entry)?;
            }
            Some(_) => {}
            // Its owner died before it named a folder.
            None => remove(&entry)?,
        }
    }
    Ok(())
}

/// The entry goes last, so that a crash in between leaves something by which to find the folder.
fn remove_both(folder: &Path, entry: &Path) -> Result<()> {
    remove(folder)?;
    remove(entry)?;
    if let Some(entries) = entry.parent() {
        // This fails, as it should, while other worktrees exist.
        let _ = fs::remove_dir(entries);
    }
    Ok(())
}
