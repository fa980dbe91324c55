//! Where each file of a project is when it is built.

use std::collections::BTreeSet;

use crate::languages;
use crate::rubric::Expectations;
use crate::submission::SubmittedFiles;
use crate::support::blob::Files;
use crate::support::digest::Digest;
use crate::support::paths;
use crate::syntax::{SourceFile, mentions};

/// Most file systems allow a name 255 bytes, and a compiler may add to it.
const MAX_NAME_BYTES: usize = 200;

/// Moves each of the course's files to where the student had a copy of it, or else in among the
/// student's sources. Returns the course's sources, and its other files.
pub fn place_supplied(
    own: &SubmittedFiles,
    supplied: &[SourceFile],
    expectations: &Expectations<'_>,
) -> (Vec<SourceFile>, Files) {
    let source_folder = main_source_folder(&own.sources);
    let project_folder = match source_folder.strip_suffix("src/") {
        Some(parent) if parent.is_empty() || parent.ends_with('/') => parent,
        _ => source_folder,
    };
    let usual_place = |path: &str| {
        if path.contains('/') || languages::is_project_file(path) {
            format!("{project_folder}{path}")
        } else {
            format!("{source_folder}{path}")
        }
    };
    let mut sources = supplied.to_vec();
    for file in &mut sources {
        file.path = match own.folders_of_supplied.get(&file.path) {
            Some(folder) => format!("{folder}{}", file.name()),
            None => usual_place(&file.path),
        };
        file.wrapper_length = paths::folder_part(&file.path).len();
    }
    let mut resources = Files::new();
    for (path, content) in expectations.supplied_resources.into_iter().flatten() {
        let is_copy = |own: &&String| plain_name(own) == plain_name(path);
        let mut places: Vec<String> = own.resources.keys().filter(is_copy).cloned().collect();
        if places.is_empty() {
            places.push(usual_place(path));
        }
        resources.extend(places.into_iter().map(|place| (place, content.clone())));
    }
    (sources, resources)
}

/// `make` takes a `GNUmakefile` in preference to a `Makefile`, so the two count as one name.
fn plain_name(path: &str) -> String {
    paths::last_part(path)
        .to_lowercase()
        .replace("gnumakefile", "makefile")
}

/// Returns the folder that holds the sources, not counting tests and old copies.
fn main_source_folder(sources: &[SourceFile]) -> &str {
    let is_current = |file: &&SourceFile| !file.is_set_aside() && !file.is_named_like_a_test();
    let mut current: Vec<&SourceFile> = sources.iter().filter(is_current).collect();
    if current.is_empty() {
        current.extend(sources);
    }
    paths::common_folder(current.into_iter().map(|file| file.path.as_str()))
}

/// Returns a path for each of `sources` that keeps its folders. A name loses what an LMS added to
/// it, unless another file refers to it by that very name.
pub fn paths_in_tree(sources: &[SourceFile], resources: &Files) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let mut paths = Vec::new();
    for file in sources {
        let folder = paths::folder_part(&file.path);
        let plain_name = &file.outline.build_name;
        let keeps_name = file.name() != plain_name
            && paths::ending(file.name()) == paths::ending(plain_name)
            && is_named_elsewhere(file, sources, resources);
        let name = if keeps_name { file.name() } else { plain_name };
        let mut path = usable_path(&format!("{folder}{name}"));
        if taken.contains(&path) {
            path = usable_path(&format!("{folder}{}-{plain_name}", paths.len()));
        }
        taken.insert(path.clone());
        paths.push(path);
    }
    paths
}

fn is_named_elsewhere(file: &SourceFile, sources: &[SourceFile], resources: &Files) -> bool {
    let others = sources.iter().filter(|other| other.path != file.path);
    let project_files = resources
        .iter()
        .filter(|(path, _)| languages::is_project_file(path))
        .filter_map(|(_, content)| std::str::from_utf8(content).ok());
    let stem = file.name().rsplit_once('.').map_or("", |(stem, _)| stem);
    // A Makefile may name only what is made from the file.
    let names = [file.name().to_owned(), format!("{stem}.o")];
    others
        .map(|other| other.text.as_str())
        .chain(project_files)
        .filter(|text| text.contains(stem))
        .flat_map(mentions::paths)
        .any(|path| names.iter().any(|name| name == paths::last_part(&path)))
}

/// Returns `path` without whatever some file system or compiler could not take.
pub fn usable_path(path: &str) -> String {
    let is_unusable = |character: char| character.is_control() || "\\:*?\"<>|".contains(character);
    let usable_name = |name: &str| {
        if name.len() <= MAX_NAME_BYTES {
            return name.replace(is_unusable, "_");
        }
        format!("{}.{}", Digest::of(&name).short(), paths::ending(name))
    };
    let names: Vec<String> = path.split('/').map(usable_name).collect();
    names.join("/")
}
