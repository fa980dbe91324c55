//! The `limits` level, for any system: a clean folder, a clean environment and the watchdog.
//! It confines neither files nor the network.

use std::collections::BTreeSet;
use std::io::{BufRead, Write};
use std::process::{Child, ChildStdin, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait_timeout::ChildExt;

use super::process::retry_while_busy;
use super::{Confined, Exit, FillFolder, Folder, Launch, Scratch, Started, Usage, environment};
use crate::support::error::{Fault, OrFault};

/// The name of the binary's hidden mode that runs [`reap`].
pub const REAP: &str = "__reap";

pub fn start(
    reaper: &Reaper,
    scratch: &Scratch,
    launch: &Launch,
    fill_folder: FillFolder<'_>,
) -> Result<Started, Fault> {
    reaper.ensure_running()?;
    let root = scratch.folder()?;
    let folder = Folder::create(&root, Some(root.clone())).or_fault("make a working folder")?;
    fill_folder(&folder).or_fault("fill the working folder")?;
    let work = root.join("work");
    let mut command = Command::new(work.join(&launch.program));
    command
        .args(&launch.args)
        .env_clear()
        .envs(environment(launch, &work))
        .current_dir(&work);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = spawn_in_own_group(&mut command)
        .or_fault(&format!("start {}", launch.program.display()))?;
    reaper.add(child.id());
    let (Some(stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(Fault("the program has no streams".to_owned()));
    };
    let confined = UnconfinedProgram {
        child,
        system: System::new(),
        reaper: reaper.clone(),
        killed: false,
    };
    Ok(Started {
        confined: Box::new(confined),
        stdin: Box::new(stdin),
        stdout: Box::new(stdout),
        stderr: Box::new(stderr),
        folder,
    })
}

struct UnconfinedProgram {
    child: Child,
    system: System,
    reaper: Reaper,
    killed: bool,
}

impl Confined for UnconfinedProgram {
    /// Measures only the main process, since finding its descendants on every tick is too slow.
    fn usage(&mut self) -> Usage {
        let pid = Pid::from_u32(self.child.id());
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

    fn exit(&mut self, patience: Duration) -> Result<Option<Exit>, Fault> {
        let status = self.child.try_wait().or_fault("wait for the program")?;
        if status.is_none() {
            std::thread::sleep(patience);
        }
        Ok(status.map(Exit::from))
    }

    fn kill(&mut self) {
        if self.killed {
            return;
        }
        self.killed = true;
        // On Windows a tree can be found only from a root that is still alive.
        if cfg!(unix) || matches!(self.child.try_wait(), Ok(None)) {
            kill_group(self.child.id());
        }
        let _ = self.child.kill();
        let _ = self.child.wait_timeout(Duration::from_secs(10));
        self.reaper.remove(self.child.id());
    }
}

/// The pipe to a helper process, which outlives a killed grader just long enough to kill its
/// programs. The helper reads `+PID` when a program starts and `-PID` when it has ended.
#[derive(Clone, Default)]
pub struct Reaper(Arc<Mutex<Option<ChildStdin>>>);

impl Reaper {
    fn ensure_running(&self) -> Result<(), Fault> {
        let mut pipe = self.0.lock();
        if pipe.is_none() {
            let grader = std::env::current_exe().or_fault("find the grader's own program")?;
            let mut command = Command::new(grader);
            command
                .arg(REAP)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let helper = spawn_in_own_group(&mut command).or_fault("start the clean-up helper")?;
            *pipe = helper.stdin;
        }
        Ok(())
    }

    fn add(&self, pid: u32) {
        self.send(&format!("+{pid}\n"));
    }

    fn remove(&self, pid: u32) {
        self.send(&format!("-{pid}\n"));
    }

    fn send(&self, line: &str) {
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

fn spawn_in_own_group(command: &mut Command) -> std::io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
    retry_while_busy(|| command.spawn())
}

#[cfg(unix)]
pub(super) fn kill_group(pid: u32) {
    // A signal to group 1 would go to every process.
    if let Some(group) = rustix::process::Pid::from_raw(pid.cast_signed())
        && !group.is_init()
    {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(pid: u32) {
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &pid.to_string()])
        .output();
}
