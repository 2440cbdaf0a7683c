//! Spectrum-based localization, and the grouping of failing tests that point at the same lines.

use std::collections::HashMap;
use std::sync::Arc;

use crate::suite::Test;

pub(super) fn ochiai(failing_covering: usize, failing: usize, passing_covering: usize) -> f64 {
    failing_covering as f64 / ((failing * (failing_covering + passing_covering)).max(1) as f64).sqrt()
}

/// Groups the failing tests, largest group first. Each group has a line that all its tests run, and
/// that is more suspicious for them together than any line is for fewer of them.
pub(super) fn groups(failing: &[Arc<Test>], passing: &[Arc<Test>]) -> Vec<Vec<Arc<Test>>> {
    let passing = passing_counts(failing, passing);
    let mut remaining = failing.to_vec();
    let mut groups = Vec::new();
    while !remaining.is_empty() {
        let rate = |(line_id, covering): (u32, usize)| {
            (ochiai(covering, remaining.len(), passing.get(&line_id).copied().unwrap_or(0)), line_id)
        };
        let best = cover_counts(&remaining)
            .into_iter()
            .map(rate)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let (group, rest) =
            remaining.into_iter().partition(|test| best.is_none_or(|(_, line_id)| test.count(line_id) > 0));
        groups.push(group);
        remaining = rest;
    }
    groups.sort_by_key(|group: &Vec<_>| std::cmp::Reverse(group.len()));
    groups
}

/// Static set-up runs once, for whichever test comes first, yet serves all the tests that use its class.
pub(super) fn passing_counts(failing: &[Arc<Test>], passing: &[Arc<Test>]) -> HashMap<u32, usize> {
    let mut counts = cover_counts(passing);
    counts
        .extend(failing.iter().flat_map(|test| &test.one_off_lines).map(|line_id| (*line_id, passing.len())));
    counts
}

pub(super) fn cover_counts(tests: &[Arc<Test>]) -> HashMap<u32, usize> {
    let mut counts = HashMap::new();
    for (line_id, _) in tests.iter().flat_map(|test| &test.baseline.coverage) {
        *counts.entry(*line_id).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jvm::TestExecution;

    fn covering(line_ids: &[u32]) -> Arc<Test> {
        let coverage = line_ids.iter().map(|line_id| (*line_id, 1)).collect();
        Arc::new(Test::new("", TestExecution { coverage, ..TestExecution::default() }))
    }

    #[test]
    fn ochiai_is_one_for_a_line_that_only_the_failing_tests_run() {
        assert_eq!((ochiai(2, 2, 0), ochiai(1, 1, 3), ochiai(0, 2, 5)), (1.0, 0.5, 0.0));
    }

    #[test]
    fn tests_that_share_only_well_tested_lines_are_repaired_apart() {
        let passing: Vec<_> = (0..9).map(|_| covering(&[1])).collect();
        let failing = [covering(&[1, 2]), covering(&[1, 5]), covering(&[1, 2, 3])];
        let sizes: Vec<usize> = groups(&failing, &passing).iter().map(Vec::len).collect();
        assert_eq!(sizes, [2, 1]);
    }
}
