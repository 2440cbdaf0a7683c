//! The page's port and key, which outlast the daemon so that a tab or a bookmark goes on working.
//!
//! Another account can take the port while the daemon is down, and would then be sent the key. So the key
//! starts no build, and is not accepted from another account.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use anyhow::Result;
use aprd_host::{Folders, UserError, new_secret};
use serde::{Deserialize, Serialize};

use crate::choices;

const FILE: &str = "page.json";
const ROUTES: [&str; 7] = ["ping", "status", "apply", "undo", "dismiss", "restore", "forget"];

#[derive(Serialize, Deserialize)]
pub struct PageAccess {
    pub port: u16,
    pub key: String,
}

impl PageAccess {
    /// If the old port is taken, the new one gets a new key.
    pub fn listen(folders: &Folders) -> Result<(Self, TcpListener)> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        if let Ok(Some(old)) = choices::read::<Self>(folders, FILE, "")
            && let Ok(listener) = bind(old.port)
        {
            return Ok((old, listener));
        }
        let listener = bind(0).map_err(|error| {
            UserError::setup(
                format!("Cannot listen on 127.0.0.1: {error}."),
                "aprd needs the loopback interface.",
            )
        })?;
        let access = Self { port: listener.local_addr()?.port(), key: new_secret()? };
        choices::write(folders, FILE, &access)?;
        Ok((access, listener))
    }

    /// Whether the key is good for this request.
    pub fn covers(&self, path: &str, peer: SocketAddr) -> bool {
        let route = path.trim_start_matches("/api/");
        let is_the_pages =
            ROUTES.contains(&route) || route.starts_with("repairs/") && route.ends_with("/source");
        // Root can read the secret anyway, and relays the connections of a container's or a WSL's host.
        let is_trusted = |account| [0, rustix::process::geteuid().as_raw()].contains(&account);
        let tables =
            ["/proc/net/tcp", "/proc/net/tcp6"].map(|file| fs::read_to_string(file).unwrap_or_default());
        is_the_pages
            && (tables[0].is_empty()
                || account_of(&tables.concat(), peer.port(), self.port).is_some_and(is_trusted))
    }
}

/// The owner of the open socket that goes from one port to the other.
fn account_of(table: &str, from: u16, to: u16) -> Option<u32> {
    const ESTABLISHED: &str = "01";
    let loopback = u32::from_ne_bytes(Ipv4Addr::LOCALHOST.octets());
    let [from, to] = [from, to].map(|port| format!("{loopback:08X}:{port:04X}"));
    table.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, remote, ESTABLISHED, _, _, _, account, ..]
            if local.ends_with(&from) && remote.ends_with(&to) =>
        {
            account.parse().ok()
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owner_is_that_of_the_connecting_end_while_it_is_open() {
        let table = "0: 0100007F:1F90 0100007F:C350 01 0:0 0:0 0 1000 0
            1: 0100007F:C350 0100007F:1F90 01 0:0 0:0 0 1001 0
            2: 0100007F:C351 0100007F:1F90 06 0:0 0:0 0 0 0";
        assert_eq!([50000, 50001].map(|port| account_of(table, port, 8080)), [Some(1001), None]);
    }
}
