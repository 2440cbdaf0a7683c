//! Keeps secrets out of all that aprd writes, should a test, a build or the debugger quote one.

mod names;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use aprd_api::{
    Event, Evidence, Example, Invocation, Location, ObservedValue, OfferedPatch, Repair, TestResult, TestRun,
    Values, Warning,
};

/// Shorter values, such as `true` or `UTF-8`, occur in text by chance.
pub const SHORTEST_SECRET: usize = 6;
const SHORTEST_OTHER_VALUE: usize = 12;
/// Messages and the debugger cut values off, so this much of a secret counts as all of it.
const PIECE_OF_A_SECRET: usize = 12;
const PIECE_OF_ANOTHER_VALUE: usize = 32;
/// Enough to tell the tests of a class apart.
const DIGITS_OF_A_DIGEST: usize = 8;
const LARGEST_SETTINGS_FILE: u64 = 1 << 20;
/// JUnit 4 marks the difference between two strings with these.
const BRACKETS: [char; 2] = ['[', ']'];

static LIVE: Mutex<Vec<Weak<RwLock<Known>>>> = Mutex::new(Vec::new());

/// Clones share what they learn.
#[derive(Clone)]
pub struct Redactor(Arc<RwLock<Known>>);

#[derive(Default)]
struct Known {
    values: Vec<Value>,
    /// For each stretch of a value, the value's index and the stretch's offset.
    stretches: HashMap<[u8; SHORTEST_SECRET], Vec<(usize, usize)>>,
    /// For each test that was renamed, the digest of the name that it came with.
    digests: HashMap<String, String>,
}

struct Value {
    placeholder: String,
    /// Without brackets.
    text: String,
    shortest_piece: usize,
    is_secret: bool,
}

impl Default for Redactor {
    fn default() -> Self {
        let known = Arc::default();
        let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        live.retain(|known| known.strong_count() > 0);
        live.push(Arc::downgrade(&known));
        Self(known)
    }
}

impl Redactor {
    pub fn of(invocation: &Invocation) -> Self {
        let redactor = Self::default();
        redactor.learn([
            &invocation.environment,
            &invocation.system_properties,
            &invocation.project_properties,
        ]);
        redactor
    }

    /// For the log, which does not know whose text it writes.
    pub fn with_all(text: &mut String) {
        let live = LIVE.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for known in live.iter().filter_map(Weak::upgrade) {
            Self(known).text(text);
        }
    }

    pub fn learn_tasks(&self, run: &TestRun) {
        for task in &run.tasks {
            let arguments = task.jvm_arguments.iter().filter_map(|argument| argument.split_once('='));
            for (name, value) in arguments {
                self.write().add_if_secret(name, value);
            }
            self.learn([&task.environment, &task.system_properties]);
        }
    }

    pub fn learn_secret(&self, name: &str, value: &str) {
        if value.trim().len() >= SHORTEST_SECRET {
            self.write().add(name, value.trim(), true);
        }
    }

