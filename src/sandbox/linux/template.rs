//! The supervisor's side of a template, which [`Fork`] describes. The supervisor is PID 1 here.
//!
//! A template is confined as its forks are, and they may harm it. So all that it is believed in is
//! how a fork ended, and the supervisor looks for itself at what is left running.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{RecvFlags, recv};
use rustix::process::{self, Pid, Signal};

use super::channel::Channel;
use super::confinement::Streams;
use super::step;
use crate::sandbox::{Exit, Fork, Launch};
use crate::support::files;

const SOCKET_VARIABLE: &str = "GRADER_TEMPLATE";
/// A template that is told to stop its fork gets this many chances to say that it has ended.
const STOP_ATTEMPTS: usize = 100;
const STOP_INTERVAL: Duration = Duration::from_millis(10);

pub struct Template {
    pub launch: Launch,
    pub pid: Pid,
    channel: Channel,
}

impl Template {
    pub fn start(
        launch: &Launch,
        start_program: impl FnOnce(&Launch) -> Result<Pid, String>,
    ) -> Result<Self, String> {
        let (channel, its_end) = step("make a channel", Channel::both_ends())?;
        step("pass a channel on", fcntl_setfd(&its_end, FdFlags::empty()))?;
        let mut with_socket = launch.clone();
        with_socket.env.push((
            SOCKET_VARIABLE.to_owned(),
            its_end.as_fd().as_raw_fd().to_string(),
        ));
        Ok(Self {
            launch: launch.clone(),
            pid: start_program(&with_socket)?,
            channel,
        })
    }

    pub fn order(&self, fork: &Fork, streams: &Streams) -> Result<(), String> {
        let args = fork.args.iter().map(|argument| format!("a{argument}\0"));
        let variables = fork
            .env
            .iter()
            .map(|(name, value)| format!("e{name}={value}\0"));
        let body: String = args.chain(variables).collect();
        step(
            "ask for a fork",
            self.channel
                .send_bytes(body.as_bytes(), &streams.each_ref().map(AsFd::as_fd)),
        )
    }

    /// This is readable once the fork has ended, or the template has.
    pub fn answers(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }

    pub fn read_exit(&self) -> Option<Exit> {
        let mut status = [0; size_of::<i32>()];
        let (length, _) = recv(&self.channel, &mut status, RecvFlags::DONTWAIT).ok()?;
        (length == status.len()).then(|| ExitStatus::from_raw(i32::from_le_bytes(status)).into())
    }

    /// Kills the fork, and returns whether the template has seen it end. It may not have been made yet.
    pub fn stop_fork(&self) -> bool {
        for _ in 0..STOP_ATTEMPTS {
            for pid in self.other_processes().unwrap_or_default() {
                let _ = process::kill_process(pid, Signal::KILL);
            }
            if self.channel.is_readable(STOP_INTERVAL) {
                return self.read_exit().is_some();
            }
        }
        false
    }

    pub fn is_alone(&self) -> bool {
        self.other_processes()
            .is_some_and(|others| others.is_empty())
    }

    /// Returns the processes in the namespaces, other than the supervisor and the template.
    fn other_processes(&self) -> Option<Vec<Pid>> {
        let entries = files::entries(Path::new("/proc")).ok()?;
        let pids = entries
            .iter()
            .filter_map(|entry| Pid::from_raw(files::name(entry).parse().ok()?));
        Some(
            pids.filter(|pid| *pid != self.pid && !pid.is_init())
                .collect(),
        )
    }
}
