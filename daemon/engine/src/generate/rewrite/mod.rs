//! Has a larger model rewrite methods, and answers each attempt with its verdict.

mod author;
mod draft;
mod members;
mod merge;
mod prompt;
mod reply;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{GeneratorName, Position, Stage};
use aprd_host::{count, name_some};
use aprd_models::chat::{Message, Reply, Role};
use aprd_syntax::{FileEdit, TextEdit};

use super::generator::{Generator, Step, Turn};
use crate::candidate::{Candidate, Feature, Features};
use crate::localize::FailureGroup;
use crate::patch::{Patch, SuspiciousLine};
use crate::progress::Progress;
use crate::rank::{Refutation, Strength};
use crate::validate::{Proposal, Selection, Verdict};
use crate::workspace::Workspace;
use author::Request;
use prompt::Prompt;

pub(crate) use author::Consultation;
pub use author::{Author, Venue};
pub(crate) use prompt::PromptWriter;

/// The first, and three after a verdict. Later ones hardly ever succeed.
const ATTEMPTS: usize = 4;
/// It doubles after a reply that was cut off.
const REPLY_TOKENS: u64 = 2048;
/// A first attempt counts as much as one of the likeliest templates, and each later one for less.
const FIRST_LOG_PROBABILITY: f64 = -2.0;

pub(super) struct Rewrite<'a> {
    consultation: &'a Consultation<'a>,
    writer: PromptWriter<'a>,
    progress: &'a Progress<'a>,
    group: Arc<FailureGroup>,
    lines: Vec<SuspiciousLine>,
    /// With the conversation so far, once it has begun.
    prompt: Option<Prompt>,
    attempts: usize,
    reply_tokens: u64,
    state: State,
}

enum State {
    /// The next request is due.
    Due,
    Asking(Request),
    Proposed(Vec<FileEdit>),
    /// A fuller check may still turn it down.
    Offered,
    Ended,
}

impl PromptWriter<'_> {
    /// Writes down the first request for a group, and sends nothing.
    pub fn log(&self, group: &FailureGroup, path: &Path) -> Result<()> {
        let prompt = self.first(group, &group.lines)?;
        if !prompt.shown.is_empty() {
            author::outgoing(&prompt.messages, self.redactor, Some(path))?;
        }
        Ok(())
    }
}

impl<'a> Rewrite<'a> {
    pub fn new(
        consultation: &'a Consultation<'a>,
        writer: PromptWriter<'a>,
        progress: &'a Progress<'a>,
        group: &Arc<FailureGroup>,
        at: Option<&Position>,
    ) -> Self {
        let mut lines = group.lines.clone();
        lines.retain(|line| at.is_none_or(|at| (&at.file, at.line) == (&line.file.path, line.line)));
        let (group, state) = (Arc::clone(group), if lines.is_empty() { State::Ended } else { State::Due });
        Self {
            consultation,
            writer,
            progress,
            group,
            lines,
            prompt: None,
            attempts: 0,
            reply_tokens: REPLY_TOKENS,
            state,
        }
    }

    fn ask(&mut self) -> Result<Step> {
        self.progress.stage(Stage::Generate);
        let prompt = match &mut self.prompt {
            Some(prompt) => prompt,
            none => none.insert(self.writer.first(&self.group, &self.lines)?),
        };
        if prompt.shown.is_empty() {
            self.state = State::Ended;
            return Ok(Step::Done);
        }
        let Some(request) = self.consultation.ask(&prompt.messages, self.reply_tokens)? else {
            let Author { name, max_tokens, .. } = self.consultation.author;
            return Ok(self.end(format!(
                "{name} was asked no further, since a repair may take only {max_tokens} tokens."
            )));
        };
        (self.state, self.attempts) = (State::Asking(request), self.attempts + 1);
        Ok(Step::Waiting)
    }

    fn read(&mut self, Reply { text, is_cut_off, .. }: Reply, limit: u64) -> Step {
        let (name, text) = (&self.consultation.author.name, reply::without_reasoning(&text));
        if is_cut_off || text.trim().is_empty() {
            self.progress.note(if is_cut_off {
                self.reply_tokens *= 2;
                format!("A reply of {name} was cut off at its limit of {limit} tokens or by the server's own, and was not used.")
            } else {
                format!("A reply of {name} was empty.")
            });
            return self.try_again(None);
        }
        let Some(prompt) = &mut self.prompt else { return Step::Done };
        let is_repeated = prompt.messages.iter().any(|it| it.role == Role::Assistant && it.content == text);
        // A server samples, but a local model would go on repeating itself.
        if is_repeated && self.consultation.author.venue != Venue::Server {
            return self.end(format!("{name} gave no fix that holds, and began to repeat itself."));
        }
        let pieces = reply::pieces(&prompt::restored(&text, &prompt.shown, self.writer.redactor));
        prompt.messages.push(Message { role: Role::Assistant, content: text });
        let sources = &self.writer.workspace.sources;
        let find = |class: &str| sources.editable_class(class).ok()?;
        match merge::merge(&pieces, &prompt.shown, &find) {
            Ok(edits) => {
                self.progress.count(|stats| stats.candidates += 1);
                let tests = Selection::Covering { counts_diverging: false };
                let proposal = Proposal::of(Patch::editing(edits.clone()), tests);
                self.state = State::Proposed(edits);
                Step::Propose(vec![proposal])
            }
            Err(complaint) => self.try_again(Some(&complaint)),
        }
    }

