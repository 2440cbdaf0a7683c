//! Talks to the daemon. Every front end shares it, so it links neither the store, the model nor libgit2.

mod availability;
mod client;
mod control;

pub use availability::{Availability, availability};
pub use client::{Client, lost};
pub use control::{ensure_daemon, resident_daemon, spawn_daemon, stop_daemon};
