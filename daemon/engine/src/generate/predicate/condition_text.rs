//! A condition's text, and the parentheses that it needs inside another.

use aprd_syntax::SourceFile;
use aprd_syntax::tree::{condition_of, descendants};

/// A condition, with the loosest operator at its top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ConditionText {
    pub text: String,
    pub operator: Option<&'static str>,
}

impl ConditionText {
    pub fn simple(text: String) -> Self {
        Self { text, operator: None }
    }

    pub fn parse(text: &str) -> Self {
        let file = SourceFile::new(String::new(), format!("if ({text});").as_bytes(), None);
        let top = descendants(file.root()).find_map(condition_of).filter(|node| file.text_of(*node) == text);
        let operator = top.and_then(|node| file.field_text(node, "operator"));
        Self {
            text: text.to_owned(),
            operator: ["&&", "||"].into_iter().find(|known| operator == Some(known)),
        }
    }

    /// As an operand of `operator`.
    pub fn inside(&self, operator: &str) -> String {
        if self.operator.is_some_and(|own| own != operator) {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }
}
