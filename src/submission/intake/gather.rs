//! Collects a submission's source files from folders and archives, within stated limits.

mod archive;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use zip::ZipArchive;

use crate::support::files;
use crate::support::limits::MEGABYTE;
pub use archive::{archive_stem, path_components, zip_entry_name};

const MAX_SOURCE_FILE_BYTES: u64 = MEGABYTE;
const MAX_TOTAL_SOURCE_BYTES: u64 = 8 * MEGABYTE;
const MAX_SOURCE_FILES: usize = 500;
const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 24;
/// An archive within an archive is held in memory. This limits all of them together.
const MAX_NESTED_ARCHIVE_BYTES: u64 = 64 * MEGABYTE;

/// Tools make these folders. Those whose names start with a dot are ignored too.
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
    /// Files or folders in the download of a whole class.
    Uploads(Vec<Upload>),
}

/// A file or folder in a download.
#[derive(Clone)]
pub struct Upload {
    /// The name that the student gave it. A folder on disk has none.
    pub name: String,
    pub storage: Storage,
}

/// Where the content of an upload is kept.
#[derive(Clone)]
pub enum Storage {
    Disk(PathBuf),
    /// An entry of the class's zip file.
    Zip {
        archive: Arc<Mutex<ZipArchive<File>>>,
        index: usize,
    },
}

/// What was found in a submission. Every path has `/` between its folders.
#[derive(Default)]
pub struct Gathered {
    /// The content of each source file, by its path.
    pub sources: BTreeMap<String, Vec<u8>>,
    /// The paths of the other files, which are not read.
    pub others: Vec<String>,
    /// The paths of links and special files, which are not followed.
    pub links: Vec<String>,
    /// The paths of the archives that were opened.
    pub archives: Vec<String>,
}

/// Why a submission cannot be read, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Origin {
    /// Returns the submission's folder, if it is one.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Path(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// Reads the files whose names `is_source` accepts, and lists the rest.
    pub fn gather(&self, is_source: &dyn Fn(&str) -> bool) -> Result<Gathered, Refusal> {
        let mut gatherer = Gatherer {
            found: Gathered::default(),
            is_source,
            entry_count: 0,
            source_bytes: 0,
            nested_archive_bytes: 0,
        };
        match self {
            Self::Path(path) if path.is_dir() => gatherer.add_folder(path, "")?,
            Self::Path(path) => gatherer.add_file(path, &files::name(path))?,
            Self::Uploads(uploads) => {
                for upload in uploads {
                    gatherer.add_upload(upload)?;
                }
            }
        }
        gatherer.found.others.sort();
        Ok(gatherer.found)
    }
}

impl Storage {
    /// Reads the content, up to `max_bytes` of it.
    pub fn read(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Disk(path) => read_at_most(File::open(path)?, max_bytes),
            Self::Zip { archive, index } => {
                read_at_most(archive.lock().by_index(*index)?, max_bytes)
            }
        }
    }
}

/// Returns whether a file or folder of this name was made by a tool and not by the student.
pub fn is_made_by_tool(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(".pack")
        || TOOL_FOLDERS.contains(&name)
        || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}

/// Walks one submission, and keeps the totals that the limits apply to.
struct Gatherer<'a> {
    found: Gathered,
    is_source: &'a dyn Fn(&str) -> bool,
    entry_count: usize,
    source_bytes: u64,
    nested_archive_bytes: u64,
}

