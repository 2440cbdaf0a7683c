//! Java source: files, tokens, statements, text edits, and the sites where a patch may go.
//!
//! tree-sitter parses whole files. The tokenizer also takes fragments, which no parser accepts.

mod class_names;
mod difference;
mod file;
mod file_edit;
mod indenting;
mod layout;
mod pairs;
mod rewriting;
mod sites;
pub mod statement_edit;
mod statements;
mod strings;
mod tokens;
pub mod tree;
mod wraps;

pub use class_names::{outermost, simple_name};
pub use difference::{Difference, quoted_difference};
pub use file::{SourceFile, TextEdit, apply_edits};
pub use file_edit::FileEdit;
pub use pairs::{MinedPair, Pair, mine_pairs, mine_rewrites};
pub use sites::{Condition, Gap, Method, Placement, Site, SiteKind, sites_below, sites_in, sites_where};
pub use statement_edit::StatementEdit;
pub use statements::{Statement, Statements};
pub use strings::StringValue;
pub use tokens::{
    is_import, is_name, is_name_part, is_string, quoted, split_name, string_literal, token_spans, tokenize,
};
pub use wraps::initialises;
