//! What passes between aprd and an instruction-tuned model.

use anyhow::Result;
use aprd_host::Cancel;
use serde::{Deserialize, Serialize};

pub trait Chat: Send + Sync {
    /// Blocks until the reply is whole. An error is a sentence on why there is none.
    fn reply(&self, messages: &[Message], max_tokens: u64, cancel: &Cancel) -> Result<Reply>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub text: String,
    /// Of the prompt and the reply together, if they were counted.
    pub tokens: Option<u64>,
    /// It ended at the limit on tokens.
    pub is_cut_off: bool,
}
