//! Where pairs come from: adding, listing and removing sources.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::PairSource;
use aprd_host::{Cancel, Folders, UserError, fingerprint};
use serde::{Deserialize, Serialize};

use super::mining::{self, Origin};
use super::starter::starter_set;
use super::store::{CorpusStore, PastPair, SourceKind};

const MAX_FILE_BYTES: u64 = 512 << 20;
const FORMAT: &str = r#"Each line needs the form {"bug": "Java before", "fix": "Java after"}, and may have a "commit", a "title" and a "failure"."#;

#[derive(Debug, Serialize)]
pub struct SourceSummary {
    pub kind: SourceKind,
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
    failure: Option<String>,
}

/// The project's own stores, and those that serve every project.
pub(super) fn stores_for(folders: &Folders, project: &Path) -> Vec<CorpusStore> {
    let own = [SourceKind::Learnt, SourceKind::History].map(|kind| CorpusStore::at(folders, kind, project));
    let added = CorpusStore::all(folders)
        .into_iter()
        .filter(|store| store.manifest.kind > SourceKind::History && store.manifest.path != project);
    own.into_iter().chain(added).collect()
}

/// What `project` retrieves from; without one, what every project does.
pub fn list(folders: &Folders, project: Option<&Path>) -> Result<Vec<SourceSummary>> {
    let stores = stores_for(folders, project.unwrap_or(Path::new(""))).into_iter();
    let wanted = stores.filter(|store| project.is_some() || store.manifest.kind > SourceKind::History);
    let mut listed: Vec<SourceSummary> = wanted.map(|store| describe(&store)).collect::<Result<_>>()?;
    listed.push(SourceSummary {
        kind: SourceKind::Starter,
        path: None,
        pairs: starter_set().len(),
        commits: 0,
    });
    listed.sort_by_key(|source| source.kind);
    Ok(listed)
}

/// Changes with what `aprd corpus add` and `remove` do.
pub fn added_digest(folders: &Folders) -> String {
    let added =
        CorpusStore::all(folders).into_iter().filter(|store| store.manifest.kind > SourceKind::History);
    fingerprint(added.map(|store| format!("{} {}", store.manifest.path.display(), store.bytes())))
}

/// Takes in a repository's history or a JSON Lines file, or brings it up to date. Also returns how many
/// of a file's records held no small change.
pub fn add(folders: &Folders, path: &Path, cancel: &Cancel) -> Result<(SourceSummary, usize)> {
    let path = path.canonicalize().map_err(|error| {
        UserError::usage(
            format!("Cannot open {}: {error}.", path.display()),
            "Name a git repository or a JSON Lines file.",
        )
    })?;
    if path.is_dir() {
        let store = CorpusStore::at(folders, SourceKind::Repository, &aprd_git::discover(&path)?);
        // The daemon may be mining it.
        drop(store.lock()?);
        mining::history(&store, &|| !cancel.is_cancelled())?;
        cancel.check()?;
        return Ok((describe(&store)?, 0));
    }
    let (entries, skipped) = read_file(&path)?;
    let store = CorpusStore::at(folders, SourceKind::File, &path);
    let _lock = store.lock()?;
    store.replace(&entries)?;
    Ok((describe(&store)?, skipped))
}

/// Forgets a source that was added. It need not exist any more.
pub fn remove(folders: &Folders, path: &Path) -> Result<SourceSummary> {
    let wanted = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let is_meant =
        |store: &CorpusStore| store.manifest.kind > SourceKind::History && store.manifest.path == wanted;
    let store = CorpusStore::all(folders).into_iter().find(is_meant).ok_or_else(|| {
        UserError::usage(
            format!("{} was not added to the corpus.", wanted.display()),
            "`aprd corpus list` shows what was.",
        )
    })?;
    let (listed, _lock) = (describe(&store)?, store.lock()?);
    fs::remove_dir_all(&store.folder)?;
    Ok(listed)
}

fn describe(store: &CorpusStore) -> Result<SourceSummary> {
    let (kind, path) = (store.manifest.kind, store.manifest.path.clone());
    Ok(SourceSummary {
        kind,
        path: Some(path),
        pairs: store.entries()?.len(),
        commits: mining::commits_mined(store),
    })
}

fn read_file(path: &Path) -> Result<(Vec<PastPair>, usize), UserError> {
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
    let text = aprd_host::decode(&bytes);

    let (mut entries, mut skipped) = (Vec::new(), 0);
    for (number, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let given: Given = serde_json::from_str(line).map_err(|error| {
            refuse(format!("line {}: {}", number + 1, error.to_string().replace(" line 1 ", " ")), FORMAT)
        })?;
        // A line, a method and a whole file all read well as the inside of a method.
        let [before, after] =
            [&given.bug, &given.fix].map(|code| format!("class A {{ void f() {{\n{code}\n}} }}"));
        let (known, title) = (entries.len(), given.title.unwrap_or_default());
        let origin = Origin {
            source: PairSource::Added,
            commit: given.commit.as_deref(),
            title: &title,
            failure: given.failure.as_deref(),
        };
        entries.extend(origin.pairs_between(&before, &after, true));
        skipped += usize::from(entries.len() == known);
    }
    if entries.is_empty() {
        return Err(refuse("it holds no change of a few lines".into(), FORMAT));
    }
    Ok((entries, skipped))
}
