//! Reads and writes the marks file, so that several programs can change it at once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::records::{
    Decision, Mark, PairDecision, Record, RecordKey, SavedDeduction, SavedLineComment,
};
use super::toml_comments::TomlComments;
use super::{Change, Marks};
use crate::support::error::{Error, OrFault};
use crate::support::{files, text};

const FIRST_VERSION: u32 = 1;
const LATEST_VERSION: u32 = 2;

/// A marks file as it was last read or written.
pub struct MarksFile {
    path: PathBuf,
    /// It is parsed again only if it no longer has this text.
    source: String,
    contents: Contents,
    tables: WrittenTables,
}

/// The text of each record that has been written, which spares a large class's next save that work.
pub(super) type WrittenTables = BTreeMap<RecordKey, (Record, String)>;

#[derive(Default)]
pub(super) struct Contents {
    pub marks: Marks,
    pub comments: TomlComments,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    version: u32,
    #[serde(default)]
    deduction: Vec<SavedDeduction>,
    #[serde(default)]
    mark: Vec<Mark>,
    #[serde(default)]
    line_comment: Vec<SavedLineComment>,
    #[serde(default)]
    decision: Vec<Decision>,
    #[serde(default)]
    pair: Vec<PairDecision>,
}

impl MarksFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let source = read_source(path)?;
        Ok(Self {
            path: path.to_owned(),
            contents: Contents::parse(&source, path)?,
            tables: WrittenTables::new(),
            source,
        })
    }

    pub fn marks(&self) -> &Marks {
        &self.contents.marks
    }

    pub fn into_marks(self) -> Marks {
        self.contents.marks
    }

    /// Reads the file again, and returns whether someone else has changed it.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let source = read_source(&self.path)?;
        if source == self.source {
            return Ok(false);
        }
        self.contents = Contents::parse(&source, &self.path)?;
        self.source = source;
        Ok(true)
    }

    /// Changes the latest marks, and saves them with the file's `#` comments. Other updates wait.
    /// When it returns, the change is on the disk, or else nothing has changed.
    pub fn update<E: From<Error>>(
        &mut self,
        change: impl FnOnce(&mut Marks) -> Result<(), E>,
    ) -> Result<Vec<Change>, E> {
        let locked = LockedFile::wait_for(&self.path)?;
        self.refresh()?;
        let mut marks = self.marks().clone();
        change(&mut marks)?;
        self.source = locked.write(&marks, &self.contents.comments, &mut self.tables)?;
        let changes = marks.changes_since(self.marks());
        self.contents.marks = marks;
        Ok(changes)
    }
}

impl Contents {
    pub fn parse(source: &str, path: &Path) -> Result<Self, Error> {
        let tables: Tables =
            toml::from_str(source).map_err(|cause| explain(&cause, source, path))?;
        require_known_version(tables.version, path)?;
        let lists: [(&str, Vec<Record>); 5] = [
            (
                "deduction",
                tables
                    .deduction
                    .into_iter()
                    .map(Record::Deduction)
                    .collect(),
            ),
            ("mark", tables.mark.into_iter().map(Record::Mark).collect()),
            (
                "line_comment",
                tables
                    .line_comment
                    .into_iter()
                    .map(Record::LineComment)
                    .collect(),
            ),
            (
                "decision",
                tables.decision.into_iter().map(Record::Decision).collect(),
            ),
            ("pair", tables.pair.into_iter().map(Record::Pair).collect()),
        ];
        let comments =
            TomlComments::find(source, &lists).or_fault(&format!("read {}", path.display()))?;
        let mut marks = Marks::default();
        for record in lists.into_iter().flat_map(|(_, records)| records) {
            if let Some(repeated) = marks.insert(record) {
                return Err(Error::input(
                    format!(
                        "{} marks {} twice",
                        path.display(),
                        repeated.key().describe()
                    ),
                    "keep one of the two",
                ));
            }
        }
        Ok(Self { marks, comments })
    }
}

/// The right to write a marks file, which lasts until this is dropped.
pub(super) struct LockedFile {
    path: PathBuf,
    _lock: File,
}

impl LockedFile {
    pub fn wait_for(path: &Path) -> Result<Self, Error> {
        let attempt = format!("save the marks in {}", path.display());
        fs::create_dir_all(files::parent(path)).or_fault(&attempt)?;
        // A link must go on leading to the marks, which other people may share.
        let path = if path.is_symlink() {
            files::resolve(path).or_fault(&attempt)?
        } else {
            path.to_owned()
        };
        let lock_path = path.with_file_name(format!(".{}.lock", files::name(&path)));
        let lock = lock(&lock_path).or_fault(&format!(
            "lock {}, so no mark was recorded",
            lock_path.display()
        ))?;
        Ok(Self { path, _lock: lock })
    }

    /// Writes the file in the oldest version that can hold the marks, and returns its text.
    pub fn write(
        &self,
        marks: &Marks,
        comments: &TomlComments,
        tables: &mut WrittenTables,
    ) -> Result<String, Error> {
        let attempt = format!("save the marks in {}", self.path.display());
        let version = if marks.records().all(Record::fits_version_1) {
            FIRST_VERSION
        } else {
            LATEST_VERSION
        };
        let mut parts = vec![(None, format!("version = {version}\n"))];
        for (key, record) in &marks.records {
            let table = match tables.get(key) {
                Some((written, table)) if written == record => table.clone(),
                _ => {
                    let table = table_of(record).or_fault(&attempt)?;
                    tables.insert(key.clone(), (record.clone(), table.clone()));
                    table
                }
            };
            parts.push((Some(key), table));
        }
        let source = comments.join(parts).or_fault(&attempt)?;
        files::replace(&self.path, source.as_bytes()).or_fault(&attempt)?;
        // The new name is on the disk only once the folder is. Not every file system can be asked.
        let _ = File::open(files::parent(&self.path)).and_then(|folder| folder.sync_all());
        Ok(source)
    }
}

fn table_of(record: &Record) -> Result<String, toml::ser::Error> {
    let (name, fields) = match record {
        Record::Deduction(deduction) => ("deduction", toml::to_string(deduction)?),
        Record::Mark(mark) => ("mark", toml::to_string(mark)?),
        Record::LineComment(comment) => ("line_comment", toml::to_string(comment)?),
        Record::Decision(decision) => ("decision", toml::to_string(decision)?),
        Record::Pair(pair) => ("pair", toml::to_string(pair)?),
    };
    Ok(format!("\n[[{name}]]\n{fields}"))
}

fn read_source(path: &Path) -> Result<String, Error> {
    if path.exists() {
        text::read(path)
    } else {
        Ok(format!("version = {FIRST_VERSION}"))
    }
}

fn require_known_version(version: u32, path: &Path) -> Result<(), Error> {
    if (FIRST_VERSION..=LATEST_VERSION).contains(&version) {
        return Ok(());
    }
    Err(Error::input(
        format!(
            "{} is in marks format {version}, and this grader reads up to {LATEST_VERSION}",
            path.display()
        ),
        "upgrade the grader",
    ))
}

/// A later format may have other fields, so its version is blamed before any field is.
fn explain(cause: &toml::de::Error, source: &str, path: &Path) -> Error {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    if let Ok(Versioned { version }) = toml::from_str(source)
        && let Err(error) = require_known_version(version, path)
    {
        return error;
    }
    if source.lines().any(|line| line.starts_with("<<<<<<< ")) {
        return Error::input(
            format!("{} has a conflict from git", path.display()),
            "run `grader mark --merge`, which keeps the marks of both sides",
        );
    }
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
