//! Every candidate so far, in order. The best few that differ are on branches.

mod entry;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use aprd_api::{GeneratorName, OfferedPatch, Options, PatchStatus};

use crate::diagnose::Cluster;
use crate::generator::{Best, Candidate, meaning};
use crate::lab::Lab;
use crate::progress::Progress;
use crate::suite::Suite;
use crate::{publish, rank};
use entry::{Entry, State};

const PER_RELATIVE: f64 = 1.5;
/// Two generators that arrive at one patch vouch for it.
const AGREEMENT: f64 = 1.0;
/// A candidate this far below the best would only waste its reader's time.
const SCORE_MARGIN: f64 = 10.0;
/// This many of a cluster's best are checked and weighed against each other, however few the user wants to see.
const CONTENDERS: usize = 5;
/// Candidates beyond this rank are not worth a run of all their tests.
const MAX_CHECKS_PER_ROUND: usize = 15;

#[derive(Default)]
pub(crate) struct Shortlist {
    entries: Vec<Entry>,
    published: usize,
    courses: rank::Courses,
}

impl Shortlist {
    pub fn add(&mut self, cluster: usize, is_piece: bool, candidates: Vec<Candidate>) {
        for candidate in candidates {
            let meaning = meaning(&candidate.file_edits);
            let is_same = |entry: &&mut Entry| entry.meaning == meaning && entry.cluster == cluster;
            let Some(Entry { candidate: known, generators, may_only_disable, .. }) =
                self.entries.iter_mut().find(is_same)
            else {
                let generators = vec![candidate.generator];
                self.entries.push(Entry {
                    candidate,
                    meaning,
                    generators,
                    rank: 0.0,
                    cluster,
                    is_piece,
                    may_only_disable: false,
                    state: State::Unchecked,
                });
                continue;
            };
            if !generators.contains(&candidate.generator) {
                // The revert of a slip is a template too, which says nothing new.
                let is_news = ![known.generator, candidate.generator].contains(&GeneratorName::Regression);
                generators.push(candidate.generator);
                let own = candidate.score + rank::MAY_ONLY_DISABLE * f64::from(*may_only_disable);
                known.score = known.score.max(own) + AGREEMENT * f64::from(is_news);
                known.evidence.past_fix =
                    known.evidence.past_fix.take().or(candidate.evidence.past_fix.filter(|_| is_news));
                if known.evidence.values.is_empty() {
                    known.evidence.values = candidate.evidence.values;
                }
            }
        }
        self.demote_disguised_deletions(cluster);
    }

