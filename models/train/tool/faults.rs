//! Puts slips into sound code, so that there are many more pairs than releases give.

use std::ops::Range;

use aprd_models::edits::{Code, Edit, Line, Pair, Question, changes, is_name, is_string};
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
    words: Vec<&'a str>,
    at: usize,
    text: &'a str,
    method: &'a [Line],
    file: &'a [Line],
}

/// Kinds that are listed twice are twice as common.
const KINDS: [fn(&Place, &mut Rng) -> Slip; 19] = [
    confuse, confuse, confuse, off_by_one, negate, number, variable, variable, sibling, sibling, arguments,
    clause, clause, cast, call, branch, string, statement, identity,
];

pub fn inject(sources: &[String], count: usize, seed: u64) -> Vec<(Question, Pair)> {
    let files = Vec::from_iter(sources.iter().map(|source| Code::of(source)));
    let lines =
        files.iter().enumerate().flat_map(|(file, code)| (0..code.lines.len()).map(move |line| (file, line)));
    let lines = Vec::from_iter(lines.filter(|&(file, line)| files[file].is_editable(line)));
    let mut random = Rng::with_seed(seed);
    let mut attempt = |kind: usize| {
        let (file, line) = *random.choice(&lines)?;
        let (code, source) = (&files[file], &sources[file]);
        let (method, own) = (&code.lines[code.member_around(line)], &code.lines[line]);
        let words = Vec::from_iter(own.words());
        let place =
            Place { at: random.usize(..words.len()), words, text: &own.text, method, file: &code.lines };
        let (old, new) = match KINDS.get(kind) {
            Some(slip) => {
                slip(&place, &mut random).map(|(part, new)| (own.span_of(&place.bytes(part)), new))?
            }
            None => (lost_guard(&code.lines[line..])?, String::new()),
        };
        let (start, end) = (method[0].span().start, method[method.len() - 1].span().end.max(old.end));
        let (old, new) = Edit::fitted(source, old, &new);
        let [faulty, sound] = [new.as_str(), &source[old.clone()]].map(|middle| {
            Some(Code::of(&format!(
                "class A {{ {}{middle}{} }} }}",
                source.get(start..old.start)?,
                source.get(old.end..end)?
            )))
        });
        let (faulty, sound) = (faulty?, sound?);
        let change =
            changes(&faulty, &sound).pop().filter(|change| change.is_alone && !is_logging(&own.text))?;
        Some((Question::about(&faulty, change.line), change.pair))
    };
    (0..count).filter_map(|number| (0..2000).find_map(|_| attempt(number % (KINDS.len() + 1)))).collect()
}

impl<'a> Place<'a> {
    fn word(&self, offset: isize) -> &'a str {
        self.at
            .checked_add_signed(offset)
            .and_then(|index| self.words.get(index))
            .copied()
            .unwrap_or_default()
    }

    fn bytes(&self, part: Range<usize>) -> Range<usize> {
        let start = |word: &str| word.as_ptr() as usize - self.text.as_ptr() as usize;
        start(self.words[part.start])..start(self.words[part.end - 1]) + self.words[part.end - 1].len()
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
            let word = Some(self.word(offset)).filter(|word| !word.is_empty())?;
            depth += step * (isize::from(matches!(word, "(" | "[")) - isize::from(matches!(word, ")" | "]")));
            if depth < 0 || depth == 0 && stops.contains(&word) {
                return self.at.checked_add_signed(offset);
            }
        }
        None
    }

    fn is_variable(&self) -> bool {
        let is_declared = is_name(self.word(-1)) && self.word(-1) != "return"
            || matches!(self.word(-1), ">" | "]") && self.word(1) == "=";
        self.word(0).starts_with(char::is_lowercase) && self.word(1) != "(" && !is_declared
    }
}

fn confuse(place: &Place, random: &mut Rng) -> Slip {
    let (group, word) = (random.choice(CONFUSED)?, place.word(0));
    let is_type_bracket =
        matches!(word, "<" | ">" | ">>" | ">>>") && !place.text.contains(&format!(" {word} "));
    let joins_strings = word == "+" && place.words.iter().any(|word| is_string(word));
    let declares = word == "=" && is_name(place.word(-2));
    let new = random.choice(group).filter(|new| **new != word && group.contains(&word))?;
    place.swap(*new).filter(|_| {
        !is_type_bracket
            && !joins_strings
            && !declares
            && (place.word(1) != "null" || *new == "!=" || *new == "==")
    })
}

