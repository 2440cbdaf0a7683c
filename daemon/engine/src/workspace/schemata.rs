//! Mutant schemata: writes many variants of a file into one text, behind one switch, so that they compile at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use aprd_syntax::{Placement, tokenize};

/// A change that can be switched on at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    /// A statement beside the one at `span`.
    Insert { span: Range<usize>, placement: Placement, statement: String },
    /// The statements in `span` run only if `condition` holds.
    Conditional { span: Range<usize>, condition: String },
    /// Another expression for the one at `span`.
    Replace { span: Range<usize>, expression: String },
    /// Another statement, or none, for the one at `span`.
    Statement { span: Range<usize>, statement: String },
    /// Another first value for a local, whose declaration has `span` after its name.
    Initialise { span: Range<usize>, name: String, expression: String },
}

/// Variants of one kind at one place share their switch site. Outer ones sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SwitchSite {
    pub start: usize,
    end: Reverse<usize>,
    kind: SwitchKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SwitchKind {
    Unbraced,
    Before,
    After,
    Conditional,
    Statement,
    Initialise,
    Replace,
}

impl SwitchSite {
    /// Two runs of statements that partly overlap cannot both be wrapped.
    pub fn crosses(&self, other: &Self) -> bool {
        let (first, second) = (self.min(other), self.max(other));
        second.start < first.end.0 && first.end.0 < second.end.0
    }
}

impl Variant {
    pub(super) fn switch_site(&self) -> SwitchSite {
        let (span, kind) = match self {
            Self::Insert { span, placement: Placement::Inside, .. } => {
                (&(span.start + 1..span.end - 1), SwitchKind::Before)
            }
            Self::Insert { span, placement: Placement::Before, .. } => (span, SwitchKind::Before),
            Self::Insert { span, placement: Placement::After, .. } => (span, SwitchKind::After),
            Self::Insert { span, placement: Placement::Unbraced(_), .. } => (span, SwitchKind::Unbraced),
            Self::Conditional { span, .. } => (span, SwitchKind::Conditional),
            Self::Replace { span, .. } => (span, SwitchKind::Replace),
            Self::Statement { span, .. } => (span, SwitchKind::Statement),
            Self::Initialise { span, .. } => (span, SwitchKind::Initialise),
        };
        SwitchSite { start: span.start, end: Reverse(span.end), kind }
    }

    /// Whether it puts code that cannot leave the method in the place of a `return` or a `throw` in `text`.
    pub(super) fn drops_an_exit(&self, text: &str) -> bool {
        let is_exit = |token: &&str| ["return", "throw"].contains(token);
        matches!(self, Self::Statement { span, statement }
            if tokenize(&text[span.clone()]).first().is_some_and(is_exit) && !tokenize(statement).iter().any(is_exit))
    }

    fn switched(&self, index: usize) -> String {
        let on = format!("aprd.runtime.Switch.on({})", switch_position(index));
        match self {
            Self::Insert { statement, .. } => format!(" if ({on}) {{ {statement} }} "),
            Self::Conditional { condition, .. } => format!("(!{on} || ({condition})) && "),
            Self::Replace { expression, .. } => format!("{on} ? ({expression}) : "),
            Self::Statement { statement, .. } => format!(" if ({on}) {{ {statement} }} else "),
            Self::Initialise { name, expression, .. } => {
                format!(" if ({on}) {{ {name} = {expression}; }} else ")
            }
        }
    }
}

/// Position 0 is the original code.
pub(super) fn switch_position(index: usize) -> u32 {
    index as u32 + 1
}

/// Generated source, which knows which numbered part a compile error falls in.
#[derive(Default)]
pub(crate) struct GeneratedSource {
    pub text: String,
    parts: Vec<(Range<usize>, usize)>,
}

impl GeneratedSource {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push_part(&mut self, part: usize, text: &str) {
        self.parts.push((self.text.len()..self.text.len() + text.len(), part));
        self.push(text);
    }

    pub(super) fn part_at(&self, offset: usize) -> Option<usize> {
        let next = self.parts.partition_point(|(range, _)| range.end <= offset);
        self.parts.get(next).filter(|(range, _)| range.contains(&offset)).map(|(_, part)| *part)
    }

    fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        self.parts
            .extend(other.parts.iter().map(|(range, part)| (range.start + shift..range.end + shift, *part)));
        self.push(&other.text);
    }
}

