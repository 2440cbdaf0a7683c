//! Transfers a fix inside a format, a date pattern or a regular expression.

use std::sync::LazyLock;

use aprd_syntax::StringValue;
use regex::Regex;

const MAX_ELEMENTS: usize = 6;
/// Calls that read their strings in the same way.
const DIALECTS: [&str; 4] = [
    "format formatted printf",
    "ofPattern SimpleDateFormat appendPattern",
    "compile matches split replaceAll replaceFirst",
    "DecimalFormat applyPattern",
];

/// A conversion, an escape, a count, a class of characters, or any one character.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)%[-+ ,(#$.0-9]*[a-zA-Z%]|\\.|\{[0-9,]+\}|\[[^\]]+\]|.").expect("a valid pattern")
});

/// Whether two calls, by their names, take the same kind of string.
pub(super) fn is_one_dialect(one: &str, other: &str) -> bool {
    DIALECTS.iter().any(|calls| [one, other].iter().all(|name| calls.split(' ').any(|call| call == *name)))
}

/// `literal` with the change from `old` to `new` at each place that has the changed elements.
pub(super) fn transferred(old: &str, new: &str, literal: &str) -> Vec<String> {
    let [Some(old), Some(new), Some(site)] = [old, new, literal].map(StringValue::of) else {
        return Vec::new();
    };
    let [old, new, own] = [&old, &new, &site].map(|value| elements(&value.text));
    let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let end =
        old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
    // Something new is known by the element before it, unless it goes at an end.
    let is_at_an_end = start == 0 || end == 0;
    let start = start - usize::from(start + end == old.len() && !is_at_an_end);
    let (from, to) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    if from.len().max(to.len()) > MAX_ELEMENTS || from.len() > own.len() {
        return Vec::new();
    }
    let places = match from {
        [] if start == 0 => 0..=0,
        [] => own.len()..=own.len(),
        _ => 0..=own.len() - from.len(),
    };
    let mut texts: Vec<String> = Vec::new();
    let mut everywhere = own.iter().map(|element| (*element).to_owned()).collect::<Vec<_>>();
    for at in places {
        let here = &own[at..at + from.len()];
        let Some(changed) = by_analogy(&from.concat(), &to.concat(), &here.concat()) else { continue };
        texts.push([own[..at].concat(), changed.clone(), own[at + from.len()..].concat()].concat());
        if from.len() == 1 {
            everywhere[at] = changed;
        }
    }
    texts.extend((from.len() == 1 && texts.len() > 1).then(|| everywhere.concat()));
    texts.iter().map(|text| site.rewritten(literal, text)).collect()
}

/// A run of one letter, such as `MM`, is one element.
fn elements(text: &str) -> Vec<&str> {
    let mut spans: Vec<std::ops::Range<usize>> = Vec::new();
    for found in ELEMENT.find_iter(text) {
        match spans.last_mut() {
            Some(last)
                if found
                    .as_str()
                    .chars()
                    .all(|it| it.is_alphabetic() && text[last.clone()].chars().all(|own| own == it)) =>
            {
                last.end = found.end();
            }
            _ => spans.push(found.range()),
        }
    }
    spans.into_iter().map(|span| &text[span]).collect()
}

/// The site may have another count than the pair, or a longer or shorter run of the letter.
fn by_analogy(from: &str, to: &str, here: &str) -> Option<String> {
    let letter = |text: &str| {
        text.chars().next().filter(|first| first.is_alphabetic() && text.chars().all(|it| it == *first))
    };
    let digits = |text: &str| text.matches(|it: char| it.is_ascii_digit()).collect::<String>();
    match (letter(from), letter(to)) {
        _ if from == here => Some(to.to_owned()),
        (Some(old), Some(new)) if letter(here) == Some(old) && from.len() == to.len() => {
            Some(here.replace(old, &new.to_string()))
        }
        _ if !digits(from).is_empty()
            && to.contains(&digits(from))
            && from.replace(&digits(from), &digits(here)) == here =>
        {
            Some(to.replacen(&digits(from), &digits(here), 1)).filter(|_| !digits(here).is_empty())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changed_element_is_changed_wherever_the_site_has_it() {
        for (old, new, site, wanted) in [
            (r#""YYYY-MM""#, r#""yyyy-MM""#, r#""d.M.YY""#, &[r#""d.M.yy""#][..]),
            (r#""A\\d{3}""#, r#""A\\d{3,}""#, r#""(\\w{12})""#, &[r#""(\\w{12,})""#]),
            (
                r#""%d min""#,
                r#""%02d min""#,
                r#""%d:%d""#,
                &[r#""%02d:%d""#, r#""%d:%02d""#, r#""%02d:%02d""#],
            ),
            (r#""a\\sb""#, r#""a\\s+b""#, r#""\\s,""#, &[r#""\\s+,""#]),
            (r#""MM""#, r#""mm""#, r#""%d""#, &[]),
        ] {
            assert_eq!(transferred(old, new, site), wanted);
        }
    }
}
