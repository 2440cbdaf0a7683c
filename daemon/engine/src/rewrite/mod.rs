//! From edits of a line to candidates that pass the tests, for the generators that work line by line.

mod leads;
mod trial;
mod writing;

pub(crate) use leads::{LineLead, leads};
pub(crate) use trial::{Attempt, screen};
pub(crate) use writing::IMPORTABLE;
