//! `aprd check`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use aprd_api::{CheckRequest, CheckVerdict, JobProgress};
use aprd_client::{lost, resident_daemon};
use aprd_host::{Folders, UserError, error_of, own_environment};

use crate::arguments::{Format, ProjectFolder};
use crate::exit::Exit;
use crate::{render, terminal};

pub fn check(
    folders: &Folders,
    place: &ProjectFolder,
    patch: Option<&Path>,
    tests: Vec<String>,
    evidence: bool,
    format: Format,
) -> Result<Exit> {
    let (_, project) = place.project()?;
    let request = CheckRequest {
        invocation: project.invocation(own_environment())?,
        tests,
        patch: patch.map(read_diff).transpose()?,
        evidence,
    };
    // Warm JVMs are the point of a check, and only a daemon keeps them.
    let daemon =
        resident_daemon(folders, |pid| terminal::remark(format!("Waiting for `aprd repair` (pid {pid}).")))?;
    for step in daemon.check(&request)? {
        match step? {
            JobProgress::Remark(text) => terminal::remark(text),
            JobProgress::Checked(report) => {
                if format.json {
                    terminal::print_json(&report);
                } else {
                    render::check(&report).print();
                }
                return Ok(if report.verdict == CheckVerdict::Passed {
                    Exit::Success
                } else {
                    Exit::Failure
                });
            }
            JobProgress::Error(report) => return Err(error_of(report)),
            JobProgress::Queued { .. } | JobProgress::Update(_) | JobProgress::Finished(_) => {}
        }
    }
    Err(lost("it ended in the middle of the check").into())
}

fn read_diff(path: &Path) -> Result<Vec<u8>> {
    let mut diff = Vec::new();
    let read = if path == "-" {
        io::stdin().read_to_end(&mut diff)
    } else {
        File::open(path).and_then(|mut file| file.read_to_end(&mut diff))
    };
    read.map_err(|error| {
        UserError::usage(
            format!("Cannot read {}: {error}.", path.display()),
            "Give --patch a file that holds a unified diff.",
        )
    })?;
    Ok(diff)
}
