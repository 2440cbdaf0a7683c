//! Runs every test class that a patch can affect, first each with a class loader of its own, and then together.
//!
//! A class is left out only if it has passed, and all that it ran, loaded or read then is still the same.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{BuildTool, TestOutcome, TestResult};
use aprd_git::FileVersions;
use aprd_host::{Redactor, fingerprint};
use aprd_syntax::{outermost, simple_name};
use wildmatch::WildMatch;

use super::code_version::CodeVersion;
use super::together;
use super::verdict::{Obstacle, Tally, TestFailure, Verdict};
use crate::deadline::Deadline;
use crate::denials;
use crate::jvm::{ClassInfo, CompiledClasses, RunRequest, RunResult, TestExecution, TestStatus, Tree};
use crate::patch::Patch;
use crate::suite::{Suite, class_name, classes_behind, is_named};
use crate::workspace::{Footprint, Purpose, Recompiled, Worker, Workspace};

#[derive(Clone, Default)]
pub(crate) struct AffectedTests {
    /// Globs over class names, each with an optional `#method`. If there are any, they alone choose the tests.
    pub patterns: Vec<String>,
    /// The same, for tests that never run.
    pub ignored: Vec<String>,
    /// The tests that failed when a build last ran them.
    pub failing: Vec<String>,
    /// Those of them that a build has seen fail with the patch, so that a pass in a worker says nothing.
    pub failed_on_this_code: Vec<String>,
    /// A digest of the project's files other than Java sources.
    pub other_inputs: String,
    /// All files as they are with the patch, since a test may read a source or a document.
    pub tree: Tree,
    /// Of those files.
    pub versions: Arc<FileVersions>,
    pub timeout: Duration,
    /// The user's `allow` setting.
    pub allow: Vec<String>,
    pub redactor: Redactor,
}

/// One check of one patch.
struct AffectedRun<'a> {
    tests: &'a AffectedTests,
    workspace: &'a Workspace,
    built: CodeVersion<'a>,
    patched: CodeVersion<'a>,
    setting: String,
}

/// What became of one class's tests, each by its framework's id.
#[derive(Default)]
struct ClassResult {
    ran: Vec<String>,
    failures: Vec<(String, TestFailure)>,
    /// Each with the reason.
    not_run: Vec<(String, String)>,
    /// It has passed alone, and has yet to pass with the others.
    is_pending: bool,
    /// To be stored once it is no longer pending.
    footprint: Option<Footprint>,
}

impl AffectedTests {
    pub(super) fn check(&self, patch: &Patch, workspace: &Workspace, suite: &Suite) -> Result<Verdict> {
        let mut classes = match workspace.compile(patch, Purpose::Check)? {
            Ok(Recompiled { classes, needs_build: None }) => classes,
            Ok(Recompiled { needs_build: Some(reason), .. }) => {
                return Ok(Verdict::NotRun(Obstacle::NeedsBuild(reason)));
            }
            Err(diagnostics) => return Ok(Verdict::DoesNotCompile(diagnostics)),
        };
        classes.tree = Some(self.tree.clone());
        let (due, may_scan) = AffectedRun::new(self, workspace, &classes).select(&classes, suite);
        if may_scan {
            workspace.complete(&mut classes)?;
        }
        let classes = Arc::new(classes);
        let run = AffectedRun::new(self, workspace, &classes);
        let results = workspace
            .workers
            .each(&due, Deadline::NONE, |worker, class| run.run_class(class, &classes, worker))?;
        let results: Vec<ClassResult> = results.into_iter().flatten().collect();
        let pending: Vec<_> = due.iter().zip(&results).filter(|(_, result)| result.is_pending).collect();
        if pending.len() > 1 {
            if results.iter().any(|result| !result.failures.is_empty() || !result.not_run.is_empty()) {
                return Ok(verdict(results));
            }
            let request = RunRequest {
                classes: pending.iter().map(|(class, _)| (*class).clone()).collect(),
                patched: Some(Arc::clone(&classes)),
                ..run.request_for(&self.patterns)
            };
            if let Some(test) = together::first_failure(&request, workspace)? {
                let reason = format!("{test} passes with its own class, and fails after another.");
                return Ok(Verdict::NotRun(Obstacle::NeedsBuild(reason)));
            }
        }
        // A pattern may have left out a class that they fail with.
        if self.patterns.is_empty() {
            for (class, result) in pending {
                run.remember(class, result.footprint.clone())?;
            }
        }
        Ok(verdict(results))
    }
}

