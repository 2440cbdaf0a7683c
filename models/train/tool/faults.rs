//! Puts slips into sound code, so that there are many more pairs than releases give.

use std::ops::Range;

use aprd_engine::edit_model::EditPrompt;
use aprd_syntax::{Pair, Statement, StatementEdit, Statements, is_name, is_string, mine_pairs};
use fastrand::Rng;

use crate::mine::is_logging;

const CONFUSED: [&[&str]; 23] = [
    &["<", "<=", ">", ">="],
    &["<", "<="],
    &[">", ">="],
    &["==", "!="],
    &["==", ">=", "<=", ">"],
    &["&&", "||"],
    &["+", "-", "*", "/", "%"],
    &["+", "-"],
    &["+=", "-=", "="],
    &["|=", "&=", "="],
    &["++", "--"],
    &["&", "|", "^"],
    &[">>", ">>>", "<<"],
    &["true", "false"],
    &["break", "continue"],
    &["long", "int"],
    &["min", "max"],
    &["floor", "ceil", "round"],
    &["indexOf", "lastIndexOf"],
    &["startsWith", "endsWith", "contains", "equals", "equalsIgnoreCase"],
    &["toLowerCase", "toUpperCase"],
    &["MIN_VALUE", "MAX_VALUE"],
    &[
        "IllegalArgumentException",
        "IllegalStateException",
        "NullPointerException",
        "RuntimeException",
        "IndexOutOfBoundsException",
    ],
];
const NUMBER_TYPES: [&str; 6] = ["int", "long", "double", "float", "char", "byte"];

/// The words to replace, and their new text.
type Slip = Option<(Range<usize>, String)>;

/// One word of a line, in its method and file.
struct Place<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    text: &'a str,
    method: &'a [Statement],
    file: &'a [Statement],
}

/// Kinds that are listed twice are twice as common.
const KINDS: [fn(&Place, &mut Rng) -> Slip; 19] = [
    confuse, confuse, confuse, off_by_one, negate, number, variable, variable, sibling, sibling, arguments,
    clause, clause, cast, call, branch, string, statement, identity,
];

pub fn inject(sources: &[String], count: usize, seed: u64) -> Vec<(EditPrompt, Pair)> {
    let files: Vec<_> = sources.iter().map(|source| Statements::of(source)).collect();
    let lines =
        files.iter().enumerate().flat_map(|(file, code)| (0..code.lines.len()).map(move |line| (file, line)));
    let lines: Vec<_> = lines.filter(|&(file, line)| files[file].is_editable(line)).collect();
    let mut random = Rng::with_seed(seed);
    let mut attempt = |kind: usize| {
        let (file, line) = *random.choice(&lines)?;
        let (code, source) = (&files[file], &sources[file]);
        let (method, own) = (&code.lines[code.member_around(line)], &code.lines[line]);
        let tokens: Vec<_> = own.tokens().collect();
        let place =
            Place { at: random.usize(..tokens.len()), tokens, text: &own.text, method, file: &code.lines };
        let (old, new) = match KINDS.get(kind) {
            Some(slip) => {
                slip(&place, &mut random).map(|(part, new)| (own.span_of(&place.bytes(part)), new))?
            }
            None => (lost_guard(&code.lines[line..])?, String::new()),
        };
        let (start, end) = (method[0].span().start, method[method.len() - 1].span().end.max(old.end));
        let (old, new) = StatementEdit::fitted(source, old, &new);
        let [faulty, sound] = [new.as_str(), &source[old.clone()]].map(|middle| {
            Some(Statements::of(&format!(
                "class A {{ {}{middle}{} }} }}",
                source.get(start..old.start)?,
                source.get(old.end..end)?
            )))
        });
        let (faulty, sound) = (faulty?, sound?);
        let change =
            mine_pairs(&faulty, &sound).pop().filter(|change| change.is_alone && !is_logging(&own.text))?;
        Some((EditPrompt::about(&faulty, change.line), change.pair))
    };
    (0..count).filter_map(|number| (0..2000).find_map(|_| attempt(number % (KINDS.len() + 1)))).collect()
}

impl<'a> Place<'a> {
    fn token(&self, offset: isize) -> &'a str {
        self.at
            .checked_add_signed(offset)
            .and_then(|index| self.tokens.get(index))
            .copied()
            .unwrap_or_default()
    }

    fn bytes(&self, part: Range<usize>) -> Range<usize> {
        let start = |token: &str| token.as_ptr() as usize - self.text.as_ptr() as usize;
        start(self.tokens[part.start])..start(self.tokens[part.end - 1]) + self.tokens[part.end - 1].len()
    }

    fn text_of(&self, part: Range<usize>) -> Option<String> {
        (!part.is_empty()).then(|| self.text[self.bytes(part)].to_owned())
    }

    fn swap(&self, new: impl Into<String>) -> Slip {
        Some((self.at..self.at + 1, new.into()))
    }

    /// From this word, the way to one of `stops` or to the bracket around them all, forwards or backwards.
    fn reach(&self, step: isize, stops: &[&str]) -> Option<usize> {
        let mut depth = 0;
        for offset in (1..).map(|distance| distance * step) {
            let token = Some(self.token(offset)).filter(|token| !token.is_empty())?;
            depth +=
                step * (isize::from(matches!(token, "(" | "[")) - isize::from(matches!(token, ")" | "]")));
            if depth < 0 || depth == 0 && stops.contains(&token) {
                return self.at.checked_add_signed(offset);
            }
        }
        None
    }

    fn is_variable(&self) -> bool {
        let is_declared = is_name(self.token(-1)) && self.token(-1) != "return"
            || matches!(self.token(-1), ">" | "]") && self.token(1) == "=";
        self.token(0).starts_with(char::is_lowercase) && self.token(1) != "(" && !is_declared
    }
}

