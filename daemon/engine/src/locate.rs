//! Ranks the lines that the failing tests run, and groups the tests that point at the same ones.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::Location;
use aprd_syntax::tree::{ancestors, descendants};
use aprd_syntax::{SourceFile, outermost};

use crate::change::Change;
use crate::generator::Place;
use crate::lab::Lab;
use crate::suite::{Suite, Test};

/// Only this many lines have their files parsed for the finer clues.
const MAX_SUSPECTS: usize = 800;
const RECURSIONS: usize = 10;

// What each clue adds to a score. They sum to one, and Ochiai outweighs the rest.
const OCHIAI: f64 = 0.55;
const CHANGED: f64 = 0.15;
const ON_STACK: f64 = 0.05;
const METHOD_ON_STACK: f64 = 0.08;
const METHOD_CALLED_BY_ASSERTION: f64 = 0.08;
const METHOD_IN_TEST_NAME: f64 = 0.05;
const CLASS_IN_TEST_NAME: f64 = 0.04;

#[derive(Clone)]
pub(crate) struct Suspect {
    pub file: Arc<SourceFile>,
    pub line: u32,
    pub slot: u32,
    pub ochiai: f64,
    pub score: f64,
}

impl Suspect {
    /// A test that took its JVM down left no coverage, and so rules nothing out.
    pub fn is_reached_by(&self, failing: &[Arc<Test>]) -> bool {
        failing.iter().all(|test| test.count(self.slot) > 0 || test.baseline.coverage.is_empty())
    }

    pub fn is_stateful_in(&self, failing: &[Arc<Test>]) -> bool {
        failing.iter().any(|test| test.stateful_slots.contains(&self.slot))
    }

    pub fn place(&self, failing: &[Arc<Test>]) -> Place {
        let Self { file, line, slot, score, .. } = self.clone();
        let method = file.member_name(file.line_span(line).end).to_owned();
        Place { file, line, method, score, slot, stateful: self.is_stateful_in(failing) }
    }

    pub fn location(&self) -> Location {
        let source = self.file.line_text(self.line).trim().to_owned();
        Location {
            file: self.file.path.clone(),
            line: self.line,
            ochiai: self.ochiai,
            score: self.score,
            source,
            values: Vec::new(),
        }
    }
}

pub(crate) fn ochiai(failing_covering: usize, failing: usize, passing_covering: usize) -> f64 {
    failing_covering as f64 / ((failing * (failing_covering + passing_covering)).max(1) as f64).sqrt()
}

/// Groups the failing tests, largest group first. Each group has a line that all its tests run, and
/// that is more suspicious for them together than any line is for fewer of them.
pub(crate) fn clusters(failing: &[Arc<Test>], suite: &Suite) -> Vec<Vec<Arc<Test>>> {
    let passing = passing_counts(failing, suite);
    let mut remaining = failing.to_vec();
    let mut clusters = Vec::new();
    while !remaining.is_empty() {
        let rate = |(slot, covering): (u32, usize)| {
            (ochiai(covering, remaining.len(), passing.get(&slot).copied().unwrap_or(0)), slot)
        };
        let best = cover_counts(&remaining)
            .into_iter()
            .map(rate)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let (cluster, rest) =
            remaining.into_iter().partition(|test| best.is_none_or(|(_, slot)| test.count(slot) > 0));
        clusters.push(cluster);
        remaining = rest;
    }
    clusters.sort_by_key(|cluster: &Vec<_>| std::cmp::Reverse(cluster.len()));
    clusters
}

/// Static set-up runs once, for whichever test comes first, yet serves all the tests that use its class.
fn passing_counts(failing: &[Arc<Test>], suite: &Suite) -> HashMap<u32, usize> {
    let mut counts = cover_counts(&suite.passing);
    counts
        .extend(failing.iter().flat_map(|test| &test.one_off_slots).map(|slot| (*slot, suite.passing.len())));
    counts
}

