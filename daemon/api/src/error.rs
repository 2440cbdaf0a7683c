//! An error as it travels between processes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorBody {
    pub version: u32,
    pub error: ErrorReport,
}

/// An error on its way between processes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorReport {
    pub kind: ErrorCategory,
    pub cause: String,
    pub remedy: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCategory {
    /// A wrong command line or unreadable input.
    Usage,
    /// The project or the set-up is unusable.
    Setup,
    /// The daemon does not answer.
    Unreachable,
    Bug,
}
