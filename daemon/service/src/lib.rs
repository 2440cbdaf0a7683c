//! The daemon: what starts a repair, the queue that runs it, the store that keeps it, and HTTP.

mod answers;
mod builds;
mod history;
mod home;
mod host;
mod http;
mod intake;
mod job;
mod lessons;
mod moved;
mod notice;
mod pipeline;
mod project_build;
mod pseudonyms;
mod queue;
mod records;
mod request;
mod review;
mod secrets;
mod service;
pub mod settings;
mod status;
mod store;
#[cfg(test)]
mod testing;
mod upkeep;
mod watch;
pub mod wire;
mod worker;

use aprd_api::Values;

pub use aprd_engine::{adapt, corpus, merge};
pub use home::{Address, HomeLock, write_private};
pub use host::{Host, Role};
pub use request::Ticket;
pub use service::Service;

/// This process's environment, for a build to run in.
pub fn own_environment() -> Values {
    let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((name.into_string().ok()?, value.into_string().ok()?))
    };
    Values(std::env::vars_os().filter_map(text).collect())
}

/// Text that a terminal shows rather than obeys. Line ends and tabs stay.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if (c.is_control() && c != '\n' && c != '\t') || reorders(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