fn cover_counts(tests: &[Arc<Test>]) -> HashMap<u32, usize> {
    let mut counts = HashMap::new();
    tests
        .iter()
        .flat_map(|test| &test.baseline.coverage)
        .for_each(|(slot, _)| *counts.entry(*slot).or_default() += 1);
    counts
}

/// The editable lines that `failing` runs, most suspicious first.
pub(crate) fn suspects(
    failing: &[Arc<Test>],
    suite: &Suite,
    change: &Change,
    lab: &mut Lab,
) -> Result<Vec<Suspect>> {
    let (failing_counts, passing_counts) = (cover_counts(failing), passing_counts(failing, suite));
    let clues = Clues::gather(failing, lab)?;
    let mut lines = Vec::new();
    for (source, slots) in &lab.index.slots_by_source {
        let changed = change
            .lines
            .iter()
            .find(|(path, _)| Path::new(path).ends_with(source))
            .map_or(&[][..], |(_, lines)| lines);
        let asked_for = lab.options.at.as_ref().is_some_and(|at| Path::new(&at.file).ends_with(source));
        for (line, slot) in slots {
            if let Some(covering) = failing_counts.get(slot) {
                let ochiai = ochiai(*covering, failing.len(), passing_counts.get(slot).copied().unwrap_or(0));
                let score = OCHIAI * ochiai
                    + CHANGED * f64::from(changed.contains(line))
                    + clues.for_line(source, *line);
                lines.push((asked_for, score, ochiai, source.clone(), *line, *slot));
            }
        }
    }
    lines.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then((&a.3, a.4).cmp(&(&b.3, b.4))));

    let mut suspects = Vec::new();
    for (_, score, ochiai, source, line, slot) in lines {
        if suspects.len() == MAX_SUSPECTS {
            break;
        }
        if let Some(file) = lab.editable_file(&source)? {
            suspects.push(Suspect {
                score: score + clues.for_method(&file, &source, line),
                file,
                line,
                slot,
                ochiai,
            });
        }
    }
    suspects.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(suspects)
}

/// What the failures themselves say about where to look.
#[derive(Default)]
struct Clues {
    /// Production frames as source and line, each with a weight that falls with its depth.
    frames: Vec<(String, u32, f64)>,
    called_by_assertion: HashSet<String>,
    test_methods: Vec<String>,
    test_classes: Vec<String>,
}

impl Clues {
    fn gather(failing: &[Arc<Test>], lab: &Lab) -> Result<Self> {
        let mut clues = Self::default();
        let sources: HashMap<&str, &str> = lab
            .index
            .classes
            .iter()
            .filter(|class| !class.test)
            .map(|class| (class.name.as_str(), class.source.as_str()))
            .collect();
        for test in failing {
            let production = telling_frames(&test.baseline.frames)
                .into_iter()
                .filter_map(|(class, line)| Some((sources.get(class.as_str())?, *line)));
            clues.frames.extend(
                production
                    .zip(2..)
                    .map(|((source, line), depth)| ((*source).to_owned(), line, 2.0 / f64::from(depth))),
            );
            clues.test_methods.push(test.baseline.name.method.to_lowercase());
            clues
                .test_classes
                .push(outermost(&test.baseline.name.class).rsplit('.').next().unwrap_or_default().to_owned());
            for (file, line) in failure_lines(test, lab)? {
                let span = file.line_span(line);
                let start = span.end - file.text[span].trim_start().len();
                let node = file.node_at(&(start..start));
                let statement = [node]
                    .into_iter()
                    .chain(ancestors(node))
                    .find(|node| node.kind().ends_with("statement") || node.kind().ends_with("declaration"));
                let calls = statement
                    .into_iter()
                    .flat_map(descendants)
                    .filter(|node| matches!(node.kind(), "method_invocation" | "object_creation_expression"));
                clues.called_by_assertion.extend(
                    calls
                        .filter_map(|call| file.field_text(call, "name").or(file.field_text(call, "type")))
                        .map(str::to_owned),
                );
            }
        }
        Ok(clues)
    }

