//! Checked downloads from the Hugging Face hub, into its usual cache.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::Result;
use aprd_host::UserError;
use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError};

use super::checksum;
use crate::retrieval::ENCODER_MODEL;
use crate::{DEFAULT_MODEL, Download, Setup};

pub const DEFAULT_WEIGHTS: &str = "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c";
pub const ENCODER_GRAPH: &str = "onnx/model_quantized.onnx";
const REVISIONS: [(&str, &str); 2] = [
    (DEFAULT_MODEL, "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
    (ENCODER_MODEL, "751bff37182d3f1213fa05d7196b954e230abad9"),
];
const CHECKSUMS: [(&str, &str, &str); 5] = [
    (DEFAULT_MODEL, "config.json", "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
    (DEFAULT_MODEL, "tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
    (DEFAULT_MODEL, "model.safetensors", DEFAULT_WEIGHTS),
    (ENCODER_MODEL, "tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    (ENCODER_MODEL, ENCODER_GRAPH, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
];
const DEFAULT_SILENCE_SECONDS: u64 = 30;
const POLL: Duration = Duration::from_millis(200);

pub struct Hub<'a> {
    model: &'a str,
    revision: String,
    setup: &'a Setup<'a>,
}

impl<'a> Hub<'a> {
    pub fn new(model: &'a str, setup: &'a Setup<'a>) -> Self {
        Self { model, revision: Self::revision_of(model).into(), setup }
    }

    pub fn revision_of(model: &str) -> &'static str {
        REVISIONS.iter().find(|(pinned, _)| *pinned == model).map_or("main", |(_, revision)| revision)
    }

    /// The file's path in the cache, or `None` if the model has no such file.
    pub fn fetch(&mut self, file: &str) -> Result<Option<PathBuf>> {
        // On a thread of its own, since the caller's may belong to another async runtime.
        let download = || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.download(file))
        };
        let downloaded = thread::scope(|scope| scope.spawn(download).join());
        let Some(path) = downloaded.unwrap_or_else(|panic| std::panic::resume_unwind(panic))? else {
            return Ok(None);
        };
        self.verify(file, &path)?;
        // The folder is named after the commit: the other files must come from the same one.
        if let Some(commit) = path.ancestors().nth(file.split('/').count()).and_then(Path::file_name) {
            self.revision = commit.to_string_lossy().into_owned();
        }
        Ok(Some(path))
    }

    async fn download(&self, file: &str) -> Result<Option<PathBuf>> {
        let offline = env::var("HF_HUB_OFFLINE")
            .is_ok_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()));
        let patience = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|seconds| seconds.parse().ok());
        let patience = patience.unwrap_or(DEFAULT_SILENCE_SECONDS);

        let client =
            HFClient::builder().retry_max_attempts(2).build().map_err(|error| self.explain(error))?;
        let (owner, name) = hf_hub::split_id(self.model);
        let repository = client.model(owner, name);
        let meter = Arc::new(Meter::default());
        let request = repository
            .download_file()
            .filename(file)
            .revision(&self.revision)
            .local_files_only(offline)
            .progress(Progress::from(Arc::clone(&meter)))
            .send();
        let mut request = std::pin::pin!(request);

        let what = format!("{}/{file}", self.model);
        let (mut reported, mut reported_at) = (None, Instant::now());
        loop {
            self.setup.cancel.check()?;
            let outcome = tokio::time::timeout(POLL, &mut request).await;
            let reading = meter.read();
            if let Some(Reading { done_bytes, total_bytes }) = reading.filter(|_| reading != reported) {
                let total_bytes = Some(total_bytes).filter(|&total| total > 0);
                (self.setup.progress)(Download { what: &what, done_bytes, total_bytes });
                (reported, reported_at) = (reading, Instant::now());
            }
            match outcome {
                Ok(Ok(path)) => return Ok(Some(path)),
                // The cache may hold the shards instead, or the template in the tokenizer's settings.
                Ok(Err(HFError::LocalEntryNotFound { .. }))
                    if ["model.safetensors", "chat_template.jinja"].contains(&file) =>
                {
                    return Ok(None);
                }
                Ok(Err(HFError::LocalEntryNotFound { .. })) => {
                    return Err(self.unreachable("HF_HUB_OFFLINE is set").into());
                }
                // The hub answers alike for a missing file and a missing model.
                Ok(Err(HFError::EntryNotFound { .. })) if file != "config.json" => return Ok(None),
                Ok(Err(error)) => return Err(self.explain(error).into()),
                Err(_) if reported_at.elapsed().as_secs() >= patience => {
                    return Err(self.unreachable(&format!("the hub sent nothing for {patience} s")).into());
                }
                Err(_) => {}
            }
        }
    }

    /// Checks a file against its pinned hash, or else the hub's, after which the cache names it.
    fn verify(&self, file: &str, path: &Path) -> Result<()> {
        let blob = fs::canonicalize(path)?;
        let pinned = CHECKSUMS.iter().find(|(model, name, _)| self.model == *model && *name == file);
        let blob_name = blob.file_name().unwrap_or_default().to_string_lossy();
        let expected = pinned.map_or(&*blob_name, |(.., sha256)| sha256);
        let actual = match expected.len() {
            64 => checksum::sha256(&blob)?,
            40 => checksum::git_blob_id(&blob)?,
            _ => {
                return Err(UserError::setup(
                    format!("The hub gave no checksum for {file} of {}.", self.model),
                    "Download the model yourself and name its folder.",
                )
                .into());
            }
        };
        if actual == expected {
            return Ok(());
        }
        fs::remove_file(&blob)?;
        if path.is_symlink() {
            fs::remove_file(path)?;
        }
        Err(UserError::setup(
            format!("{file} of {} has the wrong checksum, and was deleted.", self.model),
            "Try again. If it happens again, check your proxy and HF_ENDPOINT.",
        )
        .into())
    }

    fn explain(&self, error: HFError) -> UserError {
        match error {
            HFError::AuthRequired { .. }
            | HFError::Forbidden { .. }
            | HFError::RepoNotFound { .. }
            | HFError::EntryNotFound { .. } => UserError::setup(
                format!(
                    "There is no folder {0}, and the hub has no model {0} that you may read.",
                    self.model
                ),
                "Check the name. For a private or gated model, set HF_TOKEN.",
            ),
            HFError::Io(error) => UserError::setup(
                format!("Cannot save the model in {}: {error}.", hf_hub::resolve_cache_dir().display()),
                "Make room there, or set HF_HOME to a folder that you can write to.",
            ),
            // The outer errors repeat the address, which may hold a password.
            other => self.unreachable(&anyhow::Error::from(other).root_cause().to_string()),
        }
    }

    fn unreachable(&self, reason: &str) -> UserError {
        UserError::setup(
            format!("Cannot download the model {}: {reason}.", self.model),
            "It is needed only once. Check your network, HTTPS_PROXY and HF_ENDPOINT, \
             or name a folder that holds the model.",
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Reading {
    done_bytes: u64,
    total_bytes: u64,
}

/// The latest progress of a download; nothing until it starts.
#[derive(Default)]
struct Meter(Mutex<Option<Reading>>);

impl Meter {
    fn read(&self) -> Option<Reading> {
        *self.0.lock().expect("the lock is held for no call that panics")
    }
}

impl ProgressHandler for Meter {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let progress = match event {
            DownloadEvent::Start { total_bytes, .. } => Some((0, *total_bytes)),
            DownloadEvent::Progress { files } => {
                files.last().map(|file| (file.bytes_completed, file.total_bytes))
            }
            DownloadEvent::AggregateProgress { bytes_completed, total_bytes, .. } => {
                Some((*bytes_completed, *total_bytes))
            }
            DownloadEvent::Complete => None,
        };
        if let Some((done_bytes, total_bytes)) = progress {
            *self.0.lock().expect("the lock is held for no call that panics") =
                Some(Reading { done_bytes, total_bytes });
        }
    }
}
