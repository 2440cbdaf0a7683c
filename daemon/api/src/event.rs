//! A repair's progress, as the terminal and `/api/events` get it.

use serde::{Deserialize, Serialize};

use crate::{BreakingChange, Location, OfferedPatch, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Build,
    Prepare,
    Reproduce,
    Locate,
    Generate,
    Rank,
    Screen,
    Confirm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    RepairStarted {
        failing_tests: Vec<String>,
    },
    StageStarted {
        stage: Stage,
    },
    /// A one-time download. `total_bytes` is `None` when the size is not known.
    DownloadAdvanced {
        what: String,
        done_bytes: u64,
        total_bytes: Option<u64>,
    },
    LinesRanked {
        locations: Vec<Location>,
    },
    BreakingChangeFound {
        change: Box<BreakingChange>,
    },
    SearchAdvanced {
        candidates: u64,
        executed: u64,
    },
    PatchScreened {
        patch: Box<OfferedPatch>,
    },
    PatchConfirmed {
        patch: Box<OfferedPatch>,
    },
    /// The real build rejected it, or better ones pushed it out. Its branch is gone.
    PatchWithdrawn {
        id: String,
        reason: String,
    },
    NoteAdded {
        note: String,
    },
    RepairFinished {
        outcome: Outcome,
    },
}
