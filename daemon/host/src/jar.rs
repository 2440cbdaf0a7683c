//! Packs aprd's own classes into jars.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn add_file(jar: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> Result<()> {
    jar.start_file(name, SimpleFileOptions::default())?;
    Ok(jar.write_all(content)?)
}

/// Adds the files below `classes` whose names in the jar are `wanted`.
pub fn add_classes(
    jar: &mut ZipWriter<impl Write + Seek>,
    classes: &Path,
    wanted: impl Fn(&str) -> bool,
) -> Result<()> {
    for class in WalkDir::new(classes).sort_by_file_name() {
        let class = class?.into_path();
        let name = class.strip_prefix(classes)?.to_string_lossy();
        if class.is_file() && wanted(&name) {
            add_file(jar, &name, &fs::read(&class)?)?;
        }
    }
    Ok(())
}