fn off_by_one(place: &Place, random: &mut Rng) -> Slip {
    if matches!(place.word(0), "+" | "-")
        && place.word(1) == "1"
        && (is_name(place.word(-1)) || place.word(-1) == ")")
    {
        return Some((place.at..place.at + 2, String::new())).filter(|_| place.word(-1) != "return");
    }
    let counts = |word| {
        ["length", "size", "i", "index", "len", "end", "start", "pos", "count", "offset"].contains(&word)
    };
    let ends_count = counts(place.word(0)) || place.word(0) == ")" && counts(place.word(-2));
    let new = format!("{} {} 1", place.word(0), random.choice(["+", "-"])?);
    place
        .swap(new)
        .filter(|_| ends_count && matches!(place.word(1), ")" | ";" | "]" | ",") && random.u8(..5) == 0)
}

fn negate(place: &Place, _: &mut Rng) -> Slip {
    let starts_test = matches!(place.word(-1), "&&" | "||") || place.word(-2) == "if";
    let compares =
        place.words.iter().any(|word| matches!(*word, "==" | "!=" | "<" | ">" | "<=" | ">=" | "instanceof"));
    match place.word(0) {
        "!" => place.swap(""),
        word => place.swap(format!("!{word}")).filter(|_| is_name(word) && starts_test && !compares),
    }
}

fn number(place: &Place, random: &mut Rng) -> Slip {
    let value: u32 = place.word(0).parse().ok().filter(|value| *value <= 1024)?;
    let others = [value + 1, value.abs_diff(1), value.abs_diff(1), if value > 9 { value / 10 } else { 0 }];
    place.swap(random.choice(others).filter(|other| *other != value)?.to_string())
}

/// Another variable that is declared with the same type.
fn variable(place: &Place, random: &mut Rng) -> Slip {
    place.is_variable().then_some(())?;
    let fields = place.file.iter().filter(|line| line.text.starts_with("pr") && line.text.ends_with(';'));
    let declared = place.method.iter().chain(fields).flat_map(|line| line.words().zip(line.words().skip(1)));
    let is_type = |word: &str| {
        word.starts_with(char::is_uppercase) || NUMBER_TYPES.contains(&word) || word == "boolean"
    };
    let declared =
        Vec::from_iter(declared.filter(|(kind, name)| is_type(kind) && name.starts_with(char::is_lowercase)));
    let (own, _) = declared.iter().find(|(_, name)| *name == place.word(0))?;
    let others = Vec::from_iter(declared.iter().filter(|(kind, name)| kind == own && *name != place.word(0)));
    place.swap(random.choice(others)?.1)
}

/// A method or constant of the file whose name begins or ends alike.
fn sibling(place: &Place, random: &mut Rng) -> Slip {
    let (own, is_call) = (place.word(0), place.word(1) == "(");
    let is_constant = |word: &str| word.len() > 2 && is_name(word) && word == word.to_uppercase();
    (own.len() > 4 && own.is_ascii() && (is_constant(own) || is_call && own.starts_with(char::is_lowercase)))
        .then_some(())?;
    let all = place.file.iter().flat_map(|line| line.words().zip(line.words().skip(1)));
    let alike =
        |name: &str| name != own && (name.starts_with(&own[..4]) || name.ends_with(&own[own.len() - 4..]));
    let others =
        all.filter(|(name, next)| alike(name) && if is_call { *next == "(" } else { is_constant(name) });
    place.swap(random.choice(Vec::from_iter(others))?.0)
}

fn arguments(place: &Place, random: &mut Rng) -> Slip {
    (place.word(0) == ",").then_some(())?;
    let (start, end) = (place.reach(-1, &[","])? + 1, place.reach(1, &[","])?);
    match random.bool() && place.words[end] == ")" {
        true => Some((place.at..end, String::new())),
        false => Some((
            start..end,
            format!("{}, {}", place.text_of(place.at + 1..end)?, place.text_of(start..place.at)?),
        )),
    }
}

