//! Collects a submission's source files from folders and archives, within stated limits.
//! Archives are read in memory, so no entry's name can lead anywhere.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::support::files;
use crate::support::limits::MEGABYTE;

const MOST_FILE_BYTES: u64 = MEGABYTE;
const MOST_SOURCE_BYTES: u64 = 8 * MEGABYTE;
const MOST_SOURCES: usize = 500;
const MOST_ENTRIES: usize = 10_000;
const MOST_DEPTH: usize = 24;
const MOST_ARCHIVE_DEPTH: usize = 3;
const MOST_ARCHIVE_BYTES: u64 = 64 * MEGABYTE;
/// What a tar stream may unpack to, since even skipping an entry means inflating it.
const MOST_UNPACKED_BYTES: u64 = 256 * MEGABYTE;

/// Folders that tools make. Those whose names start with a dot are passed over too.
const TOOL_FOLDERS: &[&str] = &[
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "target",
    "venv",
];

/// Where a submission is.
#[derive(Clone)]
pub enum Origin {
    /// A folder, an archive or a single file.
    Path(PathBuf),
    /// Files or folders from a download, under the names that the student gave them.
    Parts(Vec<(String, Part)>),
}

#[derive(Clone)]
pub enum Part {
    Path(PathBuf),
    /// An entry of the class's zip file, by its index.
    Zipped(Arc<Mutex<zip::ZipArchive<File>>>, usize),
}

impl Part {
    /// At most the first `most_bytes`.
    pub fn bytes(&self, most_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self {
            Self::Path(path) => File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?,
            Self::Zipped(zip, index) => zip
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .by_index(*index)?
                .take(most_bytes)
                .read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }
}

/// Why a submission cannot be read, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal(pub String);

#[derive(Default)]
pub struct Gathered {
    /// By path, with `/` between folders.
    pub sources: BTreeMap<String, Vec<u8>>,
    /// The paths of the other files, which are not read.
    pub others: Vec<String>,
    pub links: Vec<String>,
    pub archives: Vec<String>,
}

impl Origin {
    pub fn folder(&self) -> Option<&Path> {
        let Self::Path(path) = self else { return None };
        path.is_dir().then_some(path)
    }

    /// `is_source` says, by its name, whether a file is wanted.
    pub fn gather(&self, is_source: &dyn Fn(&str) -> bool) -> Result<Gathered, Refusal> {
        let mut gatherer = Gatherer {
            found: Gathered::default(),
            is_source,
            entries: 0,
            source_bytes: 0,
            archive_bytes: 0,
        };
        match self {
            Self::Path(path) if path.is_dir() => gatherer.folder(path, "")?,
            Self::Path(path) => gatherer.file(path, &files::name(path))?,
            Self::Parts(parts) => parts
                .iter()
                .try_for_each(|(name, part)| gatherer.part(name, part))?,
        }
        gatherer.found.others.sort();
        Ok(gatherer.found)
    }
}

/// The name of an archive without its ending, or `None` for any other file.
pub fn archive_stem(name: &str) -> Option<&str> {
    [".zip", ".tar.gz", ".tgz", ".tar"]
        .iter()
        .find_map(|ending| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            end.eq_ignore_ascii_case(ending).then_some(stem)
        })
}

pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(".pack")
        || TOOL_FOLDERS.contains(&name)
        || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}

struct Gatherer<'a> {
    found: Gathered,
    is_source: &'a dyn Fn(&str) -> bool,
    entries: usize,
    source_bytes: u64,
    archive_bytes: u64,
}

