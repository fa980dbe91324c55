//! Turns what a student handed in into the source files to grade. It forgives what a teacher would,
//! says what it did, and never writes to a submission.

pub mod class;
mod download;
mod gather;
mod lists;
mod lms;
mod tidy;

pub use gather::{Gathered, Origin, Refusal};
pub use tidy::Submission;
