//! The daemon: what starts a repair, the queue that runs it, the store that keeps it, and HTTP.

mod answers;
mod builds;
mod history;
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
mod worker;

pub use aprd_engine::{adapt, corpus, merge};
pub use host::{Role, Server};
pub use request::Ticket;
pub use service::Service;
