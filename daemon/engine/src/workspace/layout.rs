//! Maps the build's paths to the workspace's. Nothing runs from a file that the user's build may rewrite.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{CompilerOptions, Module};
use aprd_host::fingerprint;

use super::description::BuildDescription;
use crate::jvm::{ClassFolder, CompilerSettings};

/// Options that only check or report, or that name a place of their own, with their count of values.
const DROPPED_OPTIONS: [(&str, usize); 13] = [
    ("-Werror", 0),
    ("-Xlint", 0),
    ("-Xdoclint", 0),
    ("-Xplugin", 0),
    ("-XD", 0),
    ("-J", 0),
    ("-g", 0),
    ("-verbose", 0),
    ("-deprecation", 0),
    ("-Xmaxerrs", 1),
    ("-Xmaxwarns", 1),
    ("--module-version", 1),
    ("--patch-module", 1),
];

/// The options by which a build can fail on a warning. Only a check of the user's code applies them.
const LINT_OPTIONS: [&str; 4] = ["-Werror", "-Xlint", "-Xdoclint", "-deprecation"];

pub(super) struct Layout {
    pub folder: PathBuf,
    pub description: Arc<BuildDescription>,
    pub class_folders: Vec<ClassFolder>,
    /// The test class path, with copies in place of the project's own entries.
    pub class_path: Vec<PathBuf>,
    /// Its jars.
    pub libraries: Vec<PathBuf>,
    /// The production code, in the order of the class path, and then the task's tests.
    pub source_sets: Vec<SourceSet>,
    pub test_roots: Vec<String>,
    /// Where tests expect each of the class folders, relative to the checkout.
    links: Vec<(PathBuf, PathBuf)>,
    working_directory: PathBuf,
}

/// Sources that are compiled together.
pub(super) struct SourceSet {
    /// Relative to the repository's root, each with a closing slash.
    pub roots: Vec<String>,
    pub encoding: Option<String>,
    pub is_test: bool,
    /// The copies of its own classes.
    pub outputs: Vec<PathBuf>,
    pub compiler: CompilerSettings,
    pub lint_options: Vec<String>,
    /// A javac plugin, such as Error Prone, can fail the build on code that compiles here.
    pub has_plugin: bool,
}

impl Layout {
    pub fn new(description: &Arc<BuildDescription>, folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(folder.join("jars"))?;
        let (modules, task) = (&description.run.modules, description.task());
        let mut layout = Self {
            folder,
            description: Arc::clone(description),
            class_folders: Vec::new(),
            class_path: Vec::new(),
            libraries: Vec::new(),
            source_sets: Vec::new(),
            test_roots: Vec::new(),
            links: Vec::new(),
            working_directory: description.relative(&task.working_directory).unwrap_or_default(),
        };
        let unlisted = task.test_class_dirs.iter().filter(|dir| !task.class_path.contains(dir));
        let tests_first: Vec<PathBuf> = unlisted.chain(&task.class_path).cloned().collect();
        layout.class_path = layout.copies(&tests_first)?;
        layout.libraries = layout.class_path.iter().filter(|entry| entry.is_file()).cloned().collect();

        let tested: Vec<PathBuf> = layout.class_folders.iter().map(|folder| folder.from.clone()).collect();
        let position = |module: &Module| {
            tested
                .iter()
                .position(|entry| module.output_dirs.iter().any(|dir| description.on_disk(dir) == *entry))
        };
        // A module that these tests never run may have a class of the same name as one that they do.
        let mut in_order: Vec<&Module> = modules
            .iter()
            .filter(|module| module.name == task.module || position(module).is_some())
            .collect();
        // Of two classes with one name, as in multi-release sources, the first on the class path runs.
        in_order.sort_by_key(|module| position(module).unwrap_or(usize::MAX));
        for module in in_order {
            layout.add_source_set(&module.source_roots, &module.output_dirs, &module.compiler, false)?;
            let first = if module.name == task.module { 0 } else { layout.test_roots.len() };
            layout.test_roots.splice(first..first, layout.roots(&module.other_roots));
        }
        for tests in modules.iter().filter_map(|module| module.tests.as_ref()) {
            if task.test_class_dirs.contains(&tests.output_dir) {
                let outputs = std::slice::from_ref(&tests.output_dir);
                layout.add_source_set(&tests.source_roots, outputs, &tests.compiler, true)?;
            }
        }
        layout.remove_unused_copies()?;
        Ok(layout)
    }

