//! Snapshots, worktrees and patch branches.
