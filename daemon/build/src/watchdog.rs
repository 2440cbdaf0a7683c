//! Ends a test that hangs in one of aprd's own builds, and counts it as failed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Invocation, TestOutcome, TestResult, TestRun};
use aprd_host::{Folders, JavaSource, create_once, fingerprint};
use include_dir::{Dir, include_dir};

use crate::request::BuildRequest;
use crate::{plugin, tool};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../jvm/watchdog/src");
const MANIFEST: &[u8] = b"Manifest-Version: 1.0\nPremain-Class: aprd.watchdog.Watchdog\n";
/// Unless the user sets a limit, only a test that has surely hung is ended.
const DEFAULT_LIMIT: Duration = Duration::from_secs(300);
const HALTED: &str = "halted";

pub struct Watchdog {
    limit: Duration,
    pub log: PathBuf,
}

impl Watchdog {
    pub fn attach(
        folders: &Folders,
        invocation: &Invocation,
        limit: Option<Duration>,
        request: &mut BuildRequest,
    ) -> Result<Self> {
        if let Some(limit) = limit {
            // JUnit 5 interrupts a test that waits. It must stay on its thread, which holds its transaction.
            request.fields.set(
                "test-property.junit.jupiter.execution.timeout.testable.method.default",
                &format!("{} ms", limit.as_millis().max(1)),
            );
        }
        let log = request.folder().join("hung");
        let limit = limit.unwrap_or(DEFAULT_LIMIT);
        let agent = format!(
            "-javaagent:{}={},{}",
            jar(folders, invocation)?.display(),
            limit.as_millis(),
            log.display()
        );
        request.fields.set_list("hung-log", [log.display().to_string()]);
        request.fields.set_list("test-argument", [agent]);
        Ok(Self { limit, log })
    }

    /// Whether it had to end a test JVM, so that the tests after the hung one did not run.
    pub fn has_halted(&self) -> bool {
        fs::read_to_string(&self.log).is_ok_and(|log| log.lines().any(|line| line == HALTED))
    }

    pub fn add_failures(&self, run: &mut TestRun) {
        let message = Some(format!("The test ran longer than {} s, and was stopped.", self.limit.as_secs()));
        for (class, name) in
            fs::read_to_string(&self.log).unwrap_or_default().lines().filter_map(|line| line.split_once('#'))
        {
            let holds_it = |folder: &PathBuf| folder.join(class.replace('.', "/") + ".class").is_file();
            let Some(task) = run.tasks.iter_mut().find(|task| task.test_class_dirs.iter().any(holds_it))
            else {
                continue;
            };
            let is_it = |result: &TestResult| result.class == class && result.name == name;
            // A test that was only stopped is in the report, perhaps under another name.
            if self.has_halted() || task.results.iter().any(is_it) {
                task.results.retain(|result| !is_it(result));
                let (class, name, duration_ms) =
                    (class.to_owned(), name.to_owned(), self.limit.as_millis() as u64);
                task.results.push(TestResult {
                    class,
                    name,
                    outcome: TestOutcome::Failed,
                    duration_ms,
                    message: message.clone(),
                });
            }
        }
    }
}

fn jar(folders: &Folders, invocation: &Invocation) -> Result<PathBuf> {
    let sources = JavaSource::all_in(&SOURCES);
    let key = fingerprint(sources.iter().map(|source| source.text));
    let (folder, name) = (folders.cache.join("plugins").join(format!("watchdog-{key}")), "aprd-watchdog.jar");
    create_once(&folder, |draft: &Path| {
        let classes = tool::jdk(invocation)?.compile_for_java_8(folders, "watchdog", &sources, &[])?;
        plugin::pack(File::create(draft.join(name))?, &classes, Some(("META-INF/MANIFEST.MF", MANIFEST)))
    })?;
    Ok(folder.join(name))
}