impl Gatherer<'_> {
    fn add_upload(&mut self, Upload { name, storage }: &Upload) -> Result<(), Refusal> {
        match storage {
            Storage::Disk(path) if path.is_dir() => self.add_folder(path, ""),
            Storage::Disk(path) => {
                self.count_entry(name)?;
                self.add_file(path, name)
            }
            Storage::Zip { archive, index } => {
                self.add_entry_of_download(&mut archive.lock(), *index, name)
            }
        }
    }

    /// Adds what `folder` holds. `prefix` is its path in the submission, with a final `/`.
    fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Refusal> {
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
        paths.retain(|path| !is_made_by_tool(&files::name(path)));
        paths.sort();
        for path in &paths {
            let name = format!("{prefix}{}", files::name(path));
            let metadata = path
                .symlink_metadata()
                .map_err(|cause| unreadable(&name, &cause))?;
            if metadata.is_dir() {
                self.add_folder(path, &format!("{name}/"))?;
            } else if metadata.is_file() {
                self.add_file(path, &name)?;
            } else {
                self.found.links.push(name);
            }
        }
        Ok(())
    }

    /// Adds a file on disk. It is opened only if it is an archive or a source file.
    fn add_file(&mut self, path: &Path, name: &str) -> Result<(), Refusal> {
        let open = || File::open(path).map_err(|cause| unreadable(name, &cause));
        if archive_stem(name).is_some() {
            self.add_archive(name, open()?, 1)
        } else if (self.is_source)(name) {
            self.add_source(name, &mut open()?)
        } else {
            self.found.others.push(name.to_owned());
            Ok(())
        }
    }

    /// Adds a file that lies within `depth` of the student's archives.
    fn add_packed_file(
        &mut self,
        name: &str,
        content: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Refusal> {
        if archive_stem(name).is_some() {
            let bytes = self.read_nested_archive(name, content)?;
            self.add_archive(name, Cursor::new(bytes), depth + 1)
        } else if (self.is_source)(name) {
            self.add_source(name, content)
        } else {
            self.found.others.push(name.to_owned());
            Ok(())
        }
    }

    fn read_nested_archive(
        &mut self,
        name: &str,
        content: &mut dyn Read,
    ) -> Result<Vec<u8>, Refusal> {
        let room = MAX_NESTED_ARCHIVE_BYTES - self.nested_archive_bytes;
        let bytes = read_at_most(content, room + 1).map_err(|cause| unreadable(name, &cause))?;
        if bytes.len() as u64 > room {
            let limit = MAX_NESTED_ARCHIVE_BYTES / MEGABYTE;
            return Err(past_limit(&format!(
                "more than {limit} MB of archives within archives"
            )));
        }
        self.nested_archive_bytes += bytes.len() as u64;
        Ok(bytes)
    }

    fn add_source(&mut self, name: &str, content: &mut dyn Read) -> Result<(), Refusal> {
        let bytes = read_at_most(content, MAX_SOURCE_FILE_BYTES + 1)
            .map_err(|cause| unreadable(name, &cause))?;
        if bytes.len() as u64 > MAX_SOURCE_FILE_BYTES {
            let limit = MAX_SOURCE_FILE_BYTES / MEGABYTE;
            return Err(past_limit(&format!(
                "a source file of more than {limit} MB ({name})"
            )));
        }
        self.source_bytes += bytes.len() as u64;
        self.found.sources.insert(name.to_owned(), bytes);
        if self.source_bytes > MAX_TOTAL_SOURCE_BYTES {
            let limit = MAX_TOTAL_SOURCE_BYTES / MEGABYTE;
            Err(past_limit(&format!("more than {limit} MB of source")))
        } else if self.found.sources.len() > MAX_SOURCE_FILES {
            Err(past_limit(&format!(
                "more than {MAX_SOURCE_FILES} source files"
            )))
        } else {
            Ok(())
        }
    }

    /// Counts one more file or folder, and checks how deep `path` lies.
    fn count_entry(&mut self, path: &str) -> Result<(), Refusal> {
        self.entry_count += 1;
        if self.entry_count > MAX_ENTRIES {
            Err(past_limit(&format!(
                "more than {MAX_ENTRIES} files and folders"
            )))
        } else if path.matches('/').count() > MAX_FOLDER_DEPTH {
            Err(past_limit(&format!(
                "folders nested more than {MAX_FOLDER_DEPTH} deep"
            )))
        } else {
            Ok(())
        }
    }
}

fn read_at_most(content: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    content.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(name: &str, cause: &io::Error) -> Refusal {
    Refusal(format!(
        "{name} cannot be read ({cause}). Make it readable or ask for it again"
    ))
}

fn past_limit(excess: &str) -> Refusal {
    Refusal(format!(
        "it holds {excess}, which is past the limit for a submission. \
         Remove what is not the assignment's source"
    ))
}
