//! Works out where a program will look for the data files that were handed in with it.
//!
//! The grader cannot know in which folder the student runs the program. So each file is offered
//! under its path from every folder above the program, and under every path by which the source
//! names it.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::usable_path;
use super::{FileSet, Project};
use crate::languages;
use crate::model::observation::OwnData;
use crate::support::blob::{Blob, Files};
use crate::support::limits::MEGABYTE;
use crate::support::paths;
use crate::syntax::{SourceFile, mentions, path_words};

/// These limit all the copies together.
const MAX_COPIES: usize = 1000;
const MAX_COPIED_BYTES: u64 = 64 * MEGABYTE;

impl Project<'_> {
    /// Returns the data for a program that is made of the files in `set`, and starts in the file at
    /// the index `start`.
    pub fn own_data(&self, set: &FileSet, start: usize) -> OwnData {
        let data: Vec<(&String, &Blob)> = self.data_files().collect();
        if data.is_empty() {
            return OwnData::default();
        }
        let start = &self.file(start).path;
        let mut copies = self.at_named_paths(&data, set, start);
        for folder in paths::folders_above(start) {
            for (path, content) in &data {
                if let Some(relative) = path.strip_prefix(folder).filter(|rest| !rest.is_empty()) {
                    copies.push((relative.to_owned(), content));
                }
            }
        }
        // The program may make a path out of `..` and other parts.
        let looks_above = |file: &SourceFile| {
            ["\"..", "'.."]
                .iter()
                .any(|start| file.text.contains(start))
        };
        if self.files_of(set).into_iter().any(looks_above) {
            let above: Vec<_> = copies
                .iter()
                .filter(|(path, _)| !path.starts_with("../"))
                .cloned()
                .collect();
            copies.extend(
                above
                    .into_iter()
                    .map(|(path, content)| (format!("../{path}"), content)),
            );
        }
        let mut in_working_folder = Files::new();
        let mut room = MAX_COPIED_BYTES;
        for (path, content) in copies {
            let size = content.len() as u64;
            let has_room = in_working_folder.len() < MAX_COPIES && size <= room;
            if has_room && !in_working_folder.contains_key(&path) {
                room -= size;
                in_working_folder.insert(path, content.clone());
            }
        }
        let beside_code = data
            .iter()
            .map(|(path, content)| (usable_path(path), (*content).clone()));
        OwnData {
            in_working_folder,
            beside_code: beside_code.collect(),
        }
    }

    /// Returns the student's resources, without those that only tools read.
    pub fn data_files(&self) -> impl Iterator<Item = (&String, &Blob)> {
        self.own_resources
            .iter()
            .filter(|(path, _)| !languages::is_project_file(path) && !self.language.is_source(path))
    }

    /// Returns each relative path in the source that ends in the name of a data file, with that
    /// file. Letter case is ignored, as it is on most students' machines.
    fn at_named_paths<'a>(
        &self,
        data: &[(&'a String, &'a Blob)],
        set: &FileSet,
        start: &str,
    ) -> Vec<(String, &'a Blob)> {
        let mut by_name: BTreeMap<String, Vec<(&String, &Blob)>> = BTreeMap::new();
        for &(path, content) in data.iter().filter(|(path, _)| !path.ends_with('/')) {
            by_name
                .entry(plain_name(path))
                .or_default()
                .push((path, content));
        }
        let texts = self
            .files_of(set)
            .into_iter()
            .map(|file| file.text.as_str());
        let written: BTreeSet<String> = texts.flat_map(mentions::paths_as_written).collect();
        let mut copies = Vec::new();
        for as_written in &written {
            let with_slashes = as_written.replace('\\', "/");
            let path = with_slashes.trim_start_matches("./");
            let below = path.strip_prefix("../").unwrap_or(path);
            let is_relative = below
                .split('/')
                .all(|part| !matches!(part, "" | "." | ".."));
            let namesakes = by_name.get(&plain_name(path)).into_iter().flatten();
            let best = namesakes.min_by_key(|(own, _)| {
                let is_exact = paths::is_ending_of_path(below, own);
                (!is_exact, path_words::distance(start, own))
            });
            if let Some((_, content)) = best
                && is_relative
                && !path.contains(':')
            {
                copies.push((path.to_owned(), *content));
                // Outside Windows, a backslash is an ordinary part of a file's name.
                if as_written.contains('\\') {
                    copies.push((as_written.trim_start_matches("./").to_owned(), *content));
                }
            }
        }
        copies
    }

    /// Returns those of `names` that the student's source mentions, but that were not handed in.
    pub fn missing_data<'a>(&self, names: &'a [String]) -> Vec<&'a String> {
        if names.is_empty() {
            return Vec::new();
        }
        let named = mentions::file_names(self.own_files().iter().map(|file| file.text.as_str()));
        let is_handed_in = |name: &str| {
            self.data_files()
                .any(|(path, _)| plain_name(path) == plain_name(name))
        };
        let is_missing =
            |name: &&String| named.contains(&name.to_lowercase()) && !is_handed_in(name);
        names.iter().filter(is_missing).collect()
    }
}

/// Returns a file's name in lower case, without a suffix that a browser may have added.
fn plain_name(path: &str) -> String {
    let name = paths::last_part(path).to_lowercase();
    match name.split_once(" (").zip(name.split_once(')')) {
        Some(((stem, _), (_, ending))) => format!("{stem}{ending}"),
        None => name,
    }
}
