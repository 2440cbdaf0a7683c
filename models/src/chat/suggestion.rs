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
/// A model that is quick enough for aprd's own CPU back end earns no fixes, and a server has four-bit weights.
/// The gigabytes leave two thirds to the build and the editor.
const FOR_A_LOCAL_SERVER: (u64, &str) = (16, "Qwen2.5-Coder-7B-Instruct");

pub struct Machine {
    memory_gigabytes: u64,
    /// Zero unless CUDA will be used.
    gpu_gigabytes: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Suggestion {
    OnTheGpu(&'static str),
    OnALocalServer(&'static str),
    Elsewhere,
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
            None if FOR_A_LOCAL_SERVER.0 <= self.memory_gigabytes => {
                Suggestion::OnALocalServer(FOR_A_LOCAL_SERVER.1)
            }
            None => Suggestion::Elsewhere,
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
        assert_eq!(on(16, 2), Suggestion::OnALocalServer(FOR_A_LOCAL_SERVER.1));
        assert_eq!(on(8, 0), Suggestion::Elsewhere);
        assert!(Machine::this(Device::Cpu).memory_gigabytes > 0);
    }
}
