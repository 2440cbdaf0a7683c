//! What starts a job: a plugin's notice, new reports under a watch, or a request that someone waits on.

mod batch;
mod finding;
mod intake;
mod notice;
mod request;
mod saves;
mod watch;

pub use notice::receive;
pub use request::{Ticket, request_check, request_repair};
pub use saves::report_check;
pub use watch::{Watcher, add_watch, remove_watch};