    fn try_again(&mut self, complaint: Option<&str>) -> Step {
        if self.attempts == ATTEMPTS {
            let name = &self.consultation.author.name;
            return self.end(format!("{name} gave no fix that holds in {}.", count(ATTEMPTS, "attempt")));
        }
        if let (Some(prompt), Some(complaint)) = (&mut self.prompt, complaint) {
            prompt.messages.push(prompt::retry(complaint));
        }
        self.state = State::Due;
        Step::Offer(Vec::new())
    }

    fn end(&mut self, note: String) -> Step {
        self.progress.note(note);
        self.state = State::Ended;
        Step::Done
    }

    fn candidate(&self, edits: Vec<FileEdit>) -> Candidate {
        let changes = edits.iter().flat_map(|edit| edit.edits.iter().map(move |change| (edit, change)));
        let mut locations: Vec<SuspiciousLine> = changes
            .filter(|(edit, change)| {
                edit.code_edits().next().is_none() || edit.code_edits().any(|it| it == *change)
            })
            .map(|(edit, change)| location(edit, change, &self.group, self.writer.workspace))
            .collect();
        locations.sort_by(|one, other| other.score.total_cmp(&one.score));
        let mut methods: Vec<&str> = locations.iter().map(|location| location.method.as_str()).collect();
        methods.dedup();
        let summary = format!("Rewrite {}", name_some(methods, 2));
        let log_probability = FIRST_LOG_PROBABILITY - (self.attempts - 1) as f64;
        let features = Features::default().with(Feature::LogProbability, log_probability);
        let mut candidate =
            Candidate::new(GeneratorName::Rewrite, Patch::editing(edits), locations, features, summary);
        candidate.evidence.past_fix = self.prompt.as_ref().and_then(|prompt| prompt.past_fix.clone());
        candidate
    }
}

impl Generator for Rewrite<'_> {
    fn has_site(&self) -> bool {
        !self.lines.is_empty()
    }

    fn propose(&mut self, turn: Turn) -> Result<Step> {
        let is_last = self.consultation.author.venue == Venue::Cpu;
        match &mut self.state {
            State::Due if turn.best.is_some_and(|best| best.strength() == Strength::Strong) => Ok(Step::Done),
            State::Due if is_last && turn.deadline.time_left().is_some() => Ok(Step::Waiting),
            State::Due if is_last && turn.best.is_some_and(|best| best.is_offered) => {
                self.state = State::Ended;
                Ok(Step::Done)
            }
            State::Due => self.ask(),
            State::Asking(request) => Ok(match self.consultation.collect(request) {
                None => Step::Waiting,
                Some(Ok((reply, tokens))) => {
                    self.progress.count(|stats| stats.rewrite_tokens += tokens);
                    let limit = request.reply_tokens;
                    self.read(reply, limit)
                }
                Some(Err(error)) => {
                    self.progress.count(|stats| stats.rewrite_failed = true);
                    self.end(format!("{} gave no reply. {error:#}", self.consultation.author.name))
                }
            }),
            State::Proposed(_) | State::Offered | State::Ended => Ok(Step::Done),
        }
    }

    fn feedback(&mut self, verdicts: &[Verdict], _: Turn) -> Result<Step> {
        let State::Proposed(edits) = std::mem::replace(&mut self.state, State::Offered) else {
            return Ok(Step::Done);
        };
        // Only the search's time has ended, and this answer is worth more.
        if let Verdict::NotRun(_) = verdicts[0] {
            return Ok(Step::Offer(vec![self.candidate(edits)]));
        }
        self.progress.count(|stats| stats.executed += u64::from(verdicts[0].was_run()));
        let (complaint, candidate) = (self.writer.complaint(&verdicts[0], &edits), self.candidate(edits));
        if complaint.is_some() {
            self.try_again(complaint.as_deref());
        }
        // One that does damage is still a guess.
        Ok(Step::Offer(verdicts[0].passes().then_some(candidate).into_iter().collect()))
    }

    fn refuted(&mut self, Refutation { candidate, verdict, .. }: &Refutation, _: bool) {
        if matches!(self.state, State::Offered) && candidate.generator == GeneratorName::Rewrite {
            self.try_again(self.writer.complaint(verdict, &candidate.patch.edits).as_deref());
        }
    }

    fn is_unfinished(&self) -> bool {
        matches!(self.state, State::Due | State::Asking(_))
    }
}

/// The line that an edit is for: the nearest that has code, as suspicious as the most suspicious of its method.
fn location(
    edit: &FileEdit,
    change: &TextEdit,
    group: &FailureGroup,
    workspace: &Workspace,
) -> SuspiciousLine {
    let (file, line) = (&edit.file, edit.file.line_of(change.range.start));
    let known = workspace.sources.line_ids(&file.path).into_iter().flatten();
    let nearest = known.min_by_key(|(other, _)| (other.abs_diff(line), **other < line));
    let (line, line_id) = nearest.map_or((line, 0), |(line, id)| (*line, *id));
    let unmeasured = SuspiciousLine { line_id, ..SuspiciousLine::unmeasured(Arc::clone(file), line, 0.0) };
    match group.lines.iter().find(|it| it.file.path == file.path && it.method == unmeasured.method) {
        Some(best) => SuspiciousLine { score: best.score, ochiai: best.ochiai, ..unmeasured },
        None => unmeasured,
    }
}
