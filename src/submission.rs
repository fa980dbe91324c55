//! Turns what a student handed in into a project that can be built.

pub mod intake;
pub mod project;
