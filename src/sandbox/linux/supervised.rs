//! The grader's handles on a supervisor, and on the program that it runs.

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use wait_timeout::ChildExt;

use super::channel::{Channel, Instructions, Order, SupervisorMessage};
use super::{SUPERVISE, SYSTEM_PATHS, pipe_for_program, usage};
use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::{
    Confined, Exit, FillFolder, Folder, Fork, Launch, Scratch, Started, Usage, portable,
};
use crate::support::error::{Fault, OrFault};

/// A supervisor has this long to end its program or close its channel, and as long again to exit.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(20);
const ATTEMPT: &str = "start the sandbox";

pub enum Purpose {
    OneProgram,
    Series,
    /// No program is started, and the set-up fails if any of these paths can be read.
    Probe(Vec<PathBuf>),
}

pub struct Supervisor {
    child: Child,
    channel: Channel,
    level: SandboxLevel,
    /// The folder that it was given, which is the program's own or the place to build its root.
    root: PathBuf,
    /// What its programs may read, beside the system's paths.
    readable: Vec<PathBuf>,
    /// The program's process group, where no namespace ends it together with the supervisor.
    group: Option<u32>,
}

/// Holds the supervisor of a series between one program and the next.
#[derive(Clone, Default)]
pub struct Waiting(Arc<Mutex<Option<Supervisor>>>);

struct SupervisedProgram {
    /// This is `None` once the program has been killed.
    supervisor: Option<Supervisor>,
    /// Where the supervisor goes next, if it is that of a series.
    series: Option<Waiting>,
    is_forked: bool,
    exit: Option<Exit>,
}

impl Waiting {
    pub fn start(
        &self,
        scratch: &Scratch,
        launch: &Launch,
        fork: Option<Fork>,
        fill_folder: FillFolder<'_>,
    ) -> Result<Started, Fault> {
        let waiting = self.0.lock().take();
        let supervisor = match waiting.filter(|supervisor| supervisor.readable == launch.readable) {
            Some(supervisor) => supervisor,
            None => Supervisor::spawn(SandboxLevel::Namespaces, scratch, launch, Purpose::Series)?,
        };
        supervisor.start(launch, fork, fill_folder, Some(self.clone()))
    }
}

