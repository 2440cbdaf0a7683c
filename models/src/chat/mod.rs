//! A conversation with an instruction-tuned model, wherever that runs.

mod draft;
mod endpoint;
mod local;
mod message;
mod suggestion;
mod template;

pub use endpoint::{EndpointChat, is_local};
pub use local::{Decoding, LocalChat, LocalModel};
pub use message::{Chat, Message, Reply, Role};
pub use suggestion::{Machine, Suggestion};
pub(crate) use template::Template;
