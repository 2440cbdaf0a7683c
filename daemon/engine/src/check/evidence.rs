//! What an edit that passes its tests does beyond them, compared with the code of the last build.

use std::time::Duration;

use anyhow::Result;
use aprd_api::{CheckEvidence, Options, Repair, TestOutcome};
use aprd_host::Redactor;
use aprd_syntax::FileEdit;

use crate::localize::{Change, FailureInfo};
use crate::observe::BehaviourJudge;
use crate::patch::{Patch, SuspiciousLine};
use crate::progress::Progress;
use crate::rank::warnings_about;
use crate::reproduce::Reproducer;
use crate::suite::Suite;
use crate::validate::WorkerValidator;
use crate::workspace::Workspace;

/// For finding the tests that reach the edit.
const MEASURING_ALLOWANCE: Duration = Duration::from_secs(4);

pub(super) struct Comparison<'a> {
    pub workspace: &'a Workspace,
    pub suite: &'a Suite,
    pub options: &'a Options,
    pub redactor: &'a Redactor,
    /// The last commit on which the tests that failed in the build passed.
    pub last_green: Option<&'a str>,
}

impl Comparison<'_> {
    /// The inputs come from the tests as they were built, so edits of tests play no part.
    pub fn add_evidence(&self, patch: &Patch, evidence: &mut CheckEvidence) -> Result<()> {
        let Self { workspace, suite, options, redactor, last_green } = *self;
        let Workspace { sources, index, description, .. } = workspace;
        let mut code = patch.clone();
        code.edits.retain(|edit| !sources.is_test_path(&edit.file.path));
        code.created.retain(|file| !sources.is_test_path(&file.path));
        code.deleted.retain(|file| !sources.is_test_path(&file.path));
        for edit in &mut code.edits {
            *edit = FileEdit::to(&edit.file, &edit.text());
        }
        if code.edits.is_empty() {
            return Ok(());
        }

        let progress = Progress::new(Repair::default(), &|_, _| {});
        let mut failed = description.task().results.clone();
        failed.retain(|result| result.outcome == TestOutcome::Failed);
        let reproducer = Reproducer { workspace, suite, options, redactor, progress: &progress };
        let failing = reproducer.reproduce(&failed)?.failing;
        let mut undone = Patch::default();
        if !failing.is_empty() {
            let failure = FailureInfo::of(&failing, sources, index, redactor)?;
            evidence.warnings.extend(code.edits.iter().flat_map(|edit| warnings_about(edit, &failure)));
            undone = Change::of(description, None, last_green, sources)?.undone();
        }

        let first_line = |edit: &FileEdit| {
            SuspiciousLine::unmeasured(edit.file.clone(), edit.file.line_of(edit.lines().start), 1.0)
        };
        let lines: Vec<SuspiciousLine> = code.edits.iter().map(first_line).collect();
        let judge =
            BehaviourJudge::new(workspace, redactor, &lines.iter().collect::<Vec<_>>(), undone, &failing);
        let mut validator =
            WorkerValidator::new(workspace, suite, &failing).reporting_to(&progress, None).observing(judge);
        if let Some(behaviour) = validator.observe(code, MEASURING_ALLOWANCE)? {
            evidence.inputs_tried += behaviour.inputs;
            evidence.examples.extend(behaviour.examples);
            evidence.is_damaging |= behaviour.is_damaging;
            evidence.damage.extend(behaviour.damage);
        }
        Ok(())
    }
}
