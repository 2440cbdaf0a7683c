//! The graph and decoding, on the default model and on tiny random ones.

mod bad_models;
mod chat;
mod fixtures;
mod graph;
mod learning;
mod real_decoding;
mod search_properties;
#[path = "../support/mod.rs"]
mod support;
