//! Chooses the code that the model learns a project's conditions from, and keeps what it learnt.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use aprd_git::History;
use aprd_host::{Cancel, Folders, fingerprint, write_private};
use aprd_models::{LanguageModel, ProjectAdapter, TrainingReport, TrainingSnippet};
use aprd_syntax::SourceFile;
use aprd_syntax::tree::{condition_of, descendants};

use crate::corpus::is_production_java;

/// About 50,000 tokens: two minutes on two cores.
const MAX_SNIPPETS: usize = 140;
const MAX_SNIPPETS_OF_A_FILE: usize = 8;
const MAX_FILES: usize = 600;
const SNIPPET_BYTES: usize = 1400;
/// Before a snippet's first condition.
const CONTEXT_BYTES: usize = 400;
/// A project's habits change slowly.
const SHELF_LIFE: Duration = Duration::from_secs(14 * 24 * 3600);

/// An empty file says that there was nothing to gain.
fn file(folders: &Folders, project: &Path, model: Option<&str>) -> PathBuf {
    folders.project(project).join(format!("dialect-{}", aprd_models::identity(folders, model)))
}

pub(crate) fn load(folders: &Folders, project: &Path, model: Option<&str>) -> Option<ProjectAdapter> {
    ProjectAdapter::from_bytes(&fs::read(file(folders, project, model)).ok()?)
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
) -> Result<TrainingReport> {
    let history = History::open(project)?;
    let mut paths = history.paths_in_head(is_production_java)?;
    paths.sort_by_cached_key(|path| fingerprint([path]));
    let mut snippets = Vec::new();
    for (number, path) in paths.into_iter().take(MAX_FILES).enumerate() {
        cancel.check()?;
        let Some(bytes) = aprd_git::read_file(project, "HEAD", &path)? else { continue };
        snippets.extend(densest(
            snippets_in(&SourceFile::new(path, &bytes, None), number),
            MAX_SNIPPETS_OF_A_FILE,
        ));
    }
    let (adapter, training) = ProjectAdapter::learn(model, &densest(snippets, MAX_SNIPPETS), cancel)?;

    let bytes = adapter.map(|adapter| adapter.to_bytes()).unwrap_or_default();
    write_private(&file(folders, project, name), &bytes)?;
    Ok(training)
}

fn densest(mut snippets: Vec<TrainingSnippet>, most: usize) -> Vec<TrainingSnippet> {
    snippets.sort_by_key(|snippet| std::cmp::Reverse(snippet.conditions.len()));
    snippets.truncate(most);
    snippets
}

fn snippets_in(file: &SourceFile, number: usize) -> Vec<TrainingSnippet> {
    let conditions = descendants(file.root()).filter_map(condition_of).map(|node| node.byte_range());
    let mut windows: Vec<(usize, Vec<Range<usize>>)> = Vec::new();
    for condition in conditions.filter(|condition| condition.len() < CONTEXT_BYTES) {
        match windows.last_mut() {
            Some((_, known)) if known.iter().any(|other| condition.start < other.end) => {}
            Some((start, known)) if condition.end < *start + SNIPPET_BYTES => known.push(condition),
            _ => {
                let earliest = file.text.floor_char_boundary(condition.start.saturating_sub(CONTEXT_BYTES));
                let line = file.line_span(file.line_of(earliest)).start;
                windows
                    .push((if earliest - line < CONTEXT_BYTES { line } else { earliest }, vec![condition]));
            }
        }
    }
    let snippet = |(start, conditions): (usize, Vec<Range<usize>>)| {
        let end = file.text.ceil_char_boundary(conditions[conditions.len() - 1].end + 2);
        let conditions =
            conditions.iter().map(|condition| condition.start - start..condition.end - start).collect();
        TrainingSnippet { file: number, text: file.text[start..end].to_owned(), conditions }
    };
    windows.into_iter().map(snippet).collect()
}
