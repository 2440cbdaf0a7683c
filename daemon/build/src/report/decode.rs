//! Turns a report into UTF-8. Its bytes count for more than its declaration, which editors leave stale.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const CHUNK_BYTES: u64 = 64 << 10;

pub struct Utf8<R> {
    source: R,
    /// `None` reads UTF-8, and as Latin-1 whatever is not.
    decoder: Option<Decoder>,
    pending: Vec<u8>,
    ended: bool,
}

impl<R: Read> Utf8<R> {
    pub fn new(source: R) -> io::Result<Self> {
        let mut text = Self { source, decoder: None, pending: Vec::new(), ended: false };
        text.fill()?;
        let (encoding, mark) = Encoding::for_bom(&text.pending).unwrap_or_else(|| (guess(&text.pending), 0));
        text.pending.drain(..mark);
        text.decoder = (encoding != UTF_8 && encoding != WINDOWS_1252)
            .then(|| encoding.new_decoder_without_bom_handling());
        Ok(text)
    }

    /// The next piece of text, which may be empty, or `None` at the end.
    pub fn next_piece(&mut self) -> io::Result<Option<String>> {
        if self.ended && self.pending.is_empty() {
            return Ok(None);
        }
        let mut piece = String::with_capacity(3 * self.pending.len() + 16);
        let mut used = 0;
        if let Some(decoder) = &mut self.decoder {
            used = decoder.decode_to_string(&self.pending, &mut piece, false).1;
        } else {
            for chunk in self.pending.utf8_chunks() {
                piece.push_str(chunk.valid());
                used += chunk.valid().len();
                // The last bytes may be the start of a character that the next read completes.
                if self.ended || used + chunk.invalid().len() < self.pending.len() {
                    piece.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
                    used += chunk.invalid().len();
                }
            }
        }
        self.pending.drain(..used);
        self.fill()?;
        Ok(Some(piece))
    }

    fn fill(&mut self) -> io::Result<()> {
        self.ended = (&mut self.source).take(CHUNK_BYTES).read_to_end(&mut self.pending)? == 0;
        Ok(())
    }
}

fn guess(head: &[u8]) -> &'static Encoding {
    match head {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        // A declaration that can be read byte by byte is not UTF-16, whatever it says.
        _ => declared(head).map_or(UTF_8, Encoding::output_encoding),
    }
}

fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&head[..head.len().min(200)]);
    let declaration = head.trim_start().strip_prefix("<?xml")?.split("?>").next()?;
    Encoding::for_label(declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?.as_bytes())
}
