//! The kernel's confinement of a worker, beneath the guard, as far as the platform has any.

use std::path::PathBuf;
use std::process::Command;

use crate::guard::Access;

/// What a confined process may still do.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub writable: Vec<PathBuf>,
    /// Share the host's network instead of having a loopback of its own.
    pub host_network: bool,
}

impl Allowance {
    /// At least what the guard lets through. The kernel knows neither hosts nor files that are not there yet.
    pub fn beneath_guard(sandbox: PathBuf, allowed: &[Access]) -> Self {
        let mut allowance = Self { writable: vec![sandbox], host_network: false };
        for access in allowed {
            match access {
                Access::Write(path) => {
                    allowance.writable.extend(path.ancestors().find(|path| path.is_dir()).map(PathBuf::from));
                }
                Access::Connect { .. } => allowance.host_network = true,
                Access::Socket(_) | Access::Run(_) | Access::Load(_) => {}
            }
        }
        allowance
    }
}

/// What this machine can enforce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Support {
    pub writes: bool,
    pub network: bool,
}

#[cfg(target_os = "linux")]
#[path = "confine_linux.rs"]
mod platform;

#[cfg(not(target_os = "linux"))]
mod platform {
    pub fn support() -> super::Support {
        super::Support::default()
    }

    pub fn apply(_: &mut std::process::Command, _: &super::Allowance) -> anyhow::Result<()> {
        Ok(())
    }
}

pub fn support() -> Support {
    platform::support()
}

/// Makes `command` start confined. It can then be spawned once.
pub fn apply(command: &mut Command, allowance: &Allowance) -> anyhow::Result<()> {
    platform::apply(command, allowance)
}
