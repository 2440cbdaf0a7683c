//! Finds a build's root and its tool from the files alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{BuildTool, Invocation, Values};
use aprd_host::UserError;
use walkdir::{DirEntry, WalkDir};

use crate::pom::aggregates;
use crate::tool;

const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const MAX_MODULE_DEPTH: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub tool: BuildTool,
    /// The root of the build, canonical.
    pub directory: PathBuf,
}

impl Project {
    /// The build that `dir` belongs to, or else the only one below it.
    pub fn detect(dir: &Path, repository: &Path) -> Result<Self> {
        let dir = dir.canonicalize().map_err(|error| {
            UserError::usage(
                format!("Cannot open {}: {error}.", dir.display()),
                "Name a folder of the project.",
            )
        })?;
        let repository = repository.canonicalize()?;
        if let Some(project) = Self::at_or_above(&dir, &repository) {
            return Ok(project);
        }
        let mut below: Vec<Self> = Vec::new();
        for project in candidate_folders(&dir, 3).filter_map(|folder| Self::at_or_above(&folder, &repository))
        {
            if !below.contains(&project) {
                below.push(project);
            }
        }
        if below.len() == 1 {
            return Ok(below.remove(0));
        }
        let names: Vec<_> = below.iter().map(|project| project.directory.display().to_string()).collect();
        let cause = if names.is_empty() {
            format!(
                "{} has no Gradle or Maven build: no pom.xml, build.gradle or settings.gradle.",
                dir.display()
            )
        } else {
            format!("{} holds several builds: {}.", dir.display(), names.join(", "))
        };
        Err(UserError::setup(cause, "Run aprd in the folder of one Gradle or Maven build.").into())
    }

    fn at_or_above(dir: &Path, repository: &Path) -> Option<Self> {
        let mut folders = dir.ancestors().take_while(|folder| folder.starts_with(repository)).peekable();
        let tool = loop {
            match tool_of(folders.peek()?) {
                Some(tool) => break tool,
                None => folders.next(),
            };
        };
        let nearest = *folders.peek()?;
        let directory = match tool {
            BuildTool::Gradle => folders.find(|folder| has_any(folder, &GRADLE_SETTINGS)).unwrap_or(nearest),
            BuildTool::Maven => {
                folders.fold(nearest, |root, folder| if aggregates(folder, root) { folder } else { root })
            }
        };
        Some(Self { tool, directory: directory.to_owned() })
    }

    /// Some projects keep both a Gradle and a Maven build.
    pub fn other_build(&self) -> Option<Self> {
        let (tool, files) = match self.tool {
            BuildTool::Gradle => (BuildTool::Maven, vec!["pom.xml"]),
            BuildTool::Maven => (BuildTool::Gradle, [GRADLE_SETTINGS, GRADLE_SCRIPTS].concat()),
        };
        has_any(&self.directory, &files).then(|| Self { tool, directory: self.directory.clone() })
    }

    /// A plain run of the build: through its wrapper if it has one, else the tool on the `PATH`.
    pub fn invocation(&self, environment: Values) -> Result<Invocation> {
        let executable = match tool::wrapper(self.tool, &self.directory) {
            Some(wrapper) => wrapper,
            None => tool::on_path(self.tool, &environment)?,
        };
        Ok(Invocation {
            tool: self.tool,
            executable,
            directory: self.directory.clone(),
            environment,
            ..Invocation::default()
        })
    }

    /// Where each module writes its unit tests' reports by convention, whether or not it has yet.
    pub fn report_dirs(&self) -> Vec<PathBuf> {
        let folders = candidate_folders(&self.directory, MAX_MODULE_DEPTH);
        match self.tool {
            // A Gradle module needs no script of its own.
            BuildTool::Gradle => folders
                .filter(|folder| {
                    has_any(folder, &GRADLE_SCRIPTS) || has_any(folder, &["src/main", "src/test"])
                })
                .map(|module| module.join("build/test-results/test"))
                .collect(),
            BuildTool::Maven => folders
                .filter(|folder| has_any(folder, &["pom.xml"]))
                .map(|module| module.join("target/surefire-reports"))
                .collect(),
        }
    }
}

