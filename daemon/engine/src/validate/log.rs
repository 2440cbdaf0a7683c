//! The log of `--verdicts`: enough to screen each candidate again without aprd.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use aprd_api::VERSION;
use aprd_host::{Redactor, UserError};
use aprd_syntax::{FileEdit, TextEdit};
use serde_json::json;

use super::judge::ScreeningJob;
use super::validator::Proposal;
use super::verdict::Verdict;

pub(crate) struct VerdictLog<'a> {
    pub path: &'a Path,
    pub redactor: &'a Redactor,
}

impl VerdictLog<'_> {
    /// Each proposal comes with the tests that it had to pass, and its verdict.
    pub(super) fn append(&self, screened: &[(&Proposal, &ScreeningJob, &Verdict)]) -> Result<()> {
        let lines: String =
            screened.iter().map(|(proposal, job, verdict)| self.line(proposal, job, verdict)).collect();
        let written = File::options()
            .append(true)
            .open(self.path)
            .and_then(|mut file| file.write_all(lines.as_bytes()));
        written.map_err(|error| {
            UserError::usage(
                format!("Cannot write to {}: {error}.", self.path.display()),
                "Give --verdicts another file.",
            )
            .into()
        })
    }

    fn line(&self, proposal: &Proposal, job: &ScreeningJob, verdict: &Verdict) -> String {
        let ([first, others @ ..], [location, ..]) = (&proposal.patch.edits[..], &proposal.locations[..])
        else {
            return String::new();
        };
        let text_edit =
            |edit: &TextEdit| json!({"start": edit.range.start, "end": edit.range.end, "text": edit.text});
        let edits = |edit: &FileEdit| edit.edits.iter().map(text_edit).collect::<Vec<_>>();
        let elsewhere: Vec<_> =
            others.iter().map(|other| json!({"file": other.file.path, "splices": edits(other)})).collect();
        let counted = job
            .failing
            .iter()
            .chain(&job.passing)
            .filter(|test| test.passes_in_isolation.get() != Some(&false));
        let mut tests: Vec<String> = counted.map(|test| test.baseline.name.id.clone()).collect();
        for test in &mut tests {
            self.redactor.text(test);
        }
        let record = json!({
            "version": VERSION,
            "file": location.file.path,
            "line": location.line,
            "static_state": job.new_class_loader,
            "splices": edits(first),
            "elsewhere": elsewhere,
            "tests": tests,
            "passed": verdict.passes(),
        });
        format!("{record}\n")
    }
}
