//! Leaves the processor and memory to the user's own work. Only Linux has the means to give memory back.

/// Lowers the priority of the calling thread, and of the threads and processes that it starts.
pub fn lower_priority() {
    // It then gets half of what another busy program gets. At 10 it would get a tenth.
    const NICENESS: i32 = 3;
    let _ = rustix::process::nice(NICENESS);
    // Desktop kernels first share the processor equally among sessions, whatever their processes' niceness.
    if cfg!(target_os = "linux") && nix::unistd::getsid(None) == Ok(nix::unistd::getpid()) {
        let _ = std::fs::write("/proc/self/autogroup", NICENESS.to_string());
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

/// glibc lets each thread's heap end in up to 64 MB of free memory, which `return_free_memory` cannot reach.
pub fn limit_malloc_cache() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these take no pointer, and only set limits.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
        // Setting the one stops the other from adapting.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

/// Frees the memory of a library that cannot be unloaded. It is read from its file again when it is used.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn page_out(library_name: &str) {
    #[cfg(target_os = "linux")]
    for mapping in std::fs::read_to_string("/proc/self/maps").unwrap_or_default().lines() {
        let is_its = mapping.rsplit_once('/').is_some_and(|(_, file)| file.starts_with(library_name));
        let mut bounds = mapping.split(['-', ' ']).map(|address| usize::from_str_radix(address, 16));
        if let (true, Some(Ok(start)), Some(Ok(end))) = (is_its, bounds.next(), bounds.next()) {
            // SAFETY: this advice changes no memory's contents, whatever the range holds by now.
            unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_PAGEOUT) };
        }
    }
}
