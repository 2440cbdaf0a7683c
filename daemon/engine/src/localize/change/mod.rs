//! What has changed since the tests last passed, and how near a patch comes to taking it back.

mod hunks;
mod intent;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::Revert;
use aprd_syntax::{Difference, FileEdit, SourceFile, TextEdit, tokenize};
use tree_sitter::Node;

use crate::patch::Patch;
use crate::workspace::{BuildDescription, Sources};

pub(crate) use hunks::Hunk;
pub(super) use intent::Intent;

/// A larger change is no clue to one fault.
const MAX_FILES: usize = 200;

#[derive(Default)]
pub(crate) struct Change {
    /// The commit or snapshot that it is measured from.
    pub since: String,
    /// By path, the lines that are new or stand next to a deletion.
    pub lines: BTreeMap<String, Vec<u32>>,
    files: Vec<Edited>,
    /// The production files that it has deleted, as they were.
    deleted: Vec<Arc<SourceFile>>,
    created: Vec<Arc<SourceFile>>,
    /// The classes, methods and variables that it has added to the production code.
    new_names: BTreeSet<String>,
    edits_tests: bool,
}

/// A file that a patch may edit, and that the change has edited.
struct Edited {
    file: Arc<SourceFile>,
    before: String,
    hunks: Vec<Hunk>,
    added: usize,
    removed: usize,
}

/// A patch against the change, in tokens.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Closeness {
    pub revert: Option<Revert>,
    /// Of those that the change added.
    pub lost: usize,
    /// Of those that it removed.
    pub restored: usize,
}

impl Edited {
    fn new(file: Arc<SourceFile>, before: String) -> Self {
        let difference = Difference::between(past_imports(&before), past_imports(&file.text));
        let (added, removed) = (difference.added.len(), difference.removed.len());
        Self { hunks: hunks::hunks(&file, &before), file, before, added, removed }
    }
}

impl Change {
    /// Since `--since`, else the last green snapshot, else HEAD.
    pub fn of(
        description: &BuildDescription,
        since: Option<&str>,
        last_green: Option<&str>,
        sources: &Sources,
    ) -> Result<Self> {
        let BuildDescription { project, snapshot, .. } = description;
        let measured_from = |revision: &str| -> Result<Self> {
            let since = aprd_git::resolve(project, revision)?;
            Ok(Self {
                lines: aprd_git::changed_lines(project, &since, &snapshot.commit)?,
                since,
                ..Self::default()
            })
        };
        let mut change = match since {
            Some(revision) => measured_from(revision)?,
            // A snapshot is on no branch, so git may have pruned it.
            None => last_green
                .into_iter()
                .chain([&*snapshot.head])
                .find_map(|at| measured_from(at).ok())
                .unwrap_or_default(),
        };
        for path in change.lines.keys().filter(|path| path.ends_with(".java")).take(MAX_FILES) {
            if let Some(file) = sources.editable_path(path)? {
                let before = sources.read_at(&change.since, path)?;
                change.new_names.extend(new_names(before.as_deref(), &file));
                match before {
                    Some(before) => change.files.push(Edited::new(file, before.text.clone())),
                    None => change.created.push(file),
                }
            } else {
                change.edits_tests |= sources.is_test_path(path);
            }
        }
        if !change.files.is_empty() {
            for path in
                aprd_git::deleted_files(project, &change.since, &snapshot.commit)?.iter().take(MAX_FILES)
            {
                if path.ends_with(".java")
                    && sources.source_name(path).is_some()
                    && !sources.is_test_path(path)
                {
                    change.deleted.extend(sources.read_at(&change.since, path)?);
                }
            }
        }
        Ok(change)
    }

    /// The code that the change took out of the member around `offset`, a statement or header at a time.
    /// A new member takes over from other code, so for that it is all that the change took out.
    pub fn removed_near(&self, file: &SourceFile, offset: usize) -> Vec<&str> {
        let member = file.member_at(offset).map_or(0..0, |member| member.byte_range());
        let is_new = self.declares(file.member_name(offset));
        let hunks = self.hunks().filter(|hunk| is_new || hunk.undo.file.path == file.path);
        let near = hunks.flat_map(|hunk| &hunk.removed).filter(|(at, _)| is_new || member.contains(at));
        near.map(|(_, text)| text.as_str()).collect()
    }

