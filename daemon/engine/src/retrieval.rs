//! Retrieval-augmented patching: repairs a wrong statement, by the model's edits after the nearest past fix.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use aprd_api::{GeneratorName, Stage};
use aprd_models::LanguageModel;
use aprd_syntax::tree::ancestors;
use aprd_syntax::{StatementEdit, Statements, tokenize};
use regex::Regex;

use crate::corpus::Corpus;
use crate::edit_model::{EditPrompt, Names, ScoredEdit};
use crate::generator::{Candidate, Case, Generator, Place};
use crate::jvm::Execution;
use crate::lab::Lab;
use crate::rewrite::{self, Alteration, Attempt, IMPORTABLE, LineLead};

/// A line's turns: the width of the beam, and how far down the lines that turn comes.
const ROUNDS: [(usize, f64); 2] = [(16, 0.0), (64, 0.12)];
const MAX_LINES: usize = 40;
/// The fixes this near are tried as they stand too, since the model sees only one of them.
const REPLAYED: usize = 8;
/// Once there is a patch, this many more turns go to lines that are nearly as suspicious as its own.
const TURNS_AFTER_PATCH: usize = 3;
const MARGIN: f64 = 0.08;
/// Puts the model's likelihoods on the scale of the other generators' scores.
const PRIOR: f64 = -4.0;

static PACKAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(?:[a-z]\w*\.)+([A-Z])").expect("a valid pattern"));

struct Turn {
    lead: usize,
    round: usize,
    worth: f64,
}

pub(crate) struct Retrieval<'a> {
    leads: Vec<LineLead>,
    corpus: &'a Corpus,
    /// Best last.
    turns: Vec<Turn>,
    turns_after_patch: usize,
    /// Each lead's edits so far, as the lines that they give.
    tried: HashSet<(usize, String)>,
}

impl<'a> Retrieval<'a> {
    pub fn new(mut leads: Vec<LineLead>, corpus: &'a Corpus) -> Self {
        leads.truncate(MAX_LINES);
        let mut turns = Vec::new();
        for (round, (_, discount)) in ROUNDS.iter().enumerate().rev() {
            let each = leads.iter().enumerate().rev();
            turns.extend(each.map(|(lead, LineLead { place, .. })| Turn {
                lead,
                round,
                worth: place.score - discount,
            }));
        }
        turns.sort_by(|a, b| a.worth.total_cmp(&b.worth));
        Self { leads, corpus, turns, turns_after_patch: 0, tried: HashSet::new() }
    }

    fn take(
        &mut self,
        turn: &Turn,
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Vec<Candidate>> {
        lab.progress.stage(Stage::Generate);
        let lead = &self.leads[turn.lead];
        let mut edit_prompt = EditPrompt::about(&lead.code, lead.index);
        edit_prompt.failure = Some(failure(&case.failing[0].baseline));
        let nearest = self.corpus.nearest(&edit_prompt.line, REPLAYED)?;
        let Some(shown) = nearest.get(turn.round).or(nearest.first()) else { return Ok(Vec::new()) };
        let mut names = names(lead, lab)?;
        names.add_members_of(&shown.pair);
        for removed in case.change.removed_near(&lead.place.file, lead.line().span().start) {
            names.members.extend(Names::used_in(&Statements::of(removed).lines).members);
        }
        let mut proposals =
            edit_prompt.propose(model, Some(&shown.pair), &names, ROUNDS[turn.round].0, lab.cancel)?;

        let replays: Vec<_> = nearest
            .iter()
            .filter_map(|past| {
                let edit =
                    StatementEdit::read(&past.pair.edit()?.spelled(&past.pair.bug), &edit_prompt.line)?;
                names.has_variables_of(&edit).then_some((edit, *past))
            })
            .collect();
        let edits: Vec<_> = replays.iter().map(|(edit, _)| edit.clone()).collect();
        let likelihoods = edit_prompt.score(model, Some(&shown.pair), &edits, lab.cancel)?;
        proposals.extend(
            edits
                .into_iter()
                .zip(likelihoods)
                .map(|(edit, log_probability)| ScoredEdit { edit, log_probability }),
        );
        proposals.retain(|proposal| {
            self.tried.insert((turn.lead, tokenize(&proposal.edit.applied_to(&edit_prompt.line)).join(" ")))
        });
        tracing::trace!(line = edit_prompt.line, ?shown.pair, ?proposals);

        let mut candidates = Vec::new();
        let attempts: Vec<_> = proposals
            .iter()
            .map(|ScoredEdit { edit, log_probability }| {
                Attempt::new(lead, Alteration::of(lead, edit), f64::from(*log_probability) + PRIOR)
            })
            .collect();
        for index in rewrite::screen(&attempts, case, lab)? {
            let Some(mut candidate) = attempts[index].candidate(GeneratorName::Retrieval) else { continue };
            let fixed = proposals[index].edit.applied_to(&edit_prompt.line);
            let twin = replays
                .iter()
                .find(|(replay, _)| tokenize(&replay.applied_to(&edit_prompt.line)) == tokenize(&fixed));
            candidate.evidence.past_fix = Some(twin.map_or(*shown, |(_, past)| past).described());
            candidates.push(candidate);
        }
        tracing::debug!(
            file = lead.place.file.path,
            line = lead.place.line,
            edits = attempts.len(),
            survivors = candidates.len(),
            "tried a line"
        );
        Ok(candidates)
    }
}

impl Generator for Retrieval<'_> {
    fn has_no_site(&self) -> bool {
        self.leads.is_empty()
    }

