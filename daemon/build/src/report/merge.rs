//! Makes one test of the attempts of a retried one, and keeps tests apart that only share a name.

use std::collections::{HashMap, HashSet};

use aprd_api::{TestOutcome, TestResult};

use super::parse::{Case, Report};

/// Keeps the search linear in a report whose cases all have one name.
const MAX_NAMESAKES: usize = 100;

pub fn into_results(report: Report) -> Vec<TestResult> {
    let retries_from = if report.nests_retries { None } else { start_of_retries(&report.cases) };
    let proven = retries_from.is_some_and(|start| proves_retries(&report.cases, start));
    let mut tests: Vec<Case> = Vec::new();
    let mut by_name: HashMap<(String, String), Vec<usize>> = HashMap::new();
    for (position, case) in report.cases.into_iter().enumerate() {
        let namesakes = by_name.entry((case.result.class.clone(), case.result.name.clone())).or_default();
        let earlier = if case.names_a_method {
            namesakes.first().copied()
        } else if retries_from.is_some_and(|start| position >= start)
            && (proven || invocation(&case).is_none())
        {
            retried_one(&case, namesakes, &tests)
        } else {
            None
        };
        match earlier {
            Some(index) => add_attempt(&mut tests[index].result, case.result),
            None => {
                namesakes.push(tests.len());
                tests.push(case);
            }
        }
    }
    tests.into_iter().map(|case| case.result).collect()
}

/// Retries follow the last new name, and only a report in which every failure comes again has any.
fn start_of_retries(cases: &[Case]) -> Option<usize> {
    // For each name: where it first failed, and where it was last seen.
    let mut names: HashMap<(&str, &str), (Option<usize>, usize)> = HashMap::new();
    let mut after_new_names = 0;
    for (position, Case { result, .. }) in cases.iter().enumerate() {
        let (first_failure, last) = names.entry((&result.class, &result.name)).or_insert_with(|| {
            after_new_names = position + 1;
            (None, position)
        });
        *first_failure = first_failure.or((result.outcome == TestOutcome::Failed).then_some(position));
        *last = position;
    }
    let failures: Vec<_> = names.values().filter_map(|&(failure, last)| Some((failure?, last))).collect();
    let start = after_new_names.max(failures.iter().map(|(failure, _)| failure + 1).max()?);
    failures.iter().all(|&(_, last)| last >= start).then_some(start)
}

/// Parameterised methods often share their arguments, and to take one's pass for another's retry
/// would hide a failure. So `[1] …` is merged only where some case can be nothing but a retry.
fn proves_retries(cases: &[Case], start: usize) -> bool {
    fn failure(case: &Case) -> Option<(&str, &str)> {
        Some((&case.result.name, case.failed_in.as_deref()?))
    }
    let first_failures: HashSet<_> = cases[..start].iter().filter_map(failure).collect();
    cases[start - 1..].windows(2).any(|pair| {
        let out_of_turn =
            invocation(&pair[1]).is_some_and(|number| number > 1 && invocation(&pair[0]) != Some(number - 1));
        pair[1].names_a_method
            || out_of_turn
            || failure(&pair[1]).is_some_and(|again| first_failures.contains(&again))
    })
}

/// The number in JUnit's name for one invocation of a parameterised test.
fn invocation(case: &Case) -> Option<u32> {
    case.result.name.strip_prefix('[')?.split_once(']')?.0.parse().ok()
}

/// Failures in different methods are different tests; of the rest, one that failed is the likelier.
fn retried_one(attempt: &Case, namesakes: &[usize], tests: &[Case]) -> Option<usize> {
    let same_method = |index: &usize| match (&tests[*index].failed_in, &attempt.failed_in) {
        (Some(earlier), Some(later)) => earlier == later,
        _ => true,
    };
    namesakes
        .iter()
        .take(MAX_NAMESAKES)
        .copied()
        .filter(same_method)
        .min_by_key(|&index| tests[index].result.outcome != TestOutcome::Failed)
}

fn add_attempt(test: &mut TestResult, attempt: TestResult) {
    use TestOutcome::{Failed, Flaky, Passed, Skipped};
    test.outcome = match (test.outcome, attempt.outcome) {
        (Flaky, _) | (_, Flaky) | (Failed, Passed) => Flaky,
        (Failed, _) | (_, Failed) => Failed,
        (Passed, _) | (_, Passed) => Passed,
        (Skipped, Skipped) => Skipped,
    };
    test.duration_ms = test.duration_ms.max(attempt.duration_ms);
    test.message = test.message.take().or(attempt.message);
}
