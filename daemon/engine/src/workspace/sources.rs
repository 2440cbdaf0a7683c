//! The snapshot's Java sources, and which of them a fix may edit.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use aprd_host::lock;
use aprd_syntax::{SourceFile, outermost};
use globset::{Glob, GlobSet};
use regex::bytes::Regex;

use super::description::BuildDescription;
use super::layout::Layout;
use crate::jvm::{ClassIndex, ClassInfo};

pub(crate) struct Sources {
    layout: Arc<Layout>,
    index: Arc<ClassIndex>,
    never_patch: GlobSet,
    /// By the name that the class index knows a source by.
    editable: Mutex<HashMap<String, Option<Arc<SourceFile>>>>,
    /// Sentences on the files that were wanted and cannot be patched.
    refusals: Mutex<Vec<String>>,
    all: OnceLock<Vec<(String, Vec<u8>)>>,
}

impl Sources {
    pub(super) fn new(layout: Arc<Layout>, index: Arc<ClassIndex>, never_patch: &[String]) -> Result<Self> {
        let globs: Vec<Glob> = never_patch.iter().map(|glob| Glob::new(glob)).collect::<Result<_, _>>()?;
        let (editable, refusals, all) = Default::default();
        Ok(Self { layout, index, never_patch: GlobSet::new(globs)?, editable, refusals, all })
    }

    /// The production file for a source such as `org/example/Cart.java`, if a fix may edit it.
    pub fn editable_file(&self, source: &str) -> Result<Option<Arc<SourceFile>>> {
        let mut editable = lock(&self.editable);
        if !editable.contains_key(source) {
            let found = if source.ends_with(".java") { self.find_editable(source)? } else { None };
            editable.insert(source.to_owned(), found);
        }
        Ok(editable[source].clone())
    }

    /// The same, by its path in the repository.
    pub fn editable_path(&self, path: &str) -> Result<Option<Arc<SourceFile>>> {
        let Some(source) = self.source_name(path) else { return Ok(None) };
        Ok(self.editable_file(source)?.filter(|file| file.path == path))
    }

    /// The same, by the simple name of its class if only one has it.
    pub fn editable_class(&self, name: &str) -> Result<Option<Arc<SourceFile>>> {
        let mut named = self
            .index
            .classes
            .iter()
            .filter(|class| !class.test && class.name.rsplit('.').next() == Some(name));
        match (named.next(), named.next()) {
            (Some(only), None) => self.editable_file(&only.source),
            _ => Ok(None),
        }
    }

