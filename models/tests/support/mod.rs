//! What the tests and the examples share.

pub mod conditions;
mod setup;

pub use setup::with_setup;
