//! The things at the top of a class's folder or zip file. A zip is read in place, entry by entry, so
//! no name in it can lead anywhere and a damaged entry affects only its student.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::gather::{Part, archive_stem, is_clutter, path_parts, zip_name};
use crate::support::error::Error;
use crate::support::files;

const MOST_ENTRIES: usize = 500_000;

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: ItemKind,
}

#[derive(Clone)]
pub enum ItemKind {
    File(Part),
    /// On disk, one part with no name. In a zip, each entry by its path within the folder.
    Folder(Vec<(String, Part)>),
    Link,
}

impl Item {
    /// Its contents, with a file under `name`.
    pub fn parts(&self, name: &str) -> Vec<(String, Part)> {
        match &self.kind {
            ItemKind::File(part) => vec![(name.to_owned(), part.clone())],
            ItemKind::Folder(parts) => parts.clone(),
            ItemKind::Link => Vec::new(),
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, ItemKind::File(_))
    }

    /// A small file's text, such as a receipt.
    pub fn text(&self, most_bytes: u64) -> Option<String> {
        let ItemKind::File(part) = &self.kind else {
            return None;
        };
        part.bytes(most_bytes)
            .ok()
            .map(|bytes| crate::support::text::decode(&bytes).0)
    }

    /// What a folder holds.
    pub fn inside(&self) -> Vec<Item> {
        match &self.kind {
            ItemKind::Folder(parts) => match &parts[..] {
                [(name, Part::Path(path))] if name.is_empty() => {
                    on_disk(path, None).unwrap_or_default()
                }
                _ => grouped(parts.iter().cloned()),
            },
            _ => Vec::new(),
        }
    }
}

/// `results` is passed over, wherever it lies.
pub fn items(path: &Path, results: &Path) -> Result<Vec<Item>, Error> {
    if path.is_dir() {
        return on_disk(path, results.canonicalize().ok().as_deref());
    }
    let not_a_zip = |cause: &dyn std::fmt::Display| {
        let help = match archive_stem(&files::name(path)) {
            Some(_) => "download it again, or unpack it and give the folder",
            None => {
                "give a folder of submissions or the zip from the LMS; for one submission, use `grader check`"
            }
        };
        Error::input(
            format!("{} cannot be read as a zip file ({cause})", path.display()),
            help,
        )
    };
    let file = File::open(path).map_err(|cause| Error::unreadable(path, &cause))?;
    let mut zip = zip::ZipArchive::new(file).map_err(|cause| not_a_zip(&cause))?;
    if zip.len() > MOST_ENTRIES {
        return Err(Error::input(
            format!("{} holds more than {MOST_ENTRIES} files", path.display()),
            "unpack it and give the folder",
        ));
    }
    // An entry whose own header is damaged still has its name in the zip's directory.
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let read = zip.by_index_raw(index).map(|entry| zip_name(&entry)).ok();
        names.push(
            read.or_else(|| Some(zip.name_for_index(index)?.ok()?.to_string()))
                .unwrap_or_default(),
        );
    }
    let zip = Arc::new(Mutex::new(zip));
    Ok(grouped(names.into_iter().enumerate().map(
        |(index, name)| (name, Part::Zipped(zip.clone(), index)),
    )))
}

fn on_disk(folder: &Path, results: Option<&Path>) -> Result<Vec<Item>, Error> {
    let mut items = Vec::new();
    for path in files::entries(folder).map_err(|cause| Error::unreadable(folder, &cause))? {
        let name = files::name(&path);
        if is_junk(&name, path.is_dir())
            || results.is_some_and(|results| path.canonicalize().is_ok_and(|real| real == results))
        {
            continue;
        }
        let kind = match path
            .symlink_metadata()
            .map_err(|cause| Error::unreadable(&path, &cause))?
            .file_type()
        {
            kind if kind.is_dir() => ItemKind::Folder(vec![(String::new(), Part::Path(path))]),
            kind if kind.is_file() => ItemKind::File(Part::Path(path)),
            _ => ItemKind::Link,
        };
        items.push(Item { name, kind });
    }
    Ok(items)
}

fn grouped(entries: impl Iterator<Item = (String, Part)>) -> Vec<Item> {
    let (mut items, mut folders) = (Vec::new(), BTreeMap::<String, Vec<(String, Part)>>::new());
    for (path, part) in entries {
        let slash = if path.ends_with(['/', '\\']) { "/" } else { "" };
        match &path_parts(&path)[..] {
            [] => {}
            [name] if slash.is_empty() => items.push(Item {
                name: (*name).to_owned(),
                kind: ItemKind::File(part),
            }),
            [name, rest @ ..] => folders
                .entry((*name).to_owned())
                .or_default()
                .push((rest.join("/") + slash, part)),
        }
    }
    items.extend(folders.into_iter().map(|(name, parts)| Item {
        name,
        kind: ItemKind::Folder(parts),
    }));
    items.retain(|item| !is_junk(&item.name, !item.is_file()));
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items
}

/// A student may well be called `target`.
fn is_junk(name: &str, is_folder: bool) -> bool {
    is_clutter(name) && (name.starts_with(['.', '_']) || !is_folder)
}
