//! Splits the stdout of a sandboxed program into its own output, and the frames that the grader's
//! code in that process writes in between. Sharing one stream keeps the two in order.
//!
//! A frame is a marker, a tag of one byte, a big-endian length of 8 bytes, and a body.

use crate::support::error::{Fault, OrFault};

const MAX_BODY_BYTES: usize = 64 << 20;
const MARKER_LENGTH: usize = 16;

/// The bytes that start every frame. They are random, so that no output is mistaken for a frame.
#[derive(Debug, Clone, Copy)]
pub struct Marker([u8; MARKER_LENGTH]);

impl Marker {
    /// No text holds this byte, and a marker has it only at its start, so markers cannot overlap.
    const FIRST_BYTE: u8 = 0xfe;

    #[cfg(test)]
    pub const SAMPLE: Self = Self(*b"\xfeabcdefghijklmno");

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

pub enum Piece<'a> {
    Output(Vec<u8>),
    Frame {
        tag: u8,
        body: &'a [u8],
    },
    /// What followed a marker was no frame. Nothing after it can be read.
    Garbled,
}

/// Finds the pieces of a stream, however it is cut up on its way.
pub struct FrameReader {
    marker: Marker,
    buffer: Vec<u8>,
    /// How many bytes of the buffer have been read.
    position: usize,
}

impl FrameReader {
    pub fn new(marker: Marker) -> Self {
        Self {
            marker,
            buffer: Vec::new(),
            position: 0,
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.position);
        self.position = 0;
        self.buffer.extend(bytes);
    }

    /// At the end of the stream, returns the output that was held back because it might have begun
    /// a marker.
    pub fn rest(&mut self) -> Vec<u8> {
        let rest = self.buffer.split_off(self.position);
        if rest.len() < MARKER_LENGTH {
            rest
        } else {
            Vec::new()
        }
    }

    /// Returns `None` until enough bytes have been fed for a whole piece.
    pub fn next_piece(&mut self) -> Option<Piece<'_>> {
        let unread = &self.buffer[self.position..];
        let output_length = self.length_before_marker(unread);
        if output_length > 0 {
            self.position += output_length;
            return Some(Piece::Output(unread[..output_length].to_vec()));
        }
        let (&tag, rest) = unread.get(MARKER_LENGTH..)?.split_first()?;
        let (length, rest) = rest.split_first_chunk()?;
        let length = match usize::try_from(i64::from_be_bytes(*length)) {
            Ok(length) if length <= MAX_BODY_BYTES => length,
            _ => return Some(Piece::Garbled),
        };
        let (body, rest) = rest.split_at_checked(length)?;
        self.position = self.buffer.len() - rest.len();
        Some(Piece::Frame { tag, body })
    }

    /// Returns how many bytes come before a marker, or before the start of one that is cut off.
    fn length_before_marker(&self, bytes: &[u8]) -> usize {
        let could_be_marker = |start: &usize| {
            let mut pairs = bytes[*start..].iter().zip(self.marker.bytes());
            pairs.all(|(found, wanted)| found == wanted)
        };
        (0..bytes.len())
            .filter(|start| bytes[*start] == Marker::FIRST_BYTE)
            .find(could_be_marker)
            .unwrap_or(bytes.len())
    }
}
