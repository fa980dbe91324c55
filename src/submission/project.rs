//! A submission as a project: which file is which program or class, and what must be compiled with
//! what. It only reads source, and builds nothing.

mod entry;
mod file_set;
mod layout;
mod modules;
mod own_data;
mod programs;
mod suites;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use crate::languages::{BuildStyle, Language};
use crate::rubric::Expectations;
use crate::submission::SubmittedFiles;
use crate::support::blob::Files;
use crate::support::copy_names::original_stem;
use crate::syntax::SourceFile;
use crate::syntax::outline::Class;
pub use entry::ChosenEntry;
pub use file_set::{FileSet, PackageLines};
pub use suites::{SuiteProject, is_replaced_by};

pub struct Project<'a> {
    pub language: &'a Language,
    pub expectations: Expectations<'a>,
    /// The student's files, followed by the course's. Other types refer to them by index.
    files: Vec<SourceFile>,
    /// How many of the files are the student's.
    own_count: usize,
    /// For each file, the files that it needs.
    dependencies: Vec<BTreeSet<usize>>,
    /// For each file, its path in a build that keeps the submission's folders.
    tree_paths: Vec<String>,
    own_resources: Files,
    folders_of_supplied: BTreeMap<String, String>,
    /// The course's files that are not source, by their places among the student's.
    supplied_resources: Files,
}

/// A class, with the file that declares it.
#[derive(Clone, Copy)]
pub struct DeclaredClass<'a> {
    pub file_index: usize,
    pub file: &'a SourceFile,
    pub class: &'a Class,
}

impl<'a> Project<'a> {
    pub fn new(
        own: SubmittedFiles,
        language: &'a Language,
        expectations: Expectations<'a>,
    ) -> Self {
        let supplied = expectations.supplied;
        Self::with_supplied(own, supplied, language, expectations)
    }

    fn with_supplied(
        own: SubmittedFiles,
        supplied: &[SourceFile],
        language: &'a Language,
        expectations: Expectations<'a>,
    ) -> Self {
        let (supplied, supplied_resources) = match language.features().packages {
            Some(packages) => (
                (packages.join_supplied)(&own.sources, supplied),
                Files::new(),
            ),
            None => layout::place_supplied(&own, supplied, &expectations),
        };
        let own_count = own.sources.len();
        let files = [own.sources, supplied].concat();
        let dependencies = match &files[..] {
            [first, _, ..] => first.syntax().dependencies(&files),
            few => vec![BTreeSet::new(); few.len()],
        };
        let mut project = Self {
            language,
            expectations,
            files,
            own_count,
            dependencies,
            tree_paths: Vec::new(),
            own_resources: own.resources,
            folders_of_supplied: own.folders_of_supplied,
            supplied_resources,
        };
        if project.builds_from_entry_point() {
            project.tree_paths = layout::paths_in_tree(&project.files, &project.resources());
        }
        // Where files are not parsed, any of them may be needed, unless the rubric says that they
        // are separate programs.
        if !language.has_grammar() && project.expectations.programs.is_empty() {
            project
                .dependencies
                .fill((0..project.files.len()).collect());
        }
        project
    }

    /// Returns the student's resources, with the course's in place of any of the same path.
    fn resources(&self) -> Files {
        let mut resources = self.own_resources.clone();
        resources.extend(self.supplied_resources.clone());
        resources
    }

    pub fn own_files(&self) -> &[SourceFile] {
        &self.files[..self.own_count]
    }

    pub fn file(&self, index: usize) -> &SourceFile {
        &self.files[index]
    }

    pub fn is_supplied(&self, index: usize) -> bool {
        index >= self.own_count
    }

    /// Returns whether the language's builds start from an entry point.
    pub fn builds_from_entry_point(&self) -> bool {
        matches!(
            self.language.definition.build_style,
            BuildStyle::FromEntryPoint
        )
    }

    /// Returns whether `program`, or the submission as a whole, should be something that runs.
    /// Otherwise it is a library.
    pub fn is_a_program(&self, program: Option<&str>) -> bool {
        let entry = self.entry(program);
        self.expectations.runs_a_program
            || entry.is_some_and(|entry| {
                entry.point.does_something && !self.file(entry.file_index).outline.is_unit_test
            })
    }

    pub fn classes(&self) -> impl Iterator<Item = DeclaredClass<'_>> {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(file_index, file)| {
                let classes = file.outline.all_classes();
                classes.map(move |class| DeclaredClass {
                    file_index,
                    file,
                    class,
                })
            })
    }

    /// Returns the class of that name or, failing that, of that name in other letter case.
    pub fn class(&self, name: &str) -> Option<DeclaredClass<'_>> {
        let candidates = self
            .classes()
            .filter(|found| found.class.name.eq_ignore_ascii_case(name));
        candidates.min_by_key(|found| {
            let is_in_other_case = found.class.name != name;
            let is_in_other_file = original_stem(found.file.name()) != name;
            (
                is_in_other_case,
                found.file.outline.module.is_some() && found.file.is_set_aside(),
                !found.class.is_top_level(),
                is_in_other_file,
            )
        })
    }

    /// Returns the file that is the module or holds the class of that name, in any letter case.
    /// Failing that, it returns a module that defines the name.
    pub fn file_declaring(&self, name: &str) -> Option<usize> {
        self.module(name)
            .or_else(|| Some(self.class(name)?.file_index))
            .or_else(|| {
                self.files
                    .iter()
                    .position(|file| file.outline.definitions.has(name))
            })
    }

    /// Returns the file that is the module of that name, in any letter case.
    pub fn module(&self, name: &str) -> Option<usize> {
        let modules = self.files.iter().map(|file| file.outline.module.as_deref());
        modules
            .enumerate()
            .filter(|(_, module)| module.is_some_and(|module| module.eq_ignore_ascii_case(name)))
            .min_by_key(|(_, module)| *module != Some(name))
            .map(|(index, _)| index)
    }

    /// Returns the student's files that a criterion is about: those of its one `program`, or else
    /// all but unit tests.
    pub fn files_in_scope(&self, program: Option<&str>) -> Vec<&SourceFile> {
        let in_scope = self.everything_for(program);
        let own = in_scope.indexes().filter(|index| !self.is_supplied(*index));
        own.map(|index| &self.files[index]).collect()
    }
}

/// A class that extends another counts too, since it may be a window that is shown without a
/// `main`.
fn may_be_program(file: &SourceFile) -> bool {
    let has_subclass = file
        .outline
        .classes
        .iter()
        .any(|class| !class.parents.is_empty());
    has_subclass || !file.outline.entry_points.is_empty()
}
