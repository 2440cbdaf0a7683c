//! Reaches the store: through the daemon when it runs, and otherwise directly.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Done, PatchChoice, Repair, Reviewed, Status};
use aprd_client::{Availability, Client, availability};
use aprd_host::Folders;
use aprd_service::{Role, Service};

use crate::terminal;

pub enum Session {
    Local(Arc<Service>),
    Remote(Client),
}

impl Session {
    pub fn open(folders: &Folders) -> Result<Self> {
        match availability(folders)? {
            Availability::Served(client) => Ok(Self::Remote(client)),
            Availability::Free(lock) => {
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
            Self::Local(service) => aprd_service::status(service, root, newest),
            Self::Remote(client) => client.status(root, newest),
        }
    }

    pub fn show(&self, selection: &PatchChoice) -> Result<Repair> {
        match self {
            Self::Local(service) => aprd_service::show(service, selection),
            Self::Remote(client) => client.post("show", selection),
        }
    }

    pub fn apply(&self, selection: &PatchChoice, force: bool) -> Result<Reviewed> {
        match self {
            Self::Local(service) => aprd_service::apply(service, selection, force),
            Self::Remote(client) => client.post(&format!("apply?force={force}"), selection),
        }
    }

    pub fn undo(&self, selection: &PatchChoice) -> Result<Reviewed> {
        match self {
            Self::Local(service) => aprd_service::undo(service, selection),
            Self::Remote(client) => client.post("undo", selection),
        }
    }

    pub fn dismiss(&self, selection: &PatchChoice) -> Result<Reviewed> {
        match self {
            Self::Local(service) => aprd_service::dismiss(service, selection),
            Self::Remote(client) => client.post("dismiss", selection),
        }
    }

    pub fn restore(&self, selection: &PatchChoice) -> Result<Reviewed> {
        match self {
            Self::Local(service) => aprd_service::restore(service, selection),
            Self::Remote(client) => client.post("restore", selection),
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
            Self::Local(service) => aprd_service::remove_watch(service, root),
            Self::Remote(client) => {
                client.post::<Done>("unwatch", &serde_json::json!({"project": root})).map(drop)
            }
        }
    }
}
