//! What `aprd check` asks and answers.

use serde::{Deserialize, Serialize};

use crate::run::Invocation;
use crate::{Example, VERSION, Warning};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckRequest {
    pub invocation: Invocation,
    /// Globs over simple or qualified class names, each with an optional `#method`.
    #[serde(default)]
    pub tests: Vec<String>,
    /// A unified diff to check on top of the working tree, as the bytes of its file.
    #[serde(default)]
    pub patch: Option<Vec<u8>>,
    /// If the tests pass, also compare the code with that of the last build, on varied inputs.
    #[serde(default)]
    pub evidence: bool,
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
    /// If it was asked for, and the tests have passed in the workers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<CheckEvidence>,
}

/// How the code differs from that of the last build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckEvidence {
    /// Zero if no production code differs, or no test gives inputs for it.
    pub inputs_tried: usize,
    /// Some of those on which the result changes.
    pub examples: Vec<Example>,
    /// It crashes on a legal input, or spoils a result that the last green version had right too.
    pub is_damaging: bool,
    /// Those of the inputs that show it and can be written down.
    pub damage: Vec<Example>,
    pub warnings: Vec<Warning>,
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
