//! The JVM that compiles, instruments and answers questions about types. It runs no tests.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use aprd_host::{Cancel, Jdk, join_paths};
use aprd_syntax::TextEdit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::channel::Channel;
use super::classes::{ApiChange, ClassIndex, ClassInfo};
use super::scope::Scope;

const PATIENCE: Duration = Duration::from_secs(300);

pub(crate) struct CompilerServer {
    channel: Channel,
    /// Replies that a cancelled repair did not wait for.
    owed: usize,
}

/// An output folder of the build, and where its instrumented copy goes.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ClassFolder {
    pub from: PathBuf,
    pub to: PathBuf,
    pub tests: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CompilerSettings {
    pub class_path: Vec<PathBuf>,
    pub processor_path: Option<Vec<PathBuf>>,
    pub options: Vec<String>,
    pub scratch: PathBuf,
}

#[derive(Serialize)]
pub(crate) struct JavaText {
    pub file: String,
    #[serde(serialize_with = "serialize_for_javac")]
    pub text: String,
    /// The id of each line, by its number. It is empty if the lines need not be told apart.
    pub line_ids: Vec<u32>,
}

/// Files that are compiled together.
#[derive(Default, Serialize)]
pub(crate) struct CompileJob {
    pub sources: Vec<JavaText>,
    pub output: PathBuf,
    pub tests: bool,
    /// An earlier job has written classes to the output, and they go before the build's.
    pub continues: bool,
    /// Classes of the build that javac must not see.
    pub hidden: Vec<String>,
    /// Whether to describe the classes, and compare them with the build's.
    pub describes: bool,
    /// Gives all lines new ids, from this one on.
    pub first_line_id: Option<u32>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Compilation {
    pub errors: Vec<CompileError>,
    pub classes: Vec<ClassInfo>,
    pub api_changes: Vec<ApiChange>,
    pub line_count: u32,
}

/// What javac knows of the expressions in one stretch of a file.
#[derive(Default)]
pub(crate) struct Typing {
    pub types: HashMap<Range<usize>, String>,
    pub substitutes: Vec<(SubstituteKind, TextEdit)>,
    /// The variables and getters in scope, with their types.
    pub values: BTreeMap<String, String>,
    /// What can be read of the project's types that occur, as `Type::method`, with what each gives.
    pub accessors: BTreeMap<String, String>,
    /// The constants of each enum that occurs.
    pub constants: BTreeMap<String, Vec<String>>,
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
    /// Arithmetic on the old value by a method, such as `.minus(paid)`.
    Operand,
}

/// Each number is -1 where javac gives none.
#[derive(Debug, Deserialize)]
pub(crate) struct CompileError {
    /// An index into the job's sources.
    pub source: i64,
    /// An offset into that source's text, in bytes.
    pub position: i64,
    pub line: i64,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply<T> {
    Answer(T),
    Failure(String),
}

impl CompilerServer {
    pub fn start(jdk: &Jdk, class_path: &[PathBuf], scratch: &Path) -> Result<Self> {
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
        java.arg("-cp").arg(join_paths(class_path));
        java.arg("aprd.compiler.CompilerServer").current_dir(scratch);
        Ok(Self { channel: Channel::open(&mut java, &scratch.join("compiler.log"))?, owed: 0 })
    }

    /// Brings the instrumented copies of the folders up to date.
    pub fn instrument(&mut self, folders: &[ClassFolder], cancel: &Cancel) -> Result<ClassIndex> {
        self.ask(&json!({"command": "instrument", "folders": folders}), cancel)?
            .map_err(|failure| anyhow!("copying classes: {failure}"))
    }

    /// Writes these test classes to `output`, and those that they use, with their calls intercepted.
    pub fn intercept(&mut self, classes: &[String], output: &Path, cancel: &Cancel) -> Result<()> {
        let request = json!({"command": "intercept", "classes": classes, "file": output});
        if let Err(failure) = self.ask::<bool>(&request, cancel)? {
            tracing::warn!(failure, "some tests cannot be replayed");
        }
        Ok(())
    }

    /// Has the classes below `folder` report the values that they compute.
    pub fn trace_values(&mut self, folder: &Path, cancel: &Cancel) -> Result<()> {
        if let Err(failure) = self.ask::<bool>(&json!({"command": "trace", "file": folder}), cancel)? {
            tracing::warn!(failure, "some values cannot be traced");
        }
        Ok(())
    }

    /// A crash of javac counts as an error.
    pub fn compile(
        &mut self,
        compiler: &CompilerSettings,
        job: &CompileJob,
        cancel: &Cancel,
    ) -> Result<Compilation> {
        let answer = self.ask(&json!({"command": "compile", "compiler": compiler, "job": job}), cancel)?;
        let mut compilation = answer.unwrap_or_else(|message| Compilation {
            errors: vec![CompileError { source: -1, position: -1, line: -1, message }],
            ..Compilation::default()
        });
        let mut offsets = HashMap::new();
        for error in &mut compilation.errors {
            if let (Ok(source), Ok(position)) =
                (usize::try_from(error.source), usize::try_from(error.position))
            {
                let offsets =
                    offsets.entry(source).or_insert_with(|| byte_offsets(&job.sources[source].text));
                error.position = offsets.get(position).map_or(-1, |offset| *offset as i64);
            }
        }
        Ok(compilation)
    }

    /// What is in scope at the statement or expression that starts at `offset`, if javac can tell.
    pub fn scope(
        &mut self,
        compiler: &CompilerSettings,
        file: &str,
        text: &str,
        offset: usize,
        cancel: &Cancel,
    ) -> Result<Option<Scope>> {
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
            values: BTreeMap<String, String>,
            accessors: BTreeMap<String, String>,
            constants: BTreeMap<String, Vec<String>>,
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
            values: found.values,
            accessors: found.accessors,
            constants: found.constants,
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
        reply.ok_or_else(|| anyhow!("the compiler's JVM stopped answering: {}", self.channel.complaint()))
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

fn serialize_for_javac<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&for_javac(text))
}
