//! Short edits of one line of Java: finding them in changes, asking the model for them, and applying them.
//!
//! Training and repair both go through this code, so the model is asked what it was taught.

mod edit;
mod grammar;
mod lines;
mod pairs;
mod question;
mod words;

pub use edit::Edit;
pub use grammar::Names;
pub use lines::{Code, Line};
pub use pairs::{Change, Pair, changes};
pub use question::{Proposal, Question};
pub use words::{is_name, is_string, words};
