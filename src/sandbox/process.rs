//! A running program: its streams, and the watchdog that holds it to its limits.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Confined, Exit, Folder, Started};
use crate::support::error::{Fault, OrFault};
use crate::support::limits::{Limit, Limits, TASKS};

const TICK: Duration = Duration::from_millis(50);
/// However busy the machine, a program is given up on after this many times its limits.
const PATIENCE: u32 = 10;

pub enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// The program ended, and nothing that it started is left.
    Exited(Exit),
    /// The program went past a limit and has been killed.
    Stopped(Limit),
}

pub struct Process {
    // Declared first, so that the folder is removed only once the program is dead.
    confined: Box<dyn Confined>,
    folder: Folder,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Event>,
    memory_bytes: u64,
    watch: Watch,
}

/// The watchdog's account of the current case.
struct Watch {
    limits: Limits,
    began: Instant,
    last_tick: Instant,
    /// CPU time at the first tick. Most cases end sooner, and are spared being measured at all.
    cpu_before: Option<Duration>,
    cpu_so_far: Duration,
    idle: Duration,
    ended: bool,
}

impl Watch {
    fn new(limits: Limits) -> Self {
        let now = Instant::now();
        Self {
            limits,
            began: now,
            last_tick: now,
            cpu_before: None,
            cpu_so_far: Duration::ZERO,
            idle: Duration::ZERO,
            ended: false,
        }
    }
}

impl Process {
    pub(super) fn new(started: Started, memory_bytes: u64) -> Result<Self, Fault> {
        let Started {
            mut confined,
            mut stdin,
            folder,
        } = started;
        let streams = confined
            .child()
            .stdout
            .take()
            .zip(confined.child().stderr.take());
        let (input, pending) = mpsc::channel::<Vec<u8>>();
        // Bounded, so that a flood of output blocks the program and costs us no memory.
        let (events, output) = mpsc::sync_channel(64);
        let watch = Watch::new(Limits::for_tools(Duration::from_secs(20)));
        let process = Self {
            confined,
            folder,
            input: Some(input),
            output,
            memory_bytes,
            watch,
        };
        let (stdout, stderr) =
            streams.ok_or_else(|| Fault("the program has no output streams".to_owned()))?;
        relay(stdout, events.clone(), Event::Stdout)?;
        relay(stderr, events, Event::Stderr)?;
        // A program need not read its input, so a failed write is no error.
        background(move || drop(pending.iter().try_for_each(|bytes| stdin.write_all(&bytes))))?;
        Ok(process)
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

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
        self.watch = Watch::new(limits);
    }

    pub fn kill(&mut self) {
        self.confined.kill();
    }

    /// Waits for the next thing that the program does.
    pub fn next_event(&mut self) -> Result<Event, Fault> {
        let mut pause = Duration::from_micros(200);
        loop {
            let until_tick = TICK.saturating_sub(self.watch.last_tick.elapsed());
            if until_tick.is_zero() {
                if let Some(limit) = self.tick()? {
                    self.kill();
                    return Ok(Event::Stopped(limit));
                }
                continue;
            }
            match self.output.recv_timeout(until_tick) {
                Ok(event) => return Ok(event),
                // Where nothing can kill an escaped child, it may hold the streams open for ever.
                Err(RecvTimeoutError::Timeout)
                    if !self.watch.ended || self.watch.idle < 20 * TICK => {}
                Err(_) => {
                    if let Some(exit) = self.confined.exit()? {
                        self.kill();
                        return Ok(Event::Exited(exit));
                    }
                    thread::sleep(pause.min(until_tick));
                    pause = TICK.min(pause * 2);
                }
            }
        }
    }

    fn tick(&mut self) -> Result<Option<Limit>, Fault> {
        let watch = &mut self.watch;
        // A longer gap means that the grader itself was held up or suspended.
        let interval = watch.last_tick.elapsed().min(2 * TICK);
        if watch.ended || self.confined.exit()?.is_some() {
            self.confined.kill();
            watch.idle = if watch.ended {
                watch.idle + interval
            } else {
                Duration::ZERO
            };
            watch.ended = true;
            watch.last_tick = Instant::now();
            return Ok(None);
        }
        let usage = self.confined.usage();
        let overfull = self.folder.is_overfull();
        watch.last_tick = Instant::now();
        let cpu = usage
            .cpu
            .saturating_sub(*watch.cpu_before.get_or_insert(usage.cpu));
        // Where it cannot be seen whether a program is waiting for a core, progress is the sign.
        let has_computed = std::mem::replace(&mut watch.cpu_so_far, cpu) < cpu;
        if !usage.runnable.unwrap_or(has_computed) {
            watch.idle += interval;
        }
        let elapsed = watch.began.elapsed();
        // A program that slept throughout would do no better with the machine to itself.
        let only_slept = match usage.runnable {
            Some(_) => elapsed.saturating_sub(watch.idle) < elapsed / 4 + cpu,
            None => cpu < elapsed / 50,
        };
        Ok(if usage.resident_bytes > self.memory_bytes {
            Some(Limit::Memory)
        } else if usage.tasks > TASKS {
            Some(Limit::Tasks)
        } else if overfull {
            Some(Limit::Disk)
        } else if cpu > watch.limits.cpu {
            Some(Limit::Cpu)
        } else if watch.idle > watch.limits.wall {
            Some(if only_slept {
                Limit::Wall
            } else {
                Limit::Crowded
            })
        } else if elapsed > (watch.limits.wall + watch.limits.cpu) * PATIENCE {
            Some(Limit::Crowded)
        } else {
            None
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn relay(
    mut stream: impl Read + Send + 'static,
    events: SyncSender<Event>,
    wrap: fn(Vec<u8>) -> Event,
) -> Result<(), Fault> {
    background(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            if events.send(wrap(buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    })
}

fn background(job: impl FnOnce() + Send + 'static) -> Result<(), Fault> {
    thread::Builder::new()
        .stack_size(128 * 1024)
        .spawn(job)
        .map(drop)
        .or_fault("start a thread")
}
