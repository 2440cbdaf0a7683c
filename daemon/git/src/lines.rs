//! Follows lines from one version of a text to another. Lines count from zero.

use std::ops::Range;

use anyhow::Result;
use git2::{DiffOptions, Patch};

/// Lines of one text that give way to lines of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct LineDiff(Vec<Hunk>);

impl LineDiff {
    pub fn between(old: &[u8], new: &[u8]) -> Result<Self> {
        let mut options = DiffOptions::new();
        let patch =
            Patch::from_buffers(old, None, new, None, Some(options.context_lines(0).force_text(true)))?;
        // An empty side names the line before it.
        let range = |start: u32, count: u32| {
            let start = (start - count.min(1)) as usize;
            start..start + count as usize
        };
        let hunk = |index| {
            let (it, _) = patch.hunk(index)?;
            Ok(Hunk {
                old: range(it.old_start(), it.old_lines()),
                new: range(it.new_start(), it.new_lines()),
            })
        };
        (0..patch.num_hunks()).map(hunk).collect::<Result<_>>().map(Self)
    }

    /// Where these lines are now, unless one has changed. A gap between lines is lost if a change touches it.
    pub fn follow(&self, lines: &Range<usize>) -> Option<Range<usize>> {
        let disturbs = |Hunk { old, .. }: &Hunk| {
            old.start < lines.end && lines.start < old.end
                || lines.is_empty() && (old.start..=old.end).contains(&lines.start)
        };
        let last_before = self.0.iter().rfind(|hunk| hunk.old.end <= lines.start);
        let start = last_before.map_or(lines.start, |hunk| hunk.new.end + lines.start - hunk.old.end);
        (!self.0.iter().any(disturbs)).then_some(start..start + lines.len())
    }
}

/// The change from `base` to `wanted`, as the lines of `current` that give way to lines of `wanted`.
/// It lacks what `current` has already, and is `None` on a conflict. Unlike git, it lets neighbouring lines change.
pub fn rebase(base: &[u8], current: &[u8], wanted: &[u8]) -> Result<Option<Vec<Hunk>>> {
    let (since, change) = (LineDiff::between(base, current)?, LineDiff::between(base, wanted)?);
    let beyond = LineDiff::between(wanted, current)?;
    let (current, wanted) = (split(current), split(wanted));
    let is_there = |hunk: &Hunk| {
        since.0.iter().any(|it| it.old == hunk.old && current[it.new.clone()] == wanted[hunk.new.clone()])
            // It may be one hunk with an edit of its neighbour.
            || since.follow(&hunk.old).is_none() && !hunk.new.is_empty() && beyond.follow(&hunk.new).is_some()
    };
    let moved = |Hunk { old, new }| {
        let old = since.follow(&old)?;
        // What follows a line with no end would be joined to it.
        let is_open = wanted[new.clone()].last().is_some_and(|last| !last.ends_with(b"\n"));
        (!is_open || old.end == current.len()).then_some(Hunk { old, new })
    };
    Ok(change.0.into_iter().filter(|hunk| !is_there(hunk)).map(moved).collect())
}

/// `current` with the change from `base` to `wanted`. `None` on a conflict.
pub(crate) fn merge(base: &[u8], current: &[u8], wanted: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut lines, new_lines) = (split(current), split(wanted));
    Ok(rebase(base, current, wanted)?.map(|hunks| {
        for Hunk { old, new } in hunks.into_iter().rev() {
            lines.splice(old, new_lines[new].iter().copied());
        }
        lines.concat()
    }))
}

fn split(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter stands for a line.
    fn merged(base: &str, current: &str, wanted: &str) -> Option<String> {
        let [base, current, wanted] =
            [base, current, wanted].map(|text| text.bytes().flat_map(|it| [it, b'\n']).collect::<Vec<_>>());
        merge(&base, &current, &wanted).unwrap().map(|it| String::from_utf8(it).unwrap().replace('\n', ""))
    }

    #[test]
    fn a_neighbour_may_change_and_the_same_line_or_gap_may_not() {
        for (current, wanted, result) in [
            ("aXcd", "abYd", Some("aXYd")),
            ("abXcd", "abYd", Some("abXYd")),
            ("Xabcd", "abYcd", Some("XabYcd")),
            ("abYcdX", "abYcd", Some("abYcdX")),
            ("abXd", "abYd", None),
            ("abXcd", "abYcd", None),
            ("abYXd", "abYcd", Some("abYXd")),
            ("abXYd", "abYd", Some("abXYd")),
            ("abXcd", "ad", None),
        ] {
            assert_eq!(merged("abcd", current, wanted).as_deref(), result, "{current} {wanted}");
        }
        assert_eq!(merge(b"a\nb\n", b"a\nb\nc\n", b"a\nB").unwrap(), None);
    }

    #[test]
    fn a_merge_keeps_what_either_side_added_and_drops_what_either_side_removed() {
        let (mut random, base, mut clean) = (fastrand::Rng::with_seed(5), "abcdefghijkl", 0);
        for _ in 0..400 {
            let [current, wanted] = ["WX", "YZ"].map(|new| {
                let mut text = base.to_owned();
                for line in new.split_inclusive(|_| true) {
                    let start = random.usize(..text.len());
                    text.replace_range(
                        start..start + random.usize(..2),
                        if random.bool() { line } else { "" },
                    );
                }
                text
            });
            assert_eq!(merged(base, base, &wanted), Some(wanted.clone()));
            assert_eq!(merged(base, &wanted, &wanted), Some(wanted.clone()));
            let Some(result) = merged(base, &current, &wanted) else { continue };
            for line in base.chars().chain("WXYZ".chars()) {
                let sides = usize::from(current.contains(line)) + usize::from(wanted.contains(line));
                let is_kept = sides > usize::from(base.contains(line));
                assert_eq!(result.matches(line).count(), usize::from(is_kept), "{current} {wanted} {result}");
            }
            clean += 1;
        }
        assert!(clean > 200, "{clean}");
    }
}
