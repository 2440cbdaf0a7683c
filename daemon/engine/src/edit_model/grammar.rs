//! The edits that the model may write: old tokens from the line, and new ones from names in scope.

use std::collections::BTreeSet;

use aprd_models::Grammar;
use aprd_syntax::statement_edit::{AFTER, ARROW, BEFORE, DELETE, MAX_OLD_TOKENS, is_unique};
use aprd_syntax::{Pair, Statement, StatementEdit, is_name, is_name_part, token_spans, tokenize};
use serde::{Deserialize, Serialize};

/// Keywords, and the classes that need no import.
const EVERYWHERE: &str = "null true false this super new instanceof return throw if else while break continue \
    boolean byte char short int long float double Boolean Byte Character Short Integer Long Float Double Number \
    String StringBuilder CharSequence Object Math System Thread Class Exception RuntimeException Throwable \
    IllegalArgumentException IllegalStateException NullPointerException IndexOutOfBoundsException \
    UnsupportedOperationException NumberFormatException ArithmeticException";
/// Members of those classes, and of collections, that fixes often bring in.
const EVERYDAY_MEMBERS: &str = "class length size isEmpty equals equalsIgnoreCase hashCode toString clone trim get add \
    remove clear contains containsKey startsWith endsWith substring charAt indexOf lastIndexOf toLowerCase \
    toUpperCase compareTo compare min max abs round floor ceil floorMod valueOf close flush MIN_VALUE MAX_VALUE";
const MARKS: &str = "()[]{}<>=!&|+-*/%^~?:;,";

/// The identifiers that an edit may bring in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Names {
    pub plain: BTreeSet<String>,
    /// Those that may follow a dot.
    pub members: BTreeSet<String>,
}

impl Names {
    /// What some lines use, for want of a compiler's word on what is in scope.
    pub fn used_in(lines: &[Statement]) -> Self {
        let mut names = Self::default();
        for line in lines {
            names.add(line.tokens());
        }
        names
    }

    /// A past fix may call a method that this file never has.
    pub fn add_members_of(&mut self, past: &Pair) {
        let mut used = Self::default();
        used.add(tokenize(&past.fix).into_iter());
        self.members.extend(used.members);
    }

    /// Whether an edit from elsewhere names no variable that is unknown here.
    pub fn has_variables_of(&self, edit: &StatementEdit) -> bool {
        let (StatementEdit::Replace { new, .. } | StatementEdit::Before(new) | StatementEdit::After(new)) =
            edit
        else {
            return true;
        };
        let tokens = tokenize(new);
        let is_known = |name: &str| {
            self.plain.contains(name)
                || self.members.contains(name)
                || EVERYWHERE.split_whitespace().any(|token| token == name)
        };
        let is_variable = |at: &usize| {
            tokens[*at].starts_with(char::is_lowercase)
                && tokens.get(at + 1) != Some(&"(")
                && (*at == 0 || tokens[at - 1] != ".")
        };
        (0..tokens.len()).filter(is_variable).all(|at| is_known(tokens[at]))
    }

    fn add<'a>(&mut self, tokens: impl Iterator<Item = &'a str> + Clone) {
        for (before, name) in
            [""].into_iter().chain(tokens.clone()).zip(tokens).filter(|(_, token)| is_name(token))
        {
            if matches!(before, "." | "::") { &mut self.members } else { &mut self.plain }
                .insert(name.to_owned());
        }
    }
}

/// What came last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum State {
    Nothing,
    Arrow {
        after_dot: bool,
    },
    Mark,
    Dot,
    Word,
    Digit,
    /// Inside a string: a token of it, or anything else.
    Quoted {
        token: bool,
    },
}

pub(super) struct Edits<'a> {
    line: &'a str,
    names: &'a Names,
    /// A string is made of the tokens in the prompt.
    prose: BTreeSet<String>,
}

impl<'a> Edits<'a> {
    pub fn new(line: &'a str, names: &'a Names, prompt: &str) -> Self {
        let prose =
            prompt.split(|character: char| !character.is_alphabetic()).filter(|token| !token.is_empty());
        Self { line, names, prose: prose.map(str::to_owned).collect() }
    }

    fn openings(&self) -> Vec<(String, Option<State>)> {
        let (tokens, spans) = (tokenize(self.line), token_spans(self.line).collect::<Vec<_>>());
        let parts = (0..tokens.len()).flat_map(|start| {
            (start + 1..=tokens.len().min(start + MAX_OLD_TOKENS)).map(move |end| start..end)
        });
        let replacement = |part: std::ops::Range<usize>| {
            let old = &self.line[spans[part.start].start..spans[part.end - 1].end];
            let after_dot = part.start > 0 && matches!(tokens[part.start - 1], "." | "::");
            (format!(" {old}{ARROW}"), Some(State::Arrow { after_dot }))
        };
        let mut moves: Vec<_> =
            parts.filter(|part| is_unique(&tokens, part.clone())).map(replacement).collect();
        moves.push((AFTER.to_owned(), Some(State::Arrow { after_dot: false })));
        if !self.line.starts_with('}') {
            moves.push((BEFORE.to_owned(), Some(State::Arrow { after_dot: false })));
            moves.extend(self.line.ends_with(';').then(|| (format!("{DELETE}\n"), None)));
        }
        moves
    }

