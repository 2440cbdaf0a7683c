//! Compiles changed files, dropping only the variants that javac rejects.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use aprd_syntax::SourceFile;

use super::variants::{Scaffold, switch_position};
use super::{Draft, Lab, Trial, Variant, weave};
use crate::jvm::Source;

/// Keeps a method under the JVM's size limit.
pub(crate) const MAX_VARIANTS: usize = 400;
/// An error that no variant owns is hunted down within one scaffold only if it holds this few.
const MAX_HUNTED: usize = 40;

/// The classes of changed files, which take the place of the build's.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) id: u64,
    pub(super) folder: PathBuf,
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }
}

/// A program with one position of its switch.
#[derive(Clone, Debug)]
pub(crate) struct Selected {
    program: Arc<Program>,
    /// `None` for a program that has no switch.
    variant: Option<usize>,
    also: Vec<usize>,
}

impl Selected {
    pub fn new(program: Arc<Program>, variant: Option<usize>) -> Self {
        Self { program, variant, also: Vec::new() }
    }

    /// All of them switched on at once, if one program has them all.
    pub fn together(all: &[&Self]) -> Option<Self> {
        let (first, rest) = all.split_first()?;
        let shared = |other: &&Self| other.variant.filter(|_| other.program.id == first.program.id);
        Some(Self { also: rest.iter().map(shared).collect::<Option<_>>()?, ..(*first).clone() })
    }

    pub fn is_own_text(&self) -> bool {
        self.variant.is_none()
    }

    pub fn program_id(&self) -> u64 {
        self.program.id
    }

    /// A program with no switch is a patch's own text, and gets the tests as their framework runs them.
    pub fn trial(&self, fresh: bool) -> Trial<'_> {
        let trial = Trial { program: Some(&self.program), fresh, ..Trial::default() };
        match self.variant {
            Some(index) => {
                let also = self.also.iter().map(|index| format!("{},", switch_position(*index)));
                Trial { variant: switch_position(index), ..trial }.with("also", also.collect::<String>())
            }
            None => trial.through_framework(),
        }
    }

    /// The original code, through the same program where it has a switch.
    pub fn unpatched_trial(&self) -> Trial<'_> {
        match self.variant {
            Some(_) => Trial { program: Some(&self.program), fresh: true, ..Trial::default() },
            None => Trial { fresh: true, ..Trial::default() }.through_framework(),
        }
    }
}

pub(crate) enum Compiled {
    Program(Arc<Program>),
    /// The parts of the draft that hold errors; none if they all lie elsewhere.
    Rejected {
        parts: BTreeSet<usize>,
        first_error: String,
    },
}

impl Lab<'_> {
    pub(super) fn new_program(&mut self) -> Program {
        *self.programs += 1;
        Program { id: *self.programs, folder: self.layout.programs().join(self.programs.to_string()) }
    }

    pub fn compile(&mut self, file: &SourceFile, draft: &Draft) -> Result<Compiled> {
        let (program, source) =
            (self.new_program(), Source { file: &file.path, text: &draft.text, slots: &[] });
        let compiler = &self.layout.modules[file.module].compiler;
        let started = std::time::Instant::now();
        let errors = self.analyst.compile(compiler, &[source], &program.folder, self.cancel)?;
        tracing::trace!(file = file.path, errors = errors.len(), first = errors.first().map(|error| &error.message), elapsed = ?started.elapsed(), "compiled");
        Ok(match errors.first() {
            None => Compiled::Program(Arc::new(program)),
            Some(first) => Compiled::Rejected {
                parts: errors.iter().filter_map(|error| draft.part_at(error.offset?)).collect(),
                first_error: first.message.clone(),
            },
        })
    }

    /// For each variant, how to run it, or `None` if it does not compile.
    pub fn compile_variants(
        &mut self,
        file: &SourceFile,
        variants: &[Variant],
    ) -> Result<Vec<Option<Selected>>> {
        let mut selected = vec![None; variants.len()];
        let mut pending = compatible_batches(variants);
        while let Some(mut batch) = pending.pop() {
            if batch.is_empty() || !self.has_time() || self.unpatched_compiles.get(&file.path) == Some(&false)
            {
                continue;
            }
            match self.compile(file, &weave(&file.text, variants, &batch, None))? {
                Compiled::Program(program) => {
                    batch.iter().for_each(|index| {
                        selected[*index] = Some(Selected::new(Arc::clone(&program), Some(*index)))
                    });
                }
                Compiled::Rejected { parts, .. } if !parts.is_empty() => {
                    batch.retain(|index| !parts.contains(index));
                    pending.push(batch);
                }
                Compiled::Rejected { .. } => {
                    self.check_unpatched(file)?;
                    pending.extend(halves(batch, variants));
                }
            }
        }
        Ok(selected)
    }

    fn check_unpatched(&mut self, file: &SourceFile) -> Result<()> {
        if !self.unpatched_compiles.contains_key(&file.path) {
            let compiled = self.compile(file, &weave(&file.text, &[], &[], None))?;
            if let Compiled::Rejected { first_error, .. } = &compiled {
                let error = first_error.lines().next().unwrap_or_default();
                self.progress.note(format!(
                    "{} does not compile outside the build, so no patch was tried in it: {error}",
                    file.path
                ));
            }
            self.unpatched_compiles.insert(file.path.clone(), matches!(compiled, Compiled::Program(_)));
        }
        Ok(())
    }
}

fn compatible_batches(variants: &[Variant]) -> Vec<Vec<usize>> {
    let mut batches: Vec<(BTreeSet<Scaffold>, Vec<usize>)> = Vec::new();
    for (index, scaffold) in variants.iter().map(Variant::scaffold).enumerate() {
        let fits = |(scaffolds, indices): &(BTreeSet<Scaffold>, Vec<usize>)| {
            indices.len() < MAX_VARIANTS && !scaffolds.iter().any(|other| other.crosses(&scaffold))
        };
        let batch = batches.iter().position(fits).unwrap_or_else(|| {
            batches.push(Default::default());
            batches.len() - 1
        });
        batches[batch].0.insert(scaffold);
        batches[batch].1.push(index);
    }
    batches.into_iter().map(|(_, indices)| indices).collect()
}

/// Splits a batch whose error lies outside its variants, keeping each scaffold's together if it can.
fn halves(mut batch: Vec<usize>, variants: &[Variant]) -> Vec<Vec<usize>> {
    let scaffolds: Vec<_> =
        batch.iter().map(|index| variants[*index].scaffold()).collect::<BTreeSet<_>>().into_iter().collect();
    if scaffolds.len() > 1 {
        let middle = scaffolds[scaffolds.len() / 2];
        let (first, second) = batch.iter().partition(|index| variants[**index].scaffold() < middle);
        vec![first, second]
    } else if (2..=MAX_HUNTED).contains(&batch.len()) {
        vec![batch.split_off(batch.len() / 2), batch]
    } else {
        Vec::new()
    }
}
