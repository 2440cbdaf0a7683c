//! Line endings where git converts them (`core.autocrlf`, the `text` and `eol` attributes).

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use git2::{AttrCheckFlags, AttrValue, Oid, Repository};

/// Gives a blob the line endings of the user's own file, since those are what their tests saw.
pub(crate) fn as_checked_out(repository: &Repository, path: &Path, stored: Vec<u8>) -> Vec<u8> {
    if stored.contains(&b'\r') || stored.contains(&0) {
        return stored;
    }
    let attribute = |name| {
        AttrValue::from_string(
            repository.get_attr(path, name, AttrCheckFlags::FILE_THEN_INDEX).ok().flatten(),
        )
    };
    let converts = match attribute("text") {
        AttrValue::False => false,
        AttrValue::Unspecified => attribute("eol") != AttrValue::Unspecified || autocrlf_is_on(repository),
        _ => true,
    };
    let users_file = || repository.workdir().and_then(|root| fs::read(root.join(path)).ok());
    if converts && users_file().is_some_and(|content| is_crlf(&content)) { to_crlf(&stored) } else { stored }
}

/// Writes `content` as a blob, converted as `git add` would.
pub(crate) fn store(repository: &Repository, path: &Path, content: &[u8]) -> Result<Oid> {
    if !content.contains(&b'\r') {
        return Ok(repository.blob(content)?);
    }
    let mut writer = repository.blob_writer(Some(path))?;
    writer.write_all(content)?;
    Ok(writer.commit()?)
}

pub(crate) fn autocrlf_is_on(repository: &Repository) -> bool {
    repository.config().is_ok_and(|config| {
        // The one value that is not a boolean is "input".
        config.get_bool("core.autocrlf").unwrap_or_else(|_| config.get_entry("core.autocrlf").is_ok())
    })
}

/// Whether there are line breaks, and all of them are CRLF.
pub(crate) fn is_crlf(content: &[u8]) -> bool {
    let breaks = content.iter().filter(|&&byte| byte == b'\n').count();
    breaks > 0 && content.windows(2).filter(|pair| pair == b"\r\n").count() == breaks
}

pub(crate) fn to_crlf(content: &[u8]) -> Vec<u8> {
    content.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}
