//! Looks after the folders of compiled hosts, which graders that run at the same time share.
//!
//! A grader holds a shared lock on a file in its host's folder for as long as it runs, and no
//! folder with such a lock is removed or built again. A lock on the whole store keeps one grader
//! from taking up a folder while another is judging it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::COMPLETION_FILE;
use crate::support::files;

/// How the name of every host's folder starts.
pub const PREFIX: &str = "java-";
const STORE_LOCK_FILE: &str = "java.lock";
/// The file that a grader locks while it uses a host. Its time is that of the last use.
const USE_FILE: &str = "in-use";
/// A host that nobody has used for this long is removed.
const MAX_IDLE_TIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// Waits until no other grader is choosing, building or removing a host in `store`.
pub fn lock_store(store: &Path) -> io::Result<File> {
    fs::create_dir_all(store)?;
    let lock = open_for_locking(&store.join(STORE_LOCK_FILE))?;
    lock.lock()?;
    Ok(lock)
}

/// Keeps other graders from removing `folder` until the returned file is closed.
pub fn claim(folder: &Path) -> io::Result<File> {
    let file = open_for_locking(&folder.join(USE_FILE))?;
    file.try_lock_shared()?;
    let _ = file.set_modified(SystemTime::now());
    Ok(file)
}

pub fn is_claimed(folder: &Path) -> bool {
    let path = folder.join(USE_FILE);
    path.exists() && !open_for_locking(&path).is_ok_and(|file| file.try_lock().is_ok())
}

/// In a cache that several users share, the file may be another's, which can only be read.
fn open_for_locking(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
        .open(path)
        .or_else(|cause| File::open(path).map_err(|_| cause))
}

/// Removes the hosts that have long been idle. Failing to is no error, as they only take up room.
pub fn prune(store: &Path) {
    for folder in files::entries(store).unwrap_or_default() {
        if is_host_folder(&folder) && is_idle(&folder) && !is_claimed(&folder) {
            let _ = files::remove_tree(&folder);
        }
    }
}

/// The user chooses the cache's folder, so it may hold a `java-notes` of their own.
fn is_host_folder(path: &Path) -> bool {
    let name = files::name(path);
    let is_hash = |rest: &str| rest.len() == 16 && rest.chars().all(|c| c.is_ascii_hexdigit());
    name.strip_prefix(PREFIX).is_some_and(is_hash)
        && path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn is_idle(folder: &Path) -> bool {
    let claimed = fs::metadata(folder.join(USE_FILE)).and_then(|file| file.modified());
    // An earlier release claims nothing, but it reads the completion file whenever it starts.
    let read = || fs::metadata(folder.join(COMPLETION_FILE))?.accessed();
    let made = || fs::metadata(folder)?.modified();
    let last_use = claimed.or_else(|_| read()).or_else(|_| made());
    last_use.is_ok_and(|time| time.elapsed().is_ok_and(|idle| idle > MAX_IDLE_TIME))
}

/// Returns a text that changes if the file is replaced or damaged. The time counts as well as the
/// content, because a JVM ignores an archive once the jar has another time.
pub fn stamp(path: &Path) -> String {
    format!("{} {:?}", files::size_and_time(path), checksum(path).ok())
}

/// Every run that starts a JVM reads some 40 MB here, so this is a fast checksum and not a hash.
fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = File::open(path)?;
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; 256 * 1024];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize()),
            length => hasher.update(&buffer[..length]),
        }
    }
}
