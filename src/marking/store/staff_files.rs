//! Keeps the files that people put among the generated ones, such as a marked-up PDF beside a
//! student's feedback.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::contents::{self, RESULTS_FILE};
use crate::support::files;

/// Gives `new_folder` each file in the generated subfolders of `folder` that the grader did not
/// write. It fails if the new contents have a file of the same name.
pub fn carry_over(folder: &Path, new_folder: &Path) -> io::Result<()> {
    let generated: BTreeSet<PathBuf> = saved_names(folder)
        .iter()
        .flat_map(|name| contents::submission_paths(name))
        .map(PathBuf::from)
        .collect();
    let mut pending: Vec<PathBuf> = contents::subfolders().map(PathBuf::from).collect();
    pending.retain(|subfolder| folder.join(subfolder).is_dir());
    while let Some(subfolder) = pending.pop() {
        let old_subfolder = folder.join(&subfolder);
        let entries = fs::read_dir(&old_subfolder)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(|cause| cannot_keep(&old_subfolder, &cause))?;
        if entries.is_empty() {
            fs::create_dir_all(new_folder.join(&subfolder))?;
        }
        for entry in entries {
            let path = subfolder.join(entry.file_name());
            if entry.file_type()?.is_dir() {
                pending.push(path);
            } else if !generated.contains(&path) && !contents::is_shared_file(&path) {
                link_or_copy(&entry.path(), &new_folder.join(&path))
                    .map_err(|cause| cannot_keep(&entry.path(), &cause))?;
            }
        }
    }
    Ok(())
}

pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(io::Error::other(
            "the grader did not write it, and now needs that name, so rename it",
        ));
    }
    fs::create_dir_all(files::parent(to))?;
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

fn cannot_keep(path: &Path, cause: &io::Error) -> io::Error {
    let message = format!("{} cannot be kept: {cause}", path.display());
    io::Error::new(cause.kind(), message)
}

/// Returns `assignment/student` for each submission that was last saved in `folder`.
fn saved_names(folder: &Path) -> Vec<String> {
    names_in_results_file(folder).unwrap_or_else(|| names_of_saved_sources(folder))
}

fn names_in_results_file(folder: &Path) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Saved {
        submissions: Vec<Key>,
    }
    #[derive(Deserialize)]
    struct Key {
        assignment: String,
        student: String,
    }
    let json = fs::read(folder.join(RESULTS_FILE)).ok()?;
    let Saved { submissions } = serde_json::from_slice(&json).ok()?;
    let keys = submissions.iter();
    Some(contents::file_names_of_keys(
        keys.map(|key| (key.assignment.as_str(), key.student.as_str())),
    ))
}

/// Each submission has a file of its sources, which is still there if the JSON was moved away.
fn names_of_saved_sources(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for assignment in files::entries(&folder.join("sources")).unwrap_or_default() {
        for sources in files::entries(&assignment).unwrap_or_default() {
            if let Some(student) = files::name(&sources).strip_suffix(".json") {
                names.push(format!("{}/{student}", files::name(&assignment)));
            }
        }
    }
    names
}
