//! Fetching, against a hub that the test serves itself.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fs, thread};

use anyhow::Result;
use aprd_api::{Device, ErrorCategory};
use aprd_host::{Artifacts, Cancel, Cancelled, Folders, UserError};
use aprd_models::{DEFAULT_MODEL, Download, Prompt, Setup};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const MODEL: &str = "tests/tiny";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// Each file's hash, as the hub states it, and its content.
type Files = HashMap<&'static str, (String, Vec<u8>)>;

/// A model of one layer that knows only ASCII.
fn model_files() -> Files {
    let config = json!({"model_type": "llama", "hidden_size": 32, "intermediate_size": 32, "vocab_size": 128,
        "num_hidden_layers": 1, "num_attention_heads": 2, "tie_word_embeddings": true});
    let letters: HashMap<_, _> = (0..128u8).map(|byte| (char::from(byte), byte)).collect();
    let tokenizer = json!({"model": {"type": "BPE", "vocab": letters, "merges": []}});

    let numbers = 0.5f32.to_le_bytes().repeat(128 * 32);
    let mut shapes = vec![("embed_tokens".to_owned(), vec![128, 32]), ("norm".to_owned(), vec![32])];
    shapes.extend(["input", "post_attention"].map(|name| (format!("layers.0.{name}_layernorm"), vec![32])));
    shapes.extend(["q", "k", "v", "o"].map(|name| (format!("layers.0.self_attn.{name}_proj"), vec![32, 32])));
    shapes.extend(["gate", "up", "down"].map(|name| (format!("layers.0.mlp.{name}_proj"), vec![32, 32])));
    let tensors = shapes.into_iter().map(|(name, shape)| {
        let bytes = &numbers[..4 * shape.iter().product::<usize>()];
        (format!("model.{name}.weight"), TensorView::new(Dtype::F32, shape, bytes).unwrap())
    });
    let weights = safetensors::serialize(tensors, None).unwrap();

    let in_git = |json: serde_json::Value| {
        let text = json.to_string();
        (hex::encode(sha1::Sha1::digest(format!("blob {}\0{text}", text.len()))), text.into_bytes())
    };
    HashMap::from([
        ("config.json", in_git(config)),
        ("tokenizer.json", in_git(tokenizer)),
        ("model.safetensors", (hex::encode(Sha256::digest(&weights)), weights)),
    ])
}

fn answer(mut stream: TcpStream, files: &Files) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let request: Vec<_> = head[0].split(' ').collect();
    let Some((hash, content)) = files.get(request[1].rsplit('/').next().unwrap()) else {
        return write!(stream, "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
    };
    write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n", content.len())?;
    write!(stream, "ETag: \"{hash}\"\r\nX-Repo-Commit: {COMMIT}\r\n\r\n")?;
    stream.write_all(if request[0] == "GET" { content } else { &[] })
}

struct Jar(PathBuf);

impl Artifacts for Jar {
    fn fetch(&self, _: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(vec![self.0.clone()])
    }
}

/// Empty caches, and the sole use of this process's environment.
struct Machine {
    folder: TempDir,
    artifacts: Box<dyn Artifacts>,
    progress: Mutex<Vec<(String, u64, Option<u64>)>>,
    cancel: Cancel,
    _environment: MutexGuard<'static, ()>,
}

impl Machine {
    fn new() -> Self {
        static ENVIRONMENT: Mutex<()> = Mutex::new(());
        let _environment = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        let shared = Folders { home: folder.path().into(), ..Folders::from_environment().unwrap() };
        let artifacts = Box::new(aprd_build::Resolver::new(&shared, None));
        let machine =
            Self { folder, artifacts, progress: Mutex::default(), cancel: Cancel::default(), _environment };
        machine.set("HF_HUB_CACHE", machine.folder.path().join("hub").to_str().unwrap());
        machine.set("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
        for unset in ["ORT_DYLIB_PATH", "HF_HUB_OFFLINE", "HF_HUB_DOWNLOAD_TIMEOUT"] {
            machine.set(unset, "");
        }
        machine.use_hub();
        machine
    }

    fn set(&self, variable: &str, value: &str) {
        // SAFETY: the tests take turns, and no thread of an earlier one reads the environment.
        unsafe { env::set_var(variable, value) };
    }

    /// Points the client at a new port, which is closed when the listener is dropped.
    fn use_hub(&self) -> TcpListener {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        self.set("HF_ENDPOINT", &format!("http://{}", listener.local_addr().unwrap()));
        listener
    }

    fn serve(&self, files: Files) -> Arc<Mutex<Files>> {
        let (listener, files) = (self.use_hub(), Arc::new(Mutex::new(files)));
        let served = Arc::clone(&files);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                drop(answer(stream, &served.lock().unwrap()));
            }
        });
        files
    }

    fn folders(&self) -> Folders {
        Folders { home: self.folder.path().into(), cache: self.folder.path().join("cache") }
    }

    fn call<T>(&self, model: &str, action: impl FnOnce(&Setup) -> Result<T>) -> Result<T> {
        let events = &self.progress;
        let progress =
            |it: Download| events.lock().unwrap().push((it.what.into(), it.done_bytes, it.total_bytes));
        let (folders, artifacts, cancel) = (&self.folders(), self.artifacts.as_ref(), &self.cancel);
        action(&Setup {
            folders,
            artifacts,
            model: Some(model),
            device: Device::Cpu,
            progress: &progress,
            cancel,
        })
    }

    fn problem(&self, model: &str) -> UserError {
        self.call(model, aprd_models::load).err().expect("loading fails").downcast().unwrap()
    }
}

