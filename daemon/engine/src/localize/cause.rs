//! Delta debugging: finds the smallest part of the change without which the failing tests pass.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{BreakingChange, ChangedCode};
use aprd_host::fingerprint;
use aprd_syntax::{FileEdit, TextEdit, simple_name};

use super::change::{Change, Hunk, Intent};
use crate::candidate::Features;
use crate::deadline::Deadline;
use crate::patch::{Patch, SuspiciousLine};
use crate::suite::Test;
use crate::validate::{Proposal, Selection, Validator, Verdict};

/// Most breaks lie in one of the few most suspicious parts, so those are tried alone first.
const TRIED_ALONE: usize = 6;
const MEMBERS_TRIED: usize = 3;
const LINES_SHOWN: usize = 40;

pub(crate) struct Cause {
    /// Sets of parts whose undoing makes the tests pass, each smaller than the one before. Never empty.
    pub minimal_reverts: Vec<Vec<Hunk>>,
    pub described: BreakingChange,
    /// Those of an update of the tests, unless the change is plainly no reason for one.
    pub update_features: Option<Features>,
}

struct DeltaDebugger<'a> {
    change: &'a Change,
    failing: &'a [Arc<Test>],
    is_nonsense: &'a dyn Fn(&Patch) -> bool,
    validator: &'a mut dyn Validator,
    deadline: Deadline,
    minimal_reverts: Vec<Vec<Hunk>>,
    /// The reverts that did not fix the tests. Each finer round comes across many of them again.
    in_vain: HashSet<String>,
}

impl Cause {
    /// As small as the deadline allows. `None` if the tests fail without the change too.
    /// `written` are the passing tests that the change has added or edited.
    pub fn find(
        change: &Change,
        failing: &[Arc<Test>],
        lines: &[SuspiciousLine],
        written: Vec<Arc<Test>>,
        is_nonsense: &dyn Fn(&Patch) -> bool,
        validator: &mut dyn Validator,
        deadline: Deadline,
    ) -> Result<Option<Self>> {
        let mut hunks: Vec<_> = change.hunks().filter(|hunk| may_matter(hunk, lines)).cloned().collect();
        // The bits of a positive float sort as it does.
        hunks.sort_by_cached_key(|hunk| std::cmp::Reverse(suspicion(hunk, lines).to_bits()));
        let (minimal_reverts, in_vain) = Default::default();
        let mut debugger =
            DeltaDebugger { change, failing, is_nonsense, validator, deadline, minimal_reverts, in_vain };
        let Some(mut parts) = debugger.among_hunks(hunks)? else { return Ok(None) };
        while parts.iter().any(|part| !part.finer.is_empty()) && !deadline.has_passed() {
            let finer = parts
                .into_iter()
                .flat_map(|part| if part.finer.is_empty() { vec![part] } else { part.finer });
            parts = debugger.narrow(finer.collect(), true)?;
        }
        let witness = debugger.fails_without(&parts, written)?;
        let smallest = &debugger.minimal_reverts[debugger.minimal_reverts.len() - 1];
        let mut tests: Vec<_> = failing.iter().map(|test| test.label.clone()).collect();
        tests.sort();
        tests.dedup();
        let intent = Intent::of(change, smallest, witness.as_deref());
        let (update_features, deliberate) = intent.map(|it| (it.features, it.reason)).unzip();
        let described = BreakingChange {
            since: change.since.clone(),
            tests,
            parts: shown(smallest),
            deliberate: deliberate.flatten(),
            ..BreakingChange::default()
        };
        Ok(Some(Self { minimal_reverts: debugger.minimal_reverts, described, update_features }))
    }

    pub fn smallest(&self) -> &[Hunk] {
        &self.minimal_reverts[self.minimal_reverts.len() - 1]
    }

    /// Whether the line is one of the cause's, or next to what it removed.
    pub fn touches(&self, line: &SuspiciousLine) -> bool {
        self.smallest().iter().any(|part| touches(part, line))
    }
}

