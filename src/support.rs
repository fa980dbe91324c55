//! Small helpers for errors, files, text, times, hashes and threads.

pub mod binary;
pub mod blob;
pub mod copy_names;
pub mod digest;
pub mod error;
pub mod executables;
pub mod files;
pub mod limits;
pub mod parallel;
pub mod paths;
pub mod text;
pub mod times;
