//! A confined, disposable JVM that runs tests. Its death is a verdict, not an error.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{ObservedValue, Values};
use aprd_host::confine::{self, Allowance};
use aprd_host::guard::{Access, Attempt, Guard, Post};
use aprd_host::{Cancel, JVM_OPTION_VARIABLES, Jdk, UserError, join_paths, write_argument_file};
use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::long_class_path;

const START_PATIENCE: Duration = Duration::from_secs(90);
/// How long past a test's limit the worker gets to say so itself.
const GRACE: Duration = Duration::from_secs(5);

/// How to start a worker. Two equal launches can share a warm JVM.
#[derive(Clone, PartialEq)]
pub(crate) struct Launch {
    pub jdk: Jdk,
    /// Everything after `java`.
    pub arguments: Vec<String>,
    pub environment: Values,
    pub working_directory: PathBuf,
    /// The worker's own folder.
    pub sandbox: PathBuf,
    /// The folders in it that tests may change.
    pub scratch: Vec<PathBuf>,
    pub guard: Guard,
    pub allowed: Vec<Access>,
    /// The class path of the debugger that this worker runs under, if it does.
    pub debugger: Option<Vec<PathBuf>>,
    pub filters: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TestName {
    /// The framework's own identity, by which the test can be selected.
    pub id: String,
    pub class: String,
    pub method: String,
    pub display: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    #[default]
    Failed,
    Skipped,
    /// It ran out of fuel or time, or took the JVM down.
    Stopped,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Execution {
    pub name: TestName,
    pub status: Status,
    /// Known when measuring coverage: false for a class or a template that failed as a whole.
    pub started: bool,
    pub duration: Duration,
    /// Production lines run.
    pub steps: u64,
    /// Test lines run.
    pub progress: u64,
    /// Times that the probed site was reached.
    pub hits: u32,
    pub message: String,
    /// The class of the failure, and those of its causes.
    pub thrown: Vec<String>,
    /// Classes and lines, from the innermost cause's top frame outward.
    pub frames: Vec<(String, u32)>,
    /// Each covered line's slot with its count, in order of slot.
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
pub(crate) struct Ran {
    pub executions: Vec<Execution>,
    /// Predicates that the debugger caught changing something.
    pub impure: Vec<usize>,
    pub died: bool,
    /// On request: the classes from folders that only the system class loader has loaded.
    pub bypassed: Vec<String>,
    /// What the guard denied.
    pub attempts: Vec<Attempt>,
    /// It tried something that the unpatched code does not, so none of its tests has passed.
    pub has_escaped: bool,
}

impl Ran {
    pub fn ran_out_of_memory(&self) -> bool {
        self.executions.iter().flat_map(|one| &one.thrown).any(|class| class == "java.lang.OutOfMemoryError")
    }
}

pub(crate) struct Worker {
    channel: Channel,
    guard: Post,
}

impl Worker {
    /// Returns at once; the JVM starts while other work goes on.
    pub fn spawn(launch: &Launch) -> Result<Self> {
        let guard = launch.guard.post(&launch.sandbox.join("guard"), &launch.scratch, &launch.allowed)?;
        let arguments = [std::slice::from_ref(&guard.argument), &launch.arguments].concat();
        let mut command = Command::new(launch.jdk.java());
        command.env_clear().envs(&launch.environment.0).current_dir(&launch.working_directory);
        if let Some(class_path) = &launch.debugger {
            command.args(["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms8m", "-Xmx128m", "-cp"]);
            command.arg(join_paths(class_path)).arg("aprd.debugger.Debugger").arg(launch.jdk.java());
            for (name, options) in
                JVM_OPTION_VARIABLES.iter().filter_map(|name| launch.environment.0.get_key_value(*name))
            {
                command.env_remove(name).env(format!("APRD_WORKER_{name}"), options);
            }
        }
        if launch.jdk.major > 8 {
            let file = launch.sandbox.join("arguments");
            write_argument_file(&file, &arguments)?;
            command.arg(format!("@{}", file.display()));
        } else {
            command.args(long_class_path::shortened(&arguments, &launch.sandbox.join("class-path.jar"))?);
        }
        confine::apply(&mut command, &Allowance::beneath_guard(launch.sandbox.clone(), &launch.allowed))?;
        Ok(Self { channel: Channel::open(&mut command, &launch.sandbox.join("stderr.log"))?, guard })
    }

    pub fn await_ready(&mut self, launch: &Launch, cancel: &Cancel) -> Result<()> {
        if self.channel.receive(START_PATIENCE, cancel)?.is_none() {
            let cause =
                format!("The test JVM did not start in aprd's sandbox.\n{}", self.channel.complaint());
            return Err(UserError::setup(
                cause.trim_end(),
                "Check the test task's JVM arguments, and run `aprd doctor`.",
            )
            .into());
        }
        // The values of the build's properties need not stay on disk.
        let _ = std::fs::remove_file(launch.sandbox.join("arguments"));
        for (kind, value) in &launch.filters {
            self.request(&["filter".to_owned(), (*kind).to_owned(), value.clone()], START_PATIENCE, cancel)?;
        }
        Ok(())
    }

    /// Sends a command and gathers all that comes back. `limit` is the time that one test may take.
    pub fn request(&mut self, fields: &[String], limit: Duration, cancel: &Cancel) -> Result<Ran> {
        self.channel.send(&fields.iter().map(|field| escape(field)).collect::<Vec<_>>().join("\t"));
        let mut reader = Reader::default();
        let ran = loop {
            match self.channel.receive(limit + GRACE, cancel)?.as_deref() {
                Some("done") => break reader.ran,
                Some("stuck") => break reader.died("the test ran too long and was stopped"),
                Some(line) => reader.read(line),
                None => break reader.died("the test ended its JVM"),
            }
        };
        Ok(Ran { attempts: self.guard.take_attempts()?, ..ran })
    }
}

#[derive(Default)]
struct Reader {
    ran: Ran,
    running: Option<TestName>,
    rows: Vec<Row>,
    seen: HashMap<String, Vec<ObservedValue>>,
}

impl Reader {
    /// Code under test can write to the same pipe, so a line that makes no sense is passed over.
    fn read(&mut self, line: &str) {
        let fields: Vec<String> = line.split('\t').map(unescape).collect();
        let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
        match fields[..] {
            ["started", id, class, method, display] => {
                self.running = Some(name([id, class, method, display]))
            }
            ["impure", predicate] => self.ran.impure.extend(predicate.parse::<usize>()),
            ["bypassed", classes] => self.ran.bypassed = classes.split(' ').map(str::to_owned).collect(),
            ["declined", reason] => tracing::debug!(reason, "the debugger left a hit to the inserted call"),
            ["values", hit, ref pairs @ ..] => {
                let value =
                    |pair: &[&str]| ObservedValue { name: pair[0].to_owned(), value: pair[1].to_owned() };
                self.seen.insert(hit.to_owned(), pairs.chunks_exact(2).map(value).collect());
            }
            ["row", hit, forced, original, values] => self.rows.push(Row {
                forced: forced == "true",
                original: original.bytes().next().unwrap_or(b'x'),
                values: values.into(),
                seen: self.seen.remove(hit).unwrap_or_default(),
            }),
            [
                "test",
                id,
                class,
                method,
                display,
                status,
                micros,
                steps,
                progress,
                hits,
                message,
                thrown,
                frames,
                coverage,
            ] => {
                self.seen.clear();
                self.ran.executions.push(Execution {
                    name: name([id, class, method, display]),
                    status: match status {
                        "passed" => Status::Passed,
                        "skipped" => Status::Skipped,
                        "stopped" => Status::Stopped,
                        _ => Status::Failed,
                    },
                    started: self.running.take().is_some_and(|running| running.id == id),
                    duration: Duration::from_micros(micros.parse().unwrap_or_default()),
                    steps: steps.parse().unwrap_or_default(),
                    progress: progress.parse().unwrap_or_default(),
                    hits: hits.parse().unwrap_or_default(),
                    message: message.to_owned(),
                    thrown: thrown.split_whitespace().map(|class| class.replace('$', ".")).collect(),
                    frames: pairs(frames),
                    coverage: pairs(coverage),
                    rows: std::mem::take(&mut self.rows),
                    attempts: Vec::new(),
                });
            }
            _ => tracing::debug!("a worker sent a line that means nothing"),
        }
    }

    fn died(mut self, message: &str) -> Ran {
        if let Some(name) = self.running {
            let message = message.to_owned();
            self.ran.executions.push(Execution {
                name,
                status: Status::Stopped,
                started: true,
                message,
                ..Execution::default()
            });
        }
        Ran { died: true, ..self.ran }
    }
}

fn name(fields: [&str; 4]) -> TestName {
    let [id, class, method, display] = fields.map(str::to_owned);
    TestName { id, class, method, display }
}

fn pairs<K: std::str::FromStr>(list: &str) -> Vec<(K, u32)> {
    let pair =
        |item: &str| item.rsplit_once(':').and_then(|(key, value)| key.parse().ok().zip(value.parse().ok()));
    list.split(' ').filter_map(pair).collect()
}

fn escape(field: &str) -> String {
    field.replace('\\', r"\\").replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r")
}

fn unescape(field: &str) -> String {
    let plain = |piece: &str| piece.replace(r"\t", "\t").replace(r"\n", "\n").replace(r"\r", "\r");
    if field.contains('\\') {
        field.split(r"\\").map(plain).collect::<Vec<_>>().join("\\")
    } else {
        field.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_the_wire_as_one_field() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..8))
                .map(|_| random.choice(['\\', 't', 'n', '\t', '\n', '\r', 'é']).unwrap())
                .collect();
            assert!(!escape(&text).contains(['\t', '\n', '\r']));
            assert_eq!(unescape(&escape(&text)), text);
        }
    }

    #[test]
    fn garbled_lines_never_pass_a_test() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut reader = Reader::default();
        for _ in 0..5000 {
            let tokens = ["test", "row", "values", "started", "impure", "", "-1", "1:x", "\\"];
            reader.read(
                &(0..random.usize(1..16))
                    .map(|_| random.choice(tokens).unwrap())
                    .collect::<Vec<_>>()
                    .join("\t"),
            );
        }
        assert!(!reader.ran.executions.is_empty());
        assert!(reader.ran.executions.iter().all(|execution| execution.status != Status::Passed));
    }

    #[test]
    fn the_test_that_was_running_is_blamed_for_a_death() {
        let mut reader = Reader::default();
        reader.read("started\tid\tCartTest\texits\texits()");
        let ran = reader.died("gone");
        assert!(ran.died);
        assert_eq!(
            (ran.executions[0].name.method.as_str(), ran.executions[0].status),
            ("exits", Status::Stopped)
        );
    }
}
