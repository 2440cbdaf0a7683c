//! Per-test coverage, kept on disk between repairs. A test is measured again only if a method that it
//! ran has changed, or its own code has.
//!
//! Stale coverage could misrank a line or miss a test in screening, but never confirm a patch.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use aprd_host::{Redactor, fingerprint};
use serde::{Deserialize, Serialize};

use super::worker::Worker;
use crate::deadline::Deadline;
use crate::jvm::{ClassIndex, MethodInfo, RunRequest, RunResult, TestExecution, TestName, TestStatus};

const FORMAT: u32 = 1;
/// With its lines counted, a test takes at least this many times as long as in the build.
const MEASURING_COST: f64 = 2.0;

pub(crate) struct CoverageCache {
    folder: PathBuf,
    /// The JDK, the libraries and the filters.
    setting: String,
    line_ids_by_method: HashMap<i64, Vec<u32>>,
    methods_by_line: HashMap<u32, Vec<i64>>,
    /// Each test class's checksum, and the classes that it names.
    test_classes: HashMap<String, (i64, Vec<String>)>,
    redactor: Redactor,
}

/// What is still true of one test class.
pub(crate) struct KnownCoverage {
    pub class: String,
    pub valid: Vec<TestExecution>,
    /// The ids of its other tests; `None` if nothing was kept.
    stale: Option<Vec<String>>,
}

/// One file for each test class, so that a repair reads only what it needs.
#[derive(Serialize, Deserialize)]
struct StoredClass {
    version: u32,
    test_code: String,
    /// Every method that the tests ran, with the ids that its lines had then.
    methods: Vec<StoredMethod>,
    passed: Vec<StoredTest>,
    failed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMethod {
    digest: i64,
    #[serde(rename = "slots")]
    line_ids: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    name: TestName,
    duration: Duration,
    steps: u64,
    #[serde(rename = "progress")]
    test_lines_run: u64,
    coverage: Vec<(u32, u32)>,
}

impl KnownCoverage {
    pub fn is_complete(&self) -> bool {
        self.stale.as_ref().is_some_and(Vec::is_empty)
    }

    /// Some tests are stale, and may fit in `allowance`, given the build's time for the whole class.
    pub fn is_worth_refreshing(&self, class_millis: u64, allowance: Duration) -> bool {
        let millis = self.share_to_run() * class_millis as f64 * MEASURING_COST;
        !self.is_complete() && millis < allowance.as_millis() as f64
    }

