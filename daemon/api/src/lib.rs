//! Wire types: test runs, events and repair records. Fields only grow, and a new one has a default.

mod event;
mod options;
mod repair;
mod run;

pub use event::{Event, Stage};
pub use options::{Device, DeviceInUse, GeneratorName, Options, Part, Position, Ranker};
pub use repair::{
    Evidence, Failure, Location, ObservedValue, Outcome, PairSource, PastFix, Patch, PatchStatus, Repair,
    SetAside, SetAsideReason, Snapshot, Stats,
};
pub use run::{
    BuildTool, Compiler, Filters, Invocation, Module, TestOutcome, TestResult, TestRun, TestTask, Values,
};

/// The version that every message and stored record carries.
pub const VERSION: u32 = 1;
