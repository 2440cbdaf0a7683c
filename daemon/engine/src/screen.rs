//! Gives a compiled candidate its verdict, with as few test runs as it takes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Result;

use crate::lab::{Seat, Selected};
use crate::suite::Test;

/// Tests run in groups that grow by this factor: most candidates die in the first.
const GROWTH: usize = 4;

/// Whether all of `failing` and `passing` pass with the candidate.
pub(crate) fn passes(
    seat: &mut Seat,
    candidate: &Selected,
    fresh: bool,
    failing: &[Arc<Test>],
    passing: &[Arc<Test>],
) -> Result<bool> {
    let mut fresh = fresh;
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
            let ran = seat.run(&candidate.trial(std::mem::take(&mut fresh)).running(group))?;
            for test in group.iter().filter(|test| !test.passed_in(&ran)) {
                if !were_passing || is_to_blame(seat, candidate, test)? {
                    test.kills.fetch_add(1, Ordering::Relaxed);
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

/// A test may fail only because it ran alone or after others. Before its first kill it gets the
/// unpatched code, and then the candidate again, both with new classes.
fn is_to_blame(seat: &mut Seat, candidate: &Selected, test: &Test) -> Result<bool> {
    if test.sound.get().is_none() {
        let sound = test.passed_in(&seat.run(&candidate.unpatched_trial().running(&[test]))?);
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
        || !test.passed_in(&seat.run(&candidate.trial(true).running(&[test]))?))
}
