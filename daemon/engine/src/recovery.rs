//! Reads patches back from their branches, for when their records are lost.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use aprd_api::{OfferedPatch, Outcome, Repair, Snapshot, VERSION};
use aprd_git::OwnBranch;
use serde_json::json;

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
            snapshot: Snapshot { head, commit: branch.parent, dirty: branch.is_on_snapshot, ..Snapshot::default() },
            notes: vec!["These patches were recovered from their branches. Their order, evidence and confirmation are lost.".into()],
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
    let ((diff, files), lines) = (aprd_git::diff_of(root, &branch.commit)?, || branch.message.lines());
    let is_id = |token: &&str| token.starts_with('r') && token.contains('.');
    let first_line = diff
        .lines()
        .find_map(|line| line.strip_prefix("@@ -")?.split([',', ' ']).next()?.parse::<usize>().ok());
    let context = diff
        .lines()
        .skip_while(|line| !line.starts_with("@@"))
        .skip(1)
        .take_while(|line| line.starts_with(' '));
    let patch = json!({
        "id": branch.name.rsplit(['/', '-']).find(is_id),
        "generator": lines().find_map(|line| line.strip_prefix("Generator: ")).unwrap_or("predicate").to_lowercase(),
        "status": "screened",
        "branch": branch.name,
        "commit": branch.commit,
        "summary": lines().next(),
        "file": files.first(),
        "line": first_line.unwrap_or(1) + context.count(),
        "diff": diff,
        "found_after_ms": 0,
        "fixes": lines().filter_map(|line| line.strip_prefix("- ")).filter(|test| !test.starts_with("and ")).collect::<Vec<_>>(),
    });
    Ok(serde_json::from_value(patch).ok())
}
