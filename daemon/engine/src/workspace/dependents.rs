//! Finds the files that have to be compiled again because a class that they use has changed.
//!
//! Class files show the uses that source leaves unnamed, such as a lambda's type. Source shows those that
//! javac leaves out, such as an import, or a constant in a `case`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;

use anyhow::Result;
use regex::bytes::Regex;

use super::layout::Layout;
use super::sources::Sources;
use crate::jvm::{ApiChange, ClassIndex, ClassInfo, CompiledClasses};

#[derive(Default)]
pub(super) struct Dependents {
    pub paths: BTreeSet<String>,
    /// A dependent class that has no Java source in the snapshot, as generated code has none.
    pub sourceless: Option<String>,
}

pub(super) fn of(
    changes: &[ApiChange],
    compiled: &CompiledClasses,
    sources: &Sources,
    index: &ClassIndex,
    layout: &Layout,
) -> Result<Dependents> {
    let mut dependents = Dependents::default();
    if changes.is_empty() {
        return Ok(dependents);
    }
    let texts: HashMap<&str, &[u8]> =
        sources.all()?.iter().map(|(path, text)| (path.as_str(), &text[..])).collect();
    let is_replaced = |class: &&ClassInfo| {
        compiled.removed.contains(&class.name) || compiled.classes.iter().any(|new| new.name == class.name)
    };
    let others: Vec<(&ClassInfo, Vec<u8>)> = index
        .classes
        .iter()
        .filter(|class| !is_replaced(class))
        .map(|class| (class, class_file(class, layout)))
        .collect();
    // What a processor writes can depend on members that no source names.
    let has_processors = layout
        .source_sets
        .iter()
        .any(|set| set.compiler.processor_path.as_ref().is_some_and(|path| !path.is_empty()));

    for change in changes {
        let family = with_subtypes(&change.name, index);
        let in_class_file = any_of(family.iter().map(|name| name.replace('.', "/")))?;
        let in_source =
            any_of(family.iter().map(|name| name.rsplit(['.', '$']).next().unwrap_or(name).to_owned()))?;
        let members = any_of(change.members.iter().cloned())?;
        let is_concerned = |text: &[u8]| change.whole || has_processors || members.is_match(text);

        for (path, text) in &texts {
            if in_source.is_match(text) && is_concerned(text) {
                dependents.paths.insert((*path).to_owned());
            }
        }
        for (class, _) in others.iter().filter(|(_, bytes)| in_class_file.is_match(bytes)) {
            match sources.paths_for(class).into_iter().find(|path| texts.contains_key(path.as_str())) {
                Some(path) if family.contains(class.name.as_str()) || is_concerned(texts[path.as_str()]) => {
                    dependents.paths.insert(path);
                }
                Some(_) => {}
                None => dependents.sourceless = Some(class.name.clone()),
            }
        }
    }
    Ok(dependents)
}

/// Whoever uses a subtype uses what it inherits.
fn with_subtypes<'a>(class: &'a str, index: &'a ClassIndex) -> HashSet<&'a str> {
    let mut family = HashSet::from([class]);
    loop {
        let is_child =
            |class: &&ClassInfo| class.parents.iter().any(|parent| family.contains(parent.as_str()));
        let children: Vec<&str> =
            index.classes.iter().filter(is_child).map(|class| class.name.as_str()).collect();
        let known = family.len();
        family.extend(children);
        if family.len() == known {
            return family;
        }
    }
}

fn class_file(class: &ClassInfo, layout: &Layout) -> Vec<u8> {
    let file = format!("{}.class", class.name.replace('.', "/"));
    layout.class_folders.iter().find_map(|folder| fs::read(folder.to.join(&file)).ok()).unwrap_or_default()
}

/// Matches any of the names, unless more of a longer one follows.
/// Files come in any encoding, so a name that is not ASCII matches all.
fn any_of(names: impl Iterator<Item = String>) -> Result<Regex> {
    let pattern = |name: String| {
        if name.is_ascii() { format!(r"{}(?:\W|$)", regex::escape(&name)) } else { String::new() }
    };
    let patterns: Vec<String> = names.map(pattern).collect();
    Ok(Regex::new(&format!("(?-u){}", patterns.join("|")))?)
}
