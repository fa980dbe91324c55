//! The supervisor: starts one program confined, reports how it ended, and leaves nothing running.

use std::convert::Infallible;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions};
use rustix::thread::{self, CapabilitySet};

use super::channel::{Channel, Order, Report};
use super::{landlock_rules, namespaces, seccomp, step, sys, usage};
use crate::sandbox::{Exit, Level, environment};
use crate::support::limits::{DISK_BYTES, MEGABYTE, TASKS};

pub fn supervise() -> ExitCode {
    let Ok(channel) = Channel::from_stdin() else {
        return ExitCode::FAILURE;
    };
    match run(&channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            let _ = channel.send(&Report::Failed(cause), None);
            ExitCode::FAILURE
        }
    }
}

/// Where a program runs, and as whom.
struct Place {
    root: PathBuf,
    user: Option<u32>,
}

fn run(channel: &Channel) -> Result<(), String> {
    let (order, stdin): (Order, _) = step("read the order", channel.receive())?;
    let stdin = stdin.ok_or("the order came without a stdin")?;
    step("close descriptors", sys::close_extra_descriptors_on_exec())?;
    let place = if order.level == Level::Namespaces {
        let user = sys::is_real_root().then_some(65534);
        if !namespaces::enter(&order, user)? {
            return Ok(());
        }
        Place {
            root: namespaces::FOLDER.into(),
            user,
        }
    } else {
        step(
            "become a subreaper",
            process::set_child_subreaper(Some(process::getpid())),
        )?;
        let user = sys::is_real_root().then(spare_user);
        if user.is_none() && order.level == Level::SeparateUser {
            return Err("only root can run programs as another user".to_owned());
        }
        step(
            "hand the folder over",
            std::os::unix::fs::chown(&order.root, user, user),
        )?;
        Place {
            root: order.root.clone(),
            user,
        }
    };
    let folder = step("open the folder", File::open(&place.root))?;
    step("report", channel.send(&Report::Ready, Some(folder.as_fd())))?;
    step("wait for the folder to be filled", channel.receive::<()>())?;

    let signals = step("watch for signals", sys::child_signals())?;
    let program = start(&order, &place, stdin)?;
    let group = (order.level != Level::Namespaces).then(|| program.as_raw_pid().cast_unsigned());
    let exit = channel
        .send(&Report::Started { group }, None)
        .ok()
        .and_then(|()| wait(channel, &signals, program));

    // Seccomp keeps every descendant in the program's group, so one signal reaches them all.
    let _ = process::kill_process_group(program, Signal::KILL);
    while process::wait(WaitOptions::empty()).is_ok() {}
    exit.map_or(Ok(()), |exit| {
        step("report", channel.send(&Report::Exited(exit), None))
    })
}

/// A user id that no account and no other running program has.
fn spare_user() -> u32 {
    let pid = std::process::id();
    let high = 0x7000_0000 + pid;
    if sys::is_mapped(high) {
        high
    } else {
        40_000 + pid % 20_000
    }
}

/// Returns once the program is running, or with the reason that it is not.
fn start(order: &Order, place: &Place, stdin: OwnedFd) -> Result<Pid, String> {
    let (mut complaint, mut complain) = step("make a pipe", std::io::pipe())?;
    let Some(program) = step("fork", sys::fork(0))? else {
        let Err(cause) = become_program(order, place, &stdin);
        let _ = complain.write_all(cause.as_bytes());
        std::process::exit(127);
    };
    drop(complain);
    let mut cause = String::new();
    let _ = complaint.read_to_string(&mut cause);
    if cause.is_empty() {
        Ok(program)
    } else {
        Err(cause)
    }
}

