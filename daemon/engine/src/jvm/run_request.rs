//! What a worker is asked to run. `Run.java` is its other half.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::classes::CompiledClasses;
use super::replay::Replay;

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RunRequest {
    /// `None` is the unpatched code.
    #[serde(skip)]
    pub patched: Option<Arc<CompiledClasses>>,
    /// Loads the project's classes anew, so that no static state is left from earlier runs.
    #[serde(skip)]
    pub new_class_loader: bool,
    /// The positions of the switch that are on.
    pub variants: Vec<u32>,
    /// Test classes that run whole, as far as the globs in `only` and `except` allow.
    pub classes: Vec<String>,
    pub only: Vec<String>,
    pub except: Vec<String>,
    /// Single tests, by their frameworks' ids.
    pub tests: Vec<String>,
    /// For each test.
    pub timeout_millis: u64,
    /// Tests that are running or still to come after this long are stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowance_millis: Option<u64>,
    /// How many production lines each test may run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_budget: Option<u64>,
    /// Asks for the lines that each test runs.
    pub coverage: bool,
    /// Asks for all that the whole run uses of the project.
    pub footprint: bool,
    /// Asks for the values that traced classes compute.
    pub computed: bool,
    /// Each test that runs out of memory or time shortens the limit of those after it.
    pub impatient: bool,
    /// Forgoes the shortcut of calling plain tests directly.
    pub through_framework: bool,
    /// Asks for the classes that were loaded past the project's loader.
    pub names_bypassed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probe: Option<ProbePlan>,
    /// Takes the place of the tests and classes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

/// What a probed site does at its hits. `Probe.java` describes the fields.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProbePlan {
    pub force_all: bool,
    pub forced: Vec<u32>,
    pub predicates: usize,
    pub first_maybe_impure: usize,
    pub skipped: Vec<usize>,
    pub record_first: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record_from: Option<u32>,
    pub debugger: bool,
    pub inspect: bool,
    pub singly: bool,
}

impl RunRequest {
    /// No tests yet, on the unpatched code.
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { timeout_millis: timeout.as_millis() as u64, ..Self::default() }
    }
}
