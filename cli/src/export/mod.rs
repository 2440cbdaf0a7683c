//! The files that `--out` writes for CI.

mod markdown;
mod sarif;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::{ErrorReport, OfferedPatch, PatchStatus, Repair};
use aprd_host::{UserError, report_of};
use serde::{Deserialize, Serialize};

const RESULT: &str = "repair.json";
const SUMMARY: &str = "summary.md";
const SARIF: &str = "repair.sarif";

/// What `--json` prints.
#[derive(Serialize, Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub first: Repair,
    /// The repairs of other test tasks that failed in the same build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Repair>,
}

impl Results {
    pub fn all(&self) -> impl Iterator<Item = &Repair> {
        [&self.first].into_iter().chain(&self.related)
    }

    /// From the folder of `--out`, or a file of `--json`.
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(RESULT) } else { path.to_owned() };
        let read = || -> Result<Self> {
            let results: Self = serde_json::from_slice(&fs::read(&file)?)?;
            anyhow::ensure!(
                (1..=aprd_api::VERSION).contains(&results.first.version),
                "it is no repair that this aprd knows"
            );
            anyhow::ensure!(!results.first.id.is_empty(), "it holds no repair");
            Ok(results)
        };
        let remedy = "Give the folders that `aprd repair --out` wrote.";
        Ok(read()
            .map_err(|error| UserError::usage(format!("Cannot read {}: {error}.", file.display()), remedy))?)
    }

    /// The best patch for each group of failing tests goes into `patches`, and the rest into `alternatives`.
    /// A job may apply `patches` unread, so an update of a test has a folder of its own.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut files = vec![
            (PathBuf::from(RESULT), serde_json::to_string_pretty(self)?),
            (SUMMARY.into(), self.all().map(markdown::summary).collect()),
            (SARIF.into(), serde_json::to_string_pretty(&sarif::log(&self.all().collect::<Vec<_>>()))?),
        ];
        let mut patches: Vec<_> = self.all().flat_map(|repair| &repair.patches).collect();
        patches.sort_by_key(|patch| patch.status != PatchStatus::Confirmed);
        let mut fixed = Vec::new();
        for (number, patch) in (1..).zip(patches) {
            let is_best = patch.fixes.iter().all(|test| !fixed.contains(&test));
            fixed.extend(patch.fixes.iter().filter(|_| is_best));
            let folder = match (patch.updates_tests(), is_best) {
                (true, _) => "test-updates",
                (false, true) => "patches",
                (false, false) => "alternatives",
            };
            files.push((format!("{folder}/{number:04}.patch").into(), mail(patch)));
        }
        for (name, text) in files {
            let file = folder.join(name);
            let written =
                fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, text));
            written.map_err(|error| unwritable(&file, &error.to_string()))?;
        }
        Ok(())
    }
}

/// Runs `work`, which is to fill `folder`. If it fails, the files that later steps of a job read say why.
pub fn into_folder<T>(folder: Option<&Path>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let Some(folder) = folder else { return work() };
    prepare(folder)?;
    work().inspect_err(|error| {
        let ErrorReport { cause, remedy, .. } = report_of(error);
        let explanation = format!("{cause}\n{remedy}");
        // The error itself matters more than a failure to write it down.
        let _ = fs::write(folder.join(SUMMARY), markdown::failure(&explanation));
        let _ = fs::write(folder.join(SARIF), sarif::failure(&explanation).to_string());
    })
}

/// Before the build, so that a bad folder costs no search, and old patches never mix with new ones.
fn prepare(folder: &Path) -> Result<()> {
    match fs::create_dir_all(folder).and_then(|()| fs::read_dir(folder)).map(|mut entries| entries.next()) {
        Ok(None) => Ok(()),
        Ok(Some(_)) => Err(unwritable(folder, "it is not empty").into()),
        Err(error) => Err(unwritable(folder, &error.to_string()).into()),
    }
}

fn unwritable(path: &Path, reason: &str) -> UserError {
    UserError::usage(
        format!("Cannot write to {}: {reason}.", path.display()),
        "Give --out a new or empty folder.",
    )
}

/// For `git am`. Each test is on one line after a dash, so that no name can pass for a header or a diff.
fn mail(patch: &OfferedPatch) -> String {
    let line = |text: &str| text.replace(char::is_control, " ");
    let tests: String = patch.fixes.iter().map(|test| format!("- {}\n", line(test))).collect();
    format!(
        "From {} Mon Sep 17 00:00:00 2001\nFrom: aprd <aprd@localhost>\nSubject: [PATCH] {}\n\
         Content-Type: text/plain; charset=UTF-8\n\nThese tests fail without this change and pass with it:\n\n{tests}---\n{}",
        line(&patch.commit),
        line(&patch.summary),
        patch.diff
    )
}
