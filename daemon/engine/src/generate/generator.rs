//! What the search asks of a source of patches. A generator only proposes: the validator runs the tests.

use std::sync::Mutex;

use anyhow::Result;
use aprd_host::Cancel;
use aprd_models::LanguageModel;

use crate::candidate::Candidate;
use crate::deadline::Deadline;
use crate::localize::Change;
use crate::progress::Progress;
use crate::rank::{Best, Refutation};
use crate::validate::{Proposal, Verdict};
use crate::workspace::{Compiler, Sources};

/// One generator's search for one group of failing tests. It can stop after any turn and go on later.
///
/// A turn starts with `propose`, and goes on with `feedback` for as long as the generator proposes more.
pub(crate) trait Generator {
    /// False if the failing tests reach nothing that it could edit.
    fn has_site(&self) -> bool;

    fn propose(&mut self, turn: Turn) -> Result<Step>;

    /// Hears the verdict on each of its last proposals.
    fn feedback(&mut self, _verdicts: &[Verdict], _turn: Turn) -> Result<Step> {
        Ok(Step::Offer(Vec::new()))
    }

    /// Hears that a candidate of any generator has failed its fuller check, or the real build.
    /// With `has_new_tests`, screening runs the tests that it broke from now on.
    fn refuted(&mut self, _refutation: &Refutation, _has_new_tests: bool) {}

    /// It is in the middle of an exchange with another process, which is worth seeing through after the search's time.
    fn is_unfinished(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// The best patch so far that counts, whichever generator found it.
    pub best: Option<Best>,
    pub deadline: Deadline,
}

pub(crate) enum Step {
    /// Patches to validate, best first.
    Propose(Vec<Proposal>),
    /// Ends the turn with candidates for the shortlist, if there are any.
    Offer(Vec<Candidate>),
    /// Ends the turn because an answer from elsewhere is outstanding. The others go on meanwhile.
    Waiting,
    /// Nothing is left that is worth doing.
    Done,
}

/// What every generator may consult.
#[derive(Clone, Copy)]
pub(crate) struct Tools<'a> {
    pub compiler: &'a Compiler,
    pub sources: &'a Sources,
    pub change: &'a Change,
    /// `None` in a search without the model.
    pub model: Option<&'a Mutex<Box<dyn LanguageModel>>>,
    pub progress: &'a Progress<'a>,
    pub cancel: &'a Cancel,
}
