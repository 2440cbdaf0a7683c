//! The text that a string literal or a text block stands for, and how to change it in place.

use std::ops::Range;

use crate::tokens::string_literal;

const BLOCK: &str = "\"\"\"";

pub struct StringValue {
    pub text: String,
    /// Where in the literal each byte of the text comes from, and where the text ends.
    offsets: Vec<usize>,
    /// What a line break is written as.
    line_break: String,
}

impl StringValue {
    /// `None` if it is no well-formed literal. A character literal counts too.
    pub fn of(literal: &str) -> Option<Self> {
        let mut value = Self { text: String::new(), offsets: Vec::new(), line_break: r"\n".to_owned() };
        if !literal.starts_with(BLOCK) {
            let quote = literal.get(..1).filter(|quote| "\"'".contains(quote))?;
            let end = 1 + literal[1..].strip_suffix(quote)?.len();
            value.decode(literal, 1..end)?;
            value.offsets.push(end);
            return Some(value);
        }
        let (start, end) = (literal.find('\n')? + 1, literal.strip_suffix(BLOCK)?.len());
        let lines: Vec<&str> = literal.get(start..end)?.split('\n').collect();
        let counted =
            lines.iter().enumerate().filter(|(at, it)| at + 1 == lines.len() || !it.trim().is_empty());
        let indentations =
            counted.map(|(_, line)| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
        let indentation = indentations.min_by_key(|it| it.len())?;
        value.line_break = format!("{}{indentation}", if literal.contains("\r\n") { "\r\n" } else { "\n" });
        let mut at = start;
        for (number, line) in lines.iter().enumerate() {
            let content = at + indentation.len().min(line.trim_end().len())..at + line.trim_end().len();
            let is_continued = value.decode(literal, content.clone())?;
            if number + 1 < lines.len() && !is_continued {
                value.push('\n', content.end);
            }
            at += line.len() + 1;
        }
        value.offsets.push(end);
        Some(value)
    }

    /// `literal` with as little changed as makes it stand for `text`.
    pub fn rewritten(&self, literal: &str, text: &str) -> String {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
        };
        let start = shared(&mut self.text.chars().zip(text.chars()));
        let end = shared(&mut self.text[start..].chars().rev().zip(text[start..].chars().rev()));
        let lines = text[start..text.len() - end].split('\n').map(|line| {
            let escaped = string_literal(line);
            escaped[1..escaped.len() - 1].to_owned()
        });
        let spliced = format!(
            "{}{}{}",
            &literal[..self.offsets[start]],
            lines.collect::<Vec<_>>().join(&self.line_break),
            &literal[self.offsets[self.text.len() - end]..]
        );
        // A text block drops the spaces at the ends of its lines.
        if Self::of(&spliced).is_some_and(|value| value.text == text) {
            spliced
        } else {
            string_literal(text)
        }
    }

    /// Returns whether it ends with a backslash, which joins the next line on.
    fn decode(&mut self, literal: &str, part: Range<usize>) -> Option<bool> {
        let mut at = part.start;
        while let Some(first) = literal.get(at..part.end)?.chars().next() {
            let rest = &literal[at + first.len_utf8()..part.end];
            let (character, length) = match rest.chars().next().filter(|_| first == '\\') {
                None if first == '\\' => return Some(true),
                None => (first, first.len_utf8()),
                Some('u') => (char::from_u32(u32::from_str_radix(rest.get(1..5)?, 16).ok()?)?, 6),
                Some('0'..='7') => {
                    let most = if rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
                    let digits = rest.chars().take(most).take_while(|digit| digit.is_digit(8)).count();
                    (char::from(u8::from_str_radix(&rest[..digits], 8).ok()?), 1 + digits)
                }
                Some(letter) => ("\n\t\r \u{8}\u{c}\"'\\".chars().nth("ntrsbf\"'\\".find(letter)?)?, 2),
            };
            self.push(character, at);
            at += length;
        }
        Some(false)
    }

    fn push(&mut self, character: char, offset: usize) {
        self.text.push(character);
        self.offsets.resize(self.text.len(), offset);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLIP: &str = "\"\"\"\r\n    Pay\\t1 \r\n\r\n      due \\\r\n    today\r\n    \"\"\"";

    #[test]
    fn escapes_and_a_text_blocks_indentation_are_read_as_javac_does() {
        assert_eq!(StringValue::of(r#""a\"\u00e9\101\s\\""#).unwrap().text, "a\"éA \\");
        assert_eq!(StringValue::of(SLIP).unwrap().text, "Pay\t1\n\n  due today\n");
    }

    #[test]
    fn only_the_part_that_differs_is_written_anew() {
        let rewritten = StringValue::of(SLIP).unwrap().rewritten(SLIP, "Pay\t1\n\n  due now\nin full\n");
        assert_eq!(rewritten, SLIP.replace("today", "now\r\n    in full"));
    }

    #[test]
    fn any_literal_can_be_made_to_stand_for_any_text() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text = || -> String {
                (0..random.usize(..8))
                    .map(|_| random.choice("a1é \n\t\"\\".chars().collect::<Vec<_>>()).unwrap())
                    .collect()
            };
            let (plain, wanted) = (string_literal(&text()), text());
            for literal in [&plain, SLIP] {
                let rewritten = StringValue::of(literal).unwrap().rewritten(literal, &wanted);
                assert_eq!(StringValue::of(&rewritten).unwrap().text, wanted, "{literal} to {rewritten}");
            }
        }
    }
}
