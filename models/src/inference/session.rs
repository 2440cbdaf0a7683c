//! Loads ONNX Runtime and opens a graph on a device.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use aprd_api::Device;
use aprd_host::UserError;
use ort::environment::Environment;
use ort::ep;
use ort::logging::LogLevel;
use ort::session::builder::GraphOptimizationLevel;
use ort::session::{Session, SessionInputValue};
use ort::value::{PrimitiveTensorElementType, TensorRef};

use crate::files::runtime;

/// A small model gains little from more, and the user's machine has other work.
const MAX_THREADS: usize = 8;

/// ONNX Runtime starts its uploader as it starts itself, before its API can switch telemetry off.
/// Only a variable acts earlier, and the hub's transfer library has no other switch either. The one safe time
/// to set a variable is before `main`.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static DISABLE_TELEMETRY: extern "C" fn() = {
    extern "C" fn disable() {
        for switch in ["ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"] {
            // SAFETY: no other thread exists yet.
            unsafe { std::env::set_var(switch, "1") };
        }
    }
    disable
};

/// The process's one environment, made from the first library that loads.
pub fn environment(library: &Path) -> Result<Environment> {
    static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);
    let mut shared = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(environment) = &*shared {
        return Ok(environment.clone());
    }
    let builder = ort::init_from(library).map_err(|error| {
        let remedy = match runtime::own_library() {
            Some(_) => format!("Point ORT_DYLIB_PATH at ONNX Runtime {}, or unset it.", runtime::VERSION),
            None => format!("Delete {}; it will be unpacked again.", library.with_file_name("").display()),
        };
        UserError::setup(format!("Cannot load ONNX Runtime: {error}."), remedy)
    })?;
    let environment = builder
        .with_name("aprd")
        .with_telemetry(false)
        .with_logger(Arc::new(|level, _, _, _, message| tracing::debug!(?level, "ONNX Runtime: {message}")))
        .build()?;
    environment.set_log_level(LogLevel::Warning);
    Ok(shared.insert(environment).clone())
}

pub fn open(environment: &Environment, graph: &Path, device: Device) -> ort::Result<Session> {
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
    let mut builder = Session::builder(environment)?
        // The graph is already fused, and the optimiser's rewrites could differ between devices.
        .with_optimization_level(GraphOptimizationLevel::Disable)?
        // No two passes have the same shape, so patterns would only pile up.
        .with_memory_pattern(false)?
        .with_intra_threads(threads)?
        // The JVMs need the cores.
        .with_intra_op_spinning(false)?
        .with_inter_op_spinning(false)?
        // Attention's tiniest shares would take the processor's slow path.
        .with_flush_to_zero()?;
    if device == Device::Cuda {
        builder = builder.with_execution_providers([ep::CUDA::default().build().error_on_failure()])?;
    }
    builder.commit_from_file(graph)
}

/// One thread is enough for a line's few tokens, and leaves the other cores to a repair.
pub fn open_encoder(environment: &Environment, graph: &Path) -> ort::Result<Session> {
    Session::builder(environment)?.with_memory_pattern(false)?.with_intra_threads(1)?.commit_from_file(graph)
}

/// A graph input that borrows its values.
pub fn view<'a, T>(name: &str, shape: &[usize], values: &'a [T]) -> Result<(String, SessionInputValue<'a>)>
where
    T: PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static,
{
    Ok((name.into(), TensorRef::from_array_view((shape.to_vec(), values))?.into()))
}
