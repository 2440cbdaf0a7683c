//! What a worker answers, line by line.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use aprd_api::ObservedValue;
use aprd_host::guard::Attempt;
use serde::{Deserialize, Serialize};

use super::replay::Replayed;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TestName {
    /// The framework's own identity, by which the test can be selected.
    pub id: String,
    #[serde(alias = "className")]
    pub class: String,
    pub method: String,
    pub display: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TestStatus {
    Passed,
    #[default]
    Failed,
    Skipped,
    /// It ran out of lines or time, or took the JVM down.
    Stopped,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TestExecution {
    pub name: TestName,
    pub status: TestStatus,
    /// Known when coverage or a footprint is asked for: false for a class or a template that failed as a whole.
    pub started: bool,
    pub duration: Duration,
    /// Production lines run.
    pub steps: u64,
    pub test_lines_run: u64,
    /// Times that the probed site was reached.
    pub hits: u32,
    pub message: String,
    /// The class of the failure, and those of its causes.
    pub thrown: Vec<String>,
    /// Classes and lines, from the innermost cause's top frame outward. Without coverage, only the project's.
    pub frames: Vec<(String, u32)>,
    /// Each covered line's id with its count, in order of id.
    pub coverage: Vec<(u32, u32)>,
    pub rows: Vec<Row>,
    /// What the guard denied it; known for the unpatched code.
    pub attempts: Vec<Attempt>,
}

/// One hit of a probed site. A value is `0`, `1`, or `x` for one that threw or was not evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub forced: bool,
    pub original: u8,
    pub values: Vec<u8>,
    /// What the debugger saw.
    pub seen: Vec<ObservedValue>,
}

#[derive(Debug, Default)]
pub(crate) struct RunResult {
    pub executions: Vec<TestExecution>,
    /// Predicates that the debugger caught changing something.
    pub impure: Vec<usize>,
    pub died: bool,
    /// On request: the classes from folders that only the system class loader has loaded.
    pub bypassed: Vec<String>,
    /// What the guard denied.
    pub attempts: Vec<Attempt>,
    /// What it tried that the unpatched code does not. If there is any, none of its tests has passed.
    pub escapes: Vec<Attempt>,
    /// On request.
    pub usage: Option<Usage>,
    pub replayed: Vec<Replayed>,
    /// On request, in the order in which they were.
    pub computed: Vec<ComputedValue>,
}

/// A value that a line has returned or stored.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ComputedValue {
    /// As the class index names it.
    pub source: String,
    pub line: u32,
    /// The one that returns it, or nothing.
    pub method: String,
    pub value: String,
}

/// All that a run has used of the project.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Usage {
    pub classes: Vec<String>,
    pub line_ids: Vec<u32>,
    /// The paths that it looked at, from the repository's root.
    pub files: Vec<PathBuf>,
    /// It looked into a package's folder, and so may depend on classes that it did not load.
    pub scans: bool,
}

impl TestName {
    /// `org.example.CartTest#emptyCartIsFree`, or the class alone.
    pub fn label(&self) -> String {
        if self.method.is_empty() { self.class.clone() } else { format!("{}#{}", self.class, self.method) }
    }
}

