//! Ranks the lines that the failing tests run.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::change::Change;
use super::clues::Clues;
use super::ochiai::{cover_counts, ochiai, passing_counts};
use crate::jvm::ClassIndex;
use crate::patch::SuspiciousLine;
use crate::suite::Test;
use crate::workspace::Sources;

/// Only this many lines have their files parsed for the finer clues.
const MAX_LINES: usize = 800;
/// With the weights of the clues, these sum to one, and Ochiai outweighs the rest.
const OCHIAI: f64 = 0.55;
const CHANGED: f64 = 0.15;

/// The editable lines that `failing` runs, most suspicious first. Those of `wanted_file` are never cut off.
pub(super) fn suspicious_lines(
    failing: &[Arc<Test>],
    passing: &[Arc<Test>],
    change: &Change,
    wanted_file: Option<&str>,
    sources: &Sources,
    index: &ClassIndex,
) -> Result<Vec<SuspiciousLine>> {
    let (failing_counts, passing_counts) = (cover_counts(failing), passing_counts(failing, passing));
    let clues = Clues::gather(failing, sources, index)?;
    let mut covered = Vec::new();
    for (source, line_ids) in &index.line_ids_by_source {
        let changed = change
            .lines
            .iter()
            .find(|(path, _)| Path::new(path).ends_with(source))
            .map_or(&[][..], |(_, lines)| lines);
        let is_wanted = wanted_file.is_some_and(|file| Path::new(file).ends_with(source));
        for (line, id) in line_ids {
            if let Some(covering) = failing_counts.get(id) {
                let ochiai = ochiai(*covering, failing.len(), passing_counts.get(id).copied().unwrap_or(0));
                let score = OCHIAI * ochiai
                    + CHANGED * f64::from(changed.contains(line))
                    + clues.for_line(source, *line);
                covered.push((is_wanted, score, ochiai, source, *line, *id));
            }
        }
    }
    covered.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then((a.3, a.4).cmp(&(b.3, b.4))));

    let mut lines = Vec::new();
    for (_, score, ochiai, source, line, line_id) in covered {
        if lines.len() == MAX_LINES {
            break;
        }
        if let Some(file) = sources.editable_file(source)? {
            let score = score + clues.for_method(&file, source, line);
            let runs_in_static_init = failing.iter().any(|test| test.static_init_lines.contains(&line_id));
            lines.push(SuspiciousLine {
                line_id,
                ochiai,
                runs_in_static_init,
                ..SuspiciousLine::unmeasured(file, line, score)
            });
        }
    }
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(lines)
}

/// A test that took its JVM down left no coverage, and so rules nothing out.
pub(super) fn all_reach(failing: &[Arc<Test>], line: &SuspiciousLine) -> bool {
    failing.iter().all(|test| test.count(line.line_id) > 0 || test.baseline.coverage.is_empty())
}
