//! The supervisor starts one program confined, reports how it ended, and leaves nothing running.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::chown;
use std::process::ExitCode;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::channel::{Channel, Instructions, SupervisorMessage};
use super::confinement::{FolderAndUser, become_program};
use super::namespaces::{self, ReturnedIn};
use super::typing::{TypingSetUp, Typist};
use super::{NOBODY, step, sys};
use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::Exit;

/// Runs the supervisor, whose stdin is its channel to the grader.
pub fn supervise() -> ExitCode {
    let Ok(channel) = Channel::from_stdin() else {
        return ExitCode::FAILURE;
    };
    match run(&channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            let _ = channel.send(&SupervisorMessage::Failed(cause), None);
            ExitCode::FAILURE
        }
    }
}

fn run(channel: &Channel) -> Result<(), String> {
    let (instructions, stdin) = step("read the order", channel.receive::<Instructions>())?;
    let stdin = stdin.ok_or("the order came without a stdin")?;
    step("close descriptors", sys::close_extra_descriptors_on_exec())?;
    let has_namespaces = instructions.level == SandboxLevel::Namespaces;
    let setting = if has_namespaces {
        let user = sys::is_real_root().then_some(NOBODY);
        if namespaces::enter(&instructions, user)? == ReturnedIn::Parent {
            return Ok(());
        }
        let folder = namespaces::FOLDER.into();
        FolderAndUser { folder, user }
    } else {
        prepare_without_namespaces(&instructions)?
    };
    let folder = step("open the folder", File::open(&setting.folder))?;
    step(
        "report",
        channel.send(&SupervisorMessage::Ready, Some(folder.as_fd())),
    )?;
    step("wait for the folder to be filled", channel.receive::<()>())?;
    if has_namespaces {
        namespaces::limit_folder()?;
    }

    let signals = step("watch for signals", sys::child_signals())?;
    let (program, typing) = start_program(&instructions, &setting, stdin)?;
    let group = (!has_namespaces).then(|| program.as_raw_pid().cast_unsigned());
    let exit = match channel.send(&SupervisorMessage::Started { group }, None) {
        Ok(()) => match typing.map(Typist::new).transpose() {
            Ok(typist) => wait_for_exit(channel, &signals, program, typist),
            Err(_) => None,
        },
        Err(_) => None,
    };

    // Seccomp keeps every descendant in the program's group, so one signal reaches them all.
    let _ = process::kill_process_group(program, Signal::KILL);
    while process::wait(WaitOptions::empty()).is_ok() {}
    if let Some(exit) = exit {
        step(
            "report",
            channel.send(&SupervisorMessage::Exited(exit), None),
        )?;
    }
    Ok(())
}

fn prepare_without_namespaces(instructions: &Instructions) -> Result<FolderAndUser, String> {
    step(
        "become a subreaper",
        process::set_child_subreaper(Some(process::getpid())),
    )?;
    let changes_user = sys::is_real_root() && instructions.level != SandboxLevel::Limits;
    let user = changes_user.then(unused_user_id);
    if user.is_none() && instructions.level == SandboxLevel::SeparateUser {
        return Err("only root can run programs as another user".to_owned());
    }
    let folder = instructions.root.clone();
    step("hand the folder over", chown(&folder, user, user))?;
    Ok(FolderAndUser { folder, user })
}

/// Returns a user id that no account and no other running program is expected to have.
fn unused_user_id() -> u32 {
    let pid = std::process::id();
    let high_id = 0x7000_0000 + pid;
    if sys::is_mapped(high_id) {
        high_id
    } else {
        // A container's user namespace often has only the ids below 65536.
        40_000 + pid % 20_000
    }
}

/// Returns once the program is running, or with the reason that it is not.
fn start_program(
    instructions: &Instructions,
    setting: &FolderAndUser,
    stdin: OwnedFd,
) -> Result<(Pid, Option<TypingSetUp>), String> {
    let Some(keyboard) = instructions.launch.keyboard.clone() else {
        return Ok((fork_program(instructions, setting, &stdin, None)?, None));
    };
    let (typed_input, pipe) = step("make a pipe", std::io::pipe())?;
    let (own_end, program_end) = step("make a channel", Channel::both_ends())?;
    let program = fork_program(
        instructions,
        setting,
        &typed_input.into(),
        Some(&program_end),
    )?;
    let ((), listener) = step("watch the program's input", own_end.receive())?;
    let typing = TypingSetUp {
        keyboard,
        listener: listener.ok_or("the program's input cannot be watched")?,
        source: stdin,
        pipe,
    };
    Ok((program, Some(typing)))
}

fn fork_program(
    instructions: &Instructions,
    setting: &FolderAndUser,
    stdin: &OwnedFd,
    for_listener: Option<&Channel>,
) -> Result<Pid, String> {
    // A successful `exec` closes this pipe with nothing written to it.
    let (mut error_reader, mut error_writer) = step("make a pipe", std::io::pipe())?;
    let Some(program) = step("fork", sys::fork(sys::NO_NEW_NAMESPACES))? else {
        let Err(cause) = become_program(instructions, setting, stdin, for_listener);
        let _ = error_writer.write_all(cause.as_bytes());
        std::process::exit(127);
    };
    drop(error_writer);
    let mut cause = String::new();
    let _ = error_reader.read_to_string(&mut cause);
    if cause.is_empty() {
        Ok(program)
    } else {
        Err(cause)
    }
}

/// Waits for the program to end. Returns `None` if the grader closes the channel first.
fn wait_for_exit(
    channel: &Channel,
    signals: &OwnedFd,
    program: Pid,
    mut typist: Option<Typist>,
) -> Option<Exit> {
    loop {
        while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
            if pid == program {
                let code = status.exit_status().map(Exit::Code);
                return code.or(status.terminating_signal().map(Exit::Signal));
            }
        }
        let mut watched = vec![
            PollFd::new(channel, PollFlags::IN),
            PollFd::new(signals, PollFlags::IN),
        ];
        watched.extend(
            typist
                .iter()
                .map(|typist| PollFd::from_borrowed_fd(typist.listener(), PollFlags::IN)),
        );
        let patience = typist.as_ref().and_then(Typist::patience_left);
        let timeout = patience.and_then(|left| Timespec::try_from(left).ok());
        if poll(&mut watched, timeout.as_ref()).is_err() {
            continue;
        }
        if !watched[0].revents().is_empty() {
            return None;
        }
        let is_reading = watched
            .get(2)
            .is_some_and(|listener| listener.revents().contains(PollFlags::IN));
        match &mut typist {
            Some(typist) if is_reading => typist.answer_read(),
            Some(typist) => typist.type_unasked(),
            None => {}
        }
        // The pending signals are discarded, so that the next `poll` waits for a new one.
        let _ = rustix::io::read(signals, &mut [0; 1024]);
    }
}
