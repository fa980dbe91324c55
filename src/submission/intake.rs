//! Turns what a student handed in into the files to grade. It forgives what a teacher would,
//! says what it did, and never writes to a submission.

pub mod class;
pub mod documents;
mod download;
mod gather;
mod lists;
mod lms;
mod resources;
mod tidy;
mod versions;

pub use gather::{Gathered, Origin, Refusal, archive_stem};
pub use tidy::{Submission, name_as_meant};
