//! Rewrites the literals of an expected value so that it becomes the actual one.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aprd_syntax::{SourceFile, StringValue, TextEdit, apply_edits};
use regex::Regex;
use tree_sitter::Node;

use crate::mismatch::{Mismatch, elements};

/// A comma in a list of strings may be in a string or between two, so several readings are tried.
const READINGS: usize = 3;
const BEAM: usize = 24;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\B-)?[0-9]+(?:\.[0-9]+)?(?:E-?[0-9]+)?").expect("a valid pattern"));
static DURATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:PT)?(?:(-?[0-9]+)H)?(?:(-?[0-9]+)M)?(?:(-?[0-9.]+)S)?$").expect("a valid pattern")
});

/// A literal, a constant's name or a cell of a table.
#[derive(Clone)]
pub(super) struct Leaf {
    pub span: Range<usize>,
    source: String,
    value: String,
    kind: LeafKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LeafKind {
    Text,
    Number,
    Constant,
    Cell,
}

/// An expression in a list of them.
pub(super) struct Item {
    pub span: Range<usize>,
    pub leaves: Vec<Leaf>,
}

pub(super) struct Expectation {
    pub file: Arc<SourceFile>,
    /// Its expressions, and then each list of arguments or elements inside them.
    lists: Vec<Vec<Item>>,
    /// It is only a part of the value.
    pub is_partial: bool,
}

impl Leaf {
    pub fn of(file: &SourceFile, node: Node<'_>) -> Option<Self> {
        let source = file.text_of(node);
        let is_negative = node
            .parent()
            .is_some_and(|it| it.kind() == "unary_expression" && file.text_of(it).starts_with('-'));
        let (node, value, kind) = match node.kind() {
            "string_literal" | "character_literal" => (node, StringValue::of(source)?.text, LeafKind::Text),
            "decimal_integer_literal" | "decimal_floating_point_literal" => {
                let signed = if is_negative { node.parent()? } else { node };
                let digits =
                    file.text_of(signed).trim_end_matches(char::is_alphabetic).replace(['_', ' '], "");
                (signed, digits, LeafKind::Number)
            }
            "identifier" if !source.contains(char::is_lowercase) => {
                (node, source.to_owned(), LeafKind::Constant)
            }
            _ => return None,
        };
        Some(Self { span: node.byte_range(), source: file.text_of(node).to_owned(), value, kind })
    }

    /// The cells in one column of a `@CsvSource`'s row or text block.
    pub fn cells(file: &SourceFile, rows: Node<'_>, column: usize) -> Vec<Self> {
        let cell = |row: &str| {
            let mut is_quoted = false;
            let mut cells = row.split(|character| {
                is_quoted ^= character == '\'';
                !is_quoted && matches!(character, ',' | '|' | ';')
            });
            let text = cells.nth(column)?.trim().trim_matches('\'');
            let start = text.as_ptr() as usize - file.text.as_ptr() as usize;
            let (source, value) = (text.to_owned(), text.to_owned());
            Some(Self { span: start..start + text.len(), source, value, kind: LeafKind::Cell })
        };
        file.text_of(rows).trim_matches('"').lines().filter_map(cell).collect()
    }

    /// Where it shows in a value's text.
    fn places(&self, text: &str) -> Vec<Range<usize>> {
        if self.value == text {
            return std::iter::once(0..text.len()).collect();
        }
        let number = self.value.parse::<f64>().ok();
        let equal = NUMBER.find_iter(text).filter(|found| found.as_str().parse().ok() == number);
        let mut places: Vec<_> = equal.map(|found| found.range()).collect();
        if places.is_empty() && (number.is_none() || self.kind == LeafKind::Text) && !self.value.is_empty() {
            places.extend(text.match_indices(&self.value).map(|(at, found)| at..at + found.len()));
        }
        places
    }

    /// `None` if it cannot stand for `value`.
    fn becoming(&self, value: &str) -> Option<TextEdit> {
        let text = match self.kind {
            LeafKind::Text if self.source.starts_with('\'') && value.chars().count() != 1 => return None,
            LeafKind::Text => StringValue::of(&self.source)?.rewritten(&self.source, value),
            LeafKind::Number => self.number(value)?,
            LeafKind::Constant => {
                let is_name = aprd_syntax::is_name(value) && value.chars().all(aprd_syntax::is_name_part);
                is_name.then(|| value.to_owned())?
            }
            LeafKind::Cell => (!value.contains(['"', '\\', '\n', '\''])).then(|| value.to_owned())?,
        };
        Some(TextEdit { range: self.span.clone(), text })
    }

