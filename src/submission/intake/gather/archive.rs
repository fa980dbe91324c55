//! Reads zip, tar and 7z archives. Nothing is unpacked to disk, so no entry's name can lead
//! anywhere.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;
use zip::read::ZipFile;

use super::{Gatherer, MAX_ENTRIES, Refusal, past_limit, read_at_most};
use crate::support::limits::MEGABYTE;
use crate::support::paths;

const MAX_ARCHIVE_DEPTH: usize = 3;
/// An archive may list this many entries, including those that are ignored.
const MAX_LISTED_ENTRIES: usize = 500_000;
/// A tar or 7z archive may unpack to this much. It needs a limit because even skipping an entry
/// means inflating it.
const MAX_UNPACKED_BYTES: u64 = 256 * MEGABYTE;

const ENDINGS: &[&str] = &[".zip", ".7z", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar"];
/// These are archives too, but the grader cannot open them.
const UNSUPPORTED_ENDINGS: &[&str] = &[
    ".rar", ".tar.bz2", ".tbz2", ".tar.zst", ".zipx", ".sit", ".sitx", ".cab", ".dmg", ".bz2",
    ".zst", ".gz", ".xz",
];

const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
const XZ_SIGNATURE: &[u8] = b"\xfd7zXZ\0";
const SEVEN_ZIP_SIGNATURE: &[u8] = b"7z\xbc\xaf\x27\x1c";
const TAR_SIGNATURE: &[u8] = b"ustar";
/// The tar signature ends this many bytes into the file.
const TAR_SIGNATURE_END: u64 = 262;

/// One entry of an archive.
struct ArchiveEntry<'a> {
    /// The path as the archive states it. That of a folder ends in a slash.
    path: &'a str,
    is_link: bool,
    size: u64,
    content: &'a mut dyn Read,
}

type VisitEntry<'a> = &'a mut dyn FnMut(ArchiveEntry<'_>) -> Result<(), Refusal>;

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
        self.found.archives.push(name.to_owned());
        // The file that marks a tool's folder may come after the rest of that folder.
        let mut listed = 0;
        visit_entries(name, &mut content, &mut |entry| {
            self.ignored.notice(&path_in_submission(name, entry.path));
            listed += 1;
            if listed > MAX_LISTED_ENTRIES {
                let excess = format!("an archive of more than {MAX_LISTED_ENTRIES} entries");
                return Err(past_limit(&excess));
            }
            Ok(())
        })?;
        visit_entries(name, &mut content, &mut |entry| {
            self.add_entry(name, entry, depth)
        })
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
            size: opened.as_ref().map_or(0, ZipFile::size),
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
        let path = path_in_submission(archive, entry.path);
        if self.is_ignored(&path) {
            // A folder with only a hidden file in it may have no entry of its own.
            let folder = paths::folder_part(&path);
            if !self.ignored.contains(folder) && self.found.folders.len() < MAX_ENTRIES {
                self.found.folders.insert(folder.to_owned());
            }
            return Ok(());
        }
        self.count_entry(&path)?;
        if path.is_empty() || path.ends_with('/') {
            self.found.folders.insert(path);
            Ok(())
        } else if entry.is_link {
            self.found.links.push(path);
            Ok(())
        } else {
            self.add_packed_file(&path, entry.size, entry.content, depth)
        }
    }
}

/// Returns where an entry of `archive` is in the submission. A folder keeps its final `/`.
pub(super) fn path_in_submission(archive: &str, entry: &str) -> String {
    let components = path_components(entry);
    let is_folder = entry.ends_with(['/', '\\']) || components.is_empty();
    let mut parts = path_components(archive);
    parts.extend(components);
    if is_folder {
        parts.push("");
    }
    parts.join("/")
}

/// The format is told from the content, since students rename archives.
fn visit_entries(
    name: &str,
    content: &mut (impl Read + Seek),
    visit: VisitEntry<'_>,
) -> Result<(), Refusal> {
    content.rewind().map_err(|cause| damaged(name, cause))?;
    let start =
        read_at_most(&mut *content, TAR_SIGNATURE_END).map_err(|cause| damaged(name, cause))?;
    content.rewind().map_err(|cause| damaged(name, cause))?;
    if start.starts_with(GZIP_SIGNATURE) {
        visit_tar(name, &mut MultiGzDecoder::new(content), visit)
    } else if start.starts_with(XZ_SIGNATURE) {
        visit_tar(
            name,
            &mut XzReader::new(BufReader::new(content), true),
            visit,
        )
    } else if start.starts_with(SEVEN_ZIP_SIGNATURE) {
        visit_seven_zip(name, content, visit)
    } else if start.ends_with(TAR_SIGNATURE) {
        visit_tar(name, content, visit)
    } else {
        visit_zip(name, content, visit)
    }
}

