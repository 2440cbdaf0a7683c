//! A formula in one of the shapes of a site.

use aprd_api::ObservedValue;
use aprd_syntax::{FileEdit, Site};

use super::ranking::Ranked;
use super::shapes::EditShape;
use crate::localize::SuspiciousSite;
use crate::patch::Patch;
use crate::validate::{Proposal, Selection};

pub(super) struct ConditionEdit {
    pub shape: EditShape,
    pub ranked: Ranked,
    pub predicate: String,
    /// When it fires.
    pub trigger: String,
    pub condition: String,
    pub quoted_words: usize,
    pub seen: Vec<ObservedValue>,
}

impl ConditionEdit {
    pub fn proposal(&self, suspect: &SuspiciousSite, tests: Selection) -> Proposal {
        let site = &suspect.site;
        Proposal {
            patch: self.patch(site),
            tests,
            locations: vec![suspect.location.clone()],
            // The condition may end in a comment.
            variants: Some(vec![self.shape.variant(site, &format!("{}\n", self.condition))]),
        }
    }

    pub fn patch(&self, site: &Site) -> Patch {
        Patch::editing(vec![FileEdit::new(&site.file, self.shape.edits(site, &self.condition))])
    }
}
