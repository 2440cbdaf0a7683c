//! From failing tests to groups of them, each with its suspicious lines and its breaking change.

mod cause;
mod change;
mod clues;
mod divergence;
mod failure;
mod lines;
mod ochiai;
mod sites;
mod statements;
mod topic;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{BreakingChange, FirstDifference, Location, NamedCommit, Options, Warning};
use aprd_git::History;
use aprd_host::Redactor;
use aprd_syntax::tokenize;

use crate::deadline::Deadline;
use crate::jvm::TestName;
use crate::patch::{Patch, SuspiciousLine};
use crate::progress::Progress;
use crate::suite::{Suite, Test};
use crate::validate::Validator;
use crate::workspace::Workspace;
use divergence::Divergence;
use lines::suspicious_lines;

pub(crate) use cause::Cause;
pub(crate) use change::{Change, Closeness, Hunk, sets_one_of};
pub(crate) use failure::{FailureInfo, qualify};
pub(crate) use sites::{SuspiciousSite, sites_of};
pub(crate) use statements::{SuspiciousStatement, statements_of};
pub(crate) use topic::{stems, topic};

const TESTS_NAMED: usize = 3;
const LOCATIONS_SHOWN: usize = 50;
/// Coverage of other test classes gets this share of the budget, up to the limit.
const COVERAGE_SHARE: u32 = 12;
const COVERAGE_LIMIT: Duration = Duration::from_secs(3);
/// The search for the breaking change gets this share.
const CAUSE_SHARE: u32 = 6;
/// What a line's score gains if reverting it fixes the tests.
const IN_THE_CAUSE: f64 = 0.2;
/// And if it computes the first value that the old code did not.
const FIRST_TO_DIFFER: f64 = 0.08;

/// Failing tests that seem to have one fault.
#[derive(Default)]
pub(crate) struct FailureGroup {
    pub failing: Vec<Arc<Test>>,
    /// Most suspicious first.
    pub lines: Vec<SuspiciousLine>,
    pub failure: FailureInfo,
    pub cause: Option<Cause>,
}

#[derive(Clone, Copy)]
pub(crate) struct Localizer<'a> {
    pub workspace: &'a Workspace,
    pub suite: &'a Suite,
    pub change: &'a Change,
    pub options: &'a Options,
    pub redactor: &'a Redactor,
    pub progress: &'a Progress<'a>,
    /// What speaks against a revert. One that is nonsense explains nothing, even if the tests pass with it.
    pub nonsense_in: fn(&Patch, &FailureInfo, &Change) -> Vec<Warning>,
}

impl FailureGroup {
    pub fn test_names(&self) -> Vec<String> {
        self.failing.iter().take(TESTS_NAMED).map(|test| test.baseline.name.method.clone()).collect()
    }
}

