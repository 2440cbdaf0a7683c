//! Picks from a build's output the lines that say why it failed.

use std::path::Path;
use std::sync::LazyLock;

use aprd_api::{CompilerMessage, Invocation};
use regex::Regex;

use crate::{maven, redactor_for};

const MAX_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 400;
const ADVICE: [&str; 6] = [
    "-> [Help",
    "[Help ",
    "To see the full stack trace",
    "Re-run Maven",
    "For more information about",
    "After correcting the problems",
];

/// With paths relative to the build, and without the values of its environment and properties.
pub fn explanation(output: &str, invocation: &Invocation) -> String {
    let output = without_colours(output).replace(&format!("{}/", invocation.directory.display()), "");
    let lines: Vec<&str> = output.lines().map(str::trim_end).filter(|line| !is_class_loading(line)).collect();
    let mut chosen = [gradle_lines(&lines), maven_lines(&lines)].concat();
    if chosen.is_empty() {
        chosen = lines[lines.len().saturating_sub(MAX_LINES / 2)..].to_vec();
    }
    let shown = chosen.into_iter().filter(|line| !line.trim().is_empty()).take(MAX_LINES);
    let cut: Vec<String> = shown.map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect();
    let mut explanation = cut.join("\n");
    redactor_for(invocation).text(&mut explanation);
    explanation
}

pub fn without_colours(output: &str) -> String {
    anstream::adapter::strip_str(output).to_string().replace('\r', "")
}

/// The compiler's errors in an explanation. `folder` is the build's, relative to the repository's root.
pub fn compiler_messages(explanation: &str, folder: &Path) -> Vec<CompilerMessage> {
    // As javac, Maven and Kotlin print them.
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        let (prefix, file) = (r"(?:\[ERROR\] |e: (?:file://)?)?", r"(\S.*?\.(?:java|kt|groovy|scala))");
        Regex::new(&format!(r"(?m)^\s*{prefix}{file}:\[?(\d+)(?:,\d+\]|: error:|:\d+) *(.*)$"))
            .expect("a valid pattern")
    });
    let mut messages = Vec::new();
    for found in ERROR.captures_iter(explanation) {
        let (file, message) = (folder.join(&found[1]).display().to_string(), found[3].to_owned());
        let message = CompilerMessage { file, line: found[2].parse().unwrap_or(0), message };
        // Maven prints each twice.
        if !messages.contains(&message) {
            messages.push(message);
        }
    }
    messages
}

fn is_class_loading(line: &str) -> bool {
    line.contains("[class,load") || line.starts_with("[Loaded ") || line.starts_with("[Opened ")
}

/// The compiler's errors with their excerpts, then Gradle's own account.
fn gradle_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let Some(account) = lines.iter().position(|line| line.starts_with("FAILURE: ")) else {
        return Vec::new();
    };
    let mut chosen = Vec::new();
    let mut wanted = false;
    for line in &lines[..account] {
        wanted = line.contains(": error: ")
            || line.starts_with("e: ")
            || (wanted && line.starts_with([' ', '\t']));
        if wanted && chosen.len() < MAX_LINES * 3 / 4 {
            chosen.push(*line);
        }
    }
    let compiler_lines = chosen.len();
    for line in &lines[account..] {
        let heading = line.starts_with("* ") || line.starts_with("BUILD FAILED");
        let repeated = chosen[..compiler_lines].iter().any(|earlier| earlier.trim() == line.trim());
        if heading {
            wanted = ["* What went wrong:", "* Where:"].contains(line);
        } else if wanted && !repeated {
            chosen.push(line);
        }
    }
    chosen
}

/// Failing tests are errors to Maven too, so only what follows its verdict counts.
fn maven_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let verdict = lines.iter().rposition(|line| line.ends_with("BUILD FAILURE"));
    let is_about_a_crash =
        |line: &&str| maven::tells_of_a_lost_jvm(line) || line.contains("Process Exit Code");
    if verdict.is_none() && lines.iter().any(is_about_a_crash) {
        return lines.iter().copied().filter(is_about_a_crash).collect();
    }
    let errors = lines[verdict.unwrap_or(0)..].iter().filter_map(|line| line.strip_prefix("[ERROR] "));
    let useful = errors.take_while(|line| !ADVICE.iter().any(|advice| line.starts_with(advice)));
    useful.filter(|line| !line.trim_start().starts_with("at ") && !line.starts_with("Command was")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_errors_are_found_once_with_paths_from_the_repositorys_root() {
        let explanation = "my app/A.java:3: error: cannot find symbol\n    int x = y;\n\
            my app/A.java:9: warning: [removal] it will go\n\
            B.java:[4,17] ';' expected\nB.java:[4,17] ';' expected\n\
            e: file://C.kt:5:1 Unresolved reference\n\
            \tat app.D.run(D.java:6)";
        let found = compiler_messages(explanation, Path::new("server"));
        let found: Vec<_> = found.iter().map(|it| (it.file.as_str(), it.line, it.message.as_str())).collect();
        assert_eq!(
            found,
            [
                ("server/my app/A.java", 3, "cannot find symbol"),
                ("server/B.java", 4, "';' expected"),
                ("server/C.kt", 5, "Unresolved reference"),
            ]
        );
    }
}
