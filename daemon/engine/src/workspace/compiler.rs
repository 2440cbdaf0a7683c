//! The project's javac, kept warm. It compiles mutant schemata, and answers questions about types.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Result, anyhow};
use aprd_host::{Cancel, Jdk, lock};
use aprd_syntax::SourceFile;

use super::compiled::{Compiled, CompiledPatch, Diagnostic};
use super::layout::Layout;
use super::schemata::{GeneratedSource, SwitchSite, Variant, build_schemata};
use crate::deadline::Deadline;
use crate::jvm::{
    Compilation, CompileError, CompileJob, CompiledClasses, CompilerServer, CompilerSettings, JavaText,
    Scope, Typing,
};

/// Keeps a method under the JVM's size limit.
pub(crate) const MAX_VARIANTS: usize = 400;
/// An error that no variant owns is hunted down within one switch site only if it holds this few.
const MAX_HUNTED: usize = 40;
/// javac reports it at the method's end, which no variant owns.
const MISSING_RETURN: &str = "missing return statement";

pub(crate) struct Compiler {
    pub(super) layout: Arc<Layout>,
    server: ServerSlot,
    cancel: Cancel,
    /// For each file that was in doubt, javac's first complaint about it as it stands.
    unpatched_errors: Mutex<BTreeMap<String, Option<String>>>,
}

/// A compiler server that is started when it is needed.
pub(super) struct ServerSlot {
    pub jdk: Jdk,
    pub class_path: Vec<PathBuf>,
    pub running: Mutex<Option<CompilerServer>>,
}

/// javac's errors in generated source.
pub(crate) struct Rejection {
    /// The first error in each numbered part. There are none if they all lie elsewhere.
    pub parts: BTreeMap<usize, String>,
    pub first_error: String,
}

impl ServerSlot {
    pub fn ask<T>(
        &self,
        scratch: &Path,
        question: impl FnOnce(&mut CompilerServer) -> Result<T>,
    ) -> Result<T> {
        match &mut *lock(&self.running) {
            Some(server) => question(server),
            absent => question(absent.insert(CompilerServer::start(&self.jdk, &self.class_path, scratch)?)),
        }
    }
}

impl Compiler {
    pub(super) fn new(layout: Arc<Layout>, server: ServerSlot, cancel: Cancel) -> Self {
        Self { layout, server, cancel, unpatched_errors: Mutex::default() }
    }

    pub(super) fn into_server(self) -> Option<CompilerServer> {
        lock(&self.server.running).take()
    }

