//! Starting and stopping the daemon.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use aprd_host::{Address, Folders, HomeLock, UserError, process};

use crate::availability::{Availability, PATIENCE, POLL_INTERVAL, availability};
use crate::client::{Client, lost};

/// How the `aprd` command ends when its set-up is unusable.
const SETUP_EXIT_STATUS: i32 = 3;
/// A repair stops at its next check, which a model step or a download can put off.
const STOP_PATIENCE: Duration = Duration::from_secs(60);
const STAND_IN_INTERVAL: Duration = Duration::from_millis(200);

/// The daemon, started if need be; or an `aprd repair` that stands in, and will start it when it ends.
pub fn ensure_daemon(folders: &Folders) -> Result<Client> {
    let started = Instant::now();
    let mut child: Option<Child> = None;
    loop {
        match availability(folders)? {
            Availability::Served(client) if client.is_resident || client.command("start").is_ok() => {
                return Ok(client);
            }
            Availability::Served(_) => {}
            Availability::Free(lock) => {
                drop(lock);
                match child.as_mut().map(Child::try_wait).transpose()? {
                    Some(None) => {}
                    Some(Some(status)) if !status.success() => {
                        return Err(failure_to_start(folders, status.code()));
                    }
                    _ => child = Some(spawn_daemon(folders)?),
                }
            }
        }
        if started.elapsed() > PATIENCE {
            return Err(lost("it did not start").into());
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// The daemon itself. If an `aprd repair` stands in for it, `on_wait` gets that one's process id.
pub fn resident_daemon(folders: &Folders, on_wait: impl FnOnce(u32)) -> Result<Client> {
    let mut client = ensure_daemon(folders)?;
    if !client.is_resident {
        on_wait(client.address.pid);
    }
    while !client.is_resident {
        thread::sleep(STAND_IN_INTERVAL);
        client = ensure_daemon(folders)?;
    }
    Ok(client)
}

pub fn spawn_daemon(folders: &Folders) -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["start", "--foreground"]).current_dir("/").stdout(Stdio::null());
    command.env("APRD_HOME", &folders.home).env("APRD_CACHE", &folders.cache).env("NO_COLOR", "1");
    process::spawn_detached(command.stderr(File::create(error_file(folders))?)).context("starting the daemon")
}

/// Returns whether one was running.
pub fn stop_daemon(folders: &Folders) -> Result<bool> {
    let Availability::Served(client) = availability(folders)? else { return Ok(false) };
    client.command("stop")?;
    let started = Instant::now();
    let was_replaced = || Address::read(folders).is_some_and(|address| address.pid != client.address.pid);
    while client.is_resident && HomeLock::try_take(folders)?.is_none() && !was_replaced() {
        if started.elapsed() > STOP_PATIENCE {
            let remedy = format!("End it with `kill -9 {}`; finished repairs are safe.", client.address.pid);
            return Err(UserError::unreachable("The daemon does not stop.", remedy).into());
        }
        thread::sleep(POLL_INTERVAL);
    }
    Ok(client.is_resident)
}

fn failure_to_start(folders: &Folders, code: Option<i32>) -> anyhow::Error {
    let output = fs::read_to_string(error_file(folders)).unwrap_or_default();
    let output = output.trim().trim_start_matches("error: ");
    let (cause, remedy) = output.rsplit_once('\n').unwrap_or((output, "aprd.log in APRD_HOME may say why."));
    let problem = if code == Some(SETUP_EXIT_STATUS) { UserError::setup } else { UserError::unreachable };
    problem(format!("The daemon did not start. {cause}"), remedy).into()
}

fn error_file(folders: &Folders) -> PathBuf {
    folders.home.join("daemon.stderr")
}
