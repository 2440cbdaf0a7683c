//! Reaches the store: through the daemon when it runs, and otherwise directly.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::Repair;
use aprd_host::Folders;
use aprd_service::wire::{Done, Reviewed, Selection, Status};
use aprd_service::{HomeLock, Role, Service};

use crate::client::{Client, lost};
use crate::terminal;

pub const PATIENCE: Duration = Duration::from_secs(15);
pub const POLL_INTERVAL: Duration = Duration::from_millis(15);

pub enum Access {
    Free(HomeLock),
    Served(Client),
}

/// Waits out the moments in which the lock's holder does not answer: a short command, a daemon that is
/// starting or stopping.
pub fn access(folders: &Folders) -> Result<Access> {
    let started = Instant::now();
    loop {
        if let Some(lock) = HomeLock::try_take(folders)? {
            return Ok(Access::Free(lock));
        }
        if let Some(client) = Client::greet(folders) {
            return Ok(Access::Served(client));
        }
        if started.elapsed() > PATIENCE {
            let holder =
                aprd_service::Address::read(folders).map(|address| format!("process {}", address.pid));
            let holder = holder.unwrap_or_else(|| "another process".into());
            return Err(lost(format!("{holder} holds {} and is silent", folders.home.display())).into());
        }
        thread::sleep(POLL_INTERVAL);
    }
}

pub enum Session {
    Local(Arc<Service>),
    Remote(Client),
}

impl Session {
    pub fn open(folders: &Folders) -> Result<Self> {
        match access(folders)? {
            Access::Served(client) => Ok(Self::Remote(client)),
            Access::Free(lock) => {
                let service = Service::open(folders, lock, Role::Command)?;
                service.corruption_notice().inspect(|notice| terminal::remark(notice));
                Ok(Self::Local(service))
            }
        }
    }

    /// For calls that change nothing: tries again if the other process ended just then.
    pub fn read<T>(folders: &Folders, call: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let session = Self::open(folders)?;
        match (call(&session), session) {
            (Err(_), Self::Remote(_)) => call(&Self::open(folders)?),
            (result, _) => result,
        }
    }

    pub fn status(&self, root: Option<&Path>, newest: Option<usize>) -> Result<Status> {
        match self {
            Self::Local(service) => service.status(root, newest),
            Self::Remote(client) => client.status(root, newest),
        }
    }

    pub fn show(&self, selection: &Selection) -> Result<Repair> {
        match self {
            Self::Local(service) => service.show(selection),
            Self::Remote(client) => client.post("show", selection),
        }
    }

    pub fn apply(&self, selection: &Selection) -> Result<Reviewed> {
        match self {
            Self::Local(service) => service.apply(selection),
            Self::Remote(client) => client.post("apply", selection),
        }
    }

    pub fn undo(&self, selection: &Selection) -> Result<Reviewed> {
        match self {
            Self::Local(service) => service.undo(selection),
            Self::Remote(client) => client.post("undo", selection),
        }
    }

    pub fn dismiss(&self, selection: &Selection) -> Result<Reviewed> {
        match self {
            Self::Local(service) => service.dismiss(selection),
            Self::Remote(client) => client.post("dismiss", selection),
        }
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        match self {
            Self::Local(service) => service.set_paused(paused),
            Self::Remote(client) => client.command(if paused { "pause" } else { "resume" }),
        }
    }

    pub fn unwatch(&self, root: &Path) -> Result<()> {
        match self {
            Self::Local(service) => service.remove_watch(root),
            Self::Remote(client) => {
                client.post::<Done>("unwatch", &serde_json::json!({"project": root})).map(drop)
            }
        }
    }
}
