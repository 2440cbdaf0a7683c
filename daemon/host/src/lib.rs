//! The machine: folders, processes, confinement and JDKs.

mod artifacts;
mod cancel;
pub mod confine;
mod folders;
pub mod guard;
pub mod jar;
mod jdk;
mod manners;
mod problem;
pub mod process;
mod redact;
mod words;

use std::time::{SystemTime, UNIX_EPOCH};

use sha2::{Digest, Sha256};

pub use artifacts::Artifacts;
pub use cancel::{Cancel, Cancelled};
pub use folders::{Folders, account_home, create_once};
pub use jdk::{JVM_OPTION_VARIABLES, JavaSource, Jdk, join_paths, write_argument_file};
pub use problem::{Problem, ProblemKind};
pub use redact::{Redactor, SHORTEST_SECRET};
pub use words::{count, name_some};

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
