//! A statement that is too many, out of place, or missing. A missing one is taken from the code nearby.

use std::collections::{HashMap, HashSet};

use aprd_syntax::tree::{ancestors, children, descendants, is_comment, is_jump};
use aprd_syntax::{Statement, is_name, tokenize};
use tree_sitter::Node;

use super::TemplateContext;
use crate::generate::mutation::{LineEdit, Mutation};

const MAX_DONORS: usize = 12;
const MAX_COUNTERS: usize = 4;
const FURTHEST_MOVE: usize = 3;

/// A call or an assignment: it can stand anywhere.
fn is_action(text: &str) -> bool {
    let tokens = tokenize(text);
    let is_keyword = [
        "return", "throw", "break", "continue", "yield", "assert", "if", "for", "while", "else", "import",
        "package",
    ]
    .contains(tokens.first().unwrap_or(&"if"));
    let before_value = tokens.split(|token| matches!(*token, "=" | "(")).next().unwrap_or_default();
    let declares = match before_value {
        [.., kind, name, ";"] | [.., kind, name] => {
            is_name(name) && (is_name(kind) || [">", "]"].contains(kind))
        }
        _ => false,
    };
    text.ends_with(';')
        && !is_keyword
        && !declares
        && is_name(tokens[0].trim_start_matches(['+', '-']).get(..1).unwrap_or("a"))
}

