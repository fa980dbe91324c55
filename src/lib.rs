//! `grader` marks introductory programming assignments against TOML rubrics.
//!
//! The command line is the interface; this library only exports its entry point.
//! `docs/architecture.md` is the map of the modules.
#![deny(unsafe_code)]

mod cli;
mod compare;
mod course;
mod engine;
mod judge;
mod languages;
mod marking;
mod model;
mod report;
mod review;
mod roster;
mod rubric;
mod sandbox;
mod similarity;
mod submission;
mod support;
mod syntax;
mod workflows;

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
