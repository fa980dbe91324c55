//! How Rust is built and run, and how a panic is read.

use std::sync::LazyLock;

use regex::Regex;

use crate::languages::command::{CrashReport, Recipe, frame_in};
use crate::model::observation::Thrown;

pub static RECIPE: Recipe = Recipe {
    tool_names: &["rustc"],
    home_folders: &[".cargo/bin"],
    locate_args: &["--print", "sysroot"],
    prefix_files: &[],
    how_to_install: "Install Rust from https://rustup.rs",
    // The build is unoptimised, as `cargo run` is, so overflow panics as it did for the student.
    build: "rustc --edition 2021 --crate-name program --error-format short -A warnings \
            -C strip=symbols -C codegen-units=1 -o {out}/program.exe {main}",
    run: "{out}/program.exe",
    environment: &[],
    error_patterns: &[],
    failure_signs: &[],
    read_crash: read_panic,
};

fn read_panic(stderr: &str) -> Option<CrashReport> {
    static PANIC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\n?thread 'main'.* panicked at (?<file>.+):(?<line>\d+):\d+:\n(?<message>.*)")
            .expect("the pattern is fixed")
    });
    let found = PANIC.captures(stderr)?;
    let thrown = Thrown {
        name: "a panic".to_owned(),
        type_names: Vec::new(),
        message: found["message"].to_owned(),
        frames: vec![frame_in(&found)],
    };
    Some(CrashReport {
        start: found.get_match().start(),
        thrown,
    })
}