impl Gatherer<'_> {
    fn part(&mut self, name: &str, part: &Part) -> Result<(), Refusal> {
        match part {
            Part::Path(path) if path.is_dir() => self.folder(path, ""),
            Part::Path(path) => self.count_entry(name).and_then(|()| self.file(path, name)),
            Part::Zipped(zip, index) => {
                match zip
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .by_index(*index)
                {
                    Ok(mut entry) => self.member("", name, entry.is_symlink(), &mut entry, 0),
                    Err(cause) => {
                        self.member("", name, false, &mut Unreadable(cause.to_string()), 0)
                    }
                }
            }
        }
    }

    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Refusal> {
        let shown = if prefix.is_empty() {
            "the folder"
        } else {
            prefix
        };
        let listing = fs::read_dir(folder).map_err(|cause| unreadable(shown, &cause))?;
        let mut paths = Vec::new();
        for entry in listing {
            self.count_entry(prefix)?;
            paths.push(entry.map_err(|cause| unreadable(shown, &cause))?.path());
        }
        paths.sort();
        for path in paths.iter().filter(|path| !is_clutter(&files::name(path))) {
            let name = format!("{prefix}{}", files::name(path));
            let kind = path
                .symlink_metadata()
                .map_err(|cause| unreadable(&name, &cause))?
                .file_type();
            if kind.is_dir() {
                self.folder(path, &format!("{name}/"))?;
            } else if kind.is_file() {
                self.file(path, &name)?;
            } else {
                self.found.links.push(name);
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, name: &str) -> Result<(), Refusal> {
        if archive_stem(name).is_none() && !(self.is_source)(name) {
            self.found.others.push(name.to_owned());
            return Ok(());
        }
        let mut file = File::open(path).map_err(|cause| unreadable(name, &cause))?;
        if archive_stem(name).is_some() {
            self.archive(name, file, 1)
        } else {
            self.entry(name, &mut file, 0)
        }
    }

    /// A file's content, from disk or from inside `depth` archives.
    fn entry(&mut self, name: &str, content: &mut dyn Read, depth: usize) -> Result<(), Refusal> {
        let mut read = |most: u64, what: &str| {
            let mut bytes = Vec::new();
            content
                .take(most + 1)
                .read_to_end(&mut bytes)
                .map_err(|cause| unreadable(name, &cause))?;
            if bytes.len() as u64 > most {
                Err(too_much(what))
            } else {
                Ok(bytes)
            }
        };
        if archive_stem(name).is_some() {
            let bytes = read(
                MOST_ARCHIVE_BYTES - self.archive_bytes,
                &format!(
                    "more than {} MB of archives within archives",
                    MOST_ARCHIVE_BYTES / MEGABYTE
                ),
            )?;
            self.archive_bytes += bytes.len() as u64;
            return self.archive(name, Cursor::new(bytes), depth + 1);
        } else if !(self.is_source)(name) {
            self.found.others.push(name.to_owned());
            return Ok(());
        }
        let bytes = read(
            MOST_FILE_BYTES,
            &format!(
                "a source file of more than {} MB ({name})",
                MOST_FILE_BYTES / MEGABYTE
            ),
        )?;
        self.source_bytes += bytes.len() as u64;
        self.found.sources.insert(name.to_owned(), bytes);
        if self.source_bytes > MOST_SOURCE_BYTES {
            Err(too_much(&format!(
                "more than {} MB of source",
                MOST_SOURCE_BYTES / MEGABYTE
            )))
        } else if self.found.sources.len() > MOST_SOURCES {
            Err(too_much(&format!("more than {MOST_SOURCES} source files")))
        } else {
            Ok(())
        }
    }

    /// The format is told from the content, since students rename archives.
    fn archive(
        &mut self,
        name: &str,
        mut content: impl Read + Seek,
        depth: usize,
    ) -> Result<(), Refusal> {
        if depth > MOST_ARCHIVE_DEPTH {
            return Err(too_much(&format!(
                "archives nested more than {MOST_ARCHIVE_DEPTH} deep"
            )));
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Refusal(format!(
                "{name} is damaged or is not a zip or tar archive ({cause}). Ask for it again, or unpack it by hand"
            ))
        };
        let mut start = Vec::new();
        content
            .by_ref()
            .take(262)
            .read_to_end(&mut start)
            .and_then(|_| content.rewind())
            .map_err(|cause| damaged(&cause))?;
        self.found.archives.push(name.to_owned());
        let gzipped = start.starts_with(&[0x1f, 0x8b]);
        if gzipped || start.ends_with(b"ustar") {
            let stream: Box<dyn Read> = if gzipped {
                Box::new(flate2::read::MultiGzDecoder::new(content))
            } else {
                Box::new(content)
            };
            let mut tar = tar::Archive::new(stream.take(MOST_UNPACKED_BYTES));
            let outcome = tar
                .entries()
                .map_err(|cause| damaged(&cause))?
                .try_for_each(|entry| {
                    let mut entry = entry.map_err(|cause| damaged(&cause))?;
                    let (inner, kind) = (
                        String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
                        entry.header().entry_type(),
                    );
                    if kind.is_file() || kind.is_symlink() || kind.is_hard_link() {
                        self.member(name, &inner, !kind.is_file(), &mut entry, depth)
                    } else {
                        self.count_entry("")
                    }
                });
            let exhausted = tar.into_inner().limit() == 0;
            return if exhausted {
                Err(too_much(&format!(
                    "an archive that unpacks to more than {} MB",
                    MOST_UNPACKED_BYTES / MEGABYTE
                )))
            } else {
                outcome
            };
        }
        let mut zip = zip::ZipArchive::new(content).map_err(|cause| damaged(&cause))?;
        for index in 0..zip.len() {
            let (inner, is_link) = zip
                .by_index_raw(index)
                .map(|entry| (zip_name(&entry), entry.is_symlink()))
                .map_err(|cause| damaged(&cause))?;
            // An entry that is not wanted may be encrypted, or packed in a way that we cannot read.
            match zip.by_index(index) {
                Ok(mut entry) => self.member(name, &inner, is_link, &mut entry, depth)?,
                Err(cause) => self.member(
                    name,
                    &inner,
                    is_link,
                    &mut Unreadable(cause.to_string()),
                    depth,
                )?,
            }
        }
        Ok(())
    }

    fn member(
        &mut self,
        archive: &str,
        inner: &str,
        is_link: bool,
        content: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Refusal> {
        let parts = path_parts(inner);
        let name = format!(
            "{archive}{}{}",
            if archive.is_empty() { "" } else { "/" },
            parts.join("/")
        );
        self.count_entry(&name)?;
        if inner.ends_with(['/', '\\'])
            || parts.is_empty()
            || parts.iter().any(|part| is_clutter(part))
        {
            Ok(())
        } else if is_link {
            self.found.links.push(name);
            Ok(())
        } else {
            self.entry(&name, content, depth)
        }
    }

    fn count_entry(&mut self, path: &str) -> Result<(), Refusal> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            Err(too_much(&format!(
                "more than {MOST_ENTRIES} files and folders"
            )))
        } else if path.matches('/').count() > MOST_DEPTH {
            Err(too_much(&format!(
                "folders nested more than {MOST_DEPTH} deep"
            )))
        } else {
            Ok(())
        }
    }
}

/// The names in an archive entry's path, without any that would lead up or out.
pub fn path_parts(path: &str) -> Vec<&str> {
    path.split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."))
        .collect()
}

/// macOS writes UTF-8 names without saying so.
pub fn zip_name<R: Read>(entry: &zip::read::ZipFile<'_, R>) -> String {
    std::str::from_utf8(entry.name_raw()).map_or_else(
        |_| {
            entry
                .name()
                .map(|name| name.to_string())
                .unwrap_or_default()
        },
        str::to_owned,
    )
}

struct Unreadable(String);

impl Read for Unreadable {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.clone()))
    }
}

fn unreadable(name: &str, cause: &io::Error) -> Refusal {
    Refusal(format!(
        "{name} cannot be read ({cause}). Make it readable or ask for it again"
    ))
}

fn too_much(what: &str) -> Refusal {
    Refusal(format!(
        "it holds {what}, which is past the limit for a submission. Remove what is not the assignment's source"
    ))
}
