//! The files as the editor has them, and as a repair saw them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use aprd_api::Repair;
use aprd_git::LineDiff;
use aprd_syntax::SourceFile;
use serde_json::{Value, json};
use url::Url;

/// By real path, since the editor may reach a project through a link.
#[derive(Default)]
pub struct Buffers(HashMap<PathBuf, Buffer>);

#[derive(Clone)]
pub struct Buffer {
    pub uri: Url,
    /// `None` if the file is not open.
    pub version: Option<i64>,
    /// As [`plain`] gives it.
    pub text: String,
    pub line_end: &'static str,
}

impl Buffer {
    fn new(uri: Url, version: Option<i64>, text: &str) -> Self {
        Self { uri, version, text: plain(text), line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }
}

impl Buffers {
    pub fn put(&mut self, uri: Url, version: Option<i64>, text: &str) {
        self.0.extend(path_of(&uri).map(|path| (path, Buffer::new(uri, version, text))));
    }

    pub fn is_open(&self, uri: &Url) -> bool {
        self.0.values().any(|buffer| buffer.uri == *uri)
    }

    pub fn close(&mut self, uri: &Url) {
        self.0.retain(|_, buffer| buffer.uri != *uri);
    }

    /// A file that is not open is read from the disk.
    pub fn get(&self, path: &Path) -> Option<Buffer> {
        self.0.get(path).cloned().or_else(|| {
            Some(Buffer::new(Url::from_file_path(path).ok()?, None, &decoded(&fs::read(path).ok()?)))
        })
    }

    /// Where a line of a repair's snapshot is now, unless it has been edited.
    pub fn place(&self, repair: &Repair, file: &str, line: u32) -> Option<Place> {
        let then = aprd_git::read_file(&repair.project, &repair.snapshot.commit, file).ok()??;
        let (buffer, index) = (self.get(&repair.project.join(file))?, line.checked_sub(1)? as usize);
        let since = LineDiff::between(plain(&decoded(&then)).as_bytes(), buffer.text.as_bytes()).ok()?;
        let line = since.follow(&(index..index + 1))?.start;
        let text = buffer.text.lines().nth(line)?.trim_end();
        let [end, code] = [text, text.trim_start()].map(|part| part.encode_utf16().count());
        let range = json!({"start": position(line, end - code), "end": position(line, end)});
        Some(Place { uri: buffer.uri, line, range })
    }
}

/// One line's code.
#[derive(Clone)]
pub struct Place {
    pub uri: Url,
    pub line: usize,
    pub range: Value,
}

pub fn position(line: usize, character: usize) -> Value {
    json!({"line": line, "character": character})
}

pub fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok()?.canonicalize().ok()
}

pub fn decoded(bytes: &[u8]) -> String {
    SourceFile::new(String::new(), bytes, None).text.clone()
}

/// Without what editors hide or change: a byte order mark, the kind of line end, and whether the last line has one.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| [line, "\n"]).collect()
}
