//! Turns the best candidates into branches, and keeps the record and the branches in step.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Event, Outcome, Patch, PatchStatus, Repair};
use aprd_host::{Cancel, now_ms};

use crate::confirm::{Confirmation, Confirmer};
use crate::generator::{Best, Candidate};
use crate::lab::{Compiled, Draft, Lab, Selected};
use crate::progress::Progress;
use crate::screen;
use crate::source::splice;
use crate::suite::{Suite, Test};

const PER_RELATIVE: f64 = 1.5;
/// A candidate this far below the best would only waste its reader's time.
const SCORE_MARGIN: f64 = 10.0;
const MAX_SUBJECT: usize = 72;
const TESTS_IN_MESSAGE: usize = 10;
/// Candidates beyond this rank are not worth a run of all their tests.
const MAX_CHECKS_PER_ROUND: usize = 15;

struct Entry {
    candidate: Candidate,
    /// Its score, less what it owes to better candidates of its family.
    rank: f64,
    /// The failing tests that it was found for.
    cluster: usize,
    state: State,
}

enum State {
    Unchecked,
    Rejected,
    /// Its exact text passed these failing tests and every covering test known at the time.
    Screened {
        fixes: Vec<String>,
        reached: usize,
        patch_id: Option<String>,
    },
}

/// Every candidate so far. The best few that differ are on branches.
#[derive(Default)]
pub(crate) struct Shortlist {
    entries: Vec<Entry>,
    published: usize,
}

impl Shortlist {
    pub fn add(&mut self, cluster: usize, candidates: Vec<Candidate>) {
        for candidate in candidates {
            let twin = |entry: &Entry| {
                entry.candidate.splices == candidate.splices
                    && entry.candidate.place.file.path == candidate.place.file.path
            };
            if !self.entries.iter().any(twin) {
                self.entries.push(Entry { candidate, rank: 0.0, cluster, state: State::Unchecked });
            }
        }
        self.entries.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
        let mut ahead: HashMap<String, HashSet<String>> = HashMap::new();
        for Entry { candidate, rank, .. } in &mut self.entries {
            let relatives = ahead.entry(candidate.family.clone()).or_default();
            relatives.insert(candidate.key.clone());
            *rank = candidate.score - PER_RELATIVE * (relatives.len() - 1).pow(2) as f64;
        }
        self.entries.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    }

    /// The best published patch that mends all of `tests`.
    pub fn best_for(&self, tests: &[Arc<Test>]) -> Option<Best> {
        let mends = |fixes: &[String]| tests.iter().all(|test| fixes.contains(&test.label));
        let Entry { candidate, .. } = self.entries.iter().find(
            |entry| matches!(&entry.state, State::Screened { fixes, patch_id: Some(_), .. } if mends(fixes)),
        )?;
        Some(Best { score: candidate.score, place_score: candidate.place.score })
    }

    /// The real build has turned a patch down. Returns its candidate and cluster.
    pub fn reject(&mut self, id: &str) -> Option<(Candidate, usize)> {
        let entry = self
            .entries
            .iter_mut()
            .find(|entry| matches!(&entry.state, State::Screened { patch_id: Some(own), .. } if own == id))?;
        entry.state = State::Rejected;
        Some((entry.candidate.clone(), entry.cluster))
    }

    /// Checks candidates, best first, until each cluster has its share of branches, and withdraws the rest.
    pub fn publish(&mut self, clusters: &[Vec<Arc<Test>>], suite: &Suite, lab: &mut Lab) -> Result<()> {
        let limit = lab.options.patches;
        let confirmed: Vec<String> = lab.progress.read(|repair| {
            repair
                .patches
                .iter()
                .filter(|patch| patch.status == PatchStatus::Confirmed)
                .map(|patch| patch.id.clone())
                .collect()
        });
        let is_confirmed = |entry: &Entry| matches!(&entry.state, State::Screened { patch_id: Some(id), .. } if confirmed.contains(id));
        let mut chosen: Vec<usize> =
            (0..self.entries.len()).filter(|index| is_confirmed(&self.entries[*index])).collect();
        let mut keys: HashSet<String> =
            chosen.iter().map(|index| self.entries[*index].candidate.key.clone()).collect();
        let (mut checks, mut best) = (0, vec![f64::MIN; clusters.len()]);
        // The clusters take turns, so that each has a patch before any has two.
        for cluster in (0..limit).flat_map(|_| 0..clusters.len()) {
            for index in 0..self.entries.len() {
                let entry = &mut self.entries[index];
                if chosen.len() >= limit
                    || entry.cluster != cluster
                    || keys.contains(&entry.candidate.key)
                    || entry.candidate.score < best[cluster] - SCORE_MARGIN
                {
                    continue;
                }
                if entry.is_stale(suite)
                    && (checks < MAX_CHECKS_PER_ROUND || matches!(entry.state, State::Screened { .. }))
                {
                    checks += 1;
                    entry.check(clusters, suite, lab)?;
                }
                if matches!(entry.state, State::Screened { .. }) {
                    keys.insert(entry.candidate.key.clone());
                    best[cluster] = best[cluster].max(entry.candidate.score);
                    chosen.push(index);
                    self.make_branch(index, lab.progress)?;
                    break;
                }
            }
        }
        self.keep_only(&chosen, lab.progress)
    }

