//! Tells Cargo what it cannot see for itself.

use std::env;

/// The main thread has this much stack on Linux and macOS, but only 1 or 2 MB on Windows.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    // `include_dir!` embeds these.
    for folder in [
        "src/languages/java/host",
        "src/languages/python/host",
        "rubrics",
        "reference",
        "submissions",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
            Ok("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
            _ => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        }
    }
}
