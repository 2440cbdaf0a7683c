//! Finds the smallest part of the change without which the failing tests pass.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{BreakingChange, ChangedCode};
use aprd_syntax::FileEdit;

use super::{Change, Part, intent};
use crate::expectation::Expectation;
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::screen;
use crate::suite::Test;

/// Most breaks lie in one of the few most suspicious parts, so those are tried alone first.
const TRIED_ALONE: usize = 6;
const MEMBERS_TRIED: usize = 3;
const LINES_SHOWN: usize = 40;

pub(crate) struct Cause {
    /// Sets of parts whose undoing makes the tests pass, each smaller than the one before. Never empty.
    pub undoings: Vec<Vec<Part>>,
    pub described: BreakingChange,
}

struct Search<'a> {
    change: &'a Change,
    failing: &'a [Arc<Test>],
    undoings: Vec<Vec<Part>>,
}

impl Cause {
    /// As small as the lab's deadline allows. `None` if the tests fail without the change too.
    pub fn find(
        change: &Change,
        failing: &[Arc<Test>],
        suspects: &[Suspect],
        expectation: &Expectation,
        lab: &mut Lab,
    ) -> Result<Option<Self>> {
        let mut hunks: Vec<_> = change.files.iter().flat_map(|edited| edited.hunks.clone()).collect();
        // The bits of a positive float sort as it does.
        hunks.sort_by_cached_key(|hunk| std::cmp::Reverse(suspicion(hunk, suspects).to_bits()));
        let mut search = Search { change, failing, undoings: Vec::new() };
        let Some(mut parts) = search.among_hunks(hunks, lab)? else { return Ok(None) };
        while parts.iter().any(|part| !part.finer.is_empty()) && lab.has_time() {
            let finer = parts
                .into_iter()
                .flat_map(|part| if part.finer.is_empty() { vec![part] } else { part.finer });
            parts = search.narrow(finer.collect(), true, lab)?;
        }
        let smallest = &search.undoings[search.undoings.len() - 1];
        let mut tests: Vec<_> = failing.iter().map(|test| test.label.clone()).collect();
        tests.sort();
        tests.dedup();
        let described = BreakingChange {
            since: change.since.clone(),
            tests,
            parts: shown(smallest),
            deliberate: intent::looks_deliberate(change, smallest, expectation),
        };
        Ok(Some(Self { undoings: search.undoings, described }))
    }

    /// Whether the line is one of the cause's, or next to what it removed.
    pub fn touches(&self, suspect: &Suspect) -> bool {
        self.undoings.last().into_iter().flatten().any(|part| touches(part, suspect))
    }
}

impl Search<'_> {
    fn among_hunks(&mut self, hunks: Vec<Part>, lab: &mut Lab) -> Result<Option<Vec<Part>>> {
        for hunk in hunks.chunks(1).take(TRIED_ALONE) {
            if self.mends(hunk, lab)? {
                return Ok(Some(hunk.to_vec()));
            }
        }
        let member = |hunk: &Part| {
            let FileEdit { file, edits } = &hunk.undo;
            (file.path.clone(), file.member_at(edits[0].range.start).map(|member| member.start_byte()))
        };
        let mut groups: Vec<Vec<Part>> = Vec::new();
        for hunk in &hunks {
            match groups.iter_mut().find(|group| member(&group[0]) == member(hunk)) {
                Some(group) => group.push(hunk.clone()),
                None => groups.push(vec![hunk.clone()]),
            }
        }
        groups.truncate(MEMBERS_TRIED);
        groups.retain(|group| group.len() < hunks.len());
        for group in groups.into_iter().chain([hunks]).filter(|group| group.len() > 1) {
            if self.mends(&group, lab)? {
                return self.narrow(group, false, lab).map(Some);
            }
        }
        Ok(None)
    }

    /// Undoing all of `parts` mends the tests. This drops as many as it can, in ever shorter runs.
    fn narrow(&mut self, mut parts: Vec<Part>, alone_first: bool, lab: &mut Lab) -> Result<Vec<Part>> {
        for part in parts.chunks(1).take(if alone_first { 2 * TRIED_ALONE } else { 0 }) {
            if self.mends(part, lab)? {
                return Ok(part.to_vec());
            }
        }
        let mut run = if parts.len() > 2 { parts.len() / 2 } else { 0 };
        while run > 0 {
            let mut at = 0;
            while at < parts.len() && run < parts.len() {
                let rest = [&parts[..at], &parts[parts.len().min(at + run)..]].concat();
                if self.mends(&rest, lab)? { parts = rest } else { at += run }
            }
            run /= 2;
        }
        Ok(parts)
    }

    fn mends(&mut self, parts: &[Part], lab: &mut Lab) -> Result<bool> {
        let compiled = if lab.has_time() { lab.compile_revised(&self.change.undoing(parts))? } else { None };
        let Some(undone) = compiled else { return Ok(false) };
        let mends = screen::passes(lab.seat(false), &undone, true, self.failing, &[])?;
        self.undoings.extend(mends.then(|| parts.to_vec()));
        Ok(mends)
    }
}

fn touches(part: &Part, suspect: &Suspect) -> bool {
    let file = &part.undo.file;
    file.path == suspect.file.path
        && part.undo.edits.iter().any(|edit| {
            let (first, last) = (file.line_of(edit.range.start), file.line_of(edit.range.end.max(1) - 1));
            (first.min(last)..=first.max(last)).contains(&suspect.line)
        })
}

/// A constant has no coverage, so any line of its file counts for a little.
fn suspicion(hunk: &Part, suspects: &[Suspect]) -> f64 {
    let own = suspects.iter().filter(|suspect| suspect.file.path == hunk.undo.file.path);
    own.map(|suspect| suspect.score + f64::from(touches(hunk, suspect))).fold(0.0, f64::max)
}

/// Parts that share a line are shown as one.
fn shown(parts: &[Part]) -> Vec<ChangedCode> {
    let mut undos: Vec<_> = parts.iter().map(|part| part.undo.clone()).collect();
    undos.sort_by_key(|undo| (undo.file.path.clone(), undo.lines().start));
    undos.dedup_by(|later, earlier| {
        let shares_a_line =
            later.file.path == earlier.file.path && later.lines().start <= earlier.lines().end;
        earlier.edits.extend(later.edits.iter().filter(|_| shares_a_line).cloned());
        shares_a_line
    });
    let show = |undo: &FileEdit| {
        let (after, before) = undo.sides();
        let [mut before, mut after] = [&before, after].map(|text| text.lines().collect::<Vec<_>>());
        while !before.is_empty() && before.last() == after.last() {
            _ = (before.pop(), after.pop());
        }
        let [before, after] = [before, after].map(|lines| lines[..lines.len().min(LINES_SHOWN)].join("\n"));
        ChangedCode {
            file: undo.file.path.clone(),
            line: undo.file.line_of(undo.lines().start),
            before,
            after,
        }
    };
    undos.iter().map(show).collect()
}
