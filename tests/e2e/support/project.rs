//! A copy of a fixture, as a git repository in a user's home.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use aprd_api::{OfferedPatch, Outcome, PatchStatus, Repair};
use serde::Deserialize;
use walkdir::WalkDir;

use super::faults::Fault;
use super::user::shared_folder;
use super::{Run, User, wait_for};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    GradleWrapper,
    Maven,
}

pub struct Project<'a> {
    pub root: PathBuf,
    user: &'a User,
    tool: Tool,
}

impl<'a> Project<'a> {
    /// With one commit, in which every test passes.
    pub fn new(user: &'a User, fixture: &str, tool: Tool) -> Self {
        let project = Self { root: user.home.join("my projects").join(fixture), user, tool };
        for (path, content) in files_below(&fixtures().join(fixture)) {
            if path.starts_with("src") || path.ends_with("pom.xml") == (tool == Tool::Maven) {
                project.write(path, content);
            }
        }
        project.write(".gitignore", "/.gradle\n/build\n/target\n/local.properties\n");
        if tool == Tool::GradleWrapper {
            let address = distribution(user, &which::which("gradle").expect("tests/run installs Gradle"));
            user.run(&project.root, "gradle", &format!("wrapper --gradle-distribution-url {address}"))
                .succeeds();
        }
        project.git("init -b main");
        project.git("add -A");
        project.git("commit -m Start");
        project
    }

    /// The lending project's build, with JUnit 5, and no sources.
    pub fn blank(user: &'a User, tool: Tool) -> Self {
        let project = Self::new(user, "lending", tool);
        project.git("rm -r src");
        project
    }

    pub fn write_class(&self, name: &str, members: &str) {
        self.write(source_of(name), format!("package app;\n\npublic class {name} {{\n{members}\n}}\n"));
    }

    /// With JUnit 5's annotations and assertions at hand.
    pub fn write_tests(&self, name: &str, members: &str) {
        let imports = "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;";
        self.write(
            format!("src/test/java/app/{name}.java"),
            format!("package app;\n{imports}\nclass {name} {{\n{members}\n}}\n"),
        );
    }

    /// Makes the working tree the only commit, so that no history holds an answer.
    pub fn start_here(&self) {
        self.git("add -A");
        self.git("commit --amend --no-edit");
    }

    /// The text of the patch's file, with the patch.
    pub fn patched(&self, patch: &OfferedPatch) -> String {
        self.git(&format!("show {}:{}", patch.commit, patch.file)) + "\n"
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_eq!(text.matches(old).count(), 1, "{old:?} in {path}");
        self.write(path, text.replace(old, new));
    }

    /// As an uncommitted edit.
    pub fn introduce(&self, fault: &Fault) {
        self.replace(fault.file, fault.correct, fault.broken);
    }

    /// Into the only commit, so that no history holds the answer.
    pub fn start_with(&self, fault: &Fault) {
        self.introduce(fault);
        self.git("commit -a --amend --no-edit");
    }

    /// Adds a test class of tests/fixtures/troubles to the lending project.
    pub fn add_test(&self, class: &str) {
        let path = format!("src/test/java/org/example/lending/{class}.java");
        self.write(&path, fs::read(fixtures().join("troubles").join(&path)).unwrap());
    }