    fn make_branch(&mut self, index: usize, progress: &Progress) -> Result<()> {
        let Entry { candidate, state: State::Screened { fixes, reached, patch_id: patch_id @ None }, .. } =
            &mut self.entries[index]
        else {
            return Ok(());
        };
        self.published += 1;
        let repair = progress.read(Repair::clone);
        let id = format!("{}.{}", repair.id, self.published);
        let file = &candidate.place.file;
        let contents = [(file.path.clone(), file.patched_bytes(&candidate.splices))];
        let fix = aprd_git::commit_fix(
            &repair.project,
            &repair.snapshot,
            &contents,
            &commit_message(candidate, fixes, *reached),
        )?;
        let patch = Patch {
            branch: aprd_git::create_branch(
                &repair.project,
                &aprd_git::branch_name(&fixes[0], &id),
                &fix.commit,
            )?,
            id: patch_id.insert(id).clone(),
            generator: candidate.generator,
            status: PatchStatus::Screened,
            commit: fix.commit,
            summary: candidate.summary.clone(),
            file: file.path.clone(),
            line: candidate.place.line,
            diff: fix.diff,
            found_after_ms: now_ms().saturating_sub(repair.started_at_ms),
            confirmed_after_ms: None,
            fixes: fixes.clone(),
            evidence: aprd_api::Evidence { passing_reached: *reached, ..candidate.evidence.clone() },
        };
        progress.update(|repair| {
            repair.stats.first_screened_ms.get_or_insert(patch.found_after_ms);
            repair.patches.push(patch.clone());
        });
        progress.emit(Event::PatchScreened { patch: Box::new(patch) });
        Ok(())
    }

    fn keep_only(&mut self, chosen: &[usize], progress: &Progress) -> Result<()> {
        let (mut order, failing) = (Vec::new(), progress.read(|repair| repair.failing_tests.len()));
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if let State::Screened { patch_id, fixes, .. } = &mut entry.state {
                match chosen.iter().position(|kept| *kept == index) {
                    // A patch that mends every failing test goes before those that mend some.
                    Some(turn) => order.push((fixes.len() < failing, turn, patch_id.clone())),
                    None => *patch_id = None,
                }
            }
        }
        order.sort();
        let rank = |patch: &Patch| order.iter().position(|(.., id)| id.as_ref() == Some(&patch.id));
        progress.update(|repair| repair.patches.sort_by_key(rank));
        for patch in
            progress.read(|repair| repair.patches.clone()).iter().filter(|patch| rank(patch).is_none())
        {
            withdraw(patch, "Better patches were found, or more tests were run.", progress)?;
        }
        Ok(())
    }
}

impl Entry {
    fn is_stale(&self, suite: &Suite) -> bool {
        match self.state {
            State::Unchecked => true,
            State::Rejected => false,
            State::Screened { reached, .. } => reached < suite.covering(self.candidate.place.slot).len(),
        }
    }

