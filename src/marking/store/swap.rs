//! Replaces the contents of a results folder, wholly or not at all.
//!
//! The new contents are written to a subfolder, which is renamed once it is complete. They are then
//! moved into place one by one, and the old ones are set aside. If a move fails, the earlier moves
//! are undone. If the grader is killed, the next one makes the moves that are left.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::contents::{GENERATED_NAMES, RESULTS_FILE};
use crate::support::files;

/// The subfolder that new contents are written to.
const PARTIAL_FOLDER: &str = ".grader-partial";
/// The name that the subfolder is given once everything is in it.
const COMPLETE_FOLDER: &str = ".grader-whole";
/// How the name of a subfolder starts once nothing in it is needed.
const DISCARDED_PREFIX: &str = ".grader-discarded-";

/// If only some files are replaced, the subfolder has a list of them, and they are a level deeper.
const FILE_LIST: &str = "files.json";
const FILES_FOLDER: &str = "files";

pub enum SwapFailure {
    /// The folder is as it was.
    Unchanged(io::Error),
    /// Some of the new contents are in place, and [`finish_interrupted`] will move the rest.
    HalfDone(io::Error),
}

/// Has `write` fill a new subfolder, and moves what it wrote into `folder`.
pub fn replace_contents(
    folder: &Path,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), SwapFailure> {
    let partial = folder.join(PARTIAL_FOLDER);
    let complete = folder.join(COMPLETE_FOLDER);
    if let Err(cause) = write(&partial).and_then(|()| fs::rename(&partial, &complete)) {
        let _ = discard(&partial);
        return Err(SwapFailure::Unchanged(cause));
    }
    let Err(cause) = move_into_place(folder) else {
        // The save is whole, and the next one clears away whatever cannot be removed now.
        let _ = discard(&complete);
        return Ok(());
    };
    match move_back(folder).and_then(|()| discard(&complete)) {
        Ok(()) => Err(SwapFailure::Unchanged(cause)),
        Err(_) => Err(SwapFailure::HalfDone(cause)),
    }
}

/// Does the same for only the files at `paths`, in that order. Each must be in `folder` already.
pub fn replace_files(
    folder: &Path,
    paths: &[String],
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), SwapFailure> {
    replace_contents(folder, |partial| {
        write(&partial.join(FILES_FOLDER))?;
        fs::write(partial.join(FILE_LIST), serde_json::to_vec(paths)?)
    })
}

/// Removes contents that were only partly written, and moves complete ones into place.
pub fn finish_interrupted(folder: &Path) -> io::Result<()> {
    discard(&folder.join(PARTIAL_FOLDER))?;
    move_into_place(folder)?;
    discard(&folder.join(COMPLETE_FOLDER))
}

/// The three places that one of the generated files or folders can be in during a swap.
struct Places {
    new: PathBuf,
    current: PathBuf,
    old: PathBuf,
}

impl Places {
    fn of(folder: &Path, name: &str) -> Self {
        let complete = folder.join(COMPLETE_FOLDER);
        Self {
            new: complete.join(name),
            current: folder.join(name),
            old: complete.join(format!("old-{name}")),
        }
    }

    /// Returns the places of all that the complete subfolder replaces, in order.
    fn all(folder: &Path) -> io::Result<Vec<Self>> {
        let complete = folder.join(COMPLETE_FOLDER);
        if !complete.join(FILE_LIST).exists() {
            return Ok(GENERATED_NAMES
                .iter()
                .map(|name| Self::of(folder, name))
                .collect());
        }
        let paths: Vec<String> = serde_json::from_slice(&fs::read(complete.join(FILE_LIST))?)?;
        let places = paths.iter().enumerate().map(|(index, path)| Self {
            new: complete.join(FILES_FOLDER).join(path),
            current: folder.join(path),
            old: complete.join(format!("old-{index}")),
        });
        Ok(places.collect())
    }
}

fn move_into_place(folder: &Path) -> io::Result<()> {
    for Places { new, current, old } in Places::all(folder)? {
        // A run that was killed may have moved some already.
        if !new.exists() {
            continue;
        }
        let name_the_file = |cause: io::Error| {
            let path = current.display();
            let message = format!("{path} cannot be replaced: {cause}");
            io::Error::new(cause.kind(), message)
        };
        if new.is_dir() != current.is_dir() && current.exists() {
            let cause = "a file stands where a folder belongs, or a folder where a file does";
            return Err(name_the_file(io::Error::other(cause)));
        }
        // The JSON is the last, so its move is never undone, and a reader always finds it.
        if current.exists() && current != folder.join(RESULTS_FILE) {
            fs::rename(&current, &old).map_err(name_the_file)?;
        }
        fs::rename(&new, &current).map_err(name_the_file)?;
    }
    Ok(())
}

/// Undoes [`move_into_place`]. After each step, that function could still finish the swap.
fn move_back(folder: &Path) -> io::Result<()> {
    for Places { new, current, old } in Places::all(folder)?.into_iter().rev() {
        if !new.exists() {
            fs::rename(&current, &new)?;
        }
        if old.symlink_metadata().is_ok() {
            fs::rename(&old, &current)?;
        }
    }
    Ok(())
}

/// Takes a subfolder out of use in one step, and then removes all such subfolders as far as it can.
fn discard(subfolder: &Path) -> io::Result<()> {
    if !subfolder.exists() {
        return Ok(());
    }
    let folder = files::parent(subfolder);
    let mut names = (1..).map(|number| folder.join(format!("{DISCARDED_PREFIX}{number}")));
    let unused = names.find(|path| !path.exists()).unwrap_or_default();
    fs::rename(subfolder, unused)?;
    for path in files::entries(folder).unwrap_or_default() {
        if files::name(&path).starts_with(DISCARDED_PREFIX) {
            let _ = files::remove_tree(&path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
