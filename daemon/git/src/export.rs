//! Making a folder equal to a commit, whatever a test has done to it since.
//!
//! A file is known to be untouched by a stamp: the nanoseconds of its modification time are a hash of what
//! was written. Any later write replaces them, so no record beside the folder is needed. Where the file
//! system keeps no nanoseconds, contents are compared instead.

use std::collections::BTreeSet;
use std::fs::{self, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};

use crate::LocalFiles;
use crate::listing::{File, Item, Listing, hash, list};

/// Makes the plain folder `folder` hold exactly the commit's files and the `local` ones.
pub fn export(root: &Path, commit: &str, folder: &Path, local: &LocalFiles) -> Result<()> {
    let listing = list(root, commit, local)?;
    ensure_scratch(root, folder)?;
    write_listing(&listing, folder)?;
    remove_unlisted(&listing, &folders_of(&listing), folder, Path::new(""))
        .with_context(|| format!("tidying {}", folder.display()))
}

/// A caller's slip must not cost the user their checkout.
pub(crate) fn ensure_scratch(root: &Path, folder: &Path) -> Result<()> {
    let holds_checkout = folder.canonicalize().is_ok_and(|folder| root.starts_with(folder));
    ensure!(!holds_checkout, "{} holds the user's checkout", folder.display());
    Ok(())
}

/// Restores whatever differs from `listing`, and leaves other files alone.
pub(crate) fn write_listing(listing: &Listing, target: &Path) -> Result<()> {
    fs::create_dir_all(target).with_context(|| format!("creating {}", target.display()))?;
    // Parents sort first, so nothing is written through a link that has taken a folder's place.
    for folder in folders_of(listing) {
        let folder = if folder.as_os_str().is_empty() { target.to_owned() } else { target.join(folder) };
        restore_folder(&folder).with_context(|| format!("creating {}", folder.display()))?;
    }
    for (path, item) in listing {
        let path = target.join(path);
        match item {
            Item::File(file) => restore_file(&path, file),
            Item::Link(destination) => restore_link(&path, destination),
            Item::EmptyFolder => Ok(()),
        }
        .with_context(|| format!("writing {}", path.display()))?;
    }
    Ok(())
}

fn folders_of(listing: &Listing) -> BTreeSet<&Path> {
    let innermost = listing.iter().filter_map(|(path, item)| match item {
        Item::EmptyFolder => Some(path.as_path()),
        _ => path.parent(),
    });
    innermost.collect::<BTreeSet<_>>().into_iter().flat_map(Path::ancestors).collect()
}

fn restore_folder(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => unlock_folder(path, &found),
        _ => remove(path).and_then(|()| fs::create_dir(path)),
    }
}

fn restore_link(path: &Path, destination: &Path) -> Result<()> {
    if !fs::read_link(path).is_ok_and(|found| found == destination) {
        remove(path)?;
        symlink(destination, path)?;
    }
    Ok(())
}

fn restore_file(path: &Path, file: &File) -> Result<()> {
    let found = fs::symlink_metadata(path)
        .ok()
        .filter(|found| found.is_file() && found.mode() & 0o777 == file.permissions);
    if found.as_ref().is_some_and(|found| found.mtime_nsec() == i64::from(stamp(file, found.len()))) {
        return Ok(());
    }
    let content = file.content()?;
    if found.is_some_and(|found| found.len() == content.len() as u64) && fs::read(path)? == content {
        return Ok(());
    }
    remove(path)?;
    let mut written = OpenOptions::new().write(true).create_new(true).mode(file.permissions).open(path)?;
    written.write_all(&content)?;
    written.set_permissions(Permissions::from_mode(file.permissions))?;
    Ok(written.set_modified(next_time_with(stamp(file, content.len() as u64))?)?)
}

fn stamp(file: &File, length: u64) -> u32 {
    (hash((file.version, length)) % 1_000_000_000) as u32
}

/// Never in the past, or an incremental build could take a patched source for older than its class.
fn next_time_with(nanoseconds: u32) -> Result<SystemTime> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
    let seconds = now.as_secs() + u64::from(nanoseconds < now.subsec_nanos());
    Ok(UNIX_EPOCH + Duration::new(seconds, nanoseconds))
}

fn remove_unlisted(
    listing: &Listing,
    folders: &BTreeSet<&Path>,
    target: &Path,
    folder: &Path,
) -> io::Result<()> {
    for entry in fs::read_dir(target.join(folder))? {
        let path = folder.join(entry?.file_name());
        if folders.contains(path.as_path()) {
            remove_unlisted(listing, folders, target, &path)?;
        } else if !listing.contains_key(&path) {
            remove(&target.join(path))?;
        }
    }
    Ok(())
}

/// Removes whatever is at `path`, read-only folders too, and follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => {
            unlock_folder(path, &found)?;
            for entry in fs::read_dir(path)? {
                remove(&entry?.path())?;
            }
            fs::remove_dir(path)
        }
        Ok(_) => fs::remove_file(path),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
        Err(error) => Err(error),
    }
}

fn unlock_folder(path: &Path, found: &Metadata) -> io::Result<()> {
    if found.mode() & 0o700 == 0o700 {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(found.mode() | 0o700))
}
