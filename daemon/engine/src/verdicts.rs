//! The log of `--verdicts`: enough to screen each candidate again without aprd.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::VERSION;
use aprd_host::{Redactor, UserError};
use aprd_syntax::{FileEdit, TextEdit};
use serde_json::json;

use crate::generator::Place;
use crate::screen::Entrant;
use crate::suite::Test;

/// Each candidate comes with the tests that it had to pass, and whether it did.
pub(crate) fn append<'a>(
    path: &Path,
    redactor: &Redactor,
    failing: &[Arc<Test>],
    candidates: impl Iterator<Item = (&'a Place, Vec<FileEdit>, &'a Entrant<'a>, bool)>,
) -> Result<()> {
    let redacted_id = |test: &Arc<Test>| {
        let mut id = test.baseline.name.id.clone();
        redactor.text(&mut id);
        id
    };
    let mut lines = String::new();
    for (place, file_edits, entrant, passed) in candidates {
        let edit =
            |edit: &TextEdit| json!({"start": edit.range.start, "end": edit.range.end, "text": edit.text});
        let edits = |file_edit: &FileEdit| file_edit.edits.iter().map(edit).collect::<Vec<_>>();
        let elsewhere =
            file_edits[1..].iter().map(|other| json!({"file": other.file.path, "splices": edits(other)}));
        let counted = failing.iter().chain(&entrant.passing).filter(|test| test.sound.get() != Some(&false));
        let record = json!({
            "version": VERSION,
            "file": place.file.path,
            "line": place.line,
            "static_state": entrant.fresh,
            "splices": edits(&file_edits[0]),
            "elsewhere": elsewhere.collect::<Vec<_>>(),
            "tests": counted.map(redacted_id).collect::<Vec<_>>(),
            "passed": passed,
        });
        lines += &format!("{record}\n");
    }
    let written =
        File::options().append(true).open(path).and_then(|mut file| file.write_all(lines.as_bytes()));
    written.map_err(|error| {
        UserError::usage(
            format!("Cannot write to {}: {error}.", path.display()),
            "Give --verdicts another file.",
        )
        .into()
    })
}
