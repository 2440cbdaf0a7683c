//! Moves the paths inside arguments and variables from one folder to another.

/// Replaces `from` wherever it is a whole path or the start of one, so `/src/app` leaves `/src/app2` alone.
/// `stays` gets the rest of such a path, and can keep it where it is.
pub fn move_paths(text: &str, from: &str, to: &str, stays: impl Fn(&str) -> bool) -> String {
    let is_border = |c: char| c.is_whitespace() || "=:,;\"'@()[]".contains(c);
    let mut moved = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(from) {
        let (before, after) = (&text[..start], &text[start + from.len()..]);
        let begins = before.is_empty() || before.ends_with(is_border) || before.ends_with("://");
        let ends = after.is_empty() || after.starts_with('/') || after.starts_with(is_border);
        // The path may hold a space itself, or end at one.
        if begins && ends && !stays(after) && !after.split(is_border).next().is_some_and(&stays) {
            moved.extend([&text[done..start], to]);
            done = start + from.len();
        }
    }
    moved + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_move() {
        let moved = move_paths("/a/b:/a/bc:/x/a/b -Dk=/a/b/c file:///a/b", "/a/b", "/a/b/w", |_| false);
        assert_eq!(moved, "/a/b/w:/a/bc:/x/a/b -Dk=/a/b/w/c file:///a/b/w");
        let moved = move_paths("-Da=/src/app/x:/src/app2:/old/src/app:/src/app", "/src/app", "/w", |_| false);
        assert_eq!(moved, "-Da=/w/x:/src/app2:/old/src/app:/w");
    }
}
