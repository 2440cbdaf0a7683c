//! Errors that the user can mend. Any other error is a bug in aprd.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// A wrong command line or unreadable input.
    Usage,
    /// The project or the set-up is unusable.
    Setup,
    /// The daemon does not answer.
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: ProblemKind,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn usage(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Usage, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn setup(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Setup, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn unreachable(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Unreachable, cause: cause.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for Problem {}
