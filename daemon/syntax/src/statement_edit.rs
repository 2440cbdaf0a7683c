//! An edit of one line, and how the model spells it.

use std::ops::Range;

use super::tokens::is_name_part;
use crate::tokens::{token_spans, tokenize};

pub const MAX_OLD_TOKENS: usize = 14;
const MAX_NEW_TOKENS: usize = 24;
pub const BEFORE: &str = " before:";
pub const AFTER: &str = " after:";
pub const DELETE: &str = " delete";
pub const ARROW: &str = " =>";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatementEdit {
    /// `old` is a part of the line's text: whole tokens, and at least one.
    Replace {
        old: Range<usize>,
        new: String,
    },
    /// A new statement.
    Before(String),
    After(String),
    Delete,
}

impl StatementEdit {
    /// The shortest edit from one line to the other, if there is a short one.
    pub fn between(bug: &str, fix: &str) -> Option<Self> {
        let (old, new) = (tokenize(bug), tokenize(fix));
        if old == new || old.is_empty() || fix.contains("=>") || fix.contains('\n') {
            return None;
        }
        let (old_spans, new_spans) =
            (token_spans(bug).collect::<Vec<_>>(), token_spans(fix).collect::<Vec<_>>());
        let text = |part: Range<usize>| match &new_spans[part] {
            [] => Some(String::new()),
            part if part.len() > MAX_NEW_TOKENS => None,
            part => Some(fix[part[0].start..part[part.len() - 1].end].to_owned()),
        };
        let added = new.len().saturating_sub(old.len());
        if new.is_empty() {
            return Some(Self::Delete);
        } else if new.ends_with(&old) && matches!(new[added - 1], ";" | "}") {
            return text(0..added).map(Self::Before);
        } else if new.starts_with(&old) && matches!(old[old.len() - 1], ";" | "{" | ":") {
            return text(old.len()..new.len()).map(Self::After);
        }

        let mut start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let alike = old[start..].iter().rev().zip(new[start..].iter().rev());
        let mut end = old.len() - alike.take_while(|(old, new)| old == new).count();
        // Where the old tokens are none or not the only ones, an operand beside them says which are meant.
        while start == end || !is_unique(&old, start..end) {
            let follows_operand =
                start > 0 && old[start - 1].ends_with(|last| is_name_part(last) || ")]\"'".contains(last));
            if end == old.len() || follows_operand { start -= 1 } else { end += 1 }
        }
        let new = text(start..new.len() - (old.len() - end)).filter(|_| end - start <= MAX_OLD_TOKENS)?;
        Some(Self::Replace { old: old_spans[start].start..old_spans[end - 1].end, new })
    }

    /// As the model writes it, up to the end of its line.
    pub fn spelled(&self, line: &str) -> String {
        match self {
            Self::Replace { old, new } if new.is_empty() => format!(" {}{ARROW}\n", &line[old.clone()]),
            Self::Replace { old, new } => format!(" {}{ARROW} {new}\n", &line[old.clone()]),
            Self::Before(statement) => format!("{BEFORE} {statement}\n"),
            Self::After(statement) => format!("{AFTER} {statement}\n"),
            Self::Delete => format!("{DELETE}\n"),
        }
    }

    /// `None` if the old tokens are not in the line exactly once.
    pub fn read(spelled: &str, line: &str) -> Option<Self> {
        let spelled = spelled.trim_end();
        if let Some((old, new)) = spelled.split_once(ARROW) {
            let (old, all, spans) = (tokenize(old), tokenize(line), token_spans(line).collect::<Vec<_>>());
            let start = all.windows(old.len().max(1)).position(|part| part == old)?;
            let place = spans[start].start..spans[start + old.len() - 1].end;
            let edit = Self::Replace { old: place, new: new.trim().to_owned() };
            return is_unique(&all, start..start + old.len()).then_some(edit);
        }
        let statement = |lead| spelled.strip_prefix(lead).map(|text: &str| text.trim().to_owned());
        (statement(BEFORE).map(Self::Before))
            .or_else(|| statement(AFTER).map(Self::After))
            .or_else(|| (spelled == DELETE).then_some(Self::Delete))
    }

