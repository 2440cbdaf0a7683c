//! Whether a patch is still wanted in the working tree.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use aprd_api::{OfferedPatch, Repair};
use aprd_syntax::{SourceFile, tokenize};

/// A fix by hand may be in any of the methods that hold so many of the most suspicious lines.
const LINES_WATCHED: usize = 20;

/// Why a patch that was made on an earlier snapshot is of no use in the tree, as the end of a sentence.
pub(crate) fn why_unwanted(repair: &Repair, patch: &OfferedPatch) -> Result<Option<String>> {
    let changes = aprd_git::changes_of(&repair.project, &patch.commit)?;
    if aprd_git::is_applied(&repair.project, &changes)? {
        return Ok(None);
    }
    let conflict = aprd_git::conflict_of(&repair.project, &changes)?;
    let conflict = conflict.map(|path| format!("it conflicts with your edit of {}", path.display()));
    Ok(why_stale(repair, patch)?.or(conflict))
}

/// Why the patch may no longer be wanted, as the end of a sentence.
pub(super) fn why_stale(repair: &Repair, patch: &OfferedPatch) -> Result<Option<String>> {
    if patch.expired {
        return Ok(Some("its tests have passed in the meantime".to_owned()));
    }
    if let (Some(then), Some(now)) = (&repair.snapshot.branch, aprd_git::current_branch(&repair.project)?)
        && *then != now
    {
        return Ok(Some(format!("it was made for the branch {then}, and {now} is checked out")));
    }
    let is_alternative =
        |other: &&OfferedPatch| other.id != patch.id && other.fixes.iter().any(|it| patch.fixes.contains(it));
    for other in repair.patches.iter().filter(is_alternative) {
        // git may have collected its commit.
        let Ok(changes) = aprd_git::changes_of(&repair.project, &other.commit) else { continue };
        if aprd_git::is_applied(&repair.project, &changes)? {
            return Ok(Some(format!("{} mends the same test, and is in the working tree", other.id)));
        }
    }
    let suspicious = repair.locations.iter().take(LINES_WATCHED).map(|line| (&line.file, line.line));
    let failures = repair.failures.iter().filter(|failure| patch.fixes.contains(&failure.test));
    let assertions = failures.flat_map(|failure| &failure.at).map(|at| (&at.file, at.line));
    let lines: BTreeSet<_> = suspicious.chain(assertions).chain([(&patch.file, patch.line)]).collect();
    for (path, line) in lines {
        let Some(then) = aprd_git::read_file(&repair.project, &repair.snapshot.commit, path)? else {
            continue;
        };
        let patched = aprd_git::read_file(&repair.project, &patch.commit, path)?.unwrap_or_default();
        let now = fs::read(repair.project.join(path)).unwrap_or_default();
        let [then, patched, now] =
            [then, patched, now].map(|bytes| SourceFile::new(String::new(), &bytes, None));
        let span = then.line_span(line);
        let Some(member) = then.member_at(span.start.midpoint(span.end)).or(then.method_at(line)) else {
            continue;
        };
        let [member, patched, now] =
            [then.text_of(member), &patched.text, &now.text].map(|text| tokenize(text).join(" "));
        if !now.contains(&member) && now != patched {
            return Ok(Some(format!("you have edited the code at {path}:{line}")));
        }
    }
    Ok(None)
}
