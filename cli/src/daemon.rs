//! Starting, being and stopping the daemon.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use aprd_host::{Folders, Problem, process};
use aprd_service::{Address, HomeLock, Host, Role, Service};

use crate::client::{Client, lost};
use crate::exit::Exit;
use crate::session::{Access, PATIENCE, POLL_INTERVAL, access};
use crate::{logging, terminal};

const STAND_IN_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A repair stops at its next check, which a model step or a download can put off.
const STOP_PATIENCE: Duration = Duration::from_secs(60);

/// The daemon, started if need be; or an `aprd repair` that stands in, and will start it when it ends.
pub fn ensure(folders: &Folders) -> Result<Client> {
    let started = Instant::now();
    let mut child: Option<Child> = None;
    loop {
        match access(folders)? {
            Access::Served(client) if client.is_resident || client.command("start").is_ok() => {
                return Ok(client);
            }
            Access::Served(_) => {}
            Access::Free(lock) => {
                drop(lock);
                match child.as_mut().map(Child::try_wait).transpose()? {
                    Some(None) => {}
                    Some(Some(status)) if !status.success() => {
                        return Err(failure_to_start(folders, status.code()));
                    }
                    _ => child = Some(spawn(folders)?),
                }
            }
        }
        if started.elapsed() > PATIENCE {
            return Err(lost("it did not start").into());
        }
        thread::sleep(POLL_INTERVAL);
    }
}

pub fn spawn(folders: &Folders) -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["start", "--foreground"]).current_dir("/").stdout(Stdio::null());
    command.env("APRD_HOME", &folders.home).env("APRD_CACHE", &folders.cache).env("NO_COLOR", "1");
    process::spawn_detached(command.stderr(File::create(error_file(folders))?)).context("starting the daemon")
}

/// Runs the daemon in this process.
pub fn serve(folders: &Folders) -> Result<()> {
    let lock = loop {
        match access(folders)? {
            Access::Free(lock) => break lock,
            Access::Served(client) if client.is_resident => {
                terminal::say(format!("The daemon is already running (pid {}).", client.address.pid));
                return Ok(());
            }
            Access::Served(_) => thread::sleep(STAND_IN_POLL_INTERVAL),
        }
    };
    logging::to_file(folders);
    let service = Service::open(folders, lock, Role::Daemon)?;
    // `aprd stop` takes the lock's release for the end of this process.
    std::mem::forget(service.clone());
    let host = Host::start(service)?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), port = host.address().port, "the daemon started");
    terminal::say(format!("Listening at {}. Ctrl-C stops the daemon.", host.address().origin()));
    host.wait()?;
    host.stop()?;
    tracing::info!("the daemon stopped");
    Ok(())
}

/// Returns whether one was running.
pub fn stop(folders: &Folders) -> Result<bool> {
    let Access::Served(client) = access(folders)? else { return Ok(false) };
    client.command("stop")?;
    let started = Instant::now();
    let was_replaced = || Address::read(folders).is_some_and(|address| address.pid != client.address.pid);
    while client.is_resident && HomeLock::try_take(folders)?.is_none() && !was_replaced() {
        if started.elapsed() > STOP_PATIENCE {
            let remedy = format!("End it with `kill -9 {}`; finished repairs are safe.", client.address.pid);
            return Err(Problem::unreachable("The daemon does not stop.", remedy).into());
        }
        thread::sleep(POLL_INTERVAL);
    }
    Ok(client.is_resident)
}

fn failure_to_start(folders: &Folders, code: Option<i32>) -> anyhow::Error {
    let output = fs::read_to_string(error_file(folders)).unwrap_or_default();
    let output = output.trim().trim_start_matches("error: ");
    let (cause, remedy) = output.rsplit_once('\n').unwrap_or((output, "aprd.log in APRD_HOME may say why."));
    let problem = if code == Some(Exit::Setup as i32) { Problem::setup } else { Problem::unreachable };
    problem(format!("The daemon did not start. {cause}"), remedy).into()
}

fn error_file(folders: &Folders) -> PathBuf {
    folders.home.join("daemon.stderr")
}
