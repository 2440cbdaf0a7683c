//! Turns a report into UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::encoding::{DetectedEncoding, detect_encoding};
use quick_xml::events::Event;

const HEAD_BYTES: u64 = 1 << 20;

pub fn utf8(mut source: impl Read) -> io::Result<impl Read> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(decoder.encoding(Some(encoding(&head))).bom_override(true).build(Cursor::new(head).chain(source)))
}

/// Between UTF-8 and Latin-1 the bytes decide, since editors leave a declaration stale.
fn encoding(head: &[u8]) -> &'static Encoding {
    // The head may end in the middle of a character.
    let is_utf8 = str::from_utf8(head).err().is_none_or(|error| error.error_len().is_none());
    match detect_encoding(head) {
        Some(DetectedEncoding::AsciiCompatible) | None => declared(head)
            .filter(|declared| head.is_ascii() || ![UTF_8, WINDOWS_1252].contains(declared))
            .unwrap_or(if is_utf8 { UTF_8 } else { WINDOWS_1252 }),
        Some(detected) => detected.encoding(),
    }
}

fn declared(head: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_reader(head.trim_ascii_start()).read_event_into(&mut Vec::new()) {
        // A declaration that can be read byte by byte is not UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    }
}
