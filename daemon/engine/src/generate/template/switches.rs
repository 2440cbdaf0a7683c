//! A label that a `switch` lacks or has at the wrong arm, and an arm that it lacks.

use aprd_syntax::tree::{children, descendants, without_parentheses};
use aprd_syntax::{StringValue, TextEdit, string_literal};
use tree_sitter::Node;

use super::TemplateContext;
use crate::generate::mutation::{LineEdit, Mutation};

const MAX_LABELS: usize = 6;
/// For a label that the failing tests name, and for another.
const NAMED: f64 = -2.5;
const UNNAMED: f64 = -4.5;
const NEW_ARM: f64 = -0.7;
const MOVED: f64 = -1.0;

impl TemplateContext<'_> {
    pub(super) fn vary_switch(&mut self, switch: Node<'_>) {
        let (Some(selector), Some(body)) =
            (switch.child_by_field_name("condition"), switch.child_by_field_name("body"))
        else {
            return;
        };
        let labels: Vec<Node<'_>> =
            children(body).into_iter().flat_map(children).filter(|it| it.kind() == "switch_label").collect();
        let values: Vec<Node<'_>> = labels.iter().copied().flat_map(children).collect();
        let Some(model) = values.first() else { return };
        let is_named = |value: &str| self.failure.words.contains(value);
        let mut wanted: Vec<String> =
            match self.typing.constants.get(self.type_of(without_parentheses(selector))) {
                Some(constants) => constants.clone(),
                None => {
                    let is_alike = |text: &&String| {
                        text.starts_with(['"', '\'']) == model.kind().contains("r_literal")
                            || text.starts_with('"')
                    };
                    let characters = self
                        .failure
                        .literals
                        .iter()
                        .filter_map(|it| StringValue::of(it))
                        .flat_map(|it| it.text.chars().collect::<Vec<_>>());
                    match model.kind() {
                        "character_literal" => characters
                            .filter(|it| !it.is_alphanumeric() && !"'\\".contains(*it) && !it.is_control())
                            .map(|it| format!("'{it}'"))
                            .collect(),
                        _ => self.failure.literals.iter().filter(is_alike).cloned().collect(),
                    }
                }
            };
        wanted.sort_by_key(|value| (!is_named(value), value.clone()));
        wanted.dedup();
        let (present, missing): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|it| values.iter().any(|known| self.text(*known) == it));
        // Labels in a row share their arm, so only the last takes a new one.
        let is_last = |label: &&Node<'_>| {
            children(label.parent().unwrap_or(**label)).len() > 1 && !children(**label).is_empty()
        };
        let arms: Vec<Node<'_>> = labels.iter().filter(is_last).copied().collect();
        let mut edits = Vec::new();
        for value in missing.iter().take(MAX_LABELS) {
            let prior = if is_named(value) { NAMED } else { UNNAMED };
            edits.extend(arms.iter().map(|arm| (vec![self.labelling(*arm, value)], prior)));
            edits.extend(
                arms.last()
                    .into_iter()
                    .flat_map(|last| self.new_arms(*last, &arms, value))
                    .map(|edit| (vec![edit], prior + NEW_ARM)),
            );
        }
        for value in
            values.iter().filter(|value| present.iter().any(|it| it == self.text(**value) && is_named(it)))
        {
            let Some(removal) = self.unlabelling(*value) else { continue };
            let others = arms.iter().filter(|arm| Some(**arm) != value.parent());
            edits.extend(
                others.map(|arm| {
                    (vec![removal.clone(), self.labelling(*arm, self.text(*value))], NAMED + MOVED)
                }),
            );
            edits.push((vec![removal], NAMED + MOVED));
        }
        for (mut parts, prior) in edits {
            // One edit for all, since they cannot go behind the switch one by one.
            parts.sort_by_key(|part| part.range.start);
            let range = parts[0].range.start..parts[parts.len() - 1].range.end;
            let text = aprd_syntax::FileEdit::new(&self.suspect.location.file, parts).text_of(&range);
            self.mutations.push(Mutation::new(
                self.suspect,
                LineEdit::Replace(TextEdit { range, text }),
                prior,
            ));
        }
    }

    fn labelling(&self, label: Node<'_>, value: &str) -> TextEdit {
        if label.parent().is_some_and(|arm| arm.kind() == "switch_rule") || children(label).len() > 1 {
            return TextEdit::insert(label.end_byte(), format!(", {value}"));
        }
        let colon = label.next_sibling().unwrap_or(label);
        TextEdit::insert(colon.end_byte(), format!("{}case {value}:", self.before(label)))
    }

    /// `None` if it is its arm's only label.
    fn unlabelling(&self, value: Node<'_>) -> Option<TextEdit> {
        let (label, arm) = (value.parent()?, value.parent()?.parent()?);
        let range = match (value.prev_named_sibling(), value.next_named_sibling()) {
            (Some(previous), _) => previous.end_byte()..value.end_byte(),
            (_, Some(next)) => value.start_byte()..next.start_byte(),
            _ if children(arm) == [label] => return Some(self.file.removal(arm.byte_range())),
            _ => return None,
        };
        Some(TextEdit { range, text: String::new() })
    }

    /// After the last arm, a copy of it with the expected value, or with names that follow the new label.
    fn new_arms(&self, last: Node<'_>, arms: &[Node<'_>], value: &str) -> Vec<TextEdit> {
        let (Some(arm), Some(old)) = (last.parent(), children(last).pop()) else { return Vec::new() };
        let (rest, old) = (&self.file.text[last.end_byte()..arm.end_byte()], self.text(old));
        let mut bodies = vec![rest.replace(old, value)];
        let is_result =
            |node: &Node<'_>| aprd_syntax::tree::is_literal(*node) && node.start_byte() > last.end_byte();
        if let [literal] = descendants(arm).filter(is_result).collect::<Vec<_>>()[..] {
            let written = |text: &String| {
                if literal.kind() == "string_literal" {
                    Some(string_literal(text))
                } else {
                    text.parse::<f64>().ok().map(|_| text.clone())
                }
            };
            let expected = self.failure.mismatches.iter().filter_map(|(expected, _)| written(expected));
            bodies.extend(expected.map(|new| rest.replacen(self.text(literal), &new, 1)));
        }
        let is_new = |body: &String| {
            arms.iter().filter_map(Node::parent).all(|other| !self.text(other).ends_with(body.as_str()))
        };
        let written =
            |body| TextEdit::insert(arm.end_byte(), format!("{}case {value}{body}", self.before(last)));
        bodies.into_iter().filter(is_new).map(written).collect()
    }

    /// What would put another label where this one is.
    fn before(&self, label: Node<'_>) -> String {
        let at = label.start_byte();
        if self.file.starts_line(at) {
            format!("{}{}", self.file.newline(), self.file.indentation_at(at))
        } else {
            " ".to_owned()
        }
    }
}
