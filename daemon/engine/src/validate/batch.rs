//! Compiles many proposals at once, as mutant schemata wherever they have a form for that.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::validator::Proposal;
use crate::deadline::Deadline;
use crate::patch::Patch;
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
pub(super) fn one_by_one(
    proposals: &[Proposal],
    indices: &[usize],
    workspace: &Workspace,
    deadline: Deadline,
) -> Result<Vec<(usize, Compiled)>> {
    let (mut compiled, allowance) = (Vec::new(), Deadline::after(TIME_COMPILING_ALONE));
    for index in indices.iter().take_while(|_| !allowance.has_passed() && !deadline.has_passed()) {
        compiled.push((*index, own_text(&proposals[*index].patch, workspace)?));
    }
    Ok(compiled)
}

/// Where a user of the patch cannot be compiled again, the real build has the last word.
pub(super) fn own_text(patch: &Patch, workspace: &Workspace) -> Result<Compiled> {
    Ok(match workspace.compile(patch, Purpose::Repair)? {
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
