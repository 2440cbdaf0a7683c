//! The bug-fix pairs that a project's repairs can retrieve.

mod mining;
mod sources;
mod starter;
mod store;
mod symptoms;
mod terms;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::PastFix;
use aprd_host::{Cancel, Folders};
use aprd_models::retrieval::{self, Blend, Encoder, Index, Vector};
use aprd_syntax::Pair;
use store::{CorpusStore, Cursor};

pub(crate) use mining::is_production_java;
pub use mining::{forget_change, learn_change, move_learnt};
pub use sources::{SourceSummary, add, added_digest, list, remove};
pub(crate) use starter::jdk_class;
pub use starter::{StarterPair, starter_set};
pub use store::{PastPair, SourceKind};
pub use symptoms::{Symptoms, failure_text};
pub use terms::{pair_terms, pair_text, query_terms, query_text};

const ENCODED_AT_ONCE: usize = 32;
const LOADED_AT_ONCE: usize = 2000;
/// Among pairs that are about as near, the project's own are the better guide.
const OWN_BONUS: f32 = 0.05;
/// What a pair gains whose failure is just like the present one.
const SAME_FAILURE: f32 = 0.5;

/// A pair that a query has found.
#[derive(Clone, Copy)]
pub(crate) struct Near<'a> {
    pub past: &'a PastPair,
    /// The same in all queries.
    pub number: usize,
    /// Of the code, from 0 to about 2.
    pub nearness: f32,
    /// From 0 to 1.
    pub failure_likeness: f32,
}

/// A store, and which of the index's pairs are its own.
struct Loaded {
    store: CorpusStore,
    cursor: Cursor,
    numbers: Vec<usize>,
    /// This many of them have their vectors.
    encoded: usize,
}

#[derive(Default)]
pub(crate) struct Corpus {
    stores: Vec<Loaded>,
    entries: Vec<(PastPair, Symptoms)>,
    index: Index,
    /// Without it, BM25 works alone.
    pub encoder: Option<RefCell<Encoder>>,
}

impl PastPair {
    pub fn described(&self) -> PastFix {
        let Pair { bug, fix } = self.pair.clone();
        PastFix { bug, fix, source: self.source, commit: self.commit.clone(), title: self.title.clone() }
    }
}

impl Corpus {
    /// Mines, loads and encodes what is new, giving each of the three `time` at most.
    pub fn catch_up(
        &mut self,
        folders: &Folders,
        project: &Path,
        time: Duration,
        cancel: &Cancel,
    ) -> Result<()> {
        let stores = sources::stores_for(folders, project);
        let is_current = |(loaded, store): (&Loaded, &CorpusStore)| {
            loaded.store == *store && store.still_has(&loaded.cursor)
        };
        if stores.len() != self.stores.len() || !self.stores.iter().zip(&stores).all(is_current) {
            let fresh = |store| Loaded { store, cursor: Cursor::default(), numbers: Vec::new(), encoded: 0 };
            *self = Self {
                stores: stores.into_iter().map(fresh).collect(),
                encoder: self.encoder.take(),
                ..Self::default()
            };
            for (starter, vector) in starter_set().into_iter().zip(starter::vectors()) {
                self.index.add(pair_terms(&starter.past.pair), vector);
                self.entries.push(with_symptoms(starter.past));
            }
        }
        for step in [Self::mine, Self::load, Self::encode] {
            let deadline = Instant::now() + time;
            for store in 0..self.stores.len() {
                step(self, store, &|| Instant::now() < deadline && !cancel.is_cancelled())?;
            }
        }
        Ok(())
    }

    /// The pairs nearest to a line and its failure, best first.
    pub fn nearest(&self, line: &str, failure: &Symptoms, count: usize) -> Result<Vec<Near<'_>>> {
        let started = Instant::now();
        let vector = self
            .encoder
            .as_ref()
            .map(|encoder| encoder.borrow_mut().encode(&query_text(line)))
            .transpose()?;
        let scores = self.index.scores(&query_terms(line), &vector.unwrap_or_default(), Blend::HYBRID);
        let near = |number: usize| {
            let (past, symptoms) = &self.entries[number];
            Near { past, number, nearness: scores[number], failure_likeness: symptoms.likeness(failure) }
        };
        let favoured = (0..scores.len())
            .map(near)
            .map(|it| relevance(it.nearness, it.failure_likeness, it.past.source.is_own()));
        let best = retrieval::best(favoured.enumerate(), count);
        tracing::debug!(pairs = self.entries.len(), micros = started.elapsed().as_micros(), "retrieved");
        Ok(best.into_iter().map(|(number, _)| near(number)).collect())
    }

    /// A repository that has gone leaves the pairs that were mined from it.
    fn mine(&mut self, store: usize, may_go_on: &dyn Fn() -> bool) -> Result<()> {
        if let Err(error) = mining::history(&self.stores[store].store, may_go_on) {
            tracing::warn!("cannot mine a history: {error:#}");
        }
        Ok(())
    }

    fn load(&mut self, store: usize, may_go_on: &dyn Fn() -> bool) -> Result<()> {
        let Loaded { store, cursor, numbers, encoded } = &mut self.stores[store];
        loop {
            let entries = store.read(cursor, LOADED_AT_ONCE)?;
            let is_last = entries.len() < LOADED_AT_ONCE;
            for entry in entries {
                numbers.push(self.entries.len());
                self.index.add(pair_terms(&entry.pair), Vector::default());
                self.entries.push(with_symptoms(entry));
            }
            for vector in store.vectors(*encoded..numbers.len())? {
                self.index.set_vector(numbers[*encoded], vector);
                *encoded += 1;
            }
            if is_last || !may_go_on() {
                return Ok(());
            }
        }
    }

    fn encode(&mut self, store: usize, may_go_on: &dyn Fn() -> bool) -> Result<()> {
        let Loaded { store, numbers, encoded, .. } = &mut self.stores[store];
        let Some(encoder) = self.encoder.as_mut().map(RefCell::get_mut) else { return Ok(()) };
        for batch in numbers[*encoded..].chunks(ENCODED_AT_ONCE).take_while(|_| may_go_on()) {
            let vectors = batch
                .iter()
                .map(|number| encoder.encode(&pair_text(&self.entries[*number].0.pair)))
                .collect::<Result<Vec<_>>>()?;
            store.put_vectors(*encoded, &vectors)?;
            for (number, vector) in batch.iter().zip(vectors) {
                self.index.set_vector(*number, vector);
            }
            *encoded += batch.len();
        }
        Ok(())
    }
}

/// What pairs are retrieved by.
pub fn relevance(nearness: f32, failure_likeness: f32, is_own: bool) -> f32 {
    nearness + SAME_FAILURE * failure_likeness + OWN_BONUS * f32::from(is_own)
}

fn with_symptoms(past: PastPair) -> (PastPair, Symptoms) {
    let symptoms = past.failure.as_deref().map(Symptoms::of).unwrap_or_default();
    (past, symptoms)
}
