//! Another variable, field, method or overload, from those that javac says would fit.

use std::collections::HashMap;

use aprd_syntax::tree::descendants;
use aprd_syntax::{TextEdit, is_name, token_spans, tokenize};

use super::TemplateContext;
use crate::generate::mutation::{LineEdit, Mutation};
use crate::jvm::SubstituteKind;

/// The more that would fit, the less likely each is.
const PER_LOG_CHOICES: f64 = -0.5;
const SIMILAR_NAME: f64 = 1.5;
const IN_THE_METHOD: f64 = 0.8;
/// A variable that is declared and never read is waiting for its use.
const UNREAD: f64 = 1.5;
const IN_THE_OLD_CODE: f64 = 1.0;
const FOR_A_LITERAL: f64 = -1.0;
const AT_EACH_USE: f64 = -1.0;
const AS_ANOTHER_CLAUSE: f64 = -1.2;
const MAX_USES: usize = 3;

impl TemplateContext<'_> {
    pub(super) fn vary_names(&mut self) {
        let (code, substitutes) = (&self.suspect.statements, &self.typing.substitutes);
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        let member = &code.lines[code.member_around(self.suspect.index)];
        member
            .iter()
            .flat_map(|line| line.tokens())
            .for_each(|token| *mentions.entry(token).or_default() += 1);
        let old_words: Vec<_> = self.removed.iter().flat_map(|code| tokenize(code)).collect();
        for (kind, edit) in substitutes {
            let old = &self.file.text[edit.range.clone()];
            let choices =
                substitutes.iter().filter(|(other, at)| other == kind && at.range == edit.range).count();
            let new_word = tokenize(&edit.text)
                .into_iter()
                .rfind(|token| is_name(token) && !tokenize(old).contains(token));
            let mentioned = new_word.and_then(|token| mentions.get(token)).copied().unwrap_or(0);
            let is_variable = *kind == SubstituteKind::Variable;
            let base = match kind {
                SubstituteKind::Variable | SubstituteKind::Method => -5.2,
                SubstituteKind::Argument => -5.0,
                SubstituteKind::Operand => -6.0,
                SubstituteKind::Getter | SubstituteKind::Call => -6.5,
            };
            let is_renamed = is_variable || *kind == SubstituteKind::Method;
            let prior = base
                + PER_LOG_CHOICES * (choices as f64).ln()
                + SIMILAR_NAME
                    * f64::from(is_renamed)
                    * strsim::sorensen_dice(&old.to_lowercase(), &edit.text.to_lowercase())
                + IN_THE_METHOD * f64::from(mentioned > 0)
                + UNREAD * f64::from(mentioned == 1 && is_variable && self.declares(&edit.text))
                + IN_THE_OLD_CODE * f64::from(new_word.is_some_and(|token| old_words.contains(&token)))
                + FOR_A_LITERAL * f64::from(is_variable && !is_name(old));
            self.replace_span(edit.range.clone(), edit.text.clone(), prior);

            if matches!(kind, SubstituteKind::Variable | SubstituteKind::Getter) && tokenize(old) == [old] {
                self.replace_from_here_on(edit, prior + AT_EACH_USE);
            }

            if *kind == SubstituteKind::Method {
                self.vary_clause(edit, prior);
            }

            let is_count =
                matches!(self.typing.types.get(&edit.range).map(String::as_str), Some("int" | "long"));
            if is_variable
                && is_count
                && mentioned > 0
                && old.starts_with(char::is_alphabetic)
                && old != edit.text
            {
                for form in ["Math.min(@, §)", "Math.max(@, §)", "(@ + §)", "(@ - §)"] {
                    let is_whole = self
                        .file
                        .node_at(&edit.range)
                        .parent()
                        .is_some_and(|parent| !parent.kind().ends_with("ary_expression"));
                    let form =
                        if is_whole && form.starts_with('(') { &form[1..form.len() - 1] } else { form };
                    self.replace_span(
                        edit.range.clone(),
                        form.replace('§', &edit.text).replace('@', old),
                        prior - 2.5,
                    );
                }
            }
        }
    }

    /// A sibling predicate may be meant with the other sign, or beside the one that is there.
    fn vary_clause(&mut self, edit: &TextEdit, prior: f64) {
        let Some(call) = self.file.node_at(&edit.range).parent().filter(|it| self.type_of(*it) == "boolean")
        else {
            return;
        };
        let Some(above) = call.parent().filter(|it| it.kind() != "expression_statement") else { return };
        let text = &self.file.text;
        let sibling =
            [&text[call.start_byte()..edit.range.start], &edit.text, &text[edit.range.end..call.end_byte()]]
                .concat();
        let (clause, sign, other_sign) =
            if above.kind() == "unary_expression" { (above, "!", "") } else { (call, "", "!") };
        self.replace(clause, format!("{other_sign}{sibling}"), prior);
        for joined in [format!("|| {sign}"), format!("&& {sign}"), format!("&& {other_sign}")] {
            self.replace_loosely(
                clause,
                &format!("{} {joined}{sibling}", self.text(clause)),
                true,
                prior + AS_ANOTHER_CLAUSE,
            );
        }
    }

    /// A wrong variable is often wrong at its later uses too, such as the key of a `get` and of its `put`.
    fn replace_from_here_on(&mut self, edit: &TextEdit, prior: f64) {
        let (code, old) = (&self.suspect.statements, &self.file.text[edit.range.clone()]);
        let mut edits = vec![(self.suspect.clone(), LineEdit::Replace(edit.clone()))];
        for index in self.suspect.index + 1..code.member_around(self.suspect.index).end {
            let span = code.lines[index].span();
            let mut uses = token_spans(&self.file.text[span.clone()])
                .map(|it| span.start + it.start..span.start + it.end);
            if let Some(range) = uses
                .find(|it| self.file.text[it.clone()] == *old && !self.file.text[..it.start].ends_with('.'))
            {
                edits.push((
                    self.suspect.beside(index),
                    LineEdit::Replace(TextEdit { range, text: edit.text.clone() }),
                ));
            }
        }
        if (2..=MAX_USES).contains(&edits.len()) && old != edit.text && is_name(old) {
            self.mutations.push(Mutation::of(edits, prior));
        }
    }

    /// Whether `name` is a parameter or a local of the line's method.
    fn declares(&self, name: &str) -> bool {
        let member = self.file.member_at(self.suspect.statement().span().start).into_iter();
        member.flat_map(descendants).any(|node| {
            matches!(node.kind(), "formal_parameter" | "variable_declarator")
                && self.file.field_text(node, "name") == Some(name)
        })
    }
}
