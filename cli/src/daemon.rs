//! Being the daemon.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use aprd_client::{Availability, availability};
use aprd_host::Folders;
use aprd_service::{Role, Server, Service};

use crate::{logging, terminal};

const STAND_IN_POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Runs the daemon in this process.
pub fn serve(folders: &Folders) -> Result<()> {
    let lock = loop {
        match availability(folders)? {
            Availability::Free(lock) => break lock,
            Availability::Served(client) if client.is_resident => {
                terminal::say(format!("The daemon is already running (pid {}).", client.address.pid));
                return Ok(());
            }
            Availability::Served(_) => thread::sleep(STAND_IN_POLL_INTERVAL),
        }
    };
    logging::to_file(folders);
    let service = Service::open(folders, lock, Role::Daemon)?;
    // `aprd stop` takes the lock's release for the end of this process.
    std::mem::forget(service.clone());
    let host = Server::start(service)?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), port = host.address().port, "the daemon started");
    terminal::say(format!("Listening at {}. Ctrl-C stops the daemon.", host.address().origin()));
    host.wait()?;
    host.stop()?;
    tracing::info!("the daemon stopped");
    Ok(())
}
