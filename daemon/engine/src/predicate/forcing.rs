//! Forces each use of a site at chosen hits, to learn whether any predicate there could help.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;

use super::leads::Lead;
use super::search::{Effort, Promise};
use super::uses::Use;
use crate::generator::Case;
use crate::lab::{Lab, Seat, Selected};
use crate::suite::{Limits, Test};

/// A test may check the missing case many times over.
const MAX_FORCED_HITS: usize = 40;
/// How many of the last hits before a failure are tried singly.
const QUICK_WINDOW: u32 = 2;
const THOROUGH_WINDOW: u32 = 10;
/// With this few hits, the thorough survey tries every set of them.
const EVERY_SET_UP_TO: u32 = 5;
/// A cluster's other tests are left to screening.
const TESTS_FORCED: usize = 6;

/// The hits at which a use is made to fire.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Hits {
    These(Vec<u32>),
    All,
}

impl fmt::Display for Hits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => formatter.write_str("all"),
            Self::These(hits) => hits.iter().try_for_each(|hit| write!(formatter, "{hit},")),
        }
    }
}

/// The best that forcing did for one test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Forcing {
    pub hits: Hits,
    /// How often the test then reaches the site.
    pub reached: u32,
}

/// A use that compiles, and what forcing it did.
#[derive(Clone, Debug)]
pub(super) struct Forced {
    pub usage: Use,
    pub promise: Promise,
    /// For the first failing tests, in order.
    pub forcings: Vec<Forcing>,
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    passed: bool,
    /// Hasty limits stopped it.
    cut_short: bool,
    progress: u64,
    reached: u32,
}

/// Forces each lead's `uses`.
pub(super) fn survey(
    leads: &[&Lead],
    uses: Vec<Vec<Use>>,
    effort: Effort,
    case: Case<'_>,
    lab: &mut Lab,
) -> Result<Vec<Vec<Forced>>> {
    let mut by_file: BTreeMap<&str, Vec<(usize, Use)>> = BTreeMap::new();
    for (index, (lead, uses)) in leads.iter().zip(uses).enumerate() {
        let uses = uses.into_iter().map(|usage| (index, usage));
        by_file.entry(&lead.site.file.path).or_default().extend(uses);
    }
    let mut files: Vec<Vec<(usize, Use)>> = by_file.into_values().filter(|uses| !uses.is_empty()).collect();
    files.sort_by_key(|uses| uses[0].0);

    let mut surveys = vec![Vec::new(); leads.len()];
    for uses in files {
        let variants: Vec<_> =
            uses.iter().map(|(index, usage)| usage.probed(&leads[*index].site, "false")).collect();
        let selected = lab.compile_variants(&leads[uses[0].0].site.file, &variants)?;
        let mut runnable: Vec<(usize, Use, Selected)> = Vec::new();
        for ((index, usage), selected) in uses.into_iter().zip(selected) {
            let superseded = |(other, known, _): &(usize, Use, Selected)| {
                *other == index
                    && matches!((&usage, known), (Use::Guard(_, body), Use::Guard(_, known)) if body.is_fallback_for(known))
            };
            if !runnable.iter().any(superseded) {
                runnable.extend(selected.map(|selected| (index, usage, selected)));
            }
        }
        // Every change of program costs a new class loader.
        runnable.sort_by_key(|(.., selected)| selected.program_id());
        let results = lab.crew().each(&runnable, |seat, (index, _, selected)| {
            force(seat, selected, leads[*index].stateful, effort, case)
        })?;
        for ((index, usage, _), result) in runnable.into_iter().zip(results) {
            let (promise, forcings) = result.unwrap_or_default();
            // Returning what a test expects mends it at any site, and so says nothing about this one.
            let is_copy = matches!(&usage, Use::Guard(_, body) if body.copies_the_test);
            let promise = match promise {
                Promise::Mends if is_copy => Promise::Contrived,
                _ if is_copy => Promise::Exhausted,
                promise => promise,
            };
            surveys[index].push(Forced { usage, promise, forcings });
        }
    }
    Ok(surveys)
}

