//! Maps the build's paths to the lab's. Nothing runs from a file that the user's build may rewrite.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::Module;
use aprd_git::LocalFiles;
use aprd_host::fingerprint;

use super::seat::Furnishing;
use crate::Request;
use crate::jvm::{CompilerSettings, Folder};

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

pub(super) struct Layout {
    pub folder: PathBuf,
    pub checkout: PathBuf,
    pub mirrored: Vec<Folder>,
    /// The test class path, with copies in place of the project's own entries.
    pub class_path: Vec<PathBuf>,
    /// Its jars.
    pub libraries: Vec<PathBuf>,
    pub modules: Vec<ModuleSources>,
    pub test_roots: Vec<String>,
    working_directory: PathBuf,
}

pub(super) struct ModuleSources {
    /// Relative to the repository's root, each with a closing slash.
    pub roots: Vec<String>,
    pub encoding: Option<String>,
    pub compiler: CompilerSettings,
}

impl Layout {
    pub fn new(request: &Request, folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(folder.join("jars"))?;
        let (modules, task) = (&request.run.modules, &request.run.tasks[request.task]);
        let mut layout = Self {
            folder,
            checkout: request.checkout.clone(),
            mirrored: Vec::new(),
            class_path: Vec::new(),
            libraries: Vec::new(),
            modules: Vec::new(),
            test_roots: Vec::new(),
            working_directory: PathBuf::new(),
        };
        layout.working_directory = layout.relative(&task.working_directory).unwrap_or_default();
        let tests_first: Vec<PathBuf> = task
            .test_class_dirs
            .iter()
            .filter(|dir| !task.class_path.contains(dir))
            .chain(&task.class_path)
            .cloned()
            .collect();
        layout.class_path = layout.copies(&tests_first, modules)?;
        layout.libraries = layout.class_path.iter().filter(|entry| entry.is_file()).cloned().collect();
        let tested: Vec<PathBuf> = layout.mirrored.iter().map(|folder| folder.from.clone()).collect();
        // Of two classes with one name, as in multi-release sources, the first on the class path runs.
        let mut in_order: Vec<&Module> = modules.iter().collect();
        in_order.sort_by_key(|module| {
            tested.iter().position(|entry| module.output_dirs.contains(entry)).unwrap_or(usize::MAX)
        });
        for module in in_order {
            if module.name != task.module && !module.output_dirs.iter().any(|output| tested.contains(output))
            {
                // It may have a class of the same name, which these tests never run.
                continue;
            }
            let class_path =
                layout.copies(&[&module.output_dirs[..], &module.compiler.class_path].concat(), modules)?;
            let compiler = CompilerSettings {
                class_path,
                processor_path: module.compiler.processor_path.clone(),
                options: compiler_options(&module.compiler.options),
                scratch: layout.folder.join("generated"),
            };
            let roots = layout.roots(&module.source_roots);
            layout.modules.push(ModuleSources {
                roots,
                encoding: module.compiler.encoding.clone(),
                compiler,
            });
            let first = if module.name == task.module { 0 } else { layout.test_roots.len() };
            layout.test_roots.splice(first..first, layout.roots(&module.other_roots));
        }
        layout.remove_unused_copies()?;
        Ok(layout)
    }

    /// Lets patched code call the worker's runtime.
    pub fn with_runtime(mut self, runtime: &Path) -> Self {
        self.modules.iter_mut().for_each(|module| module.compiler.class_path.push(runtime.to_owned()));
        self
    }

    /// Changes when a warm JVM would hold a stale library open.
    pub fn fingerprint(&self) -> String {
        let compiled_against = self.modules.iter().flat_map(|module| &module.compiler.class_path);
        let jars = self
            .libraries
            .iter()
            .chain(compiled_against)
            .filter_map(|jar| Some((jar, jar.metadata().ok().filter(fs::Metadata::is_file)?)));
        let stamps = jars.map(|(jar, about)| format!("{jar:?} {} {:?}", about.len(), about.modified().ok()));
        fingerprint(stamps.chain([format!("{:?}", self.folder)]))
    }

    pub fn programs(&self) -> PathBuf {
        self.folder.join("programs")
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

    pub fn furnishing(
        &self,
        number: usize,
        project: &Path,
        commit: &str,
        local_files: &LocalFiles,
    ) -> Furnishing {
        let link =
            |folder: &Folder| Some((self.tree(number).join(self.relative(&folder.from)?), folder.to.clone()));
        let on_class_path =
            self.class_path.iter().filter(|entry| self.mirrored.iter().any(|folder| folder.to == **entry));
        Furnishing {
            project: project.to_owned(),
            commit: commit.to_owned(),
            local_files: local_files.clone(),
            tree: self.tree(number),
            links: self.mirrored.iter().filter_map(link).collect(),
            class_folders: on_class_path.map(|folder| folder.display().to_string()).collect(),
        }
    }

    fn relative(&self, path: &Path) -> Option<PathBuf> {
        let resolved = || Some(path.canonicalize().ok()?.strip_prefix(&self.checkout).ok()?.to_owned());
        path.strip_prefix(&self.checkout).map(Path::to_owned).ok().or_else(resolved)
    }

    fn roots(&self, roots: &[PathBuf]) -> Vec<String> {
        roots.iter().filter_map(|root| Some(self.relative(root)?.join("").display().to_string())).collect()
    }

    fn copies(&mut self, entries: &[PathBuf], modules: &[Module]) -> Result<Vec<PathBuf>> {
        let mut copies = Vec::new();
        for entry in entries {
            let packaged = modules.iter().find(|module| module.archive.as_ref() == Some(entry));
            for entry in packaged.map_or(std::slice::from_ref(entry), |module| &module.output_dirs) {
                if entry.is_dir() {
                    copies.push(
                        self.mirror(entry, !modules.iter().any(|module| module.output_dirs.contains(entry))),
                    );
                } else if entry.is_file() {
                    copies.push(if self.relative(entry).is_some() {
                        self.copy_jar(entry)?
                    } else {
                        entry.clone()
                    });
                }
            }
        }
        Ok(copies)
    }

    fn mirror(&mut self, from: &Path, tests: bool) -> PathBuf {
        let name = self.relative(from).unwrap_or_else(|| from.to_owned());
        let to = self.folder.join("classes").join(fingerprint([name.as_os_str().as_encoded_bytes()]));
        if self.mirrored.iter().all(|folder| folder.to != to) {
            // The JVM must find the folder when it starts, which is before it is filled.
            let _ = fs::create_dir_all(&to);
            self.mirrored.push(Folder { from: from.to_owned(), to: to.clone(), tests });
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
            .modules
            .iter()
            .flat_map(|module| &module.compiler.class_path)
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
