//! The scheduler: shares the time among the groups of failing tests and their generators.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Options, Stage};

use crate::candidate::Candidate;
use crate::deadline::Deadline;
use crate::generate::{Generator, Share, Step, Turn};
use crate::localize::{Change, FailureGroup};
use crate::progress::Progress;
use crate::rank::{Best, CandidateId, Outlet, Refutation, Shortlist, Strength, appraise, joined};
use crate::suite::Test;
use crate::validate::{Validator, Verdict};

/// For this share of a group's time, a doubtful patch does not slow the search down.
const DOUBT_SHARE: f32 = 0.4;
/// After this share with no patch, its tests are taken one at a time.
const TOGETHER_SHARE: f32 = 0.65;
const MAX_SUBGROUPS: usize = 3;
/// Beside a strong patch, a generator that has had this long gets no further turn.
const TIME_FOR_RIVALS: Duration = Duration::from_secs(3);
/// A leader this probable ends the search once the real build has passed it. Below, later rivals often bring it down.
const PROBABLY_RIGHT: f64 = 0.75;
/// How long to rest when every generator that is left is waiting.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What the scheduler needs from the stages around it.
pub(crate) trait Surroundings<'a> {
    /// A subgroup is searched whole, whatever the shard.
    fn generators(&self, group: &Arc<FailureGroup>, is_subgroup: bool) -> Vec<Share<'a>>;

    fn subgroup(&self, test: &Arc<Test>) -> Result<FailureGroup>;

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn rest(&self, time: Duration) -> Result<()>;
}

struct ScheduledGenerator<'a> {
    generator: Box<dyn Generator + 'a>,
    share: f32,
    spent: Duration,
    state: GeneratorState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum GeneratorState {
    Ready,
    /// It is asked again after another has had a turn, or once the search is over.
    Waiting,
    Done,
}

struct ScheduledGroup<'a> {
    group: Arc<FailureGroup>,
    is_subgroup: bool,
    generators: Vec<ScheduledGenerator<'a>>,
    strong_since: Option<Instant>,
}

