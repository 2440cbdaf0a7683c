//! Forces each shape of each site, to learn where a predicate could help.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::shapes::EditShape;
use crate::deadline::Deadline;
use crate::localize::SuspiciousSite;
use crate::observe::{Effort, Forcing, ForcingResult, force};
use crate::suite::Test;
use crate::workspace::{CompiledPatch, Compiler, WorkerPool};

/// A shape that compiles, and what forcing it did.
#[derive(Clone, Debug)]
pub(super) struct ForcedShape {
    pub shape: EditShape,
    pub result: ForcingResult,
    /// For the first failing tests, in order.
    pub forcings: Vec<Forcing>,
}

/// For each site, those of its shapes that compile.
pub(super) fn force_shapes(
    sites: Vec<(&SuspiciousSite, Vec<EditShape>)>,
    effort: Effort,
    failing: &[Arc<Test>],
    compiler: &Compiler,
    workers: &WorkerPool,
    deadline: Deadline,
) -> Result<Vec<Vec<ForcedShape>>> {
    let mut by_file: BTreeMap<&str, Vec<(usize, &EditShape)>> = BTreeMap::new();
    for (index, (suspect, shapes)) in sites.iter().enumerate() {
        by_file.entry(&suspect.site.file.path).or_default().extend(shapes.iter().map(|shape| (index, shape)));
    }
    let mut files: Vec<Vec<(usize, &EditShape)>> =
        by_file.into_values().filter(|shapes| !shapes.is_empty()).collect();
    files.sort_by_key(|shapes| shapes[0].0);

    let mut forced = vec![Vec::new(); sites.len()];
    for shapes in files {
        let variants: Vec<_> =
            shapes.iter().map(|(index, shape)| shape.probed(&sites[*index].0.site, "false")).collect();
        let compiled = compiler.compile_variants(&sites[shapes[0].0].0.site.file, &variants, deadline)?;
        let mut runnable: Vec<(usize, &EditShape, CompiledPatch)> = Vec::new();
        for ((index, shape), compiled) in shapes.into_iter().zip(compiled) {
            if !runnable.iter().any(|(other, known, _)| *other == index && shape.is_fallback_for(known)) {
                runnable.extend(compiled.patch().map(|probed| (index, shape, probed)));
            }
        }
        // Every change of classes costs a worker a new class loader.
        runnable.sort_by_key(|(.., probed)| probed.classes.id);
        let results = workers.each(&runnable, deadline, |worker, (index, _, probed)| {
            force(worker, probed, sites[*index].0.location.runs_in_static_init, effort, failing)
        })?;
        for ((index, shape, _), result) in runnable.into_iter().zip(results) {
            let (result, forcings) = result.unwrap_or_default();
            // Returning what a test expects fixes it at any site, and so says nothing about this one.
            let is_copy = matches!(shape, EditShape::Guard(_, body) if body.copies_the_test);
            let result = match result {
                ForcingResult::Fixes if is_copy => ForcingResult::Contrived,
                _ if is_copy => ForcingResult::Exhausted,
                result => result,
            };
            forced[index].push(ForcedShape { shape: shape.clone(), result, forcings });
        }
    }
    Ok(forced)
}
