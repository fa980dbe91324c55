//! These helpers look at the processes and files of a Linux machine.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Returns whether any process has `marker` in its command line.
pub fn is_running(marker: &str) -> bool {
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read(entry.path().join("cmdline")).ok())
        .any(|command_line| String::from_utf8_lossy(&command_line).contains(marker))
}

/// Counts the scratch folders that runs of the grader have in `temporary_folder`.
pub fn count_scratch_folders(temporary_folder: &Path) -> usize {
    fs::read_dir(temporary_folder)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .starts_with("grader-run")
        })
        .count()
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

/// Returns a PATH on which the system's own Python is found, if there is one. A Python in someone's
/// home folder is out of another user's reach, and may have exit handlers that rule a quick exit out.
pub fn path_with_system_first() -> String {
    format!("/usr/bin:{}", std::env::var("PATH").unwrap())
}
