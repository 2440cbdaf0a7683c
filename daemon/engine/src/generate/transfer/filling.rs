//! Writes a rule's new code with the site's own names.

use std::collections::{HashMap, HashSet};

use aprd_syntax::{SourceFile, is_name, tokenize};

use super::matching::Match;
use super::rule::{Piece, Rule};
use super::strings;
use super::types::{Fit, fit, is_object};
use crate::jvm::Typing;

const MAX_FILLINGS: usize = 24;
const MAX_CHOICES: usize = 12;
/// The weights of a name's choices, against one that only has the right type.
const SUGGESTED: f64 = 12.0;
const SAME_NAME: f64 = 8.0;
const IN_THE_METHOD: f64 = 3.0;
const IN_DELETED_CODE: f64 = 4.0;
const GETTER: f64 = 0.4;
const NEAR_TYPE: f64 = 0.3;

/// What a site offers for the names in a fix.
pub(super) struct Names<'a> {
    pub file: &'a SourceFile,
    pub typing: &'a Typing,
    pub in_method: HashSet<&'a str>,
    pub in_deleted_code: HashSet<&'a str>,
}

impl Names<'_> {
    /// Each way to write the new code, with the logarithm of its share. `demand` is that of the place.
    pub fn fillings(&self, rule: &Rule, found: &Match<'_>, demand: u8) -> Vec<(String, f64)> {
        let mut fillings = vec![(HashMap::<&str, &str>::new(), 0.0)];
        for piece in &rule.new {
            let (Piece::Variable { name, .. } | Piece::Accessor(name)) = piece else { continue };
            if fillings.first().is_none_or(|(chosen, _)| chosen.contains_key(name.as_str())) {
                continue;
            }
            let mut choices = self.choices(piece, rule, found);
            choices.sort_by(|a, b| b.1.total_cmp(&a.1));
            let total: f64 = choices.iter().map(|(_, weight)| weight).sum();
            let mut longer = Vec::new();
            for (chosen, share) in &fillings {
                let unused = choices.iter().filter(|(text, _)| chosen.values().all(|other| other != text));
                for (text, weight) in unused.take(MAX_CHOICES) {
                    let chosen = chosen.clone().into_iter().chain([(name.as_str(), *text)]).collect();
                    // A choice with no rival is still a guess.
                    longer.push((chosen, share + (weight / (total + 1.0)).ln()));
                }
            }
            longer.sort_by(|a, b| b.1.total_cmp(&a.1));
            longer.truncate(MAX_FILLINGS);
            fillings = longer;
        }
        let written = |(chosen, share): (HashMap<&str, &str>, f64)| {
            Some((self.written(rule, found, &chosen, demand)?, share))
        };
        fillings.into_iter().filter_map(written).collect()
    }

    fn choices(&self, piece: &Piece, rule: &Rule, found: &Match<'_>) -> Vec<(&str, f64)> {
        let weight = |text: &str, own_name: &str, fit: Fit| {
            let last = tokenize(text).into_iter().rfind(|token| is_name(token)).unwrap_or_default();
            let factors = [
                (SAME_NAME, last == own_name),
                (IN_THE_METHOD, self.in_method.contains(last)),
                (IN_DELETED_CODE, self.in_deleted_code.contains(last)),
                (GETTER, text.ends_with(')')),
                (NEAR_TYPE, fit < Fit::Same),
            ];
            factors.iter().filter(|(_, holds)| *holds).map(|(factor, _)| factor).product::<f64>()
        };
        match piece {
            Piece::Variable { name, key, is_strict, .. } => {
                let suggested = found.suggested.get(key).map(|binding| &self.file.text[binding.span.clone()]);
                let taken = || found.holes.values().chain(found.suggested.values());
                let is_taken = |text: &str| taken().any(|other| self.file.text[other.span.clone()] == *text);
                let others = self
                    .typing
                    .values
                    .iter()
                    .filter(|(text, _)| Some(text.as_str()) != suggested && !is_taken(text));
                let fitting = others.filter_map(|(text, site)| {
                    let fit = match rule.types.get(name) {
                        // A string in a pair is often any key or element.
                        Some(own)
                            if own == "String"
                                && !is_strict
                                && is_object(site)
                                && !site.starts_with("java.") =>
                        {
                            Fit::Near
                        }
                        Some(own) => fit(own, site),
                        None if text == name => Fit::Same,
                        None => Fit::Unlike,
                    };
                    (fit > Fit::Unlike).then(|| (text.as_str(), weight(text, name, fit)))
                });
                suggested.map(|text| (text, SUGGESTED)).into_iter().chain(fitting).collect()
            }
            Piece::Accessor(name) => {
                let own = rule.types.get(&format!("{name}()")).or(rule.types.get(name));
                let fitting = self
                    .typing
                    .accessors
                    .iter()
                    .map(|(text, site)| (text, own.map_or(Fit::Same, |own| fit(own, site))));
                fitting.map(|(text, fit)| (text.as_str(), weight(text, name, fit))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn written(
        &self,
        rule: &Rule,
        found: &Match<'_>,
        chosen: &HashMap<&str, &str>,
        demand: u8,
    ) -> Option<String> {
        let enclosed = |text: &str, precedence: u8, demand: u8| {
            if precedence < demand { format!("({text})") } else { text.to_owned() }
        };
        let accessor = |name: &String| chosen.get(name.as_str())?.split_once("::");
        let mut text = String::new();
        for (index, piece) in rule.new.iter().enumerate() {
            let demand = |own: u8| if rule.new.len() == 1 { demand } else { own };
            text += &match piece {
                Piece::Text(token) => token.clone(),
                Piece::Hole(key, own) => {
                    let hole = found.holes.get(key)?;
                    enclosed(&self.file.text[hole.span.clone()], hole.precedence, demand(*own))
                }
                Piece::Variable { name, key, demand: own, .. } => {
                    let value = chosen.get(name.as_str())?;
                    let suggested =
                        found.suggested.get(key).filter(|it| self.file.text[it.span.clone()] == **value);
                    enclosed(value, suggested.map_or(u8::MAX, |it| it.precedence), demand(*own))
                }
                Piece::Altered => {
                    let [old, new] = rule.altered.as_ref()?;
                    let own = &self.file.text[found.holes.get(&old.key)?.span.clone()];
                    strings::transferred(&old.text, &new.text, own).into_iter().next()?
                }
                Piece::Local(name) => self.local(name, rule),
                Piece::Accessor(name) => accessor(name)?.1.to_owned(),
                Piece::AccessorOwner => {
                    let Some(Piece::Accessor(name)) = rule.new.get(index + 2) else { return None };
                    self.class_name(accessor(name)?.0)
                }
            };
        }
        Some(if rule.new.len() == 1 { text } else { enclosed(&text, rule.precedence, demand) })
    }

    /// A name from the pair's domain would look odd here, and the site's own cannot be declared again.
    fn local(&self, name: &str, rule: &Rule) -> String {
        let is_an_element = !rule.types.contains_key(name) && name.len() > 1 && !rule.own_names.is_empty();
        let is_alone = rule.new.iter().all(|piece| !matches!(piece, Piece::Local(other) if other != name));
        let names = [
            Some(name).filter(|_| !is_an_element || !is_alone),
            Some("value").filter(|_| is_alone),
            Some("item").filter(|_| is_alone),
        ];
        let is_free = |name: &&str| !self.in_method.contains(name) && !self.typing.values.contains_key(*name);
        names.into_iter().flatten().find(is_free).map_or_else(|| format!("{name}2"), str::to_owned)
    }

    /// As short as the file's own words allow.
    fn class_name(&self, qualified: &str) -> String {
        let parts: Vec<&str> = qualified.split('.').collect();
        let words: HashSet<&str> =
            tokenize(&self.file.text).windows(2).filter(|pair| pair[0] != ".").map(|pair| pair[1]).collect();
        let is_known = |part: &&str| part.starts_with(char::is_uppercase) && words.contains(part);
        match parts.iter().rposition(is_known) {
            Some(first) => parts[first..].join("."),
            None => {
                qualified.strip_prefix(&format!("{}.", self.file.package())).unwrap_or(qualified).to_owned()
            }
        }
    }
}
