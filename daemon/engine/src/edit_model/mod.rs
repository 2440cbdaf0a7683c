//! Asks the language model for short edits of one statement.
//!
//! Training and repair both go through this code, so the model is asked what it was taught.

mod grammar;
mod prompt;

pub use grammar::Names;
pub use prompt::{EditPrompt, ScoredEdit};
