//! Joins a course's test files to a submission. Each suite gets a project of its own, so no other
//! check's build holds its files.

use std::collections::BTreeSet;

use super::{FileSet, Project};
use crate::languages::Language;
use crate::model::suite::{FileRole, SuiteFile};
use crate::rubric::Suite;
use crate::submission::SubmittedFiles;
use crate::support::paths;
use crate::syntax::SourceFile;
use crate::syntax::constructs::words_in;

pub struct SuiteProject<'a> {
    pub project: Project<'a>,
    /// The suite's files that have joined the project, each with its index there.
    pub joined: Vec<(usize, &'a SuiteFile)>,
    /// The files to compile.
    pub files: FileSet,
}

impl<'a> Project<'a> {
    pub fn with_suite(&self, suite: &'a Suite) -> SuiteProject<'a> {
        let language = self.language;
        let mut own = SubmittedFiles {
            sources: self.own_files().to_vec(),
            resources: self.own_resources.clone(),
            folders_of_supplied: self.folders_of_supplied.clone(),
        };
        own.sources
            .retain(|file| !is_replaced_by(suite, file, language));
        own.resources
            .retain(|path, _| !(language.features().suites.is_reserved)(path));

        let joining = Vec::from_iter(suite.sources_where(FileRole::joins_project));
        let mut supplied = self.expectations.supplied.to_vec();
        supplied.retain(|file| !joining.iter().any(|(_, source)| source.path == file.path));
        let first_index = own.sources.len() + supplied.len();
        supplied.extend(joining.iter().map(|(_, source)| (*source).clone()));

        let project = Project::with_supplied(own, &supplied, language, self.expectations.clone());
        let joined: Vec<_> = (first_index..)
            .zip(joining.into_iter().map(|(file, _)| file))
            .collect();
        let files = project.files_tested_by(suite, joined.iter().map(|(index, _)| *index));
        SuiteProject {
            project,
            joined,
            files,
        }
    }

    fn files_tested_by(&self, suite: &Suite, joined: impl Iterator<Item = usize>) -> FileSet {
        let mut roots = Vec::from_iter(joined);
        for (_, embedded) in suite.sources_where(|role| role == FileRole::Embedded) {
            let words: BTreeSet<&str> = words_in(&embedded.text)
                .chain(embedded.outline.module.as_deref())
                .collect();
            let is_named = |index: &usize| {
                self.file(*index)
                    .outline
                    .module
                    .as_deref()
                    .is_some_and(|module| words.contains(module))
            };
            roots.extend((0..self.own_count).filter(is_named));
        }
        let reached = self.with_dependencies(roots.iter().copied());
        // Tests may reach the code in ways that its source does not show.
        if self.builds_from_entry_point() && reached.indexes().all(|index| self.is_supplied(index))
        {
            roots.extend(self.everything_for(None).indexes());
        }
        self.with_dependencies(roots)
    }
}

/// Returns whether a student's file is left out when `suite` runs, as a copy of one of its files or
/// as something that would set its framework up.
pub fn is_replaced_by(suite: &Suite, file: &SourceFile, language: &Language) -> bool {
    let syntax = language.features().suites;
    let path_when_built = format!(
        "{}{}",
        paths::folder_part(&file.path),
        file.outline.build_name
    );
    let is_copy = |(_, course): (_, &SourceFile)| {
        let has_its_name = match &file.outline.module {
            Some(_) => file.outline.module == course.outline.module,
            None => file.outline.top_level_classes().any(|class| {
                course
                    .outline
                    .exported_names()
                    .any(|name| name == class.name)
            }),
        };
        has_its_name && (!syntax.keeps_tests_apart || file.is_named_like_a_test())
    };
    (syntax.is_reserved)(&path_when_built)
        || suite.sources_where(FileRole::joins_project).any(is_copy)
}
