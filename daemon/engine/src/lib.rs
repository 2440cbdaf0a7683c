//! One repair, from snapshot to branch.