    pub(super) fn set_cancel(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    pub(super) fn stop(&self) {
        *lock(&self.server.running) = None;
    }

    pub(super) fn run(&self, settings: &CompilerSettings, job: &CompileJob) -> Result<Compilation> {
        let started = Instant::now();
        let compilation =
            self.server.ask(&self.layout.folder, |server| server.compile(settings, job, &self.cancel))?;
        let first = compilation.errors.first().map(|error| &error.message);
        tracing::trace!(files = job.sources.len(), first, elapsed = ?started.elapsed(), "compiled");
        Ok(compilation)
    }

    pub fn empty_classes(&self) -> Arc<CompiledClasses> {
        Arc::new(CompiledClasses::below(&self.layout.patched_classes()))
    }

    /// Adds these test classes to `into`, with their calls into production code intercepted.
    pub fn intercept(&self, classes: &[String], into: &CompiledClasses) -> Result<()> {
        // A class loader takes a path that does not exist yet for a jar.
        std::fs::create_dir_all(&into.folder)?;
        self.server.ask(&self.layout.folder, |server| server.intercept(classes, &into.folder, &self.cancel))
    }

    pub fn trace_values(&self, classes: &CompiledClasses) -> Result<()> {
        self.server.ask(&self.layout.folder, |server| server.trace_values(&classes.folder, &self.cancel))
    }

    /// Compiles `generated` in the place of `file`.
    pub fn compile_generated(
        &self,
        file: &SourceFile,
        generated: &GeneratedSource,
    ) -> Result<Result<Arc<CompiledClasses>, Rejection>> {
        let classes = CompiledClasses::below(&self.layout.patched_classes());
        let source = JavaText { file: file.path.clone(), text: generated.text.clone(), line_ids: Vec::new() };
        let job =
            CompileJob { sources: vec![source], output: classes.folder.clone(), ..CompileJob::default() };
        let errors = self.run(self.settings_for(file)?, &job)?.errors;
        let Some(first) = errors.first() else { return Ok(Ok(Arc::new(classes))) };
        let part = |error: &CompileError| {
            let offset = usize::try_from(error.position).ok().filter(|_| error.source == 0)?;
            Some((generated.part_at(offset)?, error.message.clone()))
        };
        Ok(Err(Rejection {
            parts: errors.iter().rev().filter_map(part).collect(),
            first_error: first.message.clone(),
        }))
    }

    /// Compiles the variants in as few runs as it can, and rejects only those that javac does.
    pub fn compile_variants(
        &self,
        file: &SourceFile,
        variants: &[Variant],
        deadline: Deadline,
    ) -> Result<Vec<Compiled>> {
        let mut compiled = vec![Compiled::Skipped; variants.len()];
        let rejected = |index: usize, message: &str| {
            let line = file.line_of(variants[index].switch_site().start);
            Compiled::Rejected(vec![Diagnostic {
                file: file.path.clone(),
                line,
                message: message.to_owned(),
            }])
        };
        let mut pending = compatible_batches(variants);
        while let Some(mut batch) = pending.pop() {
            let is_hopeless = lock(&self.unpatched_errors).get(&file.path).is_some_and(Option::is_some);
            if batch.is_empty() || deadline.has_passed() || is_hopeless {
                continue;
            }
            match self.compile_generated(file, &build_schemata(&file.text, variants, &batch, None))? {
                Ok(classes) => {
                    for index in batch {
                        compiled[index] = Compiled::Patch(CompiledPatch::variant(&classes, index));
                    }
                }
                Err(Rejection { parts, .. }) if !parts.is_empty() => {
                    for (index, message) in &parts {
                        compiled[*index] = rejected(*index, message);
                    }
                    batch.retain(|index| !parts.contains_key(index));
                    pending.push(batch);
                }
                Err(Rejection { first_error, .. }) => {
                    self.check_unpatched(file)?;
                    let drops_an_exit = |index: &usize| {
                        first_error.starts_with(MISSING_RETURN) && variants[*index].drops_an_exit(&file.text)
                    };
                    let halves = halves(batch.clone(), variants, drops_an_exit);
                    if halves.is_empty() {
                        for index in batch {
                            compiled[index] = rejected(index, &first_error);
                        }
                    }
                    pending.extend(halves);
                }
            }
        }
        Ok(compiled)
    }

    /// Sentences on the files that do not compile here even as they stand.
    pub fn refusals(&self) -> Vec<String> {
        let sentence = |(path, error): (&String, &Option<String>)| {
            let error = error.as_ref()?.lines().next().unwrap_or_default();
            Some(format!("{path} does not compile outside the build, so no patch was tried in it: {error}"))
        };
        lock(&self.unpatched_errors).iter().filter_map(sentence).collect()
    }

    /// What is in scope at the statement or expression that starts at `offset`.
    pub fn scope_at(&self, file: &SourceFile, offset: usize) -> Result<Option<Scope>> {
        let settings = self.settings_for(file)?;
        self.server.ask(&self.layout.folder, |server| {
            server.scope(settings, &file.path, &file.text, offset, &self.cancel)
        })
    }

    pub fn typing_of(&self, file: &SourceFile, span: &Range<usize>) -> Result<Typing> {
        let settings = self.settings_for(file)?;
        self.server.ask(&self.layout.folder, |server| {
            server.typing(settings, &file.path, &file.text, span, &self.cancel)
        })
    }

    fn settings_for(&self, file: &SourceFile) -> Result<&CompilerSettings> {
        let set = self
            .layout
            .source_set_of(&file.path)
            .ok_or_else(|| anyhow!("{} is in no source set", file.path))?;
        Ok(&self.layout.source_sets[set].compiler)
    }

    fn check_unpatched(&self, file: &SourceFile) -> Result<()> {
        if !lock(&self.unpatched_errors).contains_key(&file.path) {
            let compiled = self.compile_generated(file, &build_schemata(&file.text, &[], &[], None))?;
            let error = compiled.err().map(|rejection| rejection.first_error);
            lock(&self.unpatched_errors).insert(file.path.clone(), error);
        }
        Ok(())
    }
}

fn compatible_batches(variants: &[Variant]) -> Vec<Vec<usize>> {
    let mut batches: Vec<(BTreeSet<SwitchSite>, Vec<usize>)> = Vec::new();
    for (index, switch_site) in variants.iter().map(Variant::switch_site).enumerate() {
        let fits = |(switch_sites, indices): &(BTreeSet<SwitchSite>, Vec<usize>)| {
            indices.len() < MAX_VARIANTS && !switch_sites.iter().any(|other| other.crosses(&switch_site))
        };
        let batch = batches.iter().position(fits).unwrap_or_else(|| {
            batches.push(Default::default());
            batches.len() - 1
        });
        batches[batch].0.insert(switch_site);
        batches[batch].1.push(index);
    }
    batches.into_iter().map(|(_, indices)| indices).collect()
}

/// Splits a batch whose error lies outside its variants, keeping each switch site's together if it can.
/// The suspects are set apart first. Those of one site share their fate.
fn halves(
    mut batch: Vec<usize>,
    variants: &[Variant],
    is_suspect: impl Fn(&usize) -> bool,
) -> Vec<Vec<usize>> {
    let (suspects, others): (Vec<usize>, Vec<_>) = batch.iter().partition(|index| is_suspect(index));
    if !suspects.is_empty() && !others.is_empty() {
        return vec![suspects, others];
    }
    let switch_sites: Vec<_> = batch
        .iter()
        .map(|index| variants[*index].switch_site())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    if switch_sites.len() > 1 {
        let middle = switch_sites[switch_sites.len() / 2];
        let (first, second) = batch.iter().partition(|index| variants[**index].switch_site() < middle);
        vec![first, second]
    } else if suspects.is_empty() && (2..=MAX_HUNTED).contains(&batch.len()) {
        vec![batch.split_off(batch.len() / 2), batch]
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suspects_are_split_from_the_rest_and_then_only_by_their_site() {
        let variants =
            [0, 0, 0, 5].map(|start| Variant::Statement { span: start..start + 1, statement: String::new() });
        let split = |batch: &[usize]| halves(batch.to_vec(), &variants, |index| *index > 0);
        assert_eq!(split(&[0, 1, 2, 3]), [vec![1, 2, 3], vec![0]]);
        assert_eq!(split(&[1, 2, 3]), [vec![1, 2], vec![3]]);
        assert!(split(&[1, 2]).is_empty());
        assert_eq!(halves(vec![1, 2], &variants, |_| false), [[2], [1]]);
    }
}
