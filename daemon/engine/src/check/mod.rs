//! Checks the code of a commit against the last build: compiles what differs, and runs the tests that it can affect.

mod evidence;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{CheckEvidence, CheckReport, CheckVerdict, CompilerMessage, FailedTest, Options};
use aprd_git::FileVersions;
use aprd_host::{Cancelled, Folders};
use aprd_syntax::{FileEdit, TextEdit, outermost};

use crate::context::Context;
use crate::deadline::Deadline;
use crate::jvm::Tree;
use crate::patch::Patch;
use crate::suite::Suite;
use crate::validate::Validator;
use crate::validate::{AffectedTests, Obstacle, Proposal, Selection, TestFailure, Verdict, WorkerValidator};
use crate::workspace::{BuildDescription, Diagnostic, Purpose, Sources, Workspace, Workspaces};
use evidence::Comparison;

/// With more, a build is about as quick, and gives later checks less to do.
const MAX_CHANGED_FILES: usize = 200;

pub struct CheckInput {
    /// The repository's root.
    pub project: PathBuf,
    /// Each test task as it was last built.
    pub tasks: Vec<CheckedTask>,
    /// The code to check. Only its Java sources and documents may differ from what the tasks were built of.
    pub commit: String,
    /// A digest of the project's other files.
    pub other_inputs: String,
    /// Globs over the tests that never run.
    pub ignored: Vec<String>,
    pub options: Options,
    pub wants_evidence: bool,
}

pub struct CheckedTask {
    pub description: Arc<BuildDescription>,
    /// The test classes that it has ever been seen to run, with their milliseconds.
    pub known_classes: BTreeMap<String, u64>,
    /// Its tests that failed when they last ran.
    pub failing: Vec<String>,
    /// Those of them that a build has seen fail on the very code to check.
    pub failed_on_this_code: Vec<String>,
    /// The last commit on which the tests that failed in its build passed.
    pub last_green: Option<String>,
}

pub enum Checked {
    Report(CheckReport),
    /// Only the real build can tell, for the reason in this sentence.
    NeedsBuild(String),
}

/// Does one check at a time, beside any repair, and keeps its JVMs warm in between.
pub struct CheckEngine {
    folders: Folders,
    workspaces: Workspaces,
}

impl CheckEngine {
    pub fn new(folders: Folders) -> Self {
        Self { folders, workspaces: Workspaces::default() }
    }

    pub fn check(&mut self, request: &CheckInput, context: Context<'_>) -> Result<Checked> {
        check(request, &self.folders, &mut self.workspaces, context).inspect_err(|error| {
            if !error.is::<Cancelled>() {
                self.release();
            }
        })
    }

    /// Frees the JVMs.
    pub fn release(&mut self) {
        self.workspaces = Workspaces::default();
        aprd_host::process::return_free_memory();
    }
}