    fn advance(
        &mut self,
        case: Case<'_>,
        model: &mut dyn LanguageModel,
        lab: &mut Lab,
    ) -> Result<Option<Vec<Candidate>>> {
        self.turns_after_patch = case.best.map_or(0, |_| self.turns_after_patch + 1);
        let is_worthwhile =
            |turn: &mut Turn| case.best.is_none_or(|best| turn.worth >= best.place_score - MARGIN);
        let turn =
            self.turns.pop_if(|turn| self.turns_after_patch <= TURNS_AFTER_PATCH && is_worthwhile(turn));
        turn.map(|turn| self.take(&turn, case, model, lab)).transpose()
    }

    /// Every edit that passed is on the shortlist already.
    fn reopen(&mut self, _: &Place) {}
}

/// As the adapter was trained to read it: without packages, or the framework's own exception.
fn failure(Execution { thrown, message, .. }: &Execution) -> String {
    let parts: Vec<&str> =
        thrown.iter().take(1).chain([message]).map(String::as_str).filter(|part| !part.is_empty()).collect();
    let whole = parts.join(": ");
    let short = PACKAGE.replace_all(&whole, "$1");
    match short.split_once(": ") {
        Some((thrown, rest)) if thrown.starts_with("Assertion") || thrown == "ComparisonFailure" => rest,
        _ => &short,
    }
    .to_owned()
}

/// What javac finds in scope, and what its list leaves out: classes, and methods with side effects.
fn names(lead: &LineLead, lab: &mut Lab) -> Result<Names> {
    let (lines, file) = (&lead.code.lines, &lead.place.file);
    let mut names = Names::used_in(lines);
    let pairs = lines.iter().flat_map(|line| line.tokens().zip(line.tokens().skip(1)));
    let called: HashSet<&str> = pairs.filter(|(_, next)| *next == "(").map(|(name, _)| name).collect();
    let last = file.node_at(&(lead.line().span().end - 1..lead.line().span().end));
    let statement = [last]
        .into_iter()
        .chain(ancestors(last))
        .find(|node| node.kind().ends_with("statement") || node.kind() == "local_variable_declaration");
    if let Some(vocabulary) =
        statement.map_or(Ok(None), |statement| lab.scope_at(file, statement.start_byte()))?
    {
        names.plain.retain(|name| name.starts_with(char::is_uppercase) || called.contains(name.as_str()));
        let roots = vocabulary.roots.iter().map(|root| root.name.trim_start_matches("this.").to_owned());
        names.plain.extend(roots.clone().chain(vocabulary.statics.iter().map(|class| class.name.clone())));
        let members = vocabulary.types.iter().flat_map(|known| &known.members);
        let statics = vocabulary.statics.iter().flat_map(|class| &class.members);
        names.members.extend(roots.chain(members.chain(statics).map(|member| member.name.clone())));
    }
    names.plain.extend(IMPORTABLE.iter().filter_map(|class| class.rsplit('.').next()).map(str::to_owned));
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_cut_down_to_what_tells() {
        let told = |thrown: &str, message: &str| {
            failure(&Execution {
                thrown: vec![thrown.into()],
                message: message.into(),
                ..Execution::default()
            })
        };
        assert_eq!(told("org.opentest4j.AssertionFailedError", "expected: <1.5>"), "expected: <1.5>");
        assert_eq!(told("java.lang.ArithmeticException", "/ by zero"), "ArithmeticException: / by zero");
        assert_eq!(told("java.lang.NullPointerException", ""), "NullPointerException");
    }
}
