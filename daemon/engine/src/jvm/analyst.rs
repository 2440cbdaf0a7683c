//! The JVM that compiles, instruments and answers questions about types. It runs no tests.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use aprd_host::{Artifacts, Cancel, Folders, Jdk, join_paths};
use aprd_syntax::TextEdit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::channel::Channel;
use super::{Vocabulary, tools};

const PATIENCE: Duration = Duration::from_secs(300);

pub(crate) struct Analyst {
    channel: Channel,
    /// Replies that a cancelled repair did not wait for.
    owed: usize,
}

/// An output folder of the build, and where its instrumented copy goes.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Folder {
    pub from: PathBuf,
    pub to: PathBuf,
    pub tests: bool,
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ClassIndex {
    pub classes: Vec<ClassInfo>,
    /// For each source, such as `org/example/Cart.java`, the coverage counter of each line.
    pub slots_by_source: HashMap<String, HashMap<u32, u32>>,
    pub slots: u32,
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct ClassInfo {
    pub name: String,
    pub source: String,
    pub test: bool,
    /// It runs tests that are not its own methods, such as Cucumber's scenarios.
    pub suite: bool,
    pub instrumented: bool,
    pub references: Vec<String>,
    pub checksum: i64,
    /// Of production classes only.
    pub methods: Vec<MethodInfo>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct MethodInfo {
    /// It stays the same when the method only moves to other lines.
    pub digest: i64,
    /// The coverage counters of its lines, in the order of its code.
    pub slots: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CompilerSettings {
    pub class_path: Vec<PathBuf>,
    pub processor_path: Option<Vec<PathBuf>>,
    pub options: Vec<String>,
    pub scratch: PathBuf,
}

pub(crate) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
    /// The coverage counter of each line, by its number; empty if coverage is not wanted.
    pub slots: &'a [u32],
}

/// What javac knows of the expressions in one stretch of a file.
#[derive(Default)]
pub(crate) struct Typing {
    pub types: HashMap<Range<usize>, String>,
    pub substitutes: Vec<(SubstituteKind, TextEdit)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SubstituteKind {
    Variable,
    Getter,
    Method,
    /// One more argument, for another overload.
    Argument,
    /// A call on the old expression, or around it.
    Call,
}

#[derive(Debug)]
pub(crate) struct CompileError {
    /// A byte offset into the first source's text.
    pub offset: Option<usize>,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply<T> {
    Answer(T),
    Failure(String),
}

impl Analyst {
    pub fn start(folders: &Folders, artifacts: &dyn Artifacts, jdk: &Jdk, scratch: &Path) -> Result<Self> {
        let mut java = jdk.tool("java");
        // The quick compiler alone: on few cores the optimising one costs more than a repair gains.
        java.args([
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Xms96m",
            "-Xmx1g",
            "-Xss16m",
        ]);
        java.arg("-cp").arg(join_paths(&tools::analyst_class_path(folders, artifacts, jdk)?));
        java.arg("aprd.analyst.Analyst").current_dir(scratch);
        Ok(Self { channel: Channel::open(&mut java, &scratch.join("analyst.log"))?, owed: 0 })
    }

    pub fn mirror(&mut self, folders: &[Folder], cancel: &Cancel) -> Result<ClassIndex> {
        self.ask(&json!({"command": "mirror", "folders": folders}), cancel)?
            .map_err(|failure| anyhow!("copying classes: {failure}"))
    }

    /// Compiles files together into `output`, and returns its errors. A crash of javac counts as one.
    pub fn compile(
        &mut self,
        compiler: &CompilerSettings,
        sources: &[Source<'_>],
        output: &Path,
        cancel: &Cancel,
    ) -> Result<Vec<CompileError>> {
        #[derive(Deserialize)]
        struct Error {
            position: i64,
            message: String,
        }
        let described = |Source { file, text, slots }: &Source<'_>| json!({"file": file, "text": for_javac(text), "slots": slots});
        let request = json!({"command": "compile", "compiler": compiler, "sources": sources.iter().map(described).collect::<Vec<_>>(), "output": output});
        let errors: Vec<Error> =
            self.ask(&request, cancel)?.unwrap_or_else(|message| vec![Error { position: -1, message }]);
        let offsets = byte_offsets(if errors.is_empty() { "" } else { sources[0].text });
        let offset = |position: i64| offsets.get(usize::try_from(position).ok()?).copied();
        Ok(errors
            .into_iter()
            .map(|error| CompileError { offset: offset(error.position), message: error.message })
            .collect())
    }

    /// What is in scope at the statement or expression that starts at `offset`, if javac can tell.
    pub fn scope(
        &mut self,
        compiler: &CompilerSettings,
        file: &str,
        text: &str,
        offset: usize,
        cancel: &Cancel,
    ) -> Result<Option<Vocabulary>> {
        let position = text[..offset].encode_utf16().count();
        let request = json!({"command": "scope", "compiler": compiler, "file": file, "text": for_javac(text), "position": position});
        Ok(self
            .ask(&request, cancel)?
            .inspect_err(|failure| tracing::warn!(file, offset, failure, "no scope"))
            .ok())
    }

    pub fn typing(
        &mut self,
        compiler: &CompilerSettings,
        file: &str,
        text: &str,
        span: &Range<usize>,
        cancel: &Cancel,
    ) -> Result<Typing> {
        #[derive(Deserialize)]
        struct Span<K> {
            start: usize,
            end: usize,
            kind: K,
            text: String,
        }
        #[derive(Default, Deserialize)]
        struct Found {
            types: Vec<Span<String>>,
            substitutes: Vec<Span<SubstituteKind>>,
        }
        let (position, offsets) =
            (text[..span.start].encode_utf16().count(), byte_offsets(&text[span.clone()]));
        let request = json!({"command": "substitutes", "compiler": compiler, "file": file, "text": for_javac(text),
            "position": position, "end": position + offsets.len() - 1});
        let found: Found = self
            .ask(&request, cancel)?
            .inspect_err(|failure| tracing::warn!(file, span.start, failure, "no types"))
            .unwrap_or_default();
        let offset = |at: usize| Some(span.start + offsets.get(at.checked_sub(position)?)?);
        let substitute = |one: Span<SubstituteKind>| {
            let range = offset(one.start)?..offset(one.end)?;
            Some((one.kind, TextEdit { text: one.text.replace('§', text.get(range.clone())?), range }))
        };
        let typed = |one: Span<String>| Some((offset(one.start)?..offset(one.end)?, one.text));
        Ok(Typing {
            types: found.types.into_iter().filter_map(typed).collect(),
            substitutes: found.substitutes.into_iter().filter_map(substitute).collect(),
        })
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Value, cancel: &Cancel) -> Result<Result<T, String>> {
        while self.owed > 0 {
            self.receive(cancel)?;
        }
        self.channel.send(&request.to_string());
        self.owed += 1;
        Ok(match serde_json::from_str(&self.receive(cancel)?)? {
            Reply::Answer(answer) => Ok(answer),
            Reply::Failure(failure) => Err(failure),
        })
    }

    fn receive(&mut self, cancel: &Cancel) -> Result<String> {
        let reply = self.channel.receive(PATIENCE, cancel)?;
        self.owed -= 1;
        reply.ok_or_else(|| anyhow!("the analyst JVM stopped answering: {}", self.channel.complaint()))
    }
}

/// For each of javac's positions, up to the one at the end.
fn byte_offsets(text: &str) -> Vec<usize> {
    text.char_indices()
        .flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()))
        .chain([text.len()])
        .collect()
}

/// javac rejects a byte-order mark; a space keeps every position.
fn for_javac(text: &str) -> String {
    text.strip_prefix('\u{feff}').map_or_else(|| text.to_owned(), |rest| format!(" {rest}"))
}
