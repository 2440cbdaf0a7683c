//! Java's tokens, called words here to tell them from the model's. Any text has some.

use std::ops::Range;

/// Longer ones first.
const OPERATORS: [&str; 25] = [
    ">>>=", "<<=", ">>=", ">>>", "...", "->", "::", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>",
];

pub fn words(text: &str) -> Vec<&str> {
    spans(text).map(|span| &text[span]).collect()
}

/// An identifier or a keyword.
pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| is_name_part(first) && !first.is_ascii_digit())
}

pub fn is_string(word: &str) -> bool {
    word.starts_with('"')
}

pub(super) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Without white space and comments.
pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at = text.len() - text[at..].trim_start().len();
            let rest = &text[at..];
            let up_to = |end: &str| rest[2..].find(end).map_or(rest.len(), |found| 2 + found + end.len());
            match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => at += up_to("\n"),
                [b'/', b'*', ..] => at += up_to("*/"),
                _ => {
                    let start = at;
                    at += first_length(rest);
                    return Some(start..at);
                }
            }
        }
    })
}

fn first_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'"', b'"', b'"', ..] => quoted_length(text, &text[..3]),
        [b'"' | b'\'', ..] => quoted_length(text, &text[..1]),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            text.find(|next| !is_name_part(next) && next != '.').unwrap_or(text.len())
        }
        _ if is_name(text) => text.find(|next| !is_name_part(next)).unwrap_or(text.len()),
        _ => match OPERATORS.iter().find(|operator| text.starts_with(**operator)) {
            Some(operator) => operator.len(),
            None => text.ceil_char_boundary(1),
        },
    }
}

/// A string that is never closed ends with its line.
fn quoted_length(text: &str, quote: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if quote.len() == 1 => return at,
            _ if bytes[at..].starts_with(quote.as_bytes()) => return at + quote.len(),
            _ => at += 1,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_and_operators_stay_whole_and_comments_go() {
        assert_eq!(
            words("é>>>=1.5f/* ; */+'\\''// \"\n+\"a\\\"//\"+\"\"\"\n\"x\"\"\""),
            ["é", ">>>=", "1.5f", "+", "'\\''", "+", "\"a\\\"//\"", "+", "\"\"\"\n\"x\"\"\""]
        );
    }
}
