//! The generators, and the one place where they are chosen and put together.

mod generator;
mod ingredients;
mod mutation;
mod predicate;
mod retrieval;
mod revert;
mod rewrite;
mod template;
mod transfer;

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Ablation, GeneratorName, Options, Shard};

use crate::candidate::Candidate;
use crate::learn::ProjectCache;
use crate::localize::{Cause, FailureGroup, sites_of, statements_of};
use crate::patch::SuspiciousLine;
use crate::suite::Suite;
use crate::workspace::Workspace;
use predicate::{Predicates, Synthesizer};
use retrieval::Retrieval;
use revert::Reverts;
use rewrite::Rewrite;

pub(crate) use generator::{Generator, Step, Tools, Turn};
pub use rewrite::{Author, Venue};
pub(crate) use rewrite::{Consultation, PromptWriter};

/// A generator, with its claim on the time.
pub(crate) type Share<'a> = (Box<dyn Generator + 'a>, f32);

pub(crate) struct Generators<'a> {
    pub tools: Tools<'a>,
    pub workspace: &'a Workspace,
    pub suite: &'a Suite,
    pub learnt: &'a ProjectCache,
    pub options: &'a Options,
    /// `None` unless the user has set a larger model up.
    pub consultation: Option<&'a Consultation<'a>>,
}

impl<'a> Generators<'a> {
    /// Shards split the sites of a whole group. They never split groups, which depend on what each had time to measure.
    pub fn for_group(&self, group: &Arc<FailureGroup>, is_subgroup: bool) -> Vec<Share<'a>> {
        let shard = self.options.shard.filter(|_| !is_subgroup);
        let (tools, options, at) = (self.tools, self.options, self.options.at.as_ref());
        let is_own = |line: &&SuspiciousLine| {
            shard.is_none_or(|Shard { number, count }| {
                (line.file.path.len() + line.line as usize) % count == number - 1
            })
        };
        let lines: Vec<SuspiciousLine> = group.lines.iter().filter(is_own).cloned().collect();
        let [own, all] = [&lines, &group.lines].map(|lines| statements_of(lines, &group.failing, at));

        let mut generators: Vec<Share<'a>> = Vec::new();
        if options.uses(GeneratorName::Regression) {
            let is_wanted = |cause: &&Cause| {
                at.is_none_or(|at| cause.described.parts.iter().any(|part| part.file == at.file))
            };
            generators
                .push((Box::new(Reverts::new(tools, group.cause.as_ref().filter(is_wanted), &all)), 1.0));
        }
        if options.uses(GeneratorName::Template) {
            let [operators, others] = template::pools(tools, group, &own, &all);
            generators.extend([(Box::new(operators) as _, 20.0), (Box::new(others) as _, 2.0)]);
        }
        let corpus = self.learnt.corpus_for(options);
        let is_its_turn = !is_subgroup && shard.is_none_or(|shard| shard.number == 1);
        if let Some(consultation) =
            self.consultation.filter(|_| is_its_turn && options.uses(GeneratorName::Rewrite))
        {
            let writer = PromptWriter { workspace: self.workspace, corpus, redactor: consultation.redactor };
            generators.push((Box::new(Rewrite::new(consultation, writer, tools.progress, group, at)), 20.0));
        }
        if let Some(corpus) = corpus.filter(|_| options.uses(GeneratorName::Retrieval)) {
            generators.push((Box::new(retrieval::transfers(tools, corpus, group, &own, &all)), 2.0));
        }
        if options.uses(GeneratorName::Predicate) {
            let synthesizer = Synthesizer {
                tools,
                group: Arc::clone(group),
                workers: &self.workspace.workers,
                index: &self.workspace.index,
                suite: self.suite,
                adapter: self.learnt.adapter.as_ref(),
                has_grammar: !options.without.contains(&Ablation::Grammar),
                ranker: (!options.without.contains(&Ablation::Debugger)).then_some(options.ranker),
            };
            generators
                .push((Box::new(Predicates::new(synthesizer, sites_of(&lines, &group.failing, at))), 3.0));
        }
        if let Some(model) = tools.model.filter(|_| options.uses(GeneratorName::Retrieval)) {
            generators.push((Box::new(Retrieval::new(tools, model, corpus, group, own)), 1.0));
        }
        generators
    }

    /// The likeliest edits with no test run, for a failure that only the build shows.
    pub fn unscreened(&self, group: &FailureGroup) -> Result<Vec<Candidate>> {
        let statements = statements_of(&group.lines, &[], self.options.at.as_ref());
        let mut candidates = Vec::new();
        if self.options.uses(GeneratorName::Template) {
            candidates = template::likeliest(self.tools, &statements, &group.failure)?;
        }
        if self.options.uses(GeneratorName::Regression) {
            candidates.extend(Reverts::of_each_statement(self.tools, &statements).candidates());
        }
        Ok(candidates)
    }
}