/// One test, since a process can load the runtime only once.
#[test]
fn everything_is_fetched_once_with_progress_and_then_loads_offline() {
    let mut machine = Machine::new();
    machine.serve(model_files());
    assert!(!aprd_models::is_fetched(&machine.folders(), Some(MODEL)));
    machine.call(MODEL, aprd_models::fetch).unwrap();
    assert!(aprd_models::is_fetched(&machine.folders(), Some(MODEL)));
    assert!(!aprd_models::is_fetched(&machine.folders(), None));
    let events = std::mem::take(&mut *machine.progress.lock().unwrap());
    for what in ["tests/tiny/model.safetensors", "ONNX Runtime"] {
        let (_, done, total) = events.iter().rfind(|event| event.0 == what).expect(what);
        assert!(*done > 0 && Some(*done) == *total, "{events:?}");
    }

    machine.use_hub();
    machine.artifacts = Box::new(Jar(PathBuf::new()));
    fs::remove_dir_all(machine.folder.path().join("hub")).unwrap();
    machine.set("ORT_DYLIB_PATH", machine.folder.path().join("missing.so").to_str().unwrap());
    let problem = machine.problem(MODEL);
    assert!(problem.cause.contains("missing.so") && problem.remedy.contains("ORT_DYLIB_PATH"), "{problem}");

    machine.set("ORT_DYLIB_PATH", "");
    let mut model = machine.call(MODEL, aprd_models::load).unwrap();
    let score =
        Prompt::new(model.as_mut(), "if", 9).unwrap().score(&["(".into()], &machine.cancel).unwrap()[0];
    assert!((score + 128f32.ln()).abs() < 1e-3, "equal weights make all tokens equally likely");
    assert_eq!(*machine.progress.lock().unwrap(), []);
}

#[test]
fn telemetry_is_switched_off_before_anything_runs() {
    assert_eq!(
        ["ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"].map(|it| env::var(it).unwrap()),
        ["1"; 2]
    );
}

#[test]
fn a_sharded_model_that_another_tool_has_cached_is_found_offline() {
    let (machine, mut files) = (Machine::new(), model_files());
    let weights = files.remove("model.safetensors").unwrap();
    let index = json!({"weight_map": {"model.norm.weight": "shard.safetensors"}}).to_string().into_bytes();
    files.extend([
        ("shard.safetensors", weights),
        ("model.safetensors.index.json", (hex::encode(Sha256::digest(&index)), index)),
    ]);
    machine.serve(files);
    machine.call(MODEL, aprd_models::fetch).unwrap();
    // Such a tool never asks for the single file, so it leaves no mark of its absence.
    let _ = fs::remove_dir_all(machine.folder.path().join("hub/models--tests--tiny/.no_exist"));
    fs::remove_dir_all(machine.folders().cache.join("models")).unwrap();

    machine.set("HF_HUB_OFFLINE", "1");
    machine.call(MODEL, aprd_models::fetch).unwrap();
    assert!(aprd_models::is_fetched(&machine.folders(), Some(MODEL)));
}

#[test]
fn no_network_is_a_clear_problem() {
    let machine = Machine::new();
    let problem = machine.problem(DEFAULT_MODEL);
    assert_eq!(problem.kind, ErrorCategory::Setup);
    assert!(problem.cause.contains(DEFAULT_MODEL) && problem.cause.contains("refused"), "{problem}");
    assert!(problem.remedy.contains("network"));

    machine.set("HF_HUB_OFFLINE", "1");
    assert!(machine.problem(DEFAULT_MODEL).cause.contains("HF_HUB_OFFLINE"));
}

#[test]
fn a_silent_hub_is_given_up_on() {
    let machine = Machine::new();
    let _never_accepts = machine.use_hub();
    machine.set("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    assert!(machine.problem(MODEL).cause.contains("sent nothing for 1 s"));
}

#[test]
fn a_download_can_be_cancelled() {
    let machine = Machine::new();
    let (listener, cancel) = (machine.use_hub(), machine.cancel.clone());
    let hub = thread::spawn(move || listener.accept().inspect(|_| cancel.cancel()));
    assert!(machine.call(MODEL, aprd_models::fetch).unwrap_err().is::<Cancelled>());
    hub.join().unwrap().unwrap();
}

#[test]
fn an_unknown_model_is_named() {
    let machine = Machine::new();
    machine.serve(Files::new());
    assert!(machine.problem(MODEL).cause.contains("the hub has no model tests/tiny"));
}

#[test]
fn a_corrupted_download_is_refused_and_fetched_afresh() {
    for file in ["tokenizer.json", "model.safetensors"] {
        let machine = Machine::new();
        let files = machine.serve(model_files());
        let flip = || *files.lock().unwrap().get_mut(file).unwrap().1.last_mut().unwrap() ^= 1;
        flip();
        assert!(
            machine.problem(MODEL).cause.starts_with(&format!("{file} of {MODEL} has the wrong checksum"))
        );
        flip();
        machine.set("ORT_DYLIB_PATH", "not needed to fetch");
        machine.call(MODEL, aprd_models::fetch).unwrap();
    }
}

#[test]
fn the_default_model_must_match_its_pinned_checksums_whatever_the_hub_says() {
    let machine = Machine::new();
    machine.serve(model_files());
    assert!(machine.problem(DEFAULT_MODEL).cause.contains("wrong checksum"));
}

#[test]
fn a_runtime_with_the_wrong_checksum_is_not_unpacked() {
    let mut machine = Machine::new();
    machine.serve(model_files());
    let jar = machine.folder.path().join("other.jar");
    fs::write(&jar, "something else").unwrap();
    machine.artifacts = Box::new(Jar(jar));
    assert!(machine.problem(MODEL).cause.contains("other.jar does not have the checksum"));
    assert!(!aprd_models::is_fetched(&machine.folders(), Some(MODEL)));
}