fn check(
    request: &CheckInput,
    folders: &Folders,
    workspaces: &mut Workspaces,
    context: Context<'_>,
) -> Result<Checked> {
    let now = aprd_git::file_ids(&request.project, &request.commit)?;
    let mut changes = Vec::new();
    for task in &request.tasks {
        let paths = changed_sources(&task.description, &now)?;
        if let Some(reason) = beyond_the_workers(&paths, &request.tasks) {
            return Ok(Checked::NeedsBuild(reason));
        }
        changes.push(paths);
    }

    let versions = Arc::new(FileVersions::of(&request.project, &request.commit, context.local_files)?);
    let (mut report, mut evidence) = (CheckReport::default(), CheckEvidence::default());
    for (task, paths) in request.tasks.iter().zip(changes) {
        let workspace =
            workspaces.open(folders, &task.description, &request.options, Purpose::Check, context)?;
        let suite = Suite::new(&task.known_classes, &task.description.task().results, &workspace.index);
        let tests = AffectedTests {
            patterns: request.options.tests.clone(),
            ignored: request.ignored.clone(),
            failing: task.failing.clone(),
            failed_on_this_code: task.failed_on_this_code.clone(),
            other_inputs: request.other_inputs.clone(),
            tree: Tree { commit: request.commit.clone(), local_files: context.local_files.clone() },
            versions: Arc::clone(&versions),
            timeout: Duration::from_secs(request.options.test_timeout_seconds),
            allow: request.options.allow.clone(),
            redactor: context.redactor.clone(),
        };
        let patch = patch_to(&request.commit, &paths, &workspace.sources)?;
        let proposal = Proposal::of(patch.clone(), Selection::Affected(Box::new(tests)));
        let (failures, tally) =
            match WorkerValidator::new(workspace, &suite, &[]).check_one(proposal, &[], Deadline::NONE)? {
                Verdict::Passes(tally) => (Vec::new(), tally),
                Verdict::Fails(failures, tally) => (failures, tally),
                Verdict::DoesNotCompile(diagnostics) => {
                    let described = diagnostics
                        .into_iter()
                        .map(|Diagnostic { file, line, message }| CompilerMessage { file, line, message });
                    return Ok(Checked::Report(CheckReport::of_diagnostics(described.collect())));
                }
                Verdict::NotRun(Obstacle::NeedsBuild(reason)) => return Ok(Checked::NeedsBuild(reason)),
                other => anyhow::bail!("a check of the affected tests ended with: {other}"),
            };
        for failure in failures {
            report.failures.push(describe(failure, &request.commit, workspace)?);
        }
        report.tests_run += tally.ran;
        report.tests_not_run += tally.not_run;
        report.notes.extend(tally.notes);
        if request.wants_evidence && report.failures.is_empty() {
            let (options, last_green) = (&request.options, task.last_green.as_deref());
            Comparison { workspace, suite: &suite, options, redactor: context.redactor, last_green }
                .add_evidence(&patch, &mut evidence)?;
        }
    }
    let mut report = report.concluded();
    report.evidence = (request.wants_evidence && report.verdict == CheckVerdict::Passed).then_some(evidence);
    Ok(Checked::Report(report))
}

/// The Java files that are not the same `now` as in what the task was built of.
fn changed_sources(
    description: &BuildDescription,
    now: &BTreeMap<String, String>,
) -> Result<BTreeSet<String>> {
    let built = aprd_git::file_ids(&description.project, &description.snapshot.commit)?;
    let differs = |path: &&String| path.ends_with(".java") && built.get(*path) != now.get(*path);
    Ok(built.keys().chain(now.keys()).filter(differs).cloned().collect())
}

fn beyond_the_workers(paths: &BTreeSet<String>, tasks: &[CheckedTask]) -> Option<String> {
    if paths.len() > MAX_CHANGED_FILES {
        return Some(format!("{} sources have changed since the last build.", paths.len()));
    }
    let is_described = |path: &String| tasks.iter().any(|task| task.description.compiles(path));
    let other = paths.iter().find(|path| path.ends_with("module-info.java") || !is_described(path))?;
    Some(format!("{other} has changed, and only the build can compile it."))
}

fn patch_to(commit: &str, paths: &BTreeSet<String>, sources: &Sources) -> Result<Patch> {
    let mut patch = Patch::default();
    for path in paths {
        match (sources.read(path)?, sources.read_at(commit, path)?) {
            (Some(built), Some(now)) => {
                let whole = TextEdit { range: 0..built.text.len(), text: now.text.clone() };
                patch.edits.push(FileEdit::new(&built, vec![whole]));
            }
            (None, now) => patch.created.extend(now),
            (Some(built), None) => patch.deleted.push(built),
        }
    }
    Ok(patch)
}

/// Its place is the innermost line of the test's own class, or else of any of the project's.
fn describe(failure: TestFailure, commit: &str, workspace: &Workspace) -> Result<FailedTest> {
    let TestFailure { test, thrown, message, mut frames } = failure;
    let message = match thrown {
        Some(thrown) if message.is_empty() => thrown,
        Some(thrown) if !["Assert", "ComparisonFailure"].iter().any(|word| thrown.contains(word)) => {
            format!("{thrown}: {message}")
        }
        _ => message,
    };
    let own = outermost(test.split('#').next().unwrap_or(&test)).to_owned();
    frames.sort_by_key(|(class, _)| outermost(class) != own);
    for (class, line) in frames {
        if let Some(file) = workspace.sources.path_of(&class, commit)? {
            return Ok(FailedTest { test, message, file: Some(file), line: Some(line) });
        }
    }
    Ok(FailedTest { test, message, file: None, line: None })
}
