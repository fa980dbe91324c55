//! The supervisor starts a program confined, reports how it ended, and leaves nothing running. In a
//! series it then does the same for the next.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::chown;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::channel::{Channel, Instructions, Order, SupervisorMessage};
use super::confinement::{FolderAndUser, Streams, become_program};
use super::namespaces::{self, ReturnedIn};
use super::template::Template;
use super::typing::{TypingSetUp, Typist};
use super::{NOBODY, pipe_for_program, seccomp, step, sys};
use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::{Exit, Fork, Launch};

/// How a program that was told to stop is said to have ended.
const STOPPED: Exit = Exit::Signal(libc::SIGKILL);

struct Supervisor<'a> {
    channel: &'a Channel,
    instructions: Instructions,
    setting: FolderAndUser,
    /// This is readable whenever a child has ended.
    signals: OwnedFd,
    template: Option<Template>,
}

/// What ended the wait for a program.
enum Waited {
    Exited(Exit),
    /// The grader said to stop, or has closed the channel.
    Interrupted,
    TemplateAnswered,
}

/// Runs the supervisor, whose stdin is its channel to the grader.
pub fn supervise() -> ExitCode {
    let Ok(channel) = Channel::from_stdin() else {
        return ExitCode::FAILURE;
    };
    match run(&channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            let _ = channel.send(&SupervisorMessage::Failed(cause), &[]);
            ExitCode::FAILURE
        }
    }
}

fn run(channel: &Channel) -> Result<(), String> {
    let (instructions, _) = step("read the order", channel.receive::<Instructions>())?;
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
    let signals = step("watch for signals", sys::child_signals())?;
    if instructions.is_series {
        seccomp::confine_supervisor_of_series()?;
    }
    let mut supervisor = Supervisor {
        channel,
        instructions,
        setting,
        signals,
        template: None,
    };
    while let Some((launch, fork, streams)) = supervisor.offer_folder()? {
        if has_namespaces {
            namespaces::limit_folder()?;
        }
        let exit = match fork {
            Some(fork) => supervisor.run_forked(&launch, &fork, streams)?,
            None => supervisor.run_afresh(&launch, streams)?,
        };
        // The grader may have gone, and then no order follows.
        let _ = channel.send(&SupervisorMessage::Exited(exit), &[]);
        if !supervisor.instructions.is_series {
            break;
        }
        namespaces::replace_folder()?;
    }
    Ok(())
}

