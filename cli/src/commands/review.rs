//! `aprd show`, `apply`, `undo` and `dismiss`.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Outcome, Repair};
use aprd_api::{PatchChoice, Reviewed};
use aprd_host::Folders;

use crate::arguments::Format;
use crate::render::{self, Detail};
use crate::session::Session;
use crate::terminal::{self, Text, say};

const WAIT_INTERVAL: Duration = Duration::from_millis(200);

pub fn show(
    folders: &Folders,
    id: Option<String>,
    wait: Option<u64>,
    guesses: bool,
    format: Format,
) -> Result<()> {
    let mut selection = selection(id);
    if (wait.is_some() || guesses) && selection.id.is_none() {
        let status = Session::read(folders, |session| session.status(selection.project.as_deref(), Some(1)))?;
        selection.id = status.repairs.first().map(|repair| repair.id.clone());
    }
    let repair = await_end(folders, &selection, Duration::from_secs(wait.unwrap_or(0)))?;
    if format.json {
        terminal::print_json(&repair);
    } else {
        let mut text = Text::new();
        render::repair(&mut text, &repair, Detail::Everything);
        if guesses {
            render::guesses(&mut text, &repair);
        }
        text.print();
    }
    Ok(())
}

/// The repair once it has ended, or as it stands after `patience`.
pub fn await_end(folders: &Folders, selection: &PatchChoice, patience: Duration) -> Result<Repair> {
    let started = Instant::now();
    loop {
        let repair = Session::read(folders, |session| session.show(selection))?;
        if repair.outcome != Outcome::Running || started.elapsed() >= patience {
            return Ok(repair);
        }
        thread::sleep(WAIT_INTERVAL);
    }
}

pub fn apply(folders: &Folders, id: Option<String>, force: bool, format: Format) -> Result<()> {
    let done = Session::open(folders)?.apply(&selection(id), force)?;
    tell(
        &done,
        format,
        match done.files.join(", ").as_str() {
            "" => format!("{} is in the working tree already.", done.patch),
            files => format!("Applied {} to {files}. `aprd undo` takes it back.", done.patch),
        },
    );
    Ok(())
}

pub fn undo(folders: &Folders, id: Option<String>, format: Format) -> Result<()> {
    let done = Session::open(folders)?.undo(&selection(id))?;
    tell(
        &done,
        format,
        match done.files.join(", ").as_str() {
            "" => format!("{} was no longer in the working tree.", done.patch),
            files => format!("Took {} out of {files}.", done.patch),
        },
    );
    Ok(())
}

pub fn dismiss(folders: &Folders, id: Option<String>, format: Format) -> Result<()> {
    let done = Session::open(folders)?.dismiss(&selection(id))?;
    tell(&done, format, format!("Dismissed {}. `aprd dismiss --undo` takes that back.", done.patch));
    Ok(())
}

pub fn restore(folders: &Folders, id: Option<String>, format: Format) -> Result<()> {
    let done = Session::open(folders)?.restore(&selection(id))?;
    tell(&done, format, format!("Took back the dismissal of {}.", done.patch));
    Ok(())
}

fn selection(id: Option<String>) -> PatchChoice {
    PatchChoice { id, project: aprd_git::discover(Path::new(".")).ok() }
}

fn tell(done: &Reviewed, format: Format, sentence: String) {
    if format.json {
        terminal::print_json(done);
    } else {
        say(sentence);
        done.notes.iter().for_each(say);
    }
}
