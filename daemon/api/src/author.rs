//! The larger model that a user has named for the `rewrite` generator.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AuthorChoice {
    Endpoint(Endpoint),
    /// A name on the Hugging Face hub, or a folder.
    Local(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Endpoint {
    /// Without a closing slash.
    pub url: String,
    pub model: String,
    /// The variable that holds the key.
    pub key_env: Option<String>,
    /// Of all the prompts and replies of one repair.
    pub max_tokens: u64,
    /// For one reply.
    pub timeout_seconds: u64,
}
