//! Finding the students in a class's folder.

use std::collections::BTreeSet;
use std::path::Path;

use super::Origin;
use super::gather::{archive_stem, is_clutter};
use crate::error::Error;
use crate::files;

#[derive(Default)]
pub struct Class {
    /// In the order of their keys.
    pub students: Vec<Student>,
    /// The files that belong to nobody.
    pub unassigned: Vec<String>,
}

#[derive(Clone)]
pub struct Student {
    /// Unique in the class, and the same from one download to the next.
    pub key: String,
    pub origin: Origin,
}

impl Student {
    pub fn at(key: String, origin: Origin) -> Self {
        Self { key, origin }
    }
}

impl Class {
    /// Each folder or archive in `folder` is a student. `results` is not one, wherever it lies.
    pub fn read(folder: &Path, results: &Path) -> Result<Self, Error> {
        let mut class = Self::default();
        let mut keys = BTreeSet::new();
        let results = results.canonicalize().ok();
        for path in files::entries(folder).map_err(|cause| Error::unreadable(folder, &cause))? {
            let name = files::name(&path);
            if is_clutter(&name) && (name.starts_with(['.', '_']) || !path.is_dir())
                || path.canonicalize().ok().is_some_and(|real| Some(real) == results)
            {
                continue;
            }
            let kind = path.symlink_metadata().map_err(|cause| Error::unreadable(&path, &cause))?.file_type();
            let Some(stem) = (if kind.is_dir() {
                Some(name.as_str())
            } else {
                archive_stem(&name).filter(|_| kind.is_file())
            }) else {
                class.unassigned.push(if kind.is_symlink() {
                    format!("{name} (a link, which is not followed)")
                } else {
                    name
                });
                continue;
            };
            // An archive beside the folder that it was unpacked into keeps its ending.
            let mut choices = [stem.to_owned(), name.clone()]
                .into_iter()
                .chain((2..).map(|copy| format!("{name} ({copy})")));
            let key = choices.find(|key| keys.insert(key.clone())).unwrap_or_default();
            class.students.push(Student::at(key, Origin::Path(path)));
        }
        class.students.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(class)
    }
}
