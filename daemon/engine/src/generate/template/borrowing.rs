//! Edits that are made of other code: what the user's change deleted, or the same method in a sibling class.

use aprd_syntax::tree::{ancestors, children, is_literal};
use aprd_syntax::{Difference, tokenize};
use tree_sitter::Node;

use super::TemplateContext;
use super::expressions::{is_object, is_read};
use crate::generate::ingredients::{Ingredient, IngredientKind};
use crate::generate::mutation::LineEdit;

impl TemplateContext<'_> {
    pub(super) fn borrow_for(&mut self, node: Node<'_>) {
        for ingredient in self.ingredients {
            if self.has_names_of(ingredient) {
                for (text, prior) in self.uses(ingredient, node) {
                    self.replace(node, text, ingredient.prior + prior);
                }
            }
        }
    }

    /// A statement goes before this one, or in its place if the two are much alike.
    pub(super) fn borrow_statements(&mut self) {
        let span = self.suspect.statement().span();
        let inner = self.file.node_at(&span);
        let Some(own) = [inner]
            .into_iter()
            .chain(ancestors(inner))
            .find(|it| it.parent().is_some_and(|block| block.kind() == "block"))
        else {
            return;
        };
        for ingredient in self
            .ingredients
            .iter()
            .filter(|it| it.kind == IngredientKind::Statement && own.start_byte() == span.start)
        {
            let (text, old) = (&ingredient.text, self.text(own));
            let is_alike = 2 * Difference::between(old, text).size() <= tokenize(old).len();
            let mut codes = vec![(text.clone(), is_alike)];
            codes.push((format!("{text} {old}"), !text.starts_with("return") && !text.starts_with("throw")));
            for (code, _) in codes.into_iter().filter(|(_, is_sensible)| *is_sensible) {
                if let Some(edit) =
                    self.file.rewriting(own.byte_range(), &code).filter(|_| self.has_names_of(ingredient))
                {
                    self.alter(LineEdit::Replace(edit), ingredient.prior - 0.5);
                }
            }
        }
    }

    /// Each new text for `node`, with how much less likely it is than the ingredient's best use.
    fn uses(&self, Ingredient { text, kind, .. }: &Ingredient, node: Node<'_>) -> Vec<(String, f64)> {
        let (own, own_type) = (self.text(node), self.type_of(node));
        let is_a_stream =
            own_type.starts_with("java.util.stream.Stream") || own_type.starts_with("java.util.Optional<");
        let step = |name: &str, argument: &str| (self.with_call(node, &format!(".{name}({argument})")), -0.5);
        let qualifier = |text: &str| tokenize(text).first().copied().unwrap_or_default().to_owned();
        let is_a_condition = own_type == "boolean"
            && node.parent().is_some_and(|it| {
                matches!(it.kind(), "parenthesized_expression" | "return_statement" | "lambda_expression")
            });
        match (kind, node.kind()) {
            (IngredientKind::Value(kind), own_kind) if kind == own_kind && is_read(node) => {
                vec![(text.clone(), if qualifier(text) == qualifier(own) { 0.0 } else { -1.5 })]
            }
            (IngredientKind::Value(kind), _)
                if kind == "string_literal" && own_type == "java.lang.String" && is_read(node) =>
            {
                let is_whole = node.parent().is_some_and(|it| {
                    matches!(it.kind(), "argument_list" | "variable_declarator" | "return_statement")
                });
                [format!("{own} + {text}"), format!("{text} + {own}")]
                    .into_iter()
                    .filter(|_| is_whole)
                    .map(|sum| (sum, -2.5))
                    .collect()
            }
            (IngredientKind::Value(_) | IngredientKind::Function, "argument_list")
                if !children(node).is_empty() =>
            {
                vec![(
                    format!("{}, {text})", &own[..own.len() - 1]),
                    if *kind == IngredientKind::Function { -0.5 } else { -2.5 },
                )]
            }
            (IngredientKind::Function, "lambda_expression" | "method_reference") => {
                vec![(text.clone(), -0.5)]
            }
            (IngredientKind::Function, _) if is_a_stream => {
                ["sorted", "filter", "map"].map(|name| step(name, text)).into()
            }
            (IngredientKind::Function, _) if own_type.starts_with("java.util.Comparator") => {
                vec![step("thenComparing", text), (text.clone(), -0.5)]
            }
            (IngredientKind::Condition { element: Some(element) }, _) if is_a_stream => {
                vec![
                    step("filter", &format!("{element} -> {text}")),
                    step("filter", &format!("{element} -> !({text})")),
                ]
            }
            (IngredientKind::Condition { element: None }, _) if is_a_condition => {
                let [left, right] = [own, text].map(|side| {
                    if side.contains("||") || side.contains('?') {
                        format!("({side})")
                    } else {
                        side.to_owned()
                    }
                });
                vec![
                    (format!("{left} && {right}"), -2.5),
                    (format!("{own} || {text}"), -2.5),
                    (format!("{right} && {left}"), -3.0),
                ]
            }
            (IngredientKind::Call, _)
                if is_object(own_type)
                    && is_read(node)
                    && !is_literal(node)
                    && !own.ends_with(text.as_str()) =>
            {
                vec![(self.with_call(node, text), -1.5)]
            }
            (IngredientKind::Wrapper, _) if !own_type.is_empty() && is_read(node) => {
                vec![(text.replace('§', own), -1.5)]
            }
            _ => Vec::new(),
        }
    }

    /// On a line of its own, if the next call has one.
    fn with_call(&self, node: Node<'_>, call: &str) -> String {
        let rest = &self.file.text[node.end_byte()..];
        let gap = &rest[..rest.len() - rest.trim_start().len()];
        format!("{}{}{call}", self.enclosed(node), if rest.trim_start().starts_with('.') { gap } else { "" })
    }

    fn has_names_of(&self, ingredient: &Ingredient) -> bool {
        let is_known = |name: &String| {
            self.typing.values.contains_key(name) || self.suspect.statement().tokens().any(|it| it == name)
        };
        ingredient.variables.iter().all(is_known)
    }
}
