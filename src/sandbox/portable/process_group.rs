//! On Unix, a program and all that it starts are kept in a process group.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::sandbox::Usage;
use crate::sandbox::process::retry_while_busy;

/// The name of the binary's hidden mode that runs [`reap`].
pub const REAP: &str = "__reap";

pub struct ProcessTree {
    leader: u32,
    system: System,
    launcher: Launcher,
}

impl ProcessTree {
    /// Measures only the main process, since finding its descendants on every tick is too slow.
    pub fn usage(&mut self) -> Usage {
        let pid = Pid::from_u32(self.leader);
        let measurements = ProcessRefreshKind::nothing()
            .with_cpu()
            .with_memory()
            .without_tasks();
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            true,
            measurements,
        );
        let Some(process) = self.system.process(pid) else {
            return Usage::default();
        };
        Usage {
            cpu: Duration::from_millis(process.accumulated_cpu_time()),
            resident_bytes: process.memory(),
            tasks: 1,
            runnable: None,
        }
    }

    pub fn kill(self) {
        kill_group(self.leader);
        self.launcher.tell_reaper(&format!("-{}\n", self.leader));
    }
}

/// Starts programs. It holds the pipe to the reaper, a helper process which outlives a killed grader
/// just long enough to kill them. That reads `+PID` when a program starts and `-PID` when it has ended.
#[derive(Clone, Default)]
pub struct Launcher(Arc<Mutex<Option<ChildStdin>>>);

impl Launcher {
    pub fn spawn(&self, command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        self.ensure_reaper_runs()?;
        let child = spawn_in_own_group(command)?;
        self.tell_reaper(&format!("+{}\n", child.id()));
        let tree = ProcessTree {
            leader: child.id(),
            system: System::new(),
            launcher: self.clone(),
        };
        Ok((child, tree))
    }

    fn ensure_reaper_runs(&self) -> io::Result<()> {
        let mut pipe = self.0.lock();
        if pipe.is_none() {
            let grader = std::env::current_exe()?;
            let mut command = Command::new(grader);
            command
                .arg(REAP)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let helper = spawn_in_own_group(&mut command)?;
            *pipe = helper.stdin;
        }
        Ok(())
    }

    fn tell_reaper(&self, line: &str) {
        if let Some(pipe) = &mut *self.0.lock() {
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

/// Runs the helper. It notes programs as they start and end, and kills those that are left when
/// the grader is gone.
pub fn reap() -> ExitCode {
    let mut running: BTreeSet<u32> = BTreeSet::new();
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        if let Some(Ok(pid)) = line.strip_prefix('+').map(str::parse) {
            running.insert(pid);
        } else if let Some(Ok(pid)) = line.strip_prefix('-').map(str::parse::<u32>) {
            running.remove(&pid);
        }
    }
    for pid in running {
        kill_group(pid);
    }
    ExitCode::SUCCESS
}

fn spawn_in_own_group(command: &mut Command) -> io::Result<Child> {
    command.process_group(0);
    retry_while_busy(|| command.spawn())
}

pub fn kill_group(pid: u32) {
    // A signal to group 1 would go to every process.
    if let Some(group) = rustix::process::Pid::from_raw(pid.cast_signed())
        && !group.is_init()
    {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}
