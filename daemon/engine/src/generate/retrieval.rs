//! Retrieval-augmented patching: transfers the nearest past fixes, and has the model edit after the nearest one.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use aprd_api::{GeneratorName, Stage};
use aprd_host::lock;
use aprd_models::LanguageModel;
use aprd_syntax::tree::ancestors;
use aprd_syntax::{Statements, tokenize};

use super::generator::{Generator, Step, Tools, Turn};
use super::mutation::{IMPORTABLE, LineEdit, Mutation, Pool, Precedent, Source};
use super::transfer::{self, Rules};
use crate::candidate::{Feature, Features};
use crate::corpus::{Corpus, Symptoms, failure_text};
use crate::edit_model::{EditPrompt, Names, ScoredEdit};
use crate::localize::{FailureGroup, SuspiciousStatement};
use crate::validate::Verdict;
use crate::workspace::Compiler;

const LINES_PER_STEP: usize = 10;
/// A statement's rounds: the width of the beam, and how far down the statements that round comes.
const ROUNDS: [(usize, f64); 2] = [(16, 0.0), (64, 0.12)];
const MAX_LINES: usize = 40;
/// The model is shown the first of so many pairs that changes one line.
const RETRIEVED: usize = 12;
/// Once there is a patch, this many more rounds go to statements that are nearly as suspicious as its own.
const ROUNDS_AFTER_PATCH: usize = 3;
const MARGIN: f64 = 0.08;

/// One beam search at one statement.
struct Round {
    suspect: usize,
    number: usize,
    worth: f64,
}

pub(super) struct Retrieval<'a> {
    tools: Tools<'a>,
    model: &'a Mutex<Box<dyn LanguageModel>>,
    corpus: Option<&'a Corpus>,
    failure: String,
    suspects: Vec<SuspiciousStatement>,
    /// Best last.
    rounds: Vec<Round>,
    rounds_after_patch: usize,
    /// Each statement's edits so far, as the texts that they give.
    tried: HashSet<(usize, String)>,
    /// Those that await their verdicts.
    proposed: Vec<Mutation>,
}

pub(super) fn transfers<'a>(
    tools: Tools<'a>,
    corpus: &'a Corpus,
    group: &FailureGroup,
    own: &[SuspiciousStatement],
    all: &[SuspiciousStatement],
) -> Pool<'a> {
    let (symptoms, mut rules) = (Symptoms::of(&failure(group)), Rules::default());
    let test_names = group.test_names();
    let mutate = Box::new(move |suspect: &SuspiciousStatement| {
        let (file, statement) = (&suspect.location.file, suspect.statement());
        let nearest = corpus.nearest(&statement.text, &symptoms, transfer::RETRIEVED)?;
        let typing = tools.compiler.typing_of(file, &statement.span())?;
        Ok(rules.mutations(
            suspect,
            &typing,
            &nearest,
            &tools.change.removed_near(file, statement.span().start),
            &test_names,
        ))
    });
    let source = Source {
        name: GeneratorName::Retrieval,
        best_prior: transfer::BEST_PRIOR,
        lines_per_step: LINES_PER_STEP,
        mutate,
    };
    Pool::new(tools, source, own, all)
}

impl<'a> Retrieval<'a> {
    pub fn new(
        tools: Tools<'a>,
        model: &'a Mutex<Box<dyn LanguageModel>>,
        corpus: Option<&'a Corpus>,
        group: &FailureGroup,
        mut suspects: Vec<SuspiciousStatement>,
    ) -> Self {
        suspects.retain(|suspect| suspect.statements.is_editable(suspect.index));
        suspects.truncate(MAX_LINES);
        let mut rounds = Vec::new();
        for (number, (_, discount)) in ROUNDS.iter().enumerate().rev() {
            for (suspect, statement) in suspects.iter().enumerate().rev() {
                rounds.push(Round { suspect, number, worth: statement.location.score - discount });
            }
        }
        rounds.sort_by(|a, b| a.worth.total_cmp(&b.worth));
        let (failure, (rounds_after_patch, tried, proposed)) = (failure(group), Default::default());
        Self { tools, model, corpus, failure, suspects, rounds, rounds_after_patch, tried, proposed }
    }

