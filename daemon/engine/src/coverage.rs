//! Per-test coverage, kept on disk between repairs. A test is measured again only if a method that it
//! ran has changed, or its own code has.
//!
//! Stale coverage could misrank a line or miss a test in screening, but never confirm a patch.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use aprd_api::VERSION;
use aprd_host::{Redactor, fingerprint};
use serde::{Deserialize, Serialize};

use crate::jvm::{ClassIndex, Execution, MethodInfo, Ran, Status, TestName};
use crate::lab::{Seat, Trial};

pub(crate) struct Coverage {
    folder: PathBuf,
    /// The JDK, the libraries and the filters.
    setting: String,
    slots_by_method: HashMap<i64, Vec<u32>>,
    methods_by_slot: HashMap<u32, Vec<i64>>,
    /// Each test class's checksum, and the classes that it names.
    test_classes: HashMap<String, (i64, Vec<String>)>,
    redactor: Redactor,
}

/// What is still true of one test class.
pub(crate) struct Known {
    pub class: String,
    pub valid: Vec<Execution>,
    /// The ids of its other tests; `None` if nothing was kept.
    stale: Option<Vec<String>>,
}

/// One file for each test class, so that a repair reads only what it needs.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    test_code: String,
    /// Every method that the tests ran, with the slots that it had then.
    methods: Vec<MethodInfo>,
    passed: Vec<Passed>,
    failed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Passed {
    name: TestName,
    duration: Duration,
    steps: u64,
    progress: u64,
    coverage: Vec<(u32, u32)>,
}

