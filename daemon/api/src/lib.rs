//! Every wire type: test runs, events, repair records, requests and answers. Fields only grow, and a new one has a default.

mod author;
mod change;
mod check;
mod error;
mod event;
mod options;
mod patch;
mod repair;
mod requests;
mod run;
mod status;

pub use author::{AuthorChoice, Endpoint};
pub use change::{BreakingChange, ChangedCode, FirstDifference, NamedCommit};
pub use check::{CheckEvidence, CheckReport, CheckRequest, CheckVerdict, CompilerMessage, FailedTest};
pub use error::{ErrorBody, ErrorCategory, ErrorReport};
pub use event::{Event, Stage};
pub use options::{
    Ablation, Device, DeviceInUse, GeneratorName, MOST_PATCHES, Options, Position, Ranker, Shard,
};
pub use patch::{
    Confidence, Evidence, Example, Guess, ObservedValue, OfferedPatch, PairSource, PastFix, PatchKind,
    PatchStatus, Revert, UpdatedValue, Warning, WarningKind,
};
pub use repair::{Failure, Location, Outcome, Repair, SetAside, SetAsideReason, Snapshot, Stats};
pub use requests::{
    Done, Greeting, JobProgress, PatchChoice, Receipt, RepairRequest, Reviewed, RunNotice, SourceText, Update,
};
pub use run::{
    BuildTool, CompilerOptions, Filters, Invocation, Module, TestOutcome, TestResult, TestRun, TestSources,
    TestTask, Values,
};
pub use status::{DaemonStatus, ModelStatus, ProjectStatus, Status};

/// The version that every message and stored record carries.
pub const VERSION: u32 = 1;
