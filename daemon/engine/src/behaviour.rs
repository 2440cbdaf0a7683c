//! What a patch was seen to do on varied inputs. It is plain data, which `observe` makes and `rank` weighs.

use std::collections::{BTreeMap, BTreeSet};

use aprd_api::Example;

use crate::candidate::Features;

#[derive(Clone, Debug, Default)]
pub(crate) struct Behaviour {
    pub features: Features,
    /// It crashes on a legal input, or spoils a result that the last green version had right too.
    pub is_damaging: bool,
    /// How many were tried.
    pub inputs: usize,
    /// By the id of each test whose inputs were tried.
    pub changes: BTreeMap<String, Changes>,
    pub examples: Vec<Example>,
    /// Examples of the damage.
    pub damage: Vec<Example>,
}

/// How a patch differs from the unpatched code on one test's inputs, which are known by their numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// For each legal input whose results differ, a digest of the new ones.
    pub results: BTreeMap<usize, u64>,
    /// Every input that differs in anything, and again with `true` if it leaves objects in another state.
    pub touched: BTreeSet<(usize, bool)>,
}

impl Behaviour {
    /// Whether no legal input has told the two apart. Two patches that changed nothing seen are not known to be alike.
    pub fn is_like(&self, other: &Self) -> bool {
        self.in_common(other).all(|(own, other)| own.results == other.results)
            && self.in_common(other).any(|(own, _)| !own.results.is_empty())
    }

    /// Whether it touches all that `other` does, and more.
    pub fn changes_more_than(&self, other: &Self) -> bool {
        self.in_common(other).all(|(own, other)| own.touched.is_superset(&other.touched))
            && self.in_common(other).any(|(own, other)| own.touched != other.touched)
    }

    fn in_common<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Changes, &'a Changes)> {
        self.changes.iter().filter_map(|(test, own)| Some((own, other.changes.get(test)?)))
    }
}
