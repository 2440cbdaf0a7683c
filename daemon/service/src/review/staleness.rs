//! Whether a patch is still what a bare `aprd apply` means.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use aprd_api::{OfferedPatch, Repair};
use aprd_syntax::{SourceFile, tokenize};

/// A fix by hand may be in any of the methods that hold so many of the most suspicious lines.
const LINES_WATCHED: usize = 20;

/// Why the patch may no longer be wanted, as the end of a sentence.
pub(super) fn why_stale(repair: &Repair, patch: &OfferedPatch) -> Result<Option<String>> {
    if patch.expired {
        return Ok(Some("its tests have passed since".to_owned()));
    }
    let suspicious = repair.locations.iter().take(LINES_WATCHED).map(|line| (&line.file, line.line));
    let lines: BTreeSet<_> = suspicious.chain([(&patch.file, patch.line)]).collect();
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
            return Ok(Some(format!("you have edited the code at {path}:{line} since")));
        }
    }
    Ok(None)
}
