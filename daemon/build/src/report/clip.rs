//! Shortens long texts before the XML parser, which would hold each of them whole, sees them.

use std::io::{self, Cursor, Read};

use super::decode::Utf8;

/// Of each text, attribute value, comment and CDATA section.
const KEPT_BYTES: usize = 32 << 10;
const MAX_TAG_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Text,
    Tag,
    Value(u8),
    /// Up to two of this byte and a `>`: a comment or a CDATA section.
    Section(u8),
}

pub struct Clipped<R> {
    source: Utf8<R>,
    ready: Cursor<Vec<u8>>,
    place: Place,
    /// The bytes kept of the present tag, and of the present text, value or section.
    tag_bytes: usize,
    run_bytes: usize,
    dropping: bool,
    /// The latest bytes, the last one lowest.
    recent: u128,
}

impl<R: Read> Clipped<R> {
    pub fn new(source: Utf8<R>) -> Self {
        let ready = Cursor::default();
        Self { source, ready, place: Place::Text, tag_bytes: 0, run_bytes: 0, dropping: false, recent: 0 }
    }

    fn clip(&mut self, piece: &str) -> io::Result<Vec<u8>> {
        let mut kept = Vec::new();
        let mut at = 0;
        while at < piece.len() {
            if self.dropping {
                at = self.skip(piece, at);
            }
            let Some(&byte) = piece.as_bytes().get(at) else { break };
            at += 1;
            self.recent = self.recent << 8 | u128::from(byte);
            let next = self.place_after(byte);
            if next == self.place {
                let starts_a_character = byte & 0xC0 != 0x80;
                self.dropping |= next != Place::Tag && self.run_bytes >= KEPT_BYTES && starts_a_character;
                self.run_bytes += 1;
            } else {
                if let (true, Place::Section(closer)) = (self.dropping, self.place) {
                    kept.extend([closer, closer]);
                }
                (self.place, self.run_bytes, self.dropping) = (next, 0, false);
            }
            if !self.dropping {
                kept.push(byte);
                self.tag_bytes =
                    if matches!(next, Place::Tag | Place::Value(_)) { self.tag_bytes + 1 } else { 0 };
            }
            if self.tag_bytes > MAX_TAG_BYTES {
                return Err(io::Error::other("one of its tags is longer than 1 MiB"));
            }
        }
        Ok(kept)
    }

    /// Where to go on reading: shortly before the next byte that might end what is being dropped.
    fn skip(&mut self, piece: &str, at: usize) -> usize {
        let ender = match self.place {
            Place::Value(quote) => char::from(quote),
            Place::Text => '<',
            _ => '>',
        };
        let Some(rest) = piece.get(at..) else { return at };
        at + rest.find(ender).unwrap_or(rest.len()).saturating_sub(2)
    }

    fn place_after(&self, byte: u8) -> Place {
        let ends_with = |ending: &[u8]| self.recent.to_be_bytes().ends_with(ending);
        match (self.place, byte) {
            (Place::Text, b'<') => Place::Tag,
            (Place::Tag, b'>') => Place::Text,
            (Place::Tag, b'"' | b'\'') => Place::Value(byte),
            (Place::Tag, b'[') if ends_with(b"<![CDATA[") => Place::Section(b']'),
            (Place::Tag, b'-') if ends_with(b"<!--") => Place::Section(b'-'),
            (Place::Value(quote), _) if byte == quote => Place::Tag,
            (Place::Section(closer), b'>') if self.run_bytes >= 2 && ends_with(&[closer, closer, b'>']) => {
                Place::Text
            }
            (place, _) => place,
        }
    }
}

impl<R: Read> Read for Clipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            let Some(piece) = self.source.next_piece()? else { return Ok(0) };
            self.ready = Cursor::new(self.clip(&piece)?);
        }
        self.ready.read(buffer)
    }
}