fn force(
    seat: &mut Seat,
    selected: &Selected,
    fresh: bool,
    effort: Effort,
    case: Case<'_>,
) -> Result<(Promise, Vec<Forcing>)> {
    let mut forcings = Vec::new();
    let limits = if effort == Effort::Quick { Limits::Hasty } else { Limits::Full };
    for test in case.failing.iter().take(TESTS_FORCED) {
        let (promise, forcing) = find_hits(effort, |hits| run(seat, selected, fresh, limits, test, hits))?;
        forcings.push(forcing);
        if promise != Promise::Mends {
            return Ok((
                if forcings.len() > 1 && promise == Promise::Open { Promise::Advances } else { promise },
                forcings,
            ));
        }
    }
    Ok((Promise::Mends, forcings))
}

fn run(
    seat: &mut Seat,
    selected: &Selected,
    fresh: bool,
    limits: Limits,
    test: &Test,
    hits: &Hits,
) -> Result<Outcome> {
    let ran = seat.run(&selected.trial(fresh).running(&[test], limits).with("force", hits))?;
    let execution = test.execution_in(&ran).or(ran.executions.first());
    // The unforced run comes first, and may have run static initialisers that no later one will.
    let is_first = *hits == Hits::These(Vec::new());
    Ok(execution.map_or_else(Outcome::default, |execution| Outcome {
        passed: test.passed_in(&ran),
        cut_short: limits == Limits::Hasty && test.was_stopped_in(&ran),
        progress: if is_first && !fresh && !test.needs_fresh_loader {
            execution.progress.min(test.baseline.progress)
        } else {
            execution.progress
        },
        reached: execution.hits,
    }))
}

/// A test fails just after the hit that needed the missing case. So this forces one of the last hits,
/// keeps it if the test then gets further, and repeats.
fn find_hits(
    effort: Effort,
    mut run_once: impl FnMut(&Hits) -> Result<Outcome>,
) -> Result<(Promise, Forcing)> {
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
                // A test that only counts may be mended at any hit, and then none can be singled out.
                let earlier = (hit.saturating_sub(QUICK_WINDOW)..hit).filter(|_| kept.is_empty());
                for other in earlier {
                    if run(&Hits::These(vec![other]))?.passed {
                        return Ok((
                            Promise::Mends,
                            Forcing { hits: Hits::These(kept), reached: unforced.reached },
                        ));
                    }
                }
                return Ok((Promise::Mends, Forcing { hits: Hits::These(hits), reached: outcome.reached }));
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
            return Ok((Promise::Mends, Forcing { hits, reached: outcome.reached }));
        }
    }
    let tried_every_set = (count <= 2 || every_set > 0) && most_reached <= count && !cut_short;
    let promise = match (tried_every_set, advanced) {
        (true, _) => Promise::Exhausted,
        (_, true) => Promise::Advances,
        _ => Promise::Open,
    };
    Ok((promise, Forcing { hits: Hits::These(kept), reached: best.reached }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A test of several assertions, each of which reaches the site once and may need it to fire.
    fn assertions(needs: &[bool]) -> impl FnMut(&Hits) -> Result<Outcome> {
        move |hits| {
            let fires = |hit: usize| {
                *hits == Hits::All || matches!(hits, Hits::These(these) if these.contains(&(hit as u32)))
            };
            let failed = (0..needs.len()).find(|hit| fires(*hit) != needs[*hit]);
            let reached = failed.map_or(needs.len(), |hit| hit + 1);
            Ok(Outcome {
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
            let (promise, forcing) = find_hits(Effort::Quick, assertions(&needs)).unwrap();
            assert_eq!((promise, forcing.hits), (Promise::Mends, Hits::These(wanted)));
        }
    }

    #[test]
    fn a_site_is_given_up_only_when_every_set_of_hits_was_tried() {
        let promise = |effort, reached, cut_short| {
            find_hits(effort, |_| Ok(Outcome { passed: false, cut_short, progress: 3, reached })).unwrap().0
        };
        assert_eq!(promise(Effort::Quick, 4, false), Promise::Open);
        assert_eq!(promise(Effort::Thorough, 4, false), Promise::Exhausted);
        assert_eq!(promise(Effort::Quick, 1, false), Promise::Exhausted);
        assert_eq!(promise(Effort::Quick, 1, true), Promise::Open);
    }
}