    fn for_line(&self, source: &str, line: u32) -> f64 {
        let class = source.rsplit('/').next().unwrap_or_default().trim_end_matches(".java");
        let named = self.test_classes.iter().any(|test| test.starts_with(class) || test.ends_with(class));
        ON_STACK * self.stack_weight(source, line..line + 1) + CLASS_IN_TEST_NAME * f64::from(named)
    }

    fn for_method(&self, file: &SourceFile, source: &str, line: u32) -> f64 {
        let Some(method) = file.method_at(line) else { return 0.0 };
        let name = file.field_text(method, "name").unwrap_or_default();
        // What is missing from a method lies before the line at which it failed.
        METHOD_ON_STACK * self.stack_weight(source, line..file.line_of(method.end_byte()) + 1)
            + METHOD_CALLED_BY_ASSERTION * f64::from(self.called_by_assertion.contains(name))
            + METHOD_IN_TEST_NAME
                * f64::from(self.test_methods.iter().any(|test| test.contains(&name.to_lowercase())))
    }

    fn stack_weight(&self, source: &str, lines: Range<u32>) -> f64 {
        let inside = self
            .frames
            .iter()
            .filter(|(frame_source, line, _)| frame_source == source && lines.contains(line));
        inside.map(|(.., weight)| *weight).fold(0.0, f64::max)
    }
}

/// An endless recursion ends in whatever it called last, so only its cycle tells.
fn telling_frames(frames: &[(String, u32)]) -> Vec<&(String, u32)> {
    let recurs = |frame: &&(String, u32)| frames.iter().filter(|other| other == frame).count() >= RECURSIONS;
    let cycle: Vec<_> = frames.iter().filter(recurs).collect();
    if cycle.is_empty() { frames.iter().collect() } else { cycle }
}

/// The first few lines of test code on a failure's stack.
pub(crate) fn failure_lines(test: &Test, lab: &Lab) -> Result<Vec<(Arc<SourceFile>, u32)>> {
    let found = test
        .baseline
        .frames
        .iter()
        .filter_map(|(class, line)| Some(lab.test_file(class).transpose()?.map(|file| (file, *line))));
    found.take(3).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::jvm::{ClassIndex, Execution};

    fn covering(slots: &[u32]) -> Arc<Test> {
        let coverage = slots.iter().map(|slot| (*slot, 1)).collect();
        Arc::new(Test::new("", Execution { coverage, ..Execution::default() }))
    }

    #[test]
    fn ochiai_is_one_for_a_line_that_only_the_failing_tests_run() {
        assert_eq!((ochiai(2, 2, 0), ochiai(1, 1, 3), ochiai(0, 2, 5)), (1.0, 0.5, 0.0));
    }

    #[test]
    fn of_an_endless_recursion_only_the_cycle_is_a_clue() {
        let lines = |depth| {
            let frames = [1].into_iter().chain([2, 3].repeat(depth)).map(|line| (String::new(), line));
            telling_frames(&frames.collect::<Vec<_>>())
                .iter()
                .take(2)
                .map(|(_, line)| *line)
                .collect::<Vec<_>>()
        };
        assert_eq!((lines(2), lines(RECURSIONS)), (vec![1, 2], vec![2, 3]));
    }

    #[test]
    fn tests_that_share_only_well_tested_lines_are_repaired_apart() {
        let mut suite = Suite::new(&BTreeMap::new(), &[], &ClassIndex::default());
        suite.passing = (0..9).map(|_| covering(&[1])).collect();
        let failing = [covering(&[1, 2]), covering(&[1, 5]), covering(&[1, 2, 3])];
        let sizes: Vec<usize> = clusters(&failing, &suite).iter().map(Vec::len).collect();
        assert_eq!(sizes, [2, 1]);
    }
}
