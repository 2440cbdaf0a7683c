//! Errors that the user can fix. Any other error is a bug in aprd.

use std::fmt;

use aprd_api::{ErrorCategory, ErrorReport};

#[derive(Clone, Debug)]
pub struct UserError {
    pub kind: ErrorCategory,
    pub cause: String,
    pub remedy: String,
}

impl UserError {
    pub fn usage(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ErrorCategory::Usage, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn setup(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ErrorCategory::Setup, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn unreachable(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ErrorCategory::Unreachable, cause: cause.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for UserError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for UserError {}

/// Any error as it is sent to another process or shown to the user.
pub fn report_of(error: &anyhow::Error) -> ErrorReport {
    if let Some(UserError { kind, cause, remedy }) = error.downcast_ref().cloned() {
        return ErrorReport { kind, cause, remedy };
    }
    let (kind, remedy) = match error.root_cause().downcast_ref().map(std::io::Error::kind) {
        Some(std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded) => {
            (ErrorCategory::Setup, "Free some disk space and try again.")
        }
        _ => (ErrorCategory::Bug, "This is a bug in aprd. Please report it, with aprd.log from APRD_HOME."),
    };
    ErrorReport { kind, cause: format!("{error:#}"), remedy: remedy.into() }
}

/// The error that another process has reported.
pub fn error_of(ErrorReport { kind, cause, remedy }: ErrorReport) -> anyhow::Error {
    if kind == ErrorCategory::Bug { anyhow::anyhow!(cause) } else { UserError { kind, cause, remedy }.into() }
}