impl<'a> AffectedRun<'a> {
    fn new(tests: &'a AffectedTests, workspace: &'a Workspace, classes: &'a CompiledClasses) -> Self {
        let (built, patched) =
            (CodeVersion::new(&workspace.index, None), CodeVersion::new(&workspace.index, Some(classes)));
        let setting =
            fingerprint([&workspace.setting, &tests.other_inputs].into_iter().chain(&tests.ignored));
        Self { tests, workspace, built, patched, setting }
    }

    /// The classes to run, slowest first, and whether any of them may look into packages.
    fn select(&self, classes: &CompiledClasses, suite: &Suite) -> (Vec<String>, bool) {
        let footprints = &self.workspace.footprints;
        let mut all = self.test_classes(classes, suite);
        footprints.retain(|class| all.contains(&class) || self.built.classes.contains_key(class));
        all.sort_by_key(|class| (Reverse(suite.classes().get(*class)), *class));
        let all: Vec<(&str, Option<Footprint>)> =
            all.into_iter().map(|class| (class, footprints.get(class, &self.setting))).collect();

        let failing: HashSet<String> =
            self.tests.failing.iter().flat_map(|test| self.classes_of(test)).collect();
        let is_due = |(class, footprint): &&(&str, Option<Footprint>)| {
            if !self.tests.patterns.is_empty() {
                return !self.methods_named(class).is_empty();
            }
            footprint.as_ref().is_none_or(|footprint| {
                footprint.has_failed
                    || failing.contains(outermost(class))
                    || !self.patched.has(&footprint.digests)
                    || !self.tests.versions.has(&footprint.files)
                    || footprint.is_partial && self.patched.refers_to_a_change(class, &self.built)
            })
        };
        let mut due: Vec<_> = all.iter().filter(is_due).collect();
        if due.is_empty() && self.tests.patterns.is_empty() {
            // Asking twice gets the same answer, and not one about no tests.
            due.extend(
                all.iter().filter(|(_, footprint)| {
                    footprint.as_ref().is_some_and(|it| !self.built.has(&it.digests))
                }),
            );
        }
        let may_scan =
            due.iter().any(|(_, footprint)| footprint.as_ref().is_none_or(|footprint| footprint.scans));
        (due.into_iter().map(|(class, _)| (*class).to_owned()).collect(), may_scan)
    }

