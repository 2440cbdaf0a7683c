//! An edit of one statement, in terms of its file.

use aprd_syntax::{StatementEdit, TextEdit};

use crate::localize::SuspiciousStatement;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LineEdit {
    Replace(TextEdit),
    /// A new statement.
    Before(String),
    After(String),
    Delete,
}

impl LineEdit {
    pub fn of(suspect: &SuspiciousStatement, edit: &StatementEdit) -> Self {
        match edit {
            StatementEdit::Replace { old, new } => {
                let (range, text) =
                    StatementEdit::fitted(&suspect.location.file.text, suspect.statement().span_of(old), new);
                Self::Replace(TextEdit { range, text })
            }
            StatementEdit::Before(statement) => Self::Before(statement.clone()),
            StatementEdit::After(statement) => Self::After(statement.clone()),
            StatementEdit::Delete => Self::Delete,
        }
    }
}
