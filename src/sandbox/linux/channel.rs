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

use crate::sandbox::{Exit, Launch, Level};

/// The grader's first message. The program's stdin comes with it.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub level: Level,
    pub launch: Launch,
    /// An empty folder: the program's own, or the place to build its root.
    pub root: PathBuf,
    /// Use no Landlock feature newer than this; 0 for none at all.
    pub landlock_abi: Option<i32>,
    /// Start no program, but fail if any of these paths can be read.
    pub probe: Option<Vec<PathBuf>>,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// A handle on the program's folder comes with this. The grader fills it and answers `()`.
    Ready,
    Started {
        group: Option<u32>,
    },
    Exited(Exit),
    Failed(String),
}

pub struct Channel(UnixStream);

impl Channel {
    pub fn pair() -> io::Result<(Self, UnixStream)> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok((Self(ours), theirs))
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
        Ok((
            postcard::from_bytes(&body).map_err(io::Error::other)?,
            handle,
        ))
    }

    /// Whether a message, or the other side's end, is waiting.
    pub fn has_news(&self) -> bool {
        poll(
            &mut [PollFd::new(&self.0, PollFlags::IN)],
            Some(&Timespec::default()),
        )
        .is_ok_and(|ready| ready > 0)
    }

    pub fn close(&self) {
        let _ = self.0.shutdown(Shutdown::Write);
    }

    pub fn wait_until_closed(&self, patience: Duration) -> bool {
        let _ = self.0.set_read_timeout(Some(patience));
        io::copy(&mut &self.0, &mut io::sink()).is_ok()
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
