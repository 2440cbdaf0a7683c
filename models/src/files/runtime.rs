//! ONNX Runtime's native library, taken from Microsoft's Maven artifact.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Context, Result};
use aprd_api::Device;
use aprd_host::{Folders, UserError};
use zip::ZipArchive;

use super::{checksum, create_once};
use crate::{Download, Setup};

pub const VERSION: &str = "1.29.0";

struct Distribution {
    title: &'static str,
    artifact: &'static str,
    bytes: u64,
    sha256: &'static str,
    /// Libraries that the main one loads from its own folder.
    providers: &'static [&'static str],
}

const CPU: Distribution = Distribution {
    title: "ONNX Runtime",
    artifact: "onnxruntime",
    bytes: 54_400_660,
    sha256: "5933bbc0c6c4d89afc04bf7c11011de23a947509c1352e5bf5936e62a84e4d10",
    providers: &[],
};

const CUDA: Distribution = Distribution {
    title: "ONNX Runtime for CUDA",
    artifact: "onnxruntime_gpu",
    bytes: 642_295_340,
    sha256: "fe39a98c499fc9be3944dd2bf2fb77d7dc5f152668bf95d8beb1c3d7b22f2a89",
    providers: &["libonnxruntime_providers_shared.so", "libonnxruntime_providers_cuda.so"],
};

/// The library that the user has named instead.
pub fn own_library() -> Option<PathBuf> {
    env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub fn is_fetched(folders: &Folders) -> bool {
    own_library().is_some() || CPU.folder(folders).is_dir() || CUDA.folder(folders).is_dir()
}

/// Why no model can run on this machine.
pub fn obstacle() -> Option<UserError> {
    match own_library() {
        Some(library) => (library.is_absolute() && !library.exists()).then(|| {
            UserError::setup(
                format!("There is no ONNX Runtime at {}.", library.display()),
                format!("Point ORT_DYLIB_PATH at ONNX Runtime {VERSION}, or unset it."),
            )
        }),
        None => platform().err(),
    }
}

/// The path of a library that can run on `device`.
pub fn fetch(setup: &Setup, device: Device) -> Result<PathBuf> {
    if let Some(library) = own_library() {
        return Ok(library);
    }
    // A process can load only one build, and the CUDA build serves both devices.
    let build = if device == Device::Cuda || CUDA.folder(setup.folders).is_dir() { CUDA } else { CPU };
    let folder = build.folder(setup.folders);
    create_once(&folder, setup.cancel, |draft| build.install(setup, draft))?;
    Ok(folder.join(library_name()))
}

fn library_name() -> String {
    format!("libonnxruntime{DLL_SUFFIX}")
}

fn platform() -> Result<&'static str, UserError> {
    match (OS, ARCH) {
        ("linux", "x86_64") => Ok("linux-x64"),
        ("linux", "aarch64") => Ok("linux-aarch64"),
        ("macos", "aarch64") => Ok("osx-aarch64"),
        _ => Err(UserError::setup(
            format!("ONNX Runtime publishes no build for {OS} on {ARCH}."),
            "Install it yourself and set ORT_DYLIB_PATH to its library.",
        )),
    }
}

impl Distribution {
    fn folder(&self, folders: &Folders) -> PathBuf {
        folders.cache.join("onnxruntime").join(format!("{}-{VERSION}-{OS}-{ARCH}", self.artifact))
    }

    fn install(&self, setup: &Setup, folder: &Path) -> Result<()> {
        let platform = platform()?;
        // The build tool does the download and says nothing of its progress.
        let report = |done_bytes| {
            (setup.progress)(Download { what: self.title, done_bytes, total_bytes: Some(self.bytes) });
        };
        report(0);
        let coordinates = format!("com.microsoft.onnxruntime:{}:{VERSION}", self.artifact);
        let jar = setup.artifacts.fetch(&[&coordinates])?.pop().context("no jar for ONNX Runtime")?;
        setup.cancel.check()?;
        if checksum::sha256(&jar)? != self.sha256 {
            return Err(UserError::setup(
                format!("{} does not have the checksum of {coordinates}.", jar.display()),
                "Delete it and your build tool's copy of it, check your mirror, and try again.",
            )
            .into());
        }
        report(self.bytes);

        let mut archive = ZipArchive::new(File::open(&jar)?)?;
        for name in self.providers.iter().copied().chain([library_name().as_str()]) {
            let mut entry = archive.by_name(&format!("ai/onnxruntime/native/{platform}/{name}"))?;
            let mut file = File::create(folder.join(name))?;
            io::copy(&mut entry, &mut file).with_context(|| format!("unpacking {name}"))?;
            file.sync_all()?;
        }
        Ok(())
    }
}
