//! Angelic forcing: makes a new branch fire at chosen hits, to learn whether any predicate there could help.

use std::sync::Arc;

use anyhow::Result;

use crate::jvm::{ProbePlan, RunRequest};
use crate::suite::{Limits, Test};
use crate::workspace::{CompiledPatch, Worker};

/// A test may check the missing case many times over.
const MAX_FORCED_HITS: usize = 40;
/// How many of the last hits before a failure are tried singly.
const QUICK_WINDOW: u32 = 2;
const THOROUGH_WINDOW: u32 = 10;
/// With this few hits, thorough forcing tries every set of them.
const EVERY_SET_UP_TO: u32 = 5;
/// A group's other tests are left to screening.
const TESTS_FORCED: usize = 6;

/// What forcing showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ForcingResult {
    /// Every change that a generator could make there was tried, and none helps.
    Exhausted,
    /// Only handing a test the value that it expects helps, which it would at any site.
    Contrived,
    /// Nothing helped, but the right change may be one that was not tried.
    #[default]
    Open,
    /// Some change there takes a failing test further.
    Advances,
    /// Some change there makes the failing tests pass.
    Fixes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    Thorough,
}

/// The hits at which a shape is made to fire.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Hits {
    These(Vec<u32>),
    All,
}

impl Hits {
    pub(super) fn plan(&self) -> ProbePlan {
        match self {
            Self::All => ProbePlan { force_all: true, ..ProbePlan::default() },
            Self::These(hits) => ProbePlan { forced: hits.clone(), ..ProbePlan::default() },
        }
    }
}

/// The best that forcing did for one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Forcing {
    pub hits: Hits,
    /// How often the test then reaches the site.
    pub reached: u32,
}

#[derive(Clone, Copy, Default)]
struct ForcedRun {
    passed: bool,
    /// Short limits stopped it.
    cut_short: bool,
    progress: u64,
    reached: u32,
}

/// Forces a probed variant in the first few failing tests, and returns the best hits for each.
pub(crate) fn force(
    worker: &mut Worker,
    probed: &CompiledPatch,
    new_class_loader: bool,
    effort: Effort,
    failing: &[Arc<Test>],
) -> Result<(ForcingResult, Vec<Forcing>)> {
    let mut forcings = Vec::new();
    let limits = if effort == Effort::Quick { Limits::Short } else { Limits::Normal };
    for test in failing.iter().take(TESTS_FORCED) {
        let (result, forcing) =
            find_hits(effort, |hits| run(worker, probed, new_class_loader, limits, test, hits))?;
        forcings.push(forcing);
        if result != ForcingResult::Fixes {
            return Ok((
                if forcings.len() > 1 && result == ForcingResult::Open {
                    ForcingResult::Advances
                } else {
                    result
                },
                forcings,
            ));
        }
    }
    Ok((ForcingResult::Fixes, forcings))
}

fn run(
    worker: &mut Worker,
    probed: &CompiledPatch,
    new_class_loader: bool,
    limits: Limits,
    test: &Test,
    hits: &Hits,
) -> Result<ForcedRun> {
    let request = probed.request(new_class_loader).running(&[test], limits);
    let ran = worker.run(&RunRequest { probe: Some(hits.plan()), ..request })?;
    let execution = test.execution_in(&ran).or(ran.executions.first());
    // The unforced run comes first, and may have run static initialisers that no later one will.
    let is_first = *hits == Hits::These(Vec::new());
    Ok(execution.map_or_else(ForcedRun::default, |execution| ForcedRun {
        passed: test.passed_in(&ran),
        cut_short: limits == Limits::Short && test.was_stopped_in(&ran),
        progress: if is_first && !new_class_loader && !test.needs_new_class_loader {
            execution.test_lines_run.min(test.baseline.test_lines_run)
        } else {
            execution.test_lines_run
        },
        reached: execution.hits,
    }))
}

