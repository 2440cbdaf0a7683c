//! From edits of lines to candidates that pass the tests, for the generators that work line by line.

mod attempt;
mod leads;
mod trial;
mod writing;

pub(crate) use attempt::{Alteration, Attempt};
pub(crate) use leads::{LineLead, leads};
pub(crate) use trial::screen;
pub(crate) use writing::IMPORTABLE;