    /// The text of each edited file before the change, and the file now.
    pub fn versions(&self) -> impl Iterator<Item = (&str, &SourceFile)> {
        self.files.iter().map(|edited| (edited.before.as_str(), &*edited.file))
    }

    pub fn hunks(&self) -> impl Iterator<Item = &Hunk> {
        self.files.iter().flat_map(|edited| &edited.hunks)
    }

    /// Each hunk, and then its statements.
    pub fn statements(&self) -> impl Iterator<Item = &Hunk> {
        self.hunks().flat_map(|hunk| [hunk].into_iter().chain(&hunk.finer))
    }

    pub fn closeness(&self, patch: &Patch) -> Closeness {
        let (mut closeness, mut only_undoes) =
            (Closeness::default(), patch.created.is_empty() && patch.deleted.is_empty());
        for file_edit in &patch.edits {
            let Some(edited) = self.edited(&file_edit.file) else {
                only_undoes = false;
                continue;
            };
            let text = file_edit.text();
            let [left, own] = [&edited.before, &edited.file.text]
                .map(|from| Difference::between(past_imports(from), past_imports(&text)));
            closeness.lost += edited.added.saturating_sub(left.added.len());
            closeness.restored += edited.removed.saturating_sub(left.removed.len());
            only_undoes &= left.size() == 0 || left.size() + own.size() == edited.added + edited.removed;
        }
        let revert =
            if closeness.lost + closeness.restored == self.size() { Revert::Whole } else { Revert::Partial };
        Closeness { revert: only_undoes.then_some(revert), ..closeness }
    }

    /// Takes `parts` back, with the imports that the old code needs.
    pub fn reverting(&self, parts: &[Hunk]) -> Patch {
        let undone = |edited: &Edited| {
            let own = parts.iter().filter(|part| part.undo.file.path == edited.file.path);
            let mut edits: Vec<_> = own.flat_map(|part| part.undo.edits.clone()).collect();
            let named: Vec<_> =
                edits.iter().flat_map(|edit| tokenize(&edit.text)).map(|token| format!(".{token}")).collect();
            let imported = edited
                .before
                .lines()
                .filter_map(|line| line.trim().strip_prefix("import ")?.strip_suffix(';'));
            let needed = imported
                .filter(|class| !class.contains(' ') && named.iter().any(|name| class.ends_with(name)));
            edits.extend(needed.filter_map(|class| edited.file.name_class(class).1));
            (!edits.is_empty()).then(|| FileEdit::new(&edited.file, edits))
        };
        Patch::editing(self.files.iter().filter_map(undone).collect())
    }

    /// Whether each line that the edit writes stood in the old file or stands in the new, layout aside.
    pub fn only_restores_old_lines(&self, edit: &FileEdit) -> bool {
        let Some(Edited { before, file, .. }) = self.edited(&edit.file) else { return false };
        let known: BTreeSet<Vec<&str>> = before.lines().chain(file.text.lines()).map(tokenize).collect();
        edit.sides().1.lines().all(|line| known.contains(&tokenize(line)))
    }

    /// The production code as it was. Files that the change has added stay, with nothing old to call them.
    pub fn undone(&self) -> Patch {
        let undo = |edited: &Edited| {
            let whole = TextEdit { range: 0..edited.file.text.len(), text: edited.before.clone() };
            FileEdit::new(&edited.file, vec![whole])
        };
        Patch { created: self.deleted.clone(), ..Patch::editing(self.files.iter().map(undo).collect()) }
    }

    /// The production files that it has edited or added, with no further edit.
    pub fn as_it_is(&self) -> Patch {
        let files = self.files.iter().map(|edited| &edited.file).chain(&self.created);
        Patch::editing(files.map(|file| FileEdit::new(file, Vec::new())).collect())
    }

