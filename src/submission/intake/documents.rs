//! Chooses and reads the files that a person may want to see: text, PDFs and images.

use std::collections::{BTreeMap, BTreeSet};

use super::{Gathered, Origin};
use crate::languages;
use crate::model::results::{Document, DocumentKind};
use crate::support::limits::MEGABYTE;
use crate::support::paths;
use crate::syntax::{SourceFile, mentions};

const MAX_KEPT_FILES: usize = 20;
const MAX_KEPT_BYTES: u64 = 40 * MEGABYTE;
/// Of the files that are past the limits, this many are still named.
const MAX_NAMED_FILES: usize = 10;

/// Returns the documents that `gathered` lists, with the likeliest to be written work first. None
/// has been read yet.
pub fn list(gathered: &Gathered, sources: &[SourceFile]) -> Vec<Document> {
    let mut documents = Vec::new();
    for (path, bytes) in &gathered.others {
        if DocumentKind::of(path).is_some() && !languages::is_project_file(path) {
            documents.push(Document {
                path: path.clone(),
                bytes: *bytes,
                stored_name: None,
            });
        }
    }
    if documents.len() > 1 {
        let names = mentions::file_names(sources.iter().map(|file| file.text.as_str()));
        documents.sort_by_cached_key(|Document { path, .. }| {
            let is_data = names.contains(&paths::last_part(path).to_lowercase());
            (is_data, path.matches('/').count(), DocumentKind::of(path))
        });
    }
    documents
}

/// Gives a stored name to each of the `documents` that is within the limits and can be read.
pub fn name_by_content(origin: &Origin, mut documents: Vec<Document>) -> Vec<Document> {
    let contents = read(origin, &documents);
    let mut unkept_count = 0;
    documents.retain_mut(|document| {
        let content = contents.get(&document.path);
        document.stored_name = content.map(|content| Document::name_for(&document.path, content));
        unkept_count += usize::from(content.is_none());
        content.is_some() || unkept_count <= MAX_NAMED_FILES
    });
    documents
}

/// Returns the content of those `documents` that are within the limits, by path. One that cannot
/// be read is left out, since that is no reason to leave the code ungraded.
pub fn read(origin: &Origin, documents: &[Document]) -> BTreeMap<String, Vec<u8>> {
    let mut chosen = BTreeSet::new();
    let mut room = MAX_KEPT_BYTES;
    for document in documents {
        if chosen.len() < MAX_KEPT_FILES && document.bytes <= room {
            room -= document.bytes;
            chosen.insert(document.path.clone());
        }
    }
    if chosen.is_empty() {
        return BTreeMap::new();
    }
    origin
        .read_more(&Gathered::default(), &chosen, MAX_KEPT_BYTES)
        .unwrap_or_default()
}