fn confuse(place: &Place, random: &mut Rng) -> Slip {
    let (group, token) = (random.choice(CONFUSED)?, place.token(0));
    let is_type_bracket =
        matches!(token, "<" | ">" | ">>" | ">>>") && !place.text.contains(&format!(" {token} "));
    let joins_strings = token == "+" && place.tokens.iter().any(|token| is_string(token));
    let declares = token == "=" && is_name(place.token(-2));
    let new = random.choice(group).filter(|new| **new != token && group.contains(&token))?;
    place.swap(*new).filter(|_| {
        !is_type_bracket
            && !joins_strings
            && !declares
            && (place.token(1) != "null" || *new == "!=" || *new == "==")
    })
}

fn off_by_one(place: &Place, random: &mut Rng) -> Slip {
    if matches!(place.token(0), "+" | "-")
        && place.token(1) == "1"
        && (is_name(place.token(-1)) || place.token(-1) == ")")
    {
        return Some((place.at..place.at + 2, String::new())).filter(|_| place.token(-1) != "return");
    }
    let counts = |token| {
        ["length", "size", "i", "index", "len", "end", "start", "pos", "count", "offset"].contains(&token)
    };
    let ends_count = counts(place.token(0)) || place.token(0) == ")" && counts(place.token(-2));
    let new = format!("{} {} 1", place.token(0), random.choice(["+", "-"])?);
    place
        .swap(new)
        .filter(|_| ends_count && matches!(place.token(1), ")" | ";" | "]" | ",") && random.u8(..5) == 0)
}

fn negate(place: &Place, _: &mut Rng) -> Slip {
    let starts_test = matches!(place.token(-1), "&&" | "||") || place.token(-2) == "if";
    let compares = place
        .tokens
        .iter()
        .any(|token| matches!(*token, "==" | "!=" | "<" | ">" | "<=" | ">=" | "instanceof"));
    match place.token(0) {
        "!" => place.swap(""),
        token => place.swap(format!("!{token}")).filter(|_| is_name(token) && starts_test && !compares),
    }
}

fn number(place: &Place, random: &mut Rng) -> Slip {
    let value: u32 = place.token(0).parse().ok().filter(|value| *value <= 1024)?;
    let others = [value + 1, value.abs_diff(1), value.abs_diff(1), if value > 9 { value / 10 } else { 0 }];
    place.swap(random.choice(others).filter(|other| *other != value)?.to_string())
}

/// Another variable that is declared with the same type.
fn variable(place: &Place, random: &mut Rng) -> Slip {
    if !place.is_variable() {
        return None;
    }
    let fields = place.file.iter().filter(|line| line.text.starts_with("pr") && line.text.ends_with(';'));
    let declared =
        place.method.iter().chain(fields).flat_map(|line| line.tokens().zip(line.tokens().skip(1)));
    let is_type = |token: &str| {
        token.starts_with(char::is_uppercase) || NUMBER_TYPES.contains(&token) || token == "boolean"
    };
    let declared: Vec<_> =
        declared.filter(|(kind, name)| is_type(kind) && name.starts_with(char::is_lowercase)).collect();
    let (own, _) = declared.iter().find(|(_, name)| *name == place.token(0))?;
    let others: Vec<_> =
        declared.iter().filter(|(kind, name)| kind == own && *name != place.token(0)).collect();
    place.swap(random.choice(others)?.1)
}

/// A method or constant of the file whose name begins or ends alike.
fn sibling(place: &Place, random: &mut Rng) -> Slip {
    let (own, is_call) = (place.token(0), place.token(1) == "(");
    let is_constant = |token: &str| token.len() > 2 && is_name(token) && token == token.to_uppercase();
    if own.len() <= 4
        || !own.is_ascii()
        || !(is_constant(own) || is_call && own.starts_with(char::is_lowercase))
    {
        return None;
    }
    let all = place.file.iter().flat_map(|line| line.tokens().zip(line.tokens().skip(1)));
    let alike =
        |name: &str| name != own && (name.starts_with(&own[..4]) || name.ends_with(&own[own.len() - 4..]));
    let others =
        all.filter(|(name, next)| alike(name) && if is_call { *next == "(" } else { is_constant(name) });
    place.swap(random.choice(others.collect::<Vec<_>>())?.0)
}

