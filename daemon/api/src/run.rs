//! A test run as the build tool carried it out. Paths are absolute.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One invocation of a build that ran tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestRun {
    pub version: u32,
    pub invocation: Invocation,
    /// Milliseconds since the Unix epoch.
    pub started_at_ms: u64,
    pub finished_at_ms: u64,
    /// Every module whose production code the tasks can reach.
    pub modules: Vec<Module>,
    pub tasks: Vec<TestTask>,
    /// The names of the build's test tasks that have tests and were not among those to run.
    pub tasks_not_run: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuildTool {
    #[default]
    Gradle,
    Maven,
}

/// What it takes to run the same build again somewhere else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Invocation {
    pub tool: BuildTool,
    pub executable: PathBuf,
    /// The root of the build, which may be a subfolder of the repository.
    pub directory: PathBuf,
    /// Profiles and flags, without goals, tasks and command-line test filters.
    pub arguments: Vec<String>,
    /// `-D` properties.
    pub system_properties: Values,
    /// Gradle's `-P` properties.
    pub project_properties: Values,
    pub environment: Values,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    pub name: String,
    pub directory: PathBuf,
    /// Whether it is another module's sources for a newer JDK, which have no test task of their own.
    pub is_multi_release: bool,
    /// Production Java sources that people write: the only files that a patch may edit.
    pub source_roots: Vec<PathBuf>,
    /// Test sources, and resources of both kinds.
    pub other_roots: Vec<PathBuf>,
    /// Compiled production classes, then processed resources.
    pub output_dirs: Vec<PathBuf>,
    /// The jar that stands for `output_dirs` on other modules' class paths.
    pub archive: Option<PathBuf>,
    pub compiler: CompilerOptions,
    /// Its unit tests, if the build has compiled any.
    pub tests: Option<TestSources>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestSources {
    pub source_roots: Vec<PathBuf>,
    pub output_dir: PathBuf,
    pub compiler: CompilerOptions,
}

/// How a set of sources is compiled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CompilerOptions {
    pub java_home: PathBuf,
    pub class_path: Vec<PathBuf>,
    /// `None` lets javac look on the class path; an empty list means no processors.
    pub processor_path: Option<Vec<PathBuf>>,
    /// Arguments for javac, such as `--release 11`, without paths, output folders and encoding.
    pub options: Vec<String>,
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestTask {
    /// Unique within the build and stable between runs, such as `:core:test`.
    pub name: String,
    /// The `name` of its module.
    pub module: String,
    pub java_home: PathBuf,
    pub class_path: Vec<PathBuf>,
    pub test_class_dirs: Vec<PathBuf>,
    /// With `-ea` if assertions are on, and without coverage and debugging agents.
    pub jvm_arguments: Vec<String>,
    pub system_properties: Values,
    /// What the task sets on top of the invocation's environment.
    pub environment: Values,
    /// The invocation's variables that the task withholds.
    pub withheld_variables: Vec<String>,
    pub working_directory: PathBuf,
    pub filters: Filters,
    pub report_dirs: Vec<PathBuf>,
    /// Tells the reports of tasks that share a folder apart. Zero stands for the start of the run.
    pub started_at_ms: u64,
    /// It did not run, since the reports of an earlier run still hold.
    pub up_to_date: bool,
    /// Read from `report_dirs` when the sender leaves it empty.
    pub results: Vec<TestResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filters {
    /// JUnit Platform tag expressions, or expressions over the names of JUnit 4 categories.
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    /// The build's own globs over `package.Class.method`.
    pub include_tests: Vec<String>,
    pub exclude_tests: Vec<String>,
    /// The ids of JUnit Platform engines.
    pub include_engines: Vec<String>,
    pub exclude_engines: Vec<String>,
    /// TestNG's suite files, with their parameters and listeners.
    pub suite_files: Vec<String>,
    /// Filters from the command line (`--tests`, `-Dtest`), which narrow this run only.
    pub command_line: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub class: String,
    /// As reported, without a closing `()`. Empty when the class as a whole failed.
    pub name: String,
    pub outcome: TestOutcome,
    #[serde(default)]
    pub duration_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl TestResult {
    /// `org.example.CartTest#emptyCartIsFree`, or the class alone when it failed as a whole.
    pub fn id(&self) -> String {
        if self.name.is_empty() { self.class.clone() } else { format!("{}#{}", self.class, self.name) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed,
    Failed,
    Skipped,
    Flaky,
}

/// Environment variables or properties. They may hold secrets, so `Debug` shows the names only.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Values(pub BTreeMap<String, String>);

impl fmt::Debug for Values {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}
