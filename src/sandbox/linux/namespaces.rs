//! The `namespaces` level: a private machine with only the toolchain and the program's folder.

use std::ffi::CString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::channel::Order;
use super::{DEVICES, existing, step, sys};
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES};

/// The program's folder, inside.
pub const FOLDER: &str = "/sandbox";

/// Forks into new namespaces. Returns true in their PID 1, with the new root in place. Outside, it
/// returns false once that process has ended, and with it everything inside.
pub fn enter(order: &Order, user: Option<u32>) -> Result<bool, String> {
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC;
    let (mut mapped, mut tell_mapped) = step("make a pipe", io::pipe())?;
    if let Some(init) = step("create namespaces", sys::fork(namespaces))? {
        step(
            "map users",
            map_users(init, user).and_then(|()| tell_mapped.write_all(b"!")),
        )?;
        step(
            "wait for the namespace",
            process::waitpid(Some(init), WaitOptions::empty()),
        )?;
        return Ok(false);
    }
    drop(tell_mapped);
    step(
        "tie the namespace to its supervisor",
        process::set_parent_process_death_signal(Some(Signal::KILL)),
    )?;
    step("wait for the user map", mapped.read_exact(&mut [0]))?;
    build_root(order)?;
    Ok(true)
}

/// Maps the user to itself. Root adds a second user for the program, since no task limit binds root.
fn map_users(init: Pid, user: Option<u32>) -> io::Result<()> {
    let write = |file: &str, content: &str| {
        fs::write(format!("/proc/{}/{file}", init.as_raw_pid()), content)
    };
    let map = |own: u32| {
        [Some(own), user]
            .iter()
            .flatten()
            .map(|id| format!("{id} {id} 1\n"))
            .collect::<String>()
    };
    if user.is_none() {
        write("setgroups", "deny")?;
    }
    write("uid_map", &map(process::geteuid().as_raw()))?;
    write("gid_map", &map(process::getegid().as_raw()))
}

fn build_root(order: &Order) -> Result<(), String> {
    let root = &order.root;
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    step(
        "make mounts private",
        mount::mount_change(
            "/",
            MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
        ),
    )?;
    step(
        "mount the root",
        mount::mount("tmpfs", root, "tmpfs", plain, c"size=1m,mode=755"),
    )?;

    let mut readable: Vec<&Path> = existing(&order.launch.readable).collect();
    readable.sort();
    readable.dedup_by(|inner, outer| inner.starts_with(outer));
    for path in readable {
        let target = inside(path);
        step(
            &format!("mount {}", path.display()),
            bind(path, &target).and_then(|()| make_read_only(&target)),
        )?;
    }
    for device in DEVICES.iter().map(PathBuf::from) {
        step("mount devices", bind(&device, &inside(&device)))?;
    }
    for (name, target) in [
        ("fd", "fd"),
        ("stdin", "fd/0"),
        ("stdout", "fd/1"),
        ("stderr", "fd/2"),
    ] {
        step(
            "link devices",
            std::os::unix::fs::symlink(format!("/proc/self/{target}"), root.join("dev").join(name)),
        )?;
    }

    let (proc, folder) = (root.join("proc"), inside(Path::new(FOLDER)));
    step(
        "make mount points",
        fs::create_dir(&proc).and_then(|()| fs::create_dir(&folder)),
    )?;
    step(
        "mount /proc",
        mount::mount("proc", &proc, "proc", plain | MountFlags::NOEXEC, None),
    )?;
    let caps = step(
        "size the folder",
        CString::new(format!(
            "size={DISK_BYTES},nr_inodes={DISK_ENTRIES},mode=755"
        )),
    )?;
    step(
        "mount the folder",
        mount::mount("tmpfs", &folder, "tmpfs", plain, caps.as_c_str()),
    )?;

    step("enter the root", std::env::set_current_dir(root))?;
    step("change the root", process::pivot_root(".", "."))?;
    step(
        "detach the old root",
        mount::unmount(".", UnmountFlags::DETACH),
    )?;
    step(
        "seal the root",
        mount::mount_remount("/", MountFlags::BIND | MountFlags::RDONLY | plain, ""),
    )
}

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
    let had = rustix::fs::statvfs(target)?.f_flag;
    let kept = [
        (StatVfsMountFlags::NODEV, MountFlags::NODEV),
        (StatVfsMountFlags::NOEXEC, MountFlags::NOEXEC),
    ];
    let flags = kept
        .into_iter()
        .filter(|(flag, _)| had.contains(*flag))
        .map(|(_, flag)| flag)
        .collect::<MountFlags>();
    Ok(mount::mount_remount(
        target,
        flags | MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID,
        "",
    )?)
}
