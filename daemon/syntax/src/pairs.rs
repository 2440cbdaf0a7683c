//! The small changes between two versions of a file.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use crate::statement_edit::StatementEdit;
use crate::statements::{Statement, Statements};

/// Past this the diff is coarser, which loses pairs and makes none up.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// The most lines on either side of a pair.
const MAX_LINES: usize = 8;

/// Some lines, and what they became.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub bug: String,
    pub fix: String,
}

pub struct MinedPair {
    /// An index into the earlier version's lines.
    pub line: usize,
    pub pair: Pair,
    /// Nothing else changed in its method.
    pub is_alone: bool,
}

impl Pair {
    /// `None` unless one line is changed, deleted, or has a new statement beside it.
    pub fn edit(&self) -> Option<StatementEdit> {
        StatementEdit::between(&self.bug, &self.fix).filter(|_| !self.bug.contains('\n'))
    }

    /// All from the first line that differs to the last, with where that is in `before`.
    pub fn spanning(before: &[Statement], after: &[Statement]) -> Option<(Range<usize>, Self)> {
        let is_same = |(old, new): &(&Statement, &Statement)| old.tokens().eq(new.tokens());
        let mut start = before.iter().zip(after).take_while(is_same).count();
        let mut end =
            before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(is_same).count();
        if start + end == before.len().max(after.len()) {
            return None;
        }
        // New code is known by the line beside it.
        if start + end == before.len() {
            if before.get(start).is_some_and(|next| !next.text.starts_with('}')) {
                end -= 1;
            } else {
                start = start.checked_sub(1)?;
            }
        }
        let texts = |lines: &[Statement]| {
            lines[start..lines.len() - end].iter().map(|it| it.text.clone()).collect::<Vec<_>>()
        };
        let bug = texts(before).join("\n");
        let on_one_line = Self { bug: bug.clone(), fix: texts(after).join(" ") };
        let is_short =
            matches!(&texts(after)[..], [] | [_] | [_, _] | [_, _, _, _]) && on_one_line.edit().is_some();
        let pair = if is_short { on_one_line } else { Self { bug, fix: texts(after).join("\n") } };
        Some((start..before.len() - end, pair))
    }
}

/// For each method whose change is more than one line's and still small, that change.
pub fn mine_rewrites(before: &Statements, after: &Statements) -> Vec<Pair> {
    let methods = |code: &Statements| -> Vec<Range<usize>> {
        let starts = (0..code.lines.len()).filter(|line| code.member_of(*line) == *line);
        starts
            .filter(|line| code.lines[*line].text.contains('('))
            .map(|line| code.member_around(line))
            .collect()
    };
    let later = methods(after);
    let rewrite = |old: Range<usize>| {
        let new = later.iter().find(|new| after.lines[new.start].text == before.lines[old.start].text)?;
        let (_, pair) = Pair::spanning(&before.lines[old], &after.lines[new.clone()])?;
        let is_small = [&pair.bug, &pair.fix].iter().all(|side| side.lines().count() <= MAX_LINES);
        (is_small && pair.edit().is_none()).then_some(pair)
    };
    methods(before).into_iter().filter_map(rewrite).collect()
}

pub fn mine_pairs(before: &Statements, after: &Statements) -> Vec<MinedPair> {
    let [old, new] =
        [before, after].map(|code| code.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>());
    let [old_keys, new_keys] =
        [&old, &new].map(|lines| lines.iter().map(|line| line.replace(' ', "")).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DIFF_TIME);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Patience, &old_keys, &new_keys, deadline);
    let hunks: Vec<_> = steps.iter().filter(|step| step.tag() != DiffTag::Equal).collect();

    let mut mine_pairs = Vec::new();
    for hunk in &hunks {
        let (at, removed, added) = (hunk.old_range().start, hunk.old_range().len(), &new[hunk.new_range()]);
        let is_statement = |line: &str| line.ends_with(';') && !line.starts_with('}');
        let inserted = match added {
            [one] => is_statement(one),
            [header, body, "}"] => header.starts_with("if (") && header.ends_with('{') && is_statement(body),
            _ => false,
        };
        let is_nested = || after.member_of(hunk.new_range().start) != hunk.new_range().start;
        let found = match (removed, added) {
            (1, []) if is_statement(old[at]) && before.member_of(at) != at => vec![(at, String::new())],
            (0, _) if inserted && at > 0 && at < old.len() && is_nested() => {
                if before.is_editable(at) && !old[at].starts_with(['}']) && !old[at].ends_with(':') {
                    vec![(at, format!("{} {}", added.join(" "), old[at]))]
                } else {
                    vec![(at - 1, format!("{} {}", old[at - 1], added.join(" ")))]
                }
            }
            (1..=2, _) if removed == added.len() => {
                (at..).zip(added.iter().map(|&line| line.to_owned())).collect()
            }
            _ => Vec::new(),
        };
        for (line, fix) in found.into_iter().filter(|(line, _)| before.is_editable(*line)) {
            let (member, pair) = (before.member_around(line), Pair { bug: old[line].to_owned(), fix });
            let touches =
                |other: std::ops::Range<usize>| other.start <= member.end && other.end > member.start;
            let is_alone =
                removed < 2 && hunks.iter().filter(|other| touches(other.old_range())).count() == 1;
            mine_pairs.extend(pair.edit().map(|_| MinedPair { line, pair, is_alone }));
        }
    }
    mine_pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statements::Statements;

    fn found(before: &str, after: &str) -> Vec<(String, bool)> {
        let code =
            |body| Statements::of(&format!("class A {{ void f() {{ {body} }} void g() {{ rest(); }} }}"));
        let spelled =
            |change: MinedPair| (change.pair.edit().unwrap().spelled(&change.pair.bug), change.is_alone);
        mine_pairs(&code(before), &code(after)).into_iter().map(spelled).collect()
    }

    #[test]
    fn replacements_insertions_and_deletions_are_found() {
        let alone = |spelled: &str| vec![(spelled.to_owned(), true)];
        assert_eq!(found("a(); b(1);", "a();\n b( 2 );"), alone(" 1 => 2\n"));
        assert_eq!(
            found("a(); b();", "a(); if (x) { return; } b();"),
            alone(" before: if (x) { return; }\n")
        );
        assert_eq!(found("a();", "a(); b();"), alone(" after: b();\n"));
        assert_eq!(found("a(); b();", "b();"), alone(" delete\n"));
    }

    #[test]
    fn a_change_of_several_statements_in_one_method_is_one_pair() {
        let code =
            |body| Statements::of(&format!("class A {{ void f() {{ {body} }} void g() {{ rest(); }} }}"));
        let rewrites = |before, after| mine_rewrites(&code(before), &code(after));
        let pair = Pair { bug: "b(1);\nc();".into(), fix: "int n = c();\nb(n);".into() };
        assert_eq!(rewrites("a(); b(1); c();", "a(); int n = c(); b(n);"), [pair]);
        assert_eq!(rewrites("a(); b(1);", "a(); b(2);"), []);
    }

    #[test]
    fn layout_and_rewrites_are_no_pairs_and_two_changes_are_not_alone() {
        assert_eq!(found("int a=1;", "final int a = 1; // One."), []);
        assert_eq!(found("a(); b();", "c(); d(); e();"), []);
        assert_eq!(
            found("a(1); b(); c(1);", "a(2); b(); c(3);"),
            [(" 1 => 2\n".to_owned(), false), (" 1 => 3\n".to_owned(), false)]
        );
    }
}
