//! How much a program may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MEGABYTE: u64 = 1 << 20;

/// What a program may write into its folder, and how many files and folders it may make there.
pub const DISK_BYTES: u64 = 64 * MEGABYTE;
pub const DISK_ENTRIES: u64 = 1000;
/// The limit on threads and processes together. A language's runtime may have 20 of its own.
pub const TASKS: u64 = 128;
/// A program has this much stack on Linux and macOS. On Windows, its linker must be told to match that.
pub const STACK_BYTES: u64 = 8 * MEGABYTE;

/// The limits on one case, or on one build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// The limit on time spent asleep or waiting. Time spent waiting for a free core does not
    /// count.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(2),
            wall: Duration::from_secs(10),
            memory_bytes: 256 * MEGABYTE,
            output_bytes: MEGABYTE,
        }
    }
}

impl Limits {
    /// Returns the limits for compilers, generators and the start of a language's runtime, none of
    /// which a case's limits bind.
    pub fn for_tools(cpu: Duration) -> Self {
        Self {
            cpu,
            wall: cpu * 2,
            memory_bytes: 1024 * MEGABYTE,
            output_bytes: 64 * MEGABYTE,
        }
    }
}

/// The limit that stopped a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    /// The wall limit was reached on a machine so busy that the program may not be to blame.
    Crowded,
    Memory,
    Output,
    Disk,
    Tasks,
}
