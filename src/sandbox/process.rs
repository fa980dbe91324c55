//! A running program: its streams, and the watchdog that holds it to its limits.

mod watchdog;

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::{Confined, Exit, Folder, Started};
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{Limit, Limits};
use watchdog::{Measurement, TICK, Watchdog};

/// This many chunks of output may wait to be read. Beyond that, a flood of output blocks the
/// program and costs the grader no memory.
const MAX_PENDING_CHUNKS: usize = 64;
const CHUNK_BYTES: usize = 64 * 1024;

pub struct Process {
    // Fields are dropped in order, and the folder may be removed only once the program is dead.
    confined: Box<dyn Confined>,
    folder: Folder,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<ProcessEvent>,
    memory_bytes: u64,
    watchdog: Watchdog,
}

pub enum ProcessEvent {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// The program ended, and nothing that it started is left.
    Exited(Exit),
    /// The program went past a limit and has been killed.
    Stopped(Limit),
}

impl Process {
    pub(super) fn new(started: Started, memory_bytes: u64) -> Result<Self, Fault> {
        let Started {
            confined,
            mut stdin,
            stdout,
            stderr,
            folder,
        } = started;
        let (input, pending_input) = mpsc::channel::<Vec<u8>>();
        let (events, output) = mpsc::sync_channel(MAX_PENDING_CHUNKS);
        // This is made before anything can fail, because dropping it kills the program.
        let process = Self {
            confined,
            folder,
            input: Some(input),
            output,
            memory_bytes,
            watchdog: Watchdog::new(Limits::for_tools(Duration::from_secs(20))),
        };
        forward_output(stdout, events.clone(), ProcessEvent::Stdout)?;
        forward_output(stderr, events, ProcessEvent::Stderr)?;
        spawn_thread(move || {
            for bytes in pending_input {
                // A program need not read its input, so a failed write is no error.
                if stdin.write_all(&bytes).is_err() {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Queues `bytes` for the program's stdin, without waiting for it to read them.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes);
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Starts the clocks afresh, for a new case.
    pub fn watch(&mut self, limits: Limits) {
        self.watchdog = Watchdog::new(limits);
    }

    pub fn kill(&mut self) {
        self.confined.kill();
    }

    /// Waits for the next thing that the program does.
    pub fn next_event(&mut self) -> Result<ProcessEvent, Fault> {
        let mut pause = Duration::from_micros(200);
        loop {
            let until_tick = self.watchdog.until_next_tick();
            if until_tick.is_zero() {
                if let Some(limit) = self.tick()? {
                    self.kill();
                    return Ok(ProcessEvent::Stopped(limit));
                }
                continue;
            }
            match self.output.recv_timeout(until_tick) {
                Ok(event) => return Ok(event),
                Err(RecvTimeoutError::Timeout) if !self.watchdog.is_output_overdue() => {}
                // No more output will come, so only the program's exit remains to wait for.
                Err(_) => {
                    if let Some(exit) = self.confined.exit(pause.min(until_tick))? {
                        self.kill();
                        return Ok(ProcessEvent::Exited(exit));
                    }
                    pause = TICK.min(pause * 2);
                }
            }
        }
    }

    /// Measures the program, and returns the limit that it is past, if there is one.
    fn tick(&mut self) -> Result<Option<Limit>, Fault> {
        let interval = self.watchdog.interval();
        if self.watchdog.has_exited() || self.confined.exit(Duration::ZERO)?.is_some() {
            self.confined.kill();
            self.watchdog.tick_after_exit(interval);
            return Ok(None);
        }
        let measurement = Measurement {
            usage: self.confined.usage(),
            is_folder_overfull: self.folder.is_overfull(),
        };
        Ok(self.watchdog.tick(interval, measurement, self.memory_bytes))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Calls `start` until it no longer finds the program's file busy, for up to half a second.
///
/// A file that was just written is busy while a fork by another of the grader's threads still holds
/// it open.
#[cfg(unix)]
pub(super) fn retry_while_busy<T>(
    mut start: impl FnMut() -> std::io::Result<T>,
) -> std::io::Result<T> {
    for _ in 0..50 {
        match start() {
            Err(cause) if cause.kind() == std::io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
    start()
}

/// Starts a thread that turns whatever arrives on `stream` into events.
fn forward_output(
    mut stream: impl Read + Send + 'static,
    events: SyncSender<ProcessEvent>,
    to_event: fn(Vec<u8>) -> ProcessEvent,
) -> Result<(), Fault> {
    spawn_thread(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            if events.send(to_event(buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    })
}

fn spawn_thread(job: impl FnOnce() + Send + 'static) -> Result<(), Fault> {
    thread::Builder::new()
        .stack_size(128 * 1024)
        .spawn(job)
        .map(drop)
        .or_fault("start a thread")
}
