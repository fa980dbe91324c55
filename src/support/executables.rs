//! Finds the programs that are installed on the machine.

use std::path::PathBuf;

/// Returns the name of a program's file, which on Windows ends in `.exe`.
pub fn file_name(program: &str) -> String {
    let ending = std::env::consts::EXE_SUFFIX;
    let stem = program.strip_suffix(ending).unwrap_or(program);
    format!("{stem}{ending}")
}

/// Returns each executable program of this name on PATH.
pub fn on_path(program: &str) -> impl Iterator<Item = PathBuf> + use<> {
    which::which_all_global(file_name(program))
        .into_iter()
        .flatten()
}
