//! Finds out whether the store is free, or who serves it.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_host::{Address, Folders, HomeLock};

use crate::client::{Client, lost};

pub(crate) const PATIENCE: Duration = Duration::from_secs(15);
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(15);

pub enum Availability {
    Free(HomeLock),
    Served(Client),
}

/// Waits out the moments in which the lock's holder does not answer: a short command, a daemon that is
/// starting or stopping.
pub fn availability(folders: &Folders) -> Result<Availability> {
    let started = Instant::now();
    loop {
        if let Some(lock) = HomeLock::try_take(folders)? {
            return Ok(Availability::Free(lock));
        }
        if let Some(client) = Client::greet(folders) {
            return Ok(Availability::Served(client));
        }
        if started.elapsed() > PATIENCE {
            let holder = Address::read(folders).map(|address| format!("process {}", address.pid));
            let holder = holder.unwrap_or_else(|| "another process".into());
            return Err(lost(format!("{holder} holds {} and is silent", folders.home.display())).into());
        }
        thread::sleep(POLL_INTERVAL);
    }
}