impl DeltaDebugger<'_> {
    fn among_hunks(&mut self, hunks: Vec<Hunk>) -> Result<Option<Vec<Hunk>>> {
        for hunk in hunks.chunks(1).take(TRIED_ALONE) {
            if self.passes_without(hunk)? {
                return Ok(Some(hunk.to_vec()));
            }
        }
        let member = |hunk: &Hunk| {
            let FileEdit { file, edits } = &hunk.undo;
            (file.path.clone(), file.member_at(edits[0].range.start).map(|member| member.start_byte()))
        };
        let mut groups: Vec<Vec<Hunk>> = Vec::new();
        for hunk in &hunks {
            match groups.iter_mut().find(|group| member(&group[0]) == member(hunk)) {
                Some(group) => group.push(hunk.clone()),
                None => groups.push(vec![hunk.clone()]),
            }
        }
        groups.truncate(MEMBERS_TRIED);
        groups.retain(|group| group.len() < hunks.len());
        for group in groups.into_iter().chain([hunks]).filter(|group| group.len() > 1) {
            if self.passes_without(&group)? {
                return self.narrow(group, false).map(Some);
            }
        }
        Ok(None)
    }

    /// Undoing all of `parts` fixes the tests. This drops as many as it can, in ever shorter runs.
    fn narrow(&mut self, mut parts: Vec<Hunk>, alone_first: bool) -> Result<Vec<Hunk>> {
        for part in parts.chunks(1).take(if alone_first { 2 * TRIED_ALONE } else { 0 }) {
            if self.passes_without(part)? {
                return Ok(part.to_vec());
            }
        }
        let mut run = if parts.len() > 2 { parts.len() / 2 } else { 0 };
        while run > 0 {
            let mut at = 0;
            while at < parts.len() && run < parts.len() {
                let rest = [&parts[..at], &parts[parts.len().min(at + run)..]].concat();
                if self.passes_without(&rest)? { parts = rest } else { at += run }
            }
            run /= 2;
        }
        Ok(parts)
    }

    /// One of `tests` that needs `parts`, by its class's simple name and its own.
    fn fails_without(&mut self, parts: &[Hunk], tests: Vec<Arc<Test>>) -> Result<Option<String>> {
        if tests.is_empty() {
            return Ok(None);
        }
        let revert = Proposal::of(self.change.reverting(parts), Selection::These(tests));
        Ok(match self.validator.check_one(revert, self.failing, Deadline::NONE)? {
            Verdict::Fails(failures, _) => {
                failures.first().map(|failure| simple_name(&failure.test).to_owned())
            }
            _ => None,
        })
    }

    fn passes_without(&mut self, parts: &[Hunk]) -> Result<bool> {
        let patch = self.change.reverting(parts);
        let digest = fingerprint(patch.edits.iter().flat_map(|edit| [edit.file.path.clone(), edit.text()]));
        if self.in_vain.contains(&digest) || (self.is_nonsense)(&patch) {
            return Ok(false);
        }
        let revert = Proposal::of(patch, Selection::Failing);
        let passes = self.validator.check_one(revert, self.failing, self.deadline)?.passes();
        if passes {
            self.minimal_reverts.push(parts.to_vec());
        } else {
            self.in_vain.insert(digest);
        }
        Ok(passes)
    }
}

fn touches(part: &Hunk, line: &SuspiciousLine) -> bool {
    let file = &part.undo.file;
    file.path == line.file.path
        && part.undo.edits.iter().any(|edit| {
            let (first, last) = (file.line_of(edit.range.start), file.line_of(edit.range.end.max(1) - 1));
            (first.min(last)..=first.max(last)).contains(&line.line)
        })
}

/// An edit of a method in a file that the tests never run cannot have broken them. One of a field can.
fn may_matter(hunk: &Hunk, lines: &[SuspiciousLine]) -> bool {
    let FileEdit { file, edits } = &hunk.undo;
    let is_in_a_body = |edit: &TextEdit| {
        let body = file.member_at(edit.range.start).and_then(|member| member.child_by_field_name("body"));
        body.is_some_and(|body| body.start_byte() < edit.range.start && edit.range.end < body.end_byte())
    };
    !edits.iter().all(is_in_a_body) || lines.iter().any(|line| line.file.path == file.path)
}

/// A constant has no coverage, so any line of its file counts for a little.
fn suspicion(hunk: &Hunk, lines: &[SuspiciousLine]) -> f64 {
    let own = lines.iter().filter(|line| line.file.path == hunk.undo.file.path);
    own.map(|line| line.score + f64::from(touches(hunk, line))).fold(0.0, f64::max)
}

/// Parts that share a line are shown as one.
fn shown(parts: &[Hunk]) -> Vec<ChangedCode> {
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