    /// Takes in the secrets among the settings in a file, if there is one.
    pub fn learn_file(&self, file: &Path) {
        if file.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_SETTINGS_FILE) {
            let bytes = std::fs::read(file).unwrap_or_default();
            for (name, value) in names::settings_in(&crate::decode(&bytes)) {
                self.write().add_if_secret(name, value);
            }
        }
    }

    fn learn<const N: usize>(&self, all: [&Values; N]) {
        let mut known = self.write();
        for (name, value) in all.into_iter().flat_map(|Values(values)| values) {
            known.add_if_secret(name, value);
            // Without paths, an error would not say where to look.
            if value.len() >= SHORTEST_OTHER_VALUE && !value.starts_with('/') {
                known.add(name, value, false);
            }
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Known> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Known> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn replace(&self, text: &mut String, wanted: impl Fn(&str, &Range<usize>) -> bool) {
        let known = self.read();
        let found: Vec<_> = known.find(text).into_iter().filter(|(span, _)| wanted(text, span)).collect();
        for (span, value) in found.into_iter().rev() {
            text.replace_range(span, &value.placeholder);
        }
    }

    /// Puts `${NAME}` in place of each value.
    pub fn text(&self, text: &mut String) {
        self.replace(text, |_, _| true);
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        !self.read().find(text).is_empty()
    }

    /// A parameterised test's name holds its arguments. A test may have computed a token, so whatever looks
    /// like one goes too. A method's own name stays, since it selects the test.
    pub fn test_name(&self, name: &mut String) {
        let is_in_word = |c: char| c.is_alphanumeric() || "_$".contains(c);
        let method = name.find(|c| !is_in_word(c)).unwrap_or(name.len());
        let method =
            if name[method..].starts_with(['(', '[', '{']) || method == name.len() { method } else { 0 };
        self.replace(name, |_, span| {
            span.end > method || span.len() == method || span.len() >= 2 * PIECE_OF_A_SECRET
        });
        let masked = names::LONG_WORD.replace_all(name, |found: &regex::Captures| {
            let word = found.get_match();
            let is_named = name[..word.start()].ends_with("${");
            let stays = word.start() < method || is_named || !names::is_token(word.as_str());
            if stays { word.as_str() } else { "…" }.to_owned()
        });
        *name = masked.into_owned();
    }

    /// Whether a test's name holds a mark that `test_name` leaves.
    pub fn may_have_changed(name: &str) -> bool {
        name.contains("${") || name.contains('…')
    }

    pub fn results(&self, results: &mut [TestResult]) {
        for result in results {
            let reported = result.id();
            self.test_name(&mut result.name);
            // Some runners put a display name or arguments there.
            if result.class.contains([' ', '[', '(']) {
                self.test_name(&mut result.class);
            }
            if result.id() != reported {
                self.write().digests.insert(result.id(), digest(&reported));
            }
            if let Some(message) = &mut result.message {
                self.text(message);
            }
        }
    }

    /// Identifies a test that `results` has seen, whichever of its secrets this redactor knows.
    pub fn digest_of_test(&self, test: &str) -> String {
        self.read().digests.get(test).cloned().unwrap_or_else(|| digest(test))
    }

    /// Names and messages of tests were redacted as they came in. Source code stays as it is.
    pub fn repair(&self, repair: &mut Repair) {
        for note in &mut repair.notes {
            self.text(note);
        }
        for patch in repair.patches.iter_mut().chain(&mut repair.dismissed) {
            self.patch(patch);
        }
        for guess in &mut repair.guesses {
            self.evidence(&mut guess.evidence, &mut guess.warnings);
        }
        for location in &mut repair.locations {
            self.location(location);
        }
        repair
            .breaking_changes
            .iter_mut()
            .flat_map(|change| &mut change.deliberate)
            .for_each(|why| self.text(why));
    }

    pub fn event(&self, event: &mut Event) {
        match event {
            Event::NoteAdded { note: text } | Event::PatchWithdrawn { reason: text, .. } => self.text(text),
            Event::PatchScreened { patch } | Event::PatchConfirmed { patch } => self.patch(patch),
            Event::LinesRanked { locations } => {
                for location in locations.iter_mut() {
                    self.location(location);
                }
            }
            Event::BreakingChangeFound { change } => {
                if let Some(why) = &mut change.deliberate {
                    self.text(why);
                }
            }
            Event::RepairStarted { .. }
            | Event::StageStarted { .. }
            | Event::DownloadAdvanced { .. }
            | Event::SearchAdvanced { .. }
            | Event::RepairFinished { .. } => {}
        }
    }

    fn patch(&self, patch: &mut OfferedPatch) {
        self.evidence(&mut patch.evidence, &mut patch.warnings);
    }

    fn evidence(&self, evidence: &mut Evidence, warnings: &mut [Warning]) {
        for observed in &mut evidence.values {
            self.observed(observed);
        }
        for Example { call, before, after } in &mut evidence.examples {
            for text in [call, before, after] {
                self.text(text);
            }
        }
        for warning in warnings {
            self.text(&mut warning.text);
        }
    }

    fn location(&self, location: &mut Location) {
        for observed in &mut location.values {
            self.observed(observed);
        }
    }

    fn observed(&self, ObservedValue { name, value }: &mut ObservedValue) {
        self.text(value);
        *value = names::without_secret_variables(&format!("{name}={value}")).split_off(name.len() + 1);
    }
}

/// Tokens stay out of it, since they may be new in every run.
fn digest(test: &str) -> String {
    let without_tokens = names::LONG_WORD.replace_all(test, |found: &regex::Captures| {
        if names::is_token(&found[0]) { String::new() } else { found[0].to_owned() }
    });
    crate::fingerprint([&*without_tokens])[..DIGITS_OF_A_DIGEST].to_owned()
}

impl Known {
    fn add_if_secret(&mut self, name: &str, value: &str) {
        let is_file = value.starts_with('/') && Path::new(value).exists();
        let is_reference = value.starts_with("${") && value.ends_with('}');
        let has_token = !value.starts_with('/') && !value.contains([' ', '/']) && names::holds_token(value);
        if !is_file && !is_reference && (names::is_secret_setting(name) || has_token) {
            self.add(name, value, true);
        }
        if let Some(password) = names::password_in(value) {
            self.add(name, password, true);
        }
    }

    fn add(&mut self, name: &str, value: &str, is_secret: bool) {
        let text = value.replace(BRACKETS, "");
        let is_known = |known: &Value| known.text == text && known.is_secret >= is_secret;
        if text.len() < SHORTEST_SECRET || self.values.iter().any(is_known) {
            return;
        }
        for (offset, stretch) in text.as_bytes().windows(SHORTEST_SECRET).enumerate() {
            let places = self.stretches.entry(stretch.try_into().expect("the window's length")).or_default();
            places.push((self.values.len(), offset));
        }
        let shortest_piece =
            text.len().min(if is_secret { PIECE_OF_A_SECRET } else { PIECE_OF_ANOTHER_VALUE });
        self.values.push(Value { placeholder: format!("${{{name}}}"), text, shortest_piece, is_secret });
    }

    /// In order, and not overlapping.
    fn find(&self, text: &str) -> Vec<(Range<usize>, &Value)> {
        let places: Vec<usize> =
            (0..text.len()).filter(|at| !BRACKETS.contains(&char::from(text.as_bytes()[*at]))).collect();
        let bare: Vec<u8> = places.iter().map(|at| text.as_bytes()[*at]).collect();
        let (mut found, mut at) = (Vec::<(Range<usize>, &Value)>::new(), 0);
        while at < bare.len() {
            let rest = &bare[at..];
            // Records are redacted each time that they are saved, and a name may hold its own value.
            if rest.starts_with(b"${")
                && let Some(value) =
                    self.values.iter().find(|value| rest.starts_with(value.placeholder.as_bytes()))
            {
                at += value.placeholder.len();
            } else if let Some((length, value)) = self.longest_piece(rest) {
                let start =
                    text.floor_char_boundary(places[at]).max(found.last().map_or(0, |last| last.0.end));
                found.push((start..text.ceil_char_boundary(places[at + length - 1] + 1), value));
                at += length;
            } else {
                at += 1;
            }
        }
        found
    }

    fn longest_piece(&self, text: &[u8]) -> Option<(usize, &Value)> {
        let pieces = self.stretches.get(text.first_chunk()?)?.iter().filter_map(|(index, offset)| {
            let value = &self.values[*index];
            let length =
                value.text.as_bytes()[*offset..].iter().zip(text).take_while(|(a, b)| a == b).count();
            let is_cut_off =
                *offset == 0 && ["...", "…"].iter().any(|dots| text[length..].starts_with(dots.as_bytes()));
            (length >= value.shortest_piece || value.is_secret && is_cut_off).then_some((length, value))
        });
        // Of equal pieces, the first value's.
        pieces.rev().max_by_key(|(length, _)| *length)
    }
}

#[cfg(test)]
mod tests;
