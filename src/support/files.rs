//! File names, and file operations that must hold up against crashes and against what programs leave behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// A folder's entries in the order of their names.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Sets Unix permissions. Other systems have none to set.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    {
        let _ = (path, mode);
        Ok(())
    }
}

/// Removes a folder however deep or unreadable its contents are. No program may be using it.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    set_mode(root, 0o700)?;
    // Nested folders are hoisted to the top, so that no path and no recursion grows with depth.
    let mut hoisted = 0_u64;
    loop {
        let top = entries(root)?;
        if top.is_empty() {
            return fs::remove_dir(root);
        }
        for path in top {
            if !open_up_or_remove(&path)? {
                continue;
            }
            for inner in entries(&path)? {
                if open_up_or_remove(&inner)? {
                    let free = loop {
                        hoisted += 1;
                        let name = root.join(hoisted.to_string());
                        if name.symlink_metadata().is_err() {
                            break name;
                        }
                    };
                    fs::rename(&inner, free)?;
                }
            }
            fs::remove_dir(&path)?;
        }
    }
}

/// Makes a folder accessible and says that it is one; removes anything else.
fn open_up_or_remove(path: &Path) -> io::Result<bool> {
    let is_folder = path.symlink_metadata()?.is_dir();
    if is_folder {
        set_mode(path, 0o700)?
    } else {
        fs::remove_file(path)?
    }
    Ok(is_folder)
}

/// The real, absolute path, without the `\\?\` that Windows adds and that Java cannot read.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(
        match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
            Some(plain) if !plain.starts_with("UNC") => plain.into(),
            _ => real,
        },
    )
}

/// Each program of this name on PATH.
pub fn on_path(program: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let folders: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .into_iter()
        .map(move |folder| folder.join(&name))
        .filter(|path| path.is_file())
}

/// A file's size and time, which change when it is replaced.
pub fn stamp(path: &Path) -> String {
    fs::metadata(path)
        .map(|about| format!("{} {:?}", about.len(), about.modified().ok()))
        .unwrap_or_default()
}

/// A file's name without its endings, and without a suffix that an LMS or a browser added.
pub fn plain_stem(name: &str) -> &str {
    without_suffix(name.split('.').next().unwrap_or_default()).0
}

/// `("Name", 2)` for `Name-2` or `Name (2)`.
pub fn without_suffix(stem: &str) -> (&str, u32) {
    let (mut stem, mut copies) = (stem.trim(), 0_u32);
    loop {
        let bracketed = stem
            .strip_suffix([')', ']'])
            .and_then(|rest| rest.rsplit_once(['(', '[']));
        let numbered = [bracketed, stem.rsplit_once(['-', ' '])]
            .into_iter()
            .flatten()
            .find_map(|(rest, number)| Some((rest, number.parse::<u32>().ok()?)));
        // Canvas falls back on a UUID after many attempts.
        let uuid = stem
            .split_at_checked(stem.len().saturating_sub(37))
            .filter(|(_, end)| {
                end.len() == 37
                    && end.starts_with('-')
                    && end.matches('-').count() == 5
                    && end.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
            });
        match uuid
            .map(|(rest, _)| (rest, 1000))
            .or(numbered)
            .filter(|(rest, _)| !rest.trim().is_empty())
        {
            Some((rest, number)) => {
                (stem, copies) = (rest.trim_end(), copies.saturating_add(number))
            }
            None => return (stem, copies),
        }
    }
}

/// With a fixed date, so that the same entries give the same file.
pub fn zip_of(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>, Fault> {
    let attempt = "make a zip file";
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default()),
        )
        .or_fault(attempt)?;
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