    pub fn take_refusals(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.refusals))
    }

    /// The name by which the class index knows a file, if it is in a source set.
    pub fn source_name<'p>(&self, path: &'p str) -> Option<&'p str> {
        let mut roots = self.layout.source_sets.iter().flat_map(|set| &set.roots);
        roots.find_map(|root| path.strip_prefix(root.as_str()))
    }

    /// The id of each of a file's lines that has code.
    pub fn line_ids(&self, path: &str) -> Option<&HashMap<u32, u32>> {
        self.index.line_ids_by_source.get(self.source_name(path)?)
    }

    pub fn is_test_path(&self, path: &str) -> bool {
        self.layout.test_roots.iter().any(|root| path.starts_with(root.as_str()))
            && path.to_lowercase().contains("test")
    }

    /// A test class's source, for reading only.
    pub fn test_file(&self, class: &str) -> Result<Option<Arc<SourceFile>>> {
        let Some(info) = self.index.classes.iter().find(|info| info.test && info.name == class) else {
            return Ok(None);
        };
        let mut found =
            self.layout.test_roots.iter().map(|root| self.read(&format!("{root}{}", info.source)));
        found.find_map(Result::transpose).transpose()
    }

    /// The same, if an update of its expected values may edit it.
    pub fn updatable_test_file(&self, class: &str) -> Result<Option<Arc<SourceFile>>> {
        let Some(file) = self.test_file(class)?.filter(|file| file.path.ends_with(".java")) else {
            return Ok(None);
        };
        Ok(self.may_patch(&file.path)?.then_some(file))
    }

    /// The paths at which a class's source may lie.
    pub fn paths_for(&self, class: &ClassInfo) -> Vec<String> {
        let sets = self.layout.source_sets.iter().filter(|set| set.is_test == class.test);
        let others = self.layout.test_roots.iter().filter(|_| class.test);
        sets.flat_map(|set| &set.roots).chain(others).map(|root| format!("{root}{}", class.source)).collect()
    }

    /// Where `commit` has the source of a class, which may be newer than the build.
    pub fn path_of(&self, class: &str, commit: &str) -> Result<Option<String>> {
        let built = self.index.classes.iter().find(|info| info.name == class).map(|info| info.source.clone());
        let source = built.unwrap_or_else(|| format!("{}.java", outermost(class).replace('.', "/")));
        let roots = self.layout.source_sets.iter().flat_map(|set| &set.roots).chain(&self.layout.test_roots);
        for path in roots.map(|root| format!("{root}{source}")) {
            if aprd_git::read_file(&self.layout.description.project, commit, &path)?.is_some() {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// A file of the snapshot.
    pub fn read(&self, path: &str) -> Result<Option<Arc<SourceFile>>> {
        self.read_at(&self.layout.description.snapshot.commit, path)
    }

    pub fn read_at(&self, commit: &str, path: &str) -> Result<Option<Arc<SourceFile>>> {
        let encoding =
            self.layout.source_set_of(path).and_then(|set| self.layout.source_sets[set].encoding.as_deref());
        let bytes = aprd_git::read_file(&self.layout.description.project, commit, path)?;
        Ok(bytes.map(|bytes| Arc::new(SourceFile::new(path.to_owned(), &bytes, encoding))))
    }

    /// The first production files that have all of these words.
    pub fn naming(&self, words: &[&str], most: usize) -> Result<Vec<Arc<SourceFile>>> {
        let patterns: Vec<Regex> = words
            .iter()
            .map(|word| Regex::new(&format!(r"(?-u:\b){}(?-u:\b)", regex::escape(word))))
            .collect::<Result<_, _>>()?;
        let is_wanted = |(path, bytes): &&(String, Vec<u8>)| {
            !self.is_test_path(path) && patterns.iter().all(|pattern| pattern.is_match(bytes))
        };
        self.all()?
            .iter()
            .filter(is_wanted)
            .take(most)
            .filter_map(|(path, _)| self.editable_path(path).transpose())
            .collect()
    }

    /// The path and the bytes of every Java file in a source set.
    pub(super) fn all(&self) -> Result<&[(String, Vec<u8>)]> {
        if let Some(all) = self.all.get() {
            return Ok(all);
        }
        let BuildDescription { project, snapshot, .. } = &*self.layout.description;
        let is_source = |path: &str| path.ends_with(".java") && self.layout.source_set_of(path).is_some();
        let all = aprd_git::read_files(project, &snapshot.commit, is_source)?;
        Ok(self.all.get_or_init(|| all))
    }

    /// Only the first file of that name counts, since the tests run no other.
    fn find_editable(&self, source: &str) -> Result<Option<Arc<SourceFile>>> {
        let project = &self.layout.description.project;
        for root in self.layout.source_sets.iter().filter(|set| !set.is_test).flat_map(|set| &set.roots) {
            let path = format!("{root}{source}");
            let file = self.read(&path)?;
            if file.is_none() && !project.join(&path).is_file() {
                continue;
            }
            return Ok(if self.may_patch(&path)? { file } else { None });
        }
        Ok(None)
    }

    fn may_patch(&self, path: &str) -> Result<bool> {
        let BuildDescription { project, snapshot, .. } = &*self.layout.description;
        if self.never_patch.is_match(path) {
            return Ok(false);
        }
        let mut why = aprd_git::why_unpatchable(project, &snapshot.commit, path)?;
        if why.is_none() && snapshot.left_out.iter().any(|file| file == path) {
            why = Some("git overlooks your edits to it".to_owned());
        }
        lock(&self.refusals).extend(why.iter().map(|why| format!("No patch was tried in {path}: {why}.")));
        Ok(why.is_none())
    }
}
