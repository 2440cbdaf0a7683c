//! What `aprd check` asks and answers.

use serde::{Deserialize, Serialize};

use crate::VERSION;
use crate::run::Invocation;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckRequest {
    pub invocation: Invocation,
    /// Globs over simple or qualified class names, each with an optional `#method`.
    #[serde(default)]
    pub tests: Vec<String>,
    /// A unified diff to check on top of the working tree, as the bytes of its file.
    #[serde(default)]
    pub patch: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    pub version: u32,
    pub verdict: CheckVerdict,
    pub tests_run: usize,
    /// Affected tests that could not be run.
    pub tests_not_run: usize,
    pub failures: Vec<FailedTest>,
    pub diagnostics: Vec<CompilerMessage>,
    /// Whatever else the user should know, in whole sentences.
    pub notes: Vec<String>,
    /// The project's own build gave the answer, and not the warm workers.
    pub ran_build: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckVerdict {
    Passed,
    #[default]
    Failed,
    DoesNotCompile,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedTest {
    pub test: String,
    pub message: String,
    /// Where it failed, relative to the repository's root.
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompilerMessage {
    pub file: String,
    pub line: u32,
    pub message: String,
}

impl CheckReport {
    pub fn of_diagnostics(diagnostics: Vec<CompilerMessage>) -> Self {
        Self { version: VERSION, verdict: CheckVerdict::DoesNotCompile, diagnostics, ..Self::default() }
    }

    /// With the verdict that follows from its tests.
    pub fn concluded(self) -> Self {
        let has_passed = self.failures.is_empty() && self.tests_not_run == 0;
        Self {
            version: VERSION,
            verdict: if has_passed { CheckVerdict::Passed } else { CheckVerdict::Failed },
            ..self
        }
    }
}
