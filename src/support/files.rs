//! File operations, which must withstand crashes and whatever programs leave behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::support::error::{Fault, OrFault};

/// Replaces `path` in one step: a reader sees the old content or the new, even after a crash.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = parent(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".partial-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Returns the folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Returns the last part of `path`, or an empty string if it has none.
pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Lists a folder's entries in the order of their names.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Sets Unix permissions. On Windows, all that counts is whether the owner may write.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    {
        let mut permissions = fs::metadata(path)?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }
}

/// Removes a folder however deep or unreadable its contents are. No program may be using it.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    // On Windows, a removed file stays listed while it is open, so the loop below might never end.
    if cfg!(windows) {
        return fs::remove_dir_all(root);
    }
    set_mode(root, 0o700)?;
    // Nested folders are moved to the top, so that no path and no recursion grows with depth.
    let mut last_number = 0;
    loop {
        let top_level = entries(root)?;
        if top_level.is_empty() {
            return fs::remove_dir(root);
        }
        for path in top_level {
            if !path.symlink_metadata()?.is_dir() {
                fs::remove_file(&path)?;
                continue;
            }
            set_mode(&path, 0o700)?;
            for inner in entries(&path)? {
                if inner.symlink_metadata()?.is_dir() {
                    set_mode(&inner, 0o700)?;
                    fs::rename(&inner, next_unused_path(root, &mut last_number))?;
                } else {
                    fs::remove_file(&inner)?;
                }
            }
            fs::remove_dir(&path)?;
        }
    }
}

/// Counts on from `last_number` until the number is a name that nothing in `folder` has.
fn next_unused_path(folder: &Path, last_number: &mut u64) -> PathBuf {
    loop {
        *last_number += 1;
        let path = folder.join(last_number.to_string());
        if path.symlink_metadata().is_err() {
            return path;
        }
    }
}

/// Returns the real, absolute path, without the `\\?\` that Windows adds and some tools reject.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(unprefixed) if !unprefixed.starts_with("UNC") => Ok(unprefixed.into()),
        _ => Ok(real),
    }
}

/// Returns a file's size and time, which change when it is replaced.
pub fn size_and_time(path: &Path) -> String {
    fs::metadata(path)
        .map(|metadata| format!("{} {:?}", metadata.len(), metadata.modified().ok()))
        .unwrap_or_default()
}

/// Packs named contents into a zip file. The date is fixed, so the same entries give the same file.
pub fn zip_of(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>, Fault> {
    let attempt = "make a zip file";
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name, options).or_fault(attempt)?;
        zip.write_all(&content).or_fault(attempt)?;
    }
    Ok(zip.finish().or_fault(attempt)?.into_inner())
}

/// Does what [`replace`] does, with a fault that names the file.
pub fn write(path: &Path, content: &[u8]) -> Result<(), Fault> {
    replace(path, content).or_fault(&format!("write {}", path.display()))
}

/// Returns whether both paths exist, and lead to the same file or folder.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((resolve(first), resolve(second)), (Ok(first), Ok(second)) if first == second)
}

/// Returns whether a file of this name is hidden, or is one that a file manager leaves in folders.
pub fn is_system_file(name: &str) -> bool {
    name.starts_with('.') || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}

/// Fails if the disk of this temporary folder is full.
pub fn ensure_room_in(folder: &Path) -> Result<(), Fault> {
    tempfile::tempfile_in(folder)
        .and_then(|mut probe| probe.write_all(&[0; 64 * 1024]))
        .or_fault("write to the temporary folder; free some space, or point TMPDIR elsewhere")
}
