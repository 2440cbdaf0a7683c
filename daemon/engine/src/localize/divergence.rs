//! Runs a failing test on the old and the new code, and finds the first value at which they part.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::change::Change;
use crate::jvm::{ComputedValue, RunRequest};
use crate::patch::Patch;
use crate::suite::{Limits, Test};
use crate::workspace::{CompiledPatch, Purpose, Workspace};

pub(super) struct Divergence {
    pub first: ComputedValue,
    /// What the old code gave in its place, where that is plain.
    pub was: Option<String>,
}

impl Divergence {
    pub fn find(change: &Change, test: &Test, workspace: &Workspace) -> Result<Option<Self>> {
        let old = trace(&change.undone(), test, workspace)?;
        let new = if old.is_empty() { Vec::new() } else { trace(&change.as_it_is(), test, workspace)? };
        Ok(Self::between(&old, &new))
    }

    /// A rewrite has new values of its own all along. So this looks for an old method with a new result, and
    /// then for the first new value since the last result that was as before.
    fn between(old: &[ComputedValue], new: &[ComputedValue]) -> Option<Self> {
        let known: HashSet<&str> = old.iter().map(|it| it.value.as_str()).collect();
        let mut results: HashMap<&str, Vec<&str>> = HashMap::new();
        for returned in old.iter().filter(|it| !it.method.is_empty()) {
            results.entry(&returned.method).or_default().push(&returned.value);
        }
        let is_as_before =
            |it: &ComputedValue| Some(results.get(it.method.as_str())?.contains(&it.value.as_str()));
        let parting = new.iter().position(|it| is_as_before(it) == Some(false));
        let before = &new[..parting.map_or(new.len(), |at| at + 1)];
        let since =
            &before[before.iter().rposition(|it| is_as_before(it) == Some(true)).map_or(0, |at| at + 1)..];
        let first = since.iter().find(|it| is_plain(&it.value) && !known.contains(it.value.as_str()));
        let first = first.or(parting.map(|at| &new[at]))?;
        let was =
            parting.map(|at| &new[at]).filter(|result| result.value == first.value).and_then(|result| {
                let earlier = before.iter().filter(|it| it.method == result.method).count() - 1;
                Some((*results[result.method.as_str()].get(earlier)?).to_owned())
            });
        Some(Self { first: first.clone(), was })
    }
}

/// No collection, and no object with fields.
fn is_plain(value: &str) -> bool {
    value.starts_with('"') || !value.contains(['[', '{', '(', ' ', '?'])
}

fn trace(version: &Patch, test: &Test, workspace: &Workspace) -> Result<Vec<ComputedValue>> {
    let is_production = |path: &str| !workspace.sources.is_test_path(path);
    let Ok(compiled) = workspace.compile_with(version, Purpose::Repair, &is_production)? else {
        return Ok(Vec::new());
    };
    workspace.compiler.trace_values(&compiled.classes)?;
    let request = RunRequest { computed: true, ..CompiledPatch::plain(compiled.classes).request(true) };
    Ok(workspace.workers.plain().run(&request.running(&[test], Limits::Normal))?.computed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a value, after the method that returns it if one does. Its line is its place.
    fn parting(old: &str, new: &str) -> Option<(u32, Option<String>)> {
        let [old, new] = [old, new].map(|words| {
            let computed = |(line, word): (u32, &str)| {
                let (method, value) = word.split_once('=').unwrap_or(("", word));
                ComputedValue { source: String::new(), line, method: method.into(), value: value.into() }
            };
            (1..).zip(words.split(' ')).map(computed).collect::<Vec<_>>()
        });
        Divergence::between(&old, &new).map(|found| (found.first.line, found.was))
    }

    #[test]
    fn the_first_new_value_after_the_last_old_result_is_found_inside_a_new_helper() {
        assert_eq!(
            parting("vat=1.40 vat=0.11", "7 round=1.40 vat=1.40 [3] round=0.10 vat=0.10"),
            Some((5, Some("0.11".into())))
        );
    }

    #[test]
    fn code_that_computes_the_same_does_not_part() {
        assert_eq!(parting("2 sum=5", "9 helper=5 sum=5"), None);
    }
}
