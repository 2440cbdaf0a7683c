//! Keeps a build's secrets out of records, should a test or a compiler quote one.

use aprd_api::{Event, Invocation, Patch, Repair, TestTask, Values};

const SECRET_NAMES: [&str; 6] = ["secret", "token", "passw", "key", "credential", "auth"];
/// Shorter values, such as `true` or `UTF-8`, occur in text by chance.
const SHORTEST_NAMED_SECRET: usize = 6;
const SHORTEST_OTHER_VALUE: usize = 12;

#[derive(Default)]
pub struct Redactor {
    /// Each value with its name, longest value first, since one may hold another.
    values: Vec<(String, String)>,
}

impl Redactor {
    pub fn new(invocation: &Invocation, tasks: &[TestTask]) -> Self {
        let of_build =
            [&invocation.environment, &invocation.system_properties, &invocation.project_properties];
        let of_tasks = tasks.iter().flat_map(|task| [&task.environment, &task.system_properties]);
        let all = of_build.into_iter().chain(of_tasks).flat_map(|Values(values)| values);
        let mut values: Vec<_> = all
            .filter(|(name, value)| may_be_secret(name, value))
            .map(|(name, value)| (value.clone(), format!("${{{name}}}")))
            .collect();
        values.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        Self { values }
    }

    pub fn text(&self, text: &mut String) {
        for (value, name) in &self.values {
            if text.contains(value) {
                *text = text.replace(value, name);
            }
        }
    }

    pub fn repair(&self, repair: &mut Repair) {
        repair.failures.iter_mut().for_each(|failure| self.text(&mut failure.message));
        repair.notes.iter_mut().for_each(|note| self.text(note));
        repair.patches.iter_mut().for_each(|patch| self.patch(patch));
        let seen = repair.locations.iter_mut().flat_map(|location| &mut location.values);
        seen.for_each(|observed| self.text(&mut observed.value));
    }

    pub fn event(&self, event: &mut Event) {
        match event {
            Event::NoteAdded { note: text } | Event::PatchWithdrawn { reason: text, .. } => self.text(text),
            Event::PatchScreened { patch } | Event::PatchConfirmed { patch } => self.patch(patch),
            _ => {}
        }
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.values.iter().any(|(value, _)| text.contains(value))
    }

    fn patch(&self, patch: &mut Patch) {
        patch.evidence.values.iter_mut().for_each(|observed| self.text(&mut observed.value));
    }
}

/// Paths are spared: without them an error would not say where to look.
fn may_be_secret(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    if SECRET_NAMES.iter().any(|part| name.contains(part)) {
        value.len() >= SHORTEST_NAMED_SECRET
    } else {
        value.len() >= SHORTEST_OTHER_VALUE && !value.starts_with('/')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_give_way_to_their_names_and_everyday_values_stay() {
        let pairs = [
            ("DB_PASSWORD", "hunter2"),
            ("URL", "db://me:hunter2@host"),
            ("CI", "true"),
            ("HOME", "/home/someone"),
        ];
        let environment = Values(pairs.map(|(name, value)| (name.into(), value.into())).into());
        let mut text = "true: hunter2 for db://me:hunter2@host in /home/someone".to_owned();
        Redactor::new(&Invocation { environment, ..Invocation::default() }, &[]).text(&mut text);
        assert_eq!(text, "true: ${DB_PASSWORD} for ${URL} in /home/someone");
    }
}
