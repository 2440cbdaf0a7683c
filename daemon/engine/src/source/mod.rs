//! Java source files: their text, their syntax, and the places where a patch may go.

mod file;
mod layout;
mod revision;
mod sites;
pub(crate) mod syntax;
mod tokens;
mod wraps;

pub(crate) use file::{SourceFile, Splice, splice};
pub(crate) use revision::Revision;
#[cfg(test)]
pub(crate) use sites::sites_in;
pub(crate) use sites::{Gap, Placement, Site, SiteKind, sites_below, sites_where};
pub(crate) use tokens::{Difference, quoted, string_literal, token_spans};
pub(crate) use wraps::initialises;
