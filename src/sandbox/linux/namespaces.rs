//! The `namespaces` level: a private machine with only the toolchain and the program's folder.

use std::ffi::CStr;
use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::channel::Instructions;
use super::{DEVICES, existing_paths, step, sys};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES};

/// The path of the program's folder inside the namespaces.
pub const FOLDER: &str = "/sandbox";

const NO_SETUID_OR_DEVICES: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Which of the two processes a call of [`enter`] has returned in.
#[derive(PartialEq, Eq)]
pub enum ReturnedIn {
    /// This is PID 1 of the new namespaces, and the new root is in place.
    Child,
    /// This is outside. The child has ended, and with it everything inside.
    Parent,
}

/// Forks into new namespaces. `program_user` is the user for the program, if not the present one.
pub fn enter(instructions: &Instructions, program_user: Option<u32>) -> Result<ReturnedIn, String> {
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC;
    // The parent writes one byte to this pipe once it has mapped the users.
    let (mut mapped_reader, mut mapped_writer) = step("make a pipe", io::pipe())?;
    if let Some(init) = step("create namespaces", sys::fork(namespaces))? {
        step("map users", map_users(init, program_user))?;
        step("map users", mapped_writer.write_all(b"!"))?;
        step(
            "wait for the namespace",
            process::waitpid(Some(init), WaitOptions::empty()),
        )?;
        return Ok(ReturnedIn::Parent);
    }
    drop(mapped_writer);
    step(
        "tie the namespace to its supervisor",
        process::set_parent_process_death_signal(Some(Signal::KILL)),
    )?;
    step("wait for the user map", mapped_reader.read_exact(&mut [0]))?;
    build_root(&instructions.root, &instructions.readable)?;
    Ok(ReturnedIn::Child)
}

/// Maps the user to itself. Root adds a second user for the program, as no task limit binds root.
fn map_users(init: Pid, program_user: Option<u32>) -> io::Result<()> {
    let write = |file: &str, content: &str| {
        fs::write(format!("/proc/{}/{file}", init.as_raw_pid()), content)
    };
    let identity_map = |own_id: u32| -> String {
        let ids = std::iter::once(own_id).chain(program_user);
        ids.map(|id| format!("{id} {id} 1\n")).collect()
    };
    if program_user.is_none() {
        write("setgroups", "deny")?;
    }
    write("uid_map", &identity_map(process::geteuid().as_raw()))?;
    write("gid_map", &identity_map(process::getegid().as_raw()))
}

/// Builds a file system on the empty folder `root`, and makes it the process's root.
fn build_root(root: &Path, readable: &[PathBuf]) -> Result<(), String> {
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    step("make mounts private", mount::mount_change("/", private))?;
    step("mount the root", mount_tmpfs(root, c"size=1m,mode=755"))?;
    mount_readable(root, readable)?;
    mount_devices(root)?;
    mount_proc_and_folder(root)?;

    step("enter the root", std::env::set_current_dir(root))?;
    step("change the root", process::pivot_root(".", "."))?;
    step(
        "detach the old root",
        mount::unmount(".", UnmountFlags::DETACH),
    )?;
    let read_only = MountFlags::BIND | MountFlags::RDONLY | NO_SETUID_OR_DEVICES;
    step("seal the root", mount::mount_remount("/", read_only, ""))
}

fn mount_readable(root: &Path, readable: &[PathBuf]) -> Result<(), String> {
    let mut paths: Vec<&Path> = existing_paths(readable).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    for path in paths {
        let target = under_root(root, path);
        let attempt = format!("mount {}", path.display());
        step(&attempt, bind(path, &target))?;
        step(&attempt, make_read_only(&target))?;
    }
    Ok(())
}

fn mount_devices(root: &Path) -> Result<(), String> {
    for device in DEVICES.iter().map(Path::new) {
        step("mount devices", bind(device, &under_root(root, device)))?;
    }
    let links = [
        ("dev/fd", "/proc/self/fd"),
        // The C library keeps semaphores and shared memory here.
        ("dev/shm", "/sandbox/tmp"),
        ("dev/stdin", "/proc/self/fd/0"),
        ("dev/stdout", "/proc/self/fd/1"),
        ("dev/stderr", "/proc/self/fd/2"),
    ];
    for (link, target) in links {
        step("link devices", symlink(target, root.join(link)))?;
    }
    Ok(())
}

fn mount_proc_and_folder(root: &Path) -> Result<(), String> {
    let proc = root.join("proc");
    let folder = under_root(root, Path::new(FOLDER));
    step("make mount points", fs::create_dir(&proc))?;
    step("make mount points", fs::create_dir(&folder))?;
    let proc_flags = NO_SETUID_OR_DEVICES | MountFlags::NOEXEC;
    step(
        "mount /proc",
        mount::mount("proc", &proc, "proc", proc_flags, None),
    )?;
    mount_folder(&folder)
}

/// The folder is roomy until the grader has filled it, and then [`limit_folder`] sizes it.
fn mount_folder(target: &Path) -> Result<(), String> {
    step(
        "mount the folder",
        mount_tmpfs(target, c"size=1g,nr_inodes=100k,mode=755"),
    )
}

/// Puts an empty file system in the folder's place. The grader can still read the old one.
pub fn replace_folder() -> Result<(), String> {
    step(
        "detach the folder",
        mount::unmount(FOLDER, UnmountFlags::DETACH),
    )?;
    mount_folder(Path::new(FOLDER))
}

/// Gives the next program the id that it would have in new namespaces. A kernel that is built
/// without this setting goes on counting, which only a program that uses its own id can tell.
pub fn restart_process_ids() {
    let _ = fs::write("/proc/sys/kernel/ns_last_pid", "1");
}

/// Leaves the program its share of bytes and of files, beyond what is in its folder already.
pub fn limit_folder() -> Result<(), String> {
    let usage = step("measure the folder", rustix::fs::statvfs(FOLDER))?;
    let bytes = (usage.f_blocks - usage.f_bfree) * usage.f_frsize + DISK_BYTES;
    let entries = usage.f_files - usage.f_ffree + DISK_ENTRIES;
    let options = format!("size={bytes},nr_inodes={entries}");
    step(
        "size the folder",
        mount::mount_remount(FOLDER, NO_SETUID_OR_DEVICES, options),
    )
}

fn mount_tmpfs(target: &Path, options: &CStr) -> rustix::io::Result<()> {
    mount::mount("tmpfs", target, "tmpfs", NO_SETUID_OR_DEVICES, options)
}

/// Returns where `path` must be put in order to keep its name once `root` is the root.
fn under_root(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// Makes a mount point at `target`, and mounts the file or folder `source` on it.
fn bind(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else {
        fs::create_dir_all(crate::support::files::parent(target))?;
        fs::File::create(target)?;
    }
    Ok(mount::mount_bind_recursive(source, target)?)
}

fn make_read_only(target: &Path) -> io::Result<()> {
    if sys::make_tree_read_only(target).is_ok() {
        return Ok(());
    }
    // Before Linux 5.12 it takes a remount, which must repeat the flags that it may not drop.
    let present = rustix::fs::statvfs(target)?.f_flag;
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    if present.contains(StatVfsMountFlags::NODEV) {
        flags |= MountFlags::NODEV;
    }
    if present.contains(StatVfsMountFlags::NOEXEC) {
        flags |= MountFlags::NOEXEC;
    }
    Ok(mount::mount_remount(target, flags, "")?)
}
