//! The real binary, driven as a user would, with real builds, the real model and a real browser.

mod bad_input;
mod daemon;
mod page;
mod plugins;
mod repair;
mod retrieval;
mod search;
mod support;
mod triggers;
