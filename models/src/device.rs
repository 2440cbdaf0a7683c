//! Chooses between the CPU and CUDA.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use aprd_api::{Device, DeviceInUse};
use aprd_host::UserError;

use crate::files::runtime;

/// The last is how WSL shows the driver.
const DRIVER_FILES: [&str; 3] =
    ["/proc/driver/nvidia/version", "/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"];
/// What the pinned runtime's CUDA provider links to.
const CUDA_LIBRARIES: [&str; 5] =
    ["libcuda.so.1", "libcudart.so.12", "libcublas.so.12", "libcublasLt.so.12", "libcurand.so.10"];

/// The device for a request, given what keeps CUDA from working, if anything does.
pub fn choose(request: Device, cuda_obstacle: Option<String>) -> Result<DeviceInUse> {
    let (device, reason) = match (request, cuda_obstacle) {
        (Device::Cpu, _) => (Device::Cpu, "the CPU was asked for".into()),
        (Device::Cuda, None) => (Device::Cuda, "CUDA was asked for".into()),
        (Device::Auto, None) => (Device::Cuda, "an NVIDIA driver and CUDA are installed".into()),
        (Device::Auto, Some(obstacle)) => (Device::Cpu, obstacle),
        (Device::Cuda, Some(obstacle)) => {
            return Err(UserError::setup(
                format!("The model cannot run on CUDA: {obstacle}."),
                "Install an NVIDIA driver and CUDA 12 with cuBLAS and cuRAND, or use `--device auto`.",
            )
            .into());
        }
    };
    Ok(DeviceInUse { device, reason })
}

/// Why CUDA cannot work here, as far as can be told without fetching or loading anything.
pub fn cuda_obstacle() -> Option<String> {
    if !DRIVER_FILES.iter().any(|file| Path::new(file).exists()) {
        return Some("no NVIDIA driver was found".into());
    }
    if runtime::own_library().is_some() {
        // Only loading the user's build can tell what it needs.
        return None;
    }
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Some("ONNX Runtime publishes no CUDA build for this platform".into());
    }
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let loader_cache = fs::read("/etc/ld.so.cache").unwrap_or_default();
    let missing: Vec<_> = CUDA_LIBRARIES
        .into_iter()
        .filter(|name| !loader_cache.split(|&byte| byte == 0).any(|entry| entry.ends_with(name.as_bytes())))
        .filter(|name| !env::split_paths(&search_path).any(|folder| folder.join(name).exists()))
        .collect();
    (!missing.is_empty()).then(|| format!("CUDA 12 libraries are missing ({})", missing.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_takes_cuda_when_it_can_and_says_why_when_it_cannot() {
        assert_eq!(choose(Device::Auto, None).unwrap().device, Device::Cuda);
        let fallback = choose(Device::Auto, Some("no driver".into())).unwrap();
        assert_eq!(fallback, DeviceInUse { device: Device::Cpu, reason: "no driver".into() });
    }

    #[test]
    fn an_explicit_device_is_never_swapped_for_the_other() {
        assert_eq!(choose(Device::Cpu, None).unwrap().device, Device::Cpu);
        let error = choose(Device::Cuda, Some("no driver".into())).unwrap_err();
        assert!(error.downcast_ref::<UserError>().unwrap().cause.contains("no driver"));
    }
}
