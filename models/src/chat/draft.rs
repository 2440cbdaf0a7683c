//! Guesses how a text goes on from where it has said the same before, since a rewritten method is mostly a copy.

use std::collections::HashMap;

use crate::Token;

/// On the CPU, a wrong token costs about a fifth of a pass.
const LONGEST_DRAFT: usize = 32;
const LONGEST_MATCH: usize = 64;

pub struct Drafter<F> {
    is_blank: F,
    /// Where the last draft came from. After an edit, the copy goes on near there.
    source: usize,
    /// A model often indents its copy differently. These are the blanks that it has written for others.
    blanks: HashMap<Token, Token>,
}

impl<F: Fn(Token) -> bool> Drafter<F> {
    pub fn new(is_blank: F) -> Self {
        Self { is_blank, source: 0, blanks: HashMap::new() }
    }

    /// What followed the longest earlier occurrence of the text's end. The longer that is, the more is risked.
    pub fn draft(&mut self, text: &[Token]) -> Vec<Token> {
        let is_blank = &self.is_blank;
        let pairs = |end: usize| {
            let pairs = text[..end].iter().rev().zip(text.iter().rev()).take(LONGEST_MATCH);
            pairs.take_while(|(old, new)| old == new || is_blank(**old) && is_blank(**new))
        };
        let distance =
            |end: usize| if end >= self.source { end - self.source } else { 4 * (self.source - end) };
        let best = (1..text.len()).map(|end| (pairs(end).count(), end));
        let Some((length @ 1.., end)) =
            best.max_by_key(|&(length, end)| (length, usize::MAX - distance(end)))
        else {
            return Vec::new();
        };
        if length > 2 {
            let blanks: Vec<_> = pairs(end).filter(|(old, _)| is_blank(**old)).collect();
            self.blanks.extend(blanks.into_iter().rev().map(|(&old, &new)| (old, new)));
            self.source = end;
        }
        let draft = text[end..].iter().take(LONGEST_DRAFT.min(length + 2));
        draft.map(|token| *self.blanks.get(token).unwrap_or(token)).collect()
    }
}

/// Whether it ends in one passage said over and over, which greedy decoding never gets out of.
pub fn is_stuck(reply: &[Token]) -> bool {
    const FEWEST_REPEATED: usize = 120;
    (1..=reply.len() / 3).any(|period| {
        let repeated =
            reply.iter().rev().zip(reply.iter().rev().skip(period)).take_while(|(new, old)| new == old);
        repeated.count() >= FEWEST_REPEATED.max(2 * period)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The passes that it takes to write `reply`, with each letter as a token and the digits as blanks.
    fn passes(prompt: &str, reply: &str) -> usize {
        let whole: Vec<Token> = prompt.chars().chain(reply.chars()).map(Token::from).collect();
        let mut drafter = Drafter::new(|token| (token as u8).is_ascii_digit());
        let (mut written, mut passes) = (prompt.len(), 0);
        while written < whole.len() {
            let draft = drafter.draft(&whole[..written]);
            written +=
                1 + draft.iter().zip(&whole[written..]).take_while(|(guess, real)| guess == real).count();
            passes += 1;
        }
        passes
    }

    #[test]
    fn a_copy_takes_few_passes_also_around_an_edit_and_with_other_indentation() {
        let method = "abcdefgh4ijklmnop4qrstuvwx4yzABCDEF4GHIJKLMN4OPQRSTUV";
        let prompt = format!("{method}??");
        assert_eq!(passes(&prompt, "-+*/"), 4);
        assert!(passes(&prompt, method) <= 6);
        assert!(passes(&prompt, &method.replace('4', "2")) <= 7);
        assert!(passes(&prompt, &method.replace('z', "+")) <= 10);
    }

    #[test]
    fn only_a_long_repetition_counts_as_stuck() {
        let passage = |length: u32, times| (0..length).collect::<Vec<_>>().repeat(times);
        assert!(is_stuck(&passage(5, 30)) && is_stuck(&passage(200, 3)));
        assert!(!is_stuck(&passage(5, 10)) && !is_stuck(&passage(200, 2)) && !is_stuck(&[]));
    }
}
