//! What the caller lends the engine for one job.

use aprd_git::LocalFiles;
use aprd_host::{Artifacts, Cancel, Redactor};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub artifacts: &'a dyn Artifacts,
    pub cancel: &'a Cancel,
    /// What copies of the snapshot get besides its commit.
    pub local_files: &'a LocalFiles,
    pub redactor: &'a Redactor,
}
