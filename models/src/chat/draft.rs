//! Guesses how a text goes on from where it has said the same before, since a rewritten method is mostly a copy.

use std::collections::HashMap;

use crate::Token;

/// On the CPU, each token adds about a tenth to a pass.
const LONGEST_DRAFT: usize = 24;
const LONGEST_MATCH: usize = 64;

pub struct Drafter<F> {
    spelling: F,
    /// Where the last draft came from. After an edit, the copy goes on near there.
    source: usize,
    /// A model often indents its copy differently. These are the blanks that it has written for others.
    blanks: HashMap<Token, Token>,
}

impl<'a, F: Fn(Token) -> &'a [u8]> Drafter<F> {
    pub fn new(spelling: F) -> Self {
        Self { spelling, source: 0, blanks: HashMap::new() }
    }

    /// What followed the longest earlier occurrence of the text's end, spacing aside. The longer that is, the more is risked.
    pub fn draft(&mut self, text: &[Token]) -> Vec<Token> {
        let spelling = &self.spelling;
        let bare = |token: Token| spelling(token).trim_ascii();
        let is_blank = |token: Token| bare(token).is_empty() && !matches!(spelling(token), b"" | b" ");
        let pairs = |end: usize| {
            let pairs = text[..end].iter().rev().zip(text.iter().rev()).take(LONGEST_MATCH);
            pairs.take_while(|&(&old, &new)| bare(old) == bare(new) && is_blank(old) == is_blank(new))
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
        // In a copy that is indented differently, a new blank would be wrong, and so all after it wasted.
        let is_restyled = self.blanks.iter().any(|(old, new)| old != new);
        let copy = |&token: &Token| {
            self.blanks.get(&token).copied().or((!is_restyled || !is_blank(token)).then_some(token))
        };
        text[end..].iter().take(LONGEST_DRAFT.min(2 * length - 1)).map_while(copy).collect()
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

    /// The passes that it takes to write `reply`, and the wrong tokens in them. A bar ends each token.
    fn cost(prompt: &str, reply: &str) -> (usize, usize) {
        let spellings: Vec<&str> = prompt.split('|').chain(reply.split('|')).collect();
        let token = |own: &&str| spellings.iter().position(|it| it == own).unwrap() as Token;
        let whole: Vec<Token> = spellings.iter().map(token).collect();
        let mut drafter = Drafter::new(|token| spellings[token as usize].as_bytes());
        let (mut written, mut passes, mut wasted) = (prompt.split('|').count(), 0, 0);
        while written < whole.len() {
            let mut draft = drafter.draft(&whole[..written]);
            draft.truncate(whole.len() - written - 1);
            let right = draft.iter().zip(&whole[written..]).take_while(|(guess, real)| guess == real).count();
            (written, passes, wasted) = (written + right + 1, passes + 1, wasted + draft.len() - right);
        }
        (passes, wasted)
    }

    #[test]
    fn a_copy_takes_few_passes_also_around_an_edit_and_with_other_indentation() {
        let line = |(indent, letters): (usize, &str)| {
            let letters: Vec<String> = letters.chars().map(String::from).collect();
            format!(" {}|\n{}", letters.join("|"), " ".repeat(indent))
        };
        let lines = [(2, "abcdefgh"), (2, "ijklmnop"), (4, "qrstuvwx"), (4, "yzABCDEF"), (2, "GHIJKLMN")];
        let method = lines.map(line).join("|");
        let prompt = format!("{method}|?");
        assert_eq!(cost(&prompt, "-|+|*|/"), (4, 0));
        assert_eq!(cost(&prompt, &method), (5, 0));
        assert_eq!(cost(&prompt, method.trim_start()), (5, 0));
        assert!(cost(&prompt, &method.replace('z', "+")).0 <= 9);
        let (passes, wasted) = cost(&prompt, &method.replace("  ", "\t"));
        assert!(passes <= 7 && wasted <= 12, "{passes} {wasted}");
    }

    #[test]
    fn only_a_long_repetition_counts_as_stuck() {
        let passage = |length: u32, times| (0..length).collect::<Vec<_>>().repeat(times);
        assert!(is_stuck(&passage(5, 30)) && is_stuck(&passage(200, 3)));
        assert!(!is_stuck(&passage(5, 10)) && !is_stuck(&passage(200, 2)) && !is_stuck(&[]));
    }
}
