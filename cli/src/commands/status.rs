//! `aprd status`.

use std::path::Path;

use anyhow::Result;
use aprd_api::Status;
use aprd_host::{Folders, UserError, now_ms};
use serde::Serialize;

use crate::arguments::{Format, ProjectFolder};
use crate::session::Session;
use crate::terminal::{self, PLAIN, STRONG, Text};
use crate::{progress, render};

/// Enough for what one screen shows of a few projects.
const REPAIRS_READ: usize = 20;

/// The first line of `--follow --json`, which has an `event` like the others.
#[derive(Serialize)]
struct Opening<'a> {
    event: &'static str,
    #[serde(flatten)]
    status: &'a Status,
}

pub fn status(folders: &Folders, place: &ProjectFolder, follow: bool, format: Format) -> Result<()> {
    let root = match aprd_git::discover(place.path()) {
        Ok(root) => Some(root),
        Err(error) if !place.path().exists() => return Err(error),
        Err(_) => None,
    };
    if follow {
        return follow_events(folders, root.as_deref(), format);
    }
    let status = Session::read(folders, |session| {
        session.status(root.as_deref(), (!format.json).then_some(REPAIRS_READ))
    })?;
    if format.json {
        terminal::print_json(&status);
    } else {
        print(&status);
    }
    Ok(())
}

fn follow_events(folders: &Folders, root: Option<&Path>, format: Format) -> Result<()> {
    loop {
        let client = aprd_client::ensure_daemon(folders)?;
        let updates = client.updates()?;
        let status = client.status(root, None)?;
        let mut has_reader = if format.json {
            terminal::print_json(&Opening { event: "status", status: &status })
        } else {
            print(&status)
        };
        let mut updates = updates.filter(|update| root.is_none_or(|root| update.project == root));
        while has_reader && let Some(update) = updates.next() {
            has_reader = if format.json {
                terminal::print_json(&update)
            } else {
                Text::new()
                    .add(STRONG, format!("{} ", update.repair))
                    .line(PLAIN, progress::describe(&update.event))
                    .print()
            };
        }
        if !has_reader {
            return Ok(());
        }
        // A stand-in is followed by the real daemon.
        if client.is_resident {
            return Err(
                UserError::unreachable("The daemon has stopped.", "`aprd start` starts it again.").into()
            );
        }
    }
}

fn print(status: &Status) -> bool {
    let mut text = Text::new();
    render::status(&mut text, status, now_ms());
    text.print()
}
