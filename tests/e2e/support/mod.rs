//! What the tests share.

mod browser;
mod command;
pub mod faults;
mod project;
mod user;

use std::thread;
use std::time::{Duration, Instant};

pub use browser::Browser;
pub use command::Run;
pub use project::{Project, Tool, files_below};
pub use user::User;

/// Only there to end a hang. It leaves room for first downloads on a busy machine.
const PATIENCE: Duration = Duration::from_secs(300);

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
