//! `aprd show`, `apply`, `undo` and `dismiss`.

use std::path::Path;

use anyhow::Result;
use aprd_host::Folders;
use aprd_service::wire::{Reviewed, Selection};

use crate::arguments::Format;
use crate::render::{self, Detail};
use crate::session::Session;
use crate::terminal::{self, Text, say};

pub fn show(folders: &Folders, id: Option<String>, format: Format) -> Result<()> {
    let selection = selection(id);
    let repair = Session::read(folders, |session| session.show(&selection))?;
    if format.json {
        terminal::print_json(&repair);
    } else {
        let mut text = Text::new();
        render::repair(&mut text, &repair, Detail::Everything);
        text.print();
    }
    Ok(())
}

pub fn apply(folders: &Folders, id: Option<String>, format: Format) -> Result<()> {
    let done = Session::open(folders)?.apply(&selection(id))?;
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

pub fn dismiss(folders: &Folders, id: String, format: Format) -> Result<()> {
    let done = Session::open(folders)?.dismiss(&selection(Some(id)))?;
    tell(&done, format, format!("Dismissed {}, never to be offered again.", done.patch));
    Ok(())
}

fn selection(id: Option<String>) -> Selection {
    Selection { id, project: aprd_git::discover(Path::new(".")).ok() }
}

fn tell(done: &Reviewed, format: Format, sentence: String) {
    if format.json {
        terminal::print_json(done);
    } else {
        say(sentence);
        done.notes.iter().for_each(say);
    }
}
