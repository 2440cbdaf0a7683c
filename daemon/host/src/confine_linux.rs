//! Confinement on Linux: Landlock for writes and signals, and a network namespace.

use std::ffi::CStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use super::{Allowance, Support};
use crate::{Cancel, process};

/// The first version that also covers truncation; older kernels enforce what they know of it.
const WRITE_ABI: ABI = ABI::V3;
const HARMLESS_DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub fn support() -> Support {
    static SUPPORT: OnceLock<Support> = OnceLock::new();
    *SUPPORT.get_or_init(|| {
        let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        // The first version denies every move between two folders, even inside the sandbox.
        let writes = required.handle_access(AccessFs::from_write(ABI::V2)).and_then(Ruleset::create).is_ok();
        // Distributions forbid user namespaces in several ways, so only trying tells.
        let mut trial = Command::new("/bin/sh");
        give_own_loopback(trial.args(["-c", ":"]));
        let trial = process::run(&mut trial, Duration::from_secs(10), &Cancel::default());
        Support { writes, network: trial.is_ok_and(|finished| finished.succeeded()) }
    })
}

pub fn apply(command: &mut Command, allowance: &Allowance) -> Result<()> {
    if support().network && !allowance.host_network {
        give_own_loopback(command);
    }
    if support().writes {
        let mut rules = Some(write_rules(&allowance.writable)?);
        // SAFETY: the rules were built before the fork; enforcing them takes system calls only.
        unsafe {
            command.pre_exec(move || match rules.take().map(RulesetCreated::restrict_self) {
                Some(Ok(_)) => Ok(()),
                _ => Err(io::ErrorKind::PermissionDenied.into()),
            });
        }
    }
    Ok(())
}

fn write_rules(writable: &[PathBuf]) -> Result<RulesetCreated> {
    let writes = AccessFs::from_write(WRITE_ABI);
    Ok(Ruleset::default()
        .handle_access(writes)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules(writable, writes))?
        .add_rules(path_beneath_rules(HARMLESS_DEVICES, writes))?)
}

fn give_own_loopback(command: &mut Command) {
    // SAFETY: neither call can fail or takes an argument.
    let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
    let (user_map, group_map) = (format!("{user} {user} 1"), format!("{group} {group} 1"));
    // SAFETY: the closure makes system calls only, with memory allocated before the fork.
    unsafe {
        command.pre_exec(move || {
            checked(libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNET))?;
            write_file(c"/proc/self/setgroups", "deny")?;
            write_file(c"/proc/self/uid_map", &user_map)?;
            write_file(c"/proc/self/gid_map", &group_map)?;
            raise_loopback()
        });
    }
}

fn write_file(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: both pointers come from live references, and the length is the text's own.
    unsafe {
        let file = checked(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        checked(libc::write(file, text.as_ptr().cast(), text.len()) as libc::c_int).map(drop)
    }
}

fn raise_loopback() -> io::Result<()> {
    // SAFETY: all zeroes is a valid `ifreq`, and it outlives the call that reads it.
    unsafe {
        let socket = checked(libc::socket(libc::AF_INET, libc::SOCK_DGRAM | libc::SOCK_CLOEXEC, 0))?;
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as libc::c_char, b'o' as libc::c_char]);
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_RUNNING) as libc::c_short;
        checked(libc::ioctl(socket, libc::SIOCSIFFLAGS as _, &request)).map(drop)
    }
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
