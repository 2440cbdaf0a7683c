//! Writes a repair's record, and tells the observer of each change. The engine never reads it back.

use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use aprd_api::{
    BreakingChange, Event, Guess, Location, ObservedValue, OfferedPatch, Outcome, Position, Repair, SetAside,
    SetAsideReason, Stage, Stats,
};
use aprd_host::now_ms;

/// Gets each event, with the record after it.
pub type Observer<'a> = &'a (dyn Fn(&Repair, &Event) + Sync);

pub(crate) struct Progress<'a> {
    state: Mutex<State>,
    observer: Observer<'a>,
}

struct State {
    repair: Repair,
    current: Option<(Stage, Instant)>,
}

impl State {
    fn close_stage(&mut self) {
        if let Some((stage, since)) = self.current.take() {
            *self.repair.stats.stage_ms.entry(stage).or_default() += since.elapsed().as_millis() as u64;
        }
    }
}

impl<'a> Progress<'a> {
    pub fn new(repair: Repair, observer: Observer<'a>) -> Self {
        Self { state: Mutex::new(State { repair, current: None }), observer }
    }

    pub fn emit(&self, event: Event) {
        (self.observer)(&self.lock().repair, &event);
    }

    /// Observers see the new figures with the next event.
    pub fn count(&self, change: impl FnOnce(&mut Stats)) {
        change(&mut self.lock().repair.stats);
    }

    /// How many patches have been run against a test.
    pub fn executed(&self) -> u64 {
        self.lock().repair.stats.executed
    }

    pub fn search_advanced(&self) {
        let Stats { candidates, executed, .. } = self.lock().repair.stats;
        self.emit(Event::SearchAdvanced { candidates, executed });
    }

    /// Time counts to `stage` from now. The search goes round its stages at every site, so each is
    /// announced only the first time, and again after a confirmation.
    pub fn stage(&self, stage: Stage) {
        let mut state = self.lock();
        state.close_stage();
        state.current = Some((stage, Instant::now()));
        let shown = state.repair.stage;
        if shown != Some(stage) && (shown < Some(stage) || shown == Some(Stage::Confirm)) {
            tracing::debug!(?stage, "began");
            state.repair.stage = Some(stage);
            (self.observer)(&state.repair, &Event::StageStarted { stage });
        }
    }

    pub fn note(&self, note: impl Into<String>) {
        let (note, mut state) = (note.into(), self.lock());
        if !state.repair.notes.contains(&note) {
            state.repair.notes.push(note.clone());
            (self.observer)(&state.repair, &Event::NoteAdded { note });
        }
    }

    /// With no reason, the test is no longer set aside.
    pub fn set_aside(&self, test: &str, reason: Option<SetAsideReason>) {
        let set_aside = &mut self.lock().repair.set_aside;
        set_aside.retain(|known| known.test != test);
        set_aside.extend(reason.map(|reason| SetAside { test: test.to_owned(), reason }));
    }

    pub fn lines_ranked(&self, locations: Vec<Location>) {
        self.lock().repair.locations.clone_from(&locations);
        self.emit(Event::LinesRanked { locations });
    }

    /// What the debugger saw at the ranked line with this index.
    pub fn set_values(&self, index: usize, values: Vec<ObservedValue>) {
        self.lock().repair.locations[index].values = values;
    }

    pub fn breaking_change(&self, change: BreakingChange) {
        self.lock().repair.breaking_changes.push(change.clone());
        self.emit(Event::BreakingChangeFound { change: Box::new(change) });
    }

    /// The outcome of a finished repair follows its patches.
    pub fn set_patches(&self, patches: &[OfferedPatch]) {
        let repair = &mut self.lock().repair;
        repair.outcome = match repair.outcome {
            Outcome::NoPatch => Outcome::with(patches, true),
            outcome if outcome.rests_on_a_patch() && patches.is_empty() => Outcome::NoPatch,
            outcome => outcome,
        };
        repair.patches = patches.to_vec();
    }

    pub fn add_guess(&self, guess: Guess) {
        self.lock().repair.guesses.push(guess);
    }

    /// Where in the test's source it fails.
    pub fn failure_at(&self, test: &str, position: Position, source: &str) {
        for failure in self.lock().repair.failures.iter_mut().filter(|failure| failure.test == test) {
            (failure.at, failure.source) = (Some(position.clone()), source.to_owned());
        }
    }

    pub fn finish(self, outcome: Outcome) -> Repair {
        let mut state = self.lock();
        state.close_stage();
        state.repair.outcome = outcome;
        state.repair.stage = None;
        state.repair.finished_at_ms = Some(now_ms());
        drop(state);
        self.emit(Event::RepairFinished { outcome });
        self.into_record()
    }

    pub fn into_record(self) -> Repair {
        self.lock().repair.clone()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        aprd_host::lock(&self.state)
    }
}
