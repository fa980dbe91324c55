//! The wire format between the grader and its JVMs. A number is 8 bytes, big-endian. Bytes and text
//! have their length first. The JVM's side is in `Input.java` and `Message.java`.
//!
//! A JVM's stdout is the program's own output with records in between: a marker, a tag, a length
//! and a body. The program can write there too, so nothing read from it is trusted to be well
//! formed.

mod commands;
mod records;
mod tags;
#[cfg(test)]
mod tests;

pub use crate::languages::frames::Marker;
pub use commands::{compile, load, run_tests, shared_case, single_case};
pub use records::{Record, RecordReader};
