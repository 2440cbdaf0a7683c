//! One test, with its run on the unpatched code, and the limits that follow from that run.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use aprd_syntax::SourceFile;

use crate::jvm::{RunRequest, RunResult, TestExecution, TestStatus};
use crate::workspace::Sources;

/// A patch may run this many times the lines that the unpatched code did, plus the floor.
const LINES_FACTOR: u64 = 30;
const LINES_FLOOR: u64 = 10_000_000;
const TIME_FACTOR: u32 = 10;
const TIME_FLOOR: Duration = Duration::from_secs(3);
/// The floors of a first, short run, after which only the likeliest patches get the normal ones.
const SHORT_LINES_FLOOR: u64 = 300_000;
const SHORT_TIME_FLOOR: Duration = Duration::from_millis(200);
/// The floors for a failing test that may have most of its work ahead of it.
const EXTENDED_LINES_FLOOR: u64 = 300_000_000;
const EXTENDED_TIME_FLOOR: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limits {
    /// A test that these stop may only be slow, so that is no verdict.
    Short,
    Normal,
    Extended,
}

pub(crate) struct Test {
    /// The name that the user knows it by.
    pub label: String,
    /// The class that was run to find it.
    pub owner: String,
    /// Its run on the unpatched code.
    pub baseline: TestExecution,
    /// It behaves the same only when its whole class runs.
    pub needs_class: bool,
    /// Lines that run a different number of times once static state is set up.
    pub static_init_lines: HashSet<u32>,
    /// Those of them that do not run again at all.
    pub one_off_lines: HashSet<u32>,
    /// It stops failing when it runs again with the same classes.
    pub needs_new_class_loader: bool,
    /// It behaves differently when the worker calls it directly.
    pub needs_framework: bool,
    /// How many candidates it has rejected.
    pub kills: AtomicU32,
    /// Its class made the real build reject a patch, so screening runs it however slow it is.
    pub required: AtomicBool,
    /// For a passing test, whether it passes unpatched the way that screening runs it.
    pub passes_in_isolation: OnceLock<bool>,
}

impl Test {
    pub fn new(owner: &str, baseline: TestExecution) -> Self {
        Self {
            label: baseline.name.label(),
            owner: owner.to_owned(),
            needs_class: !baseline.started,
            baseline,
            static_init_lines: HashSet::new(),
            one_off_lines: HashSet::new(),
            needs_new_class_loader: false,
            needs_framework: false,
            kills: AtomicU32::new(0),
            required: AtomicBool::new(false),
            passes_in_isolation: OnceLock::new(),
        }
    }

    pub fn count(&self, line_id: u32) -> u32 {
        let coverage = &self.baseline.coverage;
        coverage.binary_search_by_key(&line_id, |(line_id, _)| *line_id).map_or(0, |found| coverage[found].1)
    }

    pub fn execution_in<'a>(&self, ran: &'a RunResult) -> Option<&'a TestExecution> {
        ran.executions.iter().find(|execution| execution.name.id == self.baseline.name.id)
    }

    /// Absent is not passed. A class or template that failed as a whole passes when its tests do.
    pub fn passed_in(&self, ran: &RunResult) -> bool {
        let passed = |execution: &TestExecution| execution.status == TestStatus::Passed;
        match self.execution_in(ran) {
            Some(execution) => passed(execution),
            None if self.baseline.started || ran.died => false,
            None => {
                let inside = |execution: &&TestExecution| {
                    ["", &execution.name.method].contains(&self.baseline.name.method.as_str())
                };
                let mut own = ran
                    .executions
                    .iter()
                    .filter(inside)
                    .filter(|execution| execution.status != TestStatus::Skipped)
                    .peekable();
                own.peek().is_some() && own.all(passed)
            }
        }
    }

    /// The first few lines of test code on its failure's stack.
    pub fn failure_lines(&self, sources: &Sources) -> Result<Vec<(Arc<SourceFile>, u32)>> {
        let frames = self.baseline.frames.iter();
        let found = frames.filter_map(|(class, line)| {
            Some(sources.test_file(class).transpose()?.map(|file| (file, *line)))
        });
        found.take(3).collect()
    }

    /// The one to show: in the test's own file rather than in a shared helper.
    pub fn failure_line(&self, sources: &Sources) -> Result<Option<(Arc<SourceFile>, u32)>> {
        let (mut lines, own) = (self.failure_lines(sources)?, sources.test_file(&self.baseline.name.class)?);
        lines.sort_by_key(|(file, _)| own.as_ref().is_none_or(|own| own.path != file.path));
        Ok(lines.into_iter().next())
    }

    pub fn was_stopped_in(&self, ran: &RunResult) -> bool {
        self.execution_in(ran)
            .map_or(&ran.executions[..], std::slice::from_ref)
            .iter()
            .any(|execution| execution.status == TestStatus::Stopped)
    }

    fn line_budget(&self, floor: u64) -> u64 {
        match self.baseline.status {
            TestStatus::Passed => floor + LINES_FACTOR * self.baseline.steps,
            // A failing test ends early or not at all, which says little about how long it needs.
            TestStatus::Stopped => 3 * floor,
            _ => 3 * floor + LINES_FACTOR * self.baseline.steps,
        }
    }

    fn time_above_floor(&self) -> Duration {
        match self.baseline.status {
            TestStatus::Stopped => Duration::ZERO,
            _ => self.baseline.duration * TIME_FACTOR,
        }
    }
}

impl RunRequest {
    /// Selects `tests`, with limits that follow from their baselines.
    pub fn running(mut self, tests: &[&Test], limits: Limits) -> Self {
        let times = || tests.iter().map(|test| test.time_above_floor());
        let (lines_floor, time_floor) = match limits {
            Limits::Short => (SHORT_LINES_FLOOR, TIME_FLOOR),
            Limits::Normal => (LINES_FLOOR, TIME_FLOOR),
            Limits::Extended => (EXTENDED_LINES_FLOOR, EXTENDED_TIME_FLOOR),
        };
        let timeout = time_floor + times().max().unwrap_or_default();
        self.timeout_millis = self.timeout_millis.max(timeout.as_millis() as u64);
        self.line_budget = tests.iter().map(|test| test.line_budget(lines_floor)).max();
        if limits == Limits::Short {
            self.allowance_millis = Some((SHORT_TIME_FLOOR + times().sum::<Duration>()).as_millis() as u64);
        }
        self.new_class_loader |= tests.iter().any(|test| test.needs_new_class_loader);
        tests.iter().fold(self, |request, test| request.selecting(test))
    }

    pub fn selecting(mut self, test: &Test) -> Self {
        if !test.needs_class {
            self.tests.push(test.baseline.name.id.clone());
            self.through_framework |= test.needs_framework;
        } else if !self.classes.contains(&test.owner) {
            self.classes.push(test.owner.clone());
        }
        self
    }
}
