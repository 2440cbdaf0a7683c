//! From failing tests to groups of them, each with its suspicious lines and its breaking change.

mod cause;
mod change;
mod clues;
mod failure;
mod lines;
mod ochiai;
mod sites;
mod statements;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Location, Options};
use aprd_host::Redactor;

use crate::deadline::Deadline;
use crate::patch::SuspiciousLine;
use crate::progress::Progress;
use crate::suite::{Suite, Test};
use crate::validate::Validator;
use crate::workspace::Workspace;
use lines::suspicious_lines;

pub(crate) use cause::Cause;
pub(crate) use change::{Change, Closeness, Hunk};
pub(crate) use failure::{FailureInfo, qualify};
pub(crate) use sites::{SuspiciousSite, sites_of};
pub(crate) use statements::{SuspiciousStatement, statements_of};

const LOCATIONS_SHOWN: usize = 50;
/// Coverage of other test classes gets this share of the budget, up to the limit.
const COVERAGE_SHARE: u32 = 12;
const COVERAGE_LIMIT: Duration = Duration::from_secs(3);
/// The search for the breaking change gets this share.
const CAUSE_SHARE: u32 = 6;
/// What a line's score gains if reverting it fixes the tests.
const IN_THE_CAUSE: f64 = 0.2;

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
        for failing in tests {
            let mut group = self.group(failing)?;
            group.cause = Cause::find(
                self.change,
                &group.failing,
                &group.lines,
                &group.failure,
                validator,
                Deadline::after(allowance),
            )?;
            if let Some(cause) = &group.cause {
                for line in group.lines.iter_mut().filter(|line| cause.touches(line)) {
                    line.score += IN_THE_CAUSE;
                }
                group.lines.sort_by(|a, b| b.score.total_cmp(&a.score));
                self.progress.breaking_change(cause.described.clone());
            }
            groups.push(group);
        }
        Ok(groups)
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
