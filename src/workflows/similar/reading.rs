//! Reads the source files that are to be compared. Nothing is built or run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::languages::vocabulary::Vocabulary;
use crate::languages::{self, Language};
use crate::model::similarity::NotCompared;
use crate::similarity::{CodeFile, Program};
use crate::submission::intake::class::ClassSubmissions;
use crate::submission::intake::{Origin, archive_stem, name_as_meant};
use crate::support::error::Error;
use crate::support::{files, parallel, text};

pub struct Reader<'a> {
    /// The rubric's language. Without a rubric, the files of every built-in language are read.
    pub language: Option<&'a Language>,
    /// This folder is never taken for a student's.
    pub out: &'a Path,
}

impl Reader<'_> {
    /// Finds the students as `grader run` does. If loose source files outnumber them, those are students too.
    pub fn class(&self, path: &Path) -> Result<ClassSubmissions, Error> {
        if path.is_file() && self.vocabulary_of(&files::name(path)).is_some() {
            let problem = format!("{} is one source file, and not a class", path.display());
            return Err(Error::input(
                problem,
                "give the class's folder, and this file with --against",
            ));
        }
        let mut class = ClassSubmissions::read(path, self.out, None)?;
        let loose_sources = self.loose_sources(&class);
        if loose_sources.len() > class.students.len() {
            class.adopt_loose_files(&loose_sources);
        }
        Ok(class)
    }

    pub fn loose_sources(&self, class: &ClassSubmissions) -> BTreeSet<String> {
        let names = class.loose_files.keys();
        names
            .filter(|name| self.vocabulary_of(name).is_some())
            .cloned()
            .collect()
    }

    /// Returns the programs of the students who have any source, and what is left out.
    pub fn programs(
        &self,
        class: &ClassSubmissions,
        parties: &[usize],
    ) -> (Vec<Program>, Vec<NotCompared>) {
        let read = parallel::map(parallel::cores(), &class.students, |student| {
            self.files(&student.origin)
        });
        let mut programs = Vec::new();
        let mut not_compared = Vec::new();
        for ((student, files), party) in class.students.iter().zip(read).zip(parties) {
            let name = student.key.clone();
            match files {
                Ok(files) => programs.push(Program {
                    name,
                    files,
                    party: *party,
                    is_known: false,
                }),
                Err(reason) => not_compared.push(NotCompared { name, reason }),
            }
        }
        for name in class
            .unassigned
            .iter()
            .filter(|name| self.vocabulary_of(name).is_some())
        {
            let reason = "it belongs to no student".to_owned();
            not_compared.push(NotCompared {
                name: name.clone(),
                reason,
            });
        }
        (programs, not_compared)
    }

    /// Returns at least one file, or else the reason why there is none.
    pub fn files(&self, origin: &Origin) -> Result<Vec<CodeFile>, String> {
        let gathered = origin.gather(&|path| self.vocabulary_of(path).is_some());
        let sources = gathered.map_err(|refusal| refusal.0)?.sources.into_iter();
        let files = self.code_files(sources.map(|(path, bytes)| (path, text::decode(&bytes).0)));
        if files.is_empty() {
            return Err("it has no source file with anything in it".to_owned());
        }
        Ok(files)
    }

    /// Takes paths with their texts. A file that is there twice, as in a folder and its zip, counts once.
    pub fn code_files(&self, sources: impl Iterator<Item = (String, String)>) -> Vec<CodeFile> {
        let mut seen = BTreeSet::new();
        let mut files = Vec::new();
        for (path, text) in sources {
            if let Some(vocabulary) = self.vocabulary_of(&path)
                && !text.trim().is_empty()
                && seen.insert(text.clone())
            {
                files.push(CodeFile {
                    path,
                    text,
                    vocabulary,
                });
            }
        }
        files
    }

    pub fn vocabulary_of(&self, path: &str) -> Option<&'static Vocabulary> {
        let name = name_as_meant(path);
        if languages::is_project_file(&name) {
            return None;
        }
        match self.language {
            Some(language) => language
                .is_source(&name)
                .then(|| language.features().vocabulary),
            None => {
                let found = languages::built_in()
                    .find(|definition| Language::with_defaults(definition).is_source(&name))?;
                Some(found.features.vocabulary)
            }
        }
    }

    pub fn no_source_in(&self, path: &Path) -> Error {
        Error::input(
            format!(
                "there are no submissions with source files in {}",
                path.display()
            ),
            self.help(),
        )
    }

    pub fn cannot_use(&self, path: &Path, reason: &str) -> Error {
        Error::input(
            format!("{} cannot be used: {reason}", path.display()),
            self.help(),
        )
    }

    fn help(&self) -> String {
        match self.language {
            Some(_) => {
                "check the path, and that the rubric is for the language of the files".to_owned()
            }
            None => format!(
                "check the path; for a language other than {}, name its rubric with --rubric",
                languages::built_in_titles()
            ),
        }
    }
}

/// Returns what a folder or a download is called, even if the path is `.`.
pub fn name_of(path: &Path) -> String {
    let name = files::name(&files::resolve(path).unwrap_or(path.to_owned()));
    archive_stem(&name).unwrap_or(&name).to_owned()
}
