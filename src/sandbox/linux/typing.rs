//! Types a program's input for it, in whatever language it is written.
//!
//! A seccomp filter holds up each read of stdin and tells the supervisor. If the program has used up
//! what was typed, the supervisor writes one more line to the pipe, and then lets the read go on.

use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::fs::OFlags;

use super::sys;
use crate::sandbox::Keyboard;

/// A write of this size fits into an empty pipe.
const MAX_PIECE_BYTES: usize = 4096;

pub struct TypingSetUp {
    pub keyboard: Keyboard,
    pub listener: OwnedFd,
    /// Where the grader sends the input.
    pub source: OwnedFd,
    /// Where the program reads it.
    pub pipe: PipeWriter,
    /// The program's stdout, in which each line that is typed leaves a marker.
    pub stdout: OwnedFd,
}

pub struct Typist {
    keyboard: Keyboard,
    /// This tells of each read that is held up.
    listener: OwnedFd,
    /// The program's stdin. It is closed once all the input is in it.
    pipe: Option<PipeWriter>,
    stdout: OwnedFd,
    input: Vec<u8>,
    typed_bytes: usize,
    last_read: Instant,
}

impl Typist {
    /// This waits until the grader has sent all the input.
    pub fn new(
        TypingSetUp {
            keyboard,
            listener,
            source,
            pipe,
            stdout,
        }: TypingSetUp,
    ) -> io::Result<Self> {
        let mut input = Vec::new();
        File::from(source).read_to_end(&mut input)?;
        rustix::fs::fcntl_setfl(&pipe, OFlags::NONBLOCK)?;
        Ok(Self {
            keyboard,
            listener,
            pipe: (!input.is_empty()).then_some(pipe),
            stdout,
            input,
            typed_bytes: 0,
            last_read: Instant::now(),
        })
    }

    pub fn listener(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    /// Returns how long to wait for a read before calling [`Self::type_unasked`].
    pub fn patience_left(&self) -> Option<Duration> {
        const SHORTEST_WAIT: Duration = Duration::from_millis(1);
        let left = self
            .keyboard
            .patience
            .saturating_sub(self.last_read.elapsed());
        self.pipe.as_ref().map(|_| left.max(SHORTEST_WAIT))
    }

    /// Answers one read that is being held up.
    pub fn answer_read(&mut self) {
        // The read may have been cut short by a signal, and will then be made again.
        let Ok(read) = sys::receive_held_call(self.listener()) else {
            return;
        };
        self.last_read = Instant::now();
        self.type_if_used_up();
        let _ = sys::resume_held_call(self.listener(), read);
    }

    pub fn type_unasked(&mut self) {
        if self.last_read.elapsed() >= self.keyboard.patience {
            self.type_if_used_up();
        }
    }

    fn type_if_used_up(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        if rustix::io::ioctl_fionread(&*pipe).is_ok_and(|waiting| waiting > 0) {
            return;
        }
        let (typed, rest) = self.input.split_at(self.typed_bytes);
        if typed.last().is_none_or(|last| *last == b'\n') {
            let _ = rustix::io::write(&self.stdout, &self.keyboard.marker);
        }
        let piece = &rest[..rest.len().min(MAX_PIECE_BYTES)];
        let line = piece
            .split_inclusive(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        let is_written = pipe.write_all(line).is_ok();
        self.typed_bytes += line.len();
        if !is_written || self.typed_bytes == self.input.len() {
            self.pipe = None;
        }
    }
}
