//! Turns what a student handed in into a project that can be built.

mod files;
pub mod intake;
pub mod project;

pub use files::SubmittedFiles;