    /// Runs the text that will be committed, with classes of its own.
    fn check(&mut self, clusters: &[Vec<Arc<Test>>], suite: &Suite, lab: &mut Lab) -> Result<()> {
        let (file, slot) = (&self.candidate.place.file, self.candidate.place.slot);
        let patch_id = match std::mem::replace(&mut self.state, State::Rejected) {
            State::Screened { patch_id, .. } => patch_id,
            _ => None,
        };
        let mut draft = Draft::default();
        draft.push(&splice(&file.text, &self.candidate.splices));
        let Compiled::Program(program) = lab.compile(file, &draft)? else { return Ok(()) };
        let (patched, own) = (Selected::new(program, None), &clusters[self.cluster]);
        let covering = suite.covering(slot);
        let shares: Vec<&[Arc<Test>]> = match covering.len().div_ceil(lab.workers()) {
            0..20 => vec![&covering],
            size => covering.chunks(size).collect(),
        };
        let verdicts = lab.each(&shares, |seat, share| screen::passes(seat, &patched, true, own, share))?;
        if verdicts.iter().all(|verdict| *verdict == Some(true)) {
            let others: Vec<&Arc<Test>> = clusters
                .iter()
                .flatten()
                .filter(|test| test.count(slot) > 0 && !own.iter().any(|own| Arc::ptr_eq(own, test)))
                .collect();
            let verdicts = lab.each(&others, |seat, test| {
                screen::passes(seat, &patched, true, std::slice::from_ref(test), &[])
            })?;
            let mended = others
                .into_iter()
                .zip(verdicts)
                .filter(|(_, verdict)| *verdict == Some(true))
                .map(|(test, _)| test);
            let mut fixes: Vec<String> = own.iter().chain(mended).map(|test| test.label.clone()).collect();
            fixes.sort();
            fixes.dedup();
            self.state = State::Screened { fixes, reached: suite.covering(slot).len(), patch_id };
        }
        Ok(())
    }
}

pub(crate) fn next_unconfirmed(progress: &Progress) -> Option<Patch> {
    progress.read(|repair| repair.patches.iter().find(|patch| patch.status == PatchStatus::Screened).cloned())
}

/// Puts a patch through the real build, and records the verdict.
pub(crate) fn confirm(
    confirmer: &mut Confirmer,
    patch: &Patch,
    progress: &Progress,
    cancel: &Cancel,
) -> Result<Confirmation> {
    let confirmation = confirmer.confirm(patch, cancel)?;
    match &confirmation {
        Confirmation::Confirmed { passed } => {
            let mut patch = Patch { status: PatchStatus::Confirmed, ..patch.clone() };
            patch.evidence.build_passed = *passed;
            progress.update(|repair| {
                patch.confirmed_after_ms = Some(now_ms().saturating_sub(repair.started_at_ms));
                repair
                    .patches
                    .iter_mut()
                    .filter(|own| own.id == patch.id)
                    .for_each(|own| *own = patch.clone());
                if repair.outcome == Outcome::NoPatch {
                    repair.outcome = Outcome::Repaired;
                }
            });
            progress.emit(Event::PatchConfirmed { patch: Box::new(patch) });
        }
        Confirmation::Rejected { reason, .. } => withdraw(patch, reason, progress)?,
        Confirmation::Unusable { reason } => progress.note(reason),
    }
    Ok(confirmation)
}

pub(crate) fn withdraw_unconfirmed(progress: &Progress, reason: &str) -> Result<()> {
    while let Some(patch) = next_unconfirmed(progress) {
        withdraw(&patch, reason, progress)?;
    }
    Ok(())
}

fn withdraw(patch: &Patch, reason: &str, progress: &Progress) -> Result<()> {
    aprd_git::delete_branch(&progress.read(|repair| repair.project.clone()), &patch.branch, &patch.commit)?;
    progress.update(|repair| {
        repair.patches.retain(|own| own.id != patch.id);
        if repair.outcome == Outcome::Repaired && repair.patches.is_empty() {
            repair.outcome = Outcome::NoPatch;
        }
    });
    progress.emit(Event::PatchWithdrawn { id: patch.id.clone(), reason: reason.to_owned() });
    Ok(())
}

fn commit_message(candidate: &Candidate, fixes: &[String], reached: usize) -> String {
    let summary = &candidate.summary;
    let mut message = match summary.chars().count() <= MAX_SUBJECT {
        true => format!("{summary}\n\n"),
        false => format!("Mend {}\n\n{summary}.\n\n", candidate.place.method),
    };
    message.push_str("These tests fail without this change and pass with it:\n\n");
    for test in fixes.iter().take(TESTS_IN_MESSAGE) {
        message.push_str(&format!("- {}\n", test.replace(char::is_control, " ")));
    }
    if fixes.len() > TESTS_IN_MESSAGE {
        message.push_str(&format!("- and {} more\n", fixes.len() - TESTS_IN_MESSAGE));
    }
    message
        + &format!(
            "\nOther tests that reach it and still pass: {reached}.\nWritten by aprd. Passing tests does not make it right, so review it.\n"
        )
}