fn visit_tar(name: &str, content: &mut dyn Read, visit: VisitEntry<'_>) -> Result<(), Refusal> {
    let mut limited = content.take(MAX_UNPACKED_BYTES);
    let outcome = visit_tar_entries(name, &mut limited, visit);
    // A stream that is cut off at the limit looks damaged, so the limit is reported first.
    if limited.limit() == 0 {
        return Err(unpacks_to_too_much());
    }
    outcome
}

fn visit_tar_entries(
    name: &str,
    content: &mut dyn Read,
    visit: VisitEntry<'_>,
) -> Result<(), Refusal> {
    let mut tar = tar::Archive::new(content);
    for entry in tar.entries().map_err(|cause| damaged(name, cause))? {
        let mut content = entry.map_err(|cause| damaged(name, cause))?;
        let mut path = String::from_utf8_lossy(&content.path_bytes()).into_owned();
        let entry_type = content.header().entry_type();
        if entry_type.is_dir() {
            path.push('/');
        } else if entry_type.is_pax_global_extensions() {
            continue;
        }
        visit(ArchiveEntry {
            path: &path,
            is_link: !entry_type.is_file(),
            size: content.size(),
            content: &mut content,
        })?;
    }
    Ok(())
}

fn visit_seven_zip(
    name: &str,
    content: impl Read + Seek,
    visit: VisitEntry<'_>,
) -> Result<(), Refusal> {
    let mut reader =
        ArchiveReader::new(content, Password::empty()).map_err(|cause| damaged(name, cause))?;
    reader.set_thread_count(1);
    let sizes = reader.archive().files.iter().map(|entry| entry.size);
    if sizes.fold(0, u64::saturating_add) > MAX_UNPACKED_BYTES {
        return Err(unpacks_to_too_much());
    }
    let mut outcome = Ok(());
    let read = reader.for_each_entries(|entry, content| {
        let final_slash = if entry.is_directory { "/" } else { "" };
        if outcome.is_ok() {
            outcome = visit(ArchiveEntry {
                path: &format!("{}{final_slash}", entry.name),
                is_link: false,
                size: entry.size,
                content,
            });
        }
        // The entries are packed as one stream, so each must be read to its end.
        io::copy(content, &mut io::sink())?;
        Ok(outcome.is_ok())
    });
    outcome.and(read.map_err(|cause| damaged(name, cause)))
}

fn visit_zip(name: &str, content: impl Read + Seek, visit: VisitEntry<'_>) -> Result<(), Refusal> {
    let mut zip = ZipArchive::new(content).map_err(|cause| damaged(name, cause))?;
    for index in 0..zip.len() {
        let header = zip
            .by_index_raw(index)
            .map_err(|cause| damaged(name, cause))?;
        let path = zip_entry_name(&header);
        let (is_link, size) = (header.is_symlink(), header.size());
        drop(header);
        visit(ArchiveEntry {
            path: &path,
            is_link,
            size,
            content: &mut DeferredOpen(zip.by_index(index)),
        })?;
    }
    Ok(())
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

/// Returns the name of an archive of any kind without its ending, or `None` for any other file.
pub fn archive_stem(name: &str) -> Option<&str> {
    without_ending(name, ENDINGS).or_else(|| without_ending(name, UNSUPPORTED_ENDINGS))
}

pub fn is_supported_archive(name: &str) -> bool {
    without_ending(name, ENDINGS).is_some()
}

fn without_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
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

fn unpacks_to_too_much() -> Refusal {
    let limit = MAX_UNPACKED_BYTES / MEGABYTE;
    past_limit(&format!("an archive that unpacks to more than {limit} MB"))
}

fn damaged(name: &str, cause: impl Display) -> Refusal {
    Refusal(format!(
        "{name} is damaged or is not a zip, tar or 7z archive ({cause}). \
         Ask for it again, or unpack it by hand"
    ))
}
