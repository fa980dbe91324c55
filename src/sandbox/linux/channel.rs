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
use crate::sandbox::{Exit, Launch};

/// The grader's first message. The program's stdin comes with it.
#[derive(Serialize, Deserialize)]
pub struct Instructions {
    pub level: SandboxLevel,
    pub launch: Launch,
    /// An empty folder, which is either the program's own or the place to build its root.
    pub root: PathBuf,
    /// No Landlock feature newer than this is used. With 0, none is used at all.
    pub landlock_abi: Option<i32>,
    /// If this is set, no program is started, and the set-up fails if any of the paths can be read.
    pub probe: Option<Vec<PathBuf>>,
}

#[derive(Serialize, Deserialize)]
pub enum SupervisorMessage {
    /// A handle on the program's folder comes with this. The grader fills it and answers `()`.
    Ready,
    /// The program is running. Its process group is given unless it is inside a PID namespace.
    Started {
        group: Option<u32>,
    },
    Exited(Exit),
    Failed(String),
}

/// One end of the socket. A message is its length and then its body, and may carry a descriptor.
pub struct Channel(UnixStream);

impl Channel {
    /// Returns the grader's end, and the socket to give the supervisor as its stdin.
    pub fn pair() -> io::Result<(Self, UnixStream)> {
        let (grader_end, supervisor_end) = UnixStream::pair()?;
        grader_end.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok((Self(grader_end), supervisor_end))
    }

    /// Returns a channel between a supervisor and the fork of it that is about to be the program.
    pub fn both_ends() -> io::Result<(Self, Self)> {
        let (first, second) = UnixStream::pair()?;
        Ok((Self(first), Self(second)))
    }

    pub fn from_stdin() -> io::Result<Self> {
        Ok(Self(io::stdin().as_fd().try_clone_to_owned()?.into()))
    }

    pub fn send(&self, message: &impl Serialize, handle: Option<BorrowedFd<'_>>) -> io::Result<()> {
        let body = postcard::to_stdvec(message).map_err(io::Error::other)?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        if handle.is_some() {
            ancillary.push(SendAncillaryMessage::ScmRights(handle.as_slice()));
        }
        sendmsg(
            &self.0,
            &[IoSlice::new(&body.len().to_le_bytes())],
            &mut ancillary,
            SendFlags::NOSIGNAL,
        )?;
        (&self.0).write_all(&body)
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Option<OwnedFd>)> {
        let mut length = [0; size_of::<usize>()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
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
        let handle = ancillary.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut handles) => handles.next(),
            _ => None,
        });
        let mut body = vec![0; usize::from_le_bytes(length)];
        (&self.0).read_exact(&mut body)?;
        let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
        Ok((message, handle))
    }

    /// Returns whether a message, or the other side's end, is waiting.
    pub fn is_readable(&self) -> bool {
        let mut watched = [PollFd::new(&self.0, PollFlags::IN)];
        let no_waiting = Timespec::default();
        poll(&mut watched, Some(&no_waiting)).is_ok_and(|ready| ready > 0)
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
