//! What a validator is asked.

use std::sync::Arc;

use anyhow::Result;

use super::affected::AffectedTests;
use super::verdict::Verdict;
use crate::deadline::Deadline;
use crate::patch::{Patch, SuspiciousLine};
use crate::suite::Test;
use crate::workspace::Variant;

pub(crate) trait Validator {
    /// One verdict for each proposal. Each has to pass `failing`, and its own selection of other tests.
    /// The best should come first, since those that are left at the deadline are not run.
    fn check(
        &mut self,
        proposals: &[Proposal],
        failing: &[Arc<Test>],
        deadline: Deadline,
    ) -> Result<Vec<Verdict>>;

    fn check_one(
        &mut self,
        proposal: Proposal,
        failing: &[Arc<Test>],
        deadline: Deadline,
    ) -> Result<Verdict> {
        Ok(self.check(&[proposal], failing, deadline)?.remove(0))
    }
}

#[derive(Clone)]
pub(crate) struct Proposal {
    pub patch: Patch,
    pub tests: Selection,
    /// The lines that it is for. If there are none, the validator works them out from the patch.
    pub locations: Vec<SuspiciousLine>,
    /// The same edit of one file, in a form that can go behind the switch with hundreds of others.
    pub variants: Option<Vec<Variant>>,
}

/// The tests that a patch has to pass besides the failing ones.
#[derive(Clone)]
pub(crate) enum Selection {
    /// No others.
    Failing,
    These(Vec<Arc<Test>>),
    /// The quickest of those that reach it.
    Quick,
    /// Those that are known to reach it, run on its own text as their framework would. The other failing tests
    /// are tried too, and its behaviour is observed.
    Covering {
        counts_diverging: bool,
    },
    /// All that reach it, measured or not, as far as the validator's allowance goes.
    Reaching,
    /// Every test class that it can affect, whether or not that has been measured.
    Affected(Box<AffectedTests>),
}

impl Proposal {
    pub fn of(patch: Patch, tests: Selection) -> Self {
        Self { patch, tests, locations: Vec::new(), variants: None }
    }
}
