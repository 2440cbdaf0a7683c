//! Java's tokens. Any text has some, whether it parses or not.

use std::ops::Range;

const MAX_QUOTED: usize = 60;
/// Longer ones first.
const OPERATORS: [&str; 25] = [
    ">>>=", "<<=", ">>=", ">>>", "...", "->", "::", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>",
];

pub fn tokenize(text: &str) -> Vec<&str> {
    token_spans(text).map(|span| &text[span]).collect()
}

/// An identifier or a keyword.
pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| is_name_part(first) && !first.is_ascii_digit())
}

/// Whether the text is import declarations and nothing else.
pub fn is_import(text: &str) -> bool {
    let tokens = tokenize(text);
    !tokens.is_empty()
        && tokens.split_inclusive(|token| *token == ";").all(|statement| statement[0] == "import")
}

pub fn is_string(token: &str) -> bool {
    token.starts_with('"')
}

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Without white space and comments.
pub fn token_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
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

/// Code for a summary: short, and on one line.
pub fn quoted(code: &str) -> String {
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
    let code = code.trim_end_matches(['{', ' ', ';']);
    let cut = code.floor_char_boundary(MAX_QUOTED);
    format!("{}{}", &code[..cut], if cut < code.len() { "…" } else { "" })
}

pub fn string_literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => r"\n".to_owned(),
        '\r' => r"\r".to_owned(),
        _ if c.is_ascii_control() => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A name in lower case, with a space wherever a new part of it begins.
pub fn split_name(name: &str) -> String {
    let mut parts = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            parts.push(' ');
        }
        parts.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
        previous = letter;
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_and_operators_stay_whole_and_comments_go() {
        assert_eq!(
            tokenize("é>>>=1.5f/* ; */+'\\''// \"\n+\"a\\\"//\"+\"\"\"\n\"x\"\"\""),
            ["é", ">>>=", "1.5f", "+", "'\\''", "+", "\"a\\\"//\"", "+", "\"\"\"\n\"x\"\"\""]
        );
    }
}
