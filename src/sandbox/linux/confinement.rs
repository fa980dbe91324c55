//! The steps by which a fork of the supervisor confines itself and then becomes the program.

use std::convert::Infallible;
use std::fs::{self, File};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{self, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::channel::{Channel, Instructions};
use super::{landlock_rules, seccomp, step, sys, usage};
use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::process::retry_while_busy;
use crate::sandbox::{Launch, environment};
use crate::support::limits::{DISK_BYTES, MEGABYTE, TASKS};

const STACK_BYTES: u64 = 8 * MEGABYTE;
const MAX_OPEN_FILES: u64 = 4096;
/// The probe looks this many levels below a private folder for a file that it can read.
const PROBE_DEPTH: u32 = 3;

/// Where a program runs, and as whom.
pub struct FolderAndUser {
    /// The folder that holds the program's working folder.
    pub folder: PathBuf,
    /// The user to become. With `None`, the program runs as the grader's user.
    pub user: Option<u32>,
}

/// A program's stdin, stdout and stderr.
pub type Streams = [OwnedFd; 3];

/// Whether file permissions limit what the program can reach.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FilePermissions {
    Enforced,
    /// A capability lets the program past them, and Landlock alone says what it reaches.
    Bypassed,
}

/// Confines this process and replaces it with the program. It returns only if a step fails.
///
/// If the program's input is typed, what tells of its reads is sent through `for_listener`.
pub fn become_program(
    instructions: &Instructions,
    launch: &Launch,
    setting: &FolderAndUser,
    [stdin, stdout, stderr]: &Streams,
    for_listener: Option<&Channel>,
) -> Result<Infallible, String> {
    let work = setting.folder.join("work");
    step("leave the terminal", process::setsid())?;
    step("connect stdin", rustix::stdio::dup2_stdin(stdin))?;
    step("connect stdout", rustix::stdio::dup2_stdout(stdout))?;
    step("connect stderr", rustix::stdio::dup2_stderr(stderr))?;
    step("enter the working folder", std::env::set_current_dir(&work))?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    sys::unblock_signals();
    step("give up new privileges", thread::set_no_new_privs(true))?;
    if let Some(channel) = for_listener {
        let listener = seccomp::hold_reads_of_stdin()?;
        step(
            "hand over the listener",
            channel.send(&(), &[listener.as_fd()]),
        )?;
    }
    // At this level the supervisor is there only to type.
    if instructions.level == SandboxLevel::Limits {
        return execute(launch, &work);
    }
    set_resource_limits(instructions.level, launch, setting.user)?;
    let file_permissions = choose_file_permissions(instructions, launch, setting.user)?;
    if instructions.level == SandboxLevel::Landlock {
        landlock_rules::confine(instructions)?;
    }
    give_up_privileges(setting.user, file_permissions)?;
    step(
        "tie the program to its supervisor",
        process::set_parent_process_death_signal(Some(Signal::KILL)),
    )?;
    if instructions.is_series {
        seccomp::confine_program_of_series()?;
    } else {
        seccomp::confine(instructions.level)?;
    }
    if let Some(private) = &instructions.probe {
        probe(private, &work)?;
        std::process::exit(0);
    }
    execute(launch, &work)
}

/// Sets hard limits on whatever could do harm between two ticks of the watchdog.
fn set_resource_limits(
    level: SandboxLevel,
    launch: &Launch,
    user: Option<u32>,
) -> Result<(), String> {
    // The kernel counts tasks per user, except inside a user namespace.
    let shares_user = level != SandboxLevel::Namespaces && user.is_none();
    let max_tasks = if shares_user {
        usage::tasks_on_machine() + 16 * TASKS
    } else {
        2 * TASKS
    };
    // Unlike RLIMIT_AS, the limit on data ignores address space that a managed runtime merely
    // reserves. It does count the stacks of threads.
    let max_data_bytes = 2 * launch.memory_bytes + 2 * TASKS * STACK_BYTES;
    let limits = [
        (Resource::Nproc, max_tasks),
        (Resource::Core, 0),
        (Resource::Fsize, DISK_BYTES + MEGABYTE),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Stack, STACK_BYTES),
        (Resource::Data, max_data_bytes),
    ];
    for (resource, wanted) in limits {
        let inherited = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let value = Some(wanted.min(inherited));
        let limit = Rlimit {
            current: value,
            maximum: value,
        };
        step("set limits", process::setrlimit(resource, limit))?;
    }
    Ok(())
}

