//! Has the real build run the leading patch while the search goes on.
//!
//! The verdict is kept until the search has ended, so that nobody is told of a patch that a rival may still displace.

use std::thread::{Scope, ScopedJoinHandle};

use anyhow::Result;
use aprd_api::{Options, Stage};
use aprd_host::{Cancel, Cancelled, join};

use super::{Confirmer, Publisher};
use crate::rank::{CandidateId, Offer, Outlet};

/// Of a mass failure, a patch's own tests are far fewer than all.
const MOST_TARGETS_BUILT_AHEAD: usize = 20;

type Lent<'scope, 'a> = &'scope mut Confirmer<'a>;

pub(crate) struct EarlyBuilds<'scope, 'env, 'a> {
    scope: &'scope Scope<'scope, 'env>,
    publisher: &'scope mut Publisher<'a>,
    options: &'scope Options,
    cancel: Cancel,
    /// `None` while a build has it.
    confirmer: Option<Lent<'scope, 'a>>,
    running: Option<ScopedJoinHandle<'scope, (Lent<'scope, 'a>, Result<()>)>>,
    /// The commit of the patch that was last given to the build.
    latest: Option<String>,
    passed: Vec<String>,
}

impl<'scope, 'env, 'a: 'scope> EarlyBuilds<'scope, 'env, 'a> {
    /// It starts with the unpatched code, which any confirmation needs and which makes the next build incremental.
    pub fn start(
        scope: &'scope Scope<'scope, 'env>,
        publisher: &'scope mut Publisher<'a>,
        confirmer: Lent<'scope, 'a>,
        options: &'scope Options,
        cancel: &Cancel,
    ) -> Self {
        let (mut targets, (latest, passed)) = (publisher.targets(), Default::default());
        targets.truncate(MOST_TARGETS_BUILT_AHEAD);
        let cancel = cancel.part();
        let mut builds =
            Self { scope, publisher, options, cancel, confirmer: None, running: None, latest, passed };
        builds.run(confirmer, move |confirmer, cancel| confirmer.fail_unpatched(&targets, cancel).map(drop));
        builds
    }

    /// Waits for the build that is running, or stops it if it is of no more use.
    pub fn finish(mut self) -> Result<()> {
        let Some(running) = self.running.take() else { return Ok(()) };
        let due = self.publisher.due_for_confirmation(self.options);
        let is_useless = due.is_none_or(|due| self.latest.as_ref().is_some_and(|built| *built != due.commit));
        if is_useless {
            self.cancel.cancel();
        } else {
            self.publisher.progress.stage(Stage::Confirm);
        }
        match join(running) {
            (confirmer, Err(error)) if is_useless && error.is::<Cancelled>() => {
                confirmer.abandon_worktree();
                Ok(())
            }
            (_, result) => result,
        }
    }

    fn advance(&mut self) -> Result<()> {
        if let Some(ended) = self.running.take_if(|running| running.is_finished()) {
            let (confirmer, result) = join(ended);
            result?;
            self.passed = confirmer.passed_early();
            self.confirmer = Some(confirmer);
        }
        if let Some(patch) = self.publisher.due_for_confirmation(self.options)
            && let Some(confirmer) = self.confirmer.take_if(|confirmer| !confirmer.has_early_verdict(&patch))
        {
            self.latest = Some(patch.commit.clone());
            self.run(confirmer, move |confirmer, cancel| confirmer.confirm_early(&patch, cancel));
        }
        Ok(())
    }

    fn run(
        &mut self,
        confirmer: Lent<'scope, 'a>,
        work: impl FnOnce(&mut Confirmer<'a>, &Cancel) -> Result<()> + Send + 'scope,
    ) {
        let cancel = self.cancel.clone();
        self.running = Some(self.scope.spawn(move || {
            let result = work(confirmer, &cancel);
            (confirmer, result)
        }));
    }
}

/// A search that ends in an error does not wait for a build.
impl Drop for EarlyBuilds<'_, '_, '_> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl<'scope, 'a: 'scope> Outlet for EarlyBuilds<'scope, '_, 'a> {
    fn show_only(&mut self, offers: &[Offer<'_>]) -> Result<()> {
        self.publisher.show_only(offers)?;
        self.advance()
    }

    fn passed_the_build(&mut self) -> Result<Vec<CandidateId>> {
        self.advance()?;
        let passed = self.publisher.patches().iter().filter(|patch| self.passed.contains(&patch.commit));
        Ok(passed.map(|patch| self.publisher.origin(patch).0).collect())
    }
}
