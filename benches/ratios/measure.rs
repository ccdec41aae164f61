//! Time and memory.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The least wall time of several runs, in seconds.
pub fn best_of<T>(runs: u32, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::MAX, f64::min)
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blockcam"));
    command.args(line.split_whitespace()).arg("--quiet").current_dir(folder).stdout(Stdio::null());
    command
}

/// Runs the program in `folder`.
pub fn blockcam(folder: &Path, line: &str) {
    assert!(command(folder, line).status().unwrap().success(), "{line}");
}

/// Runs the program and returns its seconds and its peak memory in MB, which only Linux tells.
pub fn time_and_memory(folder: &Path, line: &str) -> (f64, f64) {
    let (start, mut peak) = (Instant::now(), f64::NAN);
    let mut child = command(folder, line).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
        peak = kilobytes.map_or(peak, |kilobytes: f64| kilobytes / 1000.0);
        std::thread::sleep(Duration::from_micros(500));
    }
    assert!(child.wait().unwrap().success(), "{line}");
    (start.elapsed().as_secs_f64(), peak)
}
