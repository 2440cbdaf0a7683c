//! Java 8 reads no argument file, and Linux takes no argument over 128 KiB.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use url::Url;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const LONGEST_BYTES: usize = 100_000;
/// A manifest's line may have 72, with the space that continues it.
const LINE_BYTES: usize = 70;

/// `arguments`, with a class path that is too long moved into the manifest of `jar`.
pub(super) fn shortened(arguments: &[String], jar: &Path) -> Result<Vec<String>> {
    let mut arguments = arguments.to_vec();
    let index = arguments.iter().rposition(|argument| argument == "-cp");
    let class_path = index.and_then(|index| arguments.get_mut(index + 1));
    if let Some(class_path) = class_path.filter(|text| text.len() > LONGEST_BYTES) {
        let address = |entry: &str| {
            if Path::new(entry).is_dir() {
                Url::from_directory_path(entry).ok()
            } else {
                Url::from_file_path(entry).ok()
            }
        };
        let addresses: Vec<_> = class_path.split(':').filter_map(address).map(String::from).collect();
        let attribute = format!("Class-Path: {}", addresses.join(" "));
        let lines = attribute.as_bytes().chunks(LINE_BYTES).collect::<Vec<_>>().join(&b"\n "[..]);
        let mut archive = ZipWriter::new(File::create(jar)?);
        archive.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())?;
        archive.write_all(&[b"Manifest-Version: 1.0\n", &lines[..], b"\n"].concat())?;
        archive.finish()?;
        *class_path = jar.display().to_string();
    }
    Ok(arguments)
}
