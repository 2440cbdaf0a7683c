//! Compiles any patch: its files in the order of their modules, and the files that depend on what it changes.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use aprd_syntax::SourceFile;
use similar::{Algorithm, DiffTag};

use super::compiled::Diagnostic;
use super::compiler::Compiler;
use super::dependents;
use super::layout::SourceSet;
use super::purpose::Purpose;
use super::sources::Sources;
use crate::jvm::{ApiChange, ClassIndex, CompileError, CompileJob, CompiledClasses, JavaText};
use crate::patch::Patch;

type OrDiagnostics<T> = Result<T, Vec<Diagnostic>>;

pub(crate) struct Recompiled {
    pub classes: CompiledClasses,
    /// Why only the build can compile all of the patch, if that is so.
    pub needs_build: Option<String>,
}

pub(super) struct Incremental<'a> {
    pub compiler: &'a Compiler,
    pub sources: &'a Sources,
    pub index: &'a ClassIndex,
    pub purpose: Purpose,
}

/// A file as the build compiled it, and its text now.
struct Changed {
    before: Option<Arc<SourceFile>>,
    text: Option<String>,
}

impl Incremental<'_> {
    pub fn compile(
        &self,
        patch: &Patch,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<OrDiagnostics<Recompiled>> {
        let mut files = BTreeMap::new();
        for edit in &patch.edits {
            files.insert(
                edit.file.path.clone(),
                Changed { before: Some(Arc::clone(&edit.file)), text: Some(edit.text()) },
            );
        }
        for file in &patch.created {
            files.insert(file.path.clone(), Changed { before: None, text: Some(file.text.clone()) });
        }
        for file in &patch.deleted {
            files.insert(file.path.clone(), Changed { before: Some(Arc::clone(file)), text: None });
        }
        let mut needs_build = None;
        for (path, file) in files.extract_if(.., |path, _| self.compiler.layout.source_set_of(path).is_none())
        {
            if !self.classes_of(&file).is_empty() {
                needs_build = Some(format!("The build has not said how it compiles {path}."));
            }
        }

        // A constant can be made of another, so a dependent's own classes may change in turn.
        loop {
            let (classes, changes) = match self.compile_together(&files)? {
                Ok(compiled) => compiled,
                Err(diagnostics) => return Ok(Err(diagnostics)),
            };
            let found = dependents::of(&changes, &classes, self.sources, self.index, &self.compiler.layout)?;
            let known = files.len();
            for path in found.paths.into_iter().filter(|path| is_wanted(path)) {
                if let Entry::Vacant(entry) = files.entry(path) {
                    let before = self.sources.read(entry.key())?;
                    entry.insert(Changed { text: before.as_ref().map(|file| file.text.clone()), before });
                }
            }
            if files.len() == known {
                let sourceless = found.sourceless.map(|class| {
                    format!(
                        "{class} uses a class whose members have changed, and only the build can compile it."
                    )
                });
                let needs_build = needs_build.or(sourceless).or_else(|| self.unseen_by_a_plugin(&files));
                return Ok(Ok(Recompiled { classes, needs_build }));
            }
        }
    }

    fn unseen_by_a_plugin(&self, files: &BTreeMap<String, Changed>) -> Option<String> {
        let layout = &self.compiler.layout;
        let has_plugin =
            |path: &&String| layout.source_set_of(path).is_some_and(|set| layout.source_sets[set].has_plugin);
        let path = files.keys().find(has_plugin).filter(|_| self.purpose == Purpose::Check)?;
        Some(format!("The build compiles {path} with a javac plugin, which aprd does not run."))
    }

    fn compile_together(
        &self,
        files: &BTreeMap<String, Changed>,
    ) -> Result<OrDiagnostics<(CompiledClasses, Vec<ApiChange>)>> {
        let layout = &self.compiler.layout;
        let mut compiled = CompiledClasses::below(&layout.patched_classes());
        fs::create_dir_all(&compiled.folder)?;
        compiled.line_count = self.index.line_count;
        let replaced: Vec<String> = files.values().flat_map(|file| self.classes_of(file)).collect();
        let mut changes = Vec::new();
        for number in in_build_order(&layout.source_sets) {
            let set = &layout.source_sets[number];
            let own = files.iter().filter(|(path, _)| layout.source_set_of(path) == Some(number));
            let sources: Vec<JavaText> = own.filter_map(|(path, file)| self.java_text(path, file)).collect();
            if sources.is_empty() {
                continue;
            }
            let job = CompileJob {
                sources,
                output: compiled.folder.clone(),
                tests: set.is_test,
                continues: !compiled.classes.is_empty(),
                hidden: replaced.clone(),
                describes: true,
                first_line_id: (self.purpose == Purpose::Check).then_some(compiled.line_count),
            };
            let mut settings = set.compiler.clone();
            if self.purpose == Purpose::Check {
                settings.options.extend(set.lint_options.iter().cloned());
            }
            let compilation = self.compiler.run(&settings, &job)?;
            if !compilation.errors.is_empty() {
                return Ok(Err(compilation
                    .errors
                    .into_iter()
                    .map(|error| diagnostic(error, &job))
                    .collect()));
            }
            compiled.line_count = compiled.line_count.max(compilation.line_count);
            compiled.classes.extend(compilation.classes);
            changes.extend(compilation.api_changes);
        }
        compiled.removed = replaced
            .into_iter()
            .filter(|name| compiled.classes.iter().all(|class| class.name != *name))
            .collect();
        let is_local =
            |name: &str| name.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        let gone = compiled.removed.iter().filter(|name| !is_local(name));
        changes.extend(gone.map(|name| ApiChange { name: name.clone(), whole: true, members: Vec::new() }));
        Ok(Ok((compiled, changes)))
    }

    /// The classes that the build made of a file. Its folder need not be named after its package.
    fn classes_of(&self, file: &Changed) -> Vec<String> {
        let Some(before) = &file.before else { return Vec::new() };
        let source = Path::new(&before.package().replace('.', "/")).join(before.file_name());
        let own = self.index.classes.iter().filter(|class| Path::new(&class.source) == source);
        own.map(|class| class.name.clone()).collect()
    }

    fn java_text(&self, path: &str, file: &Changed) -> Option<JavaText> {
        let text = file.text.clone()?;
        let line_ids = match (&file.before, self.sources.line_ids(path)) {
            (Some(before), Some(known)) if self.purpose == Purpose::Repair => {
                kept_line_ids(&before.text, &text, known)
            }
            _ => Vec::new(),
        };
        Some(JavaText { file: path.to_owned(), text, line_ids })
    }
}

