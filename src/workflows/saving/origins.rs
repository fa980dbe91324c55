//! Names the folders and downloads that submissions came from. A name is the path from the results
//! folder, so it holds however the user writes the path, and after the course is moved.

use std::path::{Component, Path, PathBuf};

use crate::marking::overlay::{Drops, Origin};
use crate::support::files;

/// Describes the folder or download at `submissions`. The results folder must exist.
pub fn describe(submissions: &Path, results_folder: &Path) -> Origin {
    let (Ok(submissions), Ok(results_folder)) =
        (files::resolve(submissions), files::resolve(results_folder))
    else {
        return Origin::default();
    };
    // A download of only the latecomers often has the same file name as that of the whole class.
    let drops = if submissions.is_dir() {
        Drops::ItsOwnStudents
    } else {
        Drops::Nobody
    };
    Origin {
        path: relative_path(&results_folder, &submissions),
        drops,
    }
}

/// Both paths must be absolute, and free of links.
fn relative_path(from: &Path, to: &Path) -> String {
    let shared_count = from
        .components()
        .zip(to.components())
        .take_while(|(first, second)| first == second)
        .count();
    let up = from.components().skip(shared_count);
    let down = to.components().skip(shared_count);
    let path: PathBuf = up.map(|_| Component::ParentDir).chain(down).collect();
    if path.as_os_str().is_empty() {
        return ".".to_owned();
    }
    path.to_string_lossy().into_owned()
}
