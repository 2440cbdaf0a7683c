//! Text to tokens and back.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use tokenizers::Tokenizer;

use crate::Token;

/// Text that merges with nothing after it, and counts as punctuation.
const ANCHOR: &str = "\u{1}";
const MAX_REMEMBERED_PAIRS: usize = 1 << 20;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// Each token's text, which need not be whole characters. Special tokens have none.
    bytes: Vec<Vec<u8>>,
    /// The tokens that have text, in the order of that text. It serves as a trie.
    sorted: Vec<Token>,
    /// What the model expects before any text.
    opening: Vec<Token>,
    /// Whether the tokenizer puts a space before the text that it is given.
    adds_space: bool,
    pairs: Mutex<HashMap<(Token, Token), bool>>,
}

impl Vocabulary {
    /// From a `tokenizer.json` of the byte-level or the SentencePiece kind.
    pub fn read(path: &Path) -> Result<Self> {
        let damaged = |error| anyhow!("its tokenizer.json is damaged: {error}");
        let mut tokenizer = Tokenizer::from_file(path).map_err(damaged)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(damaged)?;
        // Source code that spells a special token is still only text.
        tokenizer.set_encode_special_tokens(true);

        let bytes = token_texts(&tokenizer)?;
        let mut sorted: Vec<Token> =
            (0..).zip(&bytes).filter(|(_, text)| !text.is_empty()).map(|it| it.0).collect();
        sorted.sort_unstable_by_key(|&token| (&bytes[token as usize], token));

        let probe = tokenizer.encode("a", true).map_err(damaged)?;
        let marks = probe.get_ids().iter().zip(probe.get_special_tokens_mask());
        let opening = marks.take_while(|(_, special)| **special == 1).map(|(&token, _)| token).collect();
        let mut vocabulary =
            Self { tokenizer, bytes, sorted, opening, adds_space: false, pairs: Mutex::default() };
        vocabulary.adds_space = vocabulary.decode(&vocabulary.tokenize("a")?) != "a";
        let spelled = vocabulary.decode(&vocabulary.encode(" (a.B != 1)")?);
        ensure!(spelled == " (a.B != 1)", "its tokenizer does not keep source code as it is");
        Ok(vocabulary)
    }

    /// One more than the highest token.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The tokens that begin every sequence; often none.
    pub fn opening(&self) -> &[Token] {
        &self.opening
    }

    /// The tokens that spell exactly `text`.
    pub fn encode(&self, text: &str) -> Result<Vec<Token>> {
        if !self.adds_space {
            return self.tokenize(text);
        }
        let anchor = self.tokenize(ANCHOR)?.len();
        Ok(self.tokenize(&format!("{ANCHOR}{text}"))?.into_iter().skip(anchor).collect())
    }