fn diagnostic(error: CompileError, job: &CompileJob) -> Diagnostic {
    let source = usize::try_from(error.source).ok().map(|index| job.sources[index].file.clone());
    Diagnostic {
        file: source.unwrap_or_default(),
        line: error.line.try_into().unwrap_or(0),
        message: error.message,
    }
}

/// Indices into `sets`, each after those that it is compiled against.
fn in_build_order(sets: &[SourceSet]) -> Vec<usize> {
    let uses = |user: usize, used: usize| {
        user != used
            && sets[used].outputs.iter().any(|output| sets[user].compiler.class_path.contains(output))
    };
    let (mut waiting, mut order): (Vec<usize>, Vec<usize>) = ((0..sets.len()).collect(), Vec::new());
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|user| waiting.iter().all(|used| !uses(*user, *used)));
        // Sets that share an output folder seem to use each other.
        order.push(waiting.remove(ready.unwrap_or(0)));
    }
    order
}

/// The id of each line of `after`, by its number: that of the line that it was, or else 0.
fn kept_line_ids(before: &str, after: &str, known: &HashMap<u32, u32>) -> Vec<u32> {
    let [old, new] = [before, after].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let mut line_ids = vec![0; new.len() + 1];
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if step.tag() == DiffTag::Equal || step.old_range().len() == step.new_range().len() {
            for (old, new) in step.old_range().zip(step.new_range()) {
                line_ids[new + 1] = known.get(&(old as u32 + 1)).copied().unwrap_or(0);
            }
        }
    }
    line_ids
}
