//! Reads patches back from their branches, for when their records are lost.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use aprd_api::{
    Confidence, Evidence, GeneratorName, OfferedPatch, Outcome, PatchKind, PatchStatus, Repair, Snapshot,
    VERSION,
};
use aprd_git::OwnBranch;

const NOTE: &str =
    "These patches were recovered from their branches. Their order, evidence and confirmation are lost.";

/// Oldest first, with the ids that their branches were named for. Whether a patch was confirmed is not known.
pub fn repairs_on_branches(root: &Path) -> Result<Vec<Repair>> {
    let mut repairs: BTreeMap<(String, String), Repair> = BTreeMap::new();
    for branch in aprd_git::own_branches(root)? {
        let Some(patch) = patch_on(root, &branch)? else { continue };
        let id = patch.id.split('.').next().unwrap_or_default().to_owned();
        let head =
            aprd_git::resolve(root, &format!("{}~{}", branch.parent, u8::from(branch.is_on_snapshot)))?;
        let repair = repairs.entry((id.clone(), branch.parent.clone())).or_insert_with(|| Repair {
            version: VERSION,
            id,
            project: root.to_owned(),
            outcome: Outcome::NoPatch,
            started_at_ms: branch.committed_at_ms,
            finished_at_ms: Some(branch.committed_at_ms),
            snapshot: Snapshot {
                head,
                commit: branch.parent,
                dirty: branch.is_on_snapshot,
                ..Snapshot::default()
            },
            notes: vec![NOTE.into()],
            ..Repair::default()
        });
        repair.failing_tests.extend(
            patch
                .fixes
                .iter()
                .filter(|test| !repair.failing_tests.contains(test))
                .cloned()
                .collect::<Vec<_>>(),
        );
        repair.patches.push(patch);
    }
    let mut repairs: Vec<_> = repairs.into_values().collect();
    repairs.sort_by_key(|repair| repair.started_at_ms);
    Ok(repairs)
}

fn patch_on(root: &Path, branch: &OwnBranch) -> Result<Option<OfferedPatch>> {
    let (diff, first_change) = aprd_git::diff_of(root, &branch.commit)?;
    let id = branch.name.rsplit(['/', '-']).find(|word| word.starts_with('r') && word.contains('.'));
    let named = |generator: &GeneratorName| branch.trailer("Generator") == Some(format!("{generator:?}"));
    let (Some(id), Some(generator), Some((file, line))) =
        (id, GeneratorName::ALL.into_iter().find(named), first_change)
    else {
        return Ok(None);
    };
    let listed = branch.message.lines().filter_map(|line| line.strip_prefix("- "));
    Ok(Some(OfferedPatch {
        id: id.to_owned(),
        generator,
        status: PatchStatus::Screened,
        branch: branch.name.clone(),
        commit: branch.commit.clone(),
        summary: branch.message.lines().next().unwrap_or_default().to_owned(),
        file,
        line,
        diff,
        found_after_ms: 0,
        confirmed_after_ms: None,
        fixes: listed.filter(|test| !test.starts_with("and ")).map(str::to_owned).collect(),
        leaves_failing: Vec::new(),
        kind: (generator == GeneratorName::Outdated).then_some(PatchKind::TestUpdate),
        probability: None,
        evidence: Evidence::default(),
        also_at: Vec::new(),
        score: 0.0,
        confidence: Confidence::Low,
        revert: None,
        warnings: Vec::new(),
        expired: false,
    }))
}