/// The confinement, step by step.
fn become_program(order: &Order, place: &Place, stdin: &OwnedFd) -> Result<Infallible, String> {
    let work = place.root.join("work");
    step("leave the terminal", process::setsid())?;
    step("connect stdin", rustix::stdio::dup2_stdin(stdin))?;
    step("enter the working folder", std::env::set_current_dir(&work))?;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    sys::unblock_signals();
    set_limits(order, place)?;
    step("give up new privileges", thread::set_no_new_privs(true))?;
    // Root's own toolchain may be in a home folder that the program's user cannot enter.
    let is_shut_out = place.user.is_some()
        && order
            .launch
            .readable
            .iter()
            .any(|path| has_private_parent(path));
    if is_shut_out
        && order.level == Level::SeparateUser
        && has_private_parent(&order.launch.program)
    {
        return Err(format!(
            "only root can reach {}. Install it outside root's home folder",
            order.launch.program.display()
        ));
    }
    if order.level == Level::Landlock {
        landlock_rules::confine(order)?;
    }
    give_up_privileges(place.user, is_shut_out && order.level == Level::Landlock)?;
    step(
        "tie the program to its supervisor",
        process::set_parent_process_death_signal(Some(Signal::KILL)),
    )?;
    seccomp::confine(order.level)?;
    if let Some(private) = &order.probe {
        probe(private, &work)?;
        std::process::exit(0);
    }
    let launch = &order.launch;
    let mut command = Command::new(work.join(&launch.program));
    command
        .args(&launch.args)
        .env_clear()
        .envs(environment(launch, &work));
    // A program file that was just written is "busy" while a fork of the grader holds it open.
    for _ in 0..50 {
        if command.exec().kind() != std::io::ErrorKind::ExecutableFileBusy {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Err(format!(
        "could not start {} in the sandbox: {}",
        launch.program.display(),
        command.exec()
    ))
}

/// Hard backstops, for what could do harm between two ticks of the watchdog.
fn set_limits(order: &Order, place: &Place) -> Result<(), String> {
    // The kernel counts tasks per user, except inside a user namespace.
    let shares_user = order.level != Level::Namespaces && place.user.is_none();
    let tasks = if shares_user {
        usage::tasks_on_machine() + 16 * TASKS
    } else {
        2 * TASKS
    };
    let limits = [
        (Resource::Nproc, tasks),
        (Resource::Core, 0),
        (Resource::Fsize, DISK_BYTES + MEGABYTE),
        (Resource::Nofile, 4096),
        (Resource::Stack, 8 * MEGABYTE),
        // Unlike RLIMIT_AS this ignores what a JVM merely reserves. It does count thread stacks.
        (
            Resource::Data,
            2 * order.launch.memory_bytes + 2 * TASKS * 8 * MEGABYTE,
        ),
    ];
    for (resource, wanted) in limits {
        let most = Some(
            process::getrlimit(resource)
                .maximum
                .map_or(wanted, |allowed| allowed.min(wanted)),
        );
        step(
            "set limits",
            process::setrlimit(
                resource,
                Rlimit {
                    current: most,
                    maximum: most,
                },
            ),
        )?;
    }
    Ok(())
}

fn has_private_parent(path: &Path) -> bool {
    let is_private = |folder: &Path| {
        folder
            .metadata()
            .is_ok_and(|about| about.mode() & 0o001 == 0)
    };
    path.is_absolute() && path.exists() && path.ancestors().skip(1).any(is_private)
}

/// With `may_pass`, file permissions do not bind the program, and Landlock alone says what it reaches.
fn give_up_privileges(user: Option<u32>, may_pass: bool) -> Result<(), String> {
    let held = step("read capabilities", thread::capabilities(None))?.permitted;
    let passes = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
    let kept = passes
        .into_iter()
        .find(|pass| may_pass && held.contains(*pass));
    if kept.is_some() {
        step(
            "keep a capability",
            thread::set_capabilities_secure_bits(thread::CapabilitiesSecureBits::NO_SETUID_FIXUP),
        )?;
    }
    if let Some(id) = user {
        let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
        step("leave root's groups", thread::set_thread_groups(&[]))?;
        step("change group", thread::set_thread_res_gid(gid, gid, gid))?;
        step("change user", thread::set_thread_res_uid(uid, uid, uid))?;
    }
    let only = kept.unwrap_or(CapabilitySet::empty());
    step(
        "drop capabilities",
        thread::set_capabilities(
            None,
            thread::CapabilitySets {
                effective: only,
                permitted: only,
                inheritable: only,
            },
        ),
    )?;
    kept.map_or(Ok(()), |pass| {
        step(
            "pass a capability on",
            thread::configure_capability_in_ambient_set(pass, true),
        )
    })
}

fn probe(private: &[PathBuf], work: &Path) -> Result<(), String> {
    step(
        "write in the working folder",
        std::fs::write(work.join("probe"), "probe"),
    )?;
    for path in private {
        // The namespace's root has empty folders on the way to each thing mounted in it.
        let readable = if path.is_dir() {
            !work.starts_with(path) && holds_readable_file(path, 3)
        } else {
            File::open(path).is_ok()
        };
        if readable {
            return Err(format!("programs could read {}", path.display()));
        }
    }
    Ok(())
}

fn holds_readable_file(folder: &Path, depth: u32) -> bool {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| match entry.file_type() {
            Ok(kind) if kind.is_dir() => depth > 0 && holds_readable_file(&entry.path(), depth - 1),
            Ok(kind) => kind.is_file() && File::open(entry.path()).is_ok(),
            Err(_) => false,
        })
}

/// Waits for the program to end. Returns `None` if the grader closes the channel first.
fn wait(channel: &Channel, signals: &OwnedFd, program: Pid) -> Option<Exit> {
    loop {
        while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
            if pid == program {
                return status
                    .exit_status()
                    .map(Exit::Code)
                    .or(status.terminating_signal().map(Exit::Signal));
            }
        }
        let mut watched = [
            PollFd::new(channel, PollFlags::IN),
            PollFd::new(signals, PollFlags::IN),
        ];
        if poll(&mut watched, None).is_ok() && !watched[0].revents().is_empty() {
            return None;
        }
        let _ = rustix::io::read(signals, &mut [0; 1024]);
    }
}
