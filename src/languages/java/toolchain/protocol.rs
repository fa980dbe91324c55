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

use crate::support::error::{Fault, OrFault};
pub use commands::{compile, load, shared_case, single_case};
pub use records::{Record, RecordReader};

const MARKER_LENGTH: usize = 16;

/// The bytes that start every record. They are random, so that no output is mistaken for a record.
#[derive(Debug, Clone, Copy)]
pub struct Marker([u8; MARKER_LENGTH]);

impl Marker {
    /// No text holds this byte, and a marker has it only at its start, so markers cannot overlap.
    const FIRST_BYTE: u8 = 0xfe;

    pub fn random() -> Result<Self, Fault> {
        let mut random = [0; MARKER_LENGTH];
        getrandom::fill(&mut random).or_fault("get random numbers")?;
        let mut bytes = random.map(|byte| byte & 0x7f);
        bytes[0] = Self::FIRST_BYTE;
        Ok(Self(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
