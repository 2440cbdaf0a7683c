//! A copy of the fixture project, with a home folder and an aprd of its own.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use aprd_api::{BuildTool, Invocation, TestOutcome, TestRun, Values};
use aprd_build::{Project, Wiring};
use aprd_host::process::{self, Finished};
use aprd_host::{Cancel, Folders};
use tempfile::TempDir;
use walkdir::WalkDir;

/// One Gradle build at a time lets them all share a warm daemon.
static GRADLE: Mutex<()> = Mutex::new(());

/// Stands in for `aprd notify FILE`.
const NOTIFY: &str = "#!/bin/sh\nls -l \"$2\" | cut -c1-10 >\"$0.mode\"\nmv \"$2\" \"$0.json\"\n\
                      echo \"aprd: $1 in $APRD_HOME\"\n";

pub struct Fixture {
    pub root: PathBuf,
    pub project: Project,
    pub folders: Folders,
    pub environment: Values,
    _scratch: TempDir,
    _turn: Option<MutexGuard<'static, ()>>,
}

impl Fixture {
    /// With `executable`, or else the tool on the `PATH`.
    pub fn new(tool: BuildTool, executable: Option<&Path>) -> Self {
        let turn = (tool == BuildTool::Gradle).then(|| GRADLE.lock().unwrap_or_else(PoisonError::into_inner));
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("Zoë's files");
        let folders =
            Folders { home: root.join("aprd home"), cache: Folders::from_environment().unwrap().cache };
        let bin = scratch.path().join("bin");
        for folder in [&folders.home, &root.join("home"), &bin] {
            fs::create_dir_all(folder).unwrap();
        }
        fs::write(root.join("aprd"), NOTIFY).unwrap();
        fs::set_permissions(root.join("aprd"), fs::Permissions::from_mode(0o755)).unwrap();
        let program = if tool == BuildTool::Gradle { "gradle" } else { "mvn" };
        let executable = executable.map_or_else(|| which::which(program).expect(program), Path::to_owned);
        symlink(executable.canonicalize().unwrap(), bin.join(program)).unwrap();

        // Kept between runs for its downloads. The registry is the one that aprd's own builds use.
        let gradle_home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gradle-home");
        let registry = gradle_home.join("aprd-daemons");
        let gradle_options = format!(
            "\"-Dorg.gradle.daemon.registry.base={}\" -Dorg.gradle.daemon.idletimeout=60000",
            registry.display()
        );
        let mut environment =
            Values(std::env::vars().filter(|(name, _)| !name.starts_with("APRD_")).collect());
        let own = [
            ("HOME", root.join("home").display().to_string()),
            ("GRADLE_USER_HOME", gradle_home.display().to_string()),
            ("GRADLE_OPTS", gradle_options),
            ("MAVEN_OPTS", "-XX:TieredStopAtLevel=1".to_owned()),
            ("PATH", format!("{}:{}", bin.display(), environment.0["PATH"])),
            ("LC_ALL", "C.UTF-8".to_owned()),
            ("SHOP_SHELL", "from the shell".to_owned()),
        ];
        environment.0.extend(own.map(|(name, value)| (name.to_owned(), value)));
        let project = Project { tool, directory: root.join("café shop") };
        let fixture = Self { root, project, folders, environment, _scratch: scratch, _turn: turn };
        fixture.checkout("café shop");
        fixture
    }

    /// A fresh copy of the project.
    pub fn checkout(&self, name: &str) -> PathBuf {
        let target = self.root.join(name);
        for part in ["shop", self.choose("gradle", "maven")] {
            copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(part), &target);
        }
        target
    }

    pub fn choose<T>(&self, gradle: T, maven: T) -> T {
        if self.project.tool == BuildTool::Gradle { gradle } else { maven }
    }

    pub fn task(&self, module: &str) -> String {
        format!("{}:{module}:test", self.choose("", "shop"))
    }

    pub fn wiring(&self) -> Wiring<'_> {
        Wiring::new(&self.folders, &self.project, self.environment.clone())
    }

    pub fn invocation(&self) -> Invocation {
        self.project.invocation(self.environment.clone()).unwrap()
    }

    /// The build as the user would type it, in `directory`.
    pub fn build_in(&self, directory: &Path, arguments: &[&str]) -> Finished {
        let mut command = Command::new(self.invocation().executable);
        command.env_clear().envs(&self.environment.0).current_dir(directory).args(arguments);
        command.args(self.choose(["--configuration-cache", "--warning-mode=all"], ["-B", "-ntp"]));
        let finished = process::run(&mut command, Duration::from_secs(900), &Cancel::default()).unwrap();
        println!("{}", finished.output);
        finished
    }

    pub fn build(&self, arguments: &[&str]) -> Finished {
        self.build_in(&self.project.directory, arguments)
    }
}

impl Drop for Fixture {
    fn drop(&mut self) {
        let _ = self.wiring().remove();
    }
}

pub fn copy(source: &Path, target: &Path) {
    for file in WalkDir::new(source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        write(&target.join(file.path().strip_prefix(source).unwrap()), fs::read(file.path()).unwrap());
    }
}

pub fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

/// Every result of the run, sorted.
pub fn outcomes(run: &TestRun) -> Vec<(String, TestOutcome)> {
    let results = run.tasks.iter().flat_map(|task| &task.results);
    let mut outcomes: Vec<_> = results.map(|result| (result.name.clone(), result.outcome)).collect();
    outcomes.sort_by(|left, right| left.0.cmp(&right.0));
    outcomes
}
