//! The marks file, format version 1: what a person decided. No run ever writes to it.

pub mod entry;

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::points::Points;
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

const VERSION: u32 = 1;
const NAME: &str = "marks.toml";

#[derive(Serialize, Deserialize)]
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
    /// Without one, the mark is for the whole submission.
    pub criterion: Option<String>,
    pub points: Option<Points>,
    pub comment: Option<String>,
    /// An extension: the student's own due time.
    pub due: Option<String>,
    /// A fingerprint of the work as it was when it was marked.
    pub work: Option<String>,
}

impl Mark {
    pub fn key(&self) -> (&str, &str, Option<&str>) {
        (&self.assignment, &self.student, self.criterion.as_deref())
    }
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            version: VERSION,
            all: Vec::new(),
        }
    }
}

impl Marks {
    /// Beside the results folder and not in it, so that deleting results loses no one's work.
    pub fn beside(results: &Path) -> PathBuf {
        if results.file_name().is_some() {
            results.with_file_name(NAME)
        } else {
            results.join(NAME)
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = text::read(path)?;
        let damaged = |cause: toml::de::Error| {
            let line = 1 + source[..cause.span().map_or(0, |span| span.start)]
                .matches('\n')
                .count();
            Error::input(
                format!("{}:{line}: {}", path.display(), cause.message()),
                "mend that line, or restore the file from version control",
            )
        };
        let table: toml::Table = source.parse().map_err(damaged)?;
        if let Some(other) = table
            .get("version")
            .and_then(toml::Value::as_integer)
            .filter(|version| *version != i64::from(VERSION))
        {
            return Err(Error::input(
                format!(
                    "{} is in marks format {other}, and this grader reads {VERSION}",
                    path.display()
                ),
                "upgrade the grader",
            ));
        }
        let marks: Self = toml::from_str(&source).map_err(damaged)?;
        let mut keys = std::collections::BTreeSet::new();
        if let Some(twice) = marks.all.iter().find(|mark| !keys.insert(mark.key())) {
            let what = twice.criterion.as_deref().unwrap_or("the total");
            return Err(Error::input(
                format!("{} marks {what} of {} twice", path.display(), twice.student),
                "keep one of the two",
            ));
        }
        Ok(marks)
    }

    /// Changes the file, while anyone else who would waits.
    pub fn update(path: &Path, change: impl FnOnce(&mut Self)) -> Result<Self, Error> {
        let attempt = format!("save the marks in {}", path.display());
        std::fs::create_dir_all(files::parent(path)).or_fault(&attempt)?;
        // The file itself is replaced, so it is its folder that is locked, where a system allows that.
        let _lock =
            File::open(files::parent(path)).and_then(|folder| folder.lock().map(|()| folder));
        let mut marks = Self::read(path)?;
        change(&mut marks);
        marks.all.sort_by(|a, b| a.key().cmp(&b.key()));
        files::replace(path, toml::to_string(&marks).or_fault(&attempt)?.as_bytes())
            .or_fault(&attempt)?;
        Ok(marks)
    }

    /// Keeps whatever an earlier mark for the same thing has and `new` lacks.
    pub fn record(&mut self, mut new: Mark) {
        if let Some(old) = self.remove(&new) {
            // A comment does not confirm that the points still fit.
            if new.points.is_none() && old.points.is_some() {
                (new.points, new.work) = (old.points, old.work);
            }
            (new.comment, new.due) = (new.comment.or(old.comment), new.due.or(old.due));
        }
        self.all.push(new);
    }

    pub fn remove(&mut self, like: &Mark) -> Option<Mark> {
        self.all
            .iter()
            .position(|mark| mark.key() == like.key())
            .map(|index| self.all.remove(index))
    }
}
