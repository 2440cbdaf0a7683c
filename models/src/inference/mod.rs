//! Runs the graph through ONNX Runtime.

mod cache;
mod pass;
mod planes;
mod runner;
mod sequence;
pub mod session;
#[cfg(test)]
mod tests;
mod tree;

pub use sequence::Sequence;
pub use tree::OnnxModel;
