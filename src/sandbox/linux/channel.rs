//! The messages between the grader and a supervisor. The program itself never holds this socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::sandbox_level::SandboxLevel;
use crate::sandbox::{Exit, Fork, Launch};

/// A message carries at most a program's stdin, stdout and stderr.
const MAX_HANDLES: usize = 3;

/// The grader's first message.
#[derive(Serialize, Deserialize)]
pub struct Instructions {
    pub level: SandboxLevel,
    /// What programs may read, with the system's own paths.
    pub readable: Vec<PathBuf>,
    /// Whether more programs may follow the first. This needs namespaces.
    pub is_series: bool,
    /// An empty folder, which is either the program's own or the place to build its root.
    pub root: PathBuf,
    /// No Landlock feature newer than this is used. With 0, none is used at all.
    pub landlock_abi: Option<i32>,
    /// If this is set, no program is started, and the set-up fails if any of the paths can be read.
    pub probe: Option<Vec<PathBuf>>,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The folder is filled. The program's stdin, stdout and stderr come with this.
    Run(Launch, Option<Fork>),
    /// Ends the program, unless it has ended already. Closing the channel ends the supervisor too.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum SupervisorMessage {
    /// A handle on the program's folder comes with this. In a series, it follows each `Exited`.
    Ready,
    /// The program is running. Its process group is given unless it is inside a PID namespace.
    Started {
        group: Option<u32>,
    },
    /// The program has ended, and nothing that it started is left.
    Exited(Exit),
    Failed(String),
}

/// One end of the socket. A message is its length and then its body, and may carry descriptors.
pub struct Channel(UnixStream);

impl Channel {
    /// Returns the grader's end, and the socket to give the supervisor as its stdin.
    pub fn pair() -> io::Result<(Self, UnixStream)> {
        let (grader_end, supervisor_end) = UnixStream::pair()?;
        grader_end.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok((Self(grader_end), supervisor_end))
    }

    /// Returns a channel between a supervisor and the child that it is about to start.
    pub fn both_ends() -> io::Result<(Self, Self)> {
        let (first, second) = UnixStream::pair()?;
        Ok((Self(first), Self(second)))
    }

    pub fn from_stdin() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    pub fn send(&self, message: &impl Serialize, handles: &[BorrowedFd<'_>]) -> io::Result<()> {
        self.send_bytes(
            &postcard::to_stdvec(message).map_err(io::Error::other)?,
            handles,
        )
    }

    pub fn send_bytes(&self, body: &[u8], handles: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if !handles.is_empty() {
            ancillary.push(SendAncillaryMessage::ScmRights(handles));
        }
        let message = [&(body.len() as u64).to_le_bytes(), body].concat();
        let sent = rustix::io::retry_on_intr(|| {
            sendmsg(
                &self.0,
                &[IoSlice::new(&message)],
                &mut ancillary,
                SendFlags::NOSIGNAL,
            )
        })?;
        (&self.0).write_all(&message[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; size_of::<u64>()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_HANDLES))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC | RecvFlags::WAITALL;
        let received = rustix::io::retry_on_intr(|| {
            recvmsg(
                &self.0,
                &mut [IoSliceMut::new(&mut length)],
                &mut ancillary,
                flags,
            )
        })?;
        if received.bytes != length.len() {
            return Err(io::Error::other("it ended without a word"));
        }
        let mut handles = Vec::new();
        for message in ancillary.drain() {
            if let RecvAncillaryMessage::ScmRights(sent) = message {
                handles.extend(sent);
            }
        }
        let mut body = vec![0; u64::from_le_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
        Ok((message, handles))
    }

    /// Returns whether a message, or the other side's end, comes within `patience`.
    pub fn is_readable(&self, patience: Duration) -> bool {
        let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
        let timeout = Timespec::try_from(patience).unwrap_or_default();
        poll(&mut watched, Some(&timeout)).is_ok_and(|ready| ready > 0)
    }

    pub fn close(&self) {
        let _ = self.0.shutdown(Shutdown::Write);
    }

    /// Discards messages until the other side closes. Returns false if that wait fails.
    pub fn wait_until_closed(&self, timeout: Duration) -> bool {
        let _ = self.0.set_read_timeout(Some(timeout));
        io::copy(&mut &self.0, &mut io::sink()).is_ok()
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
