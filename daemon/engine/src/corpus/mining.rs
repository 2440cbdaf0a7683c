//! Finds pairs in a repository's commits, and in the changes that the daemon sees.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use aprd_api::PairSource;
use aprd_git::{History, Revised};
use aprd_host::Folders;
use aprd_syntax::{Pair, Statements, mine_pairs, mine_rewrites, tokenize};
use regex::Regex;

use super::store::{CorpusStore, FORMAT, PastPair, SourceKind};

/// The commits that have been mined, one a line.
const MINED_FILE: &str = "commits-v1";
const MAX_COMMITS: usize = 100_000;
/// A change to more files, or with more pairs, is a sweep and not a fix.
const MAX_FILES: usize = 20;
const MAX_PAIRS: usize = 8;
const MAX_PAIRS_OF_A_FIX: usize = 30;
const MAX_TITLE: usize = 100;
const MAX_FAILURE: usize = 300;

static SAYS_FIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(fix|bug|correct|mend|repair|wrong|broke|regress|npe|crash|fail)")
        .expect("a valid pattern")
});

/// Newest first, and only the commits that are new to the store. Returns at once if another process is at it.
pub(super) fn history(store: &CorpusStore, may_go_on: &dyn Fn() -> bool) -> Result<()> {
    let source = match store.manifest.kind {
        SourceKind::History => PairSource::History,
        SourceKind::Repository => PairSource::Added,
        _ => return Ok(()),
    };
    let (history, lock) = (History::open(&store.manifest.path)?, store.lock_file()?);
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let known = fs::read_to_string(store.folder.join(MINED_FILE)).unwrap_or_default();
    let (known, mut mined) = (
        known.lines().collect::<HashSet<&str>>(),
        File::options().create(true).append(true).open(store.folder.join(MINED_FILE))?,
    );
    for commit in history.commits()?.take(MAX_COMMITS).take_while(|_| may_go_on()) {
        if known.contains(commit.as_str()) {
            continue;
        }
        // A partial clone lacks the files of old commits.
        if let Ok(Some(revised)) = history.revised_by(&commit, is_production_java, MAX_FILES) {
            let is_a_fix = SAYS_FIX.is_match(&revised.subject);
            let origin = Origin { source, commit: Some(&commit), title: &revised.subject, failure: None };
            store.append(&origin.entries(
                &revised,
                if is_a_fix { MAX_PAIRS_OF_A_FIX } else { MAX_PAIRS },
                is_a_fix,
            ))?;
        }
        mined.write_all(format!("{commit}\n").as_bytes())?;
    }
    Ok(())
}

pub(super) fn commits_mined(store: &CorpusStore) -> usize {
    fs::read_to_string(store.folder.join(MINED_FILE)).map_or(0, |text| text.lines().count())
}

/// Keeps the pairs in the change between two commits of a project, which need be on no branch.
pub fn learn_change(
    folders: &Folders,
    project: &Path,
    [from, to]: [&str; 2],
    source: PairSource,
    title: &str,
    failure: Option<&str>,
) -> Result<()> {
    let Some(revised) = History::open(project)?.revised_between(from, to, is_production_java, MAX_FILES)?
    else {
        return Ok(());
    };
    let mut found = Origin { source, commit: Some(to), title, failure }.entries(&revised, MAX_PAIRS, true);
    if found.is_empty() {
        return Ok(());
    }
    let store = CorpusStore::at(folders, SourceKind::Learnt, project);
    let _lock = store.lock()?;
    let known = store.entries()?;
    found.retain(|entry| known.iter().all(|other| other.pair != entry.pair));
    store.append(&found)
}

/// A patch that the user takes out again is no fix.
pub fn forget_change(folders: &Folders, project: &Path, commit: &str) -> Result<()> {
    let store = CorpusStore::at(folders, SourceKind::Learnt, project);
    let is_meant = |entry: &PastPair| entry.commit.as_deref() == Some(commit);
    if store.entries()?.iter().any(is_meant) {
        let _lock = store.lock()?;
        store.replace(&store.entries()?.into_iter().filter(|entry| !is_meant(entry)).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// The project has moved. Its history is mined again, but nothing else would bring back what was learnt.
pub fn move_learnt(folders: &Folders, from: &Path, to: &Path) -> Result<()> {
    let [old, new] = [from, to].map(|project| CorpusStore::at(folders, SourceKind::Learnt, project));
    let entries = old.entries()?;
    if !entries.is_empty() {
        let _lock = new.lock()?;
        new.append(&entries)?;
    }
    for store in [old, CorpusStore::at(folders, SourceKind::History, from)] {
        aprd_git::remove(&store.folder)?;
    }
    Ok(())
}

pub(crate) fn is_production_java(path: &str) -> bool {
    let is_for_tests = |folder: &str| {
        ["test", "tests"].contains(&folder) || folder.ends_with("Test") || folder == "testFixtures"
    };
    path.ends_with(".java") && !path.split('/').any(is_for_tests) && !path.ends_with("Test.java")
}

/// Where some pairs come from.
pub(super) struct Origin<'a> {
    pub source: PairSource,
    pub commit: Option<&'a str>,
    pub title: &'a str,
    pub failure: Option<&'a str>,
}

impl Origin<'_> {
    pub fn entry(&self, pair: Pair) -> PastPair {
        let clipped = |text: &str, most| text[..text.floor_char_boundary(most)].to_owned();
        PastPair {
            version: FORMAT,
            pair,
            source: self.source,
            commit: self.commit.map(str::to_owned),
            title: clipped(self.title, MAX_TITLE).replace(char::is_control, " "),
            failure: self.failure.map(|failure| clipped(failure, MAX_FAILURE)),
            types: BTreeMap::new(),
            context: None,
        }
    }

    /// Outside a fix, a change of several statements is most likely a feature.
    pub fn pairs_between(&self, before: &str, after: &str, is_a_fix: bool) -> Vec<PastPair> {
        let (before, after) = (Statements::of(before), Statements::of(after));
        let mut pairs: Vec<Pair> =
            mine_pairs(&before, &after).into_iter().map(|change| change.pair).collect();
        if is_a_fix {
            pairs.extend(mine_rewrites(&before, &after));
        }
        let declared =
            if pairs.is_empty() { BTreeMap::new() } else { after.declared_types(0..after.lines.len()) };
        let typed = |pair: Pair| {
            let names = tokenize(&pair.bug).into_iter().chain(tokenize(&pair.fix));
            let types =
                names.filter_map(|name| Some((name.to_owned(), declared.get(name)?.clone()))).collect();
            PastPair { types, ..self.entry(pair) }
        };
        pairs.into_iter().map(typed).collect()
    }

    fn entries(&self, revised: &Revised, most: usize, is_a_fix: bool) -> Vec<PastPair> {
        let mut seen = HashSet::new();
        let all =
            revised.files.iter().flat_map(|[before, after]| self.pairs_between(before, after, is_a_fix));
        let entries: Vec<_> = all.filter(|entry| seen.insert(entry.pair.clone())).collect();
        if entries.iter().filter(|entry| entry.pair.edit().is_some()).count() > most {
            Vec::new()
        } else {
            entries
        }
    }
}
