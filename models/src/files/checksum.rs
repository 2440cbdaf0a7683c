//! The hashes by which downloads are checked.

use std::fs::File;
use std::io;
use std::path::Path;

use sha1::Sha1;
use sha2::{Digest, Sha256};

pub fn sha256(path: &Path) -> io::Result<String> {
    let mut digest = Sha256::new();
    io::copy(&mut File::open(path)?, &mut digest)?;
    Ok(hex::encode(digest.finalize()))
}

/// The id that git gives this content, which is the hub's hash for small files.
pub fn git_blob_id(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut digest = Sha1::new_with_prefix(format!("blob {}\0", file.metadata()?.len()));
    io::copy(&mut file, &mut digest)?;
    Ok(hex::encode(digest.finalize()))
}