impl Supervisor<'_> {
    /// Returns what to run once the grader has filled the folder, or `None` if it closes the channel.
    fn offer_folder(&self) -> Result<Option<(Launch, Option<Fork>, Streams)>, String> {
        let folder = step("open the folder", File::open(&self.setting.folder))?;
        let _ = self
            .channel
            .send(&SupervisorMessage::Ready, &[folder.as_fd()]);
        loop {
            match self.channel.receive() {
                Ok((Order::Run(launch, fork), streams)) => {
                    let streams = streams
                        .try_into()
                        .map_err(|_| "the order came without its streams")?;
                    return Ok(Some((launch, fork, streams)));
                }
                Ok((Order::Stop, _)) => {}
                Err(_) => return Ok(None),
            }
        }
    }

    fn run_afresh(&mut self, launch: &Launch, streams: Streams) -> Result<Exit, String> {
        self.end_template();
        if self.instructions.is_series {
            namespaces::restart_process_ids();
        }
        let (program, typing) = self.start_program(launch, streams)?;
        let has_namespaces = self.instructions.level == SandboxLevel::Namespaces;
        let group = (!has_namespaces).then(|| program.as_raw_pid().cast_unsigned());
        let waited = step(
            "report",
            self.channel
                .send(&SupervisorMessage::Started { group }, &[]),
        )
        .and_then(|()| step("type", typing.map(Typist::new).transpose()))
        .map(|typist| self.wait_for(program, typist));
        kill_everything(program);
        Ok(match waited? {
            Waited::Exited(exit) => exit,
            Waited::Interrupted | Waited::TemplateAnswered => STOPPED,
        })
    }

    /// An error ends the supervisor, and with it everything in the namespaces.
    fn run_forked(
        &mut self,
        launch: &Launch,
        fork: &Fork,
        streams: Streams,
    ) -> Result<Exit, String> {
        if self
            .template
            .as_ref()
            .is_some_and(|template| template.launch != *launch)
        {
            self.end_template();
        }
        if self.template.is_none() {
            self.template = Some(Template::start(launch, |launch| {
                self.fork_program(launch, &streams, None)
            })?);
        }
        let template = self.template.as_ref().expect("it has just been started");
        template.order(fork, &streams)?;
        drop(streams);
        step(
            "report",
            self.channel
                .send(&SupervisorMessage::Started { group: None }, &[]),
        )?;
        let harmed = "the interpreter that forks the cases has ended";
        let (exit, is_usable) = match self.wait_for(template.pid, None) {
            Waited::TemplateAnswered => (template.read_exit().ok_or(harmed)?, true),
            Waited::Interrupted => (STOPPED, template.stop_fork()),
            Waited::Exited(_) => return Err(harmed.to_owned()),
        };
        if !(is_usable && template.is_alone()) {
            self.end_template();
        }
        Ok(exit)
    }

    fn end_template(&mut self) {
        if let Some(template) = self.template.take() {
            kill_everything(template.pid);
        }
    }

    /// Returns once the program is running, or with the reason that it is not.
    fn start_program(
        &self,
        launch: &Launch,
        streams: Streams,
    ) -> Result<(Pid, Option<TypingSetUp>), String> {
        let Some(keyboard) = launch.keyboard.clone() else {
            return Ok((self.fork_program(launch, &streams, None)?, None));
        };
        let [stdin, stdout, stderr] = streams;
        let (typed_input, pipe) = step("make a pipe", pipe_for_program())?;
        let (own_end, program_end) = step("make a channel", Channel::both_ends())?;
        let streams = [typed_input.into(), stdout, stderr];
        let program = self.fork_program(launch, &streams, Some(&program_end))?;
        let [_, stdout, _] = streams;
        let ((), mut listeners) = step("watch the program's input", own_end.receive())?;
        let typing = TypingSetUp {
            keyboard,
            listener: listeners
                .pop()
                .ok_or("the program's input cannot be watched")?,
            source: stdin,
            stdout,
            pipe,
        };
        Ok((program, Some(typing)))
    }

    fn fork_program(
        &self,
        launch: &Launch,
        streams: &Streams,
        for_listener: Option<&Channel>,
    ) -> Result<Pid, String> {
        // A successful `exec` closes this pipe with nothing written to it.
        let (mut error_reader, mut error_writer) = step("make a pipe", std::io::pipe())?;
        let Some(program) = step("fork", sys::fork(sys::NO_NEW_NAMESPACES))? else {
            let Err(cause) = become_program(
                &self.instructions,
                launch,
                &self.setting,
                streams,
                for_listener,
            );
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

    /// Waits for the supervisor's own `child` to end, or for the grader or a template to speak.
    fn wait_for(&self, child: Pid, mut typist: Option<Typist>) -> Waited {
        loop {
            while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
                if pid == child {
                    return Waited::Exited(ExitStatus::from_raw(status.as_raw()).into());
                }
            }
            // A program has a typist or a template, but never both.
            let helper = typist
                .as_ref()
                .map(Typist::listener)
                .or(self.template.as_ref().map(Template::answers));
            let mut watched = vec![
                PollFd::new(self.channel, PollFlags::IN),
                PollFd::new(&self.signals, PollFlags::IN),
            ];
            watched.extend(helper.map(|helper| PollFd::from_borrowed_fd(helper, PollFlags::IN)));
            let patience = typist.as_ref().and_then(Typist::patience_left);
            let timeout = patience.and_then(|left| Timespec::try_from(left).ok());
            if poll(&mut watched, timeout.as_ref()).is_err() {
                continue;
            }
            if !watched[0].revents().is_empty() {
                return Waited::Interrupted;
            }
            let is_helper_ready = watched
                .get(2)
                .is_some_and(|helper| helper.revents().contains(PollFlags::IN));
            match &mut typist {
                Some(typist) if is_helper_ready => typist.answer_read(),
                Some(typist) => typist.type_unasked(),
                None if is_helper_ready => return Waited::TemplateAnswered,
                None => {}
            }
            // The pending signals are discarded, so that the next `poll` waits for a new one.
            let _ = rustix::io::read(&self.signals, &mut [0; 1024]);
        }
    }
}

/// Seccomp keeps every descendant in the program's group, so one signal reaches them all.
fn kill_everything(program: Pid) {
    let _ = process::kill_process_group(program, Signal::KILL);
    while process::wait(WaitOptions::empty()).is_ok() {}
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