fn arguments(place: &Place, random: &mut Rng) -> Slip {
    if place.token(0) != "," {
        return None;
    }
    let (start, end) = (place.reach(-1, &[","])? + 1, place.reach(1, &[","])?);
    if random.bool() && place.tokens[end] == ")" {
        Some((place.at..end, String::new()))
    } else {
        Some((
            start..end,
            format!("{}, {}", place.text_of(place.at + 1..end)?, place.text_of(start..place.at)?),
        ))
    }
}

fn clause(place: &Place, random: &mut Rng) -> Slip {
    let stops = ["&&", "||", ";", "?", ",", "=", "return", "->"];
    if !matches!(place.token(0), "&&" | "||") {
        return None;
    }
    let part = if random.bool() {
        place.reach(-1, &stops)? + 1..place.at + 1
    } else {
        place.at..place.reach(1, &stops)?
    };
    Some((part, String::new()))
}

fn cast(place: &Place, _: &mut Rng) -> Slip {
    let is_cast = place.token(0) == "("
        && ["long", "double", "float"].contains(&place.token(1))
        && place.token(2) == ")";
    let is_mask = place.token(0) == "&" && place.token(1).eq_ignore_ascii_case("0xff");
    let is_term = matches!(place.token(0), "+" | "-" | "*")
        && is_name(place.token(1))
        && matches!(place.token(2), ")" | ";" | "," | "]");
    let length = if is_cast { 3 } else { 2 };
    (is_cast || is_mask || is_term && !place.text.contains('"'))
        .then(|| (place.at..place.at + length, String::new()))
}

/// Loses a call that gives back the type which it takes.
fn call(place: &Place, _: &mut Rng) -> Slip {
    let chained = [
        "trim",
        "clone",
        "toLowerCase",
        "toUpperCase",
        "negate",
        "abs",
        "copy",
        "normalize",
        "flip",
        "reverse",
    ];
    if place.token(-1) == "." && chained.contains(&place.token(0)) && place.token(2) == ")" {
        return Some((place.at - 1..place.at + 3, String::new()));
    }
    let wraps = place.token(-3) == "Math"
        || ["requireNonNull", "unmodifiableList", "copyOf"].contains(&place.token(-1));
    if place.token(0) != "(" || place.token(-2) != "." || !wraps {
        return None;
    }
    Some((
        place.at.checked_sub(3)?..place.reach(1, &[])? + 1,
        place.text_of(place.at + 1..place.reach(1, &[","])?)?,
    ))
}

/// Keeps the longer side of a `?:`.
fn branch(place: &Place, _: &mut Rng) -> Slip {
    let stops = [";", ",", "=", "return"];
    if place.token(0) != "?" {
        return None;
    }
    let (start, colon, end) =
        (place.reach(-1, &stops)? + 1, place.reach(1, &[":"])?, place.reach(1, &stops)?);
    let sides = [place.text_of(place.at + 1..colon)?, place.text_of(colon + 1..end)?];
    Some((start..end, sides.into_iter().max_by_key(String::len)?))
}

fn string(place: &Place, random: &mut Rng) -> Slip {
    let token = place.token(0);
    if !is_string(token) || !(3..24).contains(&token.len()) || !token.is_ascii() || token.contains('\\') {
        return None;
    }
    let at = random.usize(1..token.len() - 1);
    place.swap(format!(
        "{}{}{}",
        &token[..at],
        random.choice(["", "", " ", ",", "-", "s"])?,
        &token[at + 1..]
    ))
}

/// Loses a statement, or gains one from elsewhere in the method.
fn statement(place: &Place, random: &mut Rng) -> Slip {
    let is_action = |text: &str| {
        let mut tokens = text.split(' ');
        text.starts_with(char::is_lowercase)
            && text.ends_with(';')
            && text.len() < 50
            && tokens.nth(1).is_none_or(|second| !is_name(second))
            && !["return", "throw", "if", "for", "super", "this("]
                .iter()
                .any(|keyword| text.starts_with(keyword))
    };
    if place.at != 0 || !is_action(place.text) {
        return None;
    }
    let other = &random.choice(place.method)?.text;
    let new = if random.u8(..3) == 0 && is_action(other) {
        format!("{other} {}", place.text)
    } else {
        String::new()
    };
    Some((0..place.tokens.len(), new))
}

fn identity(place: &Place, _: &mut Rng) -> Slip {
    if place.token(0) != "(" || place.token(-1) != "equals" || place.token(-2) != "." {
        return None;
    }
    let (end, is_negated) = (place.reach(1, &[])?, place.token(-4) == "!");
    let argument = place
        .text_of(place.at + 1..end)
        .filter(|_| place.token(-3) != ")" && place.token(-3) != "Objects")?;
    let new = format!("{} {} {argument}", place.token(-3), if is_negated { "!=" } else { "==" });
    Some((place.at.checked_sub(3 + usize::from(is_negated))?..end + 1, new))
}

fn lost_guard(lines: &[Statement]) -> Option<Range<usize>> {
    let [header, body, end, ..] = lines else { return None };
    let is_guard = header.text.starts_with("if (") && body.text.ends_with(';') && end.text == "}";
    is_guard.then(|| header.span().start..end.span().end)
}
