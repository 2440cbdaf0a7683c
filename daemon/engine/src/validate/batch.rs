//! Compiles many proposals at once, as mutant schemata wherever they have a form for that.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_syntax::outermost;

use super::validator::Proposal;
use crate::deadline::Deadline;
use crate::patch::Patch;
use crate::suite::Test;
use crate::workspace::{Compiled, CompiledPatch, Compiler, MAX_VARIANTS, Purpose, Variant, Workspace};

/// A patch's own text costs as much as hundreds behind the switch, so only the best get this long.
const TIME_COMPILING_ALONE: Duration = Duration::from_millis(1200);

/// Compiles the proposals at these indices, which all have variants. Those that share classes come together.
pub(super) fn behind_the_switch(
    proposals: &[Proposal],
    indices: &[usize],
    compiler: &Compiler,
    deadline: Deadline,
) -> Result<Vec<(usize, Compiled)>> {
    let variants = |index: usize| proposals[index].variants.as_deref().unwrap_or_default();
    let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for index in indices {
        by_file.entry(&proposals[*index].patch.edits[0].file.path).or_default().push(*index);
    }
    let (mut compiled, started) = (Vec::new(), Instant::now());
    for waiting in by_file.values() {
        let mut waiting = &waiting[..];
        // The variants of one proposal have to be compiled together.
        while let Some(first) = waiting.first() {
            let (mut all, mut taken): (Vec<Variant>, _) = (Vec::new(), 0);
            while taken == 0
                || waiting.get(taken).is_some_and(|next| all.len() + variants(*next).len() <= MAX_VARIANTS)
            {
                all.extend_from_slice(variants(waiting[taken]));
                taken += 1;
            }
            let mut parts = compiler
                .compile_variants(&proposals[*first].patch.edits[0].file, &all, deadline)?
                .into_iter();
            for index in &waiting[..taken] {
                compiled.push((*index, together(parts.by_ref().take(variants(*index).len()).collect())));
            }
            waiting = &waiting[taken..];
        }
    }
    // Every change of classes costs a worker a new class loader.
    compiled.sort_by_key(
        |(_, compiled)| if let Compiled::Patch(patch) = compiled { patch.classes.id } else { 0 },
    );
    tracing::debug!(switched = compiled.len(), elapsed = ?started.elapsed(), "compiled");
    Ok(compiled)
}

/// Compiles the own text of the proposals at these indices, for as long as that is worth it.
///
/// A public constant can have hundreds of users, so only those that the failing tests run are compiled again.
/// A candidate that survives is compiled with them all before it is offered.
pub(super) fn one_by_one(
    proposals: &[Proposal],
    indices: &[usize],
    failing: &[Arc<Test>],
    workspace: &Workspace,
    deadline: Deadline,
) -> Result<Vec<(usize, Compiled)>> {
    let is_run = |path: &str| {
        let line_ids = workspace.sources.line_ids(path);
        failing.iter().any(|test| {
            path.ends_with(&format!("/{}.java", outermost(&test.baseline.name.class).replace('.', "/")))
                || line_ids.is_some_and(|ids| ids.values().any(|id| test.count(*id) > 0))
        })
    };
    let (mut compiled, allowance) = (Vec::new(), Deadline::after(TIME_COMPILING_ALONE));
    for index in indices.iter().take_while(|_| !allowance.has_passed() && !deadline.has_passed()) {
        compiled.push((*index, own_text(&proposals[*index].patch, workspace, &is_run)?));
    }
    Ok(compiled)
}

/// Where a user of the patch cannot be compiled again, the real build has the last word.
pub(super) fn own_text(
    patch: &Patch,
    workspace: &Workspace,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Compiled> {
    Ok(match workspace.compile_with(patch, Purpose::Repair, is_wanted)? {
        Ok(recompiled) => Compiled::Patch(CompiledPatch::plain(recompiled.classes)),
        Err(diagnostics) => Compiled::Rejected(diagnostics),
    })
}

fn together(parts: Vec<Compiled>) -> Compiled {
    let mut patches = Vec::new();
    for part in parts {
        let Compiled::Patch(patch) = part else { return part };
        patches.push(patch);
    }
    CompiledPatch::together(&patches).map_or(Compiled::Skipped, Compiled::Patch)
}
