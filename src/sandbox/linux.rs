//! The Linux levels, from the grader's side. Each program gets a supervisor: a hidden,
//! single-threaded mode of this binary, which confines the program and outlives it.

mod channel;
mod confinement;
mod landlock_rules;
mod namespaces;
mod seccomp;
mod supervisor;
mod sys;
mod typing;
mod usage;

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Confined, Exit, FillFolder, Folder, Launch, Scratch, Started, Usage};
use crate::model::sandbox_level::SandboxLevel;
use crate::support::error::{Fault, OrFault};
use channel::{Channel, Instructions, SupervisorMessage};
pub use supervisor::supervise;

/// The name of the binary's hidden mode that runs [`supervise`].
pub const SUPERVISE: &str = "__supervise";

/// Any program may read these. They do not cover all of `/usr`, because containers often keep the
/// course in `/usr/src`.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share/zoneinfo",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/nix/store",
];
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
/// The user that root's programs run as inside namespaces.
const NOBODY: u32 = 65534;
/// A supervisor has this long to close its channel, and as long again to exit.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(20);

/// Returns whether programs run as another user while the machine's own files are in sight.
pub fn changes_user_in_place(level: SandboxLevel) -> bool {
    matches!(level, SandboxLevel::Landlock | SandboxLevel::SeparateUser) && sys::is_real_root()
}

/// Goes through the whole set-up of `level`, with a check of `private` in place of a program.
pub fn probe(level: SandboxLevel, scratch: &Scratch, private: &[PathBuf]) -> Result<(), Fault> {
    let private = private
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let launch = Launch {
        memory_bytes: 1 << 30,
        ..Launch::default()
    };
    let mut started = start_supervisor(level, scratch, &launch, Some(private), &|_| Ok(()))?;
    started.confined.kill();
    Ok(())
}

pub fn start(
    level: SandboxLevel,
    scratch: &Scratch,
    launch: &Launch,
    fill_folder: FillFolder<'_>,
) -> Result<Started, Fault> {
    start_supervisor(level, scratch, launch, None, fill_folder)
}

fn start_supervisor(
    level: SandboxLevel,
    scratch: &Scratch,
    launch: &Launch,
    probe: Option<Vec<PathBuf>>,
    fill_folder: FillFolder<'_>,
) -> Result<Started, Fault> {
    let attempt = "start the sandbox";
    let (channel, supervisor_end) = Channel::pair().or_fault(attempt)?;
    let (program_stdin, stdin) = std::io::pipe().or_fault(attempt)?;
    let mut supervisor = Supervisor::spawn(channel, supervisor_end.into()).or_fault(attempt)?;

    let root = scratch.folder()?;
    let instructions = Instructions {
        level,
        launch: with_system_paths(launch),
        root: root.clone(),
        landlock_abi: landlock_abi_limit(),
        probe,
    };
    supervisor
        .channel
        .send(&instructions, Some(program_stdin.as_fd()))
        .or_fault(attempt)?;

    let (SupervisorMessage::Ready, Some(folder_handle)) = supervisor.receive()? else {
        return Err(unexpected_message());
    };
    let folder_path = PathBuf::from(format!("/proc/self/fd/{}", folder_handle.as_raw_fd()));
    let on_disk = (level != SandboxLevel::Namespaces).then(|| root.clone());
    let folder = Folder::create(&folder_path, on_disk).or_fault("make a working folder")?;
    fill_folder(&folder).or_fault("fill the working folder")?;
    supervisor.channel.send(&(), None).or_fault(attempt)?;

    let (SupervisorMessage::Started { group }, _) = supervisor.receive()? else {
        return Err(unexpected_message());
    };
    supervisor.group = group;
    if level == SandboxLevel::Namespaces {
        // The folder was only a place to mount on, and the new root has moved away from it.
        let _ = std::fs::remove_dir(&root);
    }
    Ok(Started {
        confined: Box::new(supervisor),
        stdin: Box::new(stdin),
        folder,
    })
}

fn with_system_paths(launch: &Launch) -> Launch {
    let mut launch = launch.clone();
    launch
        .readable
        .extend(SYSTEM_PATHS.iter().map(PathBuf::from));
    launch
}

/// Returns the newest Landlock ABI to use, if the environment sets one.
fn landlock_abi_limit() -> Option<i32> {
    std::env::var("GRADER_LANDLOCK_ABI").ok()?.parse().ok()
}

/// The grader's handle on a supervisor process.
struct Supervisor {
    child: Child,
    channel: Channel,
    /// The program's process group, where no namespace ends it together with the supervisor.
    group: Option<u32>,
    exit: Option<Exit>,
    killed: bool,
}

impl Supervisor {
    /// Starts a supervisor, with the other end of `channel` as its stdin.
    fn spawn(channel: Channel, supervisor_end: OwnedFd) -> std::io::Result<Self> {
        // This path names the running binary even after an upgrade has replaced its file.
        let child = Command::new("/proc/self/exe")
            .arg0("grader")
            // In a group of its own, the supervisor is spared by Ctrl-C and can clear up.
            .process_group(0)
            .arg(SUPERVISE)
            .env_clear()
            .stdin(supervisor_end)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        Ok(Self {
            child,
            channel,
            group: None,
            exit: None,
            killed: false,
        })
    }

    fn receive(&mut self) -> Result<(SupervisorMessage, Option<OwnedFd>), Fault> {
        match self.channel.receive().or_fault("hear from the sandbox")? {
            (SupervisorMessage::Failed(cause), _) => Err(Fault(cause)),
            other => Ok(other),
        }
    }
}

impl Confined for Supervisor {
    fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    fn usage(&mut self) -> Usage {
        usage::of_descendants(self.child.id())
    }

    fn exit(&mut self) -> Result<Option<Exit>, Fault> {
        if self.exit.is_none() && self.channel.is_readable() {
            let (SupervisorMessage::Exited(exit), _) = self.receive()? else {
                return Err(unexpected_message());
            };
            self.exit = Some(exit);
        }
        Ok(self.exit)
    }

    fn kill(&mut self) {
        if self.killed {
            return;
        }
        self.killed = true;
        // The supervisor takes a closed channel as the sign to kill, just as when the grader dies.
        self.channel.close();
        if !self.channel.wait_until_closed(SHUTDOWN_TIMEOUT) {
            let _ = self.child.kill();
        }
        let status = self.child.wait_timeout(SHUTDOWN_TIMEOUT);
        let has_cleared_up = matches!(status, Ok(Some(status)) if status.success());
        if !has_cleared_up && let Some(group) = self.group {
            super::portable::kill_group(group);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.kill();
    }
}

fn unexpected_message() -> Fault {
    Fault("the sandbox answered out of turn".to_owned())
}

/// Turns an error into a message that names the step of the set-up which failed.
fn step<T, E: std::fmt::Display>(name: &str, result: Result<T, E>) -> Result<T, String> {
    result.map_err(|cause| format!("could not {name}: {cause}"))
}

fn existing_paths(paths: &[PathBuf]) -> impl Iterator<Item = &Path> {
    paths
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| path.exists())
}
