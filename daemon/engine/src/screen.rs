//! Gives a compiled candidate its verdict, with as few test runs as it takes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::Result;

use crate::jvm::Status;
use crate::lab::{Crew, Seat, Selected};
use crate::suite::{Limits, Test};

/// Tests run in groups that grow by this factor: most candidates die in the first.
const GROWTH: usize = 4;
/// How long one `Patience` lasts.
const ENDLESS_MILLIS: u64 = 1500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passes,
    Fails,
    Stopped,
}

/// The milliseconds spent so far on candidates that turned out to be endless.
#[derive(Default)]
pub(crate) struct Patience(AtomicU64);

pub(crate) struct Entrant<'a> {
    pub selected: &'a Selected,
    /// Its verdict may depend on static state, so it gets new classes.
    pub fresh: bool,
    /// The passing tests that it has to pass too.
    pub passing: Vec<Arc<Test>>,
}

/// Whether each candidate, best first, passes `failing` and its own list of passing tests.
///
/// Where one candidate loops, hundreds do. So all run in haste, and those that this stops get the full
/// limits in order, until too many have run into them. The rest get `None`, as do any past the deadline.
pub(crate) fn batch(
    candidates: &[Entrant<'_>],
    failing: &[Arc<Test>],
    Patience(wasted): &Patience,
    crew: &mut Crew,
) -> Result<Vec<Option<bool>>> {
    let started = Instant::now();
    let hasty = crew.each(candidates, |seat, Entrant { selected, fresh, passing }| {
        judge(seat, selected, *fresh, Limits::Hasty, failing, passing)
    })?;
    let stopped: Vec<usize> =
        (0..hasty.len()).filter(|index| hasty[*index] == Some(Verdict::Stopped)).collect();
    let in_haste = started.elapsed();
    let patient = crew.each(&stopped, |seat, index| {
        if wasted.load(Ordering::Relaxed) > ENDLESS_MILLIS {
            return Ok(None);
        }
        let (started, Entrant { selected, fresh, passing }) = (Instant::now(), &candidates[*index]);
        let verdict = judge(seat, selected, *fresh, Limits::Full, failing, passing)?;
        if verdict == Verdict::Stopped {
            wasted.fetch_add(started.elapsed().as_millis() as u64, Ordering::Relaxed);
        }
        Ok(Some(verdict))
    })?;
    tracing::debug!(candidates = hasty.len(), ?in_haste, stopped = stopped.len(), in_all = ?started.elapsed(), "judged");
    let mut verdicts = hasty;
    stopped.iter().zip(patient).for_each(|(index, verdict)| verdicts[*index] = verdict.flatten());
    Ok(verdicts.into_iter().map(|verdict| Some(verdict? == Verdict::Passes)).collect())
}

/// Whether all of `failing` and `passing` pass with the candidate.
pub(crate) fn passes(
    seat: &mut Seat,
    candidate: &Selected,
    fresh: bool,
    failing: &[Arc<Test>],
    passing: &[Arc<Test>],
) -> Result<bool> {
    Ok(judge(seat, candidate, fresh, Limits::Full, failing, passing)? == Verdict::Passes)
}

fn judge(
    seat: &mut Seat,
    candidate: &Selected,
    mut fresh: bool,
    limits: Limits,
    failing: &[Arc<Test>],
    passing: &[Arc<Test>],
) -> Result<Verdict> {
    let mut mends_any = false;
    for (tests, were_passing) in [(failing, false), (passing, true)] {
        let mut ordered: Vec<&Test> =
            tests.iter().map(Arc::as_ref).filter(|test| test.sound.get() != Some(&false)).collect();
        ordered
            .sort_by_cached_key(|test| (Reverse(test.kills.load(Ordering::Relaxed)), test.baseline.duration));
        // A patch's own text is expected to pass, and each group would cost it a launch of its framework.
        let (mut rest, mut size) = (&ordered[..], if candidate.is_own_text() { ordered.len() } else { 1 });
        while !rest.is_empty() {
            let group;
            (group, rest) = rest.split_at(size.min(rest.len()));
            size *= GROWTH;
            let ran = seat.run(&candidate.trial(std::mem::take(&mut fresh)).running(group, limits))?;
            if ran.has_escaped {
                return Ok(Verdict::Fails);
            }
            mends_any |= group.iter().any(|test| test.passed_in(&ran));
            for test in group.iter().filter(|test| !test.passed_in(&ran)) {
                let stopped = test.was_stopped_in(&ran);
                if stopped && limits == Limits::Hasty {
                    return Ok(Verdict::Stopped);
                }
                // A heavy test that failed at once has limits too tight for the right patch.
                let may_be_heavy = stopped && !were_passing && test.baseline.status == Status::Failed;
                if may_be_heavy
                    && (mends_any || candidate.is_own_text() || mends_one_of(seat, candidate, rest)?)
                {
                    mends_any = true;
                    let trial = candidate.trial(false).running(&[test], Limits::Patient);
                    if test.passed_in(&seat.run(&trial)?) {
                        continue;
                    }
                }
                if !were_passing || is_to_blame(seat, candidate, test)? {
                    test.kills.fetch_add(1, Ordering::Relaxed);
                    return Ok(if stopped { Verdict::Stopped } else { Verdict::Fails });
                }
            }
        }
    }
    Ok(Verdict::Passes)
}

/// Tries a few of the failing tests whose turn has not come. In haste, since the candidate may be endless.
fn mends_one_of(seat: &mut Seat, candidate: &Selected, waiting: &[&Test]) -> Result<bool> {
    // Those that have rejected the fewest candidates come last, and heavy ones are seldom among them.
    for test in waiting.iter().rev().take(GROWTH) {
        if test.passed_in(&seat.run(&candidate.trial(false).running(&[test], Limits::Hasty))?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A test may fail only because it ran alone or after others. Before its first kill it gets the
/// unpatched code, and then the candidate again, both with new classes.
fn is_to_blame(seat: &mut Seat, candidate: &Selected, test: &Test) -> Result<bool> {
    if test.sound.get().is_none() {
        let sound = test.passed_in(&seat.run(&candidate.unpatched_trial().running(&[test], Limits::Full))?);
        if !*test.sound.get_or_init(|| sound) {
            tracing::debug!(
                test = test.label,
                "fails unpatched when run alone, so only confirmation runs it"
            );
        }
    }
    if test.sound.get() == Some(&false) {
        return Ok(false);
    }
    Ok(test.kills.load(Ordering::Relaxed) > 0
        || !test.passed_in(&seat.run(&candidate.trial(true).running(&[test], Limits::Full))?))
}
