//! What the failures say about where to look, beyond their coverage.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use aprd_syntax::tree::{ancestors, descendants};
use aprd_syntax::{SourceFile, outermost, tokenize};

use crate::jvm::ClassIndex;
use crate::suite::Test;
use crate::workspace::Sources;

const RECURSIONS: usize = 10;
const MAX_FRAMES: usize = 60;
const FRAMES_TRACED_BACK: usize = 2;
const HELPER_THAT_THREW: f64 = 0.4;

// What each clue adds to a line's score.
const ON_STACK: f64 = 0.05;
const METHOD_ON_STACK: f64 = 0.08;
const ORIGIN_OF_A_VALUE: f64 = 0.04;
const METHOD_GAVE_A_VALUE: f64 = 0.06;
const METHOD_CALLED_BY_ASSERTION: f64 = 0.08;
const METHOD_IN_TEST_NAME: f64 = 0.05;
const CLASS_IN_TEST_NAME: f64 = 0.04;

/// What the failures themselves say about where to look.
#[derive(Default)]
pub(super) struct Clues {
    /// Production frames as source and line, each with a weight that falls with its depth.
    frames: Vec<(String, u32, f64)>,
    /// The lines that set the variables which the top frames read, and the methods that these call.
    origins: HashSet<(String, u32)>,
    givers: HashSet<String>,
    called_by_assertion: HashSet<String>,
    test_methods: Vec<String>,
    test_classes: Vec<String>,
}

impl Clues {
    pub fn gather(failing: &[Arc<Test>], files: &Sources, index: &ClassIndex) -> Result<Self> {
        let mut clues = Self::default();
        let sources: HashMap<&str, &str> = index
            .classes
            .iter()
            .filter(|class| !class.test)
            .map(|class| (class.name.as_str(), class.source.as_str()))
            .collect();
        for test in failing {
            let mut production = Vec::new();
            for (class, line) in telling_frames(&test.baseline.frames).into_iter().take(MAX_FRAMES) {
                if let Some(source) = sources.get(class.as_str()) {
                    production.push((*source, *line, files.editable_file(source)?));
                }
            }
            clues.add_stack(&production);
            clues.test_methods.push(test.baseline.name.method.to_lowercase());
            clues
                .test_classes
                .push(outermost(&test.baseline.name.class).rsplit('.').next().unwrap_or_default().to_owned());
            for (file, line) in test.failure_lines(files)? {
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

    /// A helper that throws on purpose has most likely been given a bad value, so its callers come first.
    fn add_stack(&mut self, frames: &[(&str, u32, Option<Arc<SourceFile>>)]) {
        let throws = |(_, line, file): &(&str, u32, Option<Arc<SourceFile>>)| {
            file.as_ref().is_some_and(|file| tokenize(file.line_text(*line)).contains(&"throw"))
        };
        let skipped = usize::from(frames.len() > 1 && throws(&frames[0]));
        for (depth, (source, line, file)) in frames.iter().enumerate() {
            let weight =
                depth.checked_sub(skipped).map_or(HELPER_THAT_THREW, |depth| 4.0 / (4 + depth) as f64);
            self.frames.push(((*source).to_owned(), *line, weight));
            if let Some(file) =
                file.as_ref().filter(|_| (skipped..skipped + FRAMES_TRACED_BACK).contains(&depth))
            {
                self.add_origins(source, file, *line);
            }
        }
    }

    /// Where the variables that a line reads got their values, and the methods that gave those.
    fn add_origins(&mut self, source: &str, file: &SourceFile, line: u32) {
        let read = tokenize(file.line_text(line));
        let earlier = file
            .method_at(line)
            .into_iter()
            .flat_map(descendants)
            .filter(|node| file.line_of(node.end_byte()) < line);
        for node in
            earlier.filter(|node| matches!(node.kind(), "variable_declarator" | "assignment_expression"))
        {
            if file
                .field_text(node, "name")
                .or(file.field_text(node, "left"))
                .is_some_and(|name| read.contains(&name))
            {
                self.origins.insert((source.to_owned(), file.line_of(node.start_byte())));
                let calls = descendants(node).filter(|inner| inner.kind() == "method_invocation");
                self.givers.extend(calls.filter_map(|call| file.field_text(call, "name")).map(str::to_owned));
            }
        }
    }

    pub fn for_line(&self, source: &str, line: u32) -> f64 {
        let class = source.rsplit('/').next().unwrap_or_default().trim_end_matches(".java");
        let named = self.test_classes.iter().any(|test| test.starts_with(class) || test.ends_with(class));
        ON_STACK * self.stack_weight(source, line..line + 1)
            + ORIGIN_OF_A_VALUE * f64::from(self.origins.contains(&(source.to_owned(), line)))
            + CLASS_IN_TEST_NAME * f64::from(named)
    }

    pub fn for_method(&self, file: &SourceFile, source: &str, line: u32) -> f64 {
        let Some(method) = file.method_at(line) else { return 0.0 };
        let name = file.field_text(method, "name").unwrap_or_default();
        // What is missing from a method lies before the line at which it failed.
        METHOD_ON_STACK * self.stack_weight(source, line..file.line_of(method.end_byte()) + 1)
            + METHOD_GAVE_A_VALUE * f64::from(self.givers.contains(name))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caller_and_the_maker_of_a_bad_value_come_before_the_helper_that_refuses_it() {
        let file = SourceFile::of(
            "class A {\nvoid check(int n) {\nthrow new Oops();\n}\nvoid f() {\nint n = make();\nlog();\ncheck(n);\n}\n\
             int make() {\nreturn -1;\n}\nvoid log() {\ngo();\n}\n}",
        );
        let mut clues = Clues::default();
        clues.add_stack(&[3, 8].map(|line| ("A.java", line, Some(Arc::clone(&file)))));
        let [helper, origin, call, maker, unrelated] = [3, 6, 8, 11, 14]
            .map(|line| clues.for_line("A.java", line) + clues.for_method(&file, "A.java", line));
        assert!(origin.min(call).min(maker) > helper && helper > unrelated);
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
}