impl RunResult {
    pub fn ran_out_of_memory(&self) -> bool {
        self.executions.iter().flat_map(|one| &one.thrown).any(|class| class == "java.lang.OutOfMemoryError")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Started(TestName),
    Test(ReportedTest),
    /// The hit, whether it was forced, the original condition's value, and those of the predicates.
    Row(u32, bool, char, String),
    /// The hit, and the names and values of its variables.
    Values(u32, Vec<(String, String)>),
    Impure(usize),
    /// Why the debugger left a hit to the inserted call.
    Declined(String),
    Bypassed(Vec<String>),
    Footprint(Usage),
    Replayed(Replayed),
    Computed(Vec<ComputedValue>),
    Stuck,
    Done,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReportedTest {
    name: TestName,
    status: TestStatus,
    micros: u64,
    steps: u64,
    test_lines_run: u64,
    hits: u32,
    message: String,
    thrown: Vec<String>,
    frames: Vec<(String, u32)>,
    /// Each line's id, followed by its count, which may have overflowed.
    coverage: Vec<i32>,
}

/// Gathers the lines of one answer.
#[derive(Default)]
pub(super) struct ReplyReader {
    result: RunResult,
    running: Option<TestName>,
    rows: Vec<Row>,
    seen: HashMap<u32, Vec<ObservedValue>>,
}

impl ReplyReader {
    /// Returns the result after its last line. Code under test can write to the same pipe, so a line
    /// that makes no sense is passed over.
    pub fn read(&mut self, line: &str) -> Option<RunResult> {
        match serde_json::from_str(line) {
            Ok(Reply::Done) => return Some(std::mem::take(&mut self.result)),
            Ok(Reply::Stuck) => return Some(self.died("the test ran too long and was stopped")),
            Ok(Reply::Started(name)) => self.running = Some(name),
            Ok(Reply::Test(test)) => self.add(test),
            Ok(Reply::Row(hit, forced, original, values)) => {
                let seen = self.seen.remove(&hit).unwrap_or_default();
                self.rows.push(Row { forced, original: original as u8, values: values.into(), seen });
            }
            Ok(Reply::Values(hit, values)) => {
                self.seen.insert(
                    hit,
                    values.into_iter().map(|(name, value)| ObservedValue { name, value }).collect(),
                );
            }
            Ok(Reply::Impure(predicate)) => self.result.impure.push(predicate),
            Ok(Reply::Declined(reason)) => {
                tracing::debug!(reason, "the debugger left a hit to the inserted call")
            }
            Ok(Reply::Bypassed(classes)) => self.result.bypassed = classes,
            Ok(Reply::Footprint(usage)) => self.result.usage = Some(usage),
            Ok(Reply::Replayed(replayed)) => self.result.replayed.push(replayed),
            Ok(Reply::Computed(values)) => self.result.computed = values,
            Err(_) => tracing::debug!("a worker sent a line that means nothing"),
        }
        None
    }

    /// The test that was running gets the blame.
    pub fn died(&mut self, message: &str) -> RunResult {
        if let Some(name) = self.running.take() {
            let (status, message) = (TestStatus::Stopped, message.to_owned());
            self.result.executions.push(TestExecution {
                name,
                status,
                started: true,
                message,
                ..TestExecution::default()
            });
        }
        RunResult { died: true, ..std::mem::take(&mut self.result) }
    }

    fn add(&mut self, test: ReportedTest) {
        self.seen.clear();
        self.result.executions.push(TestExecution {
            started: self.running.take().is_some_and(|running| running.id == test.name.id),
            name: test.name,
            status: test.status,
            duration: Duration::from_micros(test.micros),
            steps: test.steps,
            test_lines_run: test.test_lines_run,
            hits: test.hits,
            message: test.message,
            thrown: test.thrown.iter().map(|class| class.replace('$', ".")).collect(),
            frames: test.frames,
            coverage: test.coverage.chunks_exact(2).map(|pair| (pair[0] as u32, pair[1] as u32)).collect(),
            rows: std::mem::take(&mut self.rows),
            attempts: Vec::new(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAME: &str = r#"{"id":"id","className":"CartTest","method":"exits","display":"exits()"}"#;

    fn passing_line() -> String {
        let rest = r#""micros":1,"steps":2,"testLinesRun":3,"hits":0,"message":"","thrown":[],"frames":[],"coverage":[7,-1]"#;
        format!(r#"{{"test":{{"name":{NAME},"status":"passed",{rest}}}}}"#)
    }

    fn executions(lines: impl IntoIterator<Item = String>) -> Vec<TestExecution> {
        let mut reader = ReplyReader::default();
        for line in lines {
            assert!(reader.read(&line).is_none(), "{line}");
        }
        reader.read("\"done\"").unwrap().executions
    }

    #[test]
    fn garbled_lines_never_pass_a_test() {
        let line = passing_line();
        let whole = executions([line.clone()]);
        assert_eq!((whole[0].status, &whole[0].coverage[..]), (TestStatus::Passed, &[(7, u32::MAX)][..]));

        // Other output can cut a line short, or land in front of it or behind it.
        let mut random = fastrand::Rng::with_seed(4);
        let garbled = (0..5000).map(|_| {
            let at = random.usize(1..line.len());
            let noise = random.choice(["passed", "\"passed\"", "\t1", "}", "\\"]).unwrap();
            random
                .choice([
                    line[..at].to_owned(),
                    line[at..].to_owned(),
                    format!("{noise}{line}"),
                    format!("{line}{noise}"),
                ])
                .unwrap()
        });
        assert!(executions(garbled).is_empty());
    }

    #[test]
    fn the_test_that_was_running_is_blamed_for_a_death() {
        let mut reader = ReplyReader::default();
        reader.read(&format!(r#"{{"started":{NAME}}}"#));
        let ran = reader.died("gone");
        assert!(ran.died);
        assert_eq!(
            (ran.executions[0].name.method.as_str(), ran.executions[0].status),
            ("exits", TestStatus::Stopped)
        );
    }
}
