//! Lists what is at the top of a class's folder or zip file. A zip is read in place, entry by
//! entry, so no name in it can lead anywhere and a damaged entry affects only its student.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use zip::ZipArchive;
use zip::result::ZipError;

use super::gather::{
    Storage, Upload, archive_stem, is_made_by_tool, path_components, zip_entry_name,
};
use crate::support::error::Error;
use crate::support::{files, text};

const MAX_ENTRIES: usize = 500_000;

/// A file, folder or link at the top of a download.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: ItemKind,
}

#[derive(Clone)]
pub enum ItemKind {
    File(Storage),
    /// A folder on disk is one upload with no name. A folder in a zip has an upload for each entry,
    /// named by its path within the folder.
    Folder(Vec<Upload>),
    Link,
}

/// Lists the items in a folder or a zip file, in the order of their names. The `results` folder is
/// left out.
pub fn items(path: &Path, results: &Path) -> Result<Vec<Item>, Error> {
    if path.is_dir() {
        items_in_folder(path, results.canonicalize().ok().as_deref())
    } else {
        items_in_zip(path)
    }
}

impl Item {
    pub fn is_file(&self) -> bool {
        matches!(self.kind, ItemKind::File(_))
    }

    pub fn is_link(&self) -> bool {
        matches!(self.kind, ItemKind::Link)
    }

    /// Returns whether the item is other than a loose file, and so may be a whole submission.
    pub fn may_be_submission(&self) -> bool {
        !self.is_file() || archive_stem(&self.name).is_some()
    }

    /// Returns the item's contents. If it is a file, the upload is named `file_name`.
    pub fn uploads(&self, file_name: &str) -> Vec<Upload> {
        match &self.kind {
            ItemKind::File(storage) => vec![Upload {
                name: file_name.to_owned(),
                storage: storage.clone(),
            }],
            ItemKind::Folder(uploads) => uploads.clone(),
            ItemKind::Link => Vec::new(),
        }
    }

    /// Reads the text of a file, such as a receipt, up to `max_bytes` of it.
    pub fn text(&self, max_bytes: u64) -> Option<String> {
        let ItemKind::File(storage) = &self.kind else {
            return None;
        };
        let (text, _) = text::decode(&storage.read(max_bytes).ok()?);
        Some(text)
    }

    /// Lists the items in a folder. Anything else has none.
    pub fn children(&self) -> Vec<Item> {
        let ItemKind::Folder(uploads) = &self.kind else {
            return Vec::new();
        };
        match uploads.first().map(|upload| &upload.storage) {
            Some(Storage::Disk(folder)) => items_in_folder(folder, None).unwrap_or_default(),
            _ => group_by_top_level_name(uploads.iter().cloned()),
        }
    }
}

fn items_in_folder(folder: &Path, results: Option<&Path>) -> Result<Vec<Item>, Error> {
    let is_results = |path: &Path| {
        results.is_some_and(|results| path.canonicalize().is_ok_and(|real| real == results))
    };
    let mut items = Vec::new();
    for path in files::entries(folder).map_err(|cause| Error::unreadable(folder, &cause))? {
        let name = files::name(&path);
        let is_ignored = if path.is_dir() {
            is_ignored_folder(&name)
        } else {
            is_made_by_tool(&name)
        };
        if is_ignored || is_results(&path) {
            continue;
        }
        let metadata = path
            .symlink_metadata()
            .map_err(|cause| Error::unreadable(&path, &cause))?;
        let kind = if metadata.is_dir() {
            ItemKind::Folder(vec![Upload {
                name: String::new(),
                storage: Storage::Disk(path),
            }])
        } else if metadata.is_file() {
            ItemKind::File(Storage::Disk(path))
        } else {
            ItemKind::Link
        };
        items.push(Item { name, kind });
    }
    Ok(items)
}

fn items_in_zip(path: &Path) -> Result<Vec<Item>, Error> {
    let file = File::open(path).map_err(|cause| Error::unreadable(path, &cause))?;
    let mut zip = ZipArchive::new(file).map_err(|cause| not_a_zip(path, &cause))?;
    if zip.len() > MAX_ENTRIES {
        return Err(Error::input(
            format!("{} holds more than {MAX_ENTRIES} files", path.display()),
            "unpack it and give the folder",
        ));
    }
    let names: Vec<String> = (0..zip.len())
        .map(|index| name_at(&mut zip, index).unwrap_or_default())
        .collect();
    let archive = Arc::new(Mutex::new(zip));
    let entries = names.into_iter().enumerate().map(|(index, name)| {
        let archive = archive.clone();
        let storage = Storage::Zip { archive, index };
        Upload { name, storage }
    });
    Ok(group_by_top_level_name(entries))
}

fn name_at(zip: &mut ZipArchive<File>, index: usize) -> Option<String> {
    if let Ok(entry) = zip.by_index_raw(index) {
        return Some(zip_entry_name(&entry));
    }
    // An entry whose own header is damaged still has its name in the zip's directory.
    Some(zip.name_for_index(index)?.ok()?.to_string())
}

fn not_a_zip(path: &Path, cause: &ZipError) -> Error {
    let help = if archive_stem(&files::name(path)).is_some() {
        "download it again, or unpack it and give the folder"
    } else {
        "give a folder of submissions or the zip from the LMS; \
         for one submission, use `grader check`"
    };
    Error::input(
        format!("{} cannot be read as a zip file ({cause})", path.display()),
        help,
    )
}

/// Turns a zip's flat list of entries into the files and folders at its top.
fn group_by_top_level_name(entries: impl Iterator<Item = Upload>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut folders: BTreeMap<String, Vec<Upload>> = BTreeMap::new();
    for Upload {
        name: path,
        storage,
    } in entries
    {
        let is_folder = path.ends_with(['/', '\\']);
        match &path_components(&path)[..] {
            [] => {}
            [name] if !is_folder => {
                if !is_made_by_tool(name) {
                    items.push(Item {
                        name: (*name).to_owned(),
                        kind: ItemKind::File(storage),
                    });
                }
            }
            [folder, rest @ ..] => {
                let final_slash = if is_folder { "/" } else { "" };
                let name = rest.join("/") + final_slash;
                let uploads = folders.entry((*folder).to_owned()).or_default();
                uploads.push(Upload { name, storage });
            }
        }
    }
    for (name, uploads) in folders {
        if !is_ignored_folder(&name) {
            let kind = ItemKind::Folder(uploads);
            items.push(Item { name, kind });
        }
    }
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items
}

/// Fewer folders are ignored here than inside a submission, since a student may be called `target`.
fn is_ignored_folder(name: &str) -> bool {
    is_made_by_tool(name) && name.starts_with(['.', '_'])
}
