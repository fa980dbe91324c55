//! Reads and writes the marks file, format version 1, which holds what people decided. Grading
//! never writes to it.

pub mod entry;
mod renames;
mod toml_comments;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

const FORMAT_VERSION: u32 = 1;
const FILE_NAME: &str = "marks.toml";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    version: u32,
    #[serde(default, rename = "mark", skip_serializing_if = "Vec::is_empty")]
    pub all: Vec<Mark>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub assignment: String,
    pub student: String,
    /// The criterion's id. Without one, the mark is for the whole submission.
    pub criterion: Option<String>,
    pub points: Option<Points>,
    pub comment: Option<String>,
    /// The student's own due time, if there is an extension.
    pub due: Option<String>,
    /// The fingerprint of the work as it was when it was marked.
    pub work: Option<String>,
}

/// The assignment, the student and the criterion of a mark.
type OwnedKey = (String, String, Option<String>);

impl Mark {
    /// Returns what the mark is for. A file holds at most one mark for each key.
    pub fn key(&self) -> (&str, &str, Option<&str>) {
        (&self.assignment, &self.student, self.criterion.as_deref())
    }

    fn owned_key(&self) -> OwnedKey {
        (
            self.assignment.clone(),
            self.student.clone(),
            self.criterion.clone(),
        )
    }

    /// Returns this mark, with the fields that only the `old` one has.
    fn over(mut self, old: Self) -> Self {
        // The old fingerprint stays too: a comment does not confirm that the points still fit.
        if self.points.is_none() && old.points.is_some() {
            self.points = old.points;
            self.work = old.work;
        }
        self.comment = self.comment.or(old.comment);
        self.due = self.due.or(old.due);
        self
    }
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            all: Vec::new(),
        }
    }
}

impl Marks {
    /// Returns the default path of the marks file. It is beside the results folder and not in it,
    /// so that deleting the results loses no one's work.
    pub fn default_path(results_folder: &Path) -> PathBuf {
        if results_folder.file_name().is_some() {
            results_folder.with_file_name(FILE_NAME)
        } else {
            results_folder.join(FILE_NAME)
        }
    }

    /// Reads the file at `path`. If there is no such file, there are no marks.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&read_source(path)?, path)
    }

    fn parse(source: &str, path: &Path) -> Result<Self, Error> {
        check_format_version(source, path)?;
        let marks: Self =
            toml::from_str(source).map_err(|cause| syntax_error(&cause, source, path))?;
        let mut keys = BTreeSet::new();
        if let Some(repeated) = marks.all.iter().find(|mark| !keys.insert(mark.key())) {
            let subject = repeated.criterion.as_deref().unwrap_or("the total");
            let student = &repeated.student;
            return Err(Error::input(
                format!("{} marks {subject} of {student} twice", path.display()),
                "keep one of the two",
            ));
        }
        Ok(marks)
    }

    /// Reads the file, changes it and saves it with its `#` comments. Other updates wait.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<Self, Error> {
        let attempt = format!("save the marks in {}", path.display());
        fs::create_dir_all(files::parent(path)).or_fault(&attempt)?;
        // A link must go on leading to the marks, which other people may share.
        let path = &if path.is_symlink() {
            files::resolve(path).or_fault(&attempt)?
        } else {
            path.to_owned()
        };
        let lock_path = path.with_file_name(format!(".{}.lock", files::name(path)));
        let _lock = lock(&lock_path).or_fault(&format!(
            "lock {}, so no mark was recorded",
            lock_path.display()
        ))?;
        let old_source = read_source(path)?;
        let mut marks = Self::parse(&old_source, path)?;
        change(&mut marks);
        marks.all.sort_by(|a, b| a.key().cmp(&b.key()));
        let new_source = toml::to_string(&marks).or_fault(&attempt)?;
        let new_source = toml_comments::copy(&old_source, new_source).or_fault(&attempt)?;
        files::replace(path, new_source.as_bytes()).or_fault(&attempt)?;
        Ok(marks)
    }

    /// Adds marks. Each replaces any with the same key, but keeps the fields that only that one has.
    pub fn record(&mut self, new_marks: impl IntoIterator<Item = Mark>) {
        let mut index_by_key: BTreeMap<_, usize> =
            self.all.iter().map(Mark::owned_key).zip(0..).collect();
        for new in new_marks {
            let index = *index_by_key
                .entry(new.owned_key())
                .or_insert(self.all.len());
            match self.all.get_mut(index) {
                Some(old) => *old = new.over(std::mem::take(old)),
                None => self.all.push(new),
            }
        }
    }

    /// Removes and returns the mark that has the same key as `mark`.
    pub fn remove(&mut self, mark: &Mark) -> Option<Mark> {
        let index = self.all.iter().position(|old| old.key() == mark.key())?;
        Some(self.all.remove(index))
    }
}

fn read_source(path: &Path) -> Result<String, Error> {
    if path.exists() {
        text::read(path)
    } else {
        Ok(format!("version = {FORMAT_VERSION}"))
    }
}

/// The version is read first and by itself, since another format may have other fields.
fn check_format_version(source: &str, path: &Path) -> Result<(), Error> {
    let table: toml::Table = source
        .parse()
        .map_err(|cause| syntax_error(&cause, source, path))?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(version) if version != i64::from(FORMAT_VERSION) => Err(Error::input(
            format!(
                "{} is in marks format {version}, and this grader reads {FORMAT_VERSION}",
                path.display()
            ),
            "upgrade the grader",
        )),
        _ => Ok(()),
    }
}

fn syntax_error(cause: &toml::de::Error, source: &str, path: &Path) -> Error {
    let offset = cause.span().map_or(0, |span| span.start);
    let line = 1 + source[..offset].matches('\n').count();
    Error::input(
        format!("{}:{line}: {}", path.display(), cause.message()),
        "mend that line, or restore the file from version control",
    )
}

/// The marks file itself is replaced, and not every system can lock a folder, so the lock is a file
/// of its own.
fn lock(path: &Path) -> io::Result<File> {
    // A colleague's lock file may be one that this user can only read.
    let file = match File::create(path) {
        Err(_) if path.is_file() => File::open(path)?,
        created => created?,
    };
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
mod tests;
