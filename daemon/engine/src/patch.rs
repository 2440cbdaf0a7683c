//! A patch, and the lines that it is for. It imports nothing from the engine.

use std::sync::Arc;

use aprd_syntax::{FileEdit, SourceFile, tokenize};

/// Any change to Java sources.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    /// At most one for each file.
    pub edits: Vec<FileEdit>,
    pub created: Vec<Arc<SourceFile>>,
    pub deleted: Vec<Arc<SourceFile>>,
}

/// A line that the failing tests run.
#[derive(Clone)]
pub(crate) struct SuspiciousLine {
    pub file: Arc<SourceFile>,
    pub line: u32,
    /// The id under which coverage counts it.
    pub line_id: u32,
    pub method: String,
    pub ochiai: f64,
    /// How suspicious it is, by Ochiai and the other clues.
    pub score: f64,
    /// It helps to set up static state, so each patch there needs a class loader of its own.
    pub runs_in_static_init: bool,
}

impl Patch {
    pub fn editing(edits: Vec<FileEdit>) -> Self {
        Self { edits, ..Self::default() }
    }

    /// The same for patches that differ only in layout, comments, `this.` and `final`.
    pub fn meaning(&self) -> String {
        let edited = self.edits.iter().map(|edit| {
            let (lines, file) = (edit.lines(), &edit.file);
            let member = |at| file.member_at(at).map_or(lines.clone(), |member| member.byte_range());
            let span = member(lines.start).start.min(lines.start)..member(lines.end).end.max(lines.end);
            let start = file.line_span(file.line_of(span.start)).start;
            let text = edit.text_of(&(start..span.end));
            format!("{} {start} {}", file.path, without_needless_tokens(&text))
        });
        let created =
            self.created.iter().map(|file| format!("{} {}", file.path, without_needless_tokens(&file.text)));
        let deleted = self.deleted.iter().map(|file| file.path.clone());
        let mut parts: Vec<String> = edited.chain(created).chain(deleted).collect();
        parts.sort();
        aprd_host::fingerprint(parts)
    }
}

impl SuspiciousLine {
    /// A line that coverage says nothing about.
    pub fn unmeasured(file: Arc<SourceFile>, line: u32, score: f64) -> Self {
        let span = file.line_span(line);
        // The end of a method of one line is outside it.
        let inside =
            if file.member_at(span.end).is_some() { span.end } else { span.start.midpoint(span.end) };
        let method = file.member_name(inside).to_owned();
        Self { file, line, line_id: 0, method, ochiai: 0.0, score, runs_in_static_init: false }
    }
}

/// `this.` is needed before a name that the text declares too.
fn without_needless_tokens(text: &str) -> String {
    let mut tokens = tokenize(text);
    tokens.retain(|token| *token != "final");
    let is_type = |token: &str| {
        token.starts_with(char::is_uppercase)
            || ["]", ">", "var", "boolean", "byte", "char", "short", "int", "long", "float", "double"]
                .contains(&token)
    };
    let is_declared = |name: &str| tokens.windows(2).any(|pair| pair[1] == name && is_type(pair[0]));
    let mut kept = Vec::new();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        rest = match rest {
            ["this", ".", name, ..] if !is_declared(name) => &rest[2..],
            _ => {
                kept.push(*first);
                others
            }
        };
    }
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_not_the_parameter_that_hides_it() {
        let same = |one: &str, other: &str| without_needless_tokens(one) == without_needless_tokens(other);
        assert!(same("int f(int n) { return this.limit; }", "int f(final int n) { return limit; }"));
        assert!(!same("int f(int limit) { return this.limit; }", "int f(int limit) { return limit; }"));
    }
}
