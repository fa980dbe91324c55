//! The run's own temporary folder. A run that was killed leaves one, which the next run clears.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::support::error::{Fault, OrFault};
use crate::support::files;

const FOLDER_PREFIX: &str = "grader-run-";
const LOCK_FILE: &str = "lock";

pub struct Scratch {
    path: PathBuf,
    /// The lock is held for the life of the run. The system releases it however the run ends.
    lock: Option<File>,
}

impl Scratch {
    pub fn new() -> Result<Self, Fault> {
        Self::new_in(&std::env::temp_dir())
    }

    pub fn new_in(temp: &Path) -> Result<Self, Fault> {
        // Windows may give this folder by its short name, and programs would then see two paths to it.
        let temp = if cfg!(windows) {
            files::resolve(temp)
        } else {
            std::path::absolute(temp)
        };
        let temp = temp.or_fault("find the temporary folder")?;
        let attempt = format!("make a scratch folder in {}", temp.display());
        let path = tempfile::Builder::new()
            .prefix(FOLDER_PREFIX)
            .rand_bytes(12)
            .tempdir_in(&temp)
            .or_fault(&attempt)?
            .keep();
        let mut scratch = Self { path, lock: None };
        // The file is locked before it has its name, so that no other run can take the folder for
        // a leftover.
        let unnamed = scratch.path.join("new");
        let lock = File::create(&unnamed).or_fault(&attempt)?;
        lock.lock().or_fault(&attempt)?;
        fs::rename(unnamed, scratch.path.join(LOCK_FILE)).or_fault(&attempt)?;
        scratch.lock = Some(lock);
        // Programs that run as another user pass through, but cannot list it.
        files::set_mode(&scratch.path, 0o711).or_fault(&attempt)?;
        scratch.clear_leftovers(&temp);
        Ok(scratch)
    }

    /// Makes a new, empty folder for one program.
    pub fn folder(&self) -> Result<PathBuf, Fault> {
        let attempt = "make a working folder";
        let path = tempfile::Builder::new()
            .prefix("box-")
            .rand_bytes(12)
            .tempdir_in(&self.path)
            .or_fault(attempt)?
            .keep();
        files::set_mode(&path, 0o700).or_fault(attempt)?;
        Ok(path)
    }

    /// Removes this user's scratch folders whose locks no run holds.
    fn clear_leftovers(&self, temp: &Path) {
        for path in files::entries(temp).unwrap_or_default() {
            if files::name(&path).starts_with(FOLDER_PREFIX)
                && path != self.path
                && is_own_folder(&path)
                && File::open(path.join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock().is_ok())
            {
                let _ = files::remove_tree(&path);
            }
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Windows keeps an open file's folder in place.
        if cfg!(windows) {
            self.lock = None;
        }
        let _ = files::remove_tree(&self.path);
    }
}

/// Returns a lasting folder that every user can read and only this one can change.
#[cfg(target_os = "linux")]
pub fn public_folder() -> Result<PathBuf, Fault> {
    let user = rustix::process::geteuid().as_raw();
    let path = std::env::temp_dir().join(format!("grader-public-{user}"));
    let _ = fs::create_dir(&path);
    if !is_own_folder(&path) {
        return Err(Fault(format!(
            "{} is not this user's folder: remove it, or set TMPDIR",
            path.display()
        )));
    }
    files::set_mode(&path, 0o755).or_fault("share a folder with the sandbox")?;
    Ok(path)
}

/// Returns whether `path` is a folder of this user's, and not a link to one.
fn is_own_folder(path: &Path) -> bool {
    let Ok(metadata) = path.symlink_metadata() else {
        return false;
    };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&metadata) != rustix::process::geteuid().as_raw() {
        return false;
    }
    metadata.is_dir()
}
