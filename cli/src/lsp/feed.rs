//! The status of the editor's projects, read again whenever it may have changed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::mpsc::RecvTimeoutError::Disconnected;
use std::time::Duration;

use anyhow::Result;
use aprd_api::Status;
use aprd_client::{Availability, availability};
use aprd_host::Folders;

use crate::session::Session;

const LOOK_INTERVAL: Duration = Duration::from_millis(400);
const REPAIRS_READ: usize = 20;

/// Each of `roots` is added to the projects, and has them read at once, as after a switch of the git branch.
/// It never starts the daemon, so that `aprd stop` holds.
pub fn follow(folders: &Folders, roots: &Receiver<PathBuf>, tell: impl Fn(Result<Vec<Status>>)) {
    let (mut known, mut seen) = (BTreeSet::new(), None);
    loop {
        match roots.recv_timeout(LOOK_INTERVAL) {
            Err(Disconnected) => return,
            Ok(root) => {
                known.extend(roots.try_iter().chain([root]));
                seen = None;
            }
            Err(_) => {}
        }
        let state = match availability(folders) {
            Ok(Availability::Served(client)) => Some((client.address.pid, client.revision)),
            _ => None,
        };
        if !known.is_empty() && seen.replace(state) != Some(state) {
            tell(Session::read(folders, |session| {
                known.iter().map(|root| session.status(Some(root), Some(REPAIRS_READ))).collect()
            }));
        }
    }
}