    /// With the old literal's suffix and grouping.
    fn number(&self, value: &str) -> Option<String> {
        let suffix = &self.source[self.source.trim_end_matches(char::is_alphabetic).len()..];
        let number = value.parse::<f64>().ok().filter(|number| number.is_finite())?;
        let whole = value.parse::<i64>().ok().or((number.fract() == 0.0).then_some(number as i64));
        let Some(whole) = whole.filter(|_| !self.value.contains('.')) else {
            return Some(format!("{value}{}{suffix}", if value.contains(['.', 'E']) { "" } else { ".0" }));
        };
        let mut digits = whole.unsigned_abs().to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3).filter(|_| self.source.contains('_')) {
            digits.insert(at, '_');
        }
        Some(format!("{}{digits}{suffix}", if whole < 0 { "-" } else { "" }))
    }

    fn decimals(&self) -> usize {
        self.value.split_once('.').map_or(0, |(_, fraction)| fraction.len())
    }
}

impl Expectation {
    pub fn new(file: &Arc<SourceFile>, lists: Vec<Vec<Item>>) -> Self {
        Self { file: Arc::clone(file), lists, is_partial: false }
    }

    /// Ways to make it expect the actual value, likeliest first. Only a run tells which is right.
    pub fn updates(&self, Mismatch { expected, actual }: &Mismatch) -> Vec<Vec<TextEdit>> {
        let leaves: Vec<Leaf> = self.lists[0].iter().flat_map(|item| item.leaves.clone()).collect();
        if self.is_partial
            && leaves.iter().any(|leaf| leaf.kind == LeafKind::Text)
            && expected.len() < actual.len()
        {
            return leaves.iter().filter_map(|leaf| Some(vec![with_new_numbers(leaf, actual)?])).collect();
        }
        let relisted = |may_adapt| {
            self.lists.iter().filter_map(move |list| self.relisted(list, expected, actual, may_adapt))
        };
        let alone =
            leaves.iter().filter(|leaf| leaves.len() > 1 || leaf.value != *expected).flat_map(|leaf| {
                let within = leaf.value.contains(expected.as_str())
                    && leaf.kind == LeafKind::Text
                    && !expected.is_empty();
                let edited =
                    within.then(|| leaf.becoming(&leaf.value.replacen(expected, actual, 1))).flatten();
                in_place(std::slice::from_ref(leaf), expected, actual)
                    .into_iter()
                    .chain(edited.map(|edit| vec![edit]))
            });
        let mut updates = Vec::new();
        let all = (relisted(false).filter(|_| !self.is_partial))
            .chain(rounded(&leaves, expected, actual))
            .chain(in_place(&leaves, expected, actual))
            .chain(relisted(true).filter(|_| !self.is_partial))
            .chain(alone);
        for update in all {
            if !update.is_empty() && !updates.contains(&update) {
                updates.push(update);
            }
        }
        updates
    }

    /// The same for a quantity that is written in one unit and shown in another, such as cents or a `Duration`.
    pub fn rescalings(&self, Mismatch { expected, actual }: &Mismatch) -> Vec<Vec<TextEdit>> {
        let leaves: Vec<&Leaf> = self.lists[0].iter().flat_map(|item| &item.leaves).collect();
        let is_as_written = leaves.len() == 1 && expected.parse::<f64>().is_ok();
        let scaled = |leaf: &&Leaf| {
            let number = leaf.value.parse::<f64>().ok()? * quantity(actual)? / quantity(expected)?;
            let text = number.is_finite().then(|| format!("{number:.0$}", leaf.decimals()))?;
            Some(vec![leaf.becoming(&text)?])
        };
        leaves.iter().filter(|_| !is_as_written).filter_map(scaled).collect()
    }

    /// The list with the actual elements: its own items where they fit, and else a neighbour with other literals.
    fn relisted(
        &self,
        list: &[Item],
        expected: &str,
        actual: &str,
        may_adapt: bool,
    ) -> Option<Vec<TextEdit>> {
        let (old, new, text) = (elements(expected)?, elements(actual)?, &self.file.text);
        let (first, last) = (list.first()?, list.last().filter(|_| old.len() == list.len())?);
        let written = |(index, element): (usize, &&str)| {
            if let Some(same) = old.iter().position(|known| known == element) {
                return Some(text[list[same].span.clone()].to_owned());
            }
            let model = index.min(list.len() - 1);
            let Item { span, leaves } = list.get(model).filter(|_| may_adapt)?;
            let mut edits = in_place(leaves, old[model], element).into_iter().next()?;
            for edit in &mut edits {
                edit.range = edit.range.start - span.start..edit.range.end - span.start;
            }
            Some(apply_edits(&text[span.clone()], &edits))
        };
        let between = list.get(1).map(|second| &text[first.span.end..second.span.start]);
        let separator = between.filter(|between| between.trim() == ",").unwrap_or(", ");
        let items: Vec<String> = new.iter().enumerate().map(written).collect::<Option<_>>()?;
        Some(vec![TextEdit { range: first.span.start..last.span.end, text: items.join(separator) }])
    }
}

