//! Collects a submission's files from folders and archives, within stated limits.

mod archive;
mod ignored;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use zip::ZipArchive;

use crate::languages;
use crate::support::limits::MEGABYTE;
use crate::support::{files, paths};
pub use archive::{archive_stem, path_components, zip_entry_name};
use archive::{is_supported_archive, path_in_submission};
use ignored::IgnoredPaths;
pub use ignored::is_made_by_tool;

const MAX_SOURCE_FILE_BYTES: u64 = MEGABYTE;
const MAX_TOTAL_SOURCE_BYTES: u64 = 8 * MEGABYTE;
const MAX_SOURCE_FILES: usize = 500;
const MAX_ENTRIES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 24;
/// An archive within an archive is held in memory. This limits all of them together.
const MAX_NESTED_ARCHIVE_BYTES: u64 = 64 * MEGABYTE;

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
    /// The size of each other file, by its path. These are not read.
    pub others: BTreeMap<String, u64>,
    /// The paths of the folders, each with a final `/`.
    pub folders: BTreeSet<String>,
    /// The paths of the first few folders that were ignored because tools make them.
    pub ignored_folders: Vec<String>,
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

    /// Reads the files whose paths `is_source` accepts, and lists the rest.
    pub fn gather(&self, is_source: &dyn Fn(&str) -> bool) -> Result<Gathered, Refusal> {
        let search = Search {
            is_wanted: is_source,
            max_file_bytes: MAX_SOURCE_FILE_BYTES,
            max_total_bytes: MAX_TOTAL_SOURCE_BYTES,
            opens_libraries: false,
        };
        let found = self.search(search)?;
        // Beside source, a library is something that the work uses. By itself, it is the work.
        if found.sources.is_empty() && found.others.keys().any(|path| languages::is_library(path)) {
            return self.search(Search {
                opens_libraries: true,
                ..search
            });
        }
        Ok(found)
    }

    /// Reads some of the files that `gathered` lists, which come to at most `max_bytes` together.
    pub fn read_more(
        &self,
        gathered: &Gathered,
        paths: &BTreeSet<String>,
        max_bytes: u64,
    ) -> Result<BTreeMap<String, Vec<u8>>, Refusal> {
        let search = Search {
            is_wanted: &|path| paths.contains(path),
            max_file_bytes: max_bytes,
            max_total_bytes: max_bytes,
            opens_libraries: gathered
                .archives
                .iter()
                .any(|path| languages::is_library(path)),
        };
        Ok(self.search(search)?.sources)
    }

    fn search(&self, search: Search<'_>) -> Result<Gathered, Refusal> {
        let mut gatherer = Gatherer {
            found: Gathered::default(),
            search,
            ignored: IgnoredPaths::default(),
            entry_count: 0,
            source_bytes: 0,
            nested_archive_bytes: 0,
        };
        match self {
            Self::Path(path) if path.is_dir() => gatherer.add_folder(path, "")?,
            Self::Path(path) => gatherer.add_file(path, &files::name(path))?,
            Self::Uploads(uploads) => {
                for upload in uploads {
                    gatherer
                        .ignored
                        .notice(&path_in_submission("", &upload.name));
                }
                for upload in uploads {
                    gatherer.add_upload(upload)?;
                }
            }
        }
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

/// What to read in one walk through a submission.
#[derive(Clone, Copy)]
struct Search<'a> {
    is_wanted: &'a dyn Fn(&str) -> bool,
    max_file_bytes: u64,
    max_total_bytes: u64,
    /// Whether a compiled library is opened as the archive that it is.
    opens_libraries: bool,
}

impl Search<'_> {
    fn opens(&self, name: &str) -> bool {
        is_supported_archive(name) || self.opens_libraries && languages::is_library(name)
    }
}

/// Walks one submission, and keeps the totals that the limits apply to.
struct Gatherer<'a> {
    found: Gathered,
    search: Search<'a>,
    ignored: IgnoredPaths,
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
        paths.sort();
        let mut entries = Vec::new();
        for path in &paths {
            let mut name = format!("{prefix}{}", files::name(path));
            let metadata = path
                .symlink_metadata()
                .map_err(|cause| unreadable(&name, &cause))?;
            if metadata.is_dir() {
                name.push('/');
            }
            self.ignored.notice(&name);
            entries.push((path, name, metadata));
        }
        for (path, name, metadata) in entries {
            if self.is_ignored(&name) {
                continue;
            }
            if metadata.is_dir() {
                self.add_folder(path, &name)?;
                self.found.folders.insert(name);
            } else if metadata.is_file() {
                self.add_file(path, &name)?;
            } else {
                self.found.links.push(name);
            }
        }
        Ok(())
    }

    /// Adds a file on disk. It is opened only if it is an archive or is wanted.
    fn add_file(&mut self, path: &Path, name: &str) -> Result<(), Refusal> {
        let open = || File::open(path).map_err(|cause| unreadable(name, &cause));
        if self.search.opens(name) {
            self.add_archive(name, open()?, 1)
        } else if (self.search.is_wanted)(name) {
            self.add_source(name, &mut open()?)
        } else {
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            self.found.others.insert(name.to_owned(), size);
            Ok(())
        }
    }

    /// Adds a file that lies within `depth` of the student's archives.
    fn add_packed_file(
        &mut self,
        name: &str,
        size: u64,
        content: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Refusal> {
        if self.search.opens(name) {
            let bytes = self.read_nested_archive(name, content)?;
            self.add_archive(name, Cursor::new(bytes), depth + 1)
        } else if (self.search.is_wanted)(name) {
            self.add_source(name, content)
        } else {
            self.found.others.insert(name.to_owned(), size);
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
        let bytes = read_at_most(content, self.search.max_file_bytes + 1)
            .map_err(|cause| unreadable(name, &cause))?;
        if bytes.len() as u64 > self.search.max_file_bytes {
            let limit = self.search.max_file_bytes / MEGABYTE;
            return Err(past_limit(&format!(
                "a source file of more than {limit} MB ({name})"
            )));
        }
        self.source_bytes += bytes.len() as u64;
        self.found.sources.insert(name.to_owned(), bytes);
        if self.source_bytes > self.search.max_total_bytes {
            let limit = self.search.max_total_bytes / MEGABYTE;
            Err(past_limit(&format!("more than {limit} MB of source")))
        } else if self.found.sources.len() > MAX_SOURCE_FILES {
            Err(past_limit(&format!(
                "more than {MAX_SOURCE_FILES} source files"
            )))
        } else {
            Ok(())
        }
    }

    fn is_ignored(&mut self, path: &str) -> bool {
        const MAX_FOLDERS_NOTED: usize = 3;
        if !self.ignored.contains(path) {
            return false;
        }
        let noted = &mut self.found.ignored_folders;
        let outermost = paths::folders_above(path)
            .filter(|folder| self.ignored.contains(folder))
            .last();
        if let Some(folder) = outermost.map(str::to_owned)
            && !files::is_system_file(paths::last_part(folder.trim_end_matches('/')))
            && noted.len() < MAX_FOLDERS_NOTED
            && !noted.contains(&folder)
        {
            noted.push(folder);
        }
        true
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