    fn share_to_run(&self) -> f64 {
        self.stale
            .as_ref()
            .map_or(1.0, |stale| stale.len() as f64 / (stale.len() + self.valid.len()).max(1) as f64)
    }
}

impl CoverageCache {
    /// Forgets the test classes that are gone.
    pub fn open(folder: PathBuf, setting: String, index: &ClassIndex, redactor: Redactor) -> Self {
        let (mut line_ids_by_method, mut methods_by_line) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for MethodInfo { digest, line_ids } in index.classes.iter().flat_map(|class| &class.methods) {
            for line_id in line_ids {
                methods_by_line.entry(*line_id).or_default().push(*digest);
            }
            line_ids_by_method.insert(*digest, line_ids.clone());
        }
        let tests = index.classes.iter().filter(|class| class.test);
        let test_classes: HashMap<_, _> =
            tests.map(|class| (class.name.clone(), (class.checksum, class.references.clone()))).collect();
        let coverage = Self { folder, setting, line_ids_by_method, methods_by_line, test_classes, redactor };
        let wanted: HashSet<PathBuf> =
            coverage.test_classes.keys().map(|class| coverage.file(class)).collect();
        for entry in fs::read_dir(&coverage.folder).into_iter().flatten().flatten() {
            if !wanted.contains(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        coverage
    }

    /// A record that cannot be read counts as none.
    pub fn known(&self, class: &str) -> KnownCoverage {
        let record = fs::read(self.file(class))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<StoredClass>(&bytes).ok());
        let Some(record) =
            record.filter(|kept| kept.version == FORMAT && kept.test_code == self.test_code(class))
        else {
            return KnownCoverage { class: class.to_owned(), valid: Vec::new(), stale: None };
        };
        let (mut moved, mut changed) = (HashMap::<&u32, &u32>::new(), HashSet::new());
        for method in &record.methods {
            match self.line_ids_by_method.get(&method.digest) {
                Some(line_ids) => moved.extend(method.line_ids.iter().zip(line_ids)),
                None => changed.extend(method.line_ids.iter().copied()),
            }
        }
        let (mut valid, mut stale) = (Vec::new(), record.failed);
        for StoredTest { name, duration, steps, test_lines_run, coverage } in record.passed {
            let renumber = |(line_id, count): &(u32, u32)| {
                Some((**moved.get(line_id).filter(|_| !changed.contains(line_id))?, *count))
            };
            let Some(mut coverage) = coverage.iter().map(renumber).collect::<Option<Vec<_>>>() else {
                stale.push(name.id);
                continue;
            };
            coverage.sort_unstable();
            let (status, started) = (TestStatus::Passed, true);
            valid.push(TestExecution {
                name,
                status,
                started,
                duration,
                steps,
                test_lines_run,
                coverage,
                ..TestExecution::default()
            });
        }
        KnownCoverage { class: class.to_owned(), valid, stale: Some(stale) }
    }

    /// Runs the tests that `known` lacks, and keeps the result. Those that the deadline cuts off stay stale.
    pub fn refresh(
        &self,
        known: &KnownCoverage,
        timeout: Duration,
        deadline: Deadline,
        worker: &mut Worker,
    ) -> Result<RunResult> {
        let allowance_millis = deadline.time_left().map(|left| left.as_millis() as u64);
        let request = RunRequest { coverage: true, allowance_millis, ..RunRequest::with_timeout(timeout) };
        let (request, valid) = match &known.stale {
            Some(stale) if stale.is_empty() => return Ok(RunResult::default()),
            Some(stale) if stale.len() < known.valid.len() => {
                (RunRequest { tests: stale.clone(), through_framework: true, ..request }, &known.valid[..])
            }
            _ => (RunRequest { classes: vec![known.class.clone()], ..request }, &[][..]),
        };
        worker.run(&request).inspect(|ran| self.keep(&known.class, valid, ran))
    }

    /// `valid` and `ran` together are the whole class.
    pub fn keep(&self, class: &str, valid: &[TestExecution], ran: &RunResult) {
        let run = || valid.iter().chain(&ran.executions).filter(|test| test.status != TestStatus::Skipped);
        // Either way, some tests may not have had their turn.
        if ran.died || run().any(|test| !test.started) {
            return;
        }
        // A parameterised test's name holds its arguments, and would not select it once redacted.
        let holds_secret = |name: &String| {
            let mut redacted = name.clone();
            self.redactor.test_name(&mut redacted);
            redacted != *name
        };
        if run().any(|test| holds_secret(&test.name.display)) {
            return;
        }
        let (passed, failed): (Vec<&TestExecution>, Vec<_>) =
            run().partition(|test| test.status == TestStatus::Passed);
        let line_ids: HashSet<u32> =
            passed.iter().flat_map(|test| &test.coverage).map(|(line_id, _)| *line_id).collect();
        let digests: BTreeSet<i64> = line_ids
            .iter()
            .filter_map(|line_id| self.methods_by_line.get(line_id))
            .flatten()
            .copied()
            .collect();
        let kept = |test: &TestExecution| {
            let TestExecution { name, duration, steps, test_lines_run, coverage, .. } = test.clone();
            StoredTest { name, duration, steps, test_lines_run, coverage }
        };
        let record = StoredClass {
            version: FORMAT,
            test_code: self.test_code(class),
            methods: digests
                .into_iter()
                .map(|digest| StoredMethod { digest, line_ids: self.line_ids_by_method[&digest].clone() })
                .collect(),
            passed: passed.into_iter().map(kept).collect(),
            failed: failed.into_iter().map(|test| test.name.id.clone()).collect(),
        };
        let written = fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.file(class), serde_json::to_vec(&record)?));
        if let Err(error) = written {
            tracing::warn!(class, %error, "cannot keep coverage");
        }
    }

