//! A program's folder, seen from outside. Whatever is found in it may be a trap.

use std::cell::Cell;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::model::observation::CollectedFile;
use crate::support::error::Fault;
use crate::support::files;
use crate::support::limits::{DISK_BYTES, DISK_ENTRIES};
use crate::support::paths;

/// Where a program finds its own code and its temporary folder, from its working folder.
pub const CODE: &str = "../code";
pub const TMP: &str = "../tmp";

pub struct Folder {
    /// The folder that holds the other three.
    root: Pinned,
    work: Pinned,
    code: Pinned,
    tmp: Pinned,
    /// The root's path on the real disk, unless it is in a private tmpfs.
    on_disk: Option<PathBuf>,
    /// What the grader has put here, which does not count against the program.
    placed: Cell<DiskUse>,
}

#[derive(Clone, Copy, Default)]
struct DiskUse {
    entries: u64,
    bytes: u64,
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
        Self::open(path)
    }

    fn open(path: PathBuf) -> io::Result<Self> {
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
            root: Pinned::open(root.to_owned())?,
            work: pin("work")?,
            code: pin("code")?,
            tmp: pin("tmp")?,
            on_disk,
            placed: Cell::default(),
        })
    }

    /// Puts a file in the working folder, or a folder if `path` ends in `/`. A path that starts with
    /// `../` leads to the folder above. The program must not be running any student's code.
    pub fn place(&self, path: &str, content: &[u8]) -> io::Result<()> {
        match path.strip_prefix("../") {
            Some(rest) => self.place_below(&self.root, rest, content),
            None => self.place_below(&self.work, path, content),
        }
    }

    /// Puts a file under [`CODE`], before the program starts.
    pub fn place_code(&self, path: &str, content: &[u8]) -> io::Result<()> {
        self.place_below(&self.code, path, content)
    }

    fn place_below(&self, base: &Pinned, relative: &str, content: &[u8]) -> io::Result<()> {
        let mut parts = relative.split_terminator('/');
        if !parts.all(is_plain_name) {
            let problem = format!("`{relative}` is not a plain relative path");
            return Err(io::Error::new(io::ErrorKind::InvalidFilename, problem));
        }
        let mut path = base.path.clone();
        for name in paths::folder_part(relative).split_terminator('/') {
            path.push(name);
            if !path.symlink_metadata().is_ok_and(|about| about.is_dir()) {
                fs::create_dir(&path)?;
                files::set_mode(&path, 0o777)?;
                self.count_placed(path.metadata()?.len());
            }
        }
        if !relative.ends_with('/') {
            create(&path.join(paths::last_part(relative)), content)?;
            self.count_placed(content.len() as u64);
        }
        Ok(())
    }

    fn count_placed(&self, bytes: u64) {
        self.placed.update(|placed| DiskUse {
            entries: placed.entries + 1,
            bytes: placed.bytes + bytes,
        });
    }

    /// Returns the folder that a path from the working folder leads into, and the rest of the path.
    fn base_of<'a>(&self, relative: &'a str) -> (&Pinned, &'a str) {
        let below = |folder: &str| relative.strip_prefix(folder)?.strip_prefix('/');
        match (below(CODE), below(TMP)) {
            (Some(rest), _) => (&self.code, rest),
            (_, Some(rest)) => (&self.tmp, rest),
            _ => (&self.work, relative),
        }
    }

    /// Does what [`Self::collect`] does, but finds no file whose name differs in its capital letters.
    /// Windows and macOS would take that for the same name, and Linux would not.
    pub fn collect_by_exact_name(&self, relative: &str, max_bytes: u64) -> CollectedFile {
        let collected = self.collect(relative, max_bytes);
        if !matches!(collected, CollectedFile::File(_)) {
            return collected;
        }
        let (base, rest) = self.base_of(relative);
        let mut path = base.path.clone();
        for name in rest.split('/') {
            let listing = files::entries(&path);
            path.push(name);
            if listing.is_ok_and(|entries| !entries.contains(&path)) {
                return CollectedFile::Absent;
            }
        }
        collected
    }

    /// Reads a file of the working folder, or one under [`CODE`] or [`TMP`]. It follows no link, and
    /// does not block on a pipe. The program must have ended.
    pub fn collect(&self, relative: &str, max_bytes: u64) -> CollectedFile {
        let (base, relative) = self.base_of(relative);
        let is_link = |folder: &str| base.path.join(folder.trim_end_matches('/')).is_symlink();
        if paths::folders_above(relative).any(|folder| !folder.is_empty() && is_link(folder)) {
            return CollectedFile::Irregular;
        }
        let mut options = OpenOptions::new();
        options.read(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK)
                .bits()
                .cast_signed(),
        );
        let path = base.path.join(relative);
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

    /// Returns the paths of the files in the working folder and in its folders, but not of links.
    pub fn all_paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        let mut pending = vec![String::new()];
        while let Some(folder) = pending.pop() {
            for entry in files::entries(&self.work.path.join(&folder)).unwrap_or_default() {
                let path = format!("{folder}{}", files::name(&entry));
                match entry.symlink_metadata() {
                    Ok(about) if about.is_dir() => pending.push(format!("{path}/")),
                    Ok(about) if about.is_file() => paths.push(path),
                    _ => {}
                }
            }
        }
        paths
    }

    /// Empties the folder for another case. It fails if something is left that cannot be removed.
    pub fn clear(&self) -> io::Result<()> {
        if fs::read_dir(&self.root.path)?.count() != [&self.work, &self.code, &self.tmp].len() {
            return Err(io::Error::other("there is a file above the working folder"));
        }
        for folder in [&self.work, &self.tmp] {
            for entry in fs::read_dir(&folder.path)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?;
                } else {
                    fs::remove_file(entry.path())?;
                }
            }
        }
        self.placed.take();
        Ok(())
    }

    /// Returns whether the program has gone past its share of a real disk. A tmpfs caps itself.
    pub(super) fn is_overfull(&self) -> bool {
        let Some(root) = &self.on_disk else {
            return false;
        };
        let placed = self.placed.get();
        let (mut entries, mut bytes) = (0, 0);
        let mut pending = vec![root.clone()];
        while let Some(folder) = pending.pop() {
            let listing = match fs::read_dir(&folder) {
                Ok(listing) => listing,
                Err(gone) if gone.kind() == io::ErrorKind::NotFound => continue,
                // Windows refuses to list a folder while it is being removed.
                Err(_) if cfg!(windows) => continue,
                // What cannot be measured could hide any amount.
                Err(_) => return true,
            };
            for entry in listing.flatten() {
                let Ok(about) = entry.metadata() else {
                    continue;
                };
                entries += 1;
                bytes += about.len();
                if entries > DISK_ENTRIES + placed.entries || bytes > DISK_BYTES + placed.bytes {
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
        files::ensure_room_in(files::parent(root))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(root) = &self.on_disk {
            let _ = files::remove_tree(root);
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    let is_special_here = cfg!(windows) && name.contains(['\\', ':']);
    !matches!(name, "" | "." | "..") && !name.contains('\0') && !is_special_here
}

fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o777))?;
    file.write_all(content)
}
