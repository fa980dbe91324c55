//! Decides, from a measurement on every tick, whether a program has gone past a limit.

use std::time::{Duration, Instant};

use crate::sandbox::Usage;
use crate::support::limits::{Limit, Limits, TASKS};

/// A running program is measured this often.
pub const TICK: Duration = Duration::from_millis(50);
/// However busy the machine is, a program is stopped after this many times its time limits.
const MAX_SLOWDOWN: u32 = 10;
/// Where nothing can kill an escaped child, it may hold the streams open for ever. So output is
/// awaited only this long after the program has ended.
const MAX_WAIT_FOR_OUTPUT: Duration = Duration::from_secs(1);

/// The account of the time that the current case has taken.
pub struct Watchdog {
    limits: Limits,
    began: Instant,
    last_tick: Instant,
    /// The CPU time at the first tick. Most cases end sooner, and are never measured at all.
    cpu_at_first_tick: Option<Duration>,
    /// The CPU time from the first tick to the latest.
    cpu: Duration,
    /// The time in which the program was neither running nor waiting for a core.
    idle: Duration,
    /// The time since the program was first found to have ended, if it has.
    since_exit: Option<Duration>,
}

/// What is measured of a running program on a tick.
pub struct Measurement {
    pub usage: Usage,
    pub is_folder_overfull: bool,
}

impl Watchdog {
    pub fn new(limits: Limits) -> Self {
        let now = Instant::now();
        Self {
            limits,
            began: now,
            last_tick: now,
            cpu_at_first_tick: None,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
            since_exit: None,
        }
    }

    pub fn until_next_tick(&self) -> Duration {
        TICK.saturating_sub(self.last_tick.elapsed())
    }

    /// Returns how much time the tick that is due stands for.
    pub fn interval(&self) -> Duration {
        // A longer gap means that the grader itself was held up or suspended.
        self.last_tick.elapsed().min(2 * TICK)
    }

    pub fn has_exited(&self) -> bool {
        self.since_exit.is_some()
    }

    pub fn is_output_overdue(&self) -> bool {
        self.since_exit
            .is_some_and(|waited| waited >= MAX_WAIT_FOR_OUTPUT)
    }

    /// Records a tick at which the program had already ended.
    pub fn tick_after_exit(&mut self, interval: Duration) {
        self.since_exit = match self.since_exit {
            None => Some(Duration::ZERO),
            Some(waited) => Some(waited + interval),
        };
        self.last_tick = Instant::now();
    }

    /// Records a tick at which the program was running, and returns the limit that it is past.
    pub fn tick(
        &mut self,
        interval: Duration,
        measurement: Measurement,
        max_memory_bytes: u64,
    ) -> Option<Limit> {
        let usage = measurement.usage;
        self.last_tick = Instant::now();
        let cpu_at_first_tick = *self.cpu_at_first_tick.get_or_insert(usage.cpu);
        let cpu = usage.cpu.saturating_sub(cpu_at_first_tick);
        let has_computed = cpu > self.cpu;
        self.cpu = cpu;
        // Where it cannot be seen whether a program is waiting for a core, progress is the sign.
        if !usage.runnable.unwrap_or(has_computed) {
            self.idle += interval;
        }

        let elapsed = self.began.elapsed();
        if usage.resident_bytes > max_memory_bytes {
            Some(Limit::Memory)
        } else if usage.tasks > TASKS {
            Some(Limit::Tasks)
        } else if measurement.is_folder_overfull {
            Some(Limit::Disk)
        } else if self.cpu > self.limits.cpu {
            Some(Limit::Cpu)
        } else if self.idle > self.limits.wall {
            // A program that slept throughout would do no better with the machine to itself.
            if self.has_only_slept(usage, elapsed) {
                Some(Limit::Wall)
            } else {
                Some(Limit::Crowded)
            }
        } else if elapsed > (self.limits.wall + self.limits.cpu) * MAX_SLOWDOWN {
            Some(Limit::Crowded)
        } else {
            None
        }
    }

    /// Returns whether the program waited for a core for less than a quarter of the time or, where
    /// that cannot be seen, whether it computed for less than a fiftieth.
    fn has_only_slept(&self, usage: Usage, elapsed: Duration) -> bool {
        if usage.runnable.is_some() {
            elapsed.saturating_sub(self.idle) < elapsed / 4 + self.cpu
        } else {
            self.cpu < elapsed / 50
        }
    }
}