/// `text` with the `chosen` variants, whose parts are their indices, and with `members` at an offset.
pub(crate) fn build_schemata(
    text: &str,
    variants: &[Variant],
    chosen: &[usize],
    members: Option<(usize, GeneratedSource)>,
) -> GeneratedSource {
    let mut groups: BTreeMap<SwitchSite, Vec<usize>> = BTreeMap::new();
    for index in chosen {
        groups.entry(variants[*index].switch_site()).or_default().push(*index);
    }
    // At one offset, inner switch sites close before outer ones, and then outer ones open before inner ones.
    let mut pieces: Vec<((usize, isize), GeneratedSource)> =
        members.map(|(at, generated)| ((at, 0), generated)).into_iter().collect::<Vec<_>>();
    for (order, (switch_site, indices)) in (1..).zip(groups) {
        let (before, between, after) = match switch_site.kind {
            SwitchKind::Unbraced => ("{", "", "}"),
            SwitchKind::Before | SwitchKind::After => ("", "", ""),
            SwitchKind::Conditional => ("{ if (", "true) { ", " } }"),
            SwitchKind::Replace => ("(", "(", "))"),
            SwitchKind::Statement => ("{", "", "}"),
            SwitchKind::Initialise => (";", "", ""),
        };
        let (mut opening, mut closing) = (GeneratedSource::default(), GeneratedSource::default());
        opening.push(before);
        let holder = if switch_site.kind == SwitchKind::After { &mut closing } else { &mut opening };
        for index in &indices {
            holder.push_part(*index, &variants[*index].switched(*index));
        }
        opening.push(between);
        if let Variant::Initialise { name, .. } = &variants[indices[0]] {
            opening.push(name);
        }
        closing.push(after);
        pieces.extend([((switch_site.start, order), opening), ((switch_site.end.0, -order), closing)]);
    }
    pieces.sort_by_key(|(location, _)| *location);
    let (mut generated, mut copied) = (GeneratedSource::default(), 0);
    for ((at, _), piece) in pieces {
        generated.push(&text[copied..at]);
        generated.append(&piece);
        copied = at;
    }
    generated.push(&text[copied..]);
    generated
}

#[cfg(test)]
mod tests {

    use aprd_syntax::{Site, SiteKind, SourceFile, sites_in};

    use super::*;

    const TEXT: &str = "class A { void f(int a) { a++; if (a > 1 && a < 9) a--; else while (a > 0) a--;a++; do {} while (a > 0); } }";

    fn all_variants() -> Vec<Variant> {
        let at_site = |(site, ()): (Site, ())| match site.kind {
            SiteKind::Condition(_) => vec![Variant::Replace { span: site.span, expression: "MARK".into() }],
            SiteKind::Gap(gap) => {
                let wraps =
                    gap.wraps.into_iter().map(|span| Variant::Conditional { span, condition: "MARK".into() });
                wraps
                    .chain([Variant::Insert {
                        span: site.span,
                        placement: gap.placement,
                        statement: "MARK();".into(),
                    }])
                    .collect()
            }
        };
        sites_in(&SourceFile::of(TEXT)).into_iter().flat_map(at_site).collect()
    }

    #[test]
    fn only_a_statement_without_an_exit_drops_one() {
        let text = "return a; a++;";
        let drops = |span, statement: &str| {
            Variant::Statement { span, statement: statement.into() }.drops_an_exit(text)
        };
        assert!(drops(0..9, "log(\"return\");") && drops(0..9, ""));
        assert!(!drops(0..9, "if (b) { throw e; }") && !drops(10..14, "a--;"));
    }

    #[test]
    fn any_variants_that_do_not_cross_parse_together_and_own_their_text() {
        let variants = all_variants();
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let mut chosen: Vec<usize> = Vec::new();
            for index in (0..variants.len()).filter(|_| random.bool()) {
                if chosen
                    .iter()
                    .all(|other| !variants[*other].switch_site().crosses(&variants[index].switch_site()))
                {
                    chosen.push(index);
                }
            }
            let generated = build_schemata(TEXT, &variants, &chosen, None);
            assert!(!SourceFile::of(&generated.text).root().has_error(), "{}", generated.text);
            let mut owners: Vec<usize> =
                generated.text.match_indices("MARK").map(|(at, _)| generated.part_at(at).unwrap()).collect();
            owners.sort_unstable();
            assert_eq!(owners, chosen);
            assert_eq!(generated.part_at(0), None);
        }
    }
}
