//! Chooses the code that the model learns a project's conditions from, and keeps what it learnt.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use aprd_git::History;
use aprd_host::{Cancel, Folders, fingerprint};
use aprd_models::{Dialect, LanguageModel, Lesson, Passage};
use aprd_syntax::SourceFile;
use aprd_syntax::tree::{condition_of, descendants};

use crate::corpus::is_production_java;

/// About 50,000 tokens: two minutes on two cores.
const MAX_PASSAGES: usize = 140;
const MAX_PASSAGES_OF_A_FILE: usize = 8;
const MAX_FILES: usize = 600;
const PASSAGE_BYTES: usize = 1400;
/// Before a passage's first condition.
const CONTEXT_BYTES: usize = 400;
/// A project's habits change slowly.
const SHELF_LIFE: Duration = Duration::from_secs(14 * 24 * 3600);

/// An empty file says that there was nothing to gain.
fn file(folders: &Folders, project: &Path, model: Option<&str>) -> PathBuf {
    folders.project(project).join(format!("dialect-{}", aprd_models::identity(folders, model)))
}

pub(crate) fn load(folders: &Folders, project: &Path, model: Option<&str>) -> Option<Dialect> {
    Dialect::from_bytes(&fs::read(file(folders, project, model)).ok()?)
}

pub(crate) fn is_due(folders: &Folders, project: &Path, model: Option<&str>) -> bool {
    let written = file(folders, project, model).metadata().and_then(|file| file.modified());
    !written.is_ok_and(|written| written.elapsed().is_ok_and(|age| age < SHELF_LIFE))
}

/// Learns from the conditions in HEAD, and keeps the result if it predicts the held-out ones better.
pub fn adapt(
    folders: &Folders,
    project: &Path,
    name: Option<&str>,
    model: &mut dyn LanguageModel,
    cancel: &Cancel,
) -> Result<Lesson> {
    let history = History::open(project)?;
    let mut paths = history.paths_in_head(is_production_java)?;
    paths.sort_by_cached_key(|path| fingerprint([path]));
    let mut passages = Vec::new();
    for (number, path) in paths.into_iter().take(MAX_FILES).enumerate() {
        cancel.check()?;
        let Some(bytes) = aprd_git::read_file(project, "HEAD", &path)? else { continue };
        passages.extend(densest(
            passages_in(&SourceFile::new(path, 0, &bytes, None), number),
            MAX_PASSAGES_OF_A_FILE,
        ));
    }
    let (dialect, lesson) = Dialect::learn(model, &densest(passages, MAX_PASSAGES), cancel)?;

    let target = file(folders, project, name);
    fs::create_dir_all(folders.project(project))?;
    let draft = tempfile::NamedTempFile::new_in(folders.project(project))?;
    fs::write(&draft, dialect.map(|dialect| dialect.to_bytes()).unwrap_or_default())?;
    draft.persist(target)?;
    Ok(lesson)
}

fn densest(mut passages: Vec<Passage>, most: usize) -> Vec<Passage> {
    passages.sort_by_key(|passage| std::cmp::Reverse(passage.conditions.len()));
    passages.truncate(most);
    passages
}

fn passages_in(file: &SourceFile, number: usize) -> Vec<Passage> {
    let conditions = descendants(file.root()).filter_map(condition_of).map(|node| node.byte_range());
    let mut windows: Vec<(usize, Vec<Range<usize>>)> = Vec::new();
    for condition in conditions.filter(|condition| condition.len() < CONTEXT_BYTES) {
        match windows.last_mut() {
            Some((_, known)) if known.iter().any(|other| condition.start < other.end) => {}
            Some((start, known)) if condition.end < *start + PASSAGE_BYTES => known.push(condition),
            _ => {
                let earliest = file.text.floor_char_boundary(condition.start.saturating_sub(CONTEXT_BYTES));
                let line = file.line_span(file.line_of(earliest)).start;
                windows
                    .push((if earliest - line < CONTEXT_BYTES { line } else { earliest }, vec![condition]));
            }
        }
    }
    let passage = |(start, conditions): (usize, Vec<Range<usize>>)| {
        let end = file.text.ceil_char_boundary(conditions[conditions.len() - 1].end + 2);
        let conditions =
            conditions.iter().map(|condition| condition.start - start..condition.end - start).collect();
        Passage { file: number, text: file.text[start..end].to_owned(), conditions }
    };
    windows.into_iter().map(passage).collect()
}
