//! Alone in its process, whose peak memory it reads.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;

#[test]
fn a_report_with_200_mb_of_captured_output_is_read_in_little_memory() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let megabyte = "12:00:00 DEBUG a line of a log that goes on and on\n".repeat(20_000);
    write!(file, "<testsuite name='T'>").unwrap();
    for (open, close) in [("<![CDATA[", "]]>"), ("", "")] {
        write!(file, "<system-out>{open}").unwrap();
        for _ in 0..100 {
            file.write_all(megabyte.as_bytes()).unwrap();
        }
        write!(file, "{close}</system-out>").unwrap();
    }
    write!(file, "<testcase name='last'/></testsuite>").unwrap();

    assert_eq!(aprd_build::report::read_files(&[file.path().into()]).unwrap()[0].id(), "T#last");
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim().trim_end_matches(" kB").parse::<u32>().unwrap() < 30_000, "{peak}");
}
