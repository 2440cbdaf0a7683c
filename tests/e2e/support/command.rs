//! Running a command and judging what it printed.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};

use aprd_host::process::Process;
use serde::de::DeserializeOwned;

use super::{User, wait_for};

pub struct Run<'a> {
    pub(super) user: &'a User,
    pub(super) command: Command,
}

pub struct Finished {
    line: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run<'_> {
    pub fn with(mut self, change: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        change(&mut self.command);
        self
    }

    /// Without waiting for it.
    pub fn start(mut self) -> Process {
        Process::spawn(self.command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())).unwrap()
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        let words = [self.command.get_program()].into_iter().chain(self.command.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        // Files, since a daemon that the command leaves behind would hold a pipe open.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        self.command
            .stdin(Stdio::null())
            .stdout(stdout.try_clone().unwrap())
            .stderr(stderr.try_clone().unwrap());
        let mut process = Process::spawn(&mut self.command)
            .unwrap_or_else(|error| panic!("cannot start `{line}`: {error}. tests/run installs the tools."));
        let status = wait_for(&line, || process.exit_status().unwrap().ok_or_else(String::new));
        self.user.keep(process);
        Finished { line, code: status.code(), stdout: read(stdout), stderr: read(stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Finished {
        let finished = self.finish();
        assert_eq!(finished.code, Some(code), "{finished}");
        finished
    }

    #[track_caller]
    pub fn succeeds(self) -> Finished {
        self.exits(0)
    }
}

impl Finished {
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "{text:?} is missing from {self}");
        self
    }

    /// Standard output, which must be one JSON value and nothing else.
    #[track_caller]
    pub fn json<T: DeserializeOwned>(&self) -> T {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }
}

impl std::fmt::Display for Finished {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "`{}`, which ended with {:?}:\n{}\n{}",
            self.line, self.code, self.stdout, self.stderr
        )
    }
}

fn read(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
