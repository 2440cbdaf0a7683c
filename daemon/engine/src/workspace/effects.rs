//! What the unpatched code tries outside the sandbox, which is all that a candidate may try.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};

use aprd_host::guard::Attempt;

/// One for each snapshot, shared by its workers.
#[derive(Default)]
pub(super) struct Effects(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    unpatched: HashSet<String>,
    /// The selections of tests that have run unpatched in a new JVM.
    watched: HashSet<String>,
    escapes: Vec<Attempt>,
}

impl Effects {
    pub fn note_unpatched(&self, attempts: &[Attempt]) {
        self.lock().unpatched.extend(attempts.iter().map(Attempt::effect));
    }

    pub fn new_among(&self, attempts: &[Attempt]) -> Vec<Attempt> {
        attempts
            .iter()
            .filter(|attempt| !self.lock().unpatched.contains(&attempt.effect()))
            .cloned()
            .collect()
    }

    pub fn has_watched(&self, selections: &[String]) -> bool {
        selections.iter().all(|selection| self.lock().watched.contains(selection))
    }

    pub fn note_watched(&self, selections: &[String]) {
        self.lock().watched.extend(selections.iter().cloned());
    }

    pub fn note_escapes(&self, attempts: Vec<Attempt>) {
        let known = &mut self.lock().escapes;
        known.extend(attempts.into_iter().filter(|attempt| !known.contains(attempt)).collect::<Vec<_>>());
    }

    /// For which candidates were rejected although their tests passed.
    pub fn escapes(&self) -> Vec<Attempt> {
        self.lock().escapes.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Seen> {
        aprd_host::lock(&self.0)
    }
}
