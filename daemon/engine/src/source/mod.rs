//! Java source files: their text, their syntax, and the places where a patch may go.

mod file;
mod layout;
mod sites;
pub(crate) mod syntax;
mod wraps;

pub(crate) use file::{SourceFile, Splice, splice};
#[cfg(test)]
pub(crate) use sites::sites_in;
pub(crate) use sites::{Gap, Placement, Site, SiteKind, sites_where};
pub(crate) use wraps::initialises;