impl Supervisor {
    /// Starts a supervisor for programs that may read what `launch` may.
    pub fn spawn(
        level: SandboxLevel,
        scratch: &Scratch,
        launch: &Launch,
        purpose: Purpose,
    ) -> Result<Self, Fault> {
        let root = scratch.folder()?;
        let (channel, supervisor_end) = Channel::pair().or_fault(ATTEMPT)?;
        // This path names the running binary even after an upgrade has replaced its file.
        let child = Command::new("/proc/self/exe")
            .arg0("grader")
            // In a group of its own, the supervisor is spared by Ctrl-C and can clear up.
            .process_group(0)
            .arg(SUPERVISE)
            .env_clear()
            .stdin(OwnedFd::from(supervisor_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .or_fault(ATTEMPT)?;
        let supervisor = Self {
            child,
            channel,
            level,
            root,
            readable: launch.readable.clone(),
            group: None,
        };
        let instructions = Instructions {
            level,
            readable: launch
                .readable
                .iter()
                .cloned()
                .chain(SYSTEM_PATHS.iter().map(PathBuf::from))
                .collect(),
            is_series: matches!(purpose, Purpose::Series),
            root: supervisor.root.clone(),
            landlock_abi: landlock_abi_limit(),
            probe: match purpose {
                Purpose::Probe(private) => Some(private),
                Purpose::OneProgram | Purpose::Series => None,
            },
        };
        supervisor
            .channel
            .send(&instructions, &[])
            .or_fault(ATTEMPT)?;
        Ok(supervisor)
    }

    pub fn start(
        mut self,
        launch: &Launch,
        fork: Option<Fork>,
        fill_folder: FillFolder<'_>,
        series: Option<Waiting>,
    ) -> Result<Started, Fault> {
        let (SupervisorMessage::Ready, Some(folder_handle)) = self.receive()? else {
            return Err(unexpected_message());
        };
        let on_disk = (self.level != SandboxLevel::Namespaces).then(|| self.root.clone());
        if on_disk.is_none() {
            // The folder was only a place to mount on, and the new root has moved away from it.
            let _ = std::fs::remove_dir(&self.root);
        }
        let folder_path = PathBuf::from(format!("/proc/self/fd/{}", folder_handle.as_raw_fd()));
        let folder = Folder::create(&folder_path, on_disk).or_fault("make a working folder")?;
        fill_folder(&folder).or_fault("fill the working folder")?;

        let (program_stdin, stdin) = pipe_for_program().or_fault(ATTEMPT)?;
        let (stdout, program_stdout) = pipe_for_program().or_fault(ATTEMPT)?;
        let (stderr, program_stderr) = pipe_for_program().or_fault(ATTEMPT)?;
        let streams = [
            program_stdin.as_fd(),
            program_stdout.as_fd(),
            program_stderr.as_fd(),
        ];
        let is_forked = fork.is_some();
        self.channel
            .send(&Order::Run(launch.clone(), fork), &streams)
            .or_fault(ATTEMPT)?;
        let (SupervisorMessage::Started { group }, _) = self.receive()? else {
            return Err(unexpected_message());
        };
        self.group = group;
        Ok(Started {
            confined: Box::new(SupervisedProgram {
                supervisor: Some(self),
                series,
                is_forked,
                exit: None,
            }),
            stdin: Box::new(stdin),
            stdout: Box::new(stdout),
            stderr: Box::new(stderr),
            folder,
        })
    }

    fn receive(&self) -> Result<(SupervisorMessage, Option<OwnedFd>), Fault> {
        match self.channel.receive().or_fault("hear from the sandbox")? {
            (SupervisorMessage::Failed(cause), _) => Err(Fault(cause)),
            (message, mut handles) => Ok((message, handles.pop())),
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // The supervisor takes a closed channel as the sign to kill, just as when the grader dies.
        self.channel.close();
        if !self.channel.wait_until_closed(SHUTDOWN_TIMEOUT) {
            let _ = self.child.kill();
        }
        let status = self.child.wait_timeout(SHUTDOWN_TIMEOUT);
        let has_cleared_up = matches!(status, Ok(Some(status)) if status.success());
        if !has_cleared_up && let Some(group) = self.group {
            portable::process_group::kill_group(group);
        }
    }
}

impl Confined for SupervisedProgram {
    fn usage(&mut self) -> Usage {
        let Some(supervisor) = &self.supervisor else {
            return Usage::default();
        };
        // The supervisor has a fork of itself inside any namespaces, and that may have a template.
        let has_namespaces = supervisor.level == SandboxLevel::Namespaces;
        let helper_count = 1 + usize::from(has_namespaces) + usize::from(self.is_forked);
        usage::of_descendants(supervisor.child.id(), helper_count)
    }

    fn exit(&mut self, patience: Duration) -> Result<Option<Exit>, Fault> {
        if self.exit.is_some() {
            return Ok(self.exit);
        }
        let supervisor = self
            .supervisor
            .as_ref()
            .ok_or_else(|| Fault("the program has been killed".to_owned()))?;
        if supervisor.channel.is_readable(patience) {
            let (SupervisorMessage::Exited(exit), _) = supervisor.receive()? else {
                return Err(unexpected_message());
            };
            self.exit = Some(exit);
        }
        Ok(self.exit)
    }

    /// A supervisor goes on to the next program only after it has said that this one is gone.
    fn kill(&mut self) {
        if let (Some(_), Some(supervisor), None) = (&self.series, &self.supervisor, self.exit)
            && supervisor.channel.send(&Order::Stop, &[]).is_ok()
        {
            let _ = self.exit(SHUTDOWN_TIMEOUT);
        }
        let supervisor = self.supervisor.take();
        if let Some(series) = self.series.take().filter(|_| self.exit.is_some()) {
            *series.0.lock() = supervisor;
        }
    }
}

/// Returns the newest Landlock ABI to use, if the environment sets one.
fn landlock_abi_limit() -> Option<i32> {
    std::env::var("GRADER_LANDLOCK_ABI").ok()?.parse().ok()
}

fn unexpected_message() -> Fault {
    Fault("the sandbox answered out of turn".to_owned())
}
