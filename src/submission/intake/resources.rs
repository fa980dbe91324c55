//! Chooses which of a submission's other files go with its sources. These resources are its data,
//! and files such as a Makefile that describe its project.

use std::collections::BTreeSet;

use super::gather::archive_stem;
use super::{Gathered, Origin, Refusal};
use crate::languages;
use crate::support::blob::{Blob, Files};
use crate::support::limits::MEGABYTE;
use crate::support::paths;
use crate::syntax::{SourceFile, mentions};

pub const MAX_RESOURCE_FILES: usize = 200;
pub const MAX_RESOURCE_BYTES: u64 = 16 * MEGABYTE;
const MAX_FOLDERS: usize = 100;

/// Files with these endings are documents, or were made by compilers and editors. They are kept
/// only if a source file names them.
const UNLIKELY_DATA: &[&str] = &[
    "a", "bak", "cbp", "class", "cmake", "ctxt", "d", "depend", "dll", "doc", "docx", "dylib",
    "exe", "filters", "gch", "idb", "ilk", "iml", "layout", "lib", "lock", "md", "mov", "mp4",
    "ninja", "o", "obj", "odt", "pages", "pdb", "pdf", "ppt", "pptx", "pyc", "rlib", "rtf", "sln",
    "so", "tlog", "user", "vcxproj",
];

/// Compiled code starts with one of these. It is never kept, since only source is graded.
const COMPILED_SIGNATURES: &[&[u8]] = &[
    b"\x7fELF",
    b"MZ\x90\0",
    b"\xca\xfe\xba\xbe",
    b"\xcf\xfa\xed\xfe",
    b"!<arch>\n",
];

#[derive(Default)]
pub struct Resources {
    pub kept: Files,
    /// The paths of the files that no program could use.
    pub ignored: Vec<String>,
    /// The paths of the files that were left out for the limits.
    pub past_limit: Vec<String>,
    /// Those of them that a source file names.
    pub missed: Vec<String>,
}

impl Resources {
    /// Reads the resources among the files that `gathered` only lists.
    pub fn read(
        origin: &Origin,
        gathered: &Gathered,
        sources: &[SourceFile],
    ) -> Result<Self, Refusal> {
        let mut resources = Self::default();
        if sources.is_empty() {
            resources.ignored = gathered.others.keys().cloned().collect();
            return Ok(resources);
        }
        let chosen = resources.choose(gathered, sources);
        if !chosen.is_empty() {
            for (path, content) in origin.read_more(gathered, &chosen, MAX_RESOURCE_BYTES)? {
                if COMPILED_SIGNATURES
                    .iter()
                    .any(|start| content.starts_with(start))
                {
                    resources.ignored.push(path);
                } else {
                    resources.kept.insert(path, content.into());
                }
            }
        }
        resources.ignored.sort();
        resources.add_folders(gathered, sources);
        Ok(resources)
    }

    /// Returns the paths to read. If they do not all fit, those that are named in the source come
    /// first, and then those in the fewest folders.
    fn choose(&mut self, gathered: &Gathered, sources: &[SourceFile]) -> BTreeSet<String> {
        if gathered.others.is_empty() {
            return BTreeSet::new();
        }
        let names = mentions::file_names(sources.iter().map(|file| file.text.as_str()));
        let is_named = |path: &str| names.contains(&paths::last_part(path).to_lowercase());
        let mut candidates = Vec::new();
        for (path, size) in &gathered.others {
            let is_unlikely = UNLIKELY_DATA.contains(&paths::ending(path).as_str())
                || archive_stem(path).is_some();
            if languages::is_library(path) || is_unlikely && !is_named(path) {
                self.ignored.push(path.clone());
            } else {
                candidates.push((path, *size));
            }
        }
        candidates.sort_by_cached_key(|(path, size)| {
            let is_needed = is_named(path) || languages::is_project_file(path);
            (!is_needed, path.matches('/').count(), *size)
        });
        let mut chosen = BTreeSet::new();
        let mut room = MAX_RESOURCE_BYTES;
        for (path, size) in candidates {
            if chosen.len() < MAX_RESOURCE_FILES && size <= room {
                room -= size;
                chosen.insert(path.clone());
            } else {
                self.past_limit.push(path.clone());
                if is_named(path) {
                    self.missed.push(path.clone());
                }
            }
        }
        chosen
    }

    /// Keeps each folder that holds nothing else that is kept, and that the source or a Makefile
    /// names. A program or a build may write into such a folder.
    fn add_folders(&mut self, gathered: &Gathered, sources: &[SourceFile]) {
        let paths = sources
            .iter()
            .map(|file| &file.path)
            .chain(self.kept.keys());
        let in_use: BTreeSet<&str> = paths.flat_map(|path| paths::folders_above(path)).collect();
        let is_named = |folder: &str| {
            let name = paths::last_part(folder.trim_end_matches('/'));
            let project_files = self
                .kept
                .iter()
                .filter(|(path, _)| languages::is_project_file(path));
            let mut project_texts =
                project_files.map(|(_, content)| String::from_utf8_lossy(content));
            sources.iter().any(|file| file.text.contains(name))
                || project_texts.any(|text| text.contains(name))
        };
        let empty = gathered
            .folders
            .iter()
            .filter(|folder| !in_use.contains(folder.as_str()));
        let named: Vec<&String> = empty
            .take(MAX_FOLDERS)
            .filter(|folder| is_named(folder))
            .collect();
        for folder in named {
            self.kept.insert(folder.clone(), Blob::default());
        }
    }
}
