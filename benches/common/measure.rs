//! Measures the time and the memory that a command takes.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

/// Returns the seconds, and the peak megabytes of the command's own process. It must succeed.
pub fn seconds_and_megabytes(command: &mut Command) -> (f64, u64) {
    let start = Instant::now();
    let mut child = command.spawn().expect("the grader");
    let mut peak_kilobytes = 0;
    while child.try_wait().expect("the grader").is_none() {
        peak_kilobytes = peak_kilobytes_of(child.id()).unwrap_or(peak_kilobytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    let seconds = start.elapsed().as_secs_f64();
    assert!(child.wait().expect("the grader").success());
    (seconds, peak_kilobytes / 1024)
}

fn peak_kilobytes_of(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.trim_end_matches("kB").trim().parse().ok()
}
