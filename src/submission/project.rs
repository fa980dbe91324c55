//! A submission as a project: which file is which program or class, and what must be compiled with
//! what. It only reads source, and builds nothing.

mod entry;
mod file_set;
mod programs;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::languages::{BuildStyle, Language};
use crate::rubric::Expectations;
use crate::support::files::original_stem;
use crate::syntax::SourceFile;
use crate::syntax::outline::Class;
pub use entry::ChosenEntry;
pub use file_set::{FileSet, PackageLines};

pub struct Project<'a> {
    pub language: &'a Language,
    pub expectations: Expectations<'a>,
    /// The student's files, followed by the course's. Other types refer to them by index.
    files: Vec<SourceFile>,
    /// How many of the files are the student's.
    own_count: usize,
    /// For each file, the files that it needs.
    dependencies: Vec<BTreeSet<usize>>,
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
        mut files: Vec<SourceFile>,
        language: &'a Language,
        expectations: Expectations<'a>,
    ) -> Self {
        let own_count = files.len();
        let supplied = match language.features().packages {
            Some(packages) => (packages.join_supplied)(&files, expectations.supplied),
            None => expectations.supplied.to_vec(),
        };
        files.extend(supplied);
        let mut project = Self {
            language,
            expectations,
            files,
            own_count,
            dependencies: Vec::new(),
        };
        project.dependencies = project
            .files
            .iter()
            .map(|file| project.dependencies_of(file))
            .collect();
        project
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

    pub fn classes(&self) -> impl Iterator<Item = DeclaredClass<'_>> {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(file_index, file)| {
                let classes = file.outline.classes.iter();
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
                !found.class.is_top_level(),
                is_in_other_file,
            )
        })
    }

    /// Returns the file that holds the class or is the module of that name, in any letter case.
    pub fn file_declaring(&self, name: &str) -> Option<usize> {
        if let Some(found) = self.class(name) {
            return Some(found.file_index);
        }
        let modules = self.files.iter().map(|file| file.outline.module.as_deref());
        modules
            .enumerate()
            .filter(|(_, module)| module.is_some_and(|module| module.eq_ignore_ascii_case(name)))
            .min_by_key(|(_, module)| *module != Some(name))
            .map(|(index, _)| index)
    }

    /// Returns the student's files that a criterion is about: all, or those of its one `program`.
    pub fn files_in_scope(&self, program: Option<&str>) -> Vec<&SourceFile> {
        let in_scope = self.everything_for(program);
        let own = in_scope.indexes().filter(|index| !self.is_supplied(*index));
        own.map(|index| &self.files[index]).collect()
    }

    fn dependencies_of(&self, file: &SourceFile) -> BTreeSet<usize> {
        if self.files.len() == 1 {
            return BTreeSet::new();
        }
        let mut names = file.syntax().names_used(file);
        names.retain(|name| {
            let is_own_class = file.outline.classes.iter().any(|class| class.name == *name);
            !is_own_class && file.outline.module.as_ref() != Some(name)
        });
        let named = names
            .iter()
            .filter_map(|name| self.file_exporting(name, file));
        let linked = (0..self.files.len()).filter(|index| self.joins_every_build(*index));
        named.chain(linked).collect()
    }

    /// Returns the file that `user` most likely means by `name`.
    fn file_exporting(&self, name: &str, user: &SourceFile) -> Option<usize> {
        let exporter = self
            .files
            .iter()
            .enumerate()
            .filter(|(_, file)| {
                file.outline
                    .exported_names()
                    .any(|exported| exported == name)
            })
            .min_by_key(|(_, file)| {
                (
                    file.folder() != user.folder(),
                    original_stem(file.name()) != name,
                )
            });
        if let Some((index, _)) = exporter {
            return Some(index);
        }
        // A file may be too broken to show its class, and then its errors are the ones to report.
        self.files.iter().position(|file| {
            file.outline.exported_names().next().is_none() && original_stem(file.name()) == name
        })
    }

    /// What a compiler includes or links cannot always be told from the source, so such a build
    /// gets every file that is not a program itself.
    fn joins_every_build(&self, index: usize) -> bool {
        // Where files are not parsed, any of them could be a program, and only the rubric can tell.
        let is_one_unparsed_program =
            !self.language.has_grammar() && self.expectations.programs.is_empty();
        is_one_unparsed_program
            || self.builds_from_entry_point() && !may_be_program(&self.files[index])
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
