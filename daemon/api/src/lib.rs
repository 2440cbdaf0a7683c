//! Wire types: test runs, events and repair records. Fields only grow, and a new one has a default.

mod change;
mod event;
mod options;
mod patch;
mod repair;
mod run;

pub use change::{BreakingChange, ChangedCode};
pub use event::{Event, Stage};
pub use options::{Device, DeviceInUse, GeneratorName, Options, Part, Position, Ranker, Shard};
pub use patch::{
    Confidence, Evidence, ObservedValue, PairSource, PastFix, Patch, PatchStatus, Revert, Warning,
    WarningKind,
};
pub use repair::{Failure, Location, Outcome, Repair, SetAside, SetAsideReason, Snapshot, Stats};
pub use run::{
    BuildTool, Compiler, Filters, Invocation, Module, TestOutcome, TestResult, TestRun, TestTask, Values,
};

/// The version that every message and stored record carries.
pub const VERSION: u32 = 1;
