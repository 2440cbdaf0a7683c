//! Compiles a patch's own text, in all its files.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use aprd_syntax::{FileEdit, SourceFile, outermost};
use similar::{Algorithm, DiffTag};

use super::{Lab, Selected};
use crate::jvm::Source;

/// Confirmation has the last word on a constant with more users than this.
const MAX_USERS_OF_A_CONSTANT: usize = 20;

impl Lab<'_> {
    /// `None` if it does not compile. Unchanged lines keep their coverage counters.
    pub fn compile_revised(&mut self, file_edits: &[FileEdit]) -> Result<Option<Selected>> {
        let mut all = file_edits.to_vec();
        for file_edit in file_edits {
            for user in self.users_of_constants(file_edit)? {
                if all.iter().all(|known| known.file.path != user.path) {
                    all.push(FileEdit::new(&user, Vec::new()));
                }
            }
        }
        let program = self.new_program();
        for module in all.iter().map(|file_edit| file_edit.file.module).collect::<BTreeSet<_>>() {
            let own = all.iter().filter(|file_edit| file_edit.file.module == module);
            let texts: Vec<_> = own
                .map(|file_edit| {
                    let text = file_edit.text();
                    (&file_edit.file.path, self.slots_by_line(&file_edit.file, &text), text)
                })
                .collect();
            let sources: Vec<_> =
                texts.iter().map(|(file, slots, text)| Source { file, text, slots }).collect();
            let compiler = &self.layout.modules[module].compiler;
            if let Some(error) =
                self.analyst.compile(compiler, &sources, &program.folder, self.cancel)?.first()
            {
                tracing::trace!(error.message, "a patch does not compile");
                return Ok(None);
            }
        }
        Ok(Some(Selected::new(Arc::new(program), None)))
    }

    /// javac copies a constant's value into the classes that use it.
    fn users_of_constants(&mut self, file_edit: &FileEdit) -> Result<Vec<Arc<SourceFile>>> {
        let file = &file_edit.file;
        let is_shared = |at: &usize| {
            file.member_at(*at).is_some_and(|member| {
                let is_final = member.kind() == "field_declaration" && file.has_modifier(member, "final");
                member.kind() == "constant_declaration" || is_final && !file.has_modifier(member, "private")
            })
        };
        let changed = file_edit.code_edits().map(|edit| edit.range.start).filter(is_shared);
        let names: Vec<_> = changed.map(|at| file.member_name(at)).collect();
        let Some(source) = self.source_name(file).filter(|_| !names.is_empty()) else {
            return Ok(Vec::new());
        };
        let declaring = source.trim_end_matches(".java").replace('/', ".");
        let refers = |used: &String| outermost(used) == declaring;
        let users =
            self.index.classes.iter().filter(|class| !class.test && class.references.iter().any(refers));
        let mut found = Vec::new();
        for source in users.map(|class| class.source.clone()).collect::<BTreeSet<_>>() {
            found.extend(
                self.editable_file(&source)?.filter(|user| names.iter().any(|name| user.text.contains(name))),
            );
        }
        found.truncate(MAX_USERS_OF_A_CONSTANT);
        Ok(found)
    }

    fn slots_by_line(&self, file: &SourceFile, text: &str) -> Vec<u32> {
        let Some(known) = self.source_name(file).and_then(|source| self.index.slots_by_source.get(source))
        else {
            return Vec::new();
        };
        let [old, new] = [&file.text, text].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        let mut slots = vec![0; new.len() + 1];
        for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            if step.tag() == DiffTag::Equal || step.old_range().len() == step.new_range().len() {
                for (old, new) in step.old_range().zip(step.new_range()) {
                    slots[new + 1] = known.get(&(old as u32 + 1)).copied().unwrap_or(0);
                }
            }
        }
        slots
    }
}