/// A test fails just after the hit that needed the missing case. So this forces one of the last hits,
/// keeps it if the test then gets further, and repeats.
fn find_hits(
    effort: Effort,
    mut run_once: impl FnMut(&Hits) -> Result<ForcedRun>,
) -> Result<(ForcingResult, Forcing)> {
    let (mut most_reached, mut cut_short) = (0, false);
    let mut run = |hits: &Hits| {
        run_once(hits).inspect(|outcome| {
            most_reached = outcome.reached.max(most_reached);
            cut_short |= outcome.cut_short;
        })
    };
    let unforced = run(&Hits::These(Vec::new()))?;
    let window = if effort == Effort::Quick { QUICK_WINDOW } else { THOROUGH_WINDOW };
    let (mut kept, mut best, mut advanced) = (Vec::new(), unforced, false);
    'grow: while kept.len() < MAX_FORCED_HITS {
        let first = kept.last().map_or(0, |last| last + 1);
        let window = if kept.is_empty() { window } else { THOROUGH_WINDOW };
        let recent = first.max(best.reached.saturating_sub(window));
        for hit in (recent..best.reached).rev().chain((first < recent).then_some(first)) {
            let hits = [&kept[..], &[hit]].concat();
            let outcome = run(&Hits::These(hits.clone()))?;
            if outcome.passed {
                // A test that only counts may be fixed at any hit, and then none can be singled out.
                let earlier = (hit.saturating_sub(QUICK_WINDOW)..hit).filter(|_| kept.is_empty());
                for other in earlier {
                    if run(&Hits::These(vec![other]))?.passed {
                        return Ok((
                            ForcingResult::Fixes,
                            Forcing { hits: Hits::These(kept), reached: unforced.reached },
                        ));
                    }
                }
                return Ok((
                    ForcingResult::Fixes,
                    Forcing { hits: Hits::These(hits), reached: outcome.reached },
                ));
            }
            // An assertion that is reached at last may count as one more line, so that alone is no advance.
            advanced |= outcome.progress > best.progress + 1;
            if outcome.progress > best.progress
                && outcome.reached > hit + 1
                && outcome.reached >= best.reached
            {
                (kept, best) = (hits, outcome);
                continue 'grow;
            }
        }
        break;
    }
    let count = unforced.reached;
    let every_set = if effort == Effort::Thorough && count <= EVERY_SET_UP_TO { 1_u32 << count } else { 0 };
    let sets = (0..every_set)
        .filter(|set| set.count_ones() > 1)
        .map(|set| Hits::These((0..count).filter(|hit| set >> hit & 1 == 1).collect()));
    for hits in sets.chain((count > 0).then_some(Hits::All)) {
        let outcome = run(&hits)?;
        if outcome.passed {
            return Ok((ForcingResult::Fixes, Forcing { hits, reached: outcome.reached }));
        }
    }
    let tried_every_set = (count <= 2 || every_set > 0) && most_reached <= count && !cut_short;
    let result = match (tried_every_set, advanced) {
        (true, _) => ForcingResult::Exhausted,
        (_, true) => ForcingResult::Advances,
        _ => ForcingResult::Open,
    };
    Ok((result, Forcing { hits: Hits::These(kept), reached: best.reached }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test of several assertions, each of which reaches the site once and may need it to fire.
    fn assertions(needs: &[bool]) -> impl FnMut(&Hits) -> Result<ForcedRun> {
        move |hits| {
            let fires = |hit: usize| {
                *hits == Hits::All || matches!(hits, Hits::These(these) if these.contains(&(hit as u32)))
            };
            let failed = (0..needs.len()).find(|hit| fires(*hit) != needs[*hit]);
            let reached = failed.map_or(needs.len(), |hit| hit + 1);
            Ok(ForcedRun {
                passed: failed.is_none(),
                cut_short: false,
                progress: reached as u64,
                reached: reached as u32,
            })
        }
    }

    #[test]
    fn the_hits_that_a_test_needs_are_found_one_failure_at_a_time() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let mut needs: Vec<bool> = (0..random.usize(1..30)).map(|_| random.bool()).collect();
            needs[0] = true;
            random.shuffle(&mut needs);
            let wanted = (0..needs.len() as u32).filter(|hit| needs[*hit as usize]).collect();
            let (result, forcing) = find_hits(Effort::Quick, assertions(&needs)).unwrap();
            assert_eq!((result, forcing.hits), (ForcingResult::Fixes, Hits::These(wanted)));
        }
    }

    #[test]
    fn a_site_is_given_up_only_when_every_set_of_hits_was_tried() {
        let result = |effort, reached, cut_short| {
            find_hits(effort, |_| Ok(ForcedRun { passed: false, cut_short, progress: 3, reached })).unwrap().0
        };
        assert_eq!(result(Effort::Quick, 4, false), ForcingResult::Open);
        assert_eq!(result(Effort::Thorough, 4, false), ForcingResult::Exhausted);
        assert_eq!(result(Effort::Quick, 1, false), ForcingResult::Exhausted);
        assert_eq!(result(Effort::Quick, 1, true), ForcingResult::Open);
    }
}
