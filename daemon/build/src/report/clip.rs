//! Shortens long texts before the XML parser, which would hold each of them whole, sees them.

use std::io::{self, Cursor, Read};

const CHUNK_BYTES: u64 = 64 << 10;
/// Of each text, attribute value, comment and CDATA section.
const KEPT_BYTES: usize = 32 << 10;
const MAX_TAG_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Markup {
    Text,
    Tag,
    Value(u8),
    /// Up to two of this byte and a `>`: a comment or a CDATA section.
    Section(u8),
}

pub struct Clipped<R> {
    /// In UTF-8.
    source: R,
    ready: Cursor<Vec<u8>>,
    place: Markup,
    /// The bytes kept of the present tag, and of the present text, value or section.
    tag_bytes: usize,
    run_bytes: usize,
    dropping: bool,
    /// The latest bytes, the last one lowest.
    recent: u128,
}

impl<R: Read> Clipped<R> {
    pub fn new(source: R) -> Self {
        let ready = Cursor::default();
        Self { source, ready, place: Markup::Text, tag_bytes: 0, run_bytes: 0, dropping: false, recent: 0 }
    }

    fn clip(&mut self, piece: &[u8]) -> io::Result<Vec<u8>> {
        let mut kept = Vec::new();
        let mut at = 0;
        while at < piece.len() {
            if self.dropping {
                at = self.skip(piece, at);
            }
            let Some(&byte) = piece.get(at) else { break };
            at += 1;
            self.recent = self.recent << 8 | u128::from(byte);
            let next = self.place_after(byte);
            if next == self.place {
                let starts_a_character = byte & 0xC0 != 0x80;
                self.dropping |= next != Markup::Tag && self.run_bytes >= KEPT_BYTES && starts_a_character;
                self.run_bytes += 1;
            } else {
                if let (true, Markup::Section(closer)) = (self.dropping, self.place) {
                    kept.extend([closer, closer]);
                }
                (self.place, self.run_bytes, self.dropping) = (next, 0, false);
            }
            if !self.dropping {
                kept.push(byte);
                self.tag_bytes =
                    if matches!(next, Markup::Tag | Markup::Value(_)) { self.tag_bytes + 1 } else { 0 };
            }
            if self.tag_bytes > MAX_TAG_BYTES {
                return Err(io::Error::other("one of its tags is longer than 1 MiB"));
            }
        }
        Ok(kept)
    }

    /// Where to go on reading: shortly before the next byte that might end what is being dropped.
    fn skip(&self, piece: &[u8], at: usize) -> usize {
        let ender = match self.place {
            Markup::Value(quote) => quote,
            Markup::Text => b'<',
            _ => b'>',
        };
        let rest = &piece[at..];
        at + memchr::memchr(ender, rest).unwrap_or(rest.len()).saturating_sub(2)
    }

    fn place_after(&self, byte: u8) -> Markup {
        let ends_with = |ending: &[u8]| self.recent.to_be_bytes().ends_with(ending);
        match (self.place, byte) {
            (Markup::Text, b'<') => Markup::Tag,
            (Markup::Tag, b'>') => Markup::Text,
            (Markup::Tag, b'"' | b'\'') => Markup::Value(byte),
            (Markup::Tag, b'[') if ends_with(b"<![CDATA[") => Markup::Section(b']'),
            (Markup::Tag, b'-') if ends_with(b"<!--") => Markup::Section(b'-'),
            (Markup::Value(quote), _) if byte == quote => Markup::Tag,
            (Markup::Section(closer), b'>') if self.run_bytes >= 2 && ends_with(&[closer, closer, b'>']) => {
                Markup::Text
            }
            (place, _) => place,
        }
    }
}

impl<R: Read> Read for Clipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            let mut piece = Vec::new();
            if self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut piece)? == 0 {
                return Ok(0);
            }
            self.ready = Cursor::new(self.clip(&piece)?);
        }
        self.ready.read(buffer)
    }
}
