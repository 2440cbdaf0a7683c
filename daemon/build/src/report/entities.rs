//! Character references, of which reports hold many that XML forbids.

use quick_xml::escape::resolve_xml_entity;

/// Unknown references stay as they are, and a surrogate pair becomes its character.
pub fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let rest = match piece.split_once(';').and_then(|(name, rest)| Some((code_of(name)?, rest))) {
            Some((code, rest)) => {
                match u16::try_from(code) {
                    Ok(unit) => units.push(unit),
                    Err(_) => units.extend(
                        char::from_u32(code)
                            .unwrap_or(char::REPLACEMENT_CHARACTER)
                            .encode_utf16(&mut [0; 2])
                            .iter(),
                    ),
                }
                rest
            }
            None => {
                units.push(u16::from(b'&'));
                piece
            }
        };
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units).replace('\0', "\u{FFFD}")
}

fn code_of(name: &str) -> Option<u32> {
    match name.strip_prefix('#') {
        Some(number) => match number.strip_prefix(['x', 'X']) {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16).ok(),
            None => number.parse().ok(),
        },
        None => resolve_xml_entity(name)?.chars().next().map(u32::from),
    }
}
