//! Compiled classes: the build's, and a patch's.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use aprd_git::LocalFiles;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ClassIndex {
    pub classes: Vec<ClassInfo>,
    /// For each source, such as `org/example/Cart.java`, the id under which coverage counts each line.
    pub line_ids_by_source: HashMap<String, HashMap<u32, u32>>,
    /// No line has this id or a higher one.
    pub line_count: u32,
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ClassInfo {
    pub name: String,
    pub source: String,
    pub test: bool,
    /// It runs tests that are not its own methods, such as Cucumber's scenarios.
    pub suite: bool,
    pub declares_tests: bool,
    /// A test framework could make an instance of it, with no instance of another class.
    pub stands_alone: bool,
    pub instrumented: bool,
    pub references: Vec<String>,
    pub parents: Vec<String>,
    pub checksum: i64,
    /// Changes with whatever the digests of its methods do not cover.
    pub outline: i64,
    /// Of production classes only.
    pub methods: Vec<MethodInfo>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct MethodInfo {
    /// It stays the same when the method only moves to other lines.
    pub digest: i64,
    /// In the order of its code.
    pub line_ids: Vec<u32>,
}

/// How a class has changed for the code that is compiled against it.
#[derive(Debug, Deserialize)]
pub(crate) struct ApiChange {
    pub name: String,
    /// Any user of the class may be concerned, whichever members it names.
    pub whole: bool,
    pub members: Vec<String>,
}

/// The classes of changed files, which take the place of the build's.
#[derive(Debug)]
pub(crate) struct CompiledClasses {
    pub id: u64,
    pub folder: PathBuf,
    /// Empty for mutant schemata.
    pub classes: Vec<ClassInfo>,
    /// The build's classes that no longer have a source.
    pub removed: Vec<String>,
    pub line_count: u32,
    /// The folder also holds all that is left of the build's classes and resources.
    pub is_complete: bool,
    /// What tests find on disk beside them, if not the build's own snapshot.
    pub tree: Option<Tree>,
}

/// The files of a copy of the project.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub commit: String,
    pub local_files: LocalFiles,
}

impl CompiledClasses {
    /// None yet, in a new folder below `parent`.
    pub fn below(parent: &Path) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed) + 1;
        let folder = parent.join(id.to_string());
        Self {
            id,
            folder,
            classes: Vec::new(),
            removed: Vec::new(),
            line_count: 0,
            is_complete: false,
            tree: None,
        }
    }
}

impl Drop for CompiledClasses {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
