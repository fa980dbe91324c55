//! The `limits` level, for any system: a clean folder, a clean environment and the watchdog.
//! It confines neither files nor the network.

use std::collections::BTreeSet;
use std::io::{BufRead, Write};
use std::process::{Child, ChildStdin, Command, ExitCode, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait_timeout::ChildExt;

use super::{Confined, Exit, Folder, Furnish, Launch, Scratch, Started, Usage, environment};
use crate::support::error::{Fault, OrFault};

pub const REAP: &str = "__reap";

pub fn start(
    reaper: &Reaper,
    scratch: &Scratch,
    launch: &Launch,
    furnish: Furnish<'_>,
) -> Result<Started, Fault> {
    reaper.ensure_running()?;
    let root = scratch.folder()?;
    let folder = Folder::create(&root, Some(root.clone())).or_fault("make a working folder")?;
    furnish(&folder).or_fault("fill the working folder")?;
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
    reaper.tell('+', child.id());
    let stdin = child
        .stdin
        .take()
        .ok_or_else(|| Fault("the program has no stdin".to_owned()))?;
    let confined = Program {
        child,
        system: System::new(),
        reaper: reaper.clone(),
        killed: false,
    };
    Ok(Started {
        confined: Box::new(confined),
        stdin: Box::new(stdin),
        folder,
    })
}

struct Program {
    child: Child,
    system: System,
    reaper: Reaper,
    killed: bool,
}

impl Confined for Program {
    fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    /// Of the main process only: finding its descendants is too slow to do on every tick.
    fn usage(&mut self) -> Usage {
        let pid = Pid::from_u32(self.child.id());
        let wanted = ProcessRefreshKind::nothing()
            .with_cpu()
            .with_memory()
            .without_tasks();
        self.system
            .refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        self.system
            .process(pid)
            .map_or_else(Usage::default, |process| Usage {
                cpu: Duration::from_millis(process.accumulated_cpu_time()),
                resident_bytes: process.memory(),
                tasks: 1,
                runnable: None,
            })
    }

    fn exit(&mut self) -> Result<Option<Exit>, Fault> {
        let status = self.child.try_wait().or_fault("wait for the program")?;
        Ok(status.map(|status| {
            #[cfg(unix)]
            if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
                return Exit::Signal(signal);
            }
            Exit::Code(status.code().unwrap_or(-1))
        }))
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.killed, true) {
            // On Windows a tree can be found only from a root that is still alive.
            if cfg!(unix) || matches!(self.child.try_wait(), Ok(None)) {
                kill_group(self.child.id());
            }
            let _ = self.child.kill();
            let _ = self.child.wait_timeout(Duration::from_secs(10));
            self.reaper.tell('-', self.child.id());
        }
    }
}

/// A helper process that outlives a killed grader just long enough to kill its programs.
#[derive(Clone, Default)]
pub struct Reaper(Arc<Mutex<Option<ChildStdin>>>);

impl Reaper {
    fn ensure_running(&self) -> Result<(), Fault> {
        let mut pipe = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if pipe.is_none() {
            let mut command =
                Command::new(std::env::current_exe().or_fault("find the grader's own program")?);
            command
                .arg(REAP)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            *pipe = spawn_in_own_group(&mut command)
                .or_fault("start the clean-up helper")?
                .stdin;
        }
        Ok(())
    }

    fn tell(&self, change: char, pid: u32) {
        if let Some(pipe) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            let _ = pipe.write_all(format!("{change}{pid}\n").as_bytes());
        }
    }
}

/// The helper: notes programs as they start and end, and kills the rest when the grader is gone.
pub fn reap() -> ExitCode {
    let mut running = BTreeSet::new();
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        match line.parse::<i64>() {
            Ok(pid) if pid > 0 => running.insert(pid),
            Ok(pid) => running.remove(&-pid),
            Err(_) => false,
        };
    }
    running
        .into_iter()
        .filter_map(|pid| u32::try_from(pid).ok())
        .for_each(kill_group);
    ExitCode::SUCCESS
}

fn spawn_in_own_group(command: &mut Command) -> std::io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200); // CREATE_NEW_PROCESS_GROUP
    // A program file that was just written is "busy" while another thread's fork holds it open.
    for _ in 0..50 {
        match command.spawn() {
            Err(busy) if busy.kind() == std::io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10))
            }
            other => return other,
        }
    }
    command.spawn()
}

#[cfg(unix)]
pub(super) fn kill_group(pid: u32) {
    if let Some(group) =
        rustix::process::Pid::from_raw(pid.cast_signed()).filter(|group| !group.is_init())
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
