//! Matches a rule at a site. The changed code has to match, and all else that does counts as evidence.

use std::collections::HashMap;
use std::ops::Range;

use super::rule::{Rule, is_member_name};
use super::tree::Tree;
use super::types::{Fit, fit, is_object};
use crate::jvm::Typing;

/// What a token adds to the evidence. Each of the two kinds of evidence has a limit.
const SAME_METHOD: f64 = 1.0;
const SAME_TOKEN: f64 = 0.4;
/// An element of a pattern, in a string of the same kind.
pub(super) const SAME_ELEMENT: f64 = 3.5;
const IN_THE_CHANGE: f64 = 2.6;
const AROUND_THE_CHANGE: f64 = 2.6;
/// What is further out counts for this share.
const NEARBY: f64 = 0.7;
const ELSEWHERE: f64 = 0.35;
const NEAR_TYPE: f64 = -0.8;
const OTHER_TYPE: f64 = -0.3;
/// These take any number of arguments.
const VARIADIC: [&str; 6] = ["format", "formatted", "printf", "of", "asList", "hash"];

/// Code that a hole or a variable stands for.
#[derive(Clone)]
pub(super) struct Binding {
    pub span: Range<usize>,
    pub precedence: u8,
    key: u64,
}

pub(super) struct Match<'a> {
    rule: &'a Rule,
    typing: &'a Typing,
    pub holes: HashMap<u64, Binding>,
    /// By their keys, the variables that only the surroundings suggest.
    pub suggested: HashMap<u64, Binding>,
    inside: f64,
    around: f64,
    misfit: f64,
}

impl Binding {
    fn of(node: &Tree) -> Self {
        Self { span: node.span.clone(), precedence: node.precedence(), key: node.key }
    }
}

impl<'a> Match<'a> {
    /// `around` goes from the member in to the parent of `nodes`. `calls` are the member's, nearest first.
    pub fn of(
        rule: &'a Rule,
        nodes: &[Tree],
        around: &[&Tree],
        calls: &[&Tree],
        typing: &'a Typing,
    ) -> Option<Self> {
        let (holes, suggested) = Default::default();
        let mut found = Self { rule, typing, holes, suggested, inside: 0.0, around: 0.0, misfit: 0.0 };
        if rule.strings.is_none()
            && !rule.old.iter().zip(nodes).all(|(own, node)| found.must_match(own, node))
        {
            return None;
        }
        let (mut own_inner, mut inner) = (&rule.old[0], &nodes[0]);
        for (own, node) in rule.around.iter().zip(around.iter().rev()) {
            let place =
                |parent: &Tree, child: &Tree| parent.children.iter().position(|it| it.span == child.span);
            if own.kind != node.kind || place(own, own_inner) != place(node, inner) {
                break;
            }
            found.compare_children(own, node, NEARBY, place(own, own_inner));
            (own_inner, inner) = (own, node);
        }
        for own in &rule.calls {
            if let Some(call) = calls.iter().find(|call| call.callee() == own.callee()) {
                found.compare(own, call, ELSEWHERE);
            }
        }
        Some(found)
    }

    pub fn evidence(&self) -> f64 {
        self.inside.min(IN_THE_CHANGE) + self.around.min(AROUND_THE_CHANGE) + self.misfit
    }

