//! Finds the programs that are installed on the machine.

use std::path::{Path, PathBuf};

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

/// Returns how many folders come before the program's own on PATH.
pub fn place_on_path(program: &Path) -> usize {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path);
    folders
        .take_while(|folder| Some(&**folder) != program.parent())
        .count()
}
