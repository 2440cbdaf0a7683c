//! Leaves the processor and memory to the user's own work. Only Linux offers the means.

/// Lowers the priority of the calling thread, and of the threads and processes that it starts.
pub fn yield_to_the_user() {
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 10;
        // SAFETY: none of these calls takes a pointer.
        let leads_its_session = unsafe {
            libc::nice(NICENESS);
            libc::getsid(0) == libc::getpid()
        };
        // Desktop kernels first share the processor equally among sessions, whatever their processes' niceness.
        if leads_its_session {
            let _ = std::fs::write("/proc/self/autogroup", NICENESS.to_string());
        }
    }
}

/// Hands freed memory back to the system, which the allocator would otherwise keep.
pub fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}