/// Where a folder has both builds, Maven's counts only if it alone has been run, or else alone has a wrapper.
fn tool_of(folder: &Path) -> Option<BuildTool> {
    let gradle = has_any(folder, &GRADLE_SETTINGS) || has_any(folder, &GRADLE_SCRIPTS);
    let maven_is_used = !has_any(folder, &[".gradle"])
        && (has_any(folder, &["target"]) || has_any(folder, &["mvnw"]) && !has_any(folder, &["gradlew"]));
    if has_any(folder, &["pom.xml"]) && (!gradle || maven_is_used) {
        Some(BuildTool::Maven)
    } else {
        gradle.then_some(BuildTool::Gradle)
    }
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).exists())
}

/// `top` and the folders below it that could be modules: not sources, outputs or hidden ones.
fn candidate_folders(top: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let could_be_a_module = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let skipped = name.starts_with('.')
            || matches!(&*name, "build" | "buildSrc" | "target" | "node_modules")
            || (name == "src" && has_any(entry.path(), &["main", "test"]));
        entry.depth() == 0 || (entry.file_type().is_dir() && !skipped)
    };
    let walk = WalkDir::new(top).max_depth(depth).sort_by_file_name().into_iter();
    walk.filter_entry(could_be_a_module).flatten().map(DirEntry::into_path)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn repository(files: &[(&str, &str)]) -> (tempfile::TempDir, PathBuf) {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        (scratch, root)
    }

    #[test]
    fn a_maven_module_belongs_to_the_pom_that_lists_it() {
        let pom = "<module> libs/core </module><!-- <module>sample</module> -->";
        let (_scratch, root) =
            repository(&[("pom.xml", pom), ("libs/core/pom.xml", ""), ("sample/pom.xml", "")]);
        assert_eq!(Project::detect(&root.join("libs/core"), &root).unwrap().directory, root);
        assert_eq!(Project::detect(&root.join("sample"), &root).unwrap().directory, root.join("sample"));
    }

    #[test]
    fn a_maven_4_subproject_belongs_to_the_pom_that_lists_or_discovers_it() {
        let model = |version: &str, rest: &str| {
            format!(
                "<project><modelVersion>{version}</modelVersion><packaging>pom</packaging>{rest}</project>"
            )
        };
        for (pom, is_root) in [
            (model("4.1.0", "<subprojects><subproject>core</subproject></subprojects>"), true),
            (model("4.1.0", "<subprojects><subproject>other</subproject></subprojects>"), false),
            (model("4.1.0", ""), true),
            (model("4.0.0", ""), false),
        ] {
            let (_scratch, root) = repository(&[("pom.xml", &pom), ("core/pom.xml", "")]);
            assert_eq!(
                Project::detect(&root.join("core"), &root).unwrap().directory == root,
                is_root,
                "{pom}"
            );
        }
    }

    #[test]
    fn a_gradle_build_in_a_subfolder_is_found_from_above_and_below() {
        let files = [
            ("java/settings.gradle.kts", ""),
            ("java/a/build.gradle.kts", ""),
            ("java/b/src/test/T.java", ""),
        ];
        let (_scratch, root) = repository(&files);
        let project = Project::detect(&root, &root).unwrap();
        assert_eq!(project, Project { tool: BuildTool::Gradle, directory: root.join("java") });
        assert_eq!(Project::detect(&root.join("java/a"), &root).unwrap(), project);
        let expected =
            ["a", "b"].map(|module| root.join("java").join(module).join("build/test-results/test"));
        assert_eq!(project.report_dirs(), expected);
    }

    #[test]
    fn no_build_or_several_are_explained() {
        let (_scratch, root) =
            repository(&[("a/pom.xml", ""), ("b/build.gradle", ""), ("docs/index.md", "")]);
        assert!(Project::detect(&root, &root).unwrap_err().to_string().contains("several builds"));
        assert!(
            Project::detect(&root.join("docs"), &root)
                .unwrap_err()
                .to_string()
                .contains("no Gradle or Maven")
        );
    }
}
