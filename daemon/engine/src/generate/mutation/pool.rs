//! A generator for edits that are cheap to make: it tries them by the hundred, likeliest first.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;
use aprd_api::{GeneratorName, Stage};

use super::{LineEdit, Mutation, Pairs, clones, naturalness};
use crate::candidate::Candidate;
use crate::deadline::Deadline;
use crate::generate::generator::{Generator, Step, Tools, Turn};
use crate::localize::SuspiciousStatement;
use crate::rank::location_bonus;
use crate::validate::Verdict;

const MUTATIONS_PER_STEP: usize = 300;
/// Of those, so many may need a compilation of their own.
const COMPILED_ALONE: usize = 12;
const MAX_LINES: usize = 150;
/// Once there is a patch, this many more steps go to mutations that could come near it.
const STEPS_AFTER_PATCH: usize = 2;
const MARGIN: f64 = 4.0;

type Mutate<'a> = Box<dyn FnMut(&SuspiciousStatement) -> Result<Vec<Mutation>> + 'a>;

/// Where a pool's mutations come from.
pub(crate) struct Source<'a> {
    pub name: GeneratorName,
    /// None of its mutations is likelier.
    pub best_prior: f64,
    pub lines_per_step: usize,
    pub mutate: Mutate<'a>,
}

pub(crate) struct Pool<'a> {
    tools: Tools<'a>,
    source: Source<'a>,
    /// The lines that have no mutations yet, best last.
    waiting: Vec<SuspiciousStatement>,
    /// Where clones may be.
    all: Vec<SuspiciousStatement>,
    /// Best last.
    mutations: Vec<Mutation>,
    seen: HashSet<(String, usize, LineEdit)>,
    steps_after_patch: usize,
    /// Those that await their verdicts.
    proposed: Vec<Mutation>,
    /// Where its failed edits go, and whether it tries the pairs that come of them.
    pairs: Option<(Rc<RefCell<Pairs>>, bool)>,
}

impl Mutation {
    pub fn worth(&self) -> f64 {
        self.prior + location_bonus(self.suspect().location.score)
    }
}

impl<'a> Pool<'a> {
    pub fn new(
        tools: Tools<'a>,
        source: Source<'a>,
        own: &[SuspiciousStatement],
        all: &[SuspiciousStatement],
    ) -> Self {
        let waiting = own.iter().take(MAX_LINES).rev().cloned().collect();
        let (mutations, seen, steps_after_patch, proposed) = Default::default();
        Self {
            tools,
            source,
            waiting,
            all: all.to_vec(),
            mutations,
            seen,
            steps_after_patch,
            proposed,
            pairs: None,
        }
    }

    pub fn with_pairs(self, pairs: &Rc<RefCell<Pairs>>, tries_them: bool) -> Self {
        Self { pairs: Some((Rc::clone(pairs), tries_them)), ..self }
    }

    /// Takes in further statements for as long as their best edits would make it into the next step.
    fn fill(&mut self, least: f64, deadline: Deadline) -> Result<()> {
        for _ in (0..self.source.lines_per_step).take_while(|_| !deadline.has_passed()) {
            let last_in_step =
                self.mutations.iter().rev().nth(MUTATIONS_PER_STEP).map_or(least, Mutation::worth);
            let could_enter = |suspect: &mut SuspiciousStatement| {
                self.source.best_prior + location_bonus(suspect.location.score) > last_in_step.max(least)
            };
            let Some(suspect) = self.waiting.pop_if(could_enter) else { break };
            let (mut new, path) = ((self.source.mutate)(&suspect)?, &suspect.location.file.path);
            new.sort_by(|a, b| b.prior.total_cmp(&a.prior));
            new.retain(|mutation| match &mutation.edits[..] {
                [(_, LineEdit::After(text))] => {
                    self.seen.insert((path.clone(), suspect.index + 1, LineEdit::Before(text.clone())))
                }
                [(_, edit @ LineEdit::Replace(_))] => self.seen.insert((path.clone(), 0, edit.clone())),
                [(_, edit)] => self.seen.insert((path.clone(), suspect.index, edit.clone())),
                _ => true,
            });
            self.mutations.extend(new.iter().filter_map(|mutation| clones::with_clones(mutation, &self.all)));
            self.mutations.extend(new);
            self.mutations.sort_by(|a, b| a.worth().total_cmp(&b.worth()));
        }
        Ok(())
    }
}

impl Generator for Pool<'_> {
    fn has_site(&self) -> bool {
        !self.waiting.is_empty() || !self.seen.is_empty()
    }

    fn propose(&mut self, turn: Turn) -> Result<Step> {
        self.steps_after_patch = turn.best.map_or(0, |_| self.steps_after_patch + 1);
        if self.steps_after_patch > STEPS_AFTER_PATCH {
            return Ok(Step::Done);
        }
        self.tools.progress.stage(Stage::Generate);
        let (least, waiting) = (turn.best.map_or(f64::MIN, |best| best.score - MARGIN), self.waiting.len());
        if let Some((pairs, true)) = &self.pairs {
            self.mutations.extend(pairs.borrow_mut().take_new());
            self.mutations.sort_by(|a, b| a.worth().total_cmp(&b.worth()));
        }
        self.fill(least, turn.deadline)?;
        let (mut proposals, mut put_off, mut alone) = (Vec::new(), Vec::new(), 0);
        while proposals.len() < MUTATIONS_PER_STEP
            && let Some(mutation) = self.mutations.pop_if(|mutation| mutation.worth() >= least)
        {
            let Some(proposal) = mutation.proposal() else { continue };
            alone += usize::from(proposal.variants.is_none());
            if proposal.variants.is_none() && alone > COMPILED_ALONE {
                put_off.push(mutation);
            } else {
                proposals.push(proposal);
                self.proposed.push(mutation);
            }
        }
        self.mutations.extend(put_off.into_iter().rev());
        self.tools.progress.count(|stats| stats.candidates += proposals.len() as u64);
        Ok(if proposals.is_empty() && self.waiting.len() == waiting {
            Step::Done
        } else {
            Step::Propose(proposals)
        })
    }

    fn feedback(&mut self, verdicts: &[Verdict], _: Turn) -> Result<Step> {
        let name = self.source.name;
        for (mutation, verdict) in self.proposed.iter().zip(verdicts) {
            tracing::trace!(?name, mutation.prior, summary = mutation.summary(), %verdict);
            if let Some((pairs, _)) = &self.pairs {
                pairs.borrow_mut().note(mutation, verdict);
            }
        }
        let survivors = self.proposed.drain(..).zip(verdicts).filter(|(_, verdict)| verdict.passes());
        let mut candidates: Vec<Candidate> =
            survivors.filter_map(|(mutation, _)| mutation.candidate(name)).collect();
        let ran = verdicts.iter().filter(|verdict| verdict.was_run()).count();
        tracing::debug!(
            ?name,
            proposed = verdicts.len(),
            ran,
            survivors = candidates.len(),
            waiting = self.waiting.len()
        );
        self.tools.progress.stage(Stage::Rank);
        naturalness::measure(&mut candidates, self.tools)?;
        Ok(Step::Offer(candidates))
    }
}
