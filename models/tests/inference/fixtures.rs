//! The tiny models, and the reference's predictions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use anyhow::Result;
use aprd_api::Device;
use aprd_host::{Cancel, Folders, create_once, fingerprint, process};
use aprd_models::{DEFAULT_MODEL, LanguageModel, Setup};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::conditions::CODE;
use crate::support::with_setup;

pub const TINY_MODELS: [&str; 3] = ["llama2", "llama3", "qwen2"];

/// What `reference.py` writes. It is kept between runs, as importing torch is slow.
pub static REFERENCE: LazyLock<PathBuf> = LazyLock::new(|| {
    let script = include_str!("../reference.py");
    let name = fingerprint([script, DEFAULT_MODEL, CODE]);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("reference-{name}"));
    create_once(&folder, |draft| {
        // Fetched first, so that two clients never download the same file at once.
        with_setup(None, Device::Cpu, aprd_models::fetch)?;
        let python = env::var_os("APRD_TEST_PYTHON").expect("tests/run sets APRD_TEST_PYTHON");
        let mut command = Command::new(python);
        command.args(["-c", script]).arg(draft).args([DEFAULT_MODEL, CODE]);
        let finished = process::run(&mut command, Duration::from_secs(600), &Cancel::default())?;
        assert!(finished.succeeded(), "{}", finished.output);
        Ok(())
    })
    .unwrap();
    folder
});

pub fn default_model() -> Box<dyn LanguageModel> {
    with_setup(None, Device::Cpu, aprd_models::load).unwrap()
}

/// A copy of a tiny model, with a cache of its own that shares only the runtime.
pub struct Tiny(TempDir);

impl Tiny {
    pub fn new(name: &str) -> Self {
        let tiny = Self(tempfile::tempdir().unwrap());
        fs::create_dir(tiny.file("")).unwrap();
        for entry in fs::read_dir(REFERENCE.join(name)).unwrap().flatten() {
            fs::copy(entry.path(), tiny.file("").join(entry.file_name())).unwrap();
        }
        let runtimes = Folders::from_environment().unwrap().cache.join("onnxruntime");
        fs::create_dir_all(&runtimes).unwrap();
        std::os::unix::fs::symlink(runtimes, tiny.0.path().join("onnxruntime")).unwrap();
        tiny
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("a model").join(name)
    }

    pub fn folders(&self) -> Folders {
        Folders { home: self.0.path().into(), cache: self.0.path().into() }
    }

    /// The folders of the graphs that have been built.
    pub fn graphs(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.path().join("models")).unwrap().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect()
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut json = serde_json::from_slice(&fs::read(self.file(name)).unwrap()).unwrap();
        edit(&mut json);
        fs::write(self.file(name), json.to_string()).unwrap();
    }

    pub fn with_setup<T>(&self, device: Device, action: impl FnOnce(&Setup) -> Result<T>) -> Result<T> {
        let folders = self.folders();
        with_setup(self.file("").to_str(), device, |setup| action(&Setup { folders: &folders, ..*setup }))
    }

    pub fn load_on(&self, device: Device) -> Result<Box<dyn LanguageModel>> {
        self.with_setup(device, aprd_models::load)
    }

    pub fn load(&self) -> Box<dyn LanguageModel> {
        self.load_on(Device::Cpu).unwrap()
    }
}