impl TemplateContext<'_> {
    pub(super) fn vary_statements(&mut self) {
        let (suspect, line) = (self.suspect, self.suspect.statement());
        let member = suspect.statements.member_around(suspect.index);
        if member.start == suspect.index {
            return;
        }
        if is_action(&line.text) || matches!(line.text.as_str(), "break;" | "continue;" | "return;") {
            self.alter(LineEdit::Delete, -6.0);
            let statement = self.file.text[line.span()].to_owned();
            for distance in 1..=FURTHEST_MOVE {
                let earlier = suspect
                    .index
                    .checked_sub(distance)
                    .map(|index| (index, LineEdit::Before(statement.clone())));
                let targets = earlier
                    .into_iter()
                    .chain([(suspect.index + distance, LineEdit::After(statement.clone()))]);
                for (index, insertion) in
                    targets.filter(|(index, _)| member.start < *index && *index < member.end)
                {
                    let edits = vec![(suspect.clone(), LineEdit::Delete), (suspect.beside(index), insertion)];
                    self.mutations.push(Mutation::of(edits, -5.0 - 0.5 * distance as f64));
                }
            }
        }
        self.swap_with_the_next();
        if line.text.starts_with("if (") {
            self.replace_span(line.span().start..line.span().start + 2, "while".into(), -6.0);
        }
        let ends_block = matches!(line.tokens().next(), Some("return" | "throw" | "break" | "continue"));
        for (statement, prior) in self.donors().into_iter().chain(self.updates()) {
            let jumps = !is_action(&statement);
            let is_beside = |index: usize| {
                suspect.statements.lines.get(index).is_some_and(|other| other.text == statement)
            };
            if !is_beside(suspect.index) && !is_beside(suspect.index - 1) && !jumps {
                self.alter(LineEdit::Before(statement.clone()), prior);
            }
            let is_last = suspect
                .statements
                .lines
                .get(suspect.index + 1)
                .is_some_and(|next| next.text.starts_with(['}']) || next.text.ends_with(':'));
            if !is_beside(suspect.index)
                && !is_beside(suspect.index + 1)
                && !ends_block
                && (is_last || !jumps)
            {
                self.alter(LineEdit::After(statement), prior);
            }
        }
    }

    /// A value that is read too early or too late, or a check or a loop on the wrong side of its neighbour.
    fn swap_with_the_next(&mut self) {
        let span = self.suspect.statement().span();
        let inner = self.file.node_at(&span);
        let is_in_a_block = |node: &Node<'_>| node.parent().is_some_and(|block| block.kind() == "block");
        let Some(own) = [inner].into_iter().chain(ancestors(inner)).find(is_in_a_block) else { return };
        let Some(next) = own.next_named_sibling().filter(|it| !is_comment(*it) && !is_jump(*it)) else {
            return;
        };
        let names: HashSet<&str> = self.file.identifiers(own).collect();
        let is_used = own.child_by_field_name("declarator").is_some_and(|declarator| {
            let declared = self.file.field_text(declarator, "name");
            self.file.identifiers(next).any(|name| Some(name) == declared)
        });
        let is_a_plain_move = is_action(self.text(next)) && is_action(self.text(own));
        if own.start_byte() == span.start
            && !is_used
            && !is_a_plain_move
            && self.file.identifiers(next).any(|name| names.contains(name))
        {
            self.swap(own, next, -5.8);
        }
    }

    /// What the method could do instead of throwing: call a sibling, or the method that it overrides.
    pub(super) fn return_instead(&mut self, throw: Node<'_>) {
        let file = self.file;
        let Some(method) = file.member_at(throw.start_byte()).filter(|_| !self.failure.thrown.is_empty())
        else {
            return;
        };
        let parameters = |of: Node<'_>| -> Vec<(&str, &str)> {
            let all = of.child_by_field_name("parameters").map(children).unwrap_or_default();
            all.into_iter()
                .filter_map(|it| Some((file.field_text(it, "type")?, file.field_text(it, "name")?)))
                .collect()
        };
        let (own, gives) = (parameters(method), file.field_text(method, "type"));
        let siblings = method.parent().map(children).unwrap_or_default().into_iter();
        for other in
            siblings.filter(|it| it.kind() == "method_declaration" && file.field_text(*it, "type") == gives)
        {
            let mut left = own.clone();
            let mut take = |(wanted, _): (&str, &str)| {
                Some(left.remove(left.iter().position(|(own, _)| *own == wanted)?).1)
            };
            let Some(arguments) = parameters(other).into_iter().map(&mut take).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let (receiver, lead) = (
                if other == method { "super." } else { "" },
                if gives == Some("void") { "" } else { "return " },
            );
            let name = file.field_text(other, "name").unwrap_or_default();
            self.replace(
                throw,
                format!("{lead}{receiver}{name}({});", arguments.join(", ")),
                -4.0 - left.len() as f64,
            );
        }
    }

    /// The file's own statements, with their priors: best those that stand beside a line like this one.
    fn donors(&self) -> Vec<(String, f64)> {
        let (code, own) = (&self.suspect.statements, self.suspect.statement());
        let member = code.member_around(self.suspect.index);
        let known: HashSet<&str> = code.lines[member.clone()].iter().flat_map(Statement::tokens).collect();
        let mut priors: HashMap<&str, f64> = HashMap::new();
        for (index, line) in code
            .lines
            .iter()
            .enumerate()
            .filter(|(index, line)| is_action(&line.text) && code.member_of(*index) != *index)
        {
            let names: Vec<_> = line.tokens().filter(|token| is_name(token)).collect();
            let shared =
                names.iter().filter(|name| known.contains(*name)).count() as f64 / names.len().max(1) as f64;
            let is_neighbour = |other: usize| {
                other != self.suspect.index
                    && code.lines.get(other).is_some_and(|other| other.text == own.text)
            };
            let prior = if is_neighbour(index + 1) || is_neighbour(index.wrapping_sub(1)) {
                -4.5
            } else if member.contains(&index) {
                -6.5
            } else {
                -8.5 + 1.5 * shared
            };
            priors.entry(&line.text).and_modify(|known| *known = known.max(prior) + 0.1).or_insert(prior);
        }
        priors.extend(self.removed.iter().filter(|old| is_action(old)).map(|old| (*old, -4.0)));
        let mut ingredients: Vec<_> =
            priors.into_iter().map(|(text, prior)| (text.to_owned(), prior.min(-4.0))).collect();
        ingredients.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        ingredients.truncate(MAX_DONORS);
        ingredients.extend(["break;", "continue;", "return;"].map(|jump| (jump.to_owned(), -6.5)));
        ingredients
    }

    /// Statements that no other line need have: a parameter that is never stored or checked, a flag, a counter.
    fn updates(&self) -> Vec<(String, f64)> {
        let (file, code) = (self.file, &self.suspect.statements);
        let Some(member) = file.member_at(self.suspect.statement().span().start) else { return Vec::new() };
        let variables = |declaration: Node<'_>| {
            let declarators =
                children(declaration).into_iter().filter(|part| part.kind() == "variable_declarator");
            let kind = file.field_text(declaration, "type").unwrap_or_default();
            declarators.filter_map(|part| Some((kind, file.field_text(part, "name")?))).collect::<Vec<_>>()
        };
        let siblings = member.parent().map(children).unwrap_or_default();
        let fields = siblings.into_iter().filter(|node| node.kind() == "field_declaration");
        let locals = descendants(member).filter(|node| node.kind() == "local_variable_declaration");
        let changeable = locals
            .chain(fields.clone())
            .filter(|node| !file.has_modifier(*node, "final"))
            .flat_map(variables);

        let mut updates = Vec::new();
        for (kind, name) in
            changeable.filter(|(kind, _)| matches!(*kind, "boolean" | "int" | "long")).take(MAX_COUNTERS)
        {
            let forms =
                if kind == "boolean" { [" = true;", " = false;", ""] } else { ["++;", "--;", " = 0;"] };
            updates.extend(
                forms.iter().filter(|form| !form.is_empty()).map(|form| (format!("{name}{form}"), -7.5)),
            );
        }
        let is_first = code.member_of(self.suspect.index) + 1 == self.suspect.index;
        let expects_null =
            self.failure.exceptions.iter().any(|class| class.ends_with("NullPointerException"));
        let fields: Vec<_> = fields.flat_map(variables).map(|(_, name)| name).collect();
        let parameters = member.child_by_field_name("parameters").map(children).unwrap_or_default();
        for name in parameters.into_iter().filter_map(|parameter| file.field_text(parameter, "name")) {
            if fields.contains(&name) && !file.text_of(member).contains(&format!("this.{name} =")) {
                updates.push((format!("this.{name} = {name};"), -3.5));
            }
            if expects_null {
                updates.push((
                    format!("Objects.requireNonNull({name}, \"{name}\");"),
                    if is_first { -3.5 } else { -4.5 },
                ));
            }
        }
        updates
    }
}
