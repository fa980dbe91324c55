//! Reads the folder of a model answer, and sorts its files into those of the reference and those of
//! the rubric.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;

use super::suites;
use crate::course::scaffold::CourseFiles;
use crate::languages::{self, Definition, Language};
use crate::rubric::Rubric;
use crate::submission::intake::{Gathered, Origin, Refusal, Submission};
use crate::support::blob::Files;
use crate::support::error::Error;
use crate::support::limits::MEGABYTE;
use crate::support::{paths, text};
use crate::syntax::{SourceFile, mentions};

const MAX_LIBRARY_BYTES: u64 = 64 * MEGABYTE;

pub struct ModelAnswer {
    pub definition: &'static Definition,
    /// Its source files, without unit tests.
    pub sources: Vec<SourceFile>,
    /// The texts of its input files.
    pub inputs: Vec<String>,
    /// The choices made in reading it that the instructor should look at.
    pub remarks: Vec<String>,
    pub course_files: CourseFiles,
    /// The files of each suite of tests that came with it, starting with the one that has the tests.
    pub suites: Vec<Vec<String>>,
    /// What goes in the rubric's folder, and what in the reference's.
    pub rubric_folder: Files,
    pub reference_folder: Files,
}

impl ModelAnswer {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let unusable = |refusal: Refusal| {
            Error::input(format!("{} cannot be used", folder.display()), refusal.0)
        };
        let origin = Origin::Path(folder.to_owned());
        let listing = origin
            .gather(&|path| languages::of_file(path).is_some())
            .map_err(unusable)?;
        let Some(definition) = language_of(&listing) else {
            return Err(Error::input(
                format!(
                    "{} holds no {} source",
                    folder.display(),
                    languages::built_in_titles()
                ),
                "for another language, write the rubric as docs/rubrics.md shows",
            ));
        };
        let submission =
            Submission::read(&origin, &rubric_for_reading(definition)?).map_err(unusable)?;
        let mut model = Self {
            definition,
            sources: submission.files.sources,
            inputs: Vec::new(),
            remarks: submission.flags,
            course_files: CourseFiles::default(),
            suites: Vec::new(),
            rubric_folder: Files::new(),
            reference_folder: Files::new(),
        };
        let mut resources = submission.files.resources;
        let found = suites::take_from(
            &mut model.sources,
            &mut resources,
            &Language::with_defaults(definition),
        );
        model.suites = found.suites;
        model.rubric_folder = found.files;
        if !model.sources.iter().all(|file| file.outline.is_unit_test) {
            model.sources.retain(|file| !file.outline.is_unit_test);
        }
        let mut programs = model.sources.iter().filter(|file| {
            file.outline
                .entry_points
                .iter()
                .any(|point| point.does_something)
        });
        if let (Some(first), Some(second)) = (programs.next(), programs.next()) {
            model.remarks.push(format!(
                "Both {} and {} can be run, and the rubric runs only one. To grade several, give \
                 each a criterion with its `program`.",
                first.path, second.path
            ));
        }
        for file in &model.sources {
            let content = file
                .saved_bytes
                .clone()
                .unwrap_or_else(|| file.text.as_str().into());
            model.reference_folder.insert(file.path.clone(), content);
        }
        model.sort_resources(resources);
        let is_usable = |path: &String| {
            definition
                .library_extensions
                .contains(&paths::ending(path).as_str())
        };
        let libraries: BTreeSet<String> =
            submission.libraries.into_iter().filter(is_usable).collect();
        for (path, content) in origin
            .read_more(&listing, &libraries, MAX_LIBRARY_BYTES)
            .map_err(unusable)?
        {
            model.add_library(paths::last_part(&path), content);
        }
        Ok(model)
    }

    /// A data file that the source names becomes the course's, since students will need it too.
    fn sort_resources(&mut self, resources: Files) {
        let texts = self.sources.iter().map(|file| file.text.as_str());
        let named: BTreeSet<String> = texts.flat_map(mentions::paths).collect();
        for (path, content) in resources {
            if is_input_file(&path) {
                self.inputs.push(text::decode(&content).0);
                continue;
            }
            let is_data = !languages::is_project_file(&path)
                && languages::of_file(&path).is_none()
                && !is_output_file(&path);
            let as_named = named
                .iter()
                .filter(|name| paths::is_ending_of_path(name, &path));
            if let Some(name) = as_named.max_by_key(|name| name.len()).filter(|_| is_data) {
                self.course_files.data.push(name.clone());
                self.rubric_folder.insert(name.clone(), content.clone());
            }
            if !path.ends_with('/') {
                self.reference_folder.insert(path, content);
            }
        }
    }

    /// A library that holds one of the model answer's own classes would give the answer away.
    fn add_library(&mut self, name: &str, content: Vec<u8>) {
        let Ok(archive) = zip::ZipArchive::new(Cursor::new(&content)) else {
            return;
        };
        let has_class_of = |file: &SourceFile| {
            let package = file
                .outline
                .package
                .iter()
                .map(|package| package.replace('.', "/") + "/");
            let folder: String = package.collect();
            let mut classes = file.outline.top_level_classes();
            classes.any(|class| {
                let start = format!("{folder}{}.", class.name);
                archive
                    .file_names()
                    .flatten()
                    .any(|entry| entry.starts_with(&start))
            })
        };
        // A build tool's wrapper is a library too, but not the program's.
        if !self.sources.iter().any(has_class_of)
            && !name.contains("wrapper")
            && !self.rubric_folder.contains_key(name)
        {
            self.course_files.supplied.push(name.to_owned());
            self.rubric_folder.insert(name.to_owned(), content.into());
        }
    }
}

fn rubric_for_reading(definition: &Definition) -> Result<Rubric, Error> {
    let text = format!(
        "version = 1\nlanguage = '{}'\ncriterion = [{{ id = 'a', points = 1, manual = true }}]",
        definition.name
    );
    Rubric::parse(Path::new("new.toml"), &text, None)
}

fn is_input_file(path: &str) -> bool {
    path.ends_with(".in") || ["in.txt", "input.txt"].contains(&paths::last_part(path))
}

fn is_output_file(path: &str) -> bool {
    ["out.txt", "output.txt"].contains(&paths::last_part(path))
}

/// Returns a language whose own kind of project file is there, or else the one that most of the files
/// are in. A tie goes to the one that is listed first.
fn language_of(listing: &Gathered) -> Option<&'static Definition> {
    let file_count = |language: &Definition| {
        let endings = listing.sources.keys().map(|path| paths::ending(path));
        endings
            .filter(|ending| language.extensions.contains(&ending.as_str()))
            .count()
    };
    let has_project_file = |language: &Definition| {
        listing
            .others
            .keys()
            .any(|path| language.project_files.contains(&paths::last_part(path)))
    };
    let present = languages::built_in().filter(|language| file_count(language) > 0);
    present
        .rev()
        .max_by_key(|language| (has_project_file(language), file_count(language)))
}
