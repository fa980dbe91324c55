//! What building and running have in common: placing code, and waiting for a process.

use std::io;

use crate::languages::working_folder::unless_name_is_unusable;
use crate::model::observation::{Ending, Observation};
use crate::sandbox::{Folder, Process, ProcessEvent};
use crate::support::error::Fault;
use crate::support::limits::{Limit, Limits};

/// How much of each end of stderr is kept, to be searched for errors or for a crash.
pub const STDERR_BYTES_OF_BUILD: usize = 1024 * 1024;
pub const STDERR_BYTES_OF_RUN: usize = 64 * 1024;

/// Places a file under the code folder. One that this machine cannot hold is left out, and a tool
/// that needs it will say so.
pub fn place_code(folder: &Folder, path: &str, content: &[u8]) -> io::Result<()> {
    unless_name_is_unusable(folder.place_code(path, content))
}

/// Waits for `process` to end. Its stderr is returned apart from the observation, and is cut to
/// `stderr_bytes` at each end.
pub fn run_to_end(
    process: &mut Process,
    limits: Limits,
    stderr_bytes: usize,
) -> Result<(Observation, Vec<u8>), Fault> {
    process.watch(limits);
    let mut observation = Observation::new(Ending::Exited(0));
    let mut stderr = Vec::new();
    observation.ending = loop {
        match process.next_event()? {
            ProcessEvent::Stdout(bytes) => {
                if !observation.add_output(&bytes, &limits) {
                    break Ending::Stopped(Limit::Output);
                }
            }
            ProcessEvent::Stderr(bytes) => {
                stderr.extend(bytes);
                if stderr.len() > 2 * stderr_bytes {
                    stderr.drain(stderr_bytes..stderr.len() - stderr_bytes);
                }
            }
            ProcessEvent::Exited(exit) => break exit.into(),
            ProcessEvent::Stopped(limit) => break Ending::Stopped(limit),
        }
    };
    process.kill();
    Ok((observation, stderr))
}
