//! Makes Linux look like a system with neither Landlock nor user namespaces.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter, sock_fprog};

/// Every process that `command` starts inherits the filter.
pub fn deny_confinement(command: &mut Command) {
    let step = |code: u32, k: u32, jt: u8| sock_filter { code: code as u16, jt, jf: 0, k };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_landlock_create_ruleset as u32, 2),
        step(BPF_JMP | BPF_JEQ, libc::SYS_unshare as u32, 1),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
    ];
    // SAFETY: the closure makes two system calls, with memory that it owns.
    unsafe {
        command.pre_exec(move || {
            let program = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
            let failed = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) != 0;
            if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        });
    }
}
