//! Standard input as a terminal gives it: a line at a time, and only when the program asks.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::support::error::{Fault, OrFault};

const MARKER_BYTES: usize = 16;

/// Asks for a program's input to be typed. Each time that a line is, the marker is put into the
/// program's stdout, after all that it has printed so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Keyboard {
    pub(super) marker: [u8; MARKER_BYTES],
    /// A program may wait for input without reading, as with `select`. If it reads nothing for this
    /// long, the rest is typed unasked.
    pub(super) patience: Duration,
}

impl Keyboard {
    /// Whether the sandbox can type for any program. Elsewhere, a program must play that part itself.
    pub const WORKS_HERE: bool = cfg!(target_os = "linux");
    pub fn new(patience: Duration) -> Result<Self, Fault> {
        let mut marker = [0; MARKER_BYTES];
        getrandom::fill(&mut marker).or_fault("get random bytes")?;
        Ok(Self { marker, patience })
    }

    /// Returns the marker in hexadecimal, for a program that types its own input.
    pub fn marker_as_text(&self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.marker))
    }

    /// Returns how many bytes the markers can add to the output of a program that is given `input`.
    pub fn marker_bytes_for(&self, input: &[u8]) -> u64 {
        (input.split_inclusive(|byte| *byte == b'\n').count() * MARKER_BYTES) as u64
    }

    /// Removes the markers from `stdout`, and returns the length that it had at each of them.
    pub fn take_out_markers(&self, stdout: &mut Vec<u8>) -> Vec<usize> {
        let marked = std::mem::take(stdout);
        let mut rest = &marked[..];
        let mut typed_at = Vec::new();
        while let Some(length) = rest
            .windows(MARKER_BYTES)
            .position(|bytes| bytes == self.marker)
        {
            stdout.extend(&rest[..length]);
            typed_at.push(stdout.len());
            rest = &rest[length + MARKER_BYTES..];
        }
        stdout.extend(rest);
        typed_at
    }
}