    /// Lets patched code call the worker's runtime.
    pub fn add_runtime(&mut self, runtime: &Path) {
        for set in &mut self.source_sets {
            set.compiler.class_path.push(runtime.to_owned());
        }
    }

    /// Changes with any jar that the tests or the production code use.
    pub fn libraries_digest(&self) -> String {
        let production = self.source_sets.iter().filter(|set| !set.is_test);
        let entries = self.libraries.iter().chain(production.flat_map(|set| &set.compiler.class_path));
        fingerprint(stamps(entries).chain([format!("{:?}", self.folder.parent().unwrap_or(&self.folder))]))
    }

    /// Changes when a warm JVM would hold a stale jar open.
    pub fn jars_digest(&self) -> String {
        let compiled_against = self.source_sets.iter().flat_map(|set| &set.compiler.class_path);
        fingerprint(stamps(self.libraries.iter().chain(compiled_against)))
    }

    /// An index into the source sets.
    pub fn source_set_of(&self, path: &str) -> Option<usize> {
        self.source_sets.iter().position(|set| set.roots.iter().any(|root| path.starts_with(root.as_str())))
    }

    pub fn holds_own_test(&self, class: &str) -> bool {
        let file = format!("{}.class", class.replace('.', "/"));
        let folders: Vec<PathBuf> =
            self.description.task().test_class_dirs.iter().map(|dir| self.description.on_disk(dir)).collect();
        self.class_folders
            .iter()
            .any(|folder| folders.contains(&folder.from) && folder.to.join(&file).is_file())
    }

    pub fn patched_classes(&self) -> PathBuf {
        self.folder.join("patched")
    }

    /// The copies that the workers load the project's classes from, in order.
    pub fn own_class_path(&self) -> Vec<PathBuf> {
        let is_own = |entry: &&PathBuf| self.class_folders.iter().any(|folder| folder.to == **entry);
        self.class_path.iter().filter(is_own).cloned().collect()
    }

    /// Where a worker's tests expect the build's output folders, and the copies to show there.
    pub fn links(&self, number: usize) -> Vec<(PathBuf, PathBuf)> {
        self.links.iter().map(|(relative, copy)| (self.tree(number).join(relative), copy.clone())).collect()
    }

    pub fn sandbox(&self, number: usize) -> PathBuf {
        self.folder.join(format!("worker-{number}"))
    }

    /// A worker's own copy of the snapshot.
    pub fn tree(&self, number: usize) -> PathBuf {
        self.sandbox(number).join("tree")
    }

    pub fn working_directory(&self, number: usize) -> PathBuf {
        self.tree(number).join(&self.working_directory)
    }

    fn add_source_set(
        &mut self,
        roots: &[PathBuf],
        outputs: &[PathBuf],
        options: &CompilerOptions,
        is_test: bool,
    ) -> Result<()> {
        let outputs = self.copies(outputs)?;
        let processors =
            |path: &Vec<PathBuf>| path.iter().map(|entry| self.description.on_disk(entry)).collect();
        let processor_path = options.processor_path.as_ref().map(processors);
        let compiler = CompilerSettings {
            class_path: [outputs.clone(), self.copies(&options.class_path)?].concat(),
            processor_path,
            options: compiler_options(&options.options),
            scratch: self.folder.join("generated"),
        };
        let is_lint = |option: &&String| LINT_OPTIONS.iter().any(|lint| option.starts_with(lint));
        self.source_sets.push(SourceSet {
            roots: self.roots(roots),
            encoding: options.encoding.clone(),
            is_test,
            outputs,
            compiler,
            lint_options: options.options.iter().filter(is_lint).cloned().collect(),
            has_plugin: options.options.iter().any(|option| option.starts_with("-Xplugin")),
        });
        Ok(())
    }

