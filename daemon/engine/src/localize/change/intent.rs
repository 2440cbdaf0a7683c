//! Tells a slip from a change of behaviour that was meant, and that a test has not caught up with.

use aprd_syntax::tree::{descendants, is_comment};
use aprd_syntax::{Difference, is_name, tokenize};

use super::hunks::Hunk;
use super::{Change, past_imports};
use crate::candidate::{Feature, Features};

/// A change that takes out more than this is a rewrite, whose old tests are its specification.
const TOKENS_IN_A_REWRITE: usize = 60;
/// In a larger change, one value or comment says little about the whole.
const TOKENS_IN_A_SMALL_CHANGE: usize = 40;

pub(crate) struct Intent {
    /// Those of a patch that updates the tests.
    pub features: Features,
    /// Why the change looks deliberate, if it does.
    pub reason: Option<String>,
}

impl Intent {
    /// `witness` is a test that came with the change and fails without `cause`. `None` for a rewrite.
    pub fn of(change: &Change, cause: &[Hunk], witness: Option<&str>) -> Option<Self> {
        let is_concerned = |path: &str| cause.iter().any(|part| part.undo.file.path == path);
        let files = || change.files.iter().filter(|edited| is_concerned(&edited.file.path));
        let removed: usize = files().map(|edited| edited.removed).sum();
        let added = files().map(|edited| edited.added).sum::<usize>()
            + change.created.iter().map(|file| tokenize(past_imports(&file.text)).len()).sum::<usize>();
        if removed > TOKENS_IN_A_REWRITE {
            return None;
        }
        let sides: Vec<_> = cause.iter().map(|part| part.undo.sides()).collect();
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (now, before) in &sides {
            let difference = Difference::between(before, now);
            old.extend(difference.removed);
            new.extend(difference.added);
        }
        let has_comment = cause.iter().any(|part| has_a_new_comment(change, part));
        let swaps_values = old.len() == new.len() && old.iter().chain(&new).all(|token| is_value(token));
        let is_a_typo = old.iter().chain(&new).all(|token| !is_name(token) && !is_value(token))
            || matches!((&old[..], &new[..]), ([old], [new]) if is_off_by_one(old, new) || is_a_variable(new));
        let calls_new_code = new.iter().any(|token| change.declares(token));
        let is_small = added + removed <= TOKENS_IN_A_SMALL_CHANGE;
        let reason = match witness {
            Some(test) => Some(format!("{test} was written for it, and fails without it.")),
            None if !is_small || calls_new_code => None,
            None if has_comment => Some("a comment was changed with it.".to_owned()),
            None if swaps_values && !is_a_typo => Some(format!("{} became {}.", old.first()?, new.first()?)),
            None => None,
        };
        let features = Features::default()
            .with(Feature::UpdatesTests, true)
            .with(Feature::ChangeHasItsOwnTest, witness.is_some())
            .with(Feature::ChangeHasAComment, has_comment)
            .with(Feature::ChangeSwapsValues, swaps_values && !is_a_typo)
            .with(Feature::ChangeIsLikeATypo, is_a_typo || new.is_empty())
            .with(Feature::ChangeCallsNewCode, calls_new_code)
            .with(Feature::LogTokensChanged, ((added + removed) as f64).ln_1p())
            .with(Feature::LogTokensRemoved, (removed as f64).ln_1p());
        Some(Self { features, reason })
    }
}

/// A literal, or the name of a constant.
fn is_value(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit() || "\"'".contains(first))
        || is_name(token) && token.len() > 1 && !token.contains(char::is_lowercase)
}

fn is_a_variable(token: &str) -> bool {
    token.starts_with(char::is_lowercase)
}

fn is_off_by_one(old: &str, new: &str) -> bool {
    old.parse::<i64>().is_ok_and(|old| new.parse::<i64>().is_ok_and(|new| old.abs_diff(new) == 1))
}

/// In or above the member that `part` edits, if that member is an old one.
fn has_a_new_comment(change: &Change, part: &Hunk) -> bool {
    let (file, at) = (&part.undo.file, part.undo.edits[0].range.start);
    let (Some(member), Some(edited)) = (file.member_at(at), change.edited(file)) else { return false };
    let above = std::iter::successors(member.prev_sibling(), |node| node.prev_sibling());
    let trailing =
        member.next_sibling().filter(|next| next.start_position().row == member.end_position().row);
    let around = above.take_while(|node| is_comment(*node)).chain(trailing).chain(descendants(member));
    let mut lines = around.filter(|node| is_comment(*node)).flat_map(|comment| file.text_of(comment).lines());
    !change.declares(file.member_name(at)) && lines.any(|line| !edited.before.contains(line.trim()))
}

#[cfg(test)]
mod tests {
    use aprd_syntax::SourceFile;

    use super::*;

    fn intent(before: &str, after: &str, witness: Option<&str>) -> Option<Intent> {
        let [before, after] = [before, after].map(|members| format!("class A {{\n{members}\n}}"));
        let change = Change::between(&before, &SourceFile::of(&after));
        Intent::of(&change, &change.files[0].hunks, witness)
    }

    fn is_deliberate(before: &str, after: &str) -> bool {
        intent(before, after, None).is_some_and(|intent| intent.reason.is_some())
    }

    #[test]
    fn a_new_rate_wording_or_constant_looks_deliberate_and_so_does_what_a_comment_tells_of() {
        assert!(is_deliberate("int RATE = 19;", "int RATE = 21;"));
        assert!(is_deliberate("int RATE = 19;", "// Now 20%.\nint RATE = 20;"));
        assert!(is_deliberate("int RATE = 19;", "int RATE = 20; // Raised."));
        assert!(is_deliberate(
            r#"String f() { return "Hi " + a; }"#,
            r#"String f() { return "Dear " + a; }"#
        ));
        assert!(is_deliberate("Day f() { return Day.FRIDAY; }", "Day f() { return Day.MONDAY; }"));
    }

    #[test]
    fn an_operator_a_number_that_is_off_by_one_and_an_extracted_method_do_not() {
        assert!(!is_deliberate("int f() { return a + 1; }", "int f() { return a - 1; }"));
        assert!(!is_deliberate("int FIRST = 0;", "int FIRST = 1;"));
        let extracted = "int f() { return g(); }\n/** The rest. */\nint g() { return a - 1; }";
        assert!(!is_deliberate("int f() { return a + 1; }", extracted));
    }

    #[test]
    fn a_test_that_came_with_the_change_speaks_for_it_unless_it_is_a_rewrite() {
        let after = "int f() { return a - 1; }";
        assert!(intent("int f() { return a + 1; }", after, Some("T#t")).unwrap().reason.is_some());
        assert!(intent(&format!("int f() {{ {} }}", "go(1);".repeat(20)), after, Some("T#t")).is_none());
    }
}