    /// The identity is given here, so that aprd meets a user who has none.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let arguments = format!("-c user.name=Tester -c user.email=tester@localhost {arguments}");
        self.user.run(&self.root, "git", &arguments).succeeds().stdout.trim_end().to_owned()
    }

    pub fn aprd(&self, arguments: &str) -> Run<'a> {
        self.user.aprd(&self.root, arguments)
    }

    /// `./gradlew ARGUMENTS` or `mvn ARGUMENTS`.
    pub fn build(&self, arguments: &str) -> Run<'a> {
        match self.tool {
            Tool::GradleWrapper => self.user.run(&self.root, self.root.join("gradlew"), arguments),
            Tool::Maven => self.user.run(&self.root, "mvn", arguments),
        }
    }

    /// Newest first.
    pub fn repairs(&self) -> Vec<Repair> {
        #[derive(Deserialize)]
        struct Status {
            repairs: Vec<Repair>,
        }
        self.aprd("status --json").succeeds().json::<Status>().repairs
    }

    /// The project's `number`th repair, counted from one, as soon as it is `ready`.
    #[track_caller]
    pub fn await_repair(&self, number: usize, ready: impl Fn(&Repair) -> bool) -> Repair {
        wait_for(&format!("repair {number}"), || {
            let repair = self.repairs().into_iter().rev().nth(number - 1);
            repair.clone().filter(&ready).ok_or_else(|| format!("{repair:#?}"))
        })
    }

    #[track_caller]
    pub fn await_outcome(&self, number: usize, outcome: Outcome) -> Repair {
        let repair = self.await_repair(number, |repair| repair.outcome != Outcome::Running);
        assert_eq!(repair.outcome, outcome, "{repair:#?}");
        repair
    }

    /// Checks the best confirmed patch without aprd: the build passes in a clone of its branch, and runs
    /// the test that failed.
    #[track_caller]
    pub fn assert_branch_passes<'r>(&self, repair: &'r Repair, fault: &Fault) -> &'r OfferedPatch {
        let patch = repair.patches.iter().find(|patch| patch.status == PatchStatus::Confirmed);
        let patch = patch.unwrap_or_else(|| panic!("no patch is confirmed in {repair:#?}"));
        assert!(repair.failing_tests.iter().any(|test| test == fault.failing_test), "{repair:#?}");
        assert_eq!(self.git(&format!("diff --name-only {0}~1 {0}", patch.branch)), patch.file);
        assert!(patch.file.starts_with("src/main/"), "{patch:#?}");

        self.git(&format!("clone --branch {} . ../{}", patch.branch, patch.id));
        let clone = Self { root: self.root.with_file_name(&patch.id), ..*self };
        clone.build("test").with(|command| command.env("APRD_DISABLE", "1")).succeeds();
        let (class, method) = fault.failing_test.split_once('#').unwrap();
        let folder =
            if self.tool == Tool::Maven { "target/surefire-reports" } else { "build/test-results/test" };
        let report = clone.read(&format!("{folder}/TEST-{class}.xml"));
        assert!(report.contains(method) && !report.contains("<skipped"), "{report}");
        patch
    }

    /// Every byte of the working tree and of git's own files, but for build outputs, objects and aprd's branches.
    pub fn users_state(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let not_theirs = [
            ".gradle",
            "build",
            "target",
            ".git/objects",
            ".git/refs/heads/aprd",
            ".git/logs/refs/heads/aprd",
        ];
        let mut files = files_below(&self.root);
        files.retain(|path, _| !not_theirs.iter().any(|folder| path.starts_with(folder)));
        files
    }
}

/// The file of a class from `write_class`.
pub fn source_of(class: &str) -> String {
    format!("src/main/java/app/{class}.java")
}

pub fn files_below(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().strip_prefix(folder).unwrap().to_owned(), fs::read(file.path()).unwrap()))
        .collect()
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures")
}

/// The address of an installed tool as an archive for its wrapper to "download", so that no test needs the tool's site.
pub fn distribution(user: &User, program: &Path) -> String {
    let program = program.canonicalize().unwrap();
    let installation = program.ancestors().nth(2).unwrap();
    let folder = shared_folder().join(aprd_host::fingerprint([installation.as_os_str().as_encoded_bytes()]));
    let archive = format!("{}-bin.zip", program.file_name().unwrap().display());
    aprd_host::create_once(&folder, |draft| {
        let jar =
            user.run(installation.parent().unwrap(), "jar", "--create --no-manifest --no-compress --file");
        jar.with(|jar| jar.arg(draft.join(&archive)).arg(installation.file_name().unwrap())).succeeds();
        Ok(())
    })
    .unwrap();
    format!("file://{}", folder.join(archive).display()).replace(' ', "%20")
}
