//! What a confined process can and cannot reach, among files and a server of the test's own.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use aprd_host::confine::{self, Allowance};
use aprd_host::{Cancel, process};

fn succeeds(script: &str, sandbox: &Path, host_network: bool) -> bool {
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(sandbox);
    confine::apply(&mut bash, &Allowance { writable: vec![sandbox.to_owned()], host_network }).unwrap();
    process::run(&mut bash, Duration::from_secs(60), &Cancel::default()).unwrap().succeeded()
}

#[test]
fn it_reads_anywhere_and_writes_only_in_its_sandbox() {
    assert!(confine::support().writes, "this test needs a kernel with Landlock");
    let folder = tempfile::tempdir().unwrap();
    let (sandbox, outside) = (folder.path().join("sandbox"), folder.path().join("outside"));
    std::fs::create_dir(&sandbox).unwrap();
    std::fs::write(&outside, "kept").unwrap();

    assert!(succeeds("cat ../outside > copy && mkdir made && mv copy made", &sandbox, false));
    for script in ["echo lost > ../outside", "rm ../outside", "mv ../outside .", "touch ../new"] {
        assert!(!succeeds(script, &sandbox, false), "{script}");
    }
    assert_eq!(std::fs::read_to_string(outside).unwrap(), "kept");
}

#[test]
fn it_reaches_a_server_on_the_hosts_loopback_only_when_allowed() {
    let sandbox = tempfile::tempdir().unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("exec 3<>/dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    assert!(succeeds(&connect, sandbox.path(), true));
    // Some distributions forbid user namespaces; aprd must then say so rather than claim them.
    assert_eq!(succeeds(&connect, sandbox.path(), false), !confine::support().network);
}

#[test]
fn a_process_that_outlives_its_limit_is_ended_with_its_children() {
    let folder = tempfile::tempdir().unwrap();
    let mut bash = Command::new("bash");
    bash.args(["-c", "sleep 600 & echo $!; wait"]).current_dir(&folder);
    let finished = process::run(&mut bash, Duration::from_secs(2), &Cancel::default()).unwrap();
    assert!(finished.status.is_none());
    let child = format!("/proc/{}/cmdline", finished.output.trim().parse::<u32>().unwrap());
    let is_gone = || std::fs::read(&child).unwrap_or_default().is_empty();
    assert!((0..600).any(|_| is_gone() || {
        std::thread::sleep(Duration::from_millis(50));
        false
    }));
}
