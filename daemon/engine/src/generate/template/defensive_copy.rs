//! A collection or an array that is shared where it should be copied, or left open to change.

use tree_sitter::Node;

use super::TemplateContext;

/// Each interface, the class of its copy, and the method that gives its read-only view.
const COLLECTIONS: [(&str, &str, &str); 4] = [
    ("java.util.List<", "ArrayList", "unmodifiableList"),
    ("java.util.Collection<", "ArrayList", "unmodifiableCollection"),
    ("java.util.Set<", "LinkedHashSet", "unmodifiableSet"),
    ("java.util.Map<", "LinkedHashMap", "unmodifiableMap"),
];
const READ_ONLY: &str = "UnsupportedOperationException";

impl TemplateContext<'_> {
    pub(super) fn vary_sharing(&mut self, node: Node<'_>) {
        let Some(parent) = node.parent() else { return };
        let is_field = |name| parent.child_by_field_name(name) == Some(node);
        let is_kept = match parent.kind() {
            "return_statement" => true,
            "assignment_expression" => is_field("right"),
            "variable_declarator" | "enhanced_for_statement" => is_field("value"),
            _ => false,
        };
        if !is_kept && parent.kind() != "argument_list" {
            return;
        }
        let (text, type_name) = (self.text(node), self.type_of(node));
        let was_refused =
            [READ_ONLY, "ConcurrentModificationException"].iter().any(|class| self.failure.has_thrown(class));
        let prior = if was_refused { -3.0 } else { -5.0 } - 1.5 * f64::from(!is_kept);
        if type_name.ends_with("[]") && matches!(node.kind(), "identifier" | "field_access") {
            self.replace(node, format!("{text}.clone()"), prior);
        }
        let Some((_, class, view)) = COLLECTIONS.iter().find(|(known, ..)| type_name.starts_with(known))
        else {
            return;
        };
        self.replace(node, format!("new {class}<>({text})"), prior);
        if self.failure.exceptions.iter().any(|class| class.ends_with(READ_ONLY)) {
            self.replace(node, format!("Collections.{view}({text})"), -3.0);
        }
    }
}