/// Decides what to do if root's toolchain is in a home folder that the program's user cannot enter.
fn choose_file_permissions(
    instructions: &Instructions,
    launch: &Launch,
    user: Option<u32>,
) -> Result<FilePermissions, String> {
    let is_shut_out = user.is_some()
        && instructions.level != SandboxLevel::Namespaces
        && instructions
            .readable
            .iter()
            .any(|path| has_private_ancestor(path));
    match instructions.level {
        SandboxLevel::Landlock if is_shut_out => Ok(FilePermissions::Bypassed),
        SandboxLevel::SeparateUser if is_shut_out && has_private_ancestor(&launch.program) => {
            Err(format!(
                "only root can reach {}. Install it outside root's home folder",
                launch.program.display()
            ))
        }
        _ => Ok(FilePermissions::Enforced),
    }
}

/// Returns whether `path` lies within a folder that other users cannot enter.
fn has_private_ancestor(path: &Path) -> bool {
    const OTHERS_MAY_ENTER: u32 = 0o001;
    let is_private = |folder: &Path| {
        folder
            .metadata()
            .is_ok_and(|metadata| metadata.mode() & OTHERS_MAY_ENTER == 0)
    };
    path.is_absolute() && path.exists() && path.ancestors().skip(1).any(is_private)
}

/// Changes to `user`, and drops every capability but the one that may bypass file permissions.
fn give_up_privileges(user: Option<u32>, file_permissions: FilePermissions) -> Result<(), String> {
    let held = step("read capabilities", thread::capabilities(None))?.permitted;
    let kept = match file_permissions {
        FilePermissions::Enforced => None,
        FilePermissions::Bypassed => [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE]
            .into_iter()
            .find(|capability| held.contains(*capability)),
    };
    if kept.is_some() {
        step(
            "keep a capability",
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP),
        )?;
    }
    if let Some(id) = user {
        let uid = Uid::from_raw(id);
        let gid = Gid::from_raw(id);
        step("leave root's groups", thread::set_thread_groups(&[]))?;
        step("change group", thread::set_thread_res_gid(gid, gid, gid))?;
        step("change user", thread::set_thread_res_uid(uid, uid, uid))?;
    }
    let remaining = kept.unwrap_or(CapabilitySet::empty());
    let sets = CapabilitySets {
        effective: remaining,
        permitted: remaining,
        inheritable: remaining,
    };
    step("drop capabilities", thread::set_capabilities(None, sets))?;
    if let Some(capability) = kept {
        step(
            "pass a capability on",
            thread::configure_capability_in_ambient_set(capability, true),
        )?;
    }
    Ok(())
}

fn execute(launch: &Launch, work: &Path) -> Result<Infallible, String> {
    let mut command = Command::new(work.join(&launch.program));
    command
        .args(&launch.args)
        .env_clear()
        .envs(environment(launch, work));
    let attempt = format!("start {} in the sandbox", launch.program.display());
    step(&attempt, retry_while_busy(|| Err(command.exec())))
}

/// Checks that the confined process can write in its folder and can read none of `private`.
fn probe(private: &[PathBuf], work: &Path) -> Result<(), String> {
    step(
        "write in the working folder",
        fs::write(work.join("probe"), "probe"),
    )?;
    for path in private {
        // The namespace's root has empty folders on the way to each thing mounted in it.
        let is_readable = if path.is_dir() {
            !work.starts_with(path) && holds_readable_file(path, PROBE_DEPTH)
        } else {
            File::open(path).is_ok()
        };
        if is_readable {
            return Err(format!("programs could read {}", path.display()));
        }
    }
    Ok(())
}

fn holds_readable_file(folder: &Path, depth: u32) -> bool {
    let Ok(entries) = fs::read_dir(folder) else {
        return false;
    };
    entries.flatten().any(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => depth > 0 && holds_readable_file(&entry.path(), depth - 1),
        Ok(kind) => kind.is_file() && File::open(entry.path()).is_ok(),
        Err(_) => false,
    })
}
