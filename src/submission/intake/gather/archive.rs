//! Reads zip and tar archives. Nothing is unpacked to disk, so no entry's name can lead anywhere.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::read::ZipFile;

use super::{Gatherer, Refusal, is_made_by_tool, past_limit, read_at_most};
use crate::support::limits::MEGABYTE;

const MAX_ARCHIVE_DEPTH: usize = 3;
/// A tar stream may unpack to this much. It needs a limit because even skipping an entry means
/// inflating it.
const MAX_UNPACKED_BYTES: u64 = 256 * MEGABYTE;

const GZIP_SIGNATURE: &[u8] = &[0x1f, 0x8b];
const TAR_SIGNATURE: &[u8] = b"ustar";
/// The tar signature ends this many bytes into the file.
const TAR_SIGNATURE_END: u64 = 262;

/// One entry of an archive.
struct ArchiveEntry<'a> {
    /// The path as the archive states it.
    path: &'a str,
    is_link: bool,
    content: &'a mut dyn Read,
}

impl Gatherer<'_> {
    /// Adds what an archive holds. `depth` is 1 for an archive that is in no other.
    pub(super) fn add_archive(
        &mut self,
        name: &str,
        mut content: impl Read + Seek,
        depth: usize,
    ) -> Result<(), Refusal> {
        if depth > MAX_ARCHIVE_DEPTH {
            return Err(past_limit(&format!(
                "archives nested more than {MAX_ARCHIVE_DEPTH} deep"
            )));
        }
        // The format is told from the content, since students rename archives.
        let start =
            read_at_most(&mut content, TAR_SIGNATURE_END).map_err(|cause| damaged(name, cause))?;
        content.rewind().map_err(|cause| damaged(name, cause))?;
        self.found.archives.push(name.to_owned());
        if start.starts_with(GZIP_SIGNATURE) {
            self.add_tar(name, &mut MultiGzDecoder::new(content), depth)
        } else if start.ends_with(TAR_SIGNATURE) {
            self.add_tar(name, &mut content, depth)
        } else {
            self.add_zip(name, content, depth)
        }
    }

    fn add_tar(&mut self, name: &str, content: &mut dyn Read, depth: usize) -> Result<(), Refusal> {
        let mut limited = content.take(MAX_UNPACKED_BYTES);
        let outcome = self.add_tar_entries(name, &mut limited, depth);
        // A stream that is cut off at the limit looks damaged, so the limit is reported first.
        if limited.limit() == 0 {
            let limit = MAX_UNPACKED_BYTES / MEGABYTE;
            return Err(past_limit(&format!(
                "an archive that unpacks to more than {limit} MB"
            )));
        }
        outcome
    }

    fn add_tar_entries(
        &mut self,
        name: &str,
        content: &mut dyn Read,
        depth: usize,
    ) -> Result<(), Refusal> {
        let mut tar = tar::Archive::new(content);
        for entry in tar.entries().map_err(|cause| damaged(name, cause))? {
            let mut content = entry.map_err(|cause| damaged(name, cause))?;
            let path = String::from_utf8_lossy(&content.path_bytes()).into_owned();
            let entry_type = content.header().entry_type();
            let is_link = entry_type.is_symlink() || entry_type.is_hard_link();
            if entry_type.is_file() || is_link {
                let entry = ArchiveEntry {
                    path: &path,
                    is_link,
                    content: &mut content,
                };
                self.add_entry(name, entry, depth)?;
            } else {
                self.count_entry("")?;
            }
        }
        Ok(())
    }

    fn add_zip(
        &mut self,
        name: &str,
        content: impl Read + Seek,
        depth: usize,
    ) -> Result<(), Refusal> {
        let mut zip = ZipArchive::new(content).map_err(|cause| damaged(name, cause))?;
        for index in 0..zip.len() {
            let header = zip
                .by_index_raw(index)
                .map_err(|cause| damaged(name, cause))?;
            let path = zip_entry_name(&header);
            let is_link = header.is_symlink();
            drop(header);
            let mut content = DeferredOpen(zip.by_index(index));
            let entry = ArchiveEntry {
                path: &path,
                is_link,
                content: &mut content,
            };
            self.add_entry(name, entry, depth)?;
        }
        Ok(())
    }

    /// Adds an entry of the class's zip file, under the `path` that the student gave it.
    pub(super) fn add_entry_of_download(
        &mut self,
        download: &mut ZipArchive<File>,
        index: usize,
        path: &str,
    ) -> Result<(), Refusal> {
        let opened = download.by_index(index);
        let entry = ArchiveEntry {
            path,
            is_link: opened.as_ref().is_ok_and(ZipFile::is_symlink),
            content: &mut DeferredOpen(opened),
        };
        self.add_entry("", entry, 0)
    }

    /// Adds an entry of the archive whose path in the submission is `archive`.
    fn add_entry(
        &mut self,
        archive: &str,
        entry: ArchiveEntry<'_>,
        depth: usize,
    ) -> Result<(), Refusal> {
        let components = path_components(entry.path);
        let separator = if archive.is_empty() { "" } else { "/" };
        let name = format!("{archive}{separator}{}", components.join("/"));
        self.count_entry(&name)?;
        let is_folder = entry.path.ends_with(['/', '\\']) || components.is_empty();
        if is_folder || components.into_iter().any(is_made_by_tool) {
            Ok(())
        } else if entry.is_link {
            self.found.links.push(name);
            Ok(())
        } else {
            self.add_packed_file(&name, entry.content, depth)
        }
    }
}

/// A zip entry that reports a failure to open it only when it is read. An entry that is not wanted
/// may be encrypted, or packed by an unsupported method, and that does no harm.
struct DeferredOpen<R>(zip::result::ZipResult<R>);

impl<R: Read> Read for DeferredOpen<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Ok(entry) => entry.read(buffer),
            Err(cause) => Err(io::Error::other(cause.to_string())),
        }
    }
}

/// Returns the name of an archive without its ending, or `None` for any other file.
pub fn archive_stem(name: &str) -> Option<&str> {
    [".zip", ".tar.gz", ".tgz", ".tar"]
        .iter()
        .find_map(|ending| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            end.eq_ignore_ascii_case(ending).then_some(stem)
        })
}

/// Returns the names in an archive entry's path, without any that would lead up or out.
pub fn path_components(path: &str) -> Vec<&str> {
    path.split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "." | ".."))
        .collect()
}

/// Returns an entry's path. It tries UTF-8 first, because macOS writes that without saying so.
pub fn zip_entry_name<R: Read>(entry: &ZipFile<'_, R>) -> String {
    match std::str::from_utf8(entry.name_raw()) {
        Ok(name) => name.to_owned(),
        Err(_) => entry
            .name()
            .map(|name| name.to_string())
            .unwrap_or_default(),
    }
}

fn damaged(name: &str, cause: impl Display) -> Refusal {
    Refusal(format!(
        "{name} is damaged or is not a zip or tar archive ({cause}). \
         Ask for it again, or unpack it by hand"
    ))
}