    fn file(&self, class: &str) -> PathBuf {
        self.folder.join(fingerprint([class]))
    }

    /// Changes with `class`, and with any test class that it names, at any distance.
    fn test_code(&self, class: &str) -> String {
        let (mut pending, mut reached) = (vec![class], BTreeSet::new());
        while let Some(name) = pending.pop() {
            if let Some((checksum, references)) = self.test_classes.get(name)
                && reached.insert((name, checksum))
            {
                pending.extend(references.iter().map(String::as_str));
            }
        }
        fingerprint([format!("{} {reached:?}", self.setting)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::ClassInfo;

    /// `CartTest` extends `Base`, whose checksum is given.
    fn coverage(folder: &std::path::Path, base: i64, methods: &[(i64, &[u32])]) -> CoverageCache {
        let class = |name: &str, checksum, references: &[&str]| ClassInfo {
            name: name.into(),
            test: true,
            checksum,
            references: references.iter().map(|name| (*name).into()).collect(),
            ..ClassInfo::default()
        };
        let methods = methods
            .iter()
            .map(|(digest, line_ids)| MethodInfo { digest: *digest, line_ids: line_ids.to_vec() })
            .collect();
        let classes = vec![
            class("CartTest", 1, &["Base", "Cart"]),
            class("Base", base, &[]),
            ClassInfo { methods, ..ClassInfo::default() },
        ];
        CoverageCache::open(
            folder.to_owned(),
            String::new(),
            &ClassIndex { classes, ..ClassIndex::default() },
            Redactor::default(),
        )
    }

    fn measured() -> RunResult {
        let test = |id: &str, status, coverage: &[(u32, u32)]| TestExecution {
            name: TestName { id: id.into(), ..TestName::default() },
            status,
            started: true,
            coverage: coverage.to_vec(),
            ..TestExecution::default()
        };
        let executions = vec![
            test("adds", TestStatus::Passed, &[(1, 1), (2, 7)]),
            test("totals", TestStatus::Passed, &[(1, 1), (3, 1)]),
            test("empties", TestStatus::Failed, &[]),
        ];
        RunResult { executions, ..RunResult::default() }
    }

    #[test]
    fn only_tests_that_ran_a_changed_method_or_failed_run_again_and_the_others_follow_their_lines() {
        let folder = tempfile::tempdir().unwrap();
        coverage(folder.path(), 1, &[(10, &[1, 2]), (20, &[3])]).keep("CartTest", &[], &measured());

        let known = coverage(folder.path(), 1, &[(10, &[9, 3]), (21, &[1])]).known("CartTest");

        assert_eq!(known.stale.unwrap(), ["empties", "totals"]);
        assert_eq!((known.valid.len(), &known.valid[0].coverage[..]), (1, &[(3, 7), (9, 1)][..]));
    }

    #[test]
    fn a_changed_test_helper_a_cut_off_run_or_a_damaged_file_leaves_nothing_known() {
        let folder = tempfile::tempdir().unwrap();
        let with_base = |base| coverage(folder.path(), base, &[(10, &[1, 2, 3])]);
        let is_known = |base| with_base(base).known("CartTest").stale.is_some();
        with_base(1).keep("CartTest", &[], &RunResult { died: true, ..measured() });
        assert!(!is_known(1));
        with_base(1).keep("CartTest", &[], &measured());
        assert!(is_known(1) && !is_known(2));
        fs::write(with_base(1).file("CartTest"), "{\"version\":").unwrap();
        assert!(!is_known(1));
    }
}