    pub fn applied_to(&self, line: &str) -> String {
        match self {
            Self::Replace { old, new } => {
                let (place, text) = Self::fitted(line, old.clone(), new);
                format!("{}{text}{}", &line[..place.start], &line[place.end..])
            }
            Self::Before(statement) => format!("{statement} {line}"),
            Self::After(statement) => format!("{line} {statement}"),
            Self::Delete => String::new(),
        }
    }

    /// What to replace in `text`, and with what, so that `new` stands in for `old` with sound spacing.
    pub fn fitted(text: &str, old: Range<usize>, new: &str) -> (Range<usize>, String) {
        let (head, tail) = (&text[..old.start], &text[old.end..]);
        let would_join = |left: &str, right: &str| {
            let is_operator = |character| "+-&|<>=/*".contains(character);
            left.ends_with(is_name_part) && right.starts_with(is_name_part)
                || left.ends_with(is_operator) && right.starts_with(is_operator)
        };
        if !new.is_empty() {
            let is_infix = |token: &&str| matches!(*token, "&&" | "||" | "==" | "!=" | "?" | ":" | "+" | "*");
            let (parts, space) = (tokenize(new), |wanted| if wanted { " " } else { "" });
            let lead = would_join(head, new) || parts.first().is_some_and(is_infix) && !head.ends_with(' ');
            let trail = would_join(new, tail)
                || (parts.last().is_some_and(is_infix) || new.ends_with(','))
                    && !tail.starts_with(char::is_whitespace);
            return (old, format!("{}{new}{}", space(lead), space(trail)));
        }
        let (short_head, short_tail) = (head.trim_end_matches(' '), tail.trim_start_matches(' '));
        if tail.starts_with([')', ']', ';', ',']) && !short_head.ends_with('\n') {
            (short_head.len()..old.end, String::new())
        } else if head.ends_with(['(', '[', ' ']) {
            (old.start..text.len() - short_tail.len(), String::new())
        } else {
            (old, if would_join(head, tail) { " " } else { "" }.to_owned())
        }
    }
}

pub fn is_unique(tokens: &[&str], part: Range<usize>) -> bool {
    tokens.windows(part.len()).filter(|other| **other == tokens[part.clone()]).count() == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::tokenize;

    #[test]
    fn each_kind_of_change_has_a_short_spelling_that_gives_the_fix_back() {
        for (bug, fix, spelled) in [
            ("if (i < n) {", "if (i <= n) {", " < => <=\n"),
            ("return a + a;", "return a + b;", " a; => b;\n"),
            ("if (done) {", "if (!done) {", " done => !done\n"),
            ("go(n);", "go(n - 1);", " n => n - 1\n"),
            ("if (a && b) {", "if (a) {", " && b =>\n"),
            ("if (a && b) {", "if (b) {", " a && =>\n"),
            ("go();", "if (x) { return; } go();", " before: if (x) { return; }\n"),
            ("go();", "go(); stop();", " after: stop();\n"),
            ("go();", "", " delete\n"),
        ] {
            assert_eq!(StatementEdit::between(bug, fix).unwrap().spelled(bug), spelled);
            assert_eq!(StatementEdit::read(spelled, bug).unwrap().applied_to(bug), fix);
        }
        assert_eq!(StatementEdit::read(" a => b\n", "return a + a;"), None);
    }

    #[test]
    fn any_edit_read_from_its_spelling_gives_the_words_of_the_fix() {
        let pieces = ["a", "b", "1", "\"s t\"", "(", ")", "+", "++", "&&", "<", "!", ",", ";", "before", ":"];
        let (mut random, mut checked) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..5000 {
            let mut line = || {
                (0..random.usize(..7)).map(|_| random.choice(pieces).unwrap()).collect::<Vec<_>>().join(" ")
            };
            let (bug, fix) = (line(), line());
            let Some(edit) = StatementEdit::between(&bug, &fix) else { continue };
            assert_eq!(
                StatementEdit::read(&edit.spelled(&bug), &bug).as_ref(),
                Some(&edit),
                "{bug} to {fix}"
            );
            assert_eq!(tokenize(&edit.applied_to(&bug)), tokenize(&fix), "{bug} to {fix}");
            checked += 1;
        }
        assert!(checked > 3000);
    }
}
