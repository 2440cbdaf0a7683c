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
pub fn with_block(file: Option<&[u8]>, id: &str, hook: &Path) -> Vec<u8> {
    let (begin, end) = markers(id);
    let hook = quoted(hook);
    // It names no project, since people publish this file with their dotfiles.
    let block = format!(
        "{begin}# `aprd init --remove` in the project takes it out.\nif [ -r {hook} ]; then . {hook}; fi\n{end}"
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

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;

    #[test]
    fn blocks_added_and_removed_in_any_order_leave_the_users_bytes() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let text = (0..random.usize(..6)).map(|_| *random.choice(b"a#\n\r\xe9").unwrap()).collect();
            let original: Option<Vec<u8>> = (random.u8(..4) > 0).then_some(text);
            let mut ids = ["a1", "b2", "c3", "a1"];
            let mut file = original.clone();
            for id in ids {
                file = Some(with_block(file.as_deref(), id, Path::new("/h")));
            }
            random.shuffle(&mut ids);
            for id in ids {
                file = file.and_then(|file| without_block(&file, id));
            }
            assert_eq!(file, original);
        }
    }

    #[test]
    fn a_line_added_after_the_block_stays_a_line() {
        let file = [&with_block(Some(b"A=1"), "a1", Path::new("/h"))[..], b"B=2\n"].concat();
        assert_eq!(without_block(&file, "a1").unwrap(), b"A=1\nB=2\n");
    }

    #[test]
    fn the_hook_keeps_to_its_project_and_keeps_the_users_extensions() {
        let scratch = tempfile::tempdir().unwrap();
        let outside = scratch.path().canonicalize().unwrap();
        let (project, jar) = (outside.join("Zoë's shop"), outside.join("a b.jar"));
        fs::create_dir_all(project.join(".mvn")).unwrap();
        fs::write(&jar, "").unwrap();
        let arguments = |folder: &Path, variable: (&str, &str), arguments: &[&str]| {
            let mut shell = Command::new("sh");
            shell
                .arg("-euc")
                .arg(hook_script(&jar, &project) + "printf '%s|' \"$@\"")
                .arg("mvn")
                .args(arguments);
            shell.env_remove("MAVEN_ARGS").env_remove("APRD_DISABLE").env(variable.0, variable.1);
            let printed = String::from_utf8(shell.current_dir(folder).output().unwrap().stdout).unwrap();
            printed.replace(jar.to_str().unwrap(), "JAR").replace("-Dmaven.ext.class.path", "EXT")
        };
        let plain = ("MAVEN_OPTS", "");
        assert_eq!(arguments(&project.join(".mvn"), plain, &["a b"]), "EXT=JAR|a b|");
        assert_eq!(
            arguments(&outside, plain, &["-f", "Zoë's shop/pom.xml"]),
            "EXT=JAR|-f|Zoë's shop/pom.xml|"
        );
        assert_eq!(arguments(&outside, plain, &["test"]), "test|");
        assert_eq!(arguments(&project, plain, &["--file=.."]), "--file=..|");
        assert_eq!(arguments(&project, ("APRD_DISABLE", "1"), &["test"]), "test|");
        assert_eq!(arguments(&project, plain, &["-Dmaven.ext.class.path=m.jar", "t"]), "EXT=m.jar:JAR|t|");
        let options = ("MAVEN_OPTS", "-Dmaven.ext.class.path=o.jar -Xmx1g");
        assert_eq!(arguments(&project, options, &[]), "EXT=o.jar:JAR|");
        for config in
            ["-q -Dmaven.ext.class.path=c.jar -B", "-Dmaven.ext.class.path=c.jar\r\n#maven.ext.class.path=x"]
        {
            fs::write(project.join(".mvn/maven.config"), config).unwrap();
            assert_eq!(arguments(&project, options, &[]), "EXT=c.jar:JAR|");
        }
        fs::remove_file(&jar).unwrap();
        assert_eq!(arguments(&project, plain, &["test"]), "test|");
    }
}
