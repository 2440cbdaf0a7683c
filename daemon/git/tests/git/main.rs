//! Everything is set up and checked with the real `git` command.

mod branches;
mod diffs;
mod exports;
mod fixes;
mod opening;
mod repo;
mod snapshots;
mod worktrees;