    fn demote_disguised_deletions(&mut self, cluster: usize) {
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let makes_needless = |other: &Entry| {
                other.cluster == cluster && rank::may_only_disable(&entry.candidate, &other.candidate)
            };
            if entry.cluster == cluster && !entry.may_only_disable && self.entries.iter().any(makes_needless)
            {
                self.entries[index].may_only_disable = true;
                self.entries[index].candidate.score += rank::MAY_ONLY_DISABLE;
            }
        }
    }

    /// The best screened candidate that mends all of the cluster, and the tests that it mends.
    pub fn screened_for(&self, cluster: &Cluster) -> Option<(&Candidate, &[String])> {
        self.entries.iter().filter(|entry| entry.is_piece == cluster.is_piece).find_map(|entry| match &entry
            .state
        {
            State::Screened { fixes, .. }
                if cluster.failing.iter().all(|test| fixes.contains(&test.label)) =>
            {
                Some((&entry.candidate, &fixes[..]))
            }
            _ => None,
        })
    }

    pub fn best_for(&self, cluster: &Cluster) -> Option<Best> {
        let (best, _) = self.screened_for(cluster)?;
        Some(Best {
            score: best.score,
            place_score: best.place().score,
            is_doubtful: rank::is_doubtful(best),
            is_feeble: rank::is_feeble(best),
            is_strong: rank::is_strong(best),
        })
    }

    /// One patch for clusters whose best patches are the same edit at different places, and the first of those clusters.
    pub fn twins_joined(&self, clusters: &[Cluster]) -> Option<(usize, Candidate)> {
        let bests: Vec<_> = clusters.iter().map(|cluster| Some(self.screened_for(cluster)?.0)).collect();
        bests.iter().enumerate().find_map(|(index, best)| {
            let mut twins = vec![(*best)?.clone()];
            for other in bests[index + 1..].iter().flatten() {
                if rank::is_same_edit(&twins[0], other) && twins.iter().all(|twin| twin.key != other.key) {
                    twins.push((*other).clone());
                }
            }
            Some((index, rank::joined(&twins).filter(|_| twins.len() > 1)?))
        })
    }

    /// The candidate behind a patch, and its cluster.
    pub fn source_of(&self, id: &str) -> Option<(&Candidate, usize)> {
        self.entries
            .iter()
            .find(|entry| entry.patch_id() == Some(id))
            .map(|entry| (&entry.candidate, entry.cluster))
    }

    /// The real build has turned a patch down. Returns its candidate and cluster.
    pub fn reject(&mut self, id: &str) -> Option<(Candidate, usize)> {
        let entry = self.entries.iter_mut().find(|entry| entry.patch_id() == Some(id))?;
        entry.state = State::Rejected;
        Some((entry.candidate.clone(), entry.cluster))
    }

    /// Checks candidates, best first, until each cluster has its share of branches, and withdraws the rest.
    pub fn publish(&mut self, clusters: &[Cluster], suite: &Suite, lab: &mut Lab) -> Result<()> {
        let mut checks = 0;
        loop {
            self.order();
            let chosen = self.choose(clusters, checks < MAX_CHECKS_PER_ROUND, lab);
            let offered = self.offered(&chosen, lab);
            let stale = chosen.iter().position(|index| self.entries[*index].is_stale(suite));
            // The best is shown before the others are checked.
            for index in &offered[..stale.map_or(offered.len(), |first| first.min(offered.len()).min(1))] {
                self.make_branch(*index, lab.progress)?;
            }
            let Some(stale) = stale else {
                return self.keep_only(&offered, &chosen, lab.options, lab.progress);
            };
            self.entries[chosen[stale]].check(clusters, suite, &mut self.courses, lab)?;
            checks += 1;
        }
    }

    fn order(&mut self) {
        self.entries.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
        let mut ahead: HashMap<(usize, String), HashSet<String>> = HashMap::new();
        for entry in self.entries.iter_mut().filter(|entry| !matches!(entry.state, State::Rejected)) {
            let relatives = ahead.entry((entry.cluster, entry.candidate.family.clone())).or_default();
            relatives.insert(entry.candidate.key.clone());
            entry.rank = entry.candidate.score - PER_RELATIVE * (relatives.len() - 1).pow(2) as f64;
        }
        self.entries.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    }

    /// The clusters take turns, so that each has a patch before any has two. A piece gets one turn, at the end.
    fn choose(&self, clusters: &[Cluster], unchecked_too: bool, lab: &Lab) -> Vec<usize> {
        let mut chosen: Vec<_> =
            (0..self.entries.len()).filter(|index| is_confirmed(&self.entries[*index], lab)).collect();
        let mut best = vec![f64::MIN; clusters.len()];
        let (pieces, wholes): (Vec<usize>, Vec<_>) =
            (0..clusters.len()).partition(|index| clusters[*index].is_piece);
        let turns = (0..CONTENDERS).flat_map(|round| wholes.iter().map(move |cluster| (round, *cluster)));
        for (round, cluster) in turns.chain(pieces.into_iter().map(|piece| (0, piece))) {
            if chosen.iter().filter(|index| self.entries[**index].cluster == cluster).count() > round {
                continue;
            }
            let is_due = |entry: &Entry| {
                let is_like = |other: &usize| {
                    let other = &self.entries[*other];
                    other.is_piece == entry.is_piece
                        && (other.candidate.key == entry.candidate.key || other.meaning == entry.meaning)
                };
                let is_open = match entry.state {
                    State::Unchecked => unchecked_too,
                    State::Rejected => false,
                    State::Screened { .. } => true,
                };
                entry.cluster == cluster
                    && is_open
                    && entry.candidate.score >= best[cluster] - SCORE_MARGIN
                    && !chosen.iter().any(is_like)
            };
            if let Some(index) = self.entries.iter().position(is_due) {
                best[cluster] = best[cluster].max(self.entries[index].candidate.score);
                chosen.push(index);
            }
        }
        chosen
    }

    /// Those of `chosen` that get a branch: as many as the user wants, and in any case each cluster's best.
    fn offered(&self, chosen: &[usize], lab: &Lab) -> Vec<usize> {
        let (mut offered, mut served) = (Vec::new(), HashSet::new());
        for index in chosen.iter().filter(|index| !self.entries[**index].is_piece) {
            let entry = &self.entries[*index];
            if served.insert(entry.cluster) || offered.len() < lab.options.patches || is_confirmed(entry, lab)
            {
                offered.push(*index);
            }
        }
        offered
    }

    fn make_branch(&mut self, index: usize, progress: &Progress) -> Result<()> {
        if let Entry {
            candidate,
            is_piece: false,
            state: State::Screened { fixes, reached, patch_id: id @ None },
            ..
        } = &mut self.entries[index]
        {
            self.published += 1;
            *id = Some(publish::publish(candidate, self.published, fixes, *reached, progress)?);
        }
        Ok(())
    }

    fn keep_only(
        &mut self,
        offered: &[usize],
        chosen: &[usize],
        options: &Options,
        progress: &Progress,
    ) -> Result<()> {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if let State::Screened { patch_id, .. } = &mut entry.state {
                patch_id.take_if(|_| !offered.contains(&index));
            }
        }
        let turn = |patch: &OfferedPatch| {
            chosen.iter().position(|index| self.entries[*index].patch_id() == Some(&patch.id))
        };
        for patch in
            progress.read(|repair| repair.patches.clone()).iter().filter(|patch| turn(patch).is_none())
        {
            publish::withdraw(patch, "Better patches were found, or more tests were run.", progress)?;
        }
        progress.update(|repair| {
            // A patch that mends every failing test goes before those that mend some.
            let failing = repair.failing_tests.len();
            repair.patches.sort_by_key(|patch| (patch.fixes.len() < failing, turn(patch)));
            for patch in &mut repair.patches {
                let Some(own) = turn(patch).map(|turn| &self.entries[chosen[turn]]) else { continue };
                let others = chosen.iter().map(|index| &self.entries[*index]);
                let agrees = |other: &Entry| {
                    other.meaning == own.meaning
                        || own.candidate.trigger.is_some() && other.candidate.trigger == own.candidate.trigger
                };
                let rivals = others.filter(|other| other.cluster == own.cluster && !agrees(other));
                let rival = rivals.map(|other| other.candidate.score).reduce(f64::max);
                (patch.score, patch.confidence) =
                    (own.rank, rank::confidence(&own.candidate, rival, options));
                patch.evidence.past_fix.clone_from(&own.candidate.evidence.past_fix);
            }
        });
        Ok(())
    }
}

fn is_confirmed(entry: &Entry, lab: &Lab) -> bool {
    let is_own =
        |patch: &OfferedPatch| patch.status == PatchStatus::Confirmed && entry.patch_id() == Some(&patch.id);
    lab.progress.read(|repair| repair.patches.iter().any(is_own))
}