    pub fn decode(&self, tokens: &[Token]) -> String {
        let bytes: Vec<u8> = tokens.iter().flat_map(|&token| self.bytes(token)).copied().collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The spellings of the tokens that are no text.
    pub(crate) fn specials(&self) -> Vec<(String, Token)> {
        let added = self.tokenizer.get_added_tokens_decoder().into_iter();
        added.filter(|(_, it)| it.special).map(|(token, it)| (it.content, token)).collect()
    }

    /// As the tokenizer has it, perhaps with a space in front.
    pub(crate) fn tokenize(&self, text: &str) -> Result<Vec<Token>> {
        let encoding =
            self.tokenizer.encode_fast(text, false).map_err(|error| anyhow!("tokenizing: {error}"))?;
        Ok(encoding.get_ids().to_vec())
    }

    pub(crate) fn bytes(&self, token: Token) -> &[u8] {
        self.bytes.get(token as usize).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn trie(&self) -> Trie<'_> {
        Trie { vocabulary: self, tokens: &self.sorted, depth: 0 }
    }

    /// Whether the tokenizer spells this text with these tokens. If the text is not whole, and
    /// its end could be cut either way depending on what follows, the answer is yes.
    pub(crate) fn is_usual_spelling(&self, tokens: &[Token], is_whole: bool) -> Result<bool> {
        let text = self.decode(tokens);
        let is_open =
            text.ends_with(|last: char| last.is_whitespace() || last == char::REPLACEMENT_CHARACTER);
        Ok(is_open && !is_whole || self.encode(&text)? == tokens)
    }

    /// Whether the tokenizer would ever put `second` right after `first`, rather than cut their
    /// text elsewhere. Where that depends on more of the text, the answer is yes.
    pub(crate) fn may_follow(&self, first: Token, second: Token) -> bool {
        let mut pairs = self.pairs.lock().unwrap_or_else(PoisonError::into_inner);
        if pairs.len() >= MAX_REMEMBERED_PAIRS {
            pairs.clear();
        }
        *pairs.entry((first, second)).or_insert_with(|| self.stays_apart(first, second))
    }

    fn stays_apart(&self, first: Token, second: Token) -> bool {
        let (Ok(left), Ok(right)) = (str::from_utf8(self.bytes(first)), str::from_utf8(self.bytes(second)))
        else {
            return true;
        };
        let is_space = |text: &str| text.trim().is_empty();
        if is_space(right) && left.ends_with(char::is_whitespace) {
            return true;
        }
        let ends_with_pair =
            |text: String| self.encode(&text).map_or(true, |all| all.ends_with(&[first, second]));
        // Punctuation can take up the word after it, but not when it ends a longer run of punctuation.
        let may_end_a_run = left.len() == 1
            && left.starts_with(|char: char| char.is_ascii_punctuation())
            && right.starts_with(char::is_alphabetic);
        ends_with_pair(format!("{left}{right}"))
            || may_end_a_run && ends_with_pair(format!("{ANCHOR}{left}{right}"))
    }
}

/// The tokens whose text begins with the same `depth` bytes.
#[derive(Clone, Copy)]
pub(crate) struct Trie<'v> {
    vocabulary: &'v Vocabulary,
    tokens: &'v [Token],
    depth: usize,
}

impl<'v> Trie<'v> {
    pub fn child(self, byte: u8) -> Option<Self> {
        let next = |&token: &Token| self.vocabulary.bytes(token).get(self.depth).copied();
        let tokens = &self.tokens[self.tokens.partition_point(|token| next(token) < Some(byte))..];
        let tokens = &tokens[..tokens.partition_point(|token| next(token) == Some(byte))];
        (!tokens.is_empty()).then_some(Self { tokens, depth: self.depth + 1, ..self })
    }

    /// The tokens that end here.
    pub fn complete(self) -> &'v [Token] {
        let ends = |&&token: &&Token| self.vocabulary.bytes(token).len() == self.depth;
        &self.tokens[..self.tokens.iter().take_while(ends).count()]
    }

    pub fn has_children(self) -> bool {
        self.complete().len() < self.tokens.len()
    }
}

fn token_texts(tokenizer: &Tokenizer) -> Result<Vec<Vec<u8>>> {
    let is_byte_level = serde_json::to_string(&tokenizer.get_decoder())?.contains("\"ByteLevel\"");
    let spellings = tokenizer.get_vocab(true);
    let added = tokenizer.get_added_tokens_decoder();
    let size = spellings.values().max().map_or(0, |&highest| highest as usize + 1);
    ensure!(size <= 1 << 20, "its tokenizer has {size} tokens");
    let alphabet = byte_level_alphabet();
    let mut texts = vec![Vec::new(); size];
    for (spelling, token) in spellings {
        texts[token as usize] = match added.get(&token) {
            Some(added) if added.special => continue,
            Some(added) => added.content.replace('▁', " ").into_bytes(),
            None if is_byte_level => {
                let byte = |letter| alphabet.get(letter as usize).copied();
                spelling.chars().map(byte).collect::<Option<_>>().unwrap_or_default()
            }
            None => {
                let raw_byte =
                    spelling.strip_prefix("<0x").and_then(|rest| hex::decode(rest.strip_suffix('>')?).ok());
                raw_byte.unwrap_or_else(|| spelling.replace('▁', " ").into_bytes())
            }
        };
    }
    Ok(texts)
}

/// The byte that each code point stands for: printable ones for themselves, the rest from 256 on.
fn byte_level_alphabet() -> Vec<u8> {
    let is_printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff);
    (0..=255).chain((0..=255).filter(|byte| !is_printable(byte))).collect()
}
