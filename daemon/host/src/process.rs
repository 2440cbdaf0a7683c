//! The one place that starts processes. Each gets a process group, which ends with it.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, setsid};

use crate::Cancel;
pub use crate::resources::{limit_malloc_cache, lower_priority, page_out, return_free_memory};

/// Output beyond this is cut from the front: errors come last.
const KEPT_OUTPUT_BYTES: u64 = 1 << 20;

/// A running process. Dropping it kills its whole group.
#[derive(Debug)]
pub struct Process(Child);

impl Process {
    #[expect(clippy::disallowed_methods, reason = "this is the sanctioned route")]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.process_group(0).spawn().map(Self)
    }

    /// Its standard input and output, if both were piped.
    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.0.stdin.take().zip(self.0.stdout.take())
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = killpg(Pid::from_raw(self.0.id() as i32), Signal::SIGKILL);
        let _ = self.0.wait();
    }
}

#[derive(Debug)]
pub struct Finished {
    /// `None` when the time limit ended it.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error, interleaved.
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Runs `command` to its end, with no input.
pub fn run(command: &mut Command, limit: Duration, cancel: &Cancel) -> Result<Finished> {
    // A file, because a grandchild that outlives the command would hold a pipe open.
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut process =
        Process::spawn(command).with_context(|| format!("starting {}", command.get_program().display()))?;
    let sentinel = sentinel(&process)?;
    let started = Instant::now();
    let status = loop {
        cancel.check()?;
        match process.exit_status()? {
            None if started.elapsed() < limit => thread::sleep(Duration::from_millis(10)),
            status => break status,
        }
    };
    drop((sentinel, process));
    Ok(Finished { status, output: read_tail(&mut log)? })
}

/// Ends the process's group if aprd is killed, which it sees as the end of its input.
fn sentinel(process: &Process) -> io::Result<Process> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read -r _; kill -s KILL -- \"-$0\"", &process.id().to_string()]);
    Process::spawn(shell.env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()))
}

/// Starts a process that outlives this one, in a session of its own.
#[expect(clippy::disallowed_methods, reason = "this is the sanctioned route")]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: `setsid` is a plain system call, which is allowed between fork and exec.
    unsafe {
        command.pre_exec(|| Ok(setsid().map(drop)?));
    }
    command.stdin(Stdio::null()).spawn()
}

fn read_tail(log: &mut File) -> io::Result<String> {
    let length = log.metadata()?.len();
    log.seek(io::SeekFrom::Start(length.saturating_sub(KEPT_OUTPUT_BYTES)))?;
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