    /// Those that the build has been seen to run, and those that it would find.
    fn test_classes(&self, classes: &CompiledClasses, suite: &Suite) -> Vec<&'a str> {
        // Surefire passes over nested classes.
        let finds_nested = self.workspace.description.run.invocation.tool == BuildTool::Gradle;
        let is_own = |class: &ClassInfo| {
            classes.classes.iter().any(|new| new.name == class.name) || self.workspace.is_own_test(class)
        };
        let is_run = |class: &&&'a ClassInfo| {
            suite.classes().contains_key(&class.name)
                || (finds_nested || !class.name.contains('$'))
                    && self.patched.holds_tests(class)
                    && is_own(class)
        };
        let candidates = self.patched.classes.values().filter(|class| class.test && class.stands_alone);
        candidates.filter(is_run).map(|class| class.name.as_str()).collect()
    }

    fn classes_of(&self, test: &str) -> Vec<String> {
        let behind = classes_behind(test.split('#').next().unwrap_or(test), &self.workspace.index);
        behind.iter().map(|class| outermost(class).to_owned()).collect()
    }

    /// The globs over methods of the patterns that name the class, or a class inside it.
    fn methods_named(&self, class: &str) -> Vec<&'a str> {
        let named = self.tests.patterns.iter().filter_map(|pattern| {
            let (classes, methods) = pattern.split_once('#').unwrap_or((pattern, "*"));
            let glob = WildMatch::new(outermost(classes));
            [outermost(class), simple_name(outermost(class))]
                .iter()
                .any(|name| glob.matches(name))
                .then_some(methods)
        });
        named.collect()
    }

    fn request(&self, class: &str) -> RunRequest {
        let patterns = if self.runs_whole(class) { &[] } else { &*self.tests.patterns };
        RunRequest { classes: vec![class.to_owned()], footprint: true, ..self.request_for(patterns) }
    }

    fn request_for(&self, patterns: &[String]) -> RunRequest {
        let globs = |patterns: &[String]| patterns.iter().map(|pattern| pattern.replace('#', ".")).collect();
        RunRequest {
            only: globs(patterns),
            except: globs(&self.tests.ignored),
            new_class_loader: true,
            impatient: true,
            ..RunRequest::with_timeout(self.tests.timeout)
        }
    }

    fn runs_whole(&self, class: &str) -> bool {
        let names_a_part = |pattern: &String| pattern.contains('$');
        self.tests.patterns.is_empty()
            || self.methods_named(class).contains(&"*") && !self.tests.patterns.iter().any(names_a_part)
    }

    fn run_class(
        &self,
        class: &str,
        classes: &Arc<CompiledClasses>,
        worker: &mut Worker,
    ) -> Result<ClassResult> {
        let ran = worker.run(&RunRequest { patched: Some(Arc::clone(classes)), ..self.request(class) })?;
        let known = self.workspace.footprints.get(class, &self.setting);
        let digests = ran.usage.as_ref().and_then(|usage| self.patched.digests_used(usage));
        let mut result = ClassResult::default();
        let mut is_partial = false;
        if !ran.escapes.is_empty() {
            let message = denials::needs(&["It".to_owned()], &ran.escapes, &self.tests.allow);
            result.failures.push((
                class.to_owned(),
                TestFailure { test: class.to_owned(), message, ..TestFailure::default() },
            ));
        } else if ran.usage.is_some() && digests.is_none() {
            let reason = "A test or a library loads the changed code through the system class loader, \
                which aprd cannot give it.";
            result.not_run.extend(ran.executions.iter().map(|execution| (key(execution), reason.to_owned())));
        } else {
            let is_trusted = known.as_ref().is_some_and(|footprint| !footprint.is_partial);
            is_partial = self.sort_out(class, &ran, is_trusted, &mut result, worker)?;
        }

        let has_passed = result.failures.is_empty() && (is_partial || result.not_run.is_empty());
        let is_concerned = if self.tests.patterns.is_empty() {
            digests.as_ref().is_some_and(|digests| !self.built.has(digests))
        } else {
            !self.built.is_same_as(&self.patched)
        };
        result.is_pending = has_passed && is_concerned;
        let footprint = match (digests, &ran.usage) {
            (Some(digests), Some(usage)) if has_passed && self.runs_whole(class) => Some(Footprint {
                digests,
                files: self.tests.versions.of_paths(&usage.files),
                scans: usage.scans,
                is_partial,
                has_failed: !result.not_run.is_empty(),
            }),
            _ if has_passed => None,
            _ => known.map(|footprint| Footprint { has_failed: true, ..footprint }),
        };
        if result.is_pending {
            result.footprint = footprint;
        } else {
            self.remember(class, footprint)?;
        }
        Ok(result)
    }

    fn remember(&self, class: &str, footprint: Option<Footprint>) -> Result<()> {
        footprint.map_or(Ok(()), |footprint| self.workspace.footprints.put(class, &self.setting, footprint))
    }

    /// Holds each test's result against the build's. Returns whether some test passes only there.
    fn sort_out(
        &self,
        class: &str,
        ran: &RunResult,
        is_trusted: bool,
        result: &mut ClassResult,
        worker: &mut Worker,
    ) -> Result<bool> {
        let reported = self.workspace.description.task().results.iter();
        let reported: Vec<&TestResult> = reported.filter(|it| self.is_of(it, class, ran)).collect();
        let in_build = |execution: &TestExecution, outcome| {
            reported.iter().any(|it| it.outcome == outcome && is_named(it, execution, &self.tests.redactor))
        };
        let is_unchanged = self
            .built
            .classes
            .get(class)
            .is_some_and(|built| built.checksum == self.patched.classes[class].checksum);
        let is_concerned =
            || !self.tests.patterns.is_empty() || self.patched.refers_to_a_change(class, &self.built);
        let passed_any = reported.iter().any(|it| it.outcome == TestOutcome::Passed);
        // The same class on the build's own code shows which results are the worker's doing.
        let mut control = None;
        let mut unpatched = |execution: &TestExecution| -> Result<Option<TestExecution>> {
            if control.is_none() {
                control = Some(worker.run(&self.request(class))?);
            }
            Ok(control
                .iter()
                .flat_map(|ran| &ran.executions)
                .find(|other| key(other) == key(execution))
                .cloned())
        };

        let mut is_partial = false;
        let mut only_the_build_can_judge = |id: String, reason: String, result: &mut ClassResult| {
            is_partial = true;
            if is_concerned() {
                result.not_run.push((id, reason));
            }
        };
        for execution in &ran.executions {
            let (id, label) = (key(execution), execution.name.label());
            match execution.status {
                TestStatus::Skipped
                    if is_unchanged
                        && (in_build(execution, TestOutcome::Passed)
                            || in_build(execution, TestOutcome::Failed)) =>
                {
                    only_the_build_can_judge(
                        id,
                        format!("{label} is skipped in aprd's own test JVM, and not in the build."),
                        result,
                    );
                }
                TestStatus::Skipped => {}
                TestStatus::Passed
                    if self.has_failed_on_this_code(execution)
                        || in_build(execution, TestOutcome::Failed)
                            && unpatched(execution)?.is_some_and(|it| it.status == TestStatus::Passed) =>
                {
                    result
                        .not_run
                        .push((id, format!("{label} fails in the build, and not in aprd's own test JVM.")));
                }
                TestStatus::Passed => result.ran.push(id),
                TestStatus::Failed | TestStatus::Stopped => {
                    let passed_in_build =
                        in_build(execution, TestOutcome::Passed) || !execution.started && passed_any;
                    let before = if !is_trusted && (passed_in_build || !ran.attempts.is_empty()) {
                        unpatched(execution)?
                    } else {
                        None
                    };
                    match before.filter(|before| {
                        before.status != TestStatus::Passed && !in_build(execution, TestOutcome::Failed)
                    }) {
                        Some(before) if !before.attempts.is_empty() => {
                            only_the_build_can_judge(
                                id,
                                denials::needs(&[label], &before.attempts, &self.tests.allow),
                                result,
                            );
                        }
                        Some(_) if passed_in_build => {
                            only_the_build_can_judge(
                                id,
                                format!("{label} passes in the build, and not in aprd's own test JVM."),
                                result,
                            );
                        }
                        _ => {
                            result.ran.push(id.clone());
                            result.failures.push((id, TestFailure::of(label, execution)));
                        }
                    }
                }
            }
        }
        let is_missing = ran.executions.is_empty()
            && is_unchanged
            && self.runs_whole(class)
            && self.tests.ignored.is_empty();
        if is_missing && reported.iter().any(|it| it.outcome != TestOutcome::Skipped) {
            only_the_build_can_judge(
                class.to_owned(),
                format!("aprd's own test JVM finds no tests in {class}."),
                result,
            );
        }
        if ran.died && result.failures.is_empty() {
            result.not_run.push((class.to_owned(), format!("{class} ended aprd's own test JVM.")));
        }
        Ok(is_partial)
    }

    fn has_failed_on_this_code(&self, execution: &TestExecution) -> bool {
        self.tests.failed_on_this_code.iter().any(|test| {
            let (class, name) = test.split_once('#').unwrap_or((test, ""));
            let (class, name, outcome) = (class.to_owned(), name.to_owned(), TestOutcome::Failed);
            is_named(
                &TestResult { class, name, outcome, duration_ms: 0, message: None },
                execution,
                &self.tests.redactor,
            )
        })
    }

    /// Whether a report's result may be of one of the tests that ran for `class`.
    fn is_of(&self, reported: &TestResult, class: &str, ran: &RunResult) -> bool {
        let name = outermost(class_name(&reported.class));
        let is = |class: &str| name == outermost(class) || name == simple_name(outermost(class));
        is(class)
            || self.patched.classes[class].suite
                && ran.executions.iter().any(|it| it.name.method.is_empty() || is(&it.name.class))
    }
}

fn key(execution: &TestExecution) -> String {
    format!("{} {}", execution.name.class, execution.name.id)
}

/// A test counts once, although a suite and its own class may both have run it.
fn verdict(results: Vec<ClassResult>) -> Verdict {
    let (mut ran, mut failures, mut not_run) = (HashSet::new(), BTreeMap::new(), BTreeMap::new());
    for result in results {
        ran.extend(result.ran);
        failures.extend(result.failures);
        not_run.extend(result.not_run);
    }
    let notes: BTreeSet<String> = not_run.values().cloned().collect();
    let tally = Tally {
        ran: ran.len(),
        not_run: not_run.len(),
        notes: notes.into_iter().collect(),
        ..Tally::default()
    };
    if failures.is_empty() {
        Verdict::Passes(tally)
    } else {
        Verdict::Fails(failures.into_values().collect(), tally)
    }
}
