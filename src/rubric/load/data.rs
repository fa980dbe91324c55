//! Loads the files that a program is given: its `data`, and its input.

use super::named_files::file_names_in;
use super::{Loader, TomlLocation};
use crate::support::blob::{self, Blob, Files};
use crate::support::digest::Digest;
use crate::support::limits::MEGABYTE;
use crate::support::{binary, files, paths, text};

/// These limit each `data` key by itself.
const MAX_DATA_BYTES: u64 = 32 * MEGABYTE;
const MAX_DATA_FILES: usize = 500;

/// A file with one of these endings is not text, even if its few bytes could pass for text.
const BINARY_ENDINGS: &[&str] = &[
    "bin", "bmp", "gif", "gz", "jpeg", "jpg", "png", "raw", "ser", "wav", "zip",
];

/// A file that a case names for its input or its answer.
pub enum CaseFileContent {
    /// The text, as it would be if it had been saved in UTF-8 with Unix line ends.
    Text(String),
    Binary(Blob),
}

impl Loader<'_> {
    /// Returns the files that `names` stand for, by their paths in the working folder.
    pub(super) fn data(&mut self, names: &[String], list: TomlLocation<'_>) -> Files {
        let mut data = Files::new();
        for (name, at) in list.locate_each(names) {
            if self.add_data(name, at, &mut data).is_none() {
                break;
            }
        }
        data
    }

    /// Returns the rubric's own `data`, together with that of the check at `at`.
    pub(super) fn data_of_check(&mut self, names: &[String], at: TomlLocation<'_>) -> Files {
        let mut data = self.default_data.clone();
        data.extend(self.data(names, at.key("data")));
        data
    }

    /// Adds a file, or a folder with all that is in it. Returns `None` after a mistake.
    fn add_data(&mut self, name: &str, at: TomlLocation<'_>, data: &mut Files) -> Option<()> {
        let path = self.allowed_path(name, at)?;
        let working_path = path_below_rubric_folder(name);
        if working_path.is_empty() {
            let problem = format!("`{name}` is a rubric's whole folder, answers and all");
            self.problems
                .add(at, problem, "name the files or folders in it");
            return None;
        }
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        if data.len() >= MAX_DATA_FILES || blob::total_bytes(data) + size > MAX_DATA_BYTES {
            let megabytes = MAX_DATA_BYTES / MEGABYTE;
            let problem =
                format!("this list is more than {MAX_DATA_FILES} files or {megabytes} MB");
            self.problems
                .add(at, problem, "give each case only the files that it reads");
            return None;
        }
        if !path.is_dir() {
            data.insert(working_path, self.read_named_bytes(name, at)?);
            return Some(());
        }
        data.insert(format!("{working_path}/"), Blob::default());
        for inner in file_names_in(&path) {
            if inner == "hidden" || paths::ending(&inner) == "ans" {
                let problem =
                    format!("`{name}` holds `{inner}`, which students' programs must not see");
                self.problems
                    .add(at, problem, "keep data and cases in separate folders");
                return None;
            }
            if !files::is_system_file(&inner) {
                let folder = name.trim_end_matches(['/', '\\']);
                self.add_data(&format!("{folder}/{inner}"), at, data)?;
            }
        }
        Some(())
    }

    /// Reads a file in which every byte counts, for the rubric's digest too.
    pub(super) fn read_named_bytes(&mut self, name: &str, at: TomlLocation<'_>) -> Option<Blob> {
        if let Some(known) = self.data_files.get(name) {
            return Some(known.clone());
        }
        let content = Blob::from(self.read_without_digest(name, at)?);
        self.file_digests.insert(name.to_owned(), content.digest());
        self.data_files.insert(name.to_owned(), content.clone());
        Some(content)
    }

    pub(super) fn read_case_file(
        &mut self,
        name: &str,
        at: TomlLocation<'_>,
    ) -> Option<CaseFileContent> {
        let bytes = self.read_without_digest(name, at)?;
        let (digest, content) = match text_in(name, &bytes) {
            Some(text) => (Digest::of(&text), CaseFileContent::Text(text)),
            None => (
                Digest::of_bytes(&bytes),
                CaseFileContent::Binary(bytes.into()),
            ),
        };
        self.file_digests.insert(name.to_owned(), digest);
        Some(content)
    }

    /// Returns the input that the keys `input` and `input_from` of the table at `at` give.
    pub(super) fn input(
        &mut self,
        written: Option<String>,
        file_name: Option<&str>,
        at: TomlLocation<'_>,
    ) -> Blob {
        let from_file = file_name.and_then(|name| self.read_case_file(name, at.key("input_from")));
        match (written, from_file) {
            (Some(text), _) | (None, Some(CaseFileContent::Text(text))) => text.into(),
            (None, Some(CaseFileContent::Binary(bytes))) => bytes,
            (None, None) => Blob::default(),
        }
    }
}

/// Returns the text of a file, or `None` if reading it as text could change what it means.
fn text_in(name: &str, bytes: &[u8]) -> Option<String> {
    let (text, _) = text::decode(bytes);
    if BINARY_ENDINGS.contains(&paths::ending(name).as_str()) || text.contains(binary::is_control) {
        None
    } else {
        Some(text)
    }
}

/// Returns `maps/a.txt` for `./maps/a.txt`, and for `../OTHER/maps/a.txt` too.
pub fn path_below_rubric_folder(name: &str) -> String {
    let parts = name.split(['/', '\\']);
    let parts: Vec<&str> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
    match &parts[..] {
        ["..", _rubric, below @ ..] if !below.is_empty() => below.join("/"),
        ["..", file] if file.contains('.') => (*file).to_owned(),
        ["..", ..] => String::new(),
        all => all.join("/"),
    }
}
