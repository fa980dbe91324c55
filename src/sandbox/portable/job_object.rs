//! On Windows, a program and all that it starts are kept in a job object. The system ends them all
//! when the job's handle is closed, so none outlives even a grader that is killed.

use std::collections::BTreeMap;
use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use crate::sandbox::Usage;
use crate::sandbox::windows_sys::{self as sys, Job};

/// Windows keeps a process's files in place until it is wholly gone, which is awaited this long.
const MAX_WAIT_FOR_END: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Launcher {}

impl Launcher {
    pub fn spawn(&self, command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        let job = Job::new()?;
        // It is suspended until it is in the job, so that it can start nothing outside it. In a group
        // of its own, it does not take the user's Ctrl-C for a crash.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let mut child = command.spawn()?;
        if let Err(cause) = job.add(&child).and_then(|()| sys::resume(&child)) {
            let _ = child.kill();
            return Err(cause);
        }
        let tree = ProcessTree {
            job,
            cpu_by_process: BTreeMap::new(),
        };
        Ok((child, tree))
    }
}

pub struct ProcessTree {
    job: Job,
    /// The CPU time that each process had when it was last seen, whether or not it has ended.
    cpu_by_process: BTreeMap<usize, Duration>,
}

impl ProcessTree {
    /// The job's own accounts lack its threads and its resident memory, so this reads the system's
    /// list of processes.
    pub fn usage(&mut self) -> Usage {
        let members = self.job.process_ids();
        let mut usage = Usage::default();
        for process in sys::all_processes() {
            if members.contains(&process.id) {
                usage.resident_bytes += process.resident_bytes;
                usage.tasks += process.threads;
                self.cpu_by_process.insert(process.id, process.cpu);
            }
        }
        usage.cpu = self.cpu_by_process.values().sum();
        usage
    }

    pub fn kill(self) {
        self.job.terminate();
        let began = Instant::now();
        while !self.job.process_ids().is_empty() && began.elapsed() < MAX_WAIT_FOR_END {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
