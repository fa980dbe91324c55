//! The Linux levels, from the grader's side. Each program gets a supervisor: a hidden,
//! single-threaded mode of this binary, which confines the program and outlives it.

mod channel;
mod landlock_rules;
mod namespaces;
mod seccomp;
mod supervisor;
mod sys;
mod usage;

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Confined, Exit, Folder, Furnish, Launch, Level, Scratch, Started, Usage};
use crate::support::error::{Fault, OrFault};
use channel::{Channel, Order, Report};
pub use supervisor::supervise;

pub const SUPERVISE: &str = "__supervise";

/// What any program may read. Not all of `/usr`: containers often keep the course in `/usr/src`.
const SYSTEM: &[&str] = &[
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

pub fn changes_user_in_place(level: Level) -> bool {
    matches!(level, Level::Landlock | Level::SeparateUser) && sys::is_real_root()
}

/// Goes through the whole set-up of `level`, with a check of `private` in place of a program.
pub fn probe(level: Level, scratch: &Scratch, private: &[PathBuf]) -> Result<(), Fault> {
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
    level: Level,
    scratch: &Scratch,
    launch: &Launch,
    furnish: Furnish<'_>,
) -> Result<Started, Fault> {
    start_supervisor(level, scratch, launch, None, furnish)
}

fn start_supervisor(
    level: Level,
    scratch: &Scratch,
    launch: &Launch,
    probe: Option<Vec<PathBuf>>,
    furnish: Furnish<'_>,
) -> Result<Started, Fault> {
    let attempt = "start the sandbox";
    let (channel, theirs) = Channel::pair().or_fault(attempt)?;
    let (program_stdin, stdin) = std::io::pipe().or_fault(attempt)?;
    // This path names the running binary even after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    std::os::unix::process::CommandExt::arg0(&mut command, "grader");
    // In a group of its own, Ctrl-C spares the supervisor, which then clears up.
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
        .arg(SUPERVISE)
        .env_clear()
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let child = command.spawn().or_fault(attempt)?;
    drop(command);
    let mut supervisor = Supervisor {
        child,
        channel,
        group: None,
        exit: None,
        killed: false,
    };

    let root = scratch.folder()?;
    let mut launch = launch.clone();
    launch.readable.extend(SYSTEM.iter().map(PathBuf::from));
    let landlock_abi = std::env::var("GRADER_LANDLOCK_ABI")
        .ok()
        .and_then(|abi| abi.parse().ok());
    let order = Order {
        level,
        launch,
        root: root.clone(),
        landlock_abi,
        probe,
    };
    supervisor
        .channel
        .send(&order, Some(program_stdin.as_fd()))
        .or_fault(attempt)?;

    let (Report::Ready, Some(handle)) = supervisor.receive()? else {
        return Err(out_of_turn());
    };
    let seen_from_here = PathBuf::from(format!("/proc/self/fd/{}", handle.as_raw_fd()));
    let on_disk = if level == Level::Namespaces {
        None
    } else {
        Some(root.clone())
    };
    let folder = Folder::create(&seen_from_here, on_disk).or_fault("make a working folder")?;
    furnish(&folder).or_fault("fill the working folder")?;
    supervisor.channel.send(&(), None).or_fault(attempt)?;
    let (Report::Started { group }, _) = supervisor.receive()? else {
        return Err(out_of_turn());
    };
    supervisor.group = group;
    if level == Level::Namespaces {
        // It was only a place to mount on, and the new root has moved away from it.
        let _ = std::fs::remove_dir(&root);
    }
    Ok(Started {
        confined: Box::new(supervisor),
        stdin: Box::new(stdin),
        folder,
    })
}

struct Supervisor {
    child: Child,
    channel: Channel,
    /// The program's process group, where no namespace ends it together with the supervisor.
    group: Option<u32>,
    exit: Option<Exit>,
    killed: bool,
}

impl Supervisor {
    fn receive(&mut self) -> Result<(Report, Option<OwnedFd>), Fault> {
        match self.channel.receive().or_fault("hear from the sandbox")? {
            (Report::Failed(cause), _) => Err(Fault(cause)),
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
        if self.exit.is_none() && self.channel.has_news() {
            let (Report::Exited(exit), _) = self.receive()? else {
                return Err(out_of_turn());
            };
            self.exit = Some(exit);
        }
        Ok(self.exit)
    }

    fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        // The supervisor takes a closed channel as the order to kill, just as when the grader dies.
        self.channel.close();
        if !self.channel.wait_until_closed(Duration::from_secs(20)) {
            let _ = self.child.kill();
        }
        if !matches!(self.child.wait_timeout(Duration::from_secs(20)), Ok(Some(status)) if status.success())
        {
            self.group.into_iter().for_each(super::portable::kill_group);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.kill();
    }
}

fn out_of_turn() -> Fault {
    Fault("the sandbox answered out of turn".to_owned())
}

/// Names the step of the set-up that failed.
fn step<T, E: std::fmt::Display>(name: &str, result: Result<T, E>) -> Result<T, String> {
    result.map_err(|cause| format!("could not {name}: {cause}"))
}

fn existing(paths: &[PathBuf]) -> impl Iterator<Item = &Path> {
    paths
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| path.exists())
}
