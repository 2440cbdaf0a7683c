//! What happened to a patch, and why.

use std::fmt;

use aprd_host::guard::{Attempt, explain};
use aprd_host::{count, name_some};

use crate::behaviour::Behaviour;
use crate::jvm::TestExecution;
use crate::workspace::Diagnostic;

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    DoesNotCompile(Vec<Diagnostic>),
    /// Screening stops at the first failure, and a check of the affected tests lists them all.
    Fails(Vec<TestFailure>, Tally),
    /// This test ran out of lines or time, or took its JVM down.
    TimedOut(String),
    /// It tried something that the guard denies, and that the unpatched code does not try.
    Escapes(Vec<Attempt>),
    /// It passes, and does the damage that another patch did on a varied input of this test.
    Damages(String),
    /// No test that was run has failed.
    Passes(Tally),
    NotRun(Obstacle),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub ran: usize,
    /// Tests that the patch concerns, and that were left out for time or that only the build can judge.
    pub not_run: usize,
    /// Sentences on why.
    pub notes: Vec<String>,
    /// The failing tests that pass with it.
    pub fixed: Vec<String>,
    /// How many of the tests that ran passed without it too.
    pub reaching: usize,
    /// How many of a sample of those run other lines with it, if they were counted.
    pub diverging: Option<usize>,
    /// The test classes that may reach it, and that there was no time to measure.
    pub classes_not_run: usize,
    pub behaviour: Option<Box<Behaviour>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TestFailure {
    pub test: String,
    /// The class of what was thrown.
    pub thrown: Option<String>,
    pub message: String,
    /// The project's classes and lines, from the innermost cause's top frame outward.
    pub frames: Vec<(String, u32)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Obstacle {
    OutOfTime,
    /// Only the real build can judge it, for the reason in this sentence.
    NeedsBuild(String),
}

impl Verdict {
    pub fn passes(&self) -> bool {
        matches!(self, Self::Passes(_))
    }

    /// Whether any test has run with the patch.
    pub fn was_run(&self) -> bool {
        !matches!(self, Self::DoesNotCompile(_) | Self::NotRun(_))
    }
}

impl TestFailure {
    pub fn of(test: String, execution: &TestExecution) -> Self {
        let TestExecution { thrown, message, frames, .. } = execution;
        Self { test, thrown: thrown.first().cloned(), message: message.clone(), frames: frames.clone() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotCompile(errors) => {
                write!(formatter, "does not compile: {}", name_some(errors.iter().map(|it| &it.message), 1))
            }
            Self::Fails(failures, _) => {
                write!(formatter, "fails {}", name_some(failures.iter().map(|it| &it.test), 1))
            }
            Self::TimedOut(test) => write!(formatter, "does not finish {test}"),
            Self::Escapes(attempts) => write!(formatter, "tries to {}", explain(attempts, &[]).0),
            Self::Damages(test) => write!(formatter, "does damage on a varied input of {test}"),
            Self::Passes(tally) => write!(formatter, "passes {}", count(tally.ran, "test")),
            Self::NotRun(Obstacle::OutOfTime) => formatter.write_str("was not run in time"),
            Self::NotRun(Obstacle::NeedsBuild(reason)) => write!(formatter, "needs the build. {reason}"),
        }
    }
}