    fn mutations(&mut self, round: &Round) -> Result<Vec<Mutation>> {
        let (suspect, cancel) = (&self.suspects[round.suspect], self.tools.cancel);
        let prompt =
            EditPrompt::about(&suspect.statements, suspect.index).failing_with(Some(self.failure.clone()));
        let symptoms = Symptoms::of(&self.failure);
        let nearest =
            self.corpus.map(|corpus| corpus.nearest(&prompt.line, &symptoms, RETRIEVED)).transpose()?;
        let shown = nearest
            .iter()
            .flatten()
            .map(|near| near.past)
            .filter(|past| past.pair.edit().is_some())
            .nth(round.number);
        let mut names = names(suspect, self.tools.compiler)?;
        if let Some(shown) = shown {
            names.add_members_of(&shown.pair);
        }
        for removed in
            self.tools.change.removed_near(&suspect.location.file, suspect.statement().span().start)
        {
            names.members.extend(Names::used_in(&Statements::of(removed).lines).members);
        }
        let (pair, width) = (shown.map(|shown| &shown.pair), ROUNDS[round.number].0);
        let mut edits = prompt.propose(lock(self.model).as_mut(), pair, &names, width, cancel)?;
        edits.retain(|it| {
            self.tried.insert((round.suspect, tokenize(&it.edit.applied_to(&prompt.line)).join(" ")))
        });
        tracing::trace!(line = prompt.line, ?pair, ?edits);
        let precedent = shown
            .map(|shown| Arc::new(Precedent { past_fix: shown.described(), features: Features::default() }));
        let mutation = |ScoredEdit { edit, log_probability }: &ScoredEdit| Mutation {
            precedent: precedent.clone(),
            ..Mutation::new(suspect, LineEdit::of(suspect, edit), f64::from(*log_probability))
        };
        Ok(edits.iter().map(mutation).collect())
    }
}

impl Generator for Retrieval<'_> {
    fn has_site(&self) -> bool {
        !self.suspects.is_empty()
    }

    fn propose(&mut self, turn: Turn) -> Result<Step> {
        self.rounds_after_patch = turn.best.map_or(0, |_| self.rounds_after_patch + 1);
        let is_worthwhile = |round: &mut Round| {
            self.rounds_after_patch <= ROUNDS_AFTER_PATCH
                && turn.best.is_none_or(|best| round.worth >= best.location_score - MARGIN)
        };
        let Some(round) = self.rounds.pop_if(is_worthwhile) else { return Ok(Step::Done) };
        self.tools.progress.stage(Stage::Generate);
        let mutations = self.mutations(&round)?;
        self.tools.progress.count(|stats| stats.candidates += mutations.len() as u64);
        let proposals;
        (proposals, self.proposed) =
            mutations.into_iter().filter_map(|made| Some((made.proposal()?, made))).unzip();
        Ok(Step::Propose(proposals))
    }

    fn feedback(&mut self, verdicts: &[Verdict], _: Turn) -> Result<Step> {
        let mut candidates = Vec::new();
        for (mutation, _) in self.proposed.drain(..).zip(verdicts).filter(|(_, verdict)| verdict.passes()) {
            let Some(mut candidate) = mutation.candidate(GeneratorName::Retrieval) else { continue };
            candidate.features.set(Feature::Retrieved, true);
            candidates.push(candidate);
        }
        tracing::debug!(proposed = verdicts.len(), survivors = candidates.len(), "tried a statement");
        Ok(Step::Offer(candidates))
    }
}

pub(super) fn failure(group: &FailureGroup) -> String {
    let first = &group.failing[0].baseline;
    failure_text(first.thrown.first().map(String::as_str), &first.message)
}

/// What javac finds in scope, and what its list leaves out: classes, and methods with side effects.
fn names(suspect: &SuspiciousStatement, compiler: &Compiler) -> Result<Names> {
    let (lines, file) = (&suspect.statements.lines, &suspect.location.file);
    let mut names = Names::used_in(lines);
    let pairs = lines.iter().flat_map(|line| line.tokens().zip(line.tokens().skip(1)));
    let called: HashSet<&str> = pairs.filter(|(_, next)| *next == "(").map(|(name, _)| name).collect();
    let last = file.node_at(&(suspect.statement().span().end - 1..suspect.statement().span().end));
    let statement = [last]
        .into_iter()
        .chain(ancestors(last))
        .find(|node| node.kind().ends_with("statement") || node.kind() == "local_variable_declaration");
    if let Some(scope) =
        statement.map_or(Ok(None), |statement| compiler.scope_at(file, statement.start_byte()))?
    {
        names.plain.retain(|name| name.starts_with(char::is_uppercase) || called.contains(name.as_str()));
        let roots = scope.roots.iter().map(|root| root.name.trim_start_matches("this.").to_owned());
        names.plain.extend(roots.clone().chain(scope.statics.iter().map(|class| class.name.clone())));
        let members = scope.types.iter().flat_map(|known| &known.members);
        let statics = scope.statics.iter().flat_map(|class| &class.members);
        names.members.extend(roots.chain(members.chain(statics).map(|member| member.name.clone())));
    }
    names.plain.extend(IMPORTABLE.iter().filter_map(|class| class.rsplit('.').next()).map(str::to_owned));
    Ok(names)
}
