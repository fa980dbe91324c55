//! A program's folder, seen from outside. Whatever is found in it may be a trap.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::model::observation::CollectedFile;
use crate::support::error::{Fault, OrFault};
use crate::support::files;
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES};

/// Where a program finds its own code and its temporary folder, from its working folder.
pub const CODE: &str = "../code";
pub const TMP: &str = "../tmp";

pub struct Folder {
    work: Pinned,
    code: Pinned,
    tmp: Pinned,
    /// The folder on the real disk that holds the three, unless they are in a private tmpfs.
    on_disk: Option<PathBuf>,
}

/// A folder that stays the same one even if the program renames it or puts a link in its place.
struct Pinned {
    path: PathBuf,
    _handle: Option<File>,
}

impl Pinned {
    fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir(&path)?;
        // The program may run as another user. The folder above keeps everyone else out.
        files::set_mode(&path, 0o777)?;
        #[cfg(target_os = "linux")]
        {
            let handle = File::open(&path)?;
            let path = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&handle)).into();
            Ok(Self {
                path,
                _handle: Some(handle),
            })
        }
        #[cfg(not(target_os = "linux"))]
        Ok(Self {
            path,
            _handle: None,
        })
    }
}

impl Folder {
    /// Lays the folder out under `root`. `on_disk` is removed when the folder is dropped.
    pub(super) fn create(root: &Path, on_disk: Option<PathBuf>) -> io::Result<Self> {
        let pin = |name: &str| Pinned::create(root.join(name));
        Ok(Self {
            work: pin("work")?,
            code: pin("code")?,
            tmp: pin("tmp")?,
            on_disk,
        })
    }

    /// Puts a file in the working folder.
    pub fn place(&self, name: &str, content: &[u8]) -> io::Result<()> {
        create(&self.work.path.join(name), content)
    }

    /// Puts a file under [`CODE`], before the program starts.
    pub fn place_code(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let mut path = self.code.path.clone();
        for part in name.split('/') {
            if part.is_empty() || part == ".." || part.contains(['\\', ':']) {
                return Err(io::Error::other(format!(
                    "`{name}` is not a plain relative path"
                )));
            }
            if !path.exists() {
                fs::create_dir(&path)?;
                files::set_mode(&path, 0o755)?;
            }
            path.push(part);
        }
        create(&path, content)
    }

    /// Reads a file of the working folder, without following a link or blocking on a pipe.
    pub fn collect(&self, name: &str, max_bytes: u64) -> CollectedFile {
        let mut options = OpenOptions::new();
        options.read(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK)
                .bits()
                .cast_signed(),
        );
        let path = self.work.path.join(name);
        match path.symlink_metadata() {
            Err(_) => return CollectedFile::Absent,
            Ok(about) if !about.is_file() => return CollectedFile::Irregular,
            Ok(_) => {}
        }
        let mut content = Vec::new();
        match options
            .open(&path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut content))
        {
            Err(_) => CollectedFile::Irregular,
            Ok(length) if length as u64 > max_bytes => CollectedFile::TooLarge,
            Ok(_) => CollectedFile::File(content),
        }
    }

    /// Returns the names in the working folder, in order.
    pub fn names(&self) -> Vec<String> {
        files::entries(&self.work.path)
            .unwrap_or_default()
            .iter()
            .map(|path| files::name(path))
            .collect()
    }

    /// Empties the folder for another case. It fails if the program left more than plain files.
    pub fn clear(&self) -> io::Result<()> {
        for folder in [&self.work, &self.tmp] {
            for entry in fs::read_dir(&folder.path)? {
                fs::remove_file(entry?.path())?;
            }
        }
        Ok(())
    }

    /// Returns whether the program has gone past its share of a real disk. A tmpfs caps itself.
    pub(super) fn is_overfull(&self) -> bool {
        let Some(root) = &self.on_disk else {
            return false;
        };
        let (mut entries, mut bytes) = (0, 0);
        let mut pending = vec![root.clone()];
        while let Some(folder) = pending.pop() {
            let listing = match fs::read_dir(&folder) {
                Ok(listing) => listing,
                Err(gone) if gone.kind() == io::ErrorKind::NotFound => continue,
                // What cannot be measured could hide any amount.
                Err(_) => return true,
            };
            for entry in listing.flatten() {
                let Ok(about) = entry.metadata() else {
                    continue;
                };
                entries += 1;
                bytes += about.len();
                if entries > DISK_ENTRIES || bytes > DISK_BYTES {
                    return true;
                }
                if about.is_dir() {
                    pending.push(entry.path());
                }
            }
        }
        false
    }

    /// Fails if the real disk is full, since the program could not then write its answer. A program
    /// that went past its own share has only itself to blame.
    pub fn ensure_disk_had_room(&self) -> Result<(), Fault> {
        let Some(root) = &self.on_disk else {
            return Ok(());
        };
        if self.is_overfull() {
            return Ok(());
        }
        tempfile::tempfile_in(files::parent(root))
            .and_then(|mut probe| probe.write_all(&[0; 64 * 1024]))
            .or_fault("write to the temporary folder; free some space, or point TMPDIR elsewhere")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(root) = &self.on_disk {
            let _ = files::remove_tree(root);
        }
    }
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o777))?;
    file.write_all(content)
}
