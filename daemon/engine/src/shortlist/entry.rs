//! One candidate on the shortlist, and the check of its own text that it needs for a branch.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::GeneratorName;

use crate::diagnose::Cluster;
use crate::generator::Candidate;
use crate::lab::Lab;
use crate::rank::Courses;
use crate::screen;
use crate::suite::{Suite, Test};

pub(super) struct Entry {
    pub candidate: Candidate,
    pub meaning: String,
    /// Those that have come up with it.
    pub generators: Vec<GeneratorName>,
    /// Its score, less what it owes to better candidates of its family.
    pub rank: f64,
    /// The failing tests that it was found for.
    pub cluster: usize,
    pub is_piece: bool,
    /// It has paid for being no better than a deletion.
    pub may_only_disable: bool,
    pub state: State,
}

pub(super) enum State {
    Unchecked,
    Rejected,
    /// Its exact text passed these failing tests and every covering test known at the time.
    Screened {
        fixes: Vec<String>,
        reached: usize,
        patch_id: Option<String>,
    },
}

impl Entry {
    pub fn patch_id(&self) -> Option<&str> {
        match &self.state {
            State::Screened { patch_id, .. } => patch_id.as_deref(),
            _ => None,
        }
    }

    pub fn is_stale(&self, suite: &Suite) -> bool {
        match self.state {
            State::Unchecked => true,
            State::Rejected => false,
            State::Screened { reached, .. } => reached < self.candidate.covering(suite).len(),
        }
    }

    /// Runs the text that will be committed, with classes of its own.
    pub fn check(
        &mut self,
        clusters: &[Cluster],
        suite: &Suite,
        courses: &mut Courses,
        lab: &mut Lab,
    ) -> Result<()> {
        let patch_id = self.patch_id().map(str::to_owned);
        self.state = State::Rejected;
        let Some(patched) = lab.compile_revised(&self.candidate.file_edits)? else { return Ok(()) };
        let (own, covering) = (&clusters[self.cluster].failing, self.candidate.covering(suite));
        let shares: Vec<&[Arc<Test>]> = match covering.len().div_ceil(lab.workers()) {
            0..20 => vec![&covering],
            size => covering.chunks(size).collect(),
        };
        let verdicts =
            lab.crew().each(&shares, |seat, share| screen::passes(seat, &patched, true, own, share))?;
        if verdicts.iter().any(|verdict| *verdict != Some(true)) {
            return Ok(());
        }
        let is_other = |test: &&Arc<Test>| {
            self.candidate.places.iter().any(|place| test.count(place.slot) > 0)
                && !own.iter().any(|own| Arc::ptr_eq(own, test))
        };
        let wholes = clusters.iter().filter(|cluster| !cluster.is_piece);
        let others: Vec<_> = wholes.flat_map(|cluster| &cluster.failing).filter(is_other).collect();
        let verdicts = lab.crew().each(&others, |seat, test| {
            screen::passes(seat, &patched, true, std::slice::from_ref(test), &[])
        })?;
        let mended = others.into_iter().zip(verdicts).filter(|(_, verdict)| *verdict == Some(true));
        let mut fixes: Vec<_> =
            own.iter().chain(mended.map(|(test, _)| test)).map(|test| test.label.clone()).collect();
        fixes.sort();
        fixes.dedup();
        courses.weigh(&mut self.candidate, &patched, &covering, lab)?;
        self.state = State::Screened { fixes, reached: self.candidate.covering(suite).len(), patch_id };
        Ok(())
    }
}
