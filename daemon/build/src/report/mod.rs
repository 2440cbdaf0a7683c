//! Reads JUnit XML reports as a stream, so that memory does not grow with captured output.

mod clip;
mod decode;
mod entities;
mod merge;
mod parse;

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use aprd_api::TestResult;
use aprd_host::UserError;

use parse::ReadError;

pub const MAX_FILE_BYTES: u64 = 4 << 30;
pub const MAX_DEPTH: usize = 64;
pub const MAX_CASES_PER_FILE: usize = 1_000_000;
/// Longer messages are cut.
pub const MAX_MESSAGE_CHARS: usize = 2000;

/// The tests in `files`, in order. A file that is named twice counts once.
pub fn read_files(files: &[PathBuf]) -> Result<Vec<TestResult>> {
    let mut seen = std::collections::HashSet::new();
    let mut results = Vec::new();
    for file in files.iter().filter(|file| seen.insert(file.canonicalize().unwrap_or(file.to_path_buf()))) {
        results.extend(read_file(file).map_err(|fault| explain(file, fault))?);
    }
    Ok(results)
}

/// The tests in the reports that lie directly in `dirs`. A missing folder has none.
pub fn read_dirs(dirs: &[PathBuf]) -> Result<Vec<TestResult>> {
    read_found(&files_in(dirs))
}

/// Like `read_files`, but passes over XML files of other kinds.
pub(crate) fn read_found(files: &[PathBuf]) -> Result<Vec<TestResult>> {
    let mut results = Vec::new();
    for file in files {
        match read_file(file) {
            Err(ReadError::NotAReport) => {}
            read => results.extend(read.map_err(|fault| explain(file, fault))?),
        }
    }
    Ok(results)
}

/// The files that `read_dirs` reads. Where there are `TEST-*.xml` files, the others only sum them up.
pub fn files_in(dirs: &[PathBuf]) -> Vec<PathBuf> {
    let per_class =
        |file: &PathBuf| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"TEST-"));
    let mut all = Vec::new();
    for dir in dirs {
        let entries = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = entries
            .filter(|file| file.extension().is_some_and(|ending| ending == "xml") && file.is_file())
            .collect();
        if files.iter().any(per_class) {
            files.retain(per_class);
        }
        all.extend(files);
    }
    all.sort();
    all.dedup();
    all
}

fn read_file(file: &Path) -> Result<Vec<TestResult>, ReadError> {
    let source = File::open(file).map_err(ReadError::Unreadable)?;
    if source.metadata().map_err(ReadError::Unreadable)?.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge(format!("is larger than {} GiB", MAX_FILE_BYTES >> 30)));
    }
    read(source)
}

fn read(source: impl Read) -> Result<Vec<TestResult>, ReadError> {
    let text = decode::utf8(source).map_err(ReadError::Unreadable)?;
    parse::read(BufReader::new(clip::Clipped::new(text))).map(merge::into_results)
}

fn explain(file: &Path, fault: ReadError) -> anyhow::Error {
    let file = file.display();
    let name_a_report = "Name a JUnit XML file, such as build/test-results/test/TEST-*.xml or \
                         target/surefire-reports/TEST-*.xml.";
    let run_again = "Wait for the tests to finish, or run them again.";
    match fault {
        ReadError::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => {
            UserError::usage(format!("{file} does not exist."), name_a_report)
        }
        ReadError::Unreadable(error) => {
            UserError::usage(format!("Cannot read {file}: {error}."), name_a_report)
        }
        ReadError::NotAReport => {
            UserError::usage(format!("{file} is not a JUnit XML report."), name_a_report)
        }
        ReadError::CutOff => {
            UserError::usage(format!("{file} is incomplete: it is cut off before its end."), run_again)
        }
        ReadError::Malformed(why) => {
            UserError::usage(format!("{file} is not well-formed XML: {why}."), run_again)
        }
        ReadError::TooLarge(what) => UserError::usage(
            format!("{file} {what}, which is past aprd's limit."),
            "Write one report for each class.",
        ),
    }
    .into()
}