impl Known {
    pub fn is_complete(&self) -> bool {
        self.stale.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn share_to_run(&self) -> f64 {
        self.stale
            .as_ref()
            .map_or(1.0, |stale| stale.len() as f64 / (stale.len() + self.valid.len()).max(1) as f64)
    }
}

impl Coverage {
    /// Forgets the test classes that are gone.
    pub fn open(folder: PathBuf, setting: String, index: &ClassIndex, redactor: Redactor) -> Self {
        let (mut slots_by_method, mut methods_by_slot) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for MethodInfo { digest, slots } in index.classes.iter().flat_map(|class| &class.methods) {
            slots.iter().for_each(|slot| methods_by_slot.entry(*slot).or_default().push(*digest));
            slots_by_method.insert(*digest, slots.clone());
        }
        let tests = index.classes.iter().filter(|class| class.test);
        let test_classes: HashMap<_, _> =
            tests.map(|class| (class.name.clone(), (class.checksum, class.references.clone()))).collect();
        let coverage = Self { folder, setting, slots_by_method, methods_by_slot, test_classes, redactor };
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
    pub fn known(&self, class: &str) -> Known {
        let record =
            fs::read(self.file(class)).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
        let Some(record) =
            record.filter(|kept| kept.version == VERSION && kept.test_code == self.test_code(class))
        else {
            return Known { class: class.to_owned(), valid: Vec::new(), stale: None };
        };
        let (mut moved, mut changed) = (HashMap::<&u32, &u32>::new(), HashSet::new());
        for method in &record.methods {
            match self.slots_by_method.get(&method.digest) {
                Some(slots) => moved.extend(method.slots.iter().zip(slots)),
                None => changed.extend(method.slots.iter().copied()),
            }
        }
        let (mut valid, mut stale) = (Vec::new(), record.failed);
        for Passed { name, duration, steps, progress, coverage } in record.passed {
            let renumber = |(slot, count): &(u32, u32)| {
                Some((**moved.get(slot).filter(|_| !changed.contains(slot))?, *count))
            };
            let Some(mut coverage) = coverage.iter().map(renumber).collect::<Option<Vec<_>>>() else {
                stale.push(name.id);
                continue;
            };
            coverage.sort_unstable();
            let (status, started) = (Status::Passed, true);
            valid.push(Execution {
                name,
                status,
                started,
                duration,
                steps,
                progress,
                coverage,
                ..Execution::default()
            });
        }
        Known { class: class.to_owned(), valid, stale: Some(stale) }
    }

    /// Runs the tests that `known` lacks, and keeps the result. Those that `allowance` cuts off stay stale.
    pub fn refresh(
        &self,
        known: &Known,
        limit: Duration,
        allowance: Duration,
        seat: &mut Seat,
    ) -> Result<Ran> {
        let trial = Trial { limit, ..Trial::default() }
            .with("coverage", true)
            .with("allowance", allowance.as_millis());
        let (trial, valid) = match &known.stale {
            Some(stale) if stale.is_empty() => return Ok(Ran::default()),
            Some(stale) if stale.len() < known.valid.len() => (
                stale.iter().fold(trial.through_framework(), |trial, id| trial.with("test", id)),
                &known.valid[..],
            ),
            _ => (trial.with("class", &known.class), &[][..]),
        };
        seat.run(&trial).inspect(|ran| self.keep(&known.class, valid, ran))
    }

    /// `valid` and `ran` together are the whole class.
    pub fn keep(&self, class: &str, valid: &[Execution], ran: &Ran) {
        let run = || valid.iter().chain(&ran.executions).filter(|test| test.status != Status::Skipped);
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
        let (passed, failed): (Vec<&Execution>, Vec<_>) =
            run().partition(|test| test.status == Status::Passed);
        let slots: HashSet<u32> =
            passed.iter().flat_map(|test| &test.coverage).map(|(slot, _)| *slot).collect();
        let digests: BTreeSet<i64> =
            slots.iter().filter_map(|slot| self.methods_by_slot.get(slot)).flatten().copied().collect();
        let kept = |test: &Execution| {
            let Execution { name, duration, steps, progress, coverage, .. } = test.clone();
            Passed { name, duration, steps, progress, coverage }
        };
        let record = Record {
            version: VERSION,
            test_code: self.test_code(class),
            methods: digests
                .into_iter()
                .map(|digest| MethodInfo { digest, slots: self.slots_by_method[&digest].clone() })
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
    fn coverage(folder: &std::path::Path, base: i64, methods: &[(i64, &[u32])]) -> Coverage {
        let class = |name: &str, checksum, references: &[&str]| ClassInfo {
            name: name.into(),
            test: true,
            checksum,
            references: references.iter().map(|name| (*name).into()).collect(),
            ..ClassInfo::default()
        };
        let methods = methods
            .iter()
            .map(|(digest, slots)| MethodInfo { digest: *digest, slots: slots.to_vec() })
            .collect();
        let classes = vec![
            class("CartTest", 1, &["Base", "Cart"]),
            class("Base", base, &[]),
            ClassInfo { methods, ..ClassInfo::default() },
        ];
        Coverage::open(
            folder.to_owned(),
            String::new(),
            &ClassIndex { classes, ..ClassIndex::default() },
            Redactor::default(),
        )
    }

    fn measured() -> Ran {
        let test = |id: &str, status, coverage: &[(u32, u32)]| Execution {
            name: TestName { id: id.into(), ..TestName::default() },
            status,
            started: true,
            coverage: coverage.to_vec(),
            ..Execution::default()
        };
        let executions = vec![
            test("adds", Status::Passed, &[(1, 1), (2, 7)]),
            test("totals", Status::Passed, &[(1, 1), (3, 1)]),
            test("empties", Status::Failed, &[]),
        ];
        Ran { executions, ..Ran::default() }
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
        with_base(1).keep("CartTest", &[], &Ran { died: true, ..measured() });
        assert!(!is_known(1));
        with_base(1).keep("CartTest", &[], &measured());
        assert!(is_known(1) && !is_known(2));
        fs::write(with_base(1).file("CartTest"), "{\"version\":").unwrap();
        assert!(!is_known(1));
    }
}