    fn members(&self, lead: &str) -> Vec<(String, Option<State>)> {
        let known = self.names.members.iter().map(String::as_str).chain(EVERYDAY_MEMBERS.split_whitespace());
        known.chain(names_in(self.line)).map(|name| (format!("{lead}{name}"), Some(State::Word))).collect()
    }

    fn operands(&self, lead: &str) -> Vec<(String, Option<State>)> {
        let known = self.names.plain.iter().map(String::as_str).chain(EVERYWHERE.split_whitespace());
        let names = known.chain(names_in(self.line)).map(|name| (name.to_owned(), State::Word));
        let digits = ('0'..='9').map(|digit| (digit.to_string(), State::Digit));
        let plain = (' '..='~').filter(|character| !"'\\".contains(*character)).map(String::from);
        let characters = plain.chain(escapes()).map(|inner| (format!("'{inner}'"), State::Word));
        let quote = ("\"".to_owned(), State::Quoted { token: false });
        let all = names.chain(digits).chain(characters).chain([quote]);
        all.map(|(text, state)| (format!("{lead}{text}"), Some(state))).collect()
    }

    fn quoted(&self, after_word: bool) -> Vec<(String, Option<State>)> {
        let marks =
            (' '..='~').filter(|character| !character.is_alphabetic() && !"\"\\".contains(*character));
        let marks =
            marks.map(String::from).chain(escapes()).map(|text| (text, State::Quoted { token: false }));
        let prose = self
            .prose
            .iter()
            .filter(|_| !after_word)
            .map(|token| (token.clone(), State::Quoted { token: true }));
        marks
            .chain(prose)
            .chain([("\"".to_owned(), State::Word)])
            .map(|(text, state)| (text, Some(state)))
            .collect()
    }
}

impl Grammar for Edits<'_> {
    type State = State;

    fn start(&self) -> State {
        State::Nothing
    }

    fn moves(&self, state: &State) -> Vec<(String, Option<State>)> {
        let end = vec![("\n".to_owned(), None)];
        match state {
            State::Nothing => self.openings(),
            State::Arrow { after_dot: true } => [self.members(" "), end].concat(),
            State::Arrow { after_dot: false } => [self.operands(" "), marks(" "), end].concat(),
            State::Dot => [self.members(""), end].concat(),
            State::Mark => [self.operands(""), self.operands(" "), marks(""), marks(" "), end].concat(),
            State::Word => [self.operands(" "), marks(""), marks(" "), end].concat(),
            State::Digit => {
                let more =
                    "0123456789.xABCDEFLabcdef_".chars().map(|next| (next.to_string(), Some(State::Digit)));
                [more.collect(), marks(""), marks(" "), end].concat()
            }
            State::Quoted { token } => self.quoted(*token),
        }
    }
}

fn marks(lead: &str) -> Vec<(String, Option<State>)> {
    let dots = [".", "::"].map(|dot| (format!("{lead}{dot}"), Some(State::Dot)));
    MARKS.chars().map(|mark| (format!("{lead}{mark}"), Some(State::Mark))).chain(dots).collect()
}

fn escapes() -> impl Iterator<Item = String> {
    "nrt0\\'\"".chars().map(|letter| format!("\\{letter}"))
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    tokenize(line).into_iter().filter(|token| is_name(token) && token.chars().all(is_name_part))
}

#[cfg(test)]
mod tests {
    use aprd_syntax::Statements;

    use super::*;

    fn accepts(grammar: &Edits, state: Option<State>, text: &str) -> bool {
        let Some(state) = state else { return text.is_empty() };
        let goes_on = |(piece, next): &(String, _)| {
            text.strip_prefix(piece).is_some_and(|rest| accepts(grammar, *next, rest))
        };
        grammar.moves(&state).iter().any(goes_on)
    }

    #[test]
    fn only_the_lines_own_words_are_replaced_and_only_by_names_in_scope() {
        let names = Names::used_in(&Statements::of("int limit = cart.total();").lines);
        let grammar = Edits::new("return items.size() + items.first();", &names, "FAILS: expected <none>");
        for (edit, is_allowed) in [
            (" + => * limit -\n", true),
            (" size => total\n", true),
            (" before: if (limit < 0x1F) { return \"none: \" + 'a'; }\n", true),
            (" size => limit\n", false),
            (" + => + unknown +\n", false),
            (" items => cart\n", false),
            (" - => +\n", false),
        ] {
            assert_eq!(accepts(&grammar, Some(grammar.start()), edit), is_allowed, "{edit}");
        }
    }
}
