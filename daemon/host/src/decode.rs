//! Bytes as text, however an editor saved them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector takes its hint as a country. The manual promises Latin-1, so it gets a western one.
const HINT: &[u8] = b"fr";

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(HINT), Utf8Detection::Allow).decode(bytes).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_foreign_word_reads_alike_in_every_documented_encoding() {
        for word in "café größe ñandú São Ångström Þórður ¿qué? £5 µs «x» crème où Øre ½ © è ì".split(' ')
        {
            let text = format!("never_patch = [\"{word}/**\"]\r\n");
            let marked = format!("\u{feff}{text}");
            let saved: [Vec<u8>; 5] = [
                text.clone().into(),
                text.chars().map(|letter| letter as u8).collect(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.clone().into(),
            ];
            for bytes in saved {
                assert_eq!(decode(&bytes), text);
            }
        }
    }
}
