//! One repair, from snapshot to branch.

mod confirm;

pub use confirm::{Build, BuildVerdict};