fn clause(place: &Place, random: &mut Rng) -> Slip {
    let stops = ["&&", "||", ";", "?", ",", "=", "return", "->"];
    matches!(place.word(0), "&&" | "||").then_some(())?;
    let part = if random.bool() {
        place.reach(-1, &stops)? + 1..place.at + 1
    } else {
        place.at..place.reach(1, &stops)?
    };
    Some((part, String::new()))
}

fn cast(place: &Place, _: &mut Rng) -> Slip {
    let is_cast =
        place.word(0) == "(" && ["long", "double", "float"].contains(&place.word(1)) && place.word(2) == ")";
    let is_mask = place.word(0) == "&" && place.word(1).eq_ignore_ascii_case("0xff");
    let is_term = matches!(place.word(0), "+" | "-" | "*")
        && is_name(place.word(1))
        && matches!(place.word(2), ")" | ";" | "," | "]");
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
    if place.word(-1) == "." && chained.contains(&place.word(0)) && place.word(2) == ")" {
        return Some((place.at - 1..place.at + 3, String::new()));
    }
    let wraps = place.word(-3) == "Math"
        || ["requireNonNull", "unmodifiableList", "copyOf"].contains(&place.word(-1));
    (place.word(0) == "(" && place.word(-2) == "." && wraps).then_some(())?;
    Some((
        place.at.checked_sub(3)?..place.reach(1, &[])? + 1,
        place.text_of(place.at + 1..place.reach(1, &[","])?)?,
    ))
}

/// Keeps the longer side of a `?:`.
fn branch(place: &Place, _: &mut Rng) -> Slip {
    let stops = [";", ",", "=", "return"];
    (place.word(0) == "?").then_some(())?;
    let (start, colon, end) =
        (place.reach(-1, &stops)? + 1, place.reach(1, &[":"])?, place.reach(1, &stops)?);
    let sides = [place.text_of(place.at + 1..colon)?, place.text_of(colon + 1..end)?];
    Some((start..end, sides.into_iter().max_by_key(String::len)?))
}

fn string(place: &Place, random: &mut Rng) -> Slip {
    let word = place.word(0);
    (is_string(word) && (3..24).contains(&word.len()) && word.is_ascii() && !word.contains('\\'))
        .then_some(())?;
    let at = random.usize(1..word.len() - 1);
    place.swap(format!("{}{}{}", &word[..at], random.choice(["", "", " ", ",", "-", "s"])?, &word[at + 1..]))
}

/// Loses a statement, or gains one from elsewhere in the method.
fn statement(place: &Place, random: &mut Rng) -> Slip {
    let is_action = |text: &str| {
        let mut words = text.split(' ');
        text.starts_with(char::is_lowercase)
            && text.ends_with(';')
            && text.len() < 50
            && words.nth(1).is_none_or(|second| !is_name(second))
            && !["return", "throw", "if", "for", "super", "this("]
                .iter()
                .any(|keyword| text.starts_with(keyword))
    };
    (place.at == 0 && is_action(place.text)).then_some(())?;
    let other = &random.choice(place.method)?.text;
    let new = if random.u8(..3) == 0 && is_action(other) {
        format!("{other} {}", place.text)
    } else {
        String::new()
    };
    Some((0..place.words.len(), new))
}

fn identity(place: &Place, _: &mut Rng) -> Slip {
    (place.word(0) == "(" && place.word(-1) == "equals" && place.word(-2) == ".").then_some(())?;
    let (end, is_negated) = (place.reach(1, &[])?, place.word(-4) == "!");
    let argument =
        place.text_of(place.at + 1..end).filter(|_| place.word(-3) != ")" && place.word(-3) != "Objects")?;
    let new = format!("{} {} {argument}", place.word(-3), if is_negated { "!=" } else { "==" });
    Some((place.at.checked_sub(3 + usize::from(is_negated))?..end + 1, new))
}

fn lost_guard(lines: &[Line]) -> Option<Range<usize>> {
    let [header, body, end, ..] = lines else { return None };
    let is_guard = header.text.starts_with("if (") && body.text.ends_with(';') && end.text == "}";
    is_guard.then(|| header.span().start..end.span().end)
}
