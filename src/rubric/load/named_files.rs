//! Reads the files that a rubric names, from its folder or from its pack.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::{Loader, TomlLocation};
use crate::languages;
use crate::rubric::InstructorProgram;
use crate::support::digest::Digest;
use crate::support::{files, text};

impl Loader<'_> {
    /// Reads a text file, and makes its text a part of the rubric's digest.
    pub(super) fn read_named_file(&mut self, name: &str, at: TomlLocation<'_>) -> Option<Vec<u8>> {
        let bytes = self.read_without_digest(name, at)?;
        let digest = Digest::of(&text::decode(&bytes).0);
        self.file_digests.insert(name.to_owned(), digest);
        Some(bytes)
    }

    pub(super) fn read_without_digest(
        &mut self,
        name: &str,
        at: TomlLocation<'_>,
    ) -> Option<Vec<u8>> {
        let path = self.allowed_path(name, at)?;
        let contents = match self.packed_files {
            Some(read_packed) => read_packed(name).ok_or(io::ErrorKind::NotFound.into()),
            None => fs::read(&path),
        };
        match contents {
            Ok(bytes) => Some(bytes),
            Err(cause) => {
                let problem = format!("cannot read {}: {cause}", path.display());
                let help = self.help_for_unreadable(&path);
                self.problems.add(at, problem, help);
                None
            }
        }
    }

    pub(super) fn read_named_text(&mut self, name: &str, at: TomlLocation<'_>) -> Option<String> {
        let bytes = self.read_named_file(name, at)?;
        Some(text::decode(&bytes).0)
    }

    /// Reads a generator or a checker, whose language is told from the ending of its name.
    pub(super) fn instructor_program(
        &mut self,
        name: &str,
        at: TomlLocation<'_>,
    ) -> Option<InstructorProgram> {
        let rubric_language = self.language.definition;
        let definition = match languages::of_file(name) {
            None if !rubric_language.is_built_in() => Some(rubric_language),
            by_ending => by_ending,
        };
        if definition.is_none() {
            self.problems.add(
                at,
                format!("the language of `{name}` is not known"),
                format!("write it in {}", languages::built_in_titles()),
            );
        }
        let text = self.read_named_text(name, at)?;
        let language = self.language.for_instructor_program(definition?);
        Some(InstructorProgram {
            source: language.parse(files::name(Path::new(name)), text),
            language,
        })
    }

    /// Returns the path that `name` leads to. It may reach into another rubric's folder, but no
    /// further.
    pub(super) fn allowed_path(&mut self, name: &str, at: TomlLocation<'_>) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let downward_part = name.strip_prefix("../").unwrap_or(&name);
        let stays_inside = Path::new(downward_part)
            .components()
            .all(|component| matches!(component, Component::Normal(_) | Component::CurDir));
        if !stays_inside {
            self.problems.add(
                at,
                format!("`{name}` is outside the rubrics folder"),
                format!("move it into {}", self.folder.display()),
            );
            return None;
        }
        Some(named_file_path(&self.folder, &name))
    }

    fn help_for_unreadable(&self, path: &Path) -> String {
        let siblings = file_names_in(files::parent(path));
        match text::nearest(&files::name(path), siblings.iter().map(String::as_str)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!(
                "the files that a rubric names go in {}",
                self.folder.display()
            ),
        }
    }
}

/// Returns the path of a file that a rubric names, where `folder` is the rubric's own folder.
pub fn named_file_path(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    match name.strip_prefix("../") {
        Some(rest) => files::parent(folder).join(rest),
        None => folder.join(name),
    }
}

/// Returns the sorted names in `folder`, or none if it cannot be listed.
pub fn file_names_in(folder: &Path) -> Vec<String> {
    let paths = files::entries(folder).unwrap_or_default();
    paths.iter().map(|path| files::name(path)).collect()
}
