//! The ways in which a predicate can be put to use at a site, and how each is written.

use std::ops::Range;

use aprd_syntax::{Placement, Site, SiteKind, TextEdit, quoted};

use super::bodies;
use super::bodies::Body;
use super::condition_text::ConditionText;
use crate::jvm::ClassIndex;
use crate::localize::FailureInfo;
use crate::observe::{hit, saw};
use crate::workspace::Variant;

/// A shape "fires" when it makes the code do something other than it does now.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum EditShape {
    /// `if (p) { body }`
    Guard(Placement, Body),
    /// `if (p) { the statements }`
    Wrap(Placement, Range<usize>),
    /// `old || p`
    Widen,
    /// `old && p`
    Narrow,
    /// `p` instead of `old`
    Replace,
}

impl EditShape {
    pub fn all_at(site: &Site, failure: &FailureInfo, index: &ClassIndex) -> Vec<Self> {
        match &site.kind {
            SiteKind::Gap(gap) => {
                let guards = bodies::at(site, gap, failure, index)
                    .into_iter()
                    .map(|body| Self::Guard(gap.placement, body));
                guards.chain(gap.wraps.iter().map(|run| Self::Wrap(gap.placement, run.clone()))).collect()
            }
            SiteKind::Condition(condition) => {
                let clauses = if condition.is_operand { Vec::new() } else { vec![Self::Widen, Self::Narrow] };
                clauses.into_iter().chain((!condition.has_effects).then_some(Self::Replace)).collect()
            }
        }
    }

    pub fn is_fallback_for(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Guard(_, body), Self::Guard(_, other)) if body.is_fallback_for(other))
    }

    /// Whether it fires when the written predicate is false.
    pub fn fires_when_false(&self) -> bool {
        matches!(self, Self::Wrap(..) | Self::Narrow)
    }

    /// Fires at the hits that the worker is told to force. `record` evaluates the predicates.
    pub fn probed(&self, site: &Site, record: &str) -> Variant {
        let (hit, original) = (hit(record), saw(site.text()));
        self.variant(
            site,
            &match self {
                Self::Guard(..) => hit,
                Self::Wrap(..) => format!("!{hit}"),
                Self::Widen => format!("{hit} || {original}"),
                Self::Narrow => format!("!{hit} && {original}"),
                Self::Replace => format!("{hit} ^ {original}"),
            },
        )
    }

    /// The whole condition, once `predicate` is in it. A new clause may go `first`.
    pub fn condition(&self, site: &Site, predicate: &ConditionText, first: bool) -> String {
        let SiteKind::Condition(old) = &site.kind else { return predicate.text.clone() };
        let joined = |operator: &'static str| {
            let mut sides = [
                ConditionText { text: site.text().to_owned(), operator: old.operator }.inside(operator),
                predicate.inside(operator),
            ];
            // `a && b || c` needs no new parentheses around the user's own code.
            if operator == "||" && old.operator == Some("&&") {
                site.text().clone_into(&mut sides[0]);
            }
            sides.rotate_left(usize::from(first));
            sides.join(&format!(" {operator} "))
        };
        match self {
            Self::Widen => joined("||"),
            Self::Narrow => joined("&&"),
            _ if old.is_operand => predicate.inside(""),
            _ => predicate.text.clone(),
        }
    }

    pub fn variant(&self, site: &Site, condition: &str) -> Variant {
        let (span, condition) = (site.span.clone(), condition.to_owned());
        match self {
            Self::Guard(placement, body) => Variant::Insert {
                span,
                placement: *placement,
                statement: format!("if ({condition}) {{ {} }}", body.qualified()),
            },
            Self::Wrap(_, run) => Variant::Conditional { span: run.clone(), condition },
            _ => Variant::Replace { span, expression: condition },
        }
    }

    pub fn edits(&self, site: &Site, condition: &str) -> Vec<TextEdit> {
        match self {
            Self::Guard(placement, body) => {
                let (body, import) = body.written(&site.file, condition);
                let body = body.replace('\n', &format!("{}{}", site.file.newline(), site.indentation()));
                site.guard(*placement, condition, &body).into_iter().chain(import).collect()
            }
            Self::Wrap(placement, run) => site.wrap(*placement, run, condition),
            _ => vec![TextEdit { range: site.span.clone(), text: condition.to_owned() }],
        }
    }

    pub fn summary(&self, site: &Site, predicate: &str) -> String {
        let method = &site.method.name;
        let summary = match self {
            Self::Guard(_, body) => {
                let written = body.written(&site.file, "").0;
                let object = written.trim_start_matches(body.keyword()).trim_end_matches(';');
                match body.keyword() {
                    "return" if object.is_empty() => format!("Return early from {method} when {predicate}"),
                    "return" => format!("Return{object} from {method} when {predicate}"),
                    "throw" => format!(
                        "Throw {} from {method} when {predicate}",
                        object.trim_start_matches(" new ").split('(').next().unwrap_or_default()
                    ),
                    "break" => format!("Break out in {method} when {predicate}"),
                    "continue" => format!("Skip an iteration in {method} when {predicate}"),
                    _ => format!("Do {} in {method} when {predicate}", quoted(&written)),
                }
            }
            Self::Wrap(..) => format!("Run part of {method} only when {predicate}"),
            Self::Widen => format!("Also accept {predicate} in {method}"),
            Self::Narrow => format!("Also require {predicate} in {method}"),
            Self::Replace => format!("Test {predicate} instead of {} in {method}", site.text()),
        };
        summary
            .split(char::is_control)
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[cfg(test)]
mod tests {

    use aprd_syntax::{SourceFile, sites_in};

    use super::*;

    #[test]
    fn a_new_clause_keeps_the_meaning_of_both_sides() {
        let file = SourceFile::of("class A { void f() { if (a || b) go(); } }");
        let site =
            sites_in(&file).into_iter().map(|(site, ())| site).find(|site| site.text() == "a || b").unwrap();
        let either = ConditionText { text: "c || d".into(), operator: Some("||") };
        assert_eq!(EditShape::Narrow.condition(&site, &either, false), "(a || b) && (c || d)");
        assert_eq!(EditShape::Widen.condition(&site, &either, true), "c || d || a || b");
    }
}
