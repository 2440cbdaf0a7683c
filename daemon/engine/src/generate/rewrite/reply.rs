//! Finds the code in a reply, as models really write it.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

static REASONING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\A.*</think>|<think>.*\z").expect("a valid pattern"));
static REPLACEMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?ms)^[ \t]*<{4,} *SEARCH[^\n]*\n(.*?)^[ \t]*={4,}[ \t]*\n(.*?)^[ \t]*>{4,} *REPLACE[^\n]*")
        .expect("a valid pattern")
});

#[derive(Debug, PartialEq)]
pub(super) struct Piece {
    /// The prose before it, which may name its file.
    pub context: String,
    pub kind: PieceKind,
}

#[derive(Debug, PartialEq)]
pub(super) enum PieceKind {
    /// Members, classes or a whole file.
    Code(String),
    Replacement {
        old: String,
        new: String,
    },
}

pub(super) fn without_reasoning(reply: &str) -> String {
    REASONING.replace_all(&reply.replace("\r\n", "\n"), "").trim_matches('\n').to_owned()
}

pub(super) fn pieces(reply: &str) -> Vec<Piece> {
    // The markers are Markdown for a heading and a quotation, so they are taken out before that is read.
    let (mut pieces, mut rest) = (Vec::new(), String::new());
    let mut end = 0;
    for found in REPLACEMENT.captures_iter(reply) {
        let (whole, context) = (found.get_match(), &reply[end..found.get_match().start()]);
        let kind = PieceKind::Replacement { old: found[1].to_owned(), new: found[2].to_owned() };
        pieces.push(Piece { context: context.to_owned(), kind });
        rest.push_str(context);
        end = whole.end();
    }
    rest.push_str(&reply[end..]);

    let (mut open, mut prose_start) = (None, 0);
    for (event, span) in Parser::new(&rest).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                open = Some((language.into_string(), String::new()));
            }
            (Event::Text(text), Some((_, code))) => code.push_str(&text),
            (Event::End(TagEnd::CodeBlock), Some((language, code))) => {
                let context = &rest[prose_start..span.start];
                if language.starts_with("diff") || code.lines().any(|line| line.starts_with("@@ ")) {
                    pieces.extend(hunks(code, context));
                } else {
                    pieces.push(Piece { context: context.to_owned(), kind: PieceKind::Code(code.clone()) });
                }
                (open, prose_start) = (None, span.end);
            }
            _ => {}
        }
    }
    if pieces.is_empty() {
        pieces.push(Piece { context: String::new(), kind: PieceKind::Code(rest) });
    }
    pieces
}

/// Models miscount a diff's lines, so its hunks are found by their text.
fn hunks(diff: &str, context: &str) -> Vec<Piece> {
    let (mut pieces, mut context) = (Vec::new(), context);
    let (mut old, mut new) = (String::new(), String::new());
    for line in diff.split_inclusive('\n').chain(["@@"]) {
        if ["@@", "--- ", "+++ ", "diff ", "index "].iter().any(|start| line.starts_with(start)) {
            let (old, new) = (std::mem::take(&mut old), std::mem::take(&mut new));
            if old != new {
                pieces.push(Piece { context: context.to_owned(), kind: PieceKind::Replacement { old, new } });
            }
            context = if line.starts_with("+++ ") { line } else { context };
        } else if let Some(removed) = line.strip_prefix('-') {
            old.push_str(removed);
        } else if let Some(added) = line.strip_prefix('+') {
            new.push_str(added);
        } else {
            old.push_str(line.strip_prefix(' ').unwrap_or(line));
            new.push_str(line.strip_prefix(' ').unwrap_or(line));
        }
    }
    pieces
}
