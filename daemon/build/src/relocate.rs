//! Moves an invocation from the user's checkout to a worktree.

use std::path::Path;

use aprd_api::{Invocation, Values};
use aprd_host::move_paths;

use crate::tool;

/// They name tools and caches, which a worktree lacks even if they lie in the checkout.
const STAY: [&str; 9] = [
    "APRD_CACHE",
    "APRD_HOME",
    "GRADLE_USER_HOME",
    "HOME",
    "JAVA_HOME",
    "M2_HOME",
    "MAVEN_HOME",
    "PATH",
    "maven.repo.local",
];

pub fn relocate(invocation: &Invocation, repository: &Path, worktree: &Path) -> Invocation {
    let (from, to) = (repository.to_string_lossy(), worktree.to_string_lossy());
    let text = |text: &String| move_unless_local(text, &from, &to);
    let values = |values: &Values| {
        let moved = |name: &String, value| {
            if STAY.contains(&name.as_str()) { String::clone(value) } else { text(value) }
        };
        Values(values.0.iter().map(|(name, value)| (name.clone(), moved(name, value))).collect())
    };
    let directory = match invocation.directory.strip_prefix(repository) {
        Ok(inner) => worktree.components().chain(inner.components()).collect(),
        // Never the user's own folder, whatever the caller meant.
        Err(_) if !invocation.directory.starts_with(worktree) => worktree.to_owned(),
        Err(_) => invocation.directory.clone(),
    };
    let is_the_wrapper = invocation.executable.parent() == Some(&invocation.directory);
    let wrapper = tool::wrapper(invocation.tool, &directory)
        .filter(|_| is_the_wrapper || !invocation.executable.exists());
    let argument = |argument: &String| {
        if argument.starts_with("--gradle-user-home") { argument.clone() } else { text(argument) }
    };
    Invocation {
        tool: invocation.tool,
        executable: wrapper.unwrap_or_else(|| invocation.executable.clone()),
        directory,
        arguments: invocation.arguments.iter().map(argument).collect(),
        system_properties: values(&invocation.system_properties),
        project_properties: values(&invocation.project_properties),
        environment: values(&invocation.environment),
    }
}

/// A file that only the checkout has, such as ignored settings, is read where it is.
fn move_unless_local(text: &str, from: &str, to: &str) -> String {
    move_paths(text, from, to, |inner| {
        Path::new(&format!("{from}{inner}")).is_file() && !Path::new(&format!("{to}{inner}")).exists()
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn tools_and_files_that_only_the_checkout_has_stay_there() {
        let scratch = tempfile::tempdir().unwrap();
        let (checkout, worktree) = (scratch.path().join("my shop"), scratch.path().join("copy"));
        for file in [
            checkout.join("java/ignored.xml"),
            checkout.join("java/tracked.xml"),
            worktree.join("java/tracked.xml"),
        ] {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let at = |root: &Path, name: &str| root.join("java").join(name).display().to_string();
        let variables = |data| {
            Values([("JAVA_HOME".into(), at(&checkout, "jdk")), ("DATA".into(), at(data, "data"))].into())
        };
        let invocation = |root| Invocation {
            directory: Path::join(root, "java"),
            arguments: vec![format!("--settings={}", at(&checkout, "ignored.xml")), at(root, "tracked.xml")],
            environment: variables(root),
            ..Invocation::default()
        };
        assert_eq!(relocate(&invocation(&checkout), &checkout, &worktree), invocation(&worktree));
    }
}
