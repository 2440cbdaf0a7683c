//! Keeps a repair's record, and tells the observer of each change.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use aprd_api::{Event, Outcome, Repair, SetAside, SetAsideReason, Stage};
use aprd_host::now_ms;

pub(crate) struct Progress<'a> {
    state: Mutex<State>,
    observer: &'a (dyn Fn(&Repair, &Event) + Sync),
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
    pub fn new(repair: Repair, observer: &'a (dyn Fn(&Repair, &Event) + Sync)) -> Self {
        Self { state: Mutex::new(State { repair, current: None }), observer }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Repair) -> T) -> T {
        read(&self.lock().repair)
    }

    /// Observers see the change with the next event.
    pub fn update(&self, change: impl FnOnce(&mut Repair)) {
        change(&mut self.lock().repair);
    }

    pub fn emit(&self, event: Event) {
        (self.observer)(&self.lock().repair, &event);
    }

    /// Time counts to `stage` from now. The search goes round its stages at every site, so each is
    /// announced only the first time, and again after a confirmation.
    pub fn stage(&self, stage: Stage) {
        let mut state = self.lock();
        state.close_stage();
        state.current = Some((stage, Instant::now()));
        let shown = state.repair.stage;
        if shown != Some(stage) && (shown < Some(stage) || shown == Some(Stage::Confirm)) {
            state.repair.stage = Some(stage);
            (self.observer)(&state.repair, &Event::StageStarted { stage });
        }
    }

    pub fn note(&self, note: impl Into<String>) {
        let note = note.into();
        if !self.read(|repair| repair.notes.contains(&note)) {
            self.update(|repair| repair.notes.push(note.clone()));
            self.emit(Event::NoteAdded { note });
        }
    }

    pub fn set_aside(&self, test: &str, reason: SetAsideReason) {
        self.update(|repair| {
            if repair.set_aside.iter().all(|known| known.test != test) {
                repair.set_aside.push(SetAside { test: test.to_owned(), reason });
            }
        });
    }

    pub fn finish(self, outcome: Outcome) -> Repair {
        self.lock().close_stage();
        self.update(|repair| {
            repair.outcome = outcome;
            repair.stage = None;
            repair.finished_at_ms = Some(now_ms());
        });
        self.emit(Event::RepairFinished { outcome });
        self.read(Repair::clone)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