pub(crate) struct Scheduler<'a> {
    /// Subgroups come last.
    groups: Vec<ScheduledGroup<'a>>,
    shortlist: Shortlist,
    surroundings: &'a dyn Surroundings<'a>,
    validator: &'a mut dyn Validator,
    change: &'a Change,
    progress: &'a Progress<'a>,
    stops_at_first: bool,
    /// The user has not asked for alternatives to be confirmed.
    wants_one: bool,
    time_left: Duration,
    /// How long the user's build of all the tests took, if that is known.
    build_time: Option<Duration>,
    ran_out_of_time: bool,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        surroundings: &'a dyn Surroundings<'a>,
        validator: &'a mut dyn Validator,
        change: &'a Change,
        options: &Options,
        time_left: Duration,
        progress: &'a Progress<'a>,
    ) -> Self {
        let shortlist = Shortlist::new(options);
        Self {
            groups: Vec::new(),
            shortlist,
            surroundings,
            validator,
            change,
            progress,
            stops_at_first: options.first,
            wants_one: options.confirm == 1,
            time_left,
            build_time: None,
            ran_out_of_time: false,
        }
    }

    pub fn with_build_time(self, build_time: Option<Duration>) -> Self {
        Self { build_time, ..self }
    }

    pub fn add_group(&mut self, group: Arc<FailureGroup>) {
        self.schedule(group, false);
    }

    pub fn has_site(&self) -> bool {
        self.groups.iter().flat_map(|group| &group.generators).any(|scheduled| scheduled.generator.has_site())
    }

    /// Gives each group an equal share of the time that is left. It can be called again after a rejection.
    pub fn search(&mut self, outlet: &mut dyn Outlet) -> Result<()> {
        let count = self.groups.iter().filter(|group| !group.is_subgroup).count();
        for group in 0..count {
            let (started, share) = (self.surroundings.now(), self.time_left / (count - group) as u32);
            if group == 0 || !self.has_patch(group) {
                for scheduled in &mut self.groups[group].generators {
                    scheduled.state = GeneratorState::Ready;
                }
                self.groups[group].strong_since = None;
                let doubt_ends = started + share.mul_f32(DOUBT_SHARE);
                self.run_until(group, doubt_ends, started + share.mul_f32(TOGETHER_SHARE), outlet)?;
                if self.shortlist.best(group).is_none_or(|best| best.strength() == Strength::Feeble)
                    && self.groups.len() == count
                {
                    self.search_subgroups(group, started + share, outlet)?;
                }
                self.run_until(group, doubt_ends, started + share, outlet)?;
                self.ran_out_of_time |= self.surroundings.now() >= started + share;
            }
            self.time_left = self.time_left.saturating_sub(self.surroundings.now() - started);
        }
        match self.shortlist.clones_joined() {
            Some((group, joined)) => self.offer(group, vec![joined], outlet),
            None => Ok(()),
        }
    }

    /// Sees the exchanges with other processes through, however long they take, unless a patch leaves no need.
    /// Returns whether there were any.
    pub fn await_unfinished(&mut self, outlet: &mut dyn Outlet) -> Result<bool> {
        let mut were_any = false;
        loop {
            let mut unfinished = Vec::new();
            for (group, ScheduledGroup { generators, .. }) in self.groups.iter().enumerate() {
                let is_settled = |best: Best| {
                    best.strength() == Strength::Strong || self.stops_at_first && best.is_offered
                };
                if !self.shortlist.best(group).is_some_and(is_settled) {
                    let own =
                        (0..generators.len()).filter(|index| generators[*index].generator.is_unfinished());
                    unfinished.extend(own.map(|index| (group, index)));
                }
            }
            if unfinished.is_empty() {
                return Ok(were_any);
            }
            were_any = true;
            self.progress.stage(Stage::Generate);
            for (group, generator) in unfinished {
                let turn = Turn { best: self.shortlist.best(group), deadline: Deadline::NONE };
                self.take_turn(group, generator, turn, outlet)?;
            }
            self.surroundings.rest(POLL_INTERVAL)?;
        }
    }

    pub fn shortlist(&self) -> &Shortlist {
        &self.shortlist
    }

    /// Whether a group's time ended while a generator still had work to do.
    pub fn ran_out_of_time(&self) -> bool {
        self.ran_out_of_time
    }

    pub fn confirm(&mut self, id: CandidateId) {
        self.shortlist.confirm(id);
    }

    /// The real build has turned a patch down. With `has_new_tests`, screening now runs what it broke.
    pub fn reject(
        &mut self,
        id: CandidateId,
        verdict: Verdict,
        has_new_tests: bool,
        outlet: &mut dyn Outlet,
    ) -> Result<()> {
        let refutation = self.shortlist.reject(id, verdict);
        self.tell(&refutation, has_new_tests);
        if has_new_tests {
            self.shortlist.mark_stale();
        }
        self.offer(refutation.group, Vec::new(), outlet)
    }

    fn has_patch(&self, group: usize) -> bool {
        self.shortlist.best(group).is_some_and(|best| best.is_offered)
    }

    fn schedule(&mut self, group: Arc<FailureGroup>, is_subgroup: bool) -> usize {
        let scheduled = |(generator, share)| ScheduledGenerator {
            generator,
            share,
            spent: Duration::ZERO,
            state: GeneratorState::Ready,
        };
        let generators =
            self.surroundings.generators(&group, is_subgroup).into_iter().map(scheduled).collect();
        self.shortlist.add_group(&group.failing, is_subgroup);
        self.groups.push(ScheduledGroup { group, is_subgroup, generators, strong_since: None });
        self.groups.len() - 1
    }

    /// Two faults may lie behind tests that run the same code. An edit for one test alone is
    /// easily wrong, so only edits that fix them all together are offered.
    fn search_subgroups(&mut self, whole: usize, end: Instant, outlet: &mut dyn Outlet) -> Result<()> {
        let (mut left, mut parts) = (self.groups[whole].group.failing.clone(), Vec::new());
        if left.iter().all(|test| test.label == left[0].label) {
            return Ok(());
        }
        while !left.is_empty() && parts.len() < MAX_SUBGROUPS {
            let subgroup = self.schedule(Arc::new(self.surroundings.subgroup(&left[0])?), true);
            let now = self.surroundings.now();
            self.run_until(
                subgroup,
                now,
                now + end.saturating_duration_since(now) / left.len().min(2) as u32,
                outlet,
            )?;
            let Some((candidate, fixed)) = self.shortlist.best_candidate(subgroup) else { return Ok(()) };
            left.retain(|test| !fixed.contains(&test.label));
            parts.push(candidate.clone());
        }
        let joined = if left.is_empty() { joined(&parts) } else { None };
        self.offer(whole, joined.into_iter().collect(), outlet)
    }

    fn run_until(
        &mut self,
        group: usize,
        doubt_ends: Instant,
        end: Instant,
        outlet: &mut dyn Outlet,
    ) -> Result<()> {
        let wants_any = self.groups[group].is_subgroup;
        while self.surroundings.now() < end {
            let is_doubting = self.surroundings.now() < doubt_ends;
            let best = self.shortlist.best(group).filter(|best| match best.strength() {
                _ if self.stops_at_first && best.is_offered && !is_doubting => true,
                Strength::Feeble => wants_any && !is_doubting,
                Strength::Doubtful => !is_doubting,
                Strength::Fair | Strength::Strong => true,
            });
            if wants_any && best.is_some() || self.stops_at_first && best.is_some_and(|best| best.is_offered)
            {
                break;
            }
            let is_strong = best.is_some_and(|best| best.strength() == Strength::Strong);
            let passed = outlet.passed_the_build()?;
            // Its rivals have had the time of a build.
            let is_probable = best.is_some_and(|best| best.probability >= PROBABLY_RIGHT);
            if is_probable
                && self.wants_one
                && passed.into_iter().any(|id| self.shortlist.is_leader(id, group))
            {
                break;
            }
            // That build is slower beside the search, so it gets the cores once it would have ended alone.
            let (now, strong_since) = (self.surroundings.now(), &mut self.groups[group].strong_since);
            *strong_since = strong_since.or(Some(now)).filter(|_| is_strong && self.wants_one);
            if strong_since.zip(self.build_time).is_some_and(|(since, time)| now - since >= time) {
                break;
            }
            let generators = &self.groups[group].generators;
            let is_due = |index: &usize| {
                generators[*index].state == GeneratorState::Ready
                    && !(is_strong && generators[*index].spent > TIME_FOR_RIVALS)
            };
            let due = (0..generators.len())
                .filter(is_due)
                .min_by_key(|index| generators[*index].spent.div_f32(generators[*index].share));
            let Some(generator) = due else { break };
            self.take_turn(group, generator, Turn { best, deadline: Deadline::at(end) }, outlet)?;
        }
        Ok(())
    }

    fn take_turn(
        &mut self,
        index: usize,
        generator: usize,
        turn: Turn,
        outlet: &mut dyn Outlet,
    ) -> Result<()> {
        let ScheduledGroup { group, generators, .. } = &mut self.groups[index];
        let (scheduled, started) = (&mut generators[generator], self.surroundings.now());
        let (mut step, mut deadline) = (scheduled.generator.propose(turn)?, turn.deadline);
        while let Step::Propose(proposals) = &step {
            self.progress.stage(Stage::Screen);
            let verdicts = self.validator.check(proposals, &group.failing, deadline)?;
            step = scheduled.generator.feedback(&verdicts, turn)?;
            // What follows from a verdict is the best of the turn's work, so it is finished.
            deadline = Deadline::NONE;
        }
        let took = self.surroundings.now() - started;
        scheduled.spent += took;
        tracing::debug!(group = index, generator, ?took, "turn");
        if !matches!(step, Step::Waiting) {
            self.progress.search_advanced();
        }
        match step {
            Step::Waiting => scheduled.state = GeneratorState::Waiting,
            Step::Done => scheduled.state = GeneratorState::Done,
            Step::Offer(candidates) => {
                let appraised: Vec<Candidate> = candidates
                    .into_iter()
                    .filter_map(|candidate| appraise(candidate, group, self.change))
                    .collect();
                self.wake(index);
                if !appraised.is_empty() {
                    self.offer(index, appraised, outlet)?;
                }
            }
            Step::Propose(_) => unreachable!("the loop has validated them"),
        }
        Ok(())
    }

    fn wake(&mut self, group: usize) {
        for scheduled in
            self.groups[group].generators.iter_mut().filter(|it| it.state == GeneratorState::Waiting)
        {
            scheduled.state = GeneratorState::Ready;
        }
    }

    /// Puts candidates on the shortlist as they are.
    pub fn offer(&mut self, group: usize, candidates: Vec<Candidate>, outlet: &mut dyn Outlet) -> Result<()> {
        self.progress.stage(Stage::Screen);
        self.shortlist.add(group, candidates);
        for refutation in self.shortlist.settle(self.validator, outlet)? {
            self.tell(&refutation, false);
        }
        let leader = || self.shortlist.best_candidate(group).map(|(candidate, _)| &candidate.summary);
        tracing::debug!(group, best = ?self.shortlist.best(group), leader = leader(), "ranked");
        Ok(())
    }

    fn tell(&mut self, refutation: &Refutation, has_new_tests: bool) {
        tracing::debug!(summary = refutation.candidate.summary, verdict = %refutation.verdict, "refuted");
        for scheduled in &mut self.groups[refutation.group].generators {
            scheduled.generator.refuted(refutation, has_new_tests);
        }
    }
}
