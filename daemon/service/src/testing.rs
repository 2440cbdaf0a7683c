//! A service with no worker, on a real repository, for tests to drive by hand.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use aprd_api::{
    OfferedPatch, Outcome, Receipt, Repair, RunNotice, TestOutcome, TestResult, TestRun, TestTask,
};
use aprd_host::{Folders, HomeLock};
use serde_json::json;
use tempfile::TempDir;

use crate::queue::{Job, Lane, Next, Work};
use crate::service::{Role, Service};

pub const SOURCE: &str = "src/main/java/Cart.java";
pub const REPORTS: &str = "target/surefire-reports";

/// Tests of the class `T`, such as "+passed -failed ?skipped ~flaky".
pub fn results(marked: &str) -> Vec<TestResult> {
    let parse = |word: &str| {
        let outcome = match &word[..1] {
            "+" => TestOutcome::Passed,
            "-" => TestOutcome::Failed,
            "?" => TestOutcome::Skipped,
            _ => TestOutcome::Flaky,
        };
        TestResult { class: "T".into(), name: word[1..].into(), outcome, duration_ms: 1, message: None }
    };
    marked.split_whitespace().map(parse).collect()
}

pub struct TestService {
    pub service: Arc<Service>,
    pub root: PathBuf,
    scratch: TempDir,
}

impl TestService {
    pub fn new() -> Self {
        Self::with_role(Role::Daemon)
    }

    pub fn with_role(role: Role) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("shop");
        let fixture = Self { service: open(scratch.path(), role), root, scratch };
        fixture.write(SOURCE, "class Cart {\n}\n");
        fixture.write("pom.xml", "<project/>");
        fixture.write(".gitignore", "target/\n");
        for command in ["init -b main", "add .", "-c user.name=t -c user.email=t@localhost commit -m start"] {
            fixture.git(command);
        }
        fixture
    }

    /// As after `kill -9`: nothing is closed.
    pub fn restart(self, role: Role) -> Self {
        let Self { service, root, scratch } = self;
        drop(service);
        Self { service: open(scratch.path(), role), root, scratch }
    }

    pub fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(arguments.split(' ')).current_dir(&self.root);
        let output = git.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), text).unwrap();
    }

    pub fn edit(&self) {
        self.write(SOURCE, &(fs::read_to_string(self.root.join(SOURCE)).unwrap() + "// more\n"));
    }

    /// What a plugin would send.
    pub fn described(&self, marked: &str) -> TestRun {
        let report_dirs = vec![self.root.join(REPORTS)];
        let task = TestTask {
            name: ":test".into(),
            report_dirs,
            results: results(marked),
            class_path: vec![self.root.join("target/classes")],
            ..TestTask::default()
        };
        let mut run = TestRun { tasks: vec![task], ..TestRun::default() };
        run.invocation.directory = self.root.clone();
        run
    }

    pub fn receive(&self, run: TestRun) -> Receipt {
        crate::triggers::receive(&self.service, RunNotice { run, ..RunNotice::default() }).unwrap()
    }

    pub fn run(&self, marked: &str) -> Receipt {
        self.receive(self.described(marked))
    }

    pub fn repair(&self, id: &str) -> Repair {
        self.service.store().repair(id).unwrap().unwrap()
    }

    pub fn take_job(&self) -> Arc<Job> {
        let Next::Job(job) = self.service.queue.next(Lane::Repairs, |_| true, false, Some(Duration::ZERO))
        else {
            panic!("no job")
        };
        job
    }

    /// Ends the next job as the engine would, with one confirmed patch on a branch.
    pub fn conclude_with_patch(&self) -> OfferedPatch {
        self.conclude_with(&fs::read_to_string(self.root.join(SOURCE)).unwrap().replacen(
            "{\n",
            "{\n  int fix;\n",
            1,
        ))
    }

    pub fn conclude_with(&self, source: &str) -> OfferedPatch {
        let job = self.take_job();
        let mut repair = Repair { outcome: Outcome::Repaired, ..job.spec.repair.clone() };
        let fix = aprd_git::commit_fix(
            &self.root,
            &repair.snapshot,
            &[(SOURCE.into(), Some(source.into()))],
            "Fix",
        )
        .unwrap();
        let id = format!("{}.1", repair.id);
        let branch = aprd_git::create_branch(&self.root, &format!("aprd/T/{id}"), &fix.commit).unwrap();
        let patch = json!({"id": id, "generator": "predicate", "status": "confirmed", "branch": branch,
            "commit": fix.commit, "summary": "Fix", "file": SOURCE, "line": 2, "diff": fix.diff,
            "found_after_ms": 1, "fixes": repair.failing_tests});
        let patch: OfferedPatch = serde_json::from_value(patch).unwrap();
        repair.patches.push(patch.clone());

        let Work::Triggered { suite, symptoms, .. } = &job.spec.work else { panic!("not a triggered job") };
        let store = self.service.store();
        self.service.finish(&store, &job, &mut repair).unwrap();
        store
            .remember(suite, symptoms, &job.spec.terms(&self.service.folders, &repair.snapshot), &repair)
            .unwrap();
        self.service.queue.next(Lane::Repairs, |_| false, false, Some(Duration::ZERO));
        patch
    }
}

fn open(scratch: &Path, role: Role) -> Arc<Service> {
    let folders = Folders { home: scratch.join("home"), cache: scratch.join("cache") };
    fs::create_dir_all(&folders.home).unwrap();
    // A `git` that another test is starting holds a copy of the lock until it execs.
    let lock = std::iter::repeat_with(|| HomeLock::try_take(&folders).unwrap()).flatten().next().unwrap();
    Service::open(&folders, lock, role).unwrap()
}
