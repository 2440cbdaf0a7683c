//! Lines to and from a JVM that may die or hang at any moment.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use aprd_host::Cancel;
use aprd_host::process::Process;

/// Sets our lines apart from whatever else reaches the JVM's standard output.
const MARKER: &str = "\u{1}aprd\t";
const MAX_LINE_BYTES: u64 = 64 << 20;
const CANCEL_POLL: Duration = Duration::from_millis(50);

pub(super) struct Channel {
    input: ChildStdin,
    lines: Receiver<String>,
    log: PathBuf,
    _process: Process,
}

impl Channel {
    /// Starts `command`, with its standard error in the file `log`.
    pub fn open(command: &mut Command, log: &Path) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(log)?);
        let mut process = Process::spawn(command)
            .with_context(|| format!("starting {}", command.get_program().display()))?;
        let (input, output) = process.take_pipes().context("the JVM has no pipes")?;
        let (sender, lines) = sync_channel(256);
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            let mut bytes = Vec::new();
            while output
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)
                .is_ok_and(|read| read > 0)
            {
                if let Some((_, line)) = String::from_utf8_lossy(&bytes).split_once(MARKER)
                    && let Some(whole) = line.strip_suffix('\n')
                    && sender.send(whole.to_owned()).is_err()
                {
                    break;
                }
                bytes.clear();
            }
        });
        Ok(Self { input, lines, log: log.to_owned(), _process: process })
    }

    /// A JVM that has died shows as a missing answer.
    pub fn send(&mut self, line: &str) {
        let _ = self.input.write_all(format!("{line}\n").as_bytes());
    }

    /// The next line, or `None` if the JVM has died or stays silent for `patience`.
    pub fn receive(&self, patience: Duration, cancel: &Cancel) -> Result<Option<String>> {
        let started = Instant::now();
        loop {
            cancel.check()?;
            match self.lines.recv_timeout(CANCEL_POLL) {
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience => {}
                answer => return Ok(answer.ok()),
            }
        }
    }

    /// The start of the JVM's standard error, without its echo of environment variables.
    pub fn complaint(&self) -> String {
        let log = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        log.lines().filter(|line| !line.contains("Picked up ")).take(8).collect::<Vec<_>>().join("\n")
    }
}
