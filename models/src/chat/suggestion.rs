//! Which larger model suits a machine.

use std::process::Command;
use std::time::Duration;

use aprd_api::Device;
use aprd_host::{Cancel, process};

/// Each with the gigabytes that its eight-bit weights and its cache take, and a third more.
const FOR_A_GPU: [(u64, &str); 3] = [
    (26, "Qwen/Qwen2.5-Coder-14B-Instruct"),
    (13, "Qwen/Qwen2.5-Coder-7B-Instruct"),
    (4, "Qwen/Qwen2.5-Coder-1.5B-Instruct"),
];
/// It leaves as much again to the build and the editor.
const FOR_THE_CPU: (u64, &str) = (12, "HuggingFaceTB/SmolLM2-1.7B-Instruct");

pub struct Machine {
    memory_gigabytes: u64,
    /// Zero unless CUDA will be used.
    gpu_gigabytes: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Suggestion {
    OnTheGpu(&'static str),
    OnTheCpu(&'static str),
    Endpoint,
}

impl Machine {
    pub fn this(device: Device) -> Self {
        // SAFETY: it only reads a setting.
        let [pages, page] =
            [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let has_cuda = crate::expected_device(device).is_ok_and(|it| it.device == Device::Cuda);
        let gpu_gigabytes = has_cuda.then(gpu_gigabytes).flatten().unwrap_or(0);
        Self { memory_gigabytes: (pages * page).unsigned_abs() / 1_000_000_000, gpu_gigabytes }
    }

    pub fn suggestion(&self) -> Suggestion {
        match FOR_A_GPU.iter().find(|(needed, _)| *needed <= self.gpu_gigabytes) {
            Some((_, name)) => Suggestion::OnTheGpu(name),
            None if FOR_THE_CPU.0 <= self.memory_gigabytes => Suggestion::OnTheCpu(FOR_THE_CPU.1),
            None => Suggestion::Endpoint,
        }
    }
}

fn gpu_gigabytes() -> Option<u64> {
    let mut query = Command::new("nvidia-smi");
    query.args(["--id=0", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]);
    let finished = process::run(&mut query, Duration::from_secs(10), &Cancel::default()).ok()?;
    Some((finished.output.trim().parse::<u64>().ok()? << 20) / 1_000_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_model_that_fits_is_suggested() {
        let on = |memory_gigabytes, gpu_gigabytes| Machine { memory_gigabytes, gpu_gigabytes }.suggestion();
        assert_eq!(on(8, 24), Suggestion::OnTheGpu("Qwen/Qwen2.5-Coder-7B-Instruct"));
        assert_eq!(on(16, 2), Suggestion::OnTheCpu(FOR_THE_CPU.1));
        assert_eq!(on(8, 0), Suggestion::Endpoint);
        assert!(Machine::this(Device::Cpu).memory_gigabytes > 0);
    }
}
