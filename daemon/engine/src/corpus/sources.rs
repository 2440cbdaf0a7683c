//! Where pairs come from: adding, listing and removing sources.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::PairSource;
use aprd_host::{Cancel, Folders, UserError, fingerprint};
use encoding_rs::{UTF_8, WINDOWS_1252};
use serde::{Deserialize, Serialize};

use super::mining::{self, entry, pairs_between};
use super::shelf::{Entry, Kind, Shelf};
use super::starter::starter_set;

const MAX_FILE_BYTES: u64 = 512 << 20;
const FORMAT: &str = r#"Each line needs the form {"bug": "Java before", "fix": "Java after"}, and may have a "commit" and a "title"."#;

#[derive(Debug, Serialize)]
pub struct Listed {
    pub kind: Kind,
    /// The repository or the file; `None` for the starter set.
    pub path: Option<PathBuf>,
    pub pairs: usize,
    /// The commits that have been mined.
    pub commits: usize,
}

#[derive(Deserialize)]
struct Given {
    bug: String,
    fix: String,
    commit: Option<String>,
    title: Option<String>,
}

/// The project's own shelves, and those that serve every project.
pub(super) fn shelves_for(folders: &Folders, project: &Path) -> Result<Vec<Shelf>> {
    let starter = Shelf::at(folders, Kind::Starter, Path::new(""));
    let entries: Vec<_> = starter_set()
        .into_iter()
        .map(|(title, pair)| entry(pair, PairSource::Starter, None, title))
        .collect();
    if starter.entries()? != entries {
        let _lock = starter.lock()?;
        starter.replace(&entries)?;
    }
    let own =
        [Shelf::at(folders, Kind::Learnt, project), starter, Shelf::at(folders, Kind::History, project)];
    let added = Shelf::all(folders)
        .into_iter()
        .filter(|shelf| shelf.label.kind > Kind::History && shelf.label.path != project);
    Ok(own.into_iter().chain(added).collect())
}

/// What `project` retrieves from; without one, what every project does.
pub fn list(folders: &Folders, project: Option<&Path>) -> Result<Vec<Listed>> {
    let shelves = shelves_for(folders, project.unwrap_or(Path::new("")))?.into_iter();
    let is_shared = |shelf: &Shelf| !matches!(shelf.label.kind, Kind::Learnt | Kind::History);
    shelves.filter(|shelf| project.is_some() || is_shared(shelf)).map(|shelf| describe(&shelf)).collect()
}

/// Changes with what `aprd corpus add` and `remove` do.
pub fn added_digest(folders: &Folders) -> String {
    let added = Shelf::all(folders).into_iter().filter(|shelf| shelf.label.kind > Kind::History);
    fingerprint(added.map(|shelf| format!("{} {}", shelf.label.path.display(), shelf.bytes())))
}

/// Takes in a repository's history or a JSON Lines file, or brings it up to date. Also returns how many
/// of a file's records held no one-line change.
pub fn add(folders: &Folders, path: &Path, cancel: &Cancel) -> Result<(Listed, usize)> {
    let path = path.canonicalize().map_err(|error| {
        UserError::usage(
            format!("Cannot open {}: {error}.", path.display()),
            "Name a git repository or a JSON Lines file.",
        )
    })?;
    if path.is_dir() {
        let shelf = Shelf::at(folders, Kind::Repository, &aprd_git::discover(&path)?);
        // The daemon may be mining it.
        drop(shelf.lock()?);
        mining::history(&shelf, &|| !cancel.is_cancelled())?;
        cancel.check()?;
        return Ok((describe(&shelf)?, 0));
    }
    let (entries, skipped) = read_file(&path)?;
    let shelf = Shelf::at(folders, Kind::File, &path);
    let _lock = shelf.lock()?;
    shelf.replace(&entries)?;
    Ok((describe(&shelf)?, skipped))
}

/// Forgets a source that was added. It need not exist any more.
pub fn remove(folders: &Folders, path: &Path) -> Result<Listed> {
    let wanted = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let is_meant = |shelf: &Shelf| shelf.label.kind > Kind::History && shelf.label.path == wanted;
    let shelf = Shelf::all(folders).into_iter().find(is_meant).ok_or_else(|| {
        UserError::usage(
            format!("{} was not added to the corpus.", wanted.display()),
            "`aprd corpus list` shows what was.",
        )
    })?;
    let (listed, _lock) = (describe(&shelf)?, shelf.lock()?);
    fs::remove_dir_all(&shelf.folder)?;
    Ok(listed)
}

fn describe(shelf: &Shelf) -> Result<Listed> {
    let (kind, path) = (shelf.label.kind, shelf.label.path.clone());
    Ok(Listed {
        kind,
        path: (kind != Kind::Starter).then_some(path),
        pairs: shelf.entries()?.len(),
        commits: mining::commits_mined(shelf),
    })
}

fn read_file(path: &Path) -> Result<(Vec<Entry>, usize), UserError> {
    let refuse = |cause: String, remedy| {
        UserError::usage(format!("{}: {cause}. Nothing was added.", path.display()), remedy)
    };
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > MAX_FILE_BYTES) {
        return Err(refuse(
            "it is not a plain file of at most 512 MB".into(),
            "Add its pairs as smaller files.",
        ));
    }
    let bytes = fs::read(path).map_err(|error| refuse(error.to_string(), "Check that you may read it."))?;
    let fallback = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let text = fallback.decode(&bytes).0;

    let (mut entries, mut skipped) = (Vec::new(), 0);
    for (number, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let given: Given = serde_json::from_str(line).map_err(|error| {
            refuse(format!("line {}: {}", number + 1, error.to_string().replace(" line 1 ", " ")), FORMAT)
        })?;
        // A line, a method and a whole file all read well as the inside of a method.
        let [before, after] =
            [&given.bug, &given.fix].map(|code| format!("class A {{ void f() {{\n{code}\n}} }}"));
        let (known, title) = (entries.len(), given.title.unwrap_or_default());
        entries.extend(
            pairs_between(&before, &after)
                .map(|pair| entry(pair, PairSource::Added, given.commit.as_deref(), &title)),
        );
        skipped += usize::from(entries.len() == known);
    }
    if entries.is_empty() {
        return Err(refuse("it holds no change of a single line".into(), FORMAT));
    }
    Ok((entries, skipped))
}
