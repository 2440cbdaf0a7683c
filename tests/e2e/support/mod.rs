//! What the tests share.

mod agent;
mod browser;
mod command;
pub mod endpoint;
pub mod faults;
pub mod gate;
mod neovim;
pub mod pom;
mod project;
#[cfg(target_os = "linux")]
mod seccomp;
mod user;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

pub use agent::Agent;
pub use browser::Browser;
pub use command::Run;
pub use neovim::Neovim;
pub use project::{Project, Tool, distribution, files_below, source_of};
pub use user::User;

/// Only there to end a hang. It leaves room for first downloads on a busy machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// A list of paths that `tests/run` has set.
pub fn installed(variable: &str) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os(variable).unwrap_or_else(|| panic!("tests/run sets {variable}")))
        .collect()
}

/// Polls until `look` gives a value. Its error says what it saw instead.
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}: {seen}"),
        }
        thread::sleep(Duration::from_millis(50).max(started.elapsed() / 50));
    }
}
