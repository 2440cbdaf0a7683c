//! A project's marked block in `~/.mavenrc`, a shell script that `mvn` and `mvnw` source first.

use std::path::Path;

use crate::maven::EXTEND_SCRIPT;

/// Marks a file that may go when its last block does.
const CREATED: &[u8] = b"# Created by aprd init.\n";

/// What the block sources: it loads `jar` into builds of `project` only.
pub fn hook_script(jar: &Path, project: &Path) -> String {
    let scope = include_str!("../scripts/scope-maven.sh");
    format!(
        "aprd_jar={} aprd_root={}\n{scope}\
         case ${{APRD_DISABLE:-0}} in 0 | false) ;; *) aprd_covered= ;; esac\n\
         if [ -n \"$aprd_covered\" ] && [ -r \"$aprd_jar\" ]; then\n{EXTEND_SCRIPT}fi\n\
         unset aprd_covered aprd_jar aprd_root\n",
        quoted(jar),
        quoted(project),
    )
}

/// `file`, which is `None` if there is none, with exactly one block for `id`.
pub fn with_block(file: Option<&[u8]>, id: &str, project: &Path, hook: &Path) -> Vec<u8> {
    let (begin, end) = markers(id);
    let hook = quoted(hook);
    let project = project.to_string_lossy().replace(char::is_control, "?");
    let block = format!(
        "{begin}# For {project}; `aprd init --remove` there takes it out.\nif [ -r {hook} ]; then . {hook}; fi\n{end}"
    );
    let file = file.unwrap_or(CREATED);
    match split(file, id) {
        Some((before, after)) => [before, block.as_bytes(), after].concat(),
        // The line break also ends a last line that had none.
        None => [file, b"\n", block.as_bytes()].concat(),
    }
}

/// `file` without the block for `id`, or `None` if nothing of the user's is left.
pub fn without_block(file: &[u8], id: &str) -> Option<Vec<u8>> {
    let Some((before, after)) = split(file, id) else { return Some(file.to_vec()) };
    let stays_a_line = |shorter: &&[u8]| {
        shorter.is_empty() || shorter.ends_with(b"\n") || after.is_empty() || after.starts_with(b"\n")
    };
    let rest = [before.strip_suffix(b"\n").filter(stays_a_line).unwrap_or(before), after].concat();
    (rest != CREATED).then_some(rest)
}

pub fn has_block(file: &[u8], id: &str) -> bool {
    split(file, id).is_some()
}

fn markers(id: &str) -> (String, String) {
    (format!("# >>> aprd {id}\n"), format!("# <<< aprd {id}\n"))
}

/// What stands before and after the block. A first marker that has lost its partner is the user's text.
fn split<'a>(file: &'a [u8], id: &str) -> Option<(&'a [u8], &'a [u8])> {
    let (begin, end) = markers(id);
    let end = end.trim_end().as_bytes();
    let last = file.windows(end.len()).position(|window| window == end)?;
    let first = file[..last].windows(begin.len()).rposition(|window| window == begin.as_bytes())?;
    let after = &file[last + end.len()..];
    Some((&file[..first], after.strip_prefix(b"\n").unwrap_or(after)))
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}