    fn must_match(&mut self, own: &Tree, node: &Tree) -> bool {
        let Some(hole) = self.rule.holes.get(&own.key) else {
            if own.kind != node.kind || own.children.len() != node.children.len() || own.text != node.text {
                return self.rule.own_names.contains(&own.text) && node.children.is_empty();
            }
            self.inside += weight(own);
            return own.children.iter().zip(&node.children).enumerate().all(|(index, (child, other))| {
                if own.callee().is_some_and(|name| VARIADIC.contains(&name))
                    && child.field == "arguments"
                    && child.children.len() < other.children.len()
                {
                    return self.must_match_longer_list(child, other);
                }
                if !is_member_name(own, index) {
                    return self.must_match(child, other);
                }
                self.inside += SAME_METHOD * f64::from(child.text == other.text);
                child.text == other.text || self.rule.own_names.contains(&child.text)
            });
        };
        if let Some(known) = self.holes.get(&own.key) {
            self.inside += SAME_TOKEN;
            return known.key == node.key;
        }
        if self.rule.altered.as_ref().is_some_and(|[old, _]| old.key == own.key) && own.kind != node.kind {
            return false;
        }
        let is_alike = own.kind == node.kind
            || own.is_expression() && node.is_expression()
            || own.is_statement() && node.is_statement()
            || own.field == "type" && node.field == "type";
        let fit = match (&hole.type_name, self.typing.types.get(&node.span)) {
            (Some(own), Some(site)) if !hole.is_strict && is_object(own) == is_object(site) => {
                fit(own, site).max(Fit::Near)
            }
            (Some(own), Some(site)) => fit(own, site),
            // javac gives a class's name no type.
            (_, None) if node.text.starts_with(char::is_uppercase) && node.field == "object" => return false,
            (Some(_), None) if self.rule.old[0].key == own.key => return false,
            _ => Fit::Same,
        };
        if !is_alike || hole.is_strict && fit == Fit::Unlike {
            return false;
        }
        self.misfit += match fit {
            Fit::Same => 0.0,
            Fit::Near if !hole.is_strict => OTHER_TYPE,
            _ => NEAR_TYPE,
        };
        self.holes.insert(own.key, Binding::of(node));
        self.compare(own, node, NEARBY);
        true
    }

    /// The last argument stands for all the site's further ones, if the fix only passes it on.
    fn must_match_longer_list(&mut self, own: &Tree, node: &Tree) -> bool {
        let [first @ .., last, _] = &own.children[..] else { return false };
        let is_passed_on = self.rule.holes.get(&last.key).is_some_and(|hole| !hole.is_strict);
        if !is_passed_on || !first.iter().zip(&node.children).all(|(own, node)| self.must_match(own, node)) {
            return false;
        }
        let [start, end] = [first.len(), node.children.len() - 2].map(|index| &node.children[index]);
        let rest = Binding { span: start.span.start..end.span.end, precedence: u8::MAX, key: node.key };
        self.misfit += OTHER_TYPE;
        self.holes.insert(last.key, rest).is_none()
    }

    fn compare(&mut self, own: &Tree, node: &Tree, share: f64) {
        if self.rule.is_variable(own) {
            let types = self.rule.type_of(own).zip(self.typing.types.get(&node.span));
            if (node.is_expression() || node.kind == own.kind)
                && types.is_none_or(|(own, site)| fit(&own, site) > Fit::Unlike)
            {
                let known = self.suggested.entry(own.key).or_insert_with(|| Binding::of(node));
                self.around +=
                    share * SAME_TOKEN * f64::from(known.key == node.key && known.span != node.span);
            }
        } else if own.kind == node.kind
            && own
                .callee()
                .is_none_or(|name| Some(name) == node.callee() || self.rule.own_names.contains(name))
        {
            self.around += share * weight(own) * f64::from(own.text == node.text);
            self.compare_children(own, node, share, None);
        }
    }

    fn compare_children(&mut self, own: &Tree, node: &Tree, share: f64, except: Option<usize>) {
        for (index, (child, other)) in own.children.iter().zip(&node.children).enumerate() {
            if is_member_name(own, index) {
                self.around += share * SAME_METHOD * f64::from(child.text == other.text);
            } else if Some(index) != except {
                self.compare(child, other, share);
            }
        }
    }
}

/// Punctuation says nothing.
fn weight(token: &Tree) -> f64 {
    SAME_TOKEN * f64::from(!token.text.is_empty() && !"(){};,.=".contains(&token.text))
}
