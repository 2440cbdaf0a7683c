//! The machine: folders, processes, confinement and JDKs.

mod artifacts;
mod cancel;
pub mod confine;
mod decode;
mod folders;
pub mod guard;
mod home;
pub mod jar;
mod jdk;
mod paths;
pub mod process;
mod redact;
mod resources;
mod user_error;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use aprd_api::Values;
use sha2::{Digest, Sha256};

pub use artifacts::Artifacts;
pub use cancel::{Cancel, Cancelled};
pub use decode::decode;
pub use folders::{Folders, account_home, create_once, write_atomically, write_private};
pub use home::{Address, HomeLock, new_secret};
pub use jdk::{JVM_OPTION_VARIABLES, JavaSource, Jdk, join_paths, write_argument_file};
pub use paths::move_paths;
pub use redact::{Redactor, SHORTEST_SECRET};
pub use user_error::{UserError, error_of, report_of};
pub use words::{count, name_some, printable};

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// A short, stable name for some content, fit for a folder or a key.
pub fn fingerprint<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut digest = Sha256::new();
    for part in parts {
        digest.update((part.as_ref().len() as u64).to_le_bytes());
        digest.update(part);
    }
    hex::encode(&digest.finalize()[..10])
}

/// This process's environment, for a build to run in.
pub fn own_environment() -> Values {
    let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((name.into_string().ok()?, value.into_string().ok()?))
    };
    Values(std::env::vars_os().filter_map(text).collect())
}

/// A panic ends one job only, so a poisoned lock is still good.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a thread, and goes on with its panic if it had one.
pub fn join<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
