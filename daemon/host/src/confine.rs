//! Confines a process that runs untested code, as far as the platform can enforce it.

use std::path::PathBuf;
use std::process::Command;

/// What a confined process may still do.
#[derive(Clone, Debug)]
pub struct Allowance {
    pub writable: Vec<PathBuf>,
    /// Share the host's network instead of having a loopback of its own.
    pub host_network: bool,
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
