//! The few system calls that have no safe wrapper. This is the only unsafe code for Linux.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::process::Pid;

use super::NOBODY;

/// With this for its namespaces, [`fork`] is an ordinary fork.
pub const NO_NEW_NAMESPACES: libc::c_int = 0;

/// Forks, giving the child the new `namespaces`. Returns the child's pid, or `None` in the child.
/// Only the supervisor may call this.
pub fn fork(namespaces: libc::c_int) -> io::Result<Option<Pid>> {
    // SAFETY: the supervisor has one thread, so the child inherits no lock that another holds.
    // With no new stack and no CLONE_VM, `clone` copies the address space just as `fork` does.
    let pid = unsafe {
        if namespaces == NO_NEW_NAMESPACES {
            libc::c_long::from(libc::fork())
        } else {
            libc::syscall(
                libc::SYS_clone,
                libc::c_long::from(namespaces | libc::SIGCHLD),
                0,
                0,
                0,
                0,
            )
        }
    };
    Ok(Pid::from_raw(check_errno(pid)? as i32))
}

/// Returns a descriptor that is readable whenever a child has ended, to wait on beside the channel.
pub fn child_signals() -> io::Result<OwnedFd> {
    // SAFETY: `set` is a local that `sigemptyset` initialises, and the new descriptor has no other
    // owner.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&raw mut set);
        libc::sigaddset(&raw mut set, libc::SIGCHLD);
        check_errno(
            libc::sigprocmask(libc::SIG_BLOCK, &raw const set, std::ptr::null_mut()).into(),
        )?;
        let fd = check_errno(
            libc::signalfd(-1, &raw const set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK).into(),
        )?;
        Ok(OwnedFd::from_raw_fd(fd as i32))
    }
}

/// Gives a program the signal mask of a fresh process, whatever [`child_signals`] blocked.
pub fn unblock_signals() {
    // SAFETY: `set` is a local that `sigemptyset` initialises.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&raw mut set);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const set, std::ptr::null_mut());
    }
}

/// Keeps from the program any descriptor that the user's shell or CI runner left open.
pub fn close_extra_descriptors_on_exec() -> io::Result<()> {
    for entry in std::fs::read_dir("/proc/self/fd")? {
        if let Ok(fd @ 3..) = entry?.file_name().to_string_lossy().parse::<libc::c_int>() {
            // SAFETY: this only sets a flag; on a descriptor that is gone it fails harmlessly.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Makes a mount and all mounts below it read-only. It needs Linux 5.12.
pub fn make_tree_read_only(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    const MOUNT_ATTR_RDONLY: u64 = 0x1;
    const MOUNT_ATTR_NOSUID: u64 = 0x2;
    // This is a `struct mount_attr` that sets two attributes and changes nothing else.
    let attributes: [u64; 4] = [MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID, 0, 0, 0];
    // SAFETY: both pointers are to live locals, and the size given is that of `attributes`.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            attributes.as_ptr(),
            size_of_val(&attributes),
        )
    };
    check_errno(result).map(drop)
}

/// Applies a seccomp filter that holds some calls up. Returns the descriptor that tells of them.
pub fn apply_filter_with_listener(filter: &[seccompiler::sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        // Both types of instruction have the kernel's layout.
        filter: filter.as_ptr().cast_mut().cast(),
    };
    // SAFETY: the kernel only reads `program` and the instructions, which outlive the call. The new
    // descriptor has no other owner.
    unsafe {
        let fd = check_errno(libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
            &raw const program,
        ))?;
        Ok(OwnedFd::from_raw_fd(fd as i32))
    }
}

/// Returns the id of a call that such a filter is holding up.
pub fn receive_held_call(listener: BorrowedFd<'_>) -> io::Result<u64> {
    // SAFETY: the structure is plain numbers, and is the one that this request fills in.
    unsafe {
        let mut call: libc::seccomp_notif = std::mem::zeroed();
        let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
        check_errno(libc::ioctl(listener.as_raw_fd(), request, &raw mut call).into())?;
        Ok(call.id)
    }
}

/// Lets a held call go on as the program made it.
pub fn resume_held_call(listener: BorrowedFd<'_>, id: u64) -> io::Result<()> {
    let mut answer = libc::seccomp_notif_resp {
        id,
        val: 0,
        error: 0,
        flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
    };
    let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
    // SAFETY: `answer` is a live local of the type that this request reads.
    let result = unsafe { libc::ioctl(listener.as_raw_fd(), request, &raw mut answer) };
    check_errno(result.into()).map(drop)
}

/// Returns whether this is root with other users to become, unlike the root of `unshare -r`.
pub fn is_real_root() -> bool {
    rustix::process::geteuid().is_root() && is_mapped(NOBODY)
}

/// Returns whether `uid` exists in the current user namespace.
pub fn is_mapped(uid: u32) -> bool {
    let Ok(map) = std::fs::read_to_string("/proc/self/uid_map") else {
        return true;
    };
    map.lines().any(|line| {
        let numbers: Vec<u64> = line
            .split_whitespace()
            .filter_map(|number| number.parse().ok())
            .collect();
        match numbers[..] {
            [first, _first_outside, count] => (first..first + count).contains(&u64::from(uid)),
            _ => false,
        }
    })
}

fn check_errno(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
