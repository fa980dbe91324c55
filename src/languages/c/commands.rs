//! How C is built and run.

use crate::languages::command::Recipe;

pub static RECIPE: Recipe = Recipe {
    tool_names: &["cc", "gcc", "clang"],
    home_folders: &[],
    locate_args: &[],
    prefix_files: &[],
    how_to_install: "Install gcc or clang, as with `sudo apt install build-essential`",
    build: "cc -std=gnu17 -w -o {out}/program.exe {sources} -lm",
    run: "{out}/program.exe",
    environment: &[],
    error_patterns: &[],
    failure_signs: &[],
    // A C program that crashes is ended by a signal, and writes no report.
    read_crash: |_| None,
};