/// Finds the leaves in `expected`, and reads from `actual` what stands between the same other text.
fn in_place(leaves: &[Leaf], expected: &str, actual: &str) -> Vec<Vec<TextEdit>> {
    let mut found: Vec<(Range<usize>, &Leaf)> = Vec::new();
    for leaf in leaves {
        let after = found.last().map_or(0, |(place, _)| place.end);
        let mut places = leaf.places(expected);
        places.retain(|place| {
            found.iter().all(|(taken, _)| taken.end <= place.start || place.end <= taken.start)
        });
        found.extend(places.into_iter().min_by_key(|place| place.start < after).map(|place| (place, leaf)));
    }
    found.sort_by_key(|(place, _)| place.start);
    let Some((first, _)) = found.first().filter(|(first, _)| actual.starts_with(&expected[..first.start]))
    else {
        return Vec::new();
    };
    // Each reading so far: its distance from the old text, how far it has read, and its edits.
    let mut readings = vec![(0, first.start, Vec::new())];
    for (index, (place, leaf)) in found.iter().enumerate() {
        let next = found.get(index + 1).map(|(next, _)| next.start);
        let (old, between) = (&expected[place.clone()], &expected[place.end..next.unwrap_or(expected.len())]);
        let mut longer = Vec::new();
        for (distance, start, edits) in &readings {
            for end in (*start..=actual.len()).filter(|end| actual.is_char_boundary(*end)) {
                if actual[end..].starts_with(between)
                    && (next.is_some() || end + between.len() == actual.len())
                {
                    let new = &actual[*start..end];
                    longer.push((distance + unshared(old, new), end + between.len(), new, edits));
                }
            }
        }
        longer.sort_by_key(|(distance, ..)| *distance);
        let read = |(distance, end, new, edits): (usize, usize, &str, &Vec<TextEdit>)| {
            let edit = if new == old { None } else { Some(leaf.becoming(new)?) };
            Some((distance, end, edits.iter().cloned().chain(edit).collect()))
        };
        readings = longer.into_iter().filter_map(read).take(BEAM).collect();
    }
    readings.into_iter().take(READINGS).map(|(.., edits)| edits).collect()
}

/// The bytes of both that lie between their common start and their common end.
fn unshared(old: &str, new: &str) -> usize {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let end =
        old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(|(a, b)| a == b).count();
    old.len() + new.len() - 2 * (start + end)
}

/// A value with a tolerance keeps its number of decimals.
fn rounded(leaves: &[Leaf], expected: &str, actual: &str) -> Option<Vec<TextEdit>> {
    let [leaf] = leaves else { return None };
    let is_a_real = leaf.kind == LeafKind::Number && leaf.decimals() > 0 && expected.parse::<f64>().is_ok();
    let number = actual.parse::<f64>().ok().filter(|_| is_a_real)?;
    Some(vec![leaf.becoming(&format!("{number:.0$}", leaf.decimals()))?])
}

fn quantity(text: &str) -> Option<f64> {
    if let Some(parts) = DURATION.captures(text) {
        let seconds = parts.iter().skip(1).zip([3600.0, 60.0, 1.0]);
        return seconds
            .filter_map(|(part, unit)| Some(part?.as_str().parse::<f64>().ok().map(|it| it * unit)))
            .sum();
    }
    let text = text.replace(',', "");
    let [number] = NUMBER.find_iter(&text).collect::<Vec<_>>()[..] else { return None };
    number.as_str().parse().ok()
}

/// The one part of `actual` that has the leaf's words with other numbers.
fn with_new_numbers(leaf: &Leaf, actual: &str) -> Option<TextEdit> {
    let words: Vec<String> = NUMBER.split(&leaf.value).map(regex::escape).collect();
    let pattern =
        Regex::new(&words.join(NUMBER.as_str())).ok().filter(|_| leaf.value.contains(char::is_alphabetic))?;
    let [only] = pattern.find_iter(actual).collect::<Vec<_>>()[..] else { return None };
    leaf.becoming(only.as_str()).filter(|_| only.as_str() != leaf.value)
}
