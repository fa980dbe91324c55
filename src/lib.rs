//! `grader` marks introductory programming assignments against TOML rubrics.
//!
//! The command line is the interface; this library only exports its entry point.
//! `docs/architecture.md` is the map of the modules.
#![deny(unsafe_code)]

mod adjust;
mod cli;
mod compare;
mod course;
mod digest;
mod engine;
mod error;
mod files;
mod git;
mod gradebook;
mod intake;
mod java;
mod judge;
mod language;
mod limits;
mod marks;
mod observation;
mod pack;
mod parallel;
mod people;
mod picture;
mod points;
mod project;
mod report;
mod results;
mod rubric;
mod sandbox;
mod scaffold;
mod score;
mod script;
mod shards;
mod source;
mod spreadsheet;
mod store;
mod text;
mod times;
mod toolchain;

pub use cli::main;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
