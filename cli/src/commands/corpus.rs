//! `aprd corpus`. Its files have locks of their own, so it needs neither the daemon nor the store.

use anyhow::Result;
use aprd_api::VERSION;
use aprd_host::Folders;
use aprd_host::count;
use aprd_service::corpus::{self, SourceKind, SourceSummary};
use serde_json::json;

use super::repair::Foreground;
use crate::arguments::CorpusCommand;
use crate::terminal::{self, FAINT, PLAIN, Text, say};

pub fn run(folders: &Folders, command: CorpusCommand) -> Result<()> {
    match command {
        CorpusCommand::Add { path, format } => {
            let (source, skipped) = corpus::add(folders, &path, &Foreground::start()?.interrupted)?;
            if format.json {
                terminal::print_json(&json!({"version": VERSION, "source": source, "skipped": skipped}));
                return Ok(());
            }
            say(format!("Added {}: {}.", name(&source), size(&source)));
            if skipped > 0 {
                say(format!("Left out {} with no change of a single line.", count(skipped, "record")));
            }
        }
        CorpusCommand::List { place, format } => {
            let root = aprd_git::discover(place.path());
            let root = if place.directory.is_some() { Some(root?) } else { root.ok() };
            let sources = corpus::list(folders, root.as_deref())?;
            if format.json {
                terminal::print_json(&json!({"version": VERSION, "sources": sources}));
                return Ok(());
            }
            let mut text = Text::new();
            for source in &sources {
                _ = text.add(PLAIN, name(source)).line(FAINT, format!(": {}", size(source)))
            }
            text.print();
        }
        CorpusCommand::Remove { path } => say(format!("Removed {}.", name(&corpus::remove(folders, &path)?))),
    }
    Ok(())
}

fn name(source: &SourceSummary) -> String {
    match (source.kind, &source.path) {
        (SourceKind::Learnt, _) => "Fixes seen or applied here".into(),
        (SourceKind::History, _) => "This project's history".into(),
        (_, Some(path)) => path.display().to_string(),
        (_, None) => "The starter set".into(),
    }
}

fn size(source: &SourceSummary) -> String {
    match source.kind {
        SourceKind::History | SourceKind::Repository => {
            format!("{} from {}", count(source.pairs, "pair"), count(source.commits, "commit"))
        }
        _ => count(source.pairs, "pair"),
    }
}
