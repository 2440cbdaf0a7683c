//! Snapshots, worktrees and patch branches.
//!
//! Only [`apply`] and [`undo`] write to the user's working tree. Nothing here writes their index, HEAD or
//! stash, or moves a branch. Every `root` is a work tree's canonical root, as [`discover`] returns it.

mod apply;
mod branch;
mod changes;
mod command;
mod diff;
mod export;
mod fix;
mod history;
mod line_endings;
mod lines;
mod listing;
mod local_files;
mod repository;
mod snapshot;
mod trees;
mod uncommitted;
mod versions;
mod worktree;

pub use apply::{FileChange, apply, changes_of, conflict_of, is_applied, undo};
pub use branch::{OwnBranch, branch_name, branch_points_at, create_branch, delete_branch, own_branches};
pub use changes::{changed_lines, deleted_files};
pub use command::source_files;
pub use diff::commit_diff;
pub use export::{export, remove};
pub use fix::{Fix, commit_fix, diff_of, why_unpatchable};
pub use history::{History, Revised};
pub use lines::{Hunk, LineDiff, rebase};
pub use local_files::LocalFiles;
pub use repository::{current_branch, discover, read_file, resolve};
pub use snapshot::{edited_since, snapshot};
pub use trees::{file_ids, read_files};
pub use versions::FileVersions;
pub use worktree::{Checkout, Worktree, remove_stale_worktrees, stand_alone};