    fn roots(&self, roots: &[PathBuf]) -> Vec<String> {
        let relative = roots.iter().filter_map(|root| self.description.relative(root));
        relative.map(|root| root.join("").display().to_string()).collect()
    }

    fn copies(&mut self, entries: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let description = Arc::clone(&self.description);
        let (modules, mut copies) = (&description.run.modules, Vec::new());
        for entry in entries {
            let packaged = modules.iter().find(|module| module.archive.as_ref() == Some(entry));
            for entry in packaged.map_or(std::slice::from_ref(entry), |module| &module.output_dirs) {
                let on_disk = description.on_disk(entry);
                if on_disk.is_dir() {
                    let is_production = modules.iter().any(|module| module.output_dirs.contains(entry));
                    copies.push(self.copy_folder(entry, !is_production));
                } else if on_disk.is_file() && description.relative(entry).is_some() {
                    copies.push(self.copy_jar(&on_disk)?);
                } else if on_disk.is_file() {
                    copies.push(on_disk);
                }
            }
        }
        Ok(copies)
    }

    /// The compiler server fills the copy.
    fn copy_folder(&mut self, entry: &Path, tests: bool) -> PathBuf {
        let relative = self.description.relative(entry);
        let name = relative.as_deref().unwrap_or(entry);
        let to = self.folder.join("classes").join(fingerprint([name.as_os_str().as_encoded_bytes()]));
        if self.class_folders.iter().all(|folder| folder.to != to) {
            // The JVM must find the folder when it starts, which is before it is filled.
            let _ = fs::create_dir_all(&to);
            self.class_folders.push(ClassFolder {
                from: self.description.on_disk(entry),
                to: to.clone(),
                tests,
            });
            self.links.extend(relative.map(|relative| (relative, to.clone())));
        }
        to
    }

    fn copy_jar(&self, jar: &Path) -> Result<PathBuf> {
        let bytes = fs::read(jar)?;
        let folder = self.folder.join("jars").join(fingerprint([&bytes]));
        let name = jar.file_name().unwrap_or_default();
        aprd_host::create_once(&folder, |draft| Ok(fs::write(draft.join(name), &bytes)?))?;
        Ok(fs::read_dir(&folder)?.next().transpose()?.map_or_else(|| jar.to_owned(), |entry| entry.path()))
    }

    fn remove_unused_copies(&self) -> Result<()> {
        let used: Vec<&PathBuf> = self
            .source_sets
            .iter()
            .flat_map(|set| &set.compiler.class_path)
            .chain(&self.class_path)
            .collect();
        for folder in fs::read_dir(self.folder.join("jars"))? {
            let folder = folder?.path();
            if !used.iter().any(|entry| entry.starts_with(&folder)) {
                fs::remove_dir_all(folder)?;
            }
        }
        Ok(())
    }
}

fn stamps<'a>(entries: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = String> {
    let jars = entries.filter_map(|jar| Some((jar, jar.metadata().ok().filter(fs::Metadata::is_file)?)));
    jars.map(|(jar, about)| format!("{jar:?} {} {:?}", about.len(), about.modified().ok()))
}

fn compiler_options(options: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut rest = options.iter();
    while let Some(option) = rest.next() {
        match DROPPED_OPTIONS.iter().find(|(prefix, _)| option.starts_with(prefix)) {
            Some((name, 1)) if option == name => drop(rest.next()),
            Some(_) => {}
            None => kept.push(option.clone()),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_level_is_kept_and_the_linting_dropped() {
        let options =
            ["-Werror", "--release", "11", "-Xmaxerrs", "5", "-Xlint:all", "-parameters", "-g:none"]
                .map(String::from);
        assert_eq!(compiler_options(&options), ["--release", "11", "-parameters"]);
    }
}
