//! A new user: an empty home folder and a daemon of their own. Only downloads are shared with the real one.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use aprd_host::Cancel;
use aprd_host::process::{self, Process};
use serde::Deserialize;
use tempfile::TempDir;

use super::Run;

pub(super) const APRD: &str = env!("CARGO_BIN_EXE_aprd");
const SHOWN_LOG_LINES: usize = 60;

pub struct User {
    pub home: PathBuf,
    environment: Vec<(&'static str, OsString)>,
    has_kernel_confinement: bool,
    /// Finished commands, whose background children live as long as they would in a terminal.
    processes: RefCell<Vec<Process>>,
    _folder: TempDir,
    _turn: File,
}

/// The content of `daemon.json`.
#[derive(Deserialize)]
pub struct Address {
    pub port: u16,
    pub secret: String,
}

impl User {
    /// Waits until no other test has a user: searches run against the clock, and the Gradle home is shared.
    pub fn new() -> Self {
        fs::create_dir_all(gradle_home()).unwrap();
        let turn = File::create(shared_folder().join("turn.lock")).unwrap();
        turn.lock().unwrap();
        let _ = fs::remove_dir_all(gradle_home().join("init.d"));

        let folder = tempfile::Builder::new().prefix("aprd-e2e").tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let real = |variable, default: PathBuf| env::var_os(variable).unwrap_or(default.into());
        let real_caches = PathBuf::from(real("XDG_CACHE_HOME", dirs::home_dir().unwrap().join(".cache")));
        let environment = vec![
            ("HOME", home.clone().into()),
            ("APRD_HOME", home.join("aprd").into()),
            ("GRADLE_USER_HOME", gradle_home().into()),
            ("APRD_CACHE", real("APRD_CACHE", dirs::cache_dir().unwrap().join("aprd"))),
            ("HF_HOME", real("HF_HOME", real_caches.join("huggingface"))),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            // No notification reaches the real desktop.
            ("DBUS_SESSION_BUS_ADDRESS", "disabled:".into()),
            // These builds end before a second compiler tier pays off.
            (
                "MAVEN_OPTS",
                format!("{} -XX:TieredStopAtLevel=1", env::var("MAVEN_OPTS").unwrap_or_default()).into(),
            ),
        ];
        Self {
            home,
            environment,
            has_kernel_confinement: true,
            processes: RefCell::default(),
            _folder: folder,
            _turn: turn,
        }
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    pub fn with_first_on_the_path(self, program: &Path) -> Self {
        self.with_variable(
            "PATH",
            format!("{}:{}", program.parent().unwrap().display(), env::var("PATH").unwrap()),
        )
    }

    /// As on macOS, or on an older Linux that forbids user namespaces.
    pub fn without_kernel_confinement(mut self) -> Self {
        self.has_kernel_confinement = false;
        self
    }

    /// `arguments` is split at spaces.
    pub fn run(&self, folder: &Path, program: impl AsRef<OsStr>, arguments: &str) -> Run<'_> {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(folder);
        for inherited in ["APRD_DISABLE", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env_remove(inherited);
        }
        command.envs(self.environment.iter().cloned());
        if !self.has_kernel_confinement {
            #[cfg(target_os = "linux")]
            super::seccomp::deny_confinement(&mut command);
        }
        Run { user: self, command }
    }

    pub fn aprd(&self, folder: &Path, arguments: &str) -> Run<'_> {
        self.run(folder, APRD, arguments)
    }

    pub fn aprd_home(&self) -> PathBuf {
        self.home.join("aprd")
    }

    pub fn address(&self) -> Address {
        serde_json::from_slice(&fs::read(self.aprd_home().join("daemon.json")).unwrap()).unwrap()
    }

    /// A request to this user's daemon: a POST if it has a body.
    pub fn request(&self, path: &str, headers: &[(&str, &str)], body: Option<&str>) -> (u16, String) {
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let mut request = ureq::http::Request::builder()
            .method(if body.is_some() { "POST" } else { "GET" })
            .uri(format!("http://127.0.0.1:{}{path}", self.address().port));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let mut response = agent.run(request.body(body.unwrap_or_default()).unwrap()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    /// The command lines of the processes that work in this user's folders.
    pub fn processes(&self) -> Vec<String> {
        let is_own = |process: &PathBuf| {
            fs::read_link(process.join("cwd")).is_ok_and(|folder| folder.starts_with(&self.home))
        };
        let own = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()).filter(is_own);
        own.filter_map(|process| fs::read_to_string(process.join("cmdline")).ok())
            .map(|line| line.replace('\0', " "))
            .collect()
    }

    pub(super) fn keep(&self, process: Process) {
        self.processes.borrow_mut().push(process);
    }
}

impl Drop for User {
    fn drop(&mut self) {
        let stop = |mut run: Run| process::run(&mut run.command, Duration::from_secs(60), &Cancel::default());
        let _ = stop(self.aprd(&self.home, "stop"));
        // Gradle keeps its register of daemons in its home, so this stops only those of the tests.
        if gradle_home().join("daemon").exists() && stop(self.run(&self.home, "gradle", "--stop")).is_ok() {
            let _ = fs::remove_dir_all(gradle_home().join("daemon"));
        }
        if thread::panicking() {
            let log = fs::read_to_string(self.aprd_home().join("aprd.log")).unwrap_or_default();
            let lines: Vec<_> = log.lines().collect();
            eprintln!(
                "The end of aprd.log:\n{}",
                lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..].join("\n")
            );
        }
    }
}

/// For what is slow to make and belongs to the tests alone.
pub(super) fn shared_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e")
}

fn gradle_home() -> PathBuf {
    shared_folder().join("gradle-home")
}
