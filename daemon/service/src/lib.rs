//! The daemon: what starts a job, the queue and the thread that run it, the store that keeps it, and HTTP.

pub mod author;
mod branches;
mod builds;
mod choices;
mod corpus_updates;
mod desktop;
mod http;
mod jobs;
mod queue;
mod recovery;
mod review;
mod runs;
mod server;
mod service;
pub mod settings;
mod status;
mod store;
#[cfg(test)]
mod testing;
mod triggers;

pub use aprd_engine::{adapt, corpus, merge};
pub use desktop::set_notifications;
pub use review::{apply, dismiss, restore, show, undo};
pub use server::Server;
pub use service::{Role, Service};
pub use status::status;
pub use triggers::{Ticket, remove_watch, request_repair};