    /// The new methods and variables that `parts` use, and those that these use in turn.
    pub fn new_code_used_by(&self, parts: &[Hunk]) -> BTreeSet<&str> {
        let files = self.files.iter().map(|edited| &edited.file).chain(&self.created);
        let declared = files.flat_map(|file| {
            let code = file
                .declarations()
                .filter(|(_, node)| matches!(node.kind(), "method_declaration" | "variable_declarator"));
            code.map(|(name, node)| (name, file.text_of(node)))
        });
        let new: Vec<(&str, &str)> = declared.filter(|(name, _)| self.declares(name)).collect();
        let (mut pending, mut used): (Vec<&str>, _) =
            (parts.iter().map(|part| part.undo.sides().0).collect(), BTreeSet::new());
        while let Some(words) = pending.pop().map(tokenize) {
            for (name, code) in new.iter().filter(|(name, _)| words.contains(name)) {
                pending.extend(used.insert(*name).then_some(code));
            }
        }
        used
    }

    /// How many tokens it has added to the production files that were there before, and removed from them.
    pub fn size(&self) -> usize {
        self.files.iter().map(|edited| edited.added + edited.removed).sum()
    }

    pub fn edits_tests(&self) -> bool {
        self.edits_tests
    }

    /// Whether it has added a class, a method or a variable of this name.
    pub fn declares(&self, name: &str) -> bool {
        self.new_names.contains(name)
    }

    /// Whether it has added the method or edited it.
    pub fn touches_method(&self, file: &SourceFile, name: &str) -> bool {
        let is_inside =
            |line: &u32| file.method_at(*line).is_some_and(|it| file.field_text(it, "name") == Some(name));
        self.lines.get(&file.path).is_some_and(|lines| lines.iter().any(is_inside))
    }

    fn edited(&self, file: &SourceFile) -> Option<&Edited> {
        self.files.iter().find(|edited| edited.file.path == file.path)
    }
}

fn new_names(before: Option<&SourceFile>, now: &SourceFile) -> Vec<String> {
    let known: BTreeSet<&str> = before.into_iter().flat_map(|file| tokenize(&file.text)).collect();
    let declared_before: BTreeSet<&str> =
        before.into_iter().flat_map(SourceFile::declarations).map(|(name, _)| name).collect();
    let is_new = |(name, node): &(&str, Node<'_>)| {
        !(if node.kind() == "variable_declarator" { &known } else { &declared_before }).contains(name)
    };
    now.declarations().filter(is_new).map(|(name, _)| name.to_owned()).collect()
}

/// Whether a line gives one of the variables a value.
pub(crate) fn sets_one_of(line: &str, names: &BTreeSet<&str>) -> bool {
    tokenize(line).windows(2).any(|pair| names.contains(pair[0]) && pair[1] == "=")
}

fn past_imports(text: &str) -> &str {
    let last = text.rfind("\nimport ").or_else(|| text.find("package "));
    last.and_then(|start| text[start..].split_once(';')).map_or(text, |(_, rest)| rest)
}

#[cfg(test)]
impl Change {
    pub fn between(before: &str, file: &Arc<SourceFile>) -> Self {
        let new_names = new_names(Some(&SourceFile::of(before)), file).into_iter().collect();
        Self { files: vec![Edited::new(Arc::clone(file), before.to_owned())], new_names, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_patch_is_a_revert_only_if_all_that_it_does_is_undo() {
        let file = SourceFile::of("class A { int f() { log(); return a - b; } }");
        let change = Change::between("class A { int f() { return a + b; } }", &file);
        let revert = |edits: &[(&str, &str)]| {
            let edit = |(old, new): &(&str, &str)| {
                let at = file.text.find(old).unwrap();
                TextEdit { range: at..at + old.len(), text: (*new).to_owned() }
            };
            change
                .closeness(&Patch::editing(vec![FileEdit::new(&file, edits.iter().map(edit).collect())]))
                .revert
        };
        assert_eq!(revert(&[("-", "+")]), Some(Revert::Partial));
        assert_eq!(revert(&[("log();", ""), ("-", "+")]), Some(Revert::Whole));
        assert_eq!(revert(&[("-", "*")]), None);
    }

    #[test]
    fn old_code_gets_its_import_back() {
        let before = "package p;\n\nimport q.Log;\n\nclass A {\n  void f() {\n    Log.go();\n  }\n}\n";
        let change =
            Change::between(before, &SourceFile::of("package p;\n\nclass A {\n  void f() {\n  }\n}\n"));
        assert_eq!(change.reverting(&change.files[0].hunks).edits[0].text(), before);
    }
}
