//! A source file as text, and the way back to its own bytes.

use std::fmt::Write;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use tree_sitter::{Node, Parser, Tree};

/// Replaces a range of a file's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl TextEdit {
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self { range: at..at, text: text.into() }
    }
}

/// Applies edits that do not overlap. Insertions at one place keep their order.
pub fn apply_edits(text: &str, edits: &[TextEdit]) -> String {
    let mut ordered: Vec<&TextEdit> = edits.iter().collect();
    ordered.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in ordered {
        result.push_str(&text[copied..edit.range.start]);
        result.push_str(&edit.text);
        copied = edit.range.end;
    }
    result + &text[copied..]
}

pub struct SourceFile {
    /// Relative to the repository's root.
    pub path: String,
    pub text: String,
    encoding: &'static Encoding,
    tree: Tree,
    line_starts: Vec<usize>,
}

impl SourceFile {
    /// Reads `bytes` in the first encoding that gives them back unchanged. The last one always does.
    pub fn new(path: String, bytes: &[u8], declared: Option<&str>) -> Self {
        let declared = declared.and_then(|label| Encoding::for_label(label.as_bytes()));
        let (encoding, text) = [declared, Some(UTF_8)]
            .into_iter()
            .flatten()
            .map(|encoding| (encoding, encoding.decode_without_bom_handling(bytes).0))
            .find(|(encoding, text)| *encoding.encode(text).0 == *bytes)
            .unwrap_or_else(|| (WINDOWS_1252, WINDOWS_1252.decode_without_bom_handling(bytes).0));
        let text = text.into_owned();
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar matches the library");
        let tree = parser.parse(&text, None).expect("a parser with a language and no deadline");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path, text, encoding, tree, line_starts }
    }

    /// The file's bytes after `edits`. What its encoding cannot hold becomes a Unicode escape.
    pub fn patched_bytes(&self, edits: &[TextEdit]) -> Vec<u8> {
        let escaped =
            edits.iter().map(|edit| TextEdit { range: edit.range.clone(), text: self.escape(&edit.text) });
        self.encoding.encode(&apply_edits(&self.text, &escaped.collect::<Vec<_>>())).0.into_owned()
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }

    /// The line of an offset, from 1.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset) as u32
    }

    /// A line without its ending; empty past the end of the file.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        let start =
            self.line_starts.get((line as usize).saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    pub fn line_text(&self, line: u32) -> &str {
        &self.text[self.line_span(line)]
    }

    fn escape(&self, text: &str) -> String {
        let mut escaped = String::new();
        for character in text.chars() {
            let (_, _, unmappable) = self.encoding.encode(character.encode_utf8(&mut [0; 4]));
            if unmappable {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    let _ = write!(escaped, "\\u{unit:04x}");
                }
            } else {
                escaped.push(character);
            }
        }
        escaped
    }
}

impl SourceFile {
    /// A file for a text that lies in no repository.
    pub fn of(text: &str) -> std::sync::Arc<Self> {
        Self::new("A.java".to_owned(), text.as_bytes(), None).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_byte_is_kept_whatever_the_bytes_and_the_declared_encoding() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut noise = || -> Vec<u8> {
                let pieces: [&[u8]; 7] =
                    [b"a", b"\r\n", b"\t", b"\xe9", "é".as_bytes(), b"\x81", b"\xef\xbb\xbf"];
                (0..random.usize(..8)).flat_map(|_| pieces[random.usize(..pieces.len())].to_vec()).collect()
            };
            let (before, after) = (noise(), noise());
            let declared = random
                .choice([None, Some("UTF-8"), Some("ISO-8859-1"), Some("Shift_JIS"), Some("UTF-16")])
                .unwrap();
            let file = SourceFile::new(String::new(), &[&before[..], b" HERE ", &after].concat(), declared);
            let at = file.text.find("HERE").unwrap();
            let patched = file.patched_bytes(&[TextEdit { range: at..at + 4, text: "fixed".into() }]);
            assert_eq!(patched, [&before[..], b" fixed ", &after].concat(), "{declared:?}");
        }
    }

    #[test]
    fn new_text_takes_the_files_encoding_or_an_escape() {
        let file = SourceFile::new(String::new(), b"// \xe9\n", Some("ISO-8859-1"));
        assert_eq!(file.patched_bytes(&[TextEdit::insert(0, "é→")]), b"\xe9\\u2192// \xe9\n");
    }
}
