//! The run's own temporary folder. A run that was killed leaves one, which the next run clears.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::support::error::{Fault, OrFault};
use crate::support::files;

const PREFIX: &str = "grader-run-";
const LOCK: &str = "lock";

pub struct Scratch {
    path: PathBuf,
    /// Held for the life of the run; the system releases it however the run ends.
    lock: Option<File>,
}

impl Scratch {
    pub fn new() -> Result<Self, Fault> {
        let temp =
            std::path::absolute(std::env::temp_dir()).or_fault("find the temporary folder")?;
        let attempt = format!("make a scratch folder in {}", temp.display());
        let path = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(12)
            .tempdir_in(&temp)
            .or_fault(&attempt)?
            .keep();
        let mut scratch = Self { path, lock: None };
        // Locked before it has its name, so that no other run can take it for a leftover.
        let unnamed = scratch.path.join("new");
        let lock = File::create(&unnamed).or_fault(&attempt)?;
        lock.lock().or_fault(&attempt)?;
        fs::rename(unnamed, scratch.path.join(LOCK)).or_fault(&attempt)?;
        scratch.lock = Some(lock);
        // Programs that run as another user pass through, but cannot list it.
        files::set_mode(&scratch.path, 0o711).or_fault(&attempt)?;
        scratch.clear_leftovers(&temp);
        Ok(scratch)
    }

    /// A new, empty folder for one program.
    pub fn folder(&self) -> Result<PathBuf, Fault> {
        let made = tempfile::Builder::new()
            .prefix("box-")
            .rand_bytes(12)
            .tempdir_in(&self.path);
        let path = made.or_fault("make a working folder")?.keep();
        files::set_mode(&path, 0o700).or_fault("make a working folder")?;
        Ok(path)
    }

    fn clear_leftovers(&self, temp: &Path) {
        for path in files::entries(temp).unwrap_or_default() {
            if files::name(&path).starts_with(PREFIX)
                && path != self.path
                && is_own_folder(&path)
                && File::open(path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
            {
                let _ = files::remove_tree(&path);
            }
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if files::remove_tree(&self.path).is_err() {
            // Windows keeps an open file's folder in place.
            self.lock = None;
            let _ = files::remove_tree(&self.path);
        }
    }
}

/// A lasting folder that every user can read and only this one can change.
#[cfg(target_os = "linux")]
pub fn public_folder() -> Result<PathBuf, Fault> {
    let path = std::env::temp_dir().join(format!(
        "grader-public-{}",
        rustix::process::geteuid().as_raw()
    ));
    let _ = fs::create_dir(&path);
    if !is_own_folder(&path) {
        return Err(Fault(format!(
            "{} is not this user's folder: remove it, or set TMPDIR",
            path.display()
        )));
    }
    files::set_mode(&path, 0o755).or_fault("share the Java host with the sandbox")?;
    Ok(path)
}

fn is_own_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&about) != rustix::process::geteuid().as_raw() {
            return false;
        }
        about.is_dir()
    })
}
