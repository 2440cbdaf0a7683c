//! Snapshots, worktrees and patch branches.
//!
//! Only [`apply`] and [`undo`] write to the user's working tree. Nothing here writes their index, HEAD or
//! stash, or moves a branch. Every `root` is a work tree's canonical root, as [`discover`] returns it.

mod apply;
mod branch;
mod changes;
mod export;
mod fix;
mod history;
mod line_endings;
mod listing;
mod repository;
mod snapshot;
mod untracked;
mod worktree;

pub use apply::{apply, undo};
pub use branch::{OwnBranch, branch_name, branch_points_at, create_branch, delete_branch, own_branches};
pub use changes::changed_lines;
pub use export::export;
pub use fix::{Fix, commit_fix, diff_of};
pub use history::{History, Revised};
pub use repository::{discover, read_file, resolve};
pub use snapshot::snapshot;
pub use worktree::{Worktree, remove_stale_worktrees, stand_alone};
