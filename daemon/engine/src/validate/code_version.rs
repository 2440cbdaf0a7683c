//! The project's classes as they are with a patch, named by digests so that versions can be compared.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::jvm::{ClassIndex, ClassInfo, CompiledClasses, Usage};

pub(super) struct CodeVersion<'a> {
    pub classes: HashMap<&'a str, &'a ClassInfo>,
    /// Of every method and of every class's outline, and one of them all together.
    digests: HashSet<i64>,
    whole: i64,
}

impl<'a> CodeVersion<'a> {
    /// With no patch, it is the code that the build compiled.
    pub fn new(index: &'a ClassIndex, patch: Option<&'a CompiledClasses>) -> Self {
        // Of two classes with one name, the first on the class path runs.
        let mut classes: HashMap<&str, &ClassInfo> =
            index.classes.iter().rev().map(|class| (class.name.as_str(), class)).collect();
        if let Some(patch) = patch {
            classes.retain(|name, _| !patch.removed.iter().any(|removed| removed == name));
            classes.extend(patch.classes.iter().map(|class| (class.name.as_str(), class)));
        }
        let mut digests: HashSet<i64> = classes.values().flat_map(|class| digests_of(class)).collect();
        let whole = digests.iter().fold(0, |sum: i64, digest| sum.wrapping_add(*digest));
        digests.insert(whole);
        Self { classes, digests, whole }
    }

    /// Whether all that a test class used is the same here.
    pub fn has(&self, digests: &[i64]) -> bool {
        digests.iter().all(|digest| self.digests.contains(digest))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.whole == other.whole
    }

    /// The digests of what a run on this version has used. `None` if it ran lines of another version.
    pub fn digests_used(&self, usage: &Usage) -> Option<Vec<i64>> {
        let (mut digests, run) = (BTreeSet::new(), usage.line_ids.iter().collect::<HashSet<_>>());
        let mut own: HashSet<&u32> = HashSet::new();
        for method in self.classes.values().flat_map(|class| &class.methods) {
            if method.line_ids.iter().any(|id| run.contains(id)) {
                digests.insert(method.digest);
                own.extend(&method.line_ids);
            }
        }
        for name in &usage.classes {
            // Nothing is known of a class that is too new to read.
            digests.insert(self.classes.get(name.as_str()).map_or(self.whole, |class| class.outline));
        }
        digests.extend(usage.scans.then_some(self.whole));
        run.is_subset(&own).then(|| digests.into_iter().collect())
    }

    /// Whether `class` refers, at any distance, to a class that is not the same in `other`.
    pub fn refers_to_a_change(&self, class: &str, other: &Self) -> bool {
        let (mut pending, mut seen) = (vec![class], HashSet::new());
        while let Some(name) = pending.pop() {
            let Some(info) = self.classes.get(name).filter(|_| seen.insert(name)) else { continue };
            if !digests_of(info).all(|digest| other.digests.contains(&digest)) {
                return true;
            }
            pending.extend(info.references.iter().map(String::as_str));
            // A call can reach any implementation.
            let subtypes =
                self.classes.values().filter(|other| !other.test && other.parents.contains(&info.name));
            pending.extend(subtypes.map(|subtype| subtype.name.as_str()));
        }
        false
    }

    /// Whether a class declares tests, inherits some, or has an inner class that does.
    pub fn holds_tests(&self, class: &'a ClassInfo) -> bool {
        let (mut pending, mut seen) = (vec![class], HashSet::new());
        while let Some(class) = pending.pop() {
            if class.declares_tests {
                return true;
            }
            if seen.insert(&class.name) {
                let named = |names: &'a [String]| {
                    names.iter().filter_map(|name| self.classes.get(name.as_str()).copied())
                };
                let prefix = format!("{}$", class.name);
                pending.extend(named(&class.parents));
                pending.extend(
                    named(&class.references)
                        .filter(|inner| inner.name.starts_with(&prefix) && !inner.stands_alone),
                );
            }
        }
        false
    }
}

fn digests_of(class: &ClassInfo) -> impl Iterator<Item = i64> {
    class.methods.iter().map(|method| method.digest).chain([class.outline])
}