impl Localizer<'_> {
    /// The largest group comes first.
    pub fn localize(
        &self,
        failing: &[Arc<Test>],
        validator: &mut dyn Validator,
    ) -> Result<Vec<FailureGroup>> {
        let budget = Duration::from_secs(self.options.budget_seconds);
        let allowance = (budget / COVERAGE_SHARE).clamp(COVERAGE_LIMIT / 4, COVERAGE_LIMIT);
        self.suite.measure_related(failing, allowance, self.workspace, self.progress)?;
        if let Some(class) =
            self.workspace.index.classes.iter().find(|class| !class.instrumented && !class.test)
        {
            self.progress.note(format!(
                "{} is too large or too new to measure, so its lines are not ranked.",
                class.name
            ));
        }
        let (tests, mut groups) = (ochiai::groups(failing, &self.suite.passing()), Vec::new());
        let allowance = budget / CAUSE_SHARE / tests.len() as u32;
        let written = self.written_with_the_change()?;
        for failing in tests {
            let mut group = self.group(failing)?;
            group.cause = Cause::find(
                self.change,
                &group.failing,
                &group.lines,
                written.clone(),
                &|revert| !(self.nonsense_in)(revert, &group.failure, self.change).is_empty(),
                validator,
                Deadline::after(allowance),
            )?;
            self.follow_the_cause(&mut group)?;
            groups.push(group);
        }
        Ok(groups)
    }

    /// Raises the lines of the cause and of the new code that it uses, and says what broke the tests.
    fn follow_the_cause(&self, group: &mut FailureGroup) -> Result<()> {
        let Some(cause) = &mut group.cause else { return Ok(()) };
        let called = self.change.new_code_used_by(cause.smallest());
        let is_one_edit = matches!(cause.smallest(), [only] if only.undo.edits.iter().all(|it| tokenize(&it.text).len() < 3));
        let divergence = if is_one_edit && called.is_empty() {
            None
        } else {
            Divergence::find(self.change, &group.failing[0], self.workspace)?
        };
        for line in &mut group.lines {
            line.score += IN_THE_CAUSE
                * f64::from(
                    cause.touches(line)
                        || called.contains(line.method.as_str())
                        || sets_one_of(line.file.line_text(line.line), &called),
                );
            let is_here = |it: &&Divergence| {
                Path::new(&line.file.path).ends_with(&it.first.source) && it.first.line == line.line
            };
            if let Some(Divergence { first, was }) = divergence.as_ref().filter(is_here) {
                line.score += FIRST_TO_DIFFER;
                let (file, value) = (line.file.path.clone(), first.value.clone());
                let is_secret = was.iter().chain([&value]).any(|text| self.redactor.occurs_in(text));
                cause.described.first_difference =
                    (!is_secret).then(|| FirstDifference { file, line: line.line, value, was: was.clone() });
            }
        }
        group.lines.sort_by(|a, b| b.score.total_cmp(&a.score));
        cause.described.commit = self.commit_of(&cause.described)?;
        self.progress.breaking_change(cause.described.clone());
        Ok(())
    }

    fn commit_of(&self, BreakingChange { since, parts, .. }: &BreakingChange) -> Result<Option<NamedCommit>> {
        let (Some(part), description) = (parts.first(), self.workspace.description()) else {
            return Ok(None);
        };
        let flat = |code: &str| tokenize(code).join(" ");
        let (before, after) = (flat(&part.before), flat(&part.after));
        // A deletion leaves nothing to look for but the old code's absence.
        let holds = |text: &str| {
            if before.contains(&after) { !flat(text).contains(&before) } else { flat(text).contains(&after) }
        };
        History::open(&description.project)?.commit_that_made(
            &part.file,
            [since, &description.snapshot.head],
            holds,
        )
    }

    fn written_with_the_change(&self) -> Result<Vec<Arc<Test>>> {
        let (mut written, mut files) = (Vec::new(), HashMap::new());
        for test in self.suite.passing().into_iter().filter(|_| self.change.edits_tests()) {
            let TestName { class, method, .. } = &test.baseline.name;
            if !files.contains_key(class) {
                files.insert(class.clone(), self.workspace.sources.test_file(class)?);
            }
            if files[class].as_ref().is_some_and(|file| self.change.touches_method(file, method)) {
                written.push(test);
            }
        }
        Ok(written)
    }

    /// These tests as one group, with no search for its breaking change.
    pub fn group(&self, failing: Vec<Arc<Test>>) -> Result<FailureGroup> {
        let Workspace { sources, index, .. } = self.workspace;
        let wanted_file = self.options.at.as_ref().map(|at| at.file.as_str());
        let lines =
            suspicious_lines(&failing, &self.suite.passing(), self.change, wanted_file, sources, index)?;
        let failure = FailureInfo::of(&failing, sources, index, self.redactor)?;
        Ok(FailureGroup { failing, lines, failure, cause: None })
    }
}

/// The most suspicious lines of all groups, each once.
pub(crate) fn top_lines<'a>(groups: impl IntoIterator<Item = &'a FailureGroup>) -> Vec<&'a SuspiciousLine> {
    let mut lines: Vec<&SuspiciousLine> = groups.into_iter().flat_map(|group| &group.lines).collect();
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert((&line.file.path, line.line)));
    lines.truncate(LOCATIONS_SHOWN);
    lines
}

pub(crate) fn announce(lines: &[&SuspiciousLine], progress: &Progress) {
    if lines.is_empty() {
        progress.note("The failing tests run no Java code that aprd may edit.");
    }
    let location = |line: &&SuspiciousLine| Location {
        file: line.file.path.clone(),
        line: line.line,
        ochiai: line.ochiai,
        score: line.score,
        source: line.file.line_text(line.line).trim().to_owned(),
        values: Vec::new(),
    };
    progress.lines_ranked(lines.iter().map(location).collect());
}
